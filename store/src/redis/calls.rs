//! The names of keys, the arguments of the Lua scripts, and the meaning of their answers.

use std::collections::HashMap;
use std::time::Duration;

use redis::{Script, ScriptInvocation};
use serde_json::Value;
use troupe_protocol::{BatchStatus, LeaseToken, encode};

use super::scripts;
use crate::contract::BROKEN_HOOKS;
use crate::error::{read, thread_id};
use crate::job::PORTION;
use crate::{Blob, Claim, Job, Lease, StoreError};

type Result<T> = std::result::Result<T, StoreError>;
/// What `grant` and its refusals return: the kind of answer, the thread, and values that depend on the kind.
pub(super) type Grant = (String, String, String, i64, bool);

/// The keys of one namespace.
pub(super) struct Keyspace {
    prefix: String,
}

impl Keyspace {
    pub(super) fn new(namespace: Option<String>) -> Self {
        let namespace = namespace.map(|name| format!(":{name}")).unwrap_or_default();
        // The number is the version of the keys' layout.
        Self { prefix: format!("{{troupe{namespace}}}:1:") }
    }

    /// A key of which the namespace has only one.
    pub(super) fn named(&self, name: &str) -> String {
        format!("{}{name}", self.prefix)
    }

    pub(super) fn key(&self, kind: &str, id: impl std::fmt::Display) -> String {
        format!("{}{kind}:{id}", self.prefix)
    }

    pub(super) fn call(&self, script: &'static Script) -> ScriptInvocation<'static> {
        script.key(&self.prefix)
    }

    /// A call that the script refuses if the lease is stale.
    pub(super) fn fenced(&self, script: &'static Script, lease: &Lease) -> ScriptInvocation<'static> {
        let mut script = self.call(script);
        script.arg(lease.thread.as_str()).arg(lease.token.as_str());
        script
    }

    pub(super) fn appending(
        &self,
        lease: &Lease,
        seq: u64,
        events: &[String],
        blobs: &[Blob],
    ) -> ScriptInvocation<'static> {
        let mut script = self.fenced(&scripts::APPEND, lease);
        push_blobs(script.arg(seq).arg(events.len()).arg(events), blobs);
        script
    }
}

pub(super) fn millis(ttl: Duration) -> u64 {
    ttl.as_millis() as u64
}

/// What `append.lua` means by its answer.
pub(super) fn appended(answer: i64, seq: u64) -> Result<()> {
    match answer {
        -1 => Ok(()),
        -2 => Err(StoreError::LeaseLost),
        found => Err(StoreError::Conflict { expected: seq, found: found.unsigned_abs() }),
    }
}

/// In the order that `add_job` reads.
pub(super) fn job_fields(job: &Job) -> [String; 8] {
    let gate = |gate: Option<u32>| gate.map(|gate| gate.to_string()).unwrap_or_default();
    [
        job.thread.to_string(),
        encode(job),
        job.queue.batch.to_string(),
        job.queue.to_string(),
        job.rank.to_string(),
        Value::from(job.unit.test.locks.clone()).to_string(),
        gate(job.gate),
        gate(job.opens),
    ]
}

/// The last arguments of `submit.lua`: how many jobs each queue gets, and then the jobs, in portions.
pub(super) fn push_jobs(script: &mut ScriptInvocation<'_>, jobs: &[Job]) {
    let mut counts = HashMap::<String, usize>::new();
    jobs.iter().for_each(|job| *counts.entry(job.queue.to_string()).or_default() += 1);
    script.arg(counts.len());
    for (queue, count) in counts {
        script.arg(queue).arg(count);
    }
    for portion in jobs.chunks(PORTION) {
        script.arg(portion.iter().flat_map(job_fields).collect::<Value>().to_string());
    }
}

pub(super) fn push_blobs(script: &mut ScriptInvocation<'_>, blobs: &[Blob]) {
    for blob in blobs {
        script.arg(blob.id.as_str()).arg(blob.bytes.as_slice());
    }
}

pub(super) fn granted((_, thread, job, taken_over, cancelled): Grant, token: LeaseToken) -> Result<Claim> {
    let thread = thread_id(&thread)?;
    let job = (!job.is_empty()).then(|| read(&format!("the job of thread {thread}"), &job)).transpose()?;
    Ok(Claim { lease: Lease { thread, token }, job, taken_over: taken_over == 1, cancelled })
}

/// None without a head. Where Redis has evicted a status, the next attempt that ends leaves bare counts in its place.
pub(super) fn status_from(fields: &HashMap<String, String>) -> Option<Result<BatchStatus>> {
    let count = |field: &str| fields.get(field).and_then(|count| count.parse().ok()).unwrap_or(0);
    let head = read("a batch's head", fields.get("head")?);
    let (finished, cancelled) = (count("finished"), count("cancel") > 0);
    let status = head.map(|head| BatchStatus::new(head, finished, cancelled, |verdict| count(&verdict.to_string())));
    Some(status.map(|status| status.with_broken_hooks(count(BROKEN_HOOKS))))
}
