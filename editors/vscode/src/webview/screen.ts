// The script of the screen panel. It draws what the extension sends and reports the pointer and the keys.
import type { Bounds, Input, Point, Screen } from "../protocol";
import type { FromPanel, ToPanel } from "./messages";

declare function acquireVsCodeApi(): { postMessage(message: FromPanel): void };

function element<Kind extends Element>(id: string, kind: new () => Kind): Kind {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`the panel has no #${id}`);
  return found;
}

const host = acquireVsCodeApi();
const picture = element("picture", HTMLImageElement);
const outlines = element("outlines", HTMLDivElement);
const preview = element("preview", HTMLDivElement);
const caption = element("caption", HTMLPreElement);
const command = element("command", HTMLSelectElement);
const run = element("run", HTMLInputElement);
const options = element("options", HTMLDivElement);
const keys = element("keys", HTMLInputElement);

let viewport: Bounds = { x: 0, y: 0, width: 1, height: 1 };
let summary = "";

function box(bounds: Bounds, kind: string): HTMLElement {
  const div = document.createElement("div");
  div.className = `box ${kind}`;
  div.style.left = `${(100 * (bounds.x - viewport.x)) / viewport.width}%`;
  div.style.top = `${(100 * (bounds.y - viewport.y)) / viewport.height}%`;
  div.style.width = `${(100 * bounds.width) / viewport.width}%`;
  div.style.height = `${(100 * bounds.height) / viewport.height}%`;
  return div;
}

function pointOf(event: MouseEvent): Point {
  const frame = picture.getBoundingClientRect();
  return {
    x: viewport.x + Math.floor(((event.clientX - frame.left) / frame.width) * viewport.width),
    y: viewport.y + Math.floor(((event.clientY - frame.top) / frame.height) * viewport.height),
  };
}

const commandOf = (event: MouseEvent) => (event.shiftKey ? "assertVisible" : command.value);
const send = (input: Input) => host.postMessage({ type: "input", input, run: run.checked });
/** While a step runs, the picture is of a screen that is going. */
const isLive = () => document.body.dataset.state === "shown";

function pick({ x, y }: Point, event: MouseEvent): void {
  showPreview(null);
  keys.focus({ preventScroll: true });
  if (isLive()) host.postMessage({ type: "pick", x, y, command: commandOf(event), run: run.checked });
}

function showOptions(list: Screen["options"] = []): void {
  // The screen is fetched again and again, and a button that is replaced loses its click.
  if (options.dataset.list === JSON.stringify(list)) return;
  options.dataset.list = JSON.stringify(list);
  options.replaceChildren(
    ...list.map((option) => {
      const button = document.createElement("button");
      button.textContent = option.text;
      button.addEventListener("click", (event) => pick(option, event));
      return button;
    }),
  );
  if (!list[0]) return;
  const { left, top } = box({ ...list[0], width: 0, height: 0 }, "").style;
  Object.assign(options.style, { left: `min(${left}, 100% - 6em)`, top: `min(${top}, 50%)` });
}

function showPreview(picked: { step: string; bounds: Bounds } | null): void {
  preview.replaceChildren(...(picked ? [box(picked.bounds, "pointed")] : []));
  caption.classList.toggle("step", picked !== null);
  caption.textContent = picked?.step ?? summary;
}

window.addEventListener("message", ({ data }: MessageEvent<ToPanel>) => {
  switch (data.type) {
    case "screen":
      document.body.dataset.state = data.running ? "running" : data.screen ? "shown" : "none";
      if (data.screen) {
        viewport = data.screen.viewport;
        picture.src = `data:image/png;base64,${data.screen.png}`;
      }
      showOptions(data.screen?.options);
      if (data.running) showPreview(null);
      break;
    case "matches":
      summary = data.matches?.summary.replace(/`([^`]*)`/g, "“$1”") ?? "Click, type, scroll and drag to add steps. Shift-click asserts what an element shows.";
      outlines.replaceChildren(
        ...(data.matches?.matches ?? []).map((bounds, i) => box(bounds, i === 0 ? "chosen" : "other")),
        ...(data.matches?.nearMisses ?? []).map((bounds) => box(bounds, "near")),
      );
      if (!preview.hasChildNodes()) caption.textContent = summary;
      break;
    case "preview":
      showPreview(picture.matches(":hover") ? data.picked : null);
      break;
  }
});

/** How many of the panel's pixels a press may wander and still be a click. */
const clickSlop = 8;
let press: PointerEvent | undefined;

picture.addEventListener("pointerdown", (event) => {
  press = event.button === 0 ? event : undefined;
  picture.setPointerCapture(event.pointerId);
});
picture.addEventListener("pointerup", (event) => {
  if (press && Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY) <= clickSlop) pick(pointOf(press), event);
  else if (press && isLive()) send({ ...pointOf(press), dragTo: pointOf(event) });
  press = undefined;
});
picture.addEventListener("pointermove", (event) => {
  if (!press) host.postMessage({ type: "point", ...pointOf(event), command: commandOf(event) });
});
picture.addEventListener("pointerleave", () => showPreview(null));
picture.addEventListener("wheel", (event) => {
  event.preventDefault();
  showPreview(null);
  if (isLive()) send({ ...pointOf(event), scroll: { x: Math.round(event.deltaX), y: Math.round(event.deltaY) } });
}, { passive: false });

// The keys go to a field that is out of sight, so that accents, input methods and pasting work.
function sendText(): void {
  if (keys.value) send({ text: keys.value });
  keys.value = "";
}
keys.addEventListener("input", (event) => {
  if (!(event instanceof InputEvent && event.isComposing)) sendText();
});
keys.addEventListener("compositionend", sendText);
keys.addEventListener("keydown", (event) => {
  if (event.key === "Escape") keys.blur();
  if (event.isComposing || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "Enter" || event.key === "Backspace" || (event.key === "Tab" && !event.shiftKey)) {
    event.preventDefault();
    send({ key: event.key });
  }
});

element("start", HTMLButtonElement).addEventListener("click", () => host.postMessage({ type: "start" }));
element("refresh", HTMLButtonElement).addEventListener("click", () => host.postMessage({ type: "refresh" }));
host.postMessage({ type: "refresh" });
