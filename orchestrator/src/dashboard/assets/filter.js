// In a saved report, does with the address's query what the server does with it for a served page.
{
  const query = new URLSearchParams(location.search);
  const [verdict, cause] = [query.get("verdict") ?? "", query.get("cause") ?? ""];
  const search = /** @type {HTMLInputElement} */ (document.querySelector("input[name=q]"));
  const items = /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("[data-text]"));

  const apply = () => {
    const words = search.value.toLowerCase().split(/\s+/);
    for (const item of items) {
      item.hidden = !(
        [item.dataset.verdict, ""].includes(verdict) &&
        [item.dataset.cause, ""].includes(cause) &&
        words.every((word) => item.dataset.text?.includes(word))
      );
    }
    for (const section of document.querySelectorAll("#causes section")) {
      section.toggleAttribute("hidden", !section.querySelector(".cause:not([hidden])"));
      // The tally is of all the section's causes.
      section.querySelector("h2 small")?.toggleAttribute("hidden", section.querySelector(".cause[hidden]") !== null);
    }
    const listed = document.querySelectorAll("#tests tbody tr:not([hidden])").length;
    document.getElementById("matching")?.replaceChildren(String(listed));
    for (const chip of /** @type {NodeListOf<HTMLAnchorElement>} */ (document.querySelectorAll("#verdicts a"))) {
      const own = new URLSearchParams(chip.search).get("verdict") ?? "";
      chip.search = new URLSearchParams({ verdict: own, q: search.value }).toString();
      chip.ariaCurrent = own === verdict && !cause ? "true" : null;
    }
  };

  search.value = query.get("q") ?? "";
  search.addEventListener("input", () => {
    // In the address, the words are still there after Back or a reload.
    query.set("q", search.value);
    history.replaceState(null, "", `?${query}${location.hash}`);
    apply();
  });
  search.form?.addEventListener("submit", (event) => event.preventDefault());
  apply();
}
