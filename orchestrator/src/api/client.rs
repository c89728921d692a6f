//! A server as its clients see it, so that they need no way to the store.

use std::error::Error;
use std::time::Duration;

use async_trait::async_trait;
use reqwest::{Client, Method, RequestBuilder, StatusCode, redirect};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::json;
use tokio::sync::watch;
use troupe_protocol::{AttemptResult, BatchExtras, BatchId, BatchSpec, BlobId, ThreadId, WorkerId};
use troupe_store::{StoreError, printable_url};
use url::Url;

use super::bodies::{Accepted, AttemptPage, BatchProgress, CheckedProgress, EventPage, ThreadProgress};
use super::call::JSON;
use super::guard::is_loopback;
use super::limits::{MAX_BATCH_BODY_BYTES, MAX_PAGE, PATIENCE, SUBMISSION_PATIENCE};
use super::options::with_extras;
use super::refusal::Refusal;
use super::{Options, Token};
use crate::batch::{Activity, Source, Standing, Upload};
use crate::suite::{PhraseFile, SuiteFile};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
/// Long enough for a balancer to notice that a server has died.
const PAUSES_BETWEEN_SUBMISSIONS: [Duration; 3] =
    [Duration::from_millis(250), Duration::from_millis(750), Duration::from_secs(2)];

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RemoteError {
    /// The request may or may not have taken effect.
    #[error("the server {url} does not answer: {cause}")]
    Away { url: String, cause: String },
    #[error("the server {0} wants its token: set TROUPE_TOKEN to the one that it has")]
    Unauthorized(String),
    #[error("{0}")]
    NotFound(String),
    /// All that is wrong with the request.
    #[error("{}", .0.join("; "))]
    Refused(Vec<String>),
    #[error("the server {url} did not answer as Troupe does: {cause}")]
    Strange { url: String, cause: String },
}

type Result<T, E = RemoteError> = std::result::Result<T, E>;

/// A client of one server.
#[derive(Clone)]
pub struct Remote {
    client: Client,
    url: Url,
    token: Option<Token>,
}

#[derive(Deserialize)]
struct Held {
    holder: Option<WorkerId>,
}

impl Remote {
    /// `url` may have a path, under which a proxy serves the API.
    pub fn new(url: Url, token: Option<Token>) -> Result<Self> {
        // A redirect would turn a POST into a GET, and say nothing of it.
        let mut builder =
            Client::builder().redirect(redirect::Policy::none()).connect_timeout(CONNECT_TIMEOUT).timeout(2 * PATIENCE);
        if url.scheme() == "http" {
            // A slim image may have no root certificates, and needs none for this.
            builder = builder.tls_certs_only([]);
        }
        let client = if is_loopback(&url) { builder.no_proxy() } else { builder }.build();
        let away = |error| RemoteError::Away { url: printable_url(url.as_str()), cause: root_cause(error) };
        Ok(Self { client: client.map_err(away)?, url, token })
    }

    /// Tries again where the server is away, under a key that keeps the batch from being made twice.
    pub async fn submit(&self, files: &[SuiteFile], uploads: &[Upload], options: &Options) -> Result<BatchId> {
        self.submit_with(files, &[], uploads, options, &BatchExtras::default()).await
    }

    /// As [`Remote::submit`], for a batch that has phrases or extras. A server takes no part in an audit.
    pub async fn submit_with(
        &self,
        files: &[SuiteFile],
        phrases: &[PhraseFile],
        uploads: &[Upload],
        options: &Options,
        extras: &BatchExtras,
    ) -> Result<BatchId> {
        let mut body = json!({"files": files, "uploads": uploads, "options": with_extras(options, extras)});
        // An older server would refuse the key.
        if !phrases.is_empty() {
            body["phrases"] = json!(phrases);
        }
        let body = body.to_string();
        let key = BatchId::generate();
        if body.len() > MAX_BATCH_BODY_BYTES {
            let cause = format!("with their uploads, the suites pass a server's limit of {MAX_BATCH_BODY_BYTES} bytes");
            return Err(RemoteError::Refused(vec![cause]));
        }
        let mut pauses = PAUSES_BETWEEN_SUBMISSIONS.into_iter();
        loop {
            let request = self.request(Method::POST, "batches").header("Idempotency-Key", key.as_str());
            // To send it again would lose its place in the server's queue.
            let request = request.timeout(SUBMISSION_PATIENCE + 4 * PATIENCE);
            match (self.json(request.header("Content-Type", JSON).body(body.clone())).await, pauses.next()) {
                (Err(RemoteError::Away { .. }), Some(pause)) => tokio::time::sleep(pause).await,
                (answer, _) => return answer.map(|Accepted { batch_id, .. }| batch_id),
            }
        }
    }

    pub async fn progress(&self, batch: &BatchId) -> Result<BatchProgress> {
        self.get(&format!("batches/{batch}/status")).await
    }

    pub async fn spec(&self, batch: &BatchId) -> Result<BatchSpec> {
        self.get(&format!("batches/{batch}/spec")).await
    }

    pub async fn cancel(&self, batch: &BatchId) -> Result<BatchProgress> {
        self.json(self.request(Method::POST, &format!("batches/{batch}/cancel")).body("")).await
    }

    pub async fn holder(&self, thread: &ThreadId) -> Result<Option<WorkerId>> {
        self.get(&format!("threads/{thread}")).await.map(|Held { holder }| holder)
    }

    pub async fn thread_progress(&self, thread: &ThreadId) -> Result<ThreadProgress> {
        self.get(&format!("threads/{thread}")).await
    }

    /// As stored.
    pub async fn log(&self, thread: &ThreadId) -> Result<Vec<String>> {
        let (mut events, mut next) = (Vec::new(), Some(0));
        while let Some(from) = next {
            let page: EventPage = self.get(&format!("threads/{thread}/events?from={from}&limit={MAX_PAGE}")).await?;
            let stored = |json: &str| serde_json::from_str::<String>(json).unwrap_or_else(|_| json.to_owned());
            events.extend(page.events.iter().map(|event| stored(event.get())));
            next = page.next.filter(|next| *next > from);
        }
        Ok(events)
    }

    fn shown(&self) -> String {
        printable_url(self.url.as_str().trim_end_matches('/'))
    }

    fn request(&self, method: Method, path: &str) -> RequestBuilder {
        let request = self.client.request(method, format!("{}/v1/{path}", self.url.as_str().trim_end_matches('/')));
        self.token.iter().fold(request, |request, token| request.bearer_auth(token.expose()))
    }

    async fn get<T: DeserializeOwned>(&self, path: &str) -> Result<T> {
        self.json(self.request(Method::GET, path)).await
    }

    async fn json<T: DeserializeOwned>(&self, request: RequestBuilder) -> Result<T> {
        serde_json::from_slice(&self.bytes(request).await?)
            .map_err(|error| RemoteError::Strange { url: self.shown(), cause: error.to_string() })
    }

    async fn bytes(&self, request: RequestBuilder) -> Result<Vec<u8>> {
        let away = |error| RemoteError::Away { url: self.shown(), cause: root_cause(error) };
        let response = request.send().await.map_err(away)?;
        let (status, body) = (response.status(), response.bytes().await.map_err(away)?);
        if status.is_success() {
            return Ok(body.into());
        }
        let refusal = serde_json::from_slice::<Refusal>(&body).ok();
        let cause = refusal.as_ref().map_or_else(|| status.to_string(), |refusal| refusal.detail.clone());
        Err(match (status, refusal) {
            (StatusCode::UNAUTHORIZED, _) => RemoteError::Unauthorized(self.shown()),
            _ if matches!(status.as_u16(), 408 | 429 | 502..=504) => RemoteError::Away { url: self.shown(), cause },
            (StatusCode::NOT_FOUND, Some(_)) => RemoteError::NotFound(format!("{cause} at {}", self.shown())),
            (_, Some(Refusal { problems, .. })) if status.is_client_error() => {
                RemoteError::Refused(match problems.len() {
                    0 => vec![cause],
                    _ => problems.iter().map(ToString::to_string).collect(),
                })
            }
            _ => RemoteError::Strange { url: self.shown(), cause },
        })
    }
}

fn root_cause(error: reqwest::Error) -> String {
    let error = error.without_url();
    let causes = std::iter::successors(Some(&error as &dyn Error), |error| (*error).source());
    causes.last().map(ToString::to_string).unwrap_or_default()
}

fn found<T>(answer: Result<T>) -> Result<Option<T>, StoreError> {
    match answer {
        Err(RemoteError::NotFound(_)) => Ok(None),
        answer => Ok(Some(answer?)),
    }
}

/// A server that is away is waited for, as a store is.
impl From<RemoteError> for StoreError {
    fn from(error: RemoteError) -> Self {
        match error {
            RemoteError::Away { .. } => Self::Unavailable(error.to_string()),
            _ => Self::Failed(error.to_string()),
        }
    }
}

#[async_trait]
impl Source for Remote {
    async fn batch(&self, id: &BatchId) -> Result<Option<BatchSpec>, StoreError> {
        found(self.spec(id).await)
    }

    async fn attempts(&self, id: &BatchId, skip: usize) -> Result<Vec<AttemptResult>, StoreError> {
        let (mut attempts, mut next) = (Vec::new(), Some(skip as u64));
        while let Some(from) = next {
            let page = self.get(&format!("batches/{id}/attempts?from={from}&limit={MAX_PAGE}")).await;
            // As in a store, an unknown batch has none.
            let Some(page) = found::<AttemptPage>(page)? else { break };
            attempts.extend(page.attempts);
            next = page.next.filter(|next| *next > from);
        }
        Ok(attempts)
    }

    async fn unserved(&self, id: &BatchId) -> Result<Option<Vec<String>>, StoreError> {
        Ok(found(self.progress(id).await)?.and_then(|progress| progress.waiting_for).map(|waiting| waiting.needs))
    }

    async fn standing(&self, id: &BatchId) -> Result<Standing, StoreError> {
        Ok(match found(self.get(&format!("batches/{id}/status")).await)? {
            None => Standing::Gone,
            Some(CheckedProgress { progress, .. }) if progress.status.done => Standing::Done,
            Some(CheckedProgress { stranded: true, .. }) => Standing::Stranded,
            Some(_) => Standing::Open,
        })
    }

    async fn activity(&self, id: &BatchId) -> Result<Activity, StoreError> {
        let status = found::<CheckedProgress>(self.get(&format!("batches/{id}/status")).await)?;
        Ok(status.map(|status| status.activity).unwrap_or_default())
    }

    async fn events(&self, thread: &ThreadId) -> Result<Option<Vec<String>>, StoreError> {
        found(self.log(thread).await)
    }

    async fn blob(&self, thread: &ThreadId, id: &BlobId) -> Result<Option<Vec<u8>>, StoreError> {
        found(self.bytes(self.request(Method::GET, &format!("threads/{thread}/blobs/{id}"))).await)
    }

    fn changes(&self) -> Option<watch::Receiver<()>> {
        None
    }
}
