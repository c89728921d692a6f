//! What one search leaves for the next, so that slow ways of searching are used sparingly.

use std::collections::{HashMap, HashSet};
use std::time::{Duration, Instant};

use crate::cdp::dom::NodeId;
use crate::cdp::runtime::World;

/// How long a target is waited for before lists are scrolled for it.
const SWEEP_DELAY: Duration = Duration::from_millis(300);
/// A step that only waits spends at most one part in this many on listing documents.
const LISTING_SHARE: u32 = 6;
/// A document of up to this many elements is looked at in no time to speak of.
const USUAL_SIZE: u32 = 5_000;
/// For each further element. The slowest look takes a tenth of this on an idle machine.
const TIME_PER_ELEMENT: Duration = Duration::from_millis(2);
const MOST_EXTRA_TIME: Duration = Duration::from_secs(120);

#[derive(Debug, Default)]
pub(crate) struct SearchMemory {
    /// The frame of the last target.
    last_frame: String,
    /// When the present action may next scroll lists for its target.
    sweep_due: Option<Instant>,
    /// The closed shadow roots that each world has been given, by the world's id.
    closed_roots: HashMap<String, HashSet<NodeId>>,
    listing_due: Option<Instant>,
    /// The number of the main document, and the most elements that it or one of its frames has had.
    size: (u64, u32),
}

impl SearchMemory {
    /// A step with a short `timeout` only checks whether something is there, and scrolls no list for it.
    pub(crate) fn begin_step(&mut self, timeout: Duration) {
        self.sweep_due = (timeout >= SWEEP_DELAY * 3).then(|| Instant::now() + SWEEP_DELAY);
    }

    pub(crate) fn note_size(&mut self, document: u64, elements: u32) {
        self.size = self.size.max((document, elements));
    }

    /// How much longer than usual a look at the present page may take, before the page counts as hung.
    pub(crate) fn extra_time(&self) -> Duration {
        (TIME_PER_ELEMENT * self.size.1.saturating_sub(USUAL_SIZE)).min(MOST_EXTRA_TIME)
    }

    /// Whether a page that lacks something should be searched for closed roots again by now.
    pub(crate) fn is_listing_due(&self) -> bool {
        self.listing_due.is_none_or(|due| Instant::now() >= due)
    }

    pub(super) fn listing_ended(&mut self, began: Instant) {
        self.listing_due = Some(began + began.elapsed() * LISTING_SHARE);
    }

    pub(crate) fn is_sweep_due(&self) -> bool {
        self.sweep_due.is_some_and(|due| Instant::now() >= due)
    }

    /// Lists are scrolled once in an action. If there was none to scroll, one may still appear.
    pub(crate) fn sweep_ended(&mut self, has_scrolled: bool) {
        self.sweep_due = (!has_scrolled).then(|| Instant::now() + SWEEP_DELAY);
    }

    pub(super) fn last_frame(&self) -> &str {
        &self.last_frame
    }

    pub(super) fn set_last_frame(&mut self, frame: &str) {
        frame.clone_into(&mut self.last_frame);
    }

    pub(super) fn has_closed_roots(&self, world: &World) -> bool {
        self.closed_roots.contains_key(&world.id)
    }

    /// Those of `roots` that the world has not been given.
    pub(super) fn new_roots(&self, world: &World, roots: Vec<NodeId>) -> HashSet<NodeId> {
        let given = self.closed_roots.get(&world.id);
        roots.into_iter().filter(|root| given.is_none_or(|given| !given.contains(root))).collect()
    }

    pub(super) fn add_roots(&mut self, world: &World, roots: &HashSet<NodeId>) {
        if !roots.is_empty() {
            self.closed_roots.entry(world.id.clone()).or_default().extend(roots);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_large_page_gets_extra_time_and_only_until_it_is_left() {
        let mut memory = SearchMemory::default();
        let seconds = [(1, 5_000), (1, 50_000), (1, 20), (1, u32::MAX), (2, 20)].map(|(document, elements)| {
            memory.note_size(document, elements);
            memory.extra_time().as_secs()
        });
        assert_eq!(seconds, [0, 90, 90, 120, 0]);
    }
}
