//! Evaluating one check: of the page, of a file or of a tool's output.

use std::collections::HashSet;

use troupe_browser::{Miss, MissKind, Snapshot};
use troupe_protocol::{Act, Action, BrowserAction, Check, Observation, Origin, fold_space, says};

use super::download_content::name_in;
use super::downloads::Arrivals;
use super::email::check_email;
use super::evidence::with_complaints;
use super::files::Files;
use super::halt::Halt;
use super::holder::Holder;
use super::looks::check_look;
use super::page::Page;
use super::request_checks::check_sent;
use crate::Workspace;
use crate::agent::calls::is_runners;
use crate::steps::print_check;

/// `check` is as it was filled in.
pub(super) async fn check_page(
    holder: &Holder,
    page: &mut Page,
    files: &mut Files,
    check: &Check,
    origin: Origin,
) -> Result<Observation, Halt> {
    if let Check::Email { email, sent } = check.bare() {
        return Box::pin(check_email(holder, page, check, email, *sent)).await;
    }
    if !page.evidence().can_judge(check) {
        let claim = print_check(check);
        return Err(Halt::restart(format!("after an interruption the page lost text, so it cannot show that {claim}")));
    }
    let verify = BrowserAction::Verify(check.clone());
    let observation = if name_in(check).is_some() {
        page.session().require_files()?;
        page.session().accept_open_dialog().await?;
        let mut arrivals = Arrivals::default();
        let outcome = arrivals.wait_for(holder, page, files, check, holder.timeout_of(&verify)).await;
        let mut observation = page.observe(&verify, outcome);
        observation.history.extend(arrivals.into_history());
        observation
    } else if let Check::Sent(sent) = check.bare() {
        let outcome = Box::pin(check_sent(holder, page, sent, holder.timeout_of(&verify))).await?;
        page.observe(&verify, outcome)
    } else if let Check::Looks { look } = check.bare() {
        Box::pin(check_look(holder, page, &verify, look)).await?
    } else if *check.bare() == Check::Unchanged {
        let outcome = check_unchanged(holder, page).await?;
        page.observe(&verify, outcome)
    } else if origin == Origin::Model && was_said_in_passing(page, check).await? {
        page.observe(&verify, Ok(()))
    } else {
        // The first release recorded an order of rows as their texts in one quote.
        page.session().allow_text_across_blocks(origin == Origin::Recording);
        let outcome = page.session().perform(&verify, holder.step_timeout()).await;
        page.session().allow_text_across_blocks(false);
        let observation = page.observe(&verify, outcome?);
        let (is_one_test, thread) = (holder.journal().attendance().is_present(), holder.journal().state());
        with_complaints(check.bare(), if is_one_test { &thread.steps } else { thread.open_steps() }, observation)
    };
    Ok(Observation { new_evidence: observation.success && page.evidence().shows_outcome(check), ..observation })
}

/// A message can be gone by the time that a model's answer comes. A replay is quick enough to see it.
async fn was_said_in_passing(page: &Page, check: &Check) -> Result<bool, Halt> {
    let Check::Visible { text } = check else { return Ok(false) };
    Ok(page.session().passing_messages().await?.iter().any(|message| says(message, text)))
}

async fn check_unchanged(holder: &Holder, page: &mut Page) -> Result<Result<(), Miss>, Halt> {
    let Some(before) = page.evidence().page_before_last_action().cloned() else {
        return Err(match holder.journal().state().resumes.is_empty() {
            true => Halt::error("nothing has been done, so there is nothing that could have changed"),
            false => Halt::restart("an interruption lost the page with which this step compares"),
        });
    };
    if let Err(miss) = page.session().perform(&BrowserAction::WaitForPage, holder.step_timeout()).await? {
        return Ok(Err(miss));
    }
    let miss = |found: &str, listed| Ok(Err(Miss { kind: MissKind::Other, found: found.to_owned(), listed }));
    let Some(now) = page.session().snapshot().await? else { return miss("the page does not respond", Vec::new()) };
    let only_in = |one: &Snapshot, other: &Snapshot| -> Vec<String> {
        let others: HashSet<&str> = other.text.lines().collect();
        let own = one.text.lines().filter(|line| !line.trim().is_empty() && !others.contains(line));
        own.take(3).map(|line| format!("\"{}\"", fold_space(line))).collect()
    };
    let ticks = |page: &Snapshot| Vec::from_iter(page.values.iter().map(|value| value == "checked"));
    match (only_in(&now, &before), only_in(&before, &now)) {
        _ if now.url != before.url => miss("the URL is now", vec![now.url]),
        _ if now.text == before.text && ticks(&now) == ticks(&before) => Ok(Ok(())),
        _ if now.text == before.text => miss("a box has been ticked or cleared", Vec::new()),
        (new, _) if !new.is_empty() => miss("the page now says", new),
        (_, gone) if !gone.is_empty() => miss("the page no longer says", gone),
        _ => miss("its lines have moved, or one is repeated", Vec::new()),
    }
}

/// None for a check of the page.
pub(super) async fn check_off_page(holder: &Holder, workspace: &Workspace, check: &Check) -> Option<Observation> {
    let (latest, since_unknown) = {
        let state = holder.journal().state();
        let used = |act: &&Act| act.action.tool != Action::BROWSER && !is_runners(&act.action.tool);
        let latest = state.acts().rev().find(used).and_then(|act| act.observation.clone());
        let since_unknown = state.unproven && latest.as_ref().is_some_and(|seen| seen.success);
        (latest.filter(|seen| seen.success).map(|seen| seen.content), since_unknown)
    };
    let (wanted, content) = match check {
        Check::Output { text } => (text, latest.ok_or_else(|| "no tool has given output".to_owned())),
        Check::File { path, text } => {
            let read = workspace.read(path).await;
            (text, read.map(|bytes| String::from_utf8_lossy(&bytes).into_owned()).map_err(|error| error.to_string()))
        }
        _ => return None,
    };
    let expected = holder.secrets().scrub(&check.to_string());
    Some(match content {
        Ok(content) if content.contains(wanted) => {
            Observation { new_evidence: since_unknown, ..Observation::succeeded(expected) }
        }
        Ok(found) | Err(found) => {
            let found = holder.secrets().clip(&found, 300);
            Observation {
                content: format!("Verify {expected}: found {found}"),
                expected: Some(expected),
                found: Some(found),
                ..Observation::default()
            }
        }
    })
}
