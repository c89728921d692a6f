//! Evaluating one check: of the page, of a file or of a tool's output.

use std::time::Duration;

use troupe_browser::Session;
use troupe_protocol::{Act, BrowserAction, Check, Observation, Step};

use super::Conversation;
use super::error::Halt;
use crate::agent::BROWSER;
use crate::agent::calls::is_runners;
use crate::agent::evidence::is_news;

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

    /// None for a check of the page.
    pub(super) async fn check_off_page(&self, check: &Check) -> Option<Observation> {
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
