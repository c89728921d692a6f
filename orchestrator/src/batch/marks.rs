//! What the marks `skip` and `quarantine` mean for a batch as it is planned.

use troupe_protocol::{BatchSpec, TestMark, Unit};
use troupe_worker::needs::QUARANTINE;

use crate::suite::{Problem, Test};

/// A setup or teardown that serves only quarantined tests must not fail the batch in their place.
pub(super) fn tags_of_hooks(tests: &[Test]) -> Vec<String> {
    let mut to_run = tests.iter().filter(|test| !TestMark::Skip.is_in(&test.tags)).peekable();
    let are_quarantined = to_run.peek().is_some() && to_run.all(|test| TestMark::Quarantine.is_in(&test.tags));
    Vec::from_iter(are_quarantined.then(|| TestMark::Quarantine.tag("all the suite's tests are quarantined")))
}

pub(super) fn check_marks(units: &[Unit], problems: &mut Vec<Problem>, warnings: &mut Vec<Problem>) {
    for Unit { test, .. } in units {
        let at = |message: String| Problem::new(&test.file, Some(test.line), message);
        for tag in test.tags.iter().filter(|tag| TestMark::is_reserved(tag)) {
            match TestMark::of_tag(tag) {
                Some((mark, reason)) if reason.chars().count() > TestMark::MAX_REASON_CHARS => {
                    let (name, most) = (mark.name(), TestMark::MAX_REASON_CHARS);
                    problems.push(at(format!("the reason to {name} this test is longer than {most} characters")));
                }
                Some(_) => {}
                None => warnings.push(at(format!(
                    "the tag {tag:?} does nothing: Troupe knows troupe:skip=REASON and troupe:quarantine=REASON"
                ))),
            }
        }
    }
}

/// For every unit of the batch. An older worker would count a quarantined failure toward `--max-failures`.
pub(super) fn quarantine_need(batch: &BatchSpec) -> Option<String> {
    let has_any = || batch.units.iter().any(|unit| TestMark::Quarantine.is_in(&unit.test.tags));
    (batch.options.max_failures.is_some() && has_any()).then(|| QUARANTINE.to_owned())
}
