//! The ways into a conversation: a new thread, one restored by name, and one claimed from a queue.

use std::time::Duration;

use troupe_protocol::{
    AgentSettings, Details, EventBody, Reading, Record, ResumeCause, Resumed, RunSettings, Started, StepEnded,
    ThreadExtras, ThreadId, TraceMode, Verdict,
};
use troupe_store::{Claim, Job, retry_while_unavailable};

use super::Conversation;
use super::drive::Driver;
use super::holder::Holder;
use super::inherit::inherit;
use crate::journal::{Journal, read_log};
use crate::lease::{Keeper, acquire};
use crate::{Agent, Control, ConversationError, Host, Workspace};

/// A thread that has outlived this many holders is taken to have killed them.
const MOST_DEATHS: usize = 3;

#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct CreateOptions {
    /// A new id if none is given.
    pub thread: Option<ThreadId>,
    pub settings: RunSettings,
    /// A loose match fails its step.
    pub strict: bool,
    /// How long a page may take to arrive, in place of the usual 30 s.
    pub navigation_timeout: Option<Duration>,
    /// In place of the usual, which keeps the page at a failure.
    pub trace: Option<TraceMode>,
}

#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct RestoreOptions {
    /// The agent may have tools that the thread did not have.
    pub allow_new_tools: bool,
    /// In place of the thread's own.
    pub settings: Option<RunSettings>,
    /// From here on, a loose match fails its step. A thread that is strict stays so.
    pub strict: bool,
    /// In place of the thread's own.
    pub navigation_timeout: Option<Duration>,
    /// In place of the thread's own.
    pub trace: Option<TraceMode>,
}

impl CreateOptions {
    pub fn base_url(mut self, url: impl Into<String>) -> Self {
        self.settings.base_url = Some(url.into());
        self
    }

    pub fn thread(self, thread: ThreadId) -> Self {
        Self { thread: Some(thread), ..self }
    }
}

impl RestoreOptions {
    pub fn allow_new_tools(self) -> Self {
        Self { allow_new_tools: true, ..self }
    }

    /// Why a thread that `had` one agent cannot go on with `agent`, if it cannot.
    pub fn refusal(&self, had: &AgentSettings, agent: &Agent) -> Option<String> {
        let has = &agent.settings();
        let only_in = |these: &AgentSettings, those: &AgentSettings| {
            these.tools.iter().filter(|tool| !those.tools.contains(tool)).cloned().collect::<Vec<_>>().join(", ")
        };
        let (removed, added) = (only_in(had, has), only_in(has, had));
        let differences = [
            (had.kind != has.kind)
                .then(|| format!("it belongs to an agent of the kind {:?}, not {:?}", had.kind, has.kind)),
            (!removed.is_empty()).then(|| format!("tools were removed: {removed}")),
            (!added.is_empty() && !self.allow_new_tools)
                .then(|| format!("tools were added: {added} (--allow-new-tools allows that)")),
        ];
        Some(differences.into_iter().flatten().collect::<Vec<_>>().join("; ")).filter(|all| !all.is_empty())
    }
}

impl Conversation {
    /// Starts a new thread.
    pub async fn create(
        host: &Host,
        agent: Agent,
        workspace: Workspace,
        options: CreateOptions,
    ) -> Result<Self, ConversationError> {
        let thread = options.thread.unwrap_or_else(ThreadId::generate);
        if retry_while_unavailable(|| host.store.thread(&thread)).await?.is_some() {
            return Err(ConversationError::Exists(thread));
        }
        let (lease, control) = (acquire(host, &thread).await?.lease, Control::default());
        let keeper = Keeper::start(host, &lease, &control).heeding_pauses(host, &thread, &control);
        let journal = Journal::new(host, lease, control.clock.clone(), Vec::new());
        let driver = Driver::new(Holder::new(host, journal, control), agent, workspace, None);
        let extras = ThreadExtras::default().with_strict(options.strict);
        let extras = extras.with_navigation_timeout(options.navigation_timeout).with_trace(options.trace);
        record_start(&driver, options.settings, None, Vec::new(), extras);
        driver.files().save().await?;
        driver.holder().journal().flush().await?;
        Ok(Self::of(driver, None, Some(keeper)))
    }

    /// Takes up a stored thread, and puts its files into `workspace`. Its page is rebuilt when a step needs it.
    ///
    /// The model, temperature, condenser and skills may differ from before; the kind of agent and its tools may not.
    /// A refusal leaves the thread as it was. Otherwise, if it was paused, it no longer is.
    pub async fn restore(
        host: &Host,
        thread: &ThreadId,
        agent: Agent,
        workspace: Workspace,
        options: RestoreOptions,
    ) -> Result<Self, ConversationError> {
        retry_while_unavailable(|| host.store.thread(thread))
            .await?
            .ok_or_else(|| ConversationError::NotFound(thread.clone()))?;
        let claim = acquire(host, thread).await?;
        let (lease, control) = (claim.lease.clone(), Control::default());
        let keeper = Keeper::start(host, &lease, &control);
        let restored = async {
            let records = read_log(host.store.as_ref(), thread).await?;
            if records.is_empty() && claim.job.is_none() {
                return Err(ConversationError::NotFound(thread.clone()));
            }
            let journal = Journal::new(host, lease.clone(), control.clock.clone(), records);
            let mut driver = Driver::new(Holder::new(host, journal, control), agent, workspace, claim.job.as_ref());
            check_restorable(&driver, &options).await?;
            begin(&mut driver, &claim, options).await?;
            retry_while_unavailable(|| host.store.unpause(thread)).await?;
            let keeper = keeper.heeding_pauses(host, thread, driver.holder().control());
            Ok(Self::of(driver, claim.job, Some(keeper)))
        };
        let restored = restored.await;
        if restored.is_err() {
            retry_while_unavailable(|| host.store.release(&lease)).await?;
        }
        restored
    }

    /// Takes up a claimed attempt, whose lease a supervisor renews. What a user would be refused ends it as `error`.
    pub(crate) async fn take_up(
        host: &Host,
        agent: Agent,
        workspace: Workspace,
        claim: Claim,
        control: Control,
        records: Vec<Record>,
    ) -> Result<Self, ConversationError> {
        let journal = Journal::new(host, claim.lease.clone(), control.clock.clone(), records);
        let agent = match earlier_agent(&journal) {
            Some(had) => agent.limited_to(&had.tools),
            None => agent,
        };
        let mut driver = Driver::new(Holder::new(host, journal, control), agent, workspace, claim.job.as_ref());
        if let Some(job) = claim.job.as_ref().filter(|job| job.retries + job.restarts == 0 && !claim.taken_over) {
            driver.page_slot().share_tabs_within(job.queue.batch.clone());
        }
        let refusal = check_restorable(&driver, &RestoreOptions::default()).await.err();
        begin(&mut driver, &claim, RestoreOptions::default()).await?;
        let journal = driver.holder().journal();
        if let Some(refusal) = refusal {
            journal.cut_short(StepEnded::needs_restart(refusal.to_string()));
        } else if journal.state().resumes_for(&ResumeCause::LeaseExpired) >= MOST_DEATHS {
            journal.cut_short(StepEnded::error(format!(
                "{MOST_DEATHS} workers died or froze while they held this thread"
            )));
        }
        Ok(Self::of(driver, claim.job, None))
    }
}

fn earlier_agent(journal: &Journal) -> Option<AgentSettings> {
    Some(journal.state()).filter(|state| state.started.is_some()).map(|state| state.agent.clone())
}

async fn check_restorable(driver: &Driver, options: &RestoreOptions) -> Result<(), ConversationError> {
    let journal = driver.holder().journal();
    match earlier_agent(journal).and_then(|had| options.refusal(&had, driver.agent())) {
        Some(difference) => Err(ConversationError::Refused { thread: journal.lease.thread.clone(), difference }),
        None => driver.holder().saved_state().await.map(drop),
    }
}

/// Logs this holder's first event, and puts the thread's files into the workspace.
async fn begin(driver: &mut Driver, claim: &Claim, options: RestoreOptions) -> Result<(), ConversationError> {
    let holder = driver.holder().clone();
    let (host, journal, clock) = (holder.host(), holder.journal(), holder.clock());
    if let Some(job) = claim.job.as_ref().filter(|_| journal.state().started.is_none()) {
        let (readings, reason_to_skip) = clock.paused(host.batch_blobs.readings(host.store.as_ref(), job)).await?;
        let mut extras = clock.paused(host.batch_blobs.extras(host.store.as_ref(), job)).await?;
        extras.strict |= options.strict;
        let extras = extras.with_navigation_timeout(options.navigation_timeout).with_trace(options.trace);
        record_start(driver, job.unit.settings.clone(), Some(job), readings, extras);
        if let Some(reason) = reason_to_skip {
            journal.cut_short(StepEnded { verdict: Verdict::Skipped, ..StepEnded::failed(reason) });
            return Ok(());
        }
        inherit(&holder, job).await?;
        return clock.paused(driver.files().restore()).await;
    }
    clock.paused(driver.files().restore()).await?;
    let agent = Some(driver.agent().settings()).filter(|agent| *agent != journal.state().agent);
    let settings = options.settings.filter(|new| *new != journal.state().settings).map(Box::new);
    let cause = if claim.taken_over { ResumeCause::LeaseExpired } else { ResumeCause::Released };
    let (had, mut details) = (journal.state().extras().clone(), Details::default());
    let extras = had.clone().with_strict(had.strict || options.strict);
    details.extras = Some(extras.with_navigation_timeout(options.navigation_timeout).with_trace(options.trace))
        .filter(|new| *new != had);
    driver.resume(Resumed { worker: host.id.clone(), cause, agent, settings }, details);
    Ok(journal.flush().await?)
}

/// `readings` are those of the job's steps.
fn record_start(
    driver: &Driver,
    settings: RunSettings,
    job: Option<&Job>,
    readings: Vec<Reading>,
    extras: ThreadExtras,
) {
    let started = Started {
        worker: driver.holder().host().id.clone(),
        agent: driver.agent().settings(),
        system_prompt: driver.agent().system_prompt.clone(),
        settings,
        test: job.map(|job| job.unit.test.clone()),
        batch_id: job.map(|job| job.queue.batch.clone()),
        unique: crate::unique::unique_value(),
    };
    let mut details = Details::of_readings(readings);
    details.extras = Some(extras).filter(|extras| *extras != ThreadExtras::default());
    driver.holder().journal().record_with(EventBody::Started(Box::new(started)), details);
}
