// Counts changes, and tells whether the last input has more on their way.

const EVENTS = ['scroll', 'resize', 'input', 'change', 'focusin', 'focusout', 'load', 'toggle', 'pointerover',
  'transitionrun', 'transitionend', 'animationstart', 'animationend'];

// The values of device.Activity.
const IDLE = 0, DECORATING = 1, BUSY = 2, LOADING = 3;

let changes = 0;
let reporting = false; // a capture has been taken, and nothing has changed since
const roots = new Set(); // the open shadow roots, which keep their mutations and most events to themselves

// A node that was still changing when the last wait ended changes regardless of
// the next input, as a clock or a spinner that a script turns does.
let restless = new WeakSet();
let changing = new Set(); // since the last pulse
let lastPulses = []; // what was changing in each of the last two
const MAX_CHANGING = 1000;

function changed(node) {
  if (node && changing.size < MAX_CHANGING) changing.add(node);
  if (!restless.has(node)) changes++;
  if (reporting) globalThis.reportChange?.('');
  reporting = false;
}

function mutated({ target, addedNodes }) {
  // A spinner may be built anew for each frame. What is added to the body is more likely a dialog.
  if (restless.has(target) && target !== document.body) addedNodes.forEach((node) => restless.add(node));
  changed(target);
}

const observer = new MutationObserver((records) => records.forEach(mutated));
const onEvent = (event) => changed(event.target);

function watch(root) {
  observer.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
  for (const name of EVENTS) root.addEventListener(name, onEvent, { capture: true, passive: true });
}

function watchShadow(root) {
  if (!roots.has(root)) watch(root);
  roots.add(root);
}

// listen is repeated with each capture, because document.open() removes all listeners.
function listen() {
  watch(document);
  addEventListener('resize', onEvent);
  addEventListener('pointerdown', notePress, true);
  addEventListener('mousedown', pressSelect, true);
  addEventListener('mouseup', moveCaretToEnd, true);
  addEventListener('click', moveCaretToEnd, true);
  addEventListener('keydown', closeSelect, true);
}

function findRoots(root) {
  for (const element of root.querySelectorAll('*')) {
    if (element.shadowRoot instanceof ShadowRoot) {
      watchShadow(element.shadowRoot);
      findRoots(element.shadowRoot);
    }
  }
}

// beginInput makes all that is under way background.
function beginInput() {
  restless = new WeakSet(lastPulses.flatMap((nodes) => [...nodes]));
  forgetAnimations();
  dispatchEvent(new Event('maestro-input'));
  return true;
}

// hooks.js cancels these events while the input has such work under way.
const probe = (name) => !dispatchEvent(new Event(name, { cancelable: true }));

function activity() {
  if (probe('maestro-probe-loads')) return LOADING;
  return probe('maestro-probe') || document.readyState === 'loading' ? BUSY : animationActivity();
}

function pulse() {
  findRoots(document); // attaching one is no mutation
  for (const root of roots) {
    if (!root.isConnected) roots.delete(root);
  }
  lastPulses = [...lastPulses.slice(-1), changing];
  changing = new Set();
  return { changes, activity: activity() };
}

// afterFrame resolves when the next frame has been laid out, and its observers have run.
const afterFrame = () => new Promise((resolve) => requestAnimationFrame(() => scheduler.postTask(resolve)));

// A frame that is out of sight is not drawn, so this has a limit.
const afterTwoFrames = () => Promise.race([afterFrame().then(afterFrame), new Promise((resolve) => setTimeout(resolve, 200))]);
