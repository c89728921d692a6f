//! Whether the checks with which a model or a recording ends a step are evidence that it was done.

use troupe_browser::Snapshot;
use troupe_protocol::{Act, BrowserAction, Check, Observation, Origin, Step};

use super::Conversation;
use super::error::Halt;
use crate::agent::calls::{Finish, is_runners};
use crate::agent::evidence::{Mood, from_outline, may_be_news, mood};
use crate::agent::next::recording_of;
use crate::agent::open_step::moves;
use crate::agent::{BROWSER, next::browser_action};
use crate::steps::name_remembered;

/// Whether the model did something with it, or may have.
fn is_change(act: &Act) -> bool {
    let changes = browser_action(&act.action).map_or_else(|| !is_runners(&act.action.tool), |action| action.acts());
    let failed = act.observation.as_ref().is_some_and(|seen| !seen.success && !seen.outcome_unknown);
    changes && !failed && act.action.origin == Origin::Model
}

impl Conversation {
    pub(super) async fn finish(&mut self, act: &Act) -> Result<Observation, Halt> {
        let mut total = Observation { success: true, ..Observation::default() };
        let mut held = Vec::new();
        for check in Finish::of(&act.action).checks {
            let BrowserAction::Verify(check) = self.fill(&BrowserAction::Verify(check))? else { continue };
            let mut seen = match self.check_off_page(&check).await {
                Some(seen) => seen,
                None => {
                    let session = self.session(false).await?;
                    self.check_page(&session, &check, self.step_timeout()).await?
                }
            };
            seen.new_evidence |= total.new_evidence;
            seen.console_errors.append(&mut total.console_errors);
            seen.failed_requests.append(&mut total.failed_requests);
            // A check is never repaired.
            total = Observation { target_missed: false, ..seen };
            if !total.success {
                return Ok(Observation { new_evidence: false, ..total });
            }
            held.push(check);
        }
        let listed: Vec<String> = held.iter().map(ToString::to_string).collect();
        let objection = match self.server_error(&held) {
            None if act.action.origin == Origin::Model => self.objection(&held).await?.map(str::to_owned),
            other => other,
        };
        Ok(match objection {
            Some(content) => Observation { success: false, new_evidence: false, content, ..total },
            None => {
                Observation { content: self.host.secrets.scrub(&format!("These hold: {}", listed.join("; "))), ..total }
            }
        })
    }

    /// An error page is news too, and may have the right URL, so it passes only where a check expects its status.
    fn server_error(&self, checks: &[Check]) -> Option<String> {
        let status = self.page.session.as_ref()?.status().filter(|status| *status >= 500)?;
        let expects = |check: &Check| matches!(check, Check::Response { status: wanted, .. } if *wanted == status);
        let is_of_page = |check: &Check| !matches!(check, Check::File { .. } | Check::Output { .. });
        (checks.iter().any(is_of_page) && !checks.iter().any(expects))
            .then(|| format!("this is an error page, HTTP {status}"))
    }

    /// Why checks that hold are still no evidence of what the model was asked to do.
    async fn objection(&self, checks: &[Check]) -> Result<Option<&'static str>, Halt> {
        let step = {
            let state = self.journal.state();
            let step = state.current_step().filter(|step| recording_of(&state, step).is_none());
            step.map(|step| (step.clone(), mood(&state, step)))
        };
        let Some((step, mood)) = step else { return Ok(None) };
        if let Some(name) = name_remembered(&step.message.text) {
            let remembers = |act: &Act| matches!(browser_action(&act.action), Some(BrowserAction::Remember { name: own, .. }) if own == name);
            let is_done = step.acts().any(|act| act.succeeded() && remembers(act));
            return Ok((!is_done).then_some("nothing has been remembered yet under the name that the step gives"));
        }
        if mood == Mood::Instruction && !step.acts().any(is_change) {
            return Ok(Some("nothing has been done yet, and the step asks for something to be done"));
        }
        let pages = self.pages_before(&step, mood).await?;
        let Some(session) = self.page.session.as_ref().filter(|_| mood != Mood::Expectation && !pages.is_empty())
        else {
            return Ok(None);
        };
        let now = session.snapshot().await?;
        let is_new = |check| pages.iter().any(|before| may_be_news(check, before, now.as_ref().unwrap_or(before)));
        Ok((!checks.iter().any(is_new))
            .then_some("those checks held before the step's actions too, so they do not show what the actions did"))
    }

    /// The page before each of the model's actions. Snapshots are lost with a holder, and none is taken before a
    /// banner is dismissed, so where they fall short the outlines in the log stand in.
    async fn pages_before(&self, step: &Step, mood: Mood) -> Result<Vec<Snapshot>, Halt> {
        let mut pages = self.page.before_actions.clone();
        let on_page = |act: &&Act| is_change(act) && act.action.tool == BROWSER;
        let expected = step.acts().filter(on_page).filter(|act| !act.action.optional).count();
        if pages.len() < expected.max((mood == Mood::Instruction).into()) {
            let acting = moves(step).into_iter().filter(|(_, acts)| acts.iter().any(on_page));
            for id in acting.filter_map(|(thought, _)| thought.saw.as_ref()) {
                let outline = self.journal.blob(id).await?;
                pages.extend(outline.map(|outline| from_outline(&String::from_utf8_lossy(&outline))));
            }
        }
        Ok(pages)
    }
}
