//! One step's entry in the file of recordings: a list of direct steps, or version 1's actions and checks.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;
use serde_json::{Value, json};
use troupe_protocol::{Action, Check, RecordedAction, RecordedStep};

use super::items::{Item, browser_action, items_of, read_exact, recording_of};
use crate::json::{cause_of, members};
use crate::problem::{Fault, line_number, quoted};

/// Of an entry's lines in the file.
const MARGIN: &str = "\n      ";
const ITEM_SHAPES: &str = "a direct step in quotes, or an object with \"optional\", \"tool\" or \"check\"";

#[derive(Clone)]
pub(super) struct Entry {
    pub recorded: RecordedStep,
    /// As it stands in the file, which it goes on doing until the recording changes.
    pub text: String,
    /// It has `steps`, which version 1 cannot read.
    pub has_steps: bool,
}

/// A value that is wrong, and why. Its place in the file gives the line.
pub(super) struct Flaw<'a> {
    pub text: &'a str,
    pub cause: String,
}

impl<'a> Flaw<'a> {
    pub fn at(value: &'a RawValue, cause: impl Into<String>) -> Self {
        Self { text: value.get(), cause: cause.into() }
    }

    /// `source` is the text that the value is a slice of.
    pub fn into_fault(self, source: &str) -> Fault {
        let offset = self.text.as_ptr().addr() - source.as_ptr().addr();
        Fault::at(line_number(source[..offset].matches('\n').count() + 1), self.cause)
    }
}

impl Entry {
    /// In version 1's shape only if a list of steps would not be read back as `recorded`, as when it has no checks.
    pub fn new(mut recorded: RecordedStep) -> Self {
        // The order of a model's arguments varies, and must not show up as a change.
        recorded.actions.iter_mut().for_each(|action| action.input.sort_all_objects());
        let lines: Vec<String> = items_of(&recorded).iter().map(print_item).collect();
        let (step, steps) = (json!(recorded.step), lines.join(",\n    "));
        let listed = format!("{{\n  \"step\": {step},\n  \"steps\": [\n    {steps}\n  ]\n}}");
        let read_back = serde_json::from_str(&listed).ok().and_then(|raw| Self::read(raw).ok());
        let has_steps = read_back.is_some_and(|entry| entry.recorded == recorded);
        let text = if has_steps { listed } else { format!("{:#}", json!(recorded)) };
        Self { recorded, text: text.replace('\n', MARGIN), has_steps }
    }

    pub fn read(raw: &RawValue) -> Result<Self, Flaw<'_>> {
        let fields = fields_of(raw, "an entry")?;
        let has = |wanted: &str| fields.iter().any(|(key, _)| key == wanted);
        let has_steps = has("steps") || !has("actions") && !has("checks");
        let recorded = if has_steps { read_listed(raw, &fields)? } else { decode(raw, "this entry")? };
        Ok(Self { recorded, text: raw.get().to_owned(), has_steps })
    }
}

pub(super) type Fields<'a> = Vec<(String, &'a RawValue)>;

/// In the file's order, with any repeats.
pub(super) fn fields_of<'a>(raw: &'a RawValue, owner: &str) -> Result<Fields<'a>, Flaw<'a>> {
    let members = members(raw.get()).map_err(|_| Flaw::at(raw, format!("{owner} must be an object, in {{ }}")))?;
    members.into_iter().map(|(key, value)| Ok((decode(key, "this key")?, value))).collect()
}

/// The next save would drop the value of a key that is repeated, and an unknown key is likely a slip.
pub(super) fn check_keys<'a>(fields: &Fields<'a>, is_known: impl Fn(&str) -> bool) -> Result<(), Flaw<'a>> {
    let mut seen = std::collections::HashSet::new();
    fields.iter().try_for_each(|(key, value)| match seen.insert(key) {
        false => Err(Flaw::at(value, format!("the key {} is repeated: keep one", quoted(key)))),
        true if is_known(key) => Ok(()),
        true => Err(Flaw::at(value, format!("the key {} means nothing here: correct or remove it", quoted(key)))),
    })
}

pub(super) fn field<'a>(owner: &'a RawValue, fields: &Fields<'a>, key: &str) -> Result<&'a RawValue, Flaw<'a>> {
    let found = fields.iter().find(|(name, _)| name == key).map(|(_, value)| *value);
    found.ok_or_else(|| Flaw::at(owner, format!("the key \"{key}\" is missing here")))
}

pub(super) fn list_of<'a>(raw: &'a RawValue, owner: &str) -> Result<Vec<&'a RawValue>, Flaw<'a>> {
    serde_json::from_str(raw.get()).map_err(|_| Flaw::at(raw, format!("{owner} must be a list, in [ ]")))
}

fn decode<'a, T: DeserializeOwned>(raw: &'a RawValue, what: &str) -> Result<T, Flaw<'a>> {
    serde_json::from_str(raw.get()).map_err(|error| Flaw {
        text: raw.get().lines().nth(error.line().saturating_sub(1)).unwrap_or(raw.get()),
        cause: format!("{what} is damaged: {}", cause_of(&error)),
    })
}

fn read_listed<'a>(raw: &'a RawValue, fields: &Fields<'a>) -> Result<RecordedStep, Flaw<'a>> {
    check_keys(fields, |key| ["step", "steps"].contains(&key))?;
    let step = decode(field(raw, fields, "step")?, "\"step\"")?;
    let (lines, mut items) = (list_of(field(raw, fields, "steps")?, "\"steps\"")?, Vec::new());
    for line in &lines {
        items.extend(read_item(line)?);
    }
    let recorded = recording_of(step, items);
    if recorded.checks.is_empty() {
        let cause = format!(
            "the recording of {} does not end with a check: add a Verify step, or delete the entry to record it again",
            quoted(&recorded.step)
        );
        return Err(Flaw::at(lines.last().unwrap_or(&raw), cause));
    }
    Ok(recorded)
}

/// Several, where one sentence stands for several steps.
fn read_item(raw: &RawValue) -> Result<Vec<Item>, Flaw<'_>> {
    let steps = |text: &str, item: fn(_, _) -> Item| {
        let actions = read_exact(text).map_err(|cause| Flaw::at(raw, cause))?;
        Ok(actions.into_iter().map(|action| item(text.to_owned(), action)).collect())
    };
    let misshapen = || Flaw::at(raw, format!("each of \"steps\" is {ITEM_SHAPES}"));
    let object = match decode(raw, "this step")? {
        Value::String(text) => return steps(&text, Item::Step),
        Value::Object(object) => object,
        _ => return Err(misshapen()),
    };
    let fields = fields_of(raw, "a step")?;
    if object.contains_key("tool") {
        check_keys(&fields, |key| ["tool", "input", "optional"].contains(&key))?;
        let action: RecordedAction = decode(raw, "this action")?;
        if action.tool == Action::BROWSER && browser_action(&action).is_none() {
            return Err(Flaw::at(raw, "this \"input\" is no action of the browser: write a direct step in its place"));
        }
        Ok(vec![Item::Action(action)])
    } else if object.contains_key("check") {
        let check: Check = decode(raw, "this check")?;
        // A flag that is off is not written back.
        let known = json!(check);
        check_keys(&fields, |key| known.get(key).is_some() || object[key] == false)?;
        Ok(vec![Item::Check(check)])
    } else {
        let text = object.get("optional").and_then(Value::as_str).ok_or_else(misshapen)?;
        check_keys(&fields, |key| key == "optional")?;
        steps(text, Item::Optional)
    }
}

fn print_item(item: &Item) -> String {
    match item {
        Item::Step(text, _) => on_one_line(text),
        Item::Optional(text, _) => on_one_line(&json!({"optional": text})),
        Item::Action(action) => on_one_line(action),
        Item::Check(check) => on_one_line(check),
    }
}

/// JSON with a space after each colon and comma.
fn on_one_line(value: &impl Serialize) -> String {
    let pretty = format!("{:#}", json!(value));
    pretty.lines().flat_map(|line| [line.trim_start(), if line.ends_with(',') { " " } else { "" }]).collect()
}
