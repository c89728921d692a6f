//! Text for a terminal: made harmless, laid out and coloured.

use std::fmt::Display;
use std::io::{self, Write};
use std::time::Duration;

use console::Style;
use troupe_protocol::Verdict;

/// Spells out the characters that could move a cursor, forge or reorder a line, or make XML ill-formed.
pub fn printable(text: &str) -> String {
    printable_but(text, &[])
}

/// The `kept` characters stay as they are.
pub(crate) fn printable_but(text: &str, kept: &[char]) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        if is_hazard(character) && !kept.contains(&character) {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    shown
}

pub(super) fn is_hazard(character: char) -> bool {
    let reorders =
        matches!(character, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    character.is_control() || reorders || matches!(character, '\u{2028}' | '\u{2029}' | '\u{fffe}' | '\u{ffff}')
}

/// A label and its value, which may be anyone's text.
pub(crate) type Row = (&'static str, String);

/// A value's later lines are marked, so that none can pass for a line of the report or a command to a CI runner.
pub(super) fn format_rows(rows: &[Row], indent: usize) -> String {
    const LABEL_WIDTH: usize = 10;
    let mut text = String::new();
    for (label, value) in rows {
        let mut lines = value.lines().map(printable);
        text += &format!("{:indent$}{label:LABEL_WIDTH$} {}\n", "", lines.next().unwrap_or_default());
        text.extend(lines.map(|line| format!("{:indent$}{:>LABEL_WIDTH$} {line}\n", "", "|")));
    }
    text
}

pub(super) fn write_rows(rows: &[Row], indent: usize, out: &mut impl Write) -> io::Result<()> {
    out.write_all(format_rows(rows, indent).as_bytes())
}

pub(crate) fn counted(count: impl Display, one: &str, many: &str) -> String {
    let count = count.to_string();
    format!("{count} {}", if count == "1" { one } else { many })
}

/// Leaves out what there is none of.
pub(crate) fn those_counted(counts: &[(usize, &str, &str)]) -> Vec<String> {
    counts.iter().filter(|(count, ..)| *count > 0).map(|(count, one, many)| counted(count, one, many)).collect()
}

pub(crate) fn duration(duration: Duration) -> String {
    match duration.as_secs() {
        0 => format!("{}ms", duration.as_millis()),
        1..60 => format!("{:.1}s", duration.as_secs_f64()),
        seconds @ 60..3600 => format!("{}m {}s", seconds / 60, seconds % 60),
        seconds => format!("{}h {}m", seconds / 3600, seconds % 3600 / 60),
    }
}

#[derive(Clone, Copy)]
pub(super) struct Palette {
    pub colour: bool,
}

impl Palette {
    pub fn verdict(self, verdict: Option<Verdict>, text: impl Display) -> String {
        let style = match verdict {
            Some(Verdict::Passed) => Style::new().green(),
            Some(Verdict::Failed) => Style::new().red().bold(),
            Some(Verdict::Error) => Style::new().magenta().bold(),
            Some(Verdict::Flaky) | None => Style::new().yellow(),
            Some(Verdict::Skipped | Verdict::Cancelled) => Style::new().dim(),
        };
        self.paint(style, text)
    }

    pub fn bold(self, text: impl Display) -> String {
        self.paint(Style::new().bold(), text)
    }

    fn paint(self, style: Style, text: impl Display) -> String {
        style.force_styling(self.colour).apply_to(text).to_string()
    }
}
