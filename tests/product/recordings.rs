//! `troupe recordings`. How each format is edited is tested in the `suite` crate.

use serde_json::{Value, json};

use crate::support::{Project, assert_mentions};

const SUITE: &str = "\
- id: a
  tags: [smoke]
  steps:
    - Add a thing
    - Pay for it
- id: b
  steps:
    - Look around
";

fn project(paying: Value) -> Project {
    let (project, check) = (Project::new(), "Verify \"Done\" is visible");
    let entry = |step, first: Value| json!({"step": step, "steps": [first, check]});
    let tests = json!({"a": [entry("Add a thing", json!("Click \"Add\"")), entry("Pay for it", paying)]});
    project.write("tests/shop.yaml", SUITE);
    project.write("tests/shop.recordings.json", json!({"v": 2, "tests": tests}));
    project
}

#[test]
fn tests_are_chosen_by_tag_and_by_line() {
    let project = project(json!("Click \"Pay\""));
    for (arguments, summary) in [
        (&[][..], "open steps: 3; recorded: 2"),
        (&["--tags", "not smoke"], "open steps: 1; recorded: 0"),
        (&["tests/shop.yaml:2"], "open steps: 2; recorded: 2"),
        (&["./tests/shop.yaml:5", "tests/shop.yaml:8"], "open steps: 2; recorded: 1"),
        (&["tests/shop.yaml:5", "tests"], "open steps: 3; recorded: 2"),
    ] {
        project.troupe(&[&["recordings", "show"], arguments].concat()).exits(0).mentions(&[summary]);
    }
    for (argument, cause) in [
        ("tests/shop.yaml:99", "tests/shop.yaml:99: no test has this line"),
        ("tests/none.yaml:4", "tests/none.yaml: no such file"),
        ("tests:4", "tests:4: no such file"),
        ("--grep=nothing", "no test matches"),
    ] {
        project.troupe(&["recordings", "forget", argument]).exits(2).mentions(&[cause]);
    }
    project.troupe(&["list"]).exits(0).mentions(&["steps that need a model: 1"]);
    project.troupe(&["recordings", "forget", "tests/shop.yaml:5"]).exits(0).mentions(&["Pay for it", "forgotten: 1"]);
    project.troupe(&["list"]).exits(0).mentions(&["recorded  Add a thing", "model  Pay for it"]);
}

#[test]
fn a_step_that_cannot_be_written_is_named_and_the_others_are_written() {
    let project = project(json!({"optional": "Press Escape"}));
    let left = "error: tests/shop.yaml:7: \"Pay for it\" was left as it is";
    project.troupe(&["recordings", "write"]).exits(2).mentions(&["steps written: 1", left]);
    assert_mentions(&project.read("tests/shop.yaml"), &["# Add a thing\n    - Click \"Add\"\n", "- Pay for it\n"]);
    project.troupe(&["recordings", "show"]).exits(0).mentions(&["open steps: 2; recorded: 1"]);
}

#[test]
fn neither_a_terminal_code_nor_a_secret_is_printed() {
    let project = project(json!("Fill \"\u{1b}[2JCard\" with \"hunter2-hunter2\""));
    let mut show = project.command(&["recordings", "show"]);
    let printed = show.env("TROUPE_SECRET_CARD", "hunter2-hunter2").output().unwrap().stdout;
    assert_mentions(&String::from_utf8(printed).unwrap(), &[r#"Fill "\u{1b}[2JCard" with "${secret.CARD}""#]);
}
