//! The folder that holds a thread's files.

mod error;
mod folder;
mod local;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use troupe_protocol::BlobId;

pub use error::{MAX_DEPTH, MAX_FILE_BYTES, MAX_FILES, MAX_TOTAL_BYTES, WorkspaceError};
use folder::Folder;
use local::Local;

/// Files under one folder, named by relative paths with `/`. No method follows a symbolic link or `..`, and only
/// regular files count. Clones share the folder.
#[derive(Clone, Debug)]
pub struct Workspace(Arc<Local>);

impl Workspace {
    /// A new private folder, removed when the last clone is dropped.
    pub fn temporary() -> Result<Self, WorkspaceError> {
        let workspace = Self::on_demand();
        workspace.0.folder()?;
        Ok(workspace)
    }

    /// As [`Workspace::temporary`], but not made until it is used.
    pub(crate) fn on_demand() -> Self {
        Self(Arc::new(Local::temporary()))
    }

    /// The folder at `path`, which is made if it is missing and is never removed.
    pub fn at(path: impl AsRef<Path>) -> Result<Self, WorkspaceError> {
        Local::at(path.as_ref()).map(|local| Self(Arc::new(local)))
    }

    pub fn root(&self) -> &Path {
        // If it cannot be made, its use will say so.
        let _ = self.0.folder();
        self.place()
    }

    /// Where it is, or will be once it has a file.
    pub(crate) fn place(&self) -> &Path {
        &self.0.root
    }

    pub async fn read(&self, path: &str) -> Result<Vec<u8>, WorkspaceError> {
        let path = path.to_owned();
        self.off_thread(move |folder| folder.read(&path)).await
    }

    /// Makes the file's parents too. A write that would pass a limit changes nothing.
    pub async fn write(&self, path: &str, bytes: &[u8]) -> Result<(), WorkspaceError> {
        let (path, bytes) = (path.to_owned(), bytes.to_owned());
        self.off_thread(move |folder| folder.write(&path, &bytes)).await
    }

    /// Removes a file, or a link itself.
    pub async fn remove(&self, path: &str) -> Result<(), WorkspaceError> {
        let path = path.to_owned();
        self.off_thread(move |folder| folder.remove(&path)).await
    }

    /// The path of every file, sorted.
    pub async fn list(&self) -> Result<Vec<String>, WorkspaceError> {
        self.off_thread(|folder| Ok(folder.sizes()?.into_keys().collect())).await
    }

    /// What a checkpoint must store, sorted by path: the encoded bytes of each file whose blob would differ from
    /// the `known` one, and `None` for each that is gone. `encode` must give the same bytes for the same file.
    pub async fn changes(
        &self,
        known: &BTreeMap<String, BlobId>,
        encode: impl Fn(Vec<u8>) -> Vec<u8> + Send,
    ) -> Result<Vec<(String, Option<Vec<u8>>)>, WorkspaceError> {
        let files = if self.0.is_made() { self.off_thread(Folder::read_all).await? } else { Vec::new() };
        let present: BTreeSet<&String> = files.iter().map(|(path, _)| path).collect();
        let mut changes: BTreeMap<_, _> =
            known.keys().filter(|path| !present.contains(path)).map(|path| (path.clone(), None)).collect();
        for (path, bytes) in files {
            let encoded = encode(bytes);
            let (blob, encoded) = self.off_thread(|_| Ok((BlobId::of(&encoded), encoded))).await?;
            if known.get(&path) != Some(&blob) {
                changes.insert(path, Some(encoded));
            }
        }
        Ok(changes.into_iter().collect())
    }

    /// Slow work on an actor's thread would hold up its neighbours' heartbeats.
    async fn off_thread<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Folder) -> Result<T, WorkspaceError> + Send + 'static,
    ) -> Result<T, WorkspaceError> {
        let local = Arc::clone(&self.0);
        let outcome = tokio::task::spawn_blocking(move || work(local.folder()?)).await;
        outcome.map_err(|cause| WorkspaceError::io(self.place().display(), cause))?
    }
}
