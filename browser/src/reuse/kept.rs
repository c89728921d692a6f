//! A tab on its way from one test to the next. Dropping it at any point discards its context.

use std::sync::Arc;
use std::time::Duration;

use troupe_protocol::BrowserSettings;

use super::wipe::{Safeguards, Wipe, Wiper};
use crate::Clock;
use crate::cdp::Channel;
use crate::chromium::Chromium;
use crate::context::Context;
use crate::live::Page;
use crate::network::GateMode;

/// The next test may be waiting for the tab.
const LONGEST_WIPE: Duration = Duration::from_secs(10);
/// A page's process keeps growing.
const MOST_TESTS: usize = 50;

/// A tab goes only to a session of its own kind.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct TabKind {
    pub(crate) group: String,
    pub(crate) settings: BrowserSettings,
}

pub(crate) struct Lineage {
    pub(crate) kind: TabKind,
    /// How many have had the tab before.
    pub(crate) earlier_tests: usize,
}

pub(crate) struct KeptTab {
    /// The last test's. It stays until the next begins, to take note of anything that still stirs.
    page: Page,
    id: String,
    channel: Channel,
    lineage: Lineage,
    safeguards: Safeguards,
}

impl KeptTab {
    /// From here on the page reaches neither its gate nor the site. None where the context cannot be wiped.
    pub(crate) fn retire(page: Page, lineage: Lineage, safeguards: Safeguards) -> Option<Self> {
        page.state().set_gate_mode(GateMode::Stubbing);
        if safeguards.wipes.contains(&Wipe::Connections) {
            page.state().cut_connections();
            page.context().shut_tunnel();
        }
        let tab = page.state().tabs().all().first().cloned()?;
        let lineage = Lineage { earlier_tests: lineage.earlier_tests + 1, ..lineage };
        let kept = Self { page, id: tab.id, channel: tab.channel, lineage, safeguards };
        (kept.lineage.earlier_tests < MOST_TESTS && kept.has_no_objection()).then_some(kept)
    }

    pub(crate) fn kind(&self) -> &TabKind {
        &self.lineage.kind
    }

    pub(crate) fn chromium(&self) -> &Arc<Chromium> {
        self.page.context().chromium()
    }

    /// None where a wipe fails or is slow.
    pub(super) async fn wiped(self) -> Option<Self> {
        let wiper = Wiper { page: &self.page, channel: &self.channel };
        match Clock::default().until(LONGEST_WIPE, wiper.wipe_all(&self.safeguards.wipes)).await {
            Some(Ok(())) => return Some(self),
            Some(Err(error)) => tracing::debug!("context discarded: {error}"),
            None => tracing::debug!("context discarded: its wipe took over {LONGEST_WIPE:?}"),
        }
        None
    }

    /// With the tab's id. None where something has come to light since the wipe began.
    pub(crate) fn hand_on(self) -> Option<(Context, String, Lineage)> {
        self.has_no_objection().then(|| (self.page.into_context().for_next_test(), self.id, self.lineage))
    }

    fn has_no_objection(&self) -> bool {
        let mut objections = self.page.state().objections_to_reuse();
        objections.retain(|objection| !self.safeguards.overruled.contains(objection));
        if !objections.is_empty() {
            tracing::debug!(?objections, "context discarded");
        }
        objections.is_empty()
    }
}
