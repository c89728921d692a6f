//! Tool calls as schema-constrained JSON, for models that have none of their own.

use serde_json::{Value, json};
use troupe_protocol::ToolCall;

use super::{Request, ToolDefinition, Turn};

/// In characters. Unbounded, a small model thinks until its tokens run out and never names a tool.
const LONGEST_THOUGHT: usize = 120;

/// The same request with no tools: the system prompt describes them, and calls and results are text.
pub(super) fn as_plain(request: &Request) -> Request {
    let mut system = format!(
        "{}\n\nAnswer with one JSON object and nothing else: \
         {{\"thought\": one short sentence, \"tool\": the name of a tool, \"arguments\": its arguments}}.\n\nTools:",
        request.system
    );
    for tool in &request.tools {
        system += &format!("\n- {}: {}\n  Arguments: {}", tool.name, tool.description, sketch(&tool.parameters));
    }
    let turns = request.turns.iter().map(as_text).collect();
    Request { system, turns, tools: Vec::new(), max_output_tokens: request.max_output_tokens }
}

/// A schema in the shape of the value that it describes, which is half as long and easier for a small model to
/// follow. One that says more than that shape can is left as it is.
fn sketch(schema: &Value) -> String {
    let only = |keys: &[&str]| schema.as_object().is_some_and(|all| all.keys().all(|key| keys.contains(&key.as_str())));
    match (schema["type"].as_str(), schema["properties"].as_object(), schema["enum"].as_array()) {
        (_, Some(properties), _) if only(&["type", "properties", "required"]) => {
            let is_required = |name: &str| schema["required"].as_array().is_some_and(|all| all.contains(&json!(name)));
            let field = |(name, schema): (&String, &Value)| {
                format!("{}{}: {}", json!(name), if is_required(name) { "" } else { "?" }, sketch(schema))
            };
            format!("{{{}}}", properties.iter().map(field).collect::<Vec<_>>().join(", "))
        }
        (_, _, Some(choices)) if only(&["type", "enum"]) => {
            choices.iter().map(Value::to_string).collect::<Vec<_>>().join("|")
        }
        (Some("array"), ..) if only(&["type", "items", "minItems", "maxItems"]) && schema["items"].is_object() => {
            format!("[{}]", sketch(&schema["items"]))
        }
        (Some(kind), ..) if only(&["type", "maxLength"]) => kind.to_owned(),
        _ => schema.to_string(),
    }
}

fn as_text(turn: &Turn) -> Turn {
    match turn {
        Turn::Assistant { text, calls } if !calls.is_empty() => {
            let line = |(index, call): (usize, &ToolCall)| {
                let thought = if index == 0 { text.as_str() } else { "" };
                json!({"thought": thought, "tool": call.name, "arguments": call.arguments}).to_string()
            };
            let lines: Vec<String> = calls.iter().enumerate().map(line).collect();
            Turn::Assistant { text: lines.join("\n"), calls: Vec::new() }
        }
        Turn::Result { name, text, .. } => Turn::User { text: format!("Result of {name}:\n{text}"), image: None },
        other => other.clone(),
    }
}

/// One alternative for each tool, which ties the arguments to the tool that was named.
pub(super) fn exact_schema(tools: &[ToolDefinition]) -> Value {
    let alternative = |tool: &ToolDefinition| {
        let thought = json!({"type": "string", "maxLength": LONGEST_THOUGHT});
        answer_schema(thought, json!({"const": tool.name}), tool.parameters.clone())
    };
    json!({"anyOf": tools.iter().map(alternative).collect::<Vec<_>>()})
}

/// For the providers' own APIs, which between them refuse `anyOf` at the root, `const` and `maxLength`.
pub(super) fn portable_schema(tools: &[ToolDefinition]) -> Value {
    let (names, arguments): (Vec<_>, Vec<_>) = tools.iter().map(|tool| (&tool.name, &tool.parameters)).unzip();
    answer_schema(json!({"type": "string"}), json!({"type": "string", "enum": names}), json!({"anyOf": arguments}))
}

/// For tools whose arguments are more than a provider can enforce. [`parse`] reads these as well as objects.
pub(super) fn schema_with_arguments_as_text(tools: &[ToolDefinition]) -> Value {
    let names: Vec<_> = tools.iter().map(|tool| &tool.name).collect();
    let arguments = json!({"type": "string", "description": "The object of arguments, written as JSON."});
    answer_schema(json!({"type": "string"}), json!({"type": "string", "enum": names}), arguments)
}

fn answer_schema(thought: Value, tool: Value, arguments: Value) -> Value {
    json!({
        "type": "object",
        "properties": {"thought": thought, "tool": tool, "arguments": arguments},
        "required": ["thought", "tool", "arguments"],
        "additionalProperties": false,
    })
}

/// The thought and the call, with no id yet, of an answer that is such JSON or holds it in a fenced block.
pub(super) fn parse(answer: &str) -> Option<(String, ToolCall)> {
    let fenced = answer.match_indices("```").map(|(at, _)| answer[at + 3..].trim_start_matches(char::is_alphabetic));
    std::iter::once(answer).chain(fenced).find_map(|text| {
        let object = serde_json::Deserializer::from_str(text).into_iter::<Value>().next()?.ok()?;
        let name = object["tool"].as_str()?.to_owned();
        let arguments = super::incoming::arguments(&object["arguments"])?;
        let thought = object["thought"].as_str().unwrap_or_default().to_owned();
        Some((thought, ToolCall { id: String::new(), name, arguments, signatures: Vec::new() }))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_call_is_found_bare_or_fenced() {
        let call = r#"{"thought": "a ``` b", "tool": "click", "arguments": {"on": 3}}"#;
        for answer in [call.to_owned(), format!("Here:\n```json\n{call}\n```\nDone."), format!("```{call}```")] {
            let (thought, call) = parse(&answer).unwrap();
            assert_eq!((thought.as_str(), call.name.as_str(), call.arguments), ("a ``` b", "click", json!({"on": 3})));
        }
    }

    #[test]
    fn a_sketch_keeps_choices_optional_fields_and_descriptions() {
        let properties = json!({
            "sizes": {"type": "array", "items": {"type": "string", "enum": ["s", "m"]}},
            "note": {"description": "Short."},
        });
        let schema = json!({"type": "object", "properties": properties, "required": ["sizes"]});
        assert_eq!(sketch(&schema), r#"{"sizes": ["s"|"m"], "note"?: {"description":"Short."}}"#);
    }

    #[test]
    fn other_answers_hold_no_call() {
        for answer in ["", "passed", "[1]", "```", r#"{"tool": "a", "arguments": 3}"#, r#"{"tool": "a", "argu"#] {
            assert_eq!(parse(answer), None, "{answer}");
        }
    }
}
