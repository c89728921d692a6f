//! Replaces secrets in text by their placeholders, for good.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::ops::Range;

use super::Secrets;
use super::charset::Charset;
use super::pattern::Pattern;
use crate::template::syntax::{push_literal, push_placeholder};

/// An author who writes a shorter value most likely means the word or number, not the secret.
const MIN_AUTHORED_CHARS: usize = 6;
/// With fewer letters and digits left, a garbled value cannot be told from other garbled text.
const MIN_LEGIBLE_CHARS: usize = 4;
const OPENING: &str = "${secret.";

/// A stretch of text, and what was found in it.
pub(super) enum Span<'a, T> {
    Open(&'a str),
    Placeholder(&'a str),
    Secret(&'a str, T),
}

impl Secrets {
    /// Replaces each value by `${secret.NAME}`, in any letter case, spacing and mixture of URL, HTML and JSON
    /// escapes. Scrubbing twice changes nothing more.
    pub fn scrub(&self, text: &str) -> String {
        join(self.spans(&self.ungarbled(text)), |pattern| &pattern.name)
    }

    /// A template that stands for this text, with a placeholder for each value in it.
    pub fn to_template(&self, text: &str) -> String {
        let mut template = String::new();
        for span in self.spans(&self.ungarbled(text)) {
            match span {
                Span::Open(text) | Span::Placeholder(text) => push_literal(&mut template, text),
                Span::Secret(found, pattern) => {
                    push_placeholder(&mut template, &format!("secret.{}", self.spelled(found).unwrap_or(&pattern.name)))
                }
            }
        }
        template
    }

    /// The secret that `text` has in other letter case, if any. Its template would stand for another text.
    pub fn in_other_case<'a>(&'a self, text: &'a str) -> Option<&'a str> {
        self.spans(text).into_iter().find_map(|span| match span {
            Span::Secret(found, pattern) if self.spelled(found).is_none() => {
                let is_same_but_case = self.expose(&pattern.name)?.to_lowercase() == found.to_lowercase();
                is_same_but_case.then_some(pattern.name.as_str())
            }
            _ => None,
        })
    }

    /// The secret whose value is exactly `text`.
    fn spelled(&self, text: &str) -> Option<&str> {
        self.entries().find(|(_, value)| *value == text).map(|(name, _)| name)
    }

    /// Scrubs, and also hides a quoted text that is the first half of a value or more, as a field with a `maxlength` keeps.
    pub fn without_quoted_pieces(&self, text: &str) -> String {
        let mut text = self.scrub(text);
        for (name, value) in self.entries() {
            let mut pieces = value
                .char_indices()
                .map(|(end, _)| &value[..end])
                .filter(|piece| 2 * piece.len() >= value.len() && self.has_piece(piece));
            // The shortest is in every longer one, and nearly no text has it.
            if let Some(shortest) = pieces.next().filter(|shortest| text.contains(shortest)) {
                for piece in pieces.rev().chain([shortest]) {
                    text = text.replace(&format!("\"{piece}\""), &format!("\"a part of {OPENING}{name}}}\""));
                }
            }
        }
        text
    }

    /// Where in `text` the values are, for one who is about to cut it.
    pub fn ranges(&self, text: &str) -> Vec<Range<usize>> {
        let (mut ranges, mut at) = (Vec::new(), 0);
        for span in self.spans(text) {
            let (Span::Open(part) | Span::Placeholder(part) | Span::Secret(part, _)) = span;
            if matches!(span, Span::Secret(..)) {
                ranges.push(at..at + part.len());
            }
            at += part.len();
        }
        ranges
    }

    /// Whether [`scrub`](Self::scrub) would find a value.
    pub fn shows(&self, text: &str) -> bool {
        self.spans(&self.ungarbled(text)).iter().any(|span| matches!(span, Span::Secret(..)))
    }

    /// For the suite author's own text, where a loose match would garble names: only exact, longer values.
    pub fn scrub_authored(&self, text: &str) -> String {
        let mut entries: Vec<_> =
            self.entries().filter(|(_, value)| value.chars().count() >= MIN_AUTHORED_CHARS).collect();
        entries.sort_by_key(|(_, value)| Reverse(value.len()));
        let spans = self.search(
            text,
            entries.into_iter(),
            |(name, _)| name,
            |(_, value), text| {
                // A request that is written as a map has become a step, with its texts in JSON's quotes.
                let quoted = serde_json::Value::from(value).to_string();
                let place_of = |own: &str| text.find(own).map(|start| start..start + own.len());
                let places = [value, &quoted[1..quoted.len() - 1]].into_iter().filter_map(place_of);
                places.min_by_key(|place| (place.start, Reverse(place.end)))
            },
        );
        join(spans, |(name, _)| name)
    }

    /// Scrubs first, so that the cut cannot leave half a value. The ellipsis counts toward `max_chars`.
    pub fn clip(&self, text: &str, max_chars: usize) -> String {
        let scrubbed = self.scrub(text);
        if scrubbed.chars().nth(max_chars).is_none() {
            return scrubbed;
        }
        scrubbed.chars().take(max_chars.saturating_sub(1)).chain(['…']).take(max_chars).collect()
    }

    /// Replaces each value by its placeholder in the same character set, for good. It must come before the file is
    /// decoded to be shown, since decoding in another character set garbles a value beyond recognition.
    pub fn scrub_file(&self, bytes: &[u8]) -> Vec<u8> {
        let (mut scrubbed, mut at) = (Vec::with_capacity(bytes.len()), 0);
        for (range, needle) in self.locator().locate(bytes) {
            scrubbed.extend(&bytes[at..range.start]);
            scrubbed.extend(needle.charset.encode(&format!("${{secret.{}}}", needle.name)));
            at = range.end;
        }
        scrubbed.extend(&bytes[at..]);
        scrubbed
    }

    pub(super) fn spans<'a>(&'a self, text: &'a str) -> Vec<Span<'a, &'a Pattern>> {
        self.search(text, self.patterns.iter(), |pattern| &pattern.name, Pattern::find)
    }

    /// A command's output is read as UTF-8, which garbles a value that it printed as UTF-16 or Windows-1252. This puts
    /// the true value in place of each garbled one, so that the search finds it.
    fn ungarbled<'a>(&self, text: &'a str) -> Cow<'a, str> {
        let mut text = Cow::Borrowed(text);
        if !text.contains(['\0', char::REPLACEMENT_CHARACTER]) {
            return text;
        }
        let mut values: Vec<&str> = self.entries().map(|(_, value)| value.trim()).collect();
        values.sort_by_key(|value| Reverse(value.len()));
        for (value, charset) in values.into_iter().flat_map(|value| Charset::ALL.map(|charset| (value, charset))) {
            let bytes = charset.encode(value);
            let garbled = String::from_utf8_lossy(&bytes);
            let garbled = garbled.trim_matches('\0');
            if garbled.chars().filter(|c| c.is_alphanumeric()).count() >= MIN_LEGIBLE_CHARS && text.contains(garbled) {
                text = text.replace(garbled, value).into();
            }
        }
        text
    }

    fn search<'a, T: Copy>(
        &self,
        text: &'a str,
        needles: impl Iterator<Item = T>,
        name_of: impl Fn(T) -> &'a str,
        find: impl Fn(T, &str) -> Option<Range<usize>>,
    ) -> Vec<Span<'a, T>> {
        // A value that itself holds a placeholder would be cut in two once placeholders are set aside.
        let (early, late): (Vec<T>, Vec<T>) = needles.partition(|needle| {
            self.expose(name_of(*needle)).is_some_and(|value| self.find_placeholder(value).is_some())
        });
        let mark = |spans, needle| split(spans, |text| find(needle, text), |found| Span::Secret(found, needle));
        let spans = early.into_iter().fold(vec![Span::Open(text)], mark);
        let spans = split(spans, |text| self.find_placeholder(text), Span::Placeholder);
        late.into_iter().fold(spans, mark)
    }

    fn find_placeholder(&self, text: &str) -> Option<Range<usize>> {
        text.match_indices(OPENING).find_map(|(start, _)| {
            let rest = &text[start + OPENING.len()..];
            let (name, _) =
                self.entries().find(|(name, _)| rest.strip_prefix(name).is_some_and(|tail| tail.starts_with('}')))?;
            Some(start..start + OPENING.len() + name.len() + 1)
        })
    }
}

/// Cuts everything that `find` finds out of the spans that are still open.
fn split<'a, T>(
    spans: Vec<Span<'a, T>>,
    find: impl Fn(&str) -> Option<Range<usize>>,
    mark: impl Fn(&'a str) -> Span<'a, T>,
) -> Vec<Span<'a, T>> {
    let mut result = Vec::with_capacity(spans.len());
    for span in spans {
        let Span::Open(mut rest) = span else {
            result.push(span);
            continue;
        };
        while let Some(found) = find(rest) {
            result.extend([Span::Open(&rest[..found.start]), mark(&rest[found.clone()])]);
            rest = &rest[found.end..];
        }
        result.push(Span::Open(rest));
    }
    result
}

fn join<'a, T>(spans: Vec<Span<'a, T>>, name_of: impl Fn(T) -> &'a str) -> String {
    let mut joined = String::new();
    for span in spans {
        match span {
            Span::Open(text) | Span::Placeholder(text) => joined.push_str(text),
            Span::Secret(_, needle) => joined.extend([OPENING, name_of(needle), "}"]),
        }
    }
    joined
}
