//! Spells a test in YAML, and finds its place in a file.

use troupe_protocol::{StepSpec, is_hazard};

use crate::problem::Fault;
use crate::recordings::{Source, Splice};
use crate::tree::{Node, Value};
use crate::yaml;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Quoting {
    WhereNeeded,
    Always,
}

/// Where the test goes with what must come before it there, and its own lines.
pub(super) fn addition(
    source: &Source,
    (name, user): (&str, Option<&str>),
    base_url: Option<&str>,
    steps: &[StepSpec],
    quoting: Quoting,
) -> Result<(Splice, String), Fault> {
    let (text, root) = (&source.text, yaml::parse(&source.text, &mut Vec::new())?);
    let (mut end, mut lead) = (text.len(), String::new());
    let tests = match root.as_ref().map(|root| &root.value) {
        Some(Value::Map(entries)) => {
            let mut from_tests = entries.iter().skip_while(|entry| &*entry.key != "tests");
            let tests = from_tests.next().map(|entry| &entry.node);
            end = from_tests.next().map_or(end, |next| above_comments(text, source.line_start(next.line)));
            tests
        }
        _ => root.as_ref(),
    };
    let mut start = end;
    match tests {
        Some(Node { value: Value::List(items), span, .. }) if items.is_empty() => {
            let rest = text[span.start..end].strip_prefix("[]").unwrap_or(&text[span.start..end]);
            (start, lead) = (text[..span.start].trim_end_matches(' ').len(), rest.to_owned());
        }
        _ => {}
    }
    if end > 0 && !text[..end].ends_with('\n') {
        lead.push('\n');
    }
    if let Some(url) = base_url.filter(|_| root.is_none()) {
        lead.push_str(&format!("base_url: {}\n", scalar(url, quoting)));
    }
    let margin = tests.and_then(|tests| margin_of_items(text, tests));
    lead.push_str(match (tests, margin) {
        (None, _) => "tests:\n",
        (_, Some(_)) if !text[..end].ends_with("\n\n") => "\n",
        _ => "",
    });
    let margin = margin.unwrap_or("  ");
    let mut own = format!("{margin}- name: {}\n", scalar(name, quoting));
    own.extend(user.map(|user| format!("{margin}  user: {}\n", scalar(user, quoting))));
    own.push_str(&format!("{margin}  steps:\n"));
    for step in steps {
        let key = match step {
            StepSpec { expect: true, .. } => "expect: ",
            StepSpec { visual: true, .. } => "step: ",
            _ => "",
        };
        own.push_str(&format!("{margin}    - {key}{}\n", scalar(&step.text, quoting)));
        own.extend(step.visual.then(|| format!("{margin}      visual: true\n")));
    }
    Ok((Splice { range: start..end, text: lead }, own))
}

/// The start of the comments and blank lines that lead up to the line at `start`.
fn above_comments(text: &str, start: usize) -> usize {
    let above = text[..start].split_inclusive('\n').rev();
    start - above.take_while(|line| line.trim().is_empty() || line.starts_with('#')).map(str::len).sum::<usize>()
}

/// What stands before the dashes of a list that has some.
fn margin_of_items<'a>(text: &'a str, list: &Node) -> Option<&'a str> {
    let Value::List(items) = &list.value else { return None };
    let lines: Vec<&str> = text.lines().take(items.first()?.line as usize).collect();
    let line = lines.into_iter().rfind(|line| line.trim_start().starts_with('-'))?;
    Some(&line[..line.len() - line.trim_start().len()])
}

fn scalar(text: &str, quoting: Quoting) -> String {
    let is_unseen = |c: char| is_hazard(c) || c == '\u{feff}';
    let is_plain =
        text.starts_with(char::is_alphabetic) && !text.ends_with(':') && !text.contains(": ") && !text.contains(" #");
    let escaped = |c: char| match c {
        '"' | '\\' => format!("\\{c}"),
        '\n' => "\\n".to_owned(),
        c if is_unseen(c) => format!("\\u{:04x}", c as u32),
        c => c.to_string(),
    };
    match quoting {
        _ if text.contains(is_unseen) => format!("\"{}\"", text.chars().map(escaped).collect::<String>()),
        Quoting::WhereNeeded if is_plain => text.to_owned(),
        _ => format!("'{}'", text.replace('\'', "''")),
    }
}
