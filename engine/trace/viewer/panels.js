// What stands around the screen: the steps, the source, one step's details and the logs.

const signs = { passed: "✓", failed: "✗", warned: "!", skipped: "–" };
const duration = (ms) => (ms < 1000 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(1)} s`);
const quoted = (text) => `“${text}”`;
const titled = (title, ...content) => (content.flat().some(Boolean) ? [make("h2", {}, title), ...content.flat().filter(Boolean)] : []);
const listed = (items, className = "") => items.length > 0 && make("ol", { className }, items.map((item) => make("li", {}, item)));
const link = (text, onclick) => make("button", { type: "button", className: "link", onclick }, text);

// A step is known by its line, as in the source and in messages. Its id is never shown.
const placeOf = ({ file, line }) => `${file}:${line}`;
const nameStep = (step) => `${step.title} (${placeOf(step).split("/").at(-1)})`;

// prose shows what a message puts in backquotes as code.
const prose = (text) => text.split(/`([^`\n]+)`/).map((piece, i) => (i % 2 ? make("code", {}, piece) : piece));

// reveal scrolls one panel, where scrollIntoView would move the whole page on a phone.
function reveal(panel, element) {
  if (!element) return;
  const top = element.offsetTop - panel.scrollTop;
  if (top < 30 || top + element.offsetHeight > panel.clientHeight) panel.scrollTop = element.offsetTop - panel.clientHeight / 3;
}

// fillSwitch keeps the focus on the switch, though its buttons are made anew.
function fillSwitch(id, choices) {
  const focused = part(id).contains(document.activeElement);
  part(id).replaceChildren(...choices.map(({ text, on, choose }) => make("button", { type: "button", ariaPressed: String(on), onclick: choose }, text)));
  if (focused) part(id).querySelector('[aria-pressed="true"]')?.focus();
}

function listSteps(attempt, choose) {
  const rows = attempt.steps.map((step) => {
    const errors = step.entries.filter(({ failed }) => failed).length;
    step.row = make("li", { id: `step-${step.id}`, role: "option", title: step.title, className: step.status, onclick: () => choose(step) },
      make("span", { className: "number", title: placeOf(step) }, step.line),
      make("span", { className: "toned", role: "img", ariaLabel: step.status }, signs[step.status]),
      make("span", { className: "what" }, step.title),
      step.differences.length > 0 && make("b", { className: "flaky toned", title: "differs from the other attempt" }, "≠"),
      step.idle && make("span", { className: "warned toned", title: "the hierarchy did not change" }, "no change"),
      errors > 0 && make("span", { className: "failed toned", title: "errors in the logs" }, `⚠ ${errors}`),
      make("span", { className: "quiet" }, duration(step.took)));
    step.row.style.setProperty("--depth", step.depth);
    return step.row;
  });
  const dropped = attempt.dropped ? [make("li", { className: "quiet", role: "none" }, `${attempt.dropped} earlier steps are left out`)] : [];
  part("steps").replaceChildren(...dropped, ...rows);

  const share = (ms) => `${(100 * Math.max(ms, 0)) / Math.max(attempt.took, 1)}%`;
  const bars = attempt.steps.filter((step) => !step.inner.length).map((step) => {
    step.bar = make("i", { className: step.status, title: step.title, onclick: () => choose(step) });
    Object.assign(step.bar.style, { left: share(step.at), width: share(step.took) });
    return step.bar;
  });
  const dots = attempt.entries.filter(({ failed }) => failed).map(({ at, text }) => {
    const dot = make("b", { className: "failed", title: text });
    dot.style.left = share(at);
    return dot;
  });
  part("timeline").replaceChildren(...bars, ...dots);
}

function showSource(attempt, step, choose) {
  const reach = 150;
  const first = Math.max(step.line - reach, 1);
  const ran = new Map(attempt.steps.filter(({ file }) => file === step.file).map((other) => [other.line, other]));
  const lines = (attempt.sources[step.file] ?? []).slice(first - 1, step.line + reach).map((text, i) => {
    const number = first + i;
    const line = make("pre", {}, text.replace(/\r$/, ""));
    line.dataset.line = number;
    line.classList.toggle("chosen", number >= step.line && number <= step.lastLine);
    if (ran.has(number)) {
      line.classList.add("ran");
      line.onclick = () => choose(ran.get(number));
    }
    return line;
  });
  part("source").replaceChildren(make("p", { className: "quiet" }, placeOf(step)), ...lines);
  reveal(part("source"), part("source").querySelector(".chosen"));
}

function describeDoing({ waitedFor, took = 0, verb, object, path = [] }) {
  if (waitedFor) return ["waited ", make("b", {}, duration(took)), " for ", ...prose(waitedFor)];
  const points = path.map(({ x, y }) => `${x},${y}`);
  return [make("b", {}, verb), object && ` ${quoted(object)}`, points.length > 0 && (points.length > 1 ? ` from ${points.join(" to ")}` : ` at ${points[0]}`)];
}

const describeElement = ({ text, id }) => [text && quoted(text), id && `id ${id}`].filter(Boolean).join(", ") || "an element with no text or id";

// wordsOf lists what a frame reads, with the states that a flow can depend on.
function wordsOf(attempt, index) {
  return attempt.frames[index].elements.map((i) => attempt.elements[i]).flatMap((element) => {
    const states = (element.states ?? []).filter((state) => ["checked", "selected", "disabled"].includes(state));
    const name = nameOf(element) ? quoted(nameOf(element).slice(0, 120)) : states.length > 0 && (element.ids?.[0] ?? element.type);
    return name ? [[name, ...states].join(" ")] : [];
  });
}

// changes tells what a step brought and took away, and what showed only in passing.
function changes(attempt, { before, after }) {
  const drawn = (index) => attempt.frames[index]?.elements.length > 0;
  if (!drawn(before) || !drawn(after) || after <= before) return [];
  const [old, now] = [wordsOf(attempt, before), wordsOf(attempt, after)];
  const between = Array.from({ length: after - before - 1 }, (_, i) => wordsOf(attempt, before + 1 + i)).flat();
  const lacking = (list, other) => {
    const left = new Map();
    for (const word of other) left.set(word, (left.get(word) ?? 0) + 1);
    return list.filter((word) => left.set(word, (left.get(word) ?? 0) - 1).get(word) < 0);
  };
  const most = 12;
  const brief = (list) => list.slice(0, most).join(", ") + (list.length > most ? ` and ${list.length - most} more` : "");
  const found = { came: brief(lacking(now, old)), went: brief(lacking(old, now)), "in passing": brief(lacking([...new Set(between)], [...old, ...now])) };
  const focusOf = (index) => {
    const element = attempt.frames[index].elements.map((i) => attempt.elements[i]).findLast(({ states }) => states?.includes("focused"));
    return element ? describeElement({ text: nameOf(element).slice(0, 120), id: element.ids?.[0] }) : "nothing";
  };
  if (focusOf(before) !== focusOf(after)) found.focus = focusOf(after);
  return Object.values(found).some(Boolean) ? [pairs(found)] : [];
}

const describeDifference = ({ what, failed, passed }) =>
  [make("b", {}, what), pairs({ "when it failed": failed || "–", "when it passed": passed || "–" })];

function showDetails(attempt, step, choose) {
  const { target, nearMisses = [], doings = [] } = step;
  const troubled = step === attempt.culprit ? attempt.steps.filter((other) => other.id < step.id && other.trouble).slice(-6) : [];
  part("details").replaceChildren(
    make("h2", {}, step.title),
    make("p", { className: `quiet ${step.status}` }, make("span", { className: "toned" }, step.status), ` in ${duration(step.took)}, ${duration(step.at)} into the flow`, step.hook && `, in ${step.hook}`),
    make("p", { className: `message ${step.status}` }, step.message ? prose(step.message) : []),
    ...titled("Unlike the other attempt", step.differences.flatMap(describeDifference)),
    ...titled("Nearest on the screen", listed(nearMisses.map((miss) => [make("b", {}, describeElement(miss)), " ", ...prose(miss.reason)]), "misses")),
    ...titled("Earlier trouble", listed(troubled.map((other) => [link(nameStep(other), () => choose(other)), make("p", {}, prose(other.trouble))]))),
    ...titled("Matched", target && make("p", {}, `${describeElement(target)} at ${target.bounds.x},${target.bounds.y} ${target.bounds.width}×${target.bounds.height}`)),
    ...titled("What it did", listed(doings.filter(({ verb, took }) => verb || took >= 1).map(describeDoing))),
    ...titled("On the screen", step.idle ? make("p", { className: "warned toned" }, "The hierarchy was the same afterwards.") : changes(attempt, step)),
  );
}

const logKinds = {
  All: () => true,
  Errors: ({ failed }) => failed,
  Console: ({ kind }) => !["request", "address", "script", "device"].includes(kind),
  Network: ({ kind }) => kind === "request" || kind === "address",
  Script: ({ kind }) => kind === "script",
  Device: ({ kind }) => kind === "device",
};

function describeEntry({ kind, text, outcome, took }) {
  if (kind === "request") return `${text} → ${outcome ?? "no answer"}${took ? `, ${duration(took)}` : ""}`;
  return kind === "device" ? text : `${kind}: ${text}`;
}

// showLogs lists the entries around those of a step, which it marks.
function showLogs(attempt, step, kind, choose) {
  const reach = 200;
  const sought = part("filter").value.toLowerCase();
  const entries = attempt.entries.filter((entry) => logKinds[kind](entry) && describeEntry(entry).toLowerCase().includes(sought));
  const own = new Set([step, ...(step?.inner ?? [])]);
  const first = entries.findIndex((entry) => own.has(entry.step));
  const here = first >= 0 ? first : entries.findLastIndex((entry) => entry.at < (step?.at ?? 0)) + 1;
  const rows = entries.slice(Math.max(here - reach, 0), here + reach).map((entry, i, shown) => {
    const tone = entry.failed ? "failed" : entry.kind === "warning" || (entry.kind === "request" && !entry.outcome) ? "warned" : "";
    const owner = entry.step && entry.step !== shown[i - 1]?.step && link(nameStep(entry.step), () => choose(entry.step));
    if (owner) owner.tabIndex = -1; // the list of steps leads there too, without hundreds of stops
    return make("li", { className: `${tone} ${own.has(entry.step) ? "chosen" : ""}`, title: `${duration(entry.at)} into the flow` }, owner, make("pre", {}, describeEntry(entry)));
  });
  const near = rows[Math.min(here, reach, rows.length - 1)];
  const note = entries.length === 0 ? "Nothing was logged." : rows.length < entries.length && `${entries.length - rows.length} more are nearer to other steps.`;
  part("entries").replaceChildren(...rows, ...(note ? [make("li", {}, make("p", { className: "quiet" }, note))] : []));
  reveal(part("entries"), near);
}
