//! Putting recorded actions into words: a team's phrase where a run of them is what that stands for.
//!
//! Each phrase is read once with a mark for each parameter, which shows where its arguments go. A phrase is written
//! only after it has been read again with the real arguments, and has come to the same actions.

use std::collections::BTreeMap;

use troupe_protocol::{BrowserAction, Check, Phrases, StepSpec, Target};

use crate::phrases::Phrasebook;
use crate::steps::print_step;

/// With one more digit, it stands for a parameter. It is a number, since some parameters take nothing else.
const MARK: &str = "73019462";

pub(super) struct Recorded<'a> {
    pub action: BrowserAction,
    /// The word for its element's kind, which a phrase may add to the name.
    pub role: Option<&'a str>,
    pub is_proposed: bool,
    pub text_after: &'a str,
}

/// A phrase with marks for its parameters, and the actions that it is read as.
struct Sample {
    text: String,
    actions: Vec<BrowserAction>,
}

type Arguments = BTreeMap<String, String>;

/// The phrases that apply to one suite.
pub struct Phrasing {
    phrases: Phrases,
    suite: String,
    samples: Vec<Sample>,
    /// What the steps that have been tried stand for, if they are phrases.
    tried: BTreeMap<String, Option<Vec<BrowserAction>>>,
}

impl Phrasing {
    /// `suite` is the name by which `phrases` know the suite's file.
    pub fn new(phrases: Phrases, suite: &str) -> Self {
        let layers = phrases.suites.get(suite).into_iter().flatten().filter_map(|place| phrases.layers.get(*place));
        let mut book = Phrasebook::new(&phrases);
        let texts = layers.flat_map(|layer| &layer.phrases).filter_map(|phrase| sample_of(&phrase.name));
        let samples = texts.filter_map(|text| Some(Sample { actions: read(&mut book, suite, &text)?, text })).collect();
        Self { phrases, suite: suite.to_owned(), samples, tried: BTreeMap::new() }
    }

    /// Each step's text, and whether it is a proposed check. The phrase that covers most comes first.
    pub(super) fn word(&mut self, mut rest: &[Recorded<'_>]) -> Vec<(String, bool)> {
        let mut lines = Vec::new();
        while let Some(first) = rest.first() {
            let (text, length) = self.longest_phrase(rest).unwrap_or_else(|| (print_step(&first.action), 1));
            lines.push((text, first.is_proposed && length == 1));
            rest = &rest[length..];
        }
        lines
    }

    fn longest_phrase(&mut self, steps: &[Recorded<'_>]) -> Option<(String, usize)> {
        let mut best: Option<(String, usize)> = None;
        for sample in &self.samples {
            let mut arguments = Arguments::new();
            let Some(length) = covered(&sample.actions, steps, &mut arguments) else { continue };
            let Some(text) = with_arguments(&sample.text, &arguments) else { continue };
            let read_anew = |text: &String| read(&mut Phrasebook::new(&self.phrases), &self.suite, text);
            let actions = self.tried.entry(text.clone()).or_insert_with_key(read_anew).as_deref();
            let is_proved = actions.and_then(|actions| covered(actions, steps, &mut Arguments::new())) == Some(length);
            if is_proved && best.as_ref().is_none_or(|(_, longest)| length > *longest) {
                best = Some((text, length));
            }
        }
        best
    }
}

fn read(book: &mut Phrasebook, suite: &str, text: &str) -> Option<Vec<BrowserAction>> {
    let reading = book.read(suite, &StepSpec { text: text.to_owned(), ..StepSpec::default() }).ok()?;
    (reading.phrase.is_some() && !reading.direct.is_empty()).then(|| reading.direct.clone())
}

/// The wording with the first of its alternatives, without its optional text, and with a mark for each parameter.
fn sample_of(wording: &str) -> Option<String> {
    let (mut text, mut letters, mut marks, mut is_quoted) = (String::new(), wording.chars().peekable(), 0..10, false);
    while let Some(letter) = letters.next() {
        let mut until = |end: char| letters.by_ref().take_while(|letter| *letter != end).collect::<String>();
        match letter {
            '{' if !text.ends_with('$') => {
                let is_bare = until('}').trim_end_matches(|c: char| c.is_ascii_digit()) == "number" || is_quoted;
                let quote = if is_bare { "" } else { "\"" };
                text += &format!("{quote}{MARK}{}{quote}", marks.next()?);
            }
            '(' if !is_quoted => drop(until(')')),
            '\\' => text.extend(letters.next()),
            '/' if !is_quoted && is_alternative(&text, letters.clone()) => {
                while letters.next_if(|letter| !letter.is_whitespace()).is_some() {}
            }
            _ => {
                is_quoted ^= letter == '"';
                text.push(letter);
            }
        }
    }
    Some(text.split_whitespace().collect::<Vec<_>>().join(" "))
}

/// Whether a slash between these stands between words, and is no part of an address.
fn is_alternative(before: &str, after: impl Iterator<Item = char>) -> bool {
    let word = before.rsplit(' ').next().unwrap_or_default();
    let rest: String = after.take_while(|letter| !letter.is_whitespace()).collect();
    !word.is_empty() && !word.contains('/') && !rest.is_empty() && !rest.ends_with('/') && !rest.contains('{')
}

/// None unless each mark has its argument.
fn with_arguments(sample: &str, arguments: &Arguments) -> Option<String> {
    let mut parts = sample.split(MARK);
    let mut text = parts.next()?.to_owned();
    for part in parts {
        let (digit, rest) = part.split_at_checked(1)?;
        text += &(arguments.get(digit)?.replace('"', "\\\"") + rest);
    }
    Some(text)
}

/// How many of the first `steps` the actions stand for, if they do. Proposed checks among those give way, and a check
/// of a text needs no step if the page said that text.
fn covered(actions: &[BrowserAction], steps: &[Recorded<'_>], arguments: &mut Arguments) -> Option<usize> {
    let (mut taken, mut said) = (0, "");
    for action in actions {
        let proposed = if taken == 0 { 0 } else { steps[taken..].iter().take_while(|step| step.is_proposed).count() };
        let mut near = steps.iter().enumerate().skip(taken).take(proposed + 1);
        match (near.find(|(_, step)| is_same(action, step, arguments)), action) {
            (Some((place, step)), _) => {
                taken = place + 1;
                said = if step.is_proposed { said } else { step.text_after };
            }
            (None, BrowserAction::Verify(Check::Visible { text })) if taken > 0 => {
                with_arguments(text, arguments).filter(|text| said.contains(text))?;
            }
            (None, _) => return None,
        }
    }
    Some(taken)
}

/// Adds to `arguments` only if it is.
fn is_same(marked: &BrowserAction, step: &Recorded<'_>, arguments: &mut Arguments) -> bool {
    let (mut marked, mut own, mut found) = (marked.clone(), step.action.clone(), arguments.clone());
    // The name alone finds the element, so it does with the word for its kind too.
    if let Some(target) = target_mut(&mut marked).filter(|target| target.role.as_deref() == step.role)
        && own.target().is_some_and(|own| own.role.is_none())
    {
        target.role = None;
    }
    let take_texts =
        |action: &mut BrowserAction| action.texts_mut().into_iter().map(std::mem::take).collect::<Vec<_>>();
    let (patterns, texts) = (take_texts(&mut marked), take_texts(&mut own));
    let is_same = marked == own && patterns.iter().zip(&texts).all(|(pattern, text)| fits(pattern, text, &mut found));
    if is_same {
        *arguments = found;
    }
    is_same
}

fn target_mut(action: &mut BrowserAction) -> Option<&mut Target> {
    match action.bare_mut() {
        BrowserAction::Click { target }
        | BrowserAction::Fill { target, .. }
        | BrowserAction::Select { target, .. }
        | BrowserAction::SetChecked { target, .. } => Some(target),
        _ => None,
    }
}

/// Whether `text` is `pattern` with some text for each mark, the same wherever that mark stands.
fn fits(pattern: &str, text: &str, arguments: &mut Arguments) -> bool {
    let Some((start, marked)) = pattern.split_once(MARK) else { return pattern == text };
    let (Some(text), Some((digit, pattern))) = (text.strip_prefix(start), marked.split_at_checked(1)) else {
        return false;
    };
    let end = match pattern.split_once(MARK) {
        Some((between, _)) => text.find(between),
        None => text.strip_suffix(pattern).map(str::len),
    };
    end.map(|end| text.split_at(end)).is_some_and(|(value, rest)| {
        *arguments.entry(digit.to_owned()).or_insert_with(|| value.to_owned()) == value
            && fits(pattern, rest, arguments)
    })
}
