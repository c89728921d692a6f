//! The [`Store`] calls as SQL transactions.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::Duration;

use async_trait::async_trait;
use tokio::sync::watch;
use troupe_protocol::{
    AttemptResult, BatchId, BatchSpec, BatchStatus, BlobId, PastRun, ThreadId, Usage, WorkerId, encode,
};

use super::database::Database;
use super::postgres::Postgres;
use super::sqlite::Sqlite;
use super::transaction::{Access, Result, Sql};
use super::values::params;
use super::{batches, leases, log, pauses};
use crate::address::Address;
use crate::error::read;
use crate::job::{PORTION, batch_owner};
use crate::{Acquired, Backlog, Blob, Claim, Job, Lease, LiveWorker, Queue, Renewal, Sequel, Store, ThreadInfo};

pub(crate) struct SqlStore {
    database: Database,
    own_changes: watch::Sender<()>,
}

impl SqlStore {
    pub(crate) async fn sqlite(path: PathBuf) -> Result<Self> {
        Self::on(Database::Sqlite(Sqlite::open(path).await?)).await
    }

    pub(crate) async fn postgres(address: Address) -> Result<Self> {
        Self::on(Database::Postgres(Postgres::at(address)?.into())).await
    }

    async fn on(database: Database) -> Result<Self> {
        Ok(Self { database: database.migrated().await?, own_changes: watch::Sender::new(()) })
    }

    /// A write that idle workers and waiting commands should hear of.
    async fn change(&self, access: Access, work: impl FnOnce(&Sql<'_>) -> Result<()> + Send + 'static) -> Result<()> {
        self.database.transact(access, |sql| work(sql).and_then(|()| sql.announce_change())).await?;
        self.own_changes.send_replace(());
        Ok(())
    }
}

#[async_trait]
impl Store for SqlStore {
    async fn submit(&self, batch: &BatchSpec, jobs: &[Job], blobs: &[Blob]) -> Result<()> {
        let (batch, jobs, blobs) = (batch.clone(), jobs.to_vec(), blobs.to_vec());
        self.change(Access::Rows, move |sql| batches::submit(sql, &batch, &jobs, &blobs)).await
    }

    async fn status(&self, id: &BatchId) -> Result<Option<BatchStatus>> {
        let id = id.to_string();
        self.database.read(move |sql| batches::status(sql, &id)).await
    }

    async fn batches(&self, after: Option<&BatchId>, limit: usize) -> Result<Vec<BatchStatus>> {
        let after = after.map(BatchId::to_string);
        self.database.read(move |sql| batches::page(sql, after.as_deref(), limit)).await
    }

    async fn cancel(&self, id: &BatchId) -> Result<()> {
        let id = id.to_string();
        self.change(Access::Exclusive, move |sql| batches::cancel(sql, &id)).await
    }

    async fn history(&self, keys: &[String], limit: usize) -> Result<Vec<Vec<PastRun>>> {
        let mut histories = Vec::new();
        for portion in keys.chunks(PORTION) {
            let portion = portion.to_vec();
            let look_up = move |sql: &Sql<'_>| {
                portion.iter().map(|key| batches::history(sql, key, limit)).collect::<Result<Vec<_>>>()
            };
            histories.extend(self.database.read(look_up).await?);
        }
        Ok(histories)
    }

    async fn forget_batch(&self, id: &BatchId, history_keys: &[String]) -> Result<bool> {
        // The batch goes last, so that a call which is cut short will be made again.
        for portion in history_keys.chunks(PORTION) {
            let (id, portion) = (id.to_string(), portion.to_vec());
            if !self.database.write(move |sql| batches::forget(sql, &id, &portion)).await? {
                return Ok(false);
            }
            self.database.give_way().await;
        }
        let id = id.to_string();
        self.database.write(move |sql| batches::forget(sql, &id, &[])).await
    }

    async fn forget_thread(&self, thread: &ThreadId, length: u64) -> Result<bool> {
        let thread = thread.to_string();
        self.database.write(move |sql| log::forget(sql, &thread, length)).await
    }

    async fn named_threads(&self) -> Result<Vec<ThreadId>> {
        let names = self.database.read(|sql| sql.texts("SELECT thread FROM named_threads", params![])).await?;
        Ok(names.iter().filter_map(|name| name.parse().ok()).collect())
    }

    async fn backlog(&self) -> Result<Vec<Backlog>> {
        self.database.read(leases::backlog).await
    }

    async fn enqueue(&self, lease: &Lease, queue: &Queue, rank: i64) -> Result<()> {
        let (lease, place) = (lease.clone(), (queue.to_string(), rank));
        self.change(Access::Exclusive, move |sql| leases::requeue(sql, &lease, Some(place))).await
    }

    async fn dequeue(&self, lease: &Lease) -> Result<()> {
        let lease = lease.clone();
        self.change(Access::Exclusive, move |sql| leases::requeue(sql, &lease, None)).await
    }

    async fn batch(&self, id: &BatchId) -> Result<Option<BatchSpec>> {
        let key = id.to_string();
        let mut stored =
            self.database.read(move |sql| sql.texts("SELECT spec FROM specs WHERE batch = ?", params![key])).await?;
        stored.pop().map(|stored| read(&format!("batch {id}"), &stored)).transpose()
    }

    async fn attempts(&self, id: &BatchId, skip: usize) -> Result<Vec<AttemptResult>> {
        let id = id.to_string();
        let select = "SELECT result FROM attempts WHERE batch = ? ORDER BY id LIMIT ? OFFSET ?";
        let stored = self.database.read(move |sql| sql.texts(select, params![id, i64::MAX, skip as i64])).await?;
        stored.iter().map(|stored| read("an attempt's result", stored)).collect()
    }

    async fn queues(&self) -> Result<Vec<Queue>> {
        let select = format!("{} SELECT name FROM names WHERE name IS NOT NULL", pauses::QUEUE_NAMES);
        let names = self.database.read(move |sql| sql.texts(&select, params![])).await?;
        Ok(names.iter().filter_map(|name| Queue::parse(name)).collect())
    }

    async fn claim(&self, worker: &WorkerId, queues: &[Queue], ttl: Duration) -> Result<Option<Claim>> {
        loop {
            let (worker, queues) = (worker.clone(), queues.to_vec());
            match self.database.write(move |sql| leases::claim(sql, &worker, &queues, ttl)).await? {
                ControlFlow::Break(claim) => return Ok(claim),
                ControlFlow::Continue(()) => self.database.give_way().await,
            }
        }
    }

    async fn acquire(&self, lease: &Lease, worker: &WorkerId, ttl: Duration) -> Result<Acquired> {
        let (lease, worker) = (lease.clone(), worker.clone());
        self.database.write(move |sql| leases::acquire(sql, lease, &worker, ttl)).await
    }

    async fn renew(&self, held: &[Lease], ttl: Duration) -> Result<Vec<Renewal>> {
        let held = held.to_vec();
        self.database
            .transact(Access::Rows, move |sql| held.iter().map(|lease| leases::renew(sql, lease, ttl)).collect())
            .await
    }

    async fn release(&self, lease: &Lease) -> Result<()> {
        let lease = lease.clone();
        self.change(Access::Exclusive, move |sql| leases::release(sql, &lease).map(drop)).await
    }

    async fn finish(&self, lease: &Lease, attempt: &AttemptResult, sequel: &Sequel) -> Result<()> {
        let (lease, attempt, sequel) = (lease.clone(), attempt.clone(), sequel.clone());
        self.change(Access::Exclusive, move |sql| leases::finish(sql, &lease, &attempt, &sequel)).await
    }

    async fn append(&self, lease: &Lease, seq: u64, events: &[String], blobs: &[Blob]) -> Result<()> {
        let (lease, events, blobs) = (lease.clone(), events.to_vec(), blobs.to_vec());
        self.database.transact(Access::Rows, move |sql| log::append(sql, &lease, seq, &events, &blobs)).await
    }

    async fn events(&self, thread: &ThreadId, from: u64) -> Result<Vec<String>> {
        let thread = thread.clone();
        self.database.read(move |sql| log::events(sql, &thread, from)).await
    }

    async fn share(&self, batch: &BatchId, blobs: &[Blob]) -> Result<bool> {
        let (owner, mut blobs) = (batch_owner(batch.as_str()), blobs.to_vec());
        // In one order, so that two workers with the same blobs cannot each wait for a row of the other's.
        blobs.sort_by(|one, other| one.id.cmp(&other.id));
        self.database.transact(Access::Rows, move |sql| log::add_blobs(sql, &owner, &blobs).map(|()| true)).await
    }

    async fn blob(&self, thread: &ThreadId, id: &BlobId) -> Result<Option<Vec<u8>>> {
        let key = (thread.to_string(), thread.batch().map(|batch| batch_owner(batch.as_str())), id.to_string());
        let select = "SELECT bytes FROM blobs WHERE thread IN (?, ?) AND id = ?";
        let row = self.database.read(move |sql| sql.one(select, params![key.0, key.1, key.2])).await?;
        Ok(row.map(|(bytes,)| bytes))
    }

    async fn thread(&self, thread: &ThreadId) -> Result<Option<ThreadInfo>> {
        let thread = thread.to_string();
        let describe = move |sql: &Sql<'_>| {
            let has_job = sql.exists("SELECT 1 FROM jobs WHERE thread = ? AND queue <> ''", params![&thread])?;
            let holder = "SELECT holder FROM leases WHERE thread = ? AND expires_at > ?";
            let holder = sql.texts(holder, params![thread, sql.now_ms()])?.pop().map(WorkerId::new);
            let known = has_job
                || holder.is_some()
                || sql.exists("SELECT 1 FROM events WHERE thread = ? LIMIT 1", params![&thread])?;
            Ok(known.then_some(ThreadInfo { has_job, holder }))
        };
        self.database.read(describe).await
    }

    async fn request_stop(&self, thread: &ThreadId) -> Result<()> {
        let thread = thread.to_string();
        let flag = "UPDATE leases SET stop = 1 WHERE thread = ? AND token IS NOT NULL";
        self.database.transact(Access::Rows, move |sql| sql.run(flag, params![thread])).await.map(drop)
    }

    async fn pause(&self, thread: &ThreadId) -> Result<bool> {
        let thread = thread.to_string();
        self.database.write(move |sql| pauses::pause(sql, &thread)).await
    }

    async fn unpause(&self, thread: &ThreadId) -> Result<()> {
        let thread = thread.to_string();
        self.change(Access::Exclusive, move |sql| pauses::unpause(sql, &thread)).await
    }

    async fn paused(&self) -> Result<Vec<ThreadId>> {
        Ok(self.database.read(pauses::paused).await?.iter().filter_map(|name| name.parse().ok()).collect())
    }

    async fn announce(&self, worker: &LiveWorker, ttl: Duration) -> Result<bool> {
        let (id, worker) = (worker.id.to_string(), encode(worker));
        let announce = move |sql: &Sql<'_>| {
            let upsert = "INSERT INTO workers (id, worker, expires_at) VALUES (?1, ?2, ?3)
                          ON CONFLICT (id) DO UPDATE SET worker = ?2, expires_at = ?3 RETURNING drain";
            let drain = sql.one(upsert, params![id, worker, sql.expiry(ttl)])? == Some((true,));
            let sweep = "DELETE FROM workers
                         WHERE id IN (SELECT id FROM workers WHERE expires_at <= ? /*pg FOR UPDATE SKIP LOCKED */)";
            sql.run(sweep, params![sql.now_ms()]).map(|_| drain)
        };
        self.database.transact(Access::Rows, announce).await
    }

    async fn request_drain(&self, worker: &WorkerId) -> Result<bool> {
        let (id, flag) = (worker.to_string(), "UPDATE workers SET drain = 1 WHERE id = ? AND expires_at > ?");
        Ok(self.database.transact(Access::Rows, move |sql| sql.run(flag, params![id, sql.now_ms()])).await? == 1)
    }

    async fn workers(&self) -> Result<Vec<LiveWorker>> {
        let live = "SELECT worker FROM workers WHERE expires_at > ?";
        let stored = self.database.read(|sql| sql.texts(live, params![sql.now_ms()])).await?;
        stored.iter().map(|stored| read("a worker's announcement", stored)).collect()
    }

    async fn charge(&self, account: &str, call: &str, usage: Usage) -> Result<Usage> {
        let (account, call) = (account.to_owned(), call.to_owned());
        let [calls, input, output, cost] =
            [usage.calls, usage.input_tokens, usage.output_tokens, usage.micro_usd].map(|n| n as i64);
        let charge = move |sql: &Sql<'_>| {
            sql.run(
                "INSERT INTO charges VALUES (?1, ?2, ?3, ?4, ?5, ?6)
                 ON CONFLICT (account, call) DO UPDATE SET calls = ?3, input_tokens = ?4, output_tokens = ?5, micro_usd = ?6",
                params![account, call, calls, input, output, cost],
            )?;
            let total = "SELECT CAST(SUM(calls) AS BIGINT), CAST(SUM(input_tokens) AS BIGINT), CAST(SUM(output_tokens) AS BIGINT),
                                CAST(SUM(micro_usd) AS BIGINT) FROM charges WHERE account = ?";
            sql.one::<(i64, i64, i64, i64)>(total, params![account])
        };
        let totals: [i64; 4] = self.database.write(charge).await?.unwrap_or_default().into();
        let [calls, input_tokens, output_tokens, micro_usd] = totals.map(i64::unsigned_abs);
        Ok(Usage { calls, input_tokens, output_tokens, micro_usd })
    }

    fn changes(&self) -> watch::Receiver<()> {
        self.database.changes(self.own_changes.subscribe())
    }

    async fn warnings(&self) -> Result<Vec<String>> {
        Ok(Vec::new())
    }
}
