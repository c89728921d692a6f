//! Builds a tree of XML elements within the limits of a suite file. No entity is ever defined, fetched or expanded.

use std::borrow::Cow;

use quick_xml::Reader;
use quick_xml::escape::resolve_xml_entity;
use quick_xml::events::Event;

use crate::limits::{Budget, MAX_DEPTH, MAX_VALUES, too_deep, too_many};
use crate::problem::{Fault, line_number, quoted};

/// HTML that only decorates a part of a sentence.
const INLINE_TAGS: [&str; 7] = ["b", "i", "u", "em", "strong", "span", "code"];

#[derive(Default)]
pub(super) struct Element {
    pub name: String,
    pub line: u32,
    /// What stands between its children.
    pub text: String,
    pub children: Vec<Element>,
}

impl Element {
    pub fn all<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Self> {
        self.children.iter().filter(move |child| child.name == name)
    }

    /// Of its first child of this name, or nothing.
    pub fn text_of<'a>(&'a self, name: &'a str) -> &'a str {
        self.all(name).next().map_or("", |child| child.text.trim())
    }
}

/// The text that an event stands for. None for a reference that is not one of XML's own five or a character's number.
pub(crate) fn text_in<'a>(event: &'a Event<'_>) -> Option<Cow<'a, str>> {
    match event {
        Event::Text(_) | Event::CData(_) => Some(Cow::Borrowed(event)),
        Event::GeneralRef(reference) => match reference.resolve_char_ref().ok()? {
            Some('\r') => Some("".into()),
            Some(character) => Some(character.to_string().into()),
            None => resolve_xml_entity(reference).map(Cow::Borrowed),
        },
        _ => Some("".into()),
    }
}

pub(super) fn parse(source: &str) -> Result<Element, Fault> {
    let mut reader = Reader::from_str(source);
    reader.config_mut().expand_empty_elements = true;
    let lines_in = |from: u64, to: u64| {
        let bytes = source.as_bytes().get(from as usize..to as usize).unwrap_or_default();
        line_number(bytes.iter().filter(|byte| **byte == b'\n').count())
    };
    let (mut open, mut root) = (Vec::<Element>::new(), None);
    let (mut next_line, mut count, mut budget) = (1, 0, Budget::default());
    loop {
        let (line, start) = (next_line, reader.buffer_position());
        let invalid = |cause: String| Fault::at(line, format!("not valid XML: {cause}"));
        let event = reader
            .read_event()
            .map_err(|error| Fault::at(1 + lines_in(0, reader.error_position()), format!("not valid XML: {error}")))?;
        next_line += lines_in(start, reader.buffer_position());
        match event {
            Event::Start(_) if open.len() == MAX_DEPTH => return Err(too_deep(line)),
            Event::Start(_) if count == MAX_VALUES => return Err(too_many("elements", line)),
            Event::Start(_) if root.is_some() => {
                return Err(invalid("a second export begins here: split the file".into()));
            }
            Event::Start(tag) => {
                count += 1;
                budget.spend(size_of::<Element>(), line)?;
                open.push(Element { name: tag.local_name().as_ref().to_owned(), line, ..Element::default() });
            }
            Event::End(_) => match (open.pop(), open.last_mut()) {
                (Some(element), Some(parent)) if element.name == "br" => parent.text.extend(["\n", &element.text]),
                (Some(element), Some(parent))
                    if INLINE_TAGS.contains(&element.name.as_str()) && element.children.is_empty() =>
                {
                    parent.text.push_str(&element.text)
                }
                (Some(element), Some(parent)) => parent.children.push(element),
                (element, _) => root = element,
            },
            Event::DocType(_) => return Err(Fault::at(line, "a DOCTYPE is not read, nor its entities: take it out")),
            Event::Eof => {
                let unclosed =
                    open.last().map_or("its root".to_owned(), |it| format!("<{}> of line {}", it.name, it.line));
                return root.ok_or_else(|| invalid(format!("the file ends inside {unclosed}")));
            }
            event => {
                let unknown =
                    || invalid(format!("{} is unknown: write the character itself", quoted(&format!("&{};", &*event))));
                let text = text_in(&event).ok_or_else(unknown)?;
                open.last_mut().into_iter().for_each(|element| element.text.push_str(&text));
            }
        }
    }
}
