// Writes the page out as HTML that says, with no script or style, what the page now shows.

const VOID = new Set('area base br col embed hr img input link meta source track wbr'.split(' '));
const MAX_VIEW = 32 << 20; // characters

let viewedForms = []; // of the latest view
const defaults = new WeakMap(); // how each control stood before we first changed it

const stateOf = control => ({
  value: control.value, checked: control.checked,
  chosen: knownOptions.has(control) ? chosenIn(control) : [...control.selectedOptions ?? []].map(option => option.value),
});
const defaultOf = control => defaults.get(control) ?? stateOf(control);
const escapeText = text => text.replace(/[&<>"]/g, c => `&#${c.charCodeAt(0)};`);

function survey() {
  const shown = shownElements();
  viewedForms = findForms(shown);
  for (const form of viewedForms) form.names = namesOf(form);
  return shown;
}

// attributesToWrite gives an element's attributes, with what scripts have set in a control.
function attributesToWrite(element) {
  const attributes = new Map(element.getAttributeNames().map(name => [name, element.getAttribute(name)]));
  const flag = (name, on) => on ? attributes.set(name, '') : attributes.delete(name);
  attributes.delete('srcdoc'); // forms in frames are out of our reach
  attributes.delete('form');
  if (is(element, 'input[type=checkbox], input[type=radio]')) flag('checked', defaultOf(element).checked);
  else if (element.localName === 'input' && is(element, FIELD)) attributes.set('value', defaultOf(element).value);
  else if (element.localName === 'option') {
    const before = defaults.get(element.closest('select'));
    flag('selected', before ? before.chosen.includes(element.value) : element.selected);
  }
  return attributes;
}

class Writer {
  constructor(shown) {
    this.shown = shown;
    this.out = ['<!DOCTYPE html>'];
    this.roots = new Map(); // a number for each shadow root
    this.forms = new Map(); // by their element, or the first that they span
    this.owners = new Map(); // by control or button
    this.facets = new Map(); // by their list
    this.counted = new Map(); // the checkboxes of facets, by their labels
    viewedForms.forEach((form, i) => {
      form.id = form.element?.getAttribute('id') || `form-${i}`;
      this.forms.set(form.element ?? form.first, form);
      for (const control of [...form.controls, ...form.buttons]) this.owners.set(control, form);
      for (const [box, facet] of form.facets ?? []) {
        this.facets.set(facet.list, facet);
        this.counted.set(box.labels[0], box);
      }
    });
  }

  node(node) {
    if (node.nodeType === Node.TEXT_NODE) this.out.push(escapeText(node.data));
    if (!this.shown.has(node) || is(node, 'meta[charset], meta[http-equiv]')) return;
    const form = this.forms.get(node);
    if (form && !this.open) {
      this.open = form;
      if (!form.element) this.out.push(`<form id="${form.id}" method="get" role="search">`);
    }
    const legend = !is(node, 'tbody, tr, td, fieldset, body') && this.facets.get(node)?.label;
    if (legend) this.out.push(`<fieldset><legend>${escapeText(legend)}</legend>`);
    this.element(node);
    if (legend) this.out.push('</fieldset>');
    if (this.open?.last === node) this.out.push('</form>');
    if ((this.open?.element ?? this.open?.last) === node) this.open = null;
  }

  element(element) {
    if (element.localName === 'slot') return childrenOf(element).forEach(child => this.node(child));
    const attributes = attributesToWrite(element);
    this.scopeIDs(element, attributes);
    const tag = this.asPartOfForm(element, attributes);
    if (knownOptions.has(element) && this.owners.has(element)) return this.select(element, attributes);
    this.startTag(tag, attributes);
    if (tag === 'head') this.out.push('<meta charset="utf-8">');
    if (VOID.has(tag)) return;
    this.out.push(rowsGoneFrom(element).join(''));
    if (this.counted.has(element)) this.choice(element, this.counted.get(element));
    else if (tag !== 'iframe') for (const child of childrenOf(element)) this.node(child);
    this.out.push(`</${tag}>`);
  }

  // fragment returns the HTML of one part of the page.
  fragment(element) {
    this.out = [];
    this.node(element);
    return this.out.join('');
  }

  startTag(tag, attributes) {
    this.out.push(`<${tag}`);
    for (const [name, value] of attributes) this.out.push(` ${name}="${escapeText(value)}"`);
    this.out.push('>');
  }

  // scopeIDs keeps the ids of one shadow root apart from another's, so that each label finds its own field.
  scopeIDs(element, attributes) {
    const root = element.getRootNode();
    if (!root.host) return;
    for (const name of ['id', 'for', 'list', 'aria-labelledby', 'aria-describedby'].filter(name => attributes.has(name))) {
      if (!this.roots.has(root)) this.roots.set(root, this.roots.size);
      attributes.set(name, attributes.get(name).replace(/\S+/g, id => `${id}-${this.roots.get(root)}`));
    }
  }

  // choice writes what a facet's label holds, without the count, which changes with each search.
  choice(label, box) {
    if (ancestry(box).includes(label)) this.node(box);
    this.out.push(escapeText(choiceOf(box)));
  }

  // select writes a combo box as the select that it stands for.
  select(combo, attributes) {
    const {chosen} = defaultOf(combo);
    const options = knownOptions.get(combo);
    this.startTag('select', [...attributes].filter(([name]) => ['id', 'name', 'form', 'title', 'aria-label', 'aria-labelledby', 'disabled'].includes(name)));
    if (!chosen.length && options.every(option => option.value)) this.out.push('<option value=""></option>');
    for (const {value, label} of options) {
      this.out.push(`<option value="${escapeText(value)}"${chosen.includes(value) ? ' selected' : ''}>${escapeText(label)}</option>`);
    }
    this.out.push('</select>');
  }

  // asPartOfForm amends attributes so that a parser finds the forms that we did. It returns the tag to write.
  asPartOfForm(element, attributes) {
    const tag = element.localName;
    if (tag === 'form') {
      const form = this.forms.get(element);
      if (!form) return 'div';
      if (form.controls.concat(form.buttons).some(control => !ancestry(control).includes(element))) attributes.set('id', form.id);
      if (/^\s*javascript:/i.test(attributes.get('action'))) attributes.delete('action');
      return tag;
    }
    const owner = this.owners.get(element);
    if (!owner) {
      if (this.open && submits(element)) attributes.set('type', 'button');
      return tag;
    }
    if (owner !== this.open) attributes.set('form', owner.id);
    if (owner.facets?.has(element)) attributes.set('value', valueOf(owner, element));
    if (owner.names.has(element)) {
      if (owner.names.get(element)) attributes.set('name', owner.names.get(element));
      return tag;
    }
    if (submits(element)) return tag;
    attributes.set('type', 'submit');
    return tag === 'input' ? tag : 'button';
  }
}

api.view = () => {
  const shown = survey();
  const writer = new Writer(shown);
  writer.node(document.documentElement);
  sweep = null;
  const html = writer.out.join('').toWellFormed();
  if (html.length > MAX_VIEW) throw new Error(`the page has grown past ${MAX_VIEW >> 20} MB`);
  return {url: location.href, html, hasMore: Boolean(pagingControl(shown)) || scrollers(shown).length > 0};
};
