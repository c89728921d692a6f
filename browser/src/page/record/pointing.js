// A click with Alt held is kept from the page, and adds a check of what it points at.

/** @param {Element} cell @param {Sight} sight @returns {Naming | null} by its column and its row */
function nameCell(cell, sight) {
  const headings = [...(cell.closest('table')?.tHead?.rows[0]?.cells ?? [])];
  const heading = headings.find((one) => cellsBelow(/** @type {Element} */ (cell.parentElement), [one]).includes(cell));
  const text = heading ? sight.textOf(heading) : '';
  const rows = isQuotable(text) ? rowTextsOf(cell, '', sight).filter(isQuotable).slice(0, 4) : [];
  return rows.map((row) => prove({ target: { text, role: 'cell', row } }, cell, 'any', sight)).find(Boolean) ?? null;
}

/** @param {Element} hit @param {Sight} sight @returns {Deed & Record<string, unknown>} */
function checkOf(hit, sight) {
  const element = hit.closest('select') ?? dropDownAt(hit, sight) ?? pressedThing(hit, sight);
  if (isCheckable(element)) return { kind: 'see_state', state: isChecked(element) ? 'checked' : 'unchecked', ...named(element, 'checkable') };
  if (isControl(element) && looksDisabled(element)) return { kind: 'see_state', state: 'disabled', ...named(element, 'control') };
  if (takesPassword(element)) return { kind: 'unfit' };
  if (WANTED.field(element)) return { kind: 'see_value', value: shownValuesOf(element, sight)[0], ...named(element, 'field') };
  const cell = element.closest('tbody td');
  const naming = cell && sight.textOf(cell) ? nameCell(cell, sight) : null;
  if (cell && naming) return { kind: 'see_content', text: sight.textOf(cell), naming, around: sight.textOf(cell.parentElement ?? cell) };
  const block = closestWhere(element, (up) => isControl(up) || getComputedStyle(up).display !== 'inline') ?? element;
  const lines = [block, element].map((part) => sight.linesOf(part)).filter((own) => own.length === 1).flat();
  const text = [...lines.filter((line) => line.length <= LONGEST_NAME), ...lines].find(isCheckedAsVisible);
  if (text) return { kind: 'see_text', text, around: sight.textOf(block) };
  return isControl(element) ? { kind: 'see_state', state: 'enabled', ...named(element, 'control') } : { kind: 'unfit' };
}

/** @param {Element} top @param {Point} point @param {Sight} sight @returns {Element} what shows there, also through an empty part of `top` */
function seenAt(top, { x, y }, sight) {
  if (hasOwnText(top) || closestWhere(top, isControl) || isOpaque(top)) return top;
  const isWritten = (/** @type {Element} */ under) => hasOwnText(under) && holdsPoint(boxOfContents(under), { x, y }) && !isOutOfReach(under, sight);
  return /** @type {Document} */ (top.getRootNode()).elementsFromPoint(x, y).find(isWritten) ?? top;
}

/** @param {Element} top @param {Point} point */
function onPointing(top, point) {
  const sight = new Sight();
  const hit = seenAt(top, point, sight);
  lookForChoice?.();
  finishTyping();
  // What is checked may have come of leaving a field, or of entering one.
  focusDeedId = '';
  reportHovers(hit, sight);
  report(checkOf(hit, sight));
}
