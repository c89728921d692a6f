//! From suites to the units of a batch.

use troupe_protocol::{BatchOptions, BatchSpec, Role, RunSettings, StepSpec, TestId, TestMark, TestSpec, Unit};
use troupe_worker::Secrets;

use super::marks::tags_of_hooks;
use crate::suite::{Filter, Given, SETUP_KEY, Suite, TEARDOWN_KEY, Test};

/// How much must be at hand.
#[derive(Clone, Debug, Default)]
pub enum Purpose {
    #[default]
    List,
    /// The base URL, too.
    Submit,
    /// The secrets too, and a model and tools among these offers.
    Run(Vec<String>),
}

/// Which tests go into a batch, and with what settings.
#[derive(Default)]
pub struct Plan {
    pub purpose: Purpose,
    pub filter: Filter,
    pub options: BatchOptions,
    /// For every suite. A base URL or a variable here overrides the suites' own.
    pub settings: RunSettings,
    /// Their values are taken out of what is stored, where an author wrote one out.
    pub secrets: Secrets,
}

impl Plan {
    /// Checks nothing, and reads no uploads: see [`prepare`](Self::prepare).
    pub fn batch(&self, suites: Vec<Suite>) -> BatchSpec {
        let mut units = Vec::new();
        for suite in suites {
            self.add_suite(suite, &mut units, &mut |_, _| {});
        }
        BatchSpec::new(self.options.clone(), units)
    }

    /// `complete` is given each unit before it is added, with what its test was given in the file.
    pub(super) fn add_suite(&self, suite: Suite, units: &mut Vec<Unit>, complete: &mut dyn FnMut(&mut Unit, &Given)) {
        let tests: Vec<Test> = suite.tests.into_iter().filter(|test| self.filter.matches(test)).collect();
        if tests.is_empty() {
            return;
        }
        let hook = |role, key: &str, steps: Vec<StepSpec>| {
            let spec = TestSpec {
                id: TestId::new(key),
                name: format!("{} {key}", suite.name),
                suite: suite.name.clone(),
                file: suite.file.clone(),
                line: steps.first()?.line.unwrap_or(1),
                tags: tags_of_hooks(&tests),
                // Every teardown step is tried, whatever came of the one before.
                steps: steps.into_iter().map(|step| StepSpec { teardown: role == Role::Teardown, ..step }).collect(),
                locks: Vec::new(),
                timeout_ms: None,
                retries: None,
                restart: tests.iter().all(|test| test.restart),
            };
            Some((role, spec, suite.given.clone()))
        };
        let (before, after) =
            (hook(Role::Setup, SETUP_KEY, suite.setup), hook(Role::Teardown, TEARDOWN_KEY, suite.teardown));
        let setup = before.as_ref().map(|_| units.len() as u32);
        let teardown = after.as_ref().map(|_| (units.len() + before.iter().len() + tests.len()) as u32);
        let scrub = |text: &mut String| *text = self.secrets.scrub_authored(text);
        let mut shared = RunSettings {
            base_url: self.settings.base_url.clone().or(suite.base_url),
            vars: suite.vars.into_iter().chain(self.settings.vars.clone()).collect(),
            safe_requests: suite.safe_requests,
            ..self.settings.clone()
        };
        shared.vars.values_mut().chain(&mut shared.base_url).for_each(scrub);
        let tests = tests.into_iter().map(|test| (Role::Test, test.spec, test.given));
        for (role, mut test, mut given) in before.into_iter().chain(tests).chain(after) {
            test.steps.iter_mut().map(|step| &mut step.text).chain([&mut test.name]).for_each(scrub);
            test.tags.iter_mut().filter(|tag| TestMark::is_reserved(tag)).for_each(scrub);
            given.vars.values_mut().chain(given.browser.texts_mut()).for_each(scrub);
            let mut settings = RunSettings { browser: given.browser.clone(), ..shared.clone() };
            settings.vars.extend(given.vars.clone());
            let (setup, teardown) = (setup.filter(|_| role != Role::Setup), teardown.filter(|_| role == Role::Test));
            let mut unit = Unit { role, test, settings, files: Default::default(), setup, teardown };
            complete(&mut unit, &given);
            units.push(unit);
        }
    }
}
