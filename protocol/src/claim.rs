//! Claims that can be negated: of a value, of an element, of order, and of tables.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Subject, Target};

/// What [`Check::Holds`](crate::Check::Holds) asserts or denies.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "claim", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Assertion {
    /// Denied, it still needs its subject's element to be there.
    Compare {
        subject: Subject,
        relation: Relation,
        to: Operand,
    },
    /// For a selector, it is in the document, seen or not. For a name, it is visible.
    Exists {
        target: Target,
    },
    HasAttribute {
        target: Target,
        name: String,
    },
    /// A tab, option, menu item, link or radio button is the chosen one.
    Selected {
        target: Target,
    },
    Focused {
        target: Target,
    },
    /// A drop-down or list has this option.
    HasOption {
        target: Target,
        option: String,
    },
    /// A drop-down or list holds this option, perhaps among others.
    HasChosen {
        target: Target,
        option: String,
    },
    /// A visible link has this address, as written or in full, and this name unless that is empty.
    Link {
        name: String,
        address: String,
    },
    /// The last action opened an `alert`, `confirm` or `prompt` that no step has answered.
    DialogOpened,
    /// There is such a cookie, or such an item in storage.
    Stored {
        item: crate::DataItem,
    },
    /// Each text is visible, and comes before the next as the page is read.
    Order {
        texts: Vec<String>,
    },
    /// As numbers, amounts or dates if all its cells are those, and else as text. It needs two rows.
    Sorted {
        column: String,
        descending: bool,
    },
    /// There is a row, and each says the text: under that column, or anywhere. With no text, no cell of that column is
    /// empty.
    EveryRow {
        text: String,
        column: Option<String>,
    },
    /// Some row says the text: under that column, or anywhere. Denied, it needs the table to be there.
    SomeRow {
        text: String,
        column: Option<String>,
    },
    /// The first row names columns. With `whole`, the table has exactly the other rows, in that order; without, it has
    /// each of them somewhere. Columns that are not named do not count.
    Table {
        rows: Vec<Vec<String>>,
        whole: bool,
    },
    /// The subject's number is that of `than`, with the number in `by` added or taken away.
    Differs {
        subject: Subject,
        by: String,
        more: bool,
        than: Operand,
    },
    /// As `Sorted`, by the first text of each item of a list or each card.
    ListSorted {
        descending: bool,
    },
    /// All of its text is. Denied, none of it is.
    StruckOut {
        target: Target,
    },
    /// A field is marked so by `aria-invalid`, or fails the browser's own validation.
    Invalid {
        target: Target,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Relation {
    /// As numbers where the subject is a count, a sum or a status.
    Is,
    Contains,
    StartsWith,
    EndsWith,
    /// Among words with spaces between, as a class is.
    HasWord,
    /// These four compare numbers, amounts or dates.
    Greater,
    Less,
    AtLeast,
    AtMost,
    /// Each side has one number, and they are equal: "$24.00" and "24".
    SameNumber,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Operand {
    Text(String),
    Of(Subject),
}

impl Assertion {
    /// Whether it is about a count, and would hold for a count of zero.
    pub(crate) fn holds_for_none(&self) -> bool {
        let digits = |text: &str| text.replace(|c: char| !c.is_ascii_digit(), "");
        match self {
            Self::Compare { subject, relation, to } if subject.is_count() => {
                let may_be_zero = matches!(to, Operand::Of(_)) || *to == Operand::Text("0".to_owned());
                matches!(relation, Relation::Less | Relation::AtMost) || (may_be_zero && *relation != Relation::Greater)
            }
            Self::Differs { subject, by, more: false, than } if subject.is_count() => match than {
                Operand::Text(text) => digits(text) == digits(by),
                Operand::Of(_) => true,
            },
            _ => false,
        }
    }

    pub(crate) fn texts_mut(&mut self) -> Vec<&mut String> {
        match self {
            Self::Compare { subject, to, .. } => subject.texts_mut().into_iter().chain(to.texts_mut()).collect(),
            Self::Differs { subject, by, than, .. } => {
                subject.texts_mut().into_iter().chain([by]).chain(than.texts_mut()).collect()
            }
            Self::Exists { target }
            | Self::Selected { target }
            | Self::Focused { target }
            | Self::StruckOut { target }
            | Self::Invalid { target } => target.texts_mut().collect(),
            Self::HasAttribute { target, name: text }
            | Self::HasOption { target, option: text }
            | Self::HasChosen { target, option: text } => target.texts_mut().chain([text]).collect(),
            Self::Link { name, address } => vec![name, address],
            Self::Stored { item } => vec![&mut item.name],
            Self::DialogOpened | Self::ListSorted { .. } => Vec::new(),
            Self::Order { texts } => texts.iter_mut().collect(),
            Self::Sorted { column, .. } => vec![column],
            Self::EveryRow { text, column } | Self::SomeRow { text, column } => {
                [text].into_iter().chain(column).collect()
            }
            Self::Table { rows, .. } => rows.iter_mut().flatten().collect(),
        }
    }
}

impl Operand {
    fn texts_mut(&mut self) -> Vec<&mut String> {
        match self {
            Self::Text(text) => vec![text],
            Self::Of(subject) => subject.texts_mut(),
        }
    }
}

/// In brief, for messages that have no printer at hand.
impl fmt::Display for Assertion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let under = |column: &Option<String>| column.as_ref().map(|name| format!(" in \"{name}\"")).unwrap_or_default();
        match self {
            Self::Compare { subject, relation, to } => write!(f, "{subject} {relation} {to}"),
            Self::Differs { subject, by, more, than } => {
                write!(f, "{subject} is {by} {} than {than}", if *more { "more" } else { "less" })
            }
            Self::ListSorted { descending } => {
                write!(f, "the list is sorted {}", if *descending { "descending" } else { "ascending" })
            }
            Self::StruckOut { target } => write!(f, "{target} is struck out"),
            Self::Invalid { target } => write!(f, "{target} is invalid"),
            Self::Exists { target } => write!(f, "{target} exists"),
            Self::HasAttribute { target, name } => write!(f, "{target} has the attribute \"{name}\""),
            Self::Selected { target } => write!(f, "{target} is selected"),
            Self::Focused { target } => write!(f, "{target} is focused"),
            Self::HasOption { target, option } => write!(f, "{target} has the option \"{option}\""),
            Self::HasChosen { target, option } => write!(f, "\"{option}\" is selected in {target}"),
            Self::Link { name, address } => write!(f, "a link \"{name}\" goes to \"{address}\""),
            Self::DialogOpened => write!(f, "an alert is open"),
            Self::Stored { item } => write!(f, "{item} exists"),
            Self::Order { texts } => write!(f, "\"{}\"", texts.join("\" appears before \"")),
            Self::Sorted { column, descending } => {
                write!(f, "the \"{column}\" column is sorted {}", if *descending { "descending" } else { "ascending" })
            }
            Self::EveryRow { text, column } => write!(f, "every row has \"{text}\"{}", under(column)),
            Self::SomeRow { text, column } => write!(f, "some row has \"{text}\"{}", under(column)),
            Self::Table { rows, .. } => write!(f, "the table has the {} rows given", rows.len().saturating_sub(1)),
        }
    }
}

impl fmt::Display for Operand {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => write!(f, "\"{text}\""),
            Self::Of(subject) => write!(f, "{subject}"),
        }
    }
}

impl fmt::Display for Relation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Is => "is",
            Self::Contains => "contains",
            Self::StartsWith => "starts with",
            Self::EndsWith => "ends with",
            Self::HasWord => "has the word",
            Self::Greater => "is greater than",
            Self::Less => "is less than",
            Self::AtLeast => "is at least",
            Self::AtMost => "is at most",
            Self::SameNumber => "is the same number as",
        })
    }
}
