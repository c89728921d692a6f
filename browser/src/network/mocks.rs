//! Which requests are answered in the site's place, and the record of those that a page has sent.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use troupe_protocol::RequestPattern;

use super::sent::{SentRequests, fits_request};
use crate::cdp::PausedRequest;

const MOST_ANSWERED_KEPT: usize = 1_000;

/// A mock with its placeholders filled in and its file read.
#[derive(Clone, Debug)]
pub struct MockRule {
    /// Its uses are counted under this number.
    pub id: u64,
    pub request: RequestPattern,
    pub reply: MockReply,
    pub delay: Duration,
}

#[derive(Clone, Debug)]
pub enum MockReply {
    Response {
        status: u16,
        content_type: &'static str,
        body: Arc<[u8]>,
    },
    NetworkFailure,
    /// The request goes on to the site after the delay.
    Site,
}

/// What a page gets for a request that is not sent.
#[derive(Debug)]
pub(crate) enum StandIn {
    Response {
        status: u16,
        content_type: &'static str,
        body: Arc<[u8]>,
    },
    /// Leave for a request to another origin, which a mock will answer.
    Preflight,
    NetworkFailure,
    Offline,
}

#[derive(Debug, Default)]
pub(crate) struct Mocks {
    /// Of those that fit, the latest answer and the latest mere delay are used.
    rules: Vec<MockRule>,
    is_offline: bool,
    /// By id, since they were last taken.
    uses: BTreeMap<u64, u32>,
    /// The ids of the requests that got a stand-in.
    answered: VecDeque<String>,
    sent: SentRequests,
}

impl Mocks {
    pub(crate) fn add(&mut self, rule: MockRule) {
        self.rules.push(rule);
    }

    pub(crate) fn remove(&mut self, ids: &[u64]) {
        self.rules.retain(|rule| !ids.contains(&rule.id));
    }

    pub(crate) fn set_offline(&mut self, is_offline: bool) {
        self.is_offline = is_offline;
    }

    pub(crate) fn has_uses(&self, id: u64) -> bool {
        self.uses.contains_key(&id)
    }

    pub(crate) fn take_uses(&mut self) -> BTreeMap<u64, u32> {
        std::mem::take(&mut self.uses)
    }

    pub(crate) fn sent(&self) -> &SentRequests {
        &self.sent
    }

    /// What the page gets in place of the site's answer, if anything, and how long the request waits first.
    pub(crate) fn paused(&mut self, request: &PausedRequest, body: &[u8]) -> (Option<StandIn>, Duration) {
        // A page that closes lets its paused requests go, and the browser pauses them again. The mock may have ended.
        if request.channel.is_browser() && request.request.as_ref().is_some_and(|id| self.answered.contains(id)) {
            return (Some(StandIn::NetworkFailure), Duration::ZERO);
        }
        let (stand_in, delay) = self.decide(request, body);
        if stand_in.is_some() {
            if self.answered.len() == MOST_ANSWERED_KEPT {
                self.answered.pop_front();
            }
            self.answered.extend(request.request.clone().filter(|_| request.method != "OPTIONS"));
        }
        (stand_in, delay)
    }

    fn decide(&mut self, request: &PausedRequest, body: &[u8]) -> (Option<StandIn>, Duration) {
        if self.is_offline {
            return (Some(StandIn::Offline), Duration::ZERO);
        }
        let asks_leave = |(name, _): &&(String, String)| name.eq_ignore_ascii_case("access-control-request-method");
        let asked_for = request.headers.iter().find(asks_leave).filter(|_| request.method == "OPTIONS");
        let method = asked_for.map_or(&request.method, |(_, method)| method);
        let fitting = || self.rules.iter().rev().filter(|rule| fits_request(&rule.request, method, &request.url));
        let only_delays = |rule: &&MockRule| matches!(rule.reply, MockReply::Site);
        let (answer, delay) = (fitting().find(|rule| !only_delays(rule)), fitting().find(only_delays));
        if asked_for.is_some() {
            return (answer.map(|_| StandIn::Preflight), Duration::ZERO);
        }
        self.sent.record(method, &request.url, body);
        let used = || answer.into_iter().chain(delay);
        used().for_each(|rule| *self.uses.entry(rule.id).or_default() += 1);
        let stand_in = answer.map(|rule| match rule.reply.clone() {
            MockReply::Response { status, content_type, body } => StandIn::Response { status, content_type, body },
            _ => StandIn::NetworkFailure,
        });
        (stand_in, used().map(|rule| rule.delay).sum())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cdp::Channel;

    fn rule(id: u64, method: Option<&str>, url: &str) -> MockRule {
        let request = RequestPattern::new(method.map(str::to_owned), url.to_owned());
        MockRule { id, request, reply: MockReply::NetworkFailure, delay: Duration::ZERO }
    }

    fn paused(channel: &str, method: &str, path: &str) -> PausedRequest {
        let (method, url) = (method.to_owned(), format!("http://shop.test{path}"));
        PausedRequest { channel: Channel::new(channel), request: Some(url.clone()), method, url, ..Default::default() }
    }

    #[test]
    fn the_latest_mock_that_fits_is_used() {
        let mut mocks = Mocks::default();
        [rule(1, None, "/api/*"), rule(2, Some("POST"), "/api/cart")].into_iter().for_each(|rule| mocks.add(rule));
        let requests = [("POST", "/api/cart?a=1"), ("GET", "/api/cart"), ("PUT", "/api/b/c"), ("GET", "/a?b=/api/c")];
        let answered = requests.map(|(method, path)| mocks.paused(&paused("tab", method, path), b"").0.is_some());
        assert_eq!((answered, mocks.take_uses()), ([true, true, true, false], [(1, 2), (2, 1)].into()));
    }

    #[test]
    fn a_delay_holds_back_a_mocks_answer_and_sends_nothing_to_the_site() {
        let (second, mut mocks) = (Duration::from_secs(1), Mocks::default());
        mocks.add(rule(1, None, "/pay"));
        mocks.add(MockRule { reply: MockReply::Site, delay: second, ..rule(2, None, "/*") });
        let [mocked, other] = ["/pay", "/cart"].map(|path| mocks.paused(&paused("tab", "POST", path), b""));
        assert_eq!([(mocked.0.is_some(), mocked.1), (other.0.is_some(), other.1)], [(true, second), (false, second)]);
        assert_eq!(mocks.take_uses(), [(1, 1), (2, 2)].into());
    }

    #[test]
    fn a_mocked_write_that_its_closing_page_lets_go_is_not_sent_though_the_mock_has_ended() {
        let mut mocks = Mocks::default();
        mocks.add(rule(1, None, "/pay"));
        mocks.paused(&paused("tab", "POST", "/pay"), b"");
        mocks.remove(&[1]);
        assert!(mocks.paused(&paused("", "POST", "/pay"), b"").0.is_some());
        assert_eq!(mocks.sent().len(), 1);
    }
}
