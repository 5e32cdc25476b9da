// The viewer is three files in one script. This one draws a screen and finds its elements.
"use strict";

const part = (id) => document.getElementById(id);

// make builds an element. Its children that are strings stay text, whatever they hold.
function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.flat().filter((child) => child || child === 0));
  return element;
}

const nameOf = (element) => element.text || element.label || element.hint || "";
const isTelling = (element) => Boolean(nameOf(element) || element.ids || element.states);
const boxOf = ({ x, y, width, height }) => [x, y, width, height];

// viewportOf gives a picture without a hierarchy the size of the nearest frame that has one.
function viewportOf(attempt, index) {
  const sized = ({ viewport }) => viewport.width > 0;
  const frame = attempt.frames.slice(0, index + 1).findLast(sized) ?? attempt.frames.find(sized);
  return frame?.viewport ?? { x: 0, y: 0, width: 4, height: 3 };
}

function placed(className, [x, y, width, height], viewport) {
  const box = make("div", { className });
  const across = (n) => `${(100 * n) / viewport.width}%`;
  const down = (n) => `${(100 * n) / viewport.height}%`;
  Object.assign(box.style, { left: across(x - viewport.x), top: down(y - viewport.y), width: across(width), height: down(height) });
  return box;
}

// drawElement fits an element's text into its box, as a hierarchy does not tell of fonts.
function drawElement(element, viewport, usualSize) {
  const [, , width, height] = element.box;
  const states = element.states ?? [];
  const large = width * height > 0.25 * viewport.width * viewport.height;
  const written = element.sentence || element.text;
  // The label of something large names a region, and is not written on it.
  let text = element.inline ? "" : written || (large || element.solid ? "" : element.hint || element.label || "");
  if (states.includes("checked")) text = `✓ ${written ?? ""}`.trim();
  const box = placed(["box", ...states.filter((state) => state !== "hidden")].join(" "), element.box, viewport);
  box.classList.toggle("clear", !element.solid || Boolean(element.inline) || width * height > 0.8 * viewport.width * viewport.height);
  box.classList.toggle("words", Boolean(text || element.inline));
  box.classList.toggle("unwritten", !written);
  if (text) {
    const size = Math.min(usualSize, 0.85 * height, Math.sqrt((width * height) / (0.75 * text.length)));
    const oneLine = Math.min(usualSize, 0.85 * height, width / (0.6 * text.length));
    const wraps = height >= 2.3 * size && text.includes(" ");
    box.style.fontSize = `${(100 * (wraps ? size : oneLine)) / viewport.width}cqw`;
    if (!wraps) box.style.whiteSpace = "nowrap";
    box.append(make("span", {}, text));
  }
  return box;
}

// sortOutLabels leaves no text on top of another. Of two that collide, the later is painted over the earlier, so it stays.
// A text that a box only grazes, as a field does its floating label, is lifted above that box.
function sortOutLabels(boxes) {
  const shared = (a, b) => Math.max(Math.min(a.right, b.right) - Math.max(a.left, b.left), 0) * Math.max(Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top), 0);
  const area = (rectangle) => shared(rectangle, rectangle);
  // All is measured before anything changes, or each measure would lay the page out again.
  const drawn = boxes.map((box) => ({ box, label: box.firstChild, edge: box.getBoundingClientRect(), ink: box.firstChild?.getBoundingClientRect() }));
  const [covers, shown] = [[], []];
  for (const one of drawn.reverse()) {
    if (one.label) {
      const collides = (other) => shared(one.ink, other.ink) > 0.15 * Math.min(area(one.ink), area(other.ink));
      const repeats = (other) => other.label.textContent === one.label.textContent && shared(one.edge, other.edge) > 0.5 * Math.min(area(one.edge), area(other.edge));
      if (shown.some((other) => collides(other) || repeats(other))) {
        one.label.remove();
      } else {
        one.label.classList.toggle("lifted", !covers.some((cover) => shared(one.ink, cover) > 0.8 * area(one.ink)));
        shown.push(one);
      }
    }
    if (!one.box.classList.contains("clear")) covers.push(one.edge);
  }
}

function drawPaths(paths, viewport) {
  const shape = (tag, attributes) => {
    const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    return element;
  };
  const svg = shape("svg", { viewBox: boxOf(viewport).join(" ") });
  const r = Math.max(viewport.width, viewport.height) / 110;
  for (const [from, to] of paths) {
    if (to) svg.append(shape("line", { x1: from.x, y1: from.y, x2: to.x, y2: to.y }), shape("circle", { cx: to.x, cy: to.y, r: r / 2 }));
    svg.append(shape("circle", { cx: from.x, cy: from.y, r }));
  }
  return svg;
}

// stage shows one frame, with marks over it.
const stage = {
  elements: [],
  pointed: null,
  // held is true after a click, so that the pointer can leave to copy the selector.
  held: false,

  show(attempt, index, { drawing, target, misses = [], paths = [] }) {
    const frame = attempt.frames[index];
    const viewport = viewportOf(attempt, index);
    Object.assign(this, { frame, viewport, elements: frame?.elements.map((i) => attempt.elements[i]) ?? [], held: false });
    part("well").style.setProperty("--ratio", viewport.width / viewport.height);
    const layers = [];
    if (!frame) {
      layers.push(make("p", { className: "quiet" }, "No screen is known for this moment."));
    } else if (frame.picture >= 0 && !(drawing && this.elements.length)) {
      layers.push(make("img", { src: attempt.pictures[frame.picture], alt: "Screenshot" }));
    } else {
      // Android counts in pixels, of which a point has several.
      const usualSize = attempt.device?.platform === "android" ? Math.min(viewport.width, viewport.height) / 24 : 17;
      layers.push(...this.elements.map((element) => drawElement(element, viewport, usualSize)));
    }
    if (target) layers.push(placed("mark target", boxOf(target.bounds), viewport));
    misses.forEach((miss, i) => {
      if (!miss.bounds.width) return;
      layers.push(placed("mark miss", boxOf(miss.bounds), viewport));
      layers.at(-1).dataset.number = i + 1;
    });
    part("stage").replaceChildren(...layers, drawPaths(paths, viewport));
    sortOutLabels(layers.filter((layer) => layer.classList.contains("box")));
    this.point(null);
  },

  // at prefers the smallest element that says something to a bare container over it.
  at({ clientX, clientY }) {
    const shown = part("stage").getBoundingClientRect();
    const x = this.viewport.x + ((clientX - shown.x) / shown.width) * this.viewport.width;
    const y = this.viewport.y + ((clientY - shown.y) / shown.height) * this.viewport.height;
    const under = this.elements.filter(({ box }) => x >= box[0] && y >= box[1] && x < box[0] + box[2] && y < box[1] + box[3]);
    const area = ({ box }) => box[2] * box[3];
    const telling = under.filter(isTelling);
    return (telling.length ? telling : under).reduce((best, next) => (!best || area(next) <= area(best) ? next : best), null);
  },

  move(by) {
    const telling = this.elements.filter(isTelling);
    const at = telling.indexOf(this.pointed);
    this.point(telling.at((at < 0 ? Math.min(by, 0) : at + by) % telling.length) ?? null);
  },

  point(element) {
    this.pointed = element;
    part("stage").querySelector(".pointed")?.remove();
    if (!element) {
      part("element").replaceChildren(make("p", { className: "quiet" }, "Point at an element for its attributes and selector. Click to hold it."));
      return;
    }
    part("stage").append(placed("mark pointed", element.box, this.viewport));
    const [x, y, width, height] = element.box;
    const { type, text, label, hint, error } = element;
    const attributes = { type, id: element.ids?.join(", "), text, label, hint, error, state: element.states?.join(", "), bounds: `${x},${y} ${width}×${height}` };
    const lack = this.frame.unpicked ? "This trace was too large to work out every selector." : "No selector picks this element alone.";
    part("element").replaceChildren(pairs(attributes), element.selector ? make("pre", {}, element.selector) : make("div", { className: "quiet" }, lack));
  },
};

const pairs = (values) => make("dl", {}, Object.entries(values).flatMap(([name, value]) => (value ? [make("dt", {}, name), make("dd", {}, value)] : [])));

part("stage").addEventListener("pointermove", (event) => {
  const element = stage.at(event);
  if (!stage.held && element !== stage.pointed) stage.point(element);
});
part("stage").addEventListener("click", (event) => {
  const element = stage.at(event);
  stage.held = !stage.held || element !== stage.pointed;
  stage.point(element);
});
