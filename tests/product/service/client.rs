//! The commands on batches, on a store and through `--server`.

use serde_json::{Value, json};
use troupe_fixture::{PASSWORD, Site};

use super::http::{SERVE, Served};
use crate::support::{ClosedPort, Project, Running, TIME_TO_FAIL, failure};

const SUITE: &str = r#"tests:
  - id: recorded
    steps: [Open the page to sign in on]
  - id: broken
    steps:
      - Go to /login
      - Verify "Nonsense" is visible
  - id: slow
    tags: [slow]
    steps: [Reload]
"#;

#[test]
fn a_pipeline_needs_only_the_server_and_its_token() {
    let (site, service, pipeline) = (Site::start(), Project::new(), Project::new());
    let server = Served::from(service.command(&SERVE).arg("2").env("TROUPE_TOKEN", "sesame"));
    let troupe = |arguments: &[&str]| {
        Running::start(pipeline.command(arguments).args(["--server", &server.url]).env("TROUPE_TOKEN", "sesame"))
            .finish()
    };
    let recorded = json!({
        "step": "Open the page to sign in on",
        "actions": [{"tool": "browser", "input": {"do": "go_to", "url": "/login"}}],
        "checks": [{"check": "url_contains", "text": "/login"}],
    });
    pipeline.write("tests/shop.yaml", SUITE);
    pipeline.write("tests/shop.recordings.json", json!({"v": 1, "tests": {"recorded": [recorded]}}));
    let submitted =
        troupe(&["submit", "--base-url", &site.url(), "--tags", "not slow", "--step-timeout", TIME_TO_FAIL]);
    let batch = submitted.exits(0).stdout.trim().to_owned();

    let waited = troupe(&["wait", &batch, "--json", "-"]).exits(1).mentions(&[&format!("--server {}", server.url)]);
    let results = waited.results();
    assert_eq!((results.summary.total, results.summary.passed), (2, 1));
    let (broken, thread) = (failure(&results.tests[1]), results.tests[1].thread_id.as_ref().unwrap().as_str());
    assert_eq!((broken.file.as_deref(), broken.line), (Some("tests/shop.yaml"), Some(7)));
    assert!(pipeline.path(broken.screenshot.as_ref().unwrap()).is_file());
    assert_eq!(troupe(&["report", &batch, "--json", "-"]).exits(1).results(), results);
    for arguments in [["status", &batch], ["events", thread], ["show", thread]] {
        assert_eq!(troupe(&arguments).exits(0).stdout, service.troupe(&arguments).exits(0).stdout);
    }
    assert!(!pipeline.path(".troupe/troupe.db").exists());
    pipeline.troupe(&["status", &batch, "--server", &server.url]).exits(2).mentions(&["TROUPE_TOKEN"]);
}

#[test]
fn status_cancel_and_report_do_not_wait() {
    let project = Project::new();
    let server = Served::start(&project, "0");
    project.write("tests/one.json", json!([{"steps": ["Reload"]}]));
    for way in [&[][..], &["--server", &server.url]] {
        let troupe = |arguments: &[&str]| project.troupe(&[arguments, way].concat());
        let batch = troupe(&["submit"]).exits(0).stdout.trim().to_owned();
        troupe(&["status", &batch]).exits(0).mentions(&["waiting: 0 of 1", "need: browser"]);
        assert_eq!(troupe(&["report", &batch, "--json", "-"]).exits(3).json()["tests"][0]["verdict"], Value::Null);
        troupe(&["cancel", &batch]).exits(0);
        troupe(&["wait", &batch]).exits(3).mentions(&["1 cancelled"]);
        assert_eq!(troupe(&["status", &batch, "--json"]).exits(0).json()["cancelled"], true);
        troupe(&["submit", "--wait", "--time-limit", "1s"]).exits(3).mentions(&["1 cancelled"]);
        troupe(&["submit", "--last-failed"]).exits(2).mentions(&["no test failed"]);
        for command in ["status", "cancel", "report", "wait", "events", "show"] {
            troupe(&[command, "unknown"]).exits(2).mentions(&["there is no"]);
        }
    }
}

#[test]
fn neither_a_secret_nor_a_path_outside_the_folder_goes_to_the_server() {
    let (service, pipeline) = (Project::new(), Project::new());
    let server = Served::from(service.command(&SERVE).arg("0").env_remove("TROUPE_SECRET_PASSWORD"));
    service.write("far.yaml", format!("- steps:\n  - Fill \"Password\" with \"{PASSWORD}\""));
    let submitted = pipeline.troupe(&["submit", service.path("far.yaml").to_str().unwrap(), "--server", &server.url]);
    let spec = server.get(&format!("/v1/batches/{}/spec", submitted.exits(0).stdout.trim())).json(200);
    let test = &spec["units"][0]["test"];
    assert_eq!(test["steps"][0]["text"], r#"Fill "Password" with "${secret.PASSWORD}""#);
    assert!(test["file"].as_str().unwrap().starts_with("_/"), "{test}");
}

#[test]
fn a_server_that_cannot_be_used_is_named() {
    let (project, port) = (Project::new(), ClosedPort::reserve());
    let url = format!("http://{}", port.address());
    project.troupe(&["status", "any", "--server", &url]).exits(3).mentions(&[&url, "does not answer"]);
    project.troupe(&["gc", "--server", &url]).exits(2).mentions(&["--server works only with"]);
    project.troupe(&["--store", "sqlite:a.db", "status", "any", "--server", &url]).exits(2).mentions(&["not both"]);
    project.write("troupe.toml", format!("server = \"{url}\"\nworkers = 0"));
    project.troupe(&["status", "any"]).exits(3);
    project.troupe(&["status", "any", "--store", "sqlite:a.db"]).exits(2).mentions(&["in this store"]);
    project.troupe(&["gc"]).exits(0);
}
