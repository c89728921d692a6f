//! Mocks, and checks of what a page has sent.

use troupe_protocol::{
    BrowserAction, Check, Mock, MockAnswer, MockBody, MockJson, RequestPattern, SentCheck, Simulation,
};

use super::parser::{Form, Parser};
use super::simulations::span;
use super::{argument, claim};

const METHODS: [&str; 7] = ["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"];
const NETWORK_FAILURE: &str = "a network failure|network failure|a network error|network error|a connection error";

pub(super) const FORMS: &[Form<BrowserAction>] = &[
    |parser| mock(parser).map(|mock| BrowserAction::Simulate(Simulation::Mock(mock))),
    |parser| end_mocks(parser).map(BrowserAction::Simulate),
    |parser| sent(parser).map(|check| BrowserAction::Verify(Check::Sent(check))),
];

fn mock(parser: &mut Parser) -> Option<Mock> {
    let verbs = [("mock|stub", None), ("delay|slow down", Some(true)), ("block|fail|abort", Some(false))];
    let reaches_site = parser.choose(&verbs)?;
    // `Block "Bob"` is about the page.
    let request = request(parser).filter(|request| reaches_site.is_none() || looks_like_url(&request.url))?;
    let answer = match reaches_site {
        Some(true) => {
            parser.expect("by|for")?;
            return Some(Mock::new(request, MockAnswer::Site, span(parser)?));
        }
        Some(false) => MockAnswer::NetworkFailure,
        None if parser.accept("to fail") => MockAnswer::NetworkFailure,
        None => answer(parser)?,
    };
    let has_delay = parser.accept("after|after a delay of|with a delay of|and a delay of");
    Some(Mock::new(request, answer, if has_delay { span(parser)? } else { 0 }))
}

fn answer(parser: &mut Parser) -> Option<MockAnswer> {
    parser.expect("with|to return|to answer|to answer with|to respond with")?;
    if parser.accept(NETWORK_FAILURE) {
        return Some(MockAnswer::NetworkFailure);
    }
    let then_body = |parser: &mut Parser| parser.expect("and|with").and_then(|()| body_or_file(parser));
    let then_status = |parser: &mut Parser| parser.expect("and|with").and_then(|()| status(parser));
    Some(match parser.attempt(status) {
        Some(status) => MockAnswer::Response { status, body: parser.attempt(then_body) },
        None => {
            let body = Some(body_or_file(parser)?);
            MockAnswer::Response { status: parser.attempt(then_status).unwrap_or(200), body }
        }
    })
}

fn status(parser: &mut Parser) -> Option<u16> {
    parser.expect("status|the status|status code|the status code|HTTP")?;
    parser.number()?.parse().ok()
}

fn body_or_file(parser: &mut Parser) -> Option<MockBody> {
    if parser.accept("the file|file") { parser.name().map(MockBody::File) } else { body(parser) }
}

/// Text in quotes, JSON, or either as a doc string.
fn body(parser: &mut Parser) -> Option<MockBody> {
    let is_text = parser.accept("text|the text");
    let is_json = |text: &str| !is_text && text.starts_with(['{', '[']);
    parser.accept("JSON|the JSON|body|the body");
    if is_json(parser.rest()) {
        let (json, length) = MockJson::read(parser.rest());
        parser.skip(length);
        return Some(MockBody::Json(json));
    }
    parser.value().map(MockBody::Text).or_else(|| {
        let text = argument::doc_string(parser)?;
        if !is_json(text.trim()) {
            return Some(MockBody::Text(text));
        }
        let (json, length) = MockJson::read(text.trim());
        (length == text.trim().len()).then_some(MockBody::Json(json))
    })
}

fn end_mocks(parser: &mut Parser) -> Option<Simulation> {
    if parser.accept("stop all mocks|end all mocks|remove all mocks|stop mocking all requests") {
        return Some(Simulation::EndMocks { request: None });
    }
    parser.expect(
        "stop mocking|stop delaying|stop blocking|unmock|end the mock of|remove the mock of|remove the mock for",
    )?;
    let request = if parser.is_done() { None } else { Some(request(parser).filter(|one| looks_like_url(&one.url))?) };
    Some(Simulation::EndMocks { request })
}

/// `GET /a`, `POST requests to /a`, `any request to /a`, or only `/a`.
fn request(parser: &mut Parser) -> Option<RequestPattern> {
    parser.accept("a|an|the|any|every|all");
    let method = method(parser);
    parser.accept("request|requests|call|calls");
    parser.accept("to|for");
    Some(RequestPattern::new(method, url(parser)?))
}

fn method(parser: &mut Parser) -> Option<String> {
    METHODS.into_iter().find(|method| parser.accept(method)).map(str::to_owned)
}

/// One that no request could fit is read too, so that it can be refused with its cause.
fn url(parser: &mut Parser) -> Option<String> {
    parser.name().or_else(|| parser.word().filter(|word| looks_like_url(word)).map(str::to_owned))
}

fn looks_like_url(text: &str) -> bool {
    text.contains(['/', '*']) || text.starts_with("${")
}

/// `a POST to /a was sent twice with "b"`, `no POST to /a was sent`, or `2 POST requests to /a were sent`.
fn sent(parser: &mut Parser) -> Option<SentCheck> {
    claim::verify(parser);
    if parser.accept("wait until") {
        parser.is_announced = true;
    }
    parser.accept("exactly");
    let counted = parser.choose(&[("no", 0), ("one", 1), ("two", 2), ("three", 3)]).or_else(|| count(parser));
    if counted.is_none() {
        parser.accept("a|an|the");
    }
    let method = method(parser);
    (parser.accept("request|requests|call|calls") || method.is_some()).then_some(())?;
    parser.accept("to|for");
    let request = RequestPattern::new(method, url(parser).filter(|url| looks_like_url(url))?);
    let early = parser.attempt(part_of_body);
    let negated = parser.choose(&[
        ("was|were|is|are|has been|have been|should be|should have been", false),
        ("was not|were not|is not|wasn't|was never|has not been|should not be|should not have been", true),
    ])?;
    parser.expect("sent|made")?;
    let first = parser.attempt(times);
    let with = early.or_else(|| parser.attempt(part_of_body));
    let times = match (counted, negated, first.or_else(|| parser.attempt(times))) {
        (None, true, None) => Some(0),
        (times, false, None) | (None, false, times) => times,
        _ => return None,
    };
    Some(SentCheck::new(request, with, times))
}

/// Every body has the empty text.
fn part_of_body(parser: &mut Parser) -> Option<MockBody> {
    parser.expect("with|containing")?;
    body(parser).filter(|body| !matches!(body, MockBody::Text(text) if text.is_empty()))
}

fn times(parser: &mut Parser) -> Option<u32> {
    parser.accept("exactly|only");
    parser.choose(&[("once", 1), ("twice", 2)]).or_else(|| count(parser).filter(|_| parser.accept("time|times")))
}

fn count(parser: &mut Parser) -> Option<u32> {
    parser.attempt(|parser| parser.number()?.parse().ok())
}
