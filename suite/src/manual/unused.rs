//! Counts what a file's cases hold for people and Troupe does not run.

use std::collections::BTreeMap;

use crate::reading::Reading;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Kind {
    Preconditions,
    Postconditions,
    Data,
    Struck,
    StruckCase,
    NoTest,
    OutsideCases,
    StepAsHeading,
    SharedStep,
    OutOfOrder,
}

/// For each kind, its first line and how many have it.
#[derive(Default)]
pub(crate) struct Unused(BTreeMap<Kind, (u32, usize)>);

impl Unused {
    pub fn note(&mut self, kind: Kind, line: u32) {
        let (_, count) = self.0.entry(kind).or_insert((line, 0));
        *count += 1;
    }

    /// One warning for each kind, since an export has them in nearly every case.
    pub fn report(self, reading: &mut Reading) {
        for (kind, (line, count)) in self.0 {
            let cause = match kind {
                Kind::Preconditions => "preconditions that are not all direct steps are not run",
                Kind::Postconditions => "postconditions that are not all direct steps are not run",
                Kind::Data => "test data is not used where the steps are direct, or there are none",
                Kind::Struck => "what is struck out is not run",
                Kind::StruckCase => "a case whose title is struck out is passed over",
                Kind::NoTest => "a row whose type is a precondition, a set, a plan or an execution is no test",
                Kind::OutsideCases => "preconditions or data in a row that belongs to no case are not used",
                Kind::StepAsHeading => {
                    "a step alone in the first column is read as a suite's name: move it to the steps"
                }
                Kind::SharedStep => "a shared step whose text the export lacks is not run: write its steps here",
                Kind::OutOfOrder => "this step's number is lower than the last, but rows run as they stand: sort them",
            };
            let more = if count > 1 { format!(" (here and {} more)", count - 1) } else { String::new() };
            reading.warn(line, format!("{cause}{more}"));
        }
    }
}
