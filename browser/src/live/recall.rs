//! What earlier steps leave for later ones to be judged by.

use std::time::Duration;

use troupe_protocol::{BrowserAction, Symptoms, Target, contains_whole};

use crate::cdp::runtime::World;

/// How long a doubtful finding waits for the page to settle, at most.
const LONGEST_HESITATION: Duration = Duration::from_secs(3);

/// An action, and the number of documents that have been loaded.
pub(crate) type Moment = (u64, u64);

#[derive(Debug, Default)]
pub(crate) struct Recall {
    step_timeout: Duration,
    /// How long a page may take to arrive. With none, as long as its step may take.
    navigation_timeout: Option<Duration>,
    /// The step has a time limit of its own, which holds for its page too.
    has_own_limit: bool,
    /// What the last script came to.
    script_result: Option<String>,
    /// Of this step's miss.
    symptoms: Symptoms,
    may_reshape: bool,
    misses_early: bool,
    may_cross_blocks: bool,
    /// Since the last `Find`, no action has turned to anything else.
    is_on_found: bool,
    /// They may be secrets, and so are given to no page.
    typed: Vec<String>,
    /// The document on which a positive check last held.
    vouched_for: Option<World>,
    /// When a wait for the page to settle last ran out, and whether that wait was thorough.
    given_up: Option<(Moment, bool)>,
}

impl Recall {
    pub(crate) fn begin_step(&mut self, timeout: Duration) {
        (self.step_timeout, self.symptoms) = (timeout, Symptoms::default());
    }

    pub(crate) fn symptoms_mut(&mut self) -> &mut Symptoms {
        &mut self.symptoms
    }

    pub(crate) fn step_timeout(&self) -> Duration {
        self.step_timeout
    }

    pub(crate) fn set_navigation_timeout(&mut self, limit: Duration) {
        self.navigation_timeout = Some(limit);
    }

    pub(crate) fn set_has_own_limit(&mut self, has_own_limit: bool) {
        self.has_own_limit = has_own_limit;
    }

    /// How long a page may take to arrive in this step.
    pub(crate) fn load_limit(&self) -> Duration {
        self.navigation_timeout.filter(|_| !self.has_own_limit).unwrap_or(self.step_timeout)
    }

    /// Returns the one before.
    pub(crate) fn set_script_result(&mut self, result: Option<String>) -> Option<String> {
        std::mem::replace(&mut self.script_result, result)
    }

    pub(crate) fn patience(&self) -> Duration {
        self.step_timeout.min(LONGEST_HESITATION)
    }

    pub(crate) fn miss_early(&mut self, on: bool) {
        self.misses_early = on;
    }

    /// Whether this step stops trying once the page is at rest.
    pub(crate) fn misses_early(&self) -> bool {
        self.misses_early && !self.has_own_limit
    }

    pub(crate) fn allow_reshaping(&mut self, on: bool) {
        self.may_reshape = on;
    }

    /// Whether a field may keep any part of what is filled into it.
    pub(crate) fn may_reshape(&self) -> bool {
        self.may_reshape
    }

    pub(crate) fn allow_text_across_blocks(&mut self, on: bool) {
        self.may_cross_blocks = on;
    }

    pub(crate) fn may_cross_blocks(&self) -> bool {
        self.may_cross_blocks
    }

    /// `action` as it is meant after those before it: `Type` goes into what was just found, and with nothing found,
    /// "submit it" is of the form that was filled in.
    pub(crate) fn in_context(&mut self, action: BrowserAction) -> BrowserAction {
        let it = || Target { role: Some(Target::IT.to_owned()), ..Target::default() };
        let action = match action {
            BrowserAction::Type { target: None, text } if self.is_on_found => {
                BrowserAction::Type { target: Some(it()), text }
            }
            BrowserAction::Submit { target } if target == it() && !self.is_on_found => BrowserAction::SubmitForm,
            other => other,
        };
        if action.acts() {
            let is_of_it = action.target().is_some_and(|target| target.role == it().role);
            self.is_on_found = is_of_it || matches!(action, BrowserAction::Find { .. });
        }
        action
    }

    pub(crate) fn note_typed(&mut self, text: &str) {
        self.typed.push(text.to_owned());
    }

    pub(crate) fn was_typed(&self, text: &str) -> bool {
        self.typed.iter().any(|typed| contains_whole(typed, text))
    }

    pub(crate) fn vouch_for(&mut self, document: Option<World>) {
        self.vouched_for = document;
    }

    pub(crate) fn is_vouched_for(&self, document: &World) -> bool {
        self.vouched_for.as_ref() == Some(document)
    }

    pub(crate) fn give_up(&mut self, moment: Moment, was_thorough: bool) {
        self.given_up = Some((moment, was_thorough));
    }

    /// What outlasted one wait, such as a long poll, holds up no other until the next action.
    pub(crate) fn has_given_up(&self, moment: Moment, thoroughly: bool) -> bool {
        self.given_up.is_some_and(|(then, was_thorough)| then == moment && (was_thorough || !thoroughly))
    }
}
