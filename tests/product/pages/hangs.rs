//! A page that loops for ever or crashes its tab costs its own test, and no other.

use serde_json::json;
use troupe_fixture::{Site, journey};
use troupe_protocol::Verdict;

use crate::support::{Project, TIME_TO_FAIL, assert_mentions, failure};

#[test]
fn a_page_that_loops_or_crashes_costs_that_test_alone() {
    let (project, site) = (Project::new(), Site::start());
    site.page("/loop", r#"<button onclick="for (;;);">Go</button>"#);
    site.page("/crash", r#"<button onclick="for (const all = [];;) all.push(Array(1e6).fill(0.5))">Go</button>"#);
    let bad =
        |path: &str| json!({"steps": [format!("Go to {path}"), r#"Click "Go""#, r#"Verify "Error" is not visible"#]});
    let tests = json!([bad("/loop"), bad("/crash"), {"steps": journey("Ada")}, {"steps": journey("Grace")}]);
    // With a small heap, the crash comes at once.
    let browser = project.browser_with("--js-flags=--max-old-space-size=64");
    let flags = ["--workers", "3", "--step-timeout", TIME_TO_FAIL, "--browser", &browser];
    let tests = project.run(&json!({"base_url": site.url(), "tests": tests}), &flags).exits(1).results().tests;

    let verdicts: Vec<_> = tests.iter().filter_map(|test| test.verdict).collect();
    assert_eq!(verdicts, [Verdict::Failed, Verdict::Error, Verdict::Passed, Verdict::Passed]);
    assert_mentions(&failure(&tests[0]).message, &["does not respond"]);
    assert_mentions(&failure(&tests[1]).message, &["crashed"]);
    assert_eq!(tests[2..].iter().map(|test| test.attempts[0].resumes).sum::<usize>(), 0);
    project.assert_no_browser_is_left();
}
