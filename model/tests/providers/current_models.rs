//! What the providers' newest models need.

use serde_json::{Value, json};
use troupe_fixture::{Answer, Asked, ScriptedModel, Wire};
use troupe_model::{CallStyle, Model, ModelOptions, Request, Turn};

use crate::support::*;

const CLAUDE: &str = "anthropic/claude-sonnet-5-6";
const GPT: &str = "openai/gpt-6-sol";

/// The one request that it took to get an answer.
async fn sent(name: &str, request: &Request, change: impl FnOnce(&mut ModelOptions)) -> Asked {
    let server = clicking();
    model(name, &server, change).complete(request).await.unwrap();
    assert_eq!(server.calls(), 1, "{name}: {:?}", server.rejections());
    server.requests().remove(0)
}

fn through_responses(options: &mut ModelOptions) {
    options.url.as_mut().unwrap().push_str("/v1/responses");
}

fn with_schema(parameters: Value) -> Request {
    let mut request = hello();
    request.tools[0].parameters = parameters;
    request
}

#[tokio::test]
async fn a_model_that_refuses_a_temperature_is_sent_none() {
    let warm = |options: &mut ModelOptions| options.temperature = Some(0.5);
    for name in [CLAUDE, "anthropic/claude-opus-4-7", "openai/gpt-5-mini", "openai/o3"] {
        assert_eq!(sent(name, &hello(), warm).await.temperature, None);
        assert_eq!(model(name, &clicking(), warm).temperature(), None);
    }
}

#[tokio::test]
async fn openai_caches_up_to_every_turn_that_recurs() {
    let body = sent(GPT, &second_turn(), through_responses).await.body();
    let is_marked = |item: &Value| item.to_string().contains("prompt_cache_breakpoint");
    let marked: Vec<_> = body["input"].as_array().unwrap().iter().map(is_marked).collect();
    // The system prompt, the step, the call, its result and the page.
    assert_eq!(marked, [true, true, false, true, false]);
    assert_eq!((&body["prompt_cache_options"], &body["store"]), (&json!({"mode": "explicit"}), &json!(false)));
    assert_eq!((&body["tools"][0]["strict"], &body["tool_choice"]), (&json!(false), &json!("required")));
}

#[tokio::test]
async fn chat_completions_keeps_its_own_caching() {
    let asked = sent(GPT, &hello(), |options| options.calls = CallStyle::Json).await;
    assert_eq!((asked.wire, asked.raw.contains("prompt_cache")), (Wire::OpenAi, false));
}

#[tokio::test]
async fn a_token_that_is_written_to_the_cache_costs_a_quarter_more() {
    let usage = json!({"input_tokens": 100, "cache_creation_input_tokens": 400, "output_tokens": 10});
    let server = ScriptedModel::start(move |_| Answer::raw(json!({"content": [], "usage": usage}).to_string()));
    let usage = model(CLAUDE, &server, |_| {}).complete(&hello()).await.unwrap().usage;
    assert_eq!((usage.input_tokens, usage.micro_usd), (500, 600 * 2 + 10 * 10));
}

#[tokio::test]
async fn claudes_thinking_is_not_sent_back() {
    let server = clicking();
    let model = model(CLAUDE, &server, |_| {});
    let reply = model.complete(&hello()).await.unwrap();
    let done = result(&reply.calls[0].id, "Done");
    let turns = vec![user("Rewritten"), Turn::Assistant { text: reply.text, calls: reply.calls }, done];
    model.complete(&request(turns)).await.unwrap();
    assert!(!server.requests()[1].raw.contains("thinking"));
}

#[tokio::test]
async fn a_later_gemini_takes_calls_that_it_did_not_sign() {
    let body = sent("gemini/gemini-4-neon", &second_turn(), |_| {}).await.body();
    assert_eq!(body["contents"][1]["parts"][0]["thoughtSignature"], "skip_thought_signature_validator");
}

#[tokio::test]
async fn anthropic_reads_a_limit_in_the_description() {
    let ids = json!({"type": "array", "items": {"type": "integer"}, "maxItems": 3});
    let request = with_schema(json!({"type": "object", "properties": {"ids": ids}}));
    for (style, schema) in [
        (CallStyle::Native, "/tools/0/input_schema"),
        (CallStyle::Json, "/output_config/format/schema/properties/arguments/anyOf/0"),
    ] {
        let body = sent(CLAUDE, &request, |options| options.calls = style).await.body();
        let expected = json!({"type": "array", "items": {"type": "integer"}, "description": r#"{"maxItems":3}"#});
        assert_eq!(body.pointer(schema).unwrap()["properties"]["ids"], expected);
    }
}

#[tokio::test]
async fn arguments_that_anthropic_cannot_enforce_come_as_text() {
    let schema = json!({"type": "object", "properties": {"on": {"$ref": "#/$defs/n"}}, "$defs": {"n": {}}});
    let server = ScriptedModel::start(|_| Answer::call("click", json!(r#"{"on": 2}"#)));
    let model = model(CLAUDE, &server, |options| options.calls = CallStyle::Json);
    assert_eq!(model.complete(&with_schema(schema)).await.unwrap().calls[0].arguments, json!({"on": 2}));
    let body = server.requests()[0].body();
    assert_eq!(body["output_config"]["format"]["schema"]["properties"]["arguments"]["type"], "string");
}

#[tokio::test]
async fn a_choice_at_the_root_of_a_tools_schema_is_described() {
    let request = with_schema(json!({"oneOf": [{"required": ["on"]}]}));
    let expected = json!({"type": "object", "properties": {}, "description": r#"{"oneOf":[{"required":["on"]}]}"#});
    assert_eq!(sent(CLAUDE, &request, |_| {}).await.body()["tools"][0]["input_schema"], expected);
    assert_eq!(sent(GPT, &request, through_responses).await.body()["tools"][0]["parameters"], expected);
}

#[test]
fn a_model_that_thinks_has_more_room_unless_it_is_set() {
    let server = clicking();
    let rooms = [CLAUDE, GPT, GEMINI, OPENAI, COMPATIBLE].map(|name| model(name, &server, |_| {}).max_output_tokens());
    assert_eq!(rooms, [16_384, 16_384, 16_384, 4_096, 4_096]);
    assert_eq!(model(GPT, &server, |options| options.max_output_tokens = Some(900)).max_output_tokens(), 900);
}
