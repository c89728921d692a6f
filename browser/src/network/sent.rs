//! The requests that a page has sent, kept in memory, and which of them a check means.

use std::ops::Range;

use percent_encoding::percent_decode_str;
use serde_json::Value;
use troupe_protocol::{MockBody, RequestPattern, SentCheck};

use super::effect::fits;

const MOST_REQUESTS: usize = 20_000;
/// Of all URLs and bodies together.
const MOST_BYTES: usize = 16 << 20;
const MOST_SHOWN: usize = 3;

#[derive(Debug)]
struct Sent {
    method: String,
    url: String,
    body: Vec<u8>,
}

#[derive(Debug, Default)]
pub(crate) struct SentRequests {
    requests: Vec<Sent>,
    bytes: usize,
    has_left_out: bool,
}

impl SentRequests {
    pub(super) fn record(&mut self, method: &str, url: &str, body: &[u8]) {
        let bytes = self.bytes + url.len() + body.len();
        if self.requests.len() == MOST_REQUESTS || bytes > MOST_BYTES {
            self.has_left_out = true;
            return;
        }
        self.bytes = bytes;
        self.requests.push(Sent { method: method.to_owned(), url: url.to_owned(), body: body.to_owned() });
    }

    pub(crate) fn len(&self) -> usize {
        self.requests.len()
    }

    pub(crate) fn has_left_out(&self) -> bool {
        self.has_left_out
    }

    /// How many of those at these `places` fit the check.
    pub(crate) fn count(&self, check: &SentCheck, places: Range<usize>) -> u32 {
        let wanted_json = if let Some(MockBody::Json(json)) = &check.with { json.value().ok() } else { None };
        let has_part = |body: &[u8]| match (&check.with, &wanted_json) {
            (Some(MockBody::Text(text)), _) => has_text(body, text),
            (_, Some(wanted)) => serde_json::from_slice(body).is_ok_and(|sent| has_subset(&sent, wanted)),
            (with, None) => with.is_none(),
        };
        let fitting = self.requests[places].iter().filter(|sent| fits_request(&check.request, &sent.method, &sent.url));
        fitting.filter(|sent| has_part(&sent.body)).count() as u32
    }

    /// The latest that went to the check's URL or, failing that, had its method. They may hold secrets.
    pub(crate) fn nearest(&self, check: &SentCheck) -> Vec<String> {
        let latest = || self.requests.iter().rev();
        let to_url = latest().filter(|sent| fits_url(&check.request.url, &sent.url));
        let with_body = |sent: &Sent| {
            let body = if check.with.is_some() { String::from_utf8_lossy(&sent.body) } else { "".into() };
            format!("{} {} {body}", sent.method, sent.url).trim_end().to_owned()
        };
        let shown: Vec<String> = to_url.take(MOST_SHOWN).map(with_body).collect();
        if !shown.is_empty() {
            return shown;
        }
        let alike = latest().filter(|sent| has_method(check, sent));
        alike.take(MOST_SHOWN).map(|sent| format!("{} {}", sent.method, sent.url)).collect()
    }
}

fn has_method(check: &SentCheck, sent: &Sent) -> bool {
    check.request.method.as_ref().is_none_or(|method| *method == sent.method)
}

/// Whether a mock or a check with this pattern, which has its placeholders filled in, means the request.
pub fn fits_request(pattern: &RequestPattern, method: &str, url: &str) -> bool {
    pattern.method.as_ref().is_none_or(|own| own == method) && fits_url(&pattern.url, url)
}

/// As for `safe_requests`. The pattern need not be percent-encoded.
fn fits_url(pattern: &str, url: &str) -> bool {
    fits(pattern, url) || (url.contains('%') && fits(pattern, &percent_decode_str(url).decode_utf8_lossy()))
}

/// `name=value` is a whole field of a form, and `name=` that field with any value. Any other text may be anywhere, but
/// cuts no word or number.
fn has_text(body: &[u8], text: &str) -> bool {
    let raw = String::from_utf8_lossy(body);
    if !raw.contains('=') || raw.contains([' ', '"', '\n']) {
        let has_part = |(name, value)| raw.contains(&format!("; name=\"{name}\"\r\n\r\n{value}\r\n"));
        return has_whole(&raw, text) || text.split('&').all(|field| field.split_once('=').is_some_and(has_part));
    }
    let fields: Vec<_> = url::form_urlencoded::parse(body).collect();
    let has_field = |wanted: &str| {
        let is_it = |(name, value): (&str, &str)| {
            fields.iter().any(|own| own.0 == name && (value.is_empty() || own.1 == value))
        };
        wanted.split_once('=').is_some_and(is_it) || raw.split('&').any(|as_sent| as_sent == wanted)
    };
    has_field(text)
        || text.split('&').all(has_field)
        || fields.iter().any(|(name, value)| has_whole(name, text) || has_whole(value, text))
}

fn has_whole(body: &str, text: &str) -> bool {
    let runs_on = |left: &str, right: &str| {
        let is_digit = |c: char| c.is_ascii_digit();
        let is_in_number = match (left.strip_suffix(['.', '-']), right.strip_prefix('.')) {
            (Some(before), _) => {
                right.starts_with(is_digit)
                    && if left.ends_with('-') {
                        !before.ends_with(char::is_alphanumeric)
                    } else {
                        before.ends_with(is_digit)
                    }
            }
            (_, Some(decimals)) => left.ends_with(is_digit) && decimals.starts_with(is_digit),
            _ => false,
        };
        // Only in ASCII, since other scripts have no spaces between words.
        let is_in_word = |c: char| c.is_ascii_alphanumeric();
        is_in_number || (left.ends_with(is_in_word) && right.starts_with(is_in_word))
    };
    body.match_indices(text).any(|(at, _)| {
        // In JSON, the letter of `\n` is no part of the word after it.
        let follows_escape = ["\\n", "\\r", "\\t"].iter().any(|escape| body[..at].ends_with(escape));
        (follows_escape || !runs_on(&body[..at], text)) && !runs_on(text, &body[at + text.len()..])
    })
}

/// An object may have more keys than are wanted. A list has exactly the wanted items, in order.
fn has_subset(sent: &Value, wanted: &Value) -> bool {
    match (sent, wanted) {
        (Value::Object(sent), Value::Object(wanted)) => {
            wanted.iter().all(|(key, wanted)| sent.get(key).is_some_and(|sent| has_subset(sent, wanted)))
        }
        (Value::Array(sent), Value::Array(wanted)) => {
            sent.len() == wanted.len() && sent.iter().zip(wanted).all(|(sent, wanted)| has_subset(sent, wanted))
        }
        (Value::Number(sent), Value::Number(wanted)) if sent.is_f64() || wanted.is_f64() => {
            sent.as_f64() == wanted.as_f64()
        }
        _ => sent == wanted,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_subset_may_lack_keys_and_no_items() {
        let sent = json!({"count": 2, "items": [{"id": 1, "name": "Tea"}], "note": null});
        let fitting = [json!({"count": 2.0}), json!({"items": [{"id": 1}]}), json!({"note": null})];
        let others = [json!({"count": "2"}), json!({"items": []}), json!({"id": 1}), json!({"gift": null})];
        assert_eq!(fitting.map(|wanted| has_subset(&sent, &wanted)), [true; 3]);
        assert_eq!(others.map(|wanted| has_subset(&sent, &wanted)), [false; 4]);
    }

    #[test]
    fn a_text_is_found_in_a_form_as_it_was_typed() {
        assert!(has_text(b"name=Ada+L&mail=a%40b.test", "name=Ada L&mail=a@b.test"));
        assert!(!has_text(br#"{"sum":"1+2=3"}"#, "1 2"));
    }

    #[test]
    fn a_field_is_whole_and_no_word_or_number_is_cut() {
        let form = b"count=20&discount=5&name=Ada+King&shop=A%26B";
        let fitting = ["count=20", "name=Ada King&count=20", "name=Ada+King", "shop=A&B", "Ada King"];
        assert_eq!(fitting.map(|text| has_text(form, text)), [true; 5]);
        assert_eq!(["count=2", "count=5", "name=Ada", "Kin"].map(|text| has_text(form, text)), [false; 4]);
        let json = br#"{"count":20,"price":2.5,"note":"Dear\nAda"}"#;
        let texts = [r#""count":20"#, "Ada", r#""count":2"#, r#""price":2"#];
        assert_eq!(texts.map(|text| has_text(json, text)), [true, true, false, false]);
        assert_eq!(
            ["2", "5", "7"].map(|text| has_text(br#"{"a":-2,"b":12.5,"c":"INV-7"}"#, text)),
            [false, false, true]
        );
        let nested = ["admin=", "role=admin", "/x?role=admin", "user="];
        assert_eq!(nested.map(|text| has_text(b"admin=1&next=%2Fx%3Frole%3Dadmin", text)), [true, true, true, false]);
        let multipart = b"--b\r\nContent-Disposition: form-data; name=\"count\"\r\n\r\n20\r\n--b--";
        assert_eq!(["count=20", "count=2"].map(|text| has_text(multipart, text)), [true, false]);
    }
}
