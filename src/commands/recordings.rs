//! `troupe recordings`.

use std::io::{self, Write};
use std::path::PathBuf;

use troupe::Secrets;
use troupe::report::{Exit, printable};
use troupe::suite::{
    Choice, Filter, Loaded, OpenStep, forget_recordings, load_with_phrases, open_steps, write_recordings,
};

use super::Outcome;
use super::output::{stdout, write_to};
use super::places::{Named, lines_of};
use super::suites::DEFAULT_FOLDER;
use crate::cli::{Fault, RecordingsAction, Selection};

pub fn recordings(action: RecordingsAction, selection: &Selection) -> Outcome {
    let typed = if selection.paths.is_empty() { &[DEFAULT_FOLDER.into()][..] } else { &selection.paths };
    let named: Vec<Named> = typed.iter().map(|path| Named::new(path)).collect();
    let paths: Vec<PathBuf> = named.iter().map(|one| one.path.clone()).collect();
    let (columns, secrets) = (selection.columns.clone().unwrap_or_default(), Secrets::from_env());
    let Loaded { mut suites, phrases, problems, .. } = load_with_phrases(&paths, &columns, &selection.phrases);
    Fault::if_any_in_files(&problems, &secrets)?;
    suites.retain(|suite| !suite.tests.is_empty());
    let filter = Filter { tags: selection.tags.clone(), grep: selection.grep.clone() };
    let tests = || suites.iter().flat_map(|suite| &suite.tests);
    if !tests().any(|test| filter.matches(test)) {
        return Err(Fault::bad_input(match tests().count() {
            0 => "there are no tests".to_owned(),
            count => format!("no test matches --tags and --grep, of the {count} that there are"),
        }));
    }
    let (mut done, mut problems) = (Vec::new(), Vec::new());
    for suite in &suites {
        let choice = Choice::new(filter.clone(), lines_of(suite, &named));
        let steps = match action {
            RecordingsAction::Show => open_steps(suite, &phrases, &choice),
            RecordingsAction::Forget => forget_recordings(suite, &phrases, &choice),
            RecordingsAction::Write => write_recordings(suite, &phrases, &columns, &choice).map(|written| {
                problems.extend(written.left);
                written.steps
            }),
        };
        match steps {
            Ok(steps) => done.extend(steps.into_iter().map(|step| (suite.file.as_str(), step))),
            Err(problem) => problems.push(problem),
        }
    }
    write_to(stdout(), |out| print(action, &done, &secrets, out))?;
    Fault::if_any_in_files(&problems, &secrets).map(|()| Exit::Passed)
}

/// Each step comes with its file.
fn print(
    action: RecordingsAction,
    steps: &[(&str, OpenStep)],
    secrets: &Secrets,
    out: &mut impl Write,
) -> io::Result<()> {
    let mut print_line = |text: String| writeln!(out, "{}", printable(&secrets.scrub_authored(&text)));
    for (file, OpenStep { test, line, text, recording, .. }) in steps {
        let line = line.map(|line| format!(":{line}")).unwrap_or_default();
        print_line(format!("{file}{line}: {text}  ({test})"))?;
        match (action, recording) {
            (RecordingsAction::Forget, _) => {}
            (_, Some(direct)) => direct.iter().try_for_each(|step| print_line(format!("    {step}")))?,
            (_, None) => print_line("    not recorded".to_owned())?,
        }
    }
    let (count, recorded) = (steps.len(), steps.iter().filter(|(_, step)| step.recording.is_some()).count());
    print_line(match action {
        RecordingsAction::Show => format!("open steps: {count}; recorded: {recorded}"),
        RecordingsAction::Forget => format!("recordings forgotten: {count}"),
        RecordingsAction::Write => format!("steps written: {count}"),
    })
}
