//! The pictures that wait to be approved. Each attempt's lie in a folder of their own, with a list of what they are.

use std::collections::HashSet;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use troupe::batch::Source;
use troupe::protocol::{AttemptResult, BatchResults, BlobId, Look, TestId, Verdict};

use super::output::write_with_mode;
use crate::cli::Fault;

const FOLDER: &str = ".troupe/looks";
const LIST: &str = "waiting.json";

/// Those of one attempt.
#[derive(Serialize, Deserialize)]
pub struct Waiting {
    #[serde(skip)]
    folder: PathBuf,
    /// Its suite's file.
    pub suite: String,
    test: TestId,
    pub candidates: Vec<Candidate>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Candidate {
    /// The name of its baseline's file.
    pub file: String,
    /// The digest of the baseline that was here when it was saved.
    pub replaces: Option<BlobId>,
}

impl Waiting {
    /// The oldest first. A list that cannot be read, or names a file that is no baseline's, is passed over.
    pub fn all() -> Vec<Self> {
        let read = |entry: fs::DirEntry| {
            let own: Self = serde_json::from_slice(&fs::read(entry.path().join(LIST)).ok()?).ok()?;
            let is_sound = own.candidates.iter().all(|candidate| Look::name_in(&candidate.file).is_some());
            is_sound.then(|| Self { folder: entry.path(), ..own })
        };
        let mut all: Vec<Self> = fs::read_dir(FOLDER).into_iter().flatten().flatten().filter_map(read).collect();
        all.sort_by(|a, b| a.folder.cmp(&b.folder));
        all
    }

    pub fn baseline_of(&self, file: &str) -> PathBuf {
        Path::new(&Look::folder_of(&self.suite)).join(file)
    }

    /// `word` is `old`, `new` or `difference`.
    pub fn picture_of(&self, file: &str, word: &str) -> PathBuf {
        self.folder.join(file).with_extension(format!("{word}.png"))
    }

    /// With no candidates left, its pictures are removed.
    pub fn store(&self) -> Result<(), Fault> {
        if !self.candidates.is_empty() {
            return write_with_mode(&self.folder.join(LIST), 0o600, |out| Ok(serde_json::to_writer(out, self)?));
        }
        let cannot_remove = |error| Fault::broken(format!("cannot remove {}: {error}", self.folder.display()));
        fs::remove_dir_all(&self.folder).map_err(cannot_remove)
    }
}

/// The digest of the file, if there is one.
pub fn digest_of(path: &Path) -> Option<BlobId> {
    fs::read(path).ok().map(|bytes| BlobId::of(&bytes))
}

/// Saves the pictures that failed tests, in place of what those tests left waiting before, and notes their paths in
/// `results`.
pub async fn save_candidates(store: &dyn Source, results: &mut BatchResults) -> Result<(), Fault> {
    let judged = results.tests.iter().chain(&results.hooks);
    let judged = judged.filter(|test| matches!(test.verdict, Some(Verdict::Passed | Verdict::Flaky | Verdict::Failed)));
    let judged: HashSet<_> = judged.map(|test| identity(&test.file, &test.id)).collect();
    for earlier in
        Waiting::all().into_iter().filter(|earlier| judged.contains(&identity(&earlier.suite, &earlier.test)))
    {
        Waiting { candidates: Vec::new(), ..earlier }.store()?;
    }
    // What a flaky test saw once, or a page that an interruption had damaged, must not become a baseline.
    let tests = results.tests.iter_mut().chain(&mut results.hooks);
    for test in tests.filter(|test| test.verdict == Some(Verdict::Failed)) {
        if let Some(attempt) = test.attempts.iter_mut().rfind(|attempt| attempt.verdict == Verdict::Failed) {
            let folder = Path::new(FOLDER).join(attempt.thread_id.as_str());
            let waiting = Waiting { folder, suite: test.file.clone(), test: test.id.clone(), candidates: Vec::new() };
            save_attempt(store, attempt, waiting).await?;
        }
    }
    Ok(())
}

/// The same however the suite's path was spelled, and for each copy that `--repeat-each` made of the test.
fn identity(suite: &str, test: &TestId) -> (PathBuf, String) {
    let copy = test.as_str().rsplit_once("#r").filter(|(_, number)| number.parse::<u32>().is_ok());
    (std::path::absolute(suite).unwrap_or_default(), copy.map_or(test.as_str(), |(id, _)| id).to_owned())
}

async fn save_attempt(store: &dyn Source, attempt: &mut AttemptResult, mut waiting: Waiting) -> Result<(), Fault> {
    // The name comes from a worker, which may be another machine.
    for picture in attempt.pictures.iter_mut().filter(|picture| Look::name_in(&picture.file).is_some()) {
        let mut saved = Vec::new();
        for (word, blob) in picture.blobs() {
            let Some(png) = store.blob(&attempt.thread_id, blob).await? else { continue };
            let path = waiting.picture_of(&picture.file, word);
            write_with_mode(&path, 0o600, |out| out.write_all(&png))?;
            saved.push((word, path.display().to_string()));
        }
        let path_of = |wanted| saved.iter().find(|(word, _)| *word == wanted).map(|(_, path)| path.clone());
        (picture.old, picture.new, picture.difference) = (path_of("old"), path_of("new"), path_of("difference"));
        if picture.new.is_some() {
            let replaces = digest_of(&waiting.baseline_of(&picture.file));
            waiting.candidates.push(Candidate { file: picture.file.clone(), replaces });
        }
    }
    if waiting.candidates.is_empty() { Ok(()) } else { waiting.store() }
}
