//! A conversation in each format, and the reading of poorly formed answers.

use serde_json::json;
use troupe_fixture::{Answer, ScriptedModel, Speaker, Wire};
use troupe_model::{CallStyle, Model, Reply, Turn};
use troupe_protocol::Usage;

use crate::support::*;

#[tokio::test]
async fn every_provider_gets_the_same_conversation_in_either_style_and_gives_the_same_call() {
    let page = Turn::User { text: "Page".to_owned(), image: Some(vec![0xff, 0xd8]) };
    let turns = vec![user("Buy"), user("Now"), said("Both", &["a", "b"]), result("a", "One"), result("b", "Two"), page];
    for (name, style) in NAMES.into_iter().flat_map(|name| [(name, CallStyle::Native), (name, CallStyle::Json)]) {
        let server = clicking();
        let model = model(name, &server, |options| {
            (options.calls, options.temperature, options.vision) = (style, Some(0.5), Some(true));
            options.price = "3,15".parse().ok();
        });
        let reply = model.complete(&request(turns.clone())).await.unwrap();
        assert_eq!(reply.usage, Usage { calls: 1, input_tokens: 100, output_tokens: 10, micro_usd: 450 }, "{name}");
        assert_eq!((reply.calls[0].name.as_str(), &reply.calls[0].arguments), ("click", &json!({"on": 2})));

        let asked = &server.requests()[0];
        let expected = [
            (Speaker::User, "Buy"),
            (Speaker::User, "Now"),
            (Speaker::Assistant, "Both"),
            (Speaker::Assistant, r#"click {"on":1}"#),
            (Speaker::Assistant, r#"click {"on":1}"#),
            (Speaker::Tool, "One"),
            (Speaker::Tool, "Two"),
            (Speaker::User, "Page"),
        ];
        assert_eq!(asked.turns, expected.map(|(speaker, text)| (speaker, text.to_owned())), "{name} {style:?}");
        assert_eq!(Some(asked.model.as_str()), name.split('/').nth(1));
        assert_eq!((asked.temperature, asked.images, asked.last_text()), (Some(0.5), 1, "Page"));
        assert_eq!(asked.tools, ["click", "finish"]);
        assert!(asked.system.starts_with("You test."));
        assert_eq!(asked.system.contains("- finish: Acts."), style == CallStyle::Json);
        assert_eq!(asked.body()["tools"].is_null(), style == CallStyle::Json);
        let header = match asked.wire {
            Wire::Anthropic => "x-api-key",
            Wire::OpenAi | Wire::Responses => "authorization",
            Wire::Gemini => "x-goog-api-key",
        };
        assert_eq!(asked.headers[header].trim_start_matches("Bearer "), KEY);
    }
}

#[tokio::test]
async fn a_history_with_blank_texts_and_another_providers_ids_is_accepted() {
    let long = "x".repeat(60);
    let mut turns = vec![user(""), said(" ", &[]), user("Again")];
    for ids in [["call#click#0", &long], ["same", "same"], ["", "same"]] {
        turns.extend([said("\n", &ids), result(ids[0], ""), result(ids[1], "Done")]);
    }
    let server = clicking();
    for name in NAMES {
        let mut request = request(turns.clone());
        request.system.clear();
        model(name, &server, |_| {}).complete(&request).await.unwrap();
    }
    assert_eq!((server.calls(), server.rejections()), (5, vec![]));
}

#[tokio::test]
async fn an_unpaired_call_is_rejected_and_not_sent_again() {
    for name in NAMES {
        let server = clicking();
        let unpaired = request(vec![user("Buy"), said("", &["a"]), user("Page")]);
        let error = model(name, &server, |_| {}).complete(&unpaired).await.unwrap_err();
        assert!(error.cause.starts_with("status 400") && error.cause.contains("has no result"), "{error}");
        assert_eq!((server.calls(), server.rejections().len()), (1, 1));
    }
}

#[tokio::test]
async fn anthropic_caches_the_system_prompt_and_all_but_the_last_turn() {
    let server = clicking();
    let model = model(ANTHROPIC, &server, |_| {});
    model.complete(&request(vec![user("Buy"), user("Page")])).await.unwrap();
    model.complete(&request(vec![user("Buy"), said("", &["a"]), result("a", "Done"), user("Page")])).await.unwrap();
    for (asked, message) in server.requests().iter().zip([0, 2]) {
        let body = asked.body();
        assert_eq!(body["system"][0]["cache_control"], json!({"type": "ephemeral"}));
        assert_eq!(body["messages"][message]["content"][0]["cache_control"], json!({"type": "ephemeral"}));
        assert_eq!(asked.raw.matches("cache_control").count(), 2);
    }
}

#[tokio::test]
async fn a_thought_signature_goes_back_to_gemini_alone() {
    let server = ScriptedModel::start(|_| Answer::calls(vec![("click", json!({})), ("click", json!({}))]));
    let calls = model(GEMINI, &server, |_| {}).complete(&hello()).await.unwrap().calls;
    assert_eq!(calls[0].signatures, ["signature1"]);
    let results = [result(&calls[0].id, "One"), result(&calls[1].id, "Two")];
    let next = request([[user("Hello"), Turn::Assistant { text: String::new(), calls }], results].concat());
    for name in NAMES {
        model(name, &server, |_| {}).complete(&next).await.unwrap();
        assert_eq!(server.requests().pop().unwrap().raw.contains("signature1"), name == GEMINI);
    }
}

#[tokio::test]
async fn json_style_ties_each_tool_to_its_arguments_and_bounds_the_thought() {
    let server = ScriptedModel::start(|_| Answer::text("```json\n{\"thought\": \"So\", \"tool\": \"finish\"}\n```"));
    let reply = model(COMPATIBLE, &server, |options| options.calls = CallStyle::Json).complete(&hello()).await.unwrap();
    assert_eq!((reply.text.as_str(), reply.calls[0].name.as_str()), ("So", "finish"));
    let expected = json!({
        "thought": {"type": "string", "maxLength": 120},
        "tool": {"const": "click"},
        "arguments": hello().tools[0].parameters,
    });
    assert_eq!(
        server.requests()[0].body()["response_format"]["json_schema"]["schema"]["anyOf"][0]["properties"],
        expected
    );
}

#[tokio::test]
async fn arguments_that_are_not_json_make_a_reply_with_no_call() {
    let call = json!({"id": "a", "type": "function", "function": {"name": "click", "arguments": "{\"on\": "}});
    let usage = json!({"prompt_tokens": 7, "completion_tokens": 3});
    let reply = reply_to_raw(json!({"choices": [{"message": {"tool_calls": [call]}}], "usage": usage}), &hello()).await;
    let usage = Usage { calls: 1, input_tokens: 7, output_tokens: 3, micro_usd: 0 };
    assert_eq!(reply, Reply { text: "click {\"on\": ".to_owned(), calls: vec![], usage });
}

#[tokio::test]
async fn missing_and_repeated_ids_are_replaced_and_missing_usage_is_estimated() {
    let call = |id: Option<&str>| json!({"id": id, "function": {"name": "click", "arguments": ""}});
    let calls = [None, None, Some("call_earlier"), Some("call_twice"), Some("call_twice")].map(call);
    let history =
        request(vec![user(&"word ".repeat(800)), said("", &["call_earlier"]), result("call_earlier", "Done")]);
    let reply = reply_to_raw(json!({"choices": [{"message": {"tool_calls": calls}}]}), &history).await;
    let ids: std::collections::HashSet<_> = reply.calls.iter().map(|call| call.id.as_str()).collect();
    assert!(ids.len() == 5 && ids.contains("call_twice") && !ids.contains("call_earlier"), "{ids:?}");
    assert!((1000..1100).contains(&reply.usage.input_tokens) && reply.usage.output_tokens > 0, "{:?}", reply.usage);
}

#[tokio::test]
async fn a_url_works_with_or_without_a_slash_and_a_version() {
    let server = clicking();
    for (name, end) in NAMES.into_iter().flat_map(|name| ["", "/", "/v1", "/v1/"].map(|end| (name, end))) {
        model(name, &server, |options| options.url = Some(server.url() + end)).complete(&hello()).await.unwrap();
    }
    assert_eq!(server.requests().len(), 20);
}

#[tokio::test]
async fn by_default_screenshots_go_only_to_a_providers_own_url() {
    let server = clicking();
    assert!(model(OPENAI, &server, |options| options.url = None).sees_images());
    let page = request(vec![Turn::User { text: "Page".to_owned(), image: Some(vec![1]) }]);
    let reply = model(OPENAI, &server, |_| {}).complete(&page).await.unwrap();
    assert_eq!((server.requests()[0].images, reply.usage.micro_usd), (0, 350));
}
