//! `FILE:LINE` on a command line, and the tests that it means.

use std::ops::Range;
use std::path::{Path, PathBuf};

use troupe::protocol::StepSpec;
use troupe::suite::{Problem, Suite, Test};

/// What a YAML test that has examples may begin with. Its own line is that of a row.
const YAML_OPENINGS: [&str; 5] = ["- name:", "- id:", "- steps:", "- scenario:", "- examples:"];

/// A path on the command line.
pub struct Named {
    pub path: PathBuf,
    pub line: Option<u32>,
    /// With no links, to compare by.
    real: PathBuf,
}

impl Named {
    /// A file may have a name that ends in a colon and digits.
    pub fn new(typed: &Path) -> Self {
        let split = typed.to_str().filter(|_| !typed.exists()).and_then(|typed| typed.rsplit_once(':'));
        let with_line = split.and_then(|(file, line)| Some((Path::new(file), Some(line.parse().ok()?))));
        let (path, line) = with_line.filter(|(file, _)| !file.is_dir()).unwrap_or((typed, None));
        Self { path: path.to_owned(), line, real: real(path) }
    }
}

fn real(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

/// None if the suite is also named as a whole.
pub fn lines_of(suite: &Suite, named: &[Named]) -> Vec<u32> {
    let path = real(&suite.path);
    let lines: Option<Vec<u32>> = named.iter().filter(|one| path.starts_with(&one.real)).map(|one| one.line).collect();
    lines.unwrap_or_default()
}

/// Leaves in `suite` the tests that have one of `lines`, or all if there are none.
pub fn keep_tests_at(suite: &mut Suite, lines: &[u32]) -> Result<(), Problem> {
    if lines.is_empty() {
        return Ok(());
    }
    // A workbook has none.
    let (source, mut chosen) = (std::fs::read_to_string(&suite.path).ok(), Vec::new());
    for &line in lines {
        let tests = tests_at(suite, source.as_deref(), line);
        if tests.is_empty() {
            return Err(Problem::new(&suite.file, Some(line), "no test has this line: `troupe list` shows theirs"));
        }
        chosen.extend(tests.into_iter().map(|test| test.id.clone()));
    }
    suite.tests.retain(|test| chosen.contains(&test.id));
    Ok(())
}

/// Several, for a line that they share, as in a background or an outline.
fn tests_at<'a>(suite: &'a Suite, source: Option<&str>, line: u32) -> Vec<&'a Test> {
    let having = |line: u32| -> Vec<&'a Test> {
        let has = |test: &&Test| test.line == line || test.steps.iter().any(|step| extent(step).contains(&line));
        suite.tests.iter().filter(has).collect()
    };
    let in_hook = suite.setup.iter().chain(&suite.teardown).any(|step| extent(step).contains(&line));
    let source: Vec<&str> = source.unwrap_or_default().lines().map(str::trim).collect();
    if in_hook || line as usize > source.len() || !having(line).is_empty() {
        return having(line);
    }
    let known = || suite.tests.iter().flat_map(|test| test.steps.iter().flat_map(extent).chain([test.line]));
    let (above, below) = (known().filter(|own| *own < line).max(), known().filter(|own| *own > line).min());
    let is_feature = suite.path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("feature"));
    let opens_test = |text: &&str| match is_feature {
        true => text.starts_with('@') || (text.contains(':') && !text.starts_with(['#', '|'])),
        false => YAML_OPENINGS.iter().any(|opening| text.starts_with(opening)),
    };
    if !source[above.unwrap_or(0) as usize..line as usize].iter().any(opens_test) {
        return above.map(having).unwrap_or_default();
    }
    // Above the first row of some examples, it is a line of all the rows that follow.
    let next = below.map(having).unwrap_or_default();
    let last_step = |test: &Test| test.steps.last().and_then(|step| step.line);
    let is_meant = |test: &&Test| test.line > line && next.iter().any(|first| last_step(first) == last_step(test));
    suite.tests.iter().filter(is_meant).collect()
}

/// With its table or doc string.
fn extent(step: &StepSpec) -> Range<u32> {
    step.line.map_or(0..0, |line| line..line + step.text.lines().count() as u32)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// For each line of the file and one more, the names of the tests that it chooses.
    fn chosen(name: &str, content: &str) -> Vec<String> {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join(name);
        std::fs::write(&path, content).unwrap();
        let suite = troupe::suite::load(&[path]).0.remove(0);
        let names =
            |line| tests_at(&suite, Some(content), line).iter().map(|test| test.name.as_str()).collect::<String>();
        (1..=content.lines().count() as u32 + 1).map(names).collect()
    }

    #[test]
    fn a_line_chooses_the_tests_that_have_it() {
        let yaml =
            "setup: [Reload]\ntests:\n- name: A\n  steps:\n  - Reload\n  retries: 1\n- name: B\n  steps: [Reload]\n";
        assert_eq!(chosen("a.yaml", yaml), ["", "", "A", "A", "A", "A", "B", "B", ""]);
        let feature = "Feature: F\nBackground:\nGiven Reload\n@x\nScenario: A\nWhen Reload\n\nScenario Outline: <n>\n\
                       When Go to /<n>\nExamples:\n| n |\n| B |\n| C |\n";
        let expected = ["ABC", "ABC", "ABC", "A", "A", "A", "A", "BC", "BC", "BC", "BC", "B", "C", ""];
        assert_eq!(chosen("a.feature", feature), expected);
    }
}
