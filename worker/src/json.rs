//! Rewriting the texts in a JSON value.

use serde_json::Value;

/// Changes every string in `value` but the keys of objects.
pub(crate) fn map_texts<E>(value: Value, change: &impl Fn(&str) -> Result<String, E>) -> Result<Value, E> {
    Ok(match value {
        Value::String(text) => Value::String(change(&text)?),
        Value::Array(items) => items.into_iter().map(|item| map_texts(item, change)).collect::<Result<_, E>>()?,
        Value::Object(fields) => Value::Object(
            fields.into_iter().map(|(key, field)| Ok((key, map_texts(field, change)?))).collect::<Result<_, E>>()?,
        ),
        other => other,
    })
}
