//! Writes a scenario in the language of a feature file.

use troupe_language::steps::read;
use troupe_protocol::{BrowserAction, StepSpec};

use super::keywords::Keyword;
use super::parser::dialect_of;
use crate::problem::Fault;
use crate::users::USER_TAG;

/// The lines of a scenario for the file that has `source`. A step's further lines are its table or doc string.
pub(crate) fn new_scenario(
    source: &str,
    (name, user): (&str, Option<&str>),
    steps: &[StepSpec],
) -> Result<String, Fault> {
    let dialect = dialect_of(source)?;
    let tag = user.map(|user| format!("  @{USER_TAG}{user}\n")).unwrap_or_default();
    let (mut text, mut last) = (format!("{tag}  {}: {name}\n", dialect.name(Keyword::Scenario)), None);
    for step in steps {
        let keyword = match last {
            _ if step.expect || is_outcome(&step.text) => Keyword::Then,
            None => Keyword::Given,
            Some(_) => Keyword::When,
        };
        let word = if last.replace(keyword) == Some(keyword) { dialect.and() } else { dialect.step_word(keyword) };
        text.push_str(&format!("    {word}{}\n", step.text.replace('\n', "\n      ")));
    }
    Ok(text)
}

/// Whether it only checks, and means the same after `Then`.
fn is_outcome(text: &str) -> bool {
    let [plain, expected] =
        [false, true].map(|expect| read(&StepSpec { text: text.to_owned(), expect, ..StepSpec::default() }).direct);
    plain == expected && !plain.is_empty() && plain.iter().all(|action| matches!(action, BrowserAction::Verify(_)))
}
