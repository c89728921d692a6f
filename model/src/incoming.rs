//! Reads a provider's answer into a reply, however poorly the model or the server formed it.

use genai::chat::ChatResponse;
use serde_json::{Value, json};
use troupe_protocol::{ToolCall, Usage};

use super::address::Wire;
use super::retry::Failure;
use super::{Reply, Request, Stop, Turn, stop_reasons};

const BYTES_PER_TOKEN: usize = 4;
/// About what a screenshot of a laptop's window costs.
const TOKENS_PER_IMAGE: usize = 1200;

pub(super) struct Incoming {
    /// A count of tokens is 0 where the server gave none.
    pub reply: Reply,
    pub stop: Option<Stop>,
    /// How many of the input tokens were written to the provider's cache.
    pub cache_writes: u64,
}

pub(super) fn read(outcome: genai::Result<ChatResponse>, wire: Wire) -> Result<Incoming, Failure> {
    let (body, response) = match outcome {
        Ok(mut response) => (response.captured_raw_body.take().unwrap_or_default(), Some(response)),
        // Its own message quotes the whole request.
        Err(genai::Error::ChatResponseGeneration { response_body, .. }) => (*response_body, None),
        Err(error) => return Err(Failure::from(error)),
    };
    let stop = stop_reasons::read(&body, wire);
    let reply = match wire {
        Wire::Chat => from_choices(&body),
        Wire::Responses => from_output(&body),
        Wire::Anthropic | Wire::Gemini => response.map(|response| from_response(response, wire)),
    };
    let count = |pointer: &str| body.pointer(pointer).and_then(Value::as_u64).unwrap_or(0);
    let reply = match reply {
        Some(reply) => reply,
        // Gemini answers a request that it blocks with no candidate.
        None if stop.is_some() => {
            Reply { usage: tokens(count("/usageMetadata/promptTokenCount"), 0), ..Reply::default() }
        }
        None => return Err(Failure::unreadable(&body.to_string())),
    };
    let cache_writes = match wire {
        Wire::Anthropic => count("/usage/cache_creation_input_tokens"),
        Wire::Chat => count("/usage/prompt_tokens_details/cache_write_tokens"),
        Wire::Responses => count("/usage/input_tokens_details/cache_write_tokens"),
        Wire::Gemini => 0,
    };
    Ok(Incoming { reply, stop, cache_writes })
}

fn from_response(response: ChatResponse, wire: Wire) -> Reply {
    let count = |tokens: Option<i32>| tokens.and_then(|tokens| u64::try_from(tokens).ok()).unwrap_or(0);
    let thinking = response.usage.completion_tokens_details.and_then(|details| details.reasoning_tokens);
    let usage = tokens(count(response.usage.prompt_tokens), count(response.usage.completion_tokens.or(thinking)));
    let text = response.content.texts().join("\n");
    let calls = response.content.into_tool_calls().into_iter().map(|call| ToolCall {
        id: call.call_id,
        name: call.fn_name,
        arguments: call.fn_arguments,
        // Anthropic's belong to thinking blocks, which it refuses once the page before them has changed.
        signatures: call.thought_signatures.filter(|_| wire == Wire::Gemini).unwrap_or_default(),
    });
    reply(text, calls.collect(), usage)
}

/// genai gives up on a call with no id or with broken arguments, and takes a body with no choice for an answer.
fn from_choices(body: &Value) -> Option<Reply> {
    let message = body.pointer("/choices/0/message")?;
    let text = match &message["content"] {
        Value::Array(parts) => parts.iter().filter_map(|part| part["text"].as_str()).collect(),
        Value::String(text) => text.clone(),
        _ => string(&message["refusal"]),
    };
    let calls = message["tool_calls"].as_array().into_iter().flatten().map(|call| ToolCall {
        id: string(&call["id"]),
        name: string(&call["function"]["name"]),
        arguments: call["function"]["arguments"].clone(),
        signatures: Vec::new(),
    });
    let count = |name: &str| body["usage"][name].as_u64().unwrap_or(0);
    Some(reply(text, calls.collect(), tokens(count("prompt_tokens"), count("completion_tokens"))))
}

/// An answer of the Responses API, where genai gives up on broken arguments too.
fn from_output(body: &Value) -> Option<Reply> {
    let items = body["output"].as_array().filter(|_| body["status"] != "failed")?;
    let of_type = |kind: &'static str| items.iter().filter(move |item| item["type"] == kind);
    let blocks = of_type("message").filter_map(|message| message["content"].as_array()).flatten();
    let texts: Vec<_> = blocks.filter_map(|block| block["text"].as_str().or(block["refusal"].as_str())).collect();
    let calls = of_type("function_call").map(|call| ToolCall {
        id: string(&call["call_id"]),
        name: string(&call["name"]),
        arguments: call["arguments"].clone(),
        signatures: Vec::new(),
    });
    let count = |name: &str| body["usage"][name].as_u64().unwrap_or(0);
    Some(reply(texts.join("\n"), calls.collect(), tokens(count("input_tokens"), count("output_tokens"))))
}

fn string(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}

/// One broken call spoils them all, because the others may count on it.
fn reply(text: String, calls: Vec<ToolCall>, usage: Usage) -> Reply {
    let parse = |call: &ToolCall| Some(ToolCall { arguments: arguments(&call.arguments)?, ..call.clone() });
    if let Some(calls) = calls.iter().map(parse).collect() {
        return Reply { text, calls, usage };
    }
    let raw = calls.iter().map(|call| match &call.arguments {
        Value::String(raw) => format!("{} {raw}", call.name),
        other => format!("{} {other}", call.name),
    });
    let lines: Vec<String> = std::iter::once(text).chain(raw).filter(|line| !line.is_empty()).collect();
    Reply { text: lines.join("\n"), calls: Vec::new(), usage }
}

/// An object, given as such or as its text. Nothing at all is an empty one.
pub(super) fn arguments(given: &Value) -> Option<Value> {
    match given {
        Value::Null => Some(json!({})),
        Value::String(text) if text.trim().is_empty() => Some(json!({})),
        Value::String(text) => serde_json::from_str(text).ok().filter(Value::is_object),
        other => other.is_object().then(|| other.clone()),
    }
}

fn tokens(input_tokens: u64, output_tokens: u64) -> Usage {
    Usage { calls: 1, input_tokens, output_tokens, micro_usd: 0 }
}

/// Without this, a cap on tokens would never stop a model whose server does not count them.
pub(super) fn estimate_missing_tokens(reply: &mut Reply, sent: &Request, vision: bool) {
    let said = |text: &str, calls: &[ToolCall]| {
        text.len() + calls.iter().map(|call| call.name.len() + call.arguments.to_string().len()).sum::<usize>()
    };
    if reply.usage.input_tokens == 0 {
        let turns = sent.turns.iter().map(|turn| match turn {
            Turn::User { text, image: Some(_) } if vision => text.len() + TOKENS_PER_IMAGE * BYTES_PER_TOKEN,
            Turn::User { text, .. } | Turn::Result { text, .. } => text.len(),
            Turn::Assistant { text, calls } => said(text, calls),
        });
        let tools = sent.tools.iter().map(|tool| tool.description.len() + tool.parameters.to_string().len());
        reply.usage.input_tokens =
            (sent.system.len() + turns.chain(tools).sum::<usize>()).div_ceil(BYTES_PER_TOKEN) as u64;
    }
    if reply.usage.output_tokens == 0 {
        reply.usage.output_tokens = said(&reply.text, &reply.calls).div_ceil(BYTES_PER_TOKEN) as u64;
    }
}
