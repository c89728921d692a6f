//! Mocks, the clock and the place outlive a worker, and no write is doubled or leaks past its mock.

use serde_json::json;
use troupe_protocol::Verdict;

use super::stage::{Stage, assert_resumed_in_place, verdicts};
use super::victim::{Point, die_at};
use crate::mocks::{SHOP, serve_shop};
use crate::support::{assert_mentions, failure};
use crate::time_and_place::DESK;

#[test]
fn killed_at_each_step_a_test_sends_its_one_real_write_and_never_the_mocked_one() {
    let stage = Stage::new();
    stage.project.write("added.txt", "Added");
    let steps = |test: usize| {
        [
            r#"Mock POST /cart-* with the file "added.txt""#,
            &format!("Go to /shop-{test}"),
            r#"Click "Add""#,
            "Stop mocking POST /cart-*",
            r#"Click "Add""#,
            r#"Verify a POST to /cart-* was sent twice with {"count": 2} within 1 second"#,
        ]
        .map(str::to_owned)
    };
    // Each step has run and is not in the log, so those before it are what the next worker has.
    let mut points: Vec<Point> = (0..5).map(Point::unobserved).collect();
    points.push(Point::before_step(5));
    serve_shop(&stage.site);
    for test in 0..points.len() {
        stage.site.page(&format!("/shop-{test}"), &SHOP.replace("/api/cart", &format!("/cart-{test}")));
        stage.site.page(&format!("/cart-{test}"), "real");
    }
    let batch = stage.submit((0..points.len()).map(|test| json!({"steps": steps(test), "restart": false})).collect());
    die_at(&stage, &batch, &points);
    for (place, test) in stage.finish(&batch).iter().enumerate() {
        assert_eq!(stage.site.count(&format!("POST /cart-{place}")), 1, "{test:#?}");
        assert_eq!(stage.writes(&test.attempts[0].thread_id).len(), 1, "{test:#?}");
        match place {
            // The real write's outcome is unknown, and the test may not restart.
            4 => assert_eq!(verdicts(test), [Verdict::Error], "{test:#?}"),
            _ => assert_resumed_in_place(test),
        }
        assert_eq!(test.attempts[0].mocks[0].uses, 1, "{test:#?}");
    }
}

#[test]
fn time_place_and_an_unused_mock_outlive_the_worker_and_a_timers_mocked_write_stays_in() {
    let stage = Stage::new();
    serve_shop(&stage.site);
    stage.site.page("/desk", DESK);
    stage
        .site
        .page("/timer", "<p>Open</p><script>setTimeout(() => fetch('/api/cart', {method: 'POST'}), 900)</script>");
    let time_and_place = [
        "Set the clock to 2031-03-14 09:00",
        "Set the position to 1.5, 2.5",
        "Go to /desk",
        "Advance the clock by 2 hours",
        "Set the colour scheme to dark",
        "Go offline",
    ];
    let still = [
        r#"Verify "Local 2031-03-14 hour 11" is visible"#,
        r#"Verify "Night" is visible"#,
        "Advance the clock by 30 minutes",
        r#"Verify "Expired" is visible"#,
        r#"Click "Locate""#,
        r#"Verify "At 1.5 by 2.5" is visible"#,
    ];
    let timer = [
        "Mock POST /api/cart with status 204",
        "Go to /timer",
        "Verify a POST to /api/cart was sent",
        "Stop all mocks",
    ];
    let tests: [(&[&str], &[&str]); 3] = [
        (&time_and_place, &still),
        (&timer, &["Wait 1.5 seconds"]),
        (
            &["Go to /shop", r#"Verify "Got 200 real" is visible"#, "Mock GET /api/price with status 500"],
            &["Wait 1 ms"],
        ),
    ];
    let batch =
        stage.submit(tests.iter().map(|(before, after)| json!({"steps": ([*before, *after].concat())})).collect());
    die_at(&stage, &batch, &tests.map(|(before, _)| Point::before_step(before.len())));
    let results = stage.finish(&batch);
    results[..2].iter().for_each(assert_resumed_in_place);
    assert_eq!(stage.site.count("POST /api/cart"), 0);
    assert_eq!(results[2].verdict, Some(Verdict::Failed), "{:#?}", results[2]);
    assert_mentions(&failure(&results[2]).message, &["a mock was never used"]);
}
