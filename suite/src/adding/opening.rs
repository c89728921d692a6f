//! The steps that a file gives each test before its own: a switch to a user, and a background.

use std::path::Path;

use troupe_language::steps::parse_current;
use troupe_protocol::{BrowserAction, DEFAULT_USER, StepSpec};

use super::proof::read;
use super::yaml_test::{self, Quoting};
use crate::discover::Format;
use crate::gherkin::new_scenario;
use crate::recordings::{Source, Splice};

/// The user that a test of these `steps` must name to begin as they did, and those that the file does not give it.
pub(super) fn beginning<'a>(
    path: &Path,
    source: &Source,
    format: Format,
    steps: &'a [StepSpec],
) -> (Option<String>, &'a [StepSpec]) {
    let opening = |user: Option<&str>| opening_of(path, source, format, user).unwrap_or_default();
    let after = |given: &[String]| {
        let (first, own) = steps.split_at_checked(given.len())?;
        (first.iter().map(|step| &step.text).eq(given) && !own.is_empty()).then_some(own)
    };
    let as_other = match steps.first().and_then(|step| parse_current(&step.text)) {
        Some(BrowserAction::SwitchUser { name }) => {
            let given = opening(Some(&name));
            after(&given).filter(|_| !given.is_empty()).map(|own| (name, own))
        }
        _ => None,
    };
    let (user, own) =
        as_other.unwrap_or_else(|| (DEFAULT_USER.to_owned(), after(&opening(Some(DEFAULT_USER))).unwrap_or(steps)));
    ((opening(Some(&user)) != opening(None)).then_some(user), own)
}

pub(super) fn background_of(path: &Path, source: &Source, format: Format) -> Vec<String> {
    opening_of(path, source, format, Some(DEFAULT_USER)).unwrap_or_default()
}

/// Found by reading the file with a test of one step added, which names this `user`.
fn opening_of(path: &Path, source: &Source, format: Format, user: Option<&str>) -> Option<Vec<String>> {
    let (heading, steps) = (("Probe", user), [StepSpec { text: "Reload".to_owned(), ..StepSpec::default() }]);
    let (lead, text) = match format {
        Format::Gherkin => {
            (Splice::insert(source.text.len(), "\n".to_owned()), new_scenario(&source.text, heading, &steps).ok()?)
        }
        _ => yaml_test::addition(source, heading, None, &steps, Quoting::Always).ok()?,
    };
    let bytes = source.edited([&Splice { range: lead.range, text: lead.text + &text }].into_iter()).ok()?;
    let probe = read(path, &bytes, format).suite.tests.pop().filter(|test| test.name == heading.0)?;
    let mut texts: Vec<String> = probe.spec.steps.into_iter().map(|step| step.text).collect();
    texts.pop();
    Some(texts)
}
