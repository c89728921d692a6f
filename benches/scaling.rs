//! Throughput of 1 and of 8 worker processes, on tests that mostly wait for a model that takes 500 ms a call.

mod support;

use std::process::Stdio;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use support::arguments;
use support::command::{self, Service};
use troupe_fixture::{Answer, ScriptedModel, Site, Speaker, TestStore};

const TESTS_A_WORKER: usize = 8;
/// Then one call to finish, and one to judge.
const MOVES: usize = 6;

fn main() {
    if arguments::words().is_none() {
        return;
    }
    let [one, eight] = [1, 8].map(tests_a_second);
    println!("8 worker processes give {:.2} times the throughput of one.", eight / one);
}

fn tests_a_second(processes: usize) -> f64 {
    let (site, store, folder) = (Site::start(), TestStore::redis(), tempfile::tempdir().expect("a folder"));
    let model = ScriptedModel::start(|asked| {
        let moves = asked.turns.iter().filter(|(speaker, _)| *speaker == Speaker::Tool).count();
        let answer = match moves {
            _ if asked.is_for_the_judge() => Answer::call("verdict", json!({"agrees": true, "reason": "It is there."})),
            ..MOVES => Answer::call("wait", json!({"seconds": moves as f64 / 1000.0})),
            _ => Answer::call("finish", json!({"checks": [{"kind": "text", "quote": "Sign in"}]})),
        };
        answer.after(Duration::from_millis(500))
    });
    let troupe = |arguments: &[&str]| {
        let mut command = command::troupe();
        command.args(arguments).args(["--store", &store.url()]).current_dir(&folder).stderr(Stdio::null());
        command
    };
    let count = processes * TESTS_A_WORKER;
    let tests: Value = (0..count).map(|_| json!({"steps": ["Go to /login", "See that one can sign in"]})).collect();
    std::fs::write(folder.path().join("suite.json"), json!({"base_url": site.url(), "tests": tests}).to_string())
        .expect("a suite");

    let work = ["worker", "--workers", "1", "--model", "openai/scripted", "--model-url", &model.url()];
    let _workers: Vec<Service> = (0..processes).map(|_| Service(troupe(&work).spawn().expect("a worker"))).collect();
    let all_live = |_| {
        String::from_utf8_lossy(&troupe(&["doctor"]).output().expect("doctor").stdout)
            .contains(&format!("live workers: {processes}"))
    };
    assert!((0..200).any(all_live), "the workers did not start");

    let began = Instant::now();
    let run = troupe(&["submit", "suite.json", "--wait", "--recordings", "off"]).output().expect("submit");
    let seconds = began.elapsed().as_secs_f64();
    assert!(run.status.success(), "not all tests passed");
    assert_eq!(model.calls(), count * (MOVES + 2));
    println!("{processes} x 1 worker: {count} tests in {seconds:.1} s");
    count as f64 / seconds
}
