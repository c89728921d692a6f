//! The conversation as its user sees it.

use std::collections::BTreeMap;
use std::sync::Arc;

use troupe_protocol::{
    Act, AttemptResult, Details, Event, EventBody, Failure, Message, Reading, Status, StepEnded, ThreadId, ThreadState,
};
use troupe_store::{Job, StoreError};

use super::drive::{Driver, WithoutBrowser};
use crate::conclusion::conclude;
use crate::journal::Journal;
use crate::lease::Keeper;
use crate::steps::vars_for_message;
use crate::template::placeholders;
use crate::{Attendance, Control, ConversationError, Interruption, TakenStep, Workspace};

/// An agent at work on one thread, in one workspace. While it lives, nobody else can add to the thread.
///
/// [`Conversation::close`] lets go at once; one that is only dropped is free again when its lease has run out.
pub struct Conversation {
    driver: Driver,
    journal: Arc<Journal>,
    job: Option<Job>,
    /// None where a supervisor renews the lease.
    keeper: Option<Keeper>,
}

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FirstFailure {
    pub failure: Failure,
    /// The actions that led up to it, oldest first, with their observations.
    pub actions_before: Vec<Act>,
}

impl Conversation {
    pub(super) fn of(driver: Driver, job: Option<Job>, keeper: Option<Keeper>) -> Self {
        Self { journal: driver.holder().journal().clone(), driver, job, keeper }
    }

    pub(super) fn driver(&mut self) -> &mut Driver {
        &mut self.driver
    }

    pub(crate) fn journal(&self) -> Arc<Journal> {
        self.journal.clone()
    }

    /// What [`Conversation::restore`] takes.
    pub fn thread_id(&self) -> &ThreadId {
        &self.journal.lease.thread
    }

    pub fn status(&self) -> Status {
        self.journal.state().status
    }

    /// The fold of its events.
    pub fn state(&self) -> ThreadState {
        ThreadState::clone(&self.journal.state())
    }

    /// Its files go with the thread, from the next message, action or close on.
    pub fn workspace(&self) -> &Workspace {
        self.driver.files().workspace()
    }

    /// A handle with which another task can stop it.
    pub fn control(&self) -> Control {
        self.driver.holder().control().clone()
    }

    /// Adds a step, direct or open-ended, to be taken by the next [`Conversation::run`] after those sent before it.
    pub async fn send_message(&mut self, text: &str) -> Result<(), ConversationError> {
        check_message(&self.driver.holder().secrets().scrub_authored(text), &vars_for_message(&self.journal.state()))?;
        let is_amid_test = self.journal.state().unfinished_test().is_some();
        // An interrupted test comes first, so that the message has no part in its verdict.
        if is_amid_test && self.run().await? == Status::Running {
            return Err(ConversationError::BadInput("the thread's test has not finished".to_owned()));
        }
        self.driver.files().save().await?;
        self.journal.record_message(text);
        Ok(self.journal.flush().await?)
    }

    /// Says whether an author is at the page, from the next action on.
    pub fn attend(&self, attendance: Attendance) {
        self.journal.attend(attendance);
    }

    /// Takes one step now, as `reading` has it. [`Interruption::Stop`] ends that step, and leaves the page for the next.
    pub async fn take_step(&mut self, text: &str, reading: Reading) -> Result<TakenStep, ConversationError> {
        if self.status() == Status::Running {
            return Err(ConversationError::AmidTest(self.thread_id().clone()));
        }
        // A stop that came too late for the last step is not meant for this one.
        if self.driver.holder().control().take() == Some(Interruption::LeaseLost) {
            return Err(StoreError::LeaseLost.into());
        }
        self.driver.files().save().await?;
        let inputs = |driver: &mut Driver| driver.page_slot().each_live().map(|page| page.session().inputs()).sum();
        let inputs_before: u64 = inputs(&mut self.driver);
        let before = self.driver.page_slot().live().and_then(|page| page.evidence().page_before_last_action().cloned());
        let message = Message { text: self.driver.holder().secrets().scrub_authored(text), step: None };
        self.journal.record_with(EventBody::Message(message), Details::of_readings(vec![reading]));
        let has_passed = self.run().await? == Status::Success;
        let has_sent_input = inputs(&mut self.driver) != inputs_before;
        if let Some(page) = self.driver.page_slot().live().filter(|_| !has_passed && !has_sent_input) {
            page.evidence().forget_last_action(before);
        }
        Ok(TakenStep::last_of(&self.journal.state(), has_sent_input))
    }

    /// The `confirm` or `prompt` that waits for a step to answer it, in words.
    pub fn waiting_dialog(&mut self) -> Option<String> {
        let dialog = self.driver.page_slot().live()?.session().waiting_dialog()?;
        Some(self.driver.holder().secrets().clip(&dialog, 300))
    }

    /// Takes the steps that have been sent, until one fails or none is left.
    pub async fn run(&mut self) -> Result<Status, ConversationError> {
        self.run_steps(usize::MAX).await
    }

    /// As [`Conversation::run`], for at most `limit` actions. The status is `Running` if there is more to do.
    pub async fn run_steps(&mut self, limit: usize) -> Result<Status, ConversationError> {
        let without_browser = if self.keeper.is_some() { WithoutBrowser::EndStep } else { WithoutBrowser::HandOver };
        self.driver.drive(limit, without_browser).await?;
        self.journal.flush().await?;
        Ok(self.status())
    }

    /// As [`Conversation::run`], but a thread that needs more than `most` actions in all ends as `error`.
    pub(crate) async fn run_within(&mut self, most: usize) -> Result<(), ConversationError> {
        let left = |journal: &Journal| {
            most.saturating_sub(journal.state().acts().filter(|act| act.observation.is_some()).count())
        };
        if self.run_steps(left(&self.journal)).await? == Status::Running && left(&self.journal) == 0 {
            self.journal
                .cut_short(StepEnded::error(format!("the test needs more than the {most} actions of --max-steps")));
        }
        Ok(())
    }

    pub fn events(&self) -> Vec<Event> {
        self.journal.events().clone()
    }

    /// The event whose `seq` is `index`.
    pub fn event(&self, index: usize) -> Option<Event> {
        self.journal.events().get(index).cloned()
    }

    /// See [`Event::kind`].
    pub fn events_of_kind(&self, kind: &str) -> Vec<Event> {
        self.journal.events().iter().filter(|event| event.kind() == kind).cloned().collect()
    }

    pub fn first_failure(&self) -> Option<FirstFailure> {
        let state = self.journal.state();
        let step = state.steps.iter().find(|step| step.went_wrong())?;
        let up_to_step = state.steps.iter().take_while(|earlier| earlier.seq <= step.seq);
        let mut actions_before: Vec<Act> = up_to_step.flat_map(|step| step.acts().cloned()).collect();
        actions_before.pop_if(|last| !last.succeeded());
        Some(FirstFailure { failure: Failure::in_step(&state, step), actions_before })
    }

    /// JPEGs, oldest first.
    pub async fn screenshots(&self) -> Result<Vec<Vec<u8>>, ConversationError> {
        let ids: Vec<_> = self
            .journal
            .state()
            .acts()
            .flat_map(|act| &act.observation)
            .flat_map(|seen| seen.screenshots.clone())
            .collect();
        let mut screenshots = Vec::new();
        for id in ids {
            screenshots.extend(self.journal.blob(&id).await?);
        }
        Ok(screenshots)
    }

    /// The thread as `troupe export` writes it, without cookies and storage.
    pub async fn export_json(&self) -> Result<String, ConversationError> {
        self.journal.flush().await?;
        crate::archive::export(self.driver.holder().host().store.as_ref(), self.thread_id(), false).await
    }

    /// Closes the page and lets go of the thread.
    pub async fn close(self) -> Result<(), ConversationError> {
        self.close_with_result().await.map(drop)
    }

    pub(crate) async fn close_with_result(mut self) -> Result<Option<AttemptResult>, ConversationError> {
        self.driver.close_page();
        // A worker's workspace has no user to change it.
        let saved = if self.keeper.is_some() { self.driver.files().save().await } else { Ok(()) };
        let result = conclude(self.driver.holder().host(), &self.journal, self.job.as_ref()).await?;
        Ok(saved.map(|()| result)?)
    }
}

pub(crate) fn check_message(text: &str, vars: &BTreeMap<String, String>) -> Result<(), ConversationError> {
    if text.trim().is_empty() {
        return Err(ConversationError::BadInput("a message cannot be empty".to_owned()));
    }
    let problem = placeholders(text, vars).err().into_iter().flatten().next();
    problem.map_or(Ok(()), |problem| Err(ConversationError::BadInput(format!("{text:?}: {problem}"))))
}
