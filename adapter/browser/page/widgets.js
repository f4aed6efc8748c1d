// Knows the controls that component libraries build in place of the browser's own, by their roles:
// combo boxes, which the view writes as selects, and facets, which are checkboxes beside a search.

const COMBO = '[role=combobox], [aria-haspopup=listbox]';
const FACETS = /facet|filter|filtr|refine/i;
const TRAILING_COUNT = /\s[([]?\d[\d,.\s]*[)\]]?$/;
const MAX_FACET_LABEL = 80;

const knownOptions = new WeakMap(); // by combo box, since its list may exist only while it is open

// optionsOf finds the options that a combo box has in the document now, shown or not.
function optionsOf(combo) {
  const lists = referredTo(combo, 'aria-controls', 'aria-owns');
  return lists.flatMap(descendantsOf).filter(element => is(element, '[role=option]:not([aria-disabled=true])'))
    .map(element => ({element, label: wordsOf(element), value: element.getAttribute('value') ?? element.dataset.value ?? wordsOf(element)}));
}

// onlyChooses tells a combo box that takes no words from one that suggests some as they are typed.
const onlyChooses = combo => combo.localName !== 'input' || combo.readOnly || is(combo, '[aria-autocomplete=none]');

const mayBeChoice = element => is(element, COMBO) && !is(element, 'select, [aria-haspopup=dialog], [aria-haspopup=grid]') &&
  !element.querySelector('input:not([type=hidden]), select');

// isChoice tells a combo box that does the work of a select. One that takes words does so if it has its options before any is typed.
function isChoice(element) {
  if (!mayBeChoice(element)) return false;
  const isUntouched = !element.value && !defaults.has(element);
  if (onlyChooses(element) || isUntouched && !isSearchBox(element)) {
    const options = optionsOf(element);
    if (options.length > 1) knownOptions.set(element, options);
  }
  return knownOptions.has(element);
}

// chosenIn gives the values that a combo box shows as chosen.
function chosenIn(combo) {
  const shown = combo.localName === 'input' ? combo.value : wordsOf(combo);
  return knownOptions.get(combo).filter(option => option.element.isConnected && is(option.element, '[aria-selected=true]') || option.label === shown)
    .map(option => option.value);
}

const pause = () => new Promise(resolve => nativeTimeout(resolve, FRAME_MS));

// openList reports whether the options came. A list may open on a press or only on a key.
async function openList(combo) {
  const framesToOpen = 10;
  const isOpen = () => !is(combo, '[aria-expanded=false]') && optionsOf(combo).length > 0;
  for (const open of [() => is(combo, '[aria-expanded=true]') || click(combo), () => key(combo, 'keydown', 'ArrowDown')]) {
    open();
    for (let i = 0; i < framesToOpen; i++) {
      await pause();
      if (isOpen()) return true;
    }
  }
  return optionsOf(combo).length > 0;
}

// pick reports whether it changed the combo box.
async function pick(combo, name, [value = '']) {
  const chosen = chosenIn(combo);
  if (chosen.includes(value) || !value && !chosen.length) return false;
  await openList(combo);
  const option = optionsOf(combo).find(option => option.value === value);
  if (!option) throw new Error(`its field ${JSON.stringify(name)} has no option ${JSON.stringify(value)}`);
  click(option.element);
  return true;
}

// readLists opens the combo boxes of the page's searches that have no options until then, and closes
// them again. It reports whether there were any.
api.readLists = async () => {
  const maxLists = 12;
  const shown = shownElements();
  const closed = [...shown].filter(element => mayBeChoice(element) && onlyChooses(element) && !isChoice(element) && !isDisabled(element) && !submitsForm(element));
  if (!closed.length) return false;
  const searches = findForms(shown).filter(isSearch).flatMap(form => form.element ?? form.parts);
  const inSearch = closed.filter(combo => ancestry(combo).some(holder => searches.includes(holder))).slice(0, maxLists);
  for (const combo of inSearch) {
    expectChange();
    if (await openList(combo)) isChoice(combo);
    key(document.activeElement?.closest('[role=listbox]') ?? combo, 'keydown', 'Escape');
    await pause();
  }
  return inSearch.length > 0;
};

const submitsForm = control => submits(control) && Boolean(control.form);

const facetLabel = box => wordsOf(box.labels?.[0] ?? ancestry(box).find(holder => holder.localName === 'label') ?? box) || attributesOf(box, 'aria-label');

// facetsAmong finds the lists of checkboxes that narrow a search, each as {list, label, boxes}. Other
// checkboxes may change something, so a list must count its matches, or be called a filter.
function facetsAmong(loose) {
  const boxes = loose.filter(control => is(control, 'input[type=checkbox], input[type=radio]') && facetLabel(control));
  const within = controlsWithin(boxes);
  const lists = Map.groupBy(boxes, box => ancestry(box).slice(1, MAX_CLIMB + 2).find(holder => within.get(holder).length > 1));
  lists.delete(undefined);
  return [...lists].filter(([list, members]) => isFacet(list, members)).map(([list, members]) => ({list, label: headingOf(list), boxes: members}));
}

function isFacet(list, boxes) {
  const labels = boxes.map(facetLabel);
  const hasOnlyChoices = wordsOf(list).length <= labels.join(' ').length + MAX_FACET_LABEL && labels.every(label => label.length <= MAX_FACET_LABEL);
  if (!hasOnlyChoices || ACTS.in(headingOf(list))) return false;
  const hasCount = box => descendantsOf(box.labels?.[0] ?? box).some(part => /^[([]?\d[\d,.\s]*[)\]]?$/.test(wordsOf(part))) || /\(\d[\d,.]*\)$/.test(facetLabel(box));
  return boxes.every(hasCount) || ancestry(list).slice(0, 4).some(holder => !is(holder, 'body, html') && FACETS.test(sourceNames(holder)));
}

// headingOf is the nearest short text that names a list, or that stands before it.
function headingOf(list) {
  for (const holder of ancestry(list).slice(0, MAX_CLIMB)) {
    const heading = [holder.querySelector(':scope > :is(legend, summary, h2, h3, h4, h5, h6)'), holder.previousElementSibling]
      .find(element => element && !element.querySelector(FIELD) && wordsOf(element));
    const text = spokenName(holder) || (heading ? wordsOf(heading) : '');
    if (text) return text.length <= MAX_FACET_LABEL ? text : '';
  }
  return '';
}

// adoptFacets gives each facet to the search that is nearest to it in the tree.
function adoptFacets(forms, facets) {
  const searches = forms.filter(isSearch);
  for (const facet of facets) {
    const around = form => ancestry(facet.boxes[0]).findIndex(holder => ancestry(form.element ?? form.first).includes(holder));
    const form = forms.find(form => form.controls.includes(facet.boxes[0])) ?? searches.toSorted((a, b) => around(a) - around(b))[0];
    if (!form) continue;
    form.controls = [...new Set([...form.controls, ...facet.boxes])];
    for (const box of facet.boxes) (form.facets ??= new Map()).set(box, facet);
  }
}

// valueOf is what stands for a checkbox in a query. A facet's may have no value but its label.
const valueOf = (form, box) => form.facets?.has(box) && box.value === 'on' ? choiceOf(box) : box.value;
const choiceOf = box => facetLabel(box).replace(TRAILING_COUNT, '');
