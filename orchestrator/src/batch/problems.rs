//! Finding, before anything runs, all that would keep a step from running.

use std::collections::{BTreeSet, HashMap, HashSet};

use troupe_protocol::{
    BatchExtras, BrowserAction, Conditional, Phrases, Reading, RecordingMode, RunSettings, StepSpec, Unit, as_written,
    compile_pattern,
};
use troupe_worker::needs::{MAIL, MODEL};
use troupe_worker::phrases::{PhraseError, Phrasebook};
use troupe_worker::steps::{nearest_form, objection_to_condition, print_step, read, vars_after};
use troupe_worker::template::secrets_named;
use troupe_worker::template::{fill_vars, placeholders};
use troupe_worker::{MissingSecret, check_base_url, resolve_address};

use super::baselines::look_of;
use super::needs::{abilities_of, added_texts, needs_of};
use super::plan::{Plan, Purpose};
use super::secrets::{in_base_url, in_recording};
use super::skips::skips;
use crate::suite::{Problem, Suite, check_proxy};

const OTHER_WAYS_IN_A_BATCH: &str =
    ". `troupe list --missing` prints it as a phrase to fill in, and --skip-missing runs the other tests";

impl Plan {
    /// What is wrong with a suite's own base URL, unless it is overridden.
    pub(super) fn base_url_problem(&self, suite: &Suite) -> Option<Problem> {
        let base = suite.base_url.as_ref().filter(|_| self.settings.base_url.is_none())?;
        let checked = fill_vars(base, &suite.vars).map_err(|error| error.to_string()).and_then(|base| {
            match base.contains("${") {
                true => Ok(()),
                false => check_base_url(&base).map_err(|error| error.to_string()),
            }
        });
        Some(Problem::new(&suite.file, Some(suite.base_url_line), format!("base_url: {}", checked.err()?)))
    }

    /// With the `chosen` among all the `units` of a batch.
    pub fn problems<'a>(&self, units: &[Unit], chosen: impl IntoIterator<Item = &'a Unit>) -> Vec<Problem> {
        self.problems_by(&Phrases::default(), units, chosen)
    }

    /// As [`problems`](Self::problems), for a batch that has extras.
    pub fn problems_with<'a>(
        &self,
        extras: &BatchExtras,
        units: &[Unit],
        chosen: impl IntoIterator<Item = &'a Unit>,
    ) -> Vec<Problem> {
        let key = |unit: &Unit| (unit.test.file.clone(), unit.test.id.clone());
        let skipped: HashSet<_> = skips(units, extras).keys().map(|position| key(&units[*position])).collect();
        self.problems_by(&extras.phrases, units, chosen.into_iter().filter(|unit| !skipped.contains(&key(unit))))
    }

    pub(super) fn problems_by<'a>(
        &self,
        phrases: &Phrases,
        units: &[Unit],
        chosen: impl IntoIterator<Item = &'a Unit>,
    ) -> Vec<Problem> {
        let (mut book, mut of_setups) = (Phrasebook::new(phrases), HashMap::new());
        let mut problems: Vec<Problem> = book.errors().iter().map(|error| as_problem(error, "", None)).collect();
        for Unit { test, settings, setup, .. } in chosen {
            let in_base_url = self.unset(in_base_url(settings)).into_iter();
            problems.extend(in_base_url.map(|cause| Problem::new(&test.file, None, format!("base_url: {cause}"))));
            let mut settings = RunSettings { vars: vars_after(&settings.vars, []), ..settings.clone() };
            if let Some((place, setup)) = setup.and_then(|place| Some((place, &units.get(place as usize)?.test))) {
                let inherited = of_setups.entry(place).or_insert_with(|| {
                    let readings = setup.steps.iter().filter_map(|step| book.read(&setup.file, step).ok());
                    readings.flat_map(|reading| remembered(&reading)).collect::<Vec<_>>()
                });
                settings.vars.extend(inherited.iter().cloned());
            }
            let mut users = super::users::UsersMet::default();
            for (step, reading) in book.read_in_turn(&test.file, &test.steps) {
                match reading {
                    Err(error) => problems.push(as_problem(&error, &test.file, step.line)),
                    Ok(reading) => {
                        let mut causes = self.problems_of(step, &reading, &mut settings, OTHER_WAYS_IN_A_BATCH);
                        causes.extend(users.problems_of(&reading, &settings.vars));
                        problems.extend(causes.into_iter().map(|cause| Problem::new(&test.file, step.line, cause)));
                    }
                }
            }
        }
        problems
    }

    /// Each step has the variables that `earlier` steps, and those before it, remember.
    pub fn problems_in_turn<'a>(
        &self,
        earlier: &[StepSpec],
        steps: &'a [StepSpec],
        settings: &RunSettings,
    ) -> Vec<(&'a StepSpec, String)> {
        let vars = vars_after(&settings.vars, earlier.iter().map(|step| step.text.as_str()));
        self.problems_as_read(steps, &[], &RunSettings { vars, ..settings.clone() })
    }

    /// As [`problems_in_turn`](Self::problems_in_turn), where the first of the steps have these `readings` stored.
    pub fn problems_as_read<'a>(
        &self,
        steps: &'a [StepSpec],
        readings: &[Reading],
        settings: &RunSettings,
    ) -> Vec<(&'a StepSpec, String)> {
        let mut settings = RunSettings { vars: vars_after(&settings.vars, []), ..settings.clone() };
        let mut problems = Vec::new();
        for (place, step) in steps.iter().enumerate() {
            let reading = readings.get(place).cloned().unwrap_or_else(|| read(step));
            problems.extend(self.problems_of(step, &reading, &mut settings, "").into_iter().map(|cause| (step, cause)));
        }
        problems
    }

    /// `settings` gain the variables that the step remembers. `other_ways` ends a complaint that it needs a model.
    fn problems_of(
        &self,
        step: &StepSpec,
        reading: &Reading,
        settings: &mut RunSettings,
        other_ways: &str,
    ) -> Vec<String> {
        let is_for_a_model = !reading.is_direct() && step.recorded.is_none() && !step.visual;
        if let Some(cause) = is_for_a_model.then(|| troupe_worker::steps::json_problem(&step.text)).flatten() {
            return vec![cause];
        }
        let mut causes = Vec::new();
        if reading.phrase.is_some() {
            for action in &reading.direct {
                let own = Reading::new(vec![action.clone()], None);
                let found = self.step_problems(own.texts(), &own, settings).into_iter();
                causes.extend(found.map(|cause| format!("in its step `{}`: {cause}", print_step(action))));
                settings.vars.extend(remembered(&own));
            }
        } else {
            // A wording such as `stored value "city"` makes a variable that the file does not spell out. Such a file
            // can be listed before its variables are defined.
            let added = if matches!(self.purpose, Purpose::List) { Vec::new() } else { added_texts(reading) };
            causes = self.step_problems([vec![step.text.clone()], added].concat(), reading, settings);
            causes.extend(self.recording_problems(step, settings));
        }
        causes.extend(self.unmet_needs(step, reading, settings, other_ways));
        settings.vars.extend(remembered(reading));
        causes
    }

    /// What is wrong with the browser's settings, once it is known what their placeholders stand for.
    pub(super) fn browser_problems(&self, settings: &RunSettings) -> Vec<String> {
        let mut browser = settings.browser.clone();
        let settings = &RunSettings { vars: vars_after(&settings.vars, []), ..settings.clone() };
        let found = browser.texts_mut().map(|text| self.unset_secrets(text, settings));
        let mut problems: Vec<String> = found.flat_map(|found| found.unwrap_or_else(|errors| errors)).collect();
        let proxy = browser.proxy.and_then(|proxy| fill_vars(&proxy, &settings.vars).ok());
        problems.extend(proxy.and_then(|proxy| check_proxy(&proxy).err()).map(str::to_owned));
        let is_for_the_site = browser.basic_auth.is_some() || !browser.headers.is_empty();
        if is_for_the_site && settings.base_url.is_none() && !matches!(self.purpose, Purpose::List) {
            problems.push("basic_auth and headers go only to the base URL: set base_url or pass --base-url".to_owned());
        }
        problems.into_iter().map(|cause| format!("browser: {cause}")).collect()
    }

    /// A complaint for each secret that `text` needs and lacks, or else all that is wrong with its placeholders.
    fn unset_secrets(&self, text: &str, settings: &RunSettings) -> Result<Vec<String>, Vec<String>> {
        let secrets = placeholders(text, &settings.vars)
            .map_err(|errors| errors.iter().map(ToString::to_string).collect::<Vec<_>>())?;
        Ok(self.unset(secrets))
    }

    /// A complaint for each of these secrets that is not set, where the tests are to run here.
    fn unset(&self, names: BTreeSet<String>) -> Vec<String> {
        let is_missing = |name: &String| matches!(self.purpose, Purpose::Run(_)) && !self.secrets.contains(name);
        names.into_iter().filter(is_missing).map(|name| MissingSecret { name }.to_string()).collect()
    }

    /// The unset secrets that a step's recording has and its wording does not.
    fn recording_problems(&self, step: &StepSpec, settings: &RunSettings) -> Vec<String> {
        let mut names = in_recording(step, settings);
        names.retain(|name| !secrets_named(&step.text, &settings.vars).contains(name));
        self.unset(names).into_iter().map(|cause| format!("in its recording, {cause}")).collect()
    }

    /// What is wrong with the placeholders, the address and the pattern in a step.
    fn step_problems(&self, texts: Vec<String>, reading: &Reading, settings: &RunSettings) -> Vec<String> {
        let mut problems = Vec::new();
        for text in texts {
            match self.unset_secrets(&text, settings) {
                Ok(unset) => problems.extend(Vec::from_iter(unset.into_iter().filter(|one| !problems.contains(one)))),
                Err(errors) => return errors,
            }
        }
        for action in &Vec::from_iter(reading.direct.iter().flat_map(Conditional::parts_of)) {
            let lacks_base_url = settings.base_url.is_none() && !matches!(self.purpose, Purpose::List);
            problems.extend(troupe_worker::request_problems(action, lacks_base_url));
            problems.extend(action.email().and_then(|email| email.problem()));
            if let BrowserAction::RunScript(script) = action.bare() {
                problems.extend(script.problem());
            }
            problems.extend(look_of(action).and_then(|look| look.problem()));
            // One with a placeholder is judged only when it is used.
            let pattern = action.pattern().filter(|pattern| !pattern.contains("${"));
            problems.extend(pattern.and_then(|pattern| compile_pattern(pattern).err()));
            problems.extend(match action.unqualified() {
                BrowserAction::Simulate(simulation) => simulation.problem(),
                BrowserAction::Verify(troupe_protocol::Check::Sent(check)) => check.problem(),
                _ => None,
            });
            if let BrowserAction::GoTo { url } = action.bare()
                && !matches!(self.purpose, Purpose::List)
                && let Some(address) = fill_vars(url, &settings.vars).ok().filter(|address| !address.starts_with("${"))
            {
                // A bad base URL has a problem of its own.
                let base = settings.base_url.as_ref().map(|_| "http://localhost");
                problems.extend(resolve_address(&address, base).err().map(|error| error.to_string()));
            }
        }
        problems
    }

    /// What keeps the step from running here, or from running at all.
    fn unmet_needs(&self, step: &StepSpec, reading: &Reading, settings: &RunSettings, other_ways: &str) -> Vec<String> {
        let text = || as_written(&step.text, &settings.vars);
        let unmet = |need: String| match &self.purpose {
            Purpose::List => None,
            _ if need == MODEL && !step.visual && settings.recordings == RecordingMode::Frozen => {
                Some(format!("`{}` is not a direct step and is not recorded, and recordings are frozen", text()))
            }
            Purpose::Run(offers) if !offers.contains(&need) => Some(match need == MODEL {
                true => lacks_a_model(&text()) + other_ways,
                false if need == MAIL => format!("`{}` needs a Mailpit: pass --mail URL", text()),
                false => format!("`{}` needs the {need} tool: add it to --tools", text()),
            }),
            Purpose::Submit | Purpose::Run(_) => None,
        };
        let mail = abilities_of(step, reading).take(MAIL);
        needs_of(step, reading, settings.recordings).into_iter().chain(mail).filter_map(unmet).collect()
    }
}

fn lacks_a_model(step: &str) -> String {
    if let Some(objection) = objection_to_condition(step) {
        return format!("`{step}` is not a direct step, since {objection}, and no model is set");
    }
    let nearest = nearest_form(step).map(|form| format!(", such as `{form}`")).unwrap_or_default();
    format!("`{step}` needs a model, and none is set: pass --model, or reword it as a direct step{nearest}")
}

/// At the definition that is at fault, or else at the step on this `line` of `file`.
fn as_problem(error: &PhraseError, file: &str, line: Option<u32>) -> Problem {
    match &error.place {
        Some((file, line)) => Problem::new(file, Some(*line), &error.message),
        None => Problem::new(file, line, &error.message),
    }
}

/// The variables that a step defines, each with a stand-in that may be a whole address or any part of one.
fn remembered(reading: &Reading) -> Vec<(String, String)> {
    let by_actions = reading.direct.iter().filter_map(|action| match action.bare() {
        BrowserAction::Remember { name, .. } => Some(name),
        BrowserAction::RunScript(script) => script.remember.as_ref(),
        _ => None,
    });
    by_actions.chain(&reading.remembers).map(|name| (name.clone(), "/".to_owned())).collect()
}
