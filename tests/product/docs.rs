//! The manual's samples: its suites are read, its commands parse, and its first suite passes.

use std::path::{Path, PathBuf};

use crate::support::{Project, wait_until};

/// The code blocks of a page that are in `language`.
fn samples(page: &Path, language: &str) -> Vec<String> {
    let text = std::fs::read_to_string(page).unwrap();
    let blocks = text.split("\n```").skip(1).step_by(2);
    blocks.filter_map(|block| Some(format!("{}\n", block.strip_prefix(language)?.strip_prefix('\n')?))).collect()
}

fn page(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(name)
}

fn pages() -> Vec<PathBuf> {
    let manual = page("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    manual.filter(|path| path.extension().is_some_and(|ending| ending == "md")).chain([page("README.md")]).collect()
}

/// A sample may be only a test's keys, or a suite's.
fn as_suite(sample: &str) -> String {
    match sample {
        _ if sample.starts_with("steps:") => format!("- {}", sample.trim_end().replace('\n', "\n  ")),
        _ if sample.starts_with("browser:") => format!("{sample}tests: [{{steps: [Reload]}}]"),
        _ => sample.to_owned(),
    }
}

#[test]
fn every_suite_is_read_without_a_warning() {
    let project = Project::new();
    ["data/logo.png", "data/cv.pdf"].iter().for_each(|upload| project.write(upload, "content"));
    let mut suites: Vec<_> =
        pages().iter().flat_map(|page| samples(page, "yaml")).map(|yaml| ("yaml", as_suite(&yaml))).collect();
    for (language, ending) in [("gherkin", "feature"), ("markdown", "md"), ("csv", "csv")] {
        suites.extend(samples(&page("docs/formats.md"), language).into_iter().map(|suite| (ending, suite)));
    }
    assert!(suites.len() > 10);
    for (ending, suite) in suites {
        let name = format!("sample.{ending}");
        project.write(&name, &suite);
        let listed = project.troupe(&["list", &name, "--base-url", "http://localhost", "--json", "-"]).exits(0);
        assert!(listed.json()["tests"][0].is_object() && !listed.stderr.contains("warning"), "{suite}\n{listed}");
    }
}

#[test]
fn every_command_has_the_flags_that_it_is_shown_with() {
    let (project, scripts) = (Project::new(), pages().iter().flat_map(|page| samples(page, "sh")).collect::<String>());
    let commands: Vec<_> = scripts.lines().filter_map(|line| line.strip_prefix("troupe ")).collect();
    assert!(commands.len() > 10);
    for command in commands {
        let words = command.split_whitespace().take_while(|word| !["#", "&", ">", "\\"].contains(word));
        let arguments: Vec<_> = words.map(|word| word.trim_matches('\'')).chain(["--help"]).collect();
        project.troupe(&arguments).exits(0);
    }
}

#[test]
fn the_first_suite_passes_on_the_demo_shop() {
    let project = Project::new();
    let mut shop = project.spawn(&["demo", "--serve", "127.0.0.1:0"]);
    wait_until("the shop is open", || shop.so_far().stderr.ends_with('\n'));
    let said = shop.so_far().stderr;
    let url = said.split_whitespace().find(|word| word.starts_with("http")).unwrap().trim_end_matches('.');
    project.write("suite.yaml", &samples(&page("docs/writing-tests.md"), "yaml")[0]);
    let mut run = project.command(&["run", "suite.yaml", "--base-url", url, "--step-timeout", "30s"]);
    crate::support::Running::start(run.env("TROUPE_SECRET_PASSWORD", troupe::demo::PASSWORD)).finish().exits(0);
}
