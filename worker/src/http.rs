//! One exchange over HTTP, from this machine: no redirect is followed, no cookie is kept and nothing is sent twice.

use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};

use reqwest::{Client, Method, Proxy, redirect, retry};
use serde::{Deserialize, Serialize};
use troupe_browser::HostPattern;
use troupe_language::requests::Response;
use url::Url;

pub(crate) const MAX_RESPONSE_BYTES: usize = 8 << 20;

/// It holds the values of secrets, and so has no `Debug`.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Exchange {
    pub(crate) method: String,
    pub(crate) url: String,
    pub(crate) headers: Vec<(String, String)>,
    pub(crate) body: Option<String>,
    pub(crate) proxy: Option<String>,
    pub(crate) accepts_invalid_certificates: bool,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum ExchangeError {
    /// It is no fault of the app.
    Unusable(String),
    Failed(String),
}

impl Exchange {
    /// Why a machine with these allowed hosts must not send it. An empty list is no limit.
    pub(crate) fn refusal(&self, allowed: &[HostPattern]) -> Option<ExchangeError> {
        let unusable = |cause: &str| Some(ExchangeError::Unusable(cause.to_owned()));
        match &self.proxy {
            Some(_) if !allowed.is_empty() => {
                unusable("this worker is limited to a list of hosts, which a suite's proxy would get around")
            }
            Some(proxy) if !proxy.starts_with("http://") => unusable("a step's request takes only an http:// proxy"),
            _ if allowed.is_empty() || allowed.iter().any(|host| host.covers_url(&self.url)) => None,
            _ => {
                let origin = Url::parse(&self.url).map(|url| url.origin().ascii_serialization()).unwrap_or_default();
                Some(ExchangeError::Failed(format!("{origin} is not among this worker's allowed hosts")))
            }
        }
    }

    pub(crate) async fn send(self, allowed: &[HostPattern]) -> Result<Response, ExchangeError> {
        if let Some(refusal) = self.refusal(allowed) {
            return Err(refusal);
        }
        let unusable = |error: &dyn std::error::Error| ExchangeError::Unusable(root_cause(error));
        let url = Url::parse(&self.url).map_err(|error| unusable(&error))?;
        let method = Method::from_bytes(self.method.as_bytes()).map_err(|error| unusable(&error))?;
        let client = self.client(&url).map_err(|error| unusable(&error))?;
        let mut request = client.request(method, url);
        for (name, value) in &self.headers {
            request = request.header(name, value.as_bytes());
        }
        request = match self.body {
            Some(body) => request.body(body),
            // Some servers answer 411 without it.
            None if ["POST", "PUT", "PATCH"].contains(&self.method.as_str()) => request.header("content-length", 0),
            None => request,
        };
        let request = request.build().map_err(|error| unusable(&error))?;
        let failed = |error: reqwest::Error| {
            let what = if error.is_connect() { "cannot connect" } else { "no whole answer" };
            ExchangeError::Failed(format!("{what}: {}", root_cause(&error)))
        };
        let mut answer = client.execute(request).await.map_err(failed)?;
        let lossy = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let headers =
            answer.headers().iter().map(|(name, value)| (name.to_string(), lossy(value.as_bytes()))).collect();
        let mut body = Vec::new();
        while let Some(chunk) = answer.chunk().await.map_err(failed)? {
            body.extend_from_slice(&chunk);
            if body.len() > MAX_RESPONSE_BYTES {
                let limit = MAX_RESPONSE_BYTES >> 20;
                return Err(ExchangeError::Failed(format!("the response is over the limit of {limit} MiB")));
            }
        }
        Ok(Response { url: self.url, status: answer.status().as_u16(), headers, body: lossy(&body) })
    }

    /// A new one each time: a request on a kept connection may be sent again if that closes.
    fn client(&self, url: &Url) -> reqwest::Result<Client> {
        let mut builder = Client::builder().redirect(redirect::Policy::none()).retry(retry::never()).no_proxy();
        builder = builder.tls_danger_accept_invalid_certs(self.accepts_invalid_certificates);
        if url.scheme() == "http" {
            // A slim image may have no root certificates, and reading them is slow.
            builder = builder.tls_certs_only([]);
        }
        if let Some(proxy) = &self.proxy {
            builder = builder.proxy(Proxy::all(proxy)?);
        }
        // Browsers keep these names on loopback, and not every resolver does.
        if let Some(name) = url.domain().filter(|name| name.ends_with(".localhost")) {
            let loopback: [SocketAddr; 2] = [(Ipv4Addr::LOCALHOST, 0).into(), (Ipv6Addr::LOCALHOST, 0).into()];
            builder = builder.resolve_to_addrs(name, &loopback);
        }
        builder.build()
    }
}

fn root_cause(error: &dyn std::error::Error) -> String {
    error.source().map_or_else(|| error.to_string(), root_cause)
}
