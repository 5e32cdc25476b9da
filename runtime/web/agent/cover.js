// Finds what lies under a fixed bar, a backdrop or a modal dialog. Such an
// element stays visible, but a tap on it would hit the cover.

// Each probe costs as much as the page is large.
const MAX_PROBES = 200;

const middleOf = (box) => [(box[0] + box[2]) / 2, (box[1] + box[3]) / 2];
const holds = (box, [x, y]) => x >= box[0] && x < box[2] && y >= box[1] && y < box[3];

// coverOf returns the area in which an element may lie over others, if any.
function coverOf(element, style, shown) {
  if (element instanceof HTMLDialogElement && matches(element, ':modal')) return viewport();
  return /^(fixed|sticky)$/.test(style.position) && style.pointerEvents !== 'none' ? shown : undefined;
}

function isInside(layer, ancestor) {
  while (layer && layer !== ancestor) layer = layer.parent;
  return layer === ancestor;
}

function topmostAt(point) {
  let element = document.elementFromPoint(...point);
  for (let inner; (inner = element?.shadowRoot?.elementFromPoint?.(...point)) && inner !== element;) element = inner;
  return element;
}

// markCovered is given the layers in sight, by element. If a cover leaves a
// strip of an element free, that becomes its shown part, where taps aim.
function markCovered(layers) {
  const covers = [...layers.values()].filter((layer) => layer.cover);
  let probes = 0;
  for (const layer of covers.length > 0 ? layers.values() : []) {
    const { row } = layer, middle = middleOf(row.s);
    if (!row.t && !(row.f & CONTROL)) continue;
    const over = covers.filter((other) => holds(other.cover, middle) && !isInside(layer, other));
    if (over.length === 0) continue;
    if (++probes > MAX_PROBES) return;
    const hit = layers.get(topmostAt(middle));
    const cover = !isInside(hit, layer) && over.find((other) => isInside(hit, other))?.cover;
    if (!cover) continue;
    const [left, top, right, bottom] = row.s;
    const free = [[left, top, right, cover[1]], [left, cover[3], right, bottom]].find((strip) => strip[3] - strip[1] >= 2);
    if (free) row.s = free;
    else row.f = (row.f | COVERED) & ~CLICKABLE;
  }
}
