//! Reading and saving a file of recordings, and finding a test's entries in it.
//!
//! `shop.yaml` and `shop.json` have the same file, and may use the same ids, as their setups always do. So while a
//! suite has such a namesake, it replaces no entry under a bare id: it writes one under `ID in FILE`, which is
//! read first.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use serde::Deserialize;
use serde_json::json;
use serde_json::value::RawValue;
use troupe_protocol::RecordedStep;

use super::entry::{Entry, Flaw, check_keys, field, fields_of, list_of};
use super::replace::{folder_of, replace_file};
use crate::discover::Format;
use crate::encoding::decode;
use crate::problem::{Fault, Problem, line_number, quoted};

pub(crate) const EXTENSION: &str = "recordings.json";
/// The newest version of this file, which has entries with `steps`. It is not the version of the store's format.
const VERSION: u32 = 2;

type Tests = BTreeMap<String, Vec<Entry>>;

/// The file, as one suite sees it.
pub(super) struct RecordingsFile {
    suite_path: PathBuf,
    tests: Tests,
    /// Git gives a file such line ends on Windows.
    has_crlf: bool,
}

#[derive(Deserialize)]
struct Version {
    v: u32,
}

/// `shop.recordings.json` for `shop.yaml`.
pub fn recordings_path(suite_path: &Path) -> PathBuf {
    suite_path.with_extension(EXTENSION)
}

impl RecordingsFile {
    /// A missing file holds no recordings.
    pub fn read(suite_path: &Path) -> Result<Self, Problem> {
        match fs::read(recordings_path(suite_path)) {
            Ok(bytes) => Self::from_bytes(suite_path, &bytes),
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                Ok(Self { suite_path: suite_path.to_owned(), tests: Tests::new(), has_crlf: false })
            }
            Err(error) => Err(blame(suite_path, Fault::in_file(format!("cannot be read: {error}")))),
        }
    }

    pub fn from_bytes(suite_path: &Path, bytes: &[u8]) -> Result<Self, Problem> {
        let tests = parse(bytes).map_err(|fault| blame(suite_path, fault))?;
        let has_crlf = bytes.windows(2).any(|pair| pair == b"\r\n");
        Ok(Self { suite_path: suite_path.to_owned(), tests, has_crlf })
    }

    pub fn entries(&self, id: &str) -> &[Entry] {
        self.tests.get(&self.own_key(id)).or_else(|| self.tests.get(id)).map_or(&[], Vec::as_slice)
    }

    /// Those that have entries which this suite would take.
    pub fn ids(&self) -> impl Iterator<Item = &str> {
        let ending = self.own_key("");
        self.tests.keys().map(move |key| key.strip_suffix(&ending).unwrap_or(key))
    }

    /// Gives each test these entries in place of those that it has.
    pub fn replace(&mut self, tests: Vec<(String, Vec<Entry>)>) {
        let is_shared = self.has_namesake();
        for (id, entries) in tests {
            let own = self.own_key(&id);
            let differs = |saved: &Vec<Entry>| !saved.iter().map(recorded).eq(entries.iter().map(recorded));
            if is_shared && self.tests.get(&id).is_some_and(differs) {
                // Even an empty list stays, since it hides the entries that may be the namesake's.
                self.tests.insert(own, entries);
            } else if entries.is_empty() {
                self.tests.remove(&own);
                self.tests.remove(&id);
            } else {
                self.tests.insert(if self.tests.contains_key(&own) { own } else { id }, entries);
            }
        }
    }

    pub fn save(&self) -> io::Result<PathBuf> {
        let has_steps = self.tests.values().flatten().any(|entry| entry.has_steps);
        let test = |(key, entries): (&String, &Vec<Entry>)| {
            let entries = entries.iter().map(|entry| entry.text.clone());
            format!("{}: [{}]", json!(key), one_a_line(entries, "    "))
        };
        let (version, tests) = (if has_steps { VERSION } else { 1 }, one_a_line(self.tests.iter().map(test), "  "));
        let text = format!("{{\n  \"v\": {version},\n  \"tests\": {{{tests}}}\n}}\n");
        let text = if self.has_crlf { text.replace('\n', "\r\n") } else { text };
        let path = recordings_path(&self.suite_path);
        replace_file(&path, text.as_bytes(), &self.suite_path).map(|()| path)
    }

    /// As [`save`](Self::save), but leaves no file that holds nothing.
    pub fn save_or_remove(&self) -> Result<(), Problem> {
        let saved = match self.tests.values().all(Vec::is_empty) {
            true => fs::remove_file(recordings_path(&self.suite_path)),
            false => self.save().map(drop),
        };
        saved.map_err(|error| blame(&self.suite_path, Fault::in_file(format!("cannot be written: {error}"))))
    }

    /// The key of entries that are for this suite file alone.
    fn own_key(&self, id: &str) -> String {
        format!("{id} in {}", self.suite_path.file_name().unwrap_or_default().to_string_lossy())
    }

    /// Whether another file in the folder may be a suite, and would have the same file of recordings.
    pub fn has_namesake(&self) -> bool {
        let neighbours = fs::read_dir(folder_of(&self.suite_path)).into_iter().flatten().flatten();
        neighbours.map(|entry| entry.path()).any(|other| {
            other.file_stem() == self.suite_path.file_stem()
                && other.file_name() != self.suite_path.file_name()
                && Format::in_folder(&other).is_some()
        })
    }
}

fn recorded(entry: &Entry) -> &RecordedStep {
    &entry.recorded
}

fn blame(suite_path: &Path, fault: Fault) -> Problem {
    fault.into_problem(&recordings_path(suite_path).display().to_string())
}

/// What stands between brackets that have this `margin`.
fn one_a_line(items: impl Iterator<Item = String>, margin: &str) -> String {
    let lines: Vec<String> = items.map(|item| format!("\n{margin}  {item}")).collect();
    if lines.is_empty() { String::new() } else { format!("{}\n{margin}", lines.join(",")) }
}

fn parse(bytes: &[u8]) -> Result<Tests, Fault> {
    let damaged = |error: serde_json::Error| {
        let advice = "correct or restore it, or delete it to record again";
        Fault::at(line_number(error.line()), format!("this file is damaged: {error}: {advice}"))
    };
    let text = decode(bytes)?;
    let Version { v } = serde_json::from_str(&text).map_err(damaged)?;
    if v > VERSION {
        let cause = format!("has format version {v}, and this Troupe reads up to version {VERSION}");
        return Err(Fault::in_file(format!("this file {cause}: upgrade Troupe")));
    }
    read_tests(serde_json::from_str(&text).map_err(damaged)?, v).map_err(|flaw| flaw.into_fault(&text))
}

fn read_tests(root: &RawValue, version: u32) -> Result<Tests, Flaw<'_>> {
    let fields = fields_of(root, "this file")?;
    let tests = fields_of(field(root, &fields, "tests")?, "\"tests\"")?;
    // Version 1 allowed any keys.
    if version > 1 {
        check_keys(&fields, |key| ["v", "tests"].contains(&key))?;
        check_keys(&tests, |_| true)?;
    }
    let mut read = Tests::new();
    for (key, raw) in tests {
        let entries = list_of(raw, &quoted(&key))?.into_iter().map(Entry::read).collect::<Result<_, _>>()?;
        read.insert(key, entries);
    }
    Ok(read)
}
