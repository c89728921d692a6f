//! 200 journeys through a Sentinel's failover: `cargo bench --bench failover -- [TESTS]`.

#[path = "../tests/product/resume/failover.rs"]
mod failover;
#[allow(dead_code, reason = "the product tests use the rest")]
#[path = "../tests/product/support.rs"]
mod support;

#[path = "support/arguments.rs"]
mod arguments;

fn main() {
    let Some([tests]) = arguments::numbers([("TESTS", 200)]) else { return };
    let results = failover::run(tests);
    let restarted = results.tests.iter().filter(|test| test.attempts.len() > 1).count();
    println!(
        "{tests} verdicts: {} passed, {} error; {restarted} restarted",
        results.summary.passed, results.summary.error
    );
}
