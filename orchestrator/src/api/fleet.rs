//! The operations on workers.

use actix_web::http::StatusCode;
use troupe_protocol::WorkerId;

use super::bodies::{Draining, Workers};
use super::call::{Answer, Answered, Call};
use super::refusal::Refusal;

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
