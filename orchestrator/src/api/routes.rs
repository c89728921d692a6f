//! The table of operations.

use std::collections::BTreeMap;

use actix_web::http::{Method, StatusCode, header};
use actix_web::web::{self, ServiceConfig};
use actix_web::{HttpRequest, HttpResponse};
use troupe_protocol::BatchSpec;

use super::bodies::{
    Accepted, AttemptPage, Batch, BatchPage, BatchProgress, CheckedProgress, Draining, EventPage, Health, Thread,
    ThreadStatus, Workers,
};
use super::limits::MAX_BATCH_BODY_BYTES;
use super::operation::Operation;
use super::operation::Parameter::{After, From, IdempotencyKey, LastEventId, Limit};
use super::refusal::Refusal;
use super::submission::Submission;
use super::threads::{Fork, NewMessage, NewThread};
use super::{batches, fleet, health, metrics, stream, threads};

const GET: Method = Method::GET;
const POST: Method = Method::POST;
const OK: StatusCode = StatusCode::OK;
const CREATED: StatusCode = StatusCode::CREATED;
const ACCEPTED: StatusCode = StatusCode::ACCEPTED;

pub(super) fn all() -> Vec<Operation> {
    [on_batches(), on_threads(), on_the_fleet()].into_iter().flatten().collect()
}

pub(super) fn of_a_metrics_port() -> Vec<Operation> {
    vec![alive(), scrape()]
}

fn on_batches() -> Vec<Operation> {
    vec![
        Operation::new(POST, "/v1/batches", batches::submit)
            .named("submitBatch", "Queue suites as a batch")
            .with(&[IdempotencyKey])
            .takes::<Submission>()
            .up_to(MAX_BATCH_BODY_BYTES)
            .makes_a_batch()
            .gives::<Accepted>(ACCEPTED),
        Operation::new(GET, "/v1/batches", batches::list)
            .named("listBatches", "List batches, the newest first")
            .with(&[After, Limit])
            .gives::<BatchPage>(OK),
        Operation::new(GET, "/v1/batches/{batch_id}", batches::results)
            .named("getBatch", "Get the results so far")
            .gives::<Batch>(OK),
        Operation::new(GET, "/v1/batches/{batch_id}/status", batches::status)
            .named("getBatchStatus", "Get the counts so far, which is cheap for a batch of any size")
            .gives::<CheckedProgress>(OK),
        Operation::new(GET, "/v1/batches/{batch_id}/spec", batches::spec)
            .named("getBatchSpec", "Get the tests and settings as they were queued")
            .gives::<BatchSpec>(OK),
        Operation::new(GET, "/v1/batches/{batch_id}/attempts", batches::attempts)
            .named("listAttempts", "List the attempts that have ended")
            .with(&[From, Limit])
            .gives::<AttemptPage>(OK),
        Operation::new(GET, "/v1/batches/{batch_id}/junit", batches::junit)
            .named("getJunit", "Get the results so far as JUnit XML")
            .gives_media(&[batches::XML]),
        Operation::new(POST, "/v1/batches/{batch_id}/cancel", batches::cancel)
            .named("cancelBatch", "Cancel the tests that have no verdict")
            .gives::<BatchProgress>(ACCEPTED),
        Operation::new(POST, "/v1/batches/{batch_id}/rerun", batches::rerun)
            .named("rerunFailures", "Queue the tests that failed or could not be judged, unless that is under way")
            .with(&[IdempotencyKey])
            .makes_a_batch()
            .gives::<Accepted>(ACCEPTED),
    ]
}

fn on_threads() -> Vec<Operation> {
    vec![
        Operation::new(POST, "/v1/threads", threads::create)
            .named("createThread", "Create a thread of its own, for any worker to run")
            .may_take::<NewThread>()
            .gives::<ThreadStatus>(CREATED),
        Operation::new(GET, "/v1/threads/{thread_id}", threads::get)
            .named("getThread", "Get a thread's state")
            .gives::<Thread>(OK),
        Operation::new(GET, "/v1/threads/{thread_id}/events", threads::events)
            .named("listEvents", "List a thread's events, or stream them to a client that accepts text/event-stream")
            .with(&[From, Limit])
            .gives::<EventPage>(OK),
        Operation::new(GET, "/v1/threads/{thread_id}/stream", threads::stream)
            .named("streamEvents", "Stream a thread's events until it has a verdict and nothing left to do")
            .with(&[From, LastEventId])
            .gives_media(&[stream::EVENT_STREAM]),
        Operation::new(GET, "/v1/threads/{thread_id}/blobs/{blob_id}", threads::blob)
            .named("getBlob", "Get a screenshot, an outline, a workspace file or a part of a trace that an event names")
            .gives_media(&threads::BLOB_TYPES),
        Operation::new(POST, "/v1/threads/{thread_id}/messages", threads::send)
            .named("sendMessage", "Give a thread a further step")
            .takes::<NewMessage>()
            .gives::<ThreadStatus>(ACCEPTED),
        Operation::new(POST, "/v1/threads/{thread_id}/pause", threads::pause)
            .named("pauseThread", "Have a thread's holder let go of it, and keep workers from it until it is resumed")
            .gives::<ThreadStatus>(ACCEPTED),
        Operation::new(POST, "/v1/threads/{thread_id}/resume", threads::resume)
            .named("resumeThread", "Queue a thread that is paused, or has steps left")
            .gives::<ThreadStatus>(ACCEPTED),
        Operation::new(POST, "/v1/threads/{thread_id}/stop", threads::stop)
            .named("stopThread", "Stop a thread for good, wherever it runs")
            .gives::<ThreadStatus>(OK),
        Operation::new(POST, "/v1/threads/{thread_id}/fork", threads::fork)
            .named("forkThread", "Go on from one of a thread's events in a new thread")
            .takes::<Fork>()
            .gives::<ThreadStatus>(CREATED),
    ]
}

fn on_the_fleet() -> Vec<Operation> {
    vec![
        Operation::new(GET, "/v1/workers", fleet::workers)
            .named("listWorkers", "List the live workers")
            .gives::<Workers>(OK),
        Operation::new(POST, "/v1/workers/{worker_id}/drain", fleet::drain)
            .named("drainWorker", "Have a worker finish what it holds and take no more")
            .gives::<Draining>(ACCEPTED),
        alive(),
        Operation::new(GET, health::READY_PATH, health::ready)
            .named("isReady", "Check that the store answers too")
            .gives::<Health>(OK),
        scrape(),
    ]
}

fn alive() -> Operation {
    Operation::routed(GET, health::ALIVE_PATH, |_| web::to(health::alive))
        .named("isAlive", "Check that the server answers, and that its supervisor has not failed")
        .gives::<Health>(OK)
}

fn scrape() -> Operation {
    Operation::new(GET, "/metrics", metrics::scrape)
        .named("getMetrics", "Get metrics in Prometheus's text format")
        .gives_media(&[metrics::TEXT_FORMAT])
}

/// Each path refuses other methods than its own, and says which those are.
pub(super) fn register(operations: Vec<Operation>, config: &mut ServiceConfig) {
    let mut by_path: BTreeMap<&str, Vec<Operation>> = BTreeMap::new();
    operations.into_iter().for_each(|operation| by_path.entry(operation.path).or_default().push(operation));
    for (path, operations) in by_path {
        let allowed = operations.iter().map(|operation| operation.method.as_str()).collect::<Vec<_>>().join(", ");
        let refuse = move |request: HttpRequest| {
            let detail = format!("{path} takes {allowed}, not {}", request.method());
            let mut response = Refusal::new(StatusCode::METHOD_NOT_ALLOWED, detail).response();
            response.headers_mut().insert(header::ALLOW, allowed.parse().expect("methods' names fit in a header"));
            std::future::ready(response)
        };
        let resource = web::resource(path).default_service(web::to(refuse));
        config.service(operations.into_iter().fold(resource, |resource, each| resource.route(each.into_route())));
    }
}

pub(super) async fn unknown(request: HttpRequest) -> HttpResponse {
    Refusal::not_found(format!("{} here: /openapi.json lists what there is", request.path())).response()
}
