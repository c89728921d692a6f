//! What came of attempts, tests and batches. Every report is drawn from these, so no two can disagree.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    BatchId, BatchSpec, BlobId, ChangedPicture, ConditionResult, FailedPhrase, FailedRequest, LooseStep, RecordedStep,
    RepeatedWrite, Role, SentWrites, Step, TestId, TestMark, ThreadId, ThreadState, Usage, Verdict, WorkerId,
    is_default,
};

/// Why an attempt did not pass.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Failure {
    pub message: String,
    pub step: Option<String>,
    pub file: Option<String>,
    pub line: Option<u32>,
    pub expected: Option<String>,
    pub found: Option<String>,
    pub url: Option<String>,
    pub console_errors: Vec<String>,
    pub failed_requests: Vec<FailedRequest>,
    pub screenshot_blob: Option<BlobId>,
    /// Where the command that wrote the report saved the screenshot.
    pub screenshot: Option<String>,
}

/// A recorded step that the model mended.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Repair {
    pub step: String,
    pub change: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct AttemptResult {
    pub thread_id: ThreadId,
    pub verdict: Verdict,
    /// The position in the batch of what was attempted.
    pub unit: u32,
    /// No attempt follows this one.
    pub last: bool,
    pub duration_ms: u64,
    /// Those that held it, in order.
    #[serde(default)]
    pub workers: Vec<WorkerId>,
    /// How often it went on in place after an interruption.
    #[serde(default)]
    pub resumes: usize,
    /// It could not be judged after an interruption, and a new attempt could be.
    #[serde(default, skip_serializing_if = "is_default")]
    pub needs_restart: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub failure: Option<Failure>,
    /// Of its failure, where that is an action's. The first release noted none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub symptoms: Option<crate::Symptoms>,
    /// Where the step of its failure is a phrase.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub failed_phrase: Option<FailedPhrase>,
    /// Whose page its failure and that screenshot are of, in a test that switched users.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub failed_user: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub usage: Usage,
    /// Visual steps, which rest on the model's word.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub judged_by_the_model: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub repairs: Vec<Repair>,
    /// All its open-ended steps, where it passed and the model had a part in one.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub recording: Vec<RecordedStep>,
    /// What it sent to the site, where its test has another attempt.
    #[serde(default, skip_serializing_if = "is_default")]
    pub writes: SentWrites,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub mocks: Vec<crate::MockUse>,
    /// Which way each of its conditions went.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub conditions: Vec<ConditionResult>,
    /// Its steps that found their target only by a loose match.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub loose_matches: Vec<LooseStep>,
    /// Those that had no baseline, or differed from it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub pictures: Vec<ChangedPicture>,
    /// It ran with an audit's sabotage, and that took effect.
    #[serde(default, skip_serializing_if = "is_default")]
    pub sabotaged: bool,
    /// It ran in the wiped tab of an earlier test, and not in a new context.
    #[serde(default, skip_serializing_if = "is_default")]
    pub kept_tab: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct TestResult {
    pub id: TestId,
    pub name: String,
    /// None until its last attempt has ended.
    pub verdict: Option<Verdict>,
    /// Of its latest attempt, which may still be queued.
    pub thread_id: Option<ThreadId>,
    pub duration_ms: u64,
    pub suite: String,
    pub file: String,
    pub line: u32,
    pub tags: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub role: Role,
    pub usage: Usage,
    pub attempts: Vec<AttemptResult>,
    /// What its restarts and retries sent to the site again.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub repeated_writes: Vec<RepeatedWrite>,
    /// Why its author has it skipped.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub skip: Option<String>,
    /// Why its verdict does not count toward the batch's outcome.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub quarantine: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Summary {
    pub total: usize,
    pub passed: usize,
    pub flaky: usize,
    pub failed: usize,
    pub error: usize,
    pub skipped: usize,
    pub cancelled: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct BatchResults {
    pub batch_id: BatchId,
    pub done: bool,
    pub summary: Summary,
    /// The part of `summary` that does not count toward the batch's outcome.
    #[serde(default, skip_serializing_if = "is_default")]
    pub quarantined: Summary,
    pub usage: Usage,
    pub tests: Vec<TestResult>,
    /// Suites' setups and teardowns.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub hooks: Vec<TestResult>,
}

impl Failure {
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), ..Self::default() }
    }

    /// What went wrong in `step`, with all that the browser complained of up to there.
    pub fn in_step(state: &ThreadState, step: &Step) -> Self {
        let up_to_step = state.steps.iter().take_while(|earlier| earlier.seq <= step.seq);
        let seen: Vec<_> = up_to_step.flat_map(Step::acts).filter_map(|act| act.observation.as_ref()).collect();
        let own = || step.acts().rev().filter_map(|act| act.observation.as_ref());
        let miss = own().next().filter(|observation| !observation.success);
        let spec = state.spec_of(step);
        Self {
            message: step.ended.as_ref().and_then(|ended| ended.reason.clone()).unwrap_or_default(),
            step: Some(state.quote(step)),
            file: spec.and(state.test()).map(|test| test.file.clone()),
            line: spec.and_then(|spec| spec.line),
            expected: miss.and_then(|miss| miss.expected.clone()),
            found: miss.and_then(|miss| miss.found.clone()),
            url: seen.iter().rev().find_map(|observation| observation.url.clone()),
            console_errors: latest(seen.iter().flat_map(|observation| &observation.console_errors)),
            failed_requests: latest(seen.iter().flat_map(|observation| &observation.failed_requests)),
            screenshot_blob: own().find_map(|observation| observation.screenshots.last().cloned()),
            screenshot: None,
        }
    }
}

fn latest<'a, T: Clone + 'a>(items: impl DoubleEndedIterator<Item = &'a T>) -> Vec<T> {
    const SHOWN: usize = 20;
    let mut kept: Vec<T> = items.rev().take(SHOWN).cloned().collect();
    kept.reverse();
    kept
}

impl AttemptResult {
    /// An attempt that has no log to speak for it.
    pub fn without_log(thread_id: ThreadId, unit: u32, verdict: Verdict, failure: Option<Failure>) -> Self {
        Self {
            thread_id,
            verdict,
            unit,
            last: true,
            duration_ms: 0,
            workers: Vec::new(),
            resumes: 0,
            needs_restart: false,
            failure,
            symptoms: None,
            failed_phrase: None,
            failed_user: None,
            usage: Usage::default(),
            judged_by_the_model: Vec::new(),
            repairs: Vec::new(),
            recording: Vec::new(),
            writes: SentWrites::default(),
            mocks: Vec::new(),
            conditions: Vec::new(),
            loose_matches: Vec::new(),
            pictures: Vec::new(),
            sabotaged: false,
            kept_tab: false,
        }
    }

    /// What the log says of its test; none before the first verdict. Later messages do not change its verdict.
    pub fn of(thread_id: ThreadId, unit: u32, state: &ThreadState) -> Option<Self> {
        let ending = state.endings.first()?;
        let planned = || state.steps.iter().filter(|step| step.message.step.is_some());
        let passed = ending.verdict == Verdict::Passed;
        let failure = (!passed).then(|| {
            let in_step = planned().find(|step| step.went_wrong()).map(|step| Failure::in_step(state, step));
            Failure { message: ending.reason.clone().unwrap_or_default(), ..in_step.unwrap_or_default() }
        });
        let ended = || planned().filter_map(|step| Some((step, step.ended.as_ref()?)));
        let mut workers: Vec<WorkerId> = state.started.iter().map(|started| started.worker.clone()).collect();
        workers.extend(state.resumes.iter().map(|resumed| resumed.worker.clone()));
        workers.dedup();
        let learned = passed && ended().any(|(_, ended)| ended.recorded.is_some());
        Some(Self {
            duration_ms: state.duration_ms,
            workers,
            resumes: state.resumes.len(),
            needs_restart: ending.restart,
            usage: state.usage,
            judged_by_the_model: ended()
                .filter(|(step, ended)| {
                    ended.verdict != Verdict::Error && state.spec_of(step).is_some_and(|s| s.visual)
                })
                .map(|(step, _)| state.quote(step))
                .collect(),
            repairs: ended()
                .filter_map(|(step, ended)| Some(Repair { step: state.quote(step), change: ended.repair.clone()? }))
                .collect(),
            recording: ended()
                .filter(|_| learned)
                .filter_map(|(step, ended)| ended.recorded.clone().or_else(|| state.spec_of(step)?.recorded.clone()))
                .collect(),
            ..Self::without_log(thread_id, unit, ending.verdict, failure)
        })
    }
}

impl TestResult {
    /// `attempts` are those at the unit at `position` in `batch`.
    pub fn new(batch: &BatchSpec, position: usize, attempts: Vec<AttemptResult>) -> Self {
        let unit = &batch.units[position];
        let failed_once = attempts.iter().any(|attempt| attempt.verdict == Verdict::Failed);
        let verdict =
            attempts.last().filter(|attempt| attempt.last).map(|attempt| attempt.verdict.for_test(failed_once));
        let test = &unit.test;
        let reason = |mark: TestMark| mark.reason_in(&test.tags).map(str::to_owned);
        Self {
            id: test.id.clone(),
            name: test.name.clone(),
            verdict,
            thread_id: Some(match attempts.last().filter(|attempt| attempt.last) {
                Some(last) => last.thread_id.clone(),
                None => ThreadId::of_attempt(&batch.id, position as u32, attempts.len() as u32 + 1),
            }),
            duration_ms: attempts.iter().map(|attempt| attempt.duration_ms).sum(),
            suite: test.suite.clone(),
            file: test.file.clone(),
            line: test.line,
            tags: test.tags.iter().map(|tag| TestMark::without_reason(tag).to_owned()).collect(),
            skip: reason(TestMark::Skip),
            quarantine: reason(TestMark::Quarantine).filter(|_| !TestMark::Skip.is_in(&test.tags)),
            role: unit.role,
            usage: attempts.iter().map(|attempt| attempt.usage).sum(),
            repeated_writes: RepeatedWrite::among(&attempts),
            attempts,
        }
    }

    /// Whether its verdict bears on the batch's outcome.
    pub fn counts(&self) -> bool {
        self.quarantine.is_none()
    }

    /// The attempt that explains a verdict other than `passed`.
    pub fn culprit(&self) -> Option<&AttemptResult> {
        let wanted = match self.verdict? {
            Verdict::Passed => return None,
            Verdict::Flaky => Verdict::Failed,
            verdict => verdict,
        };
        self.attempts.iter().rev().find(|attempt| attempt.verdict == wanted)
    }
}

impl Summary {
    fn of<'a>(tests: impl Iterator<Item = &'a TestResult> + Clone) -> Self {
        Self::counted(tests.clone().count(), |verdict| {
            tests.clone().filter(|test| test.verdict == Some(verdict)).count()
        })
    }

    pub(crate) fn counted(total: usize, count: impl Fn(Verdict) -> usize) -> Self {
        Self {
            total,
            passed: count(Verdict::Passed),
            flaky: count(Verdict::Flaky),
            failed: count(Verdict::Failed),
            error: count(Verdict::Error),
            skipped: count(Verdict::Skipped),
            cancelled: count(Verdict::Cancelled),
        }
    }
}

impl BatchResults {
    /// `attempts` are in the order in which they ended.
    pub fn new(batch: &BatchSpec, attempts: &[AttemptResult]) -> Self {
        let mut by_unit = vec![Vec::new(); batch.units.len()];
        for attempt in attempts {
            if let Some(own) = by_unit.get_mut(attempt.unit as usize) {
                own.push(attempt.clone());
            }
        }
        let all =
            by_unit.into_iter().enumerate().map(|(position, attempts)| TestResult::new(batch, position, attempts));
        let (tests, hooks): (Vec<_>, Vec<_>) = all.partition(|result| result.role == Role::Test);
        Self {
            batch_id: batch.id.clone(),
            done: tests.iter().chain(&hooks).all(|result| result.verdict.is_some()),
            summary: Summary::of(tests.iter()),
            quarantined: Summary::of(tests.iter().filter(|test| !test.counts())),
            usage: attempts.iter().map(|attempt| attempt.usage).sum(),
            tests,
            hooks,
        }
    }

    /// For the report of an interrupted run, in which every test still has one verdict.
    pub fn cancel_unfinished(&mut self) {
        for result in self.tests.iter_mut().chain(&mut self.hooks) {
            result.verdict.get_or_insert(Verdict::Cancelled);
        }
        self.summary = Summary::of(self.tests.iter());
        self.quarantined = Summary::of(self.tests.iter().filter(|test| !test.counts()));
    }

    /// Of the tests that are not quarantined.
    pub fn counted(&self) -> Summary {
        Summary::of(self.tests.iter().filter(|test| test.counts()))
    }

    /// The tests, then the setups and teardowns that did not pass: all that a report must show.
    pub fn reported(&self) -> impl Iterator<Item = &TestResult> {
        let broken = |hook: &&TestResult| matches!(hook.verdict, Some(Verdict::Failed | Verdict::Error));
        self.tests.iter().chain(self.hooks.iter().filter(broken))
    }
}
