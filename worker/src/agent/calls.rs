//! Reading the model's calls.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use troupe_browser::{Want, compile_pattern};
use troupe_protocol::{
    Action, BrowserAction, Check, ElementState, Purpose, Source, TabChoice, Target, Thought, ToolCall,
};

use super::Agent;
use super::config::BROWSER;
use super::offer::{define, is_browsers};
use crate::model::ToolDefinition;

// Actions that the runner answers itself.
pub(crate) const FINISH: &str = "finish";
pub(crate) const FAIL: &str = "fail";
pub(crate) const READ_MORE: &str = "read_more";
/// A call that made no sense, in the log so that it has its answer there too.
pub(crate) const REJECTED: &str = "rejected";
/// The screenshot of a visual step.
pub(crate) const LOOK: &str = "look";

const VERDICT: &str = "verdict";
pub(super) const MOST_CHECKS: usize = 10;
const LONGEST_WAIT_SECONDS: f64 = 30.0;

/// What a call asks for.
pub(crate) enum Intent {
    /// Its target, if any, is still to be filled in from the reference.
    Browser(BrowserAction, Option<(u64, Want)>),
    Finish(Vec<Check>),
    /// A tool's, or the runner's, to be logged as it came.
    AsGiven,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Finish {
    pub(crate) checks: Vec<Check>,
}

#[derive(Deserialize)]
pub(crate) struct Judgement {
    pub(crate) agrees: bool,
    #[serde(default)]
    pub(crate) reason: String,
}

impl Finish {
    pub(crate) fn of(action: &Action) -> Self {
        Self::deserialize(&action.input).unwrap_or_default()
    }
}

impl Judgement {
    pub(crate) fn of(thought: &Thought) -> Option<Self> {
        let call = thought.calls.first().filter(|call| thought.purpose == Purpose::Judge && call.name == VERDICT)?;
        Self::deserialize(&call.arguments).ok()
    }

    pub(crate) fn definition() -> ToolDefinition {
        let parameters = json!({"reason": {"type": "string", "maxLength": 300}, "agrees": {"type": "boolean"}});
        define(VERDICT, "Say whether the evidence shows that the step was done.", parameters)
    }
}

pub(crate) fn is_runners(tool: &str) -> bool {
    [FINISH, FAIL, READ_MORE, REJECTED, LOOK].contains(&tool)
}

pub(super) fn is_reserved(name: &str) -> bool {
    // The client takes these for tools that the provider runs itself.
    let providers = ["web_search", "googleSearch", "googleSearchRetrieval", "codeExecution", "urlContext"];
    name == BROWSER || providers.contains(&name) || is_runners(name) || is_browsers(name)
}

impl Agent {
    /// The error is for the model to read.
    pub(crate) fn intent(&self, call: &ToolCall) -> Result<Intent, String> {
        if !self.definitions(None).iter().any(|definition| definition.name == call.name) {
            return Err(format!("there is no tool named {:?}", call.name));
        }
        let given = Arguments(&call.arguments);
        let target = Target::default();
        let on = |action, want| Ok(Intent::Browser(action, Some((given.number("ref")?, want))));
        let plain = |action| Ok(Intent::Browser(action, None));
        match call.name.as_str() {
            "click" => on(BrowserAction::Click { target }, Want::Any),
            "double_click" => on(BrowserAction::DoubleClick { target }, Want::Any),
            "hover" => on(BrowserAction::Hover { target }, Want::Any),
            "fill" => on(BrowserAction::Fill { target, value: given.text("value")? }, Want::Typeable),
            "select" => on(BrowserAction::Select { target, option: given.text("option")? }, Want::Choice),
            "set_checked" => on(
                BrowserAction::SetChecked { target, checked: given.get("checked", Value::as_bool)? },
                Want::Checkable,
            ),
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
                plain(BrowserAction::Remember {
                    name: given.text("name")?,
                    source: Source::Page,
                    pattern: Some(pattern),
                })
            }
            "go_to" => plain(BrowserAction::GoTo { url: given.text("url")? }),
            "go_back" => plain(BrowserAction::GoBack),
            "wait" => plain(BrowserAction::Wait {
                ms: (given.get("seconds", Value::as_f64)?.min(LONGEST_WAIT_SECONDS) * 1000.0) as u64,
            }),
            READ_MORE if given.text("find").is_ok() => Ok(Intent::AsGiven),
            READ_MORE => given.number("part").map(|_| Intent::AsGiven),
            FAIL => given.text("reason").map(|_| Intent::AsGiven),
            FINISH => {
                let listed = given.get("checks", |checks| {
                    checks.as_array().filter(|all| (1..=MOST_CHECKS).contains(&all.len())).cloned()
                });
                let listed = listed.map_err(|_| format!("finish needs 1 to {MOST_CHECKS} checks"))?;
                listed.iter().map(|check| Arguments(check).check()).collect::<Result<_, _>>().map(Intent::Finish)
            }
            _ => Ok(Intent::AsGiven),
        }
    }
}

/// A call's arguments, read leniently: a number may stand for a text, and a text for a number.
#[derive(Clone, Copy)]
pub(super) struct Arguments<'a>(pub(super) &'a Value);

impl Arguments<'_> {
    fn get<T>(self, name: &str, read: impl FnOnce(&Value) -> Option<T>) -> Result<T, String> {
        read(&self.0[name]).ok_or_else(|| format!("`{name}` is missing or of the wrong type"))
    }

    pub(super) fn text(self, name: &str) -> Result<String, String> {
        self.get(name, |value| {
            value.as_str().map(str::to_owned).or_else(|| value.is_number().then(|| value.to_string()))
        })
    }

    /// Models often write a reference as they read it.
    pub(super) fn number(self, name: &str) -> Result<u64, String> {
        self.get(name, |value| value.as_u64().or_else(|| value.as_str()?.trim_matches(['[', ']']).parse().ok()))
    }

    fn check(self) -> Result<Check, String> {
        let (kind, text) = (self.text("kind")?, self.text("quote")?);
        let number = || self.number("number").map(|number| number.min(u16::MAX.into()) as u16);
        Ok(match kind.as_str() {
            "value" => Check::Value { target: Target::named(self.text("of")?), value: text },
            "count" => Check::Count { role: self.text("of")?, text, count: number()?.into() },
            "no_errors" => Check::NoConsoleErrors,
            "download" => Check::Download { name: self.text("of").unwrap_or_else(|_| "*".to_owned()), text },
            // The others would hold of any page.
            _ if !text.chars().any(char::is_alphanumeric) => {
                return Err(format!("a {kind} check needs a quote with a letter or digit"));
            }
            "text" => Check::Visible { text },
            "no_text" => Check::NotVisible { text },
            "url" => Check::UrlContains { text },
            "role" => Check::Role { role: self.text("of")?, name: text },
            "response" => Check::Response { url: text, status: number()? },
            "file" => Check::File { path: self.text("of")?, text },
            "dialog" => Check::Dialog { text },
            "state" => {
                let state =
                    ElementState::deserialize(json!(text)).map_err(|_| format!("there is no state {text:?}"))?;
                Check::State { target: Target::named(self.text("of")?), state }
            }
            "output" => Check::Output { text },
            _ => return Err(format!("there is no check of the kind {kind:?}")),
        })
    }
}
