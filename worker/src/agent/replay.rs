//! A step that has a recording: its actions again, its checks afresh, and the model only where those go wrong.

use serde_json::json;
use troupe_protocol::{Act, Action, Origin, RecordedStep, RecordingMode, Step, StepEnded, ThreadState, Verdict};

use super::calls::{FINISH, Finish};
use super::decision::Next;
use super::queries::{content_of, failed_recorded_checks, missed_target, went_through};
use super::{Agent, open_step};
use crate::thread::Thread;

pub(super) fn next(agent: &Agent, state: &Thread, step: &Step, recorded: &RecordedStep) -> Next {
    let begin = |tool: &str, input, optional| {
        Next::Begin(Action { tool: tool.to_owned(), input, origin: Origin::Recording, call: None, optional })
    };
    match progress(step) {
        _ if recorded.checks.is_empty() => Next::EndStep(StepEnded::error("the step's recording has no checks")),
        Ok(done) => match recorded.actions.get(done) {
            Some(action) => begin(&action.tool, action.input.clone(), action.optional),
            None if done == recorded.actions.len() => {
                begin(FINISH, json!(Finish { checks: recorded.checks.clone() }), false)
            }
            None => Next::EndStep(StepEnded::passed()),
        },
        Err(stuck) => {
            // Where a check found something else, only the data may have changed. An error page is never that.
            let found_otherwise = stuck.observation.as_ref().is_some_and(|seen| seen.expected.is_some());
            let may_be_repaired = missed_target(stuck) || (stuck.action.tool == FINISH && found_otherwise);
            if !may_be_repaired || !agent.has_model() || state.settings.recordings != RecordingMode::Auto {
                return Next::EndStep(recorded_failure(state, step, stuck));
            }
            match open_step::next(agent, state, step) {
                Next::EndStep(ended) => Next::EndStep(keeping_recorded_failure(state, ended)),
                next => next,
            }
        }
    }
}

/// The failure of `act`, with where it came from and what to do if it is out of date.
pub(super) fn recorded_failure(state: &ThreadState, step: &Step, act: &Act) -> StepEnded {
    let place = state
        .test()
        .map(|test| format!("{}:{}", test.file, state.spec_of(step).and_then(|spec| spec.line).unwrap_or(test.line)));
    StepEnded::failed(format!(
        "{}. This is from the step's recording; to renew it, run `troupe recordings forget {}` and then the test, with a model",
        content_of(act),
        place.unwrap_or_default(),
    ))
}

/// A recorded check that failed stays a failure of the app unless the model mends it, whatever else stops the model.
pub(crate) fn keeping_recorded_failure(state: &ThreadState, ended: StepEnded) -> StepEnded {
    let failed = state.current_step().and_then(|step| Some((step, failed_recorded_checks(step)?)));
    match failed.filter(|_| ended.verdict != Verdict::Passed && !ended.restart) {
        Some((step, act)) => {
            let failure = recorded_failure(state, step, act).reason.unwrap_or_default();
            StepEnded::failed(format!("{failure}. It was not repaired: {}", ended.reason.unwrap_or_default()))
        }
        None => ended,
    }
}

/// How many of the recorded actions are behind it, the checks counting as one more; or the one that failed.
pub(super) fn progress(step: &Step) -> Result<usize, &Act> {
    let (mut done, mut first_skipped, mut went_back) = (0, None, false);
    for act in step.acts().filter(|act| act.action.origin == Origin::Recording) {
        if went_through(act) {
            (done, first_skipped) = (done + 1, None);
        } else if act.action.optional {
            first_skipped.get_or_insert(done);
            done += 1;
        } else {
            // The banner that was not there a moment ago may be what is in the way now.
            done = first_skipped.take().filter(|_| missed_target(act) && !went_back).ok_or(act)?;
            went_back = true;
        }
    }
    Ok(done)
}
