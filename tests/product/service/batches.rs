//! Batches over HTTP.

use serde_json::{Value, json};
use troupe::api::limits::{MAX_BATCH_BODY_BYTES, MAX_TESTS};
use troupe_fixture::{Site, TestStore};

use super::http::Served;
use crate::support::{Project, TIME_TO_FAIL, assert_mentions};

fn reloads(count: usize) -> Value {
    json!({"suites": [(0..count).map(|n| json!({"id": n.to_string(), "steps": ["Reload"]})).collect::<Value>()]})
}

fn column<'a>(rows: &'a Value, key: &str) -> Vec<&'a str> {
    rows.as_array().unwrap().iter().map(|row| row[key].as_str().unwrap()).collect()
}

#[test]
fn a_batch_runs_and_its_failures_run_again() {
    let (site, project) = (Site::start(), Project::new());
    let server = Served::start(&project, "2");
    let batch = server.submit(json!({
        "suites": [
            {"name": "Shop", "tests": [{"id": "good", "steps": ["Go to /login"]}]},
            [{"id": "bad", "steps": ["Go to /login", "Verify \"Nonsense\" is visible"]}],
        ],
        "options": {"base_url": site.url(), "step_timeout": TIME_TO_FAIL, "timeout": 120},
    }));
    let results = server.once(&batch, "done", true);
    assert_eq!(column(&results["tests"], "verdict"), ["passed", "failed"]);
    let junit = server.get(&format!("{batch}/junit")).body;
    let junit = roxmltree::Document::parse(&junit).unwrap();
    assert_eq!(junit.descendants().filter(|node| node.has_tag_name("failure")).count(), 1);

    let again = server.post(&format!("{batch}/rerun"), "").json(202);
    let again = server.once(&format!("/v1/batches/{}", again["batch_id"].as_str().unwrap()), "done", true);
    assert_eq!(column(&again["tests"], "id"), ["bad"]);
}

#[test]
fn a_batch_that_no_worker_serves_says_so_and_can_be_cancelled() {
    let project = Project::new();
    let server = Served::start(&project, "0");
    let batch = server.submit(reloads(3));
    assert_eq!(server.get(&batch).json(200)["waiting_for"], json!({"needs": ["browser"]}));
    server.post(&format!("{batch}/cancel"), "").json(202);
    let results = server.once(&batch, "done", true);
    assert_eq!((column(&results["tests"], "verdict"), &results["waiting_for"]), (vec!["cancelled"; 3], &Value::Null));
    server.post(&format!("{batch}/rerun"), "").problem(409);
    let page = server.get(&format!("{batch}/attempts?from=1&limit=1")).json(200);
    assert_eq!((page["attempts"].as_array().unwrap().len(), &page["next"]), (1, &json!(2)));
}

#[test]
fn batches_are_listed_in_pages_from_the_newest() {
    let project = Project::new();
    let server = Served::start(&project, "0");
    let ids = [(); 3].map(|()| server.submit(reloads(1)).replace("/v1/batches/", ""));
    let first = server.get("/v1/batches?limit=2").json(200);
    assert_eq!(column(&first["batches"], "batch_id"), [&ids[2], &ids[1]]);
    let second = server.get(&format!("/v1/batches?limit=2&after={}", first["next"].as_str().unwrap())).json(200);
    assert_eq!((column(&second["batches"], "batch_id"), &second["next"]), (vec![&*ids[0]], &Value::Null));
}

#[test]
fn options_reach_the_batch() {
    let project = Project::new();
    let server = Served::start(&project, "0");
    let mut body = reloads(3);
    body["options"] = json!({
        "grep": "^[01]$", "tags": "not slow", "repeat_each": 2, "retries": 1, "priority": -3, "time_limit": "1h",
        "max_failures": 4, "max_steps": 9, "timeout": 1.5, "max_cost": 0.25, "screenshots": "off",
    });
    let spec = server.get(&format!("{}/spec", server.submit(body))).json(200);
    let options = json!({
        "retries": 1, "timeout_ms": 1500, "time_limit_ms": 3_600_000, "max_failures": 4, "priority": -3, "max_steps": 9,
    });
    assert_eq!((&spec["options"], spec["units"].as_array().unwrap().len()), (&options, 4));
    let settings = &spec["units"][0]["settings"];
    assert_eq!((&settings["budget"], &settings["screenshots"]), (&json!({"micro_usd": 250_000}), &json!("off")));
}

#[test]
fn all_that_is_wrong_with_a_submission_comes_in_one_answer() {
    let project = Project::new();
    let server = Served::start(&project, "0");
    let good = "- steps: [Reload]";
    let body = json!({
        "suites": [{"tests": [{"stepz": []}, {"steps": ["Go to file:///notes.txt"]}]}],
        "files": [
            {"name": "../up.yaml", "text": good},
            {"name": "/root.yaml", "text": good},
            {"name": "a/b.yaml", "text": "- steps:\n  - Reload\n  - Click \"${nobody}\"", "recordings": "{"},
        ],
        "options": {"model_url": "http://127.0.0.1", "timeout": "soon", "priority": 101, "grep": "("},
    });
    let problems = server.post("/v1/batches", body).problem(422)["problems"].take();
    let files = ["../up.yaml", "/root.yaml", "a/b.recordings.json", "a/b.yaml"];
    assert_eq!(column(&problems, "file"), [&files[..], &["options"; 4], &["suite-1.json"; 2]].concat());
    assert_eq!(problems[3]["line"], 3);
    assert_mentions(&problems.to_string(), &["model_url", "timeout", "priority", "grep", "stepz", "not an http"]);
    assert_eq!(server.get("/v1/batches").json(200)["batches"], json!([]));
}

#[test]
fn every_error_is_a_problem() {
    let project = Project::new();
    let server = Served::start(&project, "0");
    let mut repeated = reloads(MAX_TESTS / 1000 + 1);
    repeated["options"] = json!({"repeat_each": 1000});
    for (line, body, status) in [
        ("GET /nothing", "", 404),
        ("GET /v1/batches/unknown", "", 404),
        ("GET /v1/threads/unknown/stream", "", 404),
        ("POST /v1/workers/unknown/drain", "", 404),
        ("GET /v1/batches/a%20b", "", 400),
        ("GET /v1/batches?limit=0", "", 400),
        ("DELETE /v1/batches", "", 405),
        ("POST /v1/batches", "{\"suites\": [", 400),
        ("POST /v1/batches", "{\"suites\": []}", 422),
        ("POST /v1/batches", "{\"suite\": []}", 422),
        ("POST /v1/batches", &repeated.to_string(), 413),
        ("POST /v1/batches", &" ".repeat(MAX_BATCH_BODY_BYTES + 1), 413),
        ("POST /v1/threads", "{\"messages\": [\"Go to file:///notes.txt\"]}", 422),
    ] {
        server.send(line, &[], body).problem(status);
    }
    assert_eq!(server.send("PUT /v1/batches", &[], "").header("allow"), "POST, GET");
}

#[test]
fn a_key_gives_one_batch_on_any_server_and_outlives_the_one_that_took_it() {
    for store in [TestStore::sqlite(), TestStore::redis()] {
        let project = Project::with_store(store.url());
        let [first, second] = [(); 2].map(|()| Served::start(&project, "0"));
        let submit =
            |server: &Served, key, count| server.send("POST /v1/batches", &[("Idempotency-Key", key)], reloads(count));
        let accepted = submit(&first, "night 1", 2).json(202);
        drop(first);
        assert_eq!(submit(&second, "night 1", 2).json(202), accepted);
        submit(&second, "night 1", 3).problem(409);
        assert_ne!(submit(&second, "night 2", 2).json(202), accepted);
        assert_eq!(second.get("/v1/batches").json(200)["batches"].as_array().unwrap().len(), 2);
    }
}

#[test]
fn a_batch_of_ten_thousand_tests_is_accepted() {
    let project = Project::new();
    let server = Served::start(&project, "0");
    let batch = server.submit(reloads(10_000));
    assert_eq!(server.get(&format!("{batch}/status")).json(200)["summary"]["total"], 10_000);
}
