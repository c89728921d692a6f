//! What `save_test` makes of awkward steps, and of files that have tests already.

use troupe::authoring::{DraftTest, SaveError, save_test};

use super::tests_in;
use crate::support::Project;

fn test(name: &str, steps: &[&str]) -> DraftTest {
    DraftTest { name: name.to_owned(), base_url: None, steps: steps.iter().map(|step| (*step).to_owned()).collect() }
}

#[test]
fn a_file_reads_back_to_exactly_its_steps_or_is_not_written() {
    let project = Project::new();
    let on_one_line = [
        r#"Fill "a: b" with "it's #1 \"so\"""#,
        r#"Send POST /api with {"a": [1, 2]}"#,
        "use: this",
        "null",
        "- [x] & *y | <z> @w",
        "Type \"unclosed",
        "Type \"\u{1b}[2J\t\u{202e}\u{85}é😀\"",
    ];
    let with_breaks = [&on_one_line[..], &["Type \"a\nb\r\u{2028}\""]].concat();
    for (file, steps) in [("a.yaml", &with_breaks[..]), ("new/a.feature", &on_one_line)] {
        let test = test("yes: #1 'or' \"no\"", steps);
        save_test(&project.path(file), &test).unwrap();
        assert_eq!(tests_in(&project.path(file)), [(test.name, test.steps)]);
    }
    assert!(matches!(save_test(&project.path("b.feature"), &test("B", &with_breaks)), Err(SaveError::File(_))));
    assert!(!project.path("b.feature").exists());
}

#[test]
fn a_file_keeps_all_that_it_had_and_only_an_unedited_test_of_our_own_is_replaced() {
    let project = Project::new();
    for (file, before, after) in [
        (
            "crlf.yaml",
            "tests:\r\n- name: Theirs # old\r\n  steps: [Reload]\r\n\r\n# Variables\r\nvars: {a: b}",
            "tests:\r\n- name: Theirs # old\r\n  steps: [Reload]\r\n\r\n- name: Ours\r\n  steps:\r\n    - Reload\r\n    - Go back\r\n\r\n# Variables\r\nvars: {a: b}",
        ),
        (
            "list.yml",
            "- {name: Theirs, steps: [Reload]}",
            "- {name: Theirs, steps: [Reload]}\n\n- name: Ours\n  steps:\n    - Reload\n    - Go back\n",
        ),
        (
            "none.yaml",
            "tests: [] # yet\n",
            "tests: # yet\n  - name: Ours\n    steps:\n      - Reload\n      - Go back\n",
        ),
        (
            "fr.feature",
            "# language: fr\nFonctionnalité: F\n  Contexte:\n    Soit Reload\n",
            "# language: fr\nFonctionnalité: F\n  Contexte:\n    Soit Reload\n\n  Exemple: Ours\n    Soit Go back\n",
        ),
    ] {
        let path = project.path(file);
        project.write(file, before);
        save_test(&path, &test("Ours", &["Go to /"])).unwrap();
        save_test(&path, &test("Ours", &["Reload", "Go back"])).unwrap();
        assert_eq!(project.read(file), after);
        let edited = after.replace("Go back", "Go forward");
        project.write(file, &edited);
        assert!(matches!(save_test(&path, &test("Ours", &["Reload"])), Err(SaveError::NameTaken(_))));
        assert_eq!(project.read(file), edited);
    }
}
