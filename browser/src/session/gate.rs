//! The write gate: a request that may change the site is held until its owner has approved it.

use std::sync::{Arc, Weak};

use async_trait::async_trait;
use serde_json::{Value, json};
use tokio::sync::mpsc;
use troupe_protocol::fits_wildcards;

use super::seen::Mode;
use super::watcher::text;
use super::{Session, Watcher};

#[async_trait]
pub trait WriteGate: Send + Sync {
    /// The request goes out only if this returns true. `url` may hold secrets.
    async fn approve(&self, method: &str, url: &str) -> bool;
}

pub(super) struct PausedWrite {
    target: String,
    /// What lets it go on.
    resumption: Value,
    method: String,
    url: String,
}

impl Session {
    /// While this is on, every write fails without being asked about.
    pub fn fail_writes(&self, on: bool) {
        self.watcher.seen().mode = if on { Mode::FailingWrites } else { Mode::Live };
    }

    /// Whether [`Session::fail_writes`] has made one fail.
    pub fn has_swallowed_write(&self) -> bool {
        self.watcher.seen().swallowed_write
    }
}

impl Watcher {
    pub(super) fn is_write(&self, method: &str, url: &str) -> bool {
        !matches!(method, "GET" | "HEAD" | "OPTIONS") && !self.safe_requests.iter().any(|pattern| fits(pattern, url))
    }

    pub(super) fn request_paused(&self, target: &str, params: &Value) {
        let (id, request) = (&params["requestId"], &params["request"]);
        let (method, url) = (text(&request["method"]), text(&request["url"]));
        let mut resumption = json!({"requestId": id});
        self.emulation.headers_for(request).into_iter().for_each(|headers| resumption["headers"] = headers);
        let mut seen = self.seen();
        match (seen.mode, self.is_write(method, url)) {
            (Mode::Stubbing, _) => {
                let headers = json!([{"name": "Content-Type", "value": "text/html"}, {"name": "Cache-Control", "value": "no-store"}]);
                let blank = json!({"requestId": id, "responseCode": 200, "responseHeaders": headers, "body": ""});
                self.devtools.tell(target, "Fetch.fulfillRequest", blank);
            }
            (_, false) => self.answer(target, resumption, true),
            (Mode::FailingWrites, true) => {
                seen.swallowed_write = true;
                self.answer(target, resumption, false);
            }
            (Mode::Live, true) => {
                seen.writes_at_gate += 1;
                let write = PausedWrite {
                    target: target.to_owned(),
                    resumption,
                    method: method.to_owned(),
                    url: url.to_owned(),
                };
                let _ = self.paused_writes.send(write);
            }
        }
    }

    fn answer(&self, target: &str, resumption: Value, let_through: bool) {
        if let_through {
            self.devtools.tell(target, "Fetch.continueRequest", resumption);
        } else {
            let failure = json!({"requestId": resumption["requestId"], "errorReason": "Aborted"});
            self.devtools.tell(target, "Fetch.failRequest", failure);
        }
    }
}

/// One at a time, so that writes reach the site in the order in which the page sent them.
pub(super) async fn decide(
    watcher: Weak<Watcher>,
    gate: Arc<dyn WriteGate>,
    mut queue: mpsc::UnboundedReceiver<PausedWrite>,
) {
    while let Some(write) = queue.recv().await.filter(|_| watcher.strong_count() > 0) {
        let approved = gate.approve(&write.method, &write.url).await;
        let Some(watcher) = watcher.upgrade() else { return };
        watcher.answer(&write.target, write.resumption, approved);
        watcher.update(|seen| {
            seen.writes_at_gate -= 1;
            (seen.moved, seen.wrote_in_place) = (true, true);
        });
    }
}

/// A pattern is matched against all of the URL or, if it starts with `/`, all of its path; with or without the query.
fn fits(pattern: &str, url: &str) -> bool {
    let after_scheme = url.split_once("://").map_or(url, |(_, rest)| rest);
    let subject =
        if pattern.starts_with('/') { after_scheme.find('/').map_or("", |at| &after_scheme[at..]) } else { url };
    let Some((place, query)) = subject.split_once('?') else { return fits_wildcards(pattern, subject) };
    // A `*` must not carry the pattern's host or path into the query, where `?next=/search` would pass for them.
    let query = if pattern.contains(['?', '=']) { query.to_owned() } else { query.replace('/', "%2F") };
    fits_wildcards(pattern, place) || fits_wildcards(pattern, &format!("{place}?{query}"))
}

#[cfg(test)]
mod tests {
    use super::fits;

    #[test]
    fn a_pattern_covers_no_more_than_it_says() {
        assert!(fits("/graphql", "http://shop.test/graphql?op=list"));
        assert!(fits("/api/*/search", "http://shop.test/api/v2/search"));
        assert!(fits("*://stats.test/*", "https://stats.test/collect"));
        assert!(!fits("/graphql", "http://shop.test/graphql/mutate"));
        assert!(!fits("/search", "http://shop.test/order?next=/search"));
    }

    #[test]
    fn a_url_in_the_query_does_not_make_a_write_safe() {
        assert!(!fits("/api/*/search", "http://shop.test/api/order?next=/search"));
        assert!(!fits("*://stats.test/*", "http://shop.test/order?next=https://stats.test/collect"));
        assert!(fits("*/graphql*List*", "http://shop.test/graphql?op=ListOrders"));
        assert!(fits("/rpc?method=get/*", "http://shop.test/rpc?method=get/orders"));
    }
}
