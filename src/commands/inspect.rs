//! `troupe events` and `troupe show`.

use std::io::Write;
use std::path::Path;

use serde_json::{Value, json};
use troupe::api::ThreadProgress;
use troupe::batch::explain_unserved;
use troupe::protocol::{FormatError, LogError, Record, ThreadState};
use troupe::report::{Exit, printable, write_thread_as_read};
use troupe::store::Store;
use troupe::{ConversationError, Event, ThreadId};

use super::Outcome;
use super::backend::Address;
use super::output::{escape_terminal_codes, merged, stdout, wants_colour, write_to};
use crate::cli::Fault;

/// A thread as far as it can be read.
pub struct Reading {
    thread: ThreadId,
    state: ThreadState,
    /// Of its test's steps.
    readings: Vec<troupe::protocol::Reading>,
    stop: Option<LogError>,
    /// The events from the first that could not be read.
    rest: Vec<String>,
}

impl Reading {
    pub fn strict(self) -> Result<(ThreadState, Vec<troupe::protocol::Reading>), Fault> {
        self.stop.map_or(Ok((self.state, self.readings)), |cause| {
            Err(ConversationError::Log { thread: self.thread, cause }.into())
        })
    }
}

pub async fn read_state(store: &dyn Store, thread: &ThreadId, at: Option<u64>) -> Result<Reading, Fault> {
    store.thread(thread).await?.ok_or_else(|| ConversationError::NotFound(thread.clone()))?;
    read(thread, store.events(thread, 0).await?, at)
}

fn read(thread: &ThreadId, mut stored: Vec<String>, at: Option<u64>) -> Result<Reading, Fault> {
    match at {
        Some(at) if at >= stored.len() as u64 => {
            return Err(Fault::bad_input(format!("thread {thread} has {} events, so none is at {at}", stored.len())));
        }
        Some(at) => stored.truncate(at as usize + 1),
        None => {}
    }
    let (events, stop) = Event::decode_log(&stored);
    Ok(Reading {
        thread: thread.clone(),
        state: ThreadState::fold(&events),
        readings: Record::planned_readings(&stored),
        stop,
        rest: stored.split_off(events.len()),
    })
}

/// What a newer Troupe wrote is no fault, and a gap or damage is.
fn conclude(thread: &ThreadId, stop: Option<LogError>) -> Outcome {
    match stop {
        Some(newer @ LogError::Unreadable { cause: FormatError::Newer(_), .. }) => eprintln!("warning: {newer}"),
        Some(damage) => return Err(Fault::bad_input(format!("in thread {thread}, {damage}"))),
        None => {}
    }
    Ok(Exit::Passed)
}

pub async fn events(address: &Address<'_>, thread: &ThreadId) -> Outcome {
    let stored = address.open().await?.events(thread).await?;
    let mut whole = stored.iter().filter(|event| serde_json::from_str::<serde::de::IgnoredAny>(event).is_ok());
    write_to(stdout(), |out| whole.try_for_each(|event| writeln!(out, "{}", escape_terminal_codes(event))))?;
    conclude(thread, Event::decode_log(&stored).1)
}

pub async fn show(address: &Address<'_>, thread: &ThreadId, at: Option<u64>, json: Option<&Path>) -> Outcome {
    let backend = address.open().await?;
    let Reading { state, readings, stop, rest, .. } = read(thread, backend.events(thread).await?, at)?;
    let holder = backend.holder(thread).await?.filter(|_| at.is_none());
    let progress = if at.is_none() { backend.thread_progress(thread).await? } else { ThreadProgress::default() };
    if let Some(path) = json {
        let mut shown = merged(json!(state), json!(progress));
        shown["verdict"] = json!(state.verdict());
        (shown["thread_id"], shown["holder"]) = (json!(thread), json!(holder));
        write_to(path, |out| writeln!(out, "{}", escape_terminal_codes(&format!("{shown:#}"))))?;
    }
    if json != Some(stdout()) {
        write_to(stdout(), |out| {
            write_thread_as_read(thread, &state, &readings, wants_colour(&std::io::stdout()), out)?;
            holder.iter().try_for_each(|holder| writeln!(out, "held by {}", printable(holder.as_str())))?;
            if progress.paused {
                writeln!(out, "paused: no worker takes it until `troupe resume {thread}`")?;
            }
            let mut waiting = progress.waiting_for.iter();
            waiting.try_for_each(|waiting| writeln!(out, "{}", printable(&explain_unserved(&waiting.needs))))?;
            let mut unread = rest.iter().filter_map(|event| serde_json::from_str::<Value>(event).ok());
            unread.try_for_each(|event| writeln!(out, "not read: {}", printable(&event.to_string())))
        })?;
    }
    conclude(thread, stop)
}
