//! For each chosen step of a file, what would replace it, or why nothing can.

use std::collections::BTreeMap;

use troupe_language::steps::{only_if_visible, print_step};
use troupe_protocol::{BrowserAction, StepSpec};

use super::source::{Edit, Source};
use super::tree::Sites;
use super::{gherkin, markdown};
use crate::discover::Format;
use crate::gherkin::StepFinder;
use crate::problem::quoted;
use crate::recordings::case::Case;
use crate::recordings::choice::Chosen;
use crate::recordings::items::{Item, items_of};
use crate::{json, yaml};

const IN_A_TABLE: &str =
    "a table is not edited: define a phrase of this wording, with the steps that `troupe recordings show` prints";
const HAS_PLACEHOLDER: &str =
    "it has a placeholder that is filled in as the file is read: define a phrase with a parameter in its place";
const IN_PIECES: &str = "its text does not stand in one piece in the file: define a phrase of this wording, or edit it";

/// The position of a case, and of a step in it.
pub(super) type Place = (usize, usize);

/// A step as it is typed once in the file.
pub(super) struct Replacement {
    /// The steps that are read from it: several, in a background, a group or a test with examples.
    pub places: Vec<Place>,
    /// Each direct step, with what it must be read as.
    pub direct: Vec<(String, BrowserAction)>,
    /// The ways to try, of which there is at least one.
    pub edits: Vec<Edit>,
}

/// A step that is left as it is.
pub(super) struct Refusal {
    pub place: Place,
    pub cause: String,
}

enum Editor<'a> {
    Tree(Sites<'a>),
    Gherkin(StepFinder),
    Markdown,
    Table,
}

pub(super) fn plan(
    source: &Source,
    format: Format,
    cases: &[Case<'_>],
    chosen: &[Chosen],
) -> (Vec<Replacement>, Vec<Refusal>) {
    let editor = Editor::new(source, format);
    let mut typed: BTreeMap<_, Vec<Place>> = BTreeMap::new();
    for (at, case) in cases.iter().enumerate() {
        let mut seen: BTreeMap<_, usize> = BTreeMap::new();
        for &place in &case.open {
            let step = &case.steps[place];
            // A line may have one wording twice, and a test may use that line twice.
            let earlier = seen.entry((step.line, &step.text)).or_default();
            typed.entry((step.line, *earlier % editor.count(step), &step.text)).or_default().push((at, place));
            *earlier += 1;
        }
    }
    let (mut replacements, mut refusals) = (Vec::new(), Vec::new());
    for ((_, nth, _), places) in typed {
        let is_wanted = |(at, place): &&Place| {
            chosen[*at].named.contains(place) || chosen[*at].is_whole && cases[*at].recording(*place).is_some()
        };
        let Some(&(at, place)) = places.iter().find(is_wanted) else { continue };
        let planned = direct_steps(cases, (at, place), &places).and_then(|direct| {
            let texts: Vec<String> = direct.iter().map(|(text, _)| text.clone()).collect();
            let edits = editor.edits(source, &cases[at].steps[place], nth, &texts)?;
            Ok(Replacement { places, direct, edits })
        });
        match planned {
            Ok(replacement) => replacements.push(replacement),
            Err(cause) => refusals.push(Refusal { place: (at, place), cause }),
        }
    }
    // The comments of steps that share a line come in this order.
    replacements.sort_by_key(|one| one.edits[0].last().map(|splice| splice.range.start));
    (replacements, refusals)
}

/// Those of a step, which must do for all the `places` that are read from the same text.
fn direct_steps(
    cases: &[Case<'_>],
    (at, place): Place,
    places: &[Place],
) -> Result<Vec<(String, BrowserAction)>, String> {
    let recorded = cases[at].recording(place).ok_or("it has no recording: run its test with a model first")?;
    if let Some(&(other, its_place)) = places.iter().find(|(at, place)| cases[*at].recording(*place) != Some(recorded))
    {
        let (own, others) = (quoted(cases[at].id), quoted(cases[other].id));
        return Err(match cases[other].recording(its_place) {
            None => format!("{others} has it too, and no recording of it: run that test with a model first"),
            Some(_) => format!("its recordings in {own} and {others} differ: define a phrase that does for both"),
        });
    } else if recorded.checks.is_empty() {
        return Err("its recording has no checks: forget it, and record it again".to_owned());
    }
    let is_expected = places.iter().any(|(at, place)| cases[*at].steps[*place].expect);
    let direct = |item: Item| match item {
        Item::Step(text, action) if is_expected && changes_page(&action) => {
            Err(format!("it is an expected result, and its recording has `{text}`: forget it, and record it again"))
        }
        Item::Step(text, action) => Ok((text, action)),
        Item::Optional(text, _) if is_expected => {
            Err(format!("it is an expected result, which cannot have a condition for its optional `{text}`"))
        }
        Item::Optional(text, action) => only_if_visible(action)
            .map(|conditional| (print_step(&conditional), conditional))
            .ok_or_else(|| format!("its `{text}` is optional, and has no target for a condition to ask about")),
        other => Err(format!("no direct step says {other}")),
    };
    items_of(recorded).into_iter().map(direct).collect()
}

fn changes_page(action: &BrowserAction) -> bool {
    use BrowserAction::{Find, Scroll, ScrollTo};
    action.acts() && !matches!(action.bare(), Scroll { .. } | ScrollTo { .. } | Find { .. })
}

impl<'a> Editor<'a> {
    fn new(source: &'a Source, format: Format) -> Self {
        let text = &source.text;
        let tree = |root: Option<_>, is_json| root.map(|root| Self::Tree(Sites::new(text, &root, is_json)));
        let editor = match format {
            Format::Yaml => tree(yaml::parse(text, &mut Vec::new()).ok().flatten(), false),
            Format::Json => tree(json::parse(text).ok().flatten(), true),
            Format::Gherkin => StepFinder::new(text).map(Self::Gherkin),
            Format::Markdown => Some(Self::Markdown),
            Format::Delimited | Format::Workbook | Format::Xml | Format::OtherWorkbook => None,
        };
        editor.unwrap_or(Self::Table)
    }

    /// How often the text of `step` is typed on its line.
    fn count(&self, step: &StepSpec) -> usize {
        if let Self::Tree(sites) = self { sites.count(step).max(1) } else { 1 }
    }

    fn edits(&self, source: &Source, step: &StepSpec, nth: usize, direct: &[String]) -> Result<Vec<Edit>, String> {
        let (edits, if_none) = match self {
            Self::Tree(sites) => {
                (sites.edits(step, nth, direct), if step.text.contains("${") { HAS_PLACEHOLDER } else { IN_PIECES })
            }
            Self::Gherkin(finder) => (Vec::from_iter(gherkin::edit(source, finder, step, direct)), HAS_PLACEHOLDER),
            Self::Markdown if !markdown::is_in_table(source, step) => {
                (markdown::edits(source, step, direct), IN_PIECES)
            }
            Self::Markdown | Self::Table => (Vec::new(), IN_A_TABLE),
        };
        if edits.is_empty() { Err(if_none.to_owned()) } else { Ok(edits) }
    }
}
