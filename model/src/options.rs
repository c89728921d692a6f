//! How a user chooses a model, and what can be wrong with the choice.

use std::fmt;
use std::time::Duration;

use secrecy::SecretString;

use super::Price;

/// How a model is asked to call a tool.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum CallStyle {
    /// With the provider's own tool calls.
    #[default]
    Native,
    /// With JSON that a schema constrains, for models that have no tool calls.
    Json,
}

#[derive(Clone)]
#[non_exhaustive]
pub struct ModelOptions {
    /// `anthropic/…`, `openai/…`, `gemini/…` or `openai-compatible/…`.
    pub name: String,
    /// In place of the provider's own. A final slash and `/v1` are optional.
    pub url: Option<String>,
    /// By default `TROUPE_MODEL_KEY`, or else the provider's usual variable. `openai-compatible` has no such
    /// variable, so that OpenAI's key does not go to another company.
    pub key: Option<SecretString>,
    /// It is not sent to a model that refuses one.
    pub temperature: Option<f64>,
    pub calls: CallStyle,
    /// Whether screenshots are sent. By default they are, unless `url` is set.
    pub vision: Option<bool>,
    /// By default the list price of a well-known model.
    pub price: Option<Price>,
    /// The room for one answer, thinking included. By default 16,384 for a model that is known to think, else 4,096.
    pub max_output_tokens: Option<u32>,
    /// For each try.
    pub timeout: Duration,
    /// How many tries may follow the first.
    pub retries: u32,
    pub max_in_flight: usize,
}

impl ModelOptions {
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            url: None,
            key: None,
            temperature: None,
            calls: CallStyle::default(),
            vision: None,
            price: None,
            max_output_tokens: None,
            timeout: Duration::from_secs(120),
            retries: 4,
            max_in_flight: 8,
        }
    }
}

/// Leaves out the URL, which may hold a password.
impl fmt::Debug for ModelOptions {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("ModelOptions")
            .field("name", &self.name)
            .field("temperature", &self.temperature)
            .field("calls", &self.calls)
            .field("vision", &self.vision)
            .field("price", &self.price)
            .field("max_output_tokens", &self.max_output_tokens)
            .field("timeout", &self.timeout)
            .field("retries", &self.retries)
            .field("max_in_flight", &self.max_in_flight)
            .finish_non_exhaustive()
    }
}

const PROVIDERS: &str = "anthropic, openai, gemini or openai-compatible";

#[derive(Debug, thiserror::Error, PartialEq, Eq)]
#[non_exhaustive]
pub enum ModelSetupError {
    #[error("the model {0:?} is not written as PROVIDER/NAME, where PROVIDER is {PROVIDERS}")]
    BadName(String),
    #[error("{0:?} is not a model provider: use {PROVIDERS}")]
    UnknownProvider(String),
    #[error("the model {0:?} needs the URL of its server: pass --model-url")]
    MissingUrl(String),
    #[error("the model's URL is not valid: {0}")]
    BadUrl(String),
    #[error("the model {model:?} needs a key: set {variable} or TROUPE_MODEL_KEY")]
    MissingKey { model: String, variable: &'static str },
    #[error("the model's key holds a character that cannot be sent in an HTTP header")]
    BadKey,
    #[error("the model's {setting} must be {allowed}")]
    OutOfRange { setting: &'static str, allowed: &'static str },
    #[error("cannot set up an HTTP client for the model: {0}")]
    Client(String),
}
