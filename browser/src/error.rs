//! Two kinds of failure, kept apart: the page is not as a step says, or the browser cannot tell.

use std::path::PathBuf;

const REMEDY: &str = "install it (Debian: `sudo apt-get install chromium-headless-shell`; macOS: `brew install --cask \
                      google-chrome`), or name it with --browser or TROUPE_BROWSER";

/// No fault of the app under test.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum BrowserError {
    #[error("no Chromium or Chrome was found: {REMEDY}")]
    NotFound,
    #[error("the browser {} did not start: {cause}. To get a working Chromium, {REMEDY}", path.display())]
    Launch { path: PathBuf, cause: String },
    /// Installing a browser would not help: it is not ours to start, or the machine forbids what it needs.
    #[error("{what} cannot be used: {cause}")]
    Unreachable { what: String, cause: String },
    #[error("the browser crashed")]
    Crashed,
    #[error("the browser answered {method} with: {message}")]
    Refused { method: &'static str, message: String },
    #[error("{0}")]
    Failed(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MissKind {
    /// The target was gone, doubled or out of reach, and nothing was done to it.
    Target,
    Other,
}

/// What was found where a step expected something else. The texts are whole, and may hold secrets.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Miss {
    pub kind: MissKind,
    pub found: String,
    /// The page's own words, which go on from the end of `found`.
    pub listed: Vec<String>,
}

impl Miss {
    pub(crate) fn other(found: impl Into<String>, listed: impl IntoIterator<Item = String>) -> Self {
        Self { kind: MissKind::Other, found: found.into(), listed: listed.into_iter().collect() }
    }

    /// Whether it lists the texts that come nearest to one that is not there, which says nothing of why it is not.
    pub(crate) fn lists_suggestions(&self) -> bool {
        self.found.ends_with("; nearest")
    }
}
