//! A suite's setup and teardown, and a test's own teardown.

use serde_json::json;
use troupe_fixture::{Quirks, Site, journey};
use troupe_protocol::Verdict::{Failed, Passed};

use crate::support::{Project, TIME_TO_FAIL, assert_mentions, failure};

#[test]
fn setup_signs_in_once_and_teardown_runs_after_a_failure() {
    let (site, project) = (Site::start(), Project::new());
    let suite = json!({
        "base_url": site.url(),
        "setup": journey("")[..5],
        "teardown": [r#"Click "Sign out""#],
        "tests": [
            {"steps": [r#"Verify "Welcome" is visible"#]},
            {"steps": ["Go to /cart", r#"Verify "Your cart" is visible"#]},
            {"steps": ["Go to /people", r#"Verify "Dora" is visible"#], "teardown": [r#"Click "Delete" in the row "Bob""#]},
        ],
    });
    let results = project.run(&suite, &["--workers", "3", "--step-timeout", TIME_TO_FAIL]).exits(1).results();
    let verdicts: Vec<_> = results.tests.iter().chain(&results.hooks).flat_map(|test| test.verdict).collect();
    assert_eq!(verdicts, [Passed, Passed, Failed, Passed, Passed]);
    let writes: Vec<_> = site.requests().into_iter().filter(|request| request.starts_with("POST")).collect();
    assert_eq!(writes, ["POST /login", "POST /people/delete", "POST /logout"]);
}

#[test]
fn a_failed_setup_gives_each_test_its_verdict_and_teardown_still_runs() {
    let (site, project) = (Site::start(), Project::new());
    site.set(Quirks { broken_login: true, ..Quirks::default() });
    let tests = json!([{"steps": ["Go to /todo"]}, {"steps": ["Go to /todo"]}]);
    let suite =
        json!({"base_url": site.url(), "setup": journey("")[..5], "teardown": ["Go to /visits"], "tests": tests});
    for test in &project.run(&suite, &["--step-timeout", TIME_TO_FAIL]).exits(1).results().tests {
        assert_eq!(test.verdict, Some(Failed));
        assert_mentions(&failure(test).message, &["setup", "Welcome"]);
    }
    assert_eq!(["POST /login", "GET /todo", "GET /visits"].map(|request| site.count(request)), [1, 0, 1]);
}
