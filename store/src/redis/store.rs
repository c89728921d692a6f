//! The [`Store`] calls as Redis commands and scripts.

use std::collections::HashMap;
use std::time::Duration;

use async_trait::async_trait;
use redis::cmd;
use tokio::sync::watch;
use troupe_protocol::{
    AttemptResult, BatchHead, BatchId, BatchSpec, BatchStatus, BlobId, LeaseToken, PastRun, ThreadId, Usage, Verdict,
    WorkerId, encode,
};

use super::calls::{Grant, Keyspace, appended, granted, job_fields, millis, push_blobs, push_jobs, status_from};
use super::changes::{StreamEntry, follow};
use super::durable::{DurableWriter, WriteError};
use super::health::{Info, REPLICAS_UNKNOWN};
use super::pipelined::PipelinedConnection;
use super::pool::ConnectionPool;
use super::scripts;
use super::server::{CONNECT_TIMEOUT, FULL, Server};
use crate::address::Address;
use crate::contract::BROKEN_HOOKS;
use crate::error::{read, readable};
use crate::job::{PORTION, batch_owner, gate_counts};
use crate::{
    Acquired, Backlog, Blob, Claim, HISTORY_LENGTH, Holder, Job, Lease, LiveWorker, Queue, Renewal, Sequel, Store,
    StoreError, ThreadInfo,
};

type Result<T> = std::result::Result<T, StoreError>;

/// Each try waits up to a second for a replica.
const SUBMIT_TRIES: usize = 10;
/// An append with more bytes of blobs goes through the pool.
const BULKY_BYTES: usize = 1 << 18;

pub(crate) struct RedisStore {
    keys: Keyspace,
    pipelined: PipelinedConnection,
    /// For batches and blobs. In the pipeline they could delay a renewal until its lease is lost.
    pool: ConnectionPool,
    durable: DurableWriter,
}

impl RedisStore {
    pub(crate) async fn open(mut address: Address) -> Result<Self> {
        let (keys, server) = (Keyspace::new(address.take_namespace()?), Server::at(address)?);
        let (pipelined, pool) = (PipelinedConnection::new(&server), ConnectionPool::new(server));
        let durable = DurableWriter::new(pool.clone(), keys.named("replicated"));
        let store = Self { keys, pipelined, pool, durable };
        match tokio::time::timeout(CONNECT_TIMEOUT, store.pipelined.query::<()>(&cmd("PING"))).await {
            Ok(answer) => answer.map(|()| store),
            Err(_) => Err(StoreError::Unavailable(format!("no answer within {CONNECT_TIMEOUT:?}"))),
        }
    }

    /// Queues the jobs that a script has left pending. A failure loses nothing, since claims do the same.
    async fn queue_pending(&self) {
        while let Ok(true) = self.pipelined.run::<bool>(&self.keys.call(&scripts::QUEUE_PORTION)).await {}
    }
}

#[async_trait]
impl Store for RedisStore {
    async fn submit(&self, batch: &BatchSpec, jobs: &[Job], blobs: &[Blob]) -> Result<()> {
        let full = || StoreError::Full(format!("the batch was not accepted, because {FULL}"));
        let is_nearly_full =
            self.pipelined.query(cmd("INFO").arg("memory")).await.is_ok_and(|info| Info::new(info).is_nearly_full());
        if is_nearly_full && self.status(&batch.id).await?.is_none() {
            return Err(full());
        }
        let gates = gate_counts(jobs);
        let mut script = self.keys.call(&scripts::SUBMIT);
        script.arg(batch.id.as_str()).arg(encode(batch)).arg(encode(&BatchHead::of(batch)));
        script.arg(batch.submitted_at.as_microsecond()).arg(gates.len());
        for (gate, count) in gates {
            script.arg(gate).arg(count);
        }
        push_blobs(script.arg(blobs.len()), blobs);
        push_jobs(&mut script, jobs);
        for _ in 0..SUBMIT_TRIES {
            match self.durable.run::<bool>(&script).await {
                Ok(false) => return Ok(()),
                Ok(true) => {
                    self.queue_pending().await;
                    return Ok(());
                }
                Err(WriteError::Unconfirmed) => {}
                Err(WriteError::Full) => return Err(full()),
                Err(WriteError::Other(error)) => return Err(error),
            }
        }
        // It is stored and will run. Told of a failure, its owner would submit it again.
        tracing::warn!("no replica has batch {} yet, so a failover would lose it", batch.id);
        self.queue_pending().await;
        Ok(())
    }

    async fn batch(&self, id: &BatchId) -> Result<Option<BatchSpec>> {
        let stored: Option<String> = self.pool.query(cmd("GET").arg(self.keys.key("batch", id))).await?;
        stored.map(|stored| read(&format!("batch {id}"), &stored)).transpose()
    }

    async fn status(&self, id: &BatchId) -> Result<Option<BatchStatus>> {
        let fields: HashMap<String, String> =
            self.pipelined.query(cmd("HGETALL").arg(self.keys.key("status", id))).await?;
        status_from(&fields).transpose()
    }

    async fn batches(&self, after: Option<&BatchId>, limit: usize) -> Result<Vec<BatchStatus>> {
        let page: Vec<HashMap<String, String>> =
            self.pipelined.run(self.keys.call(&scripts::BATCHES).arg(limit).arg(after.map(BatchId::as_str))).await?;
        page.iter().filter_map(status_from).collect()
    }

    async fn cancel(&self, id: &BatchId) -> Result<()> {
        self.pipelined.run(self.keys.call(&scripts::CANCEL).arg(id.as_str())).await
    }

    async fn history(&self, keys: &[String], limit: usize) -> Result<Vec<Vec<PastRun>>> {
        let mut stored: Vec<Vec<String>> = Vec::new();
        for portion in keys.chunks(PORTION) {
            let mut script = self.keys.call(&scripts::HISTORY);
            stored.extend(self.pipelined.run::<Vec<Vec<String>>>(script.arg(limit.max(1)).arg(portion)).await?);
        }
        let run = |entry: &String| read("a past run", entry.split_once(' ').map_or("", |(_batch, run)| run));
        stored.iter().map(|runs| runs.iter().take(limit).map(run).collect()).collect()
    }

    async fn forget_batch(&self, id: &BatchId, history_keys: &[String]) -> Result<bool> {
        // The batch goes last, so that a call which is cut short will be made again.
        for portion in history_keys.chunks(PORTION) {
            if !self.pipelined.run::<bool>(self.keys.call(&scripts::FORGET_BATCH).arg(id.as_str()).arg(portion)).await?
            {
                return Ok(false);
            }
        }
        self.pipelined.run(self.keys.call(&scripts::FORGET_BATCH).arg(id.as_str())).await
    }

    async fn forget_thread(&self, thread: &ThreadId, length: u64) -> Result<bool> {
        self.pipelined.run(self.keys.call(&scripts::FORGET_THREAD).arg(thread.as_str()).arg(length)).await
    }

    async fn named_threads(&self) -> Result<Vec<ThreadId>> {
        let names: Vec<String> = self.pipelined.query(cmd("SMEMBERS").arg(self.keys.named("named"))).await?;
        Ok(names.iter().filter_map(|name| name.parse().ok()).collect())
    }

    async fn backlog(&self) -> Result<Vec<Backlog>> {
        let queues: Vec<(String, usize, Option<i64>)> = self.pipelined.run(&self.keys.call(&scripts::BACKLOG)).await?;
        Ok(queues
            .into_iter()
            .filter_map(|(name, waiting, first_rank)| {
                Some(Backlog { queue: Queue::parse(&name)?, waiting, first_rank })
            })
            .collect())
    }

    async fn enqueue(&self, lease: &Lease, queue: &Queue, rank: i64) -> Result<()> {
        self.pipelined.run(self.keys.fenced(&scripts::REQUEUE, lease).arg(queue.to_string()).arg(rank)).await
    }

    async fn dequeue(&self, lease: &Lease) -> Result<()> {
        self.pipelined.run(&self.keys.fenced(&scripts::REQUEUE, lease)).await
    }

    async fn attempts(&self, id: &BatchId, skip: usize) -> Result<Vec<AttemptResult>> {
        let stored: Vec<String> =
            self.pipelined.query(cmd("LRANGE").arg(self.keys.key("attempts", id)).arg(skip).arg(-1)).await?;
        stored.iter().map(|stored| read("an attempt's result", stored)).collect()
    }

    async fn queues(&self) -> Result<Vec<Queue>> {
        let names: Vec<String> = self.pipelined.query(cmd("HKEYS").arg(self.keys.named("queues"))).await?;
        Ok(names.iter().filter_map(|name| Queue::parse(name)).collect())
    }

    async fn claim(&self, worker: &WorkerId, queues: &[Queue], ttl: Duration) -> Result<Option<Claim>> {
        Ok(self.claim_many(worker, queues, ttl, 1).await?.pop())
    }

    async fn claim_many(&self, worker: &WorkerId, queues: &[Queue], ttl: Duration, most: usize) -> Result<Vec<Claim>> {
        let token = LeaseToken::generate();
        let mut script = self.keys.call(&scripts::CLAIM);
        script.arg(token.as_str()).arg(worker.as_str()).arg(millis(ttl)).arg(most);
        script.arg(queues.iter().map(Queue::to_string).collect::<Vec<_>>());
        loop {
            let (grants, stopped_early): (Vec<Grant>, bool) = self.pipelined.run(&script).await?;
            if !grants.is_empty() || !stopped_early {
                return readable((1..).zip(grants).map(|(nth, grant)| granted(grant, token.numbered(nth))));
            }
        }
    }

    async fn acquire(&self, lease: &Lease, worker: &WorkerId, ttl: Duration) -> Result<Acquired> {
        let grant: Grant = self
            .pipelined
            .run(self.keys.fenced(&scripts::ACQUIRE, lease).arg(worker.as_str()).arg(millis(ttl)))
            .await?;
        Ok(match grant.0.as_str() {
            "held" => Acquired::Held(Holder { worker: WorkerId::new(grant.2), expires_at_ms: grant.3 }),
            "blocked" => Acquired::Blocked,
            _ => Acquired::Claim(Box::new(granted(grant, lease.token.clone())?)),
        })
    }

    async fn renew(&self, leases: &[Lease], ttl: Duration) -> Result<Vec<Renewal>> {
        let mut script = self.keys.call(&scripts::RENEW);
        script.arg(millis(ttl));
        for lease in leases {
            script.arg(lease.thread.as_str()).arg(lease.token.as_str());
        }
        let codes: Vec<u8> = self.pipelined.run(&script).await?;
        let renewal = |code| match code {
            0 => Renewal::Lost,
            1 => Renewal::Renewed,
            _ => Renewal::StopRequested,
        };
        Ok(codes.into_iter().map(renewal).collect())
    }

    async fn release(&self, lease: &Lease) -> Result<()> {
        self.pipelined.run(&self.keys.fenced(&scripts::RELEASE, lease)).await
    }

    async fn finish(&self, lease: &Lease, attempt: &AttemptResult, sequel: &Sequel) -> Result<()> {
        let mut script = self.keys.fenced(&scripts::FINISH, lease);
        script.arg(encode(attempt));
        match sequel {
            Sequel::Verdict(_, run) if run.verdict == Verdict::Cancelled => {
                script.arg(run.verdict.to_string()).arg(&["", ""])
            }
            Sequel::Verdict(key, run) => script.arg(run.verdict.to_string()).arg(key).arg(encode(run)),
            Sequel::Nothing if sequel.ends_broken_hook(attempt) => script.arg(&[BROKEN_HOOKS, "", ""]),
            Sequel::Attempt(_) | Sequel::Nothing => script.arg(&["", "", ""]),
        };
        script.arg(HISTORY_LENGTH);
        script.arg(sequel.job().into_iter().flat_map(job_fields).collect::<Vec<_>>());
        if self.pipelined.run::<bool>(&script).await? {
            self.queue_pending().await;
        }
        Ok(())
    }

    async fn append(&self, lease: &Lease, seq: u64, events: &[String], blobs: &[Blob]) -> Result<()> {
        let is_bulky = blobs.iter().map(|blob| blob.bytes.len()).sum::<usize>() > BULKY_BYTES;
        let script = self.keys.appending(lease, seq, events, blobs);
        appended(if is_bulky { self.pool.run(&script).await? } else { self.pipelined.run(&script).await? }, seq)
    }

    async fn append_durably(&self, lease: &Lease, seq: u64, events: &[String], blobs: &[Blob]) -> Result<()> {
        appended(self.durable.run(&self.keys.appending(lease, seq, events, blobs)).await?, seq)
    }

    async fn events(&self, thread: &ThreadId, from: u64) -> Result<Vec<String>> {
        let mut range = cmd("XRANGE");
        range.arg(self.keys.key("events", thread)).arg(format!("0-{}", from.saturating_add(1))).arg("+");
        let entries: Vec<StreamEntry> = self.pipelined.query(&range).await?;
        // Damaged text is left for its reader to refuse.
        let text =
            |bytes| String::from_utf8(bytes).unwrap_or_else(|bad| String::from_utf8_lossy(bad.as_bytes()).into());
        Ok(entries.into_iter().map(|(_, (_, event))| text(event)).collect())
    }

    async fn share(&self, batch: &BatchId, blobs: &[Blob]) -> Result<bool> {
        if blobs.is_empty() {
            return Ok(true);
        }
        let mut put = cmd("HSET");
        put.arg(self.keys.key("blobs", batch_owner(batch.as_str())));
        for blob in blobs {
            put.arg(blob.id.as_str()).arg(blob.bytes.as_slice());
        }
        self.pool.query::<u64>(&put).await.map(|_| true)
    }

    async fn blob(&self, thread: &ThreadId, id: &BlobId) -> Result<Option<Vec<u8>>> {
        for owner in [thread.to_string()].into_iter().chain(thread.batch().map(|batch| batch_owner(batch.as_str()))) {
            if let Some(bytes) =
                self.pool.query(cmd("HGET").arg(self.keys.key("blobs", owner)).arg(id.as_str())).await?
            {
                return Ok(Some(bytes));
            }
        }
        Ok(None)
    }

    async fn thread(&self, thread: &ThreadId) -> Result<Option<ThreadInfo>> {
        let (has_events, has_job, holder): (bool, bool, Option<String>) =
            self.pipelined.run(self.keys.call(&scripts::THREAD).arg(thread.as_str())).await?;
        Ok((has_events || has_job || holder.is_some())
            .then(|| ThreadInfo { has_job, holder: holder.map(WorkerId::new) }))
    }

    async fn request_stop(&self, thread: &ThreadId) -> Result<()> {
        self.pipelined.run(self.keys.call(&scripts::REQUEST_STOP).arg(thread.as_str())).await
    }

    async fn pause(&self, thread: &ThreadId) -> Result<bool> {
        self.pipelined.run(self.keys.call(&scripts::PAUSE).arg(thread.as_str())).await
    }

    async fn unpause(&self, thread: &ThreadId) -> Result<()> {
        self.pipelined.run(self.keys.call(&scripts::UNPAUSE).arg(thread.as_str())).await
    }

    async fn paused(&self) -> Result<Vec<ThreadId>> {
        let names: Vec<String> = self.pipelined.query(cmd("SMEMBERS").arg(self.keys.named("paused"))).await?;
        Ok(names.iter().filter_map(|name| name.parse().ok()).collect())
    }

    async fn announce(&self, worker: &LiveWorker, ttl: Duration) -> Result<bool> {
        let mut script = self.keys.call(&scripts::WORKERS);
        script.arg("announce").arg(worker.id.as_str()).arg(encode(worker)).arg(millis(ttl));
        self.pipelined.run(&script).await
    }

    async fn request_drain(&self, worker: &WorkerId) -> Result<bool> {
        self.pipelined.run(self.keys.call(&scripts::WORKERS).arg("drain").arg(worker.as_str())).await
    }

    async fn workers(&self) -> Result<Vec<LiveWorker>> {
        let stored: Vec<String> = self.pipelined.run(self.keys.call(&scripts::WORKERS).arg("list")).await?;
        stored.iter().map(|stored| read("a worker's announcement", stored)).collect()
    }

    async fn charge(&self, account: &str, id: &str, usage: Usage) -> Result<Usage> {
        let mut script = self.keys.call(&scripts::CHARGE);
        script.arg(account).arg(id).arg(&[usage.calls, usage.input_tokens, usage.output_tokens, usage.micro_usd]);
        let (calls, input_tokens, output_tokens, micro_usd) = self.pipelined.run(&script).await?;
        Ok(Usage { calls, input_tokens, output_tokens, micro_usd })
    }

    fn changes(&self) -> watch::Receiver<()> {
        follow(self.pool.clone(), self.keys.named("changes"))
    }

    async fn warnings(&self) -> Result<Vec<String>> {
        let (info, role) =
            (self.pipelined.query(&cmd("INFO")).await, self.pipelined.query::<redis::Value>(&cmd("ROLE")).await);
        let info = match info {
            Err(StoreError::Failed(_)) => None,
            info => Some(Info::new(info?)),
        };
        let mut warnings = match &info {
            None => vec!["this user may not run INFO, so Redis's settings and room are unknown".to_owned()],
            Some(info) => info.warnings(),
        };
        if role.is_err() && info.and_then(|info| info.replicas()).is_none() {
            warnings.push(REPLICAS_UNKNOWN.to_owned());
        }
        Ok(warnings)
    }
}
