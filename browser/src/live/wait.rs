//! Waiting on events, and trying again until a deadline.

use std::time::{Duration, Instant};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::script::call_script;
use super::{Deadline, Halt, Page, unless_stale};
use crate::context::BROWSER_TIMEOUT;
use crate::network::{Request, Traffic};
use crate::state::PageState;
use crate::{BrowserError, Miss};

/// How long after a step's deadline its last try may still take, before the page counts as hung.
const GRACE: Duration = Duration::from_secs(3);

/// Before an early miss. By then, lists that do not draw all their items are scrolled for the target.
const SHORTEST_SEARCH: Duration = Duration::from_millis(300);

const SAFE_HINT: &str = "if it changes nothing, list it under `safe_requests`";

/// Runs a step's work, and gives up on a page that hangs.
pub(crate) async fn run_step<T>(
    page: &Page,
    limit: Duration,
    work: impl Future<Output = Result<T, Halt>>,
) -> Result<Result<T, Miss>, BrowserError> {
    let outcome = unless_hung(page, limit.saturating_add(GRACE), work).await;
    page.update(|state| state.end_step(outcome.is_none(), Instant::now()));
    page.end_input();
    if !matches!(outcome, Some(Ok(_) | Err(Halt::Browser(_)))) {
        page.context().require_healthy().await?;
    }
    match outcome {
        _ if page.state().has_crashed() => Err(BrowserError::Crashed),
        Some(Ok(value)) => Ok(Ok(value)),
        Some(Err(Halt::Browser(error))) => Err(error),
        Some(Err(Halt::Miss(miss))) => Ok(Err(miss)),
        Some(Err(Halt::Stale)) => Ok(Err(Miss::other("the page keeps loading anew", []))),
        None => Ok(Err(Miss::other("the page does not respond", []))),
    }
}

/// Gives up on `work` after `limit`, or later on a large page, where the time goes on our own looks at it.
async fn unless_hung<T>(page: &Page, limit: Duration, work: impl Future<Output = T>) -> Option<T> {
    let mut work = Box::pin(work);
    if let Some(outcome) = page.until(page.deadline(limit), &mut work).await {
        return Some(outcome);
    }
    let extra = if page.state().is_stuck() { Duration::ZERO } else { page.search_memory().extra_time() };
    page.until(page.deadline(extra), work).await
}

/// Runs work that only the browser can make fail.
pub(crate) async fn run_browser_work<T>(
    page: &Page,
    what: &str,
    work: impl Future<Output = Result<T, Halt>>,
) -> Result<T, BrowserError> {
    let failed = |cause: &str| BrowserError::Failed(format!("{what} failed: {cause}"));
    match page.until(page.deadline(BROWSER_TIMEOUT), work).await {
        _ if page.state().has_crashed() => Err(BrowserError::Crashed),
        Some(Ok(value)) => Ok(value),
        Some(Err(Halt::Browser(error))) => Err(error),
        Some(Err(Halt::Miss(miss))) => Err(failed(&format!("{} {}", miss.found, miss.listed.join(", ")))),
        Some(Err(Halt::Stale)) => Err(failed("the page keeps changing")),
        None => Err(failed("the page does not respond")),
    }
}

/// Returns whether the condition came to hold in time.
pub(crate) async fn wait_for(
    page: &Page,
    deadline: Deadline,
    condition: impl Fn(&PageState, Instant) -> bool,
) -> Result<bool, BrowserError> {
    page.end_input();
    Ok(page.until(deadline, page.wait_until(condition)).await.transpose()?.is_some())
}

/// Waits for `condition`, or says what the page is still busy with.
pub(crate) async fn require(
    page: &Page,
    deadline: Deadline,
    condition: impl Fn(&PageState, Instant) -> bool,
) -> Result<(), Halt> {
    if wait_for(page, deadline, &condition).await? {
        return Ok(());
    }
    let mut state = page.state();
    state.traffic_mut().give_up_on_unclear_writes();
    if condition(&state, Instant::now()) {
        return Ok(());
    }
    let write = state.traffic().owed_answer(Instant::now());
    let leaving = state.tabs().active().and_then(|tab| state.traffic().request(tab.next_document()?));
    Err(Halt::Miss(match (write.or(leaving), state.tabs().active()) {
        (Some(Request { head, .. }), _) => Miss::other(
            "the page is still loading, with no answer to",
            [format!("{} {}", head.method, head.url)]
                .into_iter()
                .chain(head.replaces.is_none().then(|| SAFE_HINT.into())),
        ),
        (None, Some(tab)) => Miss::other("the page is still loading", [tab.url.clone()]),
        (None, None) => Miss::other("the page has closed its tab", []),
    }))
}

/// Makes `attempt` on a settled page until it succeeds, at least once. It must do nothing when it fails.
pub(crate) async fn retry<T, F>(page: &Page, deadline: Deadline, attempt: impl Fn() -> F) -> Result<T, Halt>
where
    F: Future<Output = Result<T, Halt>>,
{
    let (mut pause, soon) = (Duration::from_millis(10), page.deadline(Duration::from_secs(1)));
    let (earliest_miss, mut is_last_try) = (page.deadline(SHORTEST_SEARCH), false);
    loop {
        require(page, deadline, PageState::is_settled).await?;
        match Box::pin(attempt()).await {
            Err(miss @ Halt::Miss(_)) if is_last_try => return Err(miss),
            Err(Halt::Miss(_) | Halt::Stale) if !page.is_past(deadline) => tokio::time::sleep(pause).await,
            outcome => return outcome,
        }
        let may_miss = page.recall().misses_early() && page.is_past(earliest_miss);
        is_last_try = may_miss && Box::pin(is_at_rest(page)).await?;
        // Each try reads the whole page, and what has not come within a second is in no hurry.
        pause = (pause * 2).min(Duration::from_millis(if page.is_past(soon) { 200 } else { 100 }));
    }
}

/// As [`wait_for`], for what the page itself must bring about. A step that misses early waits only until it is at rest.
pub(crate) async fn wait_for_page_to(
    page: &Page,
    deadline: Deadline,
    condition: impl Fn(&PageState, Instant) -> bool,
) -> Result<(), Halt> {
    let misses_early = page.recall().misses_early();
    let come_to_rest = async {
        loop {
            tokio::time::sleep(SHORTEST_SEARCH).await;
            if Box::pin(is_at_rest(page)).await? {
                return Ok(());
            }
        }
    };
    tokio::select! {
        biased;
        held = wait_for(page, deadline, condition) => Ok(held.map(drop)?),
        rested = come_to_rest, if misses_early => rested,
    }
}

/// Whether no request, timer, transition or spinner suggests that the page has more to show.
async fn is_at_rest(page: &Page) -> Result<bool, Halt> {
    let has_all_answers = || {
        let (state, now) = (page.state(), Instant::now());
        state.is_loaded(now) && state.has_all_answers(now)
    };
    if !has_all_answers() {
        return Ok(false);
    }
    let is_still = unless_stale(call_script::<bool>(page, "isAtRest", ()).await)?;
    Ok(is_still == Some(true) && has_all_answers())
}

/// Waits for the navigations and writes that input began, and for those that their answers begin. What is not
/// over by the deadline is left for the next step to complain of.
pub(crate) async fn settle(page: &Page, deadline: Deadline) -> Result<(), Halt> {
    // On a busy machine, a task that the input queued can run long after it.
    let_page_react(page, deadline, Traffic::prolong_input).await
}

/// Waits until the page is settled, and is so still after the tasks that it has queued. `before_tasks` is called
/// before each wait for those.
async fn let_page_react(page: &Page, deadline: Deadline, before_tasks: fn(&mut Traffic)) -> Result<(), Halt> {
    loop {
        if !wait_for(page, deadline, PageState::is_settled).await? {
            page.state().traffic_mut().give_up_on_unclear_writes();
            return Ok(());
        }
        before_tasks(page.state().traffic_mut());
        let reacted = call_script::<()>(page, "afterTasks", ()).await;
        page.end_input();
        match reacted {
            Ok(()) if page.state().is_settled(Instant::now()) => return Ok(()),
            Ok(()) | Err(Halt::Stale) => {}
            Err(other) => return Err(other),
        }
        if page.is_past(deadline) {
            return Ok(());
        }
    }
}

/// Waits until no new request has begun for `span`, and none is open, but no longer than `span` plus `timeout`.
pub(crate) async fn wait_for_quiet(page: &Page, span: Duration, timeout: Duration) -> Result<(), BrowserError> {
    let began = Instant::now();
    let is_quiet = |state: &PageState, now| state.is_loaded(now) && state.traffic().is_quiet(began, span, now);
    wait_for(page, page.deadline(span + timeout), is_quiet).await.map(drop)
}

/// A page that is slow to load is left to the next step, which may have no need of it. A write that is never
/// answered cannot be: there may be no next step.
pub(crate) async fn await_writes(page: &Page, timeout: Duration) -> Result<(), Halt> {
    let is_answered = |state: &PageState, now| state.traffic().owed_answer(now).is_none();
    if !is_answered(&page.state(), Instant::now()) {
        let deadline = page.deadline(timeout);
        require(page, deadline, is_answered).await?;
        settle(page, deadline).await?;
    }
    Ok(())
}

/// Waits for the requests and frames that the last action began. A long poll never ends, so this wait may run out.
pub(crate) async fn await_answers(page: &Page, deadline: Deadline) -> Result<(), Halt> {
    while !page.state().has_all_answers(Instant::now()) && !page.is_past(deadline) {
        wait_for(page, deadline, PageState::has_all_answers).await?;
        let_page_react(page, deadline, |_| {}).await?;
    }
    Ok(())
}

/// Reads from a ready page, again if it changes meanwhile. None if the page is hung or behind a dialog.
pub(crate) async fn read_when_ready<T, F>(page: &Page, read: impl Fn() -> F) -> Result<Option<T>, BrowserError>
where
    F: Future<Output = Result<T, Halt>>,
{
    let keep_trying = async {
        loop {
            page.wait_until(|state, now| {
                let is_staying = state.tabs().active().is_some_and(|tab| !tab.is_leaving(now));
                state.is_ready(now) || (state.is_stuck() && is_staying)
            })
            .await?;
            match Box::pin(read()).await {
                Ok(value) => return Ok(value),
                Err(Halt::Browser(error)) => return Err(error),
                Err(Halt::Stale | Halt::Miss(_)) => tokio::time::sleep(Duration::from_millis(5)).await,
            }
        }
    };
    let timeout = page.read_timeout();
    tokio::select! {
        biased;
        // No script runs behind a dialog.
        stopped = page.wait_until(|state, _| state.dialogs().open().is_some()) => stopped.map(|()| None),
        read = unless_hung(page, timeout, keep_trying) => read.transpose(),
    }
}

pub(crate) async fn call_script_when_ready<T: DeserializeOwned>(
    page: &Page,
    function: &str,
    arguments: impl Serialize,
) -> Result<T, Halt> {
    read_when_ready(page, || call_script(page, function, &arguments)).await?.ok_or(Halt::Stale)
}
