//! Reading a value from a response, and judging a check of it. Errors say what was found, and may quote a secret.

use std::cmp::Ordering;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use troupe_protocol::{Assertion, Check, Operand, Relation, ResponsePart, Source, Subject, compile_pattern};

use super::problems::json_path;

/// It may hold secrets and credentials, and so has no `Debug` and is never stored.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Response {
    pub url: String,
    pub status: u16,
    pub headers: Vec<(String, String)>,
    pub body: String,
}

impl Response {
    pub fn headers_named<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a str> {
        self.headers.iter().filter(|(own, _)| own.eq_ignore_ascii_case(name)).map(|(_, value)| value.as_str())
    }

    fn select(&self, path: &str) -> Result<Vec<Value>, String> {
        let json: Value = serde_json::from_str(self.body.trim_start_matches('\u{feff}'))
            .map_err(|_| format!("the response, with status {}, is not JSON: {}", self.status, self.shown_body()))?;
        Ok(json_path(path)?.query(&json).all().into_iter().cloned().collect())
    }

    /// A path with a `*`, or that selects several values, gives a list.
    fn at(&self, path: &str) -> Result<Value, String> {
        let mut values = self.select(path)?;
        match values.len() {
            0 => Err(format!("the response has nothing at {path}: {}", self.shown_body())),
            1 if !has_wildcard(path) => Ok(values.remove(0)),
            _ => Ok(values.into()),
        }
    }

    /// Whether each of the values that `subject` selects passes `test`. Of most subjects there is one.
    fn each(&self, subject: &Subject, test: impl Fn(&Value) -> Result<bool, String>) -> Result<bool, String> {
        let values = match subject {
            Subject::Response { part: ResponsePart::At(path) } => self.select(path)?,
            _ => vec![self.value(subject)?],
        };
        values.iter().try_fold(true, |all, value| Ok(test(value)? && all))
    }

    pub fn shown_body(&self) -> &str {
        if self.body.trim().is_empty() { "(no body)" } else { self.body.trim() }
    }

    fn value(&self, subject: &Subject) -> Result<Value, String> {
        Ok(match subject {
            Subject::Status => self.status.into(),
            Subject::Response { part: ResponsePart::At(path) } => self.at(path)?,
            Subject::Response { part: ResponsePart::Matches(path) } => self.select(path)?.len().into(),
            Subject::Response { part: ResponsePart::Length(path) } => match self.at(path)? {
                Value::Array(items) => items.len().into(),
                other => return Err(format!("it is no list, but {other}")),
            },
            Subject::Response { part: ResponsePart::Header(name) } => {
                let values: Vec<&str> = self.headers_named(name).collect();
                if values.is_empty() {
                    let names: Vec<&str> = self.headers.iter().map(|(name, _)| name.as_str()).collect();
                    return Err(format!("the response has no header {name}, only: {}", names.join(", ")));
                }
                values.join(", ").into()
            }
            Subject::Response { part: ResponsePart::Body } => self.body.trim().into(),
            Subject::Response { part: ResponsePart::Url } => self.url.as_str().into(),
            other => return Err(format!("a response does not have {other}")),
        })
    }
}

fn has_wildcard(path: &str) -> bool {
    path.contains("[*]") || path.contains(".*")
}

/// A string without its quotes, and any other value as JSON. `null` is no value.
pub fn read_response(response: &Response, subject: &Subject) -> Result<String, String> {
    let value = response.value(subject)?;
    if value.is_null() { Err("it is null".to_owned()) } else { Ok(text_of(&value)) }
}

/// `check` has its placeholders filled in.
pub fn judge_response(response: &Response, check: &Check) -> Result<(), String> {
    let operand = |operand: &Operand| match operand {
        Operand::Of(subject) => read_response(response, subject),
        Operand::Text(text) => Ok(text.clone()),
        other => Err(format!("a response cannot be compared with {other}")),
    };
    let (subject, value, holds) = match check.bare() {
        Check::Holds { claim: Assertion::Compare { subject, relation, to }, negated } => {
            let value = response.value(subject)?;
            let other = operand(to)?;
            let holds_of = |value: &Value| Ok(relates(value, *relation, &other)? != *negated);
            // A list of values is never one value, so "is not" would hold of any.
            let is_list_of_lists = value.as_array().is_some_and(|items| items.iter().all(Value::is_array));
            let is_of_list = *relation == Relation::Contains
                || (serde_json::from_str::<Vec<Value>>(&other).is_ok() && !is_list_of_lists);
            let holds = if is_of_list { holds_of(&value) } else { response.each(subject, holds_of) }?;
            (subject, value, holds)
        }
        Check::Holds { claim: Assertion::Differs { subject, by, more, than }, negated } => {
            let value = response.value(subject)?;
            let expected = number(&operand(than)?)? + number(by)? * if *more { 1.0 } else { -1.0 };
            let is_so = (number(&text_of(&value))? - expected).abs() < 1e-6;
            (subject, value, is_so != *negated)
        }
        Check::Pattern { source: Source::Subject { subject }, pattern } => {
            let value = response.value(subject)?;
            let pattern = compile_pattern(pattern)?;
            let is_so = response.each(subject, |value| Ok(!value.is_null() && pattern.is_match(&text_of(value))))?;
            (subject, value, is_so)
        }
        other => return Err(format!("a response cannot show that {other}")),
    };
    match (subject, value) {
        _ if holds => Ok(()),
        (Subject::Status | Subject::Response { part: ResponsePart::Matches(_) }, value) => {
            Err(format!("it is {value}: {}", response.shown_body()))
        }
        (_, Value::String(text)) => Err(format!("it is \"{text}\"")),
        (_, value) => Err(format!("it is {value}")),
    }
}

fn text_of(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

fn number(text: &str) -> Result<f64, String> {
    text.trim().parse().ok().filter(|number: &f64| number.is_finite()).ok_or_else(|| format!("\"{text}\" is no number"))
}

/// Whole numbers are compared exactly: two long ids may be the same as floats.
fn order(one: &str, other: &str) -> Result<Ordering, String> {
    if let (Ok(one), Ok(other)) = (one.trim().parse::<i128>(), other.trim().parse::<i128>()) {
        return Ok(one.cmp(&other));
    }
    Ok(number(one)?.partial_cmp(&number(other)?).unwrap_or(Ordering::Equal))
}

fn is(value: &Value, text: &str) -> bool {
    match value {
        Value::String(own) => own == text,
        Value::Number(own) => order(&own.to_string(), text) == Ok(Ordering::Equal),
        // `is empty` is read as `is ""`.
        Value::Null if text.is_empty() => true,
        Value::Array(items) if text.is_empty() => items.is_empty(),
        Value::Object(members) if text.is_empty() => members.is_empty(),
        other => serde_json::from_str::<Value>(text).is_ok_and(|wanted| wanted == *other),
    }
}

/// Whether a key or a value at any depth is `text`.
fn has(value: &Value, text: &str) -> bool {
    let holds = |inner: &Value| is(inner, text) || has(inner, text);
    match value {
        Value::Array(items) => items.iter().any(holds),
        Value::Object(members) => members.contains_key(text) || members.values().any(holds),
        _ => false,
    }
}

fn relates(value: &Value, relation: Relation, other: &str) -> Result<bool, String> {
    let own = text_of(value);
    let is_comparable = relation == Relation::Contains || other.is_empty() || other == "null" || other.starts_with('[');
    if value.is_array() && !is_comparable {
        return Err(format!("it is a list, and no one value: {value}"));
    }
    Ok(match relation {
        Relation::Is => is(value, other),
        Relation::Contains | Relation::StartsWith | Relation::EndsWith | Relation::HasWord if value.is_null() => false,
        Relation::Contains if value.is_array() || value.is_object() => has(value, other),
        Relation::Contains => own.contains(other),
        Relation::StartsWith => own.starts_with(other),
        Relation::EndsWith => own.ends_with(other),
        Relation::HasWord => other.split_whitespace().all(|word| own.split_whitespace().any(|own| own == word)),
        Relation::Greater => order(&own, other)?.is_gt(),
        Relation::Less => order(&own, other)?.is_lt(),
        Relation::AtLeast => order(&own, other)?.is_ge(),
        Relation::AtMost => order(&own, other)?.is_le(),
        Relation::SameNumber => order(&own, other)?.is_eq(),
        other => return Err(format!("a comparison that this Troupe does not know: {other}")),
    })
}
