//! A conversation as genai's messages, for every API but Responses.

use base64::prelude::{BASE64_STANDARD, Engine};
use genai::chat::{self, CacheControl, ChatMessage, ChatRole, ContentPart, ToolResponse};
use serde_json::{Value, json};

use super::Turn;
use super::address::Wire;

/// What Gemini takes as the signature of a call that it did not make.
const FOREIGN_SIGNATURE: &str = "skip_thought_signature_validator";

#[derive(Clone, Copy)]
pub(super) struct MessageFormat {
    pub wire: Wire,
    /// Whether the first call of each answer needs a signature.
    pub signs_calls: bool,
    /// Whether each answer needs a `reasoning_content`.
    pub has_reasoning: bool,
}

impl MessageFormat {
    /// `turns` must have been through [`super::history::portable`].
    pub fn messages(self, system: &str, turns: &[Turn]) -> Vec<ChatMessage> {
        let wire = self.wire;
        let mut turns: Vec<_> = turns.iter().map(|turn| self.parts(turn)).collect();
        if wire == Wire::Anthropic
            && let [.., (_, recurring), _] = turns.as_mut_slice()
            && let Some(part) = recurring.last_mut()
        {
            mark_for_cache(part);
        }

        let mut messages: Vec<ChatMessage> = Vec::new();
        if !system.trim().is_empty() {
            let system = ChatMessage::system(system);
            messages.push(if wire == Wire::Anthropic { system.with_options(CacheControl::Ephemeral) } else { system });
        }
        for (role, parts) in turns {
            // Many servers insist that roles alternate.
            match messages.last_mut().filter(|last| last.role == role) {
                Some(last) => {
                    parts.into_iter().for_each(|part| last.content.push(part));
                    if wire == Wire::Chat && role == ChatRole::User {
                        // A part that genai drops, but that keeps it from running the texts together.
                        last.content.push(ContentPart::from_custom(Value::Null, None));
                    }
                }
                None => messages.push(ChatMessage::new(role, parts)),
            }
        }
        messages
    }

    fn parts(self, turn: &Turn) -> (ChatRole, Vec<ContentPart>) {
        let text_part = |text: &str| match self.wire {
            // As a block of its own, a text looks the same to the cache whatever follows it.
            Wire::Anthropic => ContentPart::from_custom(json!({"type": "text", "text": text}), None),
            _ => ContentPart::from_text(text),
        };
        match turn {
            Turn::User { text, image } => {
                let part = |jpeg| ContentPart::from_binary_base64("image/jpeg", BASE64_STANDARD.encode(jpeg), None);
                (ChatRole::User, image.iter().map(part).chain([text_part(text)]).collect())
            }
            Turn::Assistant { text, calls } => {
                let calls = calls.iter().enumerate().map(|(index, call)| {
                    let lacks_signature = self.signs_calls && index == 0 && call.signatures.is_empty();
                    let signatures =
                        if lacks_signature { vec![FOREIGN_SIGNATURE.to_owned()] } else { call.signatures.clone() };
                    ContentPart::ToolCall(chat::ToolCall {
                        call_id: call.id.clone(),
                        fn_name: call.name.clone(),
                        fn_arguments: call.arguments.clone(),
                        thought_signatures: (self.wire == Wire::Gemini).then_some(signatures),
                    })
                });
                // Thinking is not kept, and DeepSeek refuses an empty string in its place.
                let reasoning = self.has_reasoning.then(|| ContentPart::ReasoningContent(" ".to_owned()));
                let text = (!text.is_empty()).then(|| text_part(text));
                (ChatRole::Assistant, reasoning.into_iter().chain(text).chain(calls).collect())
            }
            Turn::Result { call, name, text } => {
                let result = ToolResponse::new(call.clone(), text.clone()).with_fn_name(name.clone());
                let role = if self.wire == Wire::Anthropic { ChatRole::User } else { ChatRole::Tool };
                (role, vec![ContentPart::ToolResponse(result)])
            }
        }
    }
}

/// genai can only mark the end of a message, which after merging may be the turn that changes.
fn mark_for_cache(part: &mut ContentPart) {
    let mut block = match &*part {
        ContentPart::Custom(text) => text.data.clone(),
        ContentPart::ToolResponse(result) => {
            json!({"type": "tool_result", "content": result.content, "tool_use_id": result.call_id})
        }
        _ => return,
    };
    block["cache_control"] = json!({"type": "ephemeral"});
    *part = ContentPart::from_custom(block, None);
}
