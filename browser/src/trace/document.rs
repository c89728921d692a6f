//! A tab's documents as `page/trace/` reads them.

use std::collections::HashMap;
use std::sync::Arc;

use serde::Deserialize;
use troupe_protocol::{NodePlace, TracedDocument};

use crate::find::Naming;

#[derive(Debug, Default)]
#[non_exhaustive]
pub struct PageReading {
    /// Each with the id of its frame. The tab's own comes first. One that has not changed is the same `Arc` as before.
    pub documents: Vec<(String, Arc<DocumentCopy>)>,
    /// By key. One that was too large to be read is missing.
    pub sheets: HashMap<String, Arc<SheetCopy>>,
    pub target: Option<NodePlace>,
    /// How many frames are past the limit.
    pub frames_left_out: usize,
}

/// Each `usize` is a position among its nodes, which have no `sheets`, `frame` or `words` yet.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct DocumentCopy {
    pub document: TracedDocument,
    /// What its addresses are relative to.
    pub base: String,
    /// Its last nodes are past a limit.
    pub is_cut: bool,
    /// The keys of its sheets.
    pub sheets: Vec<(usize, String)>,
    /// The ids of its frames.
    pub frames: Vec<(usize, String)>,
    /// The texts that show, in the order in which they do.
    pub drawn: Vec<usize>,
    pub names: Vec<(usize, Naming)>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct SheetCopy {
    /// Equal for equal sheets.
    pub key: String,
    /// What its addresses are relative to.
    pub base: String,
    /// The media query under which it applies, or nothing.
    pub media: String,
    pub text: String,
    /// `text` is missing or lacks something, and the file at `base` is better.
    pub needs_source: bool,
}
