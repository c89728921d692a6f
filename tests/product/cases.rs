//! Many small pages, each with steps that must pass or fail, judged in few runs.

use serde_json::{Value, json};
use troupe_fixture::Site;
use troupe_protocol::{TestResult, Verdict};

use crate::support::{Project, TIME_TO_FAIL, TIME_TO_PASS, both_binaries, lacking};

/// The step time-out with which the cases that must not pass are tried first.
const SHORT: &str = "1s";

enum Expected {
    Pass,
    /// The last step fails, and the failure has these words.
    Failure(Vec<&'static str>),
    /// Any step may be the one that objects.
    NoPass,
}

struct Case {
    name: String,
    steps: Vec<String>,
    expected: Expected,
}

/// Each case starts on a page of its own, with the given body. Nothing runs before [`Self::check`].
pub struct Cases {
    pub site: Site,
    pub project: Project,
    browser: Option<String>,
    cases: Vec<Case>,
}

impl Cases {
    pub fn new() -> Self {
        Self { site: Site::start(), project: Project::new(), browser: None, cases: Vec::new() }
    }

    pub fn with_browser_flag(flag: &str) -> Self {
        let cases = Self::new();
        Self { browser: Some(cases.project.browser_with(flag)), ..cases }
    }

    /// Runs the cases that `add` makes in the headless shell, and then in full Chromium.
    #[track_caller]
    pub fn check_in_both_binaries(add: impl Fn(&mut Self)) {
        for binary in both_binaries() {
            println!("in {binary}");
            let mut cases = Self { browser: Some(binary), ..Self::new() };
            add(&mut cases);
            cases.check();
        }
    }

    pub fn passes(&mut self, name: &str, body: &str, steps: &[&str]) {
        self.add(name, body, steps, Expected::Pass);
    }

    /// At its last step, with `words` in the message, in what was expected or in what was found.
    pub fn fails(&mut self, name: &str, body: &str, steps: &[&str], words: &[&'static str]) {
        self.add(name, body, steps, Expected::Failure(words.to_vec()));
    }

    pub fn does_not_pass(&mut self, name: &str, body: &str, steps: &[&str]) {
        self.add(name, body, steps, Expected::NoPass);
    }

    /// Pages can call `say(text)` to add a line of visible text.
    fn add(&mut self, name: &str, body: &str, steps: &[&str], expected: Expected) {
        let path = format!("/case/{}", self.cases.len());
        let say = "function say(text) { document.body.append(document.createElement('br'), text) }";
        self.site.page(&path, &format!("<!doctype html><title>A case</title><script>{say}</script><body>{body}"));
        let steps = [format!("Go to {path} within 60 seconds")]
            .into_iter()
            .chain(steps.iter().map(|step| (*step).to_owned()))
            .collect();
        self.cases.push(Case { name: name.to_owned(), steps, expected });
    }

    /// Reports every case that went wrong, not only the first.
    #[track_caller]
    pub fn check(&self) {
        let (passing, failing): (Vec<_>, Vec<_>) =
            self.cases.iter().partition(|case| matches!(case.expected, Expected::Pass));
        // Only failures wait out the time-out, so passes can afford one that a busy machine never reaches.
        let wrong = [self.run(&passing, TIME_TO_PASS), self.run(&failing, SHORT)].concat();
        assert!(
            wrong.is_empty(),
            "{} of {} cases went wrong:\n\n{}",
            wrong.len(),
            self.cases.len(),
            wrong.join("\n\n")
        );
    }

    fn run(&self, cases: &[&Case], step_timeout: &str) -> Vec<String> {
        if cases.is_empty() {
            return Vec::new();
        }
        let tests: Vec<Value> = cases.iter().map(|case| json!({"name": case.name, "steps": case.steps})).collect();
        let suite = json!({"base_url": self.site.url(), "tests": tests});
        let mut flags = vec!["--step-timeout", step_timeout, "--navigation-timeout", step_timeout, "--workers", "2"];
        flags.extend(self.browser.iter().flat_map(|browser| ["--browser", browser]));
        let results = self.project.run(&suite, &flags).results();
        assert_eq!(results.tests.len(), cases.len());
        let judge = |(case, test): (&&Case, &TestResult)| {
            let Some(objection) = case.objection(test) else { return Vec::new() };
            // On a busy machine, a short time-out can end an earlier step, or the last before the page shows its fault.
            // Nothing excuses a pass.
            if step_timeout == SHORT && test.verdict != Some(Verdict::Passed) {
                return self.run(&[case], TIME_TO_FAIL);
            }
            vec![format!("{}: {objection}", case.name)]
        };
        cases.iter().zip(&results.tests).flat_map(judge).collect()
    }
}

impl Case {
    fn objection(&self, test: &TestResult) -> Option<String> {
        let failure = test.attempts.last().and_then(|attempt| attempt.failure.clone()).unwrap_or_default();
        let why = [Some(&failure.message), failure.expected.as_ref(), failure.found.as_ref()];
        let why = why.into_iter().flatten().cloned().collect::<Vec<_>>().join("\n");
        let (met, wanted) = match &self.expected {
            Expected::Pass => (test.verdict == Some(Verdict::Passed), "a pass".to_owned()),
            Expected::Failure(words) => (
                test.verdict == Some(Verdict::Failed)
                    && failure.step.as_ref() == self.steps.last()
                    && lacking(&why, words).is_empty(),
                format!("a failure of the last step that mentions {words:?}"),
            ),
            Expected::NoPass => (
                matches!(test.verdict, Some(Verdict::Failed | Verdict::Error))
                    && failure.step.as_ref() != self.steps.first(),
                "no pass, once the page is open".to_owned(),
            ),
        };
        (!met).then(|| format!("expected {wanted}, found {:?} at {:?}\n{why}", test.verdict, failure.step))
    }
}
