//! Whole threads at rest: exporting, importing, forking, pausing and stopping them.

use std::collections::BTreeMap;
use std::time::Duration;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use troupe_protocol::{
    BlobId, Event, EventBody, FORMAT_VERSION, FormatError, Record, ResumeCause, Resumed, Status, ThreadId, Timestamp,
    Verdict, decode, encode,
};
use troupe_store::{Blob, Store, retry_while_unavailable};

use crate::journal::read_log;
use crate::lease::acquire;
use crate::needs::PAUSE;
use crate::thread::Thread;
use crate::{ConversationError, Host};

type Result<T> = std::result::Result<T, ConversationError>;

#[derive(Serialize, Deserialize)]
struct Export {
    v: u32,
    thread_id: ThreadId,
    /// Byte for byte as stored.
    events: Vec<Box<RawValue>>,
    /// In Base64.
    blobs: BTreeMap<BlobId, String>,
}

async fn must_exist(store: &dyn Store, thread: &ThreadId) -> Result<()> {
    retry_while_unavailable(|| store.thread(thread))
        .await?
        .map(drop)
        .ok_or_else(|| ConversationError::NotFound(thread.clone()))
}

fn decode_whole(thread: &ThreadId, stored: &[String]) -> Result<Vec<Event>> {
    match Event::decode_log(stored) {
        (events, None) => Ok(events),
        (_, Some(cause)) => Err(ConversationError::Log { thread: thread.clone(), cause }),
    }
}

fn trace_blobs(stored: &[String]) -> Vec<BlobId> {
    let links = Record::decode_log(stored).unwrap_or_default().into_iter().filter_map(|record| record.details.trace);
    links.flat_map(|link| link.blobs().cloned().collect::<Vec<_>>()).collect()
}

async fn blobs_of(
    store: &dyn Store,
    thread: &ThreadId,
    (events, stored): (&[Event], &[String]),
    credentials: bool,
) -> Result<BTreeMap<BlobId, Vec<u8>>> {
    let mut blobs = BTreeMap::new();
    let mut ids = trace_blobs(stored);
    for event in events {
        ids.extend(event.open_blobs().into_iter().chain(event.credential_blob().filter(|_| credentials)).cloned());
    }
    for id in &ids {
        if !blobs.contains_key(id) {
            blobs.extend(retry_while_unavailable(|| store.blob(thread, id)).await?.map(|bytes| (id.clone(), bytes)));
        }
    }
    Ok(blobs)
}

/// The thread and its blobs as one JSON document. Saved cookies and storage go in only with `credentials`.
pub async fn export(store: &dyn Store, thread: &ThreadId, credentials: bool) -> Result<String> {
    must_exist(store, thread).await?;
    let stored = retry_while_unavailable(|| store.events(thread, 0)).await?;
    let events = decode_whole(thread, &stored)?;
    let blobs = blobs_of(store, thread, (&events, &stored), credentials).await?;
    let export = Export {
        v: FORMAT_VERSION,
        thread_id: thread.clone(),
        events: stored.into_iter().filter_map(|event| RawValue::from_string(event).ok()).collect(),
        blobs: blobs.into_iter().map(|(id, bytes)| (id, STANDARD.encode(bytes))).collect(),
    };
    serde_json::to_string_pretty(&export).map_err(|error| ConversationError::BadInput(error.to_string()))
}

/// Stores an export, whole or not at all, under its own id or as `thread`.
pub async fn import(host: &Host, json: &str, thread: Option<ThreadId>) -> Result<ThreadId> {
    let bad = |cause: FormatError| ConversationError::BadInput(format!("the export {cause}"));
    let export: Export = decode(json.trim_start_matches('\u{feff}')).map_err(bad)?;
    // One line each, also if the file has been through a formatter.
    let one_line = |event: &RawValue| match event.get() {
        text if text.contains('\n') => serde_json::from_str::<serde_json::Value>(text).unwrap_or_default().to_string(),
        text => text.to_owned(),
    };
    let events: Vec<String> = export.events.iter().map(|event| one_line(event)).collect();
    match Event::decode_log(&events) {
        (_, Some(cause)) => return Err(ConversationError::BadInput(format!("in the export, {cause}"))),
        (read, None) if read.is_empty() => {
            return Err(ConversationError::BadInput("the export has no events".to_owned()));
        }
        _ => {}
    }
    let intact = |(id, base64): (BlobId, String)| {
        let blob = STANDARD.decode(base64).ok().map(Blob::new).filter(|blob| blob.id == id);
        blob.ok_or_else(|| bad(FormatError::Damaged(format!("blob {id} does not match its hash"))))
    };
    let blobs: Vec<Blob> = export.blobs.into_iter().map(intact).collect::<Result<_>>()?;
    let thread = thread.unwrap_or(export.thread_id);
    create(host, &thread, &events, &blobs).await.map(|()| thread)
}

/// A new thread with the events of `original` up to and including `at`. It belongs to no batch.
pub async fn fork(host: &Host, original: &ThreadId, at: u64, thread: Option<ThreadId>) -> Result<ThreadId> {
    let store = host.store.as_ref();
    must_exist(store, original).await?;
    let mut stored = retry_while_unavailable(|| store.events(original, 0)).await?;
    if at >= stored.len() as u64 {
        return Err(ConversationError::BadInput(format!(
            "thread {original} has {} events, so none is at {at}",
            stored.len()
        )));
    }
    // An observation and its checkpoint are one append, and the page cannot be rebuilt from half of it. Nor can a
    // test begin without the files and the state that follow its start.
    let body = |seq: u64| Some(decode::<Event>(stored.get(seq as usize)?).ok()?.body);
    let most = match body(at) {
        Some(EventBody::Observation(_)) => 1,
        // One for each user that the setup signed in.
        Some(EventBody::Started(_)) => troupe_protocol::MOST_USERS,
        _ => 0,
    };
    let checkpoints =
        (at + 1..).take(most).take_while(|seq| matches!(body(*seq), Some(EventBody::Checkpoint(_)))).count();
    stored.truncate(at as usize + 1 + checkpoints);
    let events = decode_whole(original, &stored)?;
    let resumed = Resumed {
        worker: host.id.clone(),
        cause: ResumeCause::Forked { from: original.clone() },
        agent: None,
        settings: None,
    };
    stored.push(encode(&Event { seq: events.len() as u64, at: Timestamp::now(), body: EventBody::Resumed(resumed) }));
    let blobs: Vec<Blob> =
        blobs_of(store, original, (&events, &stored), true).await?.into_values().map(Blob::new).collect();
    let thread = thread.unwrap_or_else(ThreadId::generate);
    create(host, &thread, &stored, &blobs).await.map(|()| thread)
}

async fn create(host: &Host, thread: &ThreadId, events: &[String], blobs: &[Blob]) -> Result<()> {
    if retry_while_unavailable(|| host.store.thread(thread)).await?.is_some() {
        return Err(ConversationError::Exists(thread.clone()));
    }
    let lease = acquire(host, thread).await?.lease;
    let appended = retry_while_unavailable(|| host.store.append(&lease, 0, events, blobs)).await;
    retry_while_unavailable(|| host.store.release(&lease)).await?;
    Ok(appended?)
}

/// Has the thread's holder let go of it, and keeps workers from it until it is resumed or stopped. Returns when nobody
/// holds it, and whether it is paused: one that has no steps left by then, or was resumed meanwhile, is not.
pub async fn pause(host: &Host, thread: &ThreadId) -> Result<bool> {
    let store = host.store.as_ref();
    must_exist(store, thread).await?;
    let mut has_asked = false;
    loop {
        let is_paused = retry_while_unavailable(|| store.paused()).await?.contains(thread);
        let info = retry_while_unavailable(|| store.thread(thread)).await?;
        let (is_queued, holder) = info.map(|info| (info.has_job, info.holder)).unwrap_or_default();
        let status = Thread::fold(&read_log(store, thread).await?).status;
        if status != Status::Running && !(status == Status::Queued && is_queued) {
            return Ok(retry_while_unavailable(|| store.unpause(thread)).await.map(|()| false)?);
        }
        let workers = retry_while_unavailable(|| store.workers()).await?;
        let worker = workers.into_iter().find(|worker| Some(&worker.id) == holder.as_ref());
        if let Some(older) = worker.filter(|worker| !worker.offers.iter().any(|offer| offer == PAUSE)) {
            retry_while_unavailable(|| store.unpause(thread)).await?;
            return Err(ConversationError::CannotPause { thread: thread.clone(), holder: older.id });
        } else if is_paused && holder.is_none() {
            return Ok(true);
        } else if is_paused {
            tokio::time::sleep(Duration::from_millis(100)).await;
        } else if std::mem::replace(&mut has_asked, true) {
            return Ok(false);
        } else if !retry_while_unavailable(|| store.pause(thread)).await? {
            return Err(ConversationError::Blocked(thread.clone()));
        }
    }
}

/// Refuses a thread that was stopped, of which a resume with no message would run nothing.
pub async fn check_resumable(store: &dyn Store, thread: &ThreadId) -> Result<()> {
    // A holder that was lost just after the stop has left its batch without the result.
    let owes_result = retry_while_unavailable(|| store.thread(thread)).await?.is_some_and(|info| info.has_job);
    let state = Thread::fold(&read_log(store, thread).await?);
    let was_stopped = state.endings.last().is_some_and(|ending| ending.verdict == Verdict::Cancelled);
    match was_stopped && state.status == Status::Stopped && !owes_result {
        true => Err(ConversationError::Stopped(thread.clone())),
        false => Ok(()),
    }
}

/// Ends a thread as `stopped`, through its holder if it has a live one. One that has ended is left as it is.
pub async fn stop(host: &Host, thread: &ThreadId) -> Result<Status> {
    let store = host.store.as_ref();
    must_exist(store, thread).await?;
    let is_open = |status| matches!(status, Status::Queued | Status::Running);
    let claim = loop {
        let status = Thread::fold(&read_log(store, thread).await?).status;
        if !is_open(status) {
            return Ok(status);
        } else if retry_while_unavailable(|| store.thread(thread)).await?.is_none_or(|info| info.holder.is_none()) {
            match acquire(host, thread).await {
                Err(ConversationError::Held { .. }) => {}
                other => break other?,
            }
        }
        retry_while_unavailable(|| store.request_stop(thread)).await?;
        tokio::time::sleep(Duration::from_millis(100)).await;
    };
    let has_begun = !retry_while_unavailable(|| store.events(thread, 0)).await?.is_empty();
    crate::conclusion::cancel(host, claim).await?;
    Ok(if has_begun { Thread::fold(&read_log(store, thread).await?).status } else { Status::Stopped })
}
