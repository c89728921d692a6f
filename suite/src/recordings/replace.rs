//! Replacing a file so that no reader sees half of it.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Two runs that end together must not lose each other's entries. Files are replaced, so their folder is what is
/// locked. Where the file system refuses that, each replacement is still atomic.
pub(crate) fn lock_folder_of(path: &Path) -> Option<File> {
    File::open(folder_of(path)).and_then(|folder| folder.lock().map(|()| folder)).ok()
}

/// The file keeps its permissions, and a new one gets those of `sibling`: a temporary file is private to its owner.
pub(crate) fn replace_file(path: &Path, bytes: &[u8], sibling: &Path) -> io::Result<()> {
    let mut draft = tempfile::NamedTempFile::new_in(folder_of(path))?;
    draft.write_all(bytes)?;
    if let Ok(original) = fs::metadata(path).or_else(|_| fs::metadata(sibling)) {
        draft.as_file().set_permissions(original.permissions())?;
    }
    draft.as_file().sync_all()?;
    draft.persist(path)?;
    Ok(())
}
