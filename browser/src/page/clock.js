// Tells `main/clock.js` what time it is.

/** @param {string} time as `Date.parse` takes it @returns {number} how far it lies ahead of the real time */
function offsetOfTime(time) {
  return Date.parse(time) - Date.now();
}

/** @param {number} offset @param {boolean} fires whether timers that fall due fire @returns {Promise<void>} once they have */
function moveClock(offset, fires) {
  return new Promise((resolve) => {
    performance.addEventListener('troupe:clock-moved', () => resolve(), { once: true });
    const order = new CustomEvent('troupe:clock', { cancelable: true, detail: JSON.stringify({ offset, fires }) });
    if (performance.dispatchEvent(order)) resolve();
  });
}
