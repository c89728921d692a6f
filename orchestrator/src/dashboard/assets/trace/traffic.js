// A step's requests and console.

/** Spells out the characters that could reorder or hide the text around them, as the server does. @param {unknown} text */
function printable(text) {
  return String(text).replace(/(?![\n\t])[\p{Cc}\p{Bidi_Control}]/gu, (sign) => `\\u{${sign.charCodeAt(0).toString(16)}}`);
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {string} className @param {...(Node | string | false | undefined)} content a string stays text
 */
function make(tag, className, ...content) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  for (const part of content) if (part) element.append(part instanceof Node ? part : printable(part));
  return element;
}

/** @param {TracedRequest} request */
const hasFailed = ({ status = 0, failure }) => status >= 400 || failure !== undefined;

/** @param {TracedRequest} request @param {string} site the page's origin, which is left off */
function requestRow(request, site) {
  const { method, url, status, failure, duration_ms: took } = request;
  const marks = [
    request.write && make("span", "tag write", "write"),
    request.mocked && make("span", "tag mocked", "mocked"),
    request.sent_by_step && make("span", "tag", "sent by the step"),
  ];
  const address = make("code", "", site && url.startsWith(`${site}/`) ? url.slice(site.length) : url);
  address.title = printable(url);
  const outcome = status === undefined ? (failure === undefined ? "no answer yet" : "failed") : String(status);
  return make("li", hasFailed(request) ? "wrong" : "",
    make("b", "", outcome),
    make("span", "", make("code", "", method), " ", address, ...marks.flatMap((mark) => [mark && " ", mark]), failure && make("small", "line", failure)),
    make("small", "", took !== undefined && (took < 1000 ? `${took} ms` : `${(took / 1000).toFixed(1)} s`)),
  );
}

/** @param {ConsoleLine} line */
function consoleRow({ level, text }) {
  return make("li", level === "error" ? "wrong" : level === "warning" ? "warning" : "", make("b", "", level), make("code", "", text));
}

/** @param {string} heading @param {HTMLElement[]} rows @param {string} fault what is wrong with some */
function trafficList(heading, rows, fault) {
  const wrong = rows.filter((row) => row.matches(".wrong")).length;
  const tally = make("small", "", rows.length ? String(rows.length) : "none", wrong > 0 && `, ${wrong} ${fault}`);
  const list = make("ol", "", ...rows);
  list.ariaLabel = heading;
  return make("section", "", make("h3", "", heading, " ", tally), rows.length > 0 && list);
}

/** @param {HTMLElement} place @param {StepTrace} step @param {string} site */
function showTraffic(place, step, site) {
  const requests = (step.requests ?? []).map((request) => requestRow(request, site));
  const lines = (step.console ?? []).map(consoleRow);
  place.replaceChildren(trafficList("Requests", requests, "failed"), trafficList("Console", lines, "with an error"));
  // A page's load may bury the one that matters.
  for (const list of place.querySelectorAll("ol")) {
    const first = list.querySelector(".wrong");
    if (first instanceof HTMLElement && first.offsetTop + first.offsetHeight > list.clientHeight) list.scrollTop = first.offsetTop;
  }
}
