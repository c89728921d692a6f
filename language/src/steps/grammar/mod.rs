//! Today's grammar. A step is an actor, a verb, its things, any scopes and a time limit, and each of those has its own
//! reader, so that every verb takes every kind of target and scope.
//!
//! It is asked only about steps that version 1 does not read, or misreads.

mod actor;
mod argument;
mod claim;
mod clause;
mod contents;
mod counts;
mod elements;
mod email;
mod extremes;
mod fields;
mod keyboard;
mod linking;
mod lists;
mod looks;
mod message_words;
mod messages;
mod mocks;
mod navigation;
mod nouns;
mod parser;
mod patterns;
mod pointer;
mod requests;
#[cfg(test)]
mod rule_tests;
mod scopes;
mod script;
mod selectors;
mod sight;
mod simulations;
mod statement;
mod subjects;
mod tables;
#[cfg(test)]
mod tests;
mod things;
mod unquoted;
mod users;
mod values;
#[cfg(test)]
mod wording_tests;

pub(super) use counts::COUNTED_PARTS;
pub(super) use keyboard::may_be_a_button;
pub(super) use navigation::{is_address, is_page_name};
pub(super) use parser::Context;
pub(super) use patterns::surely_undelimited;
pub use requests::json_problem;
pub use scopes::parse_region;
pub(super) use selectors::{is_foreign_selector, is_selector, is_xpath};
pub(super) use statement::{Parsed, parse};
#[cfg(test)]
pub(super) use {statement::takes_scopes, values::compare};
