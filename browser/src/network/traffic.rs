//! The requests that a session has under way, and which of them a step has to wait for.

use std::collections::{HashMap, HashSet};
use std::time::{Duration, Instant};

use troupe_protocol::endpoint;

use super::causes::{Cause, Causes, Signature};
use super::effect::{Effect, Effects, Outgoing};

/// A body that the page does not read never finishes.
const BODY: Duration = Duration::from_millis(150);
/// How long a step waits for writes that it may not have begun. A long poll would hold it for ever.
const UNCLEAR_WAIT: Duration = Duration::from_secs(1);
/// The same for the first write to an endpoint after input, which is likelier to follow from it: a save after a pause,
/// or a payment that the next page makes as it loads.
const FIRST_WRITE_WAIT: Duration = Duration::from_secs(5);
/// The gate sees a request this soon after it is announced, unless a service worker answers it.
const INSPECTION_WAIT: Duration = Duration::from_millis(100);
const MOST_REMEMBERED: usize = 2_000;

/// What the browser says of a request as it begins.
#[derive(Clone, Debug, Default)]
pub(crate) struct NewRequest {
    pub(crate) target: String,
    pub(crate) loader: String,
    /// The frame whose next document it asks for.
    pub(crate) replaces: Option<String>,
    pub(crate) method: String,
    pub(crate) url: String,
    /// A document or a script's own request, whose answer the page may be waiting for.
    pub(crate) awaited: bool,
}

/// What the gate found when it saw a request whole.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Inspection {
    pub(crate) effect: Effect,
    pub(crate) cause: Cause,
    signature: Option<Signature>,
    is_repeat: bool,
    /// It is a write, and none has gone to its endpoint before.
    is_first_write: bool,
    /// It is answered in the site's place.
    is_mocked: bool,
}

impl Inspection {
    /// Whether a step waits for the gate to decide on it.
    pub(crate) fn is_waited_for(&self) -> bool {
        self.cause == Cause::Step || !self.is_repeat
    }
}

#[derive(Debug)]
pub(crate) struct Request {
    pub(crate) head: NewRequest,
    inspection: Inspection,
    /// The action in or after which it began.
    action: u64,
    /// No input came between the loading of the page and it.
    is_unprompted: bool,
    began_at: Instant,
    answer: Option<(Instant, u16)>,
}

impl Request {
    pub(crate) fn is_answered(&self) -> bool {
        self.answer.is_some()
    }

    pub(crate) fn is_write(&self) -> bool {
        self.inspection.effect == Effect::Write
    }

    pub(crate) fn is_mocked(&self) -> bool {
        self.inspection.is_mocked
    }

    /// Whether what a script does with its answer is still the step's doing.
    fn prompts_step(&self) -> bool {
        self.inspection.cause == Cause::Step && self.head.awaited && self.head.replaces.is_none()
    }

    fn is_routine(&self) -> bool {
        self.inspection.cause == Cause::Routine
    }
}

#[derive(Debug, Default)]
pub(crate) struct Traffic {
    effects: Effects,
    causes: Causes,
    requests: HashMap<String, Request>,
    /// By request id and URL. The gate can see a request before the browser announces it.
    inspected_early: HashMap<(String, String), Inspection>,
    /// Counts the actions that changed the page.
    action: u64,
    has_had_input: bool,
    /// The present action only goes to a page.
    is_navigation: bool,
    /// A step has run out of time, and no longer waits for what it may not have begun.
    has_given_up: bool,
    /// When the present action's first write of unclear cause began.
    first_unclear_at: Option<Instant>,
    /// When a request last began that was neither routine nor a repetition.
    last_news_at: Option<Instant>,
    /// For each endpoint, the signature of its writes while they all have the same.
    sole_signatures: HashMap<String, Option<Signature>>,
    /// Of the writes that were sent or answered since the state was last saved.
    unsaved: HashSet<Option<Signature>>,
    /// Of those that were sent since the last document was loaded.
    sent_in_place: HashSet<Option<Signature>>,
    refused: HashSet<String>,
}

impl Traffic {
    pub(crate) fn new(safe_patterns: Vec<String>) -> Self {
        Self { effects: Effects::new(safe_patterns), ..Self::default() }
    }

    pub(crate) fn action(&self) -> u64 {
        self.action
    }

    pub(crate) fn begin_action(&mut self) {
        (self.action, self.first_unclear_at) = (self.action + 1, None);
        (self.is_navigation, self.has_given_up) = (false, false);
        self.begin_input();
    }

    /// Says that the action which has begun is no input.
    pub(crate) fn mark_navigation(&mut self) {
        self.is_navigation = true;
    }

    pub(crate) fn give_up_on_unclear_writes(&mut self) {
        self.has_given_up = true;
    }

    /// Requests that begin from now until [`Traffic::end_input`], and just after, are the step's.
    pub(crate) fn begin_input(&mut self) {
        self.has_had_input = true;
        self.causes.begin_input();
    }

    /// As [`Traffic::begin_input`], for more of the same input, unless that has led to a new document.
    pub(crate) fn prolong_input(&mut self) {
        if self.has_had_input {
            self.causes.prolong_input();
        }
    }

    pub(crate) fn end_input(&mut self, now: Instant) {
        self.causes.end_input(now);
    }

    /// A tab has a new main document.
    pub(crate) fn new_document(&mut self) {
        (self.has_had_input, self.first_unclear_at) = (false, None);
        self.causes.new_document();
        self.sent_in_place.clear();
    }

    /// Drops the requests of a document that has gone; all of the target's, if no `loader` follows it.
    pub(crate) fn forget_document(&mut self, target: &str, loader: Option<&str>) {
        self.requests.retain(|_, Request { head, .. }| head.target != target || Some(head.loader.as_str()) == loader);
    }

    pub(crate) fn began(&mut self, id: &str, head: NewRequest, now: Instant) {
        let early = self.inspected_early.remove(&(id.to_owned(), head.url.clone()));
        let mut inspection = early.unwrap_or_else(|| Inspection {
            effect: self.effects.by_address(&head.method, &head.url),
            cause: self.causes.by_timing(now),
            signature: None,
            is_repeat: false,
            is_first_write: false,
            is_mocked: false,
        });
        if let Some(redirected) = self.requests.get(id) {
            inspection.cause = redirected.inspection.cause;
        }
        if head.replaces.is_some() {
            // A page that is being replaced is of no use to a step, whoever asked for the next.
            inspection.cause = Cause::Step;
        }
        let (action, is_unprompted) = (self.action, !self.has_had_input);
        let request = Request { head, inspection, action, is_unprompted, began_at: now, answer: None };
        self.requests.insert(id.to_owned(), request);
        self.note_unclear(id);
    }

    /// Takes note of a request at the gate. Its cause is `Routine` only where the log may release earlier writes to
    /// its endpoint too, since they were all its like.
    pub(crate) fn inspect(&mut self, id: Option<&str>, outgoing: &Outgoing<'_>, now: Instant) -> Inspection {
        self.inspect_as(id, outgoing, false, now)
    }

    /// As [`Traffic::inspect`]. A request that `is_mocked` changes nothing, whatever its method.
    pub(crate) fn inspect_as(
        &mut self,
        id: Option<&str>,
        outgoing: &Outgoing<'_>,
        is_mocked: bool,
        now: Instant,
    ) -> Inspection {
        let effect = if is_mocked { Effect::Read } else { self.effects.of(outgoing) };
        let signature = Signature::of(outgoing);
        let announced = id.and_then(|id| self.requests.get(id)).filter(|request| request.head.url == outgoing.url);
        let is_announced = announced.is_some();
        let was_steps = announced.is_some_and(|request| request.inspection.cause == Cause::Step);
        let (cause, is_repeat) = self.causes.began(signature, effect == Effect::Write, now);
        // The gate can see a request well after the input that began it.
        let cause = if was_steps && !is_repeat { Cause::Step } else { cause };
        let endpoint = (effect == Effect::Write).then(|| endpoint(outgoing.method, outgoing.url));
        let is_first_write = endpoint.as_ref().is_some_and(|endpoint| !self.sole_signatures.contains_key(endpoint));
        let inspection = Inspection { effect, cause, signature: Some(signature), is_repeat, is_first_write, is_mocked };
        match id {
            Some(id) if is_announced => self.update(id, inspection),
            Some(id) => {
                if self.inspected_early.len() >= MOST_REMEMBERED {
                    self.inspected_early.clear();
                }
                self.inspected_early.insert((id.to_owned(), outgoing.url.to_owned()), inspection);
            }
            None => {}
        }
        if cause == Cause::Routine {
            let alike = self.requests.values_mut().filter(|other| other.inspection.signature == Some(signature));
            alike.filter(|other| other.head.replaces.is_none()).for_each(|other| other.inspection.cause = cause);
        } else if !is_repeat {
            self.last_news_at = Some(now);
        }
        let Some(endpoint) = endpoint else { return inspection };
        let sole = self.sole_signatures.entry(endpoint).or_insert(Some(signature));
        sole.take_if(|sole| *sole != signature);
        match cause {
            Cause::Routine if sole.is_none() => Inspection { cause: Cause::Unclear, ..inspection },
            _ => inspection,
        }
    }

    fn update(&mut self, id: &str, inspection: Inspection) {
        if let Some(request) = self.requests.get_mut(id) {
            let cause = if request.head.replaces.is_some() { Cause::Step } else { inspection.cause };
            request.inspection = Inspection { cause, ..inspection };
        }
        self.note_unclear(id);
    }

    fn note_unclear(&mut self, id: &str) {
        let is_unclear = |request: &&Request| {
            let Inspection { effect, cause, signature, .. } = request.inspection;
            request.head.awaited && signature.is_some() && effect != Effect::Read && cause == Cause::Unclear
        };
        let began_at = self.requests.get(id).filter(is_unclear).map(|request| request.began_at);
        self.first_unclear_at = self.first_unclear_at.or(began_at);
    }

    /// The gate has let a write through, or refused it.
    pub(crate) fn decided(&mut self, id: Option<&str>, write: Inspection, approved: bool) {
        if !approved {
            self.refused.extend(id.map(str::to_owned));
        } else if write.cause == Cause::Routine {
            self.unsaved.remove(&write.signature);
            self.sent_in_place.remove(&write.signature);
        } else {
            self.unsaved.insert(write.signature);
            self.sent_in_place.insert(write.signature);
        }
    }

    /// Returns the request, unless it is none of HTTP.
    pub(crate) fn answered(&mut self, id: &str, status: u16, now: Instant) -> Option<&NewRequest> {
        let request = self.requests.get_mut(id).filter(|request| request.head.url.starts_with("http"))?;
        request.answer = Some((now, status));
        let Inspection { effect, cause, signature, .. } = request.inspection;
        self.causes.ended(signature, request.prompts_step(), status >= 400, now);
        if effect == Effect::Write && cause != Cause::Routine {
            self.unsaved.insert(signature);
        }
        Some(&request.head)
    }

    /// The request has finished or failed.
    pub(crate) fn ended(&mut self, id: &str, now: Instant) -> Option<Request> {
        let was_refused = self.refused.remove(id);
        let request = self.requests.remove(id)?;
        let Inspection { effect, cause, signature, .. } = request.inspection;
        let failed = request.answer.is_none_or(|(_, status)| status >= 400);
        self.causes.ended(signature, request.prompts_step(), failed, now);
        // The gate does not see what a service worker answers.
        if signature.is_none() {
            self.last_news_at = Some(now);
        }
        if effect == Effect::Write && cause != Cause::Routine && !request.is_answered() && !was_refused {
            self.unsaved.insert(signature);
        }
        Some(request)
    }

    pub(crate) fn request(&self, id: &str) -> Option<&Request> {
        self.requests.get(id)
    }

    /// Those that the last action may have begun and that the page may be waiting for.
    pub(crate) fn open(&self, now: Instant) -> impl Iterator<Item = &Request> {
        self.requests.values().filter(move |request| {
            let is_open = request.answer.is_none_or(|(at, _)| now.duration_since(at) < BODY);
            request.head.awaited && request.action == self.action && is_open && !request.is_routine()
        })
    }

    /// An open write or query that the last action began, and that fails the step if it is never answered.
    pub(crate) fn owed_answer(&self, now: Instant) -> Option<&Request> {
        self.open(now)
            .find(|request| request.inspection.effect != Effect::Read && request.inspection.cause == Cause::Step)
    }

    /// Whether a step has to wait: for an answer that it is owed, or briefly for one that it may be.
    pub(crate) fn holds_step(&self, now: Instant) -> bool {
        let may_be_owed = |request: &Request| {
            let (since, patience) = match request.inspection {
                Inspection { effect: Effect::Read, .. } => return false,
                Inspection { signature: None, .. } => (Some(request.began_at), INSPECTION_WAIT),
                Inspection { is_first_write: true, .. } if !self.is_navigation => {
                    (Some(request.began_at), FIRST_WRITE_WAIT)
                }
                _ => (self.first_unclear_at, UNCLEAR_WAIT),
            };
            since.is_some_and(|since| now.duration_since(since) < patience)
        };
        self.owed_answer(now).is_some() || (!self.has_given_up && self.open(now).any(may_be_owed))
    }

    /// Whether nothing new has begun for `span` after `since`, and nothing is open but what the page repeats.
    pub(crate) fn is_quiet(&self, since: Instant, span: Duration, now: Instant) -> bool {
        let last = self.last_news_at.map_or(since, |last| last.max(since));
        now.duration_since(last) >= span && self.open(now).all(|request| request.inspection.is_repeat)
    }

    /// Whether the page's state may still change with the answer to a write. A long poll does not count.
    pub(crate) fn has_unanswered_write(&self, now: Instant) -> bool {
        self.requests.values().any(|request| {
            let is_long_poll = request.is_unprompted
                && request.inspection.cause == Cause::Unclear
                && now.duration_since(request.began_at) >= UNCLEAR_WAIT;
            request.inspection.effect == Effect::Write
                && !request.is_answered()
                && !request.is_routine()
                && !is_long_poll
        })
    }

    pub(crate) fn has_unsaved_write(&self) -> bool {
        !self.unsaved.is_empty()
    }

    pub(crate) fn mark_saved(&mut self) {
        self.unsaved.clear();
    }

    /// Whether the page may show the answer to a write, which loading it again would not bring back.
    pub(crate) fn has_written_in_place(&self) -> bool {
        !self.sent_in_place.is_empty()
    }

    /// For a restored page, which stands for one that had or had not.
    pub(crate) fn set_written_in_place(&mut self, has: bool) {
        self.sent_in_place = has.then_some(None).into_iter().collect();
    }
}

#[cfg(test)]
mod tests;
