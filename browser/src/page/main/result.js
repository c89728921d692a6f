// Runs in the page's own world, on what a step's script came to.

/**
 * @param {unknown} value
 * @param {number} longest more than this is not sent, and is refused by the step
 * @returns {string | null}
 */
function resultAsText(value, longest) {
  if (value === undefined || value === null) return null;
  if (value instanceof Node || typeof value === 'function') throw new TypeError('its result is no text, number or JSON');
  return (typeof value === 'object' ? JSON.stringify(value) : String(value)).slice(0, longest + 1);
}
