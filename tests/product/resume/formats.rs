//! Logs that are damaged, logs from a newer Troupe, and what version 1 stored.

use std::path::PathBuf;
use std::time::Duration;

use serde_json::{Value, json};
use troupe::store::Lease;
use troupe::{Agent, Conversation, Host, RestoreOptions, Workspace};
use troupe_fixture::TestStore;
use troupe_protocol::{LeaseToken, ThreadId, ThreadState, Verdict, WorkerId};

use super::stage::{Stage, first_thread};
use crate::support::{assert_mentions, failure};

fn message(version: u32, seq: u64) -> String {
    json!({"v": version, "seq": seq, "at": "2026-01-02T03:04:05Z", "kind": "message", "text": "Reload"}).to_string()
}

fn plant(stage: &Stage, thread: &ThreadId, events: &[String]) {
    let lease = Lease { thread: thread.clone(), token: LeaseToken::generate() };
    stage.runtime.block_on(async {
        stage.store.acquire(&lease, &WorkerId::new("planter"), Duration::from_secs(60)).await.unwrap();
        stage.store.append(&lease, 0, events, &[]).await.unwrap();
        stage.store.release(&lease).await.unwrap();
    });
}

#[test]
fn an_unreadable_event_fails_its_thread_alone_and_is_named() {
    let faults = [
        (message(1, 2), "event 1 is missing"),
        (r#"{"v":1,"se"#.to_owned(), "event 1 is damaged"),
        (message(99, 1), "event 1 has format version 99"),
    ];
    for server in [TestStore::sqlite(), TestStore::redis()] {
        let stage = Stage::on(server);
        let batch = stage.submit(json!(vec![json!({"steps": ["Go to /login"]}); 4]));
        for (position, (event, named)) in (0..).zip(&faults) {
            let thread = ThreadId::of_attempt(&batch, position, 1);
            plant(&stage, &thread, &[message(1, 0), event.clone()]);
            stage.project.troupe(&["resume", thread.as_str()]).exits(2).mentions(&[named]);
        }
        let results = stage.project.troupe(&["run", "--resume", batch.as_str(), "--json", "-"]).exits(3).results();
        for (test, (_, named)) in results.tests.iter().zip(&faults) {
            assert_eq!(test.verdict, Some(Verdict::Error));
            assert_mentions(&failure(test).message, &[named]);
        }
        assert_eq!(results.tests[3].verdict, Some(Verdict::Passed));
        stage.project.troupe(&["show", first_thread(&batch).as_str()]).exits(2).mentions(&["event 1 is missing"]);
    }
}

#[test]
fn an_event_of_a_newer_version_is_listed_and_shown() {
    let (stage, thread) = (Stage::new(), "future".parse().unwrap());
    let newer = json!({"v": 2, "seq": 1, "at": "2026-01-02T03:04:05Z", "kind": "teleport"});
    plant(&stage, &thread, &[message(1, 0), newer.to_string()]);
    assert_eq!(stage.project.events(&thread)[1], newer);
    stage.project.troupe(&["show", "future"]).exits(0).mentions(&["Reload", "teleport", "format version 2"]);
}

fn version_1(name: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "tests/fixtures/v1", name].iter().collect()
}

/// Later versions may add to the state, and may change nothing that it had.
#[track_caller]
fn assert_includes(now: &Value, then: &Value, place: &str) {
    match (now, then) {
        (_, Value::Object(fields)) => fields.iter().for_each(|(key, then)| assert_includes(&now[key], then, key)),
        (Value::Array(now), Value::Array(then)) if now.len() == then.len() => {
            now.iter().zip(then).for_each(|(now, then)| assert_includes(now, then, place));
        }
        _ => assert_eq!(now, then, "in {place}"),
    }
}

/// Checks the fold, and that the thread can be restored, which reads its saved cookies.
fn assert_is_the_version_1_thread(stage: &Stage) -> ThreadState {
    let then: Value = serde_json::from_slice(&std::fs::read(version_1("state.json")).unwrap()).unwrap();
    let thread: ThreadId = then["thread_id"].as_str().unwrap().parse().unwrap();
    assert_includes(&stage.project.troupe(&["show", thread.as_str(), "--json"]).exits(0).json(), &then, "the state");
    stage.runtime.block_on(async {
        let (mut host, workspace) = (Host::new(stage.store.clone()), Workspace::temporary().unwrap());
        host.secrets = [("PASSWORD".to_owned(), "not the one".to_owned())].into_iter().collect();
        let restored = Conversation::restore(&host, &thread, Agent::new(), workspace, RestoreOptions::default());
        let state = restored.await.unwrap().state();
        let cookies = &state.restore.anchor.as_ref().unwrap().state;
        assert!(stage.store.blob(&thread, cookies).await.unwrap().is_some());
        state
    })
}

#[test]
fn a_version_1_export_opens_and_folds_as_it_did() {
    let stage = Stage::on(TestStore::redis());
    stage.project.troupe(&["import", version_1("export.json").to_str().unwrap()]).exits(0);
    assert_is_the_version_1_thread(&stage);
}

#[test]
fn a_version_1_database_opens_and_folds_as_it_did() {
    let server = TestStore::sqlite();
    let dump = std::fs::read_to_string(version_1("troupe.sql")).unwrap();
    rusqlite::Connection::open(server.folder().join("troupe.db")).unwrap().execute_batch(&dump).unwrap();
    let stage = Stage::on(server);
    let batch = assert_is_the_version_1_thread(&stage).started.unwrap().batch_id.unwrap();
    assert_eq!(stage.results_so_far(&batch).summary.passed, 1);
}

#[test]
fn version_1_recordings_replay_with_no_model() {
    let stage = Stage::new();
    for name in ["people.yaml", "people.recordings.json"] {
        std::fs::copy(version_1(name), stage.project.path(name)).unwrap();
    }
    stage.project.troupe(&["run", "people.yaml", "--base-url", &stage.site.url()]).exits(0);
    assert_eq!(stage.site.count("POST /people/delete"), 1);
}
