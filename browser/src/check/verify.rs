//! Evaluating a check on the live page, again and again until it holds or its time is up.

use std::time::Duration;

use serde_json::{Value, json};
use troupe_protocol::{Assertion, By, Check, ElementState, Source, Subject, Target, says};

use super::absence::{require_live_page, require_no_alert_saying, whole_page};
use super::claims::check_claim;
use super::read::check_pattern;
use super::tally::{Tally, check_count, no_such_row, wrong_count};
use crate::find::scopes::require_scopes;
use crate::find::search::{Search, Want, call_on_target, survey_frames};
use crate::find::settling::{Finding, find_for_sure};
use crate::find::shadows::adopt_closed_roots;
use crate::find::views::{View, call_in_each, staying_views};
use crate::live::script::{SearchResult, call_script};
use crate::live::wait::{retry, wait_for_page_to};
use crate::live::{Deadline, Halt, Page};
use crate::state::PageState;
use crate::{BrowserError, Miss, MissKind};

/// An address that a page leaves again this soon was only passed through.
const BOUNCE: Duration = Duration::from_millis(500);

pub(crate) async fn verify(page: &Page, check: &Check, deadline: Deadline) -> Result<(), Halt> {
    let check = match check {
        Check::Dialog { text } => return check_dialog(page, text, deadline).await,
        Check::Holds { claim: Assertion::DialogOpened, negated: false } => {
            return check_dialog(page, "", deadline).await;
        }
        // A name is there if it can be seen.
        Check::Holds { claim: Assertion::Exists { target }, negated } if target.by == By::Name => &Check::State {
            target: target.clone(),
            state: if *negated { ElementState::Hidden } else { ElementState::Visible },
        },
        other => other,
    };
    retry(page, deadline, || evaluate(page, check, deadline)).await.map_err(|halt| match halt {
        // A check is never repaired.
        Halt::Miss(miss) => Miss { kind: MissKind::Other, ..miss }.into(),
        other => other,
    })
}

async fn evaluate(page: &Page, check: &Check, deadline: Deadline) -> Result<(), Halt> {
    let tab = page.tab()?;
    let subject =
        if let Check::Holds { claim: Assertion::Compare { subject, .. }, .. } = check { Some(subject) } else { None };
    let is_of_address = matches!(check, Check::UrlContains { .. } | Check::Pattern { source: Source::Url, .. })
        || matches!(subject, Some(Subject::Url | Subject::Path | Subject::Query | Subject::Fragment));
    if let Check::Response { url, status } = check {
        check_response(page, url, *status)?;
    } else if subject == Some(&Subject::Status) {
        // An error page has one too.
        Box::pin(evaluate_on_page(page, check)).await?;
    } else if !check.is_positive() {
        require_live_page(page, check, deadline).await?;
        Box::pin(evaluate_on_page(page, check)).await?.admit_loose_matches(page)?;
    } else if tab.unreachable {
        return Err(Miss::other("the browser's error page for", [tab.url]).into());
    } else {
        let patience = page.recall().patience().min(if is_of_address { BOUNCE } else { Duration::MAX });
        find_for_sure(page, patience, || async { Ok(((), evaluate_on_page(page, check).await?)) }).await?;
    }
    // It may have held on a page that is being left.
    if !page.is_ready() && !matches!(check, Check::Response { .. }) {
        return Err(Halt::Stale);
    }
    if check.is_positive() && !is_of_address && !troupe_protocol::checks_site_data(check) {
        page.recall().vouch_for(tab.world);
    }
    Ok(())
}

async fn evaluate_on_page(page: &Page, check: &Check) -> Result<Finding, Halt> {
    let was_typed = |text: &str| page.recall().was_typed(text);
    require_scopes(page).await?;
    match check {
        Check::Holds { claim, negated } => Box::pin(check_claim(page, claim, *negated)).await,
        Check::Visible { text } => check_somewhere(page, |views| check_visible(page, views, text)).await,
        Check::NotVisible { text } | Check::Gone { text } => {
            let may_come_and_go = matches!(check, Check::Gone { .. });
            let (views, arguments) = (whole_page(page).await?, (text, was_typed(text), may_come_and_go));
            let results: Vec<SearchResult<Finding>> = call_in_each(page, &views, "checkNotVisible", arguments).await?;
            let findings = results.into_iter().map(SearchResult::into_result).collect::<Result<Vec<_>, _>>()?;
            if !may_come_and_go && page.confinement().is_whole_page() {
                require_no_alert_saying(page, text).await?;
            }
            Ok(Finding::of_all(findings))
        }
        Check::UrlContains { text } => {
            Ok(call_script::<SearchResult<_>>(page, "checkUrl", (text,)).await?.into_result()?)
        }
        Check::Title { text } => {
            Ok(call_script::<SearchResult<_>>(page, "checkTitle", (text,)).await?.into_result()?)
        }
        Check::Value { target, value } => check_target(page, target, Want::Field, "checkValue", &[json!(value)]).await,
        Check::Text { target, text, partly } => {
            check_target(page, target, Want::Any, "checkText", &[json!(text), json!(partly)]).await
        }
        Check::State { target, state: ElementState::Hidden } => check_hidden(page, target).await,
        Check::State { target, state: ElementState::Visible } => {
            let target = Target { nth: target.nth.or(Some(1)), ..target.clone() };
            check_target(page, &target, Want::Any, "checkShown", &[]).await
        }
        Check::State { target, state } => {
            let ticks = matches!(state, ElementState::Checked | ElementState::Unchecked);
            let want = if ticks { Want::Checkable } else { Want::Control };
            check_target(page, target, want, "checkState", &[json!(state)]).await
        }
        Check::Role { role, name } => check_any(page, "countRole", json!([role, name, true])).await,
        Check::Described { target, visible: true } => check_any(page, "countDescribed", json!([target, false])).await,
        Check::Described { target, visible: false } => {
            let tallies = call_in_each(page, &whole_page(page).await?, "countDescribed", (target, true)).await?;
            let in_words =
                |miss| Miss { found: "something that it could mean; quote a name to be exact".into(), ..miss };
            Ok(check_count(tallies, 0).map_err(in_words)?)
        }
        Check::Count { role, text, count } => {
            let tallies = call_in_each(page, &whole_page(page).await?, "countRole", (role, text, false)).await?;
            let counted = check_count(tallies, *count);
            if counted.is_ok() || role != "row" {
                return Ok(counted?);
            }
            // The first release counts the rows of every table, and no others. What it passed still passes.
            let rows = Target { role: Some(role.clone()), ..Target::named(text) };
            let tallies = call_in_each(page, &whole_page(page).await?, "countTarget", (rows, false, false)).await?;
            Ok(check_count(tallies, *count)?)
        }
        Check::Times { target, count } => {
            let (views, arguments) = (whole_page(page).await?, (target, *count == 0, was_typed(&target.text)));
            Ok(check_count(call_in_each(page, &views, "countTarget", arguments).await?, *count)?)
        }
        Check::Pattern { source, pattern } => check_pattern(page, source, pattern).await,
        // The session's owner has what earlier steps saw. Here it is only seen that the page is fit to judge.
        Check::NoConsoleErrors | Check::NoFailedRequests => Ok(Finding::default()),
        other => Err(BrowserError::Failed(format!("this browser cannot check that {other}")).into()),
    }
}

async fn check_target(
    page: &Page,
    target: &Target,
    want: Want,
    function: &str,
    more: &[Value],
) -> Result<Finding, Halt> {
    Ok(call_on_target(page, &Search::new(target, want), function, more).await?.1)
}

async fn check_hidden(page: &Page, target: &Target) -> Result<Finding, Halt> {
    let surveys = survey_frames(page, &whole_page(page).await?, &Search::for_absence(target)).await?;
    if surveys.iter().all(|survey| survey.lacks_row) {
        let is_of_found = target.role.as_deref() == Some(Target::IT);
        return Err(if is_of_found {
            Miss::other("no step has found anything on this page", [])
        } else {
            no_such_row()
        }
        .into());
    }
    let nth = target.nth.map_or(1, i32::unsigned_abs) as usize;
    if surveys.iter().map(|survey| survey.count).sum::<usize>() < nth {
        return Ok(Finding::default());
    }
    Err(Miss::other("it is visible", surveys.into_iter().flat_map(|survey| survey.listed).take(3)).into())
}

/// For a check that something is there, which need not look further once it has found it.
async fn check_somewhere<F>(page: &Page, check: impl Fn(Vec<View>) -> F) -> Result<Finding, Halt>
where
    F: Future<Output = Result<Finding, Halt>>,
{
    let views = staying_views(page).await?;
    match check(views.clone()).await {
        Err(Halt::Miss(_)) if page.search_memory().is_listing_due() && adopt_closed_roots(page, &views).await? => {
            check(views).await
        }
        outcome => outcome,
    }
}

async fn check_visible(page: &Page, views: Vec<View>, text: &str) -> Result<Finding, Halt> {
    let was_typed = page.recall().was_typed(text);
    let arguments = (text, was_typed, page.recall().may_cross_blocks());
    let results: Vec<SearchResult<Finding>> = call_in_each(page, &views, "checkVisible", arguments).await?;
    let (findings, misses): (Vec<_>, Vec<_>) =
        results.into_iter().map(SearchResult::into_result).partition(Result::is_ok);
    Finding::of_best(findings.into_iter().flatten()).ok_or_else(|| {
        // The frame with the most to list is the one most likely meant.
        let likeliest = misses.into_iter().filter_map(Result::err).rev().max_by_key(|miss| miss.listed.len());
        likeliest.map_or(Halt::Stale, Halt::Miss)
    })
}

/// That `function` counts at least one in some frame.
async fn check_any(page: &Page, function: &str, arguments: Value) -> Result<Finding, Halt> {
    let is_there = |views: Vec<View>| {
        let arguments = &arguments;
        async move {
            let tallies: Vec<Tally> = call_in_each(page, &views, function, arguments).await?;
            let found = tallies.iter().filter(|tally| tally.count > 0).map(|tally| tally.finding.clone());
            Finding::of_best(found).ok_or_else(|| wrong_count(tallies).into())
        }
    };
    check_somewhere(page, is_there).await
}

fn check_response(page: &Page, part: &str, wanted: u16) -> Result<(), Halt> {
    match page.state().requests().latest_response(part) {
        Some((_, status)) if *status == wanted => Ok(()),
        Some((url, status)) => Err(Miss::other(format!("status {status} from"), [url.clone()]).into()),
        None => Err(Miss::other("no response from such a URL", []).into()),
    }
}

async fn check_dialog(page: &Page, wanted: &str, deadline: Deadline) -> Result<(), Halt> {
    let messages = |state: &PageState| -> Vec<String> {
        state.dialogs().of_last_action().map(|dialog| dialog.message.clone()).collect()
    };
    let says_it = |state: &PageState| messages(state).iter().any(|message| says(message, wanted));
    wait_for_page_to(page, deadline, |state, _| says_it(state) || state.dialogs().open().is_some()).await?;
    let state = page.state();
    match messages(&state) {
        _ if says_it(&state) => Ok(()),
        none if none.is_empty() => Err(Miss::other("no dialog opened", []).into()),
        others => Err(Miss::other("it says", others).into()),
    }
}
