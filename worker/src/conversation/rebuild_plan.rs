//! The rules of rebuilding a lost page, as a function of the log: what to do, and what to make of the result.

use std::collections::HashSet;
use std::time::Duration;

use troupe_protocol::{Act, BrowserAction, Event, EventBody, Fact, Fingerprint, Step, Write, endpoint};

use crate::agent::queries::holds_dialogs;
use crate::requests::{off_page_acts, sends_request};
use crate::thread::Thread;

/// A page that has sent no request for this long has done what loading and input made it do.
pub(super) const QUIET: Duration = Duration::from_millis(250);
const LONGEST_QUIET: Duration = Duration::from_secs(10);

/// An action since the anchor that changed the page and sent no write, and so is applied again.
#[derive(Debug, PartialEq)]
pub(super) struct LocalAction {
    /// Its position in the log.
    pub(super) seq: u64,
    pub(super) action: BrowserAction,
    pub(super) holds_dialogs: bool,
}

/// What is to be done to a page that has the anchor's state, with every write failing meanwhile.
#[derive(Debug, PartialEq)]
pub(super) struct Replay {
    /// For the writes that the page sends by itself after it has loaded.
    pub(super) wait_before: Duration,
    pub(super) actions: Vec<LocalAction>,
    /// The dialog that the last input left open may have been answered since, with a write that must not go again.
    pub(super) accepts_dialog: bool,
    /// For the writes that follow input after a delay, beyond [`QUIET`].
    pub(super) wait_after: Duration,
}

/// What a rebuilt page is held to.
#[derive(Debug)]
pub(super) struct Standard {
    /// Steps that have run were judged on the lost page, and the next may count on what they left. A new message to a
    /// finished thread takes the page as it finds it.
    is_strict: bool,
    /// The next action replaces the page.
    is_leaving: bool,
    is_first_visit: bool,
    is_unproven: bool,
    was_inexact: bool,
    had_websocket: bool,
    fingerprint: Option<Fingerprint>,
}

/// What came of a rebuild.
#[derive(Clone, Debug)]
pub(super) struct Rebuilt {
    pub(super) fingerprint: Option<Fingerprint>,
    /// The browser knows of nothing that the saved state lacked.
    pub(super) is_whole: bool,
    pub(super) has_swallowed_write: bool,
}

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Likeness {
    Same,
    /// It or the site may lack something, so a later failure is not held against the app.
    Inexact {
        has_lost_text: bool,
    },
    Different,
}

impl Replay {
    pub(super) fn of(thread: &Thread, events: &[Event]) -> Self {
        let restore = &thread.restore;
        let wrote = |act: &Act| restore.open_writes.iter().any(|(_, owner, _)| *owner == Some(act.seq));
        let since_anchor =
            thread.acts_of_user().filter(|act| act.seq > restore.anchored_at && act.succeeded() && !wrote(act));
        let since_anchor = since_anchor.filter(|act| !sends_request(act));
        let local: Vec<(&Act, BrowserAction)> =
            since_anchor.filter_map(|act| Some((act, thread.as_performed(act).filter(BrowserAction::acts)?))).collect();
        let is_accepted_after = |(last, _): &(&Act, _)| {
            thread.acts_of_user().any(|act| act.seq > last.seq && thread.happened(Fact::DialogAccepted, act))
        };
        // A write that is logged under a later action may have been a delayed answer to earlier input, as an autosave
        // is. Writes must go on failing for as long after that input as this one took to come.
        let delay =
            local.first().zip(restore.open_writes.last()).map(|((input, _), (.., sent))| sent.duration_since(input.at));
        let wait_after = delay.and_then(|delay| Duration::try_from(delay).ok()).unwrap_or_default();
        Self {
            wait_before: own_write_delay(thread, events),
            accepts_dialog: local.last().is_some_and(is_accepted_after) || !restore.open_writes.is_empty(),
            wait_after: wait_after.min(LONGEST_QUIET - QUIET),
            actions: local
                .into_iter()
                .map(|(act, action)| LocalAction { seq: act.seq, action, holds_dialogs: holds_dialogs(thread, act) })
                .collect(),
        }
    }
}

/// How long after it was opened the page last sent a write by itself, as on a timer. Loading it again will do the same.
/// It is counted from the start of the action that opened the page, since the timer began at any time after that.
fn own_write_delay(thread: &Thread, events: &[Event]) -> Duration {
    let acts = |act: &&Act| act.action.in_browser().is_some_and(|action| action.acts());
    let Some(opener) = thread.acts_of_user().rev().skip_while(|act| !thread.happened(Fact::Loaded, act)).find(acts)
    else {
        return Duration::ZERO;
    };
    // Only the first to each endpoint: a page may go on writing for as long as it is open.
    let (mut endpoints, mut is_acting, mut delay) = (HashSet::new(), true, Duration::ZERO);
    for event in events.iter().skip(opener.seq as usize) {
        match &event.body {
            EventBody::Action(_) if thread.user_at(event.seq) != thread.user() => {}
            EventBody::Write(Write { action: Some(action), .. }) if thread.user_at(*action) != thread.user() => {}
            EventBody::Action(action) => is_acting = action.in_browser().is_some_and(|action| action.acts()),
            EventBody::Observation(_) => is_acting = false,
            EventBody::Write(Write { action: Some(action), method, url }) if !is_acting => {
                let late = Duration::try_from(event.at.duration_since(opener.at)).unwrap_or_default() + QUIET;
                // One that is too late to wait for, and came after other input, is likelier that input's.
                if endpoints.insert(endpoint(method, url)) && (*action == opener.seq || late <= LONGEST_QUIET) {
                    delay = late.min(LONGEST_QUIET);
                }
            }
            _ => {}
        }
    }
    delay
}

impl Standard {
    pub(super) fn of(thread: &Thread, is_leaving: bool) -> Self {
        // Simulations that come before any other action have had no page.
        let had_page = |act: &Act| thread.simulations().first_other().is_some_and(|first| act.seq >= first);
        let off_page: HashSet<u64> = off_page_acts(thread).into_iter().collect();
        let ran_on_page = |act: &Act| {
            act.observation.is_some()
                && had_page(act)
                && thread.is_act_of(thread.user(), act)
                && !off_page.contains(&act.seq)
        };
        let has_run = |steps: &[Step]| steps.iter().flat_map(Step::acts).any(ran_on_page);
        Self {
            is_strict: has_run(thread.open_steps()),
            is_leaving,
            is_first_visit: !has_run(&thread.steps) && thread.restore.open_writes.is_empty(),
            is_unproven: thread.unproven,
            was_inexact: thread.inexact,
            had_websocket: thread.restore.websocket,
            fingerprint: thread.restore.fingerprint.clone(),
        }
    }

    /// Whether what cannot be brought back keeps the thread from going on.
    pub(super) fn is_strict(&self) -> bool {
        self.is_strict
    }

    /// A page that a setup left is opened for the first time here, and its writes are this test's own.
    pub(super) fn is_first_visit(&self) -> bool {
        self.is_first_visit
    }

    /// What the page must come to. After an unknown outcome the site may rightly show something else.
    pub(super) fn expected(&self) -> Option<&Fingerprint> {
        self.fingerprint.as_ref().filter(|_| self.is_strict && !self.is_leaving && !self.is_unproven)
    }

    /// The lost page's text took in its closed shadow roots, if a step had looked for them.
    pub(super) fn needs_closed_roots(&self, found: &Option<Fingerprint>) -> bool {
        self.is_unproven || (*found != self.fingerprint && !self.is_leaving)
    }

    pub(super) fn judge(&self, rebuilt: &Rebuilt) -> Likeness {
        let same = |part: fn(&Fingerprint) -> &String| {
            rebuilt.fingerprint.as_ref().map(part) == self.fingerprint.as_ref().map(part)
        };
        if self.expected().is_some() && !same(|print| &print.page) {
            return Likeness::Different;
        }
        let stays = self.is_strict && !self.is_leaving;
        let has_lost_text = stays && (self.was_inexact || !same(|print| &print.text));
        // The lost page may not yet have sent a write that was failed here, nor had the answer to input that went
        // through a WebSocket. The site may then lack something, whichever page comes next.
        let is_cut_off = self.is_strict && (rebuilt.has_swallowed_write || self.had_websocket);
        match has_lost_text || is_cut_off || (stays && !rebuilt.is_whole) {
            true => Likeness::Inexact { has_lost_text },
            false => Likeness::Same,
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};
    use troupe_protocol::BlobId;

    use super::*;
    use crate::thread::test_log;

    /// A log in which a page was opened at second 0, and saved.
    struct Log(Vec<(u32, Value)>);

    impl Log {
        fn opened() -> Self {
            let mut log = Self(Vec::new());
            log.step(0, json!({"do": "go_to", "url": "/"}), json!({"facts": ["loaded"]}));
            let anchor = json!({"state": BlobId::of(b""), "covers": 3});
            log.0.push((0, json!({"kind": "checkpoint", "anchor": anchor, "fingerprint": {"page": "p", "text": "t"}})));
            log
        }

        /// Returns the position of its action.
        fn step(&mut self, second: u32, input: Value, mut observation: Value) -> usize {
            let action = self.0.len() + 1;
            (observation["kind"], observation["action"]) = ("observation".into(), action.into());
            observation["success"] = true.into();
            let events = [
                json!({"kind": "message", "text": "", "readings": [{"direct": [input]}]}),
                json!({"kind": "action", "tool": "browser", "input": input, "origin": "direct"}),
                observation,
                json!({"kind": "step_ended", "verdict": "passed"}),
            ];
            self.0.extend(events.map(|event| (second, event)));
            action
        }

        fn write(&mut self, second: u32, action: usize, url: &str) {
            self.0.push((second, json!({"kind": "write", "action": action, "method": "POST", "url": url})));
        }

        fn replay(&self) -> Replay {
            let records = test_log(&self.0);
            Replay::of(&Thread::fold(&records), &records.iter().map(|record| record.event.clone()).collect::<Vec<_>>())
        }

        fn judge(&self, is_leaving: bool, [page, text]: [&str; 2], has_swallowed_write: bool) -> Likeness {
            let fingerprint = Some(Fingerprint { page: page.to_owned(), text: text.to_owned() });
            Standard::of(&Thread::fold(&test_log(&self.0)), is_leaving).judge(&Rebuilt {
                fingerprint,
                is_whole: true,
                has_swallowed_write,
            })
        }
    }

    #[test]
    fn only_input_since_the_anchor_that_sent_no_write_is_applied_again() {
        let mut log = Log::opened();
        log.step(1, json!({"do": "press", "key": "Tab"}), json!({}));
        log.step(1, json!({"do": "wait", "ms": 1}), json!({}));
        let submit = log.step(2, json!({"do": "submit_form"}), json!({}));
        log.write(4, submit, "/order");
        let Replay { actions, wait_after, .. } = log.replay();
        let press = LocalAction {
            seq: 6,
            action: BrowserAction::Press { key: "Tab".into(), target: None },
            holds_dialogs: false,
        };
        assert_eq!((actions, wait_after), (vec![press], Duration::from_secs(3)));
    }

    #[test]
    fn a_dialog_is_accepted_again_by_the_fact_and_not_by_the_words() {
        let accepts = |observation| {
            let mut log = Log::opened();
            log.step(1, json!({"do": "submit_form"}), json!({}));
            log.step(1, json!({"do": "wait", "ms": 1}), observation);
            log.replay().accepts_dialog
        };
        assert!(accepts(json!({"history": ["${secret.WORD} the confirm"], "facts": ["dialog_accepted"]})));
        assert!(!accepts(json!({"history": ["accepted the confirm"], "facts": []})));
    }

    #[test]
    fn a_pages_own_writes_are_waited_for_up_to_the_first_to_each_endpoint() {
        let mut log = Log::opened();
        [(2, "/confirm"), (3, "/count"), (8, "/count")].into_iter().for_each(|(second, url)| log.write(second, 1, url));
        assert_eq!(log.replay().wait_before, Duration::from_secs(3) + QUIET);
    }

    #[test]
    fn a_timers_write_is_waited_for_though_it_first_came_after_other_input() {
        let mut log = Log::opened();
        let press = log.step(1, json!({"do": "press", "key": "Tab"}), json!({}));
        [(3, "/confirm"), (60, "/autosave")].into_iter().for_each(|(second, url)| log.write(second, press, url));
        assert_eq!(log.replay().wait_before, Duration::from_secs(3) + QUIET);
    }

    #[test]
    fn a_page_is_held_to_its_controls_and_doubted_for_its_text_or_a_failed_write() {
        let log = Log::opened();
        assert_eq!(log.judge(false, ["p", "t"], false), Likeness::Same);
        assert_eq!(log.judge(false, ["other", "t"], false), Likeness::Different);
        assert_eq!(log.judge(false, ["p", "other"], false), Likeness::Inexact { has_lost_text: true });
        assert_eq!(log.judge(false, ["p", "t"], true), Likeness::Inexact { has_lost_text: false });
    }

    #[test]
    fn a_page_that_is_being_left_or_follows_a_verdict_is_taken_as_it_is() {
        let mut log = Log::opened();
        assert_eq!(log.judge(true, ["other"; 2], false), Likeness::Same);
        log.0.push((1, json!({"kind": "verdict", "verdict": "passed"})));
        assert_eq!(log.judge(false, ["other"; 2], true), Likeness::Same);
    }
}
