//! JSON with placeholders, kept in pieces so that a variable's value cannot change its structure.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct MockJson(Vec<MockJsonPiece>);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum MockJsonPiece {
    Syntax(String),
    /// The content of a string.
    Text(String),
    /// A placeholder outside quotes. It stands for a number, `true`, `false` or `null` if its value is one, and
    /// otherwise for a string.
    Bare(String),
}

impl MockJson {
    /// Reads up to the bracket that closes the first, or else to the end. Also returns how many bytes that is.
    pub fn read(text: &str) -> (Self, usize) {
        let (mut pieces, mut rest, mut depth) = (Vec::new(), text, 0);
        while let Some(next) = rest.chars().next() {
            if let Some((piece, length)) = string_at(rest).or_else(|| placeholder_at(rest)) {
                pieces.push(piece);
                rest = &rest[length..];
                continue;
            }
            // No later quote is tried after one that begins no string, which keeps the time linear.
            let (syntax, after) = rest.split_at(if next == '"' { rest.len() } else { next.len_utf8() });
            match pieces.last_mut() {
                Some(MockJsonPiece::Syntax(last)) => last.push_str(syntax),
                _ => pieces.push(MockJsonPiece::Syntax(syntax.to_owned())),
            }
            rest = after;
            depth += i64::from("{[".contains(next)) - i64::from("}]".contains(next));
            if depth <= 0 {
                break;
            }
        }
        (Self(pieces), text.len() - rest.len())
    }

    pub(crate) fn texts_mut(&mut self) -> Vec<&mut String> {
        let texts = self.0.iter_mut().filter_map(|piece| match piece {
            MockJsonPiece::Text(text) | MockJsonPiece::Bare(text) => Some(text),
            MockJsonPiece::Syntax(_) => None,
        });
        texts.collect()
    }

    /// As a page gets it, with numbers as they were written.
    pub fn text(&self) -> String {
        let is_scalar =
            |text: &str| matches!(serde_json::from_str(text), Ok(Value::Number(_) | Value::Bool(_) | Value::Null));
        self.joined(is_scalar)
    }

    /// The error says why it is no JSON.
    pub fn value(&self) -> Result<Value, String> {
        serde_json::from_str(&self.text()).map_err(|error| format!("that is no valid JSON: {error}"))
    }

    fn joined(&self, stays_bare: impl Fn(&str) -> bool) -> String {
        let spelled = self.0.iter().map(|piece| match piece {
            MockJsonPiece::Syntax(text) => text.clone(),
            MockJsonPiece::Bare(text) if stays_bare(text) => text.clone(),
            MockJsonPiece::Text(text) | MockJsonPiece::Bare(text) => Value::from(text.as_str()).to_string(),
        });
        spelled.collect()
    }
}

/// As it is written in a step.
impl fmt::Display for MockJson {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.joined(|_| true))
    }
}

fn string_at(text: &str) -> Option<(MockJsonPiece, usize)> {
    text.starts_with('"').then_some(())?;
    let mut strings = serde_json::Deserializer::from_str(text).into_iter::<String>();
    let content = strings.next()?.ok()?;
    Some((MockJsonPiece::Text(content), strings.byte_offset()))
}

fn placeholder_at(text: &str) -> Option<(MockJsonPiece, usize)> {
    let inside = text.strip_prefix("${")?;
    let end = inside.find(['{', '}']).filter(|end| inside[*end..].starts_with('}'))?;
    Some((MockJsonPiece::Bare(text[..end + 3].to_owned()), end + 3))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_variable_stays_one_value() {
        let written = r#"{"a": "Hi ${x}}", "b": [${x}]}"#;
        let (json, length) = MockJson::read(&format!("{written} after 1 second"));
        assert_eq!((json.to_string().as_str(), length), (written, written.len()));
        for (value, bare) in [("7", json!(7)), (r#"1], "c": ["2"#, json!(r#"1], "c": ["2"#))] {
            let mut filled = json.clone();
            filled.texts_mut().into_iter().for_each(|text| *text = text.replace("${x}", value));
            assert_eq!(filled.value(), Ok(json!({"a": format!("Hi {value}}}"), "b": [bare]})));
        }
    }
}
