//! A user's cookies, local storage and session storage, as steps change and read them.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A name and a value together. Browsers drop a larger cookie.
const LARGEST_COOKIE: usize = 4096;
const LARGEST_ITEM: usize = 100_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum DataArea {
    Cookies,
    Local,
    Session,
}

/// One cookie of the page's host, or one item in the storage of its origin.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct DataItem {
    pub area: DataArea,
    pub name: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "how", rename_all = "snake_case")]
#[non_exhaustive]
pub enum DataChange {
    Set {
        item: DataItem,
        value: String,
    },
    Delete {
        item: DataItem,
    },
    /// The cookies of every host, or the storage of the page's origin.
    Clear {
        area: DataArea,
    },
}

impl DataArea {
    /// What one thing in it is called.
    pub fn item_noun(self) -> &'static str {
        match self {
            Self::Cookies => "cookie",
            Self::Local => "local storage item",
            Self::Session => "session storage item",
        }
    }
}

impl DataChange {
    /// Why no browser would do it. It quotes nothing, since the texts may hold secrets.
    pub fn objection(&self) -> Option<String> {
        let Self::Set { item: DataItem { area, name }, value } = self else { return None };
        let (is_cookie, has) = (*area == DataArea::Cookies, |text: &str, these: &str| {
            text.contains(|c: char| c.is_control() || these.contains(c))
        });
        let largest = if is_cookie { LARGEST_COOKIE } else { LARGEST_ITEM };
        if name.len() + value.len() > largest {
            Some(format!("the {} is over the limit of {largest} bytes", area.item_noun()))
        } else if is_cookie && has(name, ";=") {
            Some("a cookie's name cannot have \";\", \"=\" or a control character".to_owned())
        } else if is_cookie && has(value, ";") {
            Some("a cookie's value cannot have \";\" or a control character".to_owned())
        } else {
            None
        }
    }

    pub(crate) fn texts_mut(&mut self) -> Vec<&mut String> {
        match self {
            Self::Set { item, value } => vec![&mut item.name, value],
            Self::Delete { item } => vec![&mut item.name],
            Self::Clear { .. } => Vec::new(),
        }
    }
}

impl fmt::Display for DataItem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the {} \"{}\"", self.area.item_noun(), self.name)
    }
}

impl fmt::Display for DataChange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Set { item, value } => write!(f, "Set {item} to \"{value}\""),
            Self::Delete { item } => write!(f, "Delete {item}"),
            Self::Clear { area: DataArea::Cookies } => write!(f, "Clear cookies"),
            Self::Clear { area: DataArea::Local } => write!(f, "Clear local storage"),
            Self::Clear { area: DataArea::Session } => write!(f, "Clear session storage"),
        }
    }
}
