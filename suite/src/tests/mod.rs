//! Tests of suite files, through the module's public functions and real files.

mod files;
mod formats;
mod gherkin;
mod layouts;
mod limits;
mod markdown;
mod odd_files;
mod phrases;
mod properties;
mod recordings;
mod recordings_file;
mod recordings_forget;
mod recordings_write;
mod reuse;
mod schema;
mod syntax;
mod tables;
mod users;
mod workbook;
mod xml;

use std::fs;

use tempfile::TempDir;

use super::{Suite, load};

fn folder(files: &[(&str, &[u8])]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, content) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }
    folder
}

/// The suites, and the problems as printed, less the temporary folder.
fn load_all(files: &[(&str, &[u8])]) -> (Vec<Suite>, Vec<String>) {
    let folder = folder(files);
    let (suites, problems) = load(&[folder.path().to_owned()]);
    let prefix = format!("{}/", folder.path().display());
    (suites, problems.iter().map(|problem| problem.to_string().replace(&prefix, "")).collect())
}

#[track_caller]
fn clean(name: &str, content: impl AsRef<[u8]>) -> Suite {
    let (mut suites, problems) = load_all(&[(name, content.as_ref())]);
    assert_eq!(problems, [""; 0]);
    suites.remove(0)
}

#[track_caller]
fn sole_problem(name: &str, content: impl AsRef<[u8]>) -> String {
    let (_, mut problems) = load_all(&[(name, content.as_ref())]);
    assert_eq!(problems.len(), 1, "{problems:#?}");
    problems.remove(0)
}

fn step_texts(suite: &Suite) -> Vec<&str> {
    suite.tests.iter().flat_map(|test| &test.steps).map(|step| step.text.as_str()).collect()
}

fn ids(suite: &Suite) -> Vec<&str> {
    suite.tests.iter().map(|test| test.id.as_str()).collect()
}

/// Each test as `name: step | step`, with `?` in front of an expected result.
fn outline(suite: &Suite) -> Vec<String> {
    let test = |test: &super::Test| {
        let steps = test.steps.iter().map(|step| format!("{}{}", if step.expect { "?" } else { "" }, step.text));
        format!("{}: {}", test.name, steps.collect::<Vec<_>>().join(" | "))
    };
    suite.tests.iter().map(test).collect()
}

/// Each warning as `line: message`.
fn warnings(suite: &Suite) -> Vec<String> {
    suite.warnings.iter().map(|warning| format!("{}: {}", warning.line.unwrap_or(0), warning.message)).collect()
}

#[track_caller]
fn assert_begin(found: &[String], beginnings: &[&str]) {
    let all =
        found.len() == beginnings.len() && found.iter().zip(beginnings).all(|(text, start)| text.starts_with(start));
    assert!(all, "{found:#?} do not begin with {beginnings:#?}");
}

/// The file has these outlines, and warnings that begin with `causes`.
#[track_caller]
fn assert_reads(name: &str, content: impl AsRef<[u8]>, tests: &[&str], causes: &[&str]) {
    let suite = clean(name, &content);
    assert_eq!(outline(&suite), tests, "{}", String::from_utf8_lossy(content.as_ref()));
    assert_begin(&warnings(&suite), causes);
}
