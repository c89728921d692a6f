//! Checking a response, and remembering a part of it.

use troupe_language::requests::{Response, fill_path, judge_response, read_response};
use troupe_protocol::{
    Assertion, BrowserAction, Check, Operand, ResponsePart, Source, Subject, compile_pattern, subjects_read,
};

use crate::Secrets;
use crate::conversation::halt::Halt;
use crate::conversation::holder::Holder;

/// As [`Holder::fill`], but a variable in a JSON path stays a value.
pub(super) fn filled(holder: &Holder, action: &BrowserAction) -> Result<BrowserAction, Halt> {
    let (mut filled, vars) = (holder.fill(action)?.unqualified(), holder.journal().state().vars());
    for (place, written) in subjects_mut(&mut filled).into_iter().zip(subjects_read(action)) {
        let (Subject::Response { part: place }, Subject::Response { part: written }) = (place, written) else {
            continue;
        };
        if let (ResponsePart::At(path) | ResponsePart::Length(path) | ResponsePart::Matches(path), Some(written)) =
            (place, written.path())
        {
            *path = fill_path(written, &vars, holder.secrets()).map_err(Halt::error)?;
        }
    }
    Ok(filled)
}

fn subjects_mut(action: &mut BrowserAction) -> Vec<&mut Subject> {
    match action {
        BrowserAction::Remember { source: Source::Subject { subject }, .. }
        | BrowserAction::Verify(Check::Pattern { source: Source::Subject { subject }, .. }) => vec![subject],
        BrowserAction::Verify(Check::Holds {
            claim: Assertion::Compare { subject, to, .. } | Assertion::Differs { subject, than: to, .. },
            ..
        }) => match to {
            Operand::Of(other) => vec![subject, other],
            _ => vec![subject],
        },
        _ => Vec::new(),
    }
}

/// Returns the value, if `action` remembers one. The error says what was found, and may quote a secret.
pub(super) fn look(response: &Response, action: &BrowserAction, secrets: &Secrets) -> Result<Option<String>, String> {
    match action {
        BrowserAction::Verify(check) => judge_response(response, check).map(|()| None),
        BrowserAction::Remember { source: Source::Subject { subject }, pattern, .. } => {
            let text = read_response(response, subject)?;
            let value = match pattern {
                Some(pattern) => only_match(&text, pattern, secrets)?,
                None => text,
            };
            if value.trim().is_empty() { Err("it is empty".to_owned()) } else { Ok(Some(value)) }
        }
        _ => Err("this is no step about a response".to_owned()),
    }
}

/// Of the pattern's first group, or else of all of it. A piece of a secret would not be recognised afterwards, so a
/// match that reaches into one is widened.
fn only_match(text: &str, pattern: &str, secrets: &Secrets) -> Result<String, String> {
    let (pattern, indivisible) = (compile_pattern(pattern)?, secrets.ranges(text));
    let groups = pattern.captures_iter(text).filter_map(|found| found.get(1).or_else(|| found.get(0)));
    let mut values = groups.map(|group| {
        let touched = indivisible.iter().filter(|secret| secret.start < group.end() && group.start() < secret.end);
        &text[touched.fold(group.range(), |all, secret| all.start.min(secret.start)..all.end.max(secret.end))]
    });
    let first = values.next().ok_or_else(|| format!("nothing matches in \"{text}\""))?;
    match values.find(|other| *other != first) {
        Some(other) => Err(format!("several texts match: \"{first}\" and \"{other}\"")),
        None => Ok(first.to_owned()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_takes_one_value_and_no_piece_of_a_secret() {
        let secrets = Secrets::from_iter([("KEY".to_owned(), "hunter2".to_owned())]);
        assert_eq!(only_match("id=7 id=7", r"id=(\d)", &secrets).as_deref(), Ok("7"));
        assert_eq!(only_match("key=hunter2;", "key=(...)", &secrets).as_deref(), Ok("hunter2"));
        assert!(only_match("id=7 id=8", r"id=(\d)", &secrets).is_err_and(|found| found.starts_with("several")));
    }
}
