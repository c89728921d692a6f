//! When a trace is taken and stored. Nothing that goes wrong here ends a step: the trace says what it lacks.

use std::time::Duration;

use troupe_browser::Session;
use troupe_protocol::{
    BatchId, BlobId, BrowserAction, NodePlace, Screenshots, StepEnded, TraceLink, TraceMode, Verdict,
};
use troupe_store::Job;

use super::holder::Holder;
use super::page_slot::PageSlot;
use crate::trace::{Parts, Snapshots, StepLogs};

/// Past this, only the page at a failure is kept.
const MOST_THREAD_BYTES: u64 = 50 << 20;
/// By the wall clock, since the test's own stands still meanwhile.
const LONGEST_SNAPSHOT: Duration = Duration::from_secs(10);
/// For a page that is known to hang.
const LONGEST_DOUBTFUL_SNAPSHOT: Duration = Duration::from_secs(1);
const LONGEST_SHARING: Duration = Duration::from_secs(10);
/// For a target that the last action has yet to bring. It is also at most a tenth of the step's time-out.
const LONGEST_WAIT_FOR_TARGET: Duration = Duration::from_millis(500);

pub(super) struct Tracer {
    holder: Holder,
    is_retry: bool,
    /// That it is an attempt of, and shares its assets with.
    batch: Option<BatchId>,
    steps: StepLogs,
    snapshots: Snapshots,
    parts: Parts,
    /// The last step that had its page taken before it.
    begun: Option<u64>,
    /// The page after the last step.
    latest: Option<BlobId>,
    has_timed_out: bool,
}

type Taken = Result<(BlobId, Option<NodePlace>), String>;

impl Tracer {
    pub(super) fn new(holder: Holder, job: Option<&Job>) -> Self {
        Self {
            holder,
            is_retry: job.is_some_and(|job| job.retries > 0),
            batch: job.map(|job| job.queue.batch.clone()),
            steps: StepLogs::default(),
            snapshots: Snapshots::default(),
            parts: Parts::default(),
            begun: None,
            latest: None,
            has_timed_out: false,
        }
    }

    /// By default, nothing is kept of a failure that an audit brings about, or that an author is looking at.
    fn mode(&self) -> TraceMode {
        let is_attended = self.holder.journal().attendance().is_present();
        let thread = self.holder.journal().state();
        match thread.extras().trace {
            TraceMode::Retry if is_attended || thread.extras().sabotage.is_some() => TraceMode::Off,
            mode => mode,
        }
    }

    fn takes_every_step(&self) -> bool {
        let mode = self.mode();
        mode == TraceMode::On || (mode == TraceMode::Retry && self.is_retry)
    }

    fn current_step(&self) -> Option<u64> {
        self.holder.journal().state().current_step().map(|step| step.seq)
    }

    /// The page has just failed to answer, and gets little time for the next snapshot.
    pub(super) fn doubt_page(&mut self) {
        self.has_timed_out = true;
    }

    /// `action` is filled in, and about to go to the page.
    pub(super) async fn before_action(&mut self, session: &Session, action: &BrowserAction) {
        let Some(seq) = self.current_step().filter(|seq| self.takes_every_step() && self.begun != Some(*seq)) else {
            return;
        };
        self.begun = Some(seq);
        if let Some(latest) = self.latest.clone().filter(|_| action.navigates()) {
            self.steps.of(seq).before = Some(latest);
            return;
        } else if session.trace().is_blank() {
            return;
        }
        let mut taken = self.take(session, Some(action), false).await;
        if action.target().is_some() && matches!(taken, Ok((_, None))) {
            let patience = LONGEST_WAIT_FOR_TARGET.min(self.holder.step_timeout() / 10);
            // Not `let_settle`, after which the step itself would wait no more.
            let quiet = tokio::time::timeout(patience, session.quiet(Duration::ZERO, patience));
            let _ = self.holder.clock().paused(quiet).await;
            taken = self.take(session, Some(action), false).await;
        }
        let trace = self.steps.of(seq);
        match taken {
            Ok((snapshot, target)) => (trace.before, trace.target) = (Some(snapshot), target),
            Err(why) => trace.left_out.push(format!("The page before the step is missing: {why}.")),
        }
    }

    /// To be called just before `ended` is recorded, which will then name the trace.
    pub(super) async fn end_step(&mut self, pages: &mut PageSlot, ended: &StepEnded) {
        if let Some(seq) = self.current_step() {
            self.conclude(seq, pages, matches!(ended.verdict, Verdict::Failed | Verdict::Error)).await;
        }
    }

    /// To be called just before a verdict is recorded. A test can fail though each step passed, as for an unused mock.
    pub(super) async fn end_test(&mut self, pages: &mut PageSlot, verdict: Verdict) {
        let last = {
            let thread = self.holder.journal().state();
            let has_culprit = thread.open_steps().iter().any(|step| step.went_wrong());
            thread.begun_steps().last().map(|step| step.seq).filter(|_| verdict == Verdict::Failed && !has_culprit)
        };
        if let Some(seq) = last {
            self.conclude(seq, pages, true).await;
        }
    }

    async fn conclude(&mut self, seq: u64, pages: &mut PageSlot, is_failure: bool) {
        if self.mode() == TraceMode::Off {
            pages.take_sent();
            return;
        }
        let is_kept = is_failure || self.takes_every_step();
        if is_kept {
            Box::pin(self.take_after(seq, pages, is_failure)).await;
        }
        self.steps.add_sent(seq, pages.take_sent());
        pages.each_live().for_each(|page| self.steps.add_activity(seq, page.session().trace().take_activity()));
        if is_kept {
            self.store().await;
        }
    }

    async fn take_after(&mut self, seq: u64, pages: &mut PageSlot, is_failure: bool) {
        if self.takes_every_step() && self.begun != Some(seq) {
            self.steps.of(seq).before = self.latest.clone();
        }
        self.latest = None;
        let Some(page) = pages.live().filter(|page| !page.session().trace().is_blank()) else { return };
        let last_action = self
            .holder
            .journal()
            .state()
            .current_step()
            .and_then(|step| step.acts().next_back()?.action.in_browser().filter(|_| is_failure));
        let action = last_action.and_then(|action| self.holder.fill(&action).ok());
        let taken = self.take(page.session(), action.as_ref(), is_failure).await;
        let trace = self.steps.of(seq);
        match taken {
            Ok((snapshot, target)) => (trace.after, trace.target_after) = (Some(snapshot), target),
            Err(why) => trace.left_out.push(format!("The page after the step is missing: {why}.")),
        }
        self.latest = trace.after.clone();
    }

    async fn take(&mut self, session: &Session, action: Option<&BrowserAction>, is_failure: bool) -> Taken {
        let (holder, secrets) = (self.holder.clone(), self.holder.secrets().clone());
        if !is_failure && holder.journal().state().trace_bytes() > MOST_THREAD_BYTES {
            return Err(format!("the thread's trace is over its limit of {} MB", MOST_THREAD_BYTES >> 20));
        }
        let keeps_pixels = holder.journal().state().settings.screenshots != Screenshots::Off;
        let is_doubtful = self.has_timed_out || session.is_stuck();
        let reader = session.trace().thorough(is_failure && !is_doubtful).with_drawn_order(!secrets.is_empty());
        let limit = if is_doubtful { LONGEST_DOUBTFUL_SNAPSHOT } else { LONGEST_SNAPSHOT };
        let work = async {
            match reader.read(action).await {
                Ok(Some(reading)) => {
                    let adding = self.snapshots.add((&reader, &reading), &secrets, keeps_pixels, &mut self.parts);
                    Ok((adding.await, reading.target))
                }
                Ok(None) => Err("a dialog was open, or it did not respond".to_owned()),
                Err(error) => Err(secrets.clip(&error.to_string(), 300)),
            }
        };
        let taken = holder.clock().paused(tokio::time::timeout(limit, Box::pin(work))).await;
        self.has_timed_out = taken.is_err();
        taken.unwrap_or_else(|_| Err(format!("it was not read within {limit:?}")))
    }

    /// Everything but the batch's assets goes to the store with the next append.
    async fn store(&mut self) {
        let (holder, assets) = (self.holder.clone(), self.parts.unlinked_assets());
        let is_shared = match self.batch.as_ref().filter(|_| !assets.is_empty()) {
            Some(batch) => {
                let sharing = tokio::time::timeout(LONGEST_SHARING, holder.host().store.share(batch, &assets));
                matches!(holder.clock().paused(sharing).await, Ok(Ok(true)))
            }
            None => false,
        };
        let (journal, mut link) = (holder.journal(), TraceLink::default());
        for (blob, is_asset) in self.parts.take_unlinked() {
            link.bytes += blob.bytes.len() as u64;
            link.parts.push(if is_asset && is_shared { blob.id } else { journal.attach(blob.bytes) });
        }
        for (seq, trace) in self.steps.take_changed(holder.secrets()) {
            let packed = trace.pack();
            link.bytes += packed.len() as u64;
            link.steps.push((seq, journal.attach(packed)));
        }
        if link != TraceLink::default() {
            journal.link_trace(link);
        }
    }
}
