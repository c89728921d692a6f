//! Evaluating the checks with which a model or a recording ends a step.

use troupe_protocol::{Act, BrowserAction, Check, Observation, Origin, Step};

use super::before::{held_before, pages_before};
use super::check::{check_off_page, check_page};
use super::effect::{shows_effect, unproven_press};
use super::evidence::{objection_to_actions, objection_to_checks, objection_to_status, with_complaints};
use super::files::Files;
use super::halt::Halt;
use super::holder::Holder;
use super::page::Page;
use super::page_slot::PageSlot;
use crate::agent::calls::Finish;
use crate::agent::describe;
use crate::agent::evidence::{Mood, mood};
use crate::agent::queries::{checks_on_the_way, failed_recorded_checks, recording_of, required_changes};
use crate::steps::{print_check, with_waiting};

/// Why checks that hold are still no evidence.
type Objection = String;

pub(super) async fn finish(
    holder: &Holder,
    page: &mut PageSlot,
    files: &mut Files,
    act: &Act,
) -> Result<Observation, Halt> {
    let mut total = Observation { success: true, ..Observation::default() };
    let step = holder.journal().state().current_step().cloned();
    let step = step.ok_or_else(|| Halt::error("there is no step in progress"))?;
    let mut written = Finish::of(&act.action).checks;
    // Last, so that they count what the page complains of while the others wait.
    written.sort_by_key(|check| matches!(check, Check::NoConsoleErrors | Check::NoFailedRequests));
    let checks = filled(holder, written.iter().map(|check| with_waiting(&step.message.text, check.clone())))?;
    for check in &checks {
        let mut seen = match check_off_page(holder, files.workspace(), check).await {
            Some(seen) => seen,
            None => check_page(holder, page.open().await?, files, check, act.action.origin).await?,
        };
        seen.new_evidence |= total.new_evidence;
        seen.history.splice(..0, total.history);
        seen.console_errors.splice(..0, total.console_errors);
        seen.failed_requests.splice(..0, total.failed_requests);
        // What the checks before it took from the browser is not yet in the log.
        let seen = with_complaints(check, &[], seen);
        total = Observation { target_missed: false, ..seen };
        if !total.success {
            break;
        }
    }
    let status = page.live().and_then(|page| page.session().status());
    let outcome = match status.and_then(|status| objection_to_status(status, &checks)) {
        Some(objection) if total.success => Err(objection),
        Some(objection) => Err(format!("{}; {objection}", total.content)),
        None if !total.success => return Ok(Observation { new_evidence: false, ..total }),
        None => weigh(holder, page.live(), &step, act, &written, &checks).await?,
    };
    Ok(match outcome {
        Ok(account) => Observation { content: holder.secrets().scrub_authored(&account), ..total },
        Err(content) => {
            Observation { success: false, new_evidence: false, content, expected: None, found: None, ..total }
        }
    })
}

fn filled(holder: &Holder, checks: impl IntoIterator<Item = Check>) -> Result<Vec<Check>, Halt> {
    let mut all = Vec::new();
    for check in checks {
        if let BrowserAction::Verify(check) = holder.fill(&BrowserAction::Verify(check))? {
            all.push(check);
        }
    }
    Ok(all)
}

/// Whether the checks, which hold, show what the step did, and if so an account of them for the judge.
async fn weigh(
    holder: &Holder,
    page: Option<&mut Page>,
    step: &Step,
    act: &Act,
    written: &[Check],
    checks: &[Check],
) -> Result<Result<String, Objection>, Halt> {
    let listed: Vec<String> = written.iter().map(print_check).collect();
    let account = format!("These hold: {}", listed.join("; "));
    let (is_offer, mood, must_be_news, press) = {
        let thread = holder.journal().state();
        let (remembers, mood) = (thread.reading_of(step).remembers.as_deref(), mood(&thread, step));
        let has_own_checks = recording_of(&thread, step).is_none() || failed_recorded_checks(step).is_some();
        let is_offer = act.action.origin == Origin::Model && has_own_checks;
        // A repair must do something in place of what its recording did.
        let must_act = !has_own_checks
            && recording_of(&thread, step).is_some_and(|recorded| !required_changes(recorded).is_empty());
        let objection = objection_to_actions(step, remembers, if must_act { Mood::Instruction } else { mood });
        if let Some(objection) = objection.filter(|_| is_offer || (must_act && act.action.origin == Origin::Model)) {
            return Ok(Err(objection.to_owned()));
        }
        (is_offer, mood, remembers.is_none() && mood != Mood::Expectation, unproven_press(&thread, step, checks))
    };
    let Some(page) = page.filter(|_| is_offer || press.is_some()) else { return Ok(Ok(account)) };
    let now = page.session().snapshot().await?.unwrap_or_default();
    let mut old_news = Vec::new();
    let before = if is_offer { pages_before(holder, page, step, mood).await? } else { Vec::new() };
    if let Some((first, later)) = before.split_first() {
        let all = [filled(holder, checks_on_the_way(step))?, checks.to_vec()].concat();
        let held = held_before(holder, page, &all, first, &now).await?;
        if let Some(objection) = objection_to_checks(&all, &held, later, &now).filter(|_| must_be_news) {
            return Ok(Err(objection.to_owned()));
        }
        let in_words = checks_on_the_way(step).map(|check| print_check(&check)).chain(listed);
        old_news.extend(in_words.zip(held).filter_map(|(check, held)| held.then_some(check)));
    }
    let reaction = page.session().shows_reaction().await?;
    if let Some(press) = press
        && !shows_effect(page.evidence().pages_before_actions(), &now, reaction, checks)
    {
        let hint = if is_offer { ". If that is the right result, add `Verify nothing has changed`" } else { "" };
        return Ok(Err(format!(
            "{}: it had no effect on the page, so the checks do not show that it works{hint}",
            describe(&press.action)
        )));
    }
    Ok(Ok(match old_news.is_empty() {
        true => account,
        false => format!("{account}\nThese held before the step too: {}", old_news.join("; ")),
    }))
}
