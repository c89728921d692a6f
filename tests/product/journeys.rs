//! Whole journeys, side by side, on each store and over several processes.

use std::collections::BTreeSet;

use serde_json::json;
use troupe_fixture::{Site, TestStore, customers, journey_suite};
use troupe_protocol::BatchResults;

use crate::support::Project;

#[track_caller]
fn assert_each_ordered_once(site: &Site, results: &BatchResults, count: usize) {
    assert!(results.done);
    assert_eq!((results.tests.len(), results.summary.passed), (count, count));
    let threads: BTreeSet<_> = results.tests.iter().map(|test| test.thread_id.as_ref().unwrap().as_str()).collect();
    assert_eq!(threads.len(), count);
    let mut orders = site.orders();
    orders.sort();
    assert_eq!((orders, site.logins()), (customers(count), count));
}

fn twelve_journeys(store: &TestStore) {
    let (site, project) = (Site::start(), Project::new());
    let flags = ["--workers", "4", "--store", &store.url()];
    let results = project.run(&journey_suite(&site.url(), 12), &flags).exits(0).results();
    assert_each_ordered_once(&site, &results, 12);
    project.assert_no_browser_is_left();
}

#[test]
fn twelve_journeys_on_sqlite_place_twelve_orders() {
    twelve_journeys(&TestStore::sqlite());
}

#[test]
fn twelve_journeys_on_redis_place_twelve_orders() {
    twelve_journeys(&TestStore::redis());
}

#[test]
fn four_workers_run_four_tests_at_once() {
    let (site, project) = (Site::start(), Project::new());
    project.write("suite.json", journey_suite(&site.url(), 5));
    let hold = site.hold("/login");
    let mut run = project.spawn(&["run", "suite.json", "--workers", "4", "--step-timeout", "120s", "--json", "-"]);
    run.reaches("four tests are signing in", || site.logins() >= 4);
    assert_eq!(site.count("GET /login"), 4);
    drop(hold);
    assert_each_ordered_once(&site, &run.finish().exits(0).results(), 5);
}

#[test]
fn two_worker_processes_share_a_batch_through_redis() {
    let (site, store) = (Site::start(), TestStore::redis());
    let project = Project::with_store(store.url());
    project.write("suite.json", journey_suite(&site.url(), 8));
    let submitted = project.troupe(&["submit", "suite.json", "--step-timeout", "120s"]).exits(0);
    assert_eq!(submitted.stdout.lines().count(), 1, "{submitted}");
    assert_eq!(site.requests(), [""; 0]);

    // Neither can finish a test until both have one, so neither can take the whole batch.
    let hold = site.hold("/login");
    let elsewhere = [(); 2].map(|()| Project::with_store(store.url()));
    let mut workers = elsewhere.each_ref().map(|project| project.spawn(&["worker", "--workers", "1"]));
    workers[0].reaches("both workers are signing in", || site.logins() == 2);
    drop(hold);

    let results = project.troupe(&["wait", submitted.stdout.trim(), "--json", "-"]).exits(0).results();
    assert_eq!(results.batch_id.to_string(), submitted.stdout.trim());
    assert_each_ordered_once(&site, &results, 8);
    let holders = results.tests.iter().flat_map(|test| &test.attempts).flat_map(|attempt| &attempt.workers);
    assert_eq!(holders.map(ToString::to_string).collect::<BTreeSet<_>>().len(), 2);
}

#[test]
fn no_test_sees_the_cookies_or_storage_of_another() {
    let site = Site::start();
    let mut steps = vec!["Go to /products".to_owned(), r#"Verify the URL contains "/login""#.to_owned()];
    steps.extend(troupe_fixture::journey("Ada").into_iter().take(5));
    for place in ["cookie", "local", "session", "indexeddb"] {
        steps.push(format!("Go to /app/{place}"));
        let signing_in = [
            r#"Verify "Signed out" is visible"#,
            r#"Click "Sign in""#,
            r#"Verify "Welcome" is visible"#,
            r#"Click "Account""#,
            r#"Verify "Still signed in" is visible"#,
        ];
        steps.extend(signing_in.map(str::to_owned));
    }
    let suite = json!({"base_url": site.url(), "tests": vec![json!({"steps": steps}); 3]});
    Project::new().run(&suite, &["--workers", "2"]).exits(0);
    assert_eq!(site.logins(), 3 * 5);
}
