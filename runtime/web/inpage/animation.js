// Sorts the running animations and transitions by what they mean to a flow.

// One that outlasts the settle budget, such as a toast's countdown bar, is not worth starting to wait for.
const LONGEST_ANIMATION = 2000; // ms

const NOT_PROPERTIES = new Set(['offset', 'computedOffset', 'easing', 'composite']);
const PAINT = /color$|^(background|outline|boxShadow|textShadow|textDecoration|fill|stroke)|Radius$/i;

// The activity of each animation that has been met. IDLE is for one that goes on regardless of the last input.
const activities = new WeakMap();

function runningAnimations() {
  return [document, ...roots].flatMap((root) => root.getAnimations())
    .filter((animation) => animation.playState === 'running' && animation.timeline instanceof DocumentTimeline && animation.effect?.target);
}

function forgetAnimations() {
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
  if (!(left <= LONGEST_ANIMATION)) return IDLE;
  return isDecoration(effect) ? DECORATING : BUSY;
}

const propertiesOf = (effect) => effect.getKeyframes().flatMap(Object.keys).filter((name) => !NOT_PROPERTIES.has(name));
const onlyPaints = (effect) => propertiesOf(effect).every((name) => PAINT.test(name));

// isDecoration is true of a change of colour, and of a part that takes no tap for itself: a ripple,
// the knob of a switch, the line under a field. It may have text only if it is a field's label on its way up.
function isDecoration(effect) {
  const { target, pseudoElement } = effect, style = getComputedStyle(target, pseudoElement);
  if (style.position === 'fixed' || pseudoElement?.startsWith('::view-transition')) return false; // a backdrop
  if (onlyPaints(effect)) return true;
  if (!pseudoElement && /\S/.test(target.textContent)) {
    return /^(label|legend)$/.test(tagOf(target)) && !propertiesOf(effect).some((name) => name === 'opacity' || name === 'visibility');
  }
  return style.pointerEvents === 'none' || controlAround(pseudoElement ? target : parentOf(target)) !== null;
}

// mayBeMoving is true if an animation or a script is at work on an element's place.
function mayBeMoving(element) {
  const animated = new Set(runningAnimations().map(({ effect }) => !effect.pseudoElement && !onlyPaints(effect) && effect.target));
  const scripted = (node) => restless.has(node) || changing.has(node) || lastPulses.some((nodes) => nodes.has(node));
  return ancestry(element).some((node) => animated.has(node) || scripted(node));
}
