// What `live/page_script.rs` defines ahead of these files.

/** See `spoiled_occurrence_pattern` in the protocol crate. */
declare const SPOILED_OCCURRENCE: RegExp;

/** Sends a message to the recorder. Only a recorder's tabs have it, and only in our world: see `cdp/person.rs`. */
declare function troupeRecorder(message: string): void;
