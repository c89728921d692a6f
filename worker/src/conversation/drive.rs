//! The loop: ask the agent what comes next, carry it out, and heed interruptions.

use std::time::Duration;

use troupe_protocol::{EventBody, Observation, ResumeCause, Resumed, Role, StepEnded, Verdict};
use troupe_store::StoreError;

use super::Conversation;
use super::error::Halt;
use super::page::Page;
use crate::Interruption;
use crate::agent::next::{Next, browser_action};

/// Input that is cut off may leave its outcome unknown, so a hand-over gives it this long to finish.
const HAND_OVER_GRACE: Duration = Duration::from_millis(900);
const MOST_CRASHES_ALONE: usize = 2;

impl Conversation {
    /// Returns when there is nothing to do, after `limit` actions, or to hand the thread over.
    pub(super) async fn drive(&mut self, mut limit: usize) -> Result<(), StoreError> {
        let mut asking = false;
        loop {
            match self.control.take() {
                None => {}
                Some(Interruption::LeaseLost) => return Err(StoreError::LeaseLost),
                Some(Interruption::HandOver) => return Ok(()),
                Some(Interruption::Stop) => self.stop(),
                Some(Interruption::TimedOut(limit)) => self.time_out(limit, asking).await,
            }
            let next = self.agent.next(&self.journal.state());
            asking = matches!(next, Next::Ask | Next::Judge);
            let is_input = match &next {
                Next::Rest => return Ok(()),
                Next::Begin(_) | Next::Prepare(_) | Next::Perform(_) | Next::Ask if limit == 0 => return Ok(()),
                _ if self.files_lost => {
                    Box::pin(self.reconnect()).await?;
                    continue;
                }
                Next::Perform(act) => {
                    limit -= 1;
                    browser_action(&act.action).is_none_or(|action| action.acts())
                }
                _ => false,
            };
            let control = self.control.clone();
            let interrupted = async {
                if control.interrupted().await == Some(Interruption::HandOver) && is_input {
                    tokio::time::sleep(HAND_OVER_GRACE).await;
                }
            };
            let mind_link = self.stop_clock_in_stalls();
            let outcome = tokio::select! {
                biased;
                outcome = Box::pin(self.carry_out(next)) => outcome,
                () = interrupted => {
                    self.interrupted = self.journal.state().pending_act().map(|act| act.seq);
                    Ok(())
                }
                () = mind_link => Ok(()),
            };
            match outcome {
                Ok(()) => {}
                Err(Halt::Step(_) | Halt::Crashed) if self.is_cut_off().await => self.survive_lost_link(),
                Err(Halt::Step(ended)) => self.journal.end_step(*ended, self.happenings()),
                // Another worker may have one. If only a second browser will not start, this one would claim it again.
                Err(Halt::NoBrowser(_)) if self.keeper.is_none() && self.host.get_ready(true).await.is_err() => {
                    return Ok(());
                }
                Err(Halt::NoBrowser(error)) => {
                    self.journal.end_step(StepEnded::error(error.to_string()), Observation::default())
                }
                Err(Halt::Crashed) => self.survive_crash(),
                Err(Halt::Store(error)) => return Err(error),
            }
        }
    }

    async fn carry_out(&mut self, next: Next) -> Result<(), Halt> {
        let event = match next {
            Next::Rest => return Ok(()),
            Next::Send(message) => EventBody::Message(message),
            Next::Begin(action) => EventBody::Action(action),
            Next::Prepare(call) => EventBody::Action(self.prepare(&call).await?),
            Next::Perform(act) => return self.perform(&act).await,
            Next::Condense(condensation) => EventBody::Condensation(condensation),
            Next::Ask => EventBody::Thought(self.ask().await?),
            Next::Judge => EventBody::Thought(self.judge().await?),
            Next::EndStep(ended) => {
                self.page.before_actions.clear();
                EventBody::StepEnded(ended)
            }
            Next::End(ending) => {
                let is_setup = self.job.as_ref().is_some_and(|job| job.unit.role == Role::Setup);
                if is_setup && ending.verdict == Verdict::Passed {
                    self.anchor_for_tests().await?;
                }
                EventBody::Verdict(ending)
            }
        };
        self.journal.record([event]);
        Ok(())
    }

    fn stop(&mut self) {
        if self.status() == troupe_protocol::Status::Running {
            self.journal.cut_short(StepEnded::stopped());
        }
    }

    async fn time_out(&mut self, limit: Duration, asking: bool) {
        // Between two steps, it is the next that has no time left.
        loop {
            let next = self.agent.next(&self.journal.state());
            match next {
                Next::EndStep(ended) => self.journal.record([EventBody::StepEnded(ended)]),
                Next::Send(message) => self.journal.record([EventBody::Message(message)]),
                _ => break,
            }
        }
        let reason = format!("the test timed out after {limit:?}");
        let ended = if asking {
            StepEnded::error(format!("{reason}, waiting for the model"))
        } else {
            StepEnded::failed(reason)
        };
        let screenshot = tokio::time::timeout(Duration::from_secs(2), self.stored_screenshot()).await;
        let screenshots = screenshot.ok().and_then(Result::ok).flatten().into_iter().collect();
        self.journal.end_step(ended, Observation { screenshots, ..self.happenings() });
    }

    /// The crash may have been another thread's doing, so this one goes on alone, where only it can be to blame.
    fn survive_crash(&mut self) {
        let cause = ResumeCause::BrowserCrashed { alone: self.is_suspect() };
        self.resume_on_new_page(cause);
        if self.journal.state().resumes_for(&ResumeCause::BrowserCrashed { alone: true }) >= MOST_CRASHES_ALONE {
            self.journal.cut_short(StepEnded::error(format!(
                "the browser crashed {MOST_CRASHES_ALONE} times with this test alone in it"
            )));
        }
    }

    pub(super) fn resume_on_new_page(&mut self, cause: ResumeCause) {
        self.page = Page::default();
        self.resume(Resumed { worker: self.host.id.clone(), cause, agent: None, settings: None });
    }
}
