//! What the commands that call a URL themselves have in common.

use std::error::Error;

use reqwest::{Client, ClientBuilder};
use url::{Host, Url};

pub fn client_for(url: &Url) -> ClientBuilder {
    // A slim image may have no root certificates, and needs none for http.
    let builder = if url.scheme() == "http" { Client::builder().tls_certs_only([]) } else { Client::builder() };
    let is_loopback = match url.host() {
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        _ => url.host_str() == Some("localhost"),
    };
    if is_loopback { builder.no_proxy() } else { builder }
}

/// Without the URL, which may be a secret.
pub fn root_cause(error: reqwest::Error) -> String {
    let error = error.without_url();
    let causes = std::iter::successors(Some(&error as &dyn Error), |error| (*error).source());
    causes.last().map(ToString::to_string).unwrap_or_default()
}
