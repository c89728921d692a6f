//! Where a batch or a thread came from: a rerun's batch, an audit, a fork's original.

use troupe_protocol::{BatchExtras, BatchId, Event, EventBody, ResumeCause, ThreadId, ThreadState, Timestamp, decode};

use crate::batch::Source;

/// Of a batch.
#[derive(Clone, Default)]
pub(super) struct Lineage {
    pub rerun_of: Option<BatchId>,
    pub is_of_audit: bool,
    /// Each of its tests has a sabotage, and so is meant to fail.
    pub is_sabotaged: bool,
}

impl Lineage {
    /// A page is drawn even where this cannot be read, as through a server.
    pub async fn read(source: &dyn Source, batch: &BatchId) -> Self {
        let stored = source.blob(&ThreadId::of_attempt(batch, 0, 1), &BatchExtras::blob_id(batch)).await;
        let extras =
            stored.ok().flatten().and_then(|bytes| decode::<BatchExtras>(&String::from_utf8_lossy(&bytes)).ok());
        let BatchExtras { rerun_of, audited, sabotages, .. } = extras.unwrap_or_default();
        Self { rerun_of, is_of_audit: audited, is_sabotaged: !sabotages.is_empty() }
    }

    /// What sets the batch apart from a night's run of the same suites.
    pub fn tag(&self) -> Option<&'static str> {
        match self {
            Self { is_sabotaged: true, .. } => Some("audit: meant to fail"),
            Self { is_of_audit: true, .. } => Some("audit: baseline"),
            Self { rerun_of: Some(_), .. } => Some("rerun"),
            _ => None,
        }
    }
}

pub(super) struct Fork {
    pub original: ThreadId,
    pub at: Timestamp,
    /// The number of the step that it went on from.
    pub step: usize,
    /// The part of its thread's time that is the original's.
    pub copied_ms: u64,
}

impl Fork {
    /// The latest, in a fork of a fork.
    pub fn of(events: &[Event]) -> Option<Self> {
        events.iter().enumerate().rev().find_map(|(place, event)| {
            let EventBody::Resumed(resumed) = &event.body else { return None };
            let ResumeCause::Forked { from } = &resumed.cause else { return None };
            let copied = ThreadState::fold(&events[..place]);
            let step = copied.begun_steps().len().max(1);
            Some(Self { original: from.clone(), at: event.at, step, copied_ms: copied.duration_ms })
        })
    }
}
