// Reads a trace's blobs as they are needed. The files of this folder are served as one script, `trace.js`.

/**
 * @typedef {{at: string, method: string, url: string, status?: number, failure?: string, duration_ms?: number, write?: boolean, mocked?: boolean, sent_by_step?: boolean}} TracedRequest
 * @typedef {{at: string, level: string, text: string}} ConsoleLine
 * @typedef {{before?: string, after?: string, target?: NodePlace, target_after?: NodePlace, requests?: TracedRequest[], console?: ConsoleLine[], left_out?: string[]}} StepTrace
 */

const FORMAT_VERSION = 1;
/** More than is ever stored for one page, so only a trace from elsewhere can pass it. */
const LARGEST_UNPACKED = 64 << 20;
const MOST_PARTS = 2000;
/** Where a served page's blobs are. A saved page has them beside it. */
const BLOBS_ADDRESS = document.currentScript?.dataset.blobs;

/** @type {Map<string, Promise<Blob>>} still packed */
const fetchedBlobs = new Map();

/** A page from disk may fetch no file, but may run one: see `saved_blob` in `trace.rs`. @param {string} id @returns {Promise<Blob>} */
function readSavedBlob(id) {
  return new Promise((resolve, reject) => {
    const script = Object.assign(document.createElement("script"), { src: `${id}.trace.js` });
    const end = () => {
      script.remove();
      const { packed } = script.dataset;
      if (packed) resolve(new Blob([Uint8Array.from(atob(packed), (byte) => byte.charCodeAt(0))]));
      else reject(new Error("a file of it is missing from this report"));
    };
    for (const type of ["load", "error"]) script.addEventListener(type, end);
    document.head.append(script);
  });
}

/** @param {string} id @returns {Promise<Blob>} */
async function fetchBlob(id) {
  if (!/^\w{1,128}$/.test(id)) throw new Error("it is damaged");
  if (!BLOBS_ADDRESS) return readSavedBlob(id);
  const response = await fetch(BLOBS_ADDRESS + id).catch(() => undefined);
  if (!response?.ok) throw new Error(response ? `the server answers ${response.status}` : "the server did not answer");
  return response.blob();
}

/** @param {string} id @param {{bytes: number}} room what is left for the page that it is part of @returns {Promise<Blob>} */
async function unpackBlob(id, room = { bytes: LARGEST_UNPACKED }) {
  const packed = fetchedBlobs.get(id) ?? fetchBlob(id);
  fetchedBlobs.set(id, packed);
  // What failed is asked for again the next time.
  packed.catch(() => fetchedBlobs.delete(id));
  const reader = (await packed).stream().pipeThrough(new DecompressionStream("gzip")).getReader();
  const chunks = [];
  for (;;) {
    const { value } = await reader.read().catch(() => Promise.reject(new Error("it is damaged")));
    if (!value) return new Blob(chunks);
    if ((room.bytes -= value.length) < 0) throw new Error(`it unpacks to over ${LARGEST_UNPACKED >> 20} MB`);
    chunks.push(value);
  }
}

/** @param {string} id of a step's trace or a snapshot */
async function readJsonBlob(id) {
  const value = JSON.parse(await (await unpackBlob(id)).text());
  if (value.v > FORMAT_VERSION) throw new Error(`it has format version ${value.v}, and needs a newer Troupe`);
  return value;
}

/** @param {string} id of a snapshot @returns {Promise<{drawing: Drawing, leftOut: string[]}>} */
async function readSnapshot(id) {
  const { documents, assets = {}, left_out: leftOut = [] } = /** @type {PageSnapshot} */ (await readJsonBlob(id));
  if (!documents?.length) throw new Error("it is damaged");
  /** @type {Drawing} */
  const drawing = { documents, shown: 0, sheets: new Map(), assets: new Map() };
  const room = { bytes: LARGEST_UNPACKED };
  const sheets = new Set(documents.flatMap(({ nodes }) => nodes.flatMap((node) => node.sheets ?? [])));
  const parts = [
    ...[...sheets].map((blob) => async () => drawing.sheets.set(blob, await (await unpackBlob(blob, room)).text())),
    ...Object.entries(assets).map(([key, { blob, media_type: type }]) => async () => {
      // A browser tells other pictures, and fonts, by their bytes.
      const known = /^image\/svg\+xml\b/i.test(type) ? "image/svg+xml" : "application/octet-stream";
      return drawing.assets.set(key, new Blob([await unpackBlob(blob, room)], { type: known }));
    }),
  ];
  const outcomes = await Promise.allSettled(parts.slice(0, MOST_PARTS).map((read) => read()));
  const missing = parts.length - outcomes.filter(({ status }) => status === "fulfilled").length;
  return { drawing, leftOut: missing ? [...leftOut, `${missing} of its style sheets, pictures and fonts cannot be read.`] : leftOut };
}
