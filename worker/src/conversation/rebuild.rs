//! Rebuilding a lost page by its plan: the anchor's state, then the local actions since, with every write failing.

use std::time::Duration;

use troupe_browser::Snapshot;
use troupe_protocol::{BrowserAction, Checkpoint, EventBody, Fingerprint};

use super::differences::{Before, differences};
use super::evidence::Evidence;
use super::fork_advice::fork_advice;
use super::halt::Halt;
use super::holder::Holder;
use super::page::Page;
use super::rebuild_plan::{Likeness, LocalAction, QUIET, Rebuilt, Replay, Standard};
use super::surroundings::Catching;
use crate::ConversationError;
use crate::steps::print_step;

const WRITE_LENGTH: usize = 120;
const POLL: Duration = Duration::from_millis(50);

/// With `leaving`, the page is about to be replaced anyway.
pub(super) async fn rebuild(holder: &Holder, page: &mut Page, leaving: bool) -> Result<(), Halt> {
    let (journal, timeout) = (holder.journal(), holder.step_timeout());
    let (standard, has_anchor, is_unproven) = {
        let thread = journal.state();
        (Standard::of(&thread, leaving), thread.restore.anchor.is_some(), thread.unproven)
    };
    let saved = match holder.saved_state().await {
        Err(ConversationError::Store(error)) => return Err(error.into()),
        other => other.map_err(Halt::error)?,
    };
    let Some(saved) = saved else {
        *page.evidence() = Evidence::of_rebuilt_page(is_unproven.then(Snapshot::default), false);
        let is_lost = has_anchor && standard.is_strict();
        return if is_lost { Err(cannot(holder, page, "its saved state is not in this store").await) } else { Ok(()) };
    };
    // Before the page can add to the log.
    let replay = (!standard.is_first_visit()).then(|| journal.read(Replay::of));
    page.session().fail_writes(replay.is_some());
    let is_whole = match page.session().restore(&saved, replay.is_some() || !leaving, timeout).await? {
        Ok(restored) => restored.whole,
        Err(_) if leaving => false,
        Err(miss) => return Err(cannot(holder, page, &page.found(&miss)).await),
    };
    let Some(replay) = replay else { return Ok(()) };
    apply_again(holder, page, &replay, standard.is_strict()).await?;

    let mut fingerprint = await_fingerprint(holder, page, standard.expected()).await?;
    if standard.needs_closed_roots(&fingerprint) {
        page.session().find_closed_roots().await?;
        fingerprint = page.refresh().await?;
    }
    let has_swallowed_write = page.session().has_swallowed_write();
    let likeness = standard.judge(&Rebuilt { fingerprint, is_whole, has_swallowed_write });
    if likeness == Likeness::Different {
        return Err(cannot(holder, page, &what_differs(holder, page)).await);
    }
    page.session().fail_writes(false);
    page.session().take_happenings();
    page.session().take_loose_matches();
    page.discount_requests();
    let before_unknown = page.latest().filter(|_| is_unproven).cloned();
    *page.evidence() = Evidence::of_rebuilt_page(before_unknown, likeness == Likeness::Inexact { has_lost_text: true });
    if likeness != Likeness::Same {
        journal.record([EventBody::Checkpoint(Checkpoint { inexact: true, ..Checkpoint::default() })]);
    }
    Ok(())
}

async fn apply_again(holder: &Holder, page: &mut Page, replay: &Replay, is_strict: bool) -> Result<(), Halt> {
    let timeout = holder.step_timeout();
    let wait_for_quiet = async |page: &Page, first: Duration| {
        holder.clock().paused(tokio::time::sleep(first)).await;
        page.session().quiet(QUIET, timeout).await
    };
    wait_for_quiet(page, replay.wait_before).await?;
    for LocalAction { seq, action, holds_dialogs } in &replay.actions {
        page.catch_up(seq - 1, Catching::Skipping).await?;
        let session = page.session();
        session.hold_dialogs(*holds_dialogs || holder.journal().attendance().is_present());
        if matches!(action.bare(), BrowserAction::Simulate(_)) {
            let why = if session.has_websocket() { Catching::Skipping } else { Catching::Replaying };
            page.catch_up(*seq, why).await?;
            continue;
        }
        // It passed the first time, and the fingerprint holds each field to what it was then.
        session.allow_reshaping(true);
        let missed = if session.has_websocket() {
            Some("input cannot be applied again to a page with a WebSocket".to_owned())
        } else {
            let miss = session.perform(&holder.fill(action)?, timeout).await?.err();
            miss.map(|miss| format!("{}: {}", print_step(action), page.found(&miss)))
        };
        match missed {
            Some(why) if is_strict => return Err(cannot(holder, page, &why).await),
            Some(_) => break,
            None => {}
        }
    }
    let applied = page.surroundings().applied();
    page.catch_up(u64::MAX, Catching::Skipping).await?;
    if replay.accepts_dialog {
        page.session().accept_open_dialog().await?;
    }
    if !replay.actions.is_empty() || page.surroundings().applied() != applied {
        wait_for_quiet(page, replay.wait_after).await?;
    }
    Ok(())
}

/// Gives a page that draws itself late the time to come to what is `expected`.
async fn await_fingerprint(
    holder: &Holder,
    page: &mut Page,
    expected: Option<&Fingerprint>,
) -> Result<Option<Fingerprint>, Halt> {
    let deadline = holder.clock().elapsed() + holder.step_timeout();
    loop {
        let now = page.refresh().await?;
        let fits = expected.is_none_or(|expected| now.as_ref().is_some_and(|now| now.page == expected.page));
        if fits || holder.clock().elapsed() > deadline {
            return Ok(now);
        }
        tokio::time::sleep(POLL).await;
    }
}

fn what_differs(holder: &Holder, page: &Page) -> String {
    let Some(now) = page.latest() else { return "it does not respond".to_owned() };
    let status = page.session().status();
    let thread = holder.journal().state();
    let url = thread.acts_of_user().rev().find_map(|act| act.observation.as_ref()?.url.as_deref());
    differences(&Before { url, controls: thread.controls() }, now, status, holder.secrets())
}

async fn cannot(holder: &Holder, page: &Page, why: &str) -> Halt {
    let hint = page.session().swallowed_write().map(|write| {
        let write = holder.secrets().clip(&write, WRITE_LENGTH);
        format!(". It was not allowed to send {write}; if that changes nothing, list it under `safe_requests`")
    });
    let advice = Box::pin(fork_advice(holder)).await.map(|advice| format!(". {advice}")).unwrap_or_default();
    Halt::restart(format!("the page could not be rebuilt: {why}{}{advice}", hint.unwrap_or_default()))
}
