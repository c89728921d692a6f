//! The edits that may replace a step of a YAML or JSON file.

use std::collections::HashMap;
use std::ops::Range;

use serde_json::json;
use troupe_protocol::{StepSpec, is_hazard, printable};

use super::source::{Edit, Splice, margin_of, start_of_line};
use crate::tree::{Entry, Node, Value, Wording};

/// Where each text that may be a step is typed.
pub(super) struct Sites<'a> {
    source: &'a str,
    is_json: bool,
    /// By the line and the text that a step read from there has.
    by_step: HashMap<(u32, String), Vec<Site>>,
}

#[derive(Clone, PartialEq)]
struct Site {
    span: Range<usize>,
    /// Inside `[ ]` or `{ }`.
    in_flow: bool,
    /// None for an item of a list.
    under: Option<Key>,
}

/// The key that a text is the value of.
#[derive(Clone, PartialEq)]
struct Key {
    name: &'static str,
    /// Its map, as an item of a list.
    map: Box<Site>,
    is_alone: bool,
}

impl<'a> Sites<'a> {
    pub fn new(source: &'a str, root: &Node, is_json: bool) -> Self {
        let mut sites = Self { source, is_json, by_step: HashMap::new() };
        sites.visit(root, false);
        sites
    }

    /// How often the text of `step` is typed on its line.
    pub fn count(&self, step: &StepSpec) -> usize {
        self.of(step).len()
    }

    /// For the `nth` of those places.
    pub fn edits(&self, step: &StepSpec, nth: usize, direct: &[String]) -> Vec<Edit> {
        let Some(site) = self.of(step).get(nth) else { return Vec::new() };
        let edits = match &site.under {
            None => vec![self.as_items(site, direct)],
            Some(Key { name: "step", map, is_alone: true }) => vec![self.as_items(map, direct)],
            Some(Key { name: "step", map, .. }) => vec![self.before_map(site, map, direct)],
            // An expected result cannot scroll, and a plain step can.
            Some(Key { name: "expect", map, is_alone: true }) => {
                vec![self.as_list(site, "expect", direct), self.as_items(map, direct)]
            }
            Some(Key { name, .. }) => vec![self.as_list(site, name, direct)],
        };
        let with_comment = |edit: Edit| {
            let comment = (!self.is_json).then(|| self.comment(site, &edit, &step.text));
            comment.into_iter().chain(edit).collect()
        };
        edits.into_iter().flatten().map(with_comment).collect()
    }

    fn of(&self, step: &StepSpec) -> &[Site] {
        self.by_step.get(&(step.line.unwrap_or(1), step.text.clone())).map_or(&[], Vec::as_slice)
    }

    fn visit(&mut self, node: &Node, outer_is_flow: bool) {
        let is_bracketed = self.source[node.span.start..].starts_with(['[', '{']);
        let in_flow = outer_is_flow || is_bracketed;
        match &node.value {
            Value::List(items) => items.iter().for_each(|item| {
                self.add(item, item.line, in_flow, None);
                self.visit(item, in_flow);
            }),
            Value::Map(entries) => entries.iter().for_each(|Entry { key, line, node: value }| {
                if let Some(name) = ["step", "expect", "scenario"].into_iter().find(|name| **name == **key) {
                    let end = self.span_of(value).end;
                    let brace = self.source[end..].find('}').filter(|_| is_bracketed).map_or(0, |at| at + 1);
                    let map =
                        Box::new(Site { span: node.span.start..end + brace, in_flow: outer_is_flow, under: None });
                    self.add(value, *line, in_flow, Some(Key { name, map, is_alone: entries.len() == 1 }));
                }
                self.visit(value, in_flow);
            }),
            _ => {}
        }
    }

    fn add(&mut self, node: &Node, line: u32, in_flow: bool, under: Option<Key>) {
        let ((_, Wording::Sentence(text)) | (Value::Text(text), _)) = (&node.value, &node.wording) else { return };
        let site = Site { span: self.span_of(node), in_flow, under };
        let sites = self.by_step.entry((line, text.trim().to_owned())).or_default();
        // An alias repeats a node.
        sites.extend((!sites.contains(&site)).then_some(site));
    }

    /// With the `|` or `>` in front of a block of text, and without the blank lines behind it.
    fn span_of(&self, node: &Node) -> Range<usize> {
        let Range { start, end } = node.span;
        let before = self.source[..start].trim_end().trim_end_matches(|c: char| "+-".contains(c) || c.is_ascii_digit());
        let start = if before.ends_with(['|', '>']) && !self.is_json { before.len() - 1 } else { start };
        start..self.source[..end].trim_end().len().max(start)
    }

    /// Replaces an item of a list by several.
    fn as_items(&self, item: &Site, direct: &[String]) -> Option<Edit> {
        let text = self.spelt(direct, item.in_flow).join(&self.separator(item)?);
        Some(vec![Splice { range: item.span.clone(), text }])
    }

    /// The last direct step takes the place of the value, so that the other keys of its map still follow it.
    fn before_map(&self, value: &Site, map: &Site, direct: &[String]) -> Option<Edit> {
        let (separator, (earlier, last)) = (self.separator(map)?, direct.split_at(direct.len() - 1));
        let items = self.spelt(earlier, map.in_flow).into_iter().map(|step| step + &separator).collect();
        let last = Splice { range: value.span.clone(), text: self.spelt(last, value.in_flow).concat() };
        Some(vec![Splice::insert(map.span.start, items), last])
    }

    /// Makes a list of the value of `key`. A `scenario` becomes `steps`.
    fn as_list(&self, value: &Site, key: &str, direct: &[String]) -> Option<Edit> {
        let (Range { start, end }, steps) = (value.span.clone(), self.spelt(direct, value.in_flow));
        let key_start = self.source[..start].rfind(key)?;
        let line_start = start_of_line(self.source, start);
        let (start, text) = match &steps[..] {
            [only] if key == "expect" => (start, only.clone()),
            _ if value.in_flow => (start, format!("[{}]", steps.join(", "))),
            _ if key_start < line_start => {
                (start, format!("- {}", steps.join(&format!("\n{}- ", &self.source[line_start..start]))))
            }
            _ => {
                let dash = format!("\n{}  - ", " ".repeat(key_start - line_start));
                (self.source[..start].trim_end().len(), steps.iter().flat_map(|step| [&*dash, step]).collect())
            }
        };
        let renamed = Splice { range: key_start..key_start + key.len(), text: "steps".to_owned() };
        Some((key == "scenario").then_some(renamed).into_iter().chain([Splice { range: start..end, text }]).collect())
    }

    /// What stands between `item` and another in the same style.
    fn separator(&self, item: &Site) -> Option<String> {
        let before = &self.source[..item.span.start];
        let lead = &before[start_of_line(before, if item.in_flow { before.len() } else { before.rfind('-')? })..];
        Some(match item.in_flow {
            true if lead.trim().is_empty() => format!(",\n{lead}"),
            true => ", ".to_owned(),
            false => format!("\n{lead}"),
        })
    }

    /// The wording of a step, above the line where `edit` begins.
    fn comment(&self, site: &Site, edit: &Edit, wording: &str) -> Splice {
        let first = edit.iter().map(|splice| splice.range.start).min().unwrap_or(site.span.start);
        let start = start_of_line(self.source, first);
        let margin = margin_of(&self.source[start..]);
        let line = |line| format!("{margin}# {}", printable(line)).trim_end().to_owned() + "\n";
        Splice::insert(start, wording.lines().map(line).collect())
    }

    /// In quotes only where they are needed.
    fn spelt(&self, steps: &[String], in_flow: bool) -> Vec<String> {
        let spell = |step: &String| {
            let is_plain = !step.contains(": ") && !step.contains(" #") && !step.ends_with(':');
            match () {
                () if self.is_json || step.contains(is_hazard) => json!(step).to_string(),
                () if is_plain && !(in_flow && step.contains([',', '[', ']', '{', '}'])) => step.clone(),
                () => format!("'{}'", step.replace('\'', "''")),
            }
        };
        steps.iter().map(spell).collect()
    }
}
