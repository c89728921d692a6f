//! The dashboard as Troupe itself sees it, the report on disk, and annotations for GitHub.

use std::fs;
use std::path::Path;

use serde_json::json;
use troupe_fixture::{PASSWORD, ScriptedModel, Site, TestStore};
use troupe_protocol::{BatchResults, Verdict, history_key};

use crate::agent::script::{DELETE_BOB, Stage, competent};
use crate::service::{SERVE, Served};
use crate::support::{Project, Running, TIME_TO_FAIL, assert_mentions};

const SCRIPT: &str = "<script>document.title = 'ran'</script>";
/// It shows what is typed, and sets a cookie whose value is in no page's source.
const DEPOT: &str = r#"<!doctype html><input aria-label="Word" oninput="shown.textContent = value"><p id="shown"></p>
<script>document.cookie = "session=" + "crumb".repeat(3); console.error("the depot is down")</script>"#;

/// Two tests that fail for one cause, one that passes, and one that passes on its retry.
fn run_night(project: &Project, flags: &[&str]) -> BatchResults {
    let site = Site::start();
    site.page("/depot", DEPOT);
    site.page("/mood", "<!doctype html>Cross");
    let order = |number: u32| {
        let check = format!(r#"Verify "Order {number} has shipped" is visible"#);
        let steps = ["Go to /depot", r#"Fill "Word" with "${secret.PASSWORD}""#, &check, "Reload"];
        json!({"name": format!("Order {number} ships"), "steps": steps})
    };
    let tests = json!([
        order(12),
        order(345),
        {"name": SCRIPT, "steps": ["Go to /depot"]},
        {"name": "Moody: 100%,\n::error::forged", "steps": ["Go to /mood", r#"Verify "Calm" is visible"#]},
    ]);
    project.write("night.json", format!("{:#}", json!({"name": "Night", "base_url": site.url(), "tests": tests})));
    let arguments =
        [&["run", "night.json", "--json", "-", "--retries", "1", "--step-timeout", TIME_TO_FAIL], flags].concat();
    let mut running = Running::start(project.command(&arguments).env("GITHUB_ACTIONS", "true"));
    running.reaches("the moody test has begun", || site.count("GET /mood") > 0);
    site.page("/mood", "<!doctype html>Calm");
    let finished = running.finish().exits(1);
    project.write("night.log", &finished.stderr);
    finished.results()
}

/// On Redis, behind a token and with a model's step, as a fleet has it. The others here use SQLite and no token.
#[test]
fn troupe_can_triage_a_night_in_its_own_dashboard() {
    let (store, tester) = (TestStore::redis(), Project::new());
    let project = Project::with_store(store.url());
    let stage = Stage { project, site: Site::start(), model: ScriptedModel::start(competent) };
    let modelled = stage.run(&DELETE_BOB, &[]).exits(0).results().batch_id;
    let night = stage.project;
    run_night(&night, &[]);
    let batch = run_night(&night, &[]).batch_id;
    let server = Served::from(night.command(&SERVE).arg("0").env("TROUPE_TOKEN", PASSWORD));

    let suite = include_str!("../dashboard.yaml").replace("BATCH", batch.as_str());
    tester.write("dashboard.yaml", suite.replace("MODELLED", modelled.as_str()));
    let arguments = ["run", "dashboard.yaml", "--base-url", &server.url, "--json", "all.json"];
    tester.troupe(&arguments).exits(0);
    let results = tester.results("all.json");
    // The browser reports there what the content security policy blocks, and what a script throws.
    for thread in results.tests.iter().filter_map(|test| test.thread_id.as_ref()) {
        let complains = |event: &serde_json::Value| event.get("console_errors").is_some();
        assert_eq!(tester.events(thread).into_iter().find(complains), None);
    }
}

fn parse(html: &str) -> roxmltree::Document<'_> {
    let options = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
    roxmltree::Document::parse_with_options(html, options).unwrap()
}

#[test]
fn a_tests_history_gives_the_cause_of_a_flaky_run_as_of_a_failed_one() {
    let project = Project::new();
    let results = run_night(&project, &[]);
    let server = Served::start(&project, "0");
    for verdict in [Verdict::Failed, Verdict::Flaky] {
        let test = results.tests.iter().find(|test| test.verdict == Some(verdict)).unwrap();
        let html = server.get(&format!("/ui/tests/{}", history_key(&test.suite, &test.id))).body;
        let page = parse(&html);
        let cause = page.descendants().find(|node| node.attribute("class") == Some("reason")).unwrap();
        let failure = test.culprit().unwrap().failure.as_ref().unwrap();
        assert_eq!(cause.text(), Some(failure.message.as_str()), "{verdict}");
    }
}

/// Checks that the page is well-formed and that all it names is there, and returns its text.
fn read_page(path: &Path) -> String {
    let html = fs::read_to_string(path).unwrap();
    let page = parse(&html);
    for node in page.descendants() {
        assert!(!node.has_tag_name("button") && !node.has_attribute("data-live"), "{node:?}");
        assert!(!node.has_tag_name("script") || !node.has_children(), "{node:?}");
        for link in ["href", "src"].into_iter().filter_map(|name| node.attribute(name)) {
            let file = link.split(['?', '#']).next().unwrap();
            assert!(file.is_empty() || (!file.starts_with('/') && path.with_file_name(file).is_file()), "{link}");
        }
    }
    page.descendants().filter(roxmltree::Node::is_text).filter_map(|node| node.text()).collect()
}

#[test]
fn a_saved_report_stands_alone_and_holds_no_secret_or_cookie() {
    let project = Project::new();
    project.write("out/notes.txt", "mine");
    let results = run_night(&project, &["--html", "out"]);
    let index = read_page(&project.path("out/index.html"));
    assert_mentions(&index, &["2 tests, 1 cause", "Passed only on a retry", "the depot is down", SCRIPT]);
    for attempt in results.tests.iter().flat_map(|test| &test.attempts) {
        let page = read_page(&project.path(&format!("out/troupe-report/{}.html", attempt.thread_id)));
        assert_mentions(&page, &["Step 1 of", &attempt.verdict.to_string()]);
    }
    let inner = fs::read_dir(project.path("out/troupe-report")).unwrap().map(|entry| entry.unwrap().path());
    let mut pictures = 0;
    for path in inner.chain([project.path("out/index.html")]) {
        let bytes = fs::read(&path).unwrap();
        if path.extension().unwrap() == "jpg" {
            assert!(bytes.starts_with(b"\xff\xd8"), "{path:?}");
            pictures += 1;
        }
        for hidden in ["crumbcrumb", PASSWORD.split(' ').next().unwrap()] {
            assert!(!String::from_utf8_lossy(&bytes).contains(hidden), "{hidden} is in {path:?}");
        }
    }
    assert!(pictures > 0);
    assert_eq!(project.read("out/notes.txt"), "mine");
}

#[test]
fn a_folder_that_cannot_take_a_report_is_refused_before_the_run() {
    let project = Project::new();
    project.write("site/index.html", "mine");
    let suite = json!({"base_url": "http://127.0.0.1:1", "tests": [{"steps": ["Wait 1 second"]}]});
    project.run(&suite, &["--html", "site"]).exits(2).mentions(&["site/index.html", "another folder"]);
    project.run(&suite, &["--html", "site/index.html"]).exits(2).mentions(&["cannot write site/index.html"]);
    assert_eq!(project.read("site/index.html"), "mine");
}

#[test]
fn on_github_failures_are_annotated_on_their_lines() {
    let project = Project::new();
    run_night(&project, &[]);
    let (suite, log) = (project.read("night.json"), project.read("night.log"));
    let line_of = |text: &str| suite.lines().position(|line| line.contains(text)).unwrap() + 1;
    let commands: Vec<&str> = log.lines().filter(|line| line.trim_start().starts_with("::")).collect();
    let beginnings = [
        format!("::error file=night.json,line={},title=failed%3A Order 12 ships", line_of("Order 12 has")),
        format!("::error file=night.json,line={},title=failed%3A Order 345 ships", line_of("Order 345 has")),
        format!("::warning file=night.json,line={},title=flaky%3A Moody%3A 100%25%2C", line_of("Calm")),
    ];
    assert_eq!(commands.len(), beginnings.len(), "{log}");
    for (command, beginning) in commands.iter().zip(&beginnings) {
        assert!(command.starts_with(beginning) && command.contains("%0Aexpected: "), "{command}");
    }
}
