//! Retries, time-outs and broken sites each lead to the right verdict.

use serde_json::json;
use troupe_fixture::{Quirks, Site, journey};
use troupe_protocol::{TestResult, Verdict};

use crate::support::{Project, TIME_TO_FAIL, assert_mentions, failure};

fn attempts(test: &TestResult) -> Vec<Verdict> {
    test.attempts.iter().map(|attempt| attempt.verdict).collect()
}

fn passes_on_the_second_visit(site: &Site) -> serde_json::Value {
    json!({"base_url": site.url(), "tests": [{"steps": ["Go to /visits", r#"Verify "Visit 2" is visible"#]}]})
}

#[test]
fn a_pass_on_a_retry_is_flaky_and_each_attempt_has_its_thread() {
    let (site, project) = (Site::start(), Project::new());
    let flags = ["--retries", "3", "--step-timeout", TIME_TO_FAIL, "--junit", "junit.xml"];
    let results = project.run(&passes_on_the_second_visit(&site), &flags).exits(0).mentions(&["flaky"]).results();
    let test = &results.tests[0];
    assert_eq!((test.verdict, attempts(test)), (Some(Verdict::Flaky), vec![Verdict::Failed, Verdict::Passed]));
    assert_ne!(test.attempts[0].thread_id, test.attempts[1].thread_id);

    let junit = project.read("junit.xml");
    let junit = roxmltree::Document::parse(&junit).unwrap();
    let count = |tag: &str| junit.descendants().filter(|node| node.has_tag_name(tag)).count();
    assert_eq!((count("testcase"), count("flakyFailure"), count("failure")), (1, 1, 0));
}

#[test]
fn a_flaky_test_fails_the_run_on_request() {
    let site = Site::start();
    let flags = ["--retries", "1", "--step-timeout", TIME_TO_FAIL, "--fail-on-flaky"];
    let results = Project::new().run(&passes_on_the_second_visit(&site), &flags).exits(1).results();
    assert_eq!(results.tests[0].verdict, Some(Verdict::Flaky));
}

#[test]
fn a_test_that_always_fails_uses_up_its_own_retries_or_the_runs() {
    let site = Site::start();
    let steps = ["Go to /login", r#"Verify "Welcome" is visible"#];
    let suite = json!({"base_url": site.url(), "tests": [{"steps": steps}, {"retries": 0, "steps": steps}]});
    let results = Project::new().run(&suite, &["--retries", "2", "--step-timeout", "1s"]).exits(1).results();
    assert_eq!(results.summary.failed, 2);
    assert_eq!(attempts(&results.tests[0]), [Verdict::Failed; 3]);
    assert_eq!(attempts(&results.tests[1]), [Verdict::Failed]);
}

#[test]
fn a_test_that_runs_out_of_time_frees_its_worker_for_the_next() {
    let site = Site::start();
    site.page("/frozen", "<button onclick='for (;;);'>Freeze</button>");
    let suite = json!({"base_url": site.url(), "tests": [
        {"timeout": "2s", "steps": ["Go to /login", "Wait 3000 seconds"]},
        {"timeout": "2s", "steps": ["Go to /frozen", r#"Click "Freeze""#, r#"Verify "Thawed" is visible"#]},
        {"steps": ["Go to /login", r#"Verify "Sign in" is visible"#]},
    ]});
    let project = Project::new();
    let run = project.run(&suite, &["--workers", "1", "--step-timeout", "3000s"]);
    let results = run.results();
    for test in &results.tests[..2] {
        assert!(matches!(test.verdict, Some(Verdict::Failed | Verdict::Error)), "{run}");
        assert_mentions(&failure(test).message, &["time"]);
    }
    assert_eq!(results.tests[2].verdict, Some(Verdict::Passed), "{run}");
    run.exits(if results.summary.failed > 0 { 1 } else { 3 });
    project.assert_no_browser_is_left();
}

#[test]
fn a_fixed_wait_may_outlast_the_step_time_out() {
    let site = Site::start();
    let suite = json!({"base_url": site.url(), "tests": [{"steps": ["Go to /login", "Wait 12 seconds"]}]});
    let results = Project::new().run(&suite, &["--step-timeout", TIME_TO_FAIL]).exits(0).results();
    assert!(results.tests[0].duration_ms >= 12_000);
}

#[test]
fn a_journey_fails_on_a_broken_site() {
    let faults = [
        (Quirks { broken_login: true, ..Quirks::default() }, "Welcome"),
        (Quirks { broken_cart: true, ..Quirks::default() }, "Order placed"),
        (Quirks { broken_checkout: true, ..Quirks::default() }, "Order placed"),
        (Quirks { renamed_button: true, ..Quirks::default() }, "Add to cart"),
    ];
    let sites = faults.map(|(quirks, _)| {
        let site = Site::start();
        site.set(quirks);
        site
    });
    let tests = sites.each_ref().map(|site| {
        let mut steps = journey("Ada");
        steps[0] = format!("Go to {}/login", site.url());
        json!({"steps": steps})
    });
    let results =
        Project::new().run(&json!(tests), &["--workers", "4", "--step-timeout", TIME_TO_FAIL]).exits(1).results();
    assert_eq!(results.summary.failed, faults.len());
    for ((test, site), (_, step)) in results.tests.iter().zip(&sites).zip(faults) {
        assert_mentions(failure(test).step.as_ref().unwrap(), &[step]);
        assert_eq!(site.orders(), [""; 0]);
    }
}
