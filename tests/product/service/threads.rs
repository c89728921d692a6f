//! Threads over HTTP, and their streams.

use serde_json::{Value, json};
use troupe_fixture::{Site, journey};

use super::http::Served;
use crate::support::{Project, TIME_TO_PASS};

const THREAD: &str = "/v1/threads/talk";

fn events(server: &Served) -> Vec<Value> {
    let (mut events, mut next) = (Vec::new(), json!(0));
    while !next.is_null() {
        let mut page = server.get(&format!("{THREAD}/events?limit=3&from={next}")).json(200);
        events.append(page["events"].as_array_mut().unwrap());
        next = page["next"].take();
    }
    events
}

#[test]
fn a_thread_takes_messages_forks_and_shows_all_its_blobs_but_the_credentials() {
    let (site, project) = (Site::start(), Project::new());
    let server = Served::start(&project, "1");
    let options = json!({"base_url": site.url(), "screenshots": "all", "step_timeout": TIME_TO_PASS});
    let new = json!({"thread_id": "talk", "messages": journey("Ada")[..4], "options": options});
    server.post("/v1/threads", &new).json(201);
    server.post("/v1/threads", &new).problem(409);
    server.once(THREAD, "status", "success");
    server.once(THREAD, "holder", Value::Null);
    let before = events(&server).len();
    server.post(&format!("{THREAD}/messages"), json!({"text": "Verify \"Welcome\" is visible"})).json(202);
    let streamed = server.get(&format!("{THREAD}/stream")).streamed();
    assert_eq!((&streamed, &streamed.last().unwrap()["verdict"]), (&events(&server), &json!("passed")));

    let blob = |pointer| {
        let id = streamed.iter().find_map(|event| event.pointer(pointer)).unwrap().as_str().unwrap();
        server.get(&format!("{THREAD}/blobs/{id}"))
    };
    assert_eq!(blob("/screenshots/0").header("content-type"), "image/jpeg");
    blob("/anchor/state").problem(404);

    let fork = server.post(&format!("{THREAD}/fork"), json!({"at": before})).json(201);
    server.once(&format!("/v1/threads/{}", fork["thread_id"].as_str().unwrap()), "status", "success");
    server.post(&format!("{THREAD}/fork"), json!({"at": 9999})).problem(422);
    assert_eq!(server.post(&format!("{THREAD}/resume"), "").json(202)["status"], "success");
    assert_eq!(site.logins(), 1);
}

#[test]
fn a_stream_is_kept_alive_and_goes_on_at_another_server_from_its_last_event() {
    let project = Project::new();
    let [first, second] = [(); 2].map(|()| Served::start(&project, "0"));
    first.post("/v1/threads", json!({"thread_id": "talk", "messages": ["Reload"]})).json(201);
    let mut stream = first.open(&format!("GET {THREAD}/stream"), &[], "");
    let mut heard = String::new();
    while !heard.contains(": keep-alive") {
        heard += &first.next_chunk(&mut stream);
    }
    assert!(heard.contains("id: 1\n"), "{heard}");
    drop(first);

    let line = format!("GET {THREAD}/events");
    let rest = second.open(&line, &[("Accept", "text/event-stream"), ("Last-Event-ID", "1")], "");
    assert_eq!(second.post(&format!("{THREAD}/stop"), "").json(200)["status"], "stopped");
    let all = events(&second);
    assert_eq!(second.read(rest).streamed(), all[2..]);
    let last = (all.len() - 1).to_string();
    assert_eq!(second.send(&format!("GET {THREAD}/stream"), &[("Last-Event-ID", &last)], "").status, 204);
}

#[test]
fn two_hundred_readers_get_every_event_though_one_is_stalled() {
    let (site, project) = (Site::start(), Project::new());
    let server = Served::start(&project, "0");
    let options = json!({"base_url": site.url(), "step_timeout": TIME_TO_PASS});
    let new = json!({"thread_id": "talk", "messages": journey("Ada"), "options": options});
    server.post("/v1/threads", new).json(201);
    let mut readers: Vec<_> = (0..200).map(|_| server.open(&format!("GET {THREAD}/stream"), &[], "")).collect();
    assert!(server.get("/metrics").body.contains("\ntroupe_streams 200\n"));
    let (stalled, _worker) = (readers.remove(0), project.spawn(&["worker", "--workers", "1"]));
    let heard: Vec<_> = readers.into_iter().map(|reader| server.read(reader).streamed()).collect();
    let all = events(&server);
    assert!(heard.iter().all(|events| *events == all));
    assert_eq!((server.read(stalled).streamed(), site.orders()), (all, vec!["Ada".to_owned()]));
}
