// Local and session storage, as steps read and change them.

/** @param {'local' | 'session'} area @returns {Storage} */
function storageArea(area) {
  return area === 'local' ? localStorage : sessionStorage;
}

/** @param {'local' | 'session'} area @param {string} name @returns {[string | null, string[]]} its value, and all names */
function storedItem(area, name) {
  const storage = storageArea(area);
  return [storage.getItem(name), Array.from({ length: storage.length }, (_, i) => storage.key(i) ?? '')];
}

/**
 * With no value it removes the item, and with no name all items.
 * @param {'local' | 'session'} area @param {string | null} name @param {string | null} value
 * @returns {string | null} the name of the error, if the browser refused
 */
function changeStorage(area, name, value) {
  try {
    if (name === null) storageArea(area).clear();
    else if (value === null) storageArea(area).removeItem(name);
    else storageArea(area).setItem(name, value);
    return null;
  } catch (error) {
    return /** @type {Error} */ (error).name;
  }
}
