//! A workspace's folder on this machine, from its making to its removal.

use std::fs::{DirBuilder, File};
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, OnceLock};
use std::time::Duration;

use parking_lot::Mutex;
use rustix::fs::{FlockOperation, flock};

use super::WorkspaceError;
use super::folder::Folder;

const PREFIX: &str = "troupe-files-";
/// Longer than anyone takes from making a folder to locking it.
const UNLOCKED_AT_MOST: Duration = Duration::from_secs(60);

static TEMPORARY: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = std::env::temp_dir();
    remove_abandoned(&folder);
    folder.canonicalize().unwrap_or(folder)
});

#[derive(Debug)]
pub(super) struct Local {
    pub(super) root: PathBuf,
    folder: OnceLock<Folder>,
    /// Of a temporary folder that has been made, for as long as it is in use.
    lock: Mutex<Option<File>>,
}

impl Local {
    /// It is made when it is first needed, which for most tests is never, and removed when this is dropped.
    pub(super) fn temporary() -> Self {
        let root = TEMPORARY.join(format!("{PREFIX}{}", uuid::Uuid::new_v4().simple()));
        Self { root, folder: OnceLock::new(), lock: Mutex::default() }
    }

    pub(super) fn at(path: &Path) -> Result<Self, WorkspaceError> {
        let root = std::fs::create_dir_all(path).and_then(|()| path.canonicalize());
        let root = root.map_err(|cause| WorkspaceError::io(path.display(), cause))?;
        Ok(Self { folder: Folder::open(&root)?.into(), root, lock: Mutex::default() })
    }

    pub(super) fn is_made(&self) -> bool {
        self.folder.get().is_some()
    }

    pub(super) fn folder(&self) -> Result<&Folder, WorkspaceError> {
        let mut lock = self.lock.lock();
        if let Some(folder) = self.folder.get() {
            return Ok(folder);
        }
        let make = || {
            DirBuilder::new().mode(0o700).create(&self.root)?;
            let made = File::open(&self.root)?;
            flock(&made, FlockOperation::LockShared)?;
            Ok::<_, std::io::Error>(made)
        };
        *lock = Some(make().map_err(|cause| WorkspaceError::io(self.root.display(), cause))?);
        Folder::open(&self.root).map(|folder| self.folder.get_or_init(|| folder))
    }
}

impl Drop for Local {
    fn drop(&mut self) {
        if self.lock.get_mut().is_some() {
            let _ = std::fs::remove_dir_all(&self.root);
        }
    }
}

/// Those of killed workers.
pub(super) fn remove_abandoned(among: &Path) {
    for entry in std::fs::read_dir(among).into_iter().flatten().flatten() {
        let age = || entry.metadata().ok().filter(|found| found.is_dir())?.modified().ok()?.elapsed().ok();
        let is_free = |folder: File| flock(&folder, FlockOperation::NonBlockingLockExclusive).is_ok();
        if entry.file_name().to_string_lossy().starts_with(PREFIX)
            && age().is_some_and(|age| age > UNLOCKED_AT_MOST)
            && File::open(entry.path()).is_ok_and(is_free)
        {
            let _ = std::fs::remove_dir_all(entry.path());
        }
    }
}
