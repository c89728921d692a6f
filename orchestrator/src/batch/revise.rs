//! Batches made from others, or from some of their tests.

use std::collections::HashSet;

use troupe_protocol::{BatchResults, BatchSpec, Role, TestId, TestResult, Unit, Verdict};
use troupe_store::{HISTORY_LENGTH, Store, StoreError};

use super::schedule::history_keys;

fn went_wrong(verdict: Verdict) -> bool {
    matches!(verdict, Verdict::Failed | Verdict::Error)
}

/// Replaces each test by `copies(position, test)`, and keeps the setups and teardowns that are still needed.
pub(crate) fn revised(units: &[Unit], copies: impl Fn(usize, &Unit) -> Vec<Unit>) -> Vec<Unit> {
    let mut kept: Vec<Vec<Unit>> = units
        .iter()
        .enumerate()
        .map(|(at, unit)| if unit.role == Role::Test { copies(at, unit) } else { Vec::new() })
        .collect();
    let hooks: Vec<u32> = kept.iter().flatten().flat_map(|test| test.setup.into_iter().chain(test.teardown)).collect();
    hooks.into_iter().for_each(|hook| kept[hook as usize] = vec![units[hook as usize].clone()]);
    let moved: Vec<u32> =
        kept.iter().scan(0, |next, own| Some(std::mem::replace(next, *next + own.len() as u32))).collect();
    let follow = |hook: Option<u32>| hook.map(|hook| moved[hook as usize]);
    kept.into_iter()
        .flatten()
        .map(|unit| Unit { setup: follow(unit.setup), teardown: follow(unit.teardown), ..unit })
        .collect()
}

fn only(units: &[Unit], keep: impl Fn(usize) -> bool) -> Vec<Unit> {
    revised(units, |at, unit| Vec::from_iter(keep(at).then(|| unit.clone())))
}

/// Keeps the tests at the positions that `keep` accepts, with their setups and teardowns.
pub fn keep_tests(batch: &mut BatchSpec, keep: impl Fn(usize) -> bool) {
    batch.units = only(&batch.units, keep);
}

/// Each test `times` times. The copies after the first have ids such as `login#r2`.
pub fn repeat_each(batch: &mut BatchSpec, times: usize) {
    let copy = |unit: &Unit, nth| {
        let mut unit = unit.clone();
        if nth > 1 {
            unit.test.id = TestId::new(format!("{}#r{nth}", unit.test.id));
        }
        unit
    };
    batch.units = revised(&batch.units, |_, unit| (1..=times).map(|nth| copy(unit, nth)).collect());
}

/// Whether [`repeat_each`] made `test` from `original`.
pub(super) fn is_copy_of(test: &TestResult, original: &TestResult) -> bool {
    let nth = test.id.as_str().strip_prefix(original.id.as_str()).and_then(|rest| rest.strip_prefix("#r"));
    nth.is_some_and(|nth| nth.parse::<usize>().is_ok())
        && (&test.file, test.line, &test.name) == (&original.file, original.line, &original.name)
}

/// Keeps the tests that were `failed` or `error` in the latest batch of this store that ran them.
pub async fn keep_last_failed(store: &dyn Store, batch: &mut BatchSpec) -> Result<(), StoreError> {
    let latest = store.history(&history_keys(batch), HISTORY_LENGTH).await?;
    batch.units = only(&batch.units, |at| {
        latest[at].iter().any(|run| run.batch_id == latest[at][0].batch_id && went_wrong(run.verdict))
    });
    Ok(())
}

/// A new batch of the tests that failed or could not be judged. It may have none.
pub fn failures_of(batch: &BatchSpec, results: &BatchResults) -> BatchSpec {
    let wrong = results.tests.iter().filter(|test| test.verdict.is_some_and(went_wrong));
    let positions: HashSet<u32> = wrong.filter_map(|test| Some(test.attempts.first()?.unit)).collect();
    BatchSpec::new(batch.options.clone(), only(&batch.units, |at| positions.contains(&(at as u32))))
}
