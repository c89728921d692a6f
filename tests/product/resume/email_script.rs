//! A resume opens no email twice, repeats only what a condition led to, and sends no script's write again.

use serde_json::json;
use troupe_fixture::MailServer;
use troupe_protocol::Verdict;

use super::stage::{Stage, assert_resumed_in_place, verdicts};
use super::victim::{Point, die_at};
use crate::email::mailer;

#[test]
fn email_conditions_and_scripts_go_on_in_place() {
    let (stage, mail) = (Stage::new(), MailServer::start());
    stage.project.write("troupe.toml", format!("mail = \"{}\"", mail.url()));
    stage.site.page("/count", "<input aria-label=Count id=n value=0><button onclick='n.value++'>More</button>");
    let (mailer, open) = (mailer(&mail, &stage.site), r#"Open the email to "${unique}@b.test""#);
    let [html, text] = ["html", "text"].map(|kind| format!("Go to {mailer}/{kind}/${{unique}}@b.test"));
    let order = r#"Run the script "await fetch('/status/200', {method: 'POST'}); document.body.append('Ordered')""#;
    let lost = r#"Remember the result of the script "(await fetch('/status/201', {method: 'POST'})).status" as status"#;
    let tests = json!([
        {"steps": [html, text, open, r#"Verify the title is "Please confirm""#, open, r#"Verify the title contains "Reset""#]},
        {"steps": [
            "Go to /count", r#"If "Count" has value "0", click "More""#, r#"If "Count" has value "0", click "More""#,
            r#"Run the script "n.value *= 5""#, r#"Verify "Count" has value "5""#,
        ]},
        {"steps": ["Go to /count", order, r#"Verify "Count" has value "0""#]},
        {"steps": ["Go to /count", lost, r#"Verify "${status}" is not visible"#]},
    ]);
    let batch = stage.submit(tests);
    die_at(
        &stage,
        &batch,
        &[Point::before_step(3), Point::before_step(4), Point::before_step(2), Point::unobserved(1)],
    );
    let tests = stage.finish(&batch);
    tests[..3].iter().for_each(assert_resumed_in_place);
    assert_eq!(verdicts(&tests[3]), [Verdict::Error, Verdict::Passed], "{:#?}", tests[3]);
    // The second is one for each attempt.
    assert_eq!(["POST /status/200", "POST /status/201"].map(|write| stage.site.count(write)), [1, 2]);
}
