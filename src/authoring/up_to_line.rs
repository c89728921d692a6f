//! Cutting a suite down to the part of one test that comes before a line.

use troupe_protocol::StepSpec;
use troupe_worker::steps::print_step;

use super::kept::spec_of;
use super::live::idle_action;
use crate::suite::{Problem, Suite, Test};

/// Leaves in `suite` the test that has `line`, with its steps before that line and its teardown. With no line, its only
/// test stays whole. Returns the steps that were cut off.
pub fn cut_at_line(suite: &mut Suite, line: Option<u32>) -> Result<Vec<StepSpec>, Problem> {
    let refusal = |cause: &str| Problem::new(&suite.file, line, cause);
    let is_on_line = |step: &StepSpec| line.is_some() && step.line == line;
    let with_step = |(at, test): (usize, &Test)| Some((at, own_steps(test).iter().position(is_on_line)?));
    let (chosen, cut) = match (line, suite.tests.iter().enumerate().find_map(with_step)) {
        (_, Some(found)) => found,
        (None, _) if suite.tests.len() == 1 => (0, own_steps(&suite.tests[0]).len()),
        (None, _) => return Err(refusal("this file has several tests: give a line, as in FILE:12")),
        _ if suite.setup.iter().chain(&suite.teardown).any(is_on_line) => {
            return Err(refusal("this line is in the suite's setup or teardown: give a line of a test"));
        }
        (Some(line), _) => nearest_above(&suite.tests, line)
            .filter(|_| !is_past_the_end(suite, line))
            .ok_or_else(|| refusal("no test has this line: `troupe list` shows theirs"))?,
    };
    let mut test = suite.tests.swap_remove(chosen);
    let end = own_steps(&test).len();
    // A test with no steps would be skipped.
    let idle = (cut == 0).then(|| spec_of(&print_step(&idle_action())));
    let rest = test.spec.steps.splice(cut..end, idle).collect();
    // Its author asks for it even if it is marked to be skipped.
    test.spec.tags.clear();
    suite.tests = vec![test];
    Ok(rest)
}

/// The line after the last is where a test goes on, and a workbook has no lines to count.
fn is_past_the_end(suite: &Suite, line: u32) -> bool {
    std::fs::read_to_string(&suite.path).is_ok_and(|source| line as usize > source.lines().count() + 1)
}

fn own_steps(test: &Test) -> &[StepSpec] {
    &test.steps[..test.steps.iter().position(|step| step.teardown).unwrap_or(test.steps.len())]
}

/// The test whose heading or step is nearest above `line`, and how many of its steps come before that line.
fn nearest_above(tests: &[Test], line: u32) -> Option<(usize, usize)> {
    let mut places = Vec::new();
    for (at, test) in tests.iter().enumerate().rev() {
        let steps = own_steps(test);
        let before_heading = steps.iter().take_while(|step| step.line.is_some_and(|own| own <= test.line)).count();
        places.push((test.line, at, before_heading));
        places.extend(steps.iter().enumerate().filter_map(|(place, step)| Some((step.line?, at, place + 1))));
    }
    let above = places.into_iter().filter(|(own, ..)| *own <= line);
    above.max_by_key(|(own, ..)| *own).map(|(_, at, cut)| (at, cut))
}
