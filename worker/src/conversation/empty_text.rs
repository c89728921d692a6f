//! Refusing a placeholder that is filled in as empty text, where a check could then not fail or a target has no name.

use troupe_protocol::{Assertion, BrowserAction, Check, Operand, Relation};

/// Why `filled` must not be run. `written` is the same action with its placeholders.
pub(super) fn objection_to_empty_text(written: &BrowserAction, filled: &BrowserAction) -> Option<String> {
    let (mut written, mut filled) = (written.clone(), filled.clone());
    may_be_empty(&mut written).into_iter().for_each(String::clear);
    let mut pairs = written.texts_mut().into_iter().zip(filled.texts_mut());
    let (text, _) = pairs.find(|(written, filled)| filled.trim().is_empty() && !written.trim().is_empty())?;
    let text = text.clone();
    Some(match written {
        BrowserAction::Verify(_) => format!("{text} is empty, and without it this check would show nothing"),
        _ => format!("{text} is empty, and without it this step does not say what it means"),
    })
}

/// The texts that are entered, or compared whole. Empty text is a value like any other there.
fn may_be_empty(action: &mut BrowserAction) -> Vec<&mut String> {
    match action.bare_mut() {
        BrowserAction::Verify(check) => compared_whole(check),
        BrowserAction::GoTo { url: text }
        | BrowserAction::Fill { value: text, .. }
        | BrowserAction::Type { text, .. }
        | BrowserAction::ChangeData { change: troupe_protocol::DataChange::Set { value: text, .. } }
        | BrowserAction::Select { option: text, .. }
        | BrowserAction::AnswerDialog { text: Some(text), .. } => vec![text],
        BrowserAction::FillForm { fields } => fields.iter_mut().map(|field| &mut field.value).collect(),
        _ => Vec::new(),
    }
}

fn compared_whole(check: &mut Check) -> Vec<&mut String> {
    match check {
        Check::Qualified { inner, .. } => compared_whole(inner),
        Check::Value { value: text, .. }
        | Check::Text { text, partly: false, .. }
        | Check::Title { text }
        | Check::Holds { claim: Assertion::Compare { relation: Relation::Is, to: Operand::Text(text), .. }, .. } => {
            vec![text]
        }
        Check::Holds { claim: Assertion::Table { rows, .. }, .. } => rows.iter_mut().skip(1).flatten().collect(),
        _ => Vec::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::parse_step;

    fn objection(step: &str) -> Option<String> {
        let written = parse_step(step).unwrap_or_else(|| panic!("{step}"));
        let mut filled = written.clone();
        filled.texts_mut().into_iter().for_each(|text| *text = text.replace("${x}", ""));
        objection_to_empty_text(&written, &filled)
    }

    #[test]
    fn an_empty_variable_is_refused_as_a_name_or_as_a_part_to_look_for() {
        for step in [
            r#"Verify "${x}" is visible"#,
            r#"Verify the URL contains "${x}""#,
            r#"Verify the download contains "${x}""#,
            r#"Verify "${x}" has value "a""#,
            r#"Click "${x}""#,
            r#"Click "Delete" in the row "${x} ${x}""#,
        ] {
            assert!(objection(step).is_some_and(|why| why.starts_with("${x}")), "{step}");
        }
    }

    #[test]
    fn an_empty_variable_may_be_entered_or_expected_as_a_value() {
        for step in [
            r#"Fill "Name" with "${x}""#,
            "Fill form: name=${x}",
            r#"Verify "Name" has value "${x}""#,
            r#"Verify "Hello ${x}" is visible"#,
            "Verify a file is downloaded",
        ] {
            assert_eq!(objection(step), None, "{step}");
        }
    }
}
