//! The steps so far: a fold of what a person was seen to do.

use troupe_browser::{Deed, Gesture, Observed, PageWords};
use troupe_protocol::{BrowserAction, Check};

use super::passwords::{Hidden, Password};
use super::phrasing::{Phrasing, Recorded};
use super::proposals::proposed_texts;
use super::written::{Written, action_for};
use crate::{Secrets, resolve_address};

/// A step as a file has it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Line {
    pub text: String,
    /// It is a check that nobody asked for.
    pub is_proposed: bool,
}

/// Why a gesture made no step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Unrecorded {
    #[error("that was not recorded: no step can find its element")]
    NoWords,
    #[error("there is nothing to check there")]
    NothingToCheck,
}

pub struct Transcript {
    steps: Vec<Written>,
    /// Those that the process was given.
    known: Secrets,
    /// Passwords whose steps were replaced or taken back. The page may still show them.
    former_passwords: Vec<Password>,
    base_url: Option<String>,
    proposes_checks: bool,
    /// What the page said before the last gesture, until checks have been proposed for that.
    text_before: Option<String>,
    /// What the tab's own document said at rest, unless a gesture in it or a navigation has come since.
    text_at_rest: Option<String>,
    has_written: bool,
}

impl Transcript {
    /// It begins with a step that goes to `url`. Addresses under `base_url` are written as paths.
    pub fn new(url: &str, base_url: Option<String>, known: Secrets, proposes_checks: bool) -> Self {
        let (steps, former_passwords, text_before, text_at_rest, has_written) = Default::default();
        let mut transcript =
            Self { steps, known, former_passwords, base_url, proposes_checks, text_before, text_at_rest, has_written };
        transcript.add_in_browser(BrowserAction::GoTo { url: url.to_owned() });
        transcript
    }

    pub fn observe(&mut self, observed: Observed) -> Result<(), Unrecorded> {
        match observed {
            Observed::Gesture(gesture) => return self.add_gesture(*gesture),
            Observed::TypingFinished => self.close(),
            Observed::InBrowser(action) => self.add_in_browser(*action),
            Observed::DialogAnswered { accept, reply, question } => {
                // A run answers a dialog only in the step right after the one that opened it.
                self.drop_trailing_proposals();
                let value = reply.clone().filter(|_| question.to_lowercase().contains("password"));
                let password = value.map(|value| Password { label: String::new(), value });
                self.steps
                    .push(Written { password, ..Written::new(BrowserAction::AnswerDialog { accept, text: reply }) });
            }
            Observed::Wrote => self.has_written = true,
            Observed::CaughtUp => {}
            Observed::AtRest(words) => {
                self.see(&words);
                self.text_at_rest = Some(words.text);
            }
        }
        Ok(())
    }

    /// Takes the last steps as they are, though a gesture could still change them.
    pub fn close(&mut self) {
        self.steps.iter_mut().for_each(|step| step.is_open = false);
    }

    /// Takes back the last step, unless it is the first.
    pub fn undo(&mut self) {
        // A click into a field, or a Tab out of one, has not been shown, so it is not the step that is meant.
        while self
            .steps
            .pop_if(|last| last.is_open && !matches!(last.action.bare(), BrowserAction::Fill { .. }))
            .is_some()
        {}
        self.close();
        self.truncate(self.steps.len().saturating_sub(1).max(1));
        self.text_before = None;
    }

    /// Takes back the checks that were last proposed.
    pub fn drop_proposals(&mut self) {
        let end = self.steps.iter().rposition(|step| step.is_proposed).map_or(0, |last| last + 1);
        let start = self.steps[..end].iter().rposition(|step| !step.is_proposed).map_or(0, |last| last + 1);
        self.steps.drain(start..end);
    }

    /// Those that the process was given, and the passwords that have been typed.
    pub fn secrets(&self) -> Secrets {
        self.hidden().sought().clone()
    }

    fn hidden(&self) -> Hidden {
        let typed = self.settled_steps().iter().filter_map(|step| step.password.as_ref());
        Hidden::new(&self.known, typed.chain(&self.former_passwords))
    }

    /// Without the last steps if they are open: half of a secret would not be recognised, and half of a password is none.
    fn settled_steps(&self) -> &[Written] {
        &self.steps[..self.steps.iter().rposition(|step| !step.is_open).map_or(0, |last| last + 1)]
    }

    /// Without what is still being typed.
    pub fn lines(&self, phrasing: &mut Phrasing) -> Vec<Line> {
        let hidden = self.hidden();
        let steps = self.settled_steps().iter().map(|step| Recorded {
            action: step.as_template(&hidden),
            role: step.role.as_deref(),
            is_proposed: step.is_proposed,
            text_after: &step.text_after,
        });
        let worded = phrasing.word(&steps.collect::<Vec<_>>());
        worded.into_iter().map(|(text, is_proposed)| Line { text, is_proposed }).collect()
    }

    fn add_in_browser(&mut self, mut action: BrowserAction) {
        if let (BrowserAction::GoTo { url }, Some(base)) = (&mut action, &self.base_url)
            && let Some(path) = url.strip_prefix(base.trim_end_matches('/')).filter(|path| path.starts_with('/'))
            && resolve_address(path, Some(base)).is_ok_and(|whole| whole == *url)
        {
            *url = path.to_owned();
        }
        self.close();
        (self.text_before, self.text_at_rest) = (None, None);
        self.steps.push(Written::new(action));
    }

    fn add_gesture(&mut self, gesture: Gesture) -> Result<(), Unrecorded> {
        let Gesture { id, replaces, is_open, naming, role, around, before, deed, .. } = gesture;
        let is_pointing = matches!(
            deed,
            Deed::SeeText { .. }
                | Deed::SeeContent { .. }
                | Deed::SeeValue { .. }
                | Deed::SeeState { .. }
                | Deed::Unfit
        );
        let is_part = |step: &Written| step.id == id || replaces.contains(&step.id);
        let parts = self.steps.iter().rev().take_while(|step| step.is_proposed || is_part(step));
        let parts = parts.enumerate().filter(|(_, step)| !step.is_proposed).last().map_or(0, |(place, _)| place + 1);
        self.truncate(self.steps.len() - parts);
        if let Some(words) = before {
            self.see(&words);
            if !is_pointing {
                // Checks come from the tab's own document, so only its earlier text tells what is new.
                let text = if words.is_of_frame { self.text_at_rest.clone() } else { Some(words.text) };
                self.text_at_rest.take_if(|_| !words.is_of_frame);
                (self.text_before, self.has_written) = (text, false);
            }
        }
        let label = naming.as_ref().map(|naming| naming.target.text.clone()).unwrap_or_default();
        let password = match &deed {
            Deed::Fill { value, is_password: true } => Some(Password { label, value: value.clone() }),
            _ => None,
        };
        let Some(action) = action_for(deed, naming.as_ref()) else {
            self.former_passwords.extend(password);
            return Err(if is_pointing { Unrecorded::NothingToCheck } else { Unrecorded::NoWords });
        };
        // A correction, after the person had left the field.
        if self.steps.last().is_some_and(|last| fills_same_field(&last.action, &action)) {
            self.truncate(self.steps.len() - 1);
        }
        // The person asks for what has been proposed.
        self.steps.pop_if(|last| last.is_proposed && last.action == action);
        self.steps.push(Written { id, is_open, role, around, password, ..Written::new(action) });
        Ok(())
    }

    /// The page says `words` after the last step.
    fn see(&mut self, words: &PageWords) {
        let Some(last) = self.steps.iter_mut().rfind(|step| !step.is_proposed) else { return };
        last.text_after.clone_from(&words.text);
        let has_written = self.has_written || words.has_stored;
        let is_due = self.proposes_checks && has_written && !last.is_open && !words.is_of_frame;
        let Some(before) = self.text_before.as_ref().filter(|_| is_due) else { return };
        let typed: Vec<&str> = self.steps.iter().filter_map(Written::typed).collect();
        let is_written = |text: &String| {
            let check = BrowserAction::Verify(Check::Visible { text: text.clone() });
            self.steps.last().is_some_and(|last| last.action == check)
        };
        // What shows a password, or a part of one, is no check to keep.
        let secrets = self.secrets();
        let is_near_secret = |text: &String| words.text.lines().any(|line| line.contains(text) && secrets.shows(line));
        let mut texts = proposed_texts(before, words, &typed);
        self.text_before.take_if(|_| !texts.is_empty());
        texts.retain(|text| !is_written(text) && !is_near_secret(text));
        let proposal =
            |text| Written { is_proposed: true, ..Written::new(BrowserAction::Verify(Check::Visible { text })) };
        self.steps.extend(texts.into_iter().map(proposal));
    }

    fn drop_trailing_proposals(&mut self) {
        while self.steps.pop_if(|last| last.is_proposed).is_some() {}
    }

    fn truncate(&mut self, length: usize) {
        // An open one is only the start of what is being typed.
        let finished = self.steps.drain(length..).filter(|step| !step.is_open);
        self.former_passwords.extend(finished.filter_map(|step| step.password));
    }
}

fn fills_same_field(one: &BrowserAction, other: &BrowserAction) -> bool {
    let is_fill = |action: &BrowserAction| matches!(action.bare(), BrowserAction::Fill { .. });
    is_fill(one) && is_fill(other) && one.target() == other.target() && one.qualifiers() == other.qualifiers()
}
