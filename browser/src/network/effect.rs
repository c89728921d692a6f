//! Whether a request may change the site.

use troupe_protocol::fits_wildcards;

use super::graphql::{GraphQl, Operation};

/// A request as it is about to be sent.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Outgoing<'a> {
    pub(crate) method: &'a str,
    pub(crate) url: &'a str,
    /// In lower case.
    pub(crate) content_type: &'a str,
    /// Without the parts that are files.
    pub(crate) body: &'a [u8],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Effect {
    Read,
    /// A GraphQL query that is posted. It changes nothing, but a step waits for it as for a write.
    Query,
    Write,
}

/// Decides by the method, the suite's `safe_requests` and, for GraphQL, the body.
#[derive(Debug, Default)]
pub(crate) struct Effects {
    safe_patterns: Vec<String>,
    graphql: GraphQl,
}

impl Effects {
    pub(crate) fn new(safe_patterns: Vec<String>) -> Self {
        Self { safe_patterns, graphql: GraphQl::default() }
    }

    /// As far as can be told without the body.
    pub(crate) fn by_address(&self, method: &str, url: &str) -> Effect {
        let is_safe = is_reading(method) || self.safe_patterns.iter().any(|pattern| fits(pattern, url));
        if is_safe { Effect::Read } else { Effect::Write }
    }

    pub(crate) fn of(&mut self, request: &Outgoing<'_>) -> Effect {
        match (self.graphql.operation(request), self.by_address(request.method, request.url)) {
            // A preflight has the URL of the request that it asks about.
            (Some(Operation::Mutation), _) if request.method != "OPTIONS" => Effect::Write,
            (Some(Operation::Unknown), _) if !is_reading(request.method) => Effect::Write,
            (Some(Operation::Query), Effect::Write) if request.method == "POST" => Effect::Query,
            (_, effect) => effect,
        }
    }
}

/// For a request that no page sends, by the rule that a page's are held to.
pub fn is_write(safe_patterns: Vec<String>, method: &str, url: &str, content_type: &str, body: &str) -> bool {
    let request = Outgoing { method, url, content_type: &content_type.to_ascii_lowercase(), body: body.as_bytes() };
    Effects::new(safe_patterns).of(&request) == Effect::Write
}

fn is_reading(method: &str) -> bool {
    matches!(method, "GET" | "HEAD" | "OPTIONS")
}

/// A pattern is matched against all of the URL or, if it starts with `/`, all of its path; with or without the query.
pub(super) fn fits(pattern: &str, url: &str) -> bool {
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
    use serde_json::{Value, json};

    use super::*;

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

    const API: &str = "http://shop.test/api";
    const BOTH: &str = "query List { orders { id } } mutation Place { place { id } }";

    fn post(effects: &mut Effects, content_type: &str, body: &str) -> Effect {
        effects.of(&Outgoing { method: "POST", url: API, content_type, body: body.as_bytes() })
    }

    /// With no setting, and with the endpoint listed as safe.
    fn unlisted_and_listed(body: &Value) -> [Effect; 2] {
        [Vec::new(), vec!["/api".to_owned()]]
            .map(|patterns| post(&mut Effects::new(patterns), "application/json", &body.to_string()))
    }

    fn persisted(hash: &str) -> Value {
        json!({"persistedQuery": {"version": 1, "sha256Hash": hash}})
    }

    #[test]
    fn a_graphql_query_is_no_write() {
        for body in [
            json!({"query": "{ orders { id } }"}),
            json!({"query": "# mutation\nquery A($a: String = \"mutation {\") { mutation }", "variables": {}}),
            json!({"query": "fragment F on Order { id } subscription { placed { ...F } }", "operationName": null}),
            json!({"query": BOTH, "operationName": "List"}),
            json!([{"query": "{ a }"}, {"query": "query B { b }"}]),
        ] {
            assert_eq!(unlisted_and_listed(&body), [Effect::Query, Effect::Read], "{body}");
        }
    }

    #[test]
    fn a_mutation_or_what_may_be_one_is_a_write_whatever_the_suite_lists() {
        for body in [
            json!({"query": "  mutation { place }"}),
            json!({"query": "fragment F on Order { id }\nmutation Place { place { ...F } }", "session": 1}),
            json!({"query": "mutation { place(with: ???) }"}),
            json!({"query": BOTH, "operationName": "Place"}),
            json!({"query": BOTH}),
            json!([{"query": "{ a }"}, {"query": "mutation { b }"}]),
            json!([{"query": "{ a }"}, {"id": "17"}]),
            json!({"operationName": "List", "extensions": persisted("ab")}),
            json!({"documentId": "17", "variables": {}}),
        ] {
            assert_eq!(unlisted_and_listed(&body), [Effect::Write; 2], "{body}");
        }
    }

    #[test]
    fn a_body_that_only_resembles_graphql_is_judged_by_its_address() {
        for body in [json!({"query": "red shoes"}), json!({"query": "mutation"}), json!({"query": "{ a }", "save": 1})]
        {
            assert_eq!(unlisted_and_listed(&body), [Effect::Write, Effect::Read], "{body}");
        }
    }

    #[test]
    fn a_persisted_query_is_known_once_it_has_been_sent_in_full() {
        let mut effects = Effects::default();
        let mut send = |body: Value| post(&mut effects, "application/json", &body.to_string());
        send(json!({"query": "{ a }", "extensions": persisted("aa")}));
        send(json!({"query": "mutation { b }", "extensions": persisted("bb")}));
        let by_hash = ["aa", "bb", "cc"].map(|hash| send(json!({"extensions": persisted(hash)})));
        assert_eq!(by_hash, [Effect::Query, Effect::Write, Effect::Write]);
    }

    #[test]
    fn graphql_is_read_in_every_encoding() {
        let mut effects = Effects::new(vec!["*".to_owned()]);
        assert_eq!(post(&mut effects, "application/graphql", "mutation { a }"), Effect::Write);
        assert_eq!(post(&mut effects, "application/graphql", "{ a }"), Effect::Read);
        assert_eq!(post(&mut effects, "application/x-www-form-urlencoded", "query=mutation+%7Ba%7D"), Effect::Write);
        assert_eq!(post(&mut effects, "multipart/form-data", "--x\r\nname=\"operations\"\r\n"), Effect::Write);
        let mut send = |method, url, body: &[u8]| effects.of(&Outgoing { method, url, content_type: "", body });
        assert_eq!(send("GET", "http://shop.test/api?query=mutation%7Ba%7D", b""), Effect::Write);
        assert_eq!(send("GET", "http://shop.test/graphql?query=%7Ba%7D", b""), Effect::Read);
        assert_eq!(send("POST", "http://shop.test/graphql", b"\x1f\x8b compressed"), Effect::Write);
    }
}
