// Runs in the page's own world and in workers, in a test that sets or advances the clock. Time goes on passing, at an
// offset. Timers stay the browser's own, and are noted so that an advance can fire those that fall due.

(() => {
  /** After this many in one advance, the clock jumps to its end, and each timer that is due fires once more. */
  const MOST_FIRINGS = 10_000;
  /** After each of the first firings, the page's queued tasks have a turn. After later ones, only its promises do. */
  const MOST_TURNS = 100;
  const SHORTEST_PERIOD = 4;
  /** `activity.js` tells timers apart by the callback that it finds under this key. */
  const WRAPS = Symbol.for('troupe:wraps');

  /** @typedef {{run: () => void, due: number, period: number | null, handle: number}} Timer `due` is by `elapsed` */

  // The page may replace these later.
  const { apply, construct } = Reflect;
  const { parse } = JSON;
  const { Date: RealDate, setTimeout: realTimeout, clearTimeout: realClear, setInterval: realInterval } = globalThis;
  const { MessageChannel: Channel, Event: Signal, performance: bus } = globalThis;
  const [realNow, realElapsed] = [Date.now, performance.now.bind(performance)];
  /** @type {any} */
  const scope = globalThis;

  /** From the real time to the page's. */
  let offset = 0;
  /** By how much this document has been advanced. */
  let skipped = 0;
  /** @type {Map<unknown, Timer>} by the id that the page has */
  const timers = new Map();
  const now = () => Math.floor(realNow() + offset);
  const elapsed = () => realElapsed() + skipped;

  /** @param {any} owner @param {string} name @param {(original: Function, self: any, values: any[]) => unknown} instead */
  function intercept(owner, name, instead) {
    if (owner?.[name]) owner[name] = new Proxy(owner[name], { apply: instead });
  }

  /** @param {any} owner @param {string} name @param {(value: any) => unknown} change */
  function changeGetter(owner, name, change) {
    const get = /** @type {Function} */ (Object.getOwnPropertyDescriptor(owner, name)?.get);
    Object.defineProperty(owner, name, {
      get() {
        return change(apply(get, this, []));
      },
    });
  }

  function shiftDates() {
    intercept(RealDate, 'now', now);
    scope.Date = RealDate.prototype.constructor = new Proxy(RealDate, {
      construct: (original, values, kind) => construct(original, values.length ? values : [now()], kind),
      apply: () => new RealDate(now()).toString(),
    });
    const formats = Intl.DateTimeFormat.prototype;
    changeGetter(formats, 'format', (format) => (date = now()) => format(date));
    intercept(formats, 'formatToParts', (original, self, [date = now()]) => apply(original, self, [date]));
    const { Now, Instant } = scope.Temporal ?? {};
    const zoned = (zone = Now.timeZoneId()) => Instant.fromEpochMilliseconds(now()).toZonedDateTimeISO(zone);
    intercept(Now, 'instant', () => zoned().toInstant());
    intercept(Now, 'zonedDateTimeISO', (_original, _self, [zone]) => zoned(zone));
    for (const kind of ['DateTime', 'Date', 'Time']) {
      intercept(Now, `plain${kind}ISO`, (_original, _self, [zone]) => zoned(zone)[`toPlain${kind}`]());
    }
  }

  /** Pages compare these three with one another, so all move together. */
  function shiftElapsedTime() {
    intercept(Performance.prototype, 'now', elapsed);
    changeGetter(Event.prototype, 'timeStamp', (stamp) => stamp + skipped);
    intercept(scope, 'requestAnimationFrame', (original, self, [callback]) => {
      if (typeof callback !== 'function') return apply(original, self, [callback]);
      const run = (/** @type {number} */ stamp) => callback(stamp + skipped);
      return apply(original, self, [Object.assign(run, { [WRAPS]: callback })]);
    });
  }

  /** @param {string} setter @param {boolean} repeats */
  function noteTimers(setter, repeats) {
    intercept(scope, setter, (original, self, values) => {
      const [callback, wait, ...rest] = values;
      if (typeof callback !== 'function') return apply(original, self, values);
      const delay = Math.max(wait | 0, 0);
      const period = repeats ? Math.max(delay, SHORTEST_PERIOD) : null;
      const run = () => {
        if (period === null) timers.delete(id);
        else timer.due = elapsed() + period;
        apply(callback, scope, rest);
      };
      /** @type {number} */
      const id = apply(original, self, [Object.assign(run, { [WRAPS]: callback }), wait]);
      const timer = { run, due: elapsed() + delay, period, handle: id };
      timers.set(id, timer);
      return id;
    });
  }

  /** Has the browser run it when it is due by the page's clock. @param {Timer} timer */
  function schedule(timer) {
    const { run, period } = timer;
    const resume = () => {
      timer.handle = realInterval(run, period ?? 0);
      run();
    };
    realClear(timer.handle);
    timer.handle = realTimeout(period === null ? run : resume, timer.due - elapsed());
  }

  /** @param {number} target the offset to come to @returns {Promise<void>} */
  async function advanceTo(target) {
    // The real time that the firing takes does not count, or a fast timer would never let it end.
    const end = elapsed() + target - offset;
    const { port1, port2 } = new Channel();
    const skip = (/** @type {number} */ span) => {
      const step = Math.min(Math.max(span, 0), target - offset);
      [offset, skipped] = [offset + step, skipped + step];
    };
    let fired = 0;
    /** @param {Timer} timer @returns {Promise<void>} once what it has begun has had its turn */
    const fire = async (timer) => {
      const { due, period } = timer;
      realClear(timer.handle);
      skip(due - elapsed());
      try {
        timer.run();
      } catch (error) {
        reportError(error);
      }
      if (period !== null) timer.due = due + period;
      if (++fired > MOST_TURNS) return Promise.resolve();
      await new Promise((resolve) => {
        port1.addEventListener('message', resolve, { once: true });
        port2.postMessage(null);
      });
    };
    const earliest = () => [...timers.values()].reduce((/** @type {Timer | null} */ first, timer) => (timer.due <= end && timer.due < (first?.due ?? Infinity) ? timer : first), null);
    port1.start();
    for (let timer = earliest(); timer; timer = fired < MOST_FIRINGS ? earliest() : null) await fire(timer);
    skip(Infinity);
    offset = target;
    for (const [id, timer] of Array.from(timers)) {
      if (timer.due > end || !timers.has(id)) continue;
      timer.due = elapsed();
      await fire(timer);
    }
    timers.forEach(schedule);
    port1.close();
  }

  shiftDates();
  shiftElapsedTime();
  noteTimers('setTimeout', false);
  noteTimers('setInterval', true);
  for (const clearer of ['clearTimeout', 'clearInterval']) {
    intercept(scope, clearer, (original, self, [id]) => {
      const handle = timers.get(Number(id))?.handle ?? id;
      timers.delete(Number(id));
      return apply(original, self, [handle]);
    });
  }
  /** @param {{offset: number, fires: boolean}} order */
  async function obey(order) {
    if (order.fires && order.offset > offset) await advanceTo(order.offset);
    else offset = order.offset;
    bus.dispatchEvent(new Signal('troupe:clock-moved'));
  }

  // A new document is told by a call, since no listener runs in a popup that still waits to be set up.
  Object.defineProperty(scope, Symbol.for('troupe:clock'), { value: obey, configurable: true });
  // Events cross between worlds. Those of `performance` outlive the first document of a popup.
  bus.addEventListener('troupe:clock', (event) => {
    event.preventDefault();
    obey(parse(/** @type {CustomEvent} */ (event).detail));
  });
})();
