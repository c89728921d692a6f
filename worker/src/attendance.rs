//! Whether an author is at a conversation's page, and what a step that they take gives back.

use troupe_protocol::{Ending, FailedPhrase, LooseName, Message, Step, Verdict};

use crate::agent::decision::Next;
use crate::progress::failed_phrase;
use crate::thread::Thread;

/// It is not in the log: whoever takes the thread up next has no author, unless they say so.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Attendance {
    #[default]
    Absent,
    /// The test runs as it always does, but ends at its first failure with no teardown, so that its page is kept.
    UntilFailure,
    /// More steps may follow, so a dialog waits for them, and the test ends before its teardown.
    Patient,
    /// As `Patient`, and a direct step stops waiting once the page is at rest.
    Impatient,
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TakenStep {
    pub step: Step,
    /// The targets that it found by a name with other words in it.
    pub loose_names: Vec<LooseName>,
    pub failed_phrase: Option<FailedPhrase>,
    /// Input or a navigation reached a page, whether or not the step then passed.
    pub has_sent_input: bool,
}

impl Attendance {
    pub(crate) fn is_present(self) -> bool {
        matches!(self, Self::Patient | Self::Impatient)
    }

    /// The verdict in place of `next`, if that is a step of the test which would take the page from its author.
    pub(crate) fn amend(self, next: Next, thread: &Thread) -> Next {
        let place = match &next {
            Next::Send(Message { step: Some(place), .. }) if self != Self::Absent => *place,
            _ => return next,
        };
        let is_teardown = thread.test().and_then(|test| test.steps.get(place)).is_some_and(|step| step.teardown);
        match thread.steps.iter().find(|step| step.went_wrong()).and_then(|step| step.ended.clone()) {
            Some(ended) => Next::End(Ending { verdict: ended.verdict, reason: ended.reason, restart: ended.restart }),
            None if is_teardown && self.is_present() => {
                Next::End(Ending { verdict: Verdict::Passed, reason: None, restart: false })
            }
            None => next,
        }
    }
}

impl TakenStep {
    pub(crate) fn last_of(thread: &Thread, has_sent_input: bool) -> Self {
        let step = thread.steps.last().expect("a step has just been sent").clone();
        Self {
            loose_names: thread.loose_names_of(&step),
            failed_phrase: failed_phrase(thread, &step, thread.reading_of(&step)),
            has_sent_input,
            step,
        }
    }
}
