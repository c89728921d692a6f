// Draws the one document that the page around this frame sends. A frame within it runs this same script.

/** Of a snapshot's documents, so many are drawn. */
const MOST_DOCUMENTS = 50;
const OWN_SOURCE = `<!doctype html>${document.documentElement.outerHTML}`;

/** Each has one owner, in an earlier document, so no snapshot makes frames without end. @param {TracedDocument[]} documents */
function frameOwners(documents) {
  /** @type {Map<number, NodePlace>} */
  const owners = new Map();
  documents.slice(0, MOST_DOCUMENTS).forEach(({ nodes }, holder) => {
    nodes.forEach(({ frame = 0 }, node) => {
      if (frame > holder && frame < MOST_DOCUMENTS && !owners.has(frame)) owners.set(frame, { document: holder, node });
    });
  });
  return owners;
}

/** @param {HTMLIFrameElement} frame @param {Drawing} drawing */
function drawInFrame(frame, drawing) {
  addEventListener("message", (/** @type {MessageEvent<FrameMessage>} */ { source, data }) => {
    if (source !== frame.contentWindow) return;
    if (data.kind === "ready") frame.contentWindow?.postMessage(drawing, "*");
    else if (["pointed", "picked", "escape"].includes(data.kind)) tellParent(data);
  });
  frame.sandbox.add("allow-scripts");
  frame.srcdoc = OWN_SOURCE;
}

/** The page can be read, scrolled and selected, and not changed or left. */
function holdStill() {
  for (const type of ["click", "auxclick", "submit", "beforeinput", "dragstart", "drop"]) {
    addEventListener(type, (event) => event.preventDefault(), true);
  }
  addEventListener("keydown", (event) => {
    if (event.key !== "Escape") return;
    event.preventDefault();
    tellParent({ kind: "escape" });
  }, true);
}

/** What faded or slid in would begin again. @param {Built} built */
function finishAnimations({ roots }) {
  for (const animation of roots.flatMap((root) => root.getAnimations())) {
    if (Number.isFinite(animation.effect?.getComputedTiming().endTime)) animation.finish();
  }
}

/** @param {Drawing} drawing */
async function draw(drawing) {
  const { nodes, quirks, scroll: [left, top] = [0, 0] } = drawing.documents[drawing.shown];
  if (quirks) {
    // With no doctype this time. The content security policy stays.
    document.open();
    document.close();
  }
  holdStill();
  for (const [key, blob] of drawing.assets) assetAddresses.set(key, URL.createObjectURL(blob));
  const tree = new DocumentFragment();
  const built = buildNodes(nodes, drawing.sheets, tree);
  const elements = [...built.elements];

  const owners = frameOwners(drawing.documents);
  for (const [shown, owner] of owners) {
    const frame = owner.document === drawing.shown && built.elements.get(owner.node);
    if (frame instanceof HTMLIFrameElement) drawInFrame(frame, { ...drawing, shown });
  }
  document.documentElement.replaceWith(tree.firstElementChild ?? document.createElement("html"));
  for (const [position, element] of elements) if (element.isConnected) restoreState(element, nodes[position]);

  // The target, or the frame that it is in.
  let place = drawing.target;
  while (place && place.document !== drawing.shown) place = owners.get(place.document);
  const target = place && built.elements.get(place.node);
  const placeMarks = startMarking(built, nodes, place === drawing.target ? target : undefined);
  const arrange = () => {
    finishAnimations(built);
    for (const [position, element] of elements) {
      const [x, y] = nodes[position].scroll ?? [];
      if (x || y) Reflect.apply(Element.prototype.scrollTo, element, [{ left: x, top: y, behavior: "instant" }]);
    }
    scrollTo({ left, top, behavior: "instant" });
    if (target) bringIntoView(target);
    placeMarks();
  };
  arrange();
  const loading = elements.flatMap(([position, element]) => {
    if (element instanceof SVGUseElement) return [copyIcon(element, nodes[position], drawing.assets)];
    if (!(element instanceof HTMLImageElement) || element.complete) return [];
    return [new Promise((done) => ["load", "error"].forEach((type) => element.addEventListener(type, done)))];
  });
  await Promise.allSettled([...loading, document.fonts.ready]);
  arrange();
  // A frame that is out of sight may be given its size late.
  addEventListener("resize", arrange);
  const box = target && boxOf(target);
  tellParent({ kind: "drawn", target: box && { x: box.left + box.width / 2, y: box.top + box.height / 2 } });
}

if (parent !== window) {
  addEventListener("message", function receive({ source, data }) {
    if (source !== parent) return;
    removeEventListener("message", receive);
    draw(data).catch(() => tellParent({ kind: "failed" }));
  });
  tellParent({ kind: "ready" });
}
