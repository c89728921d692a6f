//! What came of a step, and of taking one back. Texts have placeholders for secrets, and may hold a page's words.

use troupe_protocol::{FailedPhrase, LooseName};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum StepStatus {
    /// It is now part of the test.
    Passed,
    /// The page is not as it says.
    Failed,
    /// It was not tried: it is not understood, or needs what is not there, such as a secret or a model.
    #[default]
    Refused,
    /// It could not be judged.
    Error,
    /// It was interrupted.
    Stopped,
}

#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct StepOutcome {
    pub status: StepStatus,
    /// The step as it was given.
    pub text: String,
    /// Why it did not pass.
    pub message: Option<String>,
    /// The direct steps that it became.
    pub direct: Vec<String>,
    /// What the test has for it, if it passed.
    pub saved_as: Vec<String>,
    /// It passed by the model, which did something that no direct step says. It is saved as it was given.
    pub needs_model: bool,
    pub loose_matches: Vec<LooseName>,
    pub failed_phrase: Option<FailedPhrase>,
    /// If it missed its target, the words for the likeliest others.
    pub nearest: Vec<String>,
    /// The `confirm` or `prompt` that waits. A step that is not about it accepts it, as in a run.
    pub dialog: Option<String>,
    /// What the browser did on the way: input, navigations and dialogs.
    pub history: Vec<String>,
    pub url: Option<String>,
    /// A JPEG, where the settings ask for one: by default, of a failure.
    pub screenshot: Option<Vec<u8>>,
    /// It did not pass, but had changed the page. The test will not do so, and later steps must not count on it.
    pub taken_back: Option<TakenBack>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TakenBack {
    pub page: PageAfter,
    /// The method and URL of each write that the site got, and keeps.
    pub writes: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum PageAfter {
    /// The step only looked.
    Untouched,
    /// It was rebuilt as it was before the step, with no write.
    Restored,
    /// It was rebuilt, and differs from what it was.
    Approximate,
    /// It is as the step left it: going back would ask again for a write that has been confirmed.
    LeftAsItIs,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Undone {
    /// The step that is no longer in the test.
    pub text: String,
    pub taken_back: TakenBack,
}

impl StepOutcome {
    pub fn passed(&self) -> bool {
        self.status == StepStatus::Passed
    }

    pub(super) fn refused(text: String, cause: String) -> Self {
        Self { text, message: Some(cause), ..Self::default() }
    }
}
