//! Carrying out an action that needs no page, and putting what came of it into words fit for the log.

use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use troupe_language::requests::{FilledRequest, Response, fill_request};
use troupe_protocol::{Act, ApiRequest, BrowserAction, Checkpoint, Observation, Subject, Symptoms, subjects_read};

use super::cookies::Cookies;
use super::redirects::Journey;
use super::response::{filled, look};
use crate::conversation::halt::Halt;
use crate::conversation::holder::Holder;
use crate::conversation::page::Page;
use crate::conversation::page_slot::PageSlot;
use crate::requests::{has_status_checked, latest_request};
use crate::steps::{print_check, print_step};
use crate::{Secrets, Workspace};

const FOUND_LENGTH: usize = 400;
const REMEMBERED_LENGTH: usize = 16_000;
const BETWEEN_POLLS: Duration = Duration::from_millis(250);

/// A response may hold credentials, so it stays in its holder's memory and is lost with it.
#[derive(Clone, Default)]
pub(in crate::conversation) struct LatestResponse(Arc<Mutex<Option<Arc<Answered>>>>);

impl LatestResponse {
    /// For the action that failed, if it sent a request that got an error status, or checked that status.
    pub(in crate::conversation) fn symptoms_of(&self, failed: &Act, secrets: &Secrets) -> Option<Symptoms> {
        let checks_status =
            failed.action.in_browser().is_some_and(|action| subjects_read(&action).contains(&&Subject::Status));
        let answered = self.0.lock().clone().filter(|answered| answered.action == failed.seq || checks_status)?;
        let mut symptoms = Symptoms::default();
        symptoms.status = Some(answered.response.status).filter(|status| *status >= 400);
        symptoms.url = Some(secrets.clip(&answered.response.url, FOUND_LENGTH));
        symptoms.status.is_some().then_some(symptoms)
    }
}

struct Answered {
    /// The position of the action that sent it.
    action: u64,
    /// None for a write, which is never sent again.
    repeatable: Option<FilledRequest>,
    response: Response,
}

struct OffPage<'a> {
    holder: &'a Holder,
    latest: &'a LatestResponse,
    page: &'a mut PageSlot,
    workspace: &'a Workspace,
    history: Vec<String>,
    checkpoint: Checkpoint,
}

/// The checkpoint has what was remembered and, where no page is live, the cookies.
pub(in crate::conversation) async fn perform(
    holder: &Holder,
    latest: &LatestResponse,
    page: &mut PageSlot,
    workspace: &Workspace,
    (act, action): (&Act, &BrowserAction),
) -> Result<(Observation, Checkpoint), Halt> {
    let mut step = OffPage { holder, latest, page, workspace, history: Vec::new(), checkpoint: Checkpoint::default() };
    let (told, expected, outcome) = match action.bare() {
        BrowserAction::Request(request) => {
            (request.to_string(), "a status below 400".to_owned(), step.send(act, action, request).await?)
        }
        BrowserAction::Wait { ms } => {
            holder
                .clock()
                .until(holder.clock().elapsed() + Duration::from_millis(*ms), std::future::pending::<()>())
                .await;
            (print_step(action), String::new(), Ok(String::new()))
        }
        _ => {
            let filled = filled(holder, action)?;
            let expected = match &filled {
                BrowserAction::Verify(check) => print_check(check),
                other => format!("to be able to: {}", print_step(other)),
            };
            let patience = action.qualifiers().and_then(|own| own.within_ms).map(Duration::from_millis);
            (print_step(&filled), expected, step.read(&filled, patience).await?)
        }
    };
    let mut observation = step.page.live().map(Page::happenings).unwrap_or_default();
    observation.history.append(&mut step.history);
    let (secrets, success) = (holder.secrets(), outcome.is_ok());
    let (Ok(said) | Err(said)) = outcome;
    let (told, said) = (secrets.scrub(&told), secrets.clip(&said, FOUND_LENGTH));
    let observation = Observation {
        success,
        content: if said.is_empty() { told } else { format!("{told}: {said}") },
        expected: (!success).then(|| secrets.scrub(&expected)),
        found: (!success).then_some(said),
        ..observation
    };
    Ok((observation, step.checkpoint))
}

/// What there is to say of it either way, which may quote a secret.
type Outcome = Result<String, String>;

impl OffPage<'_> {
    async fn send(&mut self, act: &Act, action: &BrowserAction, request: &ApiRequest) -> Result<Outcome, Halt> {
        let holder = self.holder;
        let ((_, base_url), vars) = (holder.browser_settings()?, holder.journal().state().vars());
        let request = fill_request(request, base_url.as_deref(), &vars, holder.secrets()).map_err(Halt::error)?;
        // As for a page's write.
        let limit = if action.qualifiers().is_some() { holder.timeout_of(action) } else { 2 * holder.step_timeout() };
        let mut cookies = Cookies::borrow(holder, self.page).await?;
        let (answered, has_written) = self.exchange(act.seq, request, &mut cookies, limit).await?;
        self.checkpoint = cookies.give_back(holder, self.page, has_written).await?;
        Ok(answered.and_then(|answered| match &answered.response {
            response if response.status >= 400 && !has_status_checked(&holder.journal().state()) => {
                Err(format!("status {}, which no step checks: {}", response.status, response.shown_body()))
            }
            response => Ok(format!("status {}", response.status)),
        }))
    }

    /// Also returns whether a write was sent.
    async fn exchange(
        &mut self,
        action: u64,
        request: FilledRequest,
        cookies: &mut Cookies,
        limit: Duration,
    ) -> Result<(Result<Arc<Answered>, String>, bool), Halt> {
        let (clock, mut journey) = (self.holder.clock(), Journey::new(self.holder, self.workspace)?);
        let answer = clock.until(clock.elapsed() + limit, journey.follow(request.clone(), &mut cookies.jar)).await;
        self.page.note_sent(std::mem::take(&mut journey.sent));
        let answer = answer.unwrap_or_else(|| Ok(Err(format!("no answer within {limit:?}"))))?;
        let repeatable = (!journey.has_written).then_some(request);
        let answered = answer.map(|response| Arc::new(Answered { action, repeatable, response }));
        *self.latest.0.lock() = answered.clone().ok();
        self.history = journey.history;
        Ok((answered, journey.has_written))
    }

    /// With `patience`, a request that is no write is sent again until the step holds.
    async fn read(&mut self, action: &BrowserAction, patience: Option<Duration>) -> Result<Outcome, Halt> {
        let (holder, mut answered) = (self.holder, self.answered()?);
        let deadline = holder.clock().elapsed() + patience.unwrap_or_default();
        let mut seen = look(&answered.response, action, holder.secrets());
        let (mut cookies, mut has_written) = (None, false);
        // With another user's cookies it would be another request.
        let is_own = {
            let thread = holder.journal().state();
            thread.user_at(answered.action) == thread.user()
        };
        while let Some(request) = answered.repeatable.clone().filter(|_| is_own && seen.is_err())
            && holder.clock().elapsed() + BETWEEN_POLLS < deadline
        {
            tokio::time::sleep(BETWEEN_POLLS).await;
            let cookies = match &mut cookies {
                Some(cookies) => cookies,
                none => none.insert(Cookies::borrow(holder, self.page).await?),
            };
            let (again, wrote) = self.exchange(answered.action, request, cookies, 2 * holder.step_timeout()).await?;
            has_written |= wrote;
            seen = again.and_then(|again| {
                answered = again;
                look(&answered.response, action, holder.secrets())
            });
            if wrote {
                break;
            }
        }
        if let Some(cookies) = cookies {
            self.checkpoint = cookies.give_back(holder, self.page, has_written).await?;
        }
        Ok(match (seen, action) {
            (Ok(Some(value)), _) if value.len() > REMEMBERED_LENGTH => {
                return Err(Halt::error(format!(
                    "the text is over the limit of {REMEMBERED_LENGTH} bytes for a variable"
                )));
            }
            (Ok(Some(value)), BrowserAction::Remember { name, .. }) => {
                self.checkpoint.remembered.insert(name.clone(), holder.exact_template(&value)?);
                Ok(format!("\"{value}\""))
            }
            (seen, _) => seen.map(|_| String::new()),
        })
    }

    fn answered(&self) -> Result<Arc<Answered>, Halt> {
        let thread = self.holder.journal().state();
        let sent = latest_request(&thread)
            .ok_or_else(|| Halt::error("no step of this test has sent a request, so there is no response to read"))?;
        let kept = self.latest.0.lock().clone().filter(|answered| answered.action == sent.seq);
        kept.ok_or_else(|| match &sent.observation {
            Some(seen) if !seen.success && !seen.outcome_unknown => Halt::error("the latest request has no response"),
            _ => Halt::restart("an interruption lost the response that this step reads; responses are never stored"),
        })
    }
}
