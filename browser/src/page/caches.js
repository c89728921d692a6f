// Finding things out once, so that a step's time grows no faster than its page.

/** @type {Map<Function, Map<unknown, any>>} */
const knownStructure = new Map();

/**
 * For what each of many elements asks about the same table, form or document.
 * @template K, T @param {(key: K) => T} find it must not depend on scrolling @param {K} key
 * @returns {T} found once until this script next waits or returns; not to be changed
 */
function structure(find, key) {
  // A promise, since a frame whose sandbox forbids scripts may call no callback of `queueMicrotask`.
  if (!knownStructure.size) Promise.resolve().then(() => knownStructure.clear());
  return cached(cached(knownStructure, find, () => new Map()), key, find);
}

/** @template K, T @param {Map<K, T>} known @param {K} key @param {(key: K) => T} find @returns {T} */
function cached(known, key, find) {
  if (!known.has(key)) known.set(key, find(key));
  return /** @type {T} */ (known.get(key));
}
