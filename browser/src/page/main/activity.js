// Runs in the page's own world, the only place where its timers and listeners can be seen. It changes nothing that
// they do, and answers our other script through events, which cross between worlds.

(() => {
  /** A timer of up to this many milliseconds is part of the page's answer to what set it. */
  const SHORT = 1000;
  /** A longer one that is under this many may still bring what a step looks for, within its usual time-out. */
  const LONG = 5000;
  /** One of up to this many may be a debounce, which a person is too slow to outrun. */
  const DEBOUNCE = 500;
  /** How many timers or frames may follow one another before they are taken for a clock or an animation. */
  const LONGEST_CHAIN = { timer: 5, frame: 12 };
  /** A callback that is set again after it has run this often, with no input in between, is a poll. */
  const MOST_RUNS = 2;
  const MOST_REMEMBERED = 500;
  /** Under this key, a wrapper of `clock.js` has the page's own callback. */
  const WRAPS = Symbol.for('troupe:wraps');
  const PRESSES = new Set(['click', 'mousedown', 'mouseup', 'pointerdown', 'pointerup']);
  const INPUTS = new Set([...PRESSES, 'keydown', 'keyup', 'beforeinput', 'input', 'change', 'submit', 'focusout', 'blur']);

  /** @typedef {'timer' | 'frame'} Kind */
  /** @typedef {{source: string, delay: number, depth: number}} Task `depth` is infinite for one that nobody waits for */

  // The page may replace these later.
  const { apply } = Reflect;
  const { addEventListener: listen, removeEventListener: unlisten } = EventTarget.prototype;
  const sourceOf = Function.prototype.toString;
  const now = performance.now.bind(performance);

  /** @type {Map<unknown, {until: number, isDebounce?: boolean}>} each with the time after which it is no longer expected */
  const pending = new Map();
  /** @type {Map<string, number>} the timers between `SHORT` and `LONG` that are no poll, each with its time */
  const slow = new Map();
  /** @type {Map<string, number>} how often each callback has run since the last action */
  const runs = new Map();
  /** @type {WeakSet<object>} */
  const takePresses = new WeakSet();
  /** @type {Task | null} */
  let running = null;
  /** @type {Document | null} */
  let answeringIn = null;
  let hasHadAction = false;
  /** One has run since that was last asked, and what it changed may not be drawn yet. */
  let hasJustDebounced = false;

  /** @type {Record<string, (event: Event) => unknown>} a true answer cancels the event */
  const QUESTIONS = {
    'troupe:action': () => {
      hasHadAction = true;
      runs.forEach((count, likeness) => count <= MOST_RUNS && runs.delete(likeness));
    },
    'troupe:pending': () => [...pending.values()].some(({ until }) => until > now()),
    'troupe:slow': () => [...slow.values()].some((due) => due + SHORT > now()),
    'troupe:debouncing': () => {
      const isFresh = hasJustDebounced;
      hasJustDebounced = false;
      return isFresh || [...pending.values()].some(({ until, isDebounce }) => isDebounce && until > now());
    },
    'troupe:listens': (event) => {
      const target = /** @type {any} */ (event.composedPath()[0]);
      return takePresses.has(target) || [...PRESSES].some((type) => target[`on${type}`]);
    },
  };

  /** @param {Event} event */
  function answer(event) {
    event.stopImmediatePropagation();
    if (QUESTIONS[event.type](event)) event.preventDefault();
  }

  // A same-origin popup keeps its first Window for its next document, where listeners are dead until added anew.
  function keepAnswering() {
    if (answeringIn === document) return;
    answeringIn = document;
    for (const type of Object.keys(QUESTIONS)) for (const call of [unlisten, listen]) apply(call, window, [type, answer, true]);
  }

  /** Wrappers and the resolvers of promises all have one source. @param {string} source @param {number} delay @returns {string} */
  function likenessOf(source, delay) {
    return `${Math.round(delay / 50)} ${source}`;
  }

  /** @param {Kind} kind @param {string} source @param {number} delay @returns {number} its place in a chain that an action may have begun */
  function depthOf(kind, source, delay) {
    if (delay > SHORT) return Infinity;
    if (window.event?.isTrusted && INPUTS.has(window.event.type)) return 0;
    // A debounce sets itself again too, but only for what is left of its wait.
    const isClock = kind === 'timer' && running?.source === source && delay > 20 && delay >= running.delay * 0.9;
    if (running) return isClock || running.depth >= LONGEST_CHAIN[kind] ? Infinity : running.depth + 1;
    return (runs.get(likenessOf(source, delay)) ?? 0) > MOST_RUNS ? Infinity : 0;
  }

  /** @param {any} owner @param {string} name @param {(original: Function, self: unknown, values: any[]) => unknown} instead */
  function intercept(owner, name, instead) {
    owner[name] = new Proxy(owner[name], { apply: instead });
  }

  /** @param {Kind} kind @param {string} setter @param {string[]} clearers */
  function watch(kind, setter, clearers) {
    intercept(window, setter, (original, self, values) => {
      const [callback, wait, ...rest] = values;
      if (typeof callback !== 'function') return apply(original, self, values);
      keepAnswering();
      const [text, delay] = [apply(sourceOf, callback[WRAPS] ?? callback, []), Number(wait) || 0];
      const source = `${text.length} ${text.slice(0, 80)}`;
      const task = { source, delay, depth: depthOf(kind, source, delay) };
      /** @this {unknown} @param {unknown[]} given */
      function run(...given) {
        hasJustDebounced ||= Boolean(pending.get(kind + id)?.isDebounce);
        pending.delete(kind + id);
        slow.delete(kind + id);
        if (runs.size > MOST_REMEMBERED) runs.clear();
        runs.set(likenessOf(source, delay), (runs.get(likenessOf(source, delay)) ?? 0) + 1);
        running = task;
        try {
          return apply(callback, this, given);
        } finally {
          running = null;
        }
      }
      /** @type {number} */
      const id = apply(original, self, [run, wait, ...rest]);
      // A frame that is not drawn runs no callback.
      if (task.depth < Infinity) pending.set(kind + id, { until: now() + delay + 2 * SHORT, isDebounce: hasHadAction && kind === 'timer' && delay <= DEBOUNCE });
      if (delay > SHORT && delay < LONG && !runs.has(likenessOf(source, delay))) slow.set(kind + id, now() + delay);
      return id;
    });
    for (const clearer of clearers) {
      intercept(window, clearer, (original, self, values) => {
        pending.delete(kind + values[0]);
        slow.delete(kind + values[0]);
        return apply(original, self, values);
      });
    }
  }

  watch('timer', 'setTimeout', ['clearTimeout', 'clearInterval']);
  watch('frame', 'requestAnimationFrame', ['cancelAnimationFrame']);
  for (const reader of ['json', 'text']) {
    intercept(Response.prototype, reader, (original, self, values) => {
      pending.set(self, { until: now() + SHORT });
      return /** @type {Promise<unknown>} */ (apply(original, self, values)).finally(() => pending.delete(self));
    });
  }
  intercept(EventTarget.prototype, 'addEventListener', (original, self, values) => {
    keepAnswering();
    if (self && PRESSES.has(values[0])) takePresses.add(self);
    return apply(original, self, values);
  });
  keepAnswering();
})();
