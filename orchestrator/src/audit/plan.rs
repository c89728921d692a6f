//! The two batches of an audit, and what their results mean. Running them is left to the caller.

use std::collections::BTreeMap;

use troupe_protocol::{
    BatchExtras, BatchOptions, BatchResults, BatchSpec, BrowserAction, Role, Sabotage, TestMark, TestResult, ThreadId,
    Unit, Verdict, as_written,
};
use troupe_store::{Store, StoreError};
use troupe_worker::steps::print_step;

use super::advice::advise;
use super::findings::{Findings, TestFindings, Unjudged, Unnoticed};
use super::trace::Trace;
use super::variants::{audited, describe, sabotages_of, variant};
use crate::batch::revised;

/// An audit whose baseline is still to be run.
pub struct Audit {
    /// As they were written.
    units: Vec<Unit>,
    baseline: BatchSpec,
    extras: BatchExtras,
}

/// An audit whose variants are still to be run.
pub struct Variants {
    batch: BatchSpec,
    extras: BatchExtras,
    /// As far as the baseline tells.
    findings: Findings,
    /// For each test that has variants: its place in `findings`, its baseline and its sabotages.
    tried: Vec<(usize, Trace, Vec<Sabotage>)>,
}

/// Why the test is not run at all.
fn reason_to_skip(unit: &Unit) -> Option<&'static str> {
    if unit.test.steps.is_empty() {
        return Some("it has no steps");
    }
    if TestMark::Quarantine.is_in(&unit.test.tags) {
        return Some("it is quarantined, so its failures say nothing of a sabotage");
    }
    (!unit.test.restart).then_some("it has `restart: false`, so its writes must not be sent again")
}

impl Audit {
    /// Of the tests in `batch`, which is not itself submitted.
    pub fn new(batch: BatchSpec, mut extras: BatchExtras) -> Self {
        extras.audited = true;
        let options = BatchOptions { retries: 0, max_failures: None, ..batch.options };
        let once = |_, unit: &Unit| Vec::from_iter(reason_to_skip(unit).is_none().then(|| audited(unit, "audit")));
        Self { baseline: BatchSpec::new(options, revised(&batch.units, once)), units: batch.units, extras }
    }

    /// It may have no units.
    pub fn baseline(&self) -> (&BatchSpec, &BatchExtras) {
        (&self.baseline, &self.extras)
    }

    /// `results` are those of the baseline, which need not have finished.
    pub async fn variants(self, store: &dyn Store, results: &BatchResults) -> Result<Variants, StoreError> {
        let (mut tests, mut tried, mut copies) = (Vec::new(), Vec::new(), BTreeMap::new());
        let mut results = results.tests.iter();
        for (position, unit) in self.units.iter().enumerate().filter(|(_, unit)| unit.role == Role::Test) {
            let mut test = nothing_found(unit);
            let result = if test.skipped { None } else { results.next() };
            match result.map(passed_thread) {
                None => {}
                Some(Err(why)) if result.is_some_and(|result| result.verdict == Some(Verdict::Skipped)) => {
                    (test.skipped, test.not_audited) = (true, Some(why));
                }
                Some(Err(why)) => test.not_audited = Some(format!("it did not pass as it is: {why}")),
                Some(Ok(thread)) => {
                    let baseline = Trace::read(store, thread).await?;
                    let sabotages = sabotages_of(&baseline);
                    let units = (1..).zip(&sabotages).map(|(nth, sabotage)| variant(unit, &baseline, nth, sabotage));
                    copies.insert(position, units.collect::<Vec<_>>());
                    test.own_writes = baseline.own_endpoints().iter().cloned().collect();
                    tried.push((tests.len(), baseline, sabotages));
                }
            }
            tests.push(test);
        }
        let units = revised(&self.units, |position, _| copies.get(&position).cloned().unwrap_or_default());
        let positions = (0..).zip(&units).filter(|(_, unit)| unit.role == Role::Test).map(|(position, _)| position);
        let mut extras = self.extras;
        extras.sabotages = positions.zip(tried.iter().flat_map(|(.., sabotages)| sabotages.clone())).collect();
        let batches = Vec::from_iter((!self.baseline.units.is_empty()).then_some(self.baseline.id));
        let batch = BatchSpec::new(self.baseline.options, units);
        Ok(Variants { batch, extras, findings: Findings { tests, batches }, tried })
    }
}

impl Variants {
    /// It may have no units.
    pub fn batch(&self) -> (&BatchSpec, &BatchExtras) {
        (&self.batch, &self.extras)
    }

    /// `results` are those of the variants, which need not have finished or even begun.
    pub async fn findings(mut self, store: &dyn Store, results: &BatchResults) -> Result<Findings, StoreError> {
        let has_run = results.tests.iter().any(|result| !result.attempts.is_empty());
        self.findings.batches.extend(has_run.then_some(self.batch.id));
        let mut results = results.tests.iter();
        for (place, baseline, sabotages) in &self.tried {
            let test = &mut self.findings.tests[*place];
            for (sabotage, result) in sabotages.iter().zip(&mut results) {
                let (step, line) = written(baseline, sabotage.step());
                let told = describe(sabotage, baseline);
                match outcome(result) {
                    Outcome::Noticed => test.noticed += 1,
                    Outcome::Unnoticed(thread) => {
                        let found = advise(sabotage, baseline, &Trace::read(store, thread).await?);
                        let vars = &baseline.state().settings.vars;
                        let check_after_line = found.as_ref().and_then(|(_, after)| written(baseline, *after).1);
                        let check =
                            found.map(|(check, _)| as_written(&print_step(&BrowserAction::Verify(check)), vars));
                        let advice = advice(sabotage, baseline, check.as_deref(), check_after_line);
                        let (file, thread_id) = (test.file.clone(), thread.clone());
                        test.unnoticed.push(Unnoticed {
                            step,
                            file,
                            line,
                            sabotage: told,
                            check,
                            check_after_line,
                            advice,
                            thread_id,
                        });
                    }
                    Outcome::Unjudged(reason) => {
                        let thread_id = result.attempts.last().map(|last| last.thread_id.clone());
                        test.unjudged.push(Unjudged { step, line, sabotage: told, reason, thread_id });
                    }
                }
            }
        }
        Ok(self.findings)
    }
}

fn nothing_found(unit: &Unit) -> TestFindings {
    let (test, reason) = (&unit.test, reason_to_skip(unit));
    TestFindings {
        id: test.id.clone(),
        name: test.name.clone(),
        file: test.file.clone(),
        line: test.line,
        not_audited: reason.map(str::to_owned),
        skipped: reason.is_some(),
        noticed: 0,
        unnoticed: Vec::new(),
        unjudged: Vec::new(),
        own_writes: Vec::new(),
    }
}

/// The thread in which the test passed, or else what came of it.
fn passed_thread(result: &TestResult) -> Result<&ThreadId, String> {
    match result.attempts.last().filter(|last| last.last) {
        None => Err("it did not finish".to_owned()),
        Some(last) if last.verdict == Verdict::Passed => Ok(&last.thread_id),
        Some(last) => Err(last.failure.as_ref().map_or_else(|| last.verdict.to_string(), |why| why.message.clone())),
    }
}

enum Outcome<'a> {
    Noticed,
    Unnoticed(&'a ThreadId),
    Unjudged(String),
}

/// Only a failure that followed the sabotage counts for the test.
fn outcome(variant: &TestResult) -> Outcome<'_> {
    let is_sabotaged = variant.attempts.last().is_some_and(|last| last.sabotaged);
    match passed_thread(variant) {
        Ok(thread) if is_sabotaged => Outcome::Unnoticed(thread),
        Ok(_) => Outcome::Unjudged("this time the step did not do what was to be sabotaged".to_owned()),
        Err(why) if variant.verdict != Some(Verdict::Failed) => Outcome::Unjudged(why),
        Err(_) if is_sabotaged => Outcome::Noticed,
        Err(why) => Outcome::Unjudged(format!("it failed before the sabotage took effect: {why}")),
    }
}

/// The words and the line of the step at `place`.
fn written(trace: &Trace, place: usize) -> (String, Option<u32>) {
    let spec = trace.state().test().and_then(|test| test.steps.get(place));
    spec.map(|spec| (as_written(&spec.text, &trace.state().settings.vars), spec.line)).unwrap_or_default()
}

fn advice(sabotage: &Sabotage, baseline: &Trace, check: Option<&str>, after_line: Option<u32>) -> String {
    let writes = baseline.writes_of(sabotage.step()).next().is_some();
    match (check, after_line) {
        (Some(check), Some(line)) => format!("after line {line}, add: {check}"),
        (Some(check), None) => format!("add: {check}"),
        (None, _) if writes => "the page looks the same without it: reload, and verify what was saved".to_owned(),
        (None, _) => "the page's text is the same without it: verify what it does change, or remove it".to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{from_value, json};
    use troupe_protocol::{AttemptResult, Failure};

    use super::*;

    #[test]
    fn only_a_failure_after_the_sabotage_counts_as_noticing_it() {
        let test = json!({"id": "t", "name": "", "suite": "", "file": "", "line": 1, "steps": [], "restart": true});
        let batch =
            BatchSpec::new(BatchOptions::default(), vec![from_value(json!({"test": test, "settings": {}})).unwrap()]);
        let judged = |verdict, sabotaged| {
            let mut attempt = AttemptResult::without_log(ThreadId::generate(), 0, verdict, Some(Failure::new("why")));
            attempt.sabotaged = sabotaged;
            match outcome(&TestResult::new(&batch, 0, vec![attempt])) {
                Outcome::Noticed => "noticed",
                Outcome::Unnoticed(_) => "unnoticed",
                Outcome::Unjudged(_) => "unjudged",
            }
        };
        let verdicts = [Verdict::Passed, Verdict::Failed, Verdict::Error, Verdict::Cancelled];
        assert_eq!(verdicts.map(|verdict| judged(verdict, true)), ["unnoticed", "noticed", "unjudged", "unjudged"]);
        assert_eq!(verdicts.map(|verdict| judged(verdict, false)), ["unjudged"; 4]);
    }
}
