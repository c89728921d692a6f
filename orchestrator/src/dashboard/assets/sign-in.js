// The server never sees an address's fragment, such as `#step-3`. A browser keeps that of a form's action through the
// redirect that follows, so the page that was asked for opens where its link pointed.
document.addEventListener("submit", ({ target: form }) => {
  if (form instanceof HTMLFormElement) form.action = form.action.split("#")[0] + location.hash;
});
