//! Turns a request into genai's terms, in the shape that each wire format accepts.

use genai::chat::{self, ChatOptions, ChatRequest, JsonSpec, ToolChoice};
use serde_json::{Value, json};

use super::address::Wire;
use super::endpoint::Endpoint;
use super::messages::MessageFormat;
use super::workarounds::{Workaround, Workarounds};
use super::{Request, ToolDefinition, Turn, history, json_style, responses_input, schema};

/// One try of a call.
pub(super) struct Outgoing<'a> {
    pub request: &'a Request,
    /// In JSON style, the tools that the answer must name one of. The request itself then has none.
    pub json_tools: Option<&'a [ToolDefinition]>,
    pub endpoint: &'a Endpoint,
    pub workarounds: &'a Workarounds,
    pub temperature: Option<f64>,
    pub vision: bool,
}

impl Outgoing<'_> {
    pub fn wire(&self) -> Wire {
        self.workarounds.wire(self.endpoint)
    }

    pub fn build(&self) -> (ChatRequest, ChatOptions) {
        let (wire, has) = (self.wire(), |workaround| self.workarounds.has(workaround));
        let mut turns = history::portable(&self.request.turns, self.vision);
        if wire == Wire::Chat && has(Workaround::AssistantAfterResults) {
            turns = history::with_answers_after_results(turns);
        }
        let mut options = ChatOptions::default().with_capture_raw_body(true);
        options.temperature = self.temperature.filter(|_| !has(Workaround::NoTemperature));
        // Anthropic refuses a forced call whenever the model thinks, and leaves out the text that explains one.
        if self.json_tools.is_none() && wire != Wire::Anthropic && !has(Workaround::NoForcedCall) {
            options = options.with_tool_choice(ToolChoice::Required);
        }

        let mut chat = ChatRequest::default();
        if wire != Wire::Responses {
            let signs_calls = self.endpoint.family.needs_signed_calls();
            let format = MessageFormat { wire, signs_calls, has_reasoning: has(Workaround::ReasoningContent) };
            chat.messages = format.messages(&self.request.system, &turns);
        }
        if !self.request.tools.is_empty() {
            chat = chat.with_tools(self.request.tools.iter().map(|tool| self.tool(tool)));
        }
        let options = match wire {
            Wire::Chat => options.with_extra_body(self.chat_fields()),
            Wire::Responses => options.with_extra_body(self.responses_fields(&turns)),
            Wire::Anthropic | Wire::Gemini => ChatOptions {
                response_format: self.answer_schema().map(|schema| JsonSpec::new("call", schema).into()),
                ..options.with_max_tokens(self.request.max_output_tokens)
            },
        };
        (chat, options)
    }

    fn chat_fields(&self) -> Value {
        let has = |workaround| self.workarounds.has(workaround);
        let is_renamed = has(Workaround::MaxCompletionTokens) && !has(Workaround::MaxTokens);
        let limit = if is_renamed { "max_completion_tokens" } else { "max_tokens" };
        let mut fields = json!({"model": self.endpoint.model, limit: self.request.max_output_tokens});
        if let Some(schema) = self.answer_schema() {
            // genai's own option is always strict, which would make every optional argument required.
            fields["response_format"] =
                json!({"type": "json_schema", "json_schema": {"name": "call", "schema": schema}});
        }
        fields
    }

    fn responses_fields(&self, turns: &[Turn]) -> Value {
        let has_breakpoints = !self.workarounds.has(Workaround::NoCacheBreakpoints);
        let mut fields = json!({
            "model": self.endpoint.azure_deployment().unwrap_or(&self.endpoint.model),
            "input": responses_input::input(&self.request.system, turns, has_breakpoints),
            "max_output_tokens": self.request.max_output_tokens,
        });
        if has_breakpoints {
            fields["prompt_cache_options"] = json!({"mode": "explicit"});
        }
        if let Some(schema) = self.answer_schema() {
            fields["text"] =
                json!({"format": {"type": "json_schema", "name": "call", "schema": schema, "strict": false}});
        }
        fields
    }

    fn answer_schema(&self) -> Option<Value> {
        let tools = self.json_tools?;
        Some(match self.wire() {
            Wire::Chat if !self.is_openai() => json_style::exact_schema(tools),
            Wire::Anthropic => Some(schema::without_limits(&json_style::portable_schema(tools)))
                .filter(schema::is_enforceable)
                .unwrap_or_else(|| json_style::schema_with_arguments_as_text(tools)),
            _ => json_style::portable_schema(tools),
        })
    }

    fn tool(&self, tool: &ToolDefinition) -> chat::Tool {
        let parameters = match self.wire() {
            Wire::Anthropic => schema::without_limits(&schema::with_plain_root(&tool.parameters)),
            _ if self.is_openai() => schema::with_plain_root(&tool.parameters),
            _ => tool.parameters.clone(),
        };
        let mut sent = chat::Tool::new(tool.name.clone()).with_description(&tool.description).with_schema(parameters);
        // Responses is strict unless it is told otherwise, which would make every optional argument required.
        sent.strict = (self.wire() == Wire::Responses).then_some(false);
        sent
    }

    /// Whether OpenAI's own rules for schemas hold, and not those of a server that only speaks its format.
    fn is_openai(&self) -> bool {
        let endpoint = self.endpoint;
        match self.wire() {
            Wire::Responses => true,
            Wire::Chat => !endpoint.is_custom || endpoint.is_azure || endpoint.family.is_openai_reasoning_model(),
            Wire::Anthropic | Wire::Gemini => false,
        }
    }
}
