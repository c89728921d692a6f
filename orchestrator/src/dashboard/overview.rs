//! The front page with its batches, and the page of workers and queues.

use askama::Template;
use troupe_protocol::{BatchId, BatchStatus, ThreadId};
use troupe_store::{Backlog, LiveWorker};
use troupe_worker::detached::THREADS_QUEUE;

use super::lineage::Lineage;
use super::links::{Links, encoded};
use super::parts::{Moment, Share, progress, shares_of_status};
use crate::batch::{Activity, Fleet};

pub(super) const BATCHES_A_PAGE: usize = 30;

struct BatchRow {
    status: BatchStatus,
    lineage: Lineage,
    at: Moment,
    shares: Vec<Share>,
    state: &'static str,
}

#[derive(Template)]
#[template(path = "batches.html")]
pub(super) struct BatchesPage {
    links: Links<'static>,
    fleet: Fleet,
    batches: Vec<BatchRow>,
    is_first: bool,
    /// The last batch shown, if others follow it.
    older: Option<BatchId>,
}

impl BatchesPage {
    /// `batches` may hold one more than a page, to show that there are more.
    pub fn new(mut batches: Vec<(BatchStatus, Lineage)>, is_first: bool, fleet: Fleet, paused: &[ThreadId]) -> Self {
        let more = batches.len() > BATCHES_A_PAGE;
        batches.truncate(BATCHES_A_PAGE);
        let older = batches.last().filter(|_| more).map(|(last, _)| last.head.batch_id.clone());
        let row = |(status, lineage): (BatchStatus, Lineage)| {
            let stuck = |entry: &Backlog| entry.queue.batch == status.head.batch_id && !fleet.serves(entry);
            let activity = Activity::among(&fleet, paused, &status.head.batch_id);
            let state = progress(status.done, status.cancelled, fleet.backlog.iter().any(stuck), &activity);
            let shares = shares_of_status(&status, &activity, lineage.is_sabotaged);
            BatchRow { at: status.head.submitted_at.into(), shares, state, status, lineage }
        };
        Self { links: Links::Served, batches: batches.into_iter().map(row).collect(), fleet, is_first, older }
    }
}

#[derive(Template)]
#[template(path = "workers.html")]
pub(super) struct WorkersPage {
    links: Links<'static>,
    fleet: Fleet,
}

impl WorkersPage {
    pub fn new(mut fleet: Fleet) -> Self {
        fleet.workers.sort_by(|one, other| one.id.cmp(&other.id));
        Self { links: Links::Served, fleet }
    }

    fn drain(&self, worker: &LiveWorker) -> String {
        format!("/v1/workers/{}/drain", encoded(worker.id.as_str()))
    }

    fn is_a_batch(&self, entry: &Backlog) -> bool {
        entry.queue.batch.as_str() != THREADS_QUEUE
    }
}
