// Filter, search, keys and zoom. The report reads well without them.
"use strict";

const flows = [...document.querySelectorAll(".flow")];
const controls = document.getElementById("controls");
const search = document.getElementById("search");
const zoom = document.getElementById("zoom");

const fold = (text) => text.normalize("NFC").toLowerCase();
const foldedTexts = new Map();

// textOfMarkup reads deferred steps without the cost of building their elements.
function textOfMarkup(markup) {
  const decoder = document.createElement("textarea");
  decoder.innerHTML = markup.replace(/<span class="time">[^<]*|<[^>]*>/g, " ");
  return decoder.value;
}

function holdsAll(element, words) {
  if (!foldedTexts.has(element)) {
    // Text nodes are kept apart, so that the end of one and the start of the next make no word.
    const parts = [];
    const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) {
      const { data, parentElement } = walker.currentNode;
      if (!parentElement.matches("a, .time, script, .trace > summary")) parts.push(parentElement.matches("noscript") ? textOfMarkup(data) : data);
    }
    foldedTexts.set(element, fold(parts.join(" ")));
  }
  return words.every((word) => foldedTexts.get(element).includes(word));
}

const searchWords = () => fold(search.value).split(/\s+/).filter(Boolean);

// markSteps points out the steps that the search found, and unfolds the blocks around them.
function markSteps(flow) {
  const words = searchWords();
  for (const step of flow.querySelectorAll(".step")) {
    const found = words.length > 0 && [...step.children].slice(0, 2).some((part) => holdsAll(part, words));
    step.classList.toggle("found", found);
    for (let block = step.parentElement; found && block !== flow; block = block.parentElement) {
      if (block.matches("details")) block.open = true;
    }
  }
}

// unfold builds the steps that a long report holds as the text of a <noscript>.
function unfold(flow) {
  const deferred = flow.querySelector("noscript");
  if (deferred) deferred.outerHTML = deferred.textContent;
  markSteps(flow);
}

// showTrace puts a trace's data into the one viewer that the report holds.
function showTrace({ target: trace }) {
  const { Head, Tail } = JSON.parse(document.getElementById("viewer").textContent);
  const frame = Object.assign(document.createElement("iframe"), { title: "Trace", sandbox: "allow-scripts" });
  const theme = document.documentElement.dataset.theme;
  frame.srcdoc = Head.replace("<html", theme ? `<html data-theme="${theme}"` : "<html") + trace.querySelector("script").textContent + Tail;
  trace.append(frame);
  frame.scrollIntoView({ block: "nearest" });
}

function filter() {
  const words = searchWords();
  const verdict = new FormData(controls).get("verdict");
  for (const flow of flows) {
    flow.hidden = (verdict !== "" && flow.dataset.verdict !== verdict) || (words.length > 0 && !holdsAll(flow, words));
    if (flow.open && !flow.hidden) markSteps(flow);
  }
  const shown = flows.filter((flow) => !flow.hidden).length;
  document.getElementById("shown").textContent = shown === flows.length ? "" : `${shown} of ${flows.length} flows match`;
}

function moveFocus(by) {
  const shown = flows.filter((flow) => !flow.hidden);
  const at = shown.indexOf(document.activeElement.closest(".flow"));
  shown[at < 0 ? 0 : at + by]?.firstElementChild.focus();
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || zoom.open) return;
  const typing = event.target === search;
  if (event.key === "Escape") {
    controls.reset();
    filter();
  } else if (typing ? event.key === "Enter" || event.key === "ArrowDown" : event.key === "j") {
    moveFocus(1);
  } else if (!typing && event.key === "k") {
    moveFocus(-1);
  } else if (!typing && event.key === "/") {
    search.focus();
    search.select();
  } else {
    return;
  }
  event.preventDefault();
}

function onClick(event) {
  const picture = event.target.closest(".picture");
  if (zoom.open) {
    zoom.close();
  } else if (picture) {
    zoom.replaceChildren(picture.cloneNode(true));
    zoom.firstChild.title = "Close";
    zoom.showModal();
  }
}

function switchTheme() {
  const root = document.documentElement;
  const dark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.dataset.theme = dark ? "light" : "dark";
}

function openLinkedFlow() {
  const flow = flows.find(({ id }) => `#${id}` === location.hash);
  if (flow) flow.open = true;
}

for (const flow of flows) flow.addEventListener("toggle", () => flow.open && unfold(flow));
for (const trace of document.querySelectorAll(".trace")) trace.addEventListener("toggle", showTrace, { once: true });
controls.addEventListener("input", filter);
controls.addEventListener("submit", (event) => event.preventDefault());
document.getElementById("theme").addEventListener("click", switchTheme);
document.addEventListener("keydown", onKey);
document.addEventListener("click", onClick);
window.addEventListener("hashchange", openLinkedFlow);
controls.hidden = document.getElementById("keys").hidden = false;
openLinkedFlow();
