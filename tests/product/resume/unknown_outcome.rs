//! What may have changed the site is never run again, and what follows from not knowing.

use std::net::TcpListener;

use serde_json::{Value, json};
use troupe_fixture::journey;
use troupe_protocol::Verdict::{Error, Passed};
use troupe_protocol::{TestResult, ThreadState};

use super::stage::{Stage, assert_resumed_in_place, verdicts};
use super::victim::{Point, die_at};
use crate::support::{TIME_TO_FAIL, assert_mentions, failure};

const PLACE_ORDER: usize = 9;

fn order_then(name: &str, restart: bool, then: &[&str]) -> Value {
    let mut steps = journey(name)[..=PLACE_ORDER].to_vec();
    steps.extend(then.iter().map(ToString::to_string));
    json!({"name": name, "steps": steps, "restart": restart})
}

/// The steps of the first attempt whose outcome was unknown.
fn unknown_steps(stage: &Stage, test: &TestResult) -> Vec<String> {
    let steps = ThreadState::fold(&stage.log(&test.attempts[0].thread_id)).steps.into_iter();
    let unknown = steps.filter(|step| step.acts().flat_map(|act| &act.observation).any(|seen| seen.outcome_unknown));
    unknown.map(|step| step.message.text).collect()
}

#[test]
fn an_unobserved_order_is_not_sent_again_and_only_a_new_positive_check_passes_it() {
    let stage = Stage::new();
    let tests = json!([
        order_then("Shown", false, &[r#"Click "Orders""#, r#"Verify "Shown" is visible"#]),
        order_then("Old news", false, &[r#"Verify "Delivery details" is visible"#]),
        order_then("Negative", false, &[r#"Click "Orders""#, r#"Verify "Delivery details" is not visible"#]),
        order_then("Restarted", true, &[r#"Verify "Order placed" is visible"#]),
    ]);
    let batch = stage.submit_with(tests, TIME_TO_FAIL);
    die_at(&stage, &batch, &vec![Point::unobserved(PLACE_ORDER); 4]);
    assert_eq!(stage.site.orders().len(), 4);

    let tests = stage.finish(&batch);
    let outcomes: Vec<_> = tests.iter().map(|test| (verdicts(test), stage.orders_of(&test.name))).collect();
    assert_eq!(
        outcomes,
        [(vec![Passed], 1), (vec![Error], 1), (vec![Error], 1), (vec![Error, Passed], 2)],
        "{tests:#?}"
    );
    tests.iter().for_each(|test| assert_eq!(unknown_steps(&stage, test), [r#"Click "Place order""#]));
    tests[1..3].iter().for_each(|test| assert_mentions(&failure(test).message, &["no later check shows it"]));
    assert_mentions(&failure(&tests[3]).message, &["outcome unknown", "no fault of the app", "Order placed"]);
    assert_eq!(tests[3].verdict, Some(Passed), "a restart does not make a test flaky");
}

#[test]
fn input_to_a_page_with_a_websocket_is_never_applied_again() {
    // A socket counts from its creation, so the other end need only listen.
    let (stage, socket) = (Stage::new(), TcpListener::bind("127.0.0.1:0").unwrap());
    for page in ["unobserved", "observed"] {
        let script = format!("<script>const socket = new WebSocket('ws://{}')</script>", socket.local_addr().unwrap());
        // The click lasts until the site has answered, so the kill cannot come first.
        let request = format!("const r = new XMLHttpRequest(); r.open('GET', '/clicked/{page}', false); r.send()");
        let send = format!("{request}; out.textContent = 'Delivered'");
        stage.site.page(&format!("/{page}"), &format!(r#"{script}<button onclick="{send}">Send</button><p id=out>"#));
    }
    let test = |page| {
        let steps = [&format!("Go to /{page}"), r#"Click "Send""#, r#"Verify "Delivered" is visible"#];
        json!({"steps": steps, "restart": false})
    };
    let batch = stage.submit_with(json!([test("unobserved"), test("observed")]), TIME_TO_FAIL);
    die_at(&stage, &batch, &[Point::unobserved(1), Point::before_step(2)]);
    let tests = stage.finish(&batch);
    assert_eq!(unknown_steps(&stage, &tests[0]), [r#"Click "Send""#]);
    tests.iter().for_each(|test| assert_eq!(verdicts(test), [Error], "{test:#?}"));
    assert_eq!(["GET /clicked/unobserved", "GET /clicked/observed"].map(|request| stage.site.count(request)), [1, 1]);
}

/// A note that is saved `delay` milliseconds after the last key.
fn autosave(stage: &Stage, name: &str, delay: u32, then: &[&str]) -> Value {
    let save = format!("fetch('/saves/{name}', {{method: 'POST'}}).then(() => out.textContent = 'Saved')");
    let debounce = format!("clearTimeout(window.timer); window.timer = setTimeout(() => {save}, {delay})");
    stage.site.page(&format!("/{name}"), &format!(r#"<label>Note <input oninput="{debounce}"></label><p id=out>"#));
    stage.site.page(&format!("/saves/{name}"), "");
    let visit = format!("Go to /{name}");
    let steps = [&[&visit, r#"Fill "Note" with "Milk""#], then].concat();
    json!({"name": name, "steps": steps, "restart": false})
}

#[test]
fn a_debounced_autosave_is_not_sent_twice() {
    let stage = Stage::new();
    // The step that fills must be over before the save, and the pause must outlast a second one.
    let then = [r#"Wait for "Saved""#, "Wait 3 seconds", r#"Verify "Note" has value "Milk""#];
    let tests = json!([autosave(&stage, "answered", 2000, &then), autosave(&stage, "unobserved", 2000, &then)]);
    let batch = stage.submit_with(tests, TIME_TO_FAIL);
    die_at(&stage, &batch, &[Point::before_step(3), Point::unobserved(2)]);
    let tests = stage.finish(&batch);
    assert_resumed_in_place(&tests[0]);
    assert_eq!(verdicts(&tests[1]), [Error], "{tests:#?}");
    assert_eq!(["POST /saves/answered", "POST /saves/unobserved"].map(|request| stage.site.count(request)), [1, 1]);
}

#[test]
fn an_autosave_that_the_rebuilding_swallows_is_not_blamed_on_the_app() {
    let stage = Stage::new();
    let batch = stage.submit_with(json!([autosave(&stage, "note", 200, &[r#"Wait for "Saved""#])]), TIME_TO_FAIL);
    die_at(&stage, &batch, &[Point::first("write", false)]);
    let test = &stage.finish(&batch)[0];
    let outcome = (test.verdict.unwrap(), stage.site.count("POST /saves/note"));
    assert!([(Error, 0), (Passed, 1)].contains(&outcome), "{test:#?}");
}

#[test]
fn a_page_that_cannot_be_rebuilt_restarts_its_test_twice_at_most() {
    let stage = Stage::new();
    stage.site.page("/lottery", "<p>Draw</p><script>document.write(`<button>${Math.random()}</button>`)</script>");
    let batch = stage.submit_with(json!([{"steps": ["Go to /lottery", r#"Verify "Draw" is visible"#]}]), TIME_TO_FAIL);
    (0..3).for_each(|_| die_at(&stage, &batch, &[Point::before_step(1)]));
    let test = &stage.finish(&batch)[0];
    assert_eq!(verdicts(test), [Error; 3], "{test:#?}");
    for attempt in &test.attempts {
        assert_mentions(&attempt.failure.as_ref().unwrap().message, &["could not be rebuilt"]);
    }
}

/// The page sets a timer for a write, and then runs `script`.
fn assert_the_timers_write_is_sent_once(script: &str) {
    let stage = Stage::new();
    let confirm =
        "setTimeout(() => fetch('/confirmed', {method: 'POST'}).then(() => document.body.append('Sent')), 3000)";
    stage.site.page("/timer", &format!("<p>Confirming</p><script>{confirm}; {script}</script>"));
    stage.site.page("/confirmed", "");
    let steps = ["Go to /timer", r#"Wait for "Sent""#, "Wait 3 seconds", r#"Verify "Confirming" is visible"#];
    let batch = stage.submit(json!([{"steps": steps, "restart": false}]));
    die_at(&stage, &batch, &[Point::before_step(2)]);
    assert_resumed_in_place(&stage.finish(&batch)[0]);
    assert_eq!(stage.site.count("POST /confirmed"), 1);
}

#[test]
fn a_write_on_the_pages_own_timer_is_not_sent_twice() {
    assert_the_timers_write_is_sent_once("");
}

#[test]
fn a_timers_write_is_not_sent_twice_though_the_page_was_slow_only_the_first_time() {
    let slow_once = "if (!localStorage.seen) for (const until = Date.now() + 2000; Date.now() < until; );";
    assert_the_timers_write_is_sent_once(&format!("{slow_once} localStorage.seen = 1"));
}

#[test]
fn a_dialog_whose_answer_sent_a_write_is_not_answered_again() {
    let stage = Stage::new();
    stage
        .site
        .page("/ask", r#"<button onclick="confirm('Sure?') && fetch('/status/200', {method: 'POST'})">Pay</button>"#);
    let steps = ["Go to /ask", r#"Click "Pay""#, "Accept the dialog", r#"Verify "Pay" is visible"#, "Wait 0.3 seconds"];
    let batch = stage.submit(json!([{"steps": steps, "restart": false}]));
    die_at(&stage, &batch, &[Point::unobserved(2)]);
    assert_eq!(verdicts(&stage.finish(&batch)[0]), [Error]);
    assert_eq!(stage.site.count("POST /status/200"), 1);
}
