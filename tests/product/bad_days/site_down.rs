//! A site that does not answer at all.

use std::net::TcpListener;

use serde_json::json;

use crate::support::{ClosedPort, Project, TIME_TO_FAIL, assert_mentions};

/// The lines on standard error, from the first test's on.
fn progress(base_url: String) -> Vec<String> {
    let suite = json!({"base_url": base_url, "tests": vec![json!({"steps": ["Go to /login"]}); 4]});
    let flags = ["--workers", "1", "--max-failures", "2", "--navigation-timeout", TIME_TO_FAIL];
    let run = Project::new().run(&suite, &flags).exits(1).mentions(&["--max-failures 2 was reached"]);
    assert_eq!(run.stderr.matches("the site does not answer").count(), 1, "{run}");
    run.stderr.lines().skip_while(|line| !line.starts_with("[1/4]")).map(str::to_owned).collect()
}

#[test]
fn a_refused_connection_is_told_once_after_the_first_test() {
    let closed = ClosedPort::reserve();
    let lines = progress(format!("http://{}", closed.address()));
    assert_mentions(&lines[1], &["the site does not answer", &closed.address(), "--max-failures"]);
}

#[test]
fn a_site_that_sends_nothing_is_told_once_after_the_first_test() {
    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    let lines = progress(format!("http://{}", silent.local_addr().unwrap()));
    assert_mentions(&lines[1], &["the site does not answer", "sent no page"]);
}
