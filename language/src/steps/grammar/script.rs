//! Reads the steps that run JavaScript.

use troupe_protocol::{BrowserAction, PageScript};

use super::argument::doc_string;
use super::parser::{Form, Parser};
use crate::steps::memory::variable;

pub(super) const FORMS: &[Form<BrowserAction>] = &[run, remember];

fn run(parser: &mut Parser) -> Option<BrowserAction> {
    parser.expect("run|execute|evaluate")?;
    Some(BrowserAction::RunScript(PageScript::new(code(parser)?, None)))
}

fn remember(parser: &mut Parser) -> Option<BrowserAction> {
    parser.expect("remember|store|note")?;
    parser.expect("the result of")?;
    let code = code(parser)?;
    parser.expect("as")?;
    let name = variable(parser.word()?.trim_end_matches(':'))?;
    Some(BrowserAction::RunScript(PageScript::new(code, Some(name))))
}

fn code(parser: &mut Parser) -> Option<String> {
    parser.accept("the|this|the following");
    parser.expect("script|javascript|js")?;
    let code = parser.text().or_else(|| doc_string(parser)).filter(|code| !code.trim().is_empty())?;
    // `Run the script "seed.sh"` speaks of a file, and is left to a phrase or to a model that has a terminal.
    let is_path = code.chars().all(|c| c.is_alphanumeric() || "./_-".contains(c));
    let ending = code.rsplit_once('.').map(|(_, ending)| ending);
    let is_file = ending.is_some_and(|ending| ["sh", "js", "mjs", "ts", "py", "rb", "php", "sql"].contains(&ending));
    (!(is_path && (is_file || code.starts_with("./")))).then_some(code)
}
