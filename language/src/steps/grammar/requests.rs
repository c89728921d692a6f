//! Reads a step that sends a request, and the names of the parts of its response.

use troupe_protocol::{
    ApiBody, ApiRequest, Assertion, BrowserAction, Check, Credentials, FormField, Operand, Relation, ResponsePart,
    Subject,
};

use super::actor::{self, Actor};
use super::argument::{self, Argument};
use super::linking;
use super::parser::{Context, Form, Parser};
use crate::requests::{json_parts, json_prefix, url_parts};
use crate::steps::sentence::is_url;

pub(super) const FORMS: &[Form<BrowserAction>] = &[send];

const METHODS: [&str; 7] = ["GET", "HEAD", "OPTIONS", "POST", "PUT", "PATCH", "DELETE"];
const JSON: &str = "json|json body|json payload";

/// What can follow "with" or "and".
const DETAILS: &[fn(&mut Parser, &mut ApiRequest) -> Option<()>] = &[header, headers, basic_auth, body];

fn send(parser: &mut Parser) -> Option<BrowserAction> {
    let mut request = head(parser)?;
    let mut detail = |parser: &mut Parser| {
        let has_comma = parser.symbol(',').is_some();
        (parser.accept("with|and|and with") || has_comma).then_some(())?;
        parser.accept("the|a|this|the following|these");
        DETAILS.iter().find_map(|read| parser.attempt(|parser| read(parser, &mut request)))
    };
    while parser.attempt(&mut detail).is_some() {}
    if parser.argument.is_some() {
        body(parser, &mut request)?;
    }
    Some(BrowserAction::Request(Box::new(request)))
}

/// `Send POST /cart`, or `make a post request to "/cart"`.
fn head(parser: &mut Parser) -> Option<ApiRequest> {
    parser.expect("send|make")?;
    parser.accept("a|an|an http");
    let written = parser.quoted().or_else(|| parser.word().map(str::to_owned))?;
    let (says_request, says_to) = (parser.accept("request"), parser.accept("to|for"));
    let method = written.to_ascii_uppercase();
    let bare = |parser: &mut Parser| {
        let word = parser.rest().split_whitespace().next()?.trim_end_matches([',', ':']);
        parser.skip(word.len());
        is_url(word).then(|| word.to_owned())
    };
    let url = parser.text().or_else(|| bare(parser))?;
    // `Send SMS to "Bob"`, `Send a FRIEND request to "Bob"` and `Send a post to ${friend}` are something else.
    let is_surely_url = url.starts_with('/') || url.contains("://");
    let is_meant = match METHODS.contains(&method.as_str()) {
        true => written == method || says_request || (is_surely_url && !says_to),
        false => written == method && is_surely_url && (says_request || !says_to),
    };
    let is_method = !method.is_empty() && method.chars().all(|c| c.is_ascii_uppercase() || c == '-');
    (is_meant && is_method).then(|| ApiRequest::new(method, url_parts(&url)))
}

/// `header "Accept" set to "text/csv"`, or `"Accept" header set to "text/csv"`.
fn header(parser: &mut Parser, request: &mut ApiRequest) -> Option<()> {
    let leads = parser.accept("header");
    let name = parser.name().filter(|_| leads || parser.accept("header"))?;
    parser.expect("set to|equal to|as|of|=").or_else(|| parser.symbol(':'))?;
    parser.value().map(|value| request.headers.push(FormField { name, value }))
}

/// `headers:`, and a table.
fn headers(parser: &mut Parser, request: &mut ApiRequest) -> Option<()> {
    parser.expect("headers")?;
    fields(parser).map(|fields| request.headers.extend(fields))
}

/// `username "ada" and the password "…"`.
fn basic_auth(parser: &mut Parser, request: &mut ApiRequest) -> Option<()> {
    parser.expect("username|user name|basic auth").filter(|()| request.basic_auth.is_none())?;
    let username = parser.value()?;
    parser.expect("and|and password|and the password")?;
    parser.value().map(|password| request.basic_auth = Some(Credentials { username, password }))
}

fn body(parser: &mut Parser, request: &mut ApiRequest) -> Option<()> {
    if request.body.is_some() {
        return None;
    }
    request.body = Some(if parser.accept("form|form data|form fields") {
        ApiBody::Form(fields(parser)?)
    } else if parser.accept("text|text body") {
        parser.symbol(':');
        ApiBody::Text(parser.value().or_else(|| argument::doc_string(parser))?)
    } else {
        let says_json = parser.accept(JSON);
        let says_body = says_json || parser.accept("body|payload");
        parser.symbol(':');
        if parser.rest().starts_with(['{', '[']) || (says_json && parser.argument.is_none() && !parser.is_at_quote()) {
            let (parts, length) = json_prefix(parser.rest()).ok()?;
            parser.skip(length);
            ApiBody::Json(parts)
        } else {
            let text = if says_body && parser.is_at_quote() { parser.value()? } else { argument::doc_string(parser)? };
            if says_json || looks_like_json(&text, request) {
                ApiBody::Json(json_parts(&text).ok()?)
            } else {
                ApiBody::Text(text)
            }
        }
    });
    Some(())
}

fn looks_like_json(text: &str, request: &ApiRequest) -> bool {
    match request.headers.iter().find(|header| header.name.eq_ignore_ascii_case("content-type")) {
        Some(header) => {
            header.value.split(';').next().is_some_and(|kind| kind.trim().ends_with("json"))
                && !header.value.contains("ndjson")
        }
        None => text.trim_start().starts_with(['{', '[']),
    }
}

/// `a=1, b="two words"`, or a table with a pair in each row.
fn fields(parser: &mut Parser) -> Option<Vec<FormField>> {
    parser.symbol(':');
    let Some(first) = parser.attempt(field) else {
        return Some(argument::pairs(parser)?.into_iter().map(|(name, value)| FormField { name, value }).collect());
    };
    let later = std::iter::from_fn(|| parser.attempt(|parser| parser.symbol(',').and_then(|()| field(parser))));
    Some([first].into_iter().chain(later).collect())
}

fn field(parser: &mut Parser) -> Option<FormField> {
    let up_to = |parser: &mut Parser, end: char| {
        let word =
            parser.rest().split(|c: char| c == end || c.is_whitespace()).next().filter(|word| !word.is_empty())?;
        parser.skip(word.len());
        Some(word.to_owned())
    };
    let name = parser.text().or_else(|| up_to(parser, '='))?;
    parser.symbol('=')?;
    let value = if parser.is_at_quote() { parser.quoted()? } else { up_to(parser, ',')? };
    Some(FormField { name, value })
}

/// What is wrong with the JSON of a step that would otherwise send it.
pub fn json_problem(step: &str) -> Option<String> {
    let (sentence, argument) = argument::split(step).map_or((step, None), |(text, argument)| (text, Some(argument)));
    let (_, words) = actor::split(sentence, Actor::Unnamed);
    let mut parser = Parser::new(&words, Context { names: None, is_outcome: false }, false);
    let request = head(&mut parser)?;
    if let Some(Argument::DocString(text)) = argument {
        return json_parts(&text).err().filter(|_| looks_like_json(&text, &request));
    }
    while !parser.rest().starts_with(['{', '[']) {
        parser.quoted().map(drop).or_else(|| parser.word().map(drop))?;
    }
    json_prefix(parser.rest()).err()
}

/// What follows "the" in `the response at "$.id"`, `the response header "ETag"` and their like.
pub(super) fn subject(parser: &mut Parser) -> Option<Subject> {
    let part = if parser.accept("length of|size of") {
        ResponsePart::Length(path(parser)?)
    } else if parser.accept("count of values in|number of values in") {
        ResponsePart::Matches(path(parser)?)
    } else if let Some(path) = parser.attempt(path) {
        ResponsePart::At(path)
    } else if parser.accept("response header|response's header") {
        ResponsePart::Header(parser.name()?)
    } else if parser.accept("response body|response text|response's body|body of the response") {
        ResponsePart::Body
    } else if parser.accept("response url|response's url|url of the response") {
        ResponsePart::Url
    } else {
        let name = parser.name()?;
        parser.expect("response header|header of the response").map(|()| ResponsePart::Header(name))?
    };
    Some(Subject::Response { part })
}

fn path(parser: &mut Parser) -> Option<String> {
    parser.accept("the");
    parser.expect("response at|response json at|json response at|response body at")?;
    parser.name()
}

/// `the response at "$.id" exists`, `… has 2 items` and `… is true`.
pub(super) fn claim(parser: &mut Parser) -> Option<Check> {
    let path = path(parser)?;
    let (part, relation, text, negated) = if let Some(negated) = linking::verb(parser, "exist|exists") {
        let (relation, count) = if negated { (Relation::Is, "0") } else { (Relation::AtLeast, "1") };
        (ResponsePart::Matches(path), relation, count.to_owned(), false)
    } else if let Some(negated) = linking::be(parser) {
        let word = parser.choose(&[("true", "true"), ("false", "false"), ("null", "null")])?;
        (ResponsePart::At(path), Relation::Is, word.to_owned(), negated)
    } else {
        let negated = linking::verb(parser, linking::HAVE)?;
        let count = parser.name().or_else(|| parser.number().map(str::to_owned))?;
        parser.expect("items|item|elements|element|entries|entry")?;
        (ResponsePart::Length(path), Relation::Is, count, negated)
    };
    let subject = Subject::Response { part };
    Some(Check::Holds { claim: Assertion::Compare { subject, relation, to: Operand::Text(text) }, negated })
}
