// What one element says of itself: its text, its names and its state.

const HIDDEN = 1, CLICKABLE = 2, DISABLED = 4, FOCUSED = 8, CHECKED = 16, SELECTED = 32,
  PASSWORD = 64, SCROLLABLE = 128, CONTROL = 256, TRANSPARENT = 512, EDITABLE = 1024, INLINE = 2048;

// Globals are slow to look up in a page, and these are needed for each element.
const { Element, Text, ShadowRoot, SVGElement, HTMLDetailsElement, HTMLInputElement, HTMLLabelElement,
  HTMLOptionElement, HTMLSelectElement, HTMLSlotElement, HTMLTextAreaElement, Map, Math, getComputedStyle } = globalThis;

// A form's fields hide its properties: in one with <input name="children">,
// form.children is that input. These always reach the real ones.
const getter = (type, name) => Function.prototype.call.bind(Object.getOwnPropertyDescriptor(type.prototype, name).get);
const method = (type, name) => Function.prototype.call.bind(type.prototype[name]);
const tagOf = getter(Element, 'localName');
const firstChildOf = getter(Node, 'firstChild');
const nextSiblingOf = getter(Node, 'nextSibling');
const parentNodeOf = getter(Node, 'parentNode');
const slotOf = getter(Element, 'assignedSlot');
const attribute = method(Element, 'getAttribute');
const attributeNames = method(Element, 'getAttributeNames');
const rectOf = method(Element, 'getBoundingClientRect');
// An Android WebView may be as old as version 88, which lacks checkVisibility.
const boxesOf = method(Element, 'getClientRects');
const isDrawn = Element.prototype.checkVisibility ? method(Element, 'checkVisibility')
  : (element, options) => boxesOf(element).length > 0 && (!options || getComputedStyle(element).visibility === 'visible');
const matches = method(Element, 'matches');

const NAMING = ['flt-semantics-identifier', 'id', 'aria-label', 'name', 'title', 'for', 'data-testid', 'data-test-id', 'data-test', 'data-cy'];
const CONTROLS = new Set(['button', 'input', 'select', 'textarea', 'summary', 'option']);
const CONTROL_ROLES = new Set(['button', 'link', 'checkbox', 'radio', 'switch', 'tab', 'option', 'menuitem',
  'menuitemcheckbox', 'menuitemradio', 'textbox', 'searchbox', 'combobox', 'slider', 'treeitem']);

const FIELD_ROLES = /^(textbox|searchbox|combobox|spinbutton)$/;
const KEYED_ROLES = /^(listbox|option|menu|menuitem|grid|gridcell|application)$/;

const isControl = (tag, role, hasLink) => CONTROLS.has(tag) || CONTROL_ROLES.has(role) || (tag === 'a' && hasLink);

// parentOf follows the tree as it is drawn, through slots and shadow roots.
function parentOf(element) {
  const parent = slotOf(element) ?? parentNodeOf(element);
  if (parent instanceof ShadowRoot) return parent.host;
  return parent instanceof Element ? parent : null;
}

// ancestry starts with the element itself.
function ancestry(element) {
  const line = [];
  for (let up = element; up; up = parentOf(up)) line.push(up);
  return line;
}

// controlAround returns the control or label that an element is or lies in, or null.
const controlAround = (element) => ancestry(element)
  .find((up) => tagOf(up) === 'label' || isControl(tagOf(up), attribute(up, 'role'), attribute(up, 'href') !== null)) ?? null;

function isField(element) {
  if (element instanceof HTMLInputElement) return !/^(button|submit|reset|image|checkbox|radio|file)$/.test(element.type);
  return /^(textarea|select)$/.test(tagOf(element)) || element.isContentEditable === true || FIELD_ROLES.test(attribute(element, 'role'));
}

// takesText is true of a field, and of a list or an editor that reads keys for itself.
const takesText = (element) => (isField(element) ? element.readOnly !== true
  : tagOf(element) === 'canvas' || Boolean(element.editContext) || KEYED_ROLES.test(attribute(element, 'role')));

const collapse = (text) => text.replace(/\s+/g, ' ').trim();

function attributesOf(element) {
  const all = new Map();
  for (const name of attributeNames(element)) {
    if (name !== 'class' && name !== 'style') all.set(name, attribute(element, name));
  }
  return all;
}

function idsOf(attributes) {
  if (attributes.size === 0) return undefined;
  const ids = new Set(NAMING.map((name) => attributes.get(name)).filter(Boolean));
  return ids.size > 0 ? [...ids] : undefined;
}

// textOf is given the element's own text nodes. A field's value is kept as it is, to be copied.
function textOf(element, textNodes) {
  if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) {
    let value = element.type === 'checkbox' || element.type === 'radio' ? '' : element.value; // theirs is never shown
    if (element.type === 'password') value = '•'.repeat([...value].length);
    return value || collapse(element.placeholder || attribute(element, 'aria-label') || '');
  }
  if (element instanceof HTMLSelectElement) return Array.from(element.selectedOptions, (option) => collapse(option.label)).join(', ');
  if (element instanceof HTMLOptionElement) return collapse(element.label);
  return textNodes.length === 0 ? '' : collapse(textNodes.map((node) => node.data).join(''));
}

// flagsOf lets the parts of a control share its being clickable or disabled,
// and a control's text its state, since the text is what a flow names.
function flagsOf(element, tag, attributes, parentFlags) {
  let flags = parentFlags & (CLICKABLE | DISABLED | CHECKED | SELECTED);
  const is = (name) => attributes.get(name) === 'true';
  if (isControl(tag, attributes.get('role'), attributes.has('href'))) {
    flags = (flags & DISABLED) | CONTROL | CLICKABLE;
  }
  if (attributes.has('onclick') || attributes.has('flt-tappable')) flags |= CLICKABLE;
  if (is('aria-disabled') || (CONTROLS.has(tag) ? matches(element, ':disabled') : tag !== 'fieldset' && attributes.has('disabled'))) flags |= DISABLED;
  if (is('aria-checked') || is('aria-pressed')) flags |= CHECKED;
  if (is('aria-selected') || (attributes.get('aria-current') ?? 'false') !== 'false') flags |= SELECTED;
  if (element instanceof HTMLInputElement) {
    if (element.checked) flags |= CHECKED;
    if (element.type === 'password') flags |= PASSWORD;
  } else if (element instanceof HTMLOptionElement) {
    if (element.selected) flags |= SELECTED;
  } else if (element instanceof HTMLLabelElement && /^(checkbox|radio)$/.test(element.control?.type)) {
    flags |= CLICKABLE | (element.control.checked ? CHECKED : 0) | (matches(element.control, ':disabled') ? DISABLED : 0);
  }
  return flags;
}

// focusedElement is null in every frame but the one that takes the keys.
function focusedElement() {
  let element = document.hasFocus() ? document.activeElement : null;
  while (element?.shadowRoot?.activeElement) element = element.shadowRoot.activeElement;
  return element === document.body && !element?.isContentEditable ? null : element;
}
