//! Prints a request, and the parts of a response.

use troupe_protocol::{ApiBody, ApiRequest, Credentials, FormField, ResponsePart};

use super::sentence::is_url;
use crate::requests::{print_json, print_url};

/// The printer's own, which imports this file.
type Quote = fn(&str) -> String;

pub(super) fn print_request(request: &ApiRequest, quote: Quote) -> String {
    let url = print_url(&request.url);
    let is_plain = is_url(&url) && !url.ends_with(['.', ':']) && !url.contains(char::is_whitespace);
    let header = |FormField { name, value }: &FormField| format!("the header {} set to {}", quote(name), quote(value));
    let pair = |FormField { name, value }: &FormField| format!("{}={}", quote(name), quote(value));
    let auth = request.basic_auth.iter().map(|Credentials { username, password }| {
        format!("the username {} and the password {}", quote(username), quote(password))
    });
    let body = request.body.iter().map(|body| match body {
        ApiBody::Json(parts) => match print_json(parts) {
            json if json.starts_with(['{', '[']) => json,
            json if json.starts_with('"') => format!("the JSON {}", quote(&json)),
            json => format!("the JSON {json}"),
        },
        ApiBody::Form(fields) => format!("the form {}", fields.iter().map(pair).collect::<Vec<_>>().join(", ")),
        ApiBody::Text(text) => format!("the text {}", quote(text)),
        other => format!("{other:?}"),
    });
    let details: Vec<String> = body.chain(request.headers.iter().map(header)).chain(auth).collect();
    let with = if details.is_empty() { "" } else { " with " };
    format!("Send {} {}{with}{}", request.method, if is_plain { url } else { quote(&url) }, details.join(" and "))
}

pub(super) fn print_response_part(part: &ResponsePart, quote: Quote) -> String {
    match part {
        ResponsePart::At(path) => format!("the response at {}", quote(path)),
        ResponsePart::Length(path) => format!("the length of the response at {}", quote(path)),
        ResponsePart::Matches(path) => format!("the count of values in the response at {}", quote(path)),
        ResponsePart::Header(name) => format!("the response header {}", quote(name)),
        other => other.to_string(),
    }
}
