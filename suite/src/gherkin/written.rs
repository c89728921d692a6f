//! Finds a step in the source of a feature file, for an edit.

use super::keywords::Dialect;
use super::lines::Fence;
use super::parser::dialect_of;

pub(crate) struct StepFinder(Dialect);

/// A step as it is typed.
pub(crate) struct WrittenStep<'a> {
    /// Its line, then those of its table and doc string.
    pub lines: Vec<&'a str>,
    /// The margin and the keyword.
    pub lead: &'a str,
    /// The keyword of a step that follows it and is of its kind.
    pub and: &'static str,
}

impl StepFinder {
    pub fn new(source: &str) -> Option<Self> {
        dialect_of(source).ok().map(Self)
    }

    /// The step on the first line of `source`.
    pub fn step<'a>(&self, source: &'a str) -> Option<WrittenStep<'a>> {
        let first = source.lines().next()?.trim_end();
        let text = self.0.find(first.trim_start())?.rest;
        let (mut count, mut fence) = (1, None::<Fence>);
        for (number, line) in (1..).zip(source.lines()).skip(1) {
            let content = line.trim_start();
            match &fence {
                Some(open) if open.content(line).is_some() => {}
                Some(_) => (count, fence) = (number, None),
                None if content.starts_with('|') => count = number,
                None if content.is_empty() || content.starts_with('#') => {}
                None => match Fence::opened_by(line) {
                    None => break,
                    opened => fence = opened,
                },
            }
        }
        let lines = source.lines().take(count).collect();
        Some(WrittenStep { lines, lead: &first[..first.len() - text.len()], and: self.0.and() })
    }
}
