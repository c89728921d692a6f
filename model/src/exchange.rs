//! One call to a model, in Troupe's own terms, so that no provider's types reach the log.

use std::fmt;

use async_trait::async_trait;
use serde_json::Value;
use troupe_protocol::{ToolCall, Usage};

const TOKENS_AN_IMAGE: u64 = 1_600;
/// The room for an answer of a model that does not think first.
pub const DEFAULT_OUTPUT_TOKENS: u32 = 4_096;

#[derive(Clone, Debug, PartialEq)]
pub struct ToolDefinition {
    pub name: String,
    pub description: String,
    /// The JSON Schema of an object.
    pub parameters: Value,
}

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Turn {
    /// `image` is a JPEG.
    User {
        text: String,
        image: Option<Vec<u8>>,
    },
    Assistant {
        text: String,
        calls: Vec<ToolCall>,
    },
    /// One follows each call, in order, before any other turn.
    Result {
        call: String,
        name: String,
        text: String,
    },
}

/// All but the last turn recur unchanged in the next request, and are worth caching.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Request {
    pub system: String,
    /// They begin with a user's turn. Several of those may follow one another, or a result.
    pub turns: Vec<Turn>,
    /// Never empty. The model is to answer with a call to one of them.
    pub tools: Vec<ToolDefinition>,
    pub max_output_tokens: u32,
}

impl Request {
    pub fn new(
        system: impl Into<String>,
        turns: Vec<Turn>,
        tools: Vec<ToolDefinition>,
        max_output_tokens: u32,
    ) -> Self {
        Self { system: system.into(), turns, tools, max_output_tokens }
    }

    /// The most that it can count for: two bytes a token, where usual text has about four.
    pub fn most_input_tokens(&self) -> u64 {
        let turns = self.turns.iter().map(|turn| match turn {
            Turn::User { text, image } => text.len() as u64 + image.as_ref().map_or(0, |_| 2 * TOKENS_AN_IMAGE),
            Turn::Assistant { text, calls } => {
                calls.iter().fold(text.len(), |sum, call| sum + call.arguments.to_string().len() + 64) as u64
            }
            Turn::Result { text, .. } => text.len() as u64 + 64,
        });
        let tools = self.tools.iter().map(|tool| (tool.description.len() + tool.parameters.to_string().len()) as u64);
        turns.chain(tools).fold(self.system.len() as u64, u64::saturating_add) / 2
    }
}

/// Whatever the model said, malformed or not: a reply that is no call has none in `calls`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Reply {
    pub text: String,
    pub calls: Vec<ToolCall>,
    pub usage: Usage,
}

/// Why a model stopped before it had answered. The same request would most likely end the same way.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stop {
    /// By the model or by its provider's filter, for this reason.
    Refused(String),
    /// It used up the request's `max_output_tokens`.
    CutOff,
    /// The request and the answer together filled the model's context window.
    ContextFull,
    /// In the provider's own word.
    Other(String),
}

impl fmt::Display for Stop {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Refused(why) => write!(formatter, "refused to answer: {why}"),
            Self::CutOff => formatter.write_str("was cut off"),
            Self::ContextFull => formatter.write_str("ran out of context"),
            Self::Other(why) => write!(formatter, "stopped before it had answered: {why}"),
        }
    }
}

/// A reply, and whether it is whole. One that is not has no calls, but its tokens are paid for.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Completion {
    pub reply: Reply,
    pub stop: Option<Stop>,
}

impl Completion {
    pub fn new(mut reply: Reply, stop: Option<Stop>) -> Self {
        if stop.is_some() {
            reply.calls.clear();
        }
        Self { reply, stop }
    }
}

/// In US dollars for a million tokens.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Price {
    pub input: f64,
    pub output: f64,
}

impl Price {
    pub fn micro_usd(&self, input_tokens: u64, output_tokens: u64) -> u64 {
        (input_tokens as f64 * self.input + output_tokens as f64 * self.output).ceil() as u64
    }
}

/// The provider gave no answer, even after retries. Never a fault of the app under test.
#[derive(Debug, thiserror::Error)]
#[error("the model {model} gave no answer: {cause}")]
pub struct ModelError {
    pub model: String,
    pub cause: String,
}

#[async_trait]
pub trait Model: Send + Sync {
    /// As `provider/name`.
    fn name(&self) -> &str;

    fn temperature(&self) -> Option<f64> {
        None
    }

    fn sees_images(&self) -> bool {
        false
    }

    fn price(&self) -> Option<Price> {
        None
    }

    /// The room to give each answer, thinking included.
    fn max_output_tokens(&self) -> u32 {
        DEFAULT_OUTPUT_TOKENS
    }

    async fn complete(&self, request: &Request) -> Result<Reply, ModelError>;

    /// What Troupe calls. Override it if the model can tell a refusal or a cut-off from an answer.
    async fn complete_or_stop(&self, request: &Request) -> Result<Completion, ModelError> {
        Ok(Completion::new(self.complete(request).await?, None))
    }
}
