//! Looking for words in a step or on a page.

use troupe_protocol::fold_space;

/// In lower case, with one space between words.
pub(super) fn fold(text: &str) -> String {
    fold_space(&text.to_lowercase())
}

/// Whether `text` has `words`, with no word cut at either end.
pub(super) fn holds_words(text: &str, words: &str) -> bool {
    let is_boundary = |before: &str, after: &str| !(before.ends_with(joins_words) && after.starts_with(joins_words));
    let is_whole_at = |at: usize| {
        text[at..].strip_prefix(words).is_some_and(|rest| is_boundary(&text[..at], words) && is_boundary(words, rest))
    };
    !words.is_empty() && text.char_indices().any(|(at, _)| is_whole_at(at))
}

/// Thai, Japanese and Chinese put no space between words, so a word may begin at any of their letters.
fn joins_words(character: char) -> bool {
    character.is_alphanumeric() && !matches!(character, '\u{0e00}'..='\u{0e7f}' | '\u{3040}'..='\u{9fff}')
}

/// For a word that ends many others: "pin" is in "shipping", and "move" in "remove".
pub(super) fn begins_a_word(text: &str, start: &str) -> bool {
    text.split(|c: char| !c.is_alphabetic()).any(|word| word.starts_with(start))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cue_inside_another_word_calls_for_nothing() {
        let steps = ["enter the pin", "type ${secret.card_pin}", "choose free shipping"];
        assert_eq!(steps.map(|step| begins_a_word(step, "pin")), [true, true, false]);
        let steps = ["move the task on", "the card is moved", "remove the kettle"];
        assert_eq!(steps.map(|step| begins_a_word(step, "move")), [true, true, false]);
    }
}
