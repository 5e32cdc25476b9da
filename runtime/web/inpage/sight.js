// What a person sees of an element that has a box, and what stands in for a field that has none.

const FIELDS = new Set(['input', 'select', 'textarea']);
const NO_COLOUR = /^rgba\(.*, 0\)$|\/ 0\)$/;
// A wrapper that is taller than this is a form, and no longer the field's own drawing.
const TALLEST_WRAPPER = 100;

const isTransparent = (style) => style.opacity === '0' || /opacity\(0\)/.test(style.filter);

// staysThoughTransparent is true of what is drawn by other means. Pages lay a
// transparent control over a drawing of it, and Flutter lays its semantics over a
// canvas. Text in a larger transparent box is in a closed dialog or toast instead.
function staysThoughTransparent(element, row, style, parent) {
  if (row.n.startsWith('flt-') || parent.flutter) return true;
  if (!parent.transparent) return FIELDS.has(row.n) || (style.pointerEvents !== 'none' && (row.n === 'button' || row.n === 'iframe'));
  if (style.pointerEvents === 'none') return false;
  if (isField(element)) return rectOf(parent.transparent).height <= TALLEST_WRAPPER;
  return Boolean(row.f & CONTROL) && !/\S/.test(element.textContent) && !matches(element, 'input[type=submit], input[type=button], input[type=reset]');
}

// hasTransparentText spares text that shows by a gradient, a shadow or an
// outline, and a PDF viewer's text, which lies over its picture to be selected.
function hasTransparentText(element, layer) {
  const { style } = layer;
  if (element instanceof SVGElement) return (style.fillOpacity === '0' || style.fill === 'none' || NO_COLOUR.test(style.fill)) && style.stroke === 'none';
  // A control that shows an icon in place of its text still goes by that text.
  if (!(layer.row.f & CLICKABLE) && (style.fontSize === '0px' || parseFloat(style.textIndent) <= -999)) return true;
  if (!NO_COLOUR.test(style.webkitTextFillColor) || FIELDS.has(layer.row.n)) return false;
  if (style.textShadow !== 'none' || parseFloat(style.webkitTextStrokeWidth) > 0 || style.cursor === 'text') return false;
  for (let up = layer; up.style; up = up.parent) {
    if (up.style.backgroundClip.includes('text')) return false;
  }
  return true;
}

// markTransparent hides what a person cannot see through opacity or colour.
function markTransparent(element, row, layer) {
  const { style, parent } = layer;
  layer.flutter = parent.flutter || row.n.startsWith('flt-');
  layer.transparent = parent.transparent ?? (isTransparent(style) ? element : undefined); // the outermost such element
  if (layer.transparent && staysThoughTransparent(element, row, style, parent)) {
    layer.transparent = undefined; // its parts stay with it
  } else if (layer.transparent) {
    row.f |= HIDDEN | TRANSPARENT;
  } else if (row.t && !layer.flutter && hasTransparentText(element, layer)) {
    layer.mute = true;
    if (row.i || row.f & CONTROL) row.t = undefined; // its box may still be drawn
    else row.f |= HIDDEN | TRANSPARENT;
  }
}

// standInOf returns the visible label or wrapper of a field that is clipped away, or undefined.
function standInOf(element) {
  return [...(element.labels ?? []), parentOf(element)].find((other) => {
    const box = other && other !== document.body ? boxOf(rectOf(other)) : NOWHERE;
    return !isSpeck(box) && (other instanceof HTMLLabelElement || box[3] - box[1] <= TALLEST_WRAPPER) && isDrawn(other, { checkVisibilityCSS: true });
  });
}

const isSpeck = (box) => box[2] - box[0] <= 1 || box[3] - box[1] <= 1;
