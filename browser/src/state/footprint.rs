//! What a test has touched in its context: the origins to wipe, and whatever cannot be wiped.

use std::collections::BTreeSet;

use url::Url;

use super::cached::Cached;
use crate::cdp::lasting::{Headers, LastingEvent};
use crate::cdp::{Event, Navigation, NetworkEvent, PageEvent, TargetKind};
use crate::network::Ruling;

/// Each costs a page load, and a new context costs a few.
const MOST_ORIGINS: usize = 4;

/// The browser remembers these, or acts on them later, and no command makes it forget.
const LASTING_HEADERS: [&str; 12] = [
    "accept-ch",
    "attribution-reporting-register-source",
    "attribution-reporting-register-trigger",
    "critical-origin-trial",
    "nel",
    "observe-browsing-topics",
    "report-to",
    "reporting-endpoints",
    "sec-private-state-token",
    "secure-session-registration",
    "set-login",
    "shared-storage-write",
];

/// Why a context is discarded after its test.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Objection {
    /// Its page has crashed, hangs or shows a dialog.
    Unresponsive,
    /// A write waits at the gate, or a mock has delayed a request. Either could go out during the next test.
    HeldRequest,
    SecondTab,
    /// A frame of another origin has storage of its own under each page that embeds it.
    ForeignFrame,
    /// A page was at an address whose storage is not known, or there were too many origins.
    UnwipeableOrigin,
    ServiceWorker,
    /// Its requests are the browser's own, and are not reported.
    Download,
    HttpLogin,
    LastingHeader,
}

#[derive(Debug, Default)]
pub(crate) struct Footprint {
    /// Of the tab's pages, in the order of their first visits.
    origins: Vec<String>,
    top_origin: Option<String>,
    has_tab: bool,
    held_writes: usize,
    cached: Cached,
    objections: BTreeSet<Objection>,
}

impl Footprint {
    pub(crate) fn origins(&self) -> &[String] {
        &self.origins
    }

    /// Of the present page, if it has one.
    pub(crate) fn top_origin(&self) -> Option<&str> {
        self.top_origin.as_deref()
    }

    pub(super) fn cut_connections(&mut self) {
        self.cached.cut_connections();
    }

    pub(crate) fn cached(&self) -> &Cached {
        &self.cached
    }

    pub(super) fn objections(&self) -> impl Iterator<Item = Objection> {
        self.objections.iter().copied().chain((self.held_writes > 0).then_some(Objection::HeldRequest))
    }

    pub(super) fn apply(&mut self, event: &Event) {
        match event {
            Event::Attached { kind: TargetKind::Tab, .. } => {
                let had_tab = std::mem::replace(&mut self.has_tab, true);
                self.object_if(had_tab, Objection::SecondTab);
            }
            Event::Attached { kind: TargetKind::Frame, .. } => self.object(Objection::ForeignFrame),
            Event::Page(_, PageEvent::TabRequested) => self.object(Objection::SecondTab),
            Event::Page(_, PageEvent::Navigated(navigation)) => self.navigated(navigation),
            Event::Challenged(_) => self.object(Objection::HttpLogin),
            Event::Network { request, event: NetworkEvent::Started(start), .. } => {
                self.cached.requested(request, &start.method, &start.url);
                self.saw_url(&start.url);
            }
            Event::Network { request, event: NetworkEvent::Finished { .. }, .. } => self.cached.finished(request),
            Event::Lasting(LastingEvent::ServiceWorkerStarted) => self.object(Objection::ServiceWorker),
            Event::Lasting(LastingEvent::WebSocketOpened { url }) => self.saw_url(url),
            Event::Lasting(LastingEvent::Response(response)) => {
                self.cached.answered(response);
                self.saw_headers(&response.headers);
            }
            Event::Lasting(LastingEvent::RawHeaders { request, headers }) => {
                self.cached.saw_headers(request, headers);
                self.saw_headers(headers);
            }
            _ => {}
        }
    }

    pub(super) fn ruled(&mut self, ruling: &Ruling) {
        let delay = match ruling {
            Ruling::Resume(resumption) => resumption.delay,
            Ruling::StandIn(_, _, delay) => *delay,
            Ruling::Hold(write) => {
                self.held_writes += 1;
                write.resumption.delay
            }
            Ruling::AnswerBlank(_) => return,
        };
        self.object_if(!delay.is_zero(), Objection::HeldRequest);
    }

    pub(super) fn write_decided(&mut self) {
        self.held_writes = self.held_writes.saturating_sub(1);
    }

    pub(super) fn object(&mut self, objection: Objection) {
        self.objections.insert(objection);
    }

    fn object_if(&mut self, holds: bool, objection: Objection) {
        self.objections.extend(holds.then_some(objection));
    }

    fn navigated(&mut self, Navigation { url, parent, unreachable_url, .. }: &Navigation) {
        let origin = Url::parse(url).ok().map(|url| url.origin().ascii_serialization());
        let origin = origin.filter(|origin| origin.starts_with("http"));
        // A blank page has no origin, or that of the page that made it.
        let adds_no_origin = unreachable_url.is_some() || ["about:blank", "about:srcdoc"].contains(&url.as_str());
        if parent.is_some() {
            let is_own = adds_no_origin || (origin.is_some() && origin == self.top_origin);
            return self.object_if(!is_own, Objection::ForeignFrame);
        }
        match &origin {
            Some(origin) if self.origins.contains(origin) => {}
            Some(origin) if self.origins.len() < MOST_ORIGINS => self.origins.push(origin.clone()),
            None if adds_no_origin || url.starts_with("data:") => {}
            _ => self.object(Objection::UnwipeableOrigin),
        }
        self.top_origin = origin;
    }

    /// The browser answers a challenge by itself with the login in a URL, and remembers it.
    fn saw_url(&mut self, url: &str) {
        let has_login = |url: Url| !url.username().is_empty() || url.password().is_some();
        self.object_if(url.contains('@') && Url::parse(url).is_ok_and(has_login), Objection::HttpLogin);
    }

    fn saw_headers(&mut self, headers: &Headers) {
        // An origin's first page settles this for its later ones in the tab.
        let shares_cluster = headers.items("origin-agent-cluster").any(|value| value == "?0");
        self.object_if(
            shares_cluster || LASTING_HEADERS.iter().any(|name| headers.has(name)),
            Objection::LastingHeader,
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cdp::Channel;

    /// An address after `>` is a frame's.
    fn after(addresses: &[&str]) -> (Vec<String>, Vec<Objection>) {
        let mut footprint = Footprint::default();
        for address in addresses {
            let (parent, url) = (address.starts_with('>').then(String::new), address.trim_start_matches('>').into());
            let navigation = Navigation { url, parent, ..Navigation::default() };
            footprint.apply(&Event::Page(Channel::default(), PageEvent::Navigated(navigation)));
        }
        (footprint.origins.clone(), footprint.objections().collect())
    }

    #[test]
    fn pages_and_their_own_frames_can_be_wiped() {
        let visits =
            ["about:blank", "http://a.test/1", ">http://a.test/2", ">about:srcdoc", "https://a.test", "data:,"];
        assert_eq!(after(&visits), (vec!["http://a.test".into(), "https://a.test".into()], vec![]));
    }

    #[test]
    fn any_other_document_discards_the_context() {
        for frame in [">http://a.test:81/", ">data:,", ">http://b.test/"] {
            assert_eq!(after(&["http://b.test/", "http://a.test/", frame]).1, [Objection::ForeignFrame], "{frame}");
        }
        assert_eq!(after(&["file:///a"]).1, [Objection::UnwipeableOrigin]);
        let many = ["http://a", "http://b", "http://c", "http://d", "http://e"];
        assert_eq!(after(&many).1, [Objection::UnwipeableOrigin]);
    }
}
