//! Which of the texts that appeared after a write make the best checks.

use troupe_browser::{CandidateKind, PageWords};

/// A shorter text could be on the page by chance.
const SHORTEST_ECHO: usize = 3;

/// The page's message, and what shows the person's own input; failing both, one heading or line. `before` is what the
/// page said before the write, and `typed` is what was typed for it.
pub(super) fn proposed_texts(before: &str, after: &PageWords, typed: &[&str]) -> Vec<String> {
    let new = || after.candidates.iter().filter(|candidate| !before.contains(&candidate.text));
    let first_of = |kind| new().find(|candidate| candidate.kind == kind).map(|candidate| candidate.text.as_str());
    let notice = first_of(CandidateKind::Notice);
    let is_echoed = |text: &&str| {
        let is_telling = text.chars().count() >= SHORTEST_ECHO && !notice.is_some_and(|notice| notice.contains(text));
        is_telling && !before.contains(text) && after.text.lines().any(|line| line == *text)
    };
    let best: Vec<&str> = notice.into_iter().chain(typed.iter().copied().find(is_echoed)).collect();
    let other = first_of(CandidateKind::Heading).or_else(|| first_of(CandidateKind::Line)).filter(|_| best.is_empty());
    best.into_iter().chain(other).map(str::to_owned).collect()
}
