//! The app that `troupe.toml` names.

use std::net::TcpStream;

use rustix::process::{Signal, kill_process};
use serde_json::json;
use troupe_fixture::{PASSWORD, free_port};

use super::{NO_BROWSER, SKIPPED};
use crate::support::{ClosedPort, Project, serve_raw, wait_until};

/// Its app is `command`, which is to answer at `address`.
fn project_with(command: &str, address: &str, timeout: &str) -> Project {
    let (project, url) = (Project::new(), format!("http://{address}"));
    let app = format!("command = {}\nurl = '{url}'\ntimeout = '{timeout}'", json!(command));
    project.write("troupe.toml", format!("base_url = '{url}'\n[app]\n{app}"));
    project.write("tests/a.yaml", SKIPPED);
    project
}

/// The shop is a child of the command, so only a signal to the whole group reaches it.
fn shop(address: &str) -> String {
    format!("'{}' demo --serve {address} & wait", env!("CARGO_BIN_EXE_troupe"))
}

fn free_address() -> String {
    format!("127.0.0.1:{}", free_port())
}

fn listens(address: &str) -> bool {
    TcpStream::connect(address).is_ok()
}

#[test]
fn it_is_started_for_the_tests_and_stopped_after_them() {
    let address = free_address();
    let project = project_with(&shop(&address), &address, "2m");
    project.write("tests/a.yaml", "- steps: [Go to /products, Verify \"Copper kettle\" is visible]");
    for command in ["run", "audit"] {
        project.troupe(&[command]).exits(0).mentions(&["starting the app"]);
        assert!(!listens(&address), "{command}");
    }
}

#[test]
fn it_is_stopped_when_the_run_is_interrupted_or_killed() {
    for (signal, code) in [(Signal::INT, Some(130)), (Signal::KILL, None)] {
        let (address, silent) = (free_address(), ClosedPort::reserve());
        let project = project_with(&shop(&address), &silent.address(), "5m");
        let mut run = project.spawn(&["run", NO_BROWSER]);
        run.reaches("the shop is up", || listens(&address));
        kill_process(run.pid(), signal).unwrap();
        assert_eq!(run.finish().code, code);
        wait_until("the shop is gone", || !listens(&address));
    }
}

#[test]
fn one_that_exits_or_never_answers_is_quoted_without_secrets() {
    let silent = ClosedPort::reserve();
    let command = r#"seq 30000; printf '\033[31mno login with %s\033[0m\n' "$TROUPE_SECRET_PASSWORD" >&2; exit 7"#;
    let ran = project_with(command, &silent.address(), "2m").troupe(&["run", NO_BROWSER]).exits(3);
    let ran = ran.mentions(&["exited with 7 before", "| 30000\n  | no login with ${secret.PASSWORD}\n"]);
    assert!(!ran.stderr.contains(PASSWORD) && !ran.stderr.contains("| 29900"), "{ran}");

    let broken = serve_raw(|_| "HTTP/1.1 503 Busy\r\nContent-Length: 0\r\n\r\n".to_owned());
    let ran = project_with("echo compiling; exec sleep 300", &broken, "1s").troupe(&["run", NO_BROWSER]);
    ran.exits(3).mentions(&["did not answer", "within 1s", "503", "| compiling"]);
}

#[test]
fn nothing_is_started_where_it_answers_or_by_a_batch() {
    let up = serve_raw(|_| "HTTP/1.1 401 Who\r\nContent-Length: 0\r\n\r\n".to_owned());
    let project = project_with("touch started", &up, "2m");
    project.troupe(&["run", NO_BROWSER]).mentions(&["used as it is", "1 skipped"]);
    assert!(!project.path("started").exists());

    let silent = ClosedPort::reserve();
    let project = project_with("touch started", &silent.address(), "2m");
    project.write("troupe.toml", project.read("troupe.toml") + "\n[env.staging]\nbase_url = 'http://staging.test'");
    project.troupe(&["run", NO_BROWSER, "--no-app"]).mentions(&["1 skipped"]);
    project.troupe(&["run", NO_BROWSER, "--env", "staging"]).mentions(&["1 skipped"]);
    let _worker = project.spawn(&["worker", NO_BROWSER]);
    project.troupe(&["submit", "--wait"]).mentions(&["1 skipped"]);
    assert!(!project.path("started").exists());
}
