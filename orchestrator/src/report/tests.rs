//! Tests that hold every report to the same results.

use std::collections::BTreeSet;
use std::io;
use std::time::Duration;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use roxmltree::Document;
use serde_json::{from_value, json};
use troupe_protocol::Verdict::{Cancelled, Error, Failed, Passed, Skipped};
use troupe_protocol::{AttemptResult, BatchResults, Event, Failure, Repair, ThreadState, Verdict};

use super::text::is_hazard;
use super::*;

const AT: &str = "2030-01-01T00:00:00Z";

fn failure(text: &str) -> Failure {
    let failure = json!({
        "message": text, "step": "Click \"Pay\"", "file": "shop.yaml", "line": 9, "expected": "one button",
        "found": text, "url": "http://shop.test/cart", "console_errors": ["boom\n::error::at pay.js"],
        "failed_requests": [{"method": "POST", "url": "/pay", "cause": "500"}], "screenshot": "shots/1.png",
    });
    from_value(failure).unwrap()
}

/// Each unit is a role and its attempts' verdicts. `text` is every name and every cause.
fn batch_saying(text: &str, units: &[(&str, &[Verdict])]) -> BatchResults {
    let (mut specs, mut attempts) = (Vec::new(), Vec::new());
    for (unit, (role, verdicts)) in (0..).zip(units) {
        let test = json!({"id": format!("T{unit}"), "name": text, "suite": text, "file": "shop.yaml", "line": 4,
                          "steps": [], "restart": true});
        specs.push(json!({"role": role, "test": test, "settings": {}}));
        for (n, verdict) in verdicts.iter().enumerate() {
            let thread = format!("t{unit}-{n}").parse().unwrap();
            let mut attempt =
                AttemptResult::without_log(thread, unit, *verdict, (*verdict != Passed).then(|| failure(text)));
            (attempt.last, attempt.needs_restart, attempt.duration_ms) =
                (n + 1 == verdicts.len(), *verdict == Error, 40);
            attempts.push(attempt);
        }
    }
    let spec = from_value(json!({"id": "b", "submitted_at": AT, "options": {}, "units": specs})).unwrap();
    BatchResults::new(&spec, &attempts)
}

fn batch(tests: &[&[Verdict]]) -> BatchResults {
    batch_saying("Pay", &tests.iter().map(|verdicts| ("test", *verdicts)).collect::<Vec<_>>())
}

fn written(write: impl FnOnce(&mut Vec<u8>) -> io::Result<()>) -> String {
    let mut bytes = Vec::new();
    write(&mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

fn summary(results: &BatchResults) -> String {
    written(|out| write_summary(results, Some(Duration::from_millis(2100)), " --store sqlite:x", false, out))
}

fn junit(results: &BatchResults) -> String {
    written(|out| write_junit(results, out))
}

#[test]
fn the_summary_says_all_that_is_known_of_a_failure() {
    let expected = r#"
FAILED Pay [T1] (shop.yaml:4)
  step       Click "Pay"
  at         shop.yaml:9
  expected   one button
  found      Pay
  url        http://shop.test/cart
  console    boom
           | ::error::at pay.js
  request    POST /pay: 500
  screenshot shots/1.png
  thread     t1-2
  more       troupe show t1-2 --store sqlite:x
  needed     1 retry, 1 restart

1 passed, 1 failed (2 tests in 2.1s)
"#;
    assert_eq!(summary(&batch(&[&[Passed], &[Error, Failed, Failed]])), expected);
}

#[test]
fn a_setup_that_fails_five_thousand_tests_is_told_once() {
    let units = [vec![("setup", &[Failed][..])], vec![("test", &[Failed][..]); 5000]].concat();
    let mut results = batch_saying("Shop", &units);
    for test in &mut results.tests {
        test.attempts[0].failure = Some(Failure::new("the suite's setup did not pass"));
    }
    let summary = summary(&results);
    assert!(summary.starts_with("\nFAILED Setup of Shop") && summary.lines().count() < 30, "{summary}");
    assert!(summary.contains("5000 more tests with this cause") && summary.contains("and 4990 more"), "{summary}");

    let progress = Progress::new(5000);
    let lines: Vec<String> = results.tests.iter().map(|test| progress.count(test)).collect();
    assert_eq!(lines.iter().filter(|line| line.contains("did not pass")).count(), 1);
    assert!(lines[4999].ends_with("as for Shop [T1]"), "{}", lines[4999]);
}

#[test]
fn a_cause_keeps_only_what_the_other_rows_do_not_say() {
    let failure = failure("no match");
    for (message, left) in [
        ("Click \"Pay\": no match", ""),
        ("Verify one button: no match", ""),
        ("an interruption left a doubt: Click \"Pay\": no match", "an interruption left a doubt"),
        ("Click \"Buy\": no match", "Click \"Buy\""),
        ("the test timed out", "the test timed out"),
    ] {
        assert_eq!(facts::beyond_the_miss(message, &failure), left);
    }
}

#[test]
fn a_pass_still_shows_its_resumes_repairs_and_the_models_part() {
    let mut results = batch(&[&[Passed]]);
    let attempt = &mut results.tests[0].attempts[0];
    attempt.resumes = 2;
    attempt.repairs.push(Repair { step: "Pay".into(), change: "\"Buy\" became \"Order\"".into() });
    attempt.judged_by_the_model.push("The logo is sharp".into());
    results.usage =
        from_value(json!({"calls": 3, "input_tokens": 90, "output_tokens": 10, "micro_usd": 12_500})).unwrap();
    for report in [summary(&results), junit(&results)] {
        for fact in ["2 resumes", "became", "The logo is sharp (judged by the model)"] {
            assert!(report.contains(fact), "{report}");
        }
    }
    assert!(summary(&results).contains("Model: 3 calls, 100 tokens, $0.0125\n"));
}

#[test]
fn a_night_of_loose_matches_takes_a_few_lines_with_the_most_used_first() {
    let mut results = batch(&[&[Passed][..]; 500]);
    for (place, test) in results.tests.iter_mut().enumerate() {
        let wanted = if place < 20 { format!("Field {place}") } else { "Mail".to_owned() };
        let loose = json!({"step": "Fill it", "line": place + 1, "wanted": wanted, "found": "Mail address"});
        test.attempts[0].loose_matches.push(from_value(loose).unwrap());
    }
    let summary = summary(&results);
    let lines: Vec<&str> = summary.lines().collect();
    let most_used = r#"  shop.yaml:21: Fill it: for "Mail" write "Mail address" (and in 479 more steps)"#;
    assert_eq!(lines[1..3], ["21 loose matches, which --strict refuses:", most_used]);
    assert_eq!((lines[7], lines.len()), ("  and 16 more, which --json, --junit and --html list", 10));
    assert_eq!(junit(&results).matches("Mail address").count(), 500);
}

#[test]
fn only_a_finished_run_with_a_pass_and_no_doubt_exits_zero() {
    let cases: [(&[&[Verdict]], Exit); 8] = [
        (&[&[Passed], &[Skipped]], Exit::Passed),
        (&[&[Failed, Passed]], Exit::Passed),
        (&[&[Failed], &[Error], &[]], Exit::Failed),
        (&[], Exit::BadInput),
        (&[&[Skipped]], Exit::Unjudged),
        (&[&[Passed], &[Error]], Exit::Unjudged),
        (&[&[Passed], &[Cancelled]], Exit::Unjudged),
        (&[&[Passed], &[]], Exit::Unjudged),
    ];
    for (tests, exit) in cases {
        assert_eq!(exit_code(&batch(tests), false), exit, "{tests:?}");
    }
    assert_eq!(exit_code(&batch(&[&[Failed, Passed]]), true), Exit::Failed);
}

#[test]
fn a_failed_teardown_is_a_failure_in_every_report() {
    let results = batch_saying("Shop", &[("setup", &[Passed]), ("test", &[Passed]), ("teardown", &[Failed])]);
    assert_eq!(exit_code(&results, false), Exit::Failed);
    assert!(summary(&results).ends_with("1 passed, 1 teardown failed (1 test in 2.1s)\n"));
    assert!(junit(&results).contains(r#"failures="1""#));
}

#[test]
fn junit_tells_each_kind_of_ending_apart() {
    let xml = junit(&batch(&[&[Error, Passed], &[Failed, Passed], &[Failed, Failed], &[Error], &[Cancelled], &[]]));
    let document = Document::parse(&xml).unwrap();
    let cases: Vec<_> = document.descendants().filter(|node| node.has_tag_name("testcase")).collect();
    let endings = cases.iter().map(|case| {
        let names = case.children().filter(|node| node.is_element()).map(|node| node.tag_name().name());
        names.filter(|name| *name != "system-out").collect::<Vec<_>>().join(" ")
    });
    assert_eq!(
        endings.collect::<Vec<_>>(),
        ["", "flakyFailure", "failure rerunFailure", "error", "skipped", "skipped"]
    );
    assert!(cases.iter().all(|case| case.attribute("file") == Some("shop.yaml")));
    assert!(xml.contains("\n[[ATTACHMENT|shots/1.png]]\n"));
}

#[test]
fn strict_junit_has_only_the_attributes_of_jenkins_schema() {
    let endings: [&[Verdict]; 5] = [&[Error, Failed, Passed], &[Error, Failed, Failed], &[Error], &[Cancelled], &[]];
    let results = batch_saying(r#"" skipped="2""#, &endings.map(|verdicts| ("test", verdicts)));
    let outline = |xml: &str| -> BTreeSet<String> {
        let document = Document::parse(xml).unwrap();
        let attributes = |node: roxmltree::Node| -> Vec<String> {
            node.attributes().map(|attribute| format!("{}/@{}", node.tag_name().name(), attribute.name())).collect()
        };
        document.descendants().flat_map(attributes).collect()
    };
    let (usual, strict) = (outline(&junit(&results)), outline(&written(|out| write_strict_junit(&results, out))));
    let allowed = [
        ("testsuites", "name time tests failures errors"),
        ("testsuite", "name tests failures errors group time skipped timestamp hostname id package file log url"),
        ("testcase", "name time classname group"),
        ("failure error skipped flakyFailure flakyError rerunFailure rerunError", "type message"),
    ];
    for (element, attribute) in strict.iter().filter_map(|path| path.split_once("/@")) {
        let has = |words: &str, word: &str| words.split(' ').any(|each| each == word);
        let is_allowed =
            allowed.iter().any(|(elements, attributes)| has(elements, element) && has(attributes, attribute));
        assert!(is_allowed, "{element}/@{attribute}");
    }
    let reruns = ["flakyError/@time", "flakyFailure/@time", "rerunError/@time", "rerunFailure/@time"];
    let dropped = [&reruns[..], &["testcase/@file", "testsuites/@skipped"]].concat();
    assert_eq!(usual.difference(&strict).collect::<Vec<_>>(), dropped);
    assert_eq!(strict.difference(&usual).collect::<Vec<_>>(), ["testsuite/@file"]);
}

#[test]
fn the_repeated_writes_of_a_setup_that_passed_are_told() {
    let mut results = batch_saying("Shop", &[("setup", &[Error, Passed]), ("test", &[Passed])]);
    let writes =
        json!({"listed": [{"method": "POST", "url": "/users/7\u{1b}", "count": 3, "url_varies": true}], "left_out": 4});
    results.hooks[0].attempts.iter_mut().for_each(|attempt| attempt.writes = from_value(writes.clone()).unwrap());
    for report in [summary(&results), junit(&results), written(|out| write_json(&results, out))] {
        for fact in ["restart: false", "POST /users/7\\u", "(and 2 like it)", "up to 4 more writes"] {
            assert!(report.contains(fact), "{fact} not in {report}");
        }
    }
}

#[test]
fn progress_counts_verdicts_and_names_retries_and_restarts() {
    let progress = Progress::new(10);
    let lines = batch(&[&[Failed], &[Error], &[Passed]]).tests.into_iter().map(|mut test| {
        test.verdict = test.verdict.filter(|verdict| *verdict == Passed);
        console::strip_ansi_codes(&progress.count(&test)).into_owned()
    });
    let expected = [
        "[ 0/10] retry   Pay [T0] (40ms): Pay",
        "[ 0/10] restart Pay [T1] (40ms): Pay",
        "[ 1/10] passed  Pay [T2] (40ms)",
    ];
    assert_eq!(lines.collect::<Vec<_>>(), expected);
}

#[test]
fn a_thread_is_told_step_by_step() {
    let bodies = [
        json!({"kind": "message", "text": "Pay"}),
        json!({"kind": "thought", "text": "Try \u{1b}[2J"}),
        json!({"kind": "action", "tool": "browser", "input": {"do": "reload"}, "origin": "model"}),
        json!({"kind": "resumed", "worker": "w2", "cause": "lease_expired"}),
        json!({"kind": "observation", "action": 2, "content": "no answer"}),
        json!({"kind": "step_ended", "verdict": "failed", "reason": "gave up"}),
        json!({"kind": "verdict", "verdict": "failed"}),
    ];
    let events = bodies.into_iter().enumerate().map(|(seq, mut body)| {
        (body["seq"], body["at"]) = (seq.into(), AT.into());
        from_value(body).unwrap()
    });
    let state = ThreadState::fold(&events.collect::<Vec<Event>>());
    let expected = r"Thread t
  status     error
  events     7
  resumed    by w2 after its lease expired

  1. failed Pay
     thought    Try \u{1b}[2J
     action     Reload (event 2, from the model)
     failed     no answer

Verdict: failed
  step       Pay
  cause      gave up
";
    assert_eq!(written(|out| write_thread(&"t".parse().unwrap(), &state, false, out)), expected);
}

#[test]
fn printable_spells_out_controls_and_leaves_writing_alone() {
    assert_eq!(printable("a\n\u{9b}\u{202e}\0"), r"a\n\u{9b}\u{202e}\u{0}");
    assert_eq!(printable("\"Café\" \\ שלום 👩‍💻"), "\"Café\" \\ שלום 👩‍💻");
}

const AWKWARD: &[&str] = &[
    "\u{1b}[31m",
    "\0",
    "\u{fffe}",
    "\u{ffff}",
    "]]>",
    "😀",
    "<&\"'",
    "\r\n",
    "\u{9b}",
    "\u{202e}",
    "[[ATTACHMENT|x]]",
];

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn reports_agree_and_stay_well_formed_whatever_the_text(
        pieces in vec(select(AWKWARD), 0..6),
        units in vec((select(&["test", "setup"][..]), vec(select(&[Passed, Failed, Error, Cancelled][..]), 0..3)), 0..5),
    ) {
        let units: Vec<_> = units.iter().map(|(role, verdicts)| (*role, verdicts.as_slice())).collect();
        let results = batch_saying(&pieces.concat(), &units);
        let (xml, json) = (junit(&results), written(|out| write_json(&results, out)));
        for report in [&xml, &json, &summary(&results)] {
            prop_assert!(!report.contains(|character| character != '\n' && is_hazard(character)));
        }
        prop_assert_eq!(&serde_json::from_str::<BatchResults>(&json).unwrap(), &results);

        let document = Document::parse(&xml).unwrap();
        let all = |tag: &'static str| document.descendants().filter(move |node| node.has_tag_name(tag));
        let names: std::collections::HashSet<_> = all("testcase").map(|case| case.attribute("name")).collect();
        prop_assert_eq!(names.len(), results.reported().count());
        prop_assert_eq!(all("failure").count() > 0, exit_code(&results, false) == Exit::Failed);
        prop_assert!(!document.descendants().filter_map(|node| node.text()).any(|text| text.contains("[[ATTACHMENT|x")));
    }
}
