//! Claims that the runner evaluates.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Assertion, Look, Qualifiers, Source, Target, WantedEmail, is_default};

/// A claim about the live page, or the workspace.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "check", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Check {
    Visible {
        text: String,
    },
    NotVisible {
        text: String,
    },
    /// As `NotVisible`, but a message that says it may first come and go.
    Gone {
        text: String,
    },
    UrlContains {
        text: String,
    },
    Title {
        text: String,
    },
    Value {
        target: Target,
        value: String,
    },
    /// An element with this role and name is visible.
    Role {
        role: String,
        name: String,
    },
    /// As `the error dialog`, where the target's text describes it and need not be its name. One that is to be visible
    /// must answer to the description; one that is not must have nothing on the page that could be meant. The role
    /// `message` stands for any text, and `alert` for a toast, flash or error message.
    Described {
        target: Target,
        visible: bool,
    },
    /// Exactly `count` visible elements have this role and contain this text, which may be empty.
    Count {
        role: String,
        text: String,
        count: u32,
    },
    /// Exactly `count` visible elements show the target's text, or fit its selector.
    Times {
        target: Target,
        count: u32,
    },
    State {
        target: Target,
        state: ElementState,
    },
    /// The element shows this text and, unless `partly`, no more.
    Text {
        target: Target,
        text: String,
        #[serde(default, skip_serializing_if = "is_default")]
        partly: bool,
    },
    /// A regular expression matches somewhere in the text.
    Pattern {
        source: Source,
        pattern: String,
    },
    /// The message of the last action's `alert`, `confirm` or `prompt` contains this text.
    Dialog {
        text: String,
    },
    /// A file with this name, in which `*` is any text, was downloaded and contains `text`, which may be empty.
    Download {
        name: String,
        text: String,
    },
    /// A file of text with this name was downloaded, and each such file keeps to the rule.
    DownloadContent {
        name: String,
        rule: ContentRule,
    },
    /// Whether one has come since the test began, that the test has not opened.
    Email {
        email: WantedEmail,
        sent: bool,
    },
    /// The page, or a part of it, looks like its baseline.
    Looks {
        look: Look,
    },
    /// Since the test began.
    NoConsoleErrors,
    /// Since the test began.
    NoFailedRequests,
    /// The latest response whose URL contains `url` had this status.
    Response {
        url: String,
        status: u16,
    },
    Sent(crate::SentCheck),
    /// A file in the workspace contains this text.
    File {
        path: String,
        text: String,
    },
    /// The latest output of a tool other than the browser contains this text.
    Output {
        text: String,
    },
    Holds {
        claim: Assertion,
        #[serde(default, skip_serializing_if = "is_default")]
        negated: bool,
    },
    /// The page has the address, text and ticked boxes that it had before the last action. Answering a dialog does not
    /// count as an action.
    Unchanged,
    /// Another check, which is not qualified itself, in a part of the page or with a time limit of its own.
    Qualified {
        inner: Box<Check>,
        qualifiers: Qualifiers,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ElementState {
    Visible,
    Hidden,
    Enabled,
    Disabled,
    Checked,
    Unchecked,
    Focused,
}

/// Of a file of text. Its rows are the lines after the first that are not blank.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ContentRule {
    Lacks(String),
    /// There is a row, and each says this.
    EveryRow(String),
    /// It has this many.
    Rows(String),
}

impl Check {
    /// Without its qualifiers.
    pub fn bare(&self) -> &Self {
        match self {
            Self::Qualified { inner, .. } => inner,
            other => other,
        }
    }

    /// Whether it asserts that something is there. An empty or broken page satisfies the other kind too.
    pub fn is_positive(&self) -> bool {
        if let Self::Holds { claim, .. } = self.bare()
            && claim.holds_for_none()
        {
            return false;
        }
        !matches!(
            self.bare(),
            Self::NotVisible { .. }
                | Self::Gone { .. }
                | Self::Holds { negated: true, .. }
                | Self::Described { visible: false, .. }
                | Self::Count { count: 0, .. }
                | Self::Times { count: 0, .. }
                | Self::Sent(crate::SentCheck { times: Some(0), .. })
                | Self::Email { sent: false, .. }
                | Self::State { state: ElementState::Hidden, .. }
                | Self::NoConsoleErrors
                | Self::NoFailedRequests
                | Self::Unchanged
        )
    }

    pub fn texts_mut(&mut self) -> Vec<&mut String> {
        match self {
            Self::Visible { text }
            | Self::NotVisible { text }
            | Self::Gone { text }
            | Self::UrlContains { text }
            | Self::Title { text }
            | Self::Role { name: text, .. }
            | Self::Count { text, .. }
            | Self::Dialog { text }
            | Self::Output { text }
            | Self::Response { url: text, .. } => vec![text],
            Self::File { path: name, text } | Self::Download { name, text } => vec![name, text],
            Self::DownloadContent {
                name,
                rule: ContentRule::Lacks(text) | ContentRule::EveryRow(text) | ContentRule::Rows(text),
            } => vec![name, text],
            Self::Value { target, value: text } | Self::Text { target, text, .. } => {
                target.texts_mut().chain([text]).collect()
            }
            Self::Times { target, .. } | Self::State { target, .. } | Self::Described { target, .. } => {
                target.texts_mut().collect()
            }
            Self::Sent(check) => check.texts_mut(),
            Self::Looks { look } => look.texts_mut(),
            Self::Pattern { source, pattern } => source.texts_mut().into_iter().chain([pattern]).collect(),
            Self::Email { email, .. } => email.texts_mut(),
            Self::Holds { claim, .. } => claim.texts_mut(),
            Self::Qualified { inner, qualifiers } => {
                inner.texts_mut().into_iter().chain(qualifiers.texts_mut()).collect()
            }
            Self::NoConsoleErrors | Self::NoFailedRequests | Self::Unchanged => Vec::new(),
        }
    }
}

impl fmt::Display for ElementState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Visible => "visible",
            Self::Hidden => "not visible",
            Self::Enabled => "enabled",
            Self::Disabled => "disabled",
            Self::Checked => "checked",
            Self::Unchecked => "not checked",
            Self::Focused => "focused",
        })
    }
}

impl fmt::Display for Check {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Visible { text } => write!(f, "\"{text}\" is visible"),
            Self::NotVisible { text } => write!(f, "\"{text}\" is not visible"),
            Self::Gone { text } => write!(f, "\"{text}\" disappears"),
            Self::UrlContains { text } => write!(f, "the URL contains \"{text}\""),
            Self::Title { text } => write!(f, "the title is \"{text}\""),
            Self::Value { target, value } => write!(f, "{target} has value \"{value}\""),
            Self::Role { role, name } => write!(f, "the \"{name}\" {role} is visible"),
            Self::Described { target: Target { text, role, .. }, visible } => {
                let (role, not) = (role.as_deref().unwrap_or_default(), if *visible { "" } else { "not " });
                write!(f, "the {text} {role} is {not}visible")
            }
            Self::Count { role, text, count } if text.is_empty() => write!(f, "the count of {role} is {count}"),
            Self::Count { role, text, count } => write!(f, "the count of {role} with \"{text}\" is {count}"),
            Self::Times { target, count } => write!(f, "the count of {target} is {count}"),
            Self::State { target, state } => write!(f, "{target} is {state}"),
            Self::Text { target, text, partly: true } => write!(f, "{target} contains \"{text}\""),
            Self::Text { target, text, partly: false } => write!(f, "{target} has text \"{text}\""),
            Self::Pattern { source, pattern } => write!(f, "{source} matches \"{pattern}\""),
            Self::Looks { look } => write!(f, "{look}"),
            Self::Dialog { text } => write!(f, "the dialog says \"{text}\""),
            Self::Download { name, text } if text.is_empty() => write!(f, "\"{name}\" is downloaded"),
            Self::Download { name, text } => write!(f, "the download \"{name}\" contains \"{text}\""),
            Self::DownloadContent { name, rule } => match rule {
                ContentRule::Lacks(text) => write!(f, "the download \"{name}\" does not contain \"{text}\""),
                ContentRule::EveryRow(text) => write!(f, "every row of the download \"{name}\" has \"{text}\""),
                ContentRule::Rows(count) => write!(f, "the download \"{name}\" has \"{count}\" rows"),
            },
            Self::Sent(check) => f.write_str(&check.wording(&|text| format!("\"{text}\""))),
            Self::Email { email, sent } => write!(f, "{} email is sent {email}", if *sent { "an" } else { "no" }),
            Self::NoConsoleErrors => write!(f, "there are no console errors"),
            Self::NoFailedRequests => write!(f, "there are no failed requests"),
            Self::Unchanged => write!(f, "nothing has changed"),
            Self::Response { url, status } => write!(f, "the response from \"{url}\" has status {status}"),
            Self::File { path, text } => write!(f, "the file {path} contains \"{text}\""),
            Self::Holds { claim, negated } => write!(f, "{}{claim}", if *negated { "it is not so that " } else { "" }),
            Self::Qualified { inner, qualifiers } => write!(f, "{inner}{qualifiers}"),
            Self::Output { text } => write!(f, "the tool's output contains \"{text}\""),
        }
    }
}
