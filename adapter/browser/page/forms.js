// Finds the page's forms, and makes one of each search box that has none. A form here is
//   {element, controls, buttons} or, if we made it, {first, last, controls, buttons},
// where first and last are the siblings that it spans, and buttons are those that submit it.

const FIELD = 'select, textarea, input:not([type=submit], [type=button], [type=image], [type=reset])';
const MAX_CLIMB = 5; // how many elements out from a search box its other controls may be
const MAX_GROUP_LINKS = 8; // with more between them, two controls are in different parts of the page

const isBox = element => element.localName === 'input' && (element.type === 'text' || element.type === 'search');
const submits = element => is(element, 'button, input') && (element.type === 'submit' || element.type === 'image');
const captionOf = field => `${attributesOf(field, 'placeholder', 'aria-label', 'title', 'name', 'id', 'class', 'role')} ${field.labels?.[0]?.textContent ?? ''}`;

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
    const isField = is(element, FIELD);
    if (!isField && !is(element, PRESSABLE)) continue;
    const form = byElement.get(element.form) ?? byElement.get(ancestry(element).find(holder => byElement.has(holder)));
    if (form) (isField ? form.controls : form.buttons).push(element);
    else if (isField || mayPress(element) && isSearchButton(element)) loose.push(element);
  }
  for (const form of byElement.values()) {
    const native = form.buttons.filter(submits);
    form.buttons = native.length ? native : form.buttons.filter(button => mayPress(button) && isSearchButton(button)).slice(0, 1);
  }
  const place = new Map([...shown].map((element, i) => [element, i]));
  const start = form => place.get(form.element ?? form.first);
  return [...byElement.values(), ...groupLoose(loose, [...byElement.keys()])].sort((a, b) => start(a) - start(b));
}

// mayPress is false for a link to another page, which would not carry what was typed.
const mayPress = control => !is(control, 'a[href]:not([href=""], [href^="#"], [href^="javascript:" i], [onclick], [role=button])');

// groupLoose widens from each box or select, one element at a time, taking in the controls around it
// until it has a search button, or the next would bring in a form or another part of the page.
function groupLoose(loose, formElements) {
  const within = new Map(); // the loose controls in each element
  for (const control of loose) {
    for (const holder of ancestry(control)) (within.get(holder) ?? within.set(holder, []).get(holder)).push(control);
  }
  const taken = new Set(formElements.flatMap(ancestry)); // elements that hold a form
  const grouped = new Set();
  const spans = new Map(); // by holder
  const forms = [];
  for (const anchor of [...loose.filter(isSearchBox), ...loose.filter(field => isBox(field) || field.localName === 'select')]) {
    if (grouped.has(anchor)) continue;
    let members = [anchor];
    let span = spanOf(members);
    for (const holder of ancestry(anchor).slice(1, MAX_CLIMB + 1)) {
      const wider = within.get(holder);
      if (wider.length === members.length) continue;
      if (!spans.has(holder)) spans.set(holder, wider.some(isForeign) ? null : compactSpan(wider));
      if (!spans.get(holder) || spans.get(holder).parts.some(part => taken.has(part))) break;
      [members, span] = [wider, spans.get(holder)];
      if (members.some(member => !is(member, FIELD))) break;
    }
    const buttons = members.filter(member => !is(member, FIELD));
    if (!buttons.length && !isSearchBox(anchor) && !isCascade(members) || span.parts.some(part => taken.has(part))) continue;
    forms.push({first: span.parts[0], last: span.parts.at(-1), controls: members.filter(member => is(member, FIELD)), buttons});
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
  return new Map(form.controls.map((control, i) => {
    if (control.name || control.type === 'hidden') return [control, control.name];
    const id = /\d{3}|[:«]|^_r_/.test(control.id) ? '' : control.id; // not one that a framework made up
    const label = [...control.labels?.[0]?.childNodes ?? []].filter(node => !node.contains(control)).map(node => node.textContent).join(' ');
    let name = id || fold(attributesOf(control, 'aria-label') || label.trim() || attributesOf(control, 'placeholder')).slice(0, 40).replaceAll(' ', '_');
    if (!name || used.has(name)) name = `${name || 'field'}${i + 1}`;
    used.add(name);
    return [control, name];
  }));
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
