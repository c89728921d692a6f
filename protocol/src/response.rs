//! The parts of a response that steps can check and remember.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Of the response to the latest request that a step sent. Paths are JSONPath.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ResponsePart {
    At(String),
    /// Of the list at this path.
    Length(String),
    /// How many values this path selects.
    Matches(String),
    Header(String),
    Body,
    /// After its redirects.
    Url,
}

impl ResponsePart {
    pub fn path(&self) -> Option<&str> {
        match self {
            Self::At(path) | Self::Length(path) | Self::Matches(path) => Some(path),
            Self::Header(_) | Self::Body | Self::Url => None,
        }
    }

    pub(crate) fn texts_mut(&mut self) -> Vec<&mut String> {
        match self {
            Self::At(text) | Self::Length(text) | Self::Matches(text) | Self::Header(text) => vec![text],
            Self::Body | Self::Url => Vec::new(),
        }
    }
}

impl fmt::Display for ResponsePart {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::At(path) => write!(f, "the response at \"{path}\""),
            Self::Length(path) => write!(f, "the length of the response at \"{path}\""),
            Self::Matches(path) => write!(f, "the count of values in the response at \"{path}\""),
            Self::Header(name) => write!(f, "the response header \"{name}\""),
            Self::Body => write!(f, "the response body"),
            Self::Url => write!(f, "the response URL"),
        }
    }
}
