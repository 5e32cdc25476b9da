// What stands between a tap and its element: its motion, or something on top of it.

// Where a tap may go instead of a covered middle, as shares of the element's width and height.
const OTHER_POINTS = [[0.5, 0.2], [0.5, 0.8], [0.2, 0.5], [0.8, 0.5], [0.5, 0.03], [0.5, 0.97], [0.03, 0.5], [0.97, 0.5]];
// The parts of one widget are this few levels below their common ancestor.
const WIDGET_DEPTH = 3;

const middleOf = (box) => [(box[0] + box[2]) / 2, (box[1] + box[3]) / 2];
const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
const placeOf = (element) => middleOf(boxOf(rectOf(element)));

async function aim(handle, point, exact) {
  const seen = captured.get(handle);
  // Flutter draws on a canvas, and its semantics nodes overlap freely.
  if (!seen || tagOf(seen.element).startsWith('flt-')) return { point };
  const { element, shown } = seen;
  if (await isMoving(seen)) return { point, moving: true };
  const cover = coverAt(element, point);
  if (!cover) return { point, unreachable: isUnreachable(element, point) };
  const within = ([x, y]) => [Math.floor(shown[0] + x * (shown[2] - shown[0])), Math.floor(shown[1] + y * (shown[3] - shown[1]))];
  const free = !exact && OTHER_POINTS.map(within).find((other) => ancestry(stackAt(other)[0]).includes(element));
  return free ? { point: free } : { point, cover: describeCover(cover), coverBounds: rounded(coverBounds(cover, element, point)) };
}

// isMoving goes by the middle, which a button that pulses or an icon that spins leaves in place.
async function isMoving({ element, middle }) {
  const first = placeOf(element);
  if (!element.isConnected || distance(first, middle) > 1) return true;
  if (!mayBeMoving(element)) return false;
  await afterTwoFrames();
  return distance(placeOf(element), first) > 0.1;
}

// stackAt lists what takes the pointer at a point, the topmost first.
function stackAt(point) {
  let stack = document.elementsFromPoint(...point);
  for (let host; stack[0] !== host && stack[0]?.shadowRoot instanceof ShadowRoot;) {
    host = stack[0];
    stack = [...host.shadowRoot.elementsFromPoint(...point), ...stack];
  }
  return stack;
}

// coverAt returns the element that would take a tap meant for another, or null.
function coverAt(element, point) {
  const stack = stackAt(point), [hit] = stack, own = ancestry(element), over = ancestry(hit);
  if (!hit || over.includes(element)) return null;
  const common = own.find((node) => over.includes(node));
  const layers = over.slice(0, over.indexOf(common));
  const floats = layers.some((layer) => getComputedStyle(layer).position === 'fixed');
  // The element takes no pointer events here, as a field's floating label does not, so the tap passes through it.
  if (!stack.some((node) => ancestry(node).includes(element))) return floats || isShutOut(element) ? hit : null;
  const near = !floats && common !== document.body && own.indexOf(common) <= WIDGET_DEPTH;
  return isLabelOf(over, element) || isLabelOf(own, hit) || (near && isOneWidget(element, hit, common, point)) ? null : hit;
}

// Some modals turn the pointer off for the rest of the page, and have no backdrop.
const isShutOut = (element) => ancestry(element).some((node) => attribute(node, 'inert') !== null)
  || [element, document.body ?? element].every((node) => getComputedStyle(node).pointerEvents === 'none');

const isLabelOf = (nodes, field) => nodes.some((node) => node instanceof HTMLLabelElement && node.control === field);

// isOneWidget knows the parts of a control that lie over each other, a text under
// the transparent field or link that stands for it, and such a field under its drawing.
function isOneWidget(element, hit, common, [x, y]) {
  if (controlAround(common) || getComputedStyle(element).opacity === '0') return true;
  const control = controlAround(hit);
  if (!control || controlAround(element)) return false;
  const box = rectOf(control), isStretched = x < box.left || x > box.right || y < box.top || y > box.bottom;
  return isStretched || !/\S/.test(control.textContent) || getComputedStyle(control).opacity === '0';
}

// isUnreachable is true of a link or a button that is turned off by `pointer-events: none`.
// A label or a field that lets taps through has its widget behind it.
function isUnreachable(element, point) {
  const control = controlAround(element);
  if (!control || tagOf(control) === 'label' || FIELDS.has(tagOf(control)) || getComputedStyle(control).pointerEvents !== 'none') return false;
  const [hit] = stackAt(point);
  return !ancestry(hit).includes(control) && !controlAround(hit);
}

// describeCover gives no text, since a secret that was cut short would not be masked.
function describeCover(element) {
  const id = attribute(element, 'id'), [style] = (attribute(element, 'class') ?? '').trim().split(/\s+/);
  return `<${tagOf(element)}${id ? ` id="${id}"` : style ? ` class="${style}"` : ''}>`;
}

// coverBounds takes in the whole bar or toast that a cover is part of. Under a dialog with a backdrop it is the viewport.
function coverBounds(cover, element, point) {
  const own = ancestry(element), foreign = (node) => !own.includes(node);
  const layers = ancestry(cover).filter(foreign), stack = stackAt(point);
  const above = stack.slice(0, Math.max(stack.findIndex((node) => !foreign(node)), 0));
  // A backdrop stops short of the scroll bars.
  const { clientWidth, clientHeight } = document.documentElement;
  const fills = (box) => box[0] <= 0 && box[1] <= 0 && box[2] >= clientWidth && box[3] >= Math.min(clientHeight, innerHeight);
  const isModal = isShutOut(element) || layers.some((layer) => matches(layer, ':modal, [aria-modal=true]'));
  if (isModal || [cover, ...above].some((node) => fills(boxOf(rectOf(node))))) return viewport();
  const boxes = [cover, ...layers.filter((layer) => getComputedStyle(layer).position !== 'static')].map((layer) => boxOf(rectOf(layer)));
  return boxes.filter((box) => !isEmpty(box)).reduce(union, boxes[0]);
}
