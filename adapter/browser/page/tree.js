// The document as it is displayed, with open shadow roots in place.

const NEVER_SHOWN = new Set(['script', 'noscript', 'style', 'template', 'noembed', 'noframes']);
const PRESSABLE = 'a, button, input[type=submit], input[type=button], input[type=image], [role=button], [role=link], [onclick]';

// A form's fields hide its methods, and one may well be named "matches".
const is = (element, selector) => Element.prototype.matches.call(element, selector);

function childrenOf(element) {
  const assigned = element.localName === 'slot' ? element.assignedNodes?.() : null;
  return [...(assigned?.length ? assigned : (element.shadowRoot ?? element).childNodes)];
}

const parentOf = node => node.assignedSlot ?? node.parentNode?.host ?? node.parentElement;

// ancestry lists an element and all that hold it, innermost first.
function ancestry(element) {
  const line = [];
  for (let node = element; node instanceof Element; node = parentOf(node)) line.push(node);
  return line;
}

const descendantsOf = element => childrenOf(element).filter(node => node instanceof Element).flatMap(child => [child, ...descendantsOf(child)]);

// hostsOf lists the custom elements that an element is an inner part of, innermost first.
function hostsOf(element) {
  const host = element.getRootNode().host;
  return host ? [host, ...hostsOf(host)] : [];
}

// wordsOf is an element's text, with what is slotted into it, and without the options of a list.
function wordsOf(element) {
  const textOf = node => {
    if (node.nodeType === Node.TEXT_NODE) return node.data;
    return node instanceof Element && !NEVER_SHOWN.has(node.localName) && !is(node, 'select, svg') ? ` ${childrenOf(node).map(textOf).join('')} ` : '';
  };
  return textOf(element).replace(/\s+/g, ' ').trim();
}

// referredTo gives the elements whose ids stand in the attributes named.
const referredTo = (element, ...names) =>
  attributesOf(element, ...names).split(/\s+/).map(id => id && element.getRootNode().getElementById?.(id)).filter(Boolean);

// spokenName is what ARIA calls an element.
const spokenName = element => referredTo(element, 'aria-labelledby').filter(label => label !== element).map(wordsOf).join(' ').trim() ||
  attributesOf(element, 'aria-label');

// isShown takes it that the element's parent is shown. Pages often hide a select or a checkbox
// behind a prettier stand-in, so those count as shown.
function isShown(element) {
  if (NEVER_SHOWN.has(element.localName)) return false;
  if (is(element, 'head, head *, select, select *, datalist, datalist *, input:is([type=hidden], [type=checkbox], [type=radio])')) return true;
  if (is(element, ':is(table, tbody, tr) > form:empty')) return true; // the parser leaves its fields in the cells
  if (is(element, 'input[aria-hidden=true][tabindex="-1"]')) return false; // it only carries a widget's value
  const style = getComputedStyle(element);
  return style.display !== 'none' && style.visibility === 'visible';
}

// shownElements lists them in the order of the page.
function shownElements() {
  const found = new Set();
  const visit = node => {
    if (!(node instanceof Element) || !isShown(node)) return;
    found.add(node);
    childrenOf(node).forEach(visit);
  };
  visit(document.documentElement);
  return found;
}

const attributesOf = (element, ...names) => names.map(name => element.getAttribute(name) ?? '').join(' ').trim();

// labelOf is what a person reads on a control, or hears of one that shows no words.
function labelOf(control) {
  const text = (control.localName === 'input' ? control.value : control.innerText ?? '').trim() ||
    (control.shadowRoot || control.querySelector('slot') ? wordsOf(control) : '');
  if (/\p{L}/u.test(text)) return text;
  const icon = control.querySelector('[alt], [aria-label], [title]');
  return attributesOf(control, 'aria-label') || attributesOf(control, 'title', 'alt') ||
    (icon && attributesOf(icon, 'aria-label', 'title', 'alt')) || text;
}

// hintsOf is what the page's source calls a control and its icon.
const hintsOf = control =>
  [control, control.firstElementChild].filter(Boolean).map(element => attributesOf(element, 'id', 'class', 'name', 'rel')).join(' ');

function isDisabled(control) {
  return [control, parentOf(control)].some(element => element && is(element, ':disabled, [disabled], [aria-disabled=true], [inert]') ||
    /(^|[\s_-])disabled($|\s)/i.test(element?.getAttribute('class') ?? ''));
}

// click sends the events of a mouse. What it opens stays in this tab.
function click(control) {
  if (control.localName === 'a') control.target = '_self';
  const init = {bubbles: true, cancelable: true, composed: true, view: window};
  control.dispatchEvent(new PointerEvent('pointerdown', init));
  control.dispatchEvent(new MouseEvent('mousedown', init));
  control.focus?.();
  control.dispatchEvent(new PointerEvent('pointerup', init));
  control.dispatchEvent(new MouseEvent('mouseup', init));
  control.dispatchEvent(new MouseEvent('click', init));
}
