// The list of a <select> is a window of the browser's, outside the page. So a
// tap only marks the select as open, and each option then gets one pixel of
// the select's own box. There no tap that is meant for something else can hit it.

// The driver marks its own presses by their twist, and those at a point that the flow chose.
const OWN_PRESS = 1, OWN_EXACT_PRESS = 2;

let openSelect = null;
let optionsAt = new Map(); // "x,y" → option
let lastTwist = 0;

const isDropDown = (element) => element instanceof HTMLSelectElement && !element.multiple && element.size <= 1;

// placeOptions returns each option's box. It spares the middle rows, where a tap on the select lands.
function placeOptions(select, shown) {
  const [left, top, right, bottom] = rounded(shown), margin = 3;
  const middle = (top + bottom) >> 1, boxes = new Map();
  optionsAt = new Map();
  let x = left + margin, y = top + margin;
  for (const option of select.options) {
    if (option.hidden || getComputedStyle(option).display === 'none') continue;
    if (x >= right - margin) [x, y] = [left + margin, y + 1];
    if (Math.abs(y - middle) <= 1) y = middle + 2;
    if (y >= bottom - 1) break;
    optionsAt.set(`${x},${y}`, option);
    boxes.set(option, [x, y, ++x, y + 1]);
  }
  return boxes;
}

function closeSelect() {
  if (!openSelect) return;
  openSelect = null;
  optionsAt = new Map();
  changed();
}

function notePress(event) {
  lastTwist = event.twist;
  caretDue = lastTwist === OWN_PRESS;
}

function pressSelect(event) {
  const select = event.composedPath()[0], wasOpen = select === openSelect;
  const option = wasOpen && optionsAt.get(`${Math.round(event.clientX)},${Math.round(event.clientY)}`);
  if (option && matches(option, ':disabled')) return event.preventDefault();
  closeSelect();
  if ((lastTwist !== OWN_PRESS && lastTwist !== OWN_EXACT_PRESS) || !isDropDown(select)) return;
  event.preventDefault();
  select.focus();
  if (!option) {
    openSelect = select;
    changed();
  } else if (!option.selected) {
    option.selected = true;
    announceEdit(select);
  }
}
