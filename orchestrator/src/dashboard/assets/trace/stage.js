// One snapshot in its frame, scaled to fit, with the words for what is pointed at below it.

/** When it is large, a page is scrolled rather than made too small to read. */
const SMALLEST_WHEN_LARGE = 0.7;
const LONGEST_SIDE = 8000;
const FRAME_ADDRESS = document.currentScript?.dataset.frame ?? "";

const isLarge = () => document.documentElement.classList.contains("large-trace");

/** @param {HTMLElement} words */
async function copyWords(words) {
  getSelection()?.selectAllChildren(words);
  // A server that is reached over plain HTTP is given no clipboard.
  await (navigator.clipboard?.writeText(words.textContent ?? "") ?? Promise.reject()).catch(() => document.execCommand("copy"));
  getSelection()?.removeAllRanges();
}

/** The line that tells what is pointed at, or else what was last clicked. */
function makeWordsLine() {
  const [words, remark, copy] = [make("code", ""), make("small", ""), make("button", "", "Copy")];
  /** @type {Pointed | null} */
  let picked = null;
  const tell = (/** @type {Pointed | null} */ at) => {
    words.textContent = printable(at?.words ?? "");
    if (!at) remark.textContent = "Point at an element for the words that pick it. Click it to keep them.";
    else remark.textContent = at.isProved ? "" : "Its own words, which others may share";
    [copy.hidden, copy.textContent] = [!at || at.words !== picked?.words, "Copy"];
  };
  copy.addEventListener("click", () => copyWords(words).then(() => (copy.textContent = "Copied")));
  tell(null);
  return {
    element: make("p", "words", words, remark, copy),
    hear: (/** @type {string} */ kind, /** @type {Pointed | null} */ at) => {
      if (kind === "picked") picked = at;
      tell(at ?? picked);
    },
  };
}

/**
 * The frame may run our own script, and has an origin of its own. Nothing that it says is taken for more than text.
 * @param {Drawing} drawing @param {string} title @param {AbortSignal} signal ends the showing @returns {HTMLElement[]}
 */
function stageFor(drawing, title, signal) {
  const [page] = drawing.documents;
  const [width, height] = [page.width, page.height].map((side) => Math.min(Math.max(Number(side) || 0, 100), LONGEST_SIDE));
  const frame = Object.assign(make("iframe", ""), { title, width, height, referrerPolicy: "no-referrer" });
  frame.sandbox.add("allow-scripts");
  frame.src = FRAME_ADDRESS;
  // A frame's `prefers-color-scheme` follows this.
  frame.style.colorScheme = page.dark ? "dark" : "light";
  const [sheet, line] = [make("div", "sheet", frame), makeWordsLine()];
  const stage = make("div", "stage", sheet);
  stage.ariaBusy = "true";
  let target = { x: 0, y: 0 };

  const fit = () => {
    const whole = Math.min(1, stage.clientWidth / width, (isLarge() ? stage.clientHeight : innerHeight * 0.8) / height);
    const scale = isLarge() ? Math.max(whole, SMALLEST_WHEN_LARGE) : whole;
    frame.style.scale = String(scale);
    Object.assign(sheet.style, { width: `${Math.floor(width * scale)}px`, height: `${Math.floor(height * scale)}px` });
    stage.scrollTo(target.x * scale - stage.clientWidth / 2, target.y * scale - stage.clientHeight / 2);
  };
  // In the next frame, since fitting changes the size that is observed.
  const sizes = new ResizeObserver(() => requestAnimationFrame(fit));
  sizes.observe(stage);
  signal.addEventListener("abort", () => sizes.disconnect());

  addEventListener("message", (/** @type {MessageEvent<FrameMessage>} */ { source, data }) => {
    if (source !== frame.contentWindow) return;
    if (data.kind === "ready") frame.contentWindow?.postMessage(drawing, "*");
    else if (data.kind === "pointed" || data.kind === "picked") line.hear(data.kind, data.at);
    else if (data.kind === "escape") document.dispatchEvent(new KeyboardEvent("keydown", { key: "Escape" }));
    else if (data.kind === "failed") stage.replaceWith(make("p", "absent", "This snapshot cannot be shown: it is damaged."));
    else if (data.kind === "drawn") {
      [target, stage.ariaBusy] = [data.target ?? target, null];
      fit();
    }
  }, { signal });
  return [stage, line.element];
}
