//! Which attempts get the tab of an earlier test, and how many browsers a process starts. What a kept tab holds is
//! tested in `browser/tests/leaks`.

use serde_json::json;
use troupe_fixture::Site;
use troupe_protocol::{BatchResults, Verdict};

use crate::support::{Project, Running};

/// For each test, whether each of its attempts had a kept tab.
fn kept(results: &BatchResults) -> Vec<Vec<bool>> {
    results.tests.iter().map(|test| test.attempts.iter().map(|attempt| attempt.kept_tab).collect()).collect()
}

#[test]
fn a_tab_goes_only_from_a_pass_to_a_first_attempt_with_the_same_settings() {
    let (site, project) = (Site::start(), Project::new());
    let (passing, failing) = (["Go to /login"], ["Go to /login", r#"Verify "Absent" is visible within 1 second"#]);
    let suite = json!({"base_url": site.url(), "tests": [
        {"steps": passing},
        {"steps": failing, "retries": 1},
        {"steps": passing, "browser": {"locale": "de-DE"}},
        {"steps": passing},
        {"steps": ["Go to /login", r#"Click "Absent" within 1 second"#]},
        {"steps": passing},
    ]});
    let ran = project.run(&suite, &["--workers", "1"]).exits(1).mentions(&["kept from an earlier test"]);
    assert_eq!(kept(&ran.results()), [&[false][..], &[true, false], &[false], &[false], &[true], &[false]]);
    let log = project.events(&ran.results().tests[1].attempts[0].thread_id);
    let first_observation = log.iter().find(|event| event["kind"] == "observation").unwrap();
    assert_eq!(first_observation["facts"], json!(["loaded", "kept_tab"]));
}

#[test]
fn a_kept_tab_has_the_sign_in_of_its_own_user_and_of_no_other() {
    let (site, project) = (Site::start(), Project::new());
    let sign_in = |name: &str| {
        let form = format!("Fill form: Email={name}@example.test, Password=${{secret.PASSWORD}}");
        json!(["Go to /login", form, r#"Click "Sign in""#, r#"Verify "Welcome" is visible"#])
    };
    let is = |name: &str| format!(r#"Verify "{name}@example.test" is visible"#);
    let suite = json!({"base_url": site.url(), "setup": sign_in("ada"), "users": {"bob": sign_in("bob")}, "tests": [
        {"steps": [is("ada"), r#"Switch to user "bob""#, is("bob")]},
        {"user": "bob", "steps": [is("bob"), r#"Switch to user "eve""#, "Go to /products", r#"I should be on "/login""#]},
        {"user": "none", "steps": ["Go to /products", r#"I should be on "/login""#]},
    ]});
    let results = project.run(&suite, &["--workers", "1"]).exits(0).results();
    assert_eq!(kept(&results), [[true]; 3]);
}

#[test]
fn a_batch_or_a_worker_that_asks_for_new_contexts_gets_them() {
    let (site, project) = (Site::start(), Project::new());
    let test = json!({"steps": ["Go to /login"]});
    project.write("suite.json", json!({"base_url": site.url(), "tests": [test, test]}));
    let submit = |flags: &[&str]| {
        let submitted = project.troupe(&[&["submit", "suite.json", "--wait", "--json", "-"], flags].concat());
        kept(&submitted.exits(0).results())
    };
    let worker = project.spawn(&["worker", "--workers", "1"]);
    assert_eq!(submit(&["--isolation", "context"]), [[false], [false]]);
    // Nor does a tab go from one batch to the next.
    for mut kept in [submit(&[]), submit(&[])] {
        // The history of the two decides which runs first.
        kept.sort();
        assert_eq!(kept, [[false], [true]]);
    }
    drop(worker);
    let _worker = Running::start(project.command(&["worker", "--workers", "1"]).env("TROUPE_ISOLATION", "context"));
    assert_eq!(submit(&["--isolation", "tab"]), [[false], [false]]);
    project.troupe(&["run", "suite.json", "--isolation", "none"]).exits(2).mentions(&["none", "context"]);
}

#[test]
fn tests_that_run_at_once_are_spread_over_the_browsers() {
    let (site, project) = (Site::start(), Project::new());
    let browser = project.browser_with(&format!("$(echo $$ >> '{}')", project.path("launches").display()));
    site.page("/wait", "<form method=post><button>Send</button></form>");
    let (hold, test) = (site.hold("/wait"), json!({"steps": ["Go to /wait", r#"Click "Send""#]}));
    project.write("suite.json", json!({"base_url": site.url(), "tests": vec![test; 5]}));
    let flags = ["--workers", "3", "--browsers", "2", "--browser", &browser, "--json", "-"];
    let mut run = project.spawn(&[&["run", "suite.json"], &flags[..]].concat());
    run.reaches("three tests wait for an answer", || site.count("POST /wait") >= 3);
    drop(hold);
    let results = run.finish().exits(0).results();
    assert!(results.tests.iter().all(|test| test.verdict == Some(Verdict::Passed)));
    assert_eq!(project.read("launches").lines().count(), 2);
    project.assert_no_browser_is_left();
}
