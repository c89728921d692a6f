//! What reports say about a test, worded once for all of them.

use troupe_protocol::{
    AttemptResult, ChangedPicture, FailedPhrase, FailedRequest, Failure, Role, TestResult, Usage, Verdict,
};

use super::conditions::condition_rows;
use super::mocks::mock_rows;
use super::phrase::phrase_row;
use super::repeated::repeated_rows;
use super::text::{Row, counted, place, printable, those_counted};

const KEPT_TAB: &str = "kept from an earlier test, and wiped; --isolation context gives each test a new one";

/// What a reader calls it.
pub(crate) fn name(test: &TestResult) -> String {
    match test.role {
        Role::Setup => format!("Setup of {}", test.suite),
        Role::Teardown => format!("Teardown of {}", test.suite),
        Role::Test if test.name.trim().is_empty() => test.id.to_string(),
        Role::Test => test.name.clone(),
    }
}

/// The name and the id, as one harmless line.
pub(super) fn title(test: &TestResult) -> String {
    let name = name(test);
    let needs_id = test.role == Role::Test && name != test.id.as_str();
    printable(&if needs_id { format!("{name} [{}]", test.id) } else { name })
}

pub(super) fn verdict_word(verdict: Option<Verdict>) -> String {
    verdict.map_or_else(|| "unfinished".to_owned(), |verdict| verdict.to_string())
}

pub(super) fn visual_note(step: &str) -> String {
    format!("{step} (judged by the model)")
}

pub(super) fn failure_rows(failure: &Failure, phrase: Option<&FailedPhrase>) -> Vec<Row> {
    let single = [
        ("step", failure.step.clone()),
        ("at", failure.file.as_ref().map(|file| place(file, failure.line))),
        ("cause", Some(failure.message.clone()).filter(|message| !message.is_empty())),
        ("expected", failure.expected.clone()),
        ("found", failure.found.clone()),
        ("url", failure.url.clone()),
    ];
    let mut rows: Vec<Row> = single.into_iter().filter_map(|(label, value)| Some((label, value?))).collect();
    let after_place = rows.iter().take_while(|(label, _)| ["step", "at"].contains(label)).count();
    rows.splice(after_place..after_place, phrase.map(phrase_row));
    rows.extend(complaint_rows(&failure.console_errors, &failure.failed_requests));
    rows.extend(failure.screenshot.clone().map(|path| ("screenshot", path)));
    rows
}

/// What `message` says beyond the step, what was expected and what was found, with which it often ends.
pub(crate) fn beyond_the_miss<'a>(message: &'a str, failure: &Failure) -> &'a str {
    let without = |text: &'a str, end: &str| Some(text.strip_suffix(end)?.trim_end_matches([':', ' ']));
    let Some(head) = failure.found.as_deref().and_then(|found| without(message, found)) else { return message };
    let check = failure.expected.as_ref().map(|expected| format!("Verify {expected}"));
    failure.step.iter().chain(&check).find_map(|step| without(head, step)).unwrap_or(head)
}

/// For a terminal. `rows` are those of `failure`, whose `cause` is left with what no other row says.
pub(super) fn said_once(mut rows: Vec<Row>, failure: &Failure) -> Vec<Row> {
    for (_, text) in rows.iter_mut().filter(|(label, _)| *label == "cause") {
        *text = beyond_the_miss(&failure.message, failure).to_owned();
    }
    rows.retain(|(label, text)| *label != "cause" || !text.is_empty());
    rows.dedup();
    rows
}

pub(crate) fn complaint_rows(console_errors: &[String], failed_requests: &[FailedRequest]) -> Vec<Row> {
    let request =
        |FailedRequest { method, url, cause }: &FailedRequest| ("request", format!("{method} {url}: {cause}"));
    console_errors.iter().map(|error| ("console", error.clone())).chain(failed_requests.iter().map(request)).collect()
}

pub(super) fn failure_rows_of(attempt: &AttemptResult) -> Vec<Row> {
    let rows = attempt.failure.as_ref().map(|failure| failure_rows(failure, attempt.failed_phrase.as_ref()));
    let mut rows = rows.unwrap_or_default();
    let before_cause = rows.iter().position(|(label, _)| *label == "cause").unwrap_or(rows.len());
    rows.splice(before_cause..before_cause, attempt.failed_user.clone().map(|user| ("user", user)));
    rows.extend((attempt.kept_tab && attempt.failure.is_some()).then(|| ("tab", KEPT_TAB.to_owned())));
    rows.extend(attempt.pictures.iter().flat_map(picture_rows));
    rows
}

/// Where its files were saved, and how to make a baseline of the new one.
fn picture_rows(picture: &ChangedPicture) -> Vec<Row> {
    let accept = picture.new.as_ref().map(|_| "if the new picture is right: troupe approve".to_owned());
    let rows = [("old", &picture.old), ("new", &picture.new), ("difference", &picture.difference), ("accept", &accept)];
    rows.into_iter().filter_map(|(label, text)| Some((label, text.clone()?))).collect()
}

/// The failure, and how to see more of it.
pub(super) fn attempt_rows(attempt: &AttemptResult, store_flag: &str) -> Vec<Row> {
    let mut rows = failure_rows_of(attempt);
    rows.extend(condition_rows(attempt));
    rows.push(("thread", attempt.thread_id.to_string()));
    rows.push(("more", format!("troupe show {}{store_flag}", attempt.thread_id)));
    rows
}

/// The retries, restarts and resumes among the attempts that have ended, as in `2 retries`.
pub(crate) fn repeats<'a>(tests: impl IntoIterator<Item = &'a TestResult>) -> Vec<String> {
    let (mut retries, mut restarts, mut resumes) = (0, 0, 0);
    for test in tests {
        let followed = test.attempts.split_last().map_or(&[][..], |(_, earlier)| earlier);
        restarts += followed.iter().filter(|attempt| attempt.needs_restart).count();
        retries += followed.iter().filter(|attempt| !attempt.needs_restart).count();
        resumes += test.attempts.iter().map(|attempt| attempt.resumes).sum::<usize>();
    }
    those_counted(&[(retries, "retry", "retries"), (restarts, "restart", "restarts"), (resumes, "resume", "resumes")])
}

/// What a reader should know even of a pass: what was done twice, and where the model had a say.
pub(crate) fn caveat_rows(test: &TestResult) -> Vec<Row> {
    let (repeats, mut rows) = (repeats([test]), Vec::new());
    rows.extend(test.quarantine.clone().map(|reason| ("quarantine", reason)));
    if !repeats.is_empty() {
        rows.push(("needed", repeats.join(", ")));
    }
    rows.extend(repeated_rows(&test.attempts));
    rows.extend(test.attempts.last().map(mock_rows).unwrap_or_default());
    for attempt in &test.attempts {
        let repairs = attempt.repairs.iter().map(|repair| ("repaired", format!("{}: {}", repair.step, repair.change)));
        let judged = attempt.judged_by_the_model.iter().map(|step| ("visual", visual_note(step)));
        for row in repairs.chain(judged) {
            if !rows.contains(&row) {
                rows.push(row);
            }
        }
    }
    rows
}

/// None where no model was called.
pub(crate) fn model_use(usage: Usage) -> Option<String> {
    let cost = match usage.micro_usd {
        0 => String::new(),
        1..100 => ", under $0.0001".to_owned(),
        micro_usd => format!(", ${:.4}", micro_usd as f64 / 1e6),
    };
    let (calls, tokens) = (counted(usage.calls, "call", "calls"), counted(usage.tokens(), "token", "tokens"));
    (usage != Usage::default()).then(|| format!("{calls}, {tokens}{cost}"))
}
