//! Telling the owner of a fork whose page cannot be rebuilt why that is, and from which steps a fork would work.

use troupe_protocol::{BrowserAction, Event, EventBody, ResumeCause, ThreadId, ThreadState, Write};

use super::holder::Holder;

/// None for a thread that is no fork, or has done something since it was forked.
pub(super) async fn fork_advice(holder: &Holder) -> Option<String> {
    let (original, shared) = fork_point(&holder.journal().events())?;
    let stored = holder.clock().paused(holder.host().store.events(&original, 0)).await.ok()?;
    advice(&original, &Event::decode_log(&stored).0, shared)
}

/// The original, and how many events the fork has of it.
fn fork_point(events: &[Event]) -> Option<(ThreadId, u64)> {
    let mut since_last_outcome =
        events.iter().rev().take_while(|event| !matches!(event.body, EventBody::Observation(_)));
    since_last_outcome.find_map(|event| match &event.body {
        EventBody::Resumed(resumed) => match &resumed.cause {
            ResumeCause::Forked { from } => Some((from.clone(), event.seq)),
            _ => None,
        },
        _ => None,
    })
}

/// `events` are those of `original`.
fn advice(original: &ThreadId, events: &[Event], shared: u64) -> Option<String> {
    // For each step that began, the last event before anything was done about it.
    let (mut state, mut starts) = (ThreadState::default(), Vec::new());
    for event in events {
        state.apply(event);
        if state.current_step().is_some() {
            starts.resize(state.begun_steps().len(), event.seq);
        }
    }
    let step_at = |seq: u64| starts.partition_point(|start| *start <= seq).saturating_sub(1);
    let opens_a_page = |place: &usize| {
        let first = state.steps[*place].acts().next().and_then(|act| act.action.in_browser());
        first.is_some_and(|action| matches!(action.bare(), BrowserAction::GoTo { .. }))
    };
    let named =
        |place: usize| Some(format!("step {} (`troupe fork {original} --at {}`)", place + 1, starts.get(place)?));
    let mut told = match (0..step_at(shared)).rev().find(opens_a_page) {
        Some(earlier) => format!("A fork from {} opens its page anew", named(earlier)?),
        None => "No earlier step opens a page".to_owned(),
    };
    let last_write = events.iter().skip(shared as usize).rev().find_map(|event| match &event.body {
        EventBody::Write(Write { action: Some(action), method, url }) => Some((step_at(*action), method, url)),
        _ => None,
    });
    if let Some((place, method, url)) = last_write {
        told =
            format!("The original went on to change the site, last in step {} with {method} {url}. {told}", place + 1);
        told.extend(named(place + 1).map(|later| format!(". A fork from {later} finds the site as that left it")));
    }
    Some(told)
}
