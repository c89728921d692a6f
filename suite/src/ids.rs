//! Gives every test a name and an id of its own, whichever format it came from.

use std::collections::{HashMap, HashSet};

use troupe_protocol::{BlobId, TestId, TestSpec};

use super::discover::Format;
use super::model::{Suite, Test};
use super::problem::{Problem, quoted};
use super::recordings::{SETUP_KEY, TEARDOWN_KEY};

const MAX_SLUG_CHARS: usize = 60;
/// Of a path, from its end.
const MAX_NAMES_IN_ID: usize = 8;
const MAX_FALLBACK_NAME_CHARS: usize = 100;

/// Fills in the ids and names that are empty, and reports written ids that clash.
pub(super) fn assign(suites: &mut [Suite]) -> Vec<Problem> {
    // XML goes first, so that an export of the same cases in another format keeps its ids.
    tell_files_apart(suites, |suite| Format::of(&suite.path) == Some(Format::Xml));
    tell_files_apart(suites, |_| true);
    let (mut taken, problems) = written_ids(suites);
    let mut unassigned: Vec<(String, &mut TestSpec)> = Vec::new();
    for suite in suites {
        let stem = slug(&suite.path.file_stem().unwrap_or_default().to_string_lossy());
        for test in suite.tests.iter_mut().map(|test| &mut test.spec) {
            if test.id.as_str().is_empty() {
                let own = Some(slug(&test.name)).filter(|slug| !slug.is_empty()).unwrap_or_else(|| digest(test));
                unassigned.push((if stem.is_empty() { own } else { format!("{stem}-{own}") }, test));
            } else if test.name.is_empty() {
                test.name = test.id.to_string();
            }
        }
    }
    let mut wanted: HashMap<String, usize> = HashMap::new();
    unassigned.iter().for_each(|(base, _)| *wanted.entry(base.clone()).or_default() += 1);
    let mut repeats: HashMap<String, usize> = HashMap::new();
    for (base, test) in unassigned {
        // Namesakes are told apart by their steps, not their order, so moving one does not hand its history to another.
        let contested = wanted[&base] > 1 || taken.contains_key(&base);
        let base = if contested && !base.ends_with(&digest(test)) { format!("{base}-{}", digest(test)) } else { base };
        let repeat = repeats.entry(base.clone()).or_insert(1);
        let mut id = base.clone();
        while taken.contains_key(&id) {
            *repeat += 1;
            id = format!("{base}-{repeat}");
        }
        taken.insert(id.clone(), place(test));
        if test.name.is_empty() {
            let first_line = test.steps.first().and_then(|step| step.text.lines().next());
            test.name = first_line.unwrap_or(&id).chars().take(MAX_FALLBACK_NAME_CHARS).collect();
        }
        test.id = TestId::new(id);
    }
    problems
}

/// Two exports may each number their cases from 1. An id that is in several files gets its file's name in front, and
/// then its folders' names for as long as it still is.
fn tell_files_apart(suites: &mut [Suite], gives_way: impl Fn(&Suite) -> bool) {
    for from_end in 0..MAX_NAMES_IN_ID {
        let shared = ids_in_several_files(suites);
        if shared.is_empty() {
            return;
        }
        for suite in suites.iter_mut().filter(|suite| gives_way(suite)) {
            let name = slug(&suite.path.iter().nth_back(from_end).unwrap_or_default().to_string_lossy());
            if name.is_empty() {
                continue;
            }
            for test in suite.tests.iter_mut().filter(|test| test.has_local_id && shared.contains(&test.id)) {
                test.spec.id = TestId::new(format!("{name}-{}", test.id));
            }
        }
    }
}

/// Tells the ids that `test` of `suite` gets when it is read along with a file that has the same id.
pub(super) fn longer_ids(suite: &Suite, test: &Test) -> impl Fn(&str) -> bool + use<> {
    let file_name = slug(&suite.path.file_name().unwrap_or_default().to_string_lossy());
    let (with_digest, with_file) = (format!("{}-{}", test.id, digest(test)), format!("{file_name}-{}", test.id));
    let has_local_id = test.has_local_id;
    move |id| id == with_digest || has_local_id && id.ends_with(&with_file)
}

/// What `ids`, one for each test, become when the steps of a file are edited: an id that was not written may have a
/// digest of them. `before` and `after` are that file as it is read, before ids are assigned.
pub(super) fn after_edit(ids: &[&str], before: &Suite, after: &Suite) -> Vec<String> {
    let [before, after] = [before, after].map(|suite| {
        let mut alone = [suite.clone()];
        assign(&mut alone);
        let assigned = alone[0].tests.iter().map(|test| test.id.to_string());
        assigned.zip(suite.tests.iter().map(|test| digest(test))).collect::<Vec<_>>()
    });
    let mut renamed = Vec::new();
    for ((id, (old, old_digest)), (new, new_digest)) in ids.iter().zip(&before).zip(&after) {
        renamed.push(if old == new { id.replace(old_digest, new_digest) } else { id.replace(old, new) });
    }
    renamed
}

fn ids_in_several_files(suites: &[Suite]) -> HashSet<TestId> {
    let (mut first_files, mut shared) = (HashMap::new(), HashSet::new());
    for (nth, suite) in suites.iter().enumerate() {
        for test in suite.tests.iter().filter(|test| !test.id.as_str().is_empty()) {
            if *first_files.entry(&test.id).or_insert(nth) != nth {
                shared.insert(test.id.clone());
            }
        }
    }
    shared
}

/// Each written id with the place of its first use.
fn written_ids(suites: &[Suite]) -> (HashMap<String, String>, Vec<Problem>) {
    let (mut places, mut problems) = (HashMap::new(), Vec::new());
    for test in suites.iter().flat_map(|suite| &suite.tests).filter(|test| !test.id.as_str().is_empty()) {
        let id = test.id.as_str();
        let mut complain = |cause: String| {
            problems.push(Problem::new(&test.file, Some(test.line), format!("duplicate id {}: {cause}", quoted(id))));
        };
        if [SETUP_KEY, TEARDOWN_KEY].contains(&id) {
            complain("it is reserved for the suite's own steps".to_owned());
        } else if let Some(first) = places.get(id) {
            complain(format!("it is also the id of the test at {first}"));
        } else {
            places.insert(id.to_owned(), place(test));
        }
    }
    (places, problems)
}

fn place(test: &TestSpec) -> String {
    format!("{}:{}", test.file, test.line)
}

fn slug(text: &str) -> String {
    let lower = text.to_lowercase();
    let words: Vec<&str> = lower.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let cut: String = words.join("-").chars().take(MAX_SLUG_CHARS).collect();
    cut.trim_end_matches('-').to_owned()
}

fn digest(test: &TestSpec) -> String {
    let texts: Vec<&str> = [&test.name].into_iter().chain(test.steps.iter().map(|s| &s.text)).map(|t| &**t).collect();
    BlobId::of(texts.join("\0").as_bytes()).as_str()[..8].to_owned()
}
