//! Builds the tree from YAML's events, keeping the sentences that YAML would take apart.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use serde_saphyr::granit_parser::{ErrorKind, Event, Parser, ScalarStyle, ScanError, Span, StrInput, StructureStyle};

use super::limits::{MAX_DEPTH, MAX_EXPANDED_BYTES, MAX_VALUES, expands_too_far, too_deep};
use super::problem::{Fault, line_number};
use super::sentence::{begins_with_quoted_word, fold, has_open_quote, may_go_on, split_comment, swallows_an_item};
use super::tree::{Entry, Node, Value, Wording};

const CUT_AT_HASH: &str = "YAML reads the step from \" #\" on as a comment: put the whole step in single quotes, \
                           or a space after the # of a comment";
const CUT_AT_COMMA: &str =
    "inside [ ] YAML splits a step at its commas and colons: put the whole step in single quotes";
const JOINED: &str = "YAML joins the next step to this one because it is indented further: line up their dashes";

/// The first document that holds anything. Any other is added to `faults`.
pub(super) fn parse(source: &str, faults: &mut Vec<Fault>) -> Result<Option<Node>, Fault> {
    let parser = Parser::new_from_str(source);
    let mut builder = Builder { source, parser, anchors: HashMap::new(), total: Size::default(), scalar_end: 0 };
    let mut first = None;
    loop {
        let (event, span) = builder.next()?;
        if matches!(event, Event::StreamEnd { .. }) {
            return Ok(first);
        }
        if !event.is_node() {
            continue;
        }
        let (node, _) = builder.node(event, span, Place::default())?;
        match first {
            _ if node.is_null() => {}
            None => first = Some(node),
            Some(_) => {
                faults.push(Fault::at(node.line, "another YAML document starts here: give it a file of its own"))
            }
        }
    }
}

/// Of a node with its aliases written out.
#[derive(Clone, Copy, Default)]
struct Size {
    values: usize,
    bytes: usize,
}

#[derive(Clone, Copy, Default)]
struct Place {
    depth: usize,
    /// Inside `[ ]` or `{ }`.
    in_flow: bool,
}

struct Anchored {
    node: Node,
    size: Size,
    height: usize,
}

struct Builder<'a> {
    source: &'a str,
    parser: Parser<'a, StrInput<'a>>,
    anchors: HashMap<usize, Anchored>,
    total: Size,
    /// Where the latest scalar that was written out ends.
    scalar_end: usize,
}

impl<'a> Builder<'a> {
    fn next(&mut self) -> Result<(Event<'a>, Span), Fault> {
        let event = self.parser.next().ok_or_else(|| Fault::in_file("the YAML ends too early"))?;
        event.map_err(|error| refusal(self.source, &error))
    }

    /// The node that `event` starts, and how many levels it has.
    fn node(&mut self, event: Event<'a>, span: Span, place: Place) -> Result<(Node, usize), Fault> {
        let line = line_number(span.start.line());
        if place.depth > MAX_DEPTH {
            return Err(too_deep(line));
        }
        if let Some(id) = event.alias_id() {
            return self.alias(id, line, place);
        }
        let before = self.total;
        self.grow(Size { values: 1, bytes: event.scalar().map_or(0, |(text, _)| text.len()) }, line)?;
        let anchor = event.anchor_id();
        let tag = event.tag().filter(|tag| !tag.is_yaml_core_schema()).map(|tag| tag.original());
        let inside = |style| Place { depth: place.depth + 1, in_flow: style == StructureStyle::Flow };
        let (mut node, height) = match event {
            Event::Scalar { value, style, .. } => (self.scalar(&value, style, span, place), 0),
            Event::SequenceStart { style, .. } => self.list(line, inside(style))?,
            Event::MappingStart { style, .. } => self.map(span, inside(style))?,
            _ => return Err(Fault::at(line, "a value is missing here")),
        };
        node.span.start = span.start.byte_offset().unwrap_or_default();
        if let Some(tag) = tag {
            node = Node::new(line, Value::Tagged(tag.into()));
        }
        if let Some(id) = anchor {
            let size = Size { values: self.total.values - before.values, bytes: self.total.bytes - before.bytes };
            self.anchors.insert(id, Anchored { node: node.clone(), size, height });
        }
        Ok((node, height))
    }

    fn alias(&mut self, id: usize, line: u32, place: Place) -> Result<(Node, usize), Fault> {
        let Anchored { node, size, height } =
            self.anchors.get(&id).ok_or_else(|| Fault::at(line, "this alias refers to a value that contains it"))?;
        if place.depth + height > MAX_DEPTH {
            return Err(too_deep(line));
        }
        let copy = (Node { line, ..node.clone() }, *height);
        self.grow(*size, line)?;
        Ok(copy)
    }

    fn grow(&mut self, size: Size, line: u32) -> Result<(), Fault> {
        self.total.values += size.values;
        self.total.bytes += size.bytes;
        let fits = self.total.values <= MAX_VALUES && self.total.bytes <= MAX_EXPANDED_BYTES;
        if fits { Ok(()) } else { Err(expands_too_far(line)) }
    }

    fn scalar(&mut self, text: &str, style: ScalarStyle, span: Span, place: Place) -> Node {
        let line = line_number(span.start.line());
        let range = span.byte_range().unwrap_or_default();
        let typed = self.source.get(range.clone()).unwrap_or_default();
        let plain = matches!(style, ScalarStyle::Plain { .. });
        // The parser puts a tilde in the place of a value that was left out.
        if plain && (text.is_empty() || text == "~" && typed != "~") {
            return Node::new(line, Value::Null("".into()));
        }
        self.scalar_end = range.end;
        if plain && matches!(text, "~" | "null" | "Null" | "NULL") {
            return Node::new(line, Value::Null(text.into()));
        }
        let mut node = Node { span: range.clone(), ..Node::new(line, Value::Text(text.into())) };
        if plain && place.in_flow && has_open_quote(text) {
            node.wording = Wording::Doubtful(CUT_AT_COMMA);
        } else if plain && swallows_an_item(typed) {
            node.wording = Wording::Doubtful(JOINED);
        } else if plain && !place.in_flow && self.rest_of_line(range.end).trim_start().starts_with('#') {
            let (whole, comment) = split_comment(self.through_line(range.start, range.end));
            node.value = Value::Text(format!("{text}{}", whole.get(typed.len()..).unwrap_or_default()).into());
            node.span.end = range.end.max(range.start + whole.len());
            if may_go_on(whole, comment) {
                node.wording = Wording::Doubtful(CUT_AT_HASH);
            }
        }
        node
    }

    fn list(&mut self, line: u32, inside: Place) -> Result<(Node, usize), Fault> {
        let (mut items, mut height) = (Vec::new(), 0);
        loop {
            let (event, span) = self.next()?;
            if matches!(event, Event::SequenceEnd { .. }) {
                return Ok((Node::new(line, Value::List(items.into())), height + 1));
            }
            let (item, levels) = self.node(event, span, inside)?;
            height = height.max(levels);
            items.push(item);
        }
    }

    fn map(&mut self, start: Span, inside: Place) -> Result<(Node, usize), Fault> {
        let line = line_number(start.start.line());
        let (mut entries, mut merged, mut height) = (Vec::new(), Vec::new(), 0);
        let mut reads_as_prose = false;
        let mut key_start = 0;
        loop {
            let (event, span) = self.next()?;
            if matches!(event, Event::MappingEnd { .. }) {
                break;
            }
            let merges = matches!(event.scalar(), Some(("<<", ScalarStyle::Plain { .. })));
            key_start = span.start.byte_offset().unwrap_or_default();
            let (key, _) = self.node(event, span, inside)?;
            let (Value::Text(name) | Value::Null(name)) = &key.value else {
                return Err(Fault::at(key.line, format!("a key must be text, not {}", key.kind())));
            };
            let (event, value_span) = self.next()?;
            reads_as_prose = match event.scalar() {
                Some((_, style)) => !matches!(style, ScalarStyle::Literal { .. } | ScalarStyle::Folded { .. }),
                None => value_span.start.line() == span.start.line(),
            };
            let (node, levels) = self.node(event, value_span, inside)?;
            height = height.max(levels);
            if merges {
                merged.push(node);
            } else {
                entries.push(Entry { key: Rc::clone(name), line: key.line, node });
            }
        }
        let wording = match (entries.len(), merged.len()) {
            (1, 0) if inside.in_flow && !self.is_braced(start) => Wording::Doubtful(CUT_AT_COMMA),
            (1, 0) if !inside.in_flow && reads_as_prose => self.sentence(key_start),
            _ => Wording::AsParsed,
        };
        merge(&mut entries, &merged)?;
        let end = match wording {
            Wording::Sentence(_) => key_start + split_comment(self.through_line(key_start, self.scalar_end)).0.len(),
            _ => self.scalar_end,
        };
        Ok((Node { line, value: Value::Map(entries.into()), wording, span: 0..end }, height + 1))
    }

    fn is_braced(&self, start: Span) -> bool {
        start.start.byte_offset().and_then(|at| self.source.get(at..)).is_some_and(|rest| rest.starts_with('{'))
    }

    /// The source of the one-key map that begins at `start` and has just been read.
    fn sentence(&self, start: usize) -> Wording {
        let (whole, comment) = split_comment(self.through_line(start, self.scalar_end));
        if start + whole.len() < self.scalar_end || may_go_on(whole, comment) {
            Wording::Doubtful(CUT_AT_HASH)
        } else if swallows_an_item(whole) {
            Wording::Doubtful(JOINED)
        } else {
            Wording::Sentence(fold(whole).into())
        }
    }

    fn rest_of_line(&self, from: usize) -> &'a str {
        self.source.get(from..).and_then(|rest| rest.lines().next()).unwrap_or_default()
    }

    /// From `start` to the end of the line that holds `end`.
    fn through_line(&self, start: usize, end: usize) -> &'a str {
        self.source.get(start..end + self.rest_of_line(end).len()).unwrap_or_default()
    }
}

/// Applies `<<`: a map's own keys win, then those of the earlier source.
fn merge(entries: &mut Vec<Entry>, merged: &[Node]) -> Result<(), Fault> {
    if merged.is_empty() {
        return Ok(());
    }
    let mut taken: HashSet<Rc<str>> = entries.iter().map(|entry| Rc::clone(&entry.key)).collect();
    let sources = merged.iter().flat_map(|node| match &node.value {
        Value::List(maps) => maps.as_ref(),
        _ => std::slice::from_ref(node),
    });
    for source in sources {
        let Value::Map(offered) = &source.value else {
            return Err(Fault::at(source.line, format!("\"<<\" merges maps, not {}", source.kind())));
        };
        entries.extend(offered.iter().filter(|entry| !taken.contains(&entry.key)).cloned());
        taken.extend(offered.iter().map(|entry| Rc::clone(&entry.key)));
    }
    Ok(())
}

fn refusal(source: &str, error: &ScanError) -> Fault {
    let (line, cause) = (error.marker().line(), error.info());
    if matches!(error.kind(), ErrorKind::RecursionLimitExceeded) {
        return too_deep(line_number(line));
    }
    // YAML trips over this a line or more after the cause.
    let mut so_far = source.lines().take(line).map(|text| text.trim_start_matches(' '));
    if let Some(index) =
        so_far.position(|text| text.starts_with('\u{a0}') || text.starts_with("-\u{a0}") || text.contains(":\u{a0}"))
    {
        let advice = format!("line {} has a no-break space where YAML needs a plain one", index + 1);
        return Fault::at(line_number(line), format!("not valid YAML: {cause}; {advice}"));
    }
    let text = source.lines().nth(line.saturating_sub(1)).unwrap_or_default();
    let content = text.trim_start_matches([' ', '\t']);
    let hint = if text[..text.len() - content.len()].contains('\t') {
        "; indent with spaces, not tabs"
    } else if begins_with_quoted_word(content) {
        "; YAML ends a value that begins with a quote at the next one: put it all in single quotes, \
         as in expect: '\"Cart\" is visible'"
    } else if content.starts_with("- ") {
        "; if this line is a step, quote it whole, as in - 'Verify \"a: b\" is visible'"
    } else if content.matches(": ").count() > 1 {
        "; quote a value that holds \": \""
    } else {
        ""
    };
    Fault::at(line_number(line), format!("not valid YAML: {cause}{hint}"))
}
