// What a field needs beyond the keys and the mouse.
//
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

// readings lists the values that a text may stand for. As in Maestro, a date
// is tried with the year first, then the month first, then the day first.
function readings(field, text) {
  if (field.type !== 'date') return [text];
  const forms = [/^(\d{4})[/-](\d\d?)[/-](\d\d?)$/, /^(\d{4})(\d\d)(\d\d)$/, /^(\d\d?)[/-](\d\d?)[/-](\d{4})$/, /^(\d\d)(\d\d)(\d{4})$/];
  return forms.flatMap((form) => {
    const [a, b, c] = form.exec(text)?.slice(1).map((part) => part.padStart(2, '0')) ?? [];
    if (!a) return [];
    return a.length === 4 ? [`${a}-${b}-${c}`] : [`${c}-${a}-${b}`, `${c}-${b}-${a}`];
  });
}

function fill(text) {
  const field = compoundField();
  if (!field) return false;
  const trial = field.cloneNode(); // it drops a value that it cannot read
  const value = readings(field, text.trim()).find((reading) => reading && ((trial.value = reading), trial.value !== ''));
  if (!value) return false;
  field.value = value;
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

// A code or a card's number may be spread over boxes, each of which passes the focus on when it is full.
function isCodeBox() {
  const field = focusedElement();
  return field instanceof HTMLInputElement && ((field.maxLength > 0 && field.maxLength <= 6) || rectOf(field).width < 80);
}

// awaitNextBox gives the page time to do that, as it has between a person's keys.
function awaitNextBox() {
  if (!isCodeBox()) return false;
  const { value, maxLength } = focusedElement();
  return value.length >= Math.max(maxLength, 1) ? afterTwoFrames().then(isCodeBox) : true;
}

let caretDue = false;

// moveCaretToEnd lets a tap and `eraseText` clear a long value, wherever its middle lies.
// It runs before the page's own handlers, so an input mask has the last word. A tap inside a
// selection leaves a caret only as the button rises, which is why the click tries again.
function moveCaretToEnd(event) {
  const field = focusedElement();
  if (!caretDue || event.detail !== 1 || !(field instanceof HTMLInputElement) || field !== event.composedPath()[0]) return;
  if (COMPOUND.has(field.type) || !takesText(field)) return;
  // A field for an email address or a number does not tell its selection.
  const known = field.selectionStart !== null;
  if (known ? field.selectionStart !== field.selectionEnd : getSelection().type !== 'Caret') return;
  caretDue = false;
  if (known) field.setSelectionRange(field.value.length, field.value.length);
  else getSelection().modify('move', 'forward', 'documentboundary');
}

let caretMask = null;

// hideCaret keeps the caret's blink out of screenshots. An animation does it with no change that the page can see.
function hideCaret(hide) {
  caretMask?.cancel();
  caretMask = hide ? focusedElement()?.animate({ caretColor: ['transparent', 'transparent'] }, { fill: 'both' }) : null;
  return true;
}
