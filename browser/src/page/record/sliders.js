// A press on the track of a slider of the page's own making is known by the value that it changes.

const SLIDERS = '[role=slider], input[type=range]';
/** Anything higher is a part of the page, and no slider's own box. */
const HIGHEST_TRACK = 80;
/** Milliseconds. One that moves later has moved by itself, as a video's does. */
const SLIDE_FOLLOWS_WITHIN = 3000;

/** @type {{slider: Element, value: string}[]} those that the press under way may move */
let slidersAtPress = [];

/** @param {Element} hit */
function noteSliders(hit) {
  const holder = closestWhere(hit, isControl) ? null : closestWhere(hit, (up) => up.querySelector(SLIDERS));
  const box = holder?.getBoundingClientRect();
  const sliders = holder && box && Math.min(box.width, box.height) <= HIGHEST_TRACK ? [...holder.querySelectorAll(SLIDERS)] : [];
  slidersAtPress = sliders.map((slider) => ({ slider, value: typedValueOf(slider) }));
}

/** The press has ended. @param {string} clickId of its click, if that was reported */
function awaitSlide(clickId) {
  const [sliders, otherwise, until] = [slidersAtPress, lookForChoice, performance.now() + SLIDE_FOLLOWS_WITHIN];
  lookForChoice = () => {
    const moved = sliders.find(({ slider, value }) => slider.isConnected && typedValueOf(slider) !== value);
    if (!moved || performance.now() > until) return otherwise?.();
    [lookForChoice, focusDeedId] = [null, clickId];
    expectTyping(moved.slider);
    finishTyping();
  };
}
