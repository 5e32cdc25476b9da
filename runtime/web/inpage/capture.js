// Reads the document, through its open shadow roots, into rows: see read.go.

const SKIPPED = new Set(['head', 'script', 'noscript', 'style', 'template', 'link', 'meta', 'title', 'br',
  'defs', 'desc', 'symbol', 'clipPath', 'mask', 'marker', 'pattern']);
const OPAQUE = new Set(['textarea', 'video', 'audio', 'iframe', 'progress', 'meter']); // their children are not drawn
const FRAMES = new Set(['iframe', 'frame']);
const LEAST_ROW = '{"d":0,"n":"p","f":0}'.length;
const TOO_LARGE = Symbol();

// The longest sentence that is put together, so that deep nesting cannot multiply a long text.
const LONGEST_SENTENCE = 5000;

let frames = [];
// An element keeps its handle from one capture to the next. The last capture says where it was.
const handles = new WeakMap();
let handleCount = 0;
let captured = new Map();

function isValid(query) {
  try {
    document.createDocumentFragment().querySelector(query);
    return true;
  } catch {
    return false;
  }
}

function capture(asked, foreseen, limit) {
  const badQuery = asked.find((query) => !isValid(query));
  if (badQuery !== undefined) return { badQuery };
  const queries = [...new Set([...asked, ...foreseen.filter(isValid)])];
  listen();
  reporting = true;
  frames = [];
  captured = new Map();
  const root = document.documentElement, screen = viewport();
  const walk = { asked, queries, unmarked: new Set(), screen, left: limit, rows: [], inline: new Map(), focused: focusedElement() };
  // The tab's own document is not marked: where no container scrolls, the page does.
  const page = document.scrollingElement;
  const scrolls = window !== top && page && (page.scrollHeight > innerHeight || page.scrollWidth > innerWidth);
  try {
    emit(walk, { d: 0, n: root ? tagOf(root) : 'html', f: scrolls ? SCROLLABLE : 0, b: screen, s: screen, c: root ? queriesOf(walk, root) : undefined });
    for (const child of root ? contentOf(root).elements : []) visit(walk, child, { depth: 0, flags: 0, clip: screen, drawn: true });
  } catch (error) {
    if (error === TOO_LARGE) return { tooLarge: true };
    throw error;
  }
  const rows = JSON.stringify(walk.rows);
  return rows.length > limit ? { tooLarge: true } : { viewport: screen, rows, unmarked: [...walk.unmarked] };
}

// emit gives up as soon as the rows are certain to pass the limit.
function emit(walk, row) {
  walk.left -= LEAST_ROW + (row.t?.length ?? 0) + (row.i?.join().length ?? 0);
  if (walk.left < 0) throw TOO_LARGE;
  walk.rows.push(row);
}

function queriesOf(walk, element) {
  const matching = walk.queries.filter((query) => matches(element, query));
  return matching.length > 0 ? matching : undefined;
}

// contentOf returns the children as they are drawn. Text stays with the element
// that it was written in, wherever a slot shows it.
function contentOf(element) {
  const elements = [], texts = [];
  const shadow = element.shadowRoot instanceof ShadowRoot ? element.shadowRoot : null;
  if (element instanceof HTMLSlotElement && element.assignedNodes().length > 0) return { elements: element.assignedElements(), texts };
  for (let node = firstChildOf(shadow ?? element); node; node = nextSiblingOf(node)) {
    if (node instanceof Element) elements.push(node);
    else if (node instanceof Text) texts.push(node);
  }
  if (shadow) {
    watchShadow(shadow);
    const slotted = [...element.childNodes].filter((node) => node instanceof Text && node.assignedSlot && node.data.trim());
    if (slotted.length > 0) return { elements, texts: slotted };
  }
  return { elements, texts };
}

function visit(walk, element, parent) {
  const tag = tagOf(element);
  if (SKIPPED.has(tag)) return;
  const { elements, texts } = OPAQUE.has(tag) ? { elements: [], texts: [] } : contentOf(element);
  const attributes = attributesOf(element);
  const row = {
    d: parent.depth + 1,
    n: tag,
    f: flagsOf(element, tag, attributes, parent.flags),
    t: textOf(element, texts) || undefined,
    i: idsOf(attributes),
    c: queriesOf(walk, element),
  };
  if (element === walk.focused) row.f |= FOCUSED;
  if ((element === walk.focused || FIELDS.has(tag)) && takesText(element)) row.f |= EDITABLE;
  const layer = { parent, row, depth: row.d, drawn: false, options: parent.options };
  if (parent.options) placeOption(element, row, parent.options);
  else if (parent.drawn) place(walk, element, row, layer, texts, elements.length === 0);
  else row.f |= HIDDEN;
  layer.flags = row.f;
  if (row.s || row.f & HIDDEN) row.h = handleOf(element);
  if (layer.seen) captured.set(row.h, layer.seen);

  // A picture and its parts count only where this step could name them. A later step's query must not change the tree.
  if ((tag === 'img' || element instanceof SVGElement) && !row.t && !row.i && !row.c?.some((query) => walk.asked.includes(query))) {
    layer.depth--;
    if (layer.drawn) row.c?.forEach((query) => walk.unmarked.add(query));
  } else emit(walk, row);
  for (const child of elements) visit(walk, child, layer);
  if (layer.style?.display === 'none') walk.inline.set(element, { text: '' });
  if (layer.style && !(row.f & HIDDEN) && !layer.mute && !OPAQUE.has(tag) && !FIELDS.has(tag)) joinSentence(walk, element, layer);
}

function handleOf(element) {
  if (!handles.has(element)) handles.set(element, ++handleCount);
  return handles.get(element);
}

// joinSentence reads an element's text together with that of its inline children, which have been visited.
function joinSentence(walk, element, { row, style }) {
  let text = '';
  const parts = [];
  for (let node = firstChildOf(element); node; node = nextSiblingOf(node)) {
    let part = walk.inline.get(node);
    // Boxes side by side, such as slides or chips, make no sentence without words of the parent's own.
    if (part?.isBox && !row.t) part = undefined;
    if (part?.row) parts.push(part.row);
    if (node instanceof Text) text += row.t === undefined && node.data.trim() ? '' : node.data;
    else if (node instanceof Element) text += part?.text ?? ' ';
    if (text.length > LONGEST_SENTENCE) return;
  }
  const { display } = style;
  if (display === 'contents' || (display.startsWith('inline') && row.s)) walk.inline.set(element, { row, text, isBox: display.startsWith('inline-') });
  const sentence = collapse(text);
  if (sentence && sentence !== row.t) {
    row.w = sentence;
    for (const part of parts) part.f |= INLINE;
  }
}

// place adds what layout and style say.
function place(walk, element, row, layer, texts, isLeaf) {
  const { parent } = layer;
  let bounds = boxOf(rectOf(element));
  // Most of a long page is leaves out of sight, and reading a style is slow.
  const inSentence = parent.row?.s && parent.row.t;
  if (isLeaf && !isEmpty(bounds) && isEmpty(intersect(bounds, walk.screen)) && !FRAMES.has(row.n) && !inSentence) {
    if (!isDrawn(element, { checkVisibilityCSS: true })) row.f |= HIDDEN;
    row.b = rounded(bounds);
    return;
  }
  const style = (layer.style = getComputedStyle(element));
  // An SVG group that is not displayed still claims to be drawn.
  layer.drawn = style.display === 'contents' || (style.display !== 'none' && isDrawn(element));
  if (!layer.drawn || style.visibility !== 'visible') row.f |= HIDDEN;
  if (!layer.drawn) return;
  markTransparent(element, row, layer);

  let clip = isCutAway(style) || isTurnedAway(layer) ? NOWHERE : clipOf(element, style, parent);
  layer.clip = clipInside(element, style, bounds, clip);
  if (layer.clip !== clip && canScroll(element, style)) row.f |= SCROLLABLE;
  if (row.t && (style.contentVisibility === 'hidden' || row.n === 'canvas' || (element instanceof HTMLDetailsElement && !element.open))) row.t = undefined;
  const seen = { element, middle: middleOf(bounds) };
  if (row.t && texts.length > 0 && isEmpty(bounds)) [bounds, clip] = [textBounds(texts), layer.clip];
  const standIn = row.n === 'input' && (clip === NOWHERE || isSpeck(bounds)) && standInOf(element);
  if (standIn) {
    [bounds, clip] = [boxOf(rectOf(standIn)), parent.clip];
    Object.assign(seen, { element: standIn, middle: middleOf(bounds) });
  }

  seen.shown = shownPart(element, style, bounds, clip);
  row.b = rounded(bounds);
  if (!isEmpty(seen.shown)) {
    row.s = rounded(seen.shown);
    layer.seen = seen;
    if (style.cursor === 'pointer') row.f |= CLICKABLE;
  }
  if (isDropDown(element)) layer.options = element === openSelect && row.s ? placeOptions(element, seen.shown) : new Map();
  if (FRAMES.has(row.n) && !(row.f & HIDDEN) && !isEmpty(bounds)) {
    row.frame = { index: frames.push(element) - 1, content: rounded(contentBox(element, style, bounds)) };
  }
}

function placeOption(element, row, boxes) {
  if (boxes.has(element)) row.b = row.s = boxes.get(element);
  else row.f |= HIDDEN;
}
