//! Requests, users, mocks, the clock and conditions in one test, where one could hide what another does.

use serde_json::json;
use troupe_fixture::Site;
use troupe_protocol::Verdict::{Failed, Passed};

use crate::support::{Project, TIME_TO_FAIL};

const PAGE: &str = r#"<p id=year></p><script>year.append('Year ' + new Date().getFullYear())</script>
    <button onclick="fetch('/status/200?item=7')">Ask</button><p>Item <b>7</b>"#;

#[test]
fn no_kind_of_step_hides_what_another_did() {
    let site = Site::start();
    site.page("/page", PAGE);
    let (ask, bob) = (r#"Click "Ask""#, r#"Switch to user "bob""#);
    let (clock, is_ok) = ("Set the clock to 2031-03-14 09:00", "Verify the response status is 200");
    let cases: [(&[&str], _); 6] = [
        (&["Send GET /status/500", r#"If "Ask" is visible, click "Ask""#, is_ok], Failed),
        (&["Send GET /status/404", clock, is_ok], Failed),
        (&[bob, clock, r#"Verify "Year 2031" is visible"#], Passed),
        (&["Send GET /page", clock, r#"Verify "Year 2031" is visible"#], Passed),
        (&[ask, bob, "Verify a GET to /status/200 was sent once"], Passed),
        (
            &[
                ask,
                bob,
                r#"Remember the text matching "Item (7)" as n"#,
                "Verify a GET to /status/200?item=${n} was not sent",
            ],
            Failed,
        ),
    ];
    let tests: Vec<_> = cases.iter().map(|(steps, _)| json!({"steps": steps})).collect();
    let suite =
        json!({"base_url": site.url(), "setup": ["Go to /page"], "users": {"bob": ["Go to /page"]}, "tests": tests});
    let finished = Project::new().run(&suite, &["--step-timeout", TIME_TO_FAIL]).exits(1);
    let verdicts: Vec<_> = finished.results().tests.iter().map(|test| test.verdict).collect();
    assert_eq!(verdicts, cases.map(|(_, verdict)| Some(verdict)), "{finished}");
}
