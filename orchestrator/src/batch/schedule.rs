//! Scheduling, written once for all stores: each job's queue, rank and gates.
//!
//! A rank is a time on a clock that only counts work. A new batch starts at the rank that is next to be claimed, and
//! each of its jobs comes one expected duration after the one before. Batches therefore take turns, each getting an
//! equal share of the workers' time, however long they are. Each priority has a band of ranks of its own.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use troupe_protocol::{BatchExtras, BatchSpec, PastRun, Reading, Readings, Role, ThreadId, Unit, encode, history_key};
use troupe_store::{Blob, Job, Queue, Store, StoreError};
use troupe_worker::needs::{USERS, extras_needs, language_need};
use troupe_worker::phrases::Phrasebook;
use troupe_worker::steps::LANGUAGE;
use troupe_worker::template::secrets_named;

use super::extras::extras_blob;
use super::fleet::Fleet;
use super::mail::mail_locks;
use super::marks::quarantine_need;
use super::needs::{abilities_of, added_texts, needs_of, recording_need};
use super::secrets::secret_needs;
use super::skips::skips;

/// In milliseconds of work: 35 years.
const BAND: i64 = 1 << 40;
/// For a test that has no history.
const MILLIS_A_STEP: u64 = 200;
const RUNS_CONSIDERED: usize = 3;

/// Does nothing if a batch with this id is there already. `uploads` are the contents of its units' files.
pub async fn submit(store: &dyn Store, batch: &BatchSpec, uploads: &[Blob]) -> Result<(), StoreError> {
    submit_with(store, batch, uploads, &BatchExtras::default()).await
}

/// As [`submit`], for a batch that has extras.
pub async fn submit_with(
    store: &dyn Store,
    batch: &BatchSpec,
    uploads: &[Blob],
    extras: &BatchExtras,
) -> Result<(), StoreError> {
    let histories = store.history(&history_keys(batch), RUNS_CONSIDERED).await?;
    let fleet = Fleet::read(store).await?;
    let skips = skips(&batch.units, extras);
    let Settled { mut blobs, mut tools, secrets, mail_locks } = read_steps(batch, extras, &skips)?;
    let mut secrets = secret_needs(batch, secrets, uploads, &fleet.workers);
    skips.keys().for_each(|position| secrets[*position].clear());
    let start = start_rank(batch.options.priority, &fleet);
    blobs.extend(extras_blob(&batch.id, extras));
    (0..).zip(&mut tools).for_each(|(position, needs)| needs.extend(extras_needs(&extras.of_unit(position))));
    if let Some(need) = quarantine_need(batch) {
        tools.iter_mut().for_each(|needs| needs.extend([need.clone()]));
    }
    let mut jobs = jobs(batch, tools.into_iter().zip(secrets).collect(), &histories, start);
    for Job { position, unit, .. } in &mut jobs {
        let added = mail_locks.get(&(*position as usize)).into_iter().flatten();
        unit.test.locks.extend(added.filter(|lock| !unit.test.locks.contains(lock)).cloned().collect::<Vec<_>>());
    }
    store.submit(batch, &jobs, &[uploads, &blobs].concat()).await
}

/// What comes of reading a batch's steps.
#[derive(Default)]
struct Settled {
    /// The readings.
    blobs: Vec<Blob>,
    /// What each unit needs of a worker, other than secrets.
    tools: Vec<BTreeSet<String>>,
    /// For each unit, the names of the secrets in its direct steps.
    secrets: Vec<BTreeSet<String>>,
    /// By the position of a unit, the locks on its email addresses.
    mail_locks: BTreeMap<usize, BTreeSet<String>>,
}

/// Settles what each step means.
fn read_steps(batch: &BatchSpec, extras: &BatchExtras, skips: &BTreeMap<usize, String>) -> Result<Settled, StoreError> {
    let (mut book, mut settled) = (Phrasebook::new(&extras.phrases), Settled::default());
    for positions in Readings::blob_ranges(batch.units.len()) {
        let (id, mut readings) = (Readings::blob_id(&batch.id, positions.start), Readings::default());
        for position in positions {
            let Unit { test, settings, setup, .. } = &batch.units[position];
            let (mut tools, mut secrets) = (BTreeSet::new(), BTreeSet::new());
            for (place, (step, reading)) in book.read_in_turn(&test.file, &test.steps).enumerate() {
                let unread = |error| StoreError::Failed(format!("a step of {} cannot be read: {error}", test.file));
                let reading = reading.map_err(unread)?;
                readings.insert(position, place, step, &reading);
                tools.extend(needs_of(step, &reading, settings.recordings).into_iter().chain(language_need(&reading)));
                tools.extend(recording_need(step).into_iter().chain(abilities_of(step, &reading)));
                for lock in mail_locks(&reading, &settings.vars) {
                    settled.mail_locks.entry(position).or_default().insert(lock);
                }
                secrets.extend(added_texts(&reading).iter().flat_map(|text| secrets_named(text, &settings.vars)));
            }
            // A worker that knows of one user would start it from the state of the setup's last.
            let of_setup = setup.and_then(|setup| settled.tools.get(setup as usize));
            tools.extend(of_setup.and_then(|needs| needs.get(USERS)).cloned());
            if let Some(reason) = skips.get(&position) {
                readings.skip(position, reason.clone());
                // A worker that does not look at readings would run it.
                tools = language_need(&Reading::default().in_language(LANGUAGE)).into_iter().collect();
            }
            settled.tools.push(tools);
            settled.secrets.push(secrets);
        }
        settled.blobs.push(Blob { id, bytes: encode(&readings).into_bytes() });
    }
    Ok(settled)
}

pub fn history_keys(batch: &BatchSpec) -> Vec<String> {
    batch.units.iter().map(|unit| history_key(&unit.test.suite, &unit.test.id)).collect()
}

/// A queue that no worker serves does not move, and so says nothing of the present, unless none is served.
fn start_rank(priority: i8, fleet: &Fleet) -> i64 {
    let base = -i64::from(priority) * BAND;
    let next = |must_be_served: bool| {
        let moving = fleet.backlog.iter().filter(|entry| !must_be_served || fleet.serves(entry));
        moving.filter_map(|entry| entry.first_rank).filter(|rank| (base..base + BAND).contains(rank)).min()
    };
    next(true).or_else(|| next(false)).unwrap_or(base)
}

/// Longest first, so that none is left to run alone at the end; tests with no history keep their order, ahead of the
/// others. A gate is numbered after the setup that opens it, or the teardown that waits at it.
/// `needs` are each unit's tools and secrets.
fn jobs(
    batch: &BatchSpec,
    mut needs: Vec<(BTreeSet<String>, Vec<String>)>,
    histories: &[Vec<PastRun>],
    start: i64,
) -> Vec<Job> {
    let usual =
        |runs: &Vec<PastRun>| runs.iter().map(|run| run.duration_ms).sum::<u64>().checked_div(runs.len() as u64);
    let mut order: Vec<_> = (0u32..).zip(&batch.units).zip(histories.iter().map(usual)).collect();
    order.sort_by_key(|((_, unit), usual)| (unit.role != Role::Setup, Reverse(usual.unwrap_or(u64::MAX))));
    let mut clocks: BTreeMap<Queue, i64> = BTreeMap::new();
    let job = |((position, unit), usual): ((u32, &Unit), Option<u64>)| {
        let (tools, secrets) = std::mem::take(&mut needs[position as usize]);
        // Queues that differ only in secrets share a clock, so that secrets change neither the order nor the share.
        let tools = Queue::new(batch.id.clone(), tools);
        let queue = Queue::new(batch.id.clone(), tools.needs.iter().cloned().chain(secrets));
        let expected = usual.unwrap_or(MILLIS_A_STEP * unit.test.steps.len() as u64).clamp(1, 3_600_000);
        let clock = clocks.entry(tools).or_insert(start);
        let rank = std::mem::replace(clock, *clock + expected as i64);
        let (gate, opens) = match unit.role {
            Role::Setup => (None, Some(position)),
            Role::Test => (unit.setup, unit.teardown),
            Role::Teardown => (Some(position), None),
        };
        Job {
            thread: ThreadId::of_attempt(&batch.id, position, 1),
            queue,
            rank,
            gate,
            opens,
            position,
            unit: unit.clone(),
            options: batch.options.clone(),
            retries: 0,
            restarts: 0,
            failed_once: false,
            deadline: batch.deadline(),
        }
    };
    order.into_iter().map(job).collect()
}
