//! Running a batch's units one by one in this process, so that a test's live page can be handed to its author.

use std::collections::BTreeSet;
use std::mem::discriminant;
use std::path::PathBuf;

use troupe_protocol::{
    BatchSpec, BrowserAction, DEFAULT_USER, Failure, Phrases, Reading, Role, Step, ThreadState, Unit,
};
use troupe_worker::phrases::Phrasebook;
use troupe_worker::{Attendance, failed_phrase};

use super::draft::{Draft, Start};
use super::error::DraftError;
use super::kept::KeptStep;
use super::live::LivePage;
use super::script::Surroundings;
use crate::{Agent, Conversation, ConversationError, Host, RestoreOptions, Status, ThreadId};

/// A batch that has been submitted, and that no worker takes. Its units run in their order, with no time-out.
pub struct Rehearsal {
    host: Host,
    agent: Agent,
    batch: BatchSpec,
    phrases: Phrases,
    phrase_files: Vec<PathBuf>,
    /// The names of the variables that every suite is given.
    shared_vars: BTreeSet<String>,
    /// The position of the next unit.
    next: usize,
    /// Of the latest setup that has run.
    setup: Vec<KeptStep>,
    omits_base_url: bool,
}

#[non_exhaustive]
pub struct Handover {
    /// It has the test's steps that passed. Closing it runs the test's teardown, and stores its verdict.
    pub draft: Draft,
    pub name: String,
    pub file: String,
    /// None where it ran to its end.
    pub failure: Option<Failure>,
}

impl Rehearsal {
    /// To be called before `batch` is submitted: a second attempt would repeat the first one's writes.
    pub fn allow_one_attempt(batch: &mut BatchSpec) {
        batch.units.iter_mut().for_each(|unit| (unit.test.retries, unit.test.restart) = (Some(0), false));
    }

    /// `phrases` are the batch's, and `phrase_files` and `shared_vars` are what was given for all its suites.
    pub fn new(
        host: &Host,
        agent: Agent,
        batch: BatchSpec,
        (phrases, phrase_files): (Phrases, Vec<PathBuf>),
        shared_vars: BTreeSet<String>,
    ) -> Self {
        Self {
            host: host.clone(),
            agent,
            batch,
            phrases,
            phrase_files,
            shared_vars,
            next: 0,
            setup: Vec::new(),
            omits_base_url: false,
        }
    }

    /// As [`DraftOptions::omits_base_url`](super::DraftOptions::omits_base_url).
    pub fn omitting_base_url(self, omits_base_url: bool) -> Self {
        Self { omits_base_url, ..self }
    }

    /// Runs units until one fails. None if none does.
    pub async fn until_failure(&mut self) -> Result<Option<Handover>, DraftError> {
        self.run(|_| Attendance::UntilFailure).await
    }

    /// As [`Rehearsal::until_failure`], and a test that passes is handed over too, before its teardown.
    pub async fn until_end_of_test(&mut self) -> Result<Option<Handover>, DraftError> {
        self.run(|role| if role == Role::Test { Attendance::Patient } else { Attendance::UntilFailure }).await
    }

    /// Runs the units that are left, such as a suite's teardown. Returns each failure with its file.
    pub async fn finish(mut self) -> Result<Vec<(String, Failure)>, DraftError> {
        let mut failures = Vec::new();
        while let Some((unit, mut conversation)) = self.open_next().await? {
            Box::pin(conversation.run()).await?;
            failures.extend(conversation.first_failure().map(|first| (unit.test.file, first.failure)));
            Box::pin(conversation.close()).await?;
        }
        Ok(failures)
    }

    async fn run(&mut self, attendance: fn(Role) -> Attendance) -> Result<Option<Handover>, DraftError> {
        while let Some((unit, mut conversation)) = self.open_next().await? {
            conversation.attend(attendance(unit.role));
            let status = Box::pin(conversation.run()).await?;
            let is_cut_short = attendance(unit.role) == Attendance::Patient;
            if status == Status::Error || is_cut_short {
                return Ok(Some(self.hand_over(unit, conversation, is_cut_short)));
            } else if unit.role == Role::Setup {
                self.setup = self.as_first_steps(&conversation.state());
            }
            Box::pin(conversation.close()).await?;
        }
        Ok(None)
    }

    /// Passes over the units that end before their first step, and those that another process has taken.
    async fn open_next(&mut self) -> Result<Option<(Unit, Conversation)>, ConversationError> {
        while let Some(unit) = self.batch.units.get(self.next).cloned() {
            let thread = ThreadId::of_attempt(&self.batch.id, self.next as u32, 1);
            self.next += 1;
            let (agent, workspace) = (self.agent.clone(), self.host.new_workspace().await?);
            match Box::pin(Conversation::restore(&self.host, &thread, agent, workspace, RestoreOptions::default()))
                .await
            {
                Ok(conversation) if conversation.status() == Status::Running => return Ok(Some((unit, conversation))),
                Ok(conversation) => Box::pin(conversation.close()).await?,
                Err(
                    ConversationError::Held { .. } | ConversationError::Blocked(_) | ConversationError::NotFound(_),
                ) => {}
                Err(error) => return Err(error),
            }
        }
        Ok(None)
    }

    fn hand_over(
        &self,
        Unit { test, settings, setup, .. }: Unit,
        conversation: Conversation,
        is_cut_short: bool,
    ) -> Handover {
        let (state, mut vars) = (conversation.state(), settings.vars);
        vars.retain(|name, _| !self.shared_vars.contains(name));
        // A whole test can fail with no step that does, as for a mock that it never used.
        let whole = state.endings.first().and_then(|ending| ending.reason.clone());
        let whole = whole.filter(|_| !is_cut_short).map(Failure::new);
        let failure = conversation.first_failure().map(|first| first.failure).or(whole);
        let around = Surroundings {
            suite: PathBuf::from(&test.file),
            phrases: self.phrases.clone(),
            phrase_files: self.phrase_files.clone(),
            vars,
            setup: if setup.is_some() { self.setup.clone() } else { Vec::new() },
            earlier: self.passed_steps(&state),
            is_handed_over: true,
            omits_base_url: self.omits_base_url,
        };
        let mut page = LivePage::new(&self.host, self.agent.clone(), conversation);
        let start = Start::HandedOver(page.mark());
        Handover { draft: Draft::of(page, around, start), name: test.name, file: test.file, failure }
    }

    /// Those that the test's author wrote, less its teardown, and then the part of a failed one that did run.
    fn passed_steps(&self, state: &ThreadState) -> Vec<KeptStep> {
        let (Some(test), mut book) = (state.test(), Phrasebook::new(&self.phrases)) else { return Vec::new() };
        let mut kept = Vec::new();
        for ((spec, reading), step) in book.read_in_turn(&test.file, &test.steps).zip(&state.steps) {
            let reading = reading.ok().filter(|_| spec.line.is_some() && !spec.teardown);
            if step.went_wrong() {
                kept.extend(
                    reading.iter().flat_map(|reading| part_done(state, step, reading)).cloned().map(KeptStep::direct),
                );
                break;
            }
            let Some((reading, ended)) = reading.zip(step.ended.as_ref()) else { continue };
            let recorded = ended.recorded.as_ref().or(spec.recorded.as_ref().filter(|_| !reading.is_direct()));
            kept.push(KeptStep::new(&spec.text, &reading, recorded, &[]).of_kind(spec));
        }
        kept
    }

    /// A setup's steps, for a test that has no setup. A test begins as the default user.
    fn as_first_steps(&self, setup: &ThreadState) -> Vec<KeptStep> {
        let back = KeptStep::direct(BrowserAction::SwitchUser { name: DEFAULT_USER.to_owned() });
        self.passed_steps(setup).into_iter().chain((setup.user() != DEFAULT_USER).then_some(back)).collect()
    }
}

/// The direct steps of `reading` that passed before `step` went wrong.
fn part_done<'a>(state: &ThreadState, step: &Step, reading: &'a Reading) -> &'a [BrowserAction] {
    let outside_phrase = || {
        let passed = step.acts().filter(|act| act.succeeded()).filter_map(|act| act.action.in_browser());
        // By their kinds, since the site may have been opened before them.
        let is_next = |done: usize, action: &BrowserAction| {
            reading.direct.get(done).map(discriminant) == Some(discriminant(action))
        };
        passed.fold(0, |done, action| done + usize::from(is_next(done, &action)))
    };
    let done = failed_phrase(state, step, reading).map_or_else(outside_phrase, |phrase| phrase.failed);
    &reading.direct[..done.min(reading.direct.len().saturating_sub(1))]
}
