//! Skipped and quarantined tests.

use serde_json::{Value, json};

use super::{NO_BROWSER, SKIPPED};
use crate::support::{ClosedPort, Project, assert_mentions};

const QUARANTINED: &str = "\
quarantine: Down since Monday
setup: [Go to /]
tests:
  - {id: known, steps: [Reload]}
  - {id: unready, skip: No till yet, steps: ['Pay with ${secret.ABSENT} somehow']}
";
const FEATURE: &str = "\
Feature: Tags
  @skip @ignore @quarantine
  Scenario: theirs
    Given I go to \"data:text/html,Hello\"
  @troupe:skip=BUG-7
  Scenario: ours
    Given I go to \"/\"
";

#[test]
fn they_are_reported_and_do_not_count() {
    let (project, down) = (Project::new(), ClosedPort::reserve());
    project.write("troupe.toml", format!("base_url = 'http://{}'", down.address()));
    project.write("tests/a.yaml", QUARANTINED);
    project.write("tests/b.feature", FEATURE);
    project.write("tests/c.md", "---\nskip: true\nid: front\n---\n# Front\n\n1. Go to \"data:text/html,Hello\"\n");
    let reports = ["--json=r.json", "--junit=r.xml", "--html=html"];
    project.troupe(&[&["run", "--max-failures=1", "--workers=1"], &reports[..]].concat()).exits(0).mentions(&[
        "FAILED (quarantined) known",
        "quarantine Down since Monday",
        "reason     No till yet",
        "2 passed, 2 skipped, 1 quarantined (5 tests",
    ]);

    let report: Value = serde_json::from_str(&project.read("r.json")).unwrap();
    let brief = |test: &Value| json!([test["verdict"], test["skip"], test["quarantine"]]);
    assert_eq!(
        report["tests"].as_array().unwrap().iter().map(brief).collect::<Value>(),
        json!([
            ["failed", null, "Down since Monday"],
            ["skipped", "No till yet", null],
            ["passed", null, null],
            ["skipped", "BUG-7", null],
            ["passed", null, null],
        ])
    );
    assert_eq!([&report["summary"]["failed"], &report["quarantined"]["failed"]], [1, 1]);
    assert_mentions(&project.read("r.xml"), &["quarantined (Down since Monday), failed", "message=\"No till yet\""]);
    assert!(!project.read("r.xml").contains("<failure"));
    assert_mentions(&project.read("html/index.html"), &["Quarantined: failed", "Down since Monday", "No till yet"]);
    project.troupe(&["wait", report["batch_id"].as_str().unwrap()]).exits(0).mentions(&["1 quarantined"]);
    project.troupe(&["list", "--tags=troupe:skip"]).exits(0).mentions(&["BUG-7", "No till yet", "tests: 2;"]);
}

#[test]
fn a_failure_that_counts_still_reaches_max_failures() {
    let (project, down) = (Project::new(), ClosedPort::reserve());
    let test = |quarantine: Value| json!({"quarantine": quarantine, "steps": ["Go to /"]});
    let tests = [json!("Known"), json!(false), json!(false), json!(false), json!(false)].map(test);
    let suite = json!({"base_url": format!("http://{}", down.address()), "quarantine": "All", "tests": tests});
    let counted = project.run(&suite, &["--max-failures=2", "--workers=1"]).exits(1).results().counted();
    assert!(counted.failed >= 2 && counted.cancelled >= 1, "{counted:?}");
}

#[test]
fn a_run_in_which_nothing_counts_is_no_success() {
    let project = Project::new();
    project.write("tests/a.yaml", SKIPPED);
    project.troupe(&["run", NO_BROWSER]).exits(3).mentions(&["No test counts"]);
    project.write("tests/b.yaml", "- {quarantine: Known, steps: [Reload]}");
    project.write("tests/a.yaml", "- {quarantine: true, steps: [Reload]}");
    project.troupe(&["audit"]).exits(3).mentions(&["it is quarantined"]);
}

#[test]
fn a_bad_mark_is_told_with_its_line() {
    let (project, long) = (Project::new(), "x".repeat(301));
    project.write("tests/a.yaml", "- steps: [Reload]\n  skip:\n");
    project.write(
        "tests/b.yaml",
        format!("- {{skip: {long}, steps: [Reload]}}\n- {{tags: 'troupe:skp', steps: [Reload]}}"),
    );
    project.troupe(&["list"]).exits(2).mentions(&[
        "a.yaml:2: \"skip\" must be a reason",
        "b.yaml:1: the reason to skip this test is longer than 300",
        "b.yaml:2: the tag \"troupe:skp\" does nothing",
    ]);
}
