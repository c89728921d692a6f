//! The worker actor, which holds one conversation and one workspace at a time.

use actix::prelude::*;
use tracing::Instrument;
use troupe_protocol::AttemptResult;
use troupe_store::{Claim, StoreError, patiently};

use crate::{Agent, Control, ConversationError, Host, attempt};

/// How a worker's hold on a thread ended.
#[derive(Debug)]
#[non_exhaustive]
pub enum Outcome {
    Finished(Box<AttemptResult>),
    /// It was handed over, or another holder took it.
    LetGo,
    /// The worker panicked, and should be replaced. The attempt, and no other, has ended as `error`.
    Panicked,
    /// The store failed in a way that waiting does not mend.
    StoreFailed(StoreError),
}

/// The handle of a worker actor, which stops when the last handle is dropped.
#[derive(Clone)]
pub struct Worker(Addr<WorkerActor>);

struct WorkerActor {
    host: Host,
    agent: Agent,
}

#[derive(Message)]
#[rtype(result = "Outcome")]
struct Attempt(Claim, Control);

impl Worker {
    /// Must be called within an actix system.
    pub fn start(host: Host, agent: Agent) -> Self {
        Self(WorkerActor { host, agent }.start())
    }

    /// Whoever calls this renews the claim's lease, and passes what the store says of it to `control`.
    pub async fn attempt(&self, claim: Claim, control: Control) -> Outcome {
        self.0.send(Attempt(claim, control)).await.unwrap_or(Outcome::Panicked)
    }
}

impl Actor for WorkerActor {
    type Context = Context<Self>;
}

impl Handler<Attempt> for WorkerActor {
    /// Atomic, so that the next attempt waits in the mailbox until this one is over.
    type Result = AtomicResponse<Self, Outcome>;

    fn handle(&mut self, Attempt(claim, control): Attempt, _: &mut Context<Self>) -> Self::Result {
        AtomicResponse::new(Box::pin(hold(self.host.clone(), self.agent.clone(), claim, control).into_actor(self)))
    }
}

async fn hold(host: Host, agent: Agent, claim: Claim, control: Control) -> Outcome {
    let (lease, job) = (&claim.lease, &claim.job);
    // At the highest level, so that a warning carries the ids however little else is logged.
    let span = tracing::error_span!("attempt", thread = %lease.thread, batch = job.as_ref().map(|job| job.queue.batch.as_str()));
    tracing::info!(parent: &span, test = job.as_ref().map(|job| job.unit.test.id.as_str()), taken_over = claim.taken_over, "attempt started");
    let outcome = see_through(host, agent, claim, control).instrument(span.clone()).await;
    match &outcome {
        Outcome::Finished(attempt) => {
            tracing::info!(parent: &span, verdict = %attempt.verdict, duration_ms = attempt.duration_ms, "attempt ended");
        }
        Outcome::LetGo => tracing::info!(parent: &span, "thread let go"),
        Outcome::Panicked => tracing::error!(parent: &span, "attempt ended in a panic"),
        Outcome::StoreFailed(error) => tracing::warn!(parent: &span, "thread given up: {error}"),
    }
    outcome
}

async fn see_through(host: Host, agent: Agent, claim: Claim, control: Control) -> Outcome {
    let (lease, job) = (claim.lease.clone(), claim.job.clone());
    let own = host.clone();
    // A task of its own: actix catches no panic, and work on the actors' thread would hold up the heartbeats.
    let task = tokio::spawn(async move { Box::pin(attempt::run(&own, agent, claim, control)).await }.in_current_span());
    let ended = match task.await {
        Ok(Ok(result)) => Ok(result),
        Ok(Err(ConversationError::Store(error))) => Err(error),
        Ok(Err(error)) => Box::pin(attempt::abandon(&host, lease.clone(), job.as_ref(), &error.to_string())).await,
        Err(panic) => {
            let _ =
                Box::pin(attempt::abandon(&host, lease.clone(), job.as_ref(), &format!("the worker failed: {panic}")))
                    .await;
            return Outcome::Panicked;
        }
    };
    match ended {
        Ok(result) => result.map_or(Outcome::LetGo, |result| Outcome::Finished(Box::new(result))),
        Err(StoreError::LeaseLost) => Outcome::LetGo,
        // The store lost events that it had acknowledged. The next holder goes on from those that it has.
        Err(StoreError::Conflict { .. }) => {
            patiently(|| host.store.release(&lease)).await.map_or_else(Outcome::StoreFailed, |()| Outcome::LetGo)
        }
        Err(error) => Outcome::StoreFailed(error),
    }
}
