//! What the terminal, the report and the dashboard say of a bad night is true.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use troupe_fixture::Site;
use troupe_protocol::ThreadId;

use crate::service::Served;
use crate::support::{ClosedPort, Project, TIME_TO_FAIL, TIME_TO_PASS, assert_mentions, serve_raw, wait_until};

/// The names of the tests under each cause of a batch's page.
fn groups(html: &str) -> BTreeSet<Vec<String>> {
    let options = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
    let page = roxmltree::Document::parse_with_options(html, options).unwrap();
    let names = |members: roxmltree::Node| {
        let links = members.descendants().filter(|node| node.has_tag_name("a"));
        links.filter_map(|link| link.text()).map(str::to_owned).collect::<Vec<_>>()
    };
    page.descendants().filter(|node| node.attribute("class") == Some("members")).map(names).collect()
}

#[test]
fn failures_are_grouped_by_what_was_the_matter_and_each_is_told_once() {
    let site = serve_raw(|head| {
        let (status, body) = match head.split(' ').nth(1).unwrap_or_default() {
            "/broken" | "/broken-too" => (500, "Sorry"),
            "/gone" => (404, "Sorry"),
            "/declined" => (200, "<p role=alert>Card declined</p>"),
            "/sold-out" => (200, "<p role=alert>Out of stock</p>"),
            "/forbidden" => (403, "Sorry"),
            "/plain" => (200, "<button onclick='out.append(location.hash.slice(1))'>Pay</button><p id=out></p>"),
            _ => (200, "Sorry"),
        };
        format!("HTTP/1.1 {status} X\r\nContent-Type: text/html\r\nConnection: close\r\n\r\n<!doctype html>{body}")
    });
    let closed = ClosedPort::reserve();
    let check = r#"Verify "Order placed" is visible within 1 second"#;
    let at = |name: &str, url: &str| json!({"name": name, "steps": [format!("Go to {url}"), check]});
    let fills =
        |name: &str| json!({"name": name, "steps": ["Go to /", format!(r#"Fill "{name}" with "a" within 1 second"#)]});
    let mut tests = Vec::from(
        ["a", "b", "c"].map(|page| at(&format!("down {page}"), &format!("http://{}/{page}", closed.address()))),
    );
    tests.extend(
        ["broken", "broken-too", "gone", "typo", "declined", "sold-out"].map(|page| at(page, &format!("/{page}"))),
    );
    tests.extend(["Address2", "Phone1"].map(fills));
    let pays = |word: &str| json!({"name": word, "steps": [format!("Go to /plain#{word}"), r#"Click "Pay""#, check]});
    tests.extend(["Expired", "Unstocked"].map(pays));
    let sends = |path: &str| json!({"name": format!("send {path}"), "steps": [format!("Send GET /{path}"), "Verify the response status is 201"]});
    tests.extend(["broken", "forbidden"].map(sends));
    let project = Project::new();
    project.write("night.json", json!({"name": "Night", "base_url": format!("http://{site}"), "tests": tests}));
    let run =
        project.troupe(&["run", "night.json", "--html", "out", "--screenshots", "off", "--workers", "3"]).exits(1);

    let alone =
        ["gone", "typo", "declined", "sold-out", "Address2", "Phone1", "Expired", "Unstocked", "send forbidden"]
            .map(|name| vec![name]);
    let expected =
        [vec!["down a", "down b", "down c"], vec!["broken", "broken-too", "send broken"]].into_iter().chain(alone);
    let index = project.read("out/index.html");
    assert_eq!(groups(&index), expected.map(|names| names.into_iter().map(str::to_owned).collect()).collect(), "{run}");
    assert_mentions(&index, &["15 tests, 11 causes", &format!("HTTP 500 from {site}"), "no page loads"]);
    let times = |words: &str| run.stdout.matches(words).count();
    assert_eq!(["FAILED", "says \"Card declined", "cannot be loaded"].map(times), [11, 1, 1], "{run}");
    assert_mentions(&run.stdout, &["2 more tests with this cause", "down c"]);
}

/// A page with a button that writes, and a link by whose name the test makes it look changed.
fn shelf(site: &Site, link: &str) {
    let button = r#"<button onclick="fetch('/flip', {method: 'POST'})">Flip</button>"#;
    site.page("/shelf", &format!(r#"<!doctype html>{button}<a href="/">{link}</a>"#));
}

/// Has Troupe take `steps` in the dashboard.
fn look(server: &Served, steps: Value) {
    let steps: Vec<_> = steps.as_array().unwrap().iter().map(|steps| json!({"steps": steps})).collect();
    Project::new().run(&json!({"base_url": server.url, "tests": steps}), &["--workers", "1"]).exits(0);
}

#[test]
fn the_dashboard_tells_of_teardowns_forks_reruns_pauses_and_drains() {
    let (site, project) = (Site::start(), Project::new());
    shelf(&site, "Kettle");
    let absent = r#"Verify "Absent" is visible within 1 second"#;
    let flips = json!({"name": "Flip", "steps": ["Go to /shelf", r#"Click "Flip""#, "Reload"]});
    let tidy = json!({"name": "Tidy", "base_url": site.url(), "tests": [flips], "teardown": [absent]});
    let server = Served::start(&project, "1");
    let submit = |suite: &Value| server.submit(json!({"suites": [suite], "options": {"step_timeout": TIME_TO_FAIL}}));
    let page_of = |path: &str| path.replace("/v1/", "/ui/");
    let tidied = submit(&tidy);
    let results = server.once(&tidied, "done", true);
    let original: ThreadId = results["tests"][0]["thread_id"].as_str().unwrap().parse().unwrap();
    project.troupe(&["status", results["batch_id"].as_str().unwrap()]).mentions(&["1 broken in setup or teardown"]);

    // A fork from the step that changed the site fails, and stays failed after a message that passes.
    shelf(&site, "Teapot");
    let at = project.events(&original).iter().position(|event| event["kind"] == "message" && event["step"] == 1);
    server.post(&format!("/v1/threads/{original}/fork"), json!({"at": at, "thread_id": "copy"})).json(201);
    let fork = server.once("/v1/threads/copy", "status", "error");
    let why = ["lacks 1 control", "Teapot", "last in step 2 with POST", "from step 1 (`troupe fork", "from step 3"];
    assert_mentions(fork["endings"][0]["reason"].as_str().unwrap(), &why);
    server.once("/v1/threads/copy", "holder", Value::Null);
    server.post("/v1/threads/copy/messages", json!({"text": "Go to /shelf"})).json(202);
    assert_eq!(server.once("/v1/threads/copy", "status", "success")["verdict"], "error");

    let failing =
        submit(&json!({"name": "Lost", "base_url": site.url(), "tests": [{"steps": ["Go to /shelf", absent]}]}));
    let first = server.once(&failing, "done", true)["batch_id"].clone();
    let rerun = server.post(&format!("{failing}/rerun"), "").json(202)["batch_id"].clone();
    let rerun = format!("/v1/batches/{}", rerun.as_str().unwrap());
    assert_eq!(server.once(&rerun, "done", true)["rerun_of"], first);

    let slow =
        json!({"name": "Slow", "base_url": site.url(), "tests": [{"name": "Dawdle", "steps": ["Wait 10 minutes"]}]});
    let slow = server.submit(json!({"suites": [slow], "options": {"step_timeout": TIME_TO_PASS, "timeout": "20m"}}));
    let is_running = || server.get(&format!("{slow}/status")).json(200).get("running").is_some();
    wait_until("the slow test runs", is_running);
    let see = |text: &str| format!("Verify \"{text}\" is visible");
    let heading = |text: &str| format!("Verify \"{text}\" is visible within css \"h1\"");
    let go = |path: &str| format!("Go to {}", page_of(path));
    look(
        &server,
        json!([
            ["Go to /", see("1 broken in setup or teardown"), go(&tidied), see("1 teardown failed"), heading("failed")],
            [
                go("/v1/threads/copy"),
                heading("Fork of Flip"),
                heading("error"),
                r#"Click "the original thread""#,
                format!("Verify the URL contains \"{original}#step-2\"")
            ],
            [
                go(&rerun),
                heading("rerun"),
                r#"Click "the original batch""#,
                format!("Verify the URL contains \"{}\"", page_of(&failing))
            ],
            [
                go(&slow),
                see("1 running"),
                r#"Click "Dawdle""#,
                r#"Click "Stop""#,
                "Dismiss the dialog",
                r#"Click "Pause""#,
                heading("paused"),
                r#"Click "Batch""#,
                heading("paused"),
                see("1 paused"),
                r#"Click "Dawdle""#,
                r#"Click "Resume""#,
                heading("running")
            ],
        ]),
    );

    // A worker that drains finishes what it holds, and takes no message.
    let worker = server.get("/v1/workers").json(200)["workers"][0]["id"].clone();
    server.post(&format!("/v1/workers/{}/drain", worker.as_str().unwrap()), "").json(202);
    wait_until("it drains", || server.get("/v1/workers").json(200)["workers"][0]["draining"] == true);
    let page = server.get(&page_of(&slow)).body;
    assert!(page.contains("</b> running") && !page.contains("a worker that has"), "{page}");
    let sent = server.post("/v1/threads/copy/messages", json!({"text": "Reload"})).json(202);
    assert_eq!(sent["waiting_for"]["needs"], json!(["browser"]));
    assert_mentions(&server.get("/ui/threads/copy").body, &["Waiting for a worker that has: browser"]);
}
