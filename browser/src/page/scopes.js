// Confining a step to a part of the page: in a region, or near, beside or below something.

/** @typedef {{place: Place, target: Target}} Scope */
/**
 * @typedef {object} Confinement
 * @property {(node: Node) => boolean} holds it lies in the regions
 * @property {(node: Node) => boolean} admits it also lies where the step says of its landmark
 * @property {(element: Element) => boolean} mayHold something in it may be admitted
 * @property {Region[][]} levels the regions of each scope that was found, from the outside in
 * @property {Element[]} landmarks
 * @property {Loose[]} loose
 * @property {Problem | null} problem which scope is missing, so that nothing is admitted
 */

/** @type {Scope[]} from the inside out; set before each call of the script */
let scopes = [];

/** @param {Scope[]} given */
function confine(given) {
  scopes = given;
}

/** @type {Confinement} */
const UNCONFINED = { holds: () => true, admits: () => true, mayHold: () => true, levels: [], landmarks: [], loose: [], problem: null };

/** @param {Target} target @returns {string} */
function scopeInWords({ text, role, by }) {
  return [by ? `element of ${by === 'css' ? 'css' : 'test id'}` : '', text ? `"${text}"` : '', role ?? (by ? '' : 'part')].filter(Boolean).join(' ');
}

/** @param {Region[]} regions @returns {Pick<Confinement, 'holds' | 'mayHold'>} */
function testsFor(regions) {
  const [roots, around] = [new Set(regions.flat()), new Set()];
  for (const root of roots) for (let up = parentOf(root); up && !around.has(up); up = parentOf(up)) around.add(up);
  const holds = (/** @type {Node} */ node) => roots.has(node) || closestWhere(parentOf(node), (up) => roots.has(up)) !== null;
  return { holds, mayHold: (element) => around.has(element) || holds(element) };
}

/** @template T @param {T[]} all @param {number | undefined} nth @returns {T[]} */
function nthOf(all, nth) {
  return nth ? all.slice(nth > 0 ? nth - 1 : nth).slice(0, 1) : all;
}

/** @param {Confinement} outer @param {Scope} scope @param {Sight} sight @returns {Confinement} */
function narrowed(outer, { place, target }, sight) {
  const lacking = (/** @type {Problem} */ problem) => ({ ...outer, holds: () => false, admits: () => false, mayHold: () => false, problem });
  if (place !== 'in') {
    const found = matchesWithin(target, 'any', sight, outer.holds, outer.holds);
    // A field's label is the landmark that a step means by its name.
    const asSeen = (/** @type {Element} */ element) => (target.role || target.by ? undefined : labelsOf(element).find((label) => sight.shows(label))) ?? faceOf(element, sight) ?? element;
    const landmarks = nthOf(found?.elements ?? [], target.nth).map(asSeen);
    if (!landmarks.length) return lacking({ problem: `no "${target.text || target.role}" to look from; nearest`, listed: nearestTexts(sight.linesOf(document.documentElement), target.text) });
    return { ...outer, landmarks, admits: (node) => outer.holds(node) && landmarks.some((landmark) => liesAt(node, place, landmark, sight)) };
  }
  const found = regionsOf(target, outer.holds, sight);
  const regions = nthOf(found.regions, target.nth);
  if (!regions.length) {
    const others = isRegionRole(target.role) && target.text ? regionsOf({ text: '', role: target.role }, outer.holds, sight).regions : [];
    const listed = others.flatMap(([region]) => (region instanceof Element ? regionNamesOf(region, sight).slice(0, 1) : [])).slice(0, 5);
    return lacking({ problem: `no ${scopeInWords(target)} to look in${listed.length ? '; there are' : ''}`, listed: listed.map((name) => `"${name}"`) });
  }
  const first = /** @type {Element} */ (regions[0][0]);
  const name = found.fit >= LOOSE && [...regionNamesOf(first, sight), ...sight.linesOf(first)].find((one) => says(one, target.text));
  const tests = testsFor(regions);
  return { ...outer, ...tests, admits: tests.holds, levels: [...outer.levels, regions], loose: [...outer.loose, ...(name ? [{ wanted: target.text, found: name }] : [])] };
}

/** @param {Sight} sight @returns {Confinement} */
function findConfinement(sight) {
  return scopes.reduceRight((outer, scope) => (outer.problem ? outer : narrowed(outer, scope, sight)), UNCONFINED);
}

/** @param {Sight} [sight] an ordinary one @returns {Confinement} */
function confinement(sight = new Sight()) {
  return scopes.length ? sight.once(findConfinement) : UNCONFINED;
}

/** @returns {Finding | (Problem & {found: number})} whether this document has every scope; if not, how many it has */
function checkScopes() {
  const { problem, loose, levels } = confinement();
  return problem ? { ...problem, found: levels.length } : finding(loose, false);
}

/** @param {Element} frame @param {Sight} sight @returns {number} how many of the outer scopes it lies in, and so need not have itself */
function scopesAround(frame, sight) {
  return confinement(sight).levels.filter((regions) => testsFor(regions).holds(frame)).length;
}

/** @param {Element[]} matches @param {Sight} sight @returns {Element[]} the closest to each landmark */
function closestToLandmarks(matches, sight) {
  const { landmarks } = confinement(sight);
  if (!landmarks.length || matches.length < 2) return matches;
  const closestTo = (/** @type {Element} */ landmark) => {
    const own = matches.filter((match) => liesAt(match, scopes[0].place, landmark, sight));
    const gaps = own.map((match) => gapBetween(boxOf(faceOf(match, sight) ?? match), inkOf(landmark)));
    const least = leastOf(gaps);
    return own.filter((_, i) => gaps[i] <= least + SLACK);
  };
  return [...new Set(landmarks.flatMap(closestTo))];
}

/** @param {WayOfReading} way @param {Sight} [sight] an ordinary one @returns {WayOfReading} which leaves out what the step's scopes do */
function confinedReading(way, sight) {
  return scopes.length ? readingOnly(confinement(sight), way) : way;
}

/** @param {Pick<Confinement, 'admits' | 'mayHold'>} part of the page @param {WayOfReading} way @returns {WayOfReading} */
function readingOnly({ admits, mayHold }, way) {
  const isOutside = (/** @type {Element} */ element) => !mayHold(element) || (fitsCss(element, 'input, select, textarea') && !admits(element));
  return {
    ...way,
    standIn: (element) => (isOutside(element) ? '\n' : (way.standIn?.(element) ?? null)),
    legible: (node, parent) => (admits(node) ? (way.legible?.(node, parent) ?? node.data) : CLAUSE_END),
  };
}
