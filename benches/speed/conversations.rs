//! The engine with no browser: agent steps a second, restoring a long thread, and how a thread's cost grows.

use std::time::Instant;

use serde_json::json;
use tempfile::TempDir;
use troupe::protocol::ThreadState;
use troupe::{Agent, Conversation, CreateOptions, Event, Host, RestoreOptions, Status, ThreadId, Workspace};
use troupe_fixture::{PostgresServer, RedisServer, Site, TestStore};

use crate::model::{self, CALLS, PROMPT, note_taker};
use crate::peers::{python, report};
use crate::processes::cpu_seconds;
use crate::queue::{batch_of, work_off};
use crate::rounds::{Rounds, Unit, best_setting};
use crate::{block_on, cores};

const AT_ONCE: usize = 64;
const EVENTS: usize = 10_000;

fn scratch() -> TempDir {
    TempDir::new_in(env!("CARGO_TARGET_TMPDIR")).expect("a folder")
}

async fn troupe_steps(conversations: usize) -> f64 {
    let redis = RedisServer::start();
    let host = Host::open(&redis.url()).await.expect("the store");
    let batch = batch_of(&json!({"tests": vec![json!({"steps": [PROMPT]}); conversations]}));
    let (seconds, status) = work_off(&host, note_taker(AT_ONCE), AT_ONCE, &batch).await;
    assert_eq!(status.summary.passed, conversations);
    for position in 0..conversations as u32 {
        let stored = host.store.events(&ThreadId::of_attempt(&batch.id, position, 1), 0).await.expect("the log");
        let state = ThreadState::fold(&Event::decode_log(&stored).0);
        assert_eq!(state.acts().filter(|act| act.action.tool == "note" && act.succeeded()).count(), CALLS);
    }
    (conversations * CALLS) as f64 / seconds
}

/// `setting` is the number of processes, and of conversations at once in each.
fn peer_steps(script: &str, conversations: usize, (processes, each): (usize, usize), place: &str) -> f64 {
    let mut command = python(script);
    command.args([model::URL.as_str(), &conversations.to_string(), &(processes * each).to_string(), place]);
    let done = report(command.env("PROCESSES", processes.to_string()), conversations * CALLS);
    done.count as f64 / done.seconds
}

pub fn steps(rounds: Rounds) {
    let openhands = |setting| peer_steps("openhands_steps.py", 48, setting, &scratch().path().to_string_lossy());
    // Like Redis with its default `appendfsync`, it then answers before the disk has.
    let postgres = PostgresServer::start(&["synchronous_commit=off"]);
    let langgraph = |setting| peer_steps("langgraph_steps.py", 160, setting, &postgres.url());
    let for_openhands = best_setting(&[(1, 4), (cores(), 1), (cores(), 4)], |setting| -openhands(setting));
    let for_langgraph = best_setting(&[(1, 16), (cores(), 4), (cores(), 16)], |setting| -langgraph(setting));
    rounds.compare(
        Unit::Rate("steps/s"),
        &[
            ("Troupe", &|| block_on(troupe_steps(2_000))),
            (&format!("OpenHands SDK, processes and threads {for_openhands:?}"), &|| openhands(for_openhands)),
            (&format!("LangGraph, processes and tasks {for_langgraph:?}"), &|| langgraph(for_langgraph)),
        ],
    );
}

async fn new_thread(host: &Host, agent: Agent, options: CreateOptions) -> Conversation {
    Conversation::create(host, agent, Workspace::temporary().expect("a folder"), options).await.expect("a thread")
}

async fn take(conversation: &mut Conversation, step: &str) {
    conversation.send_message(step).await.expect("a message");
    assert_eq!(conversation.run().await.expect("a run"), Status::Success);
}

pub fn restore(rounds: Rounds) {
    let folder = scratch();
    restore_from("Troupe on SQLite", &TestStore::sqlite(), &folder, rounds);
    restore_from("Troupe on Redis", &TestStore::redis(), &folder, rounds);
}

fn restore_from(name: &str, store: &TestStore, folder: &TempDir, rounds: Rounds) {
    let thread = block_on(async {
        let host = Host::open(&store.url()).await.expect("the store");
        let mut conversation = new_thread(&host, note_taker(1), CreateOptions::default()).await;
        while conversation.event(EVENTS - 1).is_none() {
            take(&mut conversation, PROMPT).await;
        }
        let thread = conversation.thread_id().clone();
        conversation.close().await.map(|()| thread).expect("the thread is let go")
    });
    let ours = || async {
        let (host, agent) = (Host::open(&store.url()).await.expect("the store"), note_taker(1));
        let (began, workspace) = (Instant::now(), Workspace::temporary().expect("a folder"));
        let restored = Conversation::restore(&host, &thread, agent, workspace, RestoreOptions::default()).await;
        let (elapsed, restored) = (began.elapsed(), restored.expect("the thread"));
        assert!(restored.event(EVENTS - 1).is_some());
        restored.close().await.expect("the thread is let go");
        elapsed.as_secs_f64() * 1e3
    };
    let peer =
        || report(python("openhands_restore.py").arg(EVENTS.to_string()).arg(folder.path()), EVENTS).seconds * 1e3;
    rounds.compare(Unit::Cost("ms"), &[(name, &|| block_on(ours())), ("OpenHands SDK", &peer)]);
}

/// Each length is run for 1,000 steps in all. The time is this process's, which holds the model and the site too.
pub fn length() {
    let (redis, site) = (RedisServer::start(), Site::start());
    let direct = |step: usize| match step % 5 {
        0 => "Go to /login".to_owned(),
        1 | 3 => format!(r#"Fill "Email" with "{step}@example.test""#),
        _ => r#"Verify "Login" is visible"#.to_owned(),
    };
    block_on(async {
        let host = Host::open(&redis.url()).await.expect("the store");
        for (kind, agent, each) in [("model's tool calls", note_taker(1), CALLS), ("browser steps", Agent::new(), 1)] {
            for length in [10, 100, 1_000] {
                let (bytes, time) = (redis.figure("used_memory"), cpu_seconds(&[std::process::id()]));
                for _ in 0..1_000 / length {
                    let options = CreateOptions::default().base_url(site.url());
                    let mut conversation = new_thread(&host, agent.clone(), options).await;
                    for step in 0..length / each {
                        take(&mut conversation, &if each == 1 { direct(step) } else { PROMPT.to_owned() }).await;
                    }
                    conversation.close().await.expect("the thread is let go");
                }
                let (bytes, time) = (redis.figure("used_memory") - bytes, cpu_seconds(&[std::process::id()]) - time);
                println!("{length:>5} {kind}: {:.0} bytes and {time:.2} ms a step", bytes / 1e3);
            }
        }
        host.browsers.kill();
    });
}
