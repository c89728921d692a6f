//! The steps of a YAML or JSON suite as they are written: sentences, expected results and uses of groups.

use std::collections::BTreeMap;

use troupe_protocol::StepSpec;

use super::fields::{Fields, Reader, has_slip_for};
use super::problem::quoted;
use super::request::{is_request, read_request};
use super::tree::{Entry, Node, Value, Wording};

pub(super) const STEP_KEYS: &[&str] = &["step", "visual", "expect"];

/// An item in a list of steps, before groups are expanded.
pub(super) enum StepItem {
    Step(StepSpec),
    Use { group: String, with: BTreeMap<String, String>, line: u32 },
}

pub(super) fn read_steps(reader: &mut Reader<'_>, entry: &Entry) -> Vec<StepItem> {
    match &entry.node.value {
        Value::List(nodes) => nodes.iter().flat_map(|node| read_item(reader, node)).collect(),
        _ => reader.mismatch(entry, "a list of steps").unwrap_or_default(),
    }
}

fn read_item(reader: &mut Reader<'_>, node: &Node) -> Vec<StepItem> {
    let steps = match (&node.value, &node.wording) {
        // Only the exact key counts, and no near spelling: "User: admin" is a sentence.
        (Value::Map(entries), _) if entries.iter().any(|entry| &*entry.key == "use") => {
            return Vec::from_iter(read_group_use(reader, entries, node.line));
        }
        (Value::Map(entries), _) if is_request(entries) => Vec::from_iter(read_request(reader, entries, node.line)),
        (Value::Map(entries), _) if is_keyed(entries) => {
            let fields = reader.fields(entries, "a step", STEP_KEYS);
            read_keyed_step(reader, &fields, node.line)
        }
        (_, Wording::Sentence(sentence)) => Vec::from_iter(step_from_text(reader, sentence, node.line)),
        _ => Vec::from_iter(read_plain_step(reader, node, node.line)),
    };
    steps.into_iter().map(StepItem::Step).collect()
}

fn read_group_use(reader: &mut Reader<'_>, entries: &[Entry], line: u32) -> Option<StepItem> {
    let fields = reader.fields(entries, "a use of a group", &["use", "with"]);
    let with = fields.given("with").and_then(|entry| reader.vars(entry)).unwrap_or_default();
    let group = reader.parsed(fields.entry("use")?, "the name of a group", |name| Some(name.to_owned()))?;
    Some(StepItem::Use { group, with, line })
}

/// `visual` is a step's text where it stands alone, and otherwise marks the last of the others.
fn read_keyed_step(reader: &mut Reader<'_>, fields: &Fields<'_>, line: u32) -> Vec<StepSpec> {
    let (step, expect, visual) = (fields.entry("step"), fields.entry("expect"), fields.entry("visual"));
    if let (None, None, Some(visual)) = (step, expect, visual) {
        let Some(step) = read_step_under(reader, visual) else { return Vec::new() };
        if ["true", "false", "yes", "no"].iter().any(|flag| step.text.eq_ignore_ascii_case(flag)) {
            reader.fault(line, "this step has no text: give it under \"step\"");
        }
        return vec![StepSpec { visual: true, ..step }];
    }
    let visual = visual.and_then(|entry| reader.flag(entry)).unwrap_or(false);
    let step = step.and_then(|entry| read_step_under(reader, entry));
    let step = step.map(|step| StepSpec { visual: visual && expect.is_none(), ..step });
    let expected = expect.map(|entry| read_expected(reader, entry)).unwrap_or_default();
    step.into_iter().chain(expected.into_iter().map(|step| StepSpec { expect: true, visual, ..step })).collect()
}

fn read_expected(reader: &mut Reader<'_>, entry: &Entry) -> Vec<StepSpec> {
    let mut sentence = |node: &Node, line| match &node.wording {
        Wording::Sentence(sentence) => step_from_text(reader, sentence, line),
        _ => read_plain_step(reader, node, line),
    };
    match &entry.node.value {
        Value::List(nodes) if !nodes.is_empty() => nodes.iter().filter_map(|n| sentence(n, n.line)).collect(),
        _ => Vec::from_iter(sentence(&entry.node, entry.line)),
    }
}

pub(super) fn read_step_under(reader: &mut Reader<'_>, entry: &Entry) -> Option<StepSpec> {
    read_plain_step(reader, &entry.node, entry.line)
}

fn read_plain_step(reader: &mut Reader<'_>, node: &Node, line: u32) -> Option<StepSpec> {
    let message = match (&node.value, &node.wording) {
        (_, Wording::Doubtful(cause)) => (*cause).to_owned(),
        (Value::Text(text), _) => return step_from_text(reader, text, line),
        (Value::Null(_), _) => return step_from_text(reader, "", line),
        (Value::Map(entries), _) if !entries.is_empty() => format!(
            "a step is text or has the keys step, expect, visual or use, but this has the key {}: quote the whole step",
            quoted(&entries[0].key)
        ),
        _ => format!("a step is text, not {}", node.kind()),
    };
    reader.fault(line, message);
    None
}

fn step_from_text(reader: &mut Reader<'_>, text: &str, line: u32) -> Option<StepSpec> {
    let text = text.trim();
    if text.is_empty() {
        reader.fault(line, "this step is empty");
        return None;
    }
    Some(StepSpec { text: text.to_owned(), line: Some(line), ..StepSpec::default() })
}

/// Whether the map was meant as one, and is not a sentence with a colon such as "Export: all rows".
fn is_keyed(entries: &[Entry]) -> bool {
    let is_expect =
        |entry: &Entry| ["expect", "expects", "expected"].iter().any(|key| entry.key.eq_ignore_ascii_case(key));
    has_slip_for(entries, &["step", "visual"], STEP_KEYS) || entries.iter().any(is_expect)
}
