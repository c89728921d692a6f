//! `troupe run --watch`.

use std::fs;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use rustix::process::{Signal, kill_process};
use serde_json::Value;

use crate::support::{Project, Running, serve_raw, wait_until};

const WAITING: &str = "Watching for changes";
const SUITE: &str = "- {name: one, steps: [Go to /1]}\n- {name: two, steps: [I open the shop]}\n";

struct Watch {
    project: Project,
    running: Running,
    rounds: usize,
}

impl Watch {
    fn next_round(&mut self) {
        self.rounds += 1;
        wait_until("a round ends", || {
            let so_far = self.running.so_far();
            assert_eq!(so_far.code, None, "{so_far}");
            so_far.stderr.matches(WAITING).count() >= self.rounds
        });
    }

    /// The names of the tests of each batch so far, from the lines of progress.
    fn batches(&mut self) -> Vec<Vec<String>> {
        let names = |batch: &str| {
            let passed = batch.lines().filter_map(|line| line.split_once("] passed")?.1.split_whitespace().next());
            let mut names: Vec<String> = passed.map(str::to_owned).collect();
            names.sort();
            names
        };
        format!("\n{}", self.running.so_far().stderr).split("\nbatch ").skip(1).map(names).collect()
    }

    /// As editors do that must not leave half a file.
    fn save(&self, name: &str, text: &str) {
        self.project.write(".draft", text);
        fs::rename(self.project.path(".draft"), self.project.path(name)).unwrap();
    }
}

#[test]
fn only_the_tests_that_changed_run_again_in_the_same_browser() {
    let is_held = Arc::new(AtomicBool::new(false));
    let held = is_held.clone();
    let site = serve_raw(move |head| {
        if head.starts_with("GET /slow") {
            held.store(true, Ordering::SeqCst);
            wait_until("the page is let go", || !held.load(Ordering::SeqCst));
        }
        "HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nContent-Length: 2\r\nConnection: close\r\n\r\nHi".to_owned()
    });
    let project = Project::new();
    let real = troupe_browser::find_executable(None, false).unwrap();
    let browser = project.script("browser", &format!("echo started >>starts\nexec '{}' \"$@\"", real.display()));
    project.write("troupe.toml", format!("base_url = 'http://{site}'\nbrowser = '{browser}'\nworkers = 2"));
    project.write("phrases.yaml", "phrases: {I open the shop: Go to /2}");
    project.write("tests/a.yaml", SUITE);
    // A report among the suites, which each round writes anew.
    let running = project.spawn(&["run", "--watch", "--junit", "tests/junit.xml", "--json", "results.json"]);
    let mut watch = Watch { project, running, rounds: 0 };
    watch.next_round();

    // The other test moves down a line, and stays the same.
    let edited = format!("# Mine\n{}", SUITE.replace("/1", "/edited"));
    watch.save("tests/a.yaml", &edited);
    watch.next_round();
    watch.save("phrases.yaml", "phrases: {I open the shop: Go to /other}");
    watch.next_round();

    watch.save("tests/a.yaml", &format!("{edited}- {{name: typo, stepz: []}}"));
    watch.next_round();
    watch.running.so_far().mentions(&["tests/a.yaml:4", "stepz"]);
    watch.save("tests/a.yaml", &edited);
    watch.next_round();

    fs::create_dir_all(watch.project.path("tests/new/deeper")).unwrap();
    watch.save("tests/new/deeper/b.yaml", "- {name: three, steps: [Go to /slow]}");
    watch.running.reaches("the new test runs", || is_held.load(Ordering::SeqCst));
    watch.save("tests/a.yaml", &edited.replace("/edited", "/meanwhile"));
    is_held.store(false, Ordering::SeqCst);
    watch.next_round();
    watch.next_round();

    assert_eq!(watch.batches(), [&["one", "two"][..], &["one"], &["two"], &["three"], &["one"]]);
    let results: Value = serde_json::from_str(&watch.project.read("results.json")).unwrap();
    assert_eq!(results["summary"]["total"], 1);
    assert_eq!(watch.project.read("starts"), "started\n");
    kill_process(watch.running.pid(), Signal::INT).unwrap();
    watch.running.finish().exits(130);
    watch.project.assert_no_browser_is_left();
}

#[test]
fn a_test_runs_once_its_missing_file_is_supplied() {
    let project = Project::new();
    project.write("tests/a.yaml", "- {name: one, files: [data/a.txt], steps: ['Go to \"data:text/html,Hi\"']}\n");
    project.write("tests/data/other.txt", "");
    let running = project.spawn(&["run", "--watch", "tests/a.yaml:1"]);
    let mut watch = Watch { project, running, rounds: 0 };
    watch.next_round();
    watch.running.so_far().mentions(&["is missing"]);
    watch.save("tests/data/a.txt", "a");
    watch.next_round();
    assert_eq!(watch.batches(), [["one"]]);
    kill_process(watch.running.pid(), Signal::INT).unwrap();
    watch.running.finish().exits(130);
}
