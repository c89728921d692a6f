//! Writing recordings into suite files.

use serde_json::{Value, json};

use super::recordings_forget::{Project, lines};
use super::*;
use crate::{Choice, Columns, Loaded, recordings_path, write_recordings};

/// For a step that begins with "Do", an action and a check. For one that begins with "All", two checks.
fn usual(_test: &str, step: &str) -> Value {
    match step.starts_with("All") {
        true => json!(["Verify \"A\" is visible", "Verify there are no console errors"]),
        false => json!(["Click \"A\"", "Verify \"a, b: c\" is visible"]),
    }
}

/// Each step that was left, as `line: message`.
fn write(project: &Project, choice: &Choice) -> Vec<String> {
    let Loaded { suites, phrases, .. } = project.load();
    let written = write_recordings(&suites[0], &phrases, &Columns::default(), choice).unwrap();
    written.left.iter().map(|problem| format!("{}: {}", problem.line.unwrap(), problem.message)).collect()
}

/// Each file under `written/` has its result beside it, with `.after` in front of its ending.
#[test]
fn each_format_gets_its_direct_steps_whatever_its_encoding_and_line_ends() {
    let samples = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("src/tests/written");
    let encodings: [fn(&str) -> Vec<u8>; 5] = [
        |text| text.into(),
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
        |text| text.trim_end().replace('\n', "\r").into(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| encoding_rs::WINDOWS_1252.encode(text).0.into(),
    ];
    for name in ["shop.yaml", "shop.json", "shop.feature", "boutique.feature", "shop.md"] {
        let [before, after] = [name, &name.replace('.', ".after.")].map(|name| fs::read_to_string(samples.join(name)));
        let (before, after) = (before.unwrap(), after.unwrap());
        for encode in encodings {
            let project = Project::new(name, encode(&before));
            project.record(usual);
            assert_eq!(write(&project, &Choice::default()), [""; 0], "{name}");
            let written = fs::read(&project.path).unwrap();
            assert!(written == encode(&after), "{name} became\n{}", String::from_utf8_lossy(&written));
            assert!(!recordings_path(&project.path).exists(), "{name}");
        }
    }
}

#[test]
fn what_a_format_would_take_for_its_own_syntax_is_read_back_as_it_was_recorded() {
    let steps = [
        r#"Fill "it's #1" with "*a* <b> [c](d) `e` &amp; {f}: __g__ ~~h~~""#,
        r#"Verify the page matches "\$\d+\.\d\d""#,
    ];
    for (name, content) in [
        ("s.yaml", "- steps:\n  - Do it --> now\n- steps: [Do it]"),
        ("s.feature", "Feature: F\nScenario: S\nWhen Do it"),
        ("s.md", "## T\n1. Do it --> now\n"),
    ] {
        let project = Project::new(name, content);
        project.record(|_, _| json!(steps));
        assert_eq!(write(&project, &Choice::default()), [""; 0], "{name}");
        let suites = project.load().suites;
        assert_eq!(step_texts(&suites[0]), steps.repeat(suites[0].tests.len()), "{name}");
    }
}

#[test]
fn a_line_writes_one_step_and_the_others_keep_their_recordings_under_a_new_id() {
    let project = Project::new("s.yaml", "- steps:\n  - Do it\n  - Do it\n  - Do it\n");
    let id = project.load().suites[0].tests[0].id.clone();
    let entry = |text| json!({"step": "Do it", "steps": [format!("Verify \"{text}\" is visible")]});
    project.write_recordings(json!({id.as_str(): [entry("1"), entry("2"), entry("3")]}));
    assert_eq!(write(&project, &lines(&[3])), [""; 0]);
    assert_eq!(step_texts(&project.load().suites[0]), ["Do it", "Verify \"2\" is visible", "Do it"]);
    assert_ne!(project.load().suites[0].tests[0].id, id);
    assert_eq!(project.recorded(), ["2: Verify \"1\" is visible", "5: Verify \"3\" is visible"]);
}

#[test]
fn an_optional_step_is_written_as_a_condition_on_its_target() {
    let project = Project::new("s.yaml", "- id: t\n  steps:\n  - Do it\n");
    project.record(|_, _| json!([{"optional": "Click the \"OK\" button in the dialog"}, "Verify \"A\" is visible"]));
    assert_begin(&write(&project, &Choice::default()), &[]);
    let condition = r#"If the "OK" button is visible in the dialog, click the "OK" button in the dialog"#;
    assert_eq!(step_texts(&project.load().suites[0]), [condition, "Verify \"A\" is visible"]);
}

#[test]
fn a_step_that_is_left_is_named_by_its_new_line_and_keeps_its_recording() {
    let project = Project::new("s.yaml", "- id: t\n  steps:\n  - Do it\n  - Do the rest\n  - Do what is unknown\n");
    project.record(|test, step| match step {
        "Do it" => usual(test, step),
        "Do the rest" => json!([{"optional": "Press Escape"}, "Verify \"A\" is visible"]),
        _ => Value::Null,
    });
    let left = "6: \"Do the rest\" was left as it is: its `Press Escape` is optional";
    assert_begin(&write(&project, &Choice::default()), &[left]);
    assert_eq!(project.recorded(), ["6: Press Escape (optional)"]);
    assert_begin(&write(&project, &lines(&[7])), &["7: \"Do what is unknown\" was left as it is: it has no recording"]);
}

#[test]
fn a_step_that_cannot_be_written_leaves_both_files_as_they_are() {
    let by_test = |test: &str, _: &str| json!([format!("Verify \"{test}\" is visible")]);
    let only_in_a = |test: &str, step: &str| if test == "a" { usual(test, step) } else { Value::Null };
    let with_tool = |_: &str, _: &str| json!([{"tool": "terminal", "input": {}}, {"check": "output", "text": "A"}]);
    let in_russian = |_: &str, _: &str| json!(["Verify \"Да\" is visible"]);
    let shared = b"groups: {g: [Do it]}\ntests:\n- {id: a, steps: [use: g]}\n- {id: b, steps: [use: g]}";
    let outline = b"Feature: F\nScenario Outline: S\nWhen Do <it>\nExamples:\n|it|\n|this|\n|that|";
    let with_parameter = b"groups: {g: ['Do ${it}']}\ntests: [steps: [{use: g, with: {it: this}}]]";
    let with_phrase = b"phrases: {'Click {name}': Reload}\ntests: [steps: [Do it]]";
    type StepsFor = fn(&str, &str) -> Value;
    let cases: [(&str, &[u8], StepsFor, &str); 12] = [
        ("s.csv", b"Title,Steps\nT,Do it", usual, "a table is not edited: define a phrase"),
        ("s.md", b"## T\n| Step | Expected |\n|---|---|\n| Do it | |", usual, "a table is not edited"),
        ("s.md", b"## T\n1. Do it\n2. Reload\n\nTest data: 7\n", usual, "does not stand in one piece"),
        ("s.yaml", b"- steps: [Do it]", with_tool, "no direct step says {} (the terminal tool)"),
        ("s.yaml", shared, by_test, "its recordings in \"a\" and \"b\" differ"),
        ("s.yaml", shared, only_in_a, "\"b\" has it too, and no recording of it"),
        ("s.feature", outline, usual, "it has a placeholder"),
        ("s.yaml", with_parameter, usual, "it has a placeholder"),
        ("s.yaml", with_phrase, usual, "`Click \"A\"` would be read as the phrase `Click {name}`"),
        ("s.yaml", b"- steps: [&a Do it]\n  name: *a", usual, "would change how the file is read"),
        ("s.yaml", b"- steps: [expect: Do it]", usual, "it is an expected result, and its recording has `Click"),
        ("s.yaml", b"- steps: [Do it for Zo\xeb]", in_russian, "the file's encoding lacks a character"),
    ];
    for (name, content, steps_for, cause) in cases {
        let project = Project::new(name, content);
        project.record(steps_for);
        let recordings = fs::read(recordings_path(&project.path)).unwrap();
        let left = write(&project, &Choice::default());
        assert!(left.len() == 1 && left[0].contains(cause), "{left:?} lack {cause}");
        assert_eq!(fs::read(&project.path).unwrap(), content);
        assert_eq!(fs::read(recordings_path(&project.path)).unwrap(), recordings);
    }
}

#[test]
fn a_linked_suite_stays_a_link_and_keeps_its_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let project = Project::new("s.yaml", "- steps: [Do it]");
    let original = project.folder.path().join("original.txt");
    fs::rename(&project.path, &original).unwrap();
    symlink(&original, &project.path).unwrap();
    fs::set_permissions(&original, fs::Permissions::from_mode(0o640)).unwrap();
    project.record(usual);
    assert_eq!(write(&project, &Choice::default()), [""; 0]);
    assert!(project.path.is_symlink() && fs::read_to_string(&original).unwrap().contains("Click"));
    assert_eq!(fs::metadata(&original).unwrap().permissions().mode() & 0o777, 0o640);
}
