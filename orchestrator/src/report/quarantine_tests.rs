//! What quarantine does to each report, and what Slack is sent.

use serde_json::{from_value, json};
use troupe_protocol::Verdict::{Cancelled, Error, Failed, Passed, Skipped};
use troupe_protocol::{AttemptResult, BatchResults, Failure, Verdict};
use troupe_worker::Secrets;

use super::*;

const COUNTS: &str = "smoke";
const QUARANTINED: &str = "troupe:quarantine=BUG-7";

/// Each test has one tag and a verdict. `text` is every name and every cause.
fn batch(text: &str, tests: &[(&str, Verdict)]) -> BatchResults {
    let (mut units, mut attempts) = (Vec::new(), Vec::new());
    for (at, (tag, verdict)) in (0..).zip(tests) {
        let test = json!({"id": format!("T{at}"), "name": text, "suite": "Shop", "file": "shop.yaml", "line": 4,
                          "tags": [tag], "steps": [], "restart": true});
        units.push(json!({"test": test, "settings": {}}));
        let failure = (*verdict != Passed).then(|| Failure::new(text));
        attempts.push(AttemptResult::without_log(format!("t{at}").parse().unwrap(), at, *verdict, failure));
    }
    let spec = json!({"id": "b", "submitted_at": "2030-01-01T00:00:00Z", "options": {}, "units": units});
    BatchResults::new(&from_value(spec).unwrap(), &attempts)
}

#[test]
fn a_quarantined_test_neither_fails_a_run_nor_makes_it_a_success() {
    for verdict in [Passed, Failed, Error, Cancelled] {
        let beside = |other| exit_code(&batch("Pay", &[(QUARANTINED, verdict), (COUNTS, other)]), true);
        assert_eq!([Passed, Failed, Skipped].map(beside), [Exit::Passed, Exit::Failed, Exit::Unjudged], "{verdict}");
        assert_eq!(exit_code(&batch("Pay", &[(QUARANTINED, verdict)]), false), Exit::Unjudged);
    }
}

#[test]
fn ci_sees_no_failure_in_a_quarantined_test() {
    let (results, mut xml, mut notes) = (batch("Pay", &[(QUARANTINED, Failed)]), Vec::new(), Vec::new());
    write_junit(&results, &mut xml).unwrap();
    let xml = String::from_utf8(xml).unwrap();
    assert!(xml.contains(r#"<skipped message="quarantined (BUG-7), failed: Pay""#), "{xml}");
    assert!(!xml.contains("<failure") && xml.contains(r#"failures="0""#), "{xml}");
    write_annotations(&results, |file| file.display().to_string(), &mut notes).unwrap();
    assert!(notes.starts_with(b"::warning "));
}

#[test]
fn slack_gets_a_pages_text_as_text_and_no_secret() {
    let results = batch("<!channel> & <http://a.test|hunter2-x>", &[(QUARANTINED, Failed), (COUNTS, Failed)]);
    let secrets: Secrets = [("KEY".to_owned(), "hunter2-x".to_owned())].into_iter().collect();
    let said = "&lt;!channel&gt; &amp; &lt;http://a.test|${secret.KEY}&gt;";
    let text = format!(
        "Tests failed on staging: 0 passed, 1 failed, 1 quarantined (2 tests)\n\
         • failed: {said} [T1] (shop.yaml:4): {said}\nBatch b"
    );
    assert_eq!(
        slack_message(&results, Exit::Failed, None, Some("staging"), &secrets),
        json!({"text": text, "mrkdwn": false, "unfurl_links": false, "unfurl_media": false})
    );
}

#[test]
fn slack_gets_one_message_however_much_went_wrong() {
    for (text, more) in [("Pay".to_owned(), "and 490 more"), ("&".repeat(5000), "and 499 more")] {
        let message =
            slack_message(&batch(&text, &[(COUNTS, Failed); 500]), Exit::Failed, None, None, &Secrets::default());
        let text = message["text"].as_str().unwrap();
        assert!(text.len() < 4000 && text.contains(more), "{text}");
    }
}
