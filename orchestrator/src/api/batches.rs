//! The operations on batches.

use std::time::Duration;

use actix_web::http::StatusCode;
use troupe_protocol::{BatchId, BatchResults, BatchSpec, BatchStatus, BlobId};
use troupe_store::{Store, StoreError};
use troupe_worker::needs::needed_secret;

use super::bodies::{Accepted, AttemptPage, Batch, BatchPage, BatchProgress, CheckedProgress, WaitingFor};
use super::call::{Answer, Answered, Call};
use super::limits::{MAX_KEY_BYTES, MAX_PROBLEMS};
use super::refusal::Refusal;
use super::rerun::current_rerun;
use super::submission::{Ready, Submission};
use crate::batch::{
    self, Activity, Standing, explain_unserved, failures_of, standing, stored_extras, stored_uploads, unserved,
};
use crate::report::write_junit;
use crate::suite::Problem;

pub(super) const XML: &str = "application/xml";
/// Giving thousands of waiting tests their verdict takes longer, and goes on after the answer.
const CANCEL_WAIT: Duration = Duration::from_secs(5);

/// What a rerun, or a request with an `Idempotency-Key`, is known by. Both parts are in the store, so any server knows it.
struct Keyed {
    batch: BatchId,
    digest: String,
}

impl Keyed {
    fn of(call: &Call, request: &[u8]) -> Result<Option<Self>, Refusal> {
        let Some(key) = call.header("Idempotency-Key")? else { return Ok(None) };
        if !(1..=MAX_KEY_BYTES).contains(&key.len()) {
            return Err(Refusal::malformed(format!("Idempotency-Key must have 1 to {MAX_KEY_BYTES} characters")));
        }
        let batch = BlobId::of(key.as_bytes()).as_str()[..32].parse().map_err(Refusal::internal)?;
        Ok(Some(Self { batch, digest: BlobId::of(request).to_string() }))
    }

    /// Whether this request has made its batch. Another with the same key is refused.
    async fn is_stored(&self, store: &dyn Store) -> Result<bool, Refusal> {
        match store.batch(&self.batch).await? {
            Some(stored) if stored.request.as_ref() != Some(&self.digest) => Err(Refusal::new(
                StatusCode::CONFLICT,
                format!("this Idempotency-Key was used with another request, which made batch {}", self.batch),
            )),
            stored => Ok(stored.is_some()),
        }
    }
}

/// Queues `batch`, which is not even made where the request repeats an earlier one.
async fn accept(call: &Call, keyed: Option<Keyed>, batch: impl Future<Output = Result<Ready, Refusal>>) -> Answered {
    let store = call.store();
    let accepted = |batch_id, warnings| Answer::json(StatusCode::ACCEPTED, &Accepted { batch_id, warnings });
    if let Some(keyed) = &keyed
        && keyed.is_stored(store).await?
    {
        return accepted(keyed.batch.clone(), Vec::new());
    }
    let Ready { mut batch, uploads, extras, mut warnings } = batch.await?;
    if let Some(keyed) = &keyed {
        (batch.id, batch.request) = (keyed.batch.clone(), Some(keyed.digest.clone()));
    }
    let _turn = call.service.admission.turn_to_store(batch.units.len()).await?;
    batch::submit_with(store, &batch, &uploads, &extras).await?;
    // Of two requests that race with one key, the store keeps the first.
    if let Some(keyed) = &keyed
        && store.status(&batch.id).await?.is_some_and(|stored| stored.head.submitted_at != batch.submitted_at)
    {
        keyed.is_stored(store).await?;
    }
    tracing::info!(batch = %batch.id, units = batch.units.len(), "batch accepted");
    // The batch is stored, so a store that fails now must not turn the answer into a refusal.
    warnings.splice(..0, missing_secrets(store, &batch.id).await.unwrap_or_default());
    warnings.truncate(MAX_PROBLEMS);
    accepted(batch.id, warnings)
}

/// A warning if workers are live and lack a secret of the batch. A fleet that is scaled to zero earns none.
async fn missing_secrets(store: &dyn Store, batch: &BatchId) -> Result<Option<Problem>, StoreError> {
    let needs = unserved(store, batch).await?.unwrap_or_default();
    let lacks_one = needs.iter().any(|need| needed_secret(need).is_some()) && !store.workers().await?.is_empty();
    Ok(lacks_one.then(|| Problem::new("workers", None, explain_unserved(&needs))))
}

pub(super) async fn submit(call: Call) -> Answered {
    let keyed = Keyed::of(&call, &call.body)?;
    accept(&call, keyed, async { call.json::<Submission>()?.into_batch(&call.service.host).await }).await
}

pub(super) async fn rerun(call: Call) -> Answered {
    let id: BatchId = call.path("batch_id")?;
    let failures = async {
        let (batch, results) = read(&call).await?;
        let mut extras = stored_extras(call.store(), &id).await?;
        extras.rerun_of = Some(id.clone());
        if extras.audited {
            return Err(Refusal::new(
                StatusCode::CONFLICT,
                format!("batch {id} is part of an audit: run `troupe audit` again"),
            ));
        }
        let batch =
            Some(failures_of(&batch, &results)).filter(|failures| !failures.units.is_empty()).ok_or_else(|| {
                Refusal::new(StatusCode::CONFLICT, format!("no test of batch {id} has the verdict failed or error"))
            })?;
        Ok(Ready { uploads: stored_uploads(call.store(), &id, &batch).await?, batch, extras, warnings: Vec::new() })
    };
    let request = format!("rerun {id}").into_bytes();
    let keyed = match Keyed::of(&call, &request)? {
        Some(keyed) => keyed,
        None => Keyed { batch: current_rerun(call.store(), &id).await?, digest: BlobId::of(&request).to_string() },
    };
    accept(&call, Some(keyed), failures).await
}

pub(super) async fn list(call: Call) -> Answered {
    let after: Option<BatchId> = call.query("after")?.map(str::parse).transpose().map_err(Refusal::malformed)?;
    let limit = call.limit()?;
    let mut batches = call.store().batches(after.as_ref(), limit + 1).await?;
    let next = (batches.len() > limit).then(|| batches[limit - 1].head.batch_id.clone());
    batches.truncate(limit);
    Answer::json(StatusCode::OK, &BatchPage { batches, next })
}

fn missing(id: &BatchId) -> Refusal {
    Refusal::not_found(format!("batch {id}"))
}

async fn find(call: &Call) -> Result<BatchSpec, Refusal> {
    let id = call.path("batch_id")?;
    call.store().batch(&id).await?.ok_or_else(|| missing(&id))
}

async fn read(call: &Call) -> Result<(BatchSpec, BatchResults), Refusal> {
    let batch = find(call).await?;
    let results = BatchResults::new(&batch, &call.store().attempts(&batch.id, 0).await?);
    Ok((batch, results))
}

impl WaitingFor {
    async fn of(store: &dyn Store, batch: &BatchId) -> Result<Option<Self>, StoreError> {
        Ok(unserved(store, batch).await?.map(|needs| Self { needs }))
    }
}

impl BatchProgress {
    /// None for an unknown batch.
    pub async fn read(store: &dyn Store, id: &BatchId) -> Result<Option<Self>, StoreError> {
        let Some(status) = store.status(id).await? else { return Ok(None) };
        Ok(Some(Self { status, waiting_for: WaitingFor::of(store, id).await? }))
    }
}

async fn progress(call: &Call) -> Result<BatchProgress, Refusal> {
    let id = call.path("batch_id")?;
    BatchProgress::read(call.store(), &id).await?.ok_or_else(|| missing(&id))
}

pub(super) async fn results(call: Call) -> Answered {
    let (batch, results) = read(&call).await?;
    let waiting_for = WaitingFor::of(call.store(), &batch.id).await?;
    // Results are worth more than an error about the rest.
    let rerun_of = stored_extras(call.store(), &batch.id).await.ok().and_then(|extras| extras.rerun_of);
    Answer::json(StatusCode::OK, &Batch { results, rerun_of, waiting_for })
}

pub(super) async fn status(call: Call) -> Answered {
    let progress = progress(&call).await?;
    let BatchStatus { head, done, .. } = &progress.status;
    let stranded = !done && standing(call.store(), &head.batch_id).await? == Standing::Stranded;
    let activity = if *done { Activity::default() } else { Activity::read(call.store(), &head.batch_id).await? };
    Answer::json(StatusCode::OK, &CheckedProgress { progress, activity, stranded })
}

pub(super) async fn spec(call: Call) -> Answered {
    Answer::json(StatusCode::OK, &find(&call).await?)
}

pub(super) async fn attempts(call: Call) -> Answered {
    let (id, from, limit) = (call.path("batch_id")?, call.start()?, call.limit()?);
    call.store().status(&id).await?.ok_or_else(|| missing(&id))?;
    let mut attempts = call.store().attempts(&id, from as usize).await?;
    let next = (attempts.len() > limit).then_some(from + limit as u64);
    attempts.truncate(limit);
    Answer::json(StatusCode::OK, &AttemptPage { attempts, next })
}

pub(super) async fn junit(call: Call) -> Answered {
    let mut xml = Vec::new();
    write_junit(&read(&call).await?.1, &mut xml).map_err(Refusal::internal)?;
    Answer::bytes(XML, xml)
}

pub(super) async fn cancel(call: Call) -> Answered {
    let status = progress(&call).await?.status;
    if !status.done {
        let (host, id) = (call.service.host.clone(), status.head.batch_id);
        // Once it is marked, workers finish the job should this server die.
        host.store.cancel(&id).await?;
        tracing::info!(batch = %id, "batch cancelled");
        let sweep = tokio::spawn(async move {
            if let Err(error) = batch::cancel(&host, &id).await {
                tracing::warn!(batch = %id, "the rest of the cancelling is left to the workers: {error}");
            }
        });
        let _ = tokio::time::timeout(CANCEL_WAIT, sweep).await;
    }
    Answer::json(StatusCode::ACCEPTED, &progress(&call).await?)
}
