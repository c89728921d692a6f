//! The text of a file of recordings: what is written, what is kept, and what is refused.

use std::path::{Path, PathBuf};

use proptest::prelude::*;
use serde_json::{Value, from_value, json};
use troupe_protocol::{RecordedStep, TestId};

use super::*;
use crate::{attach_recordings, recordings_path, save_recordings};

const SUITE: &[u8] = b"- {id: t, steps: [Do it, Do more]}\n";

fn fixture(version: &str, name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/fixtures").join(version).join(name)
}

/// The recordings of each test's steps.
fn attached(path: &Path) -> Vec<(TestId, Vec<RecordedStep>)> {
    let mut suite = load(&[path.to_owned()]).0.remove(0);
    attach_recordings(&mut suite).unwrap();
    let recordings = |test: &crate::Test| test.steps.iter().filter_map(|step| step.recorded.clone()).collect();
    suite.tests.iter().map(|test| (test.id.clone(), recordings(test))).collect()
}

fn browser(input: Value) -> Value {
    json!({"tool": "browser", "input": input})
}

fn visible(text: &str) -> Value {
    json!({"check": "visible", "text": text})
}

fn recording(step: &str, actions: Value, checks: Value) -> RecordedStep {
    from_value(json!({"step": step, "actions": actions, "checks": checks})).unwrap()
}

/// The text of the file, which is read back as `recorded`.
#[track_caller]
fn saved(recorded: RecordedStep) -> String {
    let folder = folder(&[("s.yaml", SUITE)]);
    let (path, tests) = (folder.path().join("s.yaml"), [(TestId::new("t"), vec![recorded])]);
    let text = fs::read_to_string(save_recordings(&path, &tests).unwrap()).unwrap();
    assert_eq!(attached(&path), tests, "{text}");
    text
}

#[test]
fn the_fixture_of_version_2_opens() {
    let click = |target| browser(json!({"do": "click", "target": target}));
    let mut accept = click(json!({"text": "Accept"}));
    accept["optional"] = true.into();
    let part_way = browser(json!({"do": "verify", "check": "visible", "text": "Bob"}));
    let actions = json!([accept, part_way, click(json!({"text": "Delete", "role": "button", "row": "Bob"}))]);
    let checks = json!([{"check": "not_visible", "text": "Bob"}, visible("2 people")]);
    let tests = attached(&fixture("v2", "people.yaml"));
    assert_eq!(tests[0].1, [recording("Remove Bob from the list", actions, checks)]);
    let tools: Vec<&str> = tests[1].1[0].actions.iter().map(|action| action.tool.as_str()).collect();
    assert_eq!(tools, ["browser", "files"]);
    assert_eq!(json!(tests[1].1[0].checks), json!([{"check": "file", "path": "count.txt", "text": "${count}"}]));
    assert_eq!(tests[1].1[1], recording("The people are listed", json!([]), json!([visible("3 people")])));
}

#[test]
fn new_entries_are_written_as_the_fixture_has_them() {
    let (suite, wanted) = (fixture("v2", "people.yaml"), fixture("v2", "people.recordings.json"));
    let folder = folder(&[("people.yaml", &fs::read(&suite).unwrap())]);
    let written = save_recordings(&folder.path().join("people.yaml"), &attached(&suite)).unwrap();
    let wanted = fs::read_to_string(wanted).unwrap();
    let old_shape = wanted.find("\"actions\"").unwrap()..wanted.find("\n      }\n    ],").unwrap();
    let new_shape = "\"steps\": [\n          \"Verify \\\"3 people\\\" is visible\"\n        ]";
    assert_eq!(fs::read_to_string(written).unwrap(), wanted.replace(&wanted[old_shape], new_shape));
}

#[test]
fn entries_of_version_1_keep_their_bytes_until_they_change() {
    for line_end in ["\n", "\r\n"] {
        let old = fs::read_to_string(fixture("v1", "people.recordings.json")).unwrap().replace('\n', line_end);
        let suite = fs::read(fixture("v1", "people.yaml")).unwrap();
        let folder = folder(&[("people.yaml", &suite), ("people.recordings.json", old.as_bytes())]);
        let path = folder.path().join("people.yaml");
        let save = |tests: &[_]| fs::read_to_string(save_recordings(&path, tests).unwrap()).unwrap();
        let mut tests = attached(&path);
        assert_eq!(save(&tests), old);

        tests[0].1.push(recording("Look", json!([]), json!([visible("Ada")])));
        let entry = &old[old.find("      {").unwrap()..old.rfind("      }").unwrap()];
        let mixed = save(&tests);
        assert!(mixed.contains(entry) && mixed.contains("\"v\": 2"), "{mixed}");
        tests[0].1.pop();
        assert_eq!(save(&tests), old);

        tests[0].1[0].checks = vec![from_value(visible("Two people")).unwrap()];
        assert!(!save(&tests).contains("actions"));
    }
}

#[test]
fn what_a_person_wrote_stays_while_another_step_is_recorded() {
    let entry = r#"{"steps": ["click on 'Save'", "I should see \"Saved\""],  "step": "Do it"}"#;
    let text = format!(r#"{{"v": 1, "tests": {{"t": [{entry}]}}}}"#);
    let folder = folder(&[("s.yaml", SUITE), ("s.recordings.json", text.as_bytes())]);
    let path = folder.path().join("s.yaml");
    let mut tests = attached(&path);
    tests[0].1.push(recording("Do more", json!([]), json!([visible("More")])));
    assert!(fs::read_to_string(save_recordings(&path, &tests).unwrap()).unwrap().contains(entry));
    assert_eq!(attached(&path), tests);
}

#[test]
fn what_would_be_read_back_as_something_else_is_written_as_its_object() {
    for (action, line) in [
        (json!({"do": "click", "target": {"text": "A", "role": "treeitem"}}), r#""role": "treeitem""#),
        (
            json!({"do": "reload", "note": "again"}),
            r#"{"tool": "browser", "input": {"do": "reload", "note": "again"}}"#,
        ),
        (json!({"do": "verify", "check": "visible", "text": "A"}), r#""do": "verify""#),
        (json!({"do": "levitate"}), "\"actions\": ["),
    ] {
        let text = saved(recording("Do it", json!([browser(action)]), json!([visible("B")])));
        assert!(text.contains(line), "{text}");
    }
    assert!(saved(recording("Do it", json!([browser(json!({"do": "reload"}))]), json!([]))).contains("\"v\": 1"));
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(64))]

    #[test]
    fn any_text_is_read_back_as_it_was_saved(text in "[a \"'“\\\\\n\t$,{}\u{2028}.]{0,8}", optional: bool) {
        let fill = json!({"do": "fill", "target": {"text": text, "row": text}, "value": text});
        let actions = json!([
            browser(json!({"do": "verify", "check": "output", "text": text})),
            {"tool": "browser", "input": fill, "optional": optional},
            {"tool": "terminal", "input": {"command": text}, "optional": optional},
            browser(json!({"do": "go_to", "url": text})),
        ]);
        let checks = json!([visible(&text), {"check": "pattern", "source": {"of": "url"}, "pattern": text}]);
        prop_assert!(saved(recording("Do it", actions, checks)).contains("\"steps\""));
    }
}

#[test]
fn a_slip_is_refused_with_its_line_and_the_file_is_left_alone() {
    let file = |tests: &str| format!("{{\"v\": 2,\n\"tests\": {{\n{tests}}}}}");
    let entry = |entry: &str| file(&format!("\"t\": [\n{entry}]"));
    let step = |step: &str| entry(&format!("{{\"step\": \"Do it\", \"steps\": [\"Reload\",\n{step}\n]}}"));
    for (text, start) in [
        (step(r#""Make it so""#), "5: `Make it so` is not a direct step"),
        (step(r#""Click Save""#), "5: `Click Save` is a loose form: a recording takes only exact ones, such as `Click"),
        (step(r#"" ""#), "5: this step is empty"),
        (step(r#""Go back""#), "5: the recording of \"Do it\" does not end with a check"),
        (step(r#""Verify the page matches \"(\"""#), "5: that is no valid pattern"),
        (step("7"), "5: each of \"steps\" is a direct step in quotes"),
        (step(r#"{"optional": true}"#), "5: each of \"steps\" is"),
        (step(r#"{"optional": "Reload", "why": 1}"#), "5: the key \"why\" means nothing here"),
        (step(r#"{"check": "visible"}"#), "5: this check is damaged: missing field `text`"),
        (step(r#"{"check": "visible", "text": "A", "negated": true}"#), "5: the key \"negated\" means nothing"),
        (step(r#"{"tool": "browser", "input": {"do": "clik"}}"#), "5: this \"input\" is no action of the browser"),
        (step(r#""Click "Save"""#), "5: this file is damaged"),
        (entry(r#"{"step": "Do it", "steps": []}"#), "4: the recording of \"Do it\" does not end"),
        (entry(r#"{"step": "Do it", "steps": "Reload"}"#), "4: \"steps\" must be a list"),
        (entry(r#"{"step": "Do it", "steps": [], "checks": []}"#), "4: the key \"checks\" means nothing here"),
        (entry(r#"{"steps": []}"#), "4: the key \"step\" is missing"),
        (entry("{\"step\": \"Do it\",\n\"actions\": 1}"), "5: this entry is damaged"),
        (file("\"t\": [],\n\"t\": []"), "4: the key \"t\" is repeated"),
    ] {
        let folder = folder(&[("s.yaml", SUITE), ("s.recordings.json", text.as_bytes())]);
        let mut suite = load(&[folder.path().to_owned()]).0.remove(0);
        let problem = attach_recordings(&mut suite).unwrap_err().to_string();
        assert!(problem.contains(&format!("s.recordings.json:{start}")), "{problem}");
        assert!(save_recordings(&suite.path, &[]).is_err());
        assert_eq!(fs::read_to_string(recordings_path(&suite.path)).unwrap(), text);
    }
}
