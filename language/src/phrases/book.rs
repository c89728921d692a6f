//! Reads the steps of a batch's suites, each by its own suite's phrases, pages and regions.

use std::collections::HashMap;
use std::sync::Arc;

use troupe_protocol::{Phrases, Reading, StepSpec};

use super::error::PhraseError;
use super::expansion::{Known, expand};
use super::growth::{BATCH_LIMIT, Size};
use super::vocabulary::{Layer, Vocabulary};
use crate::steps::{FoundElement, read_with};

/// A batch whose steps all differ would otherwise be held in memory twice.
const MOST_OUTCOMES_KEPT: usize = 20_000;

/// For one pass over a batch's steps: it counts what they grow into, and refuses a batch that grows too far.
pub struct Phrasebook {
    /// Suites with the same layers share one. The first is for suites that have none.
    readers: Vec<Reader>,
    by_suite: HashMap<String, usize>,
    /// Of the steps that were read lately, by their text.
    outcomes: HashMap<Context, HashMap<String, (Outcome, Size)>>,
    outcomes_kept: usize,
    total: Size,
    /// Why the batch is refused, once it has grown too far.
    refusal: Option<PhraseError>,
    errors: Vec<PhraseError>,
}

type Outcome = Result<Arc<Reading>, PhraseError>;

#[derive(Default)]
struct Reader {
    vocabulary: Vocabulary,
    in_phrases: Known,
}

/// What a step's reading depends on besides its text.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Context {
    reader: usize,
    visual: bool,
    expect: bool,
    is_recorded: bool,
}

impl Phrasebook {
    /// Definitions that are at fault are left out: see [`errors`](Self::errors).
    pub fn new(phrases: &Phrases) -> Self {
        let mut errors = Vec::new();
        let layers: Vec<_> = phrases.layers.iter().map(|layer| Arc::new(Layer::new(layer, &mut errors))).collect();
        let (mut readers, mut by_layers, mut by_suite) = (vec![Reader::default()], HashMap::new(), HashMap::new());
        for (suite, places) in &phrases.suites {
            let reader = by_layers.entry(places).or_insert_with(|| {
                let own = places.iter().filter_map(|place| layers.get(*place).cloned()).collect();
                readers.push(Reader { vocabulary: Vocabulary::new(own), ..Reader::default() });
                readers.len() - 1
            });
            by_suite.insert(suite.clone(), *reader);
        }
        let (outcomes, outcomes_kept, total, refusal) = Default::default();
        Self { readers, by_suite, outcomes, outcomes_kept, total, refusal, errors }
    }

    /// What is wrong with wordings, pages and regions. A phrase's steps are judged when a step uses it.
    pub fn errors(&self) -> &[PhraseError] {
        &self.errors
    }

    /// Each step of one test, and what it means after those before it.
    pub fn read_in_turn<'a>(
        &mut self,
        suite: &str,
        steps: &'a [StepSpec],
    ) -> impl Iterator<Item = (&'a StepSpec, Result<Arc<Reading>, PhraseError>)> {
        let mut found = FoundElement::default();
        steps.iter().map(move |step| {
            (step, self.read(suite, step).map(|alone| found.reread(step, &alone).map_or(alone, Arc::new)))
        })
    }

    /// What `step` means by itself in the suite of this file.
    pub fn read(&mut self, suite: &str, step: &StepSpec) -> Result<Arc<Reading>, PhraseError> {
        if let Some(refusal) = &self.refusal {
            return Err(refusal.clone());
        }
        let reader = self.by_suite.get(suite).copied().unwrap_or_default();
        let context =
            Context { reader, visual: step.visual, expect: step.expect, is_recorded: step.recorded.is_some() };
        let kept = self.outcomes.get(&context).and_then(|by_text| by_text.get(&step.text)).cloned();
        let (outcome, size) = kept.unwrap_or_else(|| self.read_anew(context, step));
        self.total.add(size);
        if self.total.exceeds(BATCH_LIMIT) {
            let cause = format!("with its phrases written out, the batch passes the limit of {BATCH_LIMIT}: split it");
            return Err(self.refusal.insert(PhraseError::at(suite, step.line.unwrap_or(1), cause)).clone());
        }
        outcome
    }

    fn read_anew(&mut self, context: Context, step: &StepSpec) -> (Outcome, Size) {
        let (Reader { vocabulary, in_phrases }, mut size) = (&mut self.readers[context.reader], Size::default());
        let of_phrase = if step.visual { Ok(None) } else { expand(&step.text, vocabulary, in_phrases, &mut size) };
        let outcome = of_phrase.map(|read| Arc::new(read.unwrap_or_else(|| read_with(step, vocabulary.names()))));
        if self.outcomes_kept == MOST_OUTCOMES_KEPT {
            (self.outcomes, self.outcomes_kept) = Default::default();
        }
        self.outcomes.entry(context).or_default().insert(step.text.clone(), (outcome.clone(), size));
        self.outcomes_kept += 1;
        (outcome, size)
    }
}
