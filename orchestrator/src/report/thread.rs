//! One thread, told step by step.

use std::io::{self, Write};

use troupe_protocol::{
    Act, Entry, Failure, Origin, Purpose, Reading, ResumeCause, Resumed, Status, Step, Thought, ThreadId, ThreadState,
    Verdict, as_written,
};
use troupe_worker::{describe, failed_phrase};

use super::facts::{complaint_rows, failure_rows, model_use, said_once};
use super::text::{Palette, Row, place, printable, write_rows};

pub fn write_thread(id: &ThreadId, state: &ThreadState, colour: bool, out: &mut impl Write) -> io::Result<()> {
    write_thread_as_read(id, state, &[], colour, out)
}

/// As [`write_thread`], and tells of phrases too. `readings` are those of the test's steps.
pub fn write_thread_as_read(
    id: &ThreadId,
    state: &ThreadState,
    readings: &[Reading],
    colour: bool,
    out: &mut impl Write,
) -> io::Result<()> {
    let reading_of = |step: &Step| readings.get(step.message.step?);
    let palette = Palette { colour };
    // The earliest step of a test is the cause, whatever its teardown met; later messages each stand alone.
    let sent_later = state.steps.iter().rev().filter(|step| step.message.step.is_none());
    let culprit = sent_later.chain(&state.steps).find(|step| step.went_wrong());
    let culprit = culprit.filter(|_| state.status == Status::Error).map(|step| (step, Failure::in_step(state, step)));
    let last_rows = culprit.as_ref().map_or_else(Vec::new, |(step, failure)| {
        let phrase = reading_of(step).and_then(|reading| failed_phrase(state, step, reading));
        said_once(failure_rows(failure, phrase.as_ref()), failure)
    });
    // What the last rows tell is not told above them.
    let is_told_last = |text: &String| culprit.as_ref().is_some_and(|(_, failure)| failure.message == *text);
    writeln!(out, "{}", palette.bold(format!("Thread {id}")))?;
    write_rows(&heading_rows(state), 2, out)?;
    for (index, step) in state.steps.iter().enumerate() {
        let verdict = step.ended.as_ref().map(|ended| ended.verdict);
        let word = match verdict {
            Some(verdict) => verdict.to_string(),
            None if state.status == Status::Running => "pending".to_owned(),
            None => "unfinished".to_owned(),
        };
        let text = palette.bold(printable(&state.quote(step)));
        writeln!(out, "\n{:>3}. {} {text}", index + 1, palette.verdict(verdict, word))?;
        if let Some(phrase) = reading_of(step).and_then(|reading| reading.phrase.as_ref()) {
            write_rows(
                &[("phrase", format!("{} ({})", phrase.wording, place(&phrase.file, Some(phrase.line))))],
                5,
                out,
            )?;
        }
        let mut rows = step_rows(state, step);
        if culprit.as_ref().is_some_and(|(own, _)| own.seq == step.seq) {
            rows.retain(|row| !last_rows.contains(row) && !is_told_last(&row.1));
        }
        write_rows(&rows, 5, out)?;
    }
    for ending in &state.endings {
        let reason = ending.reason.as_ref().filter(|reason| !is_told_last(reason));
        let reason = reason.map(|reason| format!(": {}", printable(reason))).unwrap_or_default();
        writeln!(out, "\nVerdict: {}{reason}", palette.verdict(Some(ending.verdict), ending.verdict))?;
    }
    write_rows(&last_rows, 2, out)
}

fn heading_rows(state: &ThreadState) -> Vec<Row> {
    let status = match state.status {
        Status::Queued => "queued",
        Status::Running => "running",
        Status::Success => "success",
        Status::Error => "error",
        Status::Stopped => "stopped",
    };
    let mut rows = vec![("status", status.to_owned()), ("events", state.len.to_string())];
    let latest = state.endings.last().map(|ending| ending.verdict);
    let standing = state.verdict().filter(|verdict| Some(*verdict) != latest);
    rows.extend(standing.map(|verdict| ("verdict", format!("{verdict}, which later messages do not change"))));
    rows.extend(
        state.test().map(|test| ("test", format!("{} [{}] ({}:{})", test.name, test.id, test.file, test.line))),
    );
    if let Some(started) = &state.started {
        rows.extend(started.batch_id.as_ref().map(|batch| ("batch", batch.to_string())));
        rows.push(("worker", started.worker.to_string()));
    }
    rows.extend(state.resumes.iter().map(|resumed| ("resumed", resume(resumed))));
    rows.extend(model_use(state.usage).map(|usage| ("model", usage)));
    rows
}

pub(crate) fn resume(resumed: &Resumed) -> String {
    let cause = match &resumed.cause {
        ResumeCause::Released => "after its holder let go".to_owned(),
        ResumeCause::LeaseExpired => "after its lease expired".to_owned(),
        ResumeCause::BrowserCrashed { .. } => "after the browser crashed".to_owned(),
        ResumeCause::LinkLost => "after the link to its workspace was lost".to_owned(),
        ResumeCause::Forked { from } => format!("as a fork of {from}"),
        _ => "after an interruption".to_owned(),
    };
    format!("by {} {cause}", resumed.worker)
}

fn step_rows(state: &ThreadState, step: &Step) -> Vec<Row> {
    let mut rows = Vec::from_iter(state.user_of(step).map(|user| ("user", user.to_owned())));
    for entry in &step.entries {
        match entry {
            Entry::Thought { thought, .. } => rows.extend(thought_row(thought)),
            Entry::Act(act) => rows.extend(act_rows(state, act)),
        }
    }
    if let Some(ended) = &step.ended {
        rows.extend(ended.repair.clone().map(|change| ("repaired", change)));
        let last_seen = step.acts().next_back().and_then(|act| act.observation.as_ref());
        let reason = ended.reason.clone().filter(|reason| last_seen.is_none_or(|seen| seen.content != *reason));
        rows.extend(reason.map(|reason| ("reason", reason)));
        if ended.verdict != Verdict::Error && state.spec_of(step).is_some_and(|spec| spec.visual) {
            rows.push(("visual", "judged by the model".to_owned()));
        }
    }
    rows
}

fn thought_row(thought: &Thought) -> Option<Row> {
    match thought.purpose {
        Purpose::Act => Some(("thought", thought.text.clone())).filter(|(_, text)| !text.trim().is_empty()),
        // A judgement given as a call is followed by no action that would show it.
        Purpose::Judge => {
            let calls = thought.calls.iter().map(|call| format!("{} {}", call.name, call.arguments));
            let parts: Vec<String> = [thought.text.clone()].into_iter().chain(calls).collect();
            Some(("judgement", parts.join("\n").trim().to_owned()))
        }
    }
}

fn act_rows(state: &ThreadState, act: &Act) -> Vec<Row> {
    let action = &act.action;
    let origin = match action.origin {
        Origin::Direct => "",
        Origin::Recording => ", from the recording",
        Origin::Model => ", from the model",
    };
    let told = as_written(&describe(action), &state.settings.vars);
    let mut rows = vec![("action", format!("{told} (event {}{origin})", act.seq))];
    let Some(observation) = &act.observation else {
        rows.push(("no outcome", "nothing was observed".to_owned()));
        return rows;
    };
    rows.extend(observation.history.iter().map(|line| ("browser", line.clone())));
    let label = match (observation.outcome_unknown, observation.success) {
        (true, _) => "unknown",
        (false, true) => "ok",
        (false, false) => "failed",
    };
    // With what was found, its content is only the action's words and that.
    let says_more = observation.found.as_ref().is_none_or(|found| !observation.content.ends_with(found));
    rows.extend(says_more.then(|| (label, observation.content.clone())));
    rows.extend(observation.expected.clone().map(|expected| ("expected", expected)));
    rows.extend(observation.found.clone().map(|found| ("found", found)));
    rows.extend(complaint_rows(&observation.console_errors, &observation.failed_requests));
    rows.extend(observation.screenshots.iter().map(|blob| ("screenshot", format!("blob {blob}"))));
    rows
}
