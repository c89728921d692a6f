//! The functions through which the model works the browser.

use std::sync::LazyLock;

use serde_json::json;
use troupe_protocol::Action;

use super::calls::{DIRECT_STEP, READ_MORE, define, is_runners};
use crate::model::ToolDefinition;

/// Whether a user's tool cannot have this name.
pub(super) fn is_reserved(name: &str) -> bool {
    // The client takes these for tools that the provider runs itself.
    let providers = ["web_search", "googleSearch", "googleSearchRetrieval", "codeExecution", "urlContext"];
    name == Action::BROWSER || providers.contains(&name) || is_runners(name) || is_browsers(name)
}

fn is_browsers(name: &str) -> bool {
    name != DIRECT_STEP && BROWSER_DEFINITIONS.iter().any(|definition| definition.name == name)
}

pub(super) static BROWSER_DEFINITIONS: LazyLock<Vec<ToolDefinition>> = LazyLock::new(browser_definitions);

fn browser_definitions() -> Vec<ToolDefinition> {
    let (reference, text, flag) = (json!({"type": "integer"}), json!({"type": "string"}), json!({"type": "boolean"}));
    vec![
        define(
            DIRECT_STEP,
            "Take one step in the given forms: remember, check, or act by name.",
            json!({"step": text}),
        ),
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
