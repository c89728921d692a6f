//! Makes tests of a scenario: one, or one for each row of its examples, each behind the steps of its backgrounds.

use std::collections::HashMap;

use troupe_protocol::StepSpec;

use super::lines::escape;
use super::placeholders::warn_of_unmatched;
use crate::direct::is_plainly_an_action;
use crate::limits::Budget;
use crate::model::Test;
use crate::problem::{Fault, quoted};
use crate::reading::Reading;

pub(super) struct Step {
    pub line: u32,
    /// Whether it is an outcome. None for `And` and `But`, which are what the step before is.
    pub is_outcome: Option<bool>,
    pub text: String,
    pub arguments: Vec<Argument>,
}

pub(super) enum Argument {
    Table(Vec<Row>),
    DocString { fence: &'static str, content: String },
}

pub(super) struct Row {
    pub line: u32,
    pub cells: Vec<String>,
}

pub(super) struct Examples {
    pub line: u32,
    pub tags: Vec<String>,
    pub rows: Vec<Row>,
}

pub(super) struct Scenario {
    pub line: u32,
    pub name: String,
    pub is_outline: bool,
    pub tags: Vec<String>,
    pub steps: Vec<Step>,
    pub examples: Vec<Examples>,
}

/// What a feature or a rule gives to the scenarios in it.
pub(super) struct Scope {
    pub tags: Vec<String>,
    pub background: Vec<Step>,
}

/// For each `<name>`.
type Values<'a> = HashMap<&'a str, &'a str>;

impl Step {
    fn cells(&self) -> usize {
        let of = |argument: &Argument| match argument {
            Argument::Table(rows) => rows.len() * rows.first().map_or(0, |row| row.cells.len() + 1),
            Argument::DocString { .. } => 0,
        };
        self.arguments.iter().map(of).sum()
    }
}

impl Scenario {
    pub fn add_to(&self, scopes: &[Scope], reading: &mut Reading) -> Result<(), Fault> {
        // Empty cells, and placeholders that fill to nothing, cost time though they leave no text.
        let cells: usize = self.background(scopes).chain(&self.steps).map(Step::cells).sum();
        reading.budget.spend(scopes.iter().map(|scope| scope.background.len()).sum(), self.line)?;
        let effort = cells * size_of::<String>() + self.placeholder_bytes();
        reading.budget.spend(self.examples.len().saturating_mul(self.placeholder_bytes()), self.line)?;
        warn_of_unmatched(self, reading);
        if let Some(user) = crate::users::setup_named_by(&self.tags) {
            if !self.examples.is_empty() {
                return Err(Fault::at(self.line, "a user's setup runs once, so it cannot have examples"));
            }
            // With no background, which may need someone to be signed in.
            let steps = self.test(self.line, &[], &[], &Values::new(), reading)?.spec.steps;
            reading.budget.spend(effort + steps.iter().map(crate::model::step_bytes).sum::<usize>(), self.line)?;
            reading.faults.extend(reading.users.add(user, self.line, steps, &mut reading.suite).err());
            return Ok(());
        }
        if self.examples.is_empty() {
            reading.budget.spend(effort, self.line)?;
            return reading.add(self.test(self.line, scopes, &[], &Values::new(), reading)?);
        }
        for Examples { line, tags, rows } in &self.examples {
            let [header, body @ ..] = &rows[..] else {
                reading.warn(
                    *line,
                    format!("these examples have no table, so they add no test to {}", quoted(&self.name)),
                );
                continue;
            };
            if body.is_empty() {
                reading
                    .warn(*line, format!("these examples have no rows, so they add no test to {}", quoted(&self.name)));
            }
            reading.budget.foresee(body.len().saturating_mul(self.steps.len() * size_of::<StepSpec>()), *line)?;
            reading.budget.spend(body.len().saturating_mul(effort), *line)?;
            for row in body {
                // Of two columns with one name, the first counts.
                let values = header.cells.iter().zip(&row.cells).rev().map(|(name, cell)| (&**name, &**cell)).collect();
                reading.add(self.test(row.line, scopes, tags, &values, reading)?)?;
            }
        }
        Ok(())
    }

    /// None for a scenario without steps: a background alone makes no test that could pass.
    fn background<'a>(&self, scopes: &'a [Scope]) -> impl Iterator<Item = &'a Step> {
        scopes.iter().filter(|_| !self.steps.is_empty()).flat_map(|scope| &scope.background)
    }

    fn placeholder_bytes(&self) -> usize {
        let texts = self.steps.iter().flat_map(|step| {
            let parts = step.arguments.iter().flat_map(|argument| match argument {
                Argument::Table(rows) => rows.iter().flat_map(|row| &row.cells).collect(),
                Argument::DocString { content, .. } => vec![content],
            });
            parts.chain([&step.text])
        });
        texts.chain([&self.name]).filter(|text| text.contains('<')).map(String::len).sum()
    }

    fn test(
        &self,
        line: u32,
        scopes: &[Scope],
        tags: &[String],
        values: &Values<'_>,
        reading: &Reading,
    ) -> Result<Test, Fault> {
        let (mut test, none) = (reading.suite.blank_test(line), Values::new());
        let mut filler = Filler { budget: &reading.budget, filled: 0, line };
        test.spec.name = filler.fill(&self.name, values)?;
        test.spec.tags = scopes.iter().flat_map(|scope| &scope.tags).chain(&self.tags).chain(tags).cloned().collect();
        let background = self.background(scopes);
        let mut expect = false;
        for (step, values) in background.map(|step| (step, &none)).chain(self.steps.iter().map(|step| (step, values))) {
            expect = step.is_outcome.unwrap_or(expect);
            let text = filler.wording(step, values)?;
            if text.is_empty() {
                return Err(Fault::at(step.line, format!("this step is empty with the examples on line {line}")));
            }
            let expect = expect && !is_plainly_an_action(&text);
            test.spec.steps.push(StepSpec { text, line: Some(step.line), expect, ..StepSpec::default() });
        }
        Ok(test)
    }
}

/// Fills in one test's placeholders, and stops as soon as that test would pass the limit.
struct Filler<'a> {
    budget: &'a Budget,
    filled: usize,
    line: u32,
}

impl Filler<'_> {
    /// The step with its table and its doc string on the lines below.
    fn wording(&mut self, step: &Step, values: &Values<'_>) -> Result<String, Fault> {
        let mut text = self.fill(&step.text, values)?.trim().to_owned();
        for argument in &step.arguments {
            match argument {
                Argument::DocString { fence, content } => {
                    text.extend(["\n", fence, "\n", &self.fill(content, values)?, "\n", fence]);
                }
                Argument::Table(rows) => {
                    for row in rows {
                        text.push_str("\n|");
                        for cell in &row.cells {
                            text.extend([" ", &escape(&self.fill(cell, values)?), " |"]);
                        }
                    }
                }
            }
        }
        Ok(text)
    }

    fn fill(&mut self, text: &str, values: &Values<'_>) -> Result<String, Fault> {
        let mut pieces = text.split('<');
        let mut filled = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            match piece.split_once('>').and_then(|(name, rest)| Some((*values.get(name)?, rest))) {
                Some((value, rest)) => filled.extend([value, rest]),
                None => filled.extend(["<", piece]),
            }
            self.budget.foresee(self.filled + filled.len(), self.line)?;
        }
        self.filled += filled.len();
        Ok(filled)
    }
}
