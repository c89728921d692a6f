// Fields that a library builds from several elements: where a person sees each, and what it shows.

/** A box that is taller holds more than one field. */
const TALLEST_FRAME = 160;

/** @param {Element} element @returns {Element[]} the parts of a date or time that is typed piece by piece, if it is one */
function segmentsOf(element) {
  if (element.getAttribute('role') !== 'group') return [];
  const segments = [...element.querySelectorAll('[role=spinbutton]:not(input)')];
  return segments.length > 1 && !element.querySelector('[role=group]') ? segments : [];
}

/** @param {Element} field @returns {HTMLInputElement[]} the boxes of a code that has one for each character, from this one on */
function codeBoxesFrom(field) {
  const isBox = (/** @type {Element} */ input) => input instanceof HTMLInputElement && isTypeable(input) && (input.maxLength === 1 || input.offsetWidth < 2 * input.offsetHeight);
  if (!isBox(field)) return [];
  const holder = closestWhere(parentOf(field), (up) => up.querySelectorAll('input').length > 1);
  const boxes = [...(holder?.querySelectorAll('input') ?? [])].filter(isBox);
  return boxes.length > 2 ? boxes.slice(boxes.indexOf(/** @type {HTMLInputElement} */ (field))) : [];
}

/** @param {Element} element @returns {Element[]} its radio buttons, if it is a group of those alone */
function radiosOf(element) {
  if (!fitsCss(element, 'fieldset, [role=radiogroup], [role=group]')) return [];
  const fields = allElements(element).filter(isField);
  return fields.every((field) => fitsCss(field, '[type=radio], [role=radio]')) ? fields : [];
}

/** @param {Element} element @returns {boolean} whether it is one field made of several */
function isCompound(element) {
  return segmentsOf(element).length > 0 || radiosOf(element).length > 0;
}

/** @param {Element} element @returns {boolean} */
function isOutlined(element) {
  const style = getComputedStyle(element);
  return parseFloat(style.borderBottomWidth) > 0 || style.boxShadow !== 'none' || rgbaOf(style.backgroundColor)[3] > 0;
}

/** @param {Element} field @returns {boolean} whether it is a drop-down that takes keys */
function isTypeahead(field) {
  return field instanceof HTMLInputElement && (roleOf(field) === 'combobox' || field.hasAttribute('aria-autocomplete'));
}

/** @param {Element} field @param {Sight} sight @returns {Element | undefined} the box that is drawn for a field which draws none itself */
function frameOf(field, sight) {
  if (!isTypeable(field) || fitsCss(field, '[aria-hidden=true]') || !field.checkVisibility({ visibilityProperty: true })) return undefined;
  const [style, box] = [getComputedStyle(field), field.getBoundingClientRect()];
  const isEditor = editContextOf(field) !== null || (field instanceof HTMLTextAreaElement && box.width <= 2 && roleOf(field) === 'textbox' && field.hasAttribute('role'));
  if (isEditor) return closestWhere(parentOf(field), (up) => up.clientWidth > 20 && up.clientHeight > 10 && sight.shows(up)) ?? undefined;
  const parent = parentOf(field);
  if (!isTypeahead(field)) {
    const liesOn = (/** @type {Element} */ other) => other !== field && overlap(box, other.getBoundingClientRect()) && sight.shows(other);
    return style.opacity === '0' && parent && childElementsOf(parent).some(liesOn) ? parent : undefined;
  }
  if (style.opacity !== '0' && parseFloat(style.borderBottomWidth) > 0) return undefined;
  /** @type {Element[]} */
  const holders = [];
  for (let up = parent; up && up !== document.body && holders.length < 5; up = parentOf(up)) {
    const isOthers = (/** @type {Element} */ other) => other !== field && isTypeable(other) && sight.shows(other);
    if (up.getBoundingClientRect().height > TALLEST_FRAME || allElements(up).some(isOthers)) break;
    holders.push(up);
  }
  const shown = holders.filter((holder) => sight.shows(holder));
  const isSnug = (/** @type {Element} */ holder) => !holder.querySelector('label') && holder.getBoundingClientRect().height < 2.5 * Math.max(box.height, 16);
  return shown.find(isOutlined) ?? shown.findLast(isSnug);
}

/** @param {Element} element @param {Sight} sight @returns {Element | undefined} what to point at: itself, its label or its frame */
function faceOf(element, sight) {
  if (sight.shows(element)) return element;
  // A styled checkbox or drop-down stands in for a real one that is hidden.
  if (isCheckable(element) || element instanceof HTMLSelectElement) return labelsOf(element).find((label) => sight.shows(label));
  return frameOf(element, sight);
}

/** @param {Element} part of a field's frame @returns {boolean} whether it is no part of the value */
function isFurniture(part) {
  const isNamedSo = /placeholder(?![:-])|line-numbers/i.test(`${part.getAttribute('class')} ${part.getAttribute('id')}`);
  const isCrossOrArrow = !part.childElementCount && /^\s*[×✕✖▾▼⌄]\s*$/.test(part.textContent ?? '');
  return isNamedSo || isCrossOrArrow || fitsCss(part, 'label, legend, svg, [aria-live], [role=listbox], [role=option], [data-placeholder]:not([contenteditable])');
}

/** @param {Element} frame @returns {string[]} each choice or line that it shows */
function itemsIn(frame) {
  const reader = new Sight({ standIn: (part) => (part !== frame && isFurniture(part) ? '\n' : null) });
  return reader.markedCellsOf(frame).map(foldSpace).filter(Boolean);
}

/** @param {Element} field @param {Sight} sight @returns {string[]} what it holds, a text for each of its choices */
function choicesOf(field, sight) {
  if (field instanceof HTMLSelectElement) return [...field.selectedOptions].map((option) => option.label);
  const own = field instanceof HTMLInputElement ? field.value : '';
  const frame = field instanceof HTMLInputElement ? frameOf(field, sight) : field;
  return [...(frame ? itemsIn(frame) : []), own].filter(Boolean);
}

/** @param {Element} field @param {Sight} sight @returns {string[]} as `valuesOf`, but as a person reads it off the widget */
function shownValuesOf(field, sight) {
  const radios = radiosOf(field);
  if (radios.length) {
    const chosen = radios.find(isChecked);
    return chosen ? [titleOf(chosen, sight), chosen.getAttribute('value') ?? titleOf(chosen, sight)] : [''];
  }
  const segments = segmentsOf(field);
  if (segments.length) {
    if (!segments.some((segment) => /\d/.test(segment.textContent ?? ''))) return [''];
    const range = document.createRange();
    range.setStartBefore(segments[0]);
    range.setEndAfter(segments[segments.length - 1]);
    return [foldSpace(range.toString()), ...[...field.querySelectorAll('input')].map((input) => input.value).filter(Boolean)];
  }
  const own = valuesOf(field);
  // The slots of a mask, as in "(___) ___-____", are no value.
  if (own[0].includes('__') && !hasWords(own[0].replace(/^\+\d+/, ''))) return ['', ...own];
  const frame = isTypeable(field) && frameOf(field, sight);
  if (frame && isTypeahead(field)) return own[0] ? own : [itemsIn(frame).join(', ')];
  if (frame && !(field instanceof HTMLInputElement)) return [itemsIn(frame).join(' '), itemsIn(frame).join('\n')];
  const isPicker = roleOf(field) === 'combobox' && !fitsCss(field, 'input, select');
  return isPicker ? [...own, itemsIn(field).join(', ')] : own;
}
