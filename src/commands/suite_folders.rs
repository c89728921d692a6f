//! Walking through what a search for suites would look at.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::path::Path;

const SKIPPED_FOLDERS: [&str; 2] = ["node_modules", "target"];
const PHRASE_FILES: [&str; 2] = ["phrases.yaml", "phrases.yml"];

pub fn is_hidden(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".")
}

/// The files of phrases that may apply to what is at `path`, whether or not they are there.
pub fn phrase_files_above(path: &Path) -> impl Iterator<Item = std::path::PathBuf> {
    let folders = path.ancestors().skip(usize::from(!path.is_dir()));
    folders.flat_map(|folder| PHRASE_FILES.map(|name| folder.join(name)))
}

/// Gives `visit` each file and folder below `root`, a folder before it is opened. Links are followed, each folder once.
pub fn walk<E>(root: &Path, mut visit: impl FnMut(&Path) -> Result<(), E>) -> Result<(), E> {
    let (mut waiting, mut seen) = (vec![root.to_owned()], HashSet::new());
    while let Some(folder) = waiting.pop() {
        if !folder.canonicalize().is_ok_and(|real| seen.insert(real)) {
            continue;
        }
        for entry in folder.read_dir().into_iter().flatten().flatten() {
            let (name, path) = (entry.file_name(), entry.path());
            if !is_hidden(&name) && !SKIPPED_FOLDERS.iter().any(|skipped| name == *skipped) {
                visit(&path)?;
                waiting.extend(Some(path).filter(|path| path.is_dir()));
            }
        }
    }
    Ok(())
}
