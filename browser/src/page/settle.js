// Whether the page has settled, and whether it is alive enough for a negative check to mean anything.

/** An animation that takes longer is a clock, such as the bar of a message that will go by itself. */
const LONGEST_TRANSITION = 1500;
const LOADING_LINE = /^\s*(loading|please wait|loading\b.{0,30}(\.\.\.|…)|please wait(\.\.\.|…))\s*$/i;
const SPINNER_CLASS = /spinner|loader|loading|skeleton|shimmer|(^|[\s-])spin(ning)?($|[\s-])/i;

/**
 * `motion` is a timer or a transition. A `spinner` lies beside the page's content, and `busy` stands in for it.
 * @typedef {{kind: 'motion' | 'spinner' | 'busy', what: string}} Stir
 */

/**
 * What a search or a check rests on.
 * @typedef {object} Finding
 * @property {Loose[]} loose
 * @property {boolean} isDoubtful it may turn out otherwise once the page has settled
 * @property {boolean} stirs the page has not; told only of a doubtful one
 */

/** @param {Loose[]} loose @param {boolean} hasOtherDoubt @returns {Finding} */
function finding(loose, hasOtherDoubt) {
  const isDoubtful = hasOtherDoubt || loose.length > 0;
  return { loose, isDoubtful, stirs: isDoubtful && whatStirs(false) !== null };
}

/** Asks `main/activity.js`. @param {string} question @param {EventTarget} about @returns {boolean} */
function askPage(question, about = document) {
  return !about.dispatchEvent(new Event(question, { cancelable: true, composed: true }));
}

/** @param {Animation[]} animations @param {Sight} sight @returns {Element[]} the signs of loading that are in view */
function spinners(animations, sight) {
  const turning = animations.flatMap(({ effect }) => (effect instanceof KeyframeEffect && effect.getTiming().iterations === Infinity ? (effect.target ?? []) : []));
  const named = turning.filter((element) => [element, parentOf(element)].some((part) => SPINNER_CLASS.test(part?.getAttribute('class') ?? '')));
  const declared = document.querySelectorAll('[role=progressbar]:not([aria-valuenow]), progress:indeterminate');
  const mayHaveWords = /loading|please wait/i.test(document.body?.innerText ?? '');
  const worded = mayHaveWords ? allElements().filter((element) => !element.childElementCount && LOADING_LINE.test(element.textContent ?? '')) : [];
  return [...worded, ...declared, ...named].filter((element) => overlap(viewportBox(), element.getBoundingClientRect()) && sight.shows(element));
}

/** @param {Element[]} signs @returns {boolean} whether they are all that there is, apart from headings and navigation */
function isOnlyLoading(signs) {
  const isFrame = (/** @type {Element} */ element) => signs.includes(element) || fitsCss(element, 'nav, header, footer, aside, h1, h2, [role=navigation], [role=banner]');
  const rest = new Sight({ standIn: (element) => (isFrame(element) ? '' : fitsCss(element, 'input:not([type=hidden]), textarea') ? 'field' : null) });
  return !hasWords(rest.textOf(document.documentElement)) || signs.some((sign) => curtains().some((curtain) => encloses(curtain, sign) && isOpaque(curtain) && !hasContent(curtain, signs)));
}

/** @param {Element} holder @param {Element[]} signs @returns {boolean} */
function hasContent(holder, signs) {
  return hasWords(new Sight({ standIn: (element) => (signs.includes(element) ? '' : null) }).textOf(holder));
}

/** @param {boolean} thoroughly also what was loading before the last action @returns {Stir | null} what has yet to end */
function whatStirs(thoroughly) {
  const sight = new Sight();
  const busy = [...document.querySelectorAll('[aria-busy=true]')].find((region) => (thoroughly || hasChanged(region)) && sight.shows(region));
  if (busy) return { kind: 'busy', what: `${roleOf(busy) || `<${busy.localName}>`} with aria-busy` };
  const animations = document.getAnimations().filter(({ playState, timeline }) => playState === 'running' && timeline === document.timeline);
  const signs = spinners(animations, sight);
  const fresh = signs.find((sign) => hasChanged(sign) || (sight.textOf(sign) && isNewText(sight.textOf(sign))));
  const hasReplaced = () => beforeAction !== null && roughText(allElements()).length - (fresh?.textContent?.length ?? 0) < beforeAction.text.length / 2;
  if (thoroughly && signs.length && (isOnlyLoading(signs) || (fresh && hasReplaced()))) return { kind: 'busy', what: portray(signs[0], sight) };
  if (fresh) return { kind: 'spinner', what: portray(fresh, sight) };
  const isTransition = (/** @type {Animation} */ { effect }) => Number(effect?.getComputedTiming().endTime) <= LONGEST_TRANSITION;
  return askPage('troupe:pending') || animations.some(isTransition) ? { kind: 'motion', what: '' } : null;
}

/** As `whatStirs`, after what the page has queued for its next frame. @param {boolean} thoroughly @returns {Promise<Stir | null>} */
async function whatStirsNext(thoroughly) {
  await nextFrame();
  await afterTasks();
  return whatStirs(thoroughly);
}

/** @returns {Promise<boolean>} whether nothing at all suggests that the page has more to show */
async function isAtRest() {
  if (await whatStirsNext(true)) return false;
  const running = document.getAnimations().filter(({ playState }) => playState === 'running');
  return !askPage('troupe:slow') && spinners(running, new Sight()).length === 0;
}

/** @returns {Promise<void>} once the page has done what it put off for a moment after the last input */
async function afterDebounce() {
  if (!askPage('troupe:debouncing')) return;
  for (const until = performance.now() + 1000; askPage('troupe:debouncing') && performance.now() < until; ) await nextFrame();
  // A framework draws what the timer changed in a task of its own, and what watches that in another.
  for (let rounds = 0; rounds < 2; rounds++) {
    await nextFrame();
    await afterTasks();
  }
}

/** An editor may hand its text to its form a moment after the last change. @returns {Promise<void>} */
async function afterTyping() {
  const focused = focusedElement();
  if (focused && isTypeable(focused)) await afterDebounce();
}

/** @returns {boolean} whether there is nothing at all to see */
function isBlank() {
  const sight = new Sight();
  const isThing = (/** @type {Element} */ element) => {
    if (isControl(element) || fitsCss(element, 'img, svg, canvas, video, embed, object')) return sight.shows(element);
    return [...element.childNodes].some((node) => node instanceof Text && /\S/.test(node.data)) && sight.textOf(element) !== '' && sight.shows(element);
  };
  return !allElements().some(isThing);
}

/** @returns {boolean} whether a step has acted on this document */
function hasBeenUsed() {
  return actions > 0;
}

/** Waits a second at most. One transition often begins as another ends, so it takes a few calm frames. @returns {Promise<void>} */
async function afterTransitions() {
  const isRunning = (/** @type {Animation} */ animation) => animation instanceof CSSTransition && animation.playState === 'running';
  for (let calm = 0, until = performance.now() + 1000; calm < 3 && performance.now() < until; ) {
    await nextFrame();
    calm = document.getAnimations().some(isRunning) ? 0 : calm + 1;
  }
}
