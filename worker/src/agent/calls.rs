//! The calls that the runner answers itself, and the arguments of any call.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use troupe_protocol::{Action, Check, ElementState, Purpose, Target, Thought};

use super::written::written_check;
use crate::model::ToolDefinition;

// Actions that the runner answers itself.
pub(crate) const FINISH: &str = "finish";
pub(crate) const FAIL: &str = "fail";
pub(crate) const READ_MORE: &str = "read_more";
/// A call that made no sense, in the log so that it has its answer there too.
pub(crate) const REJECTED: &str = "rejected";
/// The screenshot of a visual step.
pub(crate) const LOOK: &str = "look";

// Functions of the model that are logged as other actions. A user's tool of the same name takes their place.
pub(super) const DIRECT_STEP: &str = "direct_step";
pub(super) const CANNOT_TELL: &str = "cannot_tell";
/// The argument in which the model keeps what it will need later. Its thinking is not sent back to it.
pub(super) const NOTE: &str = "note";

const VERDICT: &str = "verdict";
pub(super) const MOST_CHECKS: usize = 10;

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

/// The input of a [`FAIL`] action.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct GivingUp {
    pub(crate) reason: String,
    /// The model cannot tell, which is no fault of the app.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) undecided: bool,
}

impl GivingUp {
    pub(crate) fn of(action: &Action) -> Self {
        Self::deserialize(&action.input).unwrap_or_default()
    }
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
        let parameters = json!({"reason": {"type": "string", "maxLength": 600}, "agrees": {"type": "boolean"}});
        define(VERDICT, "Say whether the step was done, and whether its checks are fit to be replayed.", parameters)
    }
}

/// Every property is required.
pub(super) fn define(name: &str, description: &str, properties: Value) -> ToolDefinition {
    let required: Vec<&String> = properties.as_object().into_iter().flat_map(|all| all.keys()).collect();
    let parameters = json!({"type": "object", "properties": properties, "required": required});
    ToolDefinition { name: name.to_owned(), description: description.to_owned(), parameters }
}

/// Whether the runner answers it itself, with no tool or page.
pub(crate) fn is_runners(tool: &str) -> bool {
    [FINISH, FAIL, READ_MORE, REJECTED, LOOK].contains(&tool)
}

/// A call's arguments, read leniently: a number may stand for a text, and a text for a number.
#[derive(Clone, Copy)]
pub(super) struct Arguments<'a>(pub(super) &'a Value);

impl Arguments<'_> {
    pub(super) fn get<T>(self, name: &str, read: impl FnOnce(&Value) -> Option<T>) -> Result<T, String> {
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

    /// A direct step, or the fields of a check by its kind.
    pub(super) fn check(self) -> Result<Check, String> {
        if let Some(step) = self.0.as_str() {
            return written_check(step);
        }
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
