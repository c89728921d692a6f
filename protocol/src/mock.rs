//! Mocks, which answer a page's requests in the site's place, and checks of what a page has sent.

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{MockJson, is_default};

const LONGEST_DELAY_MS: u64 = 600_000;

/// Puts a text between quotes.
pub(crate) type Quote<'a> = &'a dyn Fn(&str) -> String;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct RequestPattern {
    /// In capitals. None for any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub method: Option<String>,
    /// A path on any host, or a whole URL. `*` is any text.
    pub url: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Mock {
    pub request: RequestPattern,
    pub answer: MockAnswer,
    #[serde(default, skip_serializing_if = "is_default")]
    pub delay_ms: u64,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum MockAnswer {
    Response {
        status: u16,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        body: Option<MockBody>,
    },
    NetworkFailure,
    /// The request goes on to the site after the delay.
    Site,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum MockBody {
    Text(String),
    Json(MockJson),
    /// A path in the workspace.
    File(String),
}

/// That a page has sent requests, since the test began.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct SentCheck {
    pub request: RequestPattern,
    /// A part of the body. It is never a file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub with: Option<MockBody>,
    /// None for at least one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub times: Option<u32>,
}

/// What a page has requested since the tally before, as far as mocks and checks ask.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct RequestTally {
    /// How often each mock was used, by the position of its action.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub mocks: Vec<(u64, u32)>,
    /// The mocks that were used while the page was rebuilt, which the lost page may or may not have done.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub mocks_in_rebuild: BTreeSet<u64>,
    /// By the wording of a check, how many requests fit it. A check is listed with 0 when its counting begins.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub sent: BTreeMap<String, u32>,
}

/// A mock of an attempt, as reports name it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct MockUse {
    /// As a direct step.
    pub mock: String,
    pub line: Option<u32>,
    pub uses: u32,
}

impl MockUse {
    pub fn new(mock: String, line: Option<u32>, uses: u32) -> Self {
        Self { mock, line, uses }
    }
}

impl RequestPattern {
    pub fn new(method: Option<String>, url: String) -> Self {
        Self { method, url }
    }

    pub(crate) fn problem(&self) -> Option<String> {
        let url = &self.url;
        let can_fit = ["/", "*", "${", "http://", "https://"].iter().any(|start| url.starts_with(start));
        match (can_fit, url.contains('#')) {
            (false, _) => Some(format!("no request could fit {url}: begin it with /, http://, https:// or *")),
            (_, true) if !url.contains("${") => Some(format!("no request could fit {url}: none has a # in its URL")),
            _ => None,
        }
    }

    fn printed_url(&self, quote: Quote) -> String {
        let Self { url, .. } = self;
        let is_plain = (url.starts_with(['/', '*']) || url.starts_with("${") || url.contains("://"))
            && !url.ends_with(['.', ',', ';', ':'])
            && !url.contains(|c: char| c.is_whitespace() || "\"'“”‘’".contains(c));
        if is_plain { url.clone() } else { quote(url) }
    }

    /// As `GET /api/price`.
    pub(crate) fn wording(&self, quote: Quote) -> String {
        format!("{} {}", self.method.as_deref().unwrap_or("any request to"), self.printed_url(quote))
    }
}

impl MockBody {
    fn texts_mut(&mut self) -> Vec<&mut String> {
        match self {
            Self::Text(text) | Self::File(text) => vec![text],
            Self::Json(json) => json.texts_mut(),
        }
    }

    fn problem(&self) -> Option<String> {
        if let Self::Json(json) = self { json.value().err() } else { None }
    }

    fn wording(&self, quote: Quote) -> String {
        match self {
            Self::Text(text) => quote(text),
            Self::Json(json) => json.to_string(),
            Self::File(path) => format!("the file {}", quote(path)),
        }
    }
}

impl Mock {
    pub fn new(request: RequestPattern, answer: MockAnswer, delay_ms: u64) -> Self {
        Self { request, answer, delay_ms }
    }

    /// The path of the file that it answers with.
    pub fn file(&self) -> Option<&String> {
        if let MockAnswer::Response { body: Some(MockBody::File(path)), .. } = &self.answer { Some(path) } else { None }
    }

    pub(crate) fn texts_mut(&mut self) -> Vec<&mut String> {
        let mut texts = vec![&mut self.request.url];
        if let MockAnswer::Response { body: Some(body), .. } = &mut self.answer {
            texts.extend(body.texts_mut());
        }
        texts
    }

    pub(crate) fn problem(&self) -> Option<String> {
        let of_answer = match &self.answer {
            MockAnswer::Response { status: status @ (..200 | 300..400 | 600..), .. } => {
                Some(format!("a mock's status is 200 to 299 or 400 to 599, and not {status}"))
            }
            MockAnswer::Response { status: status @ (204 | 205), body: Some(_) } => {
                Some(format!("a response with status {status} has no body"))
            }
            MockAnswer::Response { body, .. } => body.as_ref().and_then(MockBody::problem),
            _ => None,
        };
        let too_long = || format!("a delay is at most {} minutes", LONGEST_DELAY_MS / 60_000);
        self.request.problem().or(of_answer).or_else(|| (self.delay_ms > LONGEST_DELAY_MS).then(too_long))
    }

    pub(crate) fn wording(&self, quote: Quote) -> String {
        let (request, delay) = (self.request.wording(quote), crate::simulation::span(self.delay_ms));
        let answer = match &self.answer {
            MockAnswer::Site => return format!("Delay {request} by {delay}"),
            MockAnswer::NetworkFailure => "a network failure".to_owned(),
            MockAnswer::Response { status, body: None } => format!("status {status}"),
            MockAnswer::Response { status: 200, body: Some(body) } => body.wording(quote),
            MockAnswer::Response { status, body: Some(body) } => format!("status {status} and {}", body.wording(quote)),
        };
        let after = if self.delay_ms > 0 { format!(" after {delay}") } else { String::new() };
        format!("Mock {request} with {answer}{after}")
    }
}

impl SentCheck {
    pub fn new(request: RequestPattern, with: Option<MockBody>, times: Option<u32>) -> Self {
        Self { request, with, times }
    }

    pub fn texts_mut(&mut self) -> Vec<&mut String> {
        [&mut self.request.url].into_iter().chain(self.with.iter_mut().flat_map(MockBody::texts_mut)).collect()
    }

    /// Why it cannot be evaluated.
    pub fn problem(&self) -> Option<String> {
        self.request.problem().or_else(|| self.with.as_ref()?.problem())
    }

    /// What follows `Verify`. `quote` puts a text between quotes.
    pub fn wording(&self, quote: &dyn Fn(&str) -> String) -> String {
        let sent = match self.times {
            None => "was sent".to_owned(),
            Some(0) => "was not sent".to_owned(),
            Some(1) => "was sent once".to_owned(),
            Some(times) => format!("was sent {times} times"),
        };
        let with = self.with.as_ref().map(|with| format!(" with {}", with.wording(quote))).unwrap_or_default();
        let method = self.request.method.as_deref().unwrap_or("request");
        format!("a {method} to {} {sent}{with}", self.request.printed_url(quote))
    }
}
