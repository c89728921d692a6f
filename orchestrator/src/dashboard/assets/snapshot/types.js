// What `protocol/src/trace/` stores, and what the thread's page and the frame of a snapshot say to each other. The
// files of this folder run as one script in that frame, which is sandboxed and has an origin of its own.

/**
 * @typedef {object} TracedNode
 * @property {number} d its depth
 * @property {string} [t] its tag
 * @property {string} [n] its namespace
 * @property {[string, string][]} [a] its attributes
 * @property {string} [x] its text
 * @property {string} [value]
 * @property {string[]} [states]
 * @property {[number, number]} [scroll]
 * @property {string[]} [sheets]
 * @property {number} [frame]
 * @property {string} [words]
 */
/**
 * @typedef {{url: string, width: number, height: number, scroll?: [number, number], quirks?: boolean, dark?: boolean, nodes: TracedNode[]}} TracedDocument
 * @typedef {{documents: TracedDocument[], assets?: Record<string, {blob: string, media_type: string}>, left_out?: string[]}} PageSnapshot
 * @typedef {{document: number, node: number}} NodePlace
 */
/**
 * What a frame is sent once it is ready.
 * @typedef {object} Drawing
 * @property {TracedDocument[]} documents
 * @property {number} shown which of them this frame shows
 * @property {Map<string, string>} sheets by blob
 * @property {Map<string, Blob>} assets by key
 * @property {NodePlace} [target]
 */
/**
 * @typedef {{words: string, isProved: boolean}} Pointed
 * @typedef {{kind: "ready" | "escape" | "failed"} | {kind: "drawn", target?: {x: number, y: number}} | {kind: "pointed" | "picked", at: Pointed | null}} FrameMessage
 */

/** @param {FrameMessage} message */
function tellParent(message) {
  // A report that is opened from disk has no origin to name.
  parent.postMessage(message, "*");
}
