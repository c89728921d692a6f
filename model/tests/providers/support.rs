//! Clients, requests and servers that the tests share.

use serde_json::json;
use troupe_fixture::{Answer, ScriptedModel};
use troupe_model::{Model, ModelOptions, ProviderModel, Reply, Request, ToolDefinition, Turn};
use troupe_protocol::ToolCall;

pub const ANTHROPIC: &str = "anthropic/claude-sonnet-4";
pub const OPENAI: &str = "openai/gpt-4o";
pub const GEMINI: &str = "gemini/gemini-3";
pub const COMPATIBLE: &str = "openai-compatible/qwen-max";
/// It is reached through Responses.
pub const RESPONSES: &str = "openai/gpt-5.4";
pub const NAMES: [&str; 5] = [ANTHROPIC, OPENAI, GEMINI, COMPATIBLE, RESPONSES];
pub const KEY: &str = "sk-made-up-for-tests";

pub fn model(name: &str, server: &ScriptedModel, change: impl FnOnce(&mut ModelOptions)) -> ProviderModel {
    let mut options = ModelOptions::new(name);
    let path = if name == RESPONSES { "/v1/responses" } else { "" };
    (options.url, options.key) = (Some(server.url() + path), Some(KEY.into()));
    change(&mut options);
    ProviderModel::new(options).unwrap()
}

pub fn user(text: &str) -> Turn {
    Turn::User { text: text.to_owned(), image: None }
}

pub fn said(text: &str, ids: &[&str]) -> Turn {
    let call = |id: &&str| ToolCall {
        id: id.to_string(),
        name: "click".into(),
        arguments: json!({"on": 1}),
        signatures: vec![],
    };
    Turn::Assistant { text: text.to_owned(), calls: ids.iter().map(call).collect() }
}

pub fn result(id: &str, text: &str) -> Turn {
    Turn::Result { call: id.to_owned(), name: "click".to_owned(), text: text.to_owned() }
}

pub fn request(turns: Vec<Turn>) -> Request {
    let parameters = json!({"type": "object", "properties": {"on": {"type": "integer"}}});
    let tool =
        |name: &str| ToolDefinition { name: name.into(), description: "Acts.".into(), parameters: parameters.clone() };
    Request::new("You test.", turns, vec![tool("click"), tool("finish")], 500)
}

pub fn hello() -> Request {
    request(vec![user("Hello")])
}

pub fn clicking() -> ScriptedModel {
    ScriptedModel::start(|_| Answer::call("click", json!({"on": 2})))
}

pub async fn reply_to_raw(body: serde_json::Value, request: &Request) -> Reply {
    let server = ScriptedModel::start(move |_| Answer::raw(body.to_string()));
    model(COMPATIBLE, &server, |_| {}).complete(request).await.unwrap()
}

/// A call and its result, and then the page, as in a step's second request.
pub fn second_turn() -> Request {
    request(vec![user("Buy"), said("", &["a"]), result("a", "Done"), user("Page")])
}
