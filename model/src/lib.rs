//! Language models: what is asked of one, and the providers that answer.

mod address;
mod call_ids;
mod endpoint;
mod exchange;
mod family;
mod history;
mod incoming;
mod json_style;
mod messages;
mod options;
mod outgoing;
mod prices;
mod provider;
mod responses_input;
mod retry;
mod schema;
mod stop_reasons;
mod workarounds;

pub use exchange::{
    Completion, DEFAULT_OUTPUT_TOKENS, Model, ModelError, Price, Reply, Request, Stop, ToolDefinition, Turn,
};
pub use options::{CallStyle, ModelOptions, ModelSetupError};
pub use prices::PriceError;
pub use provider::ProviderModel;
