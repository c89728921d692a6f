//! Elements and texts of a page, described so that the description outlives the page.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Subject, is_default};

/// An element, described as a person would.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Target {
    /// Its accessible name, label, placeholder or visible text; for a cell, its column's. Empty for any name.
    pub text: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub by: By,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub role: Option<String>,
    /// Text of the row, list item or card that holds it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub row: Option<String>,
    /// Which of several equal matches, from 1; -1 is the last.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub nth: Option<i32>,
}

/// How a target's text is read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum By {
    #[default]
    Name,
    Css,
    TestId,
}

/// Where a text is read from.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "of", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Source {
    /// All visible text, a line for each block.
    Page,
    Url,
    Title,
    /// What it shows or, if it is a field, holds.
    Text {
        target: Target,
    },
    Value {
        target: Target,
    },
    /// A value that has no variant of its own here, such as a count or a sum.
    Subject {
        subject: Subject,
    },
}

impl Target {
    /// The role, with no text, of what the last [`Find`](crate::BrowserAction::Find) found.
    pub const IT: &str = "it";

    pub fn named(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    pub fn texts_mut(&mut self) -> impl Iterator<Item = &mut String> {
        std::iter::once(&mut self.text).chain(&mut self.row)
    }
}

impl Source {
    pub(crate) fn texts_mut(&mut self) -> Vec<&mut String> {
        match self {
            Self::Text { target } | Self::Value { target } => target.texts_mut().collect(),
            Self::Subject { subject } => subject.texts_mut(),
            Self::Page | Self::Url | Self::Title => Vec::new(),
        }
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.nth {
            Some(-1) => write!(f, "the last ")?,
            Some(nth) => write!(f, "match {nth} of ")?,
            None if self.role.is_some() || self.text.is_empty() => write!(f, "the ")?,
            None => {}
        }
        match (self.by, &self.role) {
            (By::Css, _) => write!(f, "css \"{}\"", self.text)?,
            (By::TestId, _) => write!(f, "test id \"{}\"", self.text)?,
            (By::Name, role) if self.text.is_empty() => write!(f, "{}", role.as_deref().unwrap_or("field"))?,
            (By::Name, Some(role)) => write!(f, "\"{}\" {role}", self.text)?,
            (By::Name, None) => write!(f, "\"{}\"", self.text)?,
        }
        self.row.iter().try_for_each(|row| write!(f, " in the row \"{row}\""))
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Page => write!(f, "the page"),
            Self::Url => write!(f, "the URL"),
            Self::Title => write!(f, "the title"),
            Self::Text { target } => write!(f, "the text of {target}"),
            Self::Value { target } => write!(f, "the value of {target}"),
            Self::Subject { subject } => write!(f, "{subject}"),
        }
    }
}
