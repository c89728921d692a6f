//! The loop: ask the agent what comes next, carry it out, and heed interruptions.

use std::time::Duration;

use tracing::{Instrument, Span};
use troupe_protocol::{Checkpoint, Details, EventBody, ResumeCause, Resumed, Role, Status, StepEnded, Verdict};
use troupe_store::{Job, StoreError};

use super::checkpoint::save;
use super::files::Files;
use super::halt::Halt;
use super::holder::Holder;
use super::link::{is_cut_off, stop_clock_in_stalls};
use super::page_slot::{PageSlot, runs_alone};
use super::pausing::{may_cut_for_pause, may_pause_before, time_to_cut_off};
use super::perform::Performance;
use super::prepare::prepare;
use super::request_checks::judge_mocks;
use super::requests::LatestResponse;
use super::think::Thinker;
use super::tracer::Tracer;
use crate::agent::decision::Next;
use crate::agent::next::next;
use crate::agent::replay::keeping_recorded_failure;
use crate::{Agent, ConversationError, Interruption, Workspace};

const MOST_CRASHES_ALONE: usize = 2;
const MOST_LOST_LINKS: usize = 5;

pub(super) struct Driver {
    holder: Holder,
    agent: Agent,
    files: Files,
    page: PageSlot,
    response: LatestResponse,
    tracer: Tracer,
    /// Whose budget the model's calls count against.
    account: String,
    /// The action that an earlier holder or browser may have begun.
    interrupted: Option<u64>,
    /// Of the step in progress, with that step's position in the log.
    span: Option<(u64, Span)>,
}

/// What to do about a browser that will not start.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum WithoutBrowser {
    /// Leave the thread to another worker, which may have one.
    HandOver,
    EndStep,
}

impl Driver {
    pub(super) fn new(holder: Holder, agent: Agent, workspace: Workspace, job: Option<&Job>) -> Self {
        Self {
            files: Files::new(holder.clone(), workspace.clone()),
            page: PageSlot::new(holder.clone(), workspace, agent.browser)
                .of_setup(job.is_some_and(|job| job.unit.role == Role::Setup)),
            account: job.map_or_else(|| holder.journal().lease.thread.to_string(), |job| job.queue.batch.to_string()),
            interrupted: None,
            response: LatestResponse::default(),
            tracer: Tracer::new(holder.clone(), job),
            span: None,
            holder,
            agent,
        }
    }

    pub(super) fn holder(&self) -> &Holder {
        &self.holder
    }

    pub(super) fn agent(&self) -> &Agent {
        &self.agent
    }

    pub(super) fn files(&self) -> &Files {
        &self.files
    }

    pub(super) fn page_slot(&mut self) -> &mut PageSlot {
        &mut self.page
    }

    /// The current user's, opened or rebuilt if there is none.
    pub(super) async fn open_page(&mut self) -> Result<&mut super::page::Page, Halt> {
        Box::pin(self.page.open()).await
    }

    pub(super) fn close_page(&mut self) {
        self.page.hand_on();
    }

    /// Logs that the thread goes on with no page, and with its pending action perhaps begun.
    pub(super) fn resume(&mut self, resumed: Resumed, details: Details) {
        self.page.close();
        self.note_interruption();
        self.holder.journal().record_with(EventBody::Resumed(resumed), details);
    }

    /// Returns when there is nothing to do, after `limit` actions, or to pause the thread or hand it over.
    pub(super) async fn drive(&mut self, mut limit: usize, without_browser: WithoutBrowser) -> Result<(), StoreError> {
        let (holder, mut asking) = (self.holder.clone(), false);
        let (journal, control) = (holder.journal(), holder.control());
        loop {
            let interruption = control.take();
            match interruption {
                None | Some(Interruption::Pause) => {}
                Some(Interruption::LeaseLost) => return Err(StoreError::LeaseLost),
                Some(Interruption::HandOver) => return Ok(()),
                Some(Interruption::Stop) => self.stop(),
                Some(Interruption::TimedOut(limit)) => self.time_out(limit, asking).await,
            }
            let next = next(&self.agent, &journal.state());
            let next = journal.attendance().amend(next, &journal.state());
            if interruption == Some(Interruption::Pause) {
                if self.files.is_lost() || may_pause_before(&next, self.interrupted) {
                    return Ok(());
                }
                control.interrupt(Interruption::Pause);
            }
            let span = self.step_span();
            asking = matches!(next, Next::Ask | Next::Judge);
            let is_input = match &next {
                Next::Rest => return Ok(()),
                Next::Begin(_) | Next::Prepare(_) | Next::Perform(_) | Next::Ask if limit == 0 => return Ok(()),
                _ if self.files.is_lost() => {
                    Box::pin(self.reconnect()).await?;
                    continue;
                }
                Next::Perform(act) => {
                    limit -= 1;
                    act.action.in_browser().is_none_or(|action| action.acts())
                }
                _ => false,
            };
            let may_cut = may_cut_for_pause(&next, &journal.state());
            let interrupted = time_to_cut_off(control, is_input, may_cut);
            let mind_link = stop_clock_in_stalls(&holder, self.files.workspace());
            let outcome = tokio::select! {
                biased;
                outcome = Box::pin(self.carry_out(next)).instrument(span) => outcome,
                () = interrupted => {
                    self.note_interruption();
                    Ok(())
                }
                () = mind_link => Ok(()),
            };
            match outcome {
                Ok(()) => {}
                Err(Halt::Step(_) | Halt::Crashed) if is_cut_off(&holder, self.files.workspace()).await => {
                    self.survive_lost_link()
                }
                Err(Halt::Step(ended)) => {
                    let ended = keeping_recorded_failure(&journal.state(), *ended);
                    Box::pin(self.tracer.end_step(&mut self.page, &ended)).await;
                    journal.end_step(ended, self.page.take_happenings())
                }
                // If only a second browser will not start, this worker would claim the thread again.
                Err(Halt::NoBrowser(_))
                    if without_browser == WithoutBrowser::HandOver && holder.host().get_ready(true).await.is_err() =>
                {
                    return Ok(());
                }
                Err(Halt::NoBrowser(error)) => {
                    journal.end_step(StepEnded::error(error.to_string()), Default::default())
                }
                Err(Halt::Crashed) => self.survive_crash(),
                Err(Halt::Store(error)) => return Err(error),
            }
        }
    }

    /// One span for all the work on a step, which closes when the step has ended.
    fn step_span(&mut self) -> Span {
        let thread = self.holder.journal().state();
        let step = thread.current_step();
        self.span.take_if(|(seq, _)| Some(*seq) != step.map(|step| step.seq));
        let Some(step) = step else { return Span::none() };
        let open = || (step.seq, tracing::debug_span!("step", seq = step.seq, text = ?step.message.text));
        self.span.get_or_insert_with(open).1.clone()
    }

    async fn carry_out(&mut self, next: Next) -> Result<(), Halt> {
        let thinker = Thinker::new(&self.holder, &self.agent, &self.account);
        let event = match next {
            Next::Rest => return Ok(()),
            Next::Send(message) => EventBody::Message(message),
            Next::Begin(action) => EventBody::Action(action),
            Next::Prepare(call) => EventBody::Action(prepare(&self.holder, &self.agent, &mut self.page, &call).await?),
            Next::Perform(act) => {
                let performance = Performance::new(
                    &self.holder,
                    &self.agent,
                    &mut self.page,
                    &mut self.files,
                    &mut self.tracer,
                    &act,
                );
                return performance.run(self.interrupted == Some(act.seq), &self.response).await;
            }
            Next::Condense(condensation) => EventBody::Condensation(condensation),
            Next::Ask => EventBody::Thought(thinker.ask(&mut self.page).await?),
            Next::Judge => EventBody::Thought(thinker.judge(&mut self.page).await?),
            Next::EndStep(ended) => {
                tracing::debug!(verdict = %ended.verdict, "step ended");
                self.page.live().into_iter().for_each(|page| page.evidence().end_step());
                self.tracer.end_step(&mut self.page, &ended).await;
                EventBody::StepEnded(ended)
            }
            Next::End(ending) => {
                let (ending, details) = judge_mocks(&self.holder, &mut self.page, ending).await;
                if self.page.is_of_setup() && self.agent.browser && ending.verdict == Verdict::Passed {
                    self.save_for_tests().await?;
                }
                self.tracer.end_test(&mut self.page, ending.verdict).await;
                self.holder.journal().record_with(EventBody::Verdict(ending), details);
                return Ok(());
            }
        };
        self.holder.journal().record([event]);
        Ok(())
    }

    /// A setup's last checkpoint is all that its tests get, so nothing may be left to apply again.
    async fn save_for_tests(&mut self) -> Result<(), Halt> {
        // Each request has saved the cookies that it changed.
        if crate::requests::has_only_requests(&self.holder.journal().state()) {
            return Ok(());
        }
        let saved = async { save(&self.holder, self.page.open().await?.session()).await }.await;
        let journal = self.holder.journal();
        // With no step left to end, what went wrong ends the thread.
        if let Err(Halt::Step(ended)) = &saved {
            journal.cut_short(ended.as_ref().clone());
        }
        journal.record([EventBody::Checkpoint(Checkpoint { anchor: saved?, ..Checkpoint::default() })]);
        Ok(())
    }

    fn note_interruption(&mut self) {
        self.interrupted = self.holder.journal().state().pending_act().map(|act| act.seq);
    }

    fn stop(&self) {
        let journal = self.holder.journal();
        if journal.state().status == Status::Running {
            journal.cut_short(StepEnded::stopped());
        }
    }

    async fn time_out(&mut self, limit: Duration, asking: bool) {
        let journal = self.holder.journal();
        // Between two steps, it is the next that has no time left.
        loop {
            let next = next(&self.agent, &journal.state());
            match next {
                Next::EndStep(ended) => journal.record([EventBody::StepEnded(ended)]),
                Next::Send(message) => journal.record([EventBody::Message(message)]),
                _ => break,
            }
        }
        let reason = format!("the test timed out after {limit:?}");
        let ended = if asking {
            StepEnded::error(format!("{reason}, waiting for the model"))
        } else {
            StepEnded::failed(reason)
        };
        let ended = keeping_recorded_failure(&journal.state(), ended);
        let screenshot = tokio::time::timeout(Duration::from_secs(2), self.page.stored_screenshot()).await;
        if screenshot.is_err() {
            self.tracer.doubt_page();
        }
        let (mut observation, details) = self.page.take_happenings();
        observation.screenshots.extend(screenshot.ok().and_then(Result::ok).flatten());
        Box::pin(self.tracer.end_step(&mut self.page, &ended)).await;
        journal.end_step(ended, (observation, details));
    }

    /// The crash may have been another thread's doing, so only those that this one had alone count against it.
    pub(super) fn survive_crash(&mut self) {
        let alone = runs_alone(&self.holder.journal().state());
        if self.resume_after(ResumeCause::BrowserCrashed { alone }) >= MOST_CRASHES_ALONE && alone {
            let reason = format!("the browser crashed {MOST_CRASHES_ALONE} times with this test alone in it");
            self.holder.journal().cut_short(StepEnded::error(reason));
        }
    }

    /// The folder and the page went with the link.
    fn survive_lost_link(&mut self) {
        self.files.lose();
        if self.resume_after(ResumeCause::LinkLost) >= MOST_LOST_LINKS {
            let reason = format!("the link to the workspace was cut {MOST_LOST_LINKS} times");
            self.holder.journal().cut_short(StepEnded::error(reason));
        }
    }

    /// Returns how often the thread has now been resumed for `cause`.
    fn resume_after(&mut self, cause: ResumeCause) -> usize {
        let worker = self.holder.host().id.clone();
        self.resume(Resumed { worker, cause: cause.clone(), agent: None, settings: None }, Details::default());
        self.holder.journal().state().resumes_for(&cause)
    }

    /// Gets the files back after a lost link, unless it is interrupted first.
    async fn reconnect(&mut self) -> Result<(), StoreError> {
        let restored = tokio::select! {
            restored = self.holder.clock().paused(self.files.reconnect()) => restored,
            _ = self.holder.control().interrupted() => return Ok(()),
        };
        match restored {
            Ok(()) => {}
            Err(ConversationError::Store(error)) => return Err(error),
            Err(error) => self.holder.journal().cut_short(StepEnded::error(format!("the link was cut, and {error}"))),
        }
        Ok(())
    }
}
