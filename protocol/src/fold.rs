//! A thread's state, as a pure function of its events.

use std::collections::BTreeMap;

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::users::{Users, switch_in, user_name};
use crate::{
    Action, AgentSettings, Anchor, BlobId, Checkpoint, Condensation, Ending, Event, EventBody, Fingerprint, Message,
    Observation, ResumeCause, Resumed, RunSettings, Started, StepEnded, StepSpec, TestSpec, Thought, Usage, Verdict,
    Write, as_written, endpoint,
};

/// The name of the variable that is the same throughout a thread, and differs from every other thread's.
pub const UNIQUE: &str = "unique";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    #[default]
    Queued,
    Running,
    Success,
    Error,
    Stopped,
}

/// An action, and what came of it so far.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Act {
    pub seq: u64,
    #[schemars(with = "String")]
    pub at: Timestamp,
    pub action: Action,
    pub observation: Option<Observation>,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Entry {
    Thought { seq: u64, thought: Thought },
    Act(Box<Act>),
}

/// A message, and all that was done about it.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Step {
    pub seq: u64,
    pub message: Message,
    pub entries: Vec<Entry>,
    pub ended: Option<StepEnded>,
}

/// All that is needed to rebuild the page.
#[derive(Clone, Debug, Default, PartialEq, Serialize, JsonSchema)]
pub struct RestorePoint {
    pub anchor: Option<Anchor>,
    /// The position of the anchor's checkpoint. Actions after it are local.
    pub anchored_at: u64,
    pub fingerprint: Option<Fingerprint>,
    pub websocket: bool,
    /// Writes that the anchor does not cover: their position, their action's position, and when they were sent.
    #[schemars(with = "Vec<(u64, Option<u64>, String)>")]
    pub open_writes: Vec<(u64, Option<u64>, Timestamp)>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, JsonSchema)]
pub struct ThreadState {
    /// The number of events, and so the position of the next.
    pub len: u64,
    pub status: Status,
    pub started: Option<Started>,
    /// As of the latest `resumed` event that changed them.
    pub agent: AgentSettings,
    pub settings: RunSettings,
    pub steps: Vec<Step>,
    /// Every verdict so far. The first is the attempt's; the others answer later messages.
    pub endings: Vec<Ending>,
    pub resumes: Vec<Resumed>,
    /// The current user's.
    pub restore: RestorePoint,
    pub files: BTreeMap<String, BlobId>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub remembered: BTreeMap<String, String>,
    pub condensation: Option<Condensation>,
    pub usage: Usage,
    /// Since the last verdict, an action's outcome was unknown. A failure is then no fault of the app.
    pub outcome_unknown: bool,
    /// And no new evidence has been seen since, without which the thread cannot pass.
    pub unproven: bool,
    /// Since the last verdict, the page was rebuilt inexactly. A failure is then no fault of the app either.
    pub inexact: bool,
    /// The time that it was held for, up to its first verdict.
    pub duration_ms: u64,
    /// The first step since the last verdict.
    #[serde(skip)]
    open_from: usize,
    /// The first step that is still to be ended.
    #[serde(skip)]
    cursor: usize,
    #[serde(skip)]
    last_at: Option<Timestamp>,
    /// The endpoints of the open writes, by position.
    #[serde(skip)]
    open_endpoints: BTreeMap<u64, String>,
    #[serde(skip)]
    pub(crate) users: Users,
}

impl Step {
    pub fn acts(&self) -> impl DoubleEndedIterator<Item = &Act> {
        self.entries.iter().filter_map(|entry| match entry {
            Entry::Act(act) => Some(act.as_ref()),
            Entry::Thought { .. } => None,
        })
    }

    pub fn thoughts(&self) -> impl DoubleEndedIterator<Item = &Thought> {
        self.entries.iter().filter_map(|entry| match entry {
            Entry::Thought { thought, .. } => Some(thought),
            Entry::Act(_) => None,
        })
    }

    /// Whether it ended in anything but a pass.
    pub fn went_wrong(&self) -> bool {
        self.ended.as_ref().is_some_and(|ended| ended.verdict != Verdict::Passed)
    }
}

impl Act {
    /// Whether the browser told of something that starts so, such as `loaded `. To decide on, see [`crate::Fact`].
    pub fn history_has(&self, start: &str) -> bool {
        self.observation.iter().flat_map(|seen| &seen.history).any(|line| line.starts_with(start))
    }

    pub fn succeeded(&self) -> bool {
        self.observation.as_ref().is_some_and(|observation| observation.success)
    }
}

impl Entry {
    pub fn seq(&self) -> u64 {
        match self {
            Self::Thought { seq, .. } => *seq,
            Self::Act(act) => act.seq,
        }
    }
}

impl ThreadState {
    pub fn fold<'a>(events: impl IntoIterator<Item = &'a Event>) -> Self {
        let mut state = Self::default();
        events.into_iter().for_each(|event| state.apply(event));
        state
    }

    pub fn apply(&mut self, event: &Event) {
        self.len = event.seq + 1;
        self.count_time(event);
        let seq = event.seq;
        match &event.body {
            EventBody::Started(started) => {
                self.status = if started.test.is_some() { Status::Running } else { Status::Queued };
                self.agent = started.agent.clone();
                self.settings = started.settings.clone();
                self.started = Some(started.as_ref().clone());
            }
            EventBody::Message(message) => {
                self.status = Status::Running;
                self.steps.push(Step { seq, message: message.clone(), entries: Vec::new(), ended: None });
            }
            EventBody::Thought(thought) => {
                self.usage += thought.usage;
                self.enter(Entry::Thought { seq, thought: thought.clone() });
            }
            EventBody::Action(action) => {
                self.enter(Entry::Act(Box::new(Act { seq, at: event.at, action: action.clone(), observation: None })));
            }
            EventBody::Observation(observation) => self.observe(observation),
            EventBody::Write(write) => self.write(event, write),
            EventBody::Checkpoint(checkpoint) => self.checkpoint(seq, checkpoint),
            EventBody::StepEnded(ended) => {
                if let Some(step) = self.steps.get_mut(self.cursor) {
                    step.ended = Some(ended.clone());
                    self.cursor += 1;
                }
            }
            EventBody::Condensation(condensation) => self.condensation = Some(condensation.clone()),
            EventBody::Resumed(resumed) => self.resume(resumed),
            EventBody::Verdict(ending) => self.end(ending),
        }
    }

    pub fn test(&self) -> Option<&TestSpec> {
        self.started.as_ref()?.test.as_ref()
    }

    /// Its test, until that has a verdict.
    pub fn unfinished_test(&self) -> Option<&TestSpec> {
        self.test().filter(|_| self.endings.is_empty())
    }

    /// Its test's, whatever was sent to it later. Of a thread of its own, the first that is no pass, if it has one.
    pub fn verdict(&self) -> Option<Verdict> {
        let first = self.endings.first()?.verdict;
        let mut verdicts = self.endings.iter().map(|ending| ending.verdict);
        Some(verdicts.find(|verdict| self.test().is_none() && *verdict != Verdict::Passed).unwrap_or(first))
    }

    /// The steps that have not ended: the test's, then those that a user sent.
    pub fn steps_left(&self) -> Vec<StepSpec> {
        let ended = self.steps.iter().filter(|step| step.ended.is_some()).count();
        let planned = self.unfinished_test().into_iter().flat_map(|test| test.steps.iter().skip(ended).cloned());
        let sent = self.open_steps().iter().filter(|step| step.ended.is_none() && step.message.step.is_none());
        planned.chain(sent.map(|step| StepSpec { text: step.message.text.clone(), ..StepSpec::default() })).collect()
    }

    /// `${unique}`, then the suite's variables, then the remembered ones: the later wins.
    pub fn vars(&self) -> BTreeMap<String, String> {
        let unique = self.started.iter().map(|started| (UNIQUE.to_owned(), started.unique.clone()));
        unique.chain(self.settings.vars.clone()).chain(self.remembered.clone()).collect()
    }

    /// The step's words, for a message or a report.
    pub fn quote(&self, step: &Step) -> String {
        as_written(&step.message.text, &self.settings.vars)
    }

    /// What the test's author wrote for this step; none for a message that a user sent.
    pub fn spec_of(&self, step: &Step) -> Option<&StepSpec> {
        self.test()?.steps.get(step.message.step?)
    }

    /// The step in progress, or the next that was sent.
    pub fn current_step(&self) -> Option<&Step> {
        self.steps.get(self.cursor)
    }

    /// The steps since the last verdict.
    pub fn open_steps(&self) -> &[Step] {
        &self.steps[self.open_from..]
    }

    /// The steps that have begun: all but those that wait behind the current one.
    pub fn begun_steps(&self) -> &[Step] {
        &self.steps[..self.steps.len().min(self.cursor + 1)]
    }

    /// The action that is in the log and has no observation.
    pub fn pending_act(&self) -> Option<&Act> {
        self.current_step()?.acts().next_back().filter(|act| act.observation.is_none())
    }

    pub fn acts(&self) -> impl DoubleEndedIterator<Item = &Act> {
        self.steps.iter().flat_map(Step::acts)
    }

    /// The latest action that changed the page, or was to.
    pub fn last_page_action(&self) -> Option<&Act> {
        self.acts().rev().find(|act| act.action.in_browser().is_some_and(|action| action.acts()))
    }

    /// How often it was taken up again for this cause.
    pub fn resumes_for(&self, cause: &ResumeCause) -> usize {
        self.resumes.iter().filter(|resumed| resumed.cause == *cause).count()
    }

    fn count_time(&mut self, event: &Event) {
        let held = self.endings.is_empty() && !matches!(event.body, EventBody::Resumed(_));
        if let Some(last) = self.last_at.replace(event.at).filter(|_| held) {
            self.duration_ms += u64::try_from(event.at.as_millisecond() - last.as_millisecond()).unwrap_or(0);
        }
    }

    fn enter(&mut self, entry: Entry) {
        if let Some(step) = self.steps.get_mut(self.cursor) {
            step.entries.push(entry);
        }
    }

    fn observe(&mut self, observation: &Observation) {
        if observation.outcome_unknown {
            (self.outcome_unknown, self.unproven) = (true, true);
        } else if observation.new_evidence {
            self.unproven = false;
        }
        let entries = self.steps.get_mut(self.cursor).into_iter().flat_map(|step| step.entries.iter_mut().rev());
        if let Some(Entry::Act(act)) = entries.into_iter().find(|entry| entry.seq() == observation.action) {
            act.observation = Some(observation.clone());
            if let Some(written) = switch_in(&act.action).filter(|_| observation.success).map(str::to_owned) {
                let name = user_name(&written, &self.vars());
                self.users.switch(observation.action, name, &mut self.restore);
            }
        }
    }

    /// The outcome of a routine write decides nothing, and neither does that of the first few, which were logged
    /// before they were known to be routine.
    fn write(&mut self, event: &Event, write: &Write) {
        let endpoint = endpoint(&write.method, &write.url);
        if let Some(waiting) = write.action.and_then(|action| self.users.waiting_owner_of(action)) {
            waiting.open_writes.push((event.seq, write.action, event.at));
        } else if write.action.is_none() && self.users.has_switched() {
            // It may be any user's, and one page's routine says nothing of another's writes.
        } else if write.action.is_none() && self.last_page_action().is_some() {
            self.open_endpoints.retain(|_, open| *open != endpoint);
            self.restore.open_writes.retain(|(seq, ..)| self.open_endpoints.contains_key(seq));
        } else {
            self.open_endpoints.insert(event.seq, endpoint);
            self.restore.open_writes.push((event.seq, write.action, event.at));
        }
    }

    fn checkpoint(&mut self, seq: u64, checkpoint: &Checkpoint) {
        if let Some(anchor) = &checkpoint.anchor {
            self.restore.open_writes.retain(|(write, ..)| *write >= anchor.covers);
            self.open_endpoints.retain(|write, _| *write >= anchor.covers);
            self.restore.anchor = Some(anchor.clone());
            self.restore.anchored_at = seq;
        }
        // A checkpoint of files alone says nothing about the page.
        if checkpoint.anchor.is_some() || checkpoint.fingerprint.is_some() {
            self.restore.fingerprint = checkpoint.fingerprint.clone();
            self.restore.websocket = checkpoint.websocket;
        }
        self.inexact |= checkpoint.inexact;
        self.remembered.extend(checkpoint.remembered.clone());
        for (path, blob) in &checkpoint.files {
            match blob {
                Some(blob) => self.files.insert(path.clone(), blob.clone()),
                None => self.files.remove(path),
            };
        }
    }

    fn resume(&mut self, resumed: &Resumed) {
        if self.status == Status::Running && (!self.restore.open_writes.is_empty() || self.users.has_open_write()) {
            (self.outcome_unknown, self.unproven) = (true, true);
        }
        if let Some(agent) = &resumed.agent {
            self.agent = agent.clone();
        }
        if let Some(settings) = &resumed.settings {
            self.settings = settings.as_ref().clone();
        }
        self.resumes.push(resumed.clone());
    }

    fn end(&mut self, ending: &Ending) {
        self.status = match ending.verdict {
            Verdict::Passed | Verdict::Flaky => Status::Success,
            Verdict::Failed | Verdict::Error => Status::Error,
            Verdict::Skipped | Verdict::Cancelled => Status::Stopped,
        };
        self.endings.push(ending.clone());
        (self.cursor, self.open_from) = (self.steps.len(), self.steps.len());
        (self.outcome_unknown, self.unproven, self.inexact) = (false, false, false);
    }
}
