//! What a batch asks of its reader besides its failures: pictures, an audit's findings, repairs, repeated writes and
//! quarantine.

use troupe_protocol::{BatchResults, ChangedPicture, TestResult, ThreadId, Verdict};

use super::links::Links;
use super::parts::audit_word;
use crate::report::facts::name;
use crate::report::repeated::repeated_rows;
use crate::report::text::counted;

/// The list of tests has them all.
const MOST_ENTRIES: usize = 50;

/// One kind of thing to look over.
pub(super) struct Review {
    /// Of its element.
    pub id: &'static str,
    pub heading: String,
    pub advice: &'static str,
    /// It is open when the page is.
    pub is_pressing: bool,
    pub entries: Vec<Entry>,
    pub left_out: usize,
}

pub(super) struct Entry {
    pub name: String,
    pub link: Option<String>,
    pub text: String,
    /// Each with a word for what it is, and its link.
    pub pictures: Vec<(&'static str, String)>,
}

impl Entry {
    fn new(test: &TestResult, thread: Option<&ThreadId>, text: String, links: Links) -> Self {
        Self { name: name(test), link: thread.and_then(|thread| links.thread(thread)), text, pictures: Vec::new() }
    }
}

impl Review {
    /// `nouns` are for one entry and for more.
    fn of(id: &'static str, nouns: [&str; 2], advice: &'static str, mut entries: Vec<Entry>) -> Self {
        let (heading, left_out) =
            (counted(entries.len(), nouns[0], nouns[1]), entries.len().saturating_sub(MOST_ENTRIES));
        entries.truncate(MOST_ENTRIES);
        Self { id, heading, advice, is_pressing: false, entries, left_out }
    }

    fn pressing(self) -> Self {
        Self { is_pressing: true, ..self }
    }
}

/// Those that have an entry. They are of the whole batch, whatever the filter.
pub(super) fn reviews(results: &BatchResults, links: Links) -> Vec<Review> {
    let (mut unnoticed, mut pictures, mut repairs) = (Vec::new(), Vec::new(), Vec::new());
    let (mut repeated, mut quarantined) = (Vec::new(), Vec::new());
    for test in results.tests.iter().chain(&results.hooks) {
        let entry = |text: String| Entry::new(test, test.thread_id.as_ref(), text, links);
        if audit_word(test) == Some("unnoticed") {
            unnoticed.push(entry(format!("{}:{}", test.file, test.line)));
        }
        if let Some(attempt) =
            test.culprit().filter(|attempt| !attempt.sabotaged && test.verdict != Some(Verdict::Flaky))
        {
            pictures
                .extend(attempt.pictures.iter().map(|picture| picture_entry(test, &attempt.thread_id, picture, links)));
        }
        for attempt in &test.attempts {
            let told = attempt.repairs.iter().map(|repair| format!("{}: {}", repair.step, repair.change));
            repairs.extend(told.map(|text| Entry::new(test, Some(&attempt.thread_id), text, links)));
        }
        if !test.repeated_writes.is_empty() {
            let writes = repeated_rows(&test.attempts).into_iter().filter(|(label, _)| *label == "write");
            repeated.push(entry(writes.map(|(_, write)| write).collect::<Vec<_>>().join(", ")));
        }
        if let Some(reason) = test.quarantine.clone().filter(|_| test.verdict == Some(Verdict::Passed)) {
            quarantined.push(entry(reason));
        }
    }
    let all = [
        Review::of(
            "unnoticed",
            ["sabotage went unnoticed", "sabotages went unnoticed"],
            "These tests passed with a step broken. The summary of `troupe audit` gives the check that each lacks.",
            unnoticed,
        )
        .pressing(),
        Review::of(
            "pictures",
            ["picture to approve", "pictures to approve"],
            "If the new ones are right, run `troupe approve` in the folder where the batch's report was written.",
            pictures,
        )
        .pressing(),
        Review::of(
            "repairs",
            ["step was repaired by the model", "steps were repaired by the model"],
            "The page had changed under their recordings. See that each change was meant.",
            repairs,
        ),
        Review::of(
            "repeated",
            ["test sent writes to the site again", "tests sent writes to the site again"],
            "A retry or a restart sent them. Set `retries: 0` and `restart: false` where that must not happen.",
            repeated,
        ),
        Review::of(
            "quarantined",
            ["quarantined test passed", "quarantined tests passed"],
            "One whose history is steady can come out of quarantine.",
            quarantined,
        ),
    ];
    all.into_iter().filter(|review| !review.entries.is_empty()).collect()
}

fn picture_entry(test: &TestResult, thread: &ThreadId, picture: &ChangedPicture, links: Links) -> Entry {
    let text = format!("{} {}", picture.file, if picture.old_blob.is_some() { "has changed" } else { "is new" });
    let pictures = picture.blobs().filter_map(|(word, blob)| Some((word, links.screenshot(thread, blob)?))).collect();
    Entry { pictures, ..Entry::new(test, Some(thread), text, links) }
}
