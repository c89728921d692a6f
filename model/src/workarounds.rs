//! Changes to a request that some servers insist on. Those that a model's name foretells are made from the start,
//! and the others when a server's refusal asks for them.

use std::collections::BTreeSet;

use super::address::Wire;
use super::endpoint::Endpoint;
use super::family::Family;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Workaround {
    /// From GPT-5.6 on, Chat Completions takes no tools.
    UseResponses,
    NoTemperature,
    /// No `tool_choice: required`.
    NoForcedCall,
    NoCacheBreakpoints,
    /// `max_completion_tokens` in place of `max_tokens`.
    MaxCompletionTokens,
    /// Back to `max_tokens`, for Azure's older API versions.
    MaxTokens,
    /// Mistral takes no user's message directly after a tool's.
    AssistantAfterResults,
    /// DeepSeek wants `reasoning_content` in each earlier answer.
    ReasoningContent,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Workarounds(BTreeSet<Workaround>);

impl Workarounds {
    pub fn foreseen(endpoint: &Endpoint) -> Self {
        let family = endpoint.family;
        let needed = [
            (Workaround::NoTemperature, family.refuses_temperature()),
            (Workaround::NoForcedCall, family == Family::DeepSeek),
            (Workaround::NoCacheBreakpoints, !family.caches_at_breakpoints()),
            (Workaround::MaxCompletionTokens, endpoint.is_azure || family.is_openai_reasoning_model()),
            (Workaround::AssistantAfterResults, family == Family::Mistral),
        ];
        Self(needed.into_iter().filter_map(|(workaround, is_needed)| is_needed.then_some(workaround)).collect())
    }

    pub fn has(&self, workaround: Workaround) -> bool {
        self.0.contains(&workaround)
    }

    /// Returns whether it is new.
    pub fn add(&mut self, workaround: Workaround) -> bool {
        self.0.insert(workaround)
    }

    pub fn wire(&self, endpoint: &Endpoint) -> Wire {
        if self.has(Workaround::UseResponses) { Wire::Responses } else { endpoint.wire }
    }

    /// The one that `refusal` asks for, unless it was already in use. Servers share no codes for these, so their
    /// words are all there is to go by.
    pub fn asked_for(&self, refusal: &str, wire: Wire, has_temperature: bool) -> Option<Workaround> {
        let refusal = refusal.to_lowercase();
        let says = |words: &[&str]| words.iter().any(|word| refusal.contains(word));
        let is_unsupported =
            says(&["support", "deprecated", "unrecognized", "unknown", "not permitted", "not allowed"]);
        let is_chat = wire == Wire::Chat;
        let is_about_the_limit = is_chat && is_unsupported && says(&["max_completion_tokens"]);
        let candidates = [
            (Workaround::UseResponses, is_chat && says(&["v1/responses"])),
            (Workaround::NoTemperature, has_temperature && is_unsupported && says(&["temperature"])),
            (Workaround::NoForcedCall, wire != Wire::Anthropic && says(&["tool_choice", "tool choice", "toolchoice"])),
            (Workaround::NoCacheBreakpoints, wire == Wire::Responses && says(&["prompt_cache"])),
            (Workaround::MaxCompletionTokens, is_about_the_limit),
            (Workaround::MaxTokens, is_about_the_limit),
            (Workaround::AssistantAfterResults, is_chat && says(&["'user' after role 'tool'", "roles must alternate"])),
            (Workaround::ReasoningContent, is_chat && says(&["reasoning_content", "reasoning content"])),
        ];
        candidates.into_iter().find(|(it, is_asked)| *is_asked && !self.has(*it)).map(|(it, _)| it)
    }
}
