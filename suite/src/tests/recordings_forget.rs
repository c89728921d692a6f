//! Choosing open steps by their lines, and forgetting their recordings. Also what the tests of writing share.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::*;
use crate::{Choice, Columns, Filter, Loaded, forget_recordings, load_with_phrases, open_steps, recordings_path};

/// A suite file in a folder of its own.
pub(super) struct Project {
    pub folder: TempDir,
    pub path: PathBuf,
}

impl Project {
    pub fn new(name: &str, content: impl AsRef<[u8]>) -> Self {
        let folder = folder(&[(name, content.as_ref())]);
        Self { path: folder.path().join(name), folder }
    }

    pub fn load(&self) -> Loaded {
        load_cleanly(&self.path)
    }

    /// Records each open step as the steps that `steps_for` gives for its test's id and its text, if it gives any.
    pub fn record(&self, steps_for: impl Fn(&str, &str) -> Value) {
        let (Loaded { suites, phrases, .. }, mut tests) = (self.load(), json!({}));
        for step in open_steps(&suites[0], &phrases, &Choice::default()).unwrap() {
            let (steps, entries) = (steps_for(&step.test, &step.text), &mut tests[&step.test]);
            let mut all = entries.as_array().cloned().unwrap_or_default();
            all.extend((!steps.is_null()).then(|| json!({"step": step.text, "steps": steps})));
            *entries = all.into();
        }
        self.write_recordings(tests);
    }

    pub fn write_recordings(&self, tests: Value) {
        fs::write(recordings_path(&self.path), json!({"v": 2, "tests": tests}).to_string()).unwrap();
    }

    /// Each recorded step as `line: its first direct step`.
    pub fn recorded(&self) -> Vec<String> {
        recorded_in(&self.path)
    }

    fn forget(&self, choice: &Choice) -> Result<Vec<Option<u32>>, String> {
        let Loaded { suites, phrases, .. } = self.load();
        let forgotten = forget_recordings(&suites[0], &phrases, choice).map_err(|problem| problem.message)?;
        Ok(forgotten.iter().map(|step| step.line).collect())
    }
}

fn load_cleanly(path: &Path) -> Loaded {
    let loaded = load_with_phrases(&[path.to_owned()], &Columns::default(), &[]);
    assert_eq!(loaded.problems, []);
    loaded
}

fn recorded_in(path: &Path) -> Vec<String> {
    let Loaded { suites, phrases, .. } = load_cleanly(path);
    let steps = open_steps(&suites[0], &phrases, &Choice::default()).unwrap();
    steps.iter().filter_map(|step| Some(format!("{}: {}", step.line?, step.recording.as_ref()?[0]))).collect()
}

pub(super) fn lines(lines: &[u32]) -> Choice {
    Choice::new(Filter::default(), lines.to_vec())
}

const SHOP: &str = "\
setup: [Sign in as anyone]
tests:
  - id: a
    steps:
      - Go to /
      - Add a thing
      - Pay for it
      - Add a thing
      - Add a thing

  - id: b
    steps:
      - Pay for it
";

fn shop() -> Project {
    let project = Project::new("shop.yaml", SHOP);
    project.record(|_, _| json!(["Verify \"A\" is visible"]));
    project
}

#[test]
fn a_line_means_its_open_step_or_else_its_test() {
    for (line, forgotten) in
        [(1, &[1][..]), (7, &[7]), (13, &[13]), (11, &[13]), (4, &[6, 7, 8, 9]), (5, &[6, 7, 8, 9])]
    {
        let project = shop();
        assert_eq!(project.forget(&lines(&[line])).unwrap(), Vec::from_iter(forgotten.iter().copied().map(Some)));
        assert_eq!(project.recorded().len(), 6 - forgotten.len());
    }
    for line in [0, 2, 10, 99] {
        let project = shop();
        assert!(project.forget(&lines(&[7, line])).unwrap_err().starts_with("no test has this line"));
        assert_eq!(project.recorded().len(), 6);
    }
}

#[test]
fn a_forgotten_step_is_not_given_the_recording_of_its_twin() {
    let project = shop();
    assert_eq!(project.forget(&lines(&[8])).unwrap(), [Some(8), Some(9)]);
    assert_begin(&project.recorded(), &["1:", "6:", "7:", "13:"]);
}

#[test]
fn a_filter_spares_the_setup_and_a_whole_suite_leaves_no_file() {
    let project = shop();
    let filter = Filter { grep: Some("^a$".parse().unwrap()), tags: None };
    project.forget(&Choice::new(filter, Vec::new())).unwrap();
    assert_begin(&project.recorded(), &["1:", "13:"]);
    fs::write(&project.path, SHOP.replace("id: b", "id: c")).unwrap();
    assert_eq!(project.forget(&Choice::default()).unwrap(), [Some(1), None]);
    assert!(!recordings_path(&project.path).exists());
    assert_eq!(project.forget(&Choice::default()).unwrap(), []);
}

#[test]
fn a_namesake_keeps_the_recording_that_may_be_its_own() {
    let project = shop();
    let namesake = project.folder.path().join("shop.json");
    fs::write(&namesake, r#"{"setup": ["Sign in as anyone"], "tests": [{"steps": ["Reload"]}]}"#).unwrap();
    project.forget(&Choice::default()).unwrap();
    assert_eq!((project.recorded().len(), recorded_in(&namesake).len()), (0, 1));
}

#[test]
fn a_test_is_found_under_the_id_that_it_has_among_other_files() {
    for (name, content) in [("cases.csv", "ID,Steps\n1,Pay for it\n"), ("s.yaml", "- name: Pay\n  steps: [Pay for it]")]
    {
        let project = Project::new(name, content);
        let other = project.folder.path().join("other");
        fs::create_dir(&other).unwrap();
        fs::write(other.join(name), content.replace("it", "that")).unwrap();
        let among_others = load(&[project.path.clone(), other]).0.remove(0).tests.remove(0).spec.id;
        assert_ne!(among_others, project.load().suites[0].tests[0].id);
        let entry = json!({"step": "Pay for it", "steps": ["Verify \"A\" is visible"]});
        project.write_recordings(json!({among_others.as_str(): [entry]}));
        assert_eq!(project.forget(&lines(&[2])).unwrap(), [Some(2)]);
        assert!(!recordings_path(&project.path).exists());
    }
}
