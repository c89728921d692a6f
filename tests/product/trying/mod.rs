//! `troupe try` and `troupe run --debug`, from a pipe and at a terminal, and the files that they save.

mod handover;
mod piped;
mod saving;
mod terminal;

use std::process::Command;

use crate::support::{Finished, Project, Running};

/// As on a machine with no display.
fn without_display(mut command: Command) -> Command {
    command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
    command
}

#[track_caller]
fn with_input(project: &Project, arguments: &[&str], input: &str) -> Finished {
    project.write("input.txt", input);
    Running::start(&mut without_display(project.in_shell(r#"exec "$@" <input.txt"#, arguments))).finish()
}

/// Of each test in the file, its name and its steps.
#[track_caller]
fn tests_in(path: &std::path::Path) -> Vec<(String, Vec<String>)> {
    let (mut suites, problems) = troupe::suite::load(&[path.to_owned()]);
    assert_eq!(problems, []);
    let texts = |test: &troupe::suite::Test| test.steps.iter().map(|step| step.text.clone()).collect();
    suites.remove(0).tests.iter().map(|test| (test.name.clone(), texts(test))).collect()
}

fn lines(text: &str) -> Vec<String> {
    text.trim().lines().map(|line| line.trim().to_owned()).collect()
}
