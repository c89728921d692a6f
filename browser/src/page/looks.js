// Holding a document still for a picture that is compared with a baseline, and letting it go on afterwards.

/** @type {(() => void)[]} what puts the document back as it was */
let afterPicture = [];
/** @type {Element[]} */
let leftOutOfPicture = [];
/** @type {Node[]} */
let pictured = [];

/** Notes where everything is scrolled to, since finding what to picture scrolls. */
function beginPicture() {
  endPicture();
  for (const element of allElements().filter((one) => one.scrollHeight > one.clientHeight || one.scrollWidth > one.clientWidth)) {
    const [left, top] = [element.scrollLeft, element.scrollTop];
    afterPicture.push(() => {
      if (element.scrollLeft !== left || element.scrollTop !== top) element.scrollTo({ left, top, behavior: 'instant' });
    });
  }
}

function endPicture() {
  for (const undo of afterPicture.splice(0)) undo();
  [leftOutOfPicture, pictured] = [[], []];
}

/** An animation, for the reasons that `mask` gives. @param {Element} element @param {Keyframe} style */
function styleForPicture(element, style) {
  const animation = Element.prototype.animate.call(element, [style, style], { fill: 'both' });
  afterPicture.push(() => animation.cancel());
}

/** Begins to load the images that would wait to be scrolled to. @returns {Promise<Problem | null>} what has yet to come */
async function loadForPicture() {
  const isShown = (/** @type {Element} */ image) => image.checkVisibility() && !leftOutOfPicture.some((hidden) => encloses(hidden, image));
  const images = allElements().filter((element) => element instanceof HTMLImageElement).filter(isShown);
  const late = images.filter((image) => !image.complete);
  for (const image of late.filter(({ loading }) => loading === 'lazy')) {
    image.loading = 'eager';
    afterPicture.push(() => (image.loading = 'lazy'));
  }
  if (late.length) return { problem: 'an image is still loading', listed: late.slice(0, 3).map((image) => image.currentSrc || image.src) };
  if (document.fonts.status === 'loading') return { problem: 'a font is still loading' };
  // A broken image is part of the picture.
  await Promise.race([Promise.allSettled(images.map((image) => image.decode())), new Promise((resolve) => setTimeout(resolve, 500))]);
  return null;
}

/** Takes animations to their end, or to their start if they have none, and hides the caret. */
async function stillForPicture() {
  // What scrolling sets off begins with the next frame.
  await nextFrame();
  const all = allElements();
  for (const animation of [document, ...all.flatMap((element) => shadowOf(element) ?? [])].flatMap((root) => root.getAnimations())) {
    const { playState, playbackRate, timeline, effect, currentTime } = animation;
    if (playState !== 'running' || !playbackRate || timeline !== document.timeline) continue;
    if (Number.isFinite(Number(effect?.getComputedTiming().endTime))) {
      animation.finish();
      continue;
    }
    // After `pause`, the page's own `animation-play-state` would no longer count.
    Object.assign(animation, { playbackRate: 0, currentTime: 0 });
    afterPicture.push(() => animation.playState === 'idle' || Object.assign(animation, { playbackRate, currentTime }));
  }
  for (const drawing of all.filter((element) => element instanceof SVGSVGElement)) {
    if (drawing.animationsPaused() || !drawing.querySelector('animate, animateMotion, animateTransform')) continue;
    const time = drawing.getCurrentTime();
    drawing.pauseAnimations();
    drawing.setCurrentTime(0);
    afterPicture.push(() => drawing.setCurrentTime(time), () => drawing.unpauseAnimations());
  }
  const focused = focusedElement();
  if (focused) styleForPicture(focused, { caretColor: 'transparent' });
}

/** @returns {Box} around all that is to be pictured */
function boxOfPictured() {
  const boxes = pictured.map(boxOf).filter((box) => box.right > box.left && box.bottom > box.top);
  const sides = (/** @type {keyof Box} */ side) => boxes.map((box) => box[side]);
  if (!boxes.length) return { left: 0, top: 0, right: 0, bottom: 0 };
  return { left: Math.min(...sides('left')), top: Math.min(...sides('top')), right: Math.max(...sides('right')), bottom: Math.max(...sides('bottom')) };
}

/** @param {Node[]} nodes */
function chooseForPicture(nodes) {
  pictured = nodes;
  // In the middle, no bar that sticks to an edge of the window covers it.
  nodes.find((node) => node instanceof Element)?.scrollIntoView({ block: 'center', inline: 'nearest', behavior: 'instant' });
  const { top, bottom } = boxOfPictured();
  if (bottom - top > innerHeight) scrollToOrigin();
  else if (bottom > innerHeight) scrollBy({ top: (top + bottom - innerHeight) / 2, behavior: 'instant' });
}

function scrollToOrigin() {
  scrollTo({ left: 0, top: 0, behavior: 'instant' });
}

/** @param {Search} sought @returns {Finding | Problem} */
function pictureElement(sought) {
  const sight = new Sight();
  const located = locate(sought, sight);
  if ('problem' in located) return located;
  chooseForPicture([faceOf(located.element, sight) ?? located.element]);
  return finding(located.loose, false);
}

/** @returns {number} how many regions the innermost scope fits in this document */
function pictureRegion() {
  const { levels, problem } = confinement();
  const regions = problem ? [] : (levels.at(-1) ?? []);
  if (regions.length === 1) chooseForPicture(regions[0]);
  return regions.length;
}

/** @returns {Point & {width: number, height: number}} its middle, in the viewport */
function placeOfPictured() {
  const box = boxOfPictured();
  return { ...centreOf(box), width: box.right - box.left, height: box.bottom - box.top };
}

/** @returns {{view: Area, document: Area, screen: [number, number], scale: number}} */
function layoutForPicture() {
  const root = document.scrollingElement ?? document.documentElement;
  const [width, height] = [Math.max(root.scrollWidth, innerWidth), Math.max(root.scrollHeight, innerHeight)];
  const view = { x: scrollX, y: scrollY, width: innerWidth, height: innerHeight };
  return { view, document: { x: 0, y: 0, width, height }, screen: [screen.width, screen.height], scale: devicePixelRatio };
}

/** @typedef {{x: number, y: number, width: number, height: number}} Area in the document's CSS pixels */
