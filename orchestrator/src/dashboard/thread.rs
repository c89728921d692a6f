//! A thread's page, and reading what it needs.

use std::collections::{HashMap, HashSet};

use askama::Template;
use troupe_protocol::{
    AttemptResult, BlobId, ChangedPicture, Details, Event, EventBody, LogError, Reading, Record, Status, TestMark,
    TestSpec, ThreadId, ThreadState, decode, history_key,
};
use troupe_store::StoreError;
use troupe_worker::failed_phrase;

use super::kin::Kin;
use super::lineage::Fork;
use super::links::Links;
use super::motion::Motion;
use super::parts::{Moment, PENDING, millis};
use super::timeline::{StepView, TimelineItem, timeline};
use super::trace::Traces;
use crate::batch::Source;
use crate::report::facts::model_use;
use crate::report::loose::loose_rows_of;
use crate::report::mocks::mock_rows;
use crate::report::phrase::phrase_row;
use crate::report::repeated::repeated_rows;
use crate::report::text::Row;

/// The latest are kept, so that a long conversation's page stays small.
const MOST_OUTLINES: usize = 100;

/// A log as far as it can be read.
#[derive(Default)]
pub(super) struct Log {
    events: Vec<Event>,
    /// Of its test's steps.
    readings: Vec<Reading>,
    stop: Option<LogError>,
    outlines: HashMap<BlobId, String>,
    pub screenshots: HashSet<BlobId>,
    /// Those that did not pass, by the position of their action.
    pictures: HashMap<u64, ChangedPicture>,
    pub traces: Traces,
}

impl Log {
    /// None for an unknown thread.
    pub async fn read(source: &dyn Source, thread: &ThreadId) -> Result<Option<Self>, StoreError> {
        let Some(stored) = source.events(thread).await? else { return Ok(None) };
        let (events, stop) = Event::decode_log(&stored);
        // An imported log could name saved cookies as its screenshot.
        let credentials: HashSet<&BlobId> = events.iter().filter_map(Event::credential_blob).collect();
        let (mut outlines, mut screenshots) = (HashMap::new(), HashSet::new());
        for event in events.iter().rev() {
            for blob in event.open_blobs().into_iter().filter(|blob| !credentials.contains(blob)) {
                match event.body {
                    EventBody::Observation(_) => drop(screenshots.insert(blob.clone())),
                    EventBody::Thought(_) if outlines.len() < MOST_OUTLINES && !outlines.contains_key(blob) => {
                        let bytes = source.blob(thread, blob).await?;
                        outlines.extend(bytes.map(|bytes| (blob.clone(), String::from_utf8_lossy(&bytes).into())));
                    }
                    _ => {}
                }
            }
        }
        let changed = |(event, line): (&Event, &String)| match &event.body {
            EventBody::Observation(seen) if !seen.success => {
                Some((seen.action, decode::<Details>(line).ok()?.picture?))
            }
            _ => None,
        };
        let pictures = events.iter().zip(&stored).filter_map(changed).collect();
        let (readings, traces) = (Record::planned_readings(&stored), Traces::new(&events, &stored));
        Ok(Some(Self { events, readings, stop, outlines, screenshots, pictures, traces }))
    }

    pub fn is_empty(&self) -> bool {
        self.events.is_empty()
    }
}

struct Shot {
    link: String,
    /// The number of the step in which it was taken.
    step: usize,
    is_earlier: bool,
    /// Whose page it shows, in a thread that switches users.
    user: Option<String>,
}

#[derive(Template)]
#[template(path = "thread.html")]
pub(super) struct ThreadPage<'a> {
    links: Links<'a>,
    id: &'a ThreadId,
    log: &'a Log,
    kin: &'a Kin,
    motion: Motion,
    fork: Option<Fork>,
    state: ThreadState,
    steps: Vec<StepView>,
}

impl<'a> ThreadPage<'a> {
    pub fn new(links: Links<'a>, id: &'a ThreadId, log: &'a Log, kin: &'a Kin, motion: Option<Motion>) -> Self {
        let (state, mut steps) = timeline(&log.events);
        // The test's steps come first in both lists.
        for (place, reading) in log.readings.iter().enumerate().filter(|(_, reading)| reading.phrase.is_some()) {
            let Some(view) = steps.get_mut(place) else { break };
            let taken = state.steps.iter().find(|step| step.message.step == Some(place));
            view.marks.insert(0, "phrase");
            view.miss.splice(..0, taken.and_then(|step| failed_phrase(&state, step, reading)).as_ref().map(phrase_row));
        }
        let motion = motion.unwrap_or_default();
        if let Some(current) = steps.iter_mut().find(|step| step.word == PENDING).filter(|_| motion.is_held) {
            current.word = "running".to_owned();
        }
        Self { links, id, log, kin, motion, fork: Fork::of(&log.events), state, steps }
    }

    fn test(&self) -> Option<&TestSpec> {
        self.state.test().or(self.kin.test.as_ref())
    }

    fn name(&self) -> String {
        match (self.test(), &self.fork) {
            (Some(test), Some(_)) => format!("Fork of {}", test.name),
            (Some(test), None) => test.name.clone(),
            (None, _) => format!("Thread {}", self.id),
        }
    }

    fn own_attempt(&self) -> Option<&AttemptResult> {
        self.kin.attempts.iter().find(|attempt| attempt.thread_id == *self.id)
    }

    fn can_pause(&self) -> bool {
        self.motion.is_live() && !self.motion.is_paused && self.motion.word(self.state.status).is_some()
    }

    fn can_resume(&self) -> bool {
        let is_interrupted = self.state.status == Status::Running && !self.motion.is_live();
        (is_interrupted || (self.motion.is_paused && !self.motion.is_held)) && self.log.stop.is_none()
    }

    fn takes_messages(&self) -> bool {
        let amid_test = self.state.unfinished_test().is_some();
        !(amid_test || self.motion.is_live() || self.log.is_empty() || self.log.stop.is_some())
    }

    /// Its verdict, which no later message makes a pass, and then what is happening to it.
    fn words(&self) -> Vec<String> {
        let verdict = self.own_attempt().map(|attempt| attempt.verdict).or(self.state.verdict());
        let now = if self.log.stop.is_some() { Some("unreadable") } else { self.motion.word(self.state.status) };
        verdict.map(|verdict| verdict.to_string()).into_iter().chain(now.map(str::to_owned)).collect()
    }

    /// What bears on the meaning of its verdict.
    fn caveats(&self) -> Vec<Row> {
        let quarantine = self.test().and_then(|test| TestMark::Quarantine.reason_in(&test.tags));
        let is_sabotaged = self.own_attempt().is_some_and(|attempt| attempt.sabotaged);
        let rows = [
            quarantine.map(|reason| ("quarantine", format!("its verdict does not count: {reason}"))),
            is_sabotaged
                .then(|| ("audit", "one of its steps was broken on purpose, so it is meant to fail".to_owned())),
            (!self.log.pictures.is_empty() && !is_sabotaged)
                .then(|| ("picture", "if the new one is right, accept it with `troupe approve`".to_owned())),
        ];
        rows.into_iter().flatten().collect()
    }

    /// Why it ended, where no step says.
    fn reason(&self) -> Option<&str> {
        let recorded = self.own_attempt().and_then(|attempt| Some(attempt.failure.as_ref()?.message.as_str()));
        let reason = recorded.or_else(|| self.state.endings.last()?.reason.as_deref());
        reason.filter(|_| !self.steps.iter().any(|step| step.went_wrong))
    }

    /// By any attempt at its test.
    fn repeated_writes(&self) -> Vec<Row> {
        repeated_rows(&self.kin.attempts)
    }

    fn loose_matches(&self) -> Vec<Row> {
        let of_attempt = |(attempt, test): (_, &TestSpec)| loose_rows_of(attempt, &test.file);
        self.own_attempt().zip(self.test()).map(of_attempt).unwrap_or_default()
    }

    fn mocks(&self) -> Vec<Row> {
        self.own_attempt().map(mock_rows).unwrap_or_default()
    }

    fn began(&self) -> Option<Moment> {
        self.fork.as_ref().map(|fork| fork.at).or(self.log.events.first().map(|event| event.at)).map(Moment::from)
    }

    fn facts(&self) -> Vec<String> {
        let resumers = self.state.resumes.iter().map(|resumed| resumed.worker.as_str());
        let mut workers: Vec<_> =
            self.state.started.iter().map(|first| first.worker.as_str()).chain(resumers).collect();
        workers.dedup();
        let own_ms = self.state.duration_ms.saturating_sub(self.fork.as_ref().map_or(0, |fork| fork.copied_ms));
        let facts = [
            self.test().map(|test| format!("{}:{}", test.file, test.line)),
            (own_ms > 0).then(|| millis(own_ms)),
            (!workers.is_empty()).then(|| format!("on {}", workers.join(", then "))),
            model_use(self.state.usage).map(|usage| format!("model: {usage}")),
        ];
        facts.into_iter().flatten().collect()
    }

    fn history(&self) -> Option<String> {
        self.test().and_then(|test| self.links.history(&history_key(&test.suite, &test.id)))
    }

    fn place(&self, step: &StepView) -> Option<String> {
        let test = self.state.test()?;
        Some(format!("{}:{}", test.file, test.steps.get(step.planned?)?.line?))
    }

    fn picture(&self, item: &TimelineItem) -> Option<String> {
        let blob = item.screenshot.as_ref().filter(|blob| self.log.screenshots.contains(blob))?;
        self.links.screenshot(self.id, blob)
    }

    /// The old, the new and the difference of the step's picture, each with that word and its link.
    fn compared(&self, step: &StepView) -> Vec<(&'static str, String)> {
        let blobs =
            step.items.iter().filter_map(|item| self.log.pictures.get(&item.seq)).flat_map(ChangedPicture::blobs);
        let open = blobs.filter(|(_, blob)| self.log.screenshots.contains(blob));
        open.filter_map(|(word, blob)| Some((word, self.links.screenshot(self.id, blob)?))).collect()
    }

    /// The last screenshot in the first `count` steps, of the page of the user whom those ended as.
    fn shot(&self, count: &usize) -> Option<Shot> {
        let user = self.steps[..*count].iter().rev().find_map(|step| step.user.clone());
        self.steps[..*count].iter().enumerate().rev().find_map(|(position, step)| {
            let link = step.items.iter().rev().filter(|item| item.user == user).find_map(|item| self.picture(item))?;
            Some(Shot { link, step: position + 1, is_earlier: position + 1 < *count, user: user.clone() })
        })
    }

    fn outline(&self, item: &TimelineItem) -> Option<&String> {
        self.log.outlines.get(item.outline.as_ref()?)
    }
}
