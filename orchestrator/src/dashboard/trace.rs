//! Which blobs a thread's trace has, and how a saved report holds them. The page reads them itself, a step at a time.

use std::collections::{BTreeMap, HashSet};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use troupe_protocol::{BlobId, Details, Event, EventBody, decode};

use super::links::Links;
use super::timeline::StepView;

/// Every blob of a trace begins so.
const GZIP_SIGNATURE: [u8; 2] = [0x1f, 0x8b];

#[derive(Default)]
pub(super) struct Traces {
    /// By the position of the step's message.
    steps: BTreeMap<u64, BlobId>,
    /// Those, and all that they name.
    blobs: HashSet<BlobId>,
}

impl Traces {
    /// `stored` has the text of each of `events`. An imported log could name saved cookies as a part of its trace.
    pub fn new(events: &[Event], stored: &[String]) -> Self {
        let mut traces = Self::default();
        for (event, line) in events.iter().zip(stored) {
            if matches!(event.body, EventBody::StepEnded(_) | EventBody::Verdict(_))
                && let Some(link) = decode::<Details>(line).ok().and_then(|details| details.trace)
            {
                traces.blobs.extend(link.blobs().cloned());
                traces.steps.extend(link.steps);
            }
        }
        for credentials in events.iter().filter_map(Event::credential_blob) {
            traces.blobs.remove(credentials);
        }
        traces
    }

    pub fn blobs(&self) -> &HashSet<BlobId> {
        &self.blobs
    }

    pub fn of_step(&self, step: &StepView, links: &Links) -> Option<&BlobId> {
        self.steps.get(&step.seq?).filter(|blob| self.blobs.contains(blob) && links.has_trace_blob(blob))
    }
}

/// The name and text of its file, or none for what is no part of a trace. A page from disk may fetch no file, but may
/// run one.
pub(super) fn saved_blob(id: &BlobId, bytes: &[u8]) -> Option<(String, String)> {
    let text = || format!("document.currentScript.dataset.packed = \"{}\";\n", STANDARD.encode(bytes));
    bytes.starts_with(&GZIP_SIGNATURE).then(|| (format!("{id}.trace.js"), text()))
}
