// Old news waits: how the page was before the last action, to tell what that action made true.

/** @typedef {{text: string, url: string, title: string, states: Map<Element, string>, scrolled: number}} Impression `states` has all that showed */

/** @type {Impression | null} none before the first action in this document */
let beforeAction = null;
/** Counts the actions in this document. */
let actions = 0;
/** @type {Map<Element, number>} the fields and editors that the test has typed into, and in which action */
const typedInto = new Map();
/** @type {Set<Node>} */
let changedSinceAction = new Set();
/** @type {MutationRecord[]} the first changes of attributes since the last action */
let restyledSinceAction = [];

const changeWatcher = new MutationObserver((records) => {
  for (const { target } of records.slice(0, 100)) if (changedSinceAction.size < 1000) changedSinceAction.add(target);
  if (restyledSinceAction.length < 1000) restyledSinceAction.push(...records.slice(0, 1000).filter(({ attributeName }) => attributeName));
  noteNoticesSoon();
});

/** @param {Element} element @returns {string} what checks of its state depend on */
function stateSignature(element) {
  if (!element.hasAttribute('role') && !element.hasAttribute('aria-busy') && !/^(input|select|textarea|button|a)$/.test(element.localName)) return '';
  const { value, checked } = /** @type {HTMLInputElement} */ (element);
  const stated = ['aria-checked', 'aria-disabled', 'aria-valuenow', 'aria-busy', 'aria-pressed'].map((attribute) => element.getAttribute(attribute));
  return [value, checked, fitsCss(element, ':disabled'), ...stated].join();
}

/** @param {Element[]} all @returns {string} quick to read, and with no regard to whether it is legible */
function roughText(all) {
  const shadows = all.flatMap((host) => [...(shadowOf(host)?.childNodes ?? [])]);
  const shadowText = shadows.map((part) => (part instanceof HTMLElement ? (part.checkVisibility() || part.childElementCount ? part.innerText : '') : part.nodeValue));
  return [document.body?.innerText, ...shadowText].filter(Boolean).join('\n');
}

/** @returns {Impression} */
function impression() {
  const all = allElements();
  const shown = all.filter((element) => element.checkVisibility({ visibilityProperty: true }));
  return { text: roughText(all), url: location.href, title: document.title, states: new Map(shown.map((element) => [element, stateSignature(element)])), scrolled: scrollY };
}

/** Input is about to be sent. */
function beginAction() {
  [beforeAction, actions, changedSinceAction, restyledSinceAction] = [impression(), actions + 1, new Set(), []];
  // An option is aimed at with no search of its own, and leaves its drop-down the field just filled.
  if (aimed && WANTED.field(aimed.element)) [lastField, justFilled] = [aimed.element, aimed.element];
  else if (aimed?.sought) justFilled = null;
  askPage('troupe:action');
  forgetNotices();
  changeWatcher.observe(document, { subtree: true, childList: true, characterData: true, attributes: true, attributeOldValue: true });
}

/** As `beginAction`, for keys, which go on with what was typed where the focus is. @param {boolean} [maySubmit] @returns {Promise<void>} */
async function beginKeys(maySubmit = false) {
  if (maySubmit) await afterTyping();
  beginAction();
  for (const editor of typedInto.keys()) if (encloses(editor, focusedElement())) typedInto.set(editor, actions);
}

/** @param {Element} element @returns {boolean} whether the test typed into it, and has done something else since */
function isStaleInput(element) {
  return (typedInto.get(element) ?? actions) < actions;
}

/** @param {string} text @returns {boolean} whether the page did not say it before the last action */
function isNewText(text) {
  return !beforeAction || !says(beforeAction.text, text);
}

/** @param {string} text @returns {boolean} whether this document is known not to have said it before the last action */
function wasUnsaid(text) {
  return beforeAction !== null && isNewText(text);
}

/** @param {Element} element @returns {boolean} whether the last action made it show, or changed its state */
function hasChanged(element) {
  return beforeAction?.states.get(element) !== stateSignature(element);
}

/** @param {Element} clicked @returns {boolean} whether anything came of the last action, other than a field losing the focus */
function hasReacted(clicked) {
  const [then, now] = [beforeAction, impression()];
  if (!then || then.text !== now.text || then.url !== now.url || then.title !== now.title || then.states.size !== now.states.size) return true;
  const isNear = (/** @type {Node} */ node) => node instanceof Element && (encloses(node, clicked) || encloses(clicked, node));
  const focused = focusedElement();
  return (focused !== null && !encloses(focused, clicked)) || [...changedSinceAction].some(isNear) || [...now.states.keys()].some(hasChanged);
}

/** @returns {boolean} whether an attribute is other than before the last action, apart from what any pointer or focus brings about */
function hasBeenRestyled() {
  const isPassing = /focus|hover|touched|ripple|wave/i;
  const lasting = (/** @type {string | null} */ value) => value?.split(/\s+/).filter((word) => !isPassing.test(word)).join(' ').trim();
  return restyledSinceAction.some(({ target, attributeName, oldValue }, place) => {
    const isFirst = restyledSinceAction.findIndex((other) => other.target === target && other.attributeName === attributeName) === place;
    if (!isFirst || !attributeName || !(target instanceof Element) || isPassing.test(attributeName)) return false;
    const [before, now] = [lasting(oldValue), lasting(target.getAttribute(attributeName))];
    return ['class', 'style'].includes(attributeName) ? (before ?? '') !== (now ?? '') : before !== now;
  });
}

/** @returns {boolean | null} whether anything has come of the last action, if that was in this document */
function showsReaction() {
  const [then, now] = [beforeAction, impression()];
  if (!then) return null;
  const withoutClocks = (/** @type {Impression} */ { text, url, title }) => `${url.replace(/#$/, '')} ${`${title} ${text}`.replace(/\b\d\d?:\d\d:\d\d(\.\d+)?\b|\b\d+ ?(s|sec|seconds?) ago\b/g, '')}`;
  const hasOtherState = [...now.states].some(([element, state]) => state !== '' && hasChanged(element)) || [...then.states].some(([element, state]) => state !== '' && !now.states.has(element));
  return withoutClocks(then) !== withoutClocks(now) || hasOtherState || now.scrolled !== then.scrolled || refusedFields.size > 0 || noticesAreNew() || hasBeenRestyled();
}
