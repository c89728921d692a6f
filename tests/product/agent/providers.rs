//! How a step ends when the model stops short, and `doctor`'s call to the model.

use troupe_fixture::{Answer, Asked};
use troupe_protocol::{Usage, Verdict};

use super::script::{LISTED, Stage, competent};
use crate::support::{assert_mentions, failure};

const WITHOUT_BROWSER: [&str; 2] = ["--tools", "files"];

#[test]
fn a_refusal_and_a_cut_off_end_the_step_after_one_call_that_is_counted() {
    let thinker = ["--model", "anthropic/claude-sonnet-5-6"];
    let cases: [(Answer, &[&str], &str); 4] = [
        (Answer::refusal(), &[], "the model openai-compatible/scripted refused to answer: I cannot help with that."),
        (Answer::cut_off(), &thinker, "was cut off at 16384 tokens, thinking included: raise --model-output-tokens"),
        (Answer::cut_off(), &["--model-output-tokens", "700"], "was cut off at 700 tokens"),
        (
            Answer::cut_off(),
            &[thinker[0], thinker[1], "--max-tokens", "16000"],
            "4096 tokens, which is all that the cap",
        ),
    ];
    for (answer, flags, expected) in cases {
        let stage = Stage::new(move |_| answer.clone().tokens(1_000, 100));
        let flags = [flags, &WITHOUT_BROWSER, &["--model-price", "3,15"]].concat();
        let results = stage.run(&["Write a greeting to a file"], &flags).exits(3).results();
        assert_mentions(&failure(&results.tests[0]).message, &[expected]);
        let usage = Usage { calls: 1, input_tokens: 1_000, output_tokens: 100, micro_usd: 4_500 };
        assert_eq!((results.tests[0].verdict, results.usage, stage.model.calls()), (Some(Verdict::Error), usage, 1));
    }
}

#[test]
fn a_judge_that_refuses_is_not_asked_again() {
    let stage = Stage::new(|asked: &Asked| if asked.is_for_the_judge() { Answer::refusal() } else { competent(asked) });
    let results = stage.run(&["Go to /people", LISTED], &[]).exits(3).mentions(&["refused to answer"]).results();
    assert_eq!((results.usage.calls, stage.model.calls()), (2, 2));
}

#[test]
fn doctor_calls_the_model_only_when_asked_and_only_once() {
    for (answer, expected) in [
        (Answer::error(503, "Overloaded"), "status 503: Overloaded"),
        (Answer::text("Two"), "did not call the tool: try --model-calls json"),
    ] {
        let stage = Stage::new(move |_| answer.clone());
        stage.troupe(&["doctor", "--browser", "./absent"]).mentions(&["it was not called"]);
        stage.troupe(&["doctor", "--browser", "./absent", "--call-model"]).mentions(&["FAIL  model", expected]);
        assert_eq!(stage.model.calls(), 1);
    }
}
