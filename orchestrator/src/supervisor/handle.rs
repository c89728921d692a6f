//! Starting and stopping a supervisor.

use actix::{Actor, Addr};
use tokio::sync::oneshot;
use troupe_protocol::BatchId;
use troupe_store::StoreError;
use troupe_worker::{Agent, Host};

use super::Metrics;
use super::actor::{Drain, SupervisorActor};

#[derive(Clone)]
#[non_exhaustive]
pub struct SupervisorOptions {
    pub workers: usize,
    /// Take no other batch's tests.
    pub only: Option<BatchId>,
    pub metrics: Metrics,
    /// Start the browser before any test is claimed. Otherwise the first test that needs one starts it.
    pub starts_browser: bool,
}

impl SupervisorOptions {
    pub fn new(workers: usize, only: Option<BatchId>) -> Self {
        Self { workers, only, metrics: Metrics::default(), starts_browser: true }
    }
}

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SupervisorError {
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error(transparent)]
    Browser(#[from] troupe_browser::BrowserError),
    /// It panicked, or its runtime ended. Its threads go to other workers when their leases run out.
    #[error("the supervisor died, so this process runs no more tests; that is a fault in Troupe")]
    Died,
}

pub struct Supervisor {
    actor: Addr<SupervisorActor>,
    stopped: Option<oneshot::Receiver<Result<(), SupervisorError>>>,
}

impl Supervisor {
    /// Must be called within an actix system. On a multi-threaded runtime, tests run beside the actors' thread.
    pub fn start(host: Host, agent: Agent, options: SupervisorOptions) -> Self {
        let (sender, stopped) = oneshot::channel();
        Self { actor: SupervisorActor::new(host, agent, options, sender).start(), stopped: Some(stopped) }
    }

    /// Waits until it has stopped, which it does by itself when it is drained through the store, when the store
    /// fails for good, and, if it serves one batch only, when the browser no longer starts. A panic in it is
    /// [`SupervisorError::Died`].
    pub async fn stopped(&mut self) -> Result<(), SupervisorError> {
        let Some(stopped) = &mut self.stopped else { return Ok(()) };
        let outcome = stopped.await.unwrap_or(Err(SupervisorError::Died));
        self.stopped = None;
        outcome
    }

    /// Claims no more, and hands over the threads that its workers hold.
    pub async fn drain(&mut self) -> Result<(), SupervisorError> {
        let _ = self.actor.send(Drain).await;
        self.stopped().await
    }
}
