//! Shortening what the model sees of a long thread. The log itself only grows.

use troupe_protocol::{Condensation, Step, ThreadState};

use super::transcript::{passages, uncondensed_steps};

const SUMMARY_LINES: usize = 30;
const LINE_LENGTH: usize = 160;

/// When the history has more than `max_size` turns, all but the latest half give way to a line each. No model is
/// asked for the summary, so it costs nothing and invents nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Condenser {
    pub max_size: usize,
}

fn most_turns(step: &Step) -> usize {
    2 + step.acts().count() + step.thoughts().map(|thought| 1 + thought.calls.len().max(1)).sum::<usize>()
}

impl Default for Condenser {
    fn default() -> Self {
        Self::new(120)
    }
}

impl Condenser {
    pub fn new(max_size: usize) -> Self {
        Self { max_size }
    }

    pub(super) fn condensation(&self, state: &ThreadState) -> Option<Condensation> {
        // Counting is much cheaper than wording.
        if uncondensed_steps(state).0.iter().map(most_turns).sum::<usize>() <= self.max_size {
            return None;
        }
        let passages = passages(state);
        let mut size: usize = passages.iter().map(|passage| passage.turns.len()).sum();
        if size <= self.max_size {
            return None;
        }
        // The latest passage stays, whatever its size.
        let mut cut = 0;
        while size > self.max_size / 2 && cut + 1 < passages.len() {
            size -= passages[cut].turns.len();
            cut += 1;
        }
        let before = passages[cut].seq;
        let dropped: Vec<_> = passages.iter().take_while(|passage| passage.seq < before).collect();
        let earlier = state.condensation.iter().flat_map(|earlier| earlier.summary.lines().map(str::to_owned));
        let gists = dropped.iter().map(|passage| passage.gist.replace('\n', " ").chars().take(LINE_LENGTH).collect());
        let lines: Vec<String> = earlier.chain(gists).filter(|line| !line.is_empty()).collect();
        let summary = lines[lines.len().saturating_sub(SUMMARY_LINES)..].join("\n");
        (!dropped.is_empty()).then_some(Condensation { before, summary })
    }
}
