//! The edit that replaces a step of a feature file.

use troupe_protocol::StepSpec;

use super::source::{Edit, Source, Splice, margin_of};
use crate::gherkin::StepFinder;

/// The first direct step keeps the keyword and the others follow with `And`, so that a later `And` keeps its kind.
/// None if the step has a placeholder of its outline.
pub(super) fn edit(source: &Source, finder: &StepFinder, step: &StepSpec, direct: &[String]) -> Option<Edit> {
    let start = source.line_start(step.line?);
    let written = finder.step(&source.text[start..])?;
    let own_lines = written.lines.iter().filter(|line| !line.trim_start().starts_with('#'));
    let mut names = own_lines.flat_map(|line| line.split('<').skip(1)).filter_map(|rest| rest.split_once('>'));
    if names.any(|(name, _)| !step.text.contains(&format!("<{name}>"))) {
        return None;
    }
    let margin = margin_of(written.lead);
    let comments = written
        .lines
        .iter()
        .map(|line| format!("{margin}# {}", line.strip_prefix(margin).unwrap_or(line)).trim_end().to_owned() + "\n");
    let and = if written.lead.trim() == "*" { written.lead.to_owned() } else { format!("{margin}{}", written.and) };
    let text = comments.chain([written.lead.to_owned(), direct.join(&format!("\n{and}"))]).collect();
    Some(vec![Splice { range: start..start + written.lines.join("\n").len(), text }])
}
