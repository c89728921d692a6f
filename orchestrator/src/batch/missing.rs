//! The steps that need a model, as a `phrases.yaml` to fill in.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::io::{self, Write};

use troupe_protocol::{Phrases, StepSpec, Unit, as_written, is_hazard, printable};
use troupe_worker::needs::step_needs_model;
use troupe_worker::phrases::{Phrasebook, shape_of};

use crate::report::text::{counted, place};

const EXAMPLE_CHARS: usize = 160;
const ADVICE: &str = "\
# Under each phrase list its direct steps, in which ${text} is the argument {text}; or write [] for nothing to do.
# A phrase that is left empty is not used.";

/// Steps that one phrase would fit.
struct Group<'a> {
    /// None where no phrase can fit.
    shape: Option<String>,
    first: (&'a Unit, &'a StepSpec),
    count: usize,
}

/// The most frequent shape comes first. Visual steps are left out, since no phrase stands in for a look.
pub fn write_missing_phrases(units: &[Unit], phrases: &Phrases, out: &mut impl Write) -> io::Result<()> {
    let groups = groups(units, phrases);
    let steps = counted(groups.iter().map(|group| group.count).sum::<usize>(), "step needs", "steps need");
    writeln!(out, "# {steps} a model, in {}.", counted(groups.len(), "shape", "shapes"))?;
    if groups.is_empty() {
        return writeln!(out, "phrases: {{}}");
    }
    writeln!(out, "{ADVICE}\nphrases:")?;
    for Group { shape, first: (Unit { test, settings, .. }, step), count } in groups {
        let words = as_written(step.text.lines().next().unwrap_or_default(), &settings.vars);
        let example: String = words.chars().take(EXAMPLE_CHARS).collect();
        let comment = format!("{}, as at {}: {example}", counted(count, "step", "steps"), place(&test.file, step.line));
        writeln!(out, "  # {}", printable(&comment))?;
        match shape {
            Some(shape) => writeln!(out, "  {}:", as_key(&shape))?,
            None => writeln!(out, "  # No phrase can fit this: reword it.")?,
        }
    }
    Ok(())
}

fn groups<'a>(units: &'a [Unit], phrases: &Phrases) -> Vec<Group<'a>> {
    let (mut book, mut groups, mut places) = (Phrasebook::new(phrases), Vec::new(), HashMap::new());
    for unit in units {
        for (step, reading) in book.read_in_turn(&unit.test.file, &unit.test.steps).filter(|(step, _)| !step.visual) {
            if !reading.is_ok_and(|reading| step_needs_model(step, &reading, unit.settings.recordings)) {
                continue;
            }
            let shape = shape_of(&step.text).filter(|shape| !shape.contains(is_hazard));
            // A phrase fits in any letter case.
            let key = shape.as_ref().map_or_else(|| step.text.clone(), |shape| shape.to_lowercase().replace('’', "'"));
            let place = *places.entry(key).or_insert(groups.len());
            groups.extend((place == groups.len()).then_some(Group { shape, first: (unit, step), count: 0 }));
            groups[place].count += 1;
        }
    }
    groups.sort_by_key(|group| Reverse(group.count));
    groups
}

/// In quotes only where YAML needs them.
fn as_key(shape: &str) -> String {
    let is_plain = shape.starts_with(char::is_alphabetic) && shape.contains(' ') && !shape.contains([':', '#']);
    if is_plain { shape.to_owned() } else { format!("'{}'", shape.replace('\'', "''")) }
}
