//! Builds the tree from JSON, finding each value's line from where its raw text lies in the source.

use std::fmt;

use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::limits::{MAX_DEPTH, MAX_VALUES, expands_too_far, too_deep};
use super::problem::{Fault, line_number};
use super::tree::{Entry, Node, Value};

pub(super) fn parse(source: &str) -> Result<Option<Node>, Fault> {
    if source.trim().is_empty() {
        return Ok(None);
    }
    check_limits(source)?;
    let root = serde_json::from_str(source).map_err(|error| refusal(1, &error))?;
    let line_ends = source.match_indices('\n').map(|(at, _)| at).collect();
    Builder { source, line_ends }.node(root).map(Some)
}

/// Each level is parsed again from its raw text, so the limits are checked first, in one pass.
fn check_limits(source: &str) -> Result<(), Fault> {
    let (mut line, mut depth, mut values) = (1, 0_usize, 0);
    let (mut in_string, mut escaped) = (false, false);
    for byte in source.bytes() {
        match byte {
            b'\n' => line += 1,
            _ if escaped => escaped = false,
            b'"' => in_string = !in_string,
            _ if in_string => escaped = byte == b'\\',
            b'[' | b'{' => (depth, values) = (depth + 1, values + 1),
            b']' | b'}' => depth = depth.saturating_sub(1),
            b',' | b':' => values += 1,
            _ => {}
        }
        if depth > MAX_DEPTH {
            return Err(too_deep(line));
        }
        if values > MAX_VALUES {
            return Err(expands_too_far(line));
        }
    }
    Ok(())
}

struct Builder<'a> {
    source: &'a str,
    line_ends: Vec<usize>,
}

impl Builder<'_> {
    fn node(&self, raw: &RawValue) -> Result<Node, Fault> {
        let (text, line) = (raw.get(), self.line_of(raw));
        let refuse = |error| refusal(line, &error);
        let value = match text.as_bytes().first() {
            Some(b'{') => {
                let members = members(text).map_err(refuse)?;
                Value::Map(members.into_iter().map(|(key, value)| self.entry(key, value)).collect::<Result<_, _>>()?)
            }
            Some(b'[') => {
                let items: Vec<&RawValue> = serde_json::from_str(text).map_err(refuse)?;
                Value::List(items.into_iter().map(|item| self.node(item)).collect::<Result<_, _>>()?)
            }
            Some(b'"') => Value::Text(self.string(raw)?.into()),
            Some(b'n') => Value::Null("".into()),
            _ => Value::Text(text.into()),
        };
        let start = self.offset_of(raw);
        Ok(Node { span: start..start + text.len(), ..Node::new(line, value) })
    }

    fn entry(&self, key: &RawValue, value: &RawValue) -> Result<Entry, Fault> {
        Ok(Entry { key: self.string(key)?.into(), line: self.line_of(key), node: self.node(value)? })
    }

    fn string(&self, raw: &RawValue) -> Result<String, Fault> {
        serde_json::from_str(raw.get()).map_err(|error| refusal(self.line_of(raw), &error))
    }

    fn offset_of(&self, raw: &RawValue) -> usize {
        raw.get().as_ptr().addr() - self.source.as_ptr().addr()
    }

    fn line_of(&self, raw: &RawValue) -> u32 {
        let offset = self.offset_of(raw);
        line_number(self.line_ends.partition_point(|end| *end < offset) + 1)
    }
}

/// Reads an object without losing repeated keys, as a map would.
pub(super) fn members(text: &str) -> serde_json::Result<Vec<(&RawValue, &RawValue)>> {
    serde_json::Deserializer::from_str(text).deserialize_map(Members)
}

struct Members;

impl<'de> Visitor<'de> for Members {
    type Value = Vec<(&'de RawValue, &'de RawValue)>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        std::iter::from_fn(|| map.next_entry().transpose()).collect()
    }
}

/// `first_line` is where the text that was refused begins.
fn refusal(first_line: u32, error: &serde_json::Error) -> Fault {
    let line = first_line + line_number(error.line().saturating_sub(1));
    Fault::at(line, format!("not valid JSON: {} (column {})", cause_of(error), error.column()))
}

/// Without its line and column.
pub(super) fn cause_of(error: &serde_json::Error) -> String {
    let message = error.to_string();
    message.rsplit_once(" at line ").map_or(message.as_str(), |(cause, _)| cause).to_owned()
}
