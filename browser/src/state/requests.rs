//! Folding network events into the open requests, the latest responses and the open WebSockets.

use std::collections::{HashSet, VecDeque};
use std::time::Instant;

use super::activity::RequestLog;
use super::journal::Journal;
use super::loads::Loads;
use super::tabs::Tabs;
use crate::cdp::{Channel, NetworkEvent, RequestStart};
use crate::network::{NewRequest, Traffic};

const RESPONSES_KEPT: usize = 500;

#[derive(Debug)]
pub(crate) struct Requests {
    traffic: Traffic,
    /// Each with its URL and status, the latest last.
    responses: VecDeque<(String, u16)>,
    websockets: HashSet<(Channel, String)>,
    log: RequestLog,
    loads: Loads,
}

impl Requests {
    pub(super) fn new(safe_patterns: Vec<String>) -> Self {
        Self {
            traffic: Traffic::new(safe_patterns),
            responses: VecDeque::new(),
            websockets: HashSet::new(),
            log: RequestLog::default(),
            loads: Loads::default(),
        }
    }

    /// The URL and status of the latest response whose URL contains `part`.
    pub(crate) fn latest_response(&self, part: &str) -> Option<&(String, u16)> {
        self.responses.iter().rev().find(|(url, _)| url.contains(part))
    }

    pub(crate) fn has_websocket(&self) -> bool {
        !self.websockets.is_empty()
    }

    pub(crate) fn loads(&self) -> &Loads {
        &self.loads
    }

    pub(super) fn log_mut(&mut self) -> &mut RequestLog {
        &mut self.log
    }

    /// To be called when the gate has seen the request, or the request is announced, whichever is later.
    pub(super) fn note_inspection(&mut self, id: &str) {
        self.log.inspected(id, self.traffic.request(id));
    }

    pub(super) fn traffic(&self) -> &Traffic {
        &self.traffic
    }

    pub(super) fn traffic_mut(&mut self) -> &mut Traffic {
        &mut self.traffic
    }

    /// Drops what belonged to a document that has gone; all of the channel's, if no `loader` follows it.
    pub(super) fn forget_document(&mut self, channel: &Channel, loader: Option<&str>) {
        self.traffic.forget_document(channel.as_str(), loader);
        self.websockets.retain(|(own, _)| own != channel);
    }

    pub(super) fn apply(
        &mut self,
        channel: Channel,
        id: String,
        event: NetworkEvent,
        tabs: &mut Tabs,
        journal: &mut Journal,
        now: Instant,
    ) {
        self.note_for_trace(&channel, &id, &event, now);
        match event {
            NetworkEvent::Started(RequestStart { method, url, loader, replaces, is_from_script, redirected_by }) => {
                if let Some(status) = redirected_by {
                    self.answered(&id, status, tabs, journal, now);
                }
                if let Some(frame) = &replaces {
                    tabs.document_requested(frame, &id);
                }
                let (target, awaited) = (channel.as_str().to_owned(), is_from_script || replaces.is_some());
                self.traffic.began(&id, NewRequest { target, loader, replaces, method, url, awaited }, now);
                self.note_inspection(&id);
            }
            NetworkEvent::Answered { status } => self.answered(&id, status, tabs, journal, now),
            NetworkEvent::Finished { .. } => drop(self.traffic.ended(&id, now)),
            NetworkEvent::Failed { is_cancelled: true, .. } => {
                // After any other failure, a tab is leaving until it shows the error page.
                tabs.request_cancelled(&id);
                self.traffic.ended(&id, now);
            }
            NetworkEvent::Failed { error, .. } => {
                if let Some(request) =
                    self.traffic.ended(&id, now).filter(|request| !request.is_answered() && !request.is_mocked())
                {
                    journal.failed_request(&request.head.method, &request.head.url, error);
                }
            }
            NetworkEvent::WebSocketOpened => drop(self.websockets.insert((channel, id))),
            NetworkEvent::WebSocketClosed => drop(self.websockets.remove(&(channel, id))),
        }
    }

    fn note_for_trace(&mut self, channel: &Channel, id: &str, event: &NetworkEvent, now: Instant) {
        match event {
            NetworkEvent::Started(start) => {
                if let Some(status) = start.redirected_by {
                    self.log.answered(id, status);
                    self.log.ended(id, None, now);
                }
                self.log.began(id, &start.method, &start.url, now);
                if !start.is_from_script && start.replaces.is_none() {
                    self.loads.began(id, &start.url);
                }
            }
            NetworkEvent::Answered { status } => {
                self.log.answered(id, *status);
                if *status >= 400 {
                    self.loads.failed(id);
                }
            }
            NetworkEvent::Finished { bytes } => {
                self.log.ended(id, None, now);
                self.loads.finished(channel, id, *bytes);
            }
            NetworkEvent::Failed { is_cancelled, error } => {
                self.log.ended(id, Some(if *is_cancelled { "cancelled" } else { error.as_str() }), now);
                self.loads.failed(id);
            }
            NetworkEvent::WebSocketOpened | NetworkEvent::WebSocketClosed => {}
        }
    }

    fn answered(&mut self, id: &str, status: u16, tabs: &mut Tabs, journal: &mut Journal, now: Instant) {
        let is_mocked = self.traffic.request(id).is_some_and(|request| request.is_mocked());
        let Some(request) = self.traffic.answered(id, status, now) else { return };
        tabs.request_answered(id, status);
        if self.responses.len() == RESPONSES_KEPT {
            self.responses.pop_front();
        }
        self.responses.push_back((request.url.clone(), status));
        if status >= 400 && !is_mocked && !request.url.ends_with("/favicon.ico") {
            journal.failed_request(&request.method, &request.url, format!("HTTP {status}"));
        }
    }
}
