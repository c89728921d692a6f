// What an element is, and what it is called.

/** @type {Record<string, string>} */
const TAG_ROLES = {
  button: 'button', summary: 'button', select: 'combobox', textarea: 'textbox', img: 'img', li: 'listitem', tr: 'row',
  td: 'cell', th: 'columnheader', table: 'table', ul: 'list', ol: 'list', dialog: 'dialog', nav: 'navigation',
  form: 'form', article: 'article', h1: 'heading', h2: 'heading', h3: 'heading', h4: 'heading', h5: 'heading', h6: 'heading',
};
/** @type {Record<string, string>} */
const INPUT_ROLES = {
  button: 'button', submit: 'button', reset: 'button', image: 'button', file: 'button', checkbox: 'checkbox',
  radio: 'radio', range: 'slider', hidden: '',
};
const CHECKABLE_ROLES = ['checkbox', 'radio', 'switch', 'menuitemcheckbox', 'menuitemradio'];
const FIELD_ROLES = ['textbox', 'searchbox', 'combobox', 'listbox', 'slider', 'spinbutton'];
const CONTROL_ROLES = new Set([...CHECKABLE_ROLES, ...FIELD_ROLES, 'button', 'link', 'tab', 'menuitem', 'option', 'treeitem']);

/** @param {Element} element @returns {string} */
function roleOf(element) {
  const stated = element.getAttribute('role')?.trim().split(/\s+/)[0];
  if (stated) return stated;
  if (element instanceof HTMLInputElement) return INPUT_ROLES[element.type] ?? 'textbox';
  if (element.localName === 'a') return element.hasAttribute('href') ? 'link' : '';
  const editable = element.hasAttribute('contenteditable') || element.localName === 'body';
  if (editable && /** @type {HTMLElement} */ (element).isContentEditable) return 'textbox';
  return Object.hasOwn(TAG_ROLES, element.localName) ? TAG_ROLES[element.localName] : '';
}

/** @param {Element} element @returns {boolean} */
function isControl(element) {
  return CONTROL_ROLES.has(roleOf(element)) || fitsCss(element, 'input:not([type=hidden]), button, a[href]');
}

/** @param {Element} element @returns {boolean} */
function isTypeable(element) {
  if (element instanceof HTMLInputElement) return element.type === 'range' || !(element.type in INPUT_ROLES);
  return element instanceof HTMLTextAreaElement || (isControl(element) && (/** @type {HTMLElement} */ (element).isContentEditable || editContextOf(element) !== null));
}

/** @param {Element} element @returns {{text: string} | null} what a code editor takes its input through */
function editContextOf(element) {
  return /** @type {any} */ (element).editContext ?? null;
}

/** @param {Element} element @returns {boolean} */
function isFileField(element) {
  return element instanceof HTMLInputElement && element.type === 'file';
}

/** @param {Element} element @returns {boolean} also while the page shows what it holds */
function isPasswordField(element) {
  return fitsCss(element, 'input:is([type=password], [autocomplete$=-password])');
}

/** @param {Element} element @returns {boolean} whether it looks clickable, though it is no control */
function invitesClicks(element) {
  if (fitsCss(element, '[onclick], [draggable=true]')) return true;
  const [parent, { cursor }] = [parentOf(element), getComputedStyle(element)];
  const pointer = ['pointer', 'grab', 'move'].includes(cursor) && parent !== null && getComputedStyle(parent).cursor !== cursor;
  return pointer && !(element instanceof HTMLLabelElement) && !element.querySelector('a, button, input, select, textarea');
}

/** @param {Element} element @returns {boolean} */
function isCheckable(element) {
  return CHECKABLE_ROLES.includes(roleOf(element)) || fitsCss(element, 'input[type=checkbox], input[type=radio]');
}

/** @param {Element} element @returns {boolean} whether it holds a value */
function isField(element) {
  return isTypeable(element) || isCheckable(element) || FIELD_ROLES.includes(roleOf(element));
}

/** @param {Element} element @returns {boolean} */
function isChecked(element) {
  return element instanceof HTMLInputElement ? element.checked : element.getAttribute('aria-checked') === 'true';
}

/** @param {Element} element @returns {boolean} */
function isDisabled(element) {
  return closestWhere(element, (up) => fitsCss(up, '[aria-disabled=true], [inert], :disabled:not(fieldset)')) !== null;
}

/** @param {Element} element @returns {boolean} also a link or button that only its style puts out of use */
function looksDisabled(element) {
  const parent = parentOf(element);
  const ignoresMouse = (/** @type {Element | null} */ part) => part !== null && getComputedStyle(part).pointerEvents === 'none';
  const isMarked = [element, parent].some((part) => part?.classList.contains('disabled'));
  return isDisabled(element) || (!isField(element) && (isMarked || (ignoresMouse(element) && !ignoresMouse(parent))));
}

/** @param {Node} root @returns {Map<Element | null, HTMLLabelElement[]>} */
function labelsByControl(root) {
  return Map.groupBy(/** @type {Document} */ (root).querySelectorAll('label'), (label) => label.control);
}

/** @param {Element} element @returns {HTMLLabelElement[]} */
function labelsOf(element) {
  // For each element's `labels`, the browser would search the whole document.
  const mayHaveSome = !(element instanceof HTMLFormElement) && 'labels' in element && (element.hasAttribute('id') || element.closest('label') !== null);
  return (mayHaveSome && structure(labelsByControl, element.getRootNode()).get(element)) || [];
}

/** @param {Element} element @returns {string[]} the ways to state its value, the one that shows first */
function valuesOf(element) {
  if (isCheckable(element)) return isChecked(element) ? ['checked', 'true', 'on', 'yes'] : ['unchecked', 'false', 'off', 'no'];
  if (element instanceof HTMLSelectElement) return [[...element.selectedOptions].map((o) => o.label).join(', '), element.value];
  if (element instanceof HTMLInputElement && element.files) return [[...element.files].map((file) => file.name).join(', ')];
  if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) return [element.value];
  const numbers = ['aria-valuetext', 'aria-valuenow'].flatMap((attribute) => element.getAttribute(attribute) ?? []);
  if (numbers.length) return numbers;
  return [foldSpace(/** @type {HTMLElement} */ (element).innerText ?? '')];
}

/** @param {Node} node @returns {string} as a screen reader would read it, less the fields in it */
function spokenText(node) {
  if (!(node instanceof Element)) return node instanceof Text ? node.data : '';
  const { display } = getComputedStyle(node);
  if (node instanceof SVGTitleElement) return ` ${node.textContent} `;
  if (display === 'none' || fitsCss(node, 'select, textarea, input, [aria-hidden=true]')) return ' ';
  const stated = node.getAttribute('aria-label') ?? node.getAttribute('alt');
  if (stated) return ` ${stated} `;
  const text = childrenOf(node).map(spokenText).join('');
  return display === 'inline' && node.localName !== 'br' ? text : ` ${text} `;
}

/** @param {Element} element @returns {boolean} */
function isNamedByContent(element) {
  return isControl(element) && !isTypeable(element) && !(element instanceof HTMLSelectElement);
}

/** @param {Element} element @param {Sight | null} sight @returns {string[]} what a person might call it, best first */
function namesOf(element, sight) {
  const names = sight?.names?.get(element) ?? readNames(element, sight);
  sight?.names?.set(element, names);
  return names;
}

/** @param {Element} element @param {Sight | null} sight @returns {string[]} */
function readNames(element, sight) {
  const root = /** @type {Document} */ (element.getRootNode());
  const content = (/** @type {Element | null} */ of) => (of ? childrenOf(of).map(spokenText).join('') : '');
  const labelIds = element.getAttribute('aria-labelledby')?.split(/\s+/) ?? [];
  const names = [labelIds.map((id) => content(root.getElementById?.(id))).join(' '), element.getAttribute('aria-label')];
  names.push(...labelsOf(element).map(content));
  if (element instanceof HTMLInputElement && roleOf(element) === 'button' && element.type !== 'file') {
    names.push(element.value || (element.type === 'button' ? '' : element.type));
  } else if (isNamedByContent(element)) {
    const drawn = () => generatedText(element, '::before') + generatedText(element, '::after');
    names.push(content(element), sight ? sight.textOf(element) || drawn() : '');
  }
  names.push(...['alt', 'placeholder', 'aria-placeholder', 'title'].map((attribute) => element.getAttribute(attribute)));
  return names.map((name) => foldSpace(name ?? '')).filter(Boolean);
}
