//! Words that were cut from a page's text may have a part of a secret, which would not be recognised as one.

use std::ops::Range;

use crate::Secrets;

/// A page's text, and where its secrets are.
pub(crate) struct WholeSecrets {
    text: String,
    hidden: Vec<Range<usize>>,
}

impl WholeSecrets {
    pub(crate) fn in_text(text: String, secrets: &Secrets) -> Self {
        Self { hidden: secrets.ranges(&text), text }
    }

    /// If `piece` stands in the text only where it cuts a secret, it is widened to take in all of that.
    pub(crate) fn around<'a>(&'a self, piece: &'a str) -> &'a str {
        if piece.is_empty() || self.hidden.is_empty() {
            return piece;
        }
        let widened = self.text.match_indices(piece).map(|(start, _)| {
            let end = start + piece.len();
            let cut = self.hidden.iter().filter(|secret| secret.start < end && start < secret.end);
            &self.text[cut.fold(start..end, |all, secret| all.start.min(secret.start)..all.end.max(secret.end))]
        });
        widened.min_by_key(|text| text.len()).unwrap_or(piece)
    }
}
