//! The operations on threads. The server runs none itself: it queues them for the workers.

use std::time::Duration;

use actix_web::http::StatusCode;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};
use troupe_protocol::{BlobId, Details, Event, RunSettings, StepSpec, ThreadId, ThreadState, decode};
use troupe_store::{Store, StoreError, ThreadInfo};
use troupe_worker::steps::vars_for_message;
use troupe_worker::{archive, detached};

use super::bodies::{EventPage, Thread, ThreadProgress, ThreadStatus, WaitingFor, event_json};
use super::call::{Answer, Answered, Call, ID_PATTERN, MAX_POSITION, number};
use super::limits::{MAX_MESSAGES, MAX_STREAMS};
use super::options::ThreadOptions;
use super::refusal::Refusal;
use super::stream::{EVENT_STREAM, EventStream};
use crate::batch::{Plan, Purpose, unserved_thread};
use crate::suite::Problem;

/// A holder that is amid slow input takes longer to let go, and does so after the answer.
const PAUSE_WAIT: Duration = Duration::from_secs(5);
const JPEG: &str = "image/jpeg";
const PNG: &str = "image/png";
const TEXT: &str = "text/plain; charset=utf-8";
const BINARY: &str = "application/octet-stream";
/// None can hold a script, whatever a workspace file says.
pub(super) const BLOB_TYPES: [&str; 4] = [JPEG, PNG, TEXT, BINARY];

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct NewThread {
    /// A name for it.
    #[schemars(with = "Option<String>", regex(pattern = ID_PATTERN))]
    thread_id: Option<ThreadId>,
    /// Steps to take, direct or open-ended.
    #[serde(default)]
    #[schemars(length(max = MAX_MESSAGES))]
    messages: Vec<String>,
    /// What it may use: by default the browser. It waits for a worker that has them all.
    tools: Option<Vec<Tool>>,
    #[schemars(with = "Option<ThreadOptions>")]
    options: Option<Map<String, Value>>,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Tool {
    Browser,
    Files,
    Terminal,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct NewMessage {
    /// A step, direct or open-ended.
    #[schemars(length(min = 1))]
    text: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Fork {
    /// The last event to keep.
    at: u64,
    /// A name for the new thread.
    #[schemars(with = "Option<String>", regex(pattern = ID_PATTERN))]
    thread_id: Option<ThreadId>,
}

impl Tool {
    fn name(self) -> String {
        match self {
            Self::Browser => "browser",
            Self::Files => "files",
            Self::Terminal => "terminal",
        }
        .to_owned()
    }
}

impl ThreadProgress {
    pub async fn read(store: &dyn Store, thread: &ThreadId) -> Result<Self, StoreError> {
        let paused = store.paused().await?.contains(thread);
        let needs = match store.thread(thread).await? {
            Some(info) if !paused => unserved_thread(store, thread, &info).await?,
            _ => None,
        };
        Ok(Self { paused, waiting_for: needs.map(|needs| WaitingFor { needs }) })
    }
}

/// Also the first call to the store, which tells of an outage at once where those that follow would wait it out.
async fn find(call: &Call) -> Result<(ThreadId, ThreadInfo), Refusal> {
    let id = call.path("thread_id")?;
    let info = call.store().thread(&id).await?.ok_or_else(|| Refusal::not_found(format!("thread {id}")))?;
    Ok((id, info))
}

async fn state_of(call: &Call, thread: &ThreadId) -> Result<ThreadState, Refusal> {
    Ok(ThreadState::fold(&Event::decode_log(&call.store().events(thread, 0).await?).0))
}

async fn tell_status(call: &Call, code: StatusCode, thread_id: ThreadId) -> Answered {
    let progress = ThreadProgress::read(call.store(), &thread_id).await?;
    Answer::json(code, &ThreadStatus { status: state_of(call, &thread_id).await?.status, thread_id, progress })
}

/// Refuses a name that is taken, and one that an attempt of a batch could come to have.
async fn new_name(call: &Call, wanted: Option<ThreadId>) -> Result<ThreadId, Refusal> {
    let name = wanted.unwrap_or_else(ThreadId::generate);
    if name.as_attempt().is_some() {
        return Err(Refusal::invalid(format!("{name} has the form of an attempt's id: choose another name")));
    }
    match call.store().thread(&name).await? {
        Some(_) => Err(troupe_worker::ConversationError::Exists(name).into()),
        None => Ok(name),
    }
}

fn step_problems(field: &str, texts: &[String], settings: &RunSettings) -> Vec<Problem> {
    let plan = Plan { purpose: Purpose::Submit, ..Plan::default() };
    let steps: Vec<StepSpec> =
        texts.iter().map(|text| StepSpec { text: text.clone(), ..StepSpec::default() }).collect();
    plan.problems_in_turn(&[], &steps, settings)
        .into_iter()
        .map(|(_, cause)| Problem::new(field, None, cause))
        .collect()
}

pub(super) async fn create(call: Call) -> Answered {
    let NewThread { thread_id, messages, tools, options } = call.json()?;
    if messages.len() > MAX_MESSAGES {
        return Err(Refusal::too_large(format!("a thread begins with at most {MAX_MESSAGES} messages")));
    }
    let options = ThreadOptions::deserialize(Value::Object(options.unwrap_or_default()));
    let mut problems = Vec::new();
    let mut settings =
        options.map_err(|error| Refusal::invalid(format!("options: {error}")))?.steps.settings(&mut problems);
    problems.extend(step_problems("messages", &messages, &settings));
    Refusal::if_any(problems)?;
    let (host, thread) = (&call.service.host, new_name(&call, thread_id).await?);
    settings.base_url = settings.base_url.map(|url| host.secrets.scrub_authored(&url));
    let tools = tools.unwrap_or_else(|| vec![Tool::Browser]).into_iter().map(Tool::name).collect();
    detached::create(host, &thread, tools, settings, &messages).await?;
    tell_status(&call, StatusCode::CREATED, thread).await
}

pub(super) async fn get(call: Call) -> Answered {
    let (thread_id, ThreadInfo { holder, .. }) = find(&call).await?;
    let (events, stop) = Event::decode_log(&call.store().events(&thread_id, 0).await?);
    let (state, unreadable) = (ThreadState::fold(&events), stop.map(|cause| cause.to_string()));
    let (verdict, progress) = (state.verdict(), ThreadProgress::read(call.store(), &thread_id).await?);
    Answer::json(StatusCode::OK, &Thread { thread_id, holder, verdict, progress, unreadable, state })
}

pub(super) async fn events(call: Call) -> Answered {
    if call.accepts(EVENT_STREAM) {
        return stream(call).await;
    }
    let (from, limit) = (call.start()?, call.limit()?);
    let stored = call.store().events(&find(&call).await?.0, from).await?;
    let events = stored.iter().take(limit).map(|event| event_json(event)).collect();
    Answer::json(StatusCode::OK, &EventPage { events, next: (stored.len() > limit).then_some(from + limit as u64) })
}

/// Sends the events as they are appended, from the one after `Last-Event-ID` if the client is reconnecting.
pub(super) async fn stream(call: Call) -> Answered {
    let last = call.header("Last-Event-ID")?.map(|id| number("Last-Event-ID", id, 0..=MAX_POSITION)).transpose()?;
    let next = last.map_or(call.start()?, |last| last + 1) as usize;
    let (mut log, permit) = call.service.feeds.join(&find(&call).await?.0).ok_or_else(|| {
        Refusal::new(StatusCode::TOO_MANY_REQUESTS, format!("this server has its {MAX_STREAMS} streams open"))
    })?;
    // An `EventSource` connects again whenever a stream ends, until it is told that there is no content.
    if last.is_some() && log.changed().await.is_ok() && log.borrow().ended && log.borrow().frames.len() <= next {
        return Ok(Answer::NoContent);
    }
    Ok(Answer::Stream(EventStream::new(log, next, permit)))
}

pub(super) async fn blob(call: Call) -> Answered {
    let (id, (thread, _)): (BlobId, _) = (call.path("blob_id")?, find(&call).await?);
    let stored = call.store().events(&thread, 0).await?;
    let naming = stored.iter().filter(|event| event.contains(id.as_str()));
    let mut traces = naming.clone().filter_map(|event| decode::<Details>(event).ok()?.trace);
    let is_traced = traces.any(|link| link.blobs().any(|blob| *blob == id));
    let naming: Vec<Event> = naming.filter_map(|event| decode(event).ok()).collect();
    let is_open = (is_traced || naming.iter().any(|event| event.open_blobs().contains(&&id)))
        && naming.iter().all(|event| event.credential_blob() != Some(&id));
    let bytes = if is_open { call.store().blob(&thread, &id).await? } else { None };
    let bytes = bytes.ok_or_else(|| Refusal::not_found(format!("blob {id} to be seen in thread {thread}")))?;
    let content_type = match bytes.as_slice() {
        [0xff, 0xd8, 0xff, ..] => JPEG,
        [0x89, b'P', b'N', b'G', ..] => PNG,
        text if str::from_utf8(text).is_ok() => TEXT,
        _ => BINARY,
    };
    Answer::bytes(content_type, bytes)
}

pub(super) async fn send(call: Call) -> Answered {
    let (messages, (thread, _)) = ([call.json::<NewMessage>()?.text], find(&call).await?);
    let state = state_of(&call, &thread).await?;
    // An attempt that has not begun has no settings yet, and is refused below for the right reason.
    if state.started.is_some() {
        let vars = vars_for_message(&state);
        Refusal::if_any(step_problems("text", &messages, &RunSettings { vars, ..state.settings }))?;
    }
    detached::send(&call.service.host, &thread, &messages).await?;
    tell_status(&call, StatusCode::ACCEPTED, thread).await
}

pub(super) async fn resume(call: Call) -> Answered {
    let (thread, _) = find(&call).await?;
    archive::check_resumable(call.store(), &thread).await?;
    detached::send(&call.service.host, &thread, &[]).await?;
    tell_status(&call, StatusCode::ACCEPTED, thread).await
}

pub(super) async fn pause(call: Call) -> Answered {
    let (thread, _) = find(&call).await?;
    let (host, id) = (call.service.host.clone(), thread.clone());
    let pausing = tokio::spawn(async move { archive::pause(&host, &id).await });
    if let Ok(paused) = tokio::time::timeout(PAUSE_WAIT, pausing).await {
        paused.map_err(Refusal::internal)??;
    }
    tell_status(&call, StatusCode::ACCEPTED, thread).await
}

pub(super) async fn stop(call: Call) -> Answered {
    let (thread_id, _) = find(&call).await?;
    let status = archive::stop(&call.service.host, &thread_id).await?;
    Answer::json(StatusCode::OK, &ThreadStatus { thread_id, status, progress: ThreadProgress::default() })
}

pub(super) async fn fork(call: Call) -> Answered {
    let (Fork { at, thread_id }, (original, _)) = (call.json()?, find(&call).await?);
    let (host, name) = (&call.service.host, new_name(&call, thread_id).await?);
    let thread = archive::fork(host, &original, at, Some(name)).await?;
    detached::send(host, &thread, &[]).await?;
    tell_status(&call, StatusCode::CREATED, thread).await
}
