//! Reading what a call of the model asks for.

use serde_json::Value;
use troupe_browser::Want;
use troupe_protocol::{BrowserAction, Check, Source, TabChoice, Target, ToolCall, compile_pattern};

use super::Agent;
use super::calls::{Arguments, CANNOT_TELL, DIRECT_STEP, FAIL, FINISH, GivingUp, MOST_CHECKS, READ_MORE};
use super::offer::{TOOL_CHECKS, definitions};
use super::written::written_step;

const LONGEST_WAIT_SECONDS: f64 = 30.0;

#[allow(clippy::large_enum_variant, reason = "it lives for one call")]
pub(crate) enum Intent {
    /// Its target, if any, is still to be filled in from the reference.
    Browser(BrowserAction, Option<(u64, Want)>),
    Finish(Vec<Check>),
    GiveUp(GivingUp),
    /// A tool's, or the runner's, to be logged as it came.
    AsGiven,
}

/// The error is for the model to read.
pub(crate) fn intent(agent: &Agent, call: &ToolCall) -> Result<Intent, String> {
    if !definitions(agent, None).iter().any(|definition| definition.name == call.name) {
        return Err(format!("there is no tool named {:?}", call.name));
    }
    let given = Arguments(&call.arguments);
    let target = Target::default();
    let on = |action, want| Ok(Intent::Browser(action, Some((given.number("ref")?, want))));
    let plain = |action| Ok(Intent::Browser(action, None));
    let give_up = |undecided| Ok(Intent::GiveUp(GivingUp { reason: given.text("reason")?, undecided }));
    match call.name.as_str() {
        name if agent.tool(name).is_some() => Ok(Intent::AsGiven),
        DIRECT_STEP => plain(written_step(&given.text("step")?)?),
        "click" => on(BrowserAction::Click { target }, Want::Any),
        "double_click" => on(BrowserAction::DoubleClick { target }, Want::Any),
        "hover" => on(BrowserAction::Hover { target }, Want::Any),
        "fill" => on(BrowserAction::Fill { target, value: given.text("value")? }, Want::Typeable),
        "select" => on(BrowserAction::Select { target, option: given.text("option")? }, Want::Choice),
        "set_checked" => {
            on(BrowserAction::SetChecked { target, checked: given.get("checked", Value::as_bool)? }, Want::Checkable)
        }
        "press" => plain(BrowserAction::Press { key: given.text("key")?, target: None }),
        "right_click" => on(BrowserAction::RightClick { target }, Want::Any),
        "type_keys" => on(BrowserAction::Type { target: Some(target), text: given.text("text")? }, Want::Typeable),
        "drag" => on(BrowserAction::Drag { target, onto: Target::named(given.text("onto")?) }, Want::Any),
        "upload" => on(BrowserAction::Upload { target: None, files: vec![given.text("path")?] }, Want::File),
        "scroll_to" => plain(BrowserAction::ScrollTo { target: Target::named(given.text("text")?) }),
        "answer_dialog" => {
            let accept = given.get("accept", Value::as_bool)?;
            plain(BrowserAction::AnswerDialog {
                accept,
                text: given.text("text").ok().filter(|text| accept && !text.is_empty()),
            })
        }
        "switch_tab" => plain(BrowserAction::SwitchTab { to: TabChoice::Named(given.text("title")?) }),
        "close_tab" => plain(BrowserAction::CloseTab),
        "remember" => {
            let pattern = given.text("pattern").and_then(|pattern| compile_pattern(&pattern).map(|_| pattern))?;
            plain(BrowserAction::Remember { name: given.text("name")?, source: Source::Page, pattern: Some(pattern) })
        }
        "go_to" => plain(BrowserAction::GoTo { url: given.text("url")? }),
        "go_back" => plain(BrowserAction::GoBack),
        "wait" => plain(BrowserAction::Wait {
            ms: (given.get("seconds", Value::as_f64)?.min(LONGEST_WAIT_SECONDS) * 1000.0) as u64,
        }),
        READ_MORE if given.text("find").is_ok() => Ok(Intent::AsGiven),
        READ_MORE => given.number("part").map(|_| Intent::AsGiven),
        FAIL => give_up(false),
        CANNOT_TELL => give_up(true),
        FINISH => {
            let listed = ["checks", TOOL_CHECKS].into_iter().filter_map(|name| call.arguments[name].as_array());
            let checks: Vec<Check> =
                listed.flatten().map(|check| Arguments(check).check()).collect::<Result<_, _>>()?;
            match checks.len() {
                1..=MOST_CHECKS => Ok(Intent::Finish(checks)),
                _ => Err(format!("finish needs 1 to {MOST_CHECKS} checks")),
            }
        }
        _ => Ok(Intent::AsGiven),
    }
}
