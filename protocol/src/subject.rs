//! Values of a page, which a step can compare or remember.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{ResponsePart, Target};

/// A value that is read from the page.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "of", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Subject {
    Title,
    /// To be a text that starts with `/`, its path must be that, with its query and fragment if the text has them.
    Url,
    Path,
    /// With its `?`.
    Query,
    /// With its `#`.
    Fragment,
    /// That the page came with or, right after a step's request, that of its response.
    Status,
    /// The page's markup.
    Html,
    /// Of the latest request that a step sent, and not of the page.
    Response {
        part: ResponsePart,
    },
    /// The value of a cookie, or of an item in storage.
    Stored {
        item: crate::DataItem,
    },
    Text {
        target: Target,
    },
    Value {
        target: Target,
    },
    Attribute {
        target: Target,
        name: String,
    },
    /// Of the visible things that the target fits.
    Count {
        target: Target,
    },
    /// Of a table's column.
    Sum {
        column: String,
    },
    /// Of the visible checkboxes or radio buttons that the target fits, and that are in this state.
    CheckedCount {
        target: Target,
        checked: bool,
    },
    /// The text with the target's number, which for a label such as "Total" lies beside it.
    Number {
        target: Target,
    },
    /// As its row shows it.
    Extreme {
        extreme: Extreme,
    },
    /// What the row with that value has under `column` or, with none, its first text. Rows that tie must agree.
    RowWith {
        extreme: Extreme,
        column: Option<String>,
    },
}

/// The lowest or highest number, amount or date among the rows of a table or list.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Extreme {
    pub highest: bool,
    /// With none, a row's value is the one amount of money in it.
    pub column: Option<String>,
    /// Only the rows that say this count.
    pub among: Option<String>,
}

impl Subject {
    /// Whether it is a number and nothing else, so that it equals a text only as one.
    pub fn is_number(&self) -> bool {
        self.is_count() || matches!(self, Self::Sum { .. } | Self::Status | Self::Number { .. })
    }

    pub fn is_count(&self) -> bool {
        matches!(self, Self::Count { .. } | Self::CheckedCount { .. })
    }

    pub(crate) fn texts_mut(&mut self) -> Vec<&mut String> {
        match self {
            Self::Text { target }
            | Self::Value { target }
            | Self::Count { target }
            | Self::CheckedCount { target, .. }
            | Self::Number { target } => target.texts_mut().collect(),
            Self::Attribute { target, name } => target.texts_mut().chain([name]).collect(),
            Self::Sum { column } => vec![column],
            Self::Response { part } => part.texts_mut(),
            Self::Stored { item } => vec![&mut item.name],
            Self::Extreme { extreme } => extreme.texts_mut().collect(),
            Self::RowWith { extreme, column } => column.iter_mut().chain(extreme.texts_mut()).collect(),
            Self::Title | Self::Url | Self::Path | Self::Query | Self::Fragment | Self::Status | Self::Html => {
                Vec::new()
            }
        }
    }
}

impl Extreme {
    fn texts_mut(&mut self) -> impl Iterator<Item = &mut String> {
        self.column.iter_mut().chain(&mut self.among)
    }
}

impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Title => write!(f, "the title"),
            Self::Url => write!(f, "the URL"),
            Self::Path => write!(f, "the path"),
            Self::Query => write!(f, "the query"),
            Self::Fragment => write!(f, "the fragment"),
            Self::Status => write!(f, "the response status"),
            Self::Html => write!(f, "the HTML"),
            Self::Response { part } => write!(f, "{part}"),
            Self::Stored { item } => write!(f, "{item}"),
            Self::Text { target } => write!(f, "the text of {target}"),
            Self::Value { target } => write!(f, "the value of {target}"),
            Self::Attribute { target, name } => write!(f, "the \"{name}\" attribute of {target}"),
            Self::Count { target } => write!(f, "the count of {target}"),
            Self::Sum { column } => write!(f, "the sum of the \"{column}\" column"),
            Self::CheckedCount { target, checked } => {
                write!(f, "the count of {target} that is {}checked", if *checked { "" } else { "not " })
            }
            Self::Number { target } => write!(f, "the number in {target}"),
            Self::Extreme { extreme } => write!(f, "{extreme}"),
            Self::RowWith { extreme, column: Some(name) } => write!(f, "the \"{name}\" of the row with {extreme}"),
            Self::RowWith { extreme, column: None } => write!(f, "the name of the row with {extreme}"),
        }
    }
}

impl fmt::Display for Extreme {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.highest { "the highest " } else { "the lowest " })?;
        match &self.column {
            Some(column) => write!(f, "\"{column}\"")?,
            None => write!(f, "amount")?,
        }
        self.among.iter().try_for_each(|text| write!(f, " among rows with \"{text}\""))
    }
}
