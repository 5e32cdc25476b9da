// Which part of an element can be seen. A box is [left, top, right, bottom].
//
// A layer is an element as its descendants see it: its style, its parent's
// layer, and the clip that it leaves to them.

const viewport = () => [0, 0, innerWidth, innerHeight];
const boxOf = (rect) => [rect.left, rect.top, rect.right, rect.bottom];
const isEmpty = (box) => box[2] <= box[0] || box[3] <= box[1];
const rounded = (box) => box.map(Math.round);
const intersect = (a, b) => [Math.max(a[0], b[0]), Math.max(a[1], b[1]), Math.min(a[2], b[2]), Math.min(a[3], b[3])];
const union = (a, b) => [Math.min(a[0], b[0]), Math.min(a[1], b[1]), Math.max(a[2], b[2]), Math.max(a[3], b[3])];
const NOWHERE = [0, 0, 0, 0];

// clipOf returns what an element's ancestors leave to it. A positioned element
// escapes those between itself and its containing block.
function clipOf(element, style, parent) {
  const position = style.position;
  if (position !== 'absolute' && position !== 'fixed') return parent.clip;
  // Within :is(), an older WebView passes over the names that it does not know.
  if (matches(element, ':is(:modal, :popover-open)')) return viewport();
  const clip = containingBlock(parent, position).clip;
  const cut = position === 'absolute' && /^rect\(([\d.]+)px, ([\d.]+)px, ([\d.]+)px, ([\d.]+)px\)$/.exec(style.clip);
  return cut && (+cut[2] <= +cut[4] || +cut[3] <= +cut[1]) ? NOWHERE : clip;
}

function containingBlock(layer, position) {
  if (!layer.parent) return layer;
  return (layer[position] ??= contains(layer.style, position) ? layer : containingBlock(layer.parent, position));
}

function contains(style, position) {
  if (style.display === 'contents') return false;
  return (position === 'absolute' && style.position !== 'static')
    || ['transform', 'translate', 'rotate', 'scale', 'perspective', 'filter', 'backdropFilter'].some((name) => style[name] !== 'none')
    || /paint|layout|strict|content/.test(style.contain)
    || /transform|perspective|filter/.test(style.willChange);
}

// isCutAway knows the clip-paths that leave nothing, as for text that is kept for screen readers.
function isCutAway({ clipPath }) {
  if (clipPath === 'none') return false;
  const insets = /^inset\(([^)r]*)/.exec(clipPath)?.[1].trim().split(' ').map((inset) => (inset.endsWith('%') ? parseFloat(inset) : 0)) ?? [0];
  const [top, right = top, bottom = top, left = right] = insets;
  return top + bottom >= 100 || left + right >= 100 || /^circle\(0(px|%)/.test(clipPath);
}

// isTurnedAway is true of the side of a flip card that faces away.
function isTurnedAway(layer) {
  if (layer.style.backfaceVisibility !== 'hidden') return false;
  const turn = new DOMMatrix(layer.style.transform);
  for (let up = layer.parent; up.style?.transformStyle === 'preserve-3d'; up = up.parent) turn.preMultiplySelf(new DOMMatrix(up.style.transform));
  return turn.m33 < 0;
}

// scrollsThePage is true where the overflow style belongs to the viewport instead.
const scrollsThePage = (element) => element === document.body && getComputedStyle(document.documentElement).overflow === 'visible';

// clipInside narrows a clip to an element that cuts off its overflow.
function clipInside(element, style, bounds, clip) {
  const both = /paint|strict|content/.test(style.contain);
  const x = both || style.overflowX !== 'visible', y = both || style.overflowY !== 'visible';
  if (!x && !y) return clip;
  if (/^(inline|contents|table-row.*)$/.test(style.display) || scrollsThePage(element)) return clip;
  return intersect(clip, [x ? bounds[0] : -Infinity, y ? bounds[1] : -Infinity, x ? bounds[2] : Infinity, y ? bounds[3] : Infinity]);
}

function canScroll(element, style) {
  const scrolls = (overflow, content, box) => element[content] > element[box]
    && (overflow === 'auto' || overflow === 'scroll' || (overflow === 'hidden' && scrollsByScript(element)));
  return (scrolls(style.overflowY, 'scrollHeight', 'clientHeight') || scrolls(style.overflowX, 'scrollWidth', 'clientWidth')) && !scrollsThePage(element);
}

// A list that draws its own scroll bar hides its overflow and listens to the wheel, which
// hooks.js tells by cancelling this event. So does a map, but its layers are out of the flow.
function scrollsByScript(element) {
  const content = element.firstElementChild;
  return content instanceof Element && getComputedStyle(content).position !== 'absolute'
    && !element.dispatchEvent(new Event('maestro-wheel', { cancelable: true }));
}

// textBounds places text whose element has no box of its own.
function textBounds(textNodes) {
  const range = new Range();
  range.setStartBefore(textNodes[0]);
  range.setEndAfter(textNodes[textNodes.length - 1]);
  return boxOf(range.getBoundingClientRect());
}

// shownPart of an inline element that wraps is one line of it, because the
// middle of the box around all its lines may well belong to its neighbours.
function shownPart(element, style, bounds, clip) {
  const shown = intersect(bounds, clip);
  if (isEmpty(shown) || style.display !== 'inline') return shown;
  const lines = element.getClientRects();
  if (lines.length < 2) return shown;
  const area = (box) => (isEmpty(box) ? 0 : (box[2] - box[0]) * (box[3] - box[1]));
  return Array.from(lines, (line) => intersect(boxOf(line), clip)).reduce((a, b) => (area(b) > area(a) ? b : a));
}

// contentBox is where a frame's document lies, inside border and padding.
function contentBox(element, style, bounds) {
  const inset = (side) => parseFloat(style[`border${side}Width`]) + parseFloat(style[`padding${side}`]);
  const x = (bounds[2] - bounds[0]) / (element.offsetWidth || 1), y = (bounds[3] - bounds[1]) / (element.offsetHeight || 1);
  return [bounds[0] + inset('Left') * x, bounds[1] + inset('Top') * y, bounds[2] - inset('Right') * x, bounds[3] - inset('Bottom') * y];
}
