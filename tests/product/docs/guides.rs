//! The tutorial, the README's loop and the guides for users of other tools work as they are printed.

use std::process::Command;

use serde_json::json;
use troupe::demo::PASSWORD;

use super::reader::Reader;
use super::samples::{exactly, last_column};
use super::walkthrough::Walkthrough;
use crate::support::{Project, Running, assert_mentions};

const TUTORIAL: &str = "docs/tutorial.md";
const CUCUMBER: &str = "docs/from-cucumber.md";
const PLAYWRIGHT: &str = "docs/from-playwright.md";

/// Installing would compile Troupe again, so cargo only reads the flags.
#[track_caller]
fn assert_cargo_takes(install: &str) {
    let arguments = install.strip_prefix("cargo ").unwrap().split_whitespace();
    Running::start(Command::new(env!("CARGO")).args(arguments).arg("--help")).finish().exits(0);
}

#[test]
fn the_tutorial_leads_from_an_empty_folder_to_a_green_job() {
    let [install] = exactly(TUTORIAL, "sh");
    assert_cargo_takes(&install);
    let mut reader = Walkthrough::follow(TUTORIAL);

    reader.close_terminals();
    let workflow = reader.project.read(".github/workflows/tests.yaml");
    let lines = || workflow.lines().map(str::trim_start);
    let commands: Vec<&str> = lines().filter_map(|line| line.strip_prefix("- run: ")).collect();
    let [install, run] = commands[..] else { panic!("the job should install and run: {commands:?}") };
    assert_cargo_takes(install);
    assert!(install.ends_with(concat!(" ", env!("CARGO_PKG_NAME"))), "{install}");
    let secret = lines().find_map(|line| line.strip_suffix(": ${{ secrets.SHOP_PASSWORD }}")).unwrap();
    let job = Running::start(reader.shell(run).env(secret, PASSWORD).env("GITHUB_ACTIONS", "true"));
    job.finish().exits(0).mentions(&["2 passed (2 tests"]);
    for report in ["junit.xml", "report/index.html"] {
        assert_mentions(&reader.project.read(report), &["Add a kettle", "Search for kettles"]);
    }
}

#[test]
fn the_readmes_loop_saves_a_test_that_runs() {
    assert_mentions(&Walkthrough::follow("README.md").project.read("tests/login.yaml"), &[r#"Click "Sign in""#]);
}

#[test]
fn the_session_at_the_prompt_saves_the_test_that_is_shown() {
    let ([shown], saved) =
        (exactly("docs/try.md", "yaml"), Walkthrough::follow("docs/try.md").project.read("tests/search.yaml"));
    // The shop has another port.
    let port = regex::Regex::new(r":\d+").unwrap();
    assert_eq!(port.replace(&saved, ":3000"), shown);
}

#[test]
fn a_feature_runs_once_its_missing_phrase_is_filled_in() {
    let reader = Walkthrough::follow(CUCUMBER);
    reader.project.troupe(&["list", "features"]).exits(0).mentions(&["steps that need a model: 0"]);
}

#[test]
fn the_steps_beside_playwrights_pass_in_their_order() {
    let (reader, steps) = (Reader::new(), last_column(PLAYWRIGHT, "Troupe's step"));
    assert!(steps.len() > 10);
    let suite = json!({"base_url": reader.shop.url, "tests": [{"steps": steps}]});
    reader.project.run(&suite, &["--strict"]).exits(0);
}

#[test]
fn the_commands_beside_those_of_other_tools_have_their_flags() {
    let project = Project::new();
    for page in [CUCUMBER, PLAYWRIGHT] {
        let commands = last_column(page, "Troupe's command");
        assert!(commands.len() > 5);
        for command in commands {
            project.troupe(&command.split(' ').skip(1).chain(["--help"]).collect::<Vec<_>>()).exits(0);
        }
    }
}
