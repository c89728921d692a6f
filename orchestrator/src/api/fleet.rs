//! The operations on workers, and the health checks.

use std::time::Duration;

use actix_web::http::StatusCode;
use troupe_protocol::WorkerId;

use super::bodies::{Draining, Health, Workers};
use super::call::{Answer, Answered, Call};
use super::refusal::Refusal;

pub(super) const HEALTHY: Health = Health { status: "ok" };
/// A store that takes longer over a probe counts as away.
pub(super) const PROBE_PATIENCE: Duration = Duration::from_secs(3);

pub(super) async fn workers(call: Call) -> Answered {
    let workers = call.store().workers().await?.into_iter().map(Into::into).collect();
    Answer::json(StatusCode::OK, &Workers { workers })
}

pub(super) async fn drain(call: Call) -> Answered {
    let worker_id = WorkerId::new(call.path::<String>("worker_id")?);
    if !call.store().request_drain(&worker_id).await? {
        return Err(Refusal::not_found(format!("live worker {worker_id}")));
    }
    Answer::json(StatusCode::ACCEPTED, &Draining { worker_id })
}

/// It needs no token, and so tells nothing of the cause.
pub(super) async fn ready(call: Call) -> Answered {
    match tokio::time::timeout(PROBE_PATIENCE, call.store().queues()).await {
        Ok(Ok(_)) => Answer::json(StatusCode::OK, &HEALTHY),
        _ => Err(Refusal::new(StatusCode::SERVICE_UNAVAILABLE, "the store does not answer")),
    }
}
