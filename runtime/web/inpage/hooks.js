// Runs among the page's own scripts, before them, to learn what work the last
// input has started. It defines no global, and what it wraps behaves as before.
//
// Each timer, frame callback and request remembers its cause, and hands that on
// to whatever its callback starts. A cause from before the last input is
// background: a clock or a long poll, which would go on regardless. Work whose
// cause is not known is taken for the input's, so that a doubt makes us wait.

const LONGEST_TIMER = 500; // ms; one that is due later is no part of a transition
const LOOP_TIME = 600; // ms for which a repeating timer or a frame loop may still be one
const LOOP_ROUNDS = 3; // timers in a row with one delay, after which they are a loop
const HELD = 500; // ms; a server that took this long to answer may have held a long poll
const LONGEST_LOAD = 5000; // ms for which slow work counts, such as reading a reply
const MAX_ASKED = 1000;
const WORKER_REPLY = 200; // ms
const PROMISE_STEPS = 32; // how far a cause is followed through a chain of promises

const now = performance.now.bind(performance);
const { apply } = Reflect;
const { then } = Promise.prototype;
const later = queueMicrotask.bind(window);

let inputs = 0;
let scheduled = 0; // counts the work that has been started, whatever its cause
let running = null; // the cause of the callback that is running, if it is known
let posted = null; // the cause of the last message to a port, which is how React schedules
const senders = new WeakMap(); // XMLHttpRequest → its cause

// What the last input has started, each with the time until which it counts.
const timers = new Map(), frames = new Map(), others = new Map(), loads = new Map();
let inputAt = 0;

function currentCause() {
  if (running) return running;
  const target = window.event?.target;
  return (target instanceof MessagePort ? posted : senders.get(target)) ?? { input: inputs };
}

const isBackground = (cause) => cause.input !== inputs;

// resume holds for a callback and the promise jobs that follow it. Those all
// run before the next task, so the cause never reaches an unrelated one.
function resume(cause) {
  const mine = (running = { ...cause });
  let steps = PROMISE_STEPS;
  const step = () => {
    if (running !== mine) return;
    if (--steps > 0) later(step);
    else running = null;
  };
  later(step);
}

// schedule notes a callback, and returns the cause to run it under.
function schedule(list, id, delay, repeats) {
  scheduled++;
  const cause = currentCause(), again = cause.delay === delay;
  const next = { input: cause.input, delay, rounds: again ? cause.rounds + 1 : 1, since: again ? cause.since : now() };
  if (!isBackground(cause) && !(delay > LONGEST_TIMER)) {
    list.set(id, repeats || next.rounds > LOOP_ROUNDS ? next.since + LOOP_TIME : Infinity);
  }
  return next;
}

function wrap(owner, name, around) {
  if (typeof owner?.[name] !== 'function') return;
  owner[name] = new Proxy(owner[name], { apply: (original, self, list) => around((...given) => apply(original, self, given), list, self) });
}

// listen is repeated, because document.open() removes all listeners.
const addListener = addEventListener.bind(window);
function listen() {
  addListener('maestro-input', beginInput);
  addListener('maestro-probe', probe);
  addListener('maestro-probe-loads', probeLoads);
}

function beginInput() {
  inputs++;
  inputAt = now();
  for (const list of [timers, frames, others, loads]) list.clear();
}

function probe(event) {
  const time = now();
  // A frame that is out of sight is not drawn, so its frame callbacks may never run.
  for (const list of window === top ? [timers, frames, others] : [timers, others]) {
    list.forEach((until) => until > time && event.preventDefault());
  }
  others.delete(MessagePort);
}

function probeLoads(event) {
  if (loads.size > 0 && now() < inputAt + LONGEST_LOAD) event.preventDefault();
}

wrap(window, 'setTimeout', (original, [handler, delay, ...rest]) => {
  if (typeof handler !== 'function') return original(handler, delay, ...rest);
  const id = original(function (...list) {
    timers.delete(id);
    resume(cause);
    return apply(handler, this, list);
  }, delay, ...rest);
  const cause = schedule(timers, id, +delay || 0, false);
  listen();
  return id;
});

const observer = new MutationObserver(() => {});

// hasEffect runs a tick, and tells whether it changed the document or scheduled more work.
function hasEffect(tick) {
  const before = scheduled;
  observer.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
  try {
    tick();
    return scheduled !== before || observer.takeRecords().length > 0;
  } finally {
    observer.disconnect();
  }
}

// An interval whose ticks do nothing only keeps watch, as a dialog's focus trap does.
wrap(window, 'setInterval', (original, [handler, delay, ...rest]) => {
  if (typeof handler !== 'function') return original(handler, delay, ...rest);
  let idleTicks = 0;
  const id = original(function (...list) {
    const tick = () => apply(handler, this, list);
    resume(cause);
    if (!(timers.get(id) > now())) return tick();
    idleTicks = hasEffect(tick) ? 0 : idleTicks + 1;
    if (idleTicks >= LOOP_ROUNDS) timers.delete(id);
  }, delay, ...rest);
  const cause = schedule(timers, id, +delay || 0, true);
  listen();
  return id;
});

for (const name of ['clearTimeout', 'clearInterval']) {
  wrap(window, name, (original, list) => (timers.delete(+list[0]), original(...list)));
}

wrap(window, 'requestAnimationFrame', (original, [handler]) => {
  if (typeof handler !== 'function') return original(handler);
  const id = original((time) => (frames.delete(id), resume(cause), handler(time)));
  const cause = schedule(frames, id, 'frame', false);
  return id;
});

wrap(window, 'cancelAnimationFrame', (original, list) => (frames.delete(list[0]), original(...list)));

// The driver follows requests, and passes over those that have this function in their stack.
function maestroBackground(send) {
  return send();
}

const asked = new Map(); // what the page has asked for, less its numbers → the input at which it first did

// asking gives the cause of a request and its reply. Two things overrule the chain. A page that
// loads, waits for a reply and at once asks the very same again has begun a long poll. And a timer
// that asks for something new is likely to be sending what the input has left in a queue.
function asking(address, body) {
  const cause = currentCause(), question = `${address?.url ?? address}`, { reply } = cause;
  const polls = cause.input === 0 && !body && !address?.body && reply?.question === question && now() - reply.asked >= HELD;
  const kind = `${question} ${typeof body === 'string' ? body.slice(0, 500) : ''}`.replace(/\d+/g, '');
  if (!asked.has(kind) && asked.size < MAX_ASKED) asked.set(kind, inputs);
  const flushes = !reply && asked.get(kind) === inputs;
  return { input: polls ? -1 : flushes ? inputs : cause.input, reply: { question, asked: now() } };
}

const request = (cause, send) => (isBackground(cause) ? maestroBackground(send) : send());

// carry hands a cause on to whatever awaits a promise.
const carry = (cause, promise) => apply(then, promise, [
  (value) => (resume(cause), value),
  (error) => {
    resume(cause);
    throw error;
  },
]);

wrap(window, 'fetch', (original, list) => {
  const cause = asking(list[0], list[1]?.body);
  return carry(cause, request(cause, () => original(...list)));
});

// follow counts a promise as the input's work until it is settled.
function follow(list, promise) {
  const cause = currentCause();
  if (!isBackground(cause)) {
    list.set(promise, Infinity);
    const done = () => list.delete(promise);
    apply(then, promise, [done, done]);
  }
  return carry(cause, promise);
}

for (const [owner, names] of [
  [Response.prototype, ['json', 'text', 'blob', 'arrayBuffer', 'bytes', 'formData']],
  [globalThis.SubtleCrypto?.prototype, ['importKey', 'digest', 'deriveBits', 'deriveKey', 'generateKey', 'encrypt', 'decrypt', 'sign', 'verify']],
]) {
  for (const name of names) wrap(owner, name, (original, list) => follow(loads, original(...list)));
}

// Only a reply's stream is worth waiting for, and only a page that has just had a reply reads one.
wrap(ReadableStreamDefaultReader.prototype, 'read', (original) => (currentCause().reply ? follow(loads, original()) : original()));

wrap(globalThis.Scheduler?.prototype, 'postTask', (original, [task, options]) => {
  if (typeof task !== 'function' || options?.delay > LONGEST_TIMER) return original(task, options);
  const { input } = currentCause();
  return follow(others, original(() => (resume({ input }), task()), options));
});

const addresses = new WeakMap(); // XMLHttpRequest → what it was opened for
wrap(XMLHttpRequest.prototype, 'open', (original, list, self) => (addresses.set(self, list[1]), original(...list)));
wrap(XMLHttpRequest.prototype, 'send', (original, list, self) => {
  senders.set(self, asking(addresses.get(self), list[0]));
  return request(senders.get(self), () => original(...list));
});

function expect(work, until) {
  scheduled++;
  if (!isBackground(currentCause())) others.set(work, until);
}

// A long render goes from one message to the next, and shows nothing until it is done. Each counts for one probe.
wrap(MessagePort.prototype, 'postMessage', (original, list) => {
  posted = currentCause();
  expect(MessagePort, Infinity);
  return original(...list);
});

wrap(Worker.prototype, 'postMessage', (original, list, self) => (expect(self, now() + WORKER_REPLY), original(...list)));

for (const [owner, name, ends] of [
  [IDBFactory.prototype, 'open', ['success', 'error', 'blocked']],
  [IDBDatabase.prototype, 'transaction', ['complete', 'abort']],
]) {
  wrap(owner, name, (original, list) => {
    const work = original(...list);
    expect(work, Infinity);
    for (const end of ends) work.addEventListener(end, () => others.delete(work));
    return work;
  });
}

// clip.js asks a box that hides its overflow whether it listens to the wheel.
const cancel = (event) => event.preventDefault();
wrap(EventTarget.prototype, 'addEventListener', (original, list) => {
  original(...list);
  if (list[0] === 'wheel') original('maestro-wheel', cancel);
});

// The print preview would stop the page until a person closed it.
wrap(window, 'print', () => {});

listen();
