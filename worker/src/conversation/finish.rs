//! Evaluating checks: a direct step's one, and those with which a model or a recording ends a step.

use std::time::Duration;

use troupe_browser::{Session, Snapshot};
use troupe_protocol::{Act, BrowserAction, Check, Observation, Origin, Step};

use super::Conversation;
use super::error::Halt;
use crate::agent::calls::{Finish, is_runners};
use crate::agent::evidence::{Mood, from_outline, is_news, may_be_news, mood};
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
    /// `check` is as it was filled in.
    pub(super) async fn check_page(
        &mut self,
        session: &Session,
        check: &Check,
        timeout: Duration,
    ) -> Result<Observation, Halt> {
        if self.page.lost_text && !check.is_positive() {
            return Err(Halt::restart(format!(
                "after an interruption the page lost text, so it cannot show that {check}"
            )));
        }
        let verify = BrowserAction::Verify(check.clone());
        let observation = match check {
            Check::Download { name, text } => {
                session.require_files()?;
                session.accept_open_dialog().await?;
                let mut history = Vec::new();
                let outcome = self.await_download(name, text, timeout, &mut history).await;
                let observation = self.observe(&verify, outcome);
                Observation { history: [observation.history.clone(), history].concat(), ..observation }
            }
            _ => self.with_complaints(check, self.observe(&verify, session.perform(&verify, timeout).await?)),
        };
        let news = self.page.before_unknown.as_ref().is_some_and(|before| is_news(check, before));
        Ok(Observation { new_evidence: observation.success && check.is_positive() && news, ..observation })
    }

    /// Fails a check for a quiet page by what the log and `latest` hold since the last verdict.
    fn with_complaints(&self, check: &Check, latest: Observation) -> Observation {
        let state = self.journal.state();
        let earlier = || state.open_steps().iter().flat_map(Step::acts).filter_map(|act| act.observation.as_ref());
        let complaints: Vec<String> = match check {
            _ if !latest.success => Vec::new(),
            Check::NoConsoleErrors => earlier().chain([&latest]).flat_map(|seen| seen.console_errors.clone()).collect(),
            Check::NoFailedRequests => {
                let failed = earlier().chain([&latest]).flat_map(|seen| &seen.failed_requests);
                failed.map(|request| format!("{} {}: {}", request.method, request.url, request.cause)).collect()
            }
            _ => Vec::new(),
        };
        if complaints.is_empty() {
            return latest;
        }
        let found = format!("{} of them: {}", complaints.len(), complaints[..complaints.len().min(3)].join("; "));
        let content = format!("Verify {check}: {found}");
        Observation { success: false, content, expected: Some(check.to_string()), found: Some(found), ..latest }
    }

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

    /// None for a check of the page.
    async fn check_off_page(&self, check: &Check) -> Option<Observation> {
        let (latest, since_unknown) = {
            let state = self.journal.state();
            let used = |act: &&Act| act.action.tool != BROWSER && !is_runners(&act.action.tool);
            let latest = state.acts().rev().find(used).and_then(|act| act.observation.clone());
            let since_unknown = state.unproven && latest.as_ref().is_some_and(|seen| seen.success);
            (latest.filter(|seen| seen.success).map(|seen| seen.content), since_unknown)
        };
        let (wanted, content) = match check {
            Check::Output { text } => (text, latest.ok_or_else(|| "no tool has given output".to_owned())),
            Check::File { path, text } => {
                let read = self.workspace.read(path).await;
                (
                    text,
                    read.map(|bytes| String::from_utf8_lossy(&bytes).into_owned()).map_err(|error| error.to_string()),
                )
            }
            _ => return None,
        };
        let expected = self.host.secrets.scrub(&check.to_string());
        Some(match content {
            Ok(content) if content.contains(wanted) => {
                Observation { new_evidence: since_unknown, ..Observation::succeeded(expected) }
            }
            Ok(found) | Err(found) => {
                let found = self.host.secrets.clip(&found, 300);
                Observation {
                    content: format!("Verify {expected}: found {found}"),
                    expected: Some(expected),
                    found: Some(found),
                    ..Observation::default()
                }
            }
        })
    }
}
