//! Rewrites the JSON Schemas of tools so that a provider takes them. What is taken out goes into the description,
//! where the model still reads it.

use serde_json::{Map, Value, json};

/// Anthropic's constrained output has no way to enforce these.
const LIMITS: [&str; 12] = [
    "minimum",
    "maximum",
    "exclusiveMinimum",
    "exclusiveMaximum",
    "multipleOf",
    "minLength",
    "maxLength",
    "minItems",
    "maxItems",
    "uniqueItems",
    "minProperties",
    "maxProperties",
];
const FORMATS: [&str; 10] =
    ["date-time", "time", "date", "duration", "email", "hostname", "uri", "ipv4", "ipv6", "uuid"];
/// The keywords that Anthropic's constrained output is sure to take.
const ENFORCEABLE: [&str; 12] = [
    "type",
    "title",
    "description",
    "default",
    "enum",
    "const",
    "format",
    "anyOf",
    "items",
    "properties",
    "required",
    "additionalProperties",
];
/// Anthropic's caps for one request.
const MOST_OPTIONAL_PROPERTIES: usize = 24;
const MOST_UNIONS: usize = 16;

/// Anthropic and OpenAI take only a plain object at the root of a tool's schema.
pub(super) fn with_plain_root(schema: &Value) -> Value {
    let mut root = schema.as_object().cloned().unwrap_or_default();
    move_to_description(&mut root, |keyword, _| matches!(keyword, "anyOf" | "oneOf" | "allOf" | "not" | "enum"));
    root.insert("type".to_owned(), json!("object"));
    root.entry("properties").or_insert(json!({}));
    Value::Object(root)
}

/// `schema` with no bound on a number or a length, and no format that Anthropic does not know.
pub(super) fn without_limits(schema: &Value) -> Value {
    let mut schema = schema.clone();
    visit(&mut schema, &mut |node| {
        move_to_description(node, |keyword, value| match keyword {
            "format" => !FORMATS.iter().any(|format| value == format),
            "pattern" | "$schema" => true,
            _ => LIMITS.contains(&keyword),
        });
    });
    schema
}

/// Whether Anthropic can hold an answer to `schema`, which has been through [`without_limits`].
pub(super) fn is_enforceable(schema: &Value) -> bool {
    let (mut is_known, mut optional, mut unions) = (true, 0, 0);
    visit(&mut schema.clone(), &mut |node| {
        let get = |keyword| node.get(keyword).unwrap_or(&Value::Null);
        let properties = get("properties").as_object();
        let is_map = get("type") == "object" && properties.is_none()
            || node.get("additionalProperties").is_some_and(|others| others != false);
        let says_what_it_is = match node.contains_key("anyOf") {
            true => !node.contains_key("type"),
            false => ["type", "enum", "const"].iter().any(|keyword| node.contains_key(*keyword)),
        };
        is_known &= says_what_it_is && !is_map && node.keys().all(|keyword| ENFORCEABLE.contains(&keyword.as_str()));
        optional += properties.map_or(0, Map::len).saturating_sub(get("required").as_array().map_or(0, Vec::len));
        unions += usize::from(get("anyOf").is_array() || get("type").is_array());
    });
    is_known && optional <= MOST_OPTIONAL_PROPERTIES && unions <= MOST_UNIONS
}

fn move_to_description(node: &mut Map<String, Value>, is_moved: impl Fn(&str, &Value) -> bool) {
    let (moved, kept): (Map<_, _>, Map<_, _>) =
        std::mem::take(node).into_iter().partition(|(keyword, value)| is_moved(keyword, value));
    *node = kept;
    if !moved.is_empty() {
        let before = node.get("description").and_then(Value::as_str).unwrap_or_default();
        let description = format!("{before} {}", Value::Object(moved));
        node.insert("description".to_owned(), json!(description.trim_start()));
    }
}

/// Calls `action` on `schema` and each schema within it. A property's name or a default is not taken for a keyword.
fn visit(schema: &mut Value, action: &mut impl FnMut(&mut Map<String, Value>)) {
    let Value::Object(node) = schema else { return };
    action(node);
    for (keyword, value) in node {
        match (keyword.as_str(), value) {
            ("properties" | "$defs" | "definitions", Value::Object(named)) => {
                named.values_mut().for_each(|schema| visit(schema, action));
            }
            ("anyOf" | "oneOf" | "allOf" | "prefixItems", Value::Array(listed)) => {
                listed.iter_mut().for_each(|schema| visit(schema, action));
            }
            ("items" | "additionalProperties" | "not", schema) => visit(schema, action),
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_limit_moves_to_the_description_and_a_property_of_that_name_stays() {
        let object = |list| json!({"type": "object", "properties": {"maxItems": list}, "default": {"maxItems": 1}});
        let limited = json!({"description": "Ids.", "maxItems": 3, "items": {"type": "integer", "format": "uint"}});
        let items = json!({"type": "integer", "description": r#"{"format":"uint"}"#});
        let expected = json!({"description": r#"Ids. {"maxItems":3}"#, "items": items});
        assert_eq!(without_limits(&object(limited)), object(expected));
    }

    #[test]
    fn references_maps_and_too_many_optional_properties_cannot_be_enforced() {
        let optional = |count| {
            let properties: Map<_, _> =
                (0..count).map(|name| (format!("p{name}"), json!({"type": "string"}))).collect();
            json!({"type": "object", "properties": properties})
        };
        assert!(is_enforceable(&optional(24)));
        for schema in [optional(25), json!({"$ref": "#"}), json!({"type": "object"}), json!({})] {
            assert!(!is_enforceable(&json!({"type": "array", "items": schema})), "{schema}");
        }
    }
}
