//! A `troupe run` on a Redis whose master is killed, and replaced by its Sentinel.

use troupe_fixture::{RedisServer, Site, journey_suite};
use troupe_protocol::{BatchResults, Verdict};

use crate::support::{Project, wait_until};

/// Panics unless every test has one verdict, none failed, and no test ordered more often than it was attempted.
pub fn run(tests: usize) -> BatchResults {
    let mut master = RedisServer::start();
    let (replica, site) = (RedisServer::replica_of(&master), Site::start());
    let sentinel = RedisServer::sentinel_of(&master, "");
    wait_until("the Sentinel knows the replica", || sentinel.ask("SENTINEL REPLICAS main").contains("\r\nok\r\n"));
    let project = Project::with_store(format!("redis+sentinel://127.0.0.1:{}/main", sentinel.port()));
    project.write("suite.json", journey_suite(&site.url(), tests));
    let mut running = project.spawn(&["run", "suite.json", "--json", "-", "--workers", "4"]);
    running.reaches("a third has ordered", || site.orders().len() >= tests / 3);
    master.kill();

    let results = running.finish().results();
    assert!(replica.ask("ROLE").contains("master"));
    assert!(results.done && results.tests.len() == tests);
    for test in &results.tests {
        assert!(matches!(test.verdict, Some(Verdict::Passed | Verdict::Error)), "{test:#?}");
        assert_eq!(test.attempts.iter().filter(|attempt| attempt.last).count(), 1, "{test:#?}");
        assert!(site.orders().iter().filter(|name| **name == test.name).count() <= test.attempts.len(), "{test:#?}");
    }
    results
}
