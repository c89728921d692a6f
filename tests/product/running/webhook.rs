//! The message at the end of a batch.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::sync::mpsc::{Receiver, channel};

use serde_json::Value;

use super::{NO_BROWSER, SKIPPED};
use crate::support::{ClosedPort, Project, assert_mentions};

const TOKEN: &str = "T0-B0-s3cr3t";

/// Gives each request the next status, with the token in the body. Returns its URL, and each request's head and body.
fn hook(statuses: &'static [u16]) -> (String, Receiver<(String, Value)>) {
    let (listener, (send, requests)) = (TcpListener::bind("127.0.0.1:0").unwrap(), channel());
    let url = format!("http://{}/services/{TOKEN}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for (status, stream) in statuses.iter().zip(listener.incoming()) {
            let mut stream = BufReader::new(stream.unwrap());
            let head: Vec<_> = (&mut stream).lines().map(Result::unwrap).take_while(|line| !line.is_empty()).collect();
            let length = head.iter().find_map(|line| line.strip_prefix("content-length: ")).unwrap();
            let body = serde_json::from_reader((&mut stream).take(length.parse().unwrap())).unwrap();
            send.send((head.join("\n"), body)).unwrap();
            write!(stream.get_mut(), "HTTP/1.1 {status} X\r\nConnection: close\r\n\r\n{TOKEN}").unwrap();
        }
    });
    (url, requests)
}

#[test]
fn run_and_wait_post_the_outcome_and_keep_the_url_to_themselves() {
    let (project, (url, requests)) = (Project::new(), hook(&[429, 200, 200, 200]));
    project.write("tests/a.yaml", SKIPPED);
    project.write("troupe.toml", format!("env.staging.webhook = '{url}'"));
    let ran = project.troupe(&["run", NO_BROWSER, "--env=staging", "--json=-"]).exits(3);
    let (id, posted) = (ran.results().batch_id.to_string(), requests.try_iter().collect::<Vec<_>>());
    assert!(posted.len() == 2 && posted[0] == posted[1] && !ran.stderr.contains("warning"), "{posted:?}\n{ran}");
    assert_mentions(&posted[0].0, &[&format!("POST /services/{TOKEN} "), "content-type: application/json"]);
    assert_mentions(posted[0].1["text"].as_str().unwrap(), &["could not be judged on staging", "1 skipped", &id]);

    let others = [&["wait", &id][..], &["report", &id], &["run", "--help"]];
    let printed = others.map(|command| project.troupe(&[command, &["--env=staging"]].concat()).output()).concat();
    assert_eq!(requests.try_iter().count(), 1);
    let stored =
        project.path(".troupe").read_dir().unwrap().filter_map(|file| std::fs::read(file.unwrap().path()).ok());
    let stored = String::from_utf8_lossy(&stored.flatten().collect::<Vec<_>>()).into_owned();
    assert!(stored.contains("No till yet") && !(stored + &printed + &ran.output()).contains(TOKEN));
}

#[test]
fn a_lost_message_is_a_warning_and_a_bad_url_is_refused() {
    let (project, (gone, requests), closed) = (Project::new(), hook(&[404, 200]), ClosedPort::reserve());
    project.write("tests/a.yaml", "- steps: ['Go to \"data:text/html,Hello\"']");
    let id = project.troupe(&["run", "--json=-"]).exits(0).results().batch_id.to_string();
    for (command, url, code, told) in [
        ("wait", gone.clone(), 0, "warning: the webhook did not take the message: it answered 404"),
        ("wait", format!("http://{}/{TOKEN}", closed.address()), 0, "refused"),
        ("wait", format!("hooks.test/{TOKEN}"), 2, "--webhook needs an http or https URL"),
        ("report", gone, 2, "--webhook works only with"),
    ] {
        let ran = project.troupe(&[command, &id, "--webhook", &url]).exits(code).mentions(&[told]);
        assert!(!ran.output().contains(TOKEN), "{ran}");
    }
    assert_eq!(requests.try_iter().count(), 1);
}
