//! An attempt that waits to be run, and the queue that it waits in.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use serde::{Deserialize, Serialize};
use troupe_protocol::{BatchId, BatchOptions, ThreadId, Timestamp, Unit, WorkerId};

/// The most jobs that one script or transaction moves, or tests that it looks up. Others wait for it, renewals too.
pub(crate) const PORTION: usize = 250;

/// The jobs of one batch that need the same things of a worker.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Queue {
    pub batch: BatchId,
    /// Sorted words without commas or slashes, such as `model` and `secret.PASSWORD`.
    pub needs: Vec<String>,
    /// Its jobs are retries of what went wrong on this worker, and are better run by another.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub avoid: Option<WorkerId>,
}

/// Scheduling is decided by whoever makes the job. A store only claims the lowest rank whose locks are free.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Job {
    pub thread: ThreadId,
    pub queue: Queue,
    /// Below 2^53, since Redis keeps it as a float.
    pub rank: i64,
    /// It cannot be claimed until every job that `opens` this gate has finished with no job to follow it.
    pub gate: Option<u32>,
    pub opens: Option<u32>,
    /// The position of `unit` in its batch.
    pub position: u32,
    pub unit: Unit,
    pub options: BatchOptions,
    /// Attempts before this one that were followed by a retry.
    pub retries: u32,
    /// Attempts before this one that were followed by a restart.
    pub restarts: u32,
    /// An attempt before this one failed.
    pub failed_once: bool,
    /// When its batch's time limit is up.
    pub deadline: Option<Timestamp>,
}

impl Queue {
    pub fn new(batch: BatchId, needs: impl IntoIterator<Item = String>) -> Self {
        Self { batch, needs: needs.into_iter().collect::<BTreeSet<_>>().into_iter().collect(), avoid: None }
    }

    pub(crate) fn parse(name: &str) -> Option<Self> {
        let mut parts = name.splitn(3, '/');
        let (batch, needs) = (parts.next()?, parts.next()?);
        let needs = needs.split(',').filter(|need| !need.is_empty()).map(str::to_owned).collect();
        Some(Self { batch: batch.parse().ok()?, needs, avoid: parts.next().map(WorkerId::new) })
    }
}

impl fmt::Display for Queue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.batch, self.needs.join(","))?;
        self.avoid.iter().try_for_each(|worker| write!(f, "/{worker}"))
    }
}

/// For each gate, how many of `jobs` must finish to open it.
pub(crate) fn gate_counts(jobs: &[Job]) -> BTreeMap<u32, u32> {
    let mut counts = BTreeMap::new();
    jobs.iter().filter_map(|job| job.opens).for_each(|gate| *counts.entry(gate).or_default() += 1);
    counts
}

/// The name under which a batch's blobs lie among those of threads. No thread's id has a slash.
pub(crate) fn batch_owner(batch: &str) -> String {
    format!("{batch}/")
}
