//! Every write passes the gate, and none gets past it when its keeper dies.

use std::path::PathBuf;

use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};
use troupe_fixture::{RedisServer, Site, TestStore};
use troupe_protocol::Verdict;

use super::stage::{Stage, first_thread, verdicts};
use super::victim::{Point, die_with_browser};
use crate::support::wait_until;

/// Ways to POST to SINK, each a script that calls `done` afterwards.
const SENDERS: [(&str, &str); 12] = [
    ("form", "document.forms[0].submit()"),
    ("fetch", "fetch('SINK', {method: 'POST'}).then(done)"),
    ("keepalive", "fetch('SINK', {method: 'POST', keepalive: true}).then(done)"),
    ("xhr", "const r = new XMLHttpRequest(); r.open('POST', 'SINK'); r.onload = done; r.send()"),
    ("beacon", "navigator.sendBeacon('SINK', 'x'); setTimeout(done, 2000)"),
    ("frame", "frame('HERE/inner')"),
    ("cross-site-frame", "frame('HERE/inner'.replace('127.0.0.1', 'localhost'))"),
    ("popup", "open('HERE/popup')"),
    ("worker", "new Worker('HERE/worker.js').onmessage = done"),
    ("shared-worker", "new SharedWorker('HERE/worker.js'); new BroadcastChannel('sent').onmessage = done"),
    (
        "service-worker",
        "navigator.serviceWorker.register('HERE/worker.js'); new BroadcastChannel('sent').onmessage = done",
    ),
    (
        "through-service-worker",
        "navigator.serviceWorker.oncontrollerchange = () => fetch('SINK', {method: 'POST'}).then(done);
      navigator.serviceWorker.register('HERE/relay.js')",
    ),
];

/// Serves the sender's pages, and returns a test that uses them.
fn sender(site: &Site, (name, script): (&str, &str)) -> Value {
    let page = format!(
        "<form method=post action=SINK></form><button onclick=send()>Send</button><p id=out></p><script>
        const done = onmessage = () => out.textContent = 'Done';
        const frame = (src) => document.body.append(Object.assign(document.createElement('iframe'), {{src}}));
        function send() {{ {script} }}</script>"
    );
    let worker = "fetch('SINK', {method: 'POST'}).then(() => { new BroadcastChannel('sent').postMessage(1); self.postMessage?.(1) })";
    for (file, text) in [
        ("page", page.as_str()),
        ("sink", "Done"),
        ("inner", "<script>fetch('SINK', {method: 'POST'}).then(() => parent.postMessage(1, '*'))</script>"),
        ("popup", "<form method=post action=SINK></form><script>document.forms[0].submit()</script>"),
        ("worker.js", worker),
        (
            "relay.js",
            "onactivate = (e) => e.waitUntil(clients.claim()); onfetch = (e) => e.respondWith(fetch(e.request))",
        ),
    ] {
        let text = text.replace("SINK", &format!("/{name}/sink")).replace("HERE", &format!("{}/{name}", site.url()));
        site.page(&format!("/{name}/{file}"), &text);
    }
    json!({"name": name, "steps": [format!("Go to /{name}/page"), r#"Click "Send""#, r#"Wait for "Done""#]})
}

#[test]
fn a_write_from_anywhere_in_a_page_has_exactly_one_event() {
    let stage = Stage::new();
    let tests = stage.finish(&stage.submit(SENDERS.map(|way| sender(&stage.site, way)).into_iter().collect()));
    let seen = tests.iter().map(|test| {
        let sent = stage.site.count(&format!("POST /{}/sink", test.name));
        (test.name.as_str(), test.verdict.unwrap().to_string(), stage.writes(&test.attempts[0].thread_id).len(), sent)
    });
    assert_eq!(seen.collect::<Vec<_>>(), SENDERS.map(|(name, _)| (name, "passed".to_owned(), 1, 1)));
}

#[test]
fn a_request_that_the_suite_calls_safe_is_no_write() {
    let stage = Stage::new();
    let tests = [SENDERS[1], SENDERS[3]].map(|way| sender(&stage.site, way));
    let suite = json!({"base_url": stage.site.url(), "safe_requests": ["/fetch/*"], "tests": tests});
    let results = stage.project.run(&suite, &[]).exits(0).results();
    let logged: Vec<_> = results.tests.iter().map(|test| stage.writes(&test.attempts[0].thread_id).len()).collect();
    assert_eq!((logged, stage.site.count("POST /fetch/sink")), (vec![0, 1], 1));
}

/// When its pipe closes, Chromium detaches, which lets paused requests go, and exits. Its exit nearly always wins that
/// race, so this one is made to lose it: it detaches, and lives two seconds longer.
fn lingering_browser(stage: &Stage) -> PathBuf {
    let options = json!({"autoAttach": false, "waitForDebuggerOnStart": false, "flatten": true});
    let detach = json!({"id": 1_000_000, "method": "Target.setAutoAttach", "params": options});
    let real = troupe_browser::find_executable(None, false).unwrap();
    let script = format!(
        r#"{{ cat <&3; printf '%s\0' '{detach}'; sleep 2; }} | '{}' "$@" 3<&0 4>&1 >/dev/null | {{ cat >&4; cat >/dev/null; }}"#,
        real.display()
    );
    stage.project.script("lingering", &script).into()
}

#[test]
fn a_write_that_waits_at_the_gate_never_reaches_the_site_after_sigkill() {
    let stage = Stage::new();
    let tests: Value = SENDERS.map(|way| sender(&stage.site, way)).into_iter().collect();
    let lingering = lingering_browser(&stage);
    for browser in [None, None, None, Some(&*lingering), Some(&*lingering)] {
        let batch = stage.submit(tests.clone());
        die_with_browser(&stage, &batch, &vec![Point::first("write", false); SENDERS.len()], browser);
        stage.project.assert_no_browser_is_left();
        assert!(stage.results_so_far(&batch).tests.iter().all(|test| test.verdict.is_none()), "each was at the gate");
    }
    let escaped: Vec<_> = stage.site.requests().into_iter().filter(|request| request.starts_with("POST")).collect();
    assert!(escaped.is_empty(), "{} writes got through: {escaped:?}", escaped.len());
}

#[test]
fn a_write_reaches_the_site_only_when_a_replica_has_its_event() {
    let master = RedisServer::start();
    let replica = RedisServer::replica_of(&master);
    let (stage, replicas_pid) = (Stage::on(TestStore::Redis(master)), Pid::from_raw(replica.pid() as i32).unwrap());
    stage.site.page("/pay", "<form method=post action=/paid><button>Pay</button></form>");
    stage.site.page("/paid", "Paid");
    let batch = stage.submit(json!([{"steps": ["Go to /pay", r#"Click "Pay""#]}]));
    kill_process(replicas_pid, Signal::STOP).unwrap();
    let _worker = stage.worker(1, "1m");
    let TestStore::Redis(master) = &stage.server else { unreachable!() };
    // The store counts its waits for a replica there.
    let waits = || master.ask("GET {troupe}:1:replicated").lines().nth(1).unwrap().parse::<u32>().unwrap();
    let before = waits();
    wait_until("the write has waited in vain", || waits() >= before + 3);
    assert_eq!((stage.writes(&first_thread(&batch)).len(), stage.site.count("POST /paid")), (1, 0));
    kill_process(replicas_pid, Signal::CONT).unwrap();
    assert_eq!((verdicts(&stage.results(&batch)[0]), stage.site.count("POST /paid")), (vec![Verdict::Passed], 1));
}
