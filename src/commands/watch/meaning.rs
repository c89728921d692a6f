//! What a test means, so that two readings of its file can be compared.

use serde_json::{Value, json};
use troupe::protocol::{BatchSpec, BlobId, Phrases, StepSpec, Unit};
use troupe_worker::phrases::Phrasebook;

/// A digest for each unit. It covers the unit's words, what they read as, its settings and files, and its suite's setup
/// and teardown. It leaves out where the test lies in its file, and its recordings, which a run itself writes.
pub fn meanings(batch: &BatchSpec, phrases: &Phrases) -> Vec<BlobId> {
    let mut book = Phrasebook::new(phrases);
    let digest = |value: Value| BlobId::of(value.to_string().as_bytes());
    let alone: Vec<BlobId> = batch.units.iter().map(|unit| digest(described(unit, &mut book))).collect();
    let of_hook = |hook: Option<u32>| hook.map(|position| &alone[position as usize]);
    let with_hooks = |(unit, own): (&Unit, &BlobId)| digest(json!([own, of_hook(unit.setup), of_hook(unit.teardown)]));
    batch.units.iter().zip(&alone).map(with_hooks).collect()
}

fn described(unit: &Unit, book: &mut Phrasebook) -> Value {
    let mut test = unit.test.clone();
    let as_written = |step: StepSpec| StepSpec { line: None, recorded: None, ..step };
    (test.line, test.steps) = (0, test.steps.into_iter().map(as_written).collect());
    let readings = book.read_in_turn(&test.file, &test.steps).map(|(_, reading)| reading.unwrap_or_default());
    let readings: Vec<Value> = readings.map(|reading| json!([reading.direct, reading.remembers])).collect();
    json!([unit.role, test, readings, unit.settings, unit.files])
}
