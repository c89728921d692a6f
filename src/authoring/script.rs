//! The text of a draft: how its steps are read, which of them have worked, and what a file gets of those.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

use troupe_protocol::{BrowserAction, Phrases, Reading, StepSpec};
use troupe_worker::Secrets;
use troupe_worker::phrases::Phrasebook;

use super::kept::{KeptStep, spec_of};
use super::live::Mark;
use super::uploads::file_left_behind;
use crate::suite::{Loaded, background_steps, load_surroundings};

/// What the steps have around them.
#[derive(Clone, Default)]
pub(super) struct Surroundings {
    /// The suite that they are read as a part of, which need not exist.
    pub suite: PathBuf,
    pub phrases: Phrases,
    /// Those that apply to every suite.
    pub phrase_files: Vec<PathBuf>,
    /// The suite's and the test's own, which another file may lack.
    pub vars: BTreeMap<String, String>,
    /// The suite's, which another file lacks.
    pub setup: Vec<KeptStep>,
    /// The steps of the test that ran before its page was handed over.
    pub earlier: Vec<KeptStep>,
    pub is_handed_over: bool,
    /// A run gets the base URL from elsewhere, so a new file needs none.
    pub omits_base_url: bool,
}

pub(super) struct Entry {
    pub step: KeptStep,
    /// Where the conversation was before it.
    pub mark: Mark,
    pub has_changed_page: bool,
    /// It opened the site for a step that needed a page, and nobody typed it.
    pub is_implicit: bool,
}

pub(super) struct Script {
    around: Surroundings,
    entries: Vec<Entry>,
}

impl Script {
    pub fn new(around: Surroundings) -> Self {
        Self { around, entries: Vec::new() }
    }

    pub fn around(&self) -> &Surroundings {
        &self.around
    }

    pub fn push(&mut self, entry: Entry) {
        self.entries.push(entry);
    }

    pub fn clear(&mut self) {
        self.entries.clear();
    }

    /// Removes the last step that was typed.
    pub fn pop(&mut self) -> Option<Entry> {
        let last = self.entries.iter().rposition(|entry| !entry.is_implicit)?;
        self.entries.drain(last..).reduce(|typed, _| Entry { has_changed_page: true, ..typed })
    }

    /// What `step` means after the steps so far.
    pub fn read(&self, step: StepSpec) -> Result<Reading, String> {
        let steps: Vec<StepSpec> = self.kept().map(|kept| spec_of(&kept.text)).chain([step]).collect();
        let (mut book, file) = (Phrasebook::new(&self.around.phrases), self.file());
        let read = book.read_in_turn(&file, &steps).last().map(|(_, reading)| reading).expect("there is a step");
        read.map(|reading| Reading::clone(&reading)).map_err(|error| error.message)
    }

    /// As its own suite would have it. None if it needs a model.
    pub fn words_of(&self, step: &KeptStep) -> Option<Vec<String>> {
        step.words_in(&mut Phrasebook::new(&self.around.phrases), &self.file(), &BTreeMap::new())
    }

    /// As its own suite would have them.
    pub fn steps(&self) -> Vec<String> {
        let (mut book, file) = (Phrasebook::new(&self.around.phrases), self.file());
        self.kept().flat_map(|step| step.specs_in(&mut book, &file, &BTreeMap::new())).map(|spec| spec.text).collect()
    }

    /// As the file at `path` must have them, which may lack the suite's setup, variables and phrases. Or else why
    /// they would not run there as they did here, with `all_vars`.
    pub fn steps_for(
        &self,
        path: &Path,
        all_vars: &BTreeMap<String, String>,
        secrets: &Secrets,
    ) -> Result<Vec<StepSpec>, String> {
        let Loaded { mut suites, mut phrases, .. } = load_surroundings(path, &self.around.phrase_files);
        phrases.texts_mut().into_iter().for_each(|text| *text = secrets.scrub_authored(text));
        let (suite, mut vars) = (suites.pop().unwrap_or_default(), self.around.vars.clone());
        vars.retain(|name, value| suite.vars.get(name).map(|own| secrets.scrub_authored(own)).as_ref() != Some(value));
        let is_own_suite = path.canonicalize().is_ok_and(|real| self.around.suite.canonicalize().ok() == Some(real));
        let setup = self.around.setup.iter().filter(|_| !is_own_suite);
        let steps: Vec<&KeptStep> = setup.chain(self.kept()).collect();
        let actions = steps.iter().flat_map(|step| step.actions.iter().flatten()).cloned().collect();
        if let Some((here, there)) = file_left_behind(actions, [&self.around.suite, path], all_vars) {
            return Err(format!("the test needs {}, which is missing: copy {} there", there.display(), here.display()));
        }
        let mut book = Phrasebook::new(&phrases);
        let mut in_words = |steps: &[&KeptStep]| -> Vec<StepSpec> {
            steps.iter().flat_map(|step| step.specs_in(&mut book, &suite.file, &vars)).collect()
        };
        let background = background_steps(path);
        match place_of(&background, &steps, secrets) {
            _ if background.is_empty() => Ok(in_words(&steps)),
            Some(place) if place.end == steps.len() => {
                Err("the test has no step but those of the background".to_owned())
            }
            // In the file's own words, by which it is known and left out of the new scenario.
            Some(place) => {
                let given = background.iter().map(|text| spec_of(text)).collect();
                Ok([in_words(&steps[..place.start]), given, in_words(&steps[place.end..])].concat())
            }
            None if is_own_suite && self.around.is_handed_over => {
                Err("a new scenario here begins with the whole background, which has not run: save it in another file"
                    .to_owned())
            }
            None => Ok(in_words(&steps)),
        }
    }

    fn file(&self) -> String {
        self.around.suite.display().to_string()
    }

    /// The site's opening stays once a step follows it, which may count on its cookies or go back to it.
    fn kept(&self) -> impl Iterator<Item = &KeptStep> {
        let end = self.entries.iter().rposition(|entry| !entry.is_implicit).map_or(0, |last| last + 1);
        self.around.earlier.iter().chain(self.entries[..end].iter().map(|entry| &entry.step))
    }
}

/// Where `steps`, as they were given, have all of `background`: at their start, or after the choice of a user.
fn place_of(background: &[String], steps: &[&KeptStep], secrets: &Secrets) -> Option<Range<usize>> {
    let first = steps.first().and_then(|step| step.actions.as_deref());
    let latest_start = usize::from(matches!(first, Some([BrowserAction::SwitchUser { .. }])));
    let is_same = |(step, text): (&&KeptStep, &String)| step.text == secrets.scrub_authored(text);
    let mut places = (0..=latest_start).map(|start| start..start + background.len());
    places.find(|place| steps.get(place.clone()).is_some_and(|own| own.iter().zip(background).all(is_same)))
}

#[cfg(test)]
mod tests {
    use std::fs;

    use troupe_worker::steps::read;

    use super::super::save::{DraftTest, save_with_steps};
    use super::*;

    fn ran(spec: StepSpec) -> KeptStep {
        KeptStep::new(&spec.text, &read(&spec), None, &[]).of_kind(&spec)
    }

    /// What the file `to` gains from a test of the file `from` that was handed over after the steps `earlier`.
    fn saved(from: &Path, to: &Path, earlier: Vec<KeptStep>) -> Result<String, String> {
        let script =
            Script::new(Surroundings { suite: from.into(), earlier, is_handed_over: true, ..Default::default() });
        let (steps, before) =
            (script.steps_for(to, &BTreeMap::new(), &Secrets::default())?, fs::read(to).unwrap_or_default());
        save_with_steps(to, &DraftTest { name: "New".into(), ..DraftTest::default() }, &steps)
            .map_err(|error| error.to_string())?;
        Ok(fs::read_to_string(to).unwrap()[before.len()..].to_owned())
    }

    fn saved_in_place(name: &str, content: &str, earlier: &[&str]) -> Result<String, String> {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join(name);
        fs::write(&path, content).unwrap();
        saved(&path, &path, earlier.iter().map(|text| ran(spec_of(text))).collect())
    }

    #[test]
    fn a_background_is_not_saved_again_and_a_part_of_one_is_refused() {
        let feature =
            "Feature: F\n  Background:\n    Given Go to /\n    And Click Shop\n  Scenario: A\n    When Reload\n";
        let saved = |earlier: &[&str]| saved_in_place("a.feature", feature, earlier);
        assert_eq!(saved(&["Go to /", "Click Shop", "Go back"]).unwrap(), "\n  Scenario: New\n    Given Go back\n");
        assert!(saved(&["Go to /", "Go back"]).unwrap_err().contains("whole background"));
        assert!(saved(&["Go to /", "Click Shop"]).unwrap_err().contains("no step but"));
    }

    #[test]
    fn a_test_begins_as_the_user_that_it_was_tried_as() {
        let yaml = "users: {admin: [Reload], bob: [Reload]}\nuser: admin\ntests:\n- steps: [Reload]\n";
        let feature = "@user:admin\nFeature: F\n  @troupe:setup:admin\n  Scenario: In\n    Given Reload\n";
        for (earlier, user) in [
            (&["Go back"][..], "  user: default\n"),
            (&["Switch to user \"admin\"", "Go back"], ""),
            (&["Switch to user \"bob\"", "Go back"], "  user: bob\n"),
        ] {
            assert_eq!(
                saved_in_place("a.yaml", yaml, earlier).unwrap(),
                format!("\n- name: New\n{user}  steps:\n    - Go back\n")
            );
        }
        let added = saved_in_place("a.feature", feature, &["Go back"]).unwrap();
        assert_eq!(added, "\n  @user:default\n  Scenario: New\n    Given Go back\n");
    }

    #[test]
    fn a_claim_for_the_model_stays_a_claim() {
        let folder = tempfile::tempdir().unwrap();
        let expected = ran(StepSpec { expect: true, ..spec_of("All feels calm") });
        let visual = ran(StepSpec { visual: true, ..spec_of("Nothing overlaps") });
        let saved = |name: &str, steps| saved(Path::new("a.yaml"), &folder.path().join(name), steps);
        let added = saved("b.yaml", vec![expected.clone(), visual.clone()]).unwrap();
        assert!(
            added.ends_with("- expect: All feels calm\n      - step: Nothing overlaps\n        visual: true\n"),
            "{added}"
        );
        assert!(saved("b.feature", vec![expected]).unwrap().ends_with("Then All feels calm\n"));
        assert!(saved("c.feature", vec![visual]).unwrap_err().contains(".yaml"));
    }

    #[test]
    fn a_file_that_lacks_an_upload_or_a_baseline_is_refused_with_its_path() {
        let folder = tempfile::tempdir().unwrap();
        let path = |name: &str| folder.path().join(name);
        fs::create_dir(path("a.yaml.looks")).unwrap();
        fs::write(path("a.yaml.looks/cart.linux-1.png"), "").unwrap();
        fs::write(path("notes.txt"), "").unwrap();
        let saved = |to: &str, step: &str| saved(&path("a.yaml"), &path(to), vec![ran(spec_of(step))]);
        let (upload, look) = (r#"Upload "notes.txt" to "Notes""#, r#"Verify the page looks like "cart""#);
        assert!(saved("other/b.yaml", upload).unwrap_err().contains("other/notes.txt, which is missing"));
        assert!(saved("b.yaml", look).unwrap_err().contains("b.yaml.looks/cart.linux-1.png, which is missing"));
        assert!(saved("b.yaml", upload).is_ok() && saved("a.yaml", look).is_ok());
    }
}
