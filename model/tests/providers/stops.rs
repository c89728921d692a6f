//! Answers that stop short: refusals and cut-offs.

use serde_json::{Value, json};
use troupe_fixture::{Answer, ScriptedModel};
use troupe_model::{CallStyle, Completion, Model, Stop};

use crate::support::*;

async fn completion_of(name: &str, style: CallStyle, answer: Answer) -> Completion {
    let server = ScriptedModel::start(move |_| answer.clone());
    let completion = model(name, &server, |options| options.calls = style).complete_or_stop(&hello()).await.unwrap();
    assert_eq!(server.calls(), 1, "{name}");
    completion
}

async fn completion_of_raw(name: &str, body: Value) -> Completion {
    completion_of(name, CallStyle::Native, Answer::raw(body.to_string())).await
}

#[tokio::test]
async fn a_refusal_and_a_cut_off_take_one_call_whose_tokens_count() {
    for (name, style) in NAMES.into_iter().flat_map(|name| [(name, CallStyle::Native), (name, CallStyle::Json)]) {
        let why = if name == GEMINI { "the answer was blocked for SAFETY" } else { "I cannot help with that." };
        for (answer, stop) in [(Answer::refusal(), Stop::Refused(why.to_owned())), (Answer::cut_off(), Stop::CutOff)] {
            let completion = completion_of(name, style, answer.tokens(70, 500)).await;
            assert_eq!((completion.stop, completion.reply.usage.tokens()), (Some(stop), 570), "{name} {style:?}");
        }
    }
}

#[tokio::test]
async fn a_call_that_was_cut_off_is_not_made() {
    let content = json!([{"type": "tool_use", "id": "toolu_000001", "name": "click", "input": {}}]);
    let completion = completion_of_raw(ANTHROPIC, json!({"content": content, "stop_reason": "max_tokens"})).await;
    assert_eq!((completion.stop, completion.reply.calls), (Some(Stop::CutOff), vec![]));
}

#[tokio::test]
async fn a_whole_call_in_json_stands_although_blanks_ran_on_after_it() {
    let choice = json!({"message": {"content": "{\"tool\": \"finish\"}\n\n\n"}, "finish_reason": "length"});
    let answer = Answer::raw(json!({"choices": [choice]}).to_string());
    let completion = completion_of(COMPATIBLE, CallStyle::Json, answer).await;
    assert_eq!((completion.stop, completion.reply.calls[0].name.as_str()), (None, "finish"));
}

#[tokio::test]
async fn filters_and_a_full_context_are_named() {
    let incomplete = |reason| json!({"status": "incomplete", "incomplete_details": {"reason": reason}, "output": []});
    let quoting_the_key = json!({"choices": [{"message": {"refusal": format!("Not\nfor {KEY}")}}]});
    for (name, body, expected) in [
        (GEMINI, json!({"promptFeedback": {"blockReason": "OTHER"}}), "the request was blocked for OTHER"),
        (OPENAI, json!({"choices": [{"message": {}, "finish_reason": "content_filter"}]}), "content filter"),
        (OPENAI, quoting_the_key, "refused to answer: Not for ***"),
        (RESPONSES, incomplete("content_filter"), "content filter"),
        (RESPONSES, incomplete("reasoning_deadline_exceeded"), "reasoning_deadline_exceeded"),
        (ANTHROPIC, json!({"content": [], "stop_reason": "model_context_window_exceeded"}), "ran out of context"),
    ] {
        let shown = completion_of_raw(name, body).await.stop.unwrap().to_string();
        assert!(shown.contains(expected), "{shown}");
    }
}
