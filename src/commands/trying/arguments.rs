//! A step's table or doc string, on the lines below it.

use std::iter::Peekable;

const FENCES: [&str; 2] = ["\"\"\"", "```"];

pub(super) fn fence_of(line: &str) -> Option<&'static str> {
    FENCES.into_iter().find(|fence| line.trim_start().starts_with(fence))
}

/// Whether the first of `lines` that says anything is a table's row, or opens a doc string.
pub(super) fn begins_argument<'a>(mut lines: impl Iterator<Item = &'a str>) -> bool {
    lines
        .find(|line| !is_blank(line))
        .is_some_and(|line| line.trim_start().starts_with('|') || fence_of(line).is_some())
}

fn is_blank(line: &str) -> bool {
    line.trim().is_empty() || line.trim_start().starts_with('#')
}

/// Takes those that `lines` begin with, and spells them as the reader of feature files does.
pub(super) fn take_arguments<'a>(lines: &mut Peekable<impl Iterator<Item = &'a str> + Clone>) -> String {
    let mut text = String::new();
    while begins_argument(lines.clone())
        && let Some(line) = lines.find(|line| !is_blank(line))
    {
        let Some(fence) = fence_of(line) else {
            text.extend(["\n", &without_padding(line.trim())]);
            continue;
        };
        let margin = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
        text.extend(["\n", fence]);
        while let Some(inside) = lines.next_if(|next| fence_of(next) != Some(fence)) {
            text.extend(["\n", &inside[margin(inside).min(margin(line))..]]);
        }
        text.extend(lines.next().map(|_| format!("\n{fence}")));
    }
    text
}

fn without_padding(row: &str) -> String {
    let mut is_escaped = false;
    let is_border = |c: char| {
        let is_border = c == '|' && !is_escaped;
        is_escaped = c == '\\' && !is_escaped;
        is_border
    };
    row.split(is_border).map(str::trim).collect::<Vec<_>>().join(" | ").trim().to_owned()
}
