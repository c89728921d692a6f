//! The dashboard's addresses, and what each reads from the store.

use actix_web::http::StatusCode;
use actix_web::http::header::{CACHE_CONTROL, CONTENT_SECURITY_POLICY, ContentType};
use actix_web::web::{self, Data, Path, Query, ServiceConfig};
use actix_web::{HttpResponse, ResponseError};
use askama::Template;
use serde::Deserialize;
use troupe_protocol::{BatchId, BatchResults, InvalidId, ThreadId, ThreadState, Verdict};
use troupe_store::{HISTORY_LENGTH, StoreError};
use troupe_worker::Host;

use super::assets::{ASSETS, SIGN_OUT};
use super::batch::BatchPage;
use super::history::{HistoryPage, unjudged_test};
use super::kin::{Kin, telling_attempt};
use super::lineage::Lineage;
use super::links::Links;
use super::motion::Motion;
use super::overview::{BATCHES_A_PAGE, BatchesPage, WorkersPage};
use super::parts::render;
use super::selection::{Filter, Selection};
use super::snapshot_frame;
use super::thread::{Log, ThreadPage};
use crate::api::Token;
use crate::batch::{Activity, Fleet, unserved};

/// The pages read a `Data<Host>`, and their buttons call the API under `/v1`.
pub fn routes(config: &mut ServiceConfig) {
    config
        .route("/", web::get().to(batches))
        .route("/ui/batches/{id}", web::get().to(batch))
        .route("/ui/tests/{key}", web::get().to(history))
        .route("/ui/threads/{id}", web::get().to(thread))
        .route("/ui/workers", web::get().to(workers))
        .route(&format!("/ui/assets/{}", snapshot_frame::NAME), web::get().to(frame))
        .route("/ui/assets/{name}", web::get().to(asset));
}

#[derive(Debug, thiserror::Error)]
enum Trouble {
    #[error("There is no such {0} in this store. It may have expired.")]
    Missing(&'static str),
    #[error(transparent)]
    BadId(#[from] InvalidId),
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error("the page cannot be drawn: {0}")]
    Template(#[from] askama::Error),
}

#[derive(Template)]
#[template(path = "trouble.html")]
struct TroublePage<'a> {
    links: Links<'a>,
    heading: &'a str,
    trouble: &'a Trouble,
}

impl ResponseError for Trouble {
    fn status_code(&self) -> StatusCode {
        match self {
            Self::Missing(_) | Self::BadId(_) => StatusCode::NOT_FOUND,
            Self::Store(StoreError::Unavailable(_)) => StatusCode::SERVICE_UNAVAILABLE,
            Self::Store(_) | Self::Template(_) => StatusCode::INTERNAL_SERVER_ERROR,
        }
    }

    fn error_response(&self) -> HttpResponse {
        let status = self.status_code();
        let page =
            TroublePage { links: Links::Served, heading: status.canonical_reason().unwrap_or(""), trouble: self };
        html(status, render(&page).unwrap_or_default())
    }
}

type Answer = Result<HttpResponse, Trouble>;

fn html(status: StatusCode, body: String) -> HttpResponse {
    HttpResponse::build(status).content_type(ContentType::html()).insert_header((CACHE_CONTROL, "no-store")).body(body)
}

fn show(page: &impl Template) -> Answer {
    Ok(html(StatusCode::OK, render(page)?))
}

async fn asset(name: Path<String>, token: Option<Data<Token>>) -> Answer {
    let (_, media_type, text) = ASSETS.iter().find(|(known, ..)| *known == *name).ok_or(Trouble::Missing("file"))?;
    let text = if *name == SIGN_OUT && token.is_none() { "" } else { *text };
    Ok(HttpResponse::Ok().content_type(*media_type).insert_header((CACHE_CONTROL, "no-cache")).body(text))
}

async fn frame() -> HttpResponse {
    let policy = (CONTENT_SECURITY_POLICY, snapshot_frame::policy_header());
    HttpResponse::Ok().content_type(ContentType::html()).insert_header(policy).body(snapshot_frame::page())
}

#[derive(Deserialize)]
struct Paging {
    after: Option<String>,
}

async fn batches(host: Data<Host>, paging: Query<Paging>) -> Answer {
    let after: Option<BatchId> = paging.after.as_deref().map(str::parse).transpose()?;
    let (store, mut listed) = (host.store.as_ref(), Vec::new());
    for status in store.batches(after.as_ref(), BATCHES_A_PAGE + 1).await? {
        let lineage = Lineage::read(&host.store, &status.head.batch_id).await;
        listed.push((status, lineage));
    }
    show(&BatchesPage::new(listed, after.is_none(), Fleet::read(store).await?, &store.paused().await?))
}

async fn workers(host: Data<Host>) -> Answer {
    show(&WorkersPage::new(Fleet::read(host.store.as_ref()).await?))
}

async fn batch(host: Data<Host>, id: Path<String>, filter: Query<Filter>) -> Answer {
    let (store, id) = (host.store.as_ref(), id.parse()?);
    let batch = store.batch(&id).await?.ok_or(Trouble::Missing("batch"))?;
    let results = BatchResults::new(&batch, &store.attempts(&id, 0).await?);
    let cancelled = store.status(&id).await?.is_some_and(|status| status.cancelled);
    let unserved = if results.done { None } else { unserved(store, &id).await? };
    let activity = if results.done { Activity::default() } else { Activity::read(store, &id).await? };
    let selection = Selection::page(&results, &filter, activity);
    let histories = selection.histories(&host.store).await?;
    let mut page = BatchPage::new(Links::Served, &batch, &results, &filter, &selection, &histories);
    (page.cancelled, page.unserved) = (cancelled, unserved);
    page.lineage = Lineage::read(&host.store, &id).await;
    show(&page)
}

async fn history(host: Data<Host>, key: Path<String>) -> Answer {
    if !key.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        return Err(Trouble::Missing("test"));
    }
    let runs = host.store.history(&[key.to_string()], HISTORY_LENGTH).await?.pop().unwrap_or_default();
    if runs.is_empty() {
        return show(&HistoryPage::new(unjudged_test(host.store.as_ref(), &key).await?, runs, Vec::new()));
    }
    let (store, mut test, mut reasons) = (host.store.as_ref(), None, Vec::new());
    for run in &runs {
        let wanted = test.is_none() || run.verdict != Verdict::Passed;
        let state = if wanted { telling_attempt(store, run).await? } else { ThreadState::default() };
        test = test.or_else(|| state.test().cloned());
        reasons.push(state.endings.first().and_then(|ending| ending.reason.clone()).unwrap_or_default());
    }
    show(&HistoryPage::new(test, runs, reasons))
}

async fn thread(host: Data<Host>, id: Path<String>) -> Answer {
    let id: ThreadId = id.parse()?;
    // Before the log, so that a thread that ends in between is looked at once more.
    let motion = Motion::read(host.store.as_ref(), &id).await?;
    let log = Log::read(&host.store, &id).await?;
    let mut kin = Kin::read(host.store.as_ref(), &id, log.as_ref().is_none_or(Log::is_empty)).await?;
    if let Some(batch) = &kin.batch {
        kin.lineage = Lineage::read(&host.store, batch).await;
    }
    // An attempt that was cancelled in the queue has a verdict and no log.
    if log.is_none() && !kin.attempts.iter().any(|attempt| attempt.thread_id == id) {
        return Err(Trouble::Missing("thread"));
    }
    show(&ThreadPage::new(Links::Served, &id, &log.unwrap_or_default(), &kin, Some(motion)))
}
