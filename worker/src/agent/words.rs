//! Looking for words in a step or on a page.

use troupe_protocol::{cuts_word, fold_space};

/// In lower case, with one space between words.
pub(super) fn fold(text: &str) -> String {
    fold_space(&text.to_lowercase())
}

/// For a word that ends many others: "pin" is in "shipping", and "move" in "remove".
pub(super) fn begins_a_word(text: &str, start: &str) -> bool {
    text.match_indices(start).any(|(at, _)| !cuts_word(&text[..at], &text[at..]))
}

/// Whether a step asks only for a check. "Confirm the order" and "Check the box" ask for more.
pub(super) fn begins_as_check(step: &str) -> bool {
    const OPENINGS: &str = "verify|assert|expect|should|check that|check if|check whether|confirm that";
    let step = fold(step);
    let words: Vec<&str> = step
        .split([' ', ':', ','])
        .filter(|word| !word.is_empty())
        .skip_while(|word| ["i", "now", "then", "and", "please"].contains(word))
        .collect();
    OPENINGS.split('|').any(|opening| words.starts_with(&Vec::from_iter(opening.split(' '))))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_plain_request_for_a_check_is_one() {
        for step in [
            "Verify: it is sorted",
            "Verify the list is sorted",
            "Then I should see three rows",
            "Check  that it adds up",
        ] {
            assert!(begins_as_check(step), "{step}");
        }
        for step in ["Confirm the order", "Check the box", "Check thatched cottages", "Sort it and verify the order"] {
            assert!(!begins_as_check(step), "{step}");
        }
    }

    #[test]
    fn a_cue_inside_another_word_calls_for_nothing() {
        let steps = ["enter the pin", "type ${secret.card_pin}", "choose free shipping"];
        assert_eq!(steps.map(|step| begins_a_word(step, "pin")), [true, true, false]);
        let steps = ["move the task on", "the card is moved", "remove the kettle"];
        assert_eq!(steps.map(|step| begins_a_word(step, "move")), [true, true, false]);
    }
}
