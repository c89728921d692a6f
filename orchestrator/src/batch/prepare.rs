//! The whole way from suites to a batch that can be queued, for the command line and the API alike.

use std::collections::HashSet;

use troupe_protocol::{BatchExtras, BatchSpec, Role, TestMark, Unit};
use troupe_worker::phrases::Phrasebook;

use super::baselines::attach_baselines;
use super::marks::check_marks;
use super::plan::{Plan, Purpose};
use super::skips::skips;
use super::uploads::Uploads;
use crate::suite::{Problem, Suite};

pub struct Prepared {
    pub batch: BatchSpec,
    /// The batch must not run unless there are none.
    pub problems: Vec<Problem>,
    /// What the files hold that will not run.
    pub warnings: Vec<Problem>,
}

impl Plan {
    /// The files that the chosen tests need are read into `uploads`, unless the tests are only to be listed.
    pub fn prepare(&self, suites: Vec<Suite>, uploads: &mut Uploads) -> Prepared {
        self.prepare_with(suites, uploads, &mut BatchExtras::default())
    }

    /// As [`prepare`](Self::prepare), for a batch that has extras. It takes the secrets' values out of their phrases.
    pub fn prepare_with(&self, suites: Vec<Suite>, uploads: &mut Uploads, extras: &mut BatchExtras) -> Prepared {
        extras.phrases.texts_mut().into_iter().for_each(|text| *text = self.secrets.scrub_authored(text));
        let (mut units, mut problems, mut warnings) = (Vec::new(), Vec::new(), Vec::new());
        let (mut book, mut with_files) = (Phrasebook::new(&extras.phrases), Vec::new());
        for mut suite in suites {
            warnings.append(&mut suite.warnings);
            problems.extend(self.base_url_problem(&suite));
            let path = suite.path.clone();
            self.add_suite(suite, &mut units, &mut |unit, given| {
                let causes = self.browser_problems(&unit.settings).into_iter();
                problems.extend(causes.map(|cause| Problem::new(&unit.test.file, given.browser_line, cause)));
                if !matches!(self.purpose, Purpose::List) {
                    let mut found = uploads.attach(unit, given, &mut book, &path, &self.secrets);
                    found.extend(attach_baselines(uploads, unit, &mut book, &path, &self.secrets));
                    with_files.push(found);
                }
            });
        }
        check_marks(&units, &mut problems, &mut warnings);
        let skips = skips(&units, extras);
        let with_files = with_files.into_iter().enumerate().filter(|(position, _)| !skips.contains_key(position));
        problems.extend(with_files.flat_map(|(_, found)| found));
        let to_run = units.iter().enumerate().filter(|(position, _)| !skips.contains_key(position));
        problems.extend(self.problems_by(&extras.phrases, &units, to_run.map(|(_, unit)| unit)));
        // What a suite sets, or a group of steps holds, is met once for each test.
        let mut seen = HashSet::new();
        problems.retain(|problem| seen.insert(problem.clone()));
        for unit in units.iter().filter(|unit| unit.role == Role::Test && unit.test.steps.is_empty()) {
            let message = format!("\"{}\" has no steps, and is skipped", unit.test.name);
            warnings.push(Problem::new(&unit.test.file, Some(unit.test.line), message));
        }
        let is_unasked = |unit: &Unit| unit.role == Role::Test && !TestMark::Skip.is_in(&unit.test.tags);
        for (position, reason) in skips.iter().filter(|(position, _)| is_unasked(&units[**position])) {
            let test = &units[*position].test;
            warnings.push(Problem::new(&test.file, Some(test.line), format!("\"{}\" is skipped: {reason}", test.name)));
        }
        warnings.sort_by(|a, b| (&a.file, a.line).cmp(&(&b.file, b.line)));
        Prepared { batch: BatchSpec::new(self.options.clone(), units), problems, warnings }
    }
}
