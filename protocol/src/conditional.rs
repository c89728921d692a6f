//! Actions that are taken only if a check holds, and which way each such step went.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{BrowserAction, Check, Qualifiers};

/// As an action it only looks at its condition. What follows from that is logged as actions of their own.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Conditional {
    pub condition: Box<Check>,
    /// None of them checks, remembers or has a condition.
    pub then: Vec<BrowserAction>,
}

/// Which way a condition went in an attempt.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct ConditionResult {
    pub line: Option<u32>,
    pub condition: String,
    pub held: bool,
}

impl Conditional {
    pub fn new(condition: Check, then: Vec<BrowserAction>) -> Self {
        Self { condition: Box::new(condition), then }
    }

    /// Its condition as a check that is tried once, unless it has a time limit of its own.
    pub fn as_check(&self) -> BrowserAction {
        let check = BrowserAction::Verify((*self.condition).clone());
        let own_limit = check.qualifiers().and_then(|own| own.within_ms);
        check.qualified(Qualifiers::new(Vec::new(), own_limit.or(Some(1))))
    }

    pub(crate) fn texts_mut(&mut self) -> Vec<&mut String> {
        self.condition.texts_mut().into_iter().chain(self.then.iter_mut().flat_map(BrowserAction::texts_mut)).collect()
    }

    pub(crate) fn pattern(&self) -> Option<&str> {
        if let Check::Pattern { pattern, .. } = self.condition.bare() { Some(pattern) } else { None }
    }

    pub(crate) fn pattern_mut(&mut self) -> Option<&mut String> {
        let check = match self.condition.as_mut() {
            Check::Qualified { inner, .. } => inner.as_mut(),
            other => other,
        };
        if let Check::Pattern { pattern, .. } = check { Some(pattern) } else { None }
    }

    /// `action` and, if it has a condition, that check and all that may follow from it.
    pub fn parts_of(action: &BrowserAction) -> Vec<BrowserAction> {
        let mut parts = vec![action.clone()];
        if let BrowserAction::If(Self { condition, then }) = action {
            parts.push(BrowserAction::Verify((**condition).clone()));
            parts.extend(then.iter().cloned());
        }
        parts
    }
}

impl ConditionResult {
    pub fn new(line: Option<u32>, condition: String, held: bool) -> Self {
        Self { line, condition, held }
    }
}

impl fmt::Display for Conditional {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let then: Vec<String> = self.then.iter().map(ToString::to_string).collect();
        write!(f, "If {}, {}", self.condition, then.join(" and "))
    }
}
