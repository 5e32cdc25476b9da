// Runs among the page's own scripts, before them, to learn what they have
// scheduled. It defines no global, and the timers behave as before.

const SOON = 300; // ms; a timer due later is no sign of a transition
const WORKER_REPLY = 200; // ms

const now = performance.now.bind(performance);
const { apply } = Reflect;
const timers = new Map(); // id → when it is next due
const frames = new Set();
const storage = new Set();
let workerBusyUntil = 0;

function wrap(owner, name, around) {
  if (typeof owner?.[name] !== 'function') return;
  owner[name] = new Proxy(owner[name], { apply: (original, self, list) => around((...given) => apply(original, self, given), list) });
}

// listen is repeated, because document.open() removes all listeners.
const addListener = addEventListener.bind(window);
const listen = () => addListener('maestro-probe', probe);

function probe(event) {
  const time = now();
  let busy = storage.size > 0 || workerBusyUntil > time || (frames.size > 0 && window === top);
  timers.forEach((due) => (busy ||= due - time <= SOON));
  if (busy) event.preventDefault();
}

for (const [name, repeats] of [['setTimeout', false], ['setInterval', true]]) {
  wrap(window, name, (original, [handler, delay, ...rest]) => {
    if (typeof handler !== 'function') return original(handler, delay, ...rest);
    const id = original(function (...list) {
      if (repeats) timers.set(id, now() + (+delay || 0));
      else timers.delete(id);
      return apply(handler, this, list);
    }, delay, ...rest);
    timers.set(id, now() + (+delay || 0));
    listen();
    return id;
  });
}

for (const name of ['clearTimeout', 'clearInterval']) {
  wrap(window, name, (original, list) => (timers.delete(+list[0]), original(...list)));
}

wrap(window, 'requestAnimationFrame', (original, [handler]) => {
  if (typeof handler !== 'function') return original(handler);
  const id = original((time) => (frames.delete(id), handler(time)));
  frames.add(id);
  return id;
});

wrap(window, 'cancelAnimationFrame', (original, list) => (frames.delete(list[0]), original(...list)));

// The print preview would stop the page until a person closed it.
wrap(window, 'print', () => {});

wrap(Worker.prototype, 'postMessage', (original, list) => ((workerBusyUntil = now() + WORKER_REPLY), original(...list)));

for (const [owner, name, ends] of [
  [IDBFactory.prototype, 'open', ['success', 'error', 'blocked']],
  [IDBDatabase.prototype, 'transaction', ['complete', 'abort']],
]) {
  wrap(owner, name, (original, list) => {
    const work = original(...list);
    storage.add(work);
    for (const end of ends) work.addEventListener(end, () => storage.delete(work));
    return work;
  });
}

listen();
