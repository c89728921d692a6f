//! The functions that the model is offered. A small model calls whatever it is shown, and providers cache only what
//! stays the same, so those that are seldom needed are offered only where the step or the page calls for them.

use serde_json::json;
use troupe_protocol::Step;

use super::Agent;
use super::calls::{CANNOT_TELL, DIRECT_STEP, FAIL, FINISH, MOST_CHECKS, NOTE, READ_MORE, define};
use super::functions::BROWSER_DEFINITIONS;
use super::queries::only_looks;
use super::words::begins_a_word;
use crate::model::ToolDefinition;
use crate::thread::Thread;

/// What decides which functions a step is offered.
pub(super) struct Situation<'a> {
    pub(super) state: &'a Thread,
    pub(super) step: &'a Step,
    /// The page, in parts.
    pub(super) outline: &'a [String],
}

/// All that an expected result can need.
const LOOKING: [&str; 5] = [DIRECT_STEP, "wait", READ_MORE, "scroll_to", "remember"];
/// The argument of `finish` for checks that have no direct form.
pub(super) const TOOL_CHECKS: &str = "tool_checks";

impl Situation<'_> {
    fn calls_for(&self, name: &str) -> bool {
        let step = self.step.message.text.to_lowercase();
        let says = |words: &[&str]| words.iter().any(|word| step.contains(word));
        let shows = |mark: &str| self.outline.iter().any(|part| part.contains(mark));
        match name {
            READ_MORE => self.outline.len() > 1,
            "right_click" => says(&["right-click", "right click", "context menu"]),
            "type_keys" => says(&["code", "key by key", "${totp."]) || begins_a_word(&step, "pin"),
            "drag" => {
                says(&["drag", "order of", "reorder"])
                    || begins_a_word(&step, "move")
                    || ["draggable)", "draggable;"].into_iter().any(shows)
            }
            "upload" => !self.state.files.is_empty(),
            "scroll_to" => says(&["scroll"]) || shows("may draw more as it is scrolled"),
            "answer_dialog" => shows("\nWaiting for an answer: "),
            "switch_tab" | "close_tab" => shows("\nOther tabs: "),
            "remember" => self.state.reading_of(self.step).remembers.is_some(),
            _ => true,
        }
    }
}

/// With no situation, all that it can ever call.
pub(super) fn definitions(agent: &Agent, situation: Option<&Situation>) -> Vec<ToolDefinition> {
    let fits = |name: &str| situation.is_none_or(|situation| situation.calls_for(name));
    let is_looking = situation.is_some_and(|situation| only_looks(situation.state, situation.step));
    let is_offered = |name: &str| agent.browser && fits(name) && (!is_looking || LOOKING.contains(&name));
    let mut all: Vec<_> = BROWSER_DEFINITIONS.iter().filter(|function| is_offered(&function.name)).cloned().collect();
    if let Some((upload, situation)) = all.iter_mut().find(|function| function.name == "upload").zip(situation) {
        let paths: Vec<&str> = situation.state.files.keys().map(String::as_str).take(50).collect();
        upload.description += &format!(" There are: {}.", paths.join(", "));
    }
    all.retain(|function| agent.tool(&function.name).is_none());
    for function in &mut all {
        function.parameters["properties"][NOTE] = json!({"type": "string"});
    }
    all.extend(agent.tools.iter().map(|tool| ToolDefinition {
        name: tool.name().to_owned(),
        description: tool.description().to_owned(),
        parameters: tool.parameters(),
    }));
    let reason = json!({"reason": {"type": "string"}});
    all.push(finish(agent));
    all.push(define(FAIL, "End the step as failed: the application does not do what it says.", reason.clone()));
    let cannot_tell = "End the step with no verdict: it is unclear, or you cannot see or check what it is about.";
    all.extend(agent.tool(CANNOT_TELL).is_none().then(|| define(CANNOT_TELL, cannot_tell, reason)));
    all
}

fn finish(agent: &Agent) -> ToolDefinition {
    let text = json!({"type": "string"});
    let list = |items| json!({"type": "array", "items": items, "maxItems": MOST_CHECKS});
    let properties = json!({"kind": {"type": "string", "enum": ["file", "output"]}, "quote": text, "of": text});
    let of_tools = list(json!({"type": "object", "properties": properties, "required": ["kind", "quote"]}));
    let kinds = "file: the workspace file `of` contains the quote; output: the last tool output contains the quote";
    let purpose = "End the step, with checks that show its result.";
    if !agent.browser {
        return define(FINISH, &format!("{purpose} Kinds: {kinds}."), json!({"checks": of_tools}));
    }
    let mut finish = define(FINISH, &format!("{purpose} Each is a `Verify` step."), json!({"checks": list(text)}));
    if !agent.tools.is_empty() {
        finish.description += &format!(" Kinds of {TOOL_CHECKS}: {kinds}.");
        finish.parameters["properties"][TOOL_CHECKS] = of_tools;
    }
    finish
}
