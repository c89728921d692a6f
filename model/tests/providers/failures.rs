//! Which failures are tried again, and what the error then shows.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use serde_json::json;
use troupe_fixture::{Answer, ScriptedModel};
use troupe_model::{Model, ModelOptions, ProviderModel};

use crate::support::*;

/// Gives `first` so many times, and then an answer.
fn recovering(first: Answer, times: usize) -> ScriptedModel {
    let count = AtomicUsize::new(0);
    ScriptedModel::start(move |_| {
        if count.fetch_add(1, Ordering::SeqCst) < times { first.clone() } else { Answer::text("Back") }
    })
}

#[tokio::test]
async fn only_a_status_that_may_pass_is_tried_again() {
    for (statuses, calls) in [(&[408, 409, 429, 500, 503, 529][..], 3), (&[400, 401, 403, 404, 422], 1)] {
        for (status, name) in statuses.iter().zip(NAMES.into_iter().cycle()) {
            let server = recovering(Answer::status(*status).retry_after(0), 2);
            let outcome = model(name, &server, |_| {}).complete(&hello()).await;
            assert_eq!(
                (server.calls(), outcome.ok().map(|reply| reply.usage.calls)),
                (calls, (calls > 1).then_some(1))
            );
        }
    }
}

#[tokio::test]
async fn an_outage_ends_in_an_error_that_counts_the_tries() {
    let server = ScriptedModel::start(|_| Answer::status(529).retry_after(0));
    let error = model(ANTHROPIC, &server, |_| {}).complete(&hello()).await.unwrap_err();
    assert_eq!(error.cause, format!("status 529: the script says so ({}, tried 5 times)", server.url()));
    assert_eq!(server.calls(), 5);
}

#[tokio::test]
async fn a_server_that_never_answers_times_out_on_each_try() {
    let server = ScriptedModel::start(|_| Answer::text("Late").after(Duration::from_secs(3600)));
    let model =
        model(ANTHROPIC, &server, |options| (options.timeout, options.retries) = (Duration::from_millis(50), 1));
    let error = model.complete(&hello()).await.unwrap_err();
    assert_eq!(error.cause, format!("timed out after 50ms ({}, tried 2 times)", server.url()));
}

#[tokio::test]
async fn a_dropped_connection_is_tried_again_and_its_error_shows_no_password() {
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let mut options = ModelOptions::new(COMPATIBLE);
    (options.url, options.retries) = (Some(format!("http://ada:hunter2@{}", listener.local_addr().unwrap())), 1);
    tokio::spawn(async move { while listener.accept().await.is_ok() {} });
    let model = ProviderModel::new(options).unwrap();
    let shown = format!("{} {model:?}", model.complete(&hello()).await.unwrap_err());
    assert!(shown.contains("connection failed") && shown.contains("2 times") && !shown.contains("hunter2"), "{shown}");
}

#[tokio::test]
async fn a_body_that_is_no_models_answer_is_an_error() {
    for (name, body) in NAMES.into_iter().flat_map(|name| ["<html>", "{}", "[]"].map(|body| (name, body))) {
        let server = ScriptedModel::start(move |_| Answer::raw(body));
        let error = model(name, &server, |options| options.retries = 0).complete(&hello()).await.unwrap_err();
        assert!(error.cause.contains("is not a model's"), "{error}");
    }
}

#[tokio::test]
async fn credentials_that_a_server_quotes_are_concealed() {
    let server = ScriptedModel::start(|asked| {
        Answer::error(401, &format!("{}\u{1b} {} p@ss", asked.headers["x-api-key"], asked.headers["authorization"]))
    });
    let model = model(ANTHROPIC, &server, |options| options.url = Some(server.url().replace("//", "//ada:p%40ss@")));
    let error = model.complete(&hello()).await.unwrap_err();
    assert_eq!(error.cause, format!("status 401: *** Basic *** *** ({})", server.url()));
}

#[tokio::test]
async fn no_more_calls_are_in_flight_than_the_cap() {
    let pair = std::sync::Barrier::new(2);
    let server = ScriptedModel::start(move |_| {
        pair.wait();
        Answer::text("Done").after(Duration::from_millis(20))
    });
    let model = Arc::new(model(OPENAI, &server, |options| options.max_in_flight = 2));
    let mut calls = tokio::task::JoinSet::new();
    for model in vec![model; 8] {
        calls.spawn(async move { model.complete(&hello()).await.unwrap() });
    }
    assert_eq!((calls.join_all().await.len(), server.most_in_flight()), (8, 2));
}

#[tokio::test]
async fn geminis_rate_limit_and_a_failed_response_are_tried_again() {
    let failed = json!({"status": "failed", "output": [], "error": {"message": "Try later"}});
    for (name, first) in [(GEMINI, Answer::retry_delay(0)), (RESPONSES, Answer::raw(failed.to_string()))] {
        let server = recovering(first, 1);
        let reply = model(name, &server, |_| {}).complete(&hello()).await.unwrap();
        assert_eq!((reply.text.as_str(), server.calls()), ("Back", 2));
    }
}
