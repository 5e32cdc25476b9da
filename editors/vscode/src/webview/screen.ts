// The script of the screen panel. It draws what the extension sends and reports the pointer.
import type { Bounds } from "../protocol";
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

function aim(event: MouseEvent) {
  const frame = picture.getBoundingClientRect();
  return {
    x: viewport.x + Math.floor(((event.clientX - frame.left) / frame.width) * viewport.width),
    y: viewport.y + Math.floor(((event.clientY - frame.top) / frame.height) * viewport.height),
    command: event.shiftKey ? "assertVisible" : command.value,
  };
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
      if (data.running) showPreview(null);
      break;
    case "matches":
      summary = data.matches?.summary.replace(/`([^`]*)`/g, "“$1”") ?? "Click an element to add a step. Shift-click asserts that it is visible.";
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

picture.addEventListener("mousemove", (event) => host.postMessage({ type: "point", ...aim(event) }));
picture.addEventListener("mouseleave", () => showPreview(null));
picture.addEventListener("click", (event) => {
  showPreview(null);
  if (document.body.dataset.state === "shown") host.postMessage({ type: "pick", ...aim(event), run: run.checked });
});
element("refresh", HTMLButtonElement).addEventListener("click", () => host.postMessage({ type: "refresh" }));
host.postMessage({ type: "refresh" });
