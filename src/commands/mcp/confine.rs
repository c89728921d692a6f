//! Which files a client may have read or written: those of suites, under the working folder.

use std::path::{Component, Path, PathBuf};

use troupe::protocol::{BatchSpec, Look};
use troupe::suite::recordings_path;

use crate::cli::{Fault, SETTINGS_FILE};
use crate::commands::suite_folders::{is_hidden, phrase_files_above, walk};

/// Of the files that are read where a folder is searched for suites and their baselines.
const READ_ENDINGS: [&str; 14] =
    ["yaml", "yml", "json", "feature", "md", "markdown", "csv", "tsv", "xlsx", "xlsm", "xml", "xls", "ods", "png"];
const WRITTEN_ENDINGS: [&str; 3] = ["yaml", "yml", "feature"];

pub struct WorkingFolder {
    /// With no links.
    real: PathBuf,
}

impl WorkingFolder {
    pub fn current() -> Result<Self, Fault> {
        let real = Path::new(".").canonicalize();
        Ok(Self { real: real.map_err(|error| Fault::broken(format!("cannot find the working folder: {error}")))? })
    }

    /// A suite or a folder of them, as a path from the working folder, if all that is read with it lies there too.
    pub fn readable(&self, given: &Path) -> Result<PathBuf, Fault> {
        let path = self.inside(given)?;
        let suite = (!path.is_dir()).then_some(&path);
        let baselines = suite.map(|suite| PathBuf::from(Look::folder_of(&suite.to_string_lossy())));
        for beside in
            phrase_files_above(&path).chain(suite.map(|suite| recordings_path(suite))).chain(baselines.clone())
        {
            self.inside(&beside)?;
        }
        walk(baselines.as_ref().unwrap_or(&path), |below| {
            let is_read = below.is_symlink() && (below.is_dir() || ends_in(below, &READ_ENDINGS));
            if is_read { self.inside(below).map(drop) } else { Ok(()) }
        })?;
        Ok(path)
    }

    /// A suite to save a test in.
    pub fn writable(&self, given: &Path) -> Result<PathBuf, Fault> {
        let path = self.readable(given)?;
        let real = self.resolved(&path).unwrap_or_default();
        let is_suite = |file: &Path| {
            let is_phrases = file.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case("phrases"));
            ends_in(file, &WRITTEN_ENDINGS) && !is_phrases && (file.is_file() || !file.exists())
        };
        match is_suite(&path) && is_suite(&real) {
            true => Ok(path),
            false => {
                Err(refusal(given, "is no suite to save in: name a .yaml or .feature file, as in tests/cart.yaml"))
            }
        }
    }

    /// A test could show the content of an upload on a page of its own making.
    pub fn check_uploads(&self, batch: &BatchSpec) -> Result<(), Fault> {
        for unit in &batch.units {
            for name in unit.files.keys().filter(|name| !name.starts_with(Look::AMONG_FILES)) {
                self.inside(&Path::new(&unit.test.file).with_file_name(name))?;
            }
        }
        Ok(())
    }

    /// `given` from the working folder, if both its own name and the place that it leads to are allowed.
    pub fn inside(&self, given: &Path) -> Result<PathBuf, Fault> {
        let outside = || refusal(given, "is outside the working folder");
        let path = given.strip_prefix(&self.real).unwrap_or(given);
        let path: PathBuf = path.components().filter(|part| *part != Component::CurDir).collect();
        if !path.components().all(|part| matches!(part, Component::Normal(_))) {
            return Err(refusal(given, "must be a path under the working folder, with no \"..\""));
        }
        let real = self.resolved(&path).ok_or_else(outside)?;
        let real = real.strip_prefix(&self.real).map_err(|_| outside())?;
        if path.iter().chain(real).any(|name| is_hidden(name) || name.eq_ignore_ascii_case(SETTINGS_FILE)) {
            return Err(refusal(given, "is hidden or holds settings, and is no part of a suite"));
        }
        Ok(if path.as_os_str().is_empty() { ".".into() } else { path })
    }

    /// Where `path` leads, or would if it were made. None through a link that leads nowhere.
    fn resolved(&self, path: &Path) -> Option<PathBuf> {
        path.iter().try_fold(self.real.clone(), |folder, name| {
            let next = folder.join(name);
            if next.is_symlink() { next.canonicalize().ok() } else { Some(next) }
        })
    }
}

fn ends_in(path: &Path, endings: &[&str]) -> bool {
    path.extension().is_some_and(|ending| endings.iter().any(|known| ending.eq_ignore_ascii_case(known)))
}

fn refusal(path: &Path, cause: &str) -> Fault {
    Fault::bad_input(format!("{} {cause}", path.display()))
}
