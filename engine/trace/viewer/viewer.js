// The state of the viewer, and the keys that change it.

const { attempts, differences = [] } = JSON.parse(part("trace").textContent);
const view = { attempt: null, step: null, moment: null, drawing: false, logKind: "All" };

// prepare works out what follows from the data: each step's inner steps, entries and trouble.
function prepare(attempt) {
  const open = [];
  for (const step of attempt.steps) {
    while (open.length > 0 && open.at(-1).depth >= step.depth) open.pop();
    for (const block of open) block.inner.push(step);
    open.push(Object.assign(step, { inner: [], entries: [], differences: differences.filter((d) => d.step === step.id) }));
  }
  const byId = new Map(attempt.steps.map((step) => [step.id, step]));
  for (const entry of attempt.entries) {
    entry.step = byId.get(entry.step);
    entry.step?.entries.push(entry);
  }
  const drawn = (frame) => attempt.frames[frame]?.elements.join();
  for (const step of attempt.steps) {
    if (step.inner.length > 0) {
      step.before = step.first = [step, ...step.inner].find(({ before }) => before >= 0)?.before ?? -1;
      step.after = step.inner.findLast(({ after }) => after >= 0)?.after ?? step.after;
    }
    const touches = step.doings?.some(({ verb }) => ["tap", "long press", "type", "swipe"].includes(verb));
    step.idle = Boolean(touches && drawn(step.before)) && step.after >= step.before &&
      attempt.frames.slice(step.before, step.after + 1).every(({ elements }) => elements.join() === drawn(step.before));
    const error = step.entries.find(({ failed }) => failed);
    const own = step.inner.length === 0 && ["warned", "failed"].includes(step.status);
    step.trouble = (own && step.message) || (error && describeEntry(error).split("\n")[0]) || (step.idle && "the hierarchy did not change") ||
      (step.status === "skipped" && `skipped: ${step.message}`);
  }
  // The first outermost step to fail ends the flow, and the last failure within it is why.
  const failed = attempt.steps.find(({ status, depth }) => status === "failed" && depth === 0);
  attempt.culprit = failed && [failed, ...failed.inner].findLast(({ status }) => status === "failed");
}

// momentsOf lists the frames of a step. Its marks go on the one where it found its element.
function momentsOf(attempt, step) {
  const { first, before, after } = step;
  if (before < 0 && after < 0) {
    return [{ text: "Last seen", frame: attempt.frames.findLastIndex(({ at }) => at <= step.at + step.took), stale: true }];
  }
  const touched = step.acts && step.doings?.every(({ verb }) => verb !== "scroll");
  if (!step.acts && before === after) return [{ text: "Screen", frame: after, found: true, missed: true }];
  const moments = [];
  const passing = (from, to) => {
    for (let frame = from; frame < to && step.inner.length === 0; frame++) {
      const since = attempt.frames[frame].at - step.at;
      moments.push({ text: since < 1 ? "Start" : `+${duration(since)}`, frame });
    }
  };
  if (first >= 0) passing(first, before);
  if (before >= 0) moments.push({ text: "Before", frame: before, found: touched, touched: true });
  if (before >= 0 && after >= 0) passing(before + 1, after);
  if (after >= 0) moments.push({ text: "After", frame: after, found: !touched, missed: true });
  return moments;
}

function showMoment(index) {
  const { attempt, step } = view;
  const moments = momentsOf(attempt, step);
  // A step that touched the screen opens where it did, and any other on its result.
  index ??= step.status === "failed" ? -1 : moments.findIndex(({ found }) => found && step.target);
  view.moment = index < 0 ? moments.length - 1 : Math.min(index, moments.length - 1);
  const moment = moments[view.moment];
  const frame = attempt.frames[moment.frame];
  fillSwitch("moments", moments.map(({ text }, i) => ({ text, on: i === view.moment, choose: () => showMoment(i) })));
  const paths = (step.doings ?? []).filter(({ path, verb }) => path && verb !== "hover").map(({ path }) => path);
  stage.show(attempt, moment.frame, {
    drawing: view.drawing, target: moment.found && step.target, misses: moment.missed ? step.nearMisses : [], paths: moment.touched ? paths.slice(0, 1) : [],
  });

  const pictured = frame?.picture >= 0;
  Object.assign(part("drawing"), { hidden: !pictured || frame.elements.length === 0, ariaPressed: String(view.drawing) });
  part("caption").textContent = [
    frame && (pictured && !view.drawing ? "A screenshot." : "Drawn from the hierarchy."),
    frame && moment.stale && "This step did not look at the screen, which may have changed since.",
    step.acts && step.after < 0 && "Nothing looked at the screen after it.",
  ].filter(Boolean).join(" ");

  // An address can change while the hierarchy does not.
  const later = attempt.steps.find((other) => other.id > step.id && other.doings?.some(({ verb }) => verb));
  const actedAt = (some) => some?.doings?.find(({ verb }) => verb)?.at;
  const after = Math.max(frame?.at ?? 0, step.at + step.took);
  const at = moment.touched ? (actedAt(step) ?? step.at) : moment.missed ? Math.min(after, actedAt(later) ?? Infinity) : (frame?.at ?? step.at);
  const address = attempt.entries.findLast((entry) => entry.kind === "address" && entry.at <= at)?.text ?? "";
  Object.assign(part("address"), { textContent: address, title: address });
}

function showLogKind(kind = view.logKind) {
  const { attempt, step } = view;
  const kinds = Object.keys(logKinds).map((name) => ({ name, count: attempt.entries.filter(logKinds[name]).length })).filter(({ count }) => count > 0);
  view.logKind = kinds.some(({ name }) => name === kind) ? kind : "All";
  fillSwitch("kinds", kinds.map(({ name, count }) => ({ text: `${name} ${count}`, on: name === view.logKind, choose: () => showLogKind(name) })));
  showLogs(attempt, step, view.logKind, chooseStep);
}

function chooseStep(step) {
  if (!step) return;
  for (const [one, chosen] of [[view.step, false], [step, true]]) {
    one?.row.setAttribute("aria-selected", chosen);
    one?.bar?.classList.toggle("chosen", chosen);
  }
  view.step = step;
  part("steps").setAttribute("aria-activedescendant", step.row.id);
  showSource(view.attempt, step, chooseStep);
  reveal(part("steps"), step.row);
  showDetails(view.attempt, step, chooseStep);
  showMoment();
  showLogKind();
}

function chooseAttempt(attempt) {
  view.attempt = attempt;
  document.title = `${attempt.name} · trace`;
  part("title").replaceChildren(make("span", { className: `toned ${attempt.status}` }, attempt.status === "failed" ? "Failed " : "Passed "), attempt.name);
  const began = new Date(attempt.began).toLocaleString();
  part("facts").textContent = [attempt.file, attempt.device?.name, began, duration(attempt.took)].filter(Boolean).join(" · ");
  if (attempts.length > 1) {
    fillSwitch("attempts", attempts.map((one) => ({ text: `The attempt that ${one.status}`, on: one === attempt, choose: () => chooseAttempt(one) })));
  }
  listSteps(attempt, chooseStep);
  if (attempt.steps.length === 0) {
    part("details").replaceChildren(make("p", { className: `message ${attempt.status}` }, prose(attempt.message ?? "No step ran.")));
    stage.show(attempt, -1, {});
    showLogKind();
  }
  const firstShown = view.step ? attempt.steps.findLast(({ id }) => id <= view.step.id) : attempt.culprit;
  chooseStep(firstShown ?? attempt.steps[0]);
}

function announceFlakiness() {
  const [first] = differences;
  const step = attempts[0].steps.find(({ id }) => id === first?.step);
  const told = (text) => text || "nothing of the kind";
  Object.assign(part("flaky"), { hidden: false, className: "flaky" }).append(
    make("b", { className: "toned" }, "Flaky. "),
    ...(step
      ? ["The attempts first differ at ", link(nameStep(step), () => chooseStep(view.attempt.steps.find(({ id }) => id === step.id))),
        `, in ${first.what}. Failed: ${told(first.failed)}. Passed: ${told(first.passed)}.`]
      : ["Another attempt passed, and no step that both have differs."]),
  );
}

const stepBy = (by) => chooseStep(view.attempt.steps[view.attempt.steps.indexOf(view.step) + by]);

function switchDrawing() {
  view.drawing = !view.drawing;
  showMoment(view.moment);
}

const sideways = (by) => (document.activeElement === part("stage") ? stage.move(by) : showMoment(Math.max(view.moment + by, 0)));

const keys = {
  ArrowDown: () => stepBy(1),
  ArrowUp: () => stepBy(-1),
  j: () => stepBy(1),
  k: () => stepBy(-1),
  Home: () => chooseStep(view.attempt.steps[0]),
  End: () => chooseStep(view.attempt.steps.at(-1)),
  ArrowRight: () => sideways(1),
  ArrowLeft: () => sideways(-1),
  n() {
    const troubled = view.attempt.steps.filter((step) => step.trouble || step.differences.length > 0);
    chooseStep(troubled.find(({ id }) => id > view.step.id) ?? troubled[0]);
  },
  e() {
    part("stage").focus();
    stage.move(1);
  },
  h: switchDrawing,
  a: () => chooseAttempt(attempts.find((other) => other !== view.attempt) ?? view.attempt),
  "/": () => part("filter").focus(),
  Escape: () => part("steps").focus(),
};

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || !view.step || !Object.hasOwn(keys, event.key)) return;
  const typing = event.target === part("filter") && event.key !== "Escape";
  const scrolling = [part("source"), part("entries")].includes(event.target) && /^(Arrow|Home|End)/.test(event.key);
  if (typing || scrolling) return;
  keys[event.key]();
  event.preventDefault();
});
part("previous").onclick = () => stepBy(-1);
part("next").onclick = () => stepBy(1);
part("drawing").onclick = switchDrawing;
part("filter").oninput = () => showLogKind();
part("theme").onclick = () => {
  const root = document.documentElement;
  const dark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.dataset.theme = dark ? "light" : "dark";
};

attempts.forEach(prepare);
if (attempts.length > 1) announceFlakiness();
chooseAttempt(attempts[0]);
