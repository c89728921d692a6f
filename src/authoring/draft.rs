//! A test in the making, on a live page.

use std::path::{Path, PathBuf};

use troupe_protocol::{BrowserAction, Check, Reading, RunSettings, StepSpec};
use troupe_worker::needs::MAIL;
use troupe_worker::phrases::{Phrasebook, exact_wording};
use troupe_worker::steps::{is_plainly_an_action, print_step};
use troupe_worker::{Attendance, PageView, TakenStep};

use super::error::DraftError;
use super::kept::{KeptStep, spec_of, written_out};
use super::live::{LivePage, Mark};
use super::nearest::nearest;
use super::outcome::{PageAfter, StepOutcome, TakenBack, Undone};
use super::rules::{has_changed_page, is_unopened, needs_page, outcome_of, says_it_waits};
use super::save::{DraftTest, SaveError, save_with_steps};
use super::script::{Entry, Script, Surroundings};
use super::typed_secrets::{encoded_secret, without_secrets};
use super::uploads::bring_files;
use crate::batch::{Plan, Purpose, offers_of};
use crate::suite::{Loaded, Problem, Suite, load_surroundings};
use crate::{Agent, Control, Conversation, ConversationError, CreateOptions, Host};

const SITE_OPENING: &str = "Go to /";
const LONGEST_STEP: usize = 100_000;

#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct DraftOptions {
    /// The base URL, variables and time-outs, and whether a loose match fails.
    pub conversation: CreateOptions,
    /// The file that the test is meant for, which need not exist: phrases and uploads are found from there, as a run
    /// finds them, and it may give a base URL and variables. By default, one in `tests`.
    pub suite: Option<PathBuf>,
    /// Further files of phrases.
    pub phrases: Vec<PathBuf>,
    /// A run gets the base URL from elsewhere, so it is not saved.
    pub omits_base_url: bool,
}

/// Steps are tried one by one, and those that pass make up the test.
pub struct Draft {
    page: LivePage,
    script: Script,
    start: Start,
}

/// What a restart goes back to.
pub(super) enum Start {
    Blank(Box<CreateOptions>),
    HandedOver(Mark),
}

impl Draft {
    /// The page opens with the first step. `host` has the secrets, and `agent` may have a model.
    pub async fn open(host: &Host, agent: Agent, options: DraftOptions) -> Result<Self, DraftError> {
        let DraftOptions { conversation: mut create, suite, phrases: phrase_files, omits_base_url } = options;
        let suite = suite.unwrap_or_else(|| "tests/draft.yaml".into());
        let Loaded { mut suites, mut phrases, mut problems, .. } = load_surroundings(&suite, &phrase_files);
        let Suite { base_url: its_url, vars: mut its_vars, safe_requests: its_safe, .. } =
            suites.pop().unwrap_or_default();
        let RunSettings { base_url, vars, safe_requests, .. } = &mut create.settings;
        its_vars.retain(|name, _| !vars.contains_key(name));
        its_vars.values_mut().for_each(|value| *value = host.secrets.scrub_authored(value));
        *base_url = base_url.take().or(its_url);
        vars.extend(its_vars.clone());
        safe_requests.extend(its_safe);
        let texts = phrases.texts_mut().into_iter().chain(base_url).chain(vars.values_mut());
        texts.for_each(|text| *text = host.secrets.scrub_authored(text));
        for error in Phrasebook::new(&phrases).errors() {
            let (file, line) = error.place.clone().unzip();
            problems.push(Problem::new(file.unwrap_or_default(), line, &error.message));
        }
        if !problems.is_empty() {
            return Err(DraftError::Files(problems));
        }
        create.thread = None;
        let page = LivePage::new(host, agent.clone(), blank(host, agent, &create).await?);
        let around =
            Surroundings { suite, phrases, phrase_files, vars: its_vars, omits_base_url, ..Surroundings::default() };
        Ok(Self::of(page, around, Start::Blank(Box::new(create))))
    }

    pub(super) fn of(page: LivePage, around: Surroundings, start: Start) -> Self {
        Self { page, script: Script::new(around), start }
    }

    /// Tries a step. One that needs a page where none is open has the site opened first. It waits only while the page
    /// may have more to show, unless it has a time limit of its own or says that it waits.
    pub async fn step(&mut self, text: &str) -> Result<StepOutcome, DraftError> {
        self.try_step(text, false).await
    }

    /// As [`Draft::step`], for what follows Gherkin's `Then`: `I am on "/cart"` checks the address, and does not go there.
    pub async fn expected_result(&mut self, text: &str) -> Result<StepOutcome, DraftError> {
        self.try_step(text, true).await
    }

    async fn try_step(&mut self, text: &str, is_expected: bool) -> Result<StepOutcome, DraftError> {
        if text.len() > LONGEST_STEP {
            return Ok(StepOutcome::refused(String::new(), format!("a step is at most {LONGEST_STEP} bytes long")));
        }
        let secrets = &self.page.host().secrets;
        let (encoded, text) = (encoded_secret(text, secrets), without_secrets(text.trim(), secrets));
        let spec = StepSpec { expect: is_expected && !is_plainly_an_action(&text), ..spec_of(&text) };
        let admitted = match encoded {
            Some(secret) => Err(format!(
                "it had the value of {secret}, encoded: write that placeholder, or make a secret of the encoded value"
            )),
            None => self.admit(spec.clone()).await,
        };
        let reading = match admitted {
            Ok(reading) => reading,
            Err(cause) => return Ok(StepOutcome { dialog: self.dialog(), ..StepOutcome::refused(text, cause) }),
        };
        if needs_page(&reading)
            && let Some(failure) = self.open_site().await?
        {
            return Ok(StepOutcome { text, ..failure });
        }
        self.take(spec, reading, false).await
    }

    /// What can be acted on, in the words that pick each. The site is opened if no page is.
    pub async fn look(&mut self) -> Result<PageView, DraftError> {
        if let Some(failure) = self.open_site().await? {
            return Err(ConversationError::BadInput(failure.message.unwrap_or_default()).into());
        }
        Ok(Box::pin(self.page.conversation_mut().look()).await?)
    }

    /// A JPEG of the page, with secrets blanked out.
    pub async fn screenshot(&mut self) -> Result<Option<Vec<u8>>, DraftError> {
        Ok(Box::pin(self.page.conversation_mut().screenshot_now()).await?)
    }

    /// The `confirm` or `prompt` that waits for the next step.
    pub fn dialog(&mut self) -> Option<String> {
        self.page.conversation_mut().waiting_dialog()
    }

    /// Whether a step has opened a page.
    pub fn has_page(&self) -> bool {
        self.page.conversation().state().restore.anchor.is_some()
    }

    /// Takes the last step out of the test, and puts the page back. No write is sent, and none can be taken back.
    pub async fn undo(&mut self) -> Result<Option<Undone>, DraftError> {
        let Some(Entry { step, mark, has_changed_page, .. }) = self.script.pop() else { return Ok(None) };
        let taken_back = match has_changed_page {
            true => self.page.go_back(mark).await?,
            false => TakenBack { page: PageAfter::Untouched, writes: self.page.writes_since(mark) },
        };
        Ok(Some(Undone { text: step.text, taken_back }))
    }

    /// Forgets the steps, and begins again with no cookies or storage, or else from where the page was handed over.
    pub async fn restart(&mut self) -> Result<(), DraftError> {
        match &self.start {
            Start::Blank(options) => {
                let conversation = blank(self.page.host(), self.page.agent().clone(), options).await?;
                self.page.replace(conversation).await?;
            }
            Start::HandedOver(mark) => drop(self.page.go_back(*mark).await?),
        }
        self.script.clear();
        Ok(())
    }

    /// The test so far, as direct steps and the team's phrases.
    pub fn steps(&self) -> Vec<String> {
        self.script.steps()
    }

    /// The wordings of the team's phrases.
    pub fn phrases(&self) -> Vec<String> {
        let layers = self.script.around().phrases.layers.iter();
        layers.flat_map(|layer| &layer.phrases).map(|phrase| phrase.name.clone()).collect()
    }

    /// See [`save_test`](super::save_test). Phrases, variables and a setup that the file lacks are written out. Returns
    /// what was saved.
    pub fn save(&self, path: &Path, name: &str) -> Result<DraftTest, SaveError> {
        let (secrets, around) = (&self.page.host().secrets, self.script.around());
        let RunSettings { base_url, vars, .. } = self.page.conversation().state().settings;
        let refusal = |cause| SaveError::File(Problem::new(path.display().to_string(), None, cause));
        let steps = self.script.steps_for(path, &vars, secrets).map_err(refusal)?;
        let test = DraftTest {
            name: secrets.scrub_authored(name),
            base_url: base_url.filter(|_| !around.omits_base_url).map(|url| written_out(&url, &around.vars)),
            steps: steps.iter().map(|step| step.text.clone()).collect(),
        };
        save_with_steps(path, &test, &steps).map(|()| test)
    }

    /// With [`Interruption::Stop`](crate::Interruption::Stop), it stops the next step once that has begun. Get one for
    /// each step.
    pub fn control(&self) -> Control {
        self.page.conversation().control()
    }

    /// Takes the teardown steps that a test which was handed over has left, and closes the page.
    pub async fn close(mut self) -> Result<Vec<StepOutcome>, DraftError> {
        let (state, mut outcomes) = (self.page.conversation().state(), Vec::new());
        let begun = state.steps.iter().filter_map(|step| step.message.step).max().map_or(0, |last| last + 1);
        for spec in state.test().into_iter().flat_map(|test| &test.steps).skip(begun).filter(|spec| spec.teardown) {
            let reading = self.script.read(spec.clone()).unwrap_or_default();
            let recorded = spec.recorded.as_ref().filter(|_| !reading.is_direct());
            let direct = recorded.and_then(|recorded| KeptStep::new("", &reading, Some(recorded), &[]).actions);
            let reading = direct.map_or(reading, |direct| Reading::new(direct, None));
            let taken = self.page.take(&spec.text, reading, Attendance::UntilFailure).await?;
            outcomes.push(outcome_of(spec.text.clone(), &taken));
        }
        self.page.close().await?;
        Ok(outcomes)
    }

    /// What `step` means, or why a run would refuse it.
    async fn admit(&self, step: StepSpec) -> Result<Reading, String> {
        if step.text.is_empty() {
            return Err("a step cannot be empty".to_owned());
        }
        let (host, state) = (self.page.host(), self.page.conversation().state());
        let (reading, settings) =
            (self.script.read(step.clone())?, RunSettings { vars: state.vars(), ..state.settings });
        let offers = offers_of(self.page.agent()).into_iter().chain(host.mail.as_ref().map(|_| MAIL.to_owned()));
        let plan = Plan { purpose: Purpose::Run(offers.collect()), secrets: host.secrets.clone(), ..Plan::default() };
        let problems = plan.problems_as_read(std::slice::from_ref(&step), std::slice::from_ref(&reading), &settings);
        if !problems.is_empty() {
            return Err(problems.into_iter().map(|(_, cause)| cause).collect::<Vec<_>>().join("; "));
        }
        let compares =
            |action: &BrowserAction| matches!(action.unqualified(), BrowserAction::Verify(Check::Looks { .. }));
        if reading.uploads().next().is_some() || reading.direct.iter().any(compares) {
            let (around, workspace) = (self.script.around(), self.page.conversation().workspace());
            bring_files(&step, (&around.suite, &around.phrases), settings, &host.secrets, workspace).await?;
        }
        Ok(reading)
    }

    /// Returns its failure, if it is needed and fails.
    async fn open_site(&mut self) -> Result<Option<StepOutcome>, DraftError> {
        if !is_unopened(&self.page.conversation().state()) {
            return Ok(None);
        }
        let reading = Reading::new(vec![BrowserAction::GoTo { url: "/".to_owned() }], None);
        Ok(Some(self.take(spec_of(SITE_OPENING), reading, true).await?).filter(|outcome| !outcome.passed()))
    }

    async fn take(&mut self, spec: StepSpec, reading: Reading, is_implicit: bool) -> Result<StepOutcome, DraftError> {
        let text = spec.text.clone();
        let how = if says_it_waits(&text) { Attendance::Patient } else { Attendance::Impatient };
        let mark = self.page.mark();
        let taken = self.page.take(&text, reading.clone(), how).await?;
        let mut outcome = outcome_of(text, &taken);
        let recorded = taken.step.ended.as_ref().and_then(|ended| ended.recorded.as_ref());
        let step = KeptStep::new(&outcome.text, &reading, recorded, &taken.loose_names).of_kind(&spec);
        outcome.direct = step.actions.iter().flatten().map(print_step).collect();
        outcome.screenshot = self.page.screenshot_of(&taken).await?;
        let has_changed_page = has_changed_page(&taken) || (mark.has_dialog && self.dialog().is_none());
        if outcome.passed() {
            let is_loose = reading.loose && recorded.is_none();
            outcome.loose_matches.extend(is_loose.then(|| exact_wording(step.text.clone(), &reading.direct)));
            outcome.loose_matches.extend(reading.phrase.iter().flat_map(|phrase| phrase.loose.clone()));
            let words = self.script.words_of(&step);
            outcome.needs_model = words.is_none() && !reading.is_direct();
            outcome.saved_as = words.unwrap_or_else(|| vec![step.text.clone()]);
            self.script.push(Entry { step, mark, has_changed_page, is_implicit });
        } else {
            outcome.nearest = self.nearest_targets(&taken).await;
            if has_changed_page {
                outcome.taken_back = Some(self.page.go_back(mark).await?);
            }
        }
        Ok(StepOutcome { dialog: self.dialog(), ..outcome })
    }

    async fn nearest_targets(&mut self, taken: &TakenStep) -> Vec<String> {
        // One that got as far as its input found its target, and missed only a part of it, such as an option.
        let last = taken.step.acts().next_back().filter(|_| !taken.has_sent_input || taken.failed_phrase.is_some());
        let missed = last.filter(|act| act.observation.as_ref().is_some_and(|seen| seen.target_missed));
        let Some(target) = missed.and_then(|act| act.action.in_browser()?.target().cloned()) else { return Vec::new() };
        let Ok(view) = Box::pin(self.page.conversation_mut().look()).await else { return Vec::new() };
        nearest(&target.text, view.controls.iter().map(|control| (control.name.as_str(), control.words.as_str())))
    }
}

async fn blank(host: &Host, agent: Agent, options: &CreateOptions) -> Result<Conversation, ConversationError> {
    Box::pin(Conversation::create(host, agent, host.new_workspace().await?, options.clone())).await
}
