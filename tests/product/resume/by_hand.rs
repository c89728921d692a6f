//! `resume`, `run --resume`, `show --at`, `fork`, `export` and `import`.

use rustix::process::Signal;
use serde_json::json;
use troupe_fixture::{TestStore, journey, journey_suite};
use troupe_protocol::{EventBody, ThreadId, Verdict};

use super::stage::{Stage, assert_resumed_in_place, first_thread, signal};
use super::victim::{Point, die_at};
use crate::support::{Project, TIME_TO_FAIL};

pub const STILL_SIGNED_IN: [&str; 4] = ["--message", "Go to /cart", "--message", r#"Verify "Your cart" is visible"#];

/// A finished test that has signed in.
pub fn signed_in(stage: &Stage) -> ThreadId {
    let suite = json!({"base_url": stage.site.url(), "tests": [{"steps": journey("")[..5]}]});
    first_thread(&stage.project.run(&suite, &[]).exits(0).results().batch_id)
}

#[test]
fn resume_waits_out_a_dead_holder_and_gives_the_batch_its_verdict() {
    let stage = Stage::new();
    let batch = stage.submit(json!([{"steps": journey("Ada")}]));
    die_at(&stage, &batch, &[Point::before_step(9)]);
    stage.project.troupe(&["resume", first_thread(&batch).as_str()]).exits(0);
    assert_resumed_in_place(&stage.results(&batch)[0]);
    assert_eq!((stage.site.logins(), stage.site.orders()), (1, vec!["Ada".to_owned()]));
}

#[test]
fn resume_refuses_a_live_holder_by_name() {
    let stage = Stage::new();
    let (batch, mut worker) = (stage.submit(json!([{"steps": ["Wait 10 minutes"]}])), stage.worker(1, "1m"));
    let thread = first_thread(&batch);
    worker.reaches("it holds the thread", || stage.has_reached(&thread, 0));
    let log = stage.log(&thread);
    let EventBody::Started(started) = &log[0].body else { panic!("{log:#?}") };
    stage.project.troupe(&["resume", thread.as_str()]).exits(2).mentions(&["held by", started.worker.as_str()]);
    assert_eq!(stage.log(&thread), log);
}

#[test]
fn a_finished_thread_takes_messages_still_signed_in_and_keeps_its_verdict() {
    let stage = Stage::new();
    let thread = signed_in(&stage);
    stage.project.troupe(&[&["resume", thread.as_str()], &STILL_SIGNED_IN[..]].concat()).exits(0);
    let sign_out = ["--message", r#"Click "Sign out""#, "--message", r#"Verify "Your cart" is visible"#];
    stage
        .project
        .troupe(&[&["resume", thread.as_str(), "--step-timeout", TIME_TO_FAIL], &sign_out[..]].concat())
        .exits(1);
    assert_eq!((stage.site.logins(), stage.site.count("POST /logout")), (1, 1));
    let batch = thread.as_str().trim_end_matches(".0.1").parse().unwrap();
    assert_eq!(stage.results_so_far(&batch).tests[0].verdict, Some(Verdict::Passed));
}

#[test]
fn run_resume_finishes_a_batch_and_runs_no_finished_test_again() {
    let stage = Stage::new();
    let mut suite = journey_suite(&stage.site.url(), 3);
    suite["tests"][1]["steps"].as_array_mut().unwrap().insert(5, json!("Wait 3 seconds"));
    stage.project.write("suite.json", suite);
    let mut run = stage.project.spawn(&["run", "suite.json", "--workers", "1", "--lease", "2s"]);
    run.reaches("the second test signs in", || stage.site.logins() == 2);
    let batch = stage.runtime.block_on(stage.store.queues()).unwrap().remove(0).batch;
    run.reaches("it pauses", || stage.has_reached(&ThreadId::of_attempt(&batch, 1, 1), 5));
    signal(&run, Signal::KILL);
    let finished = stage.stored(&first_thread(&batch));

    let results = stage.project.troupe(&["run", "--resume", batch.as_str(), "--json", "-"]).exits(0).results();
    assert_eq!((results.summary.passed, stage.site.logins(), stage.site.orders().len()), (3, 3, 3));
    assert_resumed_in_place(&results.tests[1]);
    assert_eq!(stage.stored(&first_thread(&batch)), finished);
}

#[test]
fn show_at_gives_the_state_after_that_event() {
    let stage = Stage::new();
    let thread = signed_in(&stage);
    let log = stage.log(&thread);
    let show = |at: usize| stage.project.troupe(&["show", thread.as_str(), "--at", &at.to_string(), "--json"]);
    let click = log.iter().position(|event| event.kind() == "write").unwrap();
    for (at, status, steps) in [(0, "running", 0), (click, "running", 4), (log.len() - 1, "success", 5)] {
        let state = show(at).exits(0).json();
        assert_eq!(
            json!([state["len"], state["status"], state["steps"].as_array().unwrap().len()]),
            json!([at + 1, status, steps])
        );
    }
    show(log.len()).exits(2).mentions(&[&format!("has {} events", log.len())]);
}

#[test]
fn a_fork_goes_on_from_its_event_and_leaves_the_original_as_it_was() {
    let stage = Stage::new();
    let batch = stage.submit(json!([{"steps": journey("Ada")}]));
    stage.finish(&batch);
    let (original, log) = (first_thread(&batch), stage.stored(&first_thread(&batch)));
    let at = log.iter().position(|event| event.contains(r#""step":4}"#)).unwrap();
    let forked = stage.project.troupe(&["fork", original.as_str(), "--at", &at.to_string()]);
    let fork: ThreadId = forked.exits(0).stdout.trim().parse().unwrap();
    assert_ne!(fork, original);
    assert_eq!(stage.stored(&fork)[..=at], log[..=at]);
    assert_eq!((stage.stored(&original), stage.site.logins(), stage.orders_of("Ada")), (log, 1, 2));
}

#[test]
fn an_export_moves_a_thread_between_stores_and_is_signed_in_only_with_its_credentials() {
    let (stage, redis) = (Stage::new(), TestStore::redis());
    let (thread, elsewhere) = (signed_in(&stage), Project::with_store(redis.url()));
    for (name, flags, exit) in [("whole", &["--with-credentials"][..], 0), ("plain", &[], 1)] {
        elsewhere.write(
            "thread.json",
            stage.project.troupe(&[&["export", thread.as_str()], flags].concat()).exits(0).stdout,
        );
        assert_eq!(elsewhere.troupe(&["import", "thread.json", "--thread", name]).exits(0).stdout.trim(), name);
        assert_eq!(elsewhere.events(&name.parse().unwrap()), stage.project.events(&thread));
        elsewhere
            .troupe(&[&["resume", name, "--step-timeout", TIME_TO_FAIL], &STILL_SIGNED_IN[..]].concat())
            .exits(exit);
    }
    assert_eq!(stage.site.logins(), 1);
    elsewhere.troupe(&["import", "thread.json", "--thread", "plain"]).exits(2).mentions(&["already a thread"]);
}
