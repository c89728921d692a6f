//! What is left of a failure without the parts that differ from test to test.

use std::sync::LazyLock;

use regex::Regex;
use troupe_protocol::{AttemptResult, FailedRequest, Failure, FailureKind, Symptoms, Verdict, endpoint, fold_space};

/// Failures that have the same one have one cause.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Signature {
    /// Whichever page was asked for.
    NotLoaded {
        host: String,
        error: String,
    },
    /// From a host that sends no page, or to one kind of write.
    NoAnswer {
        to: String,
    },
    /// From a host for a 5xx, which may be broken as a whole, and otherwise from one page.
    Status {
        status: u16,
        from: String,
        /// A form that is refused comes back with one status, whatever the reason.
        alerts: Vec<String>,
    },
    Miss {
        expected: String,
        found: Vec<String>,
        alerts: Vec<String>,
        request: Option<String>,
        pictures: Vec<String>,
    },
    /// No action missed.
    Message {
        text: String,
        step: Option<String>,
    },
}

impl Signature {
    pub(crate) fn of(attempt: &AttemptResult) -> Option<Self> {
        let failure = attempt.failure.as_ref()?;
        let symptoms = attempt.symptoms.clone().unwrap_or_else(|| symptoms_in_words(failure));
        let url = symptoms.url.as_deref().unwrap_or_default();
        let host = host_of(url).to_owned();
        let all_normalised = |texts: &[String]| texts.iter().map(|text| normalised(text)).collect::<Vec<_>>();
        Some(match (symptoms.kind, symptoms.status, &failure.expected) {
            (FailureKind::NotLoaded, ..) => {
                // After a click on a link, only the request knows.
                let of_request = || Some(request_for(url, failure)?.cause.clone());
                Self::NotLoaded { host, error: symptoms.network_error.clone().or_else(of_request).unwrap_or_default() }
            }
            (FailureKind::NoAnswer, ..) => match symptoms.method.as_deref() {
                Some("GET") | None => Self::NoAnswer { to: format!("a request for a page of {host}") },
                Some(method) => Self::NoAnswer { to: endpoint(method, url) },
            },
            (_, Some(status @ 500..), _) => Self::Status { status, from: host, alerts: Vec::new() },
            (_, Some(status), _) => Self::Status {
                status,
                from: endpoint("", url).trim_start().to_owned(),
                alerts: all_normalised(&symptoms.alerts),
            },
            (_, None, Some(expected)) => Self::Miss {
                expected: normalised(expected),
                found: [vec![normalised(headline(&symptoms.problem))], all_normalised(&symptoms.instead)].concat(),
                alerts: all_normalised(&symptoms.alerts),
                request: refused_request(failure),
                pictures: attempt.pictures.iter().map(|picture| picture.file.clone()).collect(),
            },
            (_, None, None) => Self::Message {
                text: normalised(&failure.message),
                // What keeps a test from being judged, such as a model that is away, is no matter of its step.
                step: failure.step.as_deref().filter(|_| attempt.verdict == Verdict::Failed).map(normalised),
            },
        })
    }

    /// In words, where it is the site's and no one step's.
    pub(crate) fn of_the_site(&self) -> Option<String> {
        match self {
            Self::NotLoaded { host, error } if error.is_empty() => Some(format!("no page loads from {host}")),
            Self::NotLoaded { host, error } if error.contains(host) => Some(format!("no page loads: {error}")),
            Self::NotLoaded { host, error } => Some(format!("no page loads from {host}: {error}")),
            Self::NoAnswer { to } => Some(format!("no answer to {to}")),
            Self::Status { status, from, alerts } => alerts.is_empty().then(|| format!("HTTP {status} from {from}")),
            Self::Miss { .. } | Self::Message { .. } => None,
        }
    }
}

/// Without the list of what else was on the page.
pub(crate) fn headline(message: &str) -> &str {
    message.split_once("; nearest").map_or(message, |(head, _)| head)
}

/// With its port. The URL may have a secret's placeholder in it, and so cannot be parsed.
fn host_of(url: &str) -> &str {
    url.split_once("://").map_or(url, |(_, rest)| rest).split(['/', '?', '#']).next().unwrap_or_default()
}

fn request_for<'a>(url: &str, failure: &'a Failure) -> Option<&'a FailedRequest> {
    failure.failed_requests.iter().rfind(|request| request.url == url)
}

fn status_of(request: &FailedRequest) -> Option<u16> {
    request.cause.strip_prefix("HTTP ")?.parse().ok()
}

/// The latest request to the page's own host that was a write or met a 5xx. A script that loses one may show no sign.
fn refused_request(failure: &Failure) -> Option<String> {
    let host = host_of(failure.url.as_deref()?);
    let tells = |request: &&FailedRequest| {
        host_of(&request.url) == host
            && status_of(request).is_some_and(|status| status >= 500 || request.method != "GET")
    };
    let FailedRequest { method, url, cause } = failure.failed_requests.iter().rfind(tells)?;
    Some(format!("{} {cause}", endpoint(method, url)))
}

/// For a failure that has none noted: one of the first release, whose words these are, or one that no action missed.
fn symptoms_in_words(failure: &Failure) -> Symptoms {
    static ALERT: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#"the page sa(?:ys|id) "([^"]*)"#).expect("it is valid"));
    let (found, mut symptoms) = (failure.found.as_deref().unwrap_or_default(), Symptoms::default());
    let (problem, listed) = found.split_once(": ").unwrap_or((found, ""));
    let first = listed.split("; ").next().unwrap_or_default();
    let status = failure.url.as_deref().and_then(|url| status_of(request_for(url, failure)?));
    match (problem, first.split_once(' ')) {
        ("the page cannot be loaded", _) => {
            (symptoms.kind, symptoms.network_error) = (FailureKind::NotLoaded, Some(first.to_owned()));
        }
        ("the page is still loading, with no answer to", Some((method, url))) => {
            symptoms.kind = FailureKind::NoAnswer;
            (symptoms.method, symptoms.url) = (Some(method.to_owned()), Some(url.to_owned()));
        }
        _ if status.is_some() => (symptoms.status, symptoms.url) = (status, failure.url.clone()),
        ("the browser's error page for", _) => {
            (symptoms.kind, symptoms.url) = (FailureKind::NotLoaded, Some(first.to_owned()));
        }
        _ => {}
    }
    symptoms.problem = problem.to_owned();
    symptoms.alerts = ALERT.captures_iter(found).map(|alert| alert[1].to_owned()).collect();
    symptoms
}

/// With one mark for each number, time or id. A word that ends in a digit or two, as `Address2` does, is a name.
fn normalised(text: &str) -> String {
    const PATTERN: &str = concat!(
        r"(?i)[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}",
        r"|(?<name>[a-z]{2,}[0-9]{1,2}(?-u:\b))",
        r"|[a-z]*[0-9][a-z0-9]*([-.,:/][0-9][a-z0-9]*)*( ?[ap]m(?-u:\b))?",
    );
    static VARYING: LazyLock<Regex> = LazyLock::new(|| Regex::new(PATTERN).expect("it is valid"));
    let mark = |found: &regex::Captures| found.name("name").map_or("#", |name| name.as_str()).to_owned();
    fold_space(&VARYING.replace_all(text, mark))
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    /// As the first release stored it, with no symptoms.
    fn of(failure: Value) -> Signature {
        let failure = serde_json::from_value(failure).unwrap();
        Signature::of(&AttemptResult::without_log("t".parse().unwrap(), 0, Verdict::Failed, Some(failure))).unwrap()
    }

    fn on_page(path: &str, status: Option<u16>, expected: &str, found: &str) -> Signature {
        let url = format!("http://shop.test{path}");
        let requests =
            Vec::from_iter(status.map(|it| json!({"method": "GET", "url": url, "cause": format!("HTTP {it}")})));
        of(json!({"expected": expected, "found": found, "url": url, "failed_requests": requests}))
    }

    #[test]
    fn numbers_ids_and_times_make_no_new_cause_and_names_do() {
        let same = |one: &str, other: &str| normalised(one) == normalised(other);
        assert!(same("order 7 costs $9.00", "order 1042 costs $1,250.50"));
        assert!(same("no cart 3f2a9c1e-aaaa-4bbb-8ccc-0123456789ab", "no cart deadbeef-0000-4abc-9def-ba9876543210"));
        assert!(same("expired 2026-01-02T03:04:05Z, at 9:15 am", "expired 2027-11-30T23:59:59.5Z, at 11:40 PM"));
        assert!(same("Hello uab12cd34ef5, INV1042", "Hello u0123456789a, INV1043"));
        assert!(!same("Address2", "Phone1") && !same("Address2", "Address1") && !same("Pay", "Save"));
    }

    #[test]
    fn the_first_releases_failures_are_grouped_by_what_their_words_tell() {
        let down = |path, error: &str| on_page(path, None, path, &format!("the page cannot be loaded: {error}"));
        let refused = "cannot connect to shop.test:80: Connection refused (os error 111)";
        assert_eq!(down("/a", refused), down("/b", refused));
        assert_ne!(down("/a", refused), down("/a", "net::ERR_TOO_MANY_REDIRECTS"));

        let missing = |path, status| on_page(path, status, "Welcome", "no such text; nearest: \"Hello\"");
        assert_eq!(missing("/a", Some(500)), on_page("/b", Some(500), "Pay", "no match"));
        assert_eq!(missing("/a", None), on_page("/b", None, "Welcome", "no such text; nearest: \"Hi\""));
        let said =
            |alert| on_page("/a", None, "Welcome", &format!("no such text; nearest: a; the page says \"{alert}\""));
        let all = [
            missing("/a", Some(500)),
            missing("/a", Some(404)),
            missing("/b", Some(404)),
            missing("/a", None),
            said("Card declined"),
            said("Out of stock"),
            on_page("/a", Some(422), "Welcome", "no such text; the page says \"Card declined\""),
            on_page("/a", Some(422), "Welcome", "no such text; the page says \"Out of stock\""),
        ];
        assert_eq!(all.iter().collect::<std::collections::HashSet<_>>().len(), all.len(), "{all:#?}");
    }
}
