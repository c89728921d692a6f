//! The supervisor actor, which tells its pool what happened and carries out the effects.

use std::rc::Rc;
use std::time::{Duration, Instant};

use actix::prelude::*;
use tokio::sync::{oneshot, watch};
use troupe_protocol::{BatchOptions, Role, Timestamp};
use troupe_store::{Claim, Lease, LiveWorker, Renewal, StoreError};
use troupe_worker::needs::{ABILITIES, MAIL, secret_offers};
use troupe_worker::{Agent, Host, Interruption, Outcome, Worker};

use super::claimer::Claimer;
use super::pool::{Effect, Pool, PoolEvent};
use super::{Metrics, SupervisorError, SupervisorOptions};
use crate::batch::offers_of;

const BROWSER: &str = "browser";
const MOST_LAUNCHES: u32 = 5;
const TIMING_INTERVAL: Duration = Duration::from_millis(100);

#[derive(Message)]
#[rtype(result = "()")]
pub(super) struct Drain;

#[derive(Clone)]
struct Held {
    lease: Lease,
    worker: Worker,
    /// When its batch's time limit is up.
    deadline: Option<Timestamp>,
}

impl Held {
    fn interrupt(&self, interruption: Interruption) {
        self.worker.interrupt(&self.lease, interruption);
    }
}

pub(super) struct SupervisorActor {
    host: Host,
    agent: Agent,
    identity: LiveWorker,
    metrics: Metrics,
    starts_browser: bool,
    pool: Pool,
    workers: Vec<Worker>,
    claimer: Rc<Claimer>,
    held: Vec<Option<Held>>,
    /// The claim that the pool is deciding about.
    arrived: Option<Claim>,
    releasing: Vec<Lease>,
    renewing: bool,
    renewed_at: Instant,
    store_is_away: bool,
    /// In a row.
    failed_launches: u32,
    failure: Option<SupervisorError>,
    stopped: Option<oneshot::Sender<Result<(), SupervisorError>>>,
}

impl Actor for SupervisorActor {
    type Context = Context<Self>;

    fn started(&mut self, context: &mut Context<Self>) {
        self.beat(context);
        self.listen(self.host.store.changes(), context);
        context.run_interval(self.host.renewal_interval(), Self::beat);
        context.run_interval(TIMING_INTERVAL, |actor, context| {
            for slot in 0..actor.held.len() {
                actor.check_time(slot, context);
            }
        });
    }
}

impl Drop for SupervisorActor {
    /// actix tells nobody of a panic: it only drops the actor, which has then not been through `stop`.
    fn drop(&mut self) {
        if self.stopped.is_some() {
            self.metrics.supervisor_failed();
        }
    }
}

impl Handler<Drain> for SupervisorActor {
    type Result = ();

    fn handle(&mut self, _: Drain, context: &mut Context<Self>) {
        self.on(PoolEvent::Drain, context);
    }
}

impl SupervisorActor {
    pub(super) fn new(
        host: Host,
        agent: Agent,
        options: SupervisorOptions,
        stopped: oneshot::Sender<Result<(), SupervisorError>>,
    ) -> Self {
        options.metrics.workers.set(options.workers as i64);
        let abilities = ABILITIES.iter().map(|ability| (*ability).to_owned());
        let abilities = abilities.chain(host.mail.as_ref().map(|_| MAIL.to_owned()));
        Self {
            identity: LiveWorker {
                id: host.id.clone(),
                offers: offers_of(&agent).into_iter().chain(secret_offers(&host.secrets)).chain(abilities).collect(),
                only: options.only,
                slots: options.workers,
                threads: Vec::new(),
                draining: false,
            },
            metrics: options.metrics,
            starts_browser: options.starts_browser,
            pool: Pool::new(options.workers),
            workers: (0..options.workers).map(|_| Worker::start(host.clone(), agent.clone())).collect(),
            held: vec![None; options.workers],
            arrived: None,
            releasing: Vec::new(),
            renewing: false,
            renewed_at: Instant::now(),
            store_is_away: false,
            failed_launches: 0,
            claimer: Rc::new(Claimer::new(host.clone())),
            failure: None,
            stopped: Some(stopped),
            host,
            agent,
        }
    }

    fn on(&mut self, event: PoolEvent, context: &mut Context<Self>) {
        for effect in self.pool.on(event) {
            match effect {
                Effect::Claim { most } => self.claim(most, context),
                Effect::Assign { slot } => self.assign(slot, context),
                Effect::Release => self.releasing.extend(self.arrived.take().map(|claim| claim.lease)),
                Effect::Interrupt { slot, interruption } => {
                    self.held[slot].iter().for_each(|held| held.interrupt(interruption))
                }
                Effect::Replace { slot, after } => drop(context.run_later(after, move |actor, context| {
                    actor.workers[slot] = Worker::start(actor.host.clone(), actor.agent.clone());
                    actor.on(PoolEvent::Replaced { slot }, context);
                })),
                Effect::Stop => self.stop(context),
            }
        }
    }

    /// Runs `work` beside the actor, so that no handler waits, and then `then` in it.
    fn after<T: 'static>(
        &self,
        context: &mut Context<Self>,
        work: impl Future<Output = T> + 'static,
        then: impl FnOnce(&mut Self, T, &mut Context<Self>) + 'static,
    ) {
        context.spawn(work.into_actor(self).map(|value, actor, context| then(actor, value, context)));
    }

    /// Holds the slot's attempt to its batch's time limit, and tells the pool how long it has taken.
    fn check_time(&self, slot: usize, context: &mut Context<Self>) {
        let Some(held) = &self.held[slot] else { return };
        if held.deadline.is_some_and(|deadline| deadline <= Timestamp::now()) {
            held.interrupt(Interruption::Stop);
        }
        let worker = held.worker.clone();
        self.after(context, async move { worker.status().await }, move |actor, status, context| {
            // The slot may have been given another attempt meanwhile.
            let held = actor.held[slot].as_ref().map(|held| &held.lease);
            if let Some(status) = status.filter(|status| Some(&status.lease) == held) {
                actor.on(PoolEvent::Timed { slot, elapsed: status.elapsed }, context);
            }
        });
    }

    fn listen(&self, mut changes: watch::Receiver<()>, context: &mut Context<Self>) {
        let changed = async move { changes.changed().await.map(|()| changes) };
        self.after(context, changed, |actor, changes, context| {
            actor.on(PoolEvent::Woken, context);
            changes.into_iter().for_each(|changes| actor.listen(changes, context));
        });
    }

    /// Renews the leases, and then looks for those of others that have expired.
    fn beat(&mut self, context: &mut Context<Self>) {
        if std::mem::replace(&mut self.renewing, true) {
            return;
        }
        let (host, mut identity, began) = (self.host.clone(), self.identity.clone(), Instant::now());
        let held: Vec<Held> = self.held.iter().flatten().cloned().collect();
        let leases: Vec<Lease> = held.iter().map(|held| held.lease.clone()).collect();
        identity.threads = leases.iter().map(|lease| lease.thread.clone()).collect();
        identity.offers.retain(|offer| offer != BROWSER || self.failed_launches == 0);
        let renew = async move {
            let renewals: Vec<Renewal> =
                if leases.is_empty() { Vec::new() } else { host.store.renew(&leases, host.lease).await? };
            for (held, renewal) in held.iter().zip(renewals) {
                Interruption::after(renewal).into_iter().for_each(|interruption| held.interrupt(interruption));
            }
            let paused = if held.is_empty() { Vec::new() } else { host.store.paused().await? };
            let to_pause = held.iter().filter(|held| paused.contains(&held.lease.thread));
            to_pause.for_each(|held| held.interrupt(Interruption::Pause));
            host.store.announce(&identity, host.lease.max(Duration::from_secs(5))).await
        };
        self.after(context, renew, move |actor, renewed, context| {
            actor.renewing = false;
            if let Some(drain) = actor.usable(renewed.map_err(Into::into), context) {
                (actor.renewed_at, actor.identity.draining) = (began, drain);
                actor.on(if drain { PoolEvent::Retire } else { PoolEvent::Woken }, context);
            }
        });
    }

    fn claim(&mut self, most: usize, context: &mut Context<Self>) {
        // After an outage our own leases may have run out, and a claim would take them from us. The next renewal
        // wakes the pool.
        let overdue = self.renewed_at.elapsed() > self.host.lease * 3 / 4 && self.held.iter().any(Option::is_some);
        let (claimer, identity) = (self.claimer.clone(), self.identity.clone());
        let has_browser = self.starts_browser && identity.offers.iter().any(|offer| offer == BROWSER);
        let claim =
            async move { if overdue { Ok(Vec::new()) } else { claimer.claim(&identity, has_browser, most).await } };
        self.after(context, claim, |actor, claimed, context| {
            if claimed.is_ok() {
                actor.failed_launches = 0;
            }
            for claim in actor.usable(claimed, context).unwrap_or_default() {
                let limit = claim.job.as_ref().map(|job| job.unit.test.timeout_ms.unwrap_or(job.options.timeout_ms));
                let time_limit = Duration::from_millis(limit.unwrap_or(BatchOptions::default().timeout_ms));
                actor.arrived = Some(claim);
                actor.on(PoolEvent::Claimed { time_limit }, context);
            }
            actor.on(PoolEvent::ClaimEnded, context);
        });
    }

    fn assign(&mut self, slot: usize, context: &mut Context<Self>) {
        let Some(claim) = self.arrived.take() else { return };
        let worker = self.workers[slot].clone();
        let deadline = claim.job.as_ref().filter(|job| job.unit.role != Role::Teardown).and_then(|job| job.deadline);
        self.metrics.claimed(&claim);
        self.held[slot] = Some(Held { lease: claim.lease.clone(), worker: worker.clone(), deadline });
        self.after(context, worker.run(claim), move |actor, outcome, context| {
            actor.held[slot] = None;
            actor.metrics.ended(&outcome);
            let panicked = matches!(outcome, Outcome::Panicked);
            if let Outcome::StoreFailed(error) = outcome {
                actor.usable::<()>(Err(error.into()), context);
            }
            actor.on(PoolEvent::Ended { slot, panicked }, context);
        });
    }

    /// An outage is waited out, and a store that fails for good ends the supervisor.
    fn usable<T>(&mut self, answer: Result<T, SupervisorError>, context: &mut Context<Self>) -> Option<T> {
        use SupervisorError::{Browser, Store};
        let was_away =
            std::mem::replace(&mut self.store_is_away, matches!(answer, Err(Store(StoreError::Unavailable(_)))));
        self.failed_launches += u32::from(matches!(answer, Err(Browser(_))));
        match answer {
            Ok(value) => return Some(value),
            Err(Store(StoreError::Unavailable(_))) if was_away => {}
            Err(Store(error @ (StoreError::Unavailable(_) | StoreError::Unreadable { .. }))) => {
                tracing::warn!("{error}")
            }
            Err(Browser(error)) if self.failed_launches == 1 => tracing::warn!("taking no tests for now: {error}"),
            // A fleet's worker tries the launch again for ever; `troupe run` gives up after a few tries.
            Err(Browser(_)) if self.identity.only.is_none() || self.failed_launches < MOST_LAUNCHES => {}
            // Those that are running find out for themselves.
            Err(Browser(_)) if self.held.iter().any(Option::is_some) => {}
            Err(error) => {
                self.failure.get_or_insert(error);
                self.on(PoolEvent::Drain, context);
            }
        }
        None
    }

    fn stop(&mut self, context: &mut Context<Self>) {
        let Some(stopped) = self.stopped.take() else { return };
        let (store, identity, leases, failure) =
            (self.host.store.clone(), self.identity.clone(), std::mem::take(&mut self.releasing), self.failure.take());
        if failure.is_some() {
            self.metrics.supervisor_failed();
        }
        let sign_off = async move {
            if let Some(error) = failure {
                return Err(error);
            }
            // Both run out by themselves, should the store be away.
            for lease in leases {
                let _ = store.release(&lease).await;
            }
            let _ = store.announce(&identity, Duration::ZERO).await;
            Ok(())
        };
        // Nothing else runs meanwhile, so no heartbeat announces it again.
        context.wait(sign_off.into_actor(self).map(|outcome, _, context| {
            let _ = stopped.send(outcome);
            context.stop();
        }));
    }
}
