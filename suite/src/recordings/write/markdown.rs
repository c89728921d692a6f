//! The edits that may replace a step of a Markdown file, the most readable first.

use std::ops::Range;

use troupe_protocol::{StepSpec, fold_space};

use super::source::{Edit, Source, Splice};

/// What Markdown may take for markup.
const MARKS: &str = "*_`~<[&";

/// None for a step whose text does not stand in one piece in the file.
pub(super) fn edits(source: &Source, step: &StepSpec, direct: &[String]) -> Vec<Edit> {
    let start = source.line_start(step.line.unwrap_or(1));
    let rest = &source.text[start..];
    let Some(span) = find(rest, &step.text) else { return Vec::new() };
    let comment = format!(" <!-- {} -->", fold_space(&rest[span.clone()]).replace("-->", "--&gt;"));
    let mut edits = Vec::new();
    for spell in [str::to_owned, escaped, as_code] {
        let mut steps: Vec<String> = direct.iter().map(|text| spell(text)).collect();
        steps[0] += &comment;
        for separator in separators(&rest[..span.start], step.expect) {
            let edit = vec![Splice { range: start + span.start..start + span.end, text: steps.join(&separator) }];
            edits.extend((!edits.contains(&edit)).then_some(edit));
        }
    }
    edits
}

pub(super) fn is_in_table(source: &Source, step: &StepSpec) -> bool {
    source.text[source.line_start(step.line.unwrap_or(1))..].trim_start().starts_with('|')
}

/// What may stand between two steps, where the first has `lead` in front of it on its line.
fn separators(lead: &str, expect: bool) -> Vec<String> {
    let content = lead.trim_start();
    let (word, behind) = content.split_once(' ').unwrap_or((content, ""));
    let is_numbered = word.strip_suffix(['.', ')']).is_some_and(|number| number.parse::<u32>().is_ok());
    let is_item = is_numbered || ["-", "*", "+", ">"].contains(&word);
    let nested = format!("\n{}- ", " ".repeat(lead.len() - behind.trim_start().len()));
    let separators = [
        // Further numbered items would shift the numbers that results refer to.
        (is_numbered && behind.trim().is_empty()).then(|| nested.clone()),
        (!is_item && content == lead).then(|| format!("\n\n{lead}")),
        (is_numbered && expect).then(|| format!("{nested}Expected: ")),
        Some(format!("\n{lead}")),
        (is_item && expect).then(|| format!("{nested}Expected: ")),
    ];
    separators.into_iter().flatten().collect()
}

/// Where `text` is typed, beginning on the first line of `source`. With emphasis, links or line ends in between, it
/// is found by its letters and digits.
fn find(source: &str, text: &str) -> Option<Range<usize>> {
    let line = source.lines().next()?;
    let (span, is_part): (_, fn(char) -> bool) = match line.find(text) {
        Some(at) => (at..at + text.len(), |c| "*_`".contains(c)),
        None => (by_letters(source, line.len(), text)?, |c| !c.is_alphanumeric() && !c.is_whitespace()),
    };
    let end = source.len() - source[span.end..].trim_start_matches(is_part).len();
    Some(source[..span.start].trim_end_matches(is_part).len()..end)
}

/// The span begins before `limit`.
fn by_letters(source: &str, limit: usize, text: &str) -> Option<Range<usize>> {
    let letters = |from: usize| source[from..].char_indices().filter(|(_, c)| c.is_alphanumeric());
    letters(0).map(|(start, _)| start).take_while(|start| *start < limit).find_map(|start| {
        let (mut typed, mut end) = (letters(start), None);
        for wanted in text.chars().filter(|c| c.is_alphanumeric()) {
            end = Some(start + typed.next().filter(|(_, c)| *c == wanted)?.0 + wanted.len_utf8());
        }
        Some(start..end?)
    })
}

fn escaped(step: &str) -> String {
    step.chars().flat_map(|c| MARKS.contains(c).then_some('\\').into_iter().chain([c])).collect()
}

/// A step that is all one span of code is read as it is typed, backslashes included.
fn as_code(step: &str) -> String {
    match step.contains(|c| MARKS.contains(c) || c == '\\') {
        true if step.contains('`') => format!("`` {step} ``"),
        true => format!("`{step}`"),
        false => step.to_owned(),
    }
}
