//! Email, through a real Mailpit.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::json;
use troupe_fixture::{MailServer, PASSWORD, Site};
use troupe_protocol::Verdict::{Error, Failed, Passed};

use crate::support::{ClosedPort, Project, assert_mentions, failure, serve_raw};

/// A site whose `/KIND/ADDRESS` sends an email and shows its code, which is new each time. Its links lead to `site`.
pub fn mailer(mail: &MailServer, site: &Site) -> String {
    site.page("/confirm", "<p>Confirmed</p>");
    let (send, link, codes) = (mail.sender(), format!("{}/confirm", site.url()), Arc::new(AtomicUsize::new(100)));
    let address = serve_raw(move |head| {
        let path = head.split(' ').nth(1).unwrap_or_default();
        let (kind, to) = path.trim_start_matches('/').split_once('/').unwrap_or_default();
        let code = codes.fetch_add(1, Ordering::Relaxed);
        let html = format!(
            "--part\nContent-Type: text/html\n\n\
             <meta http-equiv=refresh content='0; url={link}'><p>Your code is {code}</p><a href='{link}?a=1'>Confirm</a>\
             <img src='cid:logo' onload=\"document.body.append('Ran')\"><script>document.write('Ran')</script>\n\
             --part\nContent-Type: image/gif\nContent-ID: <logo>\nContent-Disposition: inline\n\
             Content-Transfer-Encoding: base64\n\nR0lGODlhAQABAAAAACH5BAEKAAEALAAAAAABAAEAAAICTAEAOw==\n--part--"
        );
        let text = format!("<b>Your code is {code}</b>, and your password {PASSWORD}\nGo to {link}?b=1&c=2.");
        match kind {
            "html" => send(to, "Please confirm", "multipart/related; boundary=part", &html),
            "text" => send(to, &format!("Reset {PASSWORD}"), "text/plain", &text),
            _ => {}
        }
        format!("HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nConnection: close\r\n\r\n<p>Sent {code}</p>")
    });
    format!("http://{address}")
}

#[test]
fn each_test_opens_its_own_messages_once_and_fails_without_one() {
    let (mail, site, project) = (MailServer::start(), Site::start(), Project::new());
    mail.sender()("team@b.test", "Please confirm", "text/plain", "Your code is 1");
    let (open, has_code) = (r#"Open the email to "${to}""#, r#"Verify "Your code is ${code}" is visible"#);
    let code = r#"Remember the text matching "Sent (\d+)" as code"#;
    let shared = json!({"steps": ["Go to /html/team@b.test", code, r#"Open the email to "team@b.test""#, has_code]});
    let suite = json!({"base_url": mailer(&mail, &site), "vars": {"to": "a-${unique}@b.test"}, "tests": [
        {"steps": [
            "Go to /html/${to}", code, r#"Verify an email is sent to "${to}""#, open, has_code,
            r#"Verify the title is "Please confirm""#, r#"Verify "Ran" is not visible"#,
            "Verify there are no failed requests", r#"Verify no email is sent to "${to}" within 200 ms"#,
            r#"Click "Confirm""#, r#"Verify "Confirmed" is visible"#, "Go back", has_code,
        ]},
        {"steps": [
            "Go to /html/${to}", "Go to /text/${to}", code, r#"Open the email to "${to}" with the subject "reset""#,
            r#"Verify "<b>Your code is ${code}</b>" is visible"#, "Click the first link",
            r#"Verify the query contains "b=1&c=2""#, open, r#"Verify the title is "Please confirm""#,
        ]},
        shared, shared,
        {"steps": ["Go to /text/${to}", open, r#"Open the email to "${to}" within 300 ms"#]},
        {"steps": ["Go to /text/${to}", r#"Verify no email is sent to "${to}""#]},
        {"steps": ["Go to /none/${to}", r#"Verify an email is sent to "${to}" within 300 ms"#]},
    ]});
    let run = project.run(&suite, &["--mail", &mail.url(), "--workers", "4"]).exits(1);
    let tests = run.results().tests;
    let verdicts: Vec<_> = tests.iter().filter_map(|test| test.verdict).collect();
    assert_eq!(verdicts, [Passed, Passed, Passed, Passed, Failed, Failed, Failed], "{run}");
    assert_mentions(&failure(&tests[4]).message, &["Reset ${secret.PASSWORD}", "opened already"]);
    assert_mentions(&failure(&tests[5]).message, &["one has come"]);
    assert_mentions(&failure(&tests[6]).message, &["no email has come"]);

    let logs: Vec<_> = tests[1..4].iter().map(|test| project.events(&test.attempts[0].thread_id)).collect();
    assert!(!run.output().contains(PASSWORD) && !json!(logs).to_string().contains(PASSWORD));
    let at = |event: &serde_json::Value| event["at"].as_str().unwrap().parse::<troupe_protocol::Timestamp>().unwrap();
    let [one, other] = [&logs[1], &logs[2]].map(|log| (at(&log[0]), at(log.last().unwrap())));
    assert!(one.1 <= other.0 || other.1 <= one.0, "two tests of one address ran at once");
    project.troupe(&["doctor", "--mail", &mail.url()]).exits(0).mentions(&["ok    mail     Mailpit"]);
}

#[test]
fn a_mailpit_that_is_down_is_an_error_and_one_that_is_missing_is_refused() {
    let (project, closed) = (Project::new(), ClosedPort::reserve());
    let url = format!("http://qa:hunter2@{}", closed.address());
    let suite = json!([{"steps": [r#"Verify no email is sent to "a@b.test""#]}]);
    let run = project.run(&suite, &["--mail", &url]).mentions(&["Mailpit at", "cannot be used"]);
    assert_eq!(run.results().tests[0].verdict, Some(Error));
    assert!(!run.output().contains("hunter2"), "{run}");

    project.run(&suite, &[]).exits(2).mentions(&["suite.json:4", "needs a Mailpit: pass --mail"]);
    project.run(&suite, &["--mail", "smtp://127.0.0.1"]).exits(2).mentions(&["--mail: use the URL"]);
    let unaddressed = json!([{"steps": [r#"Open the email to "Ada""#]}]);
    project.run(&unaddressed, &["--mail", &url]).exits(2).mentions(&["suite.json:4", "not one email address"]);
}
