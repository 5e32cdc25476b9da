// Sorts the running animations and transitions by what they mean to a flow.

// One that outlasts the settle budget, such as a toast's countdown bar, is not worth starting to wait for.
const LONGEST_ANIMATION = 2000; // ms

// One that starts later than this, such as a toast's exit, is like a long timer.
const LONGEST_DELAY = 500; // ms
// An element that starts the same animation this often after one input does so by a timer.
const LOOP_ROUNDS = 4;
// An empty box that is no thicker than this is a bar or an underline.
const THICKEST_LINE = 8;

const NOT_PROPERTIES = new Set(['offset', 'computedOffset', 'easing', 'composite']);
const PAINT = /color$|^(background|outline|boxShadow|textShadow|textDecoration|fill|stroke)|Radius$/i;

// The activity of each animation that has been met. IDLE is for one that goes on regardless of the last input.
const activities = new WeakMap();
let rounds = new WeakMap(); // element → how often each of its animations has begun since the input
const looping = new WeakSet();

function runningAnimations() {
  return [document, ...roots].flatMap((root) => root.getAnimations())
    .filter((animation) => animation.playState === 'running' && animation.timeline instanceof DocumentTimeline && animation.effect?.target);
}

function forgetAnimations() {
  rounds = new WeakMap();
  for (const animation of runningAnimations()) activities.set(animation, { activity: IDLE, start: animation.startTime });
}

function animationActivity() {
  let most = IDLE;
  for (const animation of runningAnimations()) {
    let known = activities.get(animation);
    // A script may play an animation again.
    if (!known || (known.start ?? animation.startTime) !== animation.startTime) {
      activities.set(animation, (known = { activity: activityOf(animation), start: animation.startTime }));
    }
    most = Math.max(most, known.activity);
  }
  return most;
}

function activityOf(animation) {
  const { effect, currentTime, playbackRate } = animation;
  const left = (playbackRate < 0 ? currentTime : effect.getComputedTiming().endTime - currentTime) / Math.abs(playbackRate);
  if (!(left <= LONGEST_ANIMATION) || effect.getTiming().delay - currentTime > LONGEST_DELAY || loops(effect)) return IDLE;
  return isDecoration(effect) ? DECORATING : BUSY;
}

function loops(effect) {
  const { target } = effect, counts = rounds.get(target) ?? new Map(), name = String(propertiesOf(effect));
  rounds.set(target, counts.set(name, (counts.get(name) ?? 0) + 1));
  if (counts.get(name) >= LOOP_ROUNDS) looping.add(target);
  return looping.has(target);
}

const propertiesOf = (effect) => effect.getKeyframes().flatMap(Object.keys).filter((name) => !NOT_PROPERTIES.has(name));
const onlyPaints = (effect) => propertiesOf(effect).every((name) => PAINT.test(name));

// endsVisible is true of a change of opacity alone, as when a button is pressed, unless it is a fade-out.
function endsVisible(effect) {
  const frames = effect.getKeyframes(), { direction } = effect.getTiming();
  return propertiesOf(effect).every((name) => name === 'opacity') && direction === 'normal' && frames.at(-1)?.computedOffset === 1 && frames.at(-1).opacity > 0.05;
}

// isDecoration is true of a change of colour, and of a part that takes no tap for itself: a ripple,
// the knob of a switch, the line under a field. It may have text only if it is a field's label on its way up.
function isDecoration(effect) {
  const { target, pseudoElement } = effect, style = getComputedStyle(target, pseudoElement);
  if (endsVisible(effect)) return true;
  if (style.position === 'fixed' || pseudoElement?.startsWith('::view-transition')) return false; // a backdrop
  if (onlyPaints(effect)) return true;
  if (!pseudoElement && /\S/.test(target.textContent)) {
    return /^(label|legend)$/.test(tagOf(target)) && !propertiesOf(effect).some((name) => name === 'opacity' || name === 'visibility');
  }
  const isLine = !pseudoElement && !firstChildOf(target) && target.offsetHeight <= THICKEST_LINE && !propertiesOf(effect).includes('height');
  return isLine || style.pointerEvents === 'none' || controlAround(pseudoElement ? target : parentOf(target)) !== null;
}

// mayBeMoving is true if an animation or a script is at work on an element's place.
function mayBeMoving(element) {
  const animated = new Set(runningAnimations().map(({ effect }) => !effect.pseudoElement && !onlyPaints(effect) && effect.target));
  const scripted = (node) => restless.has(node) || changing.has(node) || lastPulses.some((nodes) => nodes.has(node));
  return ancestry(element).some((node) => animated.has(node) || scripted(node));
}
