// Finds the page's forms, and makes one of each search box that has none. A form here is
//   {element, controls, buttons} or, if we made it, {parts, first, last, controls, buttons},
// where parts are the siblings that it spans, and buttons are those that submit it. Its facets, if
// it has any, map each of their checkboxes to its list.

const FIELD = 'select, textarea, input:not([type=submit], [type=button], [type=image], [type=reset])';
const MAX_CLIMB = 5; // how many elements out from a search box its other controls may be
const MAX_GROUP_LINKS = 8; // with more between them, two controls are in different parts of the page

const isField = element => is(element, FIELD) || isChoice(element);
const isList = element => element.localName === 'select' || knownOptions.has(element);
const isBox = element => element.localName === 'input' && (element.type === 'text' || element.type === 'search') && !isList(element);
const submits = element => is(element, 'button, input') && (element.type === 'submit' || element.type === 'image');
const captionOf = field => `${attributesOf(field, 'placeholder', 'aria-label', 'title', 'name', 'id', 'class', 'role')} ${field.labels?.[0] ? wordsOf(field.labels[0]) : ''}`;

// isForeign tells a field that is no part of a search.
const isForeign = field => is(field, 'textarea, [type=password], [type=email], [type=file], [type=tel]');

function isSearchButton(control) {
  if (!is(control, PRESSABLE) || control.type === 'reset' || control.querySelector(FIELD)) return false;
  const label = labelOf(control);
  if (label.length > 40 || ACTS.in(label)) return false;
  if (/\p{L}/u.test(label)) return SEARCH.in(label) || GO.fill(label);
  return /[🔍🔎]/u.test(label) || SEARCH.in(hintsOf(control)) && !ACTS.in(hintsOf(control));
}

const isSearchBox = field => isBox(field) && (field.type === 'search' || SEARCH.in(captionOf(field)) || KEYWORD.in(captionOf(field)) ||
  ancestry(field).slice(1, 3).some(holder => is(holder, 'search, [role=search]') || SEARCH.in(attributesOf(holder, 'id', 'class'))));

const isSearch = form => !form.controls.some(isForeign) && (form.controls.some(isSearchBox) || form.buttons.some(isSearchButton));

// findForms returns the forms in the order in which they open.
function findForms(shown) {
  const byElement = new Map();
  const loose = [];
  for (const element of shown) {
    if (element.localName === 'form' && !ancestry(element).slice(1).some(holder => byElement.has(holder))) {
      byElement.set(element, {element, controls: [], buttons: []});
    }
  }
  for (const element of shown) {
    const takesValue = isField(element);
    if (!takesValue && !is(element, PRESSABLE)) continue;
    const form = byElement.get(element.form) ?? byElement.get(ancestry(element).find(holder => byElement.has(holder)));
    if (form) (takesValue ? form.controls : form.buttons).push(element);
    else if (takesValue || mayPress(element) && isSearchButton(element)) loose.push(element);
  }
  for (const form of byElement.values()) {
    const native = form.buttons.filter(submits);
    form.buttons = native.length ? native : form.buttons.filter(button => mayPress(button) && isSearchButton(button)).slice(0, 1);
  }
  const place = new Map([...shown].map((element, i) => [element, i]));
  const start = form => place.get(form.element ?? form.first);
  const forms = [...byElement.values(), ...groupLoose(loose, [...byElement.keys()])].sort((a, b) => start(a) - start(b));
  adoptFacets(forms, facetsAmong(loose));
  return forms;
}

// mayPress is false for a link to another page, which would not carry what was typed.
const mayPress = control => !is(control, 'a[href]:not([href=""], [href^="#"], [href^="javascript:" i], [onclick], [role=button])');

// controlsWithin maps each element to those of the controls that it holds.
function controlsWithin(controls) {
  const within = new Map();
  for (const control of controls) {
    for (const holder of ancestry(control)) (within.get(holder) ?? within.set(holder, []).get(holder)).push(control);
  }
  return within;
}

// holdersOf lists the elements around a control that may hold the rest of its form. The inner parts of a
// component that holds nothing else are not counted, however many they are.
function holdersOf(control, within) {
  const component = hostsOf(control).findLast(host => within.get(host)?.length === 1);
  return ancestry(component ?? control).slice(1, MAX_CLIMB + 1);
}

// groupLoose widens from each box or select, one element at a time, taking in the controls around it
// until it has a search button, or the next would bring in a form or another part of the page.
function groupLoose(loose, formElements) {
  const within = controlsWithin(loose);
  const taken = new Set(formElements.flatMap(ancestry)); // elements that hold a form
  const grouped = new Set();
  const spans = new Map(); // by holder
  const forms = [];
  for (const anchor of [...loose.filter(isSearchBox), ...loose.filter(field => isBox(field) || isList(field))]) {
    if (grouped.has(anchor)) continue;
    let members = [anchor];
    let span = spanOf(members);
    for (const holder of holdersOf(anchor, within)) {
      const wider = within.get(holder);
      if (wider.length === members.length) continue;
      if (!spans.has(holder)) spans.set(holder, wider.some(isForeign) ? null : compactSpan(wider));
      if (!spans.get(holder) || spans.get(holder).parts.some(part => taken.has(part))) break;
      [members, span] = [wider, spans.get(holder)];
      if (members.some(member => !isField(member))) break;
    }
    const buttons = members.filter(member => !isField(member));
    if (!buttons.length && !isSearchBox(anchor) && !isCascade(members) || span.parts.some(part => taken.has(part))) continue;
    forms.push({parts: span.parts, first: span.parts[0], last: span.parts.at(-1), controls: members.filter(isField), buttons});
    for (const part of span.parts) {
      ancestry(part).forEach(holder => taken.add(holder));
      within.get(part)?.forEach(control => grouped.add(control));
    }
  }
  return forms;
}

// isCascade tells selects of which a later one waits for its options. The last choice is the search.
const onceEmpty = new WeakSet();
function isCascade(members) {
  if (!members.every(member => member.localName === 'select')) return false;
  for (const select of members) if (select.options.length <= 1) onceEmpty.add(select);
  return members.slice(1).some(select => onceEmpty.has(select));
}

function compactSpan(members) {
  const span = spanOf(members);
  const links = span.parts.reduce((sum, part) => sum + part.querySelectorAll('a[href]').length, 0);
  return links <= MAX_GROUP_LINKS ? span : null;
}

// spanOf gives the shortest run of sibling elements that holds the members and can stand in a form.
function spanOf(members) {
  const [from, to] = [ancestry(members[0]), ancestry(members.at(-1))];
  const holder = from.slice(1).find(element => to.includes(element));
  if (is(holder, 'table, tbody, thead, tfoot, tr')) return {parts: [holder.closest('table') ?? holder]};
  if (is(holder, 'label')) return {parts: [holder]};
  const siblings = childrenOf(holder).filter(node => node instanceof Element);
  const indexOf = line => siblings.indexOf(line[line.indexOf(holder) - 1]);
  const labelled = siblings[indexOf(from) - 1]?.localName === 'label' && isShown(siblings[indexOf(from) - 1]);
  return {parts: siblings.slice(indexOf(from) - (labelled ? 1 : 0), indexOf(to) + 1)};
}

// namesOf names a form's controls. One with no name is given one that it will have on the next visit too.
function namesOf(form) {
  const used = new Set(form.controls.map(control => control.name));
  const made = new Map(); // by control, or by the facet whose checkboxes share the name
  return new Map(form.controls.map((control, i) => {
    const facet = form.facets?.get(control);
    const isShared = !facet || facet.boxes.every(box => box.name === control.name);
    if (control.name && isShared || control.type === 'hidden') return [control, control.name];
    if (!made.has(facet ?? control)) {
      let name = facet ? asName(facet.label) : likelyName(control);
      if (!name || used.has(name)) name = `${name || 'field'}${i + 1}`;
      used.add(name);
      made.set(facet ?? control, name);
    }
    return [control, made.get(facet ?? control)];
  }));
}

const asName = label => fold(label).slice(0, 40).replaceAll(' ', '_');

function likelyName(control) {
  const [host] = hostsOf(control);
  const isMadeUp = /\d{3}|[:«]|^_r_/.test(control.id); // by a framework, anew on each visit
  const label = [...control.labels?.[0]?.childNodes ?? []].filter(node => !node.contains(control)).map(wordsOf).join(' ').trim();
  const byLabel = asName(attributesOf(control, 'aria-label') || label || spokenName(control) || attributesOf(control, 'placeholder'));
  const id = isMadeUp ? '' : control.id;
  return host ? host.getAttribute('name') || byLabel || id : id || byLabel; // a component gives the same id to each of its kind
}

// openSearch presses the control that unfolds the page's search box, if none is shown without it.
// It reports whether it did.
api.openSearch = () => {
  const folded = [...document.querySelectorAll('input')].filter(isSearchBox);
  if (!folded.length) return false;
  const shown = shownElements();
  if ([...shown].some(element => is(element, FIELD) && isSearchBox(element))) return false;
  const toggle = [...shown].find(control => isSearchButton(control) && mayPress(control) && !control.form && SEARCH.in(`${labelOf(control)} ${hintsOf(control)}`));
  if (!toggle) return false;
  expectChange();
  click(toggle);
  return true;
};
