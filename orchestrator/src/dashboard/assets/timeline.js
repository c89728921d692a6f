// Shows one step of a thread at a time. The address's fragment says which, and the keyboard changes it.
{
  const links = () => [.../** @type {NodeListOf<HTMLAnchorElement>} */ (document.querySelectorAll("#steps a"))];
  const firstFailure = () => links().findIndex((link) => "wrong" in link.dataset);
  /** After a message is sent, its step is the one to watch, whatever failed before. */
  let following = false;

  /** With no step named: the first failure, or else the latest step that has begun. */
  const selected = () => {
    const named = links().findIndex((link) => link.hash === location.hash);
    const latest = links().findLastIndex((link) => "begun" in link.dataset);
    return [named, following ? -1 : firstFailure(), latest].find((index) => index >= 0) ?? 0;
  };

  const show = () => {
    const [index, all] = [selected(), links()];
    all.forEach((link, place) => (link.ariaCurrent = place === index ? "step" : null));
    document.querySelectorAll(".panel").forEach((panel, place) => {
      panel.toggleAttribute("hidden", place !== index);
      // The neighbours' pictures are fetched ahead, so that stepping does not flicker.
      if (Math.abs(place - index) <= 1) panel.querySelector("img")?.setAttribute("loading", "eager");
    });
    document.dispatchEvent(new Event("stepped"));
    const [link, list] = [all[index], document.querySelector("#steps ol")];
    if (!link || !list) return;
    const [inner, outer] = [link.getBoundingClientRect(), list.getBoundingClientRect()];
    list.scrollTop += Math.min(inner.top - outer.top, 0) + Math.max(inner.bottom - outer.bottom, 0);
  };

  document.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.target instanceof Element && event.target.closest("input, pre")) return;
    const [next, previous] = [selected() + 1, selected() - 1];
    /** @type {Record<string, number | undefined>} */
    const moves = {
      ArrowDown: next, ArrowRight: next, j: next,
      ArrowUp: previous, ArrowLeft: previous, k: previous,
      Home: 0, End: links().length - 1, f: firstFailure(),
    };
    const link = links()[moves[event.key] ?? -1];
    if (!link) return;
    event.preventDefault();
    // Replaced, so that Back leaves the thread and does not walk through its steps.
    history.replaceState(null, "", link.hash);
    show();
    link.focus({ preventScroll: true });
  });

  document.addEventListener("click", (event) => {
    const link = event.target;
    if (!(link instanceof HTMLAnchorElement) || !("picture" in link.dataset) || event.ctrlKey || event.metaKey) return;
    const picture = link.closest(".panel")?.querySelector(".evidence > figure img");
    if (!(picture instanceof HTMLImageElement)) return;
    event.preventDefault();
    picture.src = link.href;
    picture.closest("a")?.setAttribute("href", link.href);
  });

  document.addEventListener("sent", () => {
    following = true;
    history.replaceState(null, "", location.pathname);
  });
  document.addEventListener("refreshed", show);
  addEventListener("hashchange", show);
  show();
}
