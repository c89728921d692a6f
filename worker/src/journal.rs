//! A holder's copy of its log. Events are folded as they are recorded, and go to the store when something is about
//! to happen that must not happen unlogged.

use std::collections::HashSet;
use std::sync::Arc;

use parking_lot::{MappedMutexGuard, Mutex, MutexGuard};
use troupe_browser::Clock;
use troupe_protocol::{
    BlobId, Details, Ending, Event, EventBody, Message, Observation, Record, Status, StepEnded, StepSpec, ThreadId,
    Timestamp, TraceLink, Write, encode,
};
use troupe_store::{Blob, Lease, Store, StoreError, retry_while_unavailable};

use crate::thread::Thread;
use crate::{Attendance, ConversationError, Secrets};

pub(crate) struct Journal {
    pub(crate) lease: Lease,
    store: Arc<dyn Store>,
    secrets: Secrets,
    clock: Clock,
    log: Mutex<Log>,
    attendance: Mutex<Attendance>,
    /// One append at a time.
    sending: tokio::sync::Mutex<()>,
}

#[derive(Default)]
struct Log {
    events: Vec<Event>,
    state: Thread,
    /// The last of `events`, encoded.
    unsent: Vec<String>,
    unsent_blobs: Vec<Blob>,
    attached: HashSet<BlobId>,
    /// For the next `step_ended` or `verdict`.
    trace: Option<TraceLink>,
}

/// The whole log, or why it cannot be resumed.
pub(crate) async fn read_log(store: &dyn Store, thread: &ThreadId) -> Result<Vec<Record>, ConversationError> {
    let stored = retry_while_unavailable(|| store.events(thread, 0)).await?;
    Record::decode_log(&stored).map_err(|cause| ConversationError::Log { thread: thread.clone(), cause })
}

impl Journal {
    /// `records` are those already stored.
    pub(crate) fn new(host: &crate::Host, lease: Lease, clock: Clock, records: Vec<Record>) -> Self {
        let state = Thread::fold(&records);
        let log = Log { state, events: records.into_iter().map(|record| record.event).collect(), ..Log::default() };
        let (store, secrets) = (host.store.clone(), host.secrets.clone());
        Self {
            lease,
            store,
            secrets,
            clock,
            log: Mutex::new(log),
            attendance: Mutex::default(),
            sending: Default::default(),
        }
    }

    pub(crate) fn attendance(&self) -> Attendance {
        *self.attendance.lock()
    }

    pub(crate) fn attend(&self, attendance: Attendance) {
        *self.attendance.lock() = attendance;
    }

    /// Not to be kept while recording or waiting.
    pub(crate) fn state(&self) -> MappedMutexGuard<'_, Thread> {
        MutexGuard::map(self.log.lock(), |log| &mut log.state)
    }

    pub(crate) fn events(&self) -> MappedMutexGuard<'_, Vec<Event>> {
        MutexGuard::map(self.log.lock(), |log| &mut log.events)
    }

    /// For what needs the events as well as their fold.
    pub(crate) fn read<T>(&self, read: impl FnOnce(&Thread, &[Event]) -> T) -> T {
        let log = self.log.lock();
        read(&log.state, &log.events)
    }

    /// Events that are recorded together are stored together.
    pub(crate) fn record(&self, bodies: impl IntoIterator<Item = EventBody>) {
        let mut log = self.log.lock();
        bodies.into_iter().for_each(|body| log.record(body));
    }

    pub(crate) fn record_with(&self, body: EventBody, details: Details) {
        self.log.lock().record_with(body, details);
    }

    /// Records a step that a user sent, with what it means.
    pub(crate) fn record_message(&self, text: &str) {
        let step = StepSpec { text: self.secrets.scrub_authored(text), ..StepSpec::default() };
        let details = Details::of_readings(vec![troupe_language::steps::read(&step)]);
        self.record_with(EventBody::Message(Message { text: step.text, step: None }), details);
    }

    /// Records what came of an action, together with the event that `follows` from it.
    pub(crate) fn record_observation(&self, observation: Observation, details: Details, follows: Option<EventBody>) {
        let mut log = self.log.lock();
        log.observe(observation, details);
        follows.into_iter().for_each(|body| log.record(body));
    }

    /// Ends the step in progress, if any, and gives its action the observation that it is owed.
    pub(crate) fn end_step(&self, mut ended: StepEnded, (observation, details): (Observation, Details)) {
        ended.reason = ended.reason.map(|reason| self.secrets.scrub(&reason));
        let mut log = self.log.lock();
        if let Some(action) = log.state.pending_act().map(|act| act.seq) {
            let content = ended.reason.clone().unwrap_or_default();
            log.observe(Observation { action, success: false, content, ..observation }, details);
        }
        if log.state.current_step().is_some() {
            log.record(EventBody::StepEnded(ended));
        }
    }

    /// Ends the step in progress and the thread with it, with no teardown.
    pub(crate) fn cut_short(&self, ended: StepEnded) {
        let reason = ended.reason.as_ref().map(|reason| self.secrets.scrub(reason));
        let ending = Ending { verdict: ended.verdict, reason, restart: ended.restart };
        self.end_step(ended, Default::default());
        self.record([EventBody::Verdict(ending)]);
    }

    /// Stores the event of a write by this user, unless the thread's test is over and nobody has taken over its page.
    /// Returns whether the write may be sent.
    pub(crate) async fn store_write_of(&self, user: &str, method: &str, url: String, is_routine: bool) -> bool {
        {
            let mut log = self.log.lock();
            if log.state.test().is_some() && log.state.status != Status::Running && !self.attendance().is_present() {
                return false;
            }
            let action = log.state.last_page_action_of(user).map(|act| act.seq).filter(|_| !is_routine);
            log.record(EventBody::Write(Write { action, method: method.to_owned(), url }));
        }
        self.flush().await.is_ok()
    }

    /// It is stored with the next append.
    pub(crate) fn attach(&self, bytes: Vec<u8>) -> BlobId {
        let blob = Blob::new(bytes);
        let (id, mut log) = (blob.id.clone(), self.log.lock());
        if log.attached.insert(id.clone()) {
            log.unsent_blobs.push(blob);
        }
        id
    }

    /// It goes into the next `step_ended` or `verdict`.
    pub(crate) fn link_trace(&self, link: TraceLink) {
        self.log.lock().trace = Some(link);
    }

    pub(crate) async fn blob(&self, id: &BlobId) -> Result<Option<Vec<u8>>, StoreError> {
        self.flush().await?;
        self.clock.paused(retry_while_unavailable(|| self.store.blob(&self.lease.thread, id))).await
    }

    /// Stores what has been recorded. If it is dropped half way, the next call sends the same events again.
    pub(crate) async fn flush(&self) -> Result<(), StoreError> {
        let send = async {
            let _turn = self.sending.lock().await;
            let (seq, events, blobs, has_write) = {
                let log = self.log.lock();
                let stored = log.events.len() - log.unsent.len();
                let has_write = log.events[stored..].iter().any(|event| matches!(event.body, EventBody::Write(_)));
                (stored as u64, log.unsent.clone(), log.unsent_blobs.clone(), has_write)
            };
            if !events.is_empty() {
                let append = || match has_write {
                    true => self.store.append_durably(&self.lease, seq, &events, &blobs),
                    false => self.store.append(&self.lease, seq, &events, &blobs),
                };
                retry_while_unavailable(append).await?;
                let mut log = self.log.lock();
                log.unsent.drain(..events.len());
                log.unsent_blobs.drain(..blobs.len());
            }
            Ok(())
        };
        self.clock.paused(send).await
    }
}

impl Log {
    fn record(&mut self, body: EventBody) {
        self.record_with(body, Details::default());
    }

    fn record_with(&mut self, body: EventBody, mut details: Details) {
        if matches!(body, EventBody::StepEnded(_) | EventBody::Verdict(_)) {
            details.trace = self.trace.take();
        }
        let record = Record::new(Event { seq: self.state.len, at: Timestamp::now(), body }, details);
        self.state.apply(&record);
        self.unsent.push(encode(&record));
        self.events.push(record.event);
    }

    fn observe(&mut self, observation: Observation, mut details: Details) {
        if !observation.history.is_empty() || details != Details::default() {
            details.facts.get_or_insert_default();
        }
        self.record_with(EventBody::Observation(Box::new(observation)), details);
    }
}
