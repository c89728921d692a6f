//! The tree that YAML and JSON are both read into: every value has its line, and scalars stay as typed.

use std::ops::Range;
use std::rc::Rc;

use super::problem::quoted;

/// Cheap to clone, so that an alias costs nothing until it is read.
#[derive(Clone, Debug)]
pub(super) struct Node {
    pub line: u32,
    pub value: Value,
    pub wording: Wording,
    /// The bytes of the source that it was read from. Of a list, or a map that is no sentence, YAML gives only the start.
    pub span: Range<usize>,
}

#[derive(Clone, Debug)]
pub(super) enum Value {
    /// With the word that stood for it in YAML, if any.
    Null(Rc<str>),
    Text(Rc<str>),
    List(Rc<[Node]>),
    /// In the file's order, with any repeats.
    Map(Rc<[Entry]>),
    /// A value under a YAML tag such as `!include`, which means nothing here.
    Tagged(Rc<str>),
}

#[derive(Clone, Debug)]
pub(super) struct Entry {
    pub key: Rc<str>,
    pub line: u32,
    pub node: Node,
}

/// What the author meant by a node, should it stand where a step is expected.
#[derive(Clone, Debug)]
pub(super) enum Wording {
    AsParsed,
    /// YAML saw a map in this sentence because of a colon.
    Sentence(Rc<str>),
    /// YAML may have cut the sentence, for this reason.
    Doubtful(&'static str),
}

impl Node {
    pub fn new(line: u32, value: Value) -> Self {
        Self { line, value, wording: Wording::AsParsed, span: 0..0 }
    }

    pub fn is_null(&self) -> bool {
        matches!(self.value, Value::Null(_))
    }

    /// What it is, for a message that says what it should have been.
    pub fn kind(&self) -> String {
        match &self.value {
            Value::Null(_) => "nothing".to_owned(),
            Value::Text(text) => quoted(text),
            Value::List(_) => "a list".to_owned(),
            Value::Map(_) => "a map".to_owned(),
            Value::Tagged(tag) => format!("the YAML tag {} (put text that starts with ! in quotes)", quoted(tag)),
        }
    }
}
