//! Whether a check that holds says anything new.

use troupe_browser::Snapshot;
use troupe_protocol::{Assertion, Check, Operand, Relation, Source, Step, Subject, ThreadState, contains_whole};

use super::queries::is_expectation;
use super::words::fold;

/// Whether `check`, with its placeholders filled in, would not have held on `page`. Where a snapshot cannot tell,
/// the answer is no.
pub(crate) fn is_news(check: &Check, page: &Snapshot) -> bool {
    let shown = |text: &str| fold(&page.text).contains(&fold(text));
    let named = |text: &str| page.controls.iter().any(|control| fold(control).contains(&fold(text)));
    match check {
        Check::Visible { text } | Check::Role { name: text, .. } | Check::Text { text, .. } => {
            !shown(text) && !named(text)
        }
        Check::NotVisible { text } | Check::Gone { text } => shown(text),
        Check::Qualified { inner, .. } => is_news(inner, page),
        Check::UrlContains { text } => !page.url.contains(text),
        Check::Title { text } => fold(&page.title) != fold(text),
        Check::Holds {
            claim:
                Assertion::Compare {
                    subject,
                    relation: Relation::Is | Relation::Contains | Relation::StartsWith | Relation::EndsWith,
                    to: Operand::Text(text),
                },
            negated: false,
        } => match subject {
            Subject::Url | Subject::Path | Subject::Query | Subject::Fragment => {
                text.is_ascii() && !page.url.contains(text.trim_end_matches('/'))
            }
            Subject::Title => !fold(&page.title).contains(&fold(text)),
            Subject::Text { .. } => {
                !shown(text) && !named(text) && !page.values.iter().any(|value| fold(value).contains(&fold(text)))
            }
            _ => false,
        },
        Check::Value { value, .. } => !page.values.contains(value),
        Check::Count { text, count, .. } => !text.is_empty() && (*count == 0) == (shown(text) || named(text)),
        _ => false,
    }
}

/// As [`is_news`], but where snapshots cannot tell, the answer is yes and the judge decides.
pub(crate) fn may_be_news(check: &Check, before: &Snapshot, now: &Snapshot) -> bool {
    let mentions = |page: &Snapshot, text: &str| {
        page.controls.iter().chain([&page.text]).map(|all| fold(all).matches(&fold(text)).count()).sum::<usize>()
    };
    match check {
        Check::Count { text, .. } if text.is_empty() => (&before.text, &before.controls) != (&now.text, &now.controls),
        Check::Count { text, .. } => mentions(before, text) != mentions(now, text),
        // The page that was open had been answered too.
        Check::Response { url, status } => *status != 200 || !before.url.contains(url),
        _ if is_about_event(check) => true,
        Check::Visible { .. }
        | Check::NotVisible { .. }
        | Check::Gone { .. }
        | Check::Role { .. }
        | Check::UrlContains { .. }
        | Check::Title { .. }
        | Check::Value { .. }
        | Check::NoConsoleErrors
        | Check::NoFailedRequests
        | Check::Unchanged => is_news(check, before),
        _ if is_about_address(check) => before.url != now.url,
        _ => before != now,
    }
}

fn is_about_address(check: &Check) -> bool {
    let is_address = |subject: &Subject| {
        matches!(subject, Subject::Url | Subject::Path | Subject::Query | Subject::Fragment | Subject::Status)
    };
    match check.bare() {
        Check::UrlContains { .. } | Check::Pattern { source: Source::Url, .. } => true,
        Check::Holds { claim: Assertion::Compare { subject, .. }, .. } => is_address(subject),
        _ => false,
    }
}

/// Whether it is about something that happened, and not about how the page is.
pub(crate) fn is_about_event(check: &Check) -> bool {
    matches!(
        check.bare(),
        Check::Dialog { .. }
            | Check::Download { .. }
            | Check::DownloadContent { .. }
            | Check::Response { .. }
            | Check::File { .. }
            | Check::Output { .. }
            | Check::Holds { claim: Assertion::DialogOpened, negated: false }
    )
}

/// Whether a still copy of a page has all that it is about.
pub(crate) fn can_be_tried_on_copy(check: &Check) -> bool {
    let is_of_session = matches!(check.bare(), Check::NoConsoleErrors | Check::NoFailedRequests | Check::Unchanged);
    !is_of_session && !is_about_address(check) && !is_about_event(check)
}

/// What an outline tells of its page, for want of a snapshot.
pub(crate) fn from_outline(outline: &str) -> Snapshot {
    let after = |label: &str| outline.lines().find_map(|line| line.strip_prefix(label)).unwrap_or_default().to_owned();
    // A value may hold quotes, so any quote that closes a note may be its end.
    let readings = |rest: &str| -> Vec<String> {
        let ends = rest.match_indices('"').filter(|(at, _)| rest[at + 1..].starts_with([')', ';']));
        ends.map(|(at, _)| rest[..at].to_owned()).collect()
    };
    let values = outline.lines().flat_map(|line| line.split("(value \"").skip(1)).flat_map(readings);
    let text = outline.lines().skip(2).collect::<Vec<_>>().join("\n");
    Snapshot { url: after("URL: "), title: after("Title: "), text, controls: Vec::new(), values: values.collect() }
}

/// How a step reads, as far as its first word tells. It knows English only, and so decides nothing by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mood {
    Expectation,
    Instruction,
    Unknown,
}

pub(crate) fn mood(state: &ThreadState, step: &Step) -> Mood {
    if is_expectation(state, step) { Mood::Expectation } else { mood_of(&step.message.text) }
}

fn mood_of(step: &str) -> Mood {
    const EXPECT: &str = "verify check expect ensure confirm assert see should the there";
    const DO: &str = "add attach buy change choose clear click complete create delete download drag edit empty enter \
                      fill log order pay place put register remove rename save search select send set sign submit \
                      test type update upload write";
    let step = fold(step);
    let first = step.split_whitespace().find(|word| !["i", "now", "then", "and", "please"].contains(word));
    let among = |words: &str| words.split_whitespace().any(|word| Some(word) == first);
    match () {
        () if contains_whole(&step, "check out") || among(DO) => Mood::Instruction,
        () if among(EXPECT) => Mood::Expectation,
        () => Mood::Unknown,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn checking_out_is_an_instruction_and_checking_an_output_is_not() {
        for step in ["Check out as a guest", "Go on to check  out."] {
            assert_eq!(mood_of(step), Mood::Instruction, "{step}");
        }
        for step in ["Check output is sorted", "Check outstanding invoices are listed"] {
            assert_eq!(mood_of(step), Mood::Expectation, "{step}");
        }
    }

    #[test]
    fn an_outline_gives_a_value_whole_though_it_holds_quotes() {
        let outline = r#"[1] textbox "Size" (value "24" or "27"; wide") [2] textbox "Note" (value "x"; disabled)"#;
        let values = from_outline(outline).values;
        assert!(values.contains(&r#"24" or "27"; wide"#.to_owned()) && values.contains(&"x".to_owned()), "{values:?}");
    }
}
