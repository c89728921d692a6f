//! A conversation as the `input` of OpenAI's Responses API.
//!
//! genai can write this too, but cannot put a cache breakpoint after a tool's result, where Troupe's history ends.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use super::Turn;

/// `turns` must have been through [`super::history::portable`].
///
/// The cache is looked up only at the breakpoints of the request in hand, so each turn keeps its own. The last turn
/// gets none: it never recurs, and writing to the cache costs extra.
pub(super) fn input(system: &str, turns: &[Turn], has_breakpoints: bool) -> Vec<Value> {
    let text_block = |text: &str, recurs: bool| {
        let mut block = json!({"type": "input_text", "text": text});
        if has_breakpoints && recurs {
            block["prompt_cache_breakpoint"] = json!({"mode": "explicit"});
        }
        block
    };
    let mut items = Vec::new();
    if !system.trim().is_empty() {
        items.push(json!({"role": "system", "content": [text_block(system, true)]}));
    }
    for (index, turn) in turns.iter().enumerate() {
        let recurs = index + 1 < turns.len();
        match turn {
            Turn::User { text, image } => {
                let image = image.iter().map(|jpeg| {
                    let url = format!("data:image/jpeg;base64,{}", BASE64_STANDARD.encode(jpeg));
                    json!({"type": "input_image", "detail": "auto", "image_url": url})
                });
                items.push(json!({"role": "user", "content": Vec::from_iter(image.chain([text_block(text, recurs)]))}));
            }
            Turn::Assistant { text, calls } => {
                items.extend((!text.is_empty()).then(|| json!({"role": "assistant", "content": text})));
                items.extend(calls.iter().map(|call| {
                    let arguments = call.arguments.to_string();
                    json!({"type": "function_call", "call_id": call.id, "name": call.name, "arguments": arguments})
                }));
            }
            Turn::Result { call, text, .. } => {
                let output = if has_breakpoints { json!([text_block(text, recurs)]) } else { json!(text) };
                items.push(json!({"type": "function_call_output", "call_id": call, "output": output}));
            }
        }
    }
    items
}
