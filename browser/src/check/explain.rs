//! Adding to a failure what the page itself was saying, and noting its symptoms.

use std::time::Instant;

use serde::Deserialize;
use troupe_protocol::{FailureKind, Symptoms};

use crate::find::views::{call_in_each, staying_views};
use crate::live::Page;
use crate::live::wait::read_when_ready;
use crate::state::PageState;
use crate::{BrowserError, Miss, MissKind};

#[derive(Deserialize)]
struct PageSays {
    lines: Vec<String>,
    alerts: Vec<String>,
}

/// Alerts, messages that came and went, and fields that were refused, after what the miss lists.
pub(crate) async fn with_pages_words<T>(
    page: &Page,
    outcome: Result<T, Miss>,
) -> Result<Result<T, Miss>, BrowserError> {
    let Err(mut miss) = outcome else { return Ok(outcome) };
    let mut symptoms = std::mem::take(page.recall().symptoms_mut());
    note_state(&mut symptoms, &page.state(), &miss);
    let read = || async { call_in_each::<PageSays>(page, &staying_views(page).await?, "whatPageSays", ()).await };
    if !page.state().is_stuck() {
        for PageSays { lines, alerts } in read_when_ready(page, read).await?.into_iter().flatten() {
            miss.listed.extend(lines);
            symptoms.alerts.extend(alerts);
        }
    }
    *page.recall().symptoms_mut() = symptoms;
    Ok(Err(miss))
}

/// A navigation that failed has noted its own already.
fn note_state(symptoms: &mut Symptoms, state: &PageState, miss: &Miss) {
    let Some(tab) = state.tabs().active() else { return };
    let next_document = || state.traffic().request(tab.next_document()?);
    if symptoms.kind == FailureKind::NotLoaded {
        symptoms.url.get_or_insert_with(|| tab.url.clone());
    } else if let Some(request) = state.traffic().owed_answer(Instant::now()).or_else(next_document) {
        symptoms.kind = FailureKind::NoAnswer;
        (symptoms.method, symptoms.url) = (Some(request.head.method.clone()), Some(request.head.url.clone()));
    } else if tab.status >= 400 {
        (symptoms.status, symptoms.url) = (Some(tab.status), Some(tab.url.clone()));
    } else if tab.unreachable {
        (symptoms.kind, symptoms.url) = (FailureKind::NotLoaded, Some(tab.url.clone()));
    } else if miss.kind == MissKind::Other && !miss.lists_suggestions() {
        symptoms.instead = miss.listed.clone();
    }
    symptoms.alerts.extend(state.dialogs().of_last_action().map(|dialog| dialog.message.clone()));
}
