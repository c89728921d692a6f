//! Limits on where a worker's pages and secrets may go, tried between two loopback sites.

use serde_json::json;
use troupe_fixture::Site;
use troupe_protocol::Verdict;

use crate::support::{Project, TIME_TO_FAIL, assert_mentions, failure, serve_raw};

fn host(site: &Site) -> String {
    site.url().trim_start_matches("http://").to_owned()
}

/// A site that answers every request with a redirect to `target`. Returns its address.
fn redirector(target: String) -> String {
    serve_raw(move |_| {
        format!("HTTP/1.1 302 Found\r\nLocation: {target}\r\nContent-Length: 0\r\nConnection: close\r\n\r\n")
    })
}

#[test]
fn a_worker_reaches_its_allowed_hosts_and_no_other() {
    let (own, other) = (Site::start(), Site::start());
    let hop = redirector(format!("{}/login", other.url()));
    let script = format!(
        "fetch('{0}/login').catch(() => document.body.append('Blocked')); new Image().src = '{0}/todo'",
        other.url()
    );
    own.page("/reach", &format!("<body><script>{script}</script>"));
    let tests = json!({"base_url": own.url(), "tests": [
        {"steps": ["Go to /reach", "Verify \"Blocked\" is visible"]},
        {"steps": [format!("Go to {}/login", other.url())]},
        {"steps": [format!("Go to http://{hop}/")]},
    ]});
    let flags = ["--allowed-hosts", &format!("{},{hop}", host(&own)), "--step-timeout", TIME_TO_FAIL];
    let results = Project::new().run(&tests, &flags).exits(1).results();
    assert_eq!(results.tests[0].verdict, Some(Verdict::Passed));
    results.tests[1..].iter().for_each(|test| assert_mentions(&failure(test).message, &["allowed hosts"]));
    assert_eq!(other.requests(), [""; 0]);
}

#[test]
fn a_secret_is_typed_only_at_its_hosts() {
    let (own, other) = (Site::start(), Site::start());
    let hop = redirector(format!("{}/login", other.url()));
    let fill = r#"Fill "Password" with "${secret.PASSWORD}""#;
    let tests = json!({"base_url": own.url(), "vars": {"alias": "x${secret.PASSWORD}"}, "tests": [
        {"steps": ["Go to /login", fill]},
        {"steps": [format!("Go to http://{hop}/"), fill]},
        {"steps": [format!("Go to {}/login", other.url()), "Fill form: password=${alias}"]},
        {"steps": [format!("Go to {}/todo?p=${{secret.PASSWORD}}", other.url())]},
    ]});
    let limits = format!("PASSWORD={},PASSWORD={hop}", host(&own));
    let results =
        Project::new().run(&tests, &["--secret-hosts", &limits, "--step-timeout", TIME_TO_FAIL]).exits(1).results();
    assert_eq!(results.tests[0].verdict, Some(Verdict::Passed));
    results.tests[1..].iter().for_each(|test| assert_mentions(&failure(test).message, &["PASSWORD may not be typed"]));
    assert_eq!(other.count("GET /todo"), 0);
}

#[test]
fn a_suite_cannot_open_its_workers_files() {
    let project = Project::new();
    project.write("private.txt", "Private words");
    let file = format!("file://{}", project.path("private.txt").display());
    project.run(&json!([{"steps": [format!("Go to {file}")]}]), &[]).exits(2).mentions(&["not an http"]);
    let through_redirect =
        json!([{"steps": [format!("Go to http://{}/", redirector(file)), "Verify \"Private words\" is visible"]}]);
    let results = project.run(&through_redirect, &["--step-timeout", TIME_TO_FAIL]).exits(1).results();
    assert_mentions(&failure(&results.tests[0]).message, &["cannot be loaded"]);
}
