//! What becomes of each request that the browser pauses: it goes on, gets a blank page or a mock's answer, or waits
//! at the write gate.

use std::collections::{HashSet, VecDeque};
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::{Effect, HeldWrite, Inspection, Mocks, Outgoing, StandIn, Traffic, WriteGate};
use crate::cdp::{Challenge, PausedRequest};

const MOST_PAUSES_KEPT: usize = 1_000;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum GateMode {
    /// The gate is asked about each write.
    #[default]
    Live,
    /// Every write fails without being asked about.
    FailingWrites,
    /// Requests are answered with a blank page, to get at an origin's storage without asking the site.
    Stubbing,
}

/// A request's id (if it has one), method and URL, which are the same wherever it is paused.
type PauseKey = (Option<String>, String, String);

fn key_of(request: &PausedRequest) -> PauseKey {
    (request.request.clone(), request.method.clone(), request.url.clone())
}

#[derive(Debug)]
pub(crate) enum Ruling {
    Resume(Resumption),
    AnswerBlank(PausedRequest),
    Hold(Box<PendingWrite>),
    /// After the delay.
    StandIn(PausedRequest, StandIn, Duration),
}

/// What it takes to let a request go on.
#[derive(Debug)]
pub(crate) struct Resumption {
    pub(crate) request: PausedRequest,
    /// The suite's headers are added at a request's first pause only.
    pub(crate) is_first_pause: bool,
    /// A mock's. A write waits for it once it has been approved.
    pub(crate) delay: Duration,
}

/// A write that waits for the gate's decision.
#[derive(Debug)]
pub(crate) struct PendingWrite {
    pub(crate) resumption: Resumption,
    question: Question,
}

#[derive(Debug)]
enum Question {
    Ask(HeldWrite, Inspection),
    Swallow(HeldWrite, Inspection),
    /// The second pause gets the decision of the first. That may still be open: a page that closes lets its paused
    /// requests go.
    AsBefore,
}

#[derive(Debug, Default)]
pub(crate) struct Interception {
    mode: GateMode,
    mocks: Mocks,
    /// A script's request is paused in its page and then once more by the browser, unless its page has closed. These
    /// are the requests between the two pauses, each with whether it is a write.
    between_pauses: VecDeque<(PauseKey, bool)>,
    /// The number of undecided writes that a step waits for.
    undecided: usize,
    swallowed_write: Option<String>,
    /// The requests that have been asked for a password, and whether by the proxy.
    challenged: HashSet<(String, bool)>,
}

impl Interception {
    /// Returns the mode that it had.
    pub(crate) fn set_mode(&mut self, mode: GateMode) -> GateMode {
        std::mem::replace(&mut self.mode, mode)
    }

    pub(crate) fn mocks_mut(&mut self) -> &mut Mocks {
        &mut self.mocks
    }

    pub(crate) fn has_undecided_write(&self) -> bool {
        self.undecided > 0
    }

    /// The method and URL of the first write that was failed without being asked about.
    pub(crate) fn swallowed_write(&self) -> Option<&str> {
        self.swallowed_write.as_deref()
    }

    /// A request that is challenged again had the wrong password.
    pub(crate) fn is_first_challenge(&mut self, challenge: &Challenge) -> bool {
        self.challenged.insert((challenge.pause_id.clone(), challenge.is_from_proxy))
    }

    pub(crate) fn paused(&mut self, mut request: PausedRequest, traffic: &mut Traffic, now: Instant) -> Ruling {
        let body = std::mem::take(&mut request.body);
        if let Some(is_write) = self.take_first_pause(&request) {
            let resumption = Resumption { request, is_first_pause: false, delay: Duration::ZERO };
            return match is_write {
                true => Ruling::Hold(Box::new(PendingWrite { resumption, question: Question::AsBefore })),
                false => Ruling::Resume(resumption),
            };
        }
        if self.mode == GateMode::Stubbing {
            return Ruling::AnswerBlank(request);
        }
        let (method, url) = (request.method.as_str(), request.url.as_str());
        let outgoing = Outgoing { method, url, content_type: &content_type_of(&request), body: &body };
        let (stand_in, delay) = self.mocks.paused(&request, &body);
        if let Some(stand_in) = stand_in {
            traffic.inspect_as(request.request.as_deref(), &outgoing, true, now);
            return Ruling::StandIn(request, stand_in, delay);
        }
        let inspection = traffic.inspect(request.request.as_deref(), &outgoing, now);
        let is_write = inspection.effect == Effect::Write;
        if !request.channel.is_browser() && method != "GET" && request.can_outlive_page {
            self.expect_second_pause(&request, is_write);
        }
        let question = is_write.then(|| self.hold(HeldWrite::new(method, url, &body, inspection.cause), inspection));
        let resumption = Resumption { request, is_first_pause: true, delay };
        match question {
            Some(question) => Ruling::Hold(Box::new(PendingWrite { resumption, question })),
            None => Ruling::Resume(resumption),
        }
    }

    pub(crate) fn decided(&mut self, write: &PendingWrite, approved: bool, traffic: &mut Traffic) {
        if let Question::Ask(_, inspection) | Question::Swallow(_, inspection) = write.question {
            self.undecided -= usize::from(inspection.is_waited_for());
            traffic.decided(write.resumption.request.request.as_deref(), inspection, approved);
        }
    }

    fn hold(&mut self, write: HeldWrite, inspection: Inspection) -> Question {
        self.undecided += usize::from(inspection.is_waited_for());
        if self.mode == GateMode::Live {
            return Question::Ask(write, inspection);
        }
        self.swallowed_write.get_or_insert_with(|| format!("{} {}", write.method, write.url));
        Question::Swallow(write, inspection)
    }

    fn expect_second_pause(&mut self, request: &PausedRequest, is_write: bool) {
        if self.between_pauses.len() == MOST_PAUSES_KEPT {
            self.between_pauses.pop_front();
        }
        self.between_pauses.push_back((key_of(request), is_write));
    }

    /// If this is the request's second pause, whether the first found it to be a write.
    fn take_first_pause(&mut self, request: &PausedRequest) -> Option<bool> {
        let key = request.channel.is_browser().then(|| key_of(request))?;
        let place = self.between_pauses.iter().position(|(own, _)| *own == key)?;
        self.between_pauses.remove(place).map(|(_, is_write)| is_write)
    }
}

fn content_type_of(request: &PausedRequest) -> String {
    let header = request.headers.iter().find(|(name, _)| name.eq_ignore_ascii_case("content-type"));
    header.map(|(_, value)| value.to_ascii_lowercase()).unwrap_or_default()
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Decision {
    Send,
    Abort,
    /// It is not sent, and the page is told that the site failed.
    AnswerWithError,
}

/// Puts writes to the gate, and remembers its refusals for their second pause.
pub(crate) struct Approver {
    gate: Arc<dyn WriteGate>,
    refused: HashSet<PauseKey>,
}

impl Approver {
    pub(crate) fn new(gate: Arc<dyn WriteGate>) -> Self {
        Self { gate, refused: HashSet::new() }
    }

    pub(crate) async fn decide(&mut self, pending: &PendingWrite) -> Decision {
        let key = key_of(&pending.resumption.request);
        let send_if = |approved| if approved { Decision::Send } else { Decision::Abort };
        let decision = match &pending.question {
            Question::Ask(write, _) if self.gate.sabotages(write) => Decision::AnswerWithError,
            Question::Ask(write, _) => send_if(self.gate.approve_write(write).await),
            Question::Swallow(write, _) => {
                self.gate.swallowed(write);
                Decision::Abort
            }
            Question::AsBefore => send_if(!self.refused.contains(&key)),
        };
        if decision == Decision::Send {
            self.refused.remove(&key);
        } else {
            self.refused.insert(key);
        }
        decision
    }
}
