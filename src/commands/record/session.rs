//! A recording in progress: each step is printed and saved as it is written.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use troupe::Secrets;
use troupe::authoring::{DraftTest, save_test};
use troupe::report::printable;
use troupe_browser::{Deed, Observed};
use troupe_worker::recorder::{Line, Phrasing, Transcript};
use troupe_worker::template::placeholders;

use super::files::bring_beside;
use crate::cli::Fault;
use crate::commands::output::print_line;

pub struct Recording {
    transcript: Transcript,
    phrasing: Phrasing,
    /// The file, and the test as it was last saved there.
    saved: Option<(PathBuf, DraftTest)>,
    shown: Vec<Line>,
    /// Why the latest steps are not in the file.
    unsaved: Option<String>,
}

impl Recording {
    pub fn new(transcript: Transcript, phrasing: Phrasing, saved: Option<(PathBuf, DraftTest)>) -> Self {
        Self { transcript, phrasing, saved, shown: Vec::new(), unsaved: None }
    }

    pub fn observe(&mut self, mut observed: Observed) {
        if let Observed::Gesture(gesture) = &mut observed
            && let Deed::Upload { files } = &mut gesture.deed
        {
            files.iter_mut().for_each(|file| *file = self.place_of_upload(Path::new(file)));
        }
        if let Err(why) = self.transcript.observe(observed) {
            eprintln!("warning: {why}");
        }
    }

    /// A line that the person typed at the terminal. Returns whether the recording goes on.
    pub fn obey(&mut self, command: &str) -> bool {
        match command.trim() {
            "drop" => self.transcript.drop_proposals(),
            "undo" => self.transcript.undo(),
            "done" => return false,
            "" => {}
            _ => eprintln!("Type drop for the last proposed checks, undo for the last step, or done."),
        }
        true
    }

    /// Saves first, so that a step that has been printed is in the file.
    pub fn publish(&mut self) -> Result<(), Fault> {
        let lines = self.transcript.lines(&mut self.phrasing);
        if lines == self.shown {
            return Ok(());
        }
        self.save(&lines);
        let kept = self.shown.iter().zip(&lines).take_while(|(shown, line)| shown.text == line.text).count();
        let secrets = self.transcript.secrets();
        for line in &self.shown[kept..] {
            eprintln!("  taken back: {}", printable(&secrets.scrub(&line.text)));
        }
        for line in &lines[kept..] {
            print_line(printable(&line.text))?;
            if line.is_proposed {
                eprintln!("  proposed: it stays unless you type drop");
            }
        }
        self.shown = lines;
        Ok(())
    }

    pub fn finish(mut self) -> Result<(), Fault> {
        self.transcript.close();
        self.publish()?;
        if self.unsaved.is_some() {
            self.save(&self.shown.clone());
        }
        let used = self.shown.iter().filter_map(|line| placeholders(&line.text, &BTreeMap::new()).ok()).flatten();
        let known = Secrets::from_env();
        for name in used.filter(|name| !known.contains(name)).collect::<std::collections::BTreeSet<_>>() {
            eprintln!("Set TROUPE_SECRET_{name} to the password that you typed, before you run the test.");
        }
        match (self.unsaved, self.saved) {
            (Some(why), _) => return Err(Fault::broken(format!("the last steps are printed, but not saved: {why}"))),
            (None, Some((path, test))) => {
                let (count, name) = (test.steps.len(), printable(&test.name));
                eprintln!(
                    "Saved {count} step{} as \"{name}\" in {}.",
                    if count == 1 { "" } else { "s" },
                    path.display()
                );
            }
            (None, None) => {}
        }
        Ok(())
    }

    fn save(&mut self, lines: &[Line]) {
        let Some((path, test)) = &mut self.saved else { return };
        test.steps = lines.iter().map(|line| line.text.clone()).collect();
        let unsaved = save_test(path, test).err().map(|error| self.transcript.secrets().scrub(&error.to_string()));
        if let Some(why) = unsaved.as_ref().filter(|_| unsaved != self.unsaved) {
            eprintln!("warning: not saved: {}", printable(why));
        }
        self.unsaved = unsaved;
    }

    fn place_of_upload(&self, chosen: &Path) -> String {
        let name = chosen.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let shown = printable(&self.transcript.secrets().scrub(&name));
        match self.saved.as_ref().map(|(suite, _)| bring_beside(suite, chosen)) {
            Some(Ok(place)) => return place.to_string_lossy().into_owned(),
            Some(Err(error)) => eprintln!("warning: put \"{shown}\" beside the suite: it cannot be copied ({error})"),
            None => {}
        }
        name
    }
}
