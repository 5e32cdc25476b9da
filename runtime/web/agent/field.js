// Fields made of several parts, such as a date, take keys in the order of the
// browser's locale. A whole value in the standard form is set directly instead.

const COMPOUND = new Set(['date', 'time', 'datetime-local', 'month', 'week', 'color', 'range']);

function announceEdit(field) {
  field.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
  field.dispatchEvent(new Event('change', { bubbles: true }));
}

function compoundField() {
  const field = focusedElement();
  return field instanceof HTMLInputElement && COMPOUND.has(field.type) && !field.readOnly ? field : null;
}

function fill(text) {
  const field = compoundField();
  if (!field) return false;
  const trial = field.cloneNode();
  trial.value = text;
  if (trial.value === '' || text === '') return false;
  field.value = text;
  announceEdit(field);
  return true;
}

function erase(characters) {
  const field = compoundField();
  if (!field || field.value === '' || characters < field.value.length) return false;
  field.value = '';
  announceEdit(field);
  return true;
}
