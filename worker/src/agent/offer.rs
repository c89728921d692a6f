//! The functions that the model is offered. A small model calls whatever it is shown, and providers cache only what
//! stays the same, so those that are seldom needed are offered only where the step or the page calls for them.

use std::sync::LazyLock;

use serde_json::{Value, json};
use troupe_protocol::{BrowserAction, Step, ThreadState};

use super::Agent;
use super::calls::{FAIL, FINISH, MOST_CHECKS, READ_MORE};
use super::next::is_expectation;
use super::words::begins_a_word;
use crate::model::ToolDefinition;
use crate::steps::name_remembered;

/// What decides which functions a step is offered.
pub(crate) struct Situation<'a> {
    pub(super) state: &'a ThreadState,
    pub(super) step: &'a Step,
    /// The page, in parts.
    pub(super) outline: &'a [String],
}

/// All that an expected result can need.
const LOOKING: [&str; 4] = ["wait", READ_MORE, "scroll_to", "remember"];

/// Whether it does more to a page than a person who only looks at it.
pub(crate) fn changes_page(action: &BrowserAction) -> bool {
    action.acts() && !matches!(action, BrowserAction::ScrollTo { .. } | BrowserAction::Scroll { .. })
}

/// Every property is required.
pub(super) fn define(name: &str, description: &str, properties: Value) -> ToolDefinition {
    let required: Vec<&String> = properties.as_object().into_iter().flat_map(|all| all.keys()).collect();
    let parameters = json!({"type": "object", "properties": properties, "required": required});
    ToolDefinition { name: name.to_owned(), description: description.to_owned(), parameters }
}

pub(super) fn is_browsers(name: &str) -> bool {
    BROWSER_DEFINITIONS.iter().any(|definition| definition.name == name)
}

static BROWSER_DEFINITIONS: LazyLock<Vec<ToolDefinition>> = LazyLock::new(browser_definitions);

fn browser_definitions() -> Vec<ToolDefinition> {
    let (reference, text, flag) = (json!({"type": "integer"}), json!({"type": "string"}), json!({"type": "boolean"}));
    vec![
        define("click", "Click a control.", json!({"ref": reference})),
        define("fill", "Replace the text in a field.", json!({"ref": reference, "value": text})),
        define("select", "Choose an option in a drop-down.", json!({"ref": reference, "option": text})),
        define("set_checked", "Tick or clear a checkbox.", json!({"ref": reference, "checked": flag})),
        define("press", "Press a key, such as Enter or Control+A.", json!({"key": text})),
        define("hover", "Move the mouse over a control.", json!({"ref": reference})),
        define("double_click", "Double-click a control.", json!({"ref": reference})),
        define("go_to", "Open a path or URL of the site.", json!({"url": text})),
        define("go_back", "Go back one page.", json!({})),
        define("wait", "Wait for the page to change.", json!({"seconds": {"type": "number"}})),
        define(
            READ_MORE,
            "Read a further part of a long page or, unless `find` is empty, the lines that have it in any part.",
            json!({"part": {"type": "integer"}, "find": text}),
        ),
        define("right_click", "Open a control's context menu.", json!({"ref": reference})),
        define("type_keys", "Type key by key, from this field on.", json!({"ref": reference, "text": text})),
        define("drag", "Drag a control to the place that shows a text.", json!({"ref": reference, "onto": text})),
        define("upload", "Give a workspace file to a field or button.", json!({"ref": reference, "path": text})),
        define("scroll_to", "Scroll a long list until it shows a text.", json!({"text": text})),
        define("answer_dialog", "Answer the dialog. Only a prompt takes text.", json!({"accept": flag, "text": text})),
        define("switch_tab", "Go to another tab.", json!({"title": text})),
        define("close_tab", "Close this tab.", json!({})),
        define(
            "remember",
            "Keep what a regular expression's first group matches in the page's text. The value may differ next time.",
            json!({"name": text, "pattern": text}),
        ),
    ]
}

impl Situation<'_> {
    /// `name` is that of a function, or of a kind of check.
    fn calls_for(&self, name: &str) -> bool {
        let step = self.step.message.text.to_lowercase();
        let says = |words: &[&str]| words.iter().any(|word| step.contains(word));
        let shows = |mark: &str| self.outline.iter().any(|part| part.contains(mark));
        let happened = |what: &str| self.step.acts().any(|act| act.history_has(what));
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
            "remember" => name_remembered(&step).is_some(),
            "state" => says(&["abled", "checked", "ticked", "selected", "grey", "gray", "focus"]),
            "dialog" => says(&["alert", "dialog", "prompt"]) || happened("accepted the alert"),
            "download" => says(&["download", "export"]) || happened("downloaded"),
            "no_errors" => says(&["console"]),
            _ => true,
        }
    }
}

impl Agent {
    /// With no situation, all that it can ever call.
    pub(crate) fn definitions(&self, situation: Option<&Situation>) -> Vec<ToolDefinition> {
        let fits = |name: &str| situation.is_none_or(|situation| situation.calls_for(name));
        let only_looks = situation.is_some_and(|situation| is_expectation(situation.state, situation.step));
        let is_offered = |name: &str| self.browser && fits(name) && (!only_looks || LOOKING.contains(&name));
        let mut all: Vec<_> =
            BROWSER_DEFINITIONS.iter().filter(|function| is_offered(&function.name)).cloned().collect();
        if let Some((upload, situation)) = all.iter_mut().find(|function| function.name == "upload").zip(situation) {
            let paths: Vec<&str> = situation.state.files.keys().map(String::as_str).take(50).collect();
            upload.description += &format!(" There are: {}.", paths.join(", "));
        }
        all.extend(self.tools.iter().map(|tool| ToolDefinition {
            name: tool.name().to_owned(),
            description: tool.description().to_owned(),
            parameters: tool.parameters(),
        }));
        all.push(finish_with(self.check_kinds().into_iter().filter(|(kind, _)| fits(kind))));
        all.push(define(
            FAIL,
            "End the step as failed: the application does not do what it says.",
            json!({"reason": {"type": "string"}}),
        ));
        all
    }

    fn check_kinds(&self) -> Vec<(&'static str, &'static str)> {
        let of_page = [
            ("text", "the quote is visible"),
            ("no_text", "the quote is not visible"),
            ("url", "the URL contains the quote"),
            ("value", "the field labelled `of` holds the quote"),
            ("role", "an element of the role `of` is named the quote"),
            ("count", "exactly `number` elements of the role `of` contain the quote"),
            ("response", "the response whose URL contains the quote had the status `number`"),
            ("state", "the control named `of` is the quote: enabled, disabled, checked, unchecked or focused"),
            ("dialog", "the last action's alert, confirm or prompt said the quote"),
            ("download", "a file named `of` was downloaded, and contains the quote, which may be empty"),
            ("no_errors", "the console has had no errors"),
        ];
        let of_tools = [
            ("file", "the workspace file `of` contains the quote"),
            ("output", "the last tool output contains the quote"),
        ];
        let of_tools = of_tools.into_iter().filter(|_| !self.tools.is_empty());
        of_page.into_iter().filter(|_| self.browser).chain(of_tools).collect()
    }
}

fn finish_with(kinds: impl Iterator<Item = (&'static str, &'static str)>) -> ToolDefinition {
    let (names, meanings): (Vec<_>, Vec<_>) = kinds.map(|(kind, means)| (kind, format!("{kind}: {means}"))).unzip();
    let text = json!({"type": "string"});
    let properties =
        json!({"kind": {"type": "string", "enum": names}, "quote": text, "of": text, "number": {"type": "integer"}});
    let check = json!({"type": "object", "properties": properties, "required": ["kind", "quote"]});
    let description = format!("End the step, with checks that show its result. Kinds: {}.", meanings.join("; "));
    let checks = json!({"type": "array", "items": check, "minItems": 1, "maxItems": MOST_CHECKS});
    define(FINISH, &description, json!({"checks": checks}))
}
