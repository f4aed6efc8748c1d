// Fills and submits the forms of the latest view, with the events that a person's hands would cause.

// liveForm finds a form again if the page has drawn it anew.
function liveForm(index) {
  const known = viewedForms[index];
  if (known && [...known.controls, ...known.buttons].every(control => control.isConnected)) return known;
  survey();
  const namesIn = form => [...form.names.values()];
  const alike = form => !known || namesIn(known).some(name => namesIn(form).includes(name));
  const form = [viewedForms[index], ...viewedForms].find(form => form && alike(form));
  if (!form) throw new Error('the page no longer shows it');
  return viewedForms[index] = form;
}

const fire = (control, type) => control.dispatchEvent(new Event(type, {bubbles: true, composed: true}));

const KEY_CODES = {Backspace: 8, Enter: 13, Escape: 27, ArrowDown: 40};

// key reports whether the page lets the key have its usual effect.
function key(control, type, name) {
  const keyCode = KEY_CODES[name] ?? (/^[a-z\d ]$/i.test(name) ? name.toUpperCase().charCodeAt(0) : 229);
  return control.dispatchEvent(new KeyboardEvent(type, {
    key: name, code: name in KEY_CODES ? name : '', keyCode, which: keyCode, charCode: type === 'keypress' ? keyCode : 0,
    bubbles: true, cancelable: true, composed: true,
  }));
}

// type enters text as one stroke, so that a page which searches as you type searches once.
function type(control, text) {
  const last = [...text].at(-1) ?? 'Backspace';
  control.focus();
  key(control, 'keydown', last);
  // By the prototype's setter: React watches the element's own, and takes what passes it for no news.
  const prototype = control.localName === 'textarea' ? HTMLTextAreaElement.prototype : HTMLInputElement.prototype;
  Object.getOwnPropertyDescriptor(prototype, 'value').set.call(control, text);
  control.dispatchEvent(new InputEvent('input', {bubbles: true, composed: true, inputType: 'insertText', data: text}));
  key(control, 'keyup', last);
  fire(control, 'change');
  if (isPicker(control)) control.blur();
}

// isPicker tells the box of a date picker, which takes what was typed only when it is left.
const isPicker = box => ancestry(box).slice(0, 3).some(element => is(element, '[aria-haspopup=dialog], [aria-haspopup=grid]'));

// choose reports whether it changed the select.
function choose(select, name, values) {
  const options = [...select.options];
  const missing = values.find(value => !options.some(option => option.value === value));
  if (missing !== undefined) throw new Error(`its field ${JSON.stringify(name)} has no option ${JSON.stringify(missing)}`);
  if (options.every(option => option.selected === values.includes(option.value))) return false;
  for (const option of options) option.selected = values.includes(option.value);
  fire(select, 'input');
  fire(select, 'change');
  return true;
}

// fill sets one field. It reports whether it made a choice, on which other fields may depend.
api.fill = async (index, name, values) => {
  const form = liveForm(index);
  const named = form.controls.filter(control => form.names.get(control) === name);
  const visible = named.filter(control => control.type !== 'hidden');
  if (!named.length) throw new Error(`it has no field ${JSON.stringify(name)}`);
  expectChange();
  rewind();
  let chose = false;
  for (const [i, control] of (visible.length ? visible : named).entries()) {
    for (const each of named) if (!defaults.has(each)) defaults.set(each, stateOf(each));
    if (control.localName === 'select') {
      chose = choose(control, name, control.multiple ? values : values.slice(i, i + 1)) || chose;
    } else if (knownOptions.has(control)) {
      chose = await pick(control, name, values) || chose;
    } else if (control.type !== 'checkbox' && control.type !== 'radio') {
      if (control.value !== (values[i] ?? '')) type(control, values[i] ?? '');
    } else if (control.checked !== values.includes(valueOf(form, control)) && !(control.type === 'radio' && control.checked)) {
      click(control);
      chose = true;
    }
  }
  return chose;
};

// toSubmit readies a form, so that its answer comes to this tab.
function toSubmit(index) {
  const form = liveForm(index);
  if (form.element?.hasAttribute('target') || document.querySelector('base[target]')) form.element?.setAttribute('target', '_self');
  expectChange();
  rewind();
  return form;
}

api.pressButton = (index, place) => {
  const button = toSubmit(index).buttons[place];
  if (!button || button.disabled) throw new Error('its button cannot be pressed');
  button.removeAttribute('formtarget');
  click(button);
};

// pressScripted presses the first link or plain button with that label after the fields named begin.
api.pressScripted = (index, names, label) => {
  const form = toSubmit(index);
  const field = form.controls.find(control => control.type !== 'hidden' && names.includes(form.names.get(control)));
  const matching = form.element ? [...Element.prototype.querySelectorAll.call(form.element, PRESSABLE)]
    .filter(control => !submits(control) && labelOf(control).replace(/\s+/g, ' ').toLowerCase() === label.toLowerCase()) : [];
  const control = matching.find(control => field?.compareDocumentPosition(control) & Node.DOCUMENT_POSITION_FOLLOWING) ?? matching[0];
  if (control) click(control);
  else api.pressEnter(index, names);
};

// pressEnter does so in the first box of those named. No button is pressed by it.
api.pressEnter = (index, names) => {
  const form = toSubmit(index);
  const box = form.controls.find(control => isBox(control) && names.includes(form.names.get(control)));
  box?.focus();
  const goesOn = !box || key(box, 'keydown', 'Enter') && key(box, 'keypress', 'Enter');
  if (goesOn && form.element) HTMLFormElement.prototype.requestSubmit.call(form.element);
  if (goesOn && box?.type === 'search') fire(box, 'search');
  if (box) key(box, 'keyup', 'Enter');
};
