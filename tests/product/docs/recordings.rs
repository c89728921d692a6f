//! The page on recordings shows what the commands print and write.

use super::samples::exactly;
use crate::support::Project;

const PAGE: &str = "docs/recordings.md";
const FILE: &str = "tests/people.recordings.json";

/// One side of the page's diff: the lines that are not marked with `other`.
fn suite(other: char) -> String {
    let [diff] = exactly(PAGE, "diff");
    diff.split_inclusive('\n').filter(|line| !line.starts_with(other)).map(|line| &line[1..]).collect()
}

#[test]
fn its_recordings_are_shown_written_and_forgotten() {
    let (project, [recordings], [shown, refusal]) = (Project::new(), exactly(PAGE, "json"), exactly(PAGE, "text"));
    project.write("tests/people.yaml", suite('+'));
    project.write(FILE, recordings.replace(r#"Click \"First\""#, "Click First"));
    assert_eq!(project.troupe(&["list"]).exits(2).stderr, refusal);

    project.write(FILE, recordings);
    let [script] = exactly(PAGE, "sh");
    let run = |line: &str| project.troupe(&line.split(' ').skip(1).collect::<Vec<_>>()).exits(0).stdout;
    let printed: Vec<String> = script.lines().map(run).collect();
    assert_eq!(printed[0], shown);
    assert_eq!(project.read("tests/people.yaml"), suite('-'));
    assert_eq!(printed[2], "tests/people.yaml:9: Go back to the first page  (remove)\nrecordings forgotten: 1\n");
    assert!(!project.path(FILE).exists());
}
