//! Pages drawn from logs and batches that a healthy run does not make.

use std::time::Duration;

use async_trait::async_trait;
use serde_json::{Value, json};
use tokio::sync::watch;
use troupe_protocol::{AttemptResult, BatchId, BatchResults, BatchSpec, BlobId, Failure, ThreadId, Verdict};
use troupe_store::StoreError;

use super::ReportFolder;
use super::batch::BatchPage;
use super::kin::Kin;
use super::links::Links;
use super::parts::render;
use super::selection::{Filter, Histories, Selection};
use super::thread::{Log, ThreadPage};
use crate::batch::Source;

/// Gives every thread this log, or with none never answers. A blob holds its own name.
struct Logs(Option<Vec<String>>);

#[async_trait]
impl Source for Logs {
    async fn batch(&self, _: &BatchId) -> Result<Option<BatchSpec>, StoreError> {
        Ok(None)
    }

    async fn attempts(&self, _: &BatchId, _: usize) -> Result<Vec<AttemptResult>, StoreError> {
        Ok(Vec::new())
    }

    async fn unserved(&self, _: &BatchId) -> Result<Option<Vec<String>>, StoreError> {
        Ok(None)
    }

    async fn events(&self, _: &ThreadId) -> Result<Option<Vec<String>>, StoreError> {
        if self.0.is_some() { Ok(self.0.clone()) } else { std::future::pending().await }
    }

    async fn blob(&self, _: &ThreadId, id: &BlobId) -> Result<Option<Vec<u8>>, StoreError> {
        Ok(Some(format!("content of {id}").into_bytes()))
    }

    fn changes(&self) -> Option<watch::Receiver<()>> {
        None
    }
}

async fn thread_page(events: Value) -> String {
    let stored = |(seq, event): (usize, &Value)| {
        let mut whole = json!({"v": 1, "seq": seq, "at": "2026-01-02T03:04:05Z"});
        whole.as_object_mut().unwrap().extend(event.as_object().unwrap().clone());
        whole.to_string()
    };
    let source = Logs(Some(events.as_array().unwrap().iter().enumerate().map(stored).collect()));
    let id = ThreadId::generate();
    let log = Log::read(&source, &id).await.unwrap().unwrap();
    render(&ThreadPage::new(Links::Served, &id, &log, &Kin::default(), None)).unwrap()
}

#[actix::test]
async fn a_log_is_shown_as_far_as_it_reads() {
    for (stop, words) in [(json!({"v": 99}), "format version 99"), (json!({"kind": 3}), "event 1 is damaged")] {
        let page = thread_page(json!([{"kind": "message", "text": "Reload\u{202e}"}, stop])).await;
        assert!(page.contains(r"Reload\u{202e}") && page.contains(words), "{page}");
    }
}

#[actix::test]
async fn saved_cookies_are_not_shown_even_where_a_log_calls_them_something_else() {
    let page = thread_page(json!([
        {"kind": "message", "text": "Look around"},
        {"kind": "thought", "text": "I see", "saw": "outline"},
        {"kind": "thought", "saw": "cookies"},
        {"kind": "action", "tool": "browser", "input": {"do": "reload"}, "origin": "model"},
        {"kind": "observation", "action": 3, "success": true, "screenshots": ["cookies"]},
        {"kind": "checkpoint", "anchor": {"state": "cookies", "covers": 0}},
    ]))
    .await;
    assert!(page.contains("content of outline") && !page.contains("cookies"), "{page}");
}

#[actix::test]
async fn a_step_tells_of_its_repair_and_its_change_of_worker_and_borrows_a_screenshot() {
    let page = thread_page(json!([
        {"kind": "message", "text": "First"},
        {"kind": "message", "text": "Second"},
        {"kind": "action", "tool": "browser", "input": {"do": "reload"}, "origin": "direct"},
        {"kind": "observation", "action": 2, "success": true, "screenshots": ["picture"]},
        {"kind": "step_ended", "verdict": "passed"},
        {"kind": "resumed", "worker": "other", "cause": "lease_expired"},
        {"kind": "step_ended", "verdict": "passed", "repair": "Buy is now Order"},
    ]))
    .await;
    let (_, second) = page.split_once(r#"aria-label="Step 2""#).unwrap();
    for words in ["by other after its lease expired", "Buy is now Order", "is from step 1", r#"data-at="4""#] {
        assert!(second.contains(words), "{words} not in {second}");
    }
}

/// Only its last test fails.
fn batch_of(count: u32) -> (BatchSpec, BatchResults) {
    let unit = |number| {
        let name = format!("Case {number}.");
        let test =
            json!({"id": name, "name": name, "suite": "S", "file": "s", "line": 1, "steps": [], "restart": true});
        serde_json::from_value(json!({"test": test, "settings": {}})).unwrap()
    };
    let batch = BatchSpec::new(Default::default(), (0..count).map(unit).collect());
    let attempt = |unit| {
        let failure = (unit == count - 1).then(|| Failure::new("it broke"));
        let verdict = if failure.is_some() { Verdict::Failed } else { Verdict::Passed };
        AttemptResult::without_log(ThreadId::of_attempt(&batch.id, unit, 1), unit, verdict, failure)
    };
    let results = BatchResults::new(&batch, &(0..count).map(attempt).collect::<Vec<_>>());
    (batch, results)
}

#[test]
fn pages_hold_every_test_once_with_failures_first() {
    let (batch, results) = batch_of(250);
    let tables = ["1", "2", "99"].map(|number| {
        let filter: Filter = serde_json::from_value(json!({"page": number})).unwrap();
        let selection = Selection::page(&results, &filter, Default::default());
        let page = BatchPage::new(Links::Served, &batch, &results, &filter, &selection, &Histories::new());
        render(&page).unwrap().split_once("<tbody>").unwrap().1.to_owned()
    });
    assert!(tables[0].find("Case 249.").unwrap() < tables[0].find("Case 0.").unwrap());
    let all = tables.concat();
    assert!((0..250).all(|number| all.matches(&format!("Case {number}.")).count() == 1));
}

#[actix::test]
async fn a_store_that_does_not_answer_still_leaves_an_index_with_no_dead_link() {
    let (folder, (batch, results)) = (tempfile::tempdir().unwrap(), batch_of(2));
    let report = ReportFolder::checked(folder.path()).unwrap();
    assert!(report.write(&Logs(None), &batch, &results, Duration::from_millis(10)).await.unwrap().is_some());
    let index = std::fs::read_to_string(folder.path().join("index.html")).unwrap();
    assert!(index.contains("it broke") && index.contains("have no page") && !index.contains(".1.html"), "{index}");
    assert!(ReportFolder::checked(folder.path()).is_ok());
}

#[actix::test]
async fn a_forked_step_counts_only_its_own_time_and_a_later_pass_does_not_hide_its_failure() {
    let page = thread_page(json!([
        {"kind": "message", "text": "Pay"},
        {"kind": "resumed", "worker": "w", "cause": "forked", "from": "first", "at": "2026-01-03T00:00:00Z"},
        {"kind": "resumed", "worker": "w", "cause": "released", "at": "2026-01-03T01:00:00Z"},
        {"kind": "step_ended", "verdict": "failed", "at": "2026-01-03T01:00:02Z"},
        {"kind": "verdict", "verdict": "failed", "at": "2026-01-03T01:00:02Z"},
        {"kind": "message", "text": "Reload", "at": "2026-01-03T01:00:03Z"},
        {"kind": "step_ended", "verdict": "passed", "at": "2026-01-03T01:00:03Z"},
        {"kind": "verdict", "verdict": "passed", "at": "2026-01-03T01:00:03Z"},
    ]))
    .await;
    let (heading, rest) = page.split_once("</h1>").unwrap();
    assert!(heading.contains("badge failed") && !heading.contains("passed"), "{heading}");
    assert!(rest.contains("/ui/threads/first#step-1") && rest.contains("<small>2.0s</small>"), "{rest}");
}

#[test]
fn a_batch_lists_what_is_to_be_looked_over_and_an_audits_failures_are_no_causes() {
    let (batch, mut results) = batch_of(5);
    let [noticed, picture, repaired, quarantined, unnoticed] = [4, 0, 1, 2, 3];
    for place in [noticed, unnoticed] {
        results.tests[place].attempts[0].sabotaged = true;
    }
    let test = &mut results.tests[picture];
    (test.verdict, test.attempts[0].verdict) = (Some(Verdict::Failed), Verdict::Failed);
    test.attempts[0].pictures = serde_json::from_value(json!([{"file": "cart.png", "new_blob": "shot"}])).unwrap();
    results.tests[repaired].attempts[0].repairs =
        serde_json::from_value(json!([{"step": "Pay", "change": "Buy is now Order"}])).unwrap();
    results.tests[repaired].repeated_writes =
        serde_json::from_value(json!([{"by": "retry", "method": "POST", "url": "/pay", "count": 1}])).unwrap();
    results.tests[quarantined].quarantine = Some("BUG-7".to_owned());
    let (filter, selection) = (Filter::default(), Selection::all(&results));
    let page =
        render(&BatchPage::new(Links::Served, &batch, &results, &filter, &selection, &Histories::new())).unwrap();
    for words in [
        "1 sabotage went unnoticed",
        "<b>1</b> noticed",
        "1 picture to approve",
        "cart.png is new",
        "/blobs/shot",
        "1 step was repaired",
        "1 test sent writes to the site again",
        "1 quarantined test passed",
    ] {
        assert!(page.contains(words), "{words} not in {page}");
    }
    assert!(selection.causes.is_empty());
}
