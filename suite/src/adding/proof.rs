//! Whether an edited file has the new test, and all that it had before.

use std::ops::Range;
use std::path::Path;

use troupe_language::steps::parse_current;
use troupe_protocol::{BrowserAction, StepSpec};

use crate::discover::Format;
use crate::load::parse;
use crate::model::Test;
use crate::problem::Fault;
use crate::reading::Reading;
use crate::table::Columns;

const UNREADABLE: &str =
    "the test would not be read back as it is, so the file was left alone: save it in a new .yaml file";

pub(super) fn read(path: &Path, bytes: &[u8], format: Format) -> Reading {
    let mut reading = Reading::new(path, true);
    parse(bytes, format, &Columns::default(), &mut reading);
    reading
}

/// `others` are the tests of `before` that must stay. The new one has this `name`, and these `steps` on these `lines`.
pub(super) fn prove<'a>(
    before: &Reading,
    others: impl Iterator<Item = &'a Test>,
    after: Reading,
    (name, steps, lines): (&str, &[StepSpec], Range<u32>),
) -> Result<(), Fault> {
    if !after.faults.is_empty() {
        // A fault that only says that there were no tests is gone now.
        let own = before.faults.iter().find(|fault| after.faults.iter().any(|still| still.message == fault.message));
        let in_file =
            |fault: &Fault| Fault { line: fault.line, message: format!("mend this first: {}", fault.message) };
        return Err(own.map_or_else(|| Fault::in_file(UNREADABLE), in_file));
    }
    let (new, kept): (Vec<&Test>, Vec<&Test>) = after.suite.tests.iter().partition(|test| lines.contains(&test.line));
    let is_own = |step: &StepSpec| step.line.is_some_and(|line| lines.contains(&line));
    // The file may give each test first steps: a background, or a user.
    let has_steps = |test: &Test| {
        let (given, own) = test.steps.split_at(test.steps.len().saturating_sub(steps.len()));
        own.len() == steps.len()
            && own.iter().zip(steps).all(|(read, wanted)| is_own(read) && is_read_as(read, wanted))
            && given.iter().all(|step| !is_own(step) || is_switch(step))
    };
    let is_added = matches!(new[..], [test] if test.name == name && has_steps(test));
    let hooks = |reading: &Reading| [texts(&reading.suite.setup), texts(&reading.suite.teardown)];
    let is_kept = others.map(gist).eq(kept.into_iter().map(gist)) && hooks(before) == hooks(&after);
    if is_added && is_kept { Ok(()) } else { Err(Fault::in_file(UNREADABLE)) }
}

/// The one that a test's choice of user becomes has a line of that test.
fn is_switch(step: &StepSpec) -> bool {
    matches!(parse_current(&step.text), Some(BrowserAction::SwitchUser { .. }))
}

/// In Gherkin, a plain check becomes an expected result.
fn is_read_as(read: &StepSpec, wanted: &StepSpec) -> bool {
    read.text == wanted.text && read.visual == wanted.visual && (read.expect || !wanted.expect)
}

fn texts(steps: &[StepSpec]) -> Vec<String> {
    steps.iter().map(|step| step.text.clone()).collect()
}

/// All of it but its lines.
fn gist(test: &Test) -> Test {
    let mut test = test.clone();
    (test.spec.line, test.given.browser_line) = (0, None);
    test.spec.steps.iter_mut().for_each(|step| step.line = None);
    test.given.files.iter_mut().for_each(|(_, line)| *line = 0);
    test
}
