//! Bringing the recordings that came back with a batch's results to their suites' files.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use troupe_protocol::{BatchResults, BatchSpec, RecordingMode, TestResult};

use super::revise::is_copy_of;
use crate::suite::save_recordings;

/// Saves what passed tests learned, beside those of their suites that are here. Returns each file or its error.
pub fn save_learned(batch: &BatchSpec, results: &BatchResults) -> Vec<io::Result<PathBuf>> {
    let mut by_file: BTreeMap<&str, Vec<_>> = BTreeMap::new();
    let learned = |test: &TestResult| {
        let last = test.attempts.last().filter(|last| !last.recording.is_empty())?;
        let mode = batch.units.get(last.unit as usize)?.settings.recordings;
        (mode == RecordingMode::Auto).then(|| last.recording.clone())
    };
    let mut tests = results.tests.iter().chain(&results.hooks).peekable();
    while let Some(test) = tests.next() {
        // A test's copies follow it, and no suite has their ids.
        let mut recording = learned(test);
        while let Some(copy) = tests.next_if(|next| is_copy_of(next, test)) {
            recording = recording.or_else(|| learned(copy));
        }
        if let Some(recording) = recording {
            by_file.entry(&test.file).or_default().push((test.id.clone(), recording));
        }
    }
    let here = by_file.into_iter().filter(|(file, _)| Path::new(file).is_file());
    here.map(|(file, tests)| save_recordings(Path::new(file), &tests)).collect()
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, from_value, json};
    use troupe_protocol::{AttemptResult, RecordedStep, ThreadId, Verdict};

    use super::*;
    use crate::batch::repeat_each;

    #[test]
    fn what_a_repeated_test_learned_is_saved_once_under_the_id_in_its_suite() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("shop.yaml");
        std::fs::write(&file, "").unwrap();
        let unit = |id| {
            let test =
                json!({"id": id, "name": id, "suite": "S", "file": file, "line": 1, "steps": [], "restart": true});
            from_value(json!({"test": test, "settings": {"recordings": "auto"}})).unwrap()
        };
        let mut batch = BatchSpec::new(Default::default(), vec![unit("buy"), unit("pay")]);
        repeat_each(&mut batch, 3);
        let passed = |unit| {
            let thread = ThreadId::of_attempt(&batch.id, unit, 1);
            let mut attempt = AttemptResult::without_log(thread, unit, Verdict::Passed, None);
            attempt.recording = vec![RecordedStep { step: format!("unit {unit}"), actions: vec![], checks: vec![] }];
            attempt
        };
        // Of `pay`, only the copies have learned anything.
        let mut saved = save_learned(&batch, &BatchResults::new(&batch, &[0, 1, 2, 4, 5].map(passed)));
        let saved: Value = serde_json::from_slice(&std::fs::read(saved.remove(0).unwrap()).unwrap()).unwrap();
        let steps = |step| json!([{"step": step, "actions": [], "checks": []}]);
        assert_eq!(saved["tests"], json!({"buy": steps("unit 0"), "pay": steps("unit 4")}));
    }
}
