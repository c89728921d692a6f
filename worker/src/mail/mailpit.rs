//! A client of Mailpit's API. It sends nothing of a test's, since an address may hold a secret.

use std::fmt;
use std::time::{Duration, SystemTime};

use base64::prelude::{BASE64_STANDARD, Engine};
use reqwest::{Client, redirect};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use troupe_protocol::Timestamp;
use url::{Host, Url};

use super::document::{Body, document};

const TIMEOUT: Duration = Duration::from_secs(10);
const PAGE_SIZE: usize = 50;
const MOST_MESSAGES_LISTED: usize = 10_000;
/// Of one answer, and of a message with its inline pictures.
const LARGEST_BYTES: usize = 4 << 20;

/// Where a worker's tests get their email. Clones share their connections.
#[derive(Clone)]
pub struct Mailpit {
    /// It ends in a slash, and may have a user and a password.
    url: Url,
    client: Client,
}

#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum MailpitError {
    #[error("use the URL of Mailpit's web interface, such as http://127.0.0.1:8025")]
    BadUrl,
    #[error("Mailpit at {url} cannot be used: {cause}")]
    Unusable { url: String, cause: String },
    #[error("the email is over the limit of {} MiB", LARGEST_BYTES >> 20)]
    TooLarge,
}

/// A message as Mailpit lists it.
#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "PascalCase")]
pub(crate) struct Summary {
    #[serde(rename = "ID")]
    pub(crate) id: String,
    pub(crate) subject: String,
    /// When it arrived, by Mailpit's clock.
    pub(crate) created: Timestamp,
    to: Option<Vec<Recipient>>,
    cc: Option<Vec<Recipient>>,
    bcc: Option<Vec<Recipient>>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Recipient {
    address: String,
}

impl Summary {
    pub(crate) fn is_to(&self, address: &str) -> bool {
        let mut recipients = [&self.to, &self.cc, &self.bcc].into_iter().flatten().flatten();
        recipients.any(|one| one.address.to_lowercase() == address.to_lowercase())
    }
}

impl Mailpit {
    pub fn new(url: &str) -> Result<Self, MailpitError> {
        let is_web = |url: &Url| matches!(url.scheme(), "http" | "https") && url.query().is_none();
        let mut url = Url::parse(url).ok().filter(is_web).ok_or(MailpitError::BadUrl)?;
        url.set_path(&format!("{}/", url.path().trim_end_matches('/')));
        let mut builder = Client::builder().redirect(redirect::Policy::none()).timeout(TIMEOUT);
        if url.scheme() == "http" {
            // A slim image may have no root certificates, and needs none for this.
            builder = builder.tls_certs_only([]);
        }
        let is_loopback = match url.host() {
            Some(Host::Ipv4(address)) => address.is_loopback(),
            Some(Host::Ipv6(address)) => address.is_loopback(),
            other => other == Some(Host::Domain("localhost")),
        };
        let client = if is_loopback { builder.no_proxy() } else { builder }.build();
        let unusable = |error: reqwest::Error| MailpitError::Unusable { url: shown(&url), cause: error.to_string() };
        Ok(Self { client: client.map_err(unusable)?, url })
    }

    /// Its version, which shows that it answers.
    pub async fn version(&self) -> Result<String, MailpitError> {
        #[derive(Deserialize)]
        #[serde(rename_all = "PascalCase")]
        struct Info {
            version: String,
        }
        Ok(self.json::<Info>("info").await?.version)
    }

    /// What Mailpit's clock read when ours read `moment`. Its answers give the time only to the second, so the clocks
    /// are taken to differ by as little as that allows.
    pub(crate) async fn own_time(&self, moment: Timestamp) -> Result<Timestamp, MailpitError> {
        let asked = SystemTime::now();
        let (_, date) = self.get("messages?limit=1").await?;
        let Some(date) = date else { return Ok(moment) };
        let ahead = date.duration_since(SystemTime::now()).unwrap_or_default();
        let behind = asked.duration_since(date + Duration::from_secs(1)).unwrap_or_default();
        Ok(moment.checked_add(ahead).and_then(|moment| moment.checked_sub(behind)).unwrap_or(moment))
    }

    /// All that arrived from `since` on, by Mailpit's clock. One may be listed twice.
    pub(crate) async fn list(&self, since: Timestamp) -> Result<Vec<Summary>, MailpitError> {
        #[derive(Deserialize)]
        struct Listing {
            /// The newest first.
            messages: Vec<Summary>,
        }
        let mut listed = Vec::new();
        for start in (0..MOST_MESSAGES_LISTED).step_by(PAGE_SIZE) {
            let page = self.json::<Listing>(&format!("messages?start={start}&limit={PAGE_SIZE}")).await?.messages;
            listed.extend(page.into_iter().filter(|message| message.created >= since));
            if listed.len() < start + PAGE_SIZE {
                return Ok(listed);
            }
        }
        Err(self.unusable(format!("more than {MOST_MESSAGES_LISTED} emails have come since the test began")))
    }

    /// The message as a page of HTML, with its inline pictures in it.
    pub(crate) async fn page(&self, id: &str) -> Result<String, MailpitError> {
        let mut body: Body = self.json(&format!("message/{}", segment(id))).await?;
        for part in std::mem::take(&mut body.inline) {
            let reference = format!("cid:{}", part.content_id);
            let uses = if part.content_id.is_empty() { 0 } else { body.html.matches(&reference).count() };
            if uses > 0 {
                let (bytes, _) = self.get(&format!("message/{}/part/{}", segment(id), segment(&part.part_id))).await?;
                let kind = part.content_type.replace(|c: char| !c.is_ascii_alphanumeric() && !"/+-.".contains(c), "");
                let data = format!("data:{kind};base64,{}", BASE64_STANDARD.encode(bytes));
                if body.html.len() + uses * data.len() > LARGEST_BYTES {
                    return Err(MailpitError::TooLarge);
                }
                body.html = body.html.replace(&reference, &data);
            }
        }
        Ok(document(&body))
    }

    async fn json<T: DeserializeOwned>(&self, path: &str) -> Result<T, MailpitError> {
        serde_json::from_slice(&self.get(path).await?.0).map_err(|_| self.unusable("its answer is not Mailpit's"))
    }

    /// The body of the answer, and its date.
    async fn get(&self, path: &str) -> Result<(Vec<u8>, Option<SystemTime>), MailpitError> {
        let failed = |error: reqwest::Error| {
            let error = error.without_url();
            let causes = std::iter::successors(Some(&error as &dyn std::error::Error), |error| error.source());
            self.unusable(causes.last().map(ToString::to_string).unwrap_or_default())
        };
        let url = self.url.join(&format!("api/v1/{path}")).map_err(|_| MailpitError::BadUrl)?;
        let mut answer = self.client.get(url).send().await.map_err(failed)?;
        if !answer.status().is_success() {
            return Err(self.unusable(format!("it answers {}", answer.status())));
        }
        let date = answer.headers().get("date").and_then(|date| httpdate::parse_http_date(date.to_str().ok()?).ok());
        let mut body = Vec::new();
        while let Some(chunk) = answer.chunk().await.map_err(failed)? {
            body.extend(chunk);
            if body.len() > LARGEST_BYTES {
                return Err(MailpitError::TooLarge);
            }
        }
        Ok((body, date))
    }

    fn unusable(&self, cause: impl Into<String>) -> MailpitError {
        MailpitError::Unusable { url: self.to_string(), cause: cause.into() }
    }
}

fn segment(text: &str) -> String {
    url::form_urlencoded::byte_serialize(text.as_bytes()).collect()
}

/// With no user or password.
fn shown(url: &Url) -> String {
    format!("{}{}", url.origin().ascii_serialization(), url.path().trim_end_matches('/'))
}

impl fmt::Display for Mailpit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&shown(&self.url))
    }
}
