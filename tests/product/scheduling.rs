//! In which order, where and whether tests run; and what is left of them after their retention.

use std::process::Command;

use serde_json::{Value, json};
use troupe_fixture::{Site, TestStore};
use troupe_protocol::{BatchResults, Verdict};

use crate::support::{Project, Running, TIME_TO_FAIL, assert_mentions, failure, wait_until};

/// A test that tells the site, by the path that it visits, when it ran.
fn visit(site: &Site, id: &str, more: &[&str]) -> Value {
    site.page(&format!("/t/{id}"), "<p>Here");
    let steps: Vec<String> =
        [format!("Go to /t/{id}")].into_iter().chain(more.iter().map(|step| (*step).to_owned())).collect();
    json!({"id": id, "steps": steps})
}

fn visits(site: &Site) -> Vec<String> {
    site.requests().iter().filter_map(|request| request.strip_prefix("GET /t/").map(str::to_owned)).collect()
}

fn suite(site: &Site, tests: impl IntoIterator<Item = Value>) -> Value {
    json!({"base_url": site.url(), "tests": Value::from_iter(tests)})
}

fn submit(project: &Project, suite: &Value, flags: &[&str]) -> String {
    project.write("suite.json", suite);
    project.troupe(&[&["submit", "suite.json"], flags].concat()).exits(0).stdout.trim().to_owned()
}

fn wait(project: &Project, batch: &str, exit: i32) -> BatchResults {
    project.troupe(&["wait", batch, "--json", "-"]).exits(exit).results()
}

fn worker(project: &Project, flags: &[&str]) -> Running {
    project.spawn(&[&["worker", "--workers", "1"], flags].concat())
}

fn wait_for_workers(project: &Project, count: usize) {
    wait_until("the workers are live", || {
        project.troupe(&["doctor"]).stdout.contains(&format!("live workers: {count}"))
    });
}

fn verdicts(results: &BatchResults) -> Vec<Verdict> {
    results.tests.iter().filter_map(|test| test.verdict).collect()
}

const ABSENT: &str = r#"Verify "Absent" is visible"#;

#[test]
fn the_test_that_took_longest_goes_first_the_next_time() {
    let (site, project) = (Site::start(), Project::new());
    let tests = suite(&site, [visit(&site, "quick", &[]), visit(&site, "slow", &["Wait 4 seconds"])]);
    let [first, _] = [(); 2].map(|()| project.run(&tests, &["--workers", "1"]).exits(0).results().tests);
    // On a busy machine, a browser's first page can take longer than the wait.
    let next_time = if first[1].duration_ms > first[0].duration_ms { ["slow", "quick"] } else { ["quick", "slow"] };
    assert_eq!(visits(&site), [["quick", "slow"], next_time].concat());
}

#[test]
fn batches_take_turns_and_a_higher_priority_goes_first() {
    for store in [TestStore::sqlite(), TestStore::redis()] {
        let (site, project) = (Site::start(), Project::with_store(store.url()));
        let of = |name: &str, count| suite(&site, (0..count).map(|n| visit(&site, &format!("{name}{n}"), &[])));
        let large = submit(&project, &of("large", 10), &[]);
        submit(&project, &of("small", 2), &[]);
        submit(&project, &of("urgent", 2), &["--priority", "5"]);
        let _worker = worker(&project, &[]);
        wait(&project, &large, 0);
        let order = visits(&site);
        assert_eq!(order[..2], ["urgent0", "urgent1"]);
        assert_eq!(order[2..6].iter().filter(|id| id.starts_with("small")).count(), 2, "{order:?}");
    }
}

#[test]
fn a_lock_holds_across_workers_and_is_freed_by_a_crash() {
    let (site, store) = (Site::start(), TestStore::redis());
    let project = Project::with_store(store.url());
    site.page("/t/end", "<p>Here");
    let locked = |id| json!({"id": id, "locks": ["admin"], "steps": [format!("Go to /t/end?{id}"), "Wait 1 second", "Go to /login"]});
    let batch = submit(&project, &suite(&site, ["a", "b", "c"].map(locked)), &[]);
    let mut doomed = worker(&project, &["--lease", "2s"]);
    doomed.reaches("the lock is taken", || !visits(&site).is_empty());
    drop(doomed);
    let _others = [worker(&project, &[]), worker(&project, &[])];
    wait(&project, &batch, 0);
    let mut turns: Vec<String> = site.requests().into_iter().filter(|request| !request.contains("favicon")).collect();
    // The killed test opens its page again.
    turns.dedup();
    assert_eq!(turns, ["GET /t/end", "GET /login"].repeat(3));
}

#[test]
fn a_retry_goes_to_another_worker() {
    let (site, store) = (Site::start(), TestStore::redis());
    let project = Project::with_store(store.url());
    let _workers = [worker(&project, &[]), worker(&project, &[])];
    wait_for_workers(&project, 2);
    let batch =
        submit(&project, &suite(&site, [visit(&site, "a", &[ABSENT])]), &["--retries", "3", "--step-timeout", "1s"]);
    let attempts = wait(&project, &batch, 1).tests.remove(0).attempts;
    assert_eq!(attempts.len(), 4);
    assert!(attempts.windows(2).all(|pair| pair[0].workers != pair[1].workers), "{attempts:#?}");
}

#[test]
fn a_worker_leaves_what_it_cannot_serve_and_the_time_limit_cancels_it() {
    let (site, project) = (Site::start(), Project::new());
    let _worker = worker(&project, &[]);
    wait_for_workers(&project, 1);
    let tests = suite(&site, [visit(&site, "direct", &[]), visit(&site, "open", &["Buy something nice"])]);
    let batch = submit(&project, &tests, &["--time-limit", "10s"]);
    let waited = project.troupe(&["wait", &batch, "--json", "-"]).exits(3);
    assert_mentions(&waited.stderr, &["no live worker", "model"]);
    assert_eq!((verdicts(&waited.results()), waited.results().done), (vec![Verdict::Passed, Verdict::Cancelled], true));
    assert_eq!(visits(&site), ["direct"]);
}

#[test]
fn a_time_limit_stops_the_test_that_runs() {
    let site = Site::start();
    let tests = suite(&site, [visit(&site, "long", &["Wait 10 minutes"]), visit(&site, "late", &[])]);
    let results = Project::new().run(&tests, &["--workers", "1", "--time-limit", "5s"]).exits(3).results();
    assert_eq!((verdicts(&results), results.done), (vec![Verdict::Cancelled; 2], true));
}

#[test]
fn a_worker_whose_browser_will_not_start_fails_no_test() {
    let (site, project) = (Site::start(), Project::new());
    let real = troupe_browser::find_executable(None, false).unwrap();
    let unless_off = r#"[ -e "$0.off" ] && { echo >> "$0.tries"; exit 1; }"#;
    let fickle = project.script("fickle", &format!("{unless_off}\nexec '{}' \"$@\"", real.display()));
    let batch = submit(&project, &suite(&site, [visit(&site, "a", &["Wait 2 seconds"]), visit(&site, "b", &[])]), &[]);
    let mut broken = worker(&project, &["--browser", &fickle]);
    broken.reaches("the first test runs", || !visits(&site).is_empty());
    project.write("fickle.off", "");
    project.kill_browsers();
    broken.reaches("it has tried thrice, with two starts each", || {
        std::fs::read(project.path("fickle.tries")).is_ok_and(|starts| starts.len() >= 6)
    });
    let _sound = worker(&project, &[]);
    assert!(wait(&project, &batch, 0).tests.iter().all(|test| test.attempts.len() == 1));
}

#[test]
fn a_browser_that_is_killed_as_it_starts_costs_no_test_its_verdict() {
    let (site, project) = (Site::start(), Project::new());
    let real = troupe_browser::find_executable(None, false).unwrap();
    let die_once = r#"rm "$0.doomed" 2>/dev/null && kill -9 $$"#;
    let fickle = project.script("fickle", &format!("{die_once}\nexec '{}' \"$@\"", real.display()));
    let batch = submit(&project, &suite(&site, [visit(&site, "a", &["Wait 2 seconds"])]), &[]);
    let mut worker = worker(&project, &["--browser", &fickle]);
    worker.reaches("the test runs", || !visits(&site).is_empty());
    project.write("fickle.doomed", "");
    project.kill_browsers();
    assert_eq!(wait(&project, &batch, 0).tests[0].attempts.len(), 1);
    assert!(!project.path("fickle.doomed").exists());
}

#[test]
fn max_failures_cancels_the_rest_but_not_the_teardown() {
    let site = Site::start();
    let mut tests = suite(&site, [visit(&site, "a", &[ABSENT]), visit(&site, "b", &[]), visit(&site, "c", &[])]);
    tests["teardown"] = visit(&site, "teardown", &[])["steps"].take();
    let results = Project::new()
        .run(&tests, &["--workers", "1", "--max-failures", "1", "--step-timeout", TIME_TO_FAIL])
        .exits(1)
        .results();
    assert_eq!(verdicts(&results), [Verdict::Failed, Verdict::Cancelled, Verdict::Cancelled]);
    assert_eq!(visits(&site), ["a", "teardown"]);
}

#[test]
fn last_failed_and_repeat_each_choose_and_multiply_with_one_setup() {
    let (site, project) = (Site::start(), Project::new());
    let mut tests = suite(&site, [visit(&site, "good", &[]), visit(&site, "bad", &[ABSENT])]);
    tests["setup"] = visit(&site, "setup", &[])["steps"].take();
    project.run(&tests, &["--last-failed"]).exits(2).mentions(&["no test failed"]);
    project.run(&tests, &["--step-timeout", TIME_TO_FAIL]).exits(1);
    site.page("/t/bad", "<p>Absent");
    let results = project.run(&tests, &["--last-failed", "--repeat-each", "3"]).exits(0).results();
    assert_eq!(results.tests.iter().map(|test| test.id.as_str()).collect::<Vec<_>>(), ["bad", "bad#r2", "bad#r3"]);
    assert_eq!(visits(&site)[3..], ["setup", "bad", "bad", "bad"]);
    project.run(&tests, &["--last-failed"]).exits(2);
}

#[test]
fn gc_leaves_no_key_of_an_expired_batch_and_takes_nothing_from_a_live_thread() {
    let (site, store) = (Site::start(), TestStore::redis());
    let project = Project::with_store(store.url());
    let keys = || {
        let listed = Command::new("redis-cli").args(["-u", &store.url(), "--scan"]).output().unwrap().stdout;
        let mut keys: Vec<String> = String::from_utf8(listed).unwrap().lines().map(str::to_owned).collect();
        keys.sort();
        keys
    };
    let mut tests = suite(&site, [visit(&site, "good", &[]), visit(&site, "bad", &[ABSENT])]);
    tests["setup"] = json!(["Go to /login"]);
    let results = project.run(&tests, &["--retries", "1", "--step-timeout", TIME_TO_FAIL]).exits(1).results();
    assert!(failure(&results.tests[1]).screenshot_blob.is_some());
    let before = keys();
    project.troupe(&["gc"]).exits(0);
    assert_eq!(keys(), before);

    let address = format!("Go to {}/t/good", site.url());
    let mut live = project.spawn(&["start", "--thread", "live", "--message", &address, "--message", "Wait 10 minutes"]);
    let thread = "live".parse().unwrap();
    live.reaches("it waits", || {
        site.count("GET /t/good") == 2 && project.events(&thread).iter().any(|event| event["input"]["do"] == "wait")
    });
    let events = project.events(&thread);
    project.troupe(&["gc", "--retention", "0s"]).exits(0).mentions(&["batches: 1", "threads: 4"]);
    assert_eq!(project.events(&thread), events);
    project.troupe(&["stop", "live"]).exits(0);
    live.finish().exits(3);
    project.troupe(&["gc", "--retention", "0s"]).exits(0);
    assert_eq!(keys(), ["{troupe}:1:changes"]);
}
