//! Loose matches: targets that were found by a name with other words in it.

use serde::Deserialize;

use crate::{Miss, MissKind};

/// A target that a step found only loosely. The texts are whole, and may hold secrets.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[non_exhaustive]
pub struct LooseMatch {
    /// The step's words for it.
    pub wanted: String,
    /// The page's words, which would find it exactly.
    pub found: String,
}

#[derive(Debug, Default)]
pub(crate) struct LooseMatches {
    are_refused: bool,
    /// The next action is part of a recording, or is about to be.
    needs_whole_names: bool,
    used: Vec<LooseMatch>,
}

impl LooseMatches {
    pub(crate) fn set_refused(&mut self, are_refused: bool) {
        self.are_refused = are_refused;
    }

    pub(crate) fn require_whole_names(&mut self, on: bool) {
        self.needs_whole_names = on;
    }

    /// Takes note of one that a step is about to rely on, or refuses it.
    pub(crate) fn admit(&mut self, loose: LooseMatch) -> Result<(), Miss> {
        if self.needs_whole_names {
            let found = "nothing has exactly that name; nearest".to_owned();
            return Err(Miss { kind: MissKind::Target, found, listed: vec![format!("\"{}\"", loose.found)] });
        }
        if self.are_refused {
            let found = "only a loose match, which --strict refuses; write";
            return Err(Miss::other(found, [format!("\"{}\"", loose.found)]));
        }
        self.used.retain(|earlier| earlier.wanted != loose.wanted);
        self.used.push(loose);
        Ok(())
    }

    pub(crate) fn take(&mut self) -> Vec<LooseMatch> {
        std::mem::take(&mut self.used)
    }
}
