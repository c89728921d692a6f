//! Mends a conversation so that every provider accepts it, whichever model it began with.

use serde_json::json;
use troupe_protocol::ToolCall;

use super::Turn;
use super::call_ids::{SentIds, is_plain};

/// Stands for a text that must be there but is blank, which Anthropic and Gemini refuse.
const BLANK: &str = "(empty)";
const LONGEST_NAME: usize = 64;

/// `turns` with valid ids and names, no blank text and no empty answer, and with images only if `vision`.
pub(super) fn portable(turns: &[Turn], vision: bool) -> Vec<Turn> {
    let mut ids = SentIds::default();
    let mend = |turn: &Turn| match turn {
        Turn::User { text, image } => {
            let image = image.as_ref().filter(|image| vision && !image.is_empty()).cloned();
            Some(Turn::User { text: or_blank(text).to_owned(), image })
        }
        Turn::Assistant { text, calls } => {
            let calls = Vec::from_iter(calls.iter().map(|call| ToolCall {
                id: ids.call(&call.id),
                name: valid_name(&call.name),
                arguments: if call.arguments.is_object() { call.arguments.clone() } else { json!({}) },
                signatures: call.signatures.clone(),
            }));
            let text = if text.trim().is_empty() { String::new() } else { text.clone() };
            (!text.is_empty() || !calls.is_empty()).then_some(Turn::Assistant { text, calls })
        }
        Turn::Result { call, name, text } => {
            Some(Turn::Result { call: ids.result(call), name: valid_name(name), text: or_blank(text).to_owned() })
        }
    };
    turns.iter().filter_map(mend).collect()
}

/// Puts a short answer between each result and a user's turn that follows it.
pub(super) fn with_answers_after_results(turns: Vec<Turn>) -> Vec<Turn> {
    let mut mended = Vec::new();
    for turn in turns {
        if matches!((mended.last(), &turn), (Some(Turn::Result { .. }), Turn::User { .. })) {
            mended.push(Turn::Assistant { text: "Noted.".to_owned(), calls: Vec::new() });
        }
        mended.push(turn);
    }
    mended
}

fn or_blank(text: &str) -> &str {
    if text.trim().is_empty() { BLANK } else { text }
}

/// A name that a model made up must not get every later request refused.
fn valid_name(name: &str) -> String {
    let plain = |character| if is_plain(character) { character } else { '_' };
    or_blank(name).chars().map(plain).take(LONGEST_NAME).collect()
}
