// Sends what is marked `data-post` to the API, then opens what that made or brings this page up to date.
// What is also marked `data-confirm` asks that question first.
{
  const UNREACHABLE = "The server cannot be reached";
  /** The addresses that have not answered yet. A refresh may replace a disabled button meanwhile. @type {Set<string>} */
  const underWay = new Set();
  let wasUnreachable = false;

  /** @param {string} text */
  const say = (text) => document.getElementById("answer")?.replaceChildren(text);

  /** @param {HTMLElement} control @param {object | undefined} body @returns {Promise<string | undefined>} the page to open */
  const send = async (control, body) => {
    const { post: address = "", open } = control.dataset;
    const json = body && { headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
    const response = await fetch(address, { method: "POST", ...json }).catch(() => undefined);
    /** @type {{detail?: string, title?: string, batch_id?: string, thread_id?: string}} */
    const answer = (await response?.json().catch(() => undefined)) ?? {};
    wasUnreachable = !response;
    if (!response) say(UNREACHABLE);
    else if (response.status === 401) say("You are signed out. Reload the page to sign in.");
    else if (!response.ok) say(answer.detail ?? answer.title ?? `The server answers ${response.status}`);
    else if (open === "batch") return `/ui/batches/${answer.batch_id}`;
    else if (open === "thread") return `/ui/threads/${answer.thread_id}`;
    else if (control instanceof HTMLFormElement) {
      control.reset();
      document.dispatchEvent(new Event("sent"));
    }
    document.dispatchEvent(new Event("stale"));
    return undefined;
  };

  /** @param {HTMLElement} control @param {object | undefined} body */
  const post = async (control, body) => {
    const { post: address = "", confirm: question } = control.dataset;
    if (underWay.has(address) || (question && !confirm(question))) return;
    // Not `disabled`, which would take the keyboard's focus away.
    const button = control.querySelector("button") ?? control;
    const release = () => {
      underWay.delete(address);
      button.ariaDisabled = null;
    };
    underWay.add(address);
    button.ariaDisabled = "true";
    say("");
    const page = await send(control, body);
    if (!page) return release();
    // This page takes clicks until the next has loaded, and may be brought back by Back.
    addEventListener("pageshow", release, { once: true });
    location.assign(page);
  };

  document.addEventListener("click", ({ target, detail: clicks }) => {
    // The second half of a double click may land on another button, which has taken the first one's place.
    if (!(target instanceof HTMLButtonElement) || !target.dataset.post || clicks > 1) return;
    void post(target, target.dataset.at === undefined ? undefined : { at: Number(target.dataset.at) });
  });

  document.addEventListener("submit", (event) => {
    if (!(event.target instanceof HTMLFormElement) || !event.target.dataset.post) return;
    event.preventDefault();
    void post(event.target, Object.fromEntries(new FormData(event.target)));
  });

  document.addEventListener("reached", () => {
    if (wasUnreachable) say("The server is back. What you last sent may not have arrived.");
    wasUnreachable = false;
  });
}
