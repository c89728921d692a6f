//! Servers that speak OpenAI's format, each with refusals of its own.

use serde_json::json;
use troupe_fixture::{Answer, Asked, ScriptedModel, Speaker, Wire};
use troupe_model::Model;

use crate::support::*;

type IsRefused = fn(&Asked) -> bool;

fn refusing(message: &'static str, is_refused: IsRefused) -> ScriptedModel {
    ScriptedModel::start(move |asked| match is_refused(asked) {
        true => Answer::error(400, message),
        false => Answer::call("click", json!({"on": 2})),
    })
}

#[tokio::test]
async fn a_refusal_that_names_its_cause_is_met_once_and_then_avoided() {
    let refusals: [(_, IsRefused); 5] = [
        ("No endpoints support the provided 'tool_choice' value", |asked| asked.raw.contains("tool_choice")),
        ("`temperature` is deprecated for this model.", |asked| asked.temperature.is_some()),
        ("'max_tokens' is not supported. Use 'max_completion_tokens'.", |asked| asked.raw.contains("max_tokens")),
        ("Unexpected role 'user' after role 'tool'", |asked| asked.body()["messages"][4]["role"] == "user"),
        ("Use /v1/responses for function tools", |asked| asked.wire == Wire::OpenAi),
    ];
    for (message, is_refused) in refusals {
        let server = refusing(message, is_refused);
        let model = model(COMPATIBLE, &server, |options| (options.temperature, options.retries) = (Some(0.0), 0));
        for _ in 0..2 {
            assert_eq!(model.complete(&second_turn()).await.unwrap().usage.calls, 1);
        }
        assert_eq!(Vec::from_iter(server.requests().iter().map(is_refused)), [true, false, false], "{message}");
    }
}

#[tokio::test]
async fn a_change_that_did_not_help_is_forgotten() {
    let server = refusing("Bad tool_choice", |_| true);
    let model = model(COMPATIBLE, &server, |_| {});
    for _ in 0..2 {
        assert!(model.complete(&hello()).await.unwrap_err().cause.starts_with("status 400: Bad tool_choice"));
    }
    let is_forced = |asked: &Asked| asked.body()["tool_choice"] == "required";
    assert_eq!(Vec::from_iter(server.requests().iter().map(is_forced)), [true, false, true, false]);
}

#[tokio::test]
async fn deepseek_is_not_forced_to_call_and_gets_the_field_that_it_asks_for() {
    let server = clicking();
    model("openai-compatible/deepseek-v4-pro", &server, |_| {}).complete(&second_turn()).await.unwrap();
    let body = server.requests()[0].body();
    assert_eq!((body.get("tool_choice"), &body["messages"][2]["reasoning_content"]), (None, &json!(" ")));
    assert_eq!(server.rejections().len(), 1);
}

#[tokio::test]
async fn mistral_gets_an_answer_between_a_result_and_the_page() {
    let server = clicking();
    model("openai-compatible/mistralai/Devstral-2", &server, |_| {}).complete(&second_turn()).await.unwrap();
    let speakers = Vec::from_iter(server.requests()[0].turns.iter().map(|(speaker, _)| *speaker));
    assert_eq!((&speakers[2..], server.calls()), (&[Speaker::Tool, Speaker::Assistant, Speaker::User][..], 1));
}

#[tokio::test]
async fn a_deployment_on_azure_gets_its_path_its_header_and_its_name_for_the_limit() {
    let server = clicking();
    let url = format!("{}/openai/deployments/ours?api-version=2025-01-01-preview", server.url());
    let on_azure = |name| model(name, &server, |options| options.url = Some(url.clone()));
    on_azure("openai/ours").complete(&hello()).await.unwrap();
    let asked = server.requests().remove(0);
    assert_eq!((asked.path.as_str(), server.calls()), ("/openai/deployments/ours/chat/completions", 1));
    assert_eq!((asked.headers["api-key"].as_str(), &asked.body()["max_completion_tokens"]), (KEY, &json!(500)));
}

#[tokio::test]
async fn a_deployment_that_asks_for_responses_is_named_in_the_body() {
    let server = refusing("Use /v1/responses for function tools", |asked| asked.wire == Wire::OpenAi);
    let url = format!("{}/openai/deployments/ours?api-version=2025-01-01-preview", server.url());
    model("openai/gpt-5.5", &server, |options| options.url = Some(url)).complete(&hello()).await.unwrap();
    let asked = server.requests().remove(1);
    assert_eq!((asked.path.as_str(), asked.model.as_str()), ("/openai/v1/responses", "ours"));
}

#[tokio::test]
async fn a_server_that_knows_only_the_older_limit_gets_that() {
    let server = ScriptedModel::start(|asked| match asked.raw.contains("max_completion_tokens") {
        true => Answer::error(400, "Unrecognized request argument supplied: max_completion_tokens"),
        false => Answer::text("Hello"),
    });
    model("openai/o1", &server, |_| {}).complete(&hello()).await.unwrap();
    assert_eq!(server.requests()[1].body()["max_tokens"], 500);
}
