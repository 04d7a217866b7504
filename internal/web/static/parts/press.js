// Keeps what is under the mouse in place from the press to the release. A browser
// sends no click if the element that was pressed has been replaced by then.

// A button that is held for longer must not keep old data on screen.
const longestPress = 10_000;

/** @type {Node | undefined} */
let pressed;
let timer = 0;
/** @type {Map<Element, () => void>} */
const postponed = new Map();

/**
 * Reports whether the mouse is down on one of an element's descendants. If so, the
 * element's latest change is made once the click has been handled.
 * @param {Element} parent @param {() => void} change
 */
export function postponeWhilePressed(parent, change) {
  const held = pressed !== undefined && pressed !== parent && parent.contains(pressed);
  if (held) postponed.set(parent, change);
  else postponed.delete(parent);
  return held;
}

/** @param {number} milliseconds */
function releaseAfter(milliseconds) {
  clearTimeout(timer);
  timer = setTimeout(() => {
    pressed = undefined;
    for (const change of [...postponed.values()]) change();
  }, milliseconds);
}

addEventListener('pointerdown', ({ target, button }) => {
  if (button !== 0) return;
  pressed = /** @type {Node} */ (target);
  releaseAfter(longestPress);
}, { capture: true });

// The click comes in the same task as the release.
for (const type of ['pointerup', 'pointercancel']) addEventListener(type, () => releaseAfter(0), { capture: true });
