//! A step that is written as `request:` and a map. It becomes the direct step that says the same.

use serde_json::Value as Json;
use troupe_language::requests::{json_parts, url_parts};
use troupe_language::steps::{parse_current, print_step};
use troupe_language::template::{Piece, pieces};
use troupe_protocol::{ApiBody, ApiRequest, BrowserAction, Credentials, FormField, StepSpec};

use super::fields::Reader;
use super::tree::{Entry, Node, Value, Wording};

pub(super) const KEYS: &[&str] = &["method", "url", "headers", "basic_auth", "json", "form", "text"];

/// `Request: a refund` is a sentence.
pub(super) fn is_request(entries: &[Entry]) -> bool {
    entries.iter().any(|entry| &*entry.key == "request" && matches!(entry.node.value, Value::Map(_)))
}

pub(super) fn read_request(reader: &mut Reader<'_>, entries: &[Entry], line: u32) -> Option<StepSpec> {
    let faults = reader.faults.len();
    let outer = reader.fields(entries, "a step with a request", &["request"]);
    let Value::Map(entries) = &outer.entry("request")?.node.value else { return None };
    let fields = reader.fields(entries, "a request", KEYS);
    let bodies: Vec<&Entry> = ["json", "form", "text"].iter().filter_map(|key| fields.entry(key)).collect();
    if let [_, second, ..] = bodies[..] {
        reader.fault(second.line, "a request has one of \"json\", \"form\" and \"text\"");
    }
    let method = fields.given("method").and_then(|entry| reader.text(entry));
    let method = method.unwrap_or_else(|| if bodies.is_empty() { "GET" } else { "POST" }.to_owned());
    let Some(url) = fields.given("url").and_then(|entry| reader.text(entry)) else {
        reader.fault(line, "this request needs a \"url\"");
        return None;
    };
    let mut request = ApiRequest::new(method.to_ascii_uppercase(), url_parts(&url));
    request.headers = fields.given("headers").and_then(|entry| read_pairs(reader, entry)).unwrap_or_default();
    request.basic_auth = fields.given("basic_auth").and_then(|entry| read_credentials(reader, entry));
    request.body = bodies.first().and_then(|entry| read_body(reader, entry));
    let action = BrowserAction::Request(Box::new(request));
    let text = print_step(&action);
    if reader.faults.len() == faults && parse_current(&text) != Some(action) {
        reader.fault(line, "this request cannot be sent: it needs a method such as POST, and a URL such as /api/cart");
    }
    (reader.faults.len() == faults).then(|| StepSpec { text, line: Some(line), ..StepSpec::default() })
}

/// In the file's order. A list gives its name once for each item.
fn read_pairs(reader: &mut Reader<'_>, entry: &Entry) -> Option<Vec<FormField>> {
    let Value::Map(entries) = &entry.node.value else { return reader.mismatch(entry, "a map of names to values") };
    let mut pairs = Vec::new();
    for pair in reader.distinct(entries) {
        let nodes = if let Value::List(items) = &pair.node.value { items } else { std::slice::from_ref(&pair.node) };
        let values = nodes.iter().filter_map(|node| reader.value(&Entry { node: node.clone(), ..pair.clone() }));
        pairs.extend(values.map(|value| FormField { name: pair.key.to_string(), value }));
    }
    Some(pairs)
}

fn read_credentials(reader: &mut Reader<'_>, entry: &Entry) -> Option<Credentials> {
    const WANTED: &str = "a map with \"username\" and \"password\"";
    let Value::Map(entries) = &entry.node.value else { return reader.mismatch(entry, WANTED) };
    let fields = reader.fields(entries, "basic_auth", &["username", "password"]);
    let Some((username, password)) = fields.entry("username").zip(fields.entry("password")) else {
        reader.fault(entry.line, format!("\"basic_auth\" must be {WANTED}"));
        return None;
    };
    Some(Credentials { username: reader.value(username)?, password: reader.value(password)? })
}

fn read_body(reader: &mut Reader<'_>, entry: &Entry) -> Option<ApiBody> {
    let json = match (&*entry.key, &entry.node.value) {
        ("text", _) => return reader.value(entry).map(ApiBody::Text),
        ("form", _) => return read_pairs(reader, entry).filter(|pairs| !pairs.is_empty()).map(ApiBody::Form),
        (_, Value::Text(text)) => text.to_string(),
        _ => as_json(reader, &entry.node),
    };
    json_parts(&json).map(ApiBody::Json).map_err(|cause| reader.fault(entry.line, cause)).ok()
}

/// A scalar with no quotes is a number, `true` or `false` if JSON spells one so, and a placeholder with none is a value
/// of whichever kind its variable has.
fn as_json(reader: &mut Reader<'_>, node: &Node) -> String {
    match &node.value {
        Value::Null(_) => "null".to_owned(),
        Value::Text(text) if !matches!(node.wording, Wording::Doubtful(_)) => {
            let is_placeholder = matches!(pieces(text).next(), Some((Piece::Placeholder(_), all)) if all == &**text);
            let is_scalar = serde_json::from_str::<Json>(text).is_ok_and(|json| json.is_number() || json.is_boolean());
            // The span takes in the quotes.
            let is_bare = node.span.len() == text.len() && !text.contains('\n');
            if is_bare && (is_placeholder || is_scalar) { text.to_string() } else { Json::from(&**text).to_string() }
        }
        Value::List(items) => {
            format!("[{}]", items.iter().map(|item| as_json(reader, item)).collect::<Vec<_>>().join(", "))
        }
        Value::Map(entries) => {
            let entries = reader.distinct(entries).into_iter();
            let members = entries.map(|entry| format!("{}: {}", Json::from(&*entry.key), as_json(reader, &entry.node)));
            format!("{{{}}}", members.collect::<Vec<_>>().join(", "))
        }
        Value::Text(_) | Value::Tagged(_) => {
            reader.fault(node.line, format!("put this value in quotes: YAML reads it as {}", node.kind()));
            "null".to_owned()
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::fields::Reader;
    use crate::limits::Budget;
    use crate::tree::Value;

    fn read(yaml: &str) -> Result<String, String> {
        let mut faults = Vec::new();
        let node = crate::yaml::parse(yaml, &mut faults).ok().flatten().unwrap();
        let Value::Map(entries) = &node.value else { panic!() };
        let step = super::read_request(&mut Reader { faults: &mut faults, budget: &mut Budget::default() }, entries, 1);
        step.map(|step| step.text).ok_or_else(|| format!("{faults:?}"))
    }

    #[test]
    fn a_scalar_keeps_the_kind_that_it_is_written_with() {
        let yaml = "request:\n  url: /a\n  json:\n    n: 2 # two\n    s: '2'\n    zip: 007\n    v: ${v}\n    t: \"${v}\"\n    \
                    l: [true, null, {a: b}]";
        let json = r#"{"n": 2, "s": "2", "zip": "007", "v": ${v}, "t": "${v}", "l": [true, null, {"a": "b"}]}"#;
        assert_eq!(read(yaml), Ok(format!("Send POST /a with {json}")));
        assert_eq!(
            read("request: {method: put, url: /a b, form: {t: [x, y]}, headers: {X-A: 1}}").as_deref(),
            Ok(r#"Send PUT "/a b" with the form "t"="x", "t"="y" and the header "X-A" set to "1""#)
        );
    }

    #[test]
    fn a_bad_request_is_refused_with_its_cause() {
        for (yaml, cause) in [
            ("request: {method: GET}", "needs a"),
            ("request: {url: /a, body: x}", "unknown key"),
            ("request: {url: /a, text: x, json: {}}", "one of"),
            ("request: {url: /a, json: '{a}'}", "not valid JSON"),
            ("request: {url: /a, method: 'GE T'}", "a method such as"),
        ] {
            assert!(read(yaml).is_err_and(|faults| faults.contains(cause)), "{yaml}: {:?}", read(yaml));
        }
    }
}
