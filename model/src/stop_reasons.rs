//! Reads from a provider's answer whether the model stopped before it had answered.

use serde_json::Value;

use super::Stop;
use super::address::Wire;

/// Gemini's reasons that mean a filter or a policy. Its others, such as a malformed call, may pass on another turn.
const GEMINI_REFUSALS: [&str; 9] = [
    "SAFETY",
    "RECITATION",
    "LANGUAGE",
    "BLOCKLIST",
    "PROHIBITED_CONTENT",
    "SPII",
    "ESCALATION",
    "PUP_LIMITED_DISABLED",
    "MODEL_ARMOR",
];

pub(super) fn read(body: &Value, wire: Wire) -> Option<Stop> {
    let text = |pointer: &str| body.pointer(pointer).and_then(Value::as_str).filter(|text| !text.is_empty());
    let refused = |why: &str| Some(Stop::Refused(why.to_owned()));
    let filtered = || refused("the provider's content filter stopped it");
    match wire {
        Wire::Anthropic => match text("/stop_reason")? {
            "max_tokens" => Some(Stop::CutOff),
            "model_context_window_exceeded" => Some(Stop::ContextFull),
            "refusal" => refused(
                text("/stop_details/explanation").or(text("/stop_details/category")).unwrap_or("no reason given"),
            ),
            _ => None,
        },
        Wire::Chat => match (text("/choices/0/message/refusal"), text("/choices/0/finish_reason")) {
            (Some(why), _) => refused(why),
            (_, Some("length")) => Some(Stop::CutOff),
            // Mistral's.
            (_, Some("model_length")) => Some(Stop::ContextFull),
            (_, Some("content_filter")) => filtered(),
            _ => None,
        },
        Wire::Responses => {
            let items = body["output"].as_array().into_iter().flatten();
            let mut blocks = items.filter_map(|item| item["content"].as_array()).flatten();
            match (blocks.find_map(|block| block["refusal"].as_str()), text("/incomplete_details/reason")) {
                (Some(why), _) => refused(why),
                (_, Some("max_output_tokens")) => Some(Stop::CutOff),
                (_, Some("content_filter")) => filtered(),
                (_, other) => other.map(|reason| Stop::Other(reason.to_owned())),
            }
        }
        Wire::Gemini => match (text("/promptFeedback/blockReason"), text("/candidates/0/finishReason")) {
            (Some(reason), _) => refused(&format!("the request was blocked for {reason}")),
            (_, Some("MAX_TOKENS")) => Some(Stop::CutOff),
            (_, Some(reason)) if GEMINI_REFUSALS.contains(&reason) => {
                refused(&format!("the answer was blocked for {reason}"))
            }
            _ => None,
        },
    }
}
