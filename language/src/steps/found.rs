//! After a step that finds an element, cypress-cucumber-steps' `I click "top"`, `I type "a"` and `I select "a"` are
//! about that element.

use troupe_protocol::{BrowserAction, Reading, StepSpec, Target};

use super::cursor::Cursor;
use super::reading::LANGUAGE;
use super::waiting::unquoted_words;

const POSITIONS: [&str; 9] =
    ["top-left", "top", "top-right", "left", "center", "right", "bottom-left", "bottom", "bottom-right"];

/// Follows the steps of one test, to know when they are about an element that one of them found.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum FoundElement {
    #[default]
    None,
    /// By a direct step, so that later ones can name it.
    Kept,
    /// By a step for the model.
    Unknown,
}

impl FoundElement {
    /// What the next step means here, if that is not the `reading` that it has alone.
    pub(crate) fn reread(&mut self, step: &StepSpec, reading: &Reading) -> Option<Reading> {
        if *self != Self::None
            && let Some(direct) = on_found(step, reading)
        {
            return Some(
                Reading::new(if *self == Self::Kept { direct } else { Vec::new() }, None).in_language(LANGUAGE),
            );
        }
        if !reading.is_direct() && step.recorded.is_none() && finds_in_other_words(&step.text) {
            *self = Self::Unknown;
        }
        for action in &reading.direct {
            match (action.bare(), action.target().map(|target| *target == Target { nth: target.nth, ..found() })) {
                (_, Some(true)) => {}
                (BrowserAction::Find { .. }, _) => *self = Self::Kept,
                (BrowserAction::GoToPage { .. }, _) | (_, Some(false)) => *self = Self::None,
                (other, None) if other.navigates() => *self = Self::None,
                _ => {}
            }
        }
        None
    }
}

fn found() -> Target {
    Target { role: Some(Target::IT.to_owned()), ..Target::default() }
}

/// If the step is about what was found, its direct steps, which may be none.
fn on_found(step: &StepSpec, reading: &Reading) -> Option<Vec<BrowserAction>> {
    let mut cursor = Cursor::new(&step.text);
    cursor.expect("I click|I double-click|I right-click|I scroll to|I type|I select")?;
    let text = cursor.quoted()?;
    let ([action], None, true) = (&reading.direct[..], &reading.phrase, cursor.is_done()) else { return None };
    let target = found();
    Some(match action {
        // `{enter}` is a key there.
        BrowserAction::Type { .. } if text.replace("${", "").contains('{') => Vec::new(),
        BrowserAction::Type { .. } => vec![BrowserAction::Focus { target }, action.clone()],
        BrowserAction::Choose { .. } => vec![BrowserAction::Select { target, option: text }],
        _ if !POSITIONS.contains(&text.as_str()) => return None,
        // A click lands in the centre, and no direct step aims elsewhere.
        _ if text != "center" => Vec::new(),
        BrowserAction::Click { .. } => vec![BrowserAction::Click { target }],
        BrowserAction::DoubleClick { .. } => vec![BrowserAction::DoubleClick { target }],
        BrowserAction::RightClick { .. } => vec![BrowserAction::RightClick { target }],
        _ => Vec::new(),
    })
}

/// The library also finds elements in ways that are not direct, as by XPath.
fn finds_in_other_words(text: &str) -> bool {
    Cursor::new(text).accept("I find|I get")
        && unquoted_words(text).split(' ').any(|word| ["by", "element", "elements"].contains(&word))
}

#[cfg(test)]
mod tests {
    use troupe_protocol::{Phrases, StepSpec};

    use crate::phrases::Phrasebook;
    use crate::steps::print_step;

    fn last_read(texts: &[&str]) -> String {
        let step = |text: &&str| StepSpec { text: (*text).to_owned(), ..StepSpec::default() };
        let steps: Vec<_> = texts.iter().map(step).collect();
        let (_, reading) = Phrasebook::new(&Phrases::default()).read_in_turn("", &steps).last().unwrap();
        reading.unwrap().direct.iter().map(print_step).collect::<Vec<_>>().join("; ")
    }

    #[test]
    fn a_position_is_one_only_in_an_element_that_was_found() {
        let (find, top) = (r##"I get element by selector "#map""##, r#"I click "top""#);
        assert_eq!(last_read(&[find, top]), "");
        assert_eq!(last_read(&[find, top, r#"I see text "A""#, r#"I scroll to "center""#]), "");
        assert_eq!(last_read(&[r#"I find element by xpath "//map""#, r#"I right-click "left""#]), "");
        assert_eq!(last_read(&[find, r#"I double-click "center""#]), "Double-click the found element");
        for before in [&[][..], &[find, r#"I visit "/a""#], &[find, r#"I click "Menu""#]] {
            assert_eq!(last_read(&[before, &[top]].concat()), r#"Click "top""#);
        }
        assert_eq!(last_read(&[find, r#"I click "Top""#]), r#"Click "Top""#);
    }

    #[test]
    fn an_option_is_chosen_in_the_element_that_was_found() {
        let (find, select) = (r#"I get elements by selector "select""#, r#"I select "Pear""#);
        assert_eq!(last_read(&[find, "I get 2nd element", select]), r#"Select "Pear" from the found element"#);
        assert_eq!(last_read(&[r#"I find element by xpath "//select""#, select]), "");
        assert_eq!(last_read(&[select]), r#"Choose "Pear""#);
    }

    #[test]
    fn keys_go_to_the_element_that_was_found() {
        let (find, keys) = (r#"I find input by label text "City""#, r#"I type "Rome""#);
        assert_eq!(last_read(&[find, keys]), r#"Focus the found element; Type "Rome""#);
        assert_eq!(last_read(&[keys]), r#"Type "Rome""#);
        assert_eq!(last_read(&[find, r#"I type "Rome{enter}""#]), "");
        assert_eq!(last_read(&[find, r#"I find element by xpath "//input""#, keys]), "");
    }
}
