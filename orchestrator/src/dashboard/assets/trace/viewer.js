// Fills in the trace of the step that is shown. Only that step's blobs are read, and only it has a frame.

/** @typedef {"Before" | "After" | "Screenshot"} Side */

/** The side that the reader last chose, which holds from step to step. @type {Side | undefined} */
let chosenSide;
/** @type {{trace: HTMLElement, ending: AbortController} | undefined} */
let shownTrace;

/** @param {boolean} large */
function setLarge(large) {
  document.documentElement.classList.toggle("large-trace", large);
  document.querySelector(".viewer .enlarge")?.replaceChildren(large ? "Close" : "Enlarge");
}

/** @param {unknown} error */
const cannotShow = (error) => make("p", "absent", `This trace cannot be shown: ${error instanceof Error ? error.message : error}.`);

/** @param {string[]} sentences */
const leftOutNotes = (sentences) => sentences.map((sentence) => make("p", "quiet", sentence));

/** A failure is shown as it was at the end, and an action as it was aimed. @param {HTMLElement} trace @param {StepTrace} step @param {Side[]} sides */
function firstSide(trace, step, sides) {
  /** @type {(Side | undefined)[]} */
  const wishes = [chosenSide, step.target && !("wrong" in trace.dataset) ? "Before" : "After"];
  return wishes.find((side) => side && sides.includes(side)) ?? sides[0];
}

/** @param {HTMLElement} trace @param {StepTrace} step @param {AbortSignal} signal @returns {HTMLElement} */
function makeViewer(trace, step, signal) {
  const figure = trace.parentElement?.querySelector(":scope > figure");
  const offered = { Before: step.before, After: step.after, Screenshot: figure?.querySelector("img:not(.earlier)") };
  const all = /** @type {Side[]} */ (Object.keys(offered));
  const buttons = new Map(all.map((side) => [side, make("button", "", side)]));
  const [address, enlarge, content] = [make("code", "address"), make("button", "enlarge", isLarge() ? "Close" : "Enlarge"), make("div", "content")];
  let ending = new AbortController();

  const showSide = async (/** @type {Side} */ side) => {
    ending.abort();
    ending = new AbortController();
    const own = AbortSignal.any([signal, ending.signal]);
    for (const [name, button] of buttons) button.ariaPressed = String(name === side);
    if (side === "Screenshot") return content.replaceChildren(figure?.cloneNode(true) ?? "");
    try {
      const { drawing, leftOut } = await readSnapshot(offered[side] ?? "");
      if (own.aborted) return;
      drawing.target = side === "Before" ? step.target : step.target_after;
      address.textContent = address.title = printable(drawing.documents[0].url);
      const stage = stageFor(drawing, `The page ${side.toLowerCase()} the step`, own);
      content.replaceChildren(...stage, ...leftOutNotes([...(step.left_out ?? []), ...leftOut]));
    } catch (error) {
      if (!own.aborted) content.replaceChildren(cannotShow(error));
    }
  };
  for (const [side, button] of buttons) {
    button.disabled = !offered[side];
    button.addEventListener("click", () => showSide((chosenSide = side)));
  }
  Object.assign(buttons.get("Screenshot") ?? {}, { hidden: !offered.Screenshot });
  if (!step.before) buttons.get("Before")?.setAttribute("title", "There was no page yet, or it was not kept: --trace on keeps it");
  // After `timeline.js` has put the picture that a link names into the figure.
  addEventListener("click", ({ target }) => target instanceof Element && target.matches("[data-picture]") && showSide("Screenshot"), { signal });
  enlarge.addEventListener("click", () => setLarge(!isLarge()));
  void showSide(firstSide(trace, step, all.filter((side) => offered[side])));
  const name = make("b", "name", trace.closest(".panel")?.querySelector("h2")?.firstChild?.textContent ?? "");
  return make("div", "viewer", name, make("div", "toolbar", make("span", "sides", ...buttons.values()), address, enlarge), content);
}

/** @param {HTMLElement} trace @param {AbortSignal} signal */
async function fillTrace(trace, signal) {
  const absent = trace.querySelector(".absent");
  /** @type {HTMLElement[]} */
  const added = [];
  const add = (/** @type {HTMLElement} */ element) => added.push(trace.appendChild(element));
  signal.addEventListener("abort", () => added.forEach((element) => element.remove()));
  try {
    const step = /** @type {StepTrace} */ (await readJsonBlob(trace.dataset.step ?? ""));
    if (signal.aborted) return;
    const hasPage = Boolean(step.before ?? step.after);
    absent?.toggleAttribute("hidden", hasPage);
    if (hasPage) add(makeViewer(trace, step, signal));
    const traffic = make("div", "traffic");
    add(traffic);
    showTraffic(traffic, step, /^https?:\/\/[^/]+/.exec(trace.dataset.url ?? "")?.[0] ?? "");
    if (!hasPage) traffic.append(...leftOutNotes(step.left_out ?? []));
  } catch (error) {
    if (!signal.aborted) add(cannotShow(error));
  }
  if (!signal.aborted && !trace.querySelector(".viewer")) setLarge(false);
}

function followStep() {
  const trace = document.querySelector(".panel:not([hidden]) .trace[data-step]");
  if (trace === shownTrace?.trace) return;
  shownTrace?.ending.abort();
  shownTrace = trace instanceof HTMLElement ? { trace, ending: new AbortController() } : undefined;
  if (shownTrace) void fillTrace(shownTrace.trace, shownTrace.ending.signal);
  else setLarge(false);
}

document.addEventListener("keydown", ({ key }) => key === "Escape" && setLarge(false));
document.addEventListener("stepped", followStep);
followStep();
