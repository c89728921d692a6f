//! `troupe list`.

use std::io::{self, Write};
use std::path::Path;

use serde_json::{Value, json};
use troupe::Secrets;
use troupe::batch::{Plan, write_missing_phrases};
use troupe::protocol::{Phrases, Role, Unit, as_written};
use troupe::report::{Exit, printable};
use troupe_worker::needs::step_needs_model;
use troupe_worker::phrases::Phrasebook;
use troupe_worker::steps::print_step;

use super::Outcome;
use super::output::{stdout, write_to};
use super::suites::read_batch;
use crate::cli::{Fault, Selection, StepFlags};

const FURTHER_LINE: &str = "\n              ";

fn read(selection: &Selection, steps: &StepFlags) -> Result<(Vec<Unit>, Phrases), Fault> {
    let plan = Plan { settings: steps.over(Default::default()), secrets: Secrets::from_env(), ..Plan::default() };
    read_batch(selection, plan, steps.extras()).map(|read| (read.batch.units, read.extras.phrases))
}

pub fn list(selection: &Selection, steps: &StepFlags, json: Option<&Path>) -> Outcome {
    let (units, phrases) = read(selection, steps)?;
    if let Some(path) = json {
        let mut book = Phrasebook::new(&phrases);
        let mut of = |tests: bool| {
            let chosen = units.iter().filter(|unit| (unit.role == Role::Test) == tests);
            chosen.map(|unit| as_json(unit, &mut book)).collect::<Value>()
        };
        let listed = json!({"tests": of(true), "hooks": of(false)});
        write_to(path, |out| writeln!(out, "{listed:#}"))?;
    }
    if json != Some(stdout()) {
        write_to(stdout(), |out| as_text(&units, &mut Phrasebook::new(&phrases), out))?;
    }
    Ok(Exit::Passed)
}

pub fn missing(selection: &Selection, steps: &StepFlags) -> Outcome {
    let (units, phrases) = read(selection, steps)?;
    write_to(stdout(), |out| write_missing_phrases(&units, &phrases, out)).map(|()| Exit::Passed)
}

fn as_json(Unit { test, settings, .. }: &Unit, book: &mut Phrasebook) -> Value {
    let steps: Value = book
        .read_in_turn(&test.file, &test.steps)
        .map(|(step, reading)| {
            // A step that cannot be read has been refused.
            let reading = reading.unwrap_or_default();
            let needs_model = step_needs_model(step, &reading, settings.recordings);
            let reads_as: Vec<String> = reading.direct.iter().map(print_step).collect();
            let mut listed = json!({"text": step.text, "needs_model": needs_model, "reads_as": reads_as});
            if let Some(phrase) = &reading.phrase {
                listed["phrase"] = json!({"wording": phrase.wording, "file": phrase.file, "line": phrase.line});
            }
            if reading.loose {
                listed["loose"] = true.into();
            }
            if step.expect {
                listed["expect"] = true.into();
            }
            listed
        })
        .collect();
    json!({"id": test.id, "name": test.name, "tags": test.tags, "file": test.file, "line": test.line, "steps": steps})
}

pub fn as_text(units: &[Unit], book: &mut Phrasebook, out: &mut impl Write) -> io::Result<()> {
    let mut open_ended = 0;
    for Unit { test, settings, .. } in units {
        let tags: String = test.tags.iter().map(|tag| format!(" @{}", tag.trim_start_matches('@'))).collect();
        writeln!(out, "{}", printable(&format!("{}  {}{tags}  ({}:{})", test.id, test.name, test.file, test.line)))?;
        for (step, reading) in book.read_in_turn(&test.file, &test.steps) {
            let reading = reading.unwrap_or_default();
            let needy = step_needs_model(step, &reading, settings.recordings);
            open_ended += usize::from(needy);
            let way = match () {
                () if needy => "model",
                () if reading.phrase.is_some() => "phrase",
                () if reading.loose => "loose",
                () if reading.is_direct() => "",
                () => "recorded",
            };
            let shown = |text: &str| {
                as_written(text, &settings.vars).lines().map(printable).collect::<Vec<_>>().join(FURTHER_LINE)
            };
            let kind = if step.expect { "Expect: " } else { "" };
            writeln!(out, "  {way:>8}  {kind}{}", shown(&step.text))?;
            for direct in reading.direct.iter().map(print_step).filter(|direct| *direct != step.text) {
                writeln!(out, "  {:>8}  {}", "reads as", shown(&direct))?;
            }
        }
        if test.steps.is_empty() {
            writeln!(out, "  {:>8}  it has no steps", "skipped")?;
        }
    }
    let tests = units.iter().filter(|unit| unit.role == Role::Test).count();
    writeln!(out, "tests: {tests}; steps that need a model: {open_ended}")
}
