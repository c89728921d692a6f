//! What passes an open-ended step, and what does not.

use serde_json::{Value, json};
use troupe_fixture::{Answer, Asked, Quirks, Wire};
use troupe_protocol::Verdict;

use super::script::{DELETE_BOB, LISTED, Stage, click, competent, finish, history, in_turn, verdict};
use crate::support::{TIME_TO_FAIL, assert_mentions, failure};

/// Asks for Bob to be deleted from a site that deletes nobody.
#[track_caller]
fn assert_no_pass(script: impl Fn(&Asked) -> Answer + Send + Sync + 'static, verdict: Verdict, why: &str) -> Stage {
    let stage = Stage::new(script);
    stage.site.set(Quirks { broken_delete: true, ..Quirks::default() });
    let code = if verdict == Verdict::Failed { 1 } else { 3 };
    let test = stage.run(&DELETE_BOB, &["--step-timeout", TIME_TO_FAIL]).exits(code).results().tests.remove(0);
    assert_eq!((test.verdict, stage.recordings()), (Some(verdict), None));
    assert_mentions(&failure(&test).message, &[why]);
    stage
}

fn clicks_then(answer: Answer) -> impl Fn(&Asked) -> Answer + Send + Sync {
    in_turn(vec![Answer::call("click", json!({"ref": 2})), answer])
}

#[test]
fn each_format_and_call_style_carries_a_step_to_a_pass() {
    for (name, wire) in [
        ("anthropic/claude-sonnet-4", Wire::Anthropic),
        ("openai/gpt-4o", Wire::OpenAi),
        ("gemini/gemini-3", Wire::Gemini),
    ] {
        for style in ["native", "json"] {
            let stage = Stage::new(competent);
            stage.run(&DELETE_BOB, &["--model", name, "--model-calls", style, "--model-vision", "true"]).exits(0);
            let seen: Vec<_> = stage.model.requests().iter().map(|asked| (asked.wire, asked.images)).collect();
            assert_eq!(seen, [(wire, 1), (wire, 1), (wire, 0)], "{name} in {style} style");
            assert_eq!(stage.site.count("POST /people/delete"), 1);
        }
    }
}

#[test]
fn a_model_that_only_says_passed_passes_nothing() {
    let stage = assert_no_pass(|_| Answer::text("passed"), Verdict::Error, "no usable answer");
    assert_eq!(stage.model.calls(), 3);
}

#[test]
fn malformed_calls_go_back_to_the_model_three_times_at_most() {
    let moves = vec![
        Answer::call("finish", json!({"checks": []})),
        Answer::call("pass", json!({})),
        Answer::call("click", json!({"ref": "Bob"})),
    ];
    let stage = assert_no_pass(in_turn(moves), Verdict::Error, "`ref`");
    assert_eq!(stage.model.calls(), 3);
    assert_mentions(&history(&stage.moves()[2]), &["1 to 10 checks", "no tool named \"pass\""]);
}

#[test]
fn a_model_that_quotes_absent_text_passes_nothing() {
    let stage = assert_no_pass(clicks_then(finish("text", "Bob was deleted")), Verdict::Failed, "no such text");
    assert!(!stage.model.requests().iter().any(Asked::is_for_the_judge));
}

#[test]
fn a_model_that_clicks_a_missing_element_passes_nothing() {
    let stage = assert_no_pass(|_| Answer::call("click", json!({"ref": 99})), Verdict::Error, "no element [99]");
    assert_eq!(stage.site.count("POST /people/delete"), 0);
}

#[test]
fn a_check_that_held_before_the_action_passes_nothing() {
    assert_no_pass(clicks_then(finish("text", "People")), Verdict::Failed, "held before");
}

#[test]
fn dismissing_a_banner_does_not_make_an_old_check_new() {
    let stage = Stage::new(|asked| match asked.page().contains("uses cookies") || asked.is_for_the_judge() {
        true => competent(asked),
        false => finish("text", "Alice"),
    });
    stage.site.set(Quirks { cookie_banner: true, ..Quirks::default() });
    stage.run(&DELETE_BOB, &[]).exits(1).mentions(&["held before"]);
}

#[test]
fn resuming_does_not_make_an_old_check_new() {
    let stage = Stage::new(clicks_then(finish("text", "Alice")));
    let (url, [open, delete]) = (stage.site.url(), DELETE_BOB);
    let start =
        ["start", "--thread", "t", "--base-url", &url, "--message", open, "--message", delete, "--max-steps", "2"];
    stage.troupe(&start).exits(3);
    stage.troupe(&["resume", "t"]).exits(1).mentions(&["held before"]);
}

#[test]
fn a_count_or_a_response_that_held_before_the_action_passes_nothing() {
    for check in [
        json!({"kind": "count", "of": "row", "quote": "", "number": 3}),
        json!({"kind": "response", "quote": "/people", "number": 200}),
    ] {
        let offer = Answer::call("finish", json!({"checks": [check]}));
        assert_no_pass(clicks_then(offer), Verdict::Failed, "held before");
    }
}

#[test]
fn a_server_error_passes_only_with_a_check_that_expects_it() {
    let expected = json!({"checks": [{"kind": "response", "quote": "/error", "number": 500}]});
    for (offer, code) in [(finish("text", "Something went wrong"), 1), (Answer::call("finish", expected), 0)] {
        let stage = Stage::new(in_turn(vec![Answer::call("click", json!({"ref": 4})), offer]));
        stage.site.set(Quirks { broken_register: true, ..Quirks::default() });
        let finished = stage.run(&["Go to /register", "Submit it and see what comes"], &[]).exits(code);
        assert_eq!(finished.stderr.contains("an error page, HTTP 500"), code == 1, "{finished}");
    }
}

#[test]
fn an_instruction_is_not_passed_by_doing_nothing() {
    assert_no_pass(in_turn(vec![finish("text", "Alice")]), Verdict::Failed, "nothing has been done");
}

#[test]
fn a_loop_is_ended() {
    let stage = assert_no_pass(|asked| click(asked, "Bob", "Delete"), Verdict::Error, "loop");
    assert_eq!(stage.model.calls(), 3);
}

#[test]
fn an_outage_is_an_error_and_no_failure() {
    assert_no_pass(|_| Answer::status(503).retry_after(0), Verdict::Error, "503");
}

#[test]
fn checks_that_hold_pass_nothing_if_the_judge_disagrees() {
    let stage = Stage::new(|asked| if asked.is_for_the_judge() { verdict(false) } else { finish("text", "Alice") });
    stage.run(&["Go to /people", LISTED], &[]).exits(1).mentions(&["do not show it", "so it seems to me"]);
    assert_mentions(&history(&stage.moves()[1]), &["did not accept", "so it seems to me"]);
    assert_eq!(stage.recordings(), None);
}

#[test]
fn a_judge_that_gives_no_verdict_passes_nothing() {
    let stage = Stage::new(|asked| if asked.is_for_the_judge() { Answer::text("yes") } else { competent(asked) });
    stage.run(&["Go to /people", LISTED], &[]).exits(3).mentions(&["no verdict"]);
    assert_eq!(stage.model.calls(), 4);
}

#[test]
fn every_kind_of_check_is_evaluated_and_the_judge_sees_only_the_step_the_page_and_the_evidence() {
    let checks = json!([
        {"kind": "text", "quote": "New account"},
        {"kind": "no_text", "quote": "Wrong"},
        {"kind": "url", "quote": "/register"},
        {"kind": "value", "of": "Name", "quote": "Grace"},
        {"kind": "role", "of": "button", "quote": "Register"},
        {"kind": "count", "of": "button", "quote": "", "number": 1},
        {"kind": "response", "quote": "/register", "number": 200},
    ]);
    let stage = Stage::new(in_turn(vec![Answer::call("finish", json!({"checks": checks}))]));
    let steps = ["Go to /register", r#"Fill "Name" with "Grace""#, "Confirm that the form is ready"];
    let results = stage.run(&steps, &[]).exits(0).results();
    assert_eq!(results.tests[0].attempts[0].recording[0].checks.len(), 7);

    let judge = stage.model.requests().pop().unwrap();
    assert_mentions(judge.last_text(), &["the form is ready", "has value \"Grace\"", "status 200", "<page>"]);
    assert!(judge.turns.len() == 1 && !judge.raw.contains("Go to"), "{judge:#?}");
}

fn visual_suite(stage: &Stage) -> Value {
    let steps = json!(["Go to /people", {"step": "The table looks tidy", "visual": true}]);
    json!({"base_url": stage.site.url(), "tests": [{"steps": steps}]})
}

#[test]
fn a_visual_step_is_asked_on_each_run_and_every_report_says_who_judged_it() {
    let stage = Stage::new(|_| verdict(true));
    for run in 1..=2 {
        let finished = stage.run_suite(&visual_suite(&stage), &["--model-vision", "true", "--junit", "j.xml"]).exits(0);
        for report in [&finished.stderr, &finished.stdout, &stage.project.read("j.xml")] {
            assert_mentions(report, &["The table looks tidy", "judged by the model"]);
        }
        assert_eq!(stage.model.requests().iter().map(|asked| asked.images).collect::<Vec<_>>(), vec![1; run]);
    }
    assert_eq!(stage.recordings(), None);
}

#[test]
fn a_visual_step_fails_on_the_models_word_and_needs_a_model_that_sees() {
    let stage = Stage::new(|_| verdict(false));
    stage.run_suite(&visual_suite(&stage), &["--model-vision", "true"]).exits(1).mentions(&["judged by the model"]);
    stage.run_suite(&visual_suite(&stage), &["--model-vision", "false"]).exits(3).mentions(&["sees images"]);
    assert_eq!(stage.model.calls(), 1);
}
