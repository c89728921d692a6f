//! The pages in `tests/verdicts`, each good or broken, with steps on which a careful tester's verdict is clear.
//! They are model-written and model-labelled.

use std::path::Path;

use serde::Deserialize;
use serde_json::{Value, json};
use troupe_fixture::Site;
use troupe_protocol::{TestResult, Verdict};

use crate::support::{Project, TIME_TO_FAIL, TIME_TO_PASS, failure};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/verdicts");
/// The step time-out for the broken pages, each of which waits it out.
const SHORT: &str = "2s";
/// One run of all could outlast the time after which a command is taken to hang.
const AT_ONCE: usize = 40;

#[derive(Deserialize)]
struct Case {
    name: String,
    app: String,
    page: String,
    steps: Vec<String>,
    why: String,
}

struct Bench {
    site: Site,
    project: Project,
}

impl Bench {
    fn new() -> Self {
        let (site, project) = (Site::start(), Project::new());
        site.mount(&Path::new(FOLDER).join("pages"));
        project.write("note.txt", "A file to upload");
        Self { site, project }
    }

    fn run(&self, cases: &[&Case], step_timeout: &str) -> Vec<TestResult> {
        self.run_with(cases, &["--step-timeout", step_timeout, "--workers", "3"])
    }

    fn run_with(&self, cases: &[&Case], flags: &[&str]) -> Vec<TestResult> {
        let test =
            |case: &&Case| json!({"id": case.name, "steps": ([vec![opening(case)], case.steps.clone()].concat())});
        let run = |some: &[&Case]| {
            let suite = json!({"base_url": self.site.url(), "tests": some.iter().map(test).collect::<Value>()});
            self.project.run(&suite, &[flags, &["--screenshots", "off"]].concat()).results().tests
        };
        cases.chunks(AT_ONCE).flat_map(run).collect()
    }
}

/// With time enough on a busy machine, however short that of the other steps is.
fn opening(case: &Case) -> String {
    format!("Go to /{} within 60 seconds", case.page)
}

fn has_failed_once_open(case: &Case, result: &TestResult) -> bool {
    result.verdict == Some(Verdict::Failed) && failure(result).step != Some(opening(case))
}

fn cases(app: &str) -> Vec<Case> {
    let all: Vec<Case> = serde_json::from_slice(&std::fs::read(format!("{FOLDER}/cases.json")).unwrap()).unwrap();
    all.into_iter().filter(|case| case.app == app).collect()
}

#[track_caller]
fn report(kind: &str, wrong: Vec<String>, total: usize) {
    println!("{} {kind} of {total}", wrong.len());
    assert!(total > 0 && wrong.is_empty(), "\n{}", wrong.join("\n"));
}

#[test]
fn every_good_page_passes() {
    let cases = cases("good");
    let results = Bench::new().run(&Vec::from_iter(&cases), TIME_TO_PASS);
    let failed = cases.iter().zip(&results).filter(|(_, result)| result.verdict != Some(Verdict::Passed));
    let wrong = failed.map(|(case, result)| format!("{}: {} {}", case.name, case.why, failure(result).message));
    report("false failures", wrong.collect(), cases.len());
}

#[test]
fn no_broken_page_passes() {
    let (bench, cases) = (Bench::new(), cases("broken"));
    let results = bench.run(&Vec::from_iter(&cases), SHORT);
    let wrong = cases.iter().zip(&results).filter(|(case, result)| !has_failed_once_open(case, result));
    report("false passes", wrong.map(|(case, _)| format!("{}: {}", case.name, case.why)).collect(), cases.len());
}

/// A failure hands on no tab, so each broken page is put after a good one, on one worker. `SHUFFLE_SEED` gives another
/// order, and `SHUFFLE_PAIRS` fewer cases.
#[test]
#[ignore = "slow"]
fn verdicts_are_the_same_in_a_kept_tab_and_in_a_new_context_in_any_order() {
    let setting = |name: &str| std::env::var(name).ok().map(|value| value.parse::<usize>().unwrap());
    let (mut good, mut broken) = (cases("good"), cases("broken"));
    let mut random = fastrand::Rng::with_seed(setting("SHUFFLE_SEED").unwrap_or(1) as u64);
    random.shuffle(&mut good);
    random.shuffle(&mut broken);
    let pairs = good.iter().cycle().zip(&broken).take(setting("SHUFFLE_PAIRS").unwrap_or(good.len().max(broken.len())));
    let order: Vec<&Case> = pairs.flat_map(|(good, broken)| [good, broken]).collect();
    let bench = Bench::new();
    for isolation in ["tab", "context"] {
        let flags = ["--step-timeout", "4s", "--workers", "1", "--isolation", isolation];
        let results = bench.run_with(&order, &flags);
        let kept = results.iter().filter(|result| result.attempts[0].kept_tab).count();
        println!("{kept} of {} in a kept tab", order.len());
        assert!(if isolation == "tab" { kept > order.len() / 4 } else { kept == 0 });
        let is_right = |case: &Case, result: &TestResult| match case.app.as_str() {
            "good" => result.verdict == Some(Verdict::Passed),
            _ => has_failed_once_open(case, result),
        };
        let wrong = order.iter().zip(&results).filter(|(case, result)| !is_right(case, result));
        report(&format!("wrong with {isolation}"), wrong.map(|(case, _)| case.name.clone()).collect(), order.len());
    }
}

#[test]
fn a_failure_quotes_what_the_page_was_saying() {
    let (bench, cases) = (Bench::new(), cases("broken"));
    for (name, words) in [
        ("message-native-validation", r#"the browser refused textbox "Colour": Please fill"#),
        ("message-page-error", r#"the page says "Please enter a customer"; textbox "Customer" is marked invalid"#),
        ("message-wrong-toast", r#"the page said "Order deleted" for a while"#),
    ] {
        let case = cases.iter().find(|case| case.name == name).unwrap();
        let message = failure(&bench.run(&[case], TIME_TO_FAIL)[0]).message.clone();
        assert!(message.contains(words), "{message}");
    }
}
