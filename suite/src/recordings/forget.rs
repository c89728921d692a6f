//! Removing recordings, so that their steps are recorded anew.

use std::collections::BTreeSet;

use troupe_protocol::Phrases;

use super::attach::pair;
use super::case::{OpenStep, cases};
use super::choice::Choice;
use super::file::RecordingsFile;
use super::replace::lock_folder_of;
use crate::model::Suite;
use crate::problem::Problem;

/// Returns the steps whose recordings were removed. A whole test or suite also loses those of steps that it no
/// longer has.
///
/// A step takes the later steps of its test that have the same wording along. Entries are handed out in turn, so it
/// would otherwise be given the next one's.
pub fn forget_recordings(suite: &Suite, phrases: &Phrases, choice: &Choice) -> Result<Vec<OpenStep>, Problem> {
    let _lock = lock_folder_of(&suite.path);
    let mut file = RecordingsFile::read(&suite.path)?;
    let cases = cases(suite, phrases, &file);
    let (mut forgotten, mut changes) = (Vec::new(), Vec::new());
    for (case, chosen) in cases.iter().zip(choice.among(&cases, &suite.file)?) {
        let is_meant =
            |place: usize| chosen.named.range(..=place).any(|at| case.steps[*at].text == case.steps[place].text);
        for key in &case.keys {
            let (entries, mut kept) = (file.entries(key), Vec::new());
            let paired = pair(case.steps, entries.iter().enumerate());
            for (at, entry) in entries.iter().enumerate() {
                let (place, wording) = (paired.iter().position(|own| *own == Some(at)), &entry.recorded.step);
                let is_spare = || chosen.named.iter().any(|named| case.steps[*named].text == *wording);
                if chosen.is_whole || place.map_or_else(is_spare, is_meant) {
                    let line = place.and_then(|place| case.steps[place].line);
                    forgotten.push(OpenStep::new(case.id, line, wording, Some(&entry.recorded)));
                } else {
                    kept.push(entry.clone());
                }
            }
            changes.extend((kept.len() < entries.len()).then(|| (key.clone(), kept)));
        }
    }
    if choice.is_everything() && !file.has_namesake() {
        let claimed: BTreeSet<&str> = cases.iter().flat_map(|case| &case.keys).map(String::as_str).collect();
        for id in file.ids().filter(|id| !claimed.contains(id)).collect::<BTreeSet<_>>() {
            let recordings = file.entries(id).iter().map(|entry| &entry.recorded);
            forgotten.extend(recordings.map(|recorded| OpenStep::new(id, None, &recorded.step, Some(recorded))));
            changes.push((id.to_owned(), Vec::new()));
        }
    }
    if !changes.is_empty() {
        file.replace(changes);
        file.save_or_remove()?;
    }
    Ok(forgotten)
}
