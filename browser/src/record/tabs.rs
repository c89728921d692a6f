//! Which navigations and changes of tab are a person's own, and so need a step. Those that a page makes need none.

use std::time::{Duration, Instant};

use troupe_protocol::{BrowserAction, TabChoice};

use crate::cdp::Channel;
use crate::cdp::person::{NavigationKind, Opener, TabEvent};

/// A page's request for a navigation that has not begun by then has come to nothing, as that for a download does.
const REQUEST_LASTS: Duration = Duration::from_secs(1);
/// A popup that closes this soon after input is taken to have been closed by a script. No event tells.
const CLOSES_ITSELF_WITHIN: Duration = Duration::from_secs(10);

struct OpenTab {
    channel: Channel,
    id: String,
    opener: Opener,
    /// A run has this tab too: it is the first, or a page opened it.
    is_in_run: bool,
    /// Empty until its first page has come.
    url: String,
    requested: Option<(String, Instant)>,
    started: Option<(String, NavigationKind)>,
    is_traversed_by_page: bool,
    /// The pages that it has gone back from, the nearest last.
    ahead: Vec<String>,
    /// Higher for one that a run would have turned to later.
    turn: u64,
}

/// In the order of their opening.
#[derive(Default)]
pub(super) struct OpenTabs {
    all: Vec<OpenTab>,
    turns: u64,
    last_input: Option<Instant>,
}

impl OpenTabs {
    pub(super) fn are_all_closed(&self) -> bool {
        self.all.is_empty() && self.turns > 0
    }

    pub(super) fn apply(&mut self, channel: &Channel, event: TabEvent, now: Instant) -> Vec<BrowserAction> {
        if let TabEvent::Opened { id, opener } = event {
            self.open(channel, id, opener);
            return Vec::new();
        }
        let Some(place) = self.all.iter().position(|tab| tab.channel == *channel) else { return Vec::new() };
        if matches!(event, TabEvent::Closed) {
            return self.close(place, now);
        }
        match self.all[place].navigate(event, now) {
            Some(action) => self.turn_to(channel).into_iter().chain([action]).collect(),
            None => Vec::new(),
        }
    }

    /// Returns the step that takes a run to the tab of this input, if it is not there. A channel that is no tab's is
    /// that of a frame of another site, which is taken to be in the present tab.
    pub(super) fn note_input(&mut self, channel: &Channel, now: Instant) -> Option<BrowserAction> {
        self.last_input = Some(now);
        self.turn_to(channel)
    }

    /// A script is going back or forward.
    pub(super) fn note_traversal(&mut self, channel: &Channel) {
        self.all.iter_mut().filter(|tab| tab.channel == *channel).for_each(|tab| tab.is_traversed_by_page = true);
    }

    fn open(&mut self, channel: &Channel, id: String, opener: Opener) {
        self.turns += 1;
        let is_in_run = self.all.is_empty() || opener != Opener::Nobody;
        let url = if is_in_run { String::new() } else { "about:blank".to_owned() };
        let (requested, started, is_traversed_by_page, ahead) = Default::default();
        let (channel, turn) = (channel.clone(), self.turns);
        let tab =
            OpenTab { channel, id, opener, is_in_run, url, requested, started, is_traversed_by_page, ahead, turn };
        self.all.push(tab);
    }

    fn close(&mut self, place: usize, now: Instant) -> Vec<BrowserAction> {
        let tab = &self.all[place];
        let follows_input = self.last_input.is_some_and(|input| now.duration_since(input) < CLOSES_ITSELF_WITHIN);
        let is_by_page = tab.url.is_empty() || (tab.opener == Opener::Script && follows_input);
        let needs_step = tab.is_in_run && !is_by_page && self.in_run().count() > 1;
        let channel = tab.channel.clone();
        let steps = match needs_step {
            true => self.turn_to(&channel).into_iter().chain([BrowserAction::CloseTab]).collect(),
            false => Vec::new(),
        };
        self.all.remove(place);
        steps
    }

    fn in_run(&self) -> impl DoubleEndedIterator<Item = &OpenTab> {
        self.all.iter().filter(|tab| tab.is_in_run)
    }

    fn turn_to(&mut self, channel: &Channel) -> Option<BrowserAction> {
        let tab = self.in_run().find(|tab| tab.channel == *channel)?;
        let is_it = |other: Option<&OpenTab>| other.is_some_and(|other| other.channel == *channel);
        let to = match () {
            () if is_it(self.in_run().max_by_key(|tab| tab.turn)) => return None,
            () if is_it(self.in_run().next()) => TabChoice::First,
            () if is_it(self.in_run().next_back()) => TabChoice::Newest,
            () => TabChoice::Named(url::Url::parse(&tab.url).map_or_else(|_| tab.url.clone(), |url| url.path().into())),
        };
        self.turns += 1;
        self.all.iter_mut().find(|tab| tab.channel == *channel)?.turn = self.turns;
        Some(BrowserAction::SwitchTab { to })
    }
}

impl OpenTab {
    fn navigate(&mut self, event: TabEvent, now: Instant) -> Option<BrowserAction> {
        match event {
            TabEvent::Requested { frame, url } if frame == self.id => self.requested = Some((url, now)),
            TabEvent::Started { frame, url, kind } if frame == self.id => {
                self.requested.take_if(|(asked, at)| *asked != url && now.duration_since(*at) > REQUEST_LASTS);
                self.started = Some((url, kind));
            }
            TabEvent::Arrived { frame, url, is_same_document } if frame == self.id && url != "about:blank" => {
                // A page may change its address while the next one is on its way.
                let is_it = |asked: &str| !is_same_document || asked == url;
                let started = self.started.take_if(|(asked, _)| is_it(asked));
                let is_requested = self.requested.take_if(|(asked, _)| is_it(asked)).is_some();
                let left = std::mem::replace(&mut self.url, url);
                let (asked, kind) = started?;
                let is_traversed_by_page = std::mem::take(&mut self.is_traversed_by_page);
                let is_by_page = match kind {
                    NavigationKind::History => is_traversed_by_page,
                    NavigationKind::Reload if is_traversed_by_page => true,
                    NavigationKind::Address | NavigationKind::Reload => is_requested || left.is_empty(),
                };
                return self.step_for(asked, kind, left).filter(|_| !is_by_page);
            }
            _ => {}
        }
        None
    }

    fn step_for(&mut self, asked: String, kind: NavigationKind, left: String) -> Option<BrowserAction> {
        match kind {
            NavigationKind::Reload => Some(BrowserAction::Reload),
            NavigationKind::History if self.ahead.pop_if(|next| *next == self.url).is_some() => {
                Some(BrowserAction::GoForward)
            }
            NavigationKind::History => {
                self.ahead.push(left);
                Some(BrowserAction::GoBack)
            }
            NavigationKind::Address => {
                self.ahead.clear();
                asked.starts_with("http").then_some(BrowserAction::GoTo { url: asked })
            }
        }
    }
}
