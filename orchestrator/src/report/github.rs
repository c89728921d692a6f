//! Annotations for GitHub Actions, which shows each on its line of the suite file.

use std::io::{self, Write};
use std::path::Path;

use troupe_protocol::{BatchResults, Verdict};

use super::facts::{failure_rows_of, title};
use super::text::printable;

/// Failures come first, since GitHub shows only the first few. `place` gives a file's path within the repository.
pub fn write_annotations(
    results: &BatchResults,
    place: impl Fn(&Path) -> String,
    out: &mut impl Write,
) -> io::Result<()> {
    for (verdict, level) in [(Verdict::Failed, "error"), (Verdict::Error, "error"), (Verdict::Flaky, "warning")] {
        for test in results.reported().filter(|test| test.verdict == Some(verdict)) {
            let level = if test.counts() { level } else { "warning" };
            let failure = test.culprit().and_then(|attempt| attempt.failure.as_ref());
            let file = place(Path::new(failure.and_then(|failure| failure.file.as_ref()).unwrap_or(&test.file)));
            let line = failure.and_then(|failure| failure.line).unwrap_or(test.line).max(1);
            let rows = test.culprit().map(failure_rows_of).unwrap_or_default();
            let rows = rows.iter().filter(|(label, _)| *label != "at").map(|(label, text)| format!("{label}: {text}"));
            let (heading, text) = (format!("{verdict}: {}", title(test)), rows.collect::<Vec<_>>().join("\n"));
            let text = message(if text.is_empty() { &heading } else { &text });
            writeln!(out, "::{level} file={},line={line},title={}::{text}", property(&file), property(&heading))?;
        }
    }
    Ok(())
}

fn message(text: &str) -> String {
    text.replace('%', "%25").lines().map(printable).collect::<Vec<_>>().join("%0A")
}

fn property(text: &str) -> String {
    message(text).replace(':', "%3A").replace(',', "%2C")
}
