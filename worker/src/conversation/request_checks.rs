//! Judging what a test's pages have requested: a check that something was sent, and the rule that each mock is used.

use std::time::Duration;

use troupe_browser::{Miss, MissKind};
use troupe_protocol::{
    BrowserAction, Check, Checkpoint, Details, Ending, EventBody, Fact, MockAnswer, SentCheck, Simulation, Verdict,
};

use super::halt::Halt;
use super::holder::Holder;
use super::page::{LONGEST_SETTLING, Page};
use super::page_slot::PageSlot;
use super::request_count::wording_of;

const POLL: Duration = Duration::from_millis(25);

/// Logs what each user's page has requested so far, so that a check counts them all.
pub(super) fn log_tallies(holder: &Holder, slot: &mut PageSlot) {
    for tally in slot.each_live().filter_map(Page::take_tally) {
        let mut details = Details::default();
        details.tally = Some(tally);
        holder.journal().record_with(EventBody::Checkpoint(Checkpoint::default()), details);
    }
}

/// `check` is as it was filled in.
pub(super) async fn check_sent(
    holder: &Holder,
    page: &Page,
    check: &SentCheck,
    timeout: Duration,
) -> Result<Result<(), Miss>, Halt> {
    if let Some(problem) = check.problem() {
        return Err(Halt::error(problem));
    }
    let miss = |found: String, listed| Ok(Err(Miss { kind: MissKind::Other, found, listed }));
    let (session, wording) = (page.session(), wording_of(holder, check));
    session.accept_open_dialog().await?;
    let (logged, has_lost_count, has_unknown_outcome, has_had_page) = {
        let thread = holder.journal().state();
        let (simulations, has_had_page) =
            (thread.simulations(), thread.acts().any(|act| thread.happened(Fact::Loaded, act)));
        (simulations.sent(&wording), simulations.has_lost_count(&wording), thread.outcome_unknown, has_had_page)
    };
    if !has_had_page && session.simulator().requests_sent() == 0 {
        return miss("no page has been opened".to_owned(), Vec::new());
    }
    // Of `NoFailedRequests`, the browser judges only whether the page is fit for a negative check.
    if check.times == Some(0)
        && !may_have_asked_for_an_error(holder)
        && let Err(unfit) = session.perform(&BrowserAction::Verify(Check::NoFailedRequests), timeout).await?
    {
        return Ok(Err(unfit));
    }
    let count = || logged + page.request_count().unlogged(session, check, &wording);
    let (least, deadline) = (check.times.unwrap_or(1), holder.clock().elapsed() + timeout);
    while count() < least && holder.clock().elapsed() < deadline {
        tokio::time::sleep(POLL).await;
    }
    // One too many may be on its way, and a browser that has crashed is no fault of the app.
    if check.times.is_some() || count() < least {
        session.let_settle(if count() < least { Duration::ZERO } else { timeout }).await?;
    }
    let found = count();
    let is_certain = found > check.times.unwrap_or_default();
    if !is_certain && session.simulator().has_unrecorded_requests() {
        return Err(Halt::error("the page has sent more requests, or larger ones, than can be kept for a check"));
    }
    let may_be_short = has_lost_count || has_unknown_outcome || page.request_count().in_rebuild(session, check) > found;
    if !is_certain && may_be_short {
        return Err(Halt::restart("an interruption lost the count of the requests that this step checks"));
    }
    if check.times.map_or(found > 0, |times| times == found) {
        return Ok(Ok(()));
    }
    let listed = session.simulator().nearest_sent(check);
    let sent = match found {
        0 => "none was sent".to_owned(),
        1 => "1 was sent".to_owned(),
        many => format!("{many} were sent"),
    };
    miss(if listed.is_empty() { sent } else { format!("{sent}; the latest like it") }, listed)
}

/// A mock of a failure or `Go offline` may well lead to an error page.
fn may_have_asked_for_an_error(holder: &Holder) -> bool {
    let thread = holder.journal().state();
    let mut simulations = thread.simulations().entries().iter().map(|entry| &entry.simulation);
    simulations.any(|simulation| match simulation {
        Simulation::Mock(mock) => !matches!(mock.answer, MockAnswer::Site | MockAnswer::Response { status: ..400, .. }),
        other => matches!(other, Simulation::Network { online: false }),
    })
}

/// The verdict of a test whose steps gave `ending`, with what its page has requested since the last of them.
pub(super) async fn judge_mocks(holder: &Holder, slot: &mut PageSlot, ending: Ending) -> (Ending, Details) {
    let mut details = Details::default();
    let unused: Vec<_> = {
        let thread = holder.journal().state();
        let is_judged = ending.verdict == Verdict::Passed && thread.unfinished_test().is_some();
        thread.simulations().unused_mocks().filter(|_| is_judged).cloned().collect()
    };
    if unused.is_empty() {
        return (ending, details);
    }
    // The request may follow the last step by a moment.
    let deadline = holder.clock().elapsed() + holder.step_timeout().min(LONGEST_SETTLING);
    let mut is_used = |seq: u64| slot.each_live().any(|page| page.session().simulator().has_used_mock(seq));
    while holder.clock().elapsed() < deadline && !unused.iter().all(|mock| is_used(mock.seq)) {
        tokio::time::sleep(POLL).await;
    }
    for tally in slot.each_live().filter_map(Page::take_tally) {
        details.tally.get_or_insert_default().mocks.extend(tally.mocks);
    }
    let late = details.tally.as_ref().map(|tally| &tally.mocks[..]).unwrap_or_default();
    let Some(mock) = unused.iter().find(|mock| late.iter().all(|(seq, _)| *seq != mock.seq)) else {
        return (ending, details);
    };
    let thread = holder.journal().state();
    let place = thread.test().zip(mock.line()).map(|(test, line)| format!(" ({}:{line})", test.file));
    let reason = format!("a mock was never used{}: {}", place.unwrap_or_default(), mock.wording());
    let has_lost_page = slot.live().is_none() && thread.simulations().first_other().is_some();
    let is_in_doubt = !thread.resumes.is_empty()
        && (has_lost_page
            || thread.outcome_unknown
            || thread.inexact
            || thread.simulations().was_used_in_rebuild(mock));
    let (verdict, reason) = match is_in_doubt {
        true => {
            (Verdict::Error, format!("an interruption may have lost a request, so it is not certain that {reason}"))
        }
        false => (Verdict::Failed, reason),
    };
    (Ending { verdict, reason: Some(holder.secrets().scrub_authored(&reason)), restart: is_in_doubt }, details)
}
