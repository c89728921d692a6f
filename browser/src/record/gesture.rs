//! What a person did, and what the page said. The texts are whole, and may hold secrets, so none of this is `Debug`.

use serde::Deserialize;
use troupe_protocol::{BrowserAction, ElementState, Target};

use crate::Naming;

pub enum Observed {
    Gesture(Box<Gesture>),
    /// The person has left the field that they were typing into.
    TypingFinished,
    /// With the browser's own controls: an address, its history, its tabs.
    InBrowser(Box<BrowserAction>),
    /// `reply` is a prompt's, and `question` what the dialog said.
    DialogAnswered {
        accept: bool,
        reply: Option<String>,
        question: String,
    },
    /// The page has sent a request that may change the site.
    Wrote,
    /// The page has come to rest, and says this.
    AtRest(PageWords),
    /// The answer to [`crate::PersonWatch::catch_up`].
    CaughtUp,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Gesture {
    /// A later gesture with the same id is a newer state of this one.
    pub id: String,
    /// The gestures that turned out to be its first parts, as two clicks are of a double click.
    #[serde(default)]
    pub replaces: Vec<String>,
    /// It is likely to change or be replaced.
    #[serde(default)]
    pub is_open: bool,
    /// Of its element. None if it has none, or if no words find that.
    pub naming: Option<Naming>,
    /// The word for its element's kind, which a step may add to the name.
    pub role: Option<String>,
    /// The text that its words were cut from.
    #[serde(default)]
    pub around: String,
    /// What the page said just before it.
    pub before: Option<PageWords>,
    #[serde(flatten)]
    pub deed: Deed,
}

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case", rename_all_fields = "camelCase")]
pub enum Deed {
    Click,
    DoubleClick,
    RightClick,
    Hover,
    Drag {
        onto: Target,
    },
    Fill {
        value: String,
        is_password: bool,
    },
    Select {
        option: String,
    },
    Check {
        checked: bool,
    },
    Press {
        key: String,
    },
    Blur,
    /// Their paths or, where the browser did not tell those, their names.
    Upload {
        files: Vec<String>,
    },
    SeeText {
        text: String,
    },
    SeeContent {
        text: String,
    },
    SeeValue {
        value: String,
    },
    SeeState {
        state: ElementState,
    },
    /// The person pointed at something of which there is nothing to check.
    Unfit,
}

#[derive(Clone, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct PageWords {
    /// All that shows in one document, a line for each block.
    pub text: String,
    /// Texts that are new in it, that a check finds, and that have no number or date.
    pub candidates: Vec<Candidate>,
    /// Its local storage has changed since the last gesture.
    pub has_stored: bool,
    /// The document is not the tab's own.
    #[serde(default)]
    pub is_of_frame: bool,
}

#[derive(Clone, Deserialize)]
#[non_exhaustive]
pub struct Candidate {
    pub text: String,
    pub kind: CandidateKind,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CandidateKind {
    /// A message, as of success.
    Notice,
    Heading,
    Line,
}
