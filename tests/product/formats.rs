//! Gherkin, Markdown, tables and YAML with examples, run from one folder.

use troupe_fixture::Site;
use troupe_protocol::Verdict::{Failed, Passed, Skipped};

use crate::support::{Project, TIME_TO_FAIL, failure};

const FEATURE: &str = r#"Feature: Signing in
  Background:
    Given I go to /login
  @smoke
  Scenario Outline: Shows <text>
    Then I should see "<text>"
    Examples:
      | text     |
      | Sign in  |
      | Nonsense |
"#;
const MARKDOWN: &str = "## Has a form\n1. Go to /login\n\nExpected: Verify \"Sign in\" is visible\n";
const TABLE: &str = "Fall;Steps;Expected\nWrong;Go to /login;Verify \"Nonsense\" is visible\nUnwritten;;\n";
const YAML: &str = r#"groups:
  type: [Go to /login, 'Fill "Email" with "${text}"']
tests:
  - steps: [{use: type, with: {text: "${email}"}}, 'Verify "Email" has value "${email}"']
    examples: [{email: 'a"b'}]
"#;

#[test]
fn a_folder_of_all_formats_runs_and_each_test_gets_its_verdict() {
    let (site, project) = (Site::start(), Project::new());
    for (name, text) in [("a.feature", FEATURE), ("b.md", MARKDOWN), ("c.csv", TABLE), ("d.yaml", YAML)] {
        project.write(&format!("tests/{name}"), text);
    }
    project.write("tests/README.md", "# Our tests\n1. Install Troupe\n");
    project.write("troupe.toml", "columns = [\"title=Fall\"]");
    let run =
        project.troupe(&["run", "--base-url", &site.url(), "--step-timeout", TIME_TO_FAIL, "--json", "-"]).exits(1);
    let tests = run.mentions(&["warning: tests/c.csv:3: \"Unwritten\" has no steps, and is skipped"]).results().tests;
    let verdicts: Vec<_> = tests.iter().map(|test| test.verdict.unwrap()).collect();
    assert_eq!(verdicts, [Passed, Failed, Passed, Failed, Skipped, Passed]);
    assert_eq!((failure(&tests[1]).file.as_deref(), failure(&tests[1]).line), (Some("tests/a.feature"), Some(6)));

    let listed = project.troupe(&["list", "--tags", "@smoke", "--json", "-"]).exits(0).json();
    assert_eq!(listed["tests"].as_array().unwrap().len(), 2);
    assert_eq!(listed["tests"][1]["steps"][1]["expect"], true);
}

#[test]
fn a_run_of_only_skipped_tests_is_no_success() {
    let project = Project::new();
    project.write("tests/a.csv", "Title,Steps\nUnwritten,\n");
    let run = project.troupe(&["run", "--retries", "2", "--junit", "junit.xml", "--json", "-"]).exits(3);
    let test = &run.mentions(&["1 skipped"]).results().tests[0];
    assert_eq!((test.verdict, test.attempts.len()), (Some(Skipped), 1));
    assert!(project.read("junit.xml").contains("<skipped message=\"it has no steps\""));
}
