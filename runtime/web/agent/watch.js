// Counts changes, and tells whether more are on their way.

const EVENTS = ['scroll', 'resize', 'input', 'change', 'focusin', 'focusout', 'load', 'toggle', 'pointerover',
  'transitionrun', 'transitionend', 'animationstart', 'animationend'];

let changes = 0;
let reporting = false; // a capture has been taken, and nothing has changed since
const roots = new Set(); // the open shadow roots, which keep their mutations and most events to themselves

function changed() {
  changes++;
  if (reporting) globalThis.reportChange?.('');
  reporting = false;
}

const observer = new MutationObserver(changed);

function watch(root) {
  observer.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
  for (const name of EVENTS) root.addEventListener(name, changed, { capture: true, passive: true });
}

function watchShadow(root) {
  if (!roots.has(root)) watch(root);
  roots.add(root);
}

// listen is repeated with each capture, because document.open() removes all listeners.
function listen() {
  watch(document);
  addEventListener('resize', changed);
  addEventListener('pointerdown', notePress, true);
  addEventListener('mousedown', pressSelect, true);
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

function isAnimating(root) {
  return root.getAnimations().some((animation) => animation.playState === 'running' && animation.timeline instanceof DocumentTimeline);
}

// hooks.js cancels this event while the page has work scheduled.
const hasWorkScheduled = () => !dispatchEvent(new Event('maestro-probe', { cancelable: true }));

function pulse() {
  findRoots(document); // attaching one is no mutation
  for (const root of roots) {
    if (!root.isConnected) roots.delete(root);
  }
  const busy = document.readyState === 'loading' || hasWorkScheduled() || [document, ...roots].some(isAnimating);
  return { changes, busy };
}

// afterFrame resolves when the next frame has been laid out, and its observers have run.
const afterFrame = () => new Promise((resolve) => requestAnimationFrame(() => scheduler.postTask(resolve)));
