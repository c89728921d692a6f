// Counting things of a kind, and texts.

/**
 * @typedef {object} Tally
 * @property {number} count
 * @property {string[]} listed what was counted or, for none, what came near
 * @property {Finding} finding
 * @property {boolean} [lacksRow]
 */

/** @param {Element} element @param {string} text @param {Sight} sight @returns {number} as `fitOf`: a control by its name, all else by what it says */
function fitAsCounted(element, text, sight) {
  if (isControl(element) || !roleOf(element)) return Math.min(fitOfElement(element, text, sight), fitOf(titleOf(element, sight), text), bestFitOf(isField(element) ? besideNamesOf(element, sight) : [], text));
  const pieces = isRow(element) ? piecesOf(element) : [element];
  return namesOf(element, sight).some((name) => says(name, text)) || (says(pieces.map((piece) => sight.markedLinesOf(piece).join('\t')).join('\t'), text) && partsSay(pieces, { text, isForAbsence: true }, sight)) ? SAME : DIFFERENT;
}

/** @param {string} role @param {string} text @param {boolean} isForPresence one is enough, and it may be a header or only look like the role @returns {Tally} */
function countRole(role, text, isForPresence) {
  const sight = new Sight();
  // A link that is drawn as a button is the "Delete" button that a step speaks of.
  const isLookAlike = (/** @type {Element} */ element) => roleGap(element, role) === 1 && (isControl(element) || (invitesClicks(element) && !closestWhere(element, isControl)));
  const isOfKind = (/** @type {Element} */ element) => {
    if (isForPresence) return roleGap(element, role) < 2;
    if (!text) return isCounted(element, role, sight);
    return (roleGap(element, role) === 0 && !isHeaderRow(element) && piecesOf(element)[0] === element) || isLookAlike(element);
  };
  const all = allElements().filter((element) => isOfKind(element) && faceOf(element, sight) && confinement(sight).admits(element));
  const fits = new Map(all.map((element) => [element, text ? fitAsCounted(element, text, sight) : SAME]));
  const found = all.filter((element) => Number(fits.get(element)) < DIFFERENT && !isBehindOpaqueCurtain(element, sight));
  if (isForPresence && role === 'option') found.push(...nativeOptions({ text }, sight).filter((option) => isOnOffer(option, sight)));
  if (isForPresence) noteChecked(text);
  const isLoose = isForPresence && found.length > 0 && found.every((element) => fits.get(element) === LOOSE);
  const loose = isLoose ? [{ wanted: text, found: titleOf(found[0], sight) }] : [];
  const isNews = found.some(hasChanged) || (text !== '' && found.some((element) => says(sight.textOf(element), text)) && isNewText(text));
  return { count: found.length, listed: (found.length ? found : all).slice(0, 5).map((one) => portray(one, sight)), finding: held(isForPresence && isNews, loose) };
}

/** @param {Target} target @param {boolean} isForAbsence @param {boolean} wasTyped @returns {Tally} */
function countTarget(target, isForAbsence, wasTyped) {
  const sight = new Sight();
  if (!target.by && !target.role && target.row === undefined) {
    const lines = linesSaying({ text: target.text, isForAbsence, wasTyped }, true);
    return { count: lines.length, listed: lines.slice(0, 5), finding: held(false) };
  }
  if (target.role === 'row' && !target.by && target.row === undefined) {
    const { holds, admits } = confinement(sight);
    const rows = rowsOfData(sight, holds).filter((row) => admits(row) && (!target.text || fitAsCounted(row, target.text, sight) < DIFFERENT));
    return { count: rows.length, listed: rows.slice(0, 5).map((row) => portray(row, sight)), finding: held(false) };
  }
  // What lies behind a dialog is no less there.
  const isPlainSelector = target.by && target.row === undefined && !target.role;
  const found = isPlainSelector ? selected(document.documentElement, target, 'any').filter((element) => faceOf(element, sight) && confinement(sight).admits(element)) : matchesOf(target, 'any', sight)?.elements;
  return { count: found?.length ?? 0, listed: listMatches(found?.slice(0, 5) ?? [], sight), lacksRow: !found, finding: held(false) };
}

/** One that is partly checked is neither. @param {Target} target @param {boolean} checked @returns {Tally} */
function countChecked(target, checked) {
  const sight = new Sight();
  const all = matchesOf(target, 'checkable', sight)?.elements;
  const found = all?.filter((box) => isChecked(box) === checked && !fitsCss(box, ':indeterminate:not([type=radio]), [aria-checked=mixed]')) ?? [];
  return { count: found.length, listed: listMatches(found.slice(0, 5), sight), lacksRow: !all, finding: held(false) };
}
