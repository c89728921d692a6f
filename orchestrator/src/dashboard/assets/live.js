// Keeps a page up to date for as long as it is marked `data-live`, by swapping the regions that have changed.
// It runs before the other scripts, so that it sees the regions as they were sent.
{
  const PAUSE_MS = 1500;
  const CONTROLS = "a, button, input, summary, pre[tabindex]";
  let timer = 0;
  let latest = 0;
  /** Why the last refresh failed, if it did. */
  let trouble = "";
  /** Each region as the server last sent it, before any script touched it. */
  const sent = new Map([...document.querySelectorAll("[data-region]")].map((region) => [region.id, region.outerHTML]));
  /** The changed regions that are not shown yet. @type {Map<string, Element>} */
  const waiting = new Map();

  /** What a control does, which unlike its place stays the same when rows come and go. @param {Element} control */
  const purposeOf = (control) => {
    const own = ["href", "data-post", "data-at", "name", "id"].map((name) => control.getAttribute(name));
    const around = [control.closest("details")?.id, control.closest(".panel")?.ariaLabel, control.closest("form")?.dataset.post];
    return JSON.stringify([control.localName, own, around]);
  };

  /** @param {Element} region @param {Element} control */
  const likeOf = (region, control) => [...region.querySelectorAll(CONTROLS)].filter((other) => purposeOf(other) === purposeOf(control));

  /** Returns what should have the focus, if `old` had it. @param {Element} old @param {Element} fresh */
  const swap = (old, fresh) => {
    const open = new Map([...old.querySelectorAll("details")].map((details) => [details.id, details.open]));
    for (const details of fresh.querySelectorAll("details")) details.open = open.get(details.id) ?? details.open;
    const focused = old.contains(document.activeElement) ? document.activeElement : null;
    const successor = focused && likeOf(fresh, focused)[likeOf(old, focused).indexOf(focused)];
    if (successor instanceof HTMLInputElement && focused instanceof HTMLInputElement) successor.value = focused.value;
    // Where the control is gone, no other takes the focus: Enter would press it.
    if (focused && !successor) fresh.setAttribute("tabindex", "-1");
    old.replaceWith(fresh);
    return successor ?? (focused && fresh);
  };

  /** A snapshot's selection cannot be seen from here, so one that has the focus counts. @param {Element} region */
  const hasSelectedText = (region) => {
    const [selection, focused] = [getSelection(), document.activeElement];
    if (focused instanceof HTMLIFrameElement && region.contains(focused)) return true;
    return selection !== null && !selection.isCollapsed && selection.containsNode(region, true);
  };

  /** Text that is selected stays where it is, and the rest of the page goes on. */
  const show = () => {
    const focused = [];
    for (const [id, fresh] of waiting) {
      const old = document.getElementById(id);
      if (old && hasSelectedText(old)) continue;
      waiting.delete(id);
      if (old) focused.push(swap(old, fresh));
    }
    const held = waiting.size > 0 ? "Updates are paused where text is selected or a snapshot has the focus" : "";
    const notice = document.getElementById("connection");
    if (notice && notice.textContent !== (trouble || held)) notice.replaceChildren(trouble || held);
    if (focused.length === 0) return;
    document.dispatchEvent(new Event("refreshed"));
    for (const control of focused) if (control instanceof HTMLElement) control.focus({ preventScroll: true });
  };

  /** @param {string} html */
  const receive = (html) => {
    for (const fresh of new DOMParser().parseFromString(html, "text/html").querySelectorAll("[data-region]")) {
      if (sent.get(fresh.id) === fresh.outerHTML) continue;
      sent.set(fresh.id, fresh.outerHTML);
      waiting.set(fresh.id, fresh);
    }
  };

  /** A page that is not live is asked for too while there is trouble, to see when that is over. @param {number} pause */
  const schedule = (pause) => {
    clearTimeout(timer);
    const isLive = document.querySelector("[data-live]") || [...waiting.values()].some((fresh) => fresh.matches("[data-live]"));
    if (isLive || trouble) timer = setTimeout(() => (document.hidden ? schedule(PAUSE_MS) : refresh()), pause);
  };

  const refresh = async () => {
    const [turn, began] = [++latest, performance.now()];
    const response = await fetch(location.href, { signal: AbortSignal.timeout(30_000) }).catch(() => undefined);
    const html = await response?.text().catch(() => undefined);
    if (turn !== latest) return;
    if (!response || html === undefined) trouble = "Not up to date: the server cannot be reached";
    else if (response.status === 401) trouble = "Not up to date: you are signed out";
    else if (!response.ok) trouble = `Not up to date: the server answers ${response.status}`;
    else {
      trouble = "";
      receive(html);
      document.dispatchEvent(new Event("reached"));
    }
    show();
    // A page that is slow to make is asked for less often.
    schedule(Math.min(Math.max(PAUSE_MS, 8 * (performance.now() - began)), 15_000));
  };

  document.addEventListener("selectionchange", () => waiting.size > 0 && show());
  addEventListener("focus", () => setTimeout(show));
  document.addEventListener("stale", refresh);
  schedule(PAUSE_MS);
}
