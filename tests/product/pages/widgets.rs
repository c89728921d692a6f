//! Pages built from real widget libraries, and their broken twins. The sources and suites are in `tests/widgets`.
//!
//! `WIDGET_REPEATS=20` runs each test that many times.

mod site;

use serde_json::Value;
use troupe_fixture::Site;
use troupe_protocol::{TestResult, Verdict};

use self::site::SOURCES;
pub use self::site::{built_pages, succeed, unless_done};
use crate::support::Project;

/// An editor of several megabytes loads slowly while other tests have the processor.
const STEP_TIMEOUT: &str = "90s";
const HEAVY_PAGES: [&str; 5] = ["ag-grid", "antd-form", "antd-table", "monaco", "mui"];

#[test]
fn real_widgets_are_worked_by_their_visible_labels() {
    let suite = Suite::new("suite.yaml");
    suite.assert_none_wrong(|tag| {
        let results = suite.run(tag);
        results.iter().filter(|result| result.verdict != Some(Verdict::Passed)).map(describe).collect()
    });
}

#[test]
fn each_broken_twin_of_a_light_page_fails_at_its_last_step() {
    assert_twins_fail(false);
}

#[test]
#[ignore = "slow"]
fn each_broken_twin_of_a_heavy_page_fails_at_its_last_step() {
    assert_twins_fail(true);
}

fn assert_twins_fail(are_heavy: bool) {
    let mut suite = Suite::new("broken.yaml");
    suite.tests.retain(|test| HEAVY_PAGES.contains(&test["tags"][0].as_str().unwrap()) == are_heavy);
    suite.assert_none_wrong(|tag| {
        suite.run(tag).iter().filter(|result| !suite.failed_at_last_step(result)).map(describe).collect()
    });
}

/// One of the suites, and a site that serves the pages.
struct Suite {
    path: String,
    /// As `troupe list` gives them.
    tests: Vec<Value>,
    site: Site,
    project: Project,
}

impl Suite {
    fn new(file: &str) -> Self {
        let (path, site, project) = (format!("{SOURCES}/{file}"), Site::start(), Project::new());
        site.mount(&built_pages());
        let listing = project.troupe(&["list", &path, "--json", "-"]).exits(0).json();
        Self { path, tests: listing["tests"].as_array().unwrap().clone(), site, project }
    }

    /// Calls `objections` with each page's tag, once for each repeat. One run of everything could outlast the time
    /// after which a command is taken to hang.
    #[track_caller]
    fn assert_none_wrong(&self, objections: impl Fn(&str) -> Vec<String>) {
        let repeats: usize =
            std::env::var("WIDGET_REPEATS").map_or(1, |n| n.parse().expect("WIDGET_REPEATS is a number"));
        let mut tags: Vec<&str> = self.tests.iter().map(|test| test["tags"][0].as_str().unwrap()).collect();
        tags.dedup();
        let wrong: Vec<String> = tags.repeat(repeats).into_iter().flat_map(objections).collect();
        let total = self.tests.len() * repeats;
        assert!(wrong.is_empty(), "{} of {total} tests went wrong:\n\n{}", wrong.len(), wrong.join("\n\n"));
    }

    fn run(&self, tag: &str) -> Vec<TestResult> {
        let url = self.site.url();
        let common = ["run", &self.path, "--base-url", &url, "--workers", "3", "--screenshots", "off", "--json", "-"];
        let flags = ["--tags", tag, "--step-timeout", STEP_TIMEOUT];
        let tests = self.project.troupe(&[&common[..], &flags].concat()).results().tests;
        assert!(!tests.is_empty(), "no test has the tag {tag}");
        tests
    }

    fn listed(&self, result: &TestResult) -> &Value {
        self.tests.iter().find(|test| test["name"] == result.name.as_str()).unwrap()
    }

    fn failed_at_last_step(&self, result: &TestResult) -> bool {
        let last = self.listed(result)["steps"].as_array().and_then(|steps| steps.last()?["text"].as_str());
        let failed = result.attempts.last().and_then(|attempt| attempt.failure.as_ref()?.step.as_deref());
        result.verdict == Some(Verdict::Failed) && failed == last
    }
}

fn describe(result: &TestResult) -> String {
    let failure = result.attempts.last().and_then(|attempt| attempt.failure.clone()).unwrap_or_default();
    let why: Vec<String> = [Some(failure.message), failure.expected, failure.found].into_iter().flatten().collect();
    format!("{}: {:?} at {:?}\n{}", result.name, result.verdict, failure.step, why.join("\n"))
}
