//! Which of a suite's open steps a command is about.

use std::collections::BTreeSet;

use troupe_protocol::Phrases;

use super::case::{Case, OpenStep, cases};
use super::file::RecordingsFile;
use crate::filter::Filter;
use crate::model::Suite;
use crate::problem::Problem;

/// By default all of a suite. With a filter or with lines, its setup and teardown are meant only by a line of theirs.
#[derive(Clone, Debug, Default)]
pub struct Choice {
    filter: Filter,
    lines: Vec<u32>,
}

/// What is meant of one case.
#[derive(Clone, Default)]
pub(super) struct Chosen {
    pub is_whole: bool,
    /// The positions of the open steps that were named by their own lines.
    pub named: BTreeSet<usize>,
}

impl Chosen {
    pub fn has(&self, place: usize) -> bool {
        self.is_whole || self.named.contains(&place)
    }
}

impl Choice {
    /// A line of an open step means that step, and any other the test that has it. No `lines` mean all tests.
    pub fn new(filter: Filter, lines: Vec<u32>) -> Self {
        Self { filter, lines }
    }

    pub(super) fn is_everything(&self) -> bool {
        self.lines.is_empty() && self.filter.tags.is_none() && self.filter.grep.is_none()
    }

    /// One for each of the `cases` of this `file`.
    pub(super) fn among(&self, cases: &[Case<'_>], file: &str) -> Result<Vec<Chosen>, Problem> {
        let mut chosen = vec![Chosen { is_whole: self.lines.is_empty(), ..Chosen::default() }; cases.len()];
        for &line in &self.lines {
            let mut is_a_steps = false;
            for (case, chosen) in cases.iter().zip(&mut chosen) {
                for place in case.open.iter().filter(|place| case.steps[**place].line == Some(line)) {
                    chosen.named.insert(*place);
                    is_a_steps = true;
                }
            }
            let owners = if is_a_steps { Vec::new() } else { owners_of(line, cases) };
            if !is_a_steps && owners.is_empty() {
                let cause = "no test has this line: give the line of a step, or the one that `troupe list` shows";
                return Err(Problem::new(file, Some(line), cause));
            }
            owners.into_iter().for_each(|owner| chosen[owner].is_whole = true);
        }
        for (case, chosen) in cases.iter().zip(&mut chosen) {
            let takes_hooks = self.is_everything() || !self.lines.is_empty();
            if !case.test.map_or(takes_hooks, |test| self.filter.matches(test)) {
                *chosen = Chosen::default();
            }
        }
        Ok(chosen)
    }
}

/// The cases that have both the nearest known line up to `line` and the nearest from it on. Only the lines of tests
/// and of steps are known, and one between two tests might be either's.
fn owners_of(line: u32, cases: &[Case<'_>]) -> Vec<usize> {
    let lines_of = |case: &Case<'_>| {
        case.steps.iter().filter_map(|step| step.line).chain(case.test.map(|test| test.line)).collect::<BTreeSet<_>>()
    };
    let known: Vec<BTreeSet<u32>> = cases.iter().map(lines_of).collect();
    let above = known.iter().filter_map(|lines| lines.range(..=line).next_back()).max();
    let below = known.iter().filter_map(|lines| lines.range(line..).next()).min();
    let has_both = |at: &usize| [above, below].iter().all(|near| near.is_some_and(|near| known[*at].contains(near)));
    (0..cases.len()).filter(has_both).collect()
}

/// The chosen open steps of `suite`, with what its file of recordings has for them.
pub fn open_steps(suite: &Suite, phrases: &Phrases, choice: &Choice) -> Result<Vec<OpenStep>, Problem> {
    let cases = cases(suite, phrases, &RecordingsFile::read(&suite.path)?);
    let mut steps = Vec::new();
    for (case, chosen) in cases.iter().zip(choice.among(&cases, &suite.file)?) {
        steps.extend(case.open.iter().filter(|place| chosen.has(**place)).map(|place| case.open_step(*place)));
    }
    Ok(steps)
}
