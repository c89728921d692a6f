//! Conditions, script, and the time limit of navigation.

use serde_json::json;
use troupe_fixture::{PASSWORD, Site};
use troupe_protocol::Verdict::{Error, Failed, Passed};
use troupe_protocol::{TestResult, Verdict};

use crate::support::{Project, assert_mentions, failure};

fn verdicts(tests: &[TestResult]) -> Vec<Verdict> {
    tests.iter().filter_map(|test| test.verdict).collect()
}

#[test]
fn a_condition_waits_only_for_the_page_to_settle_and_reports_say_which_way_it_went() {
    let (site, project) = (Site::start(), Project::new());
    site.page(
        "/banner",
        r#"<h1>Shop</h1><p id=bar hidden>We use cookies <button onclick="bar.remove()">Accept</button></p>
        <button onclick="this.after(confirm('Sure?') ? 'Wiped' : 'Kept')">Wipe</button>
        <script>fetch('/slow?ms=300').then(() => bar.hidden = false)</script>"#,
    );
    let accept = r#"If "We use cookies" is visible, click "Accept""#;
    let suite = json!({"base_url": site.url(), "phrases": {"I close {it}": ["Click \"${it}\" if it is visible", accept]}, "tests": [
        {"steps": ["Go to /banner", accept, accept, r#"Verify "We use cookies" is not visible"#]},
        {"steps": [
            "Go to /banner", r#"I close "Accept""#, r#"If "Accept" is not visible, click "Wipe" and dismiss the dialog"#,
            r#"Verify "Kept" is visible"#, r#"Click "Wipe""#, r#"If the dialog says "Sure?", dismiss the dialog"#,
            r#"Verify "Wiped" is not visible"#,
        ]},
        {"steps": ["Go to /banner", r#"If "Shop" is visible, click "Missing" within 200 ms"#]},
    ]});
    // A condition that waited out its time-out would outlast its test.
    let flags = ["--step-timeout", "10m", "--timeout", "2m", "--junit", "junit.xml"];
    let run = project.run(&suite, &flags).exits(1).mentions(&[r#""Shop" is visible: held"#]);
    let tests = run.results().tests;
    assert_eq!(verdicts(&tests), [Passed, Passed, Failed], "{run}");
    let held = |test: &TestResult| test.attempts[0].conditions.iter().map(|one| one.held).collect::<Vec<_>>();
    assert_eq!((held(&tests[0]), held(&tests[1])), (vec![true, false], vec![true, false, true, true]));
    assert_mentions(&project.read("junit.xml"), &["is visible: did not hold"]);
    assert_mentions(&failure(&tests[2]).message, &["Missing"]);
}

#[test]
fn a_script_sees_the_pages_own_world_and_its_values_stay_values() {
    let (site, project) = (Site::start(), Project::new());
    site.page("/app", "<input aria-label=Out id=out><script>const app = {version: 7}</script>");
    let odd = r#"'"`); out.remove(); // \ é😀"#;
    let on_app = |steps: &[&str]| json!({"steps": ([&["Go to /app"], steps].concat())});
    let phrases = json!({"I put {text}": "Run the script \"out.value = '${text}'\""});
    let suite = json!({"base_url": site.url(), "vars": {"odd": odd}, "phrases": phrases, "tests": [
        on_app(&[
            r#"Remember the result of the script "new Promise((done) => setTimeout(done, 50, app.version))" as n"#,
            r#"Remember the result of the script "const more = ${n} + 1; return {more}" as sum"#,
            r#"Run the script "out.value = '${sum} ${odd}' + `${odd}`""#,
            r#"Verify "Out" has value "{\"more\":8} ${odd}${odd}""#,
            r#"I put "it's""#, r#"Verify "Out" has value "it's""#,
            r#"Run the script "fetch('/status/200', {method: 'POST'})""#,
        ]),
        on_app(&[r#"Run the script "throw new Error('No ' + '${secret.PASSWORD}')""#]),
        on_app(&[r#"Remember the result of the script "app.missing" as x"#]),
        on_app(&[r#"Run the script "for (;;);" within 500 ms"#]),
        on_app(&[r#"Run the script "'${secret.FAR}'""#]),
        on_app(&[r#"Run the script "out.value = ${odd}""#]),
        on_app(&[r#"Remember the result of the script "'a'.repeat(1e6)" as x"#]),
    ]});
    project.write("suite.json", &suite);
    let mut command = project.command(&["run", "suite.json", "--json", "-", "--secret-hosts", "FAR=shop.test"]);
    let run = crate::support::Running::start(command.env("TROUPE_SECRET_FAR", "for-another-host")).finish().exits(1);
    let tests = run.results().tests;
    assert_eq!(verdicts(&tests), [Passed, Failed, Failed, Failed, Failed, Error, Error], "{run}");
    let causes =
        ["Error: No ${secret.PASSWORD}", "undefined", "not over", "FAR may not", "SyntaxError", "over the limit"];
    tests[1..].iter().zip(causes).for_each(|(test, cause)| assert_mentions(&failure(test).message, &[cause]));
    let log = project.events(&tests[0].attempts[0].thread_id);
    assert!(log.iter().any(|event| event["kind"] == "write" && event["action"].is_u64()), "{log:#?}");
    assert!(!run.output().contains(PASSWORD));
}

#[test]
fn what_cannot_run_is_refused_with_its_line() {
    let long = format!("Run the script \"{}\"", "f();".repeat(5000));
    let steps = [r#"If "A" is visible, verify "B" is visible"#, &long, r#"If "A" is visible, go to /a"#];
    let causes =
        ["suite.json:4", "may act, but not check", "suite.json:5", "limit of 16000", "suite.json:6", "base URL"];
    Project::new().run(&json!([{"steps": steps}]), &[]).exits(2).mentions(&causes);
}

#[test]
fn a_page_has_the_navigation_time_out_to_arrive_and_not_its_steps() {
    let (site, project) = (Site::start(), Project::new());
    site.page("/form", "<form method=post action='/slow?ms=2500'><button>Send</button></form>");
    let suite = json!({"base_url": site.url(), "tests": [
        {"steps": ["Go to /slow?ms=1500"]},
        {"steps": ["Go to /form", r#"Click "Send""#, r#"Verify the path is "/slow" within 30 seconds"#]},
        {"steps": ["Go to /slow?ms=3600000 within 500 ms"]},
    ]});
    let run = project.run(&suite, &["--step-timeout", "1s", "--workers", "3"]).exits(1);
    assert_eq!(verdicts(&run.results().tests), [Passed, Passed, Failed], "{run}");

    project.write("troupe.toml", "navigation_timeout = \"300ms\"");
    let suite = json!({"base_url": site.url(), "tests": [{"steps": ["Go to /slow?ms=10000"]}]});
    project.run(&suite, &[]).exits(1).mentions(&["still loading"]);
}
