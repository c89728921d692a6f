//! Threads of their own that are run by whichever worker is free, and not by the process that gives them their steps.

use std::collections::BTreeMap;

use troupe_protocol::{EventBody, Reading, RunSettings, Started, Status, ThreadId};
use troupe_store::{LiveWorker, Queue, Store, retry_while_unavailable};

use crate::conversation::check_message;
use crate::journal::{Journal, read_log};
use crate::lease::acquire;
use crate::needs::{MODEL, extras_needs, is_offered, language_need, secret_need, step_needs_model};
use crate::steps::{vars_after, vars_for_message};
use crate::template::secrets_named;
use crate::thread::Thread;
use crate::{Agent, ConversationError, Host};

/// Stands for a batch in the name of their queues.
pub const THREADS_QUEUE: &str = "threads";
/// A person is waiting, so they go before any batch.
const RANK: i64 = -(1 << 50);

type Result<T> = std::result::Result<T, ConversationError>;

/// Makes a thread that may use `tools`, and queues it if there are `messages`.
pub async fn create(
    host: &Host,
    thread: &ThreadId,
    mut tools: Vec<String>,
    settings: RunSettings,
    messages: &[String],
) -> Result<()> {
    check(messages, &settings.vars)?;
    if retry_while_unavailable(|| host.store.thread(thread)).await?.is_some() {
        return Err(ConversationError::Exists(thread.clone()));
    }
    tools.sort();
    tools.dedup();
    let usual = Agent::new();
    let agent = troupe_protocol::AgentSettings { tools, ..usual.settings() };
    let started = Started {
        worker: host.id.clone(),
        agent,
        system_prompt: usual.system_prompt,
        settings,
        test: None,
        batch_id: None,
        unique: crate::unique::unique_value(),
    };
    let journal = Journal::new(host, acquire(host, thread).await?.lease, Default::default(), Vec::new());
    journal.record([EventBody::Started(Box::new(started))]);
    hand_over(host, &journal, messages).await
}

/// Adds `messages`, which may be none, and queues the thread if it has anything to do. That ends its pause.
pub async fn send(host: &Host, thread: &ThreadId, messages: &[String]) -> Result<()> {
    let info = retry_while_unavailable(|| host.store.thread(thread))
        .await?
        .ok_or_else(|| ConversationError::NotFound(thread.clone()))?;
    if messages.is_empty() && info.has_job {
        return Ok(retry_while_unavailable(|| host.store.unpause(thread)).await?);
    }
    let claim = acquire(host, thread).await?;
    let opened = async {
        let journal =
            Journal::new(host, claim.lease.clone(), Default::default(), read_log(host.store.as_ref(), thread).await?);
        let state = journal.state().clone();
        if claim.job.is_some() || (state.unfinished_test().is_some() && !messages.is_empty()) {
            return Err(ConversationError::AmidTest(thread.clone()));
        }
        check(messages, &vars_for_message(&state)).map(|()| journal)
    };
    match opened.await {
        Ok(journal) => hand_over(host, &journal, messages).await,
        Err(error) => {
            retry_while_unavailable(|| host.store.release(&claim.lease)).await.map_err(Into::into).and(Err(error))
        }
    }
}

fn check(messages: &[String], vars: &BTreeMap<String, String>) -> Result<()> {
    for (place, text) in messages.iter().enumerate() {
        check_message(text, &vars_after(vars, messages[..place].iter().map(String::as_str)))?;
    }
    Ok(())
}

async fn hand_over(host: &Host, journal: &Journal, messages: &[String]) -> Result<()> {
    messages.iter().for_each(|text| journal.record_message(text));
    journal.flush().await?;
    let workers = retry_while_unavailable(|| host.store.workers()).await?;
    let queue =
        Some(journal.state()).filter(|state| state.status == Status::Running).map(|state| queue_for(&state, &workers));
    Ok(match queue {
        Some(queue) => retry_while_unavailable(|| host.store.enqueue(&journal.lease, &queue, RANK)).await,
        None => retry_while_unavailable(|| host.store.dequeue(&journal.lease)).await,
    }?)
}

/// What a worker must have to go on with the thread, as one of `workers` would be asked. None before it has begun.
pub async fn needs_of(store: &dyn Store, thread: &ThreadId, workers: &[LiveWorker]) -> Result<Option<Vec<String>>> {
    let state = Thread::fold(&read_log(store, thread).await?);
    Ok(state.started.is_some().then(|| queue_for(&state, workers).needs))
}

/// A secret that none of `workers` has is no need. Nothing would tell why the thread waits, while its step names it.
fn queue_for(state: &Thread, workers: &[LiveWorker]) -> Queue {
    let mut to_take = state.readings_left();
    let needs_model = to_take.any(|(step, reading)| step_needs_model(&step, reading, state.settings.recordings));
    let model = needs_model.then(|| MODEL.to_owned());
    // Earlier steps count too: the saved state may hold their secrets, and a rebuild takes them again.
    let (vars, left) = (state.vars(), state.steps_left());
    let steps = state.steps.iter().map(|step| &step.message.text).chain(left.iter().map(|step| &step.text));
    let languages = state.readings_left().filter_map(|(_, reading)| language_need(reading));
    let readings =
        state.steps.iter().map(|step| state.reading_of(step)).chain(state.readings_left().map(|left| left.1));
    let in_readings: Vec<String> = readings.flat_map(Reading::texts).collect();
    let names = steps.chain(&in_readings).chain(&state.settings.base_url).flat_map(|text| secrets_named(text, &vars));
    let secrets = names.map(|name| secret_need(&name)).filter(|need| is_offered(need, workers));
    let needs = state.agent.tools.iter().cloned().chain(model).chain(secrets).chain(languages);
    let needs = needs.chain(extras_needs(state.extras()));
    Queue::new(THREADS_QUEUE.parse().expect("it is a valid id"), needs)
}
