//! What is known of the latest steps. It stays in memory, whole, until a failure or the mode calls for it.

use std::collections::VecDeque;

use troupe_browser::Activity;
use troupe_protocol::{ConsoleLine, StepTrace, TracedRequest, printable_but};

use crate::Secrets;

const MOST_STEPS: usize = 50;
const MOST_SENT_BY_STEP: usize = 100;
const URL_LENGTH: usize = 1_000;
const LINE_LENGTH: usize = 2_000;

#[derive(Default)]
pub(crate) struct StepLogs(VecDeque<StepLog>);

#[derive(Default)]
struct StepLog {
    /// The position of its message.
    seq: u64,
    /// Without its requests. Its console may hold secrets.
    trace: StepTrace,
    /// By the browser's key, if they have one.
    requests: Vec<(String, TracedRequest)>,
    /// It is as it was last stored.
    is_stored: bool,
}

impl StepLogs {
    fn log_of(&mut self, seq: u64) -> &mut StepLog {
        if self.0.back().is_none_or(|last| last.seq != seq) {
            self.0.drain(..self.0.len().saturating_sub(MOST_STEPS - 1));
            self.0.push_back(StepLog { seq, ..StepLog::default() });
        }
        let last = self.0.len() - 1;
        &mut self.0[last]
    }

    /// `seq` is the latest step's.
    pub(crate) fn of(&mut self, seq: u64) -> &mut StepTrace {
        let log = self.log_of(seq);
        log.is_stored = false;
        &mut log.trace
    }

    /// A request that began in an earlier step stays with that step.
    pub(crate) fn add_activity(&mut self, seq: u64, activity: Activity) {
        for (key, request) in activity.requests {
            let place_in = |log: &StepLog| log.requests.iter().position(|(own, _)| *own == key);
            let is_open = |log: &StepLog| log.requests.iter().any(|(_, own)| own.duration_ms.is_none());
            let mut open = self.0.iter().enumerate().filter(|(_, log)| is_open(log));
            match open.find_map(|(step, log)| Some((step, place_in(log)?))) {
                Some((step, place)) => (self.0[step].requests[place].1, self.0[step].is_stored) = (request, false),
                None => self.log_of(seq).requests.push((key, request)),
            }
        }
        let trace = self.of(seq);
        trace.console.extend(activity.console);
        let past = [(activity.requests_left_out, "Requests"), (activity.lines_left_out, "Console lines")];
        let past = past.into_iter().filter(|(count, _)| *count > 0);
        trace.left_out.extend(past.map(|(count, what)| format!("{what} past the limit: {count}.")));
    }

    /// Those that the step itself sent. Of one that polled, the latest.
    pub(crate) fn add_sent(&mut self, seq: u64, mut sent: Vec<TracedRequest>) {
        let past = sent.len().saturating_sub(MOST_SENT_BY_STEP);
        self.of(seq).left_out.extend((past > 0).then(|| format!("Requests past the limit: {past}.")));
        self.log_of(seq).requests.extend(sent.drain(past..).map(|request| (String::new(), request)));
    }

    /// Without secrets, those that are new or have changed since this was last asked.
    pub(crate) fn take_changed(&mut self, secrets: &Secrets) -> Vec<(u64, StepTrace)> {
        let changed = self.0.iter_mut().filter(|log| !log.is_stored).map(|log| {
            log.is_stored = true;
            (log.seq, log.scrubbed(secrets))
        });
        changed.filter(|(_, trace)| *trace != StepTrace::default()).collect()
    }
}

impl StepLog {
    fn scrubbed(&self, secrets: &Secrets) -> StepTrace {
        let clip = |text: &str, length| printable_but(&secrets.clip(text, length), &['\n', '\t']);
        let mut trace = self.trace.clone();
        trace.requests = self.requests.iter().map(|(_, request)| request.clone()).collect();
        trace.requests.sort_by_key(|request| request.at);
        for TracedRequest { method, url, failure, .. } in &mut trace.requests {
            [method, url].into_iter().chain(failure).for_each(|text| *text = clip(text, URL_LENGTH));
        }
        trace.console.iter_mut().for_each(|ConsoleLine { text, .. }| *text = clip(text, LINE_LENGTH));
        trace
    }
}
