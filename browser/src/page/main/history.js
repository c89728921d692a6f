// Runs in the page's own world of a recorder's tabs. The browser does not say whether a script or a person went back,
// so this tells `../record/listen.js` of the scripts.

(() => {
  const { apply } = Reflect;
  /** @type {[any, string[]][]} */
  const traversals = [[History.prototype, ['back', 'forward', 'go']], [/** @type {any} */ (globalThis).Navigation?.prototype ?? {}, ['back', 'forward', 'traverseTo']]];
  for (const [owner, names] of traversals) {
    for (const name of names.filter((one) => one in owner)) {
      owner[name] = new Proxy(owner[name], {
        apply(original, self, values) {
          document.dispatchEvent(new Event('troupe:traversal'));
          return apply(original, self, values);
        },
      });
    }
  }
})();
