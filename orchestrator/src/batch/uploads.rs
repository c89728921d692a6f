//! The files that travel with a batch: finding them, holding them to the limits, and keeping each content once.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs::File;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use troupe_protocol::{BatchId, BatchSpec, BlobId, Look, ThreadId, Unit};
use troupe_store::{Blob, Store, StoreError};
use troupe_worker::phrases::Phrasebook;
use troupe_worker::secrets::{FileError, is_stored_in_parts, stored_file_size};
use troupe_worker::workspace::{MAX_DEPTH, MAX_FILE_BYTES, MAX_FILES, MAX_TOTAL_BYTES};
use troupe_worker::{Secrets, TemplateError};

use crate::suite::{Given, NamedFile, Problem, label, named_files};

const MIB: u64 = 1 << 20;
const MAX_BATCH_FILES_BYTES: u64 = 128 * MIB;
/// Where a test's own downloads go.
const DOWNLOADS: &str = "downloads/";

/// A file that a test uploads, as it is sent to a server.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Upload {
    /// The folder in its suite's name, followed by the path that the test gives.
    pub name: String,
    pub base64: String,
    /// The content is as Troupe stores it. In UTF-8 text, `${secret.NAME}` stands for a secret's value, and `$${` for `${`.
    #[serde(default)]
    pub placeholders: bool,
}

#[derive(Clone, Debug, thiserror::Error)]
pub(super) enum UploadError {
    #[error("must lie in the suite's folder or below it: use a relative path with no \"..\"")]
    Outside,
    #[error("is nested more than {MAX_DEPTH} deep")]
    TooDeep,
    #[error("has a secret in its path, which is not known when the batch is submitted")]
    SecretPath,
    #[error("is missing: there is no {0}")]
    Missing(String),
    #[error("is missing: no entry of \"uploads\" has the name \"{0}\"")]
    NotSent(String),
    #[error("is not a regular file")]
    NotAFile,
    #[error("is not a PNG; if Git LFS keeps it, fetch it first")]
    NotAPng,
    #[error("cannot be read: {0}")]
    Unreadable(String),
    #[error("holds a secret's value in a form that could not be put back after it was taken out")]
    HoldsSecret,
    #[error("is larger than the limit of {} MiB", MAX_FILE_BYTES / MIB)]
    TooLarge,
    #[error("takes the test past the limit of {MAX_FILES} files or {} MiB", MAX_TOTAL_BYTES / MIB)]
    TestTooLarge,
    #[error("takes the batch's files past the limit of {} MiB", MAX_BATCH_FILES_BYTES / MIB)]
    BatchTooLarge,
}

/// The files that a batch's tests name, each read once: from the disk, or from among those that a client sent.
pub struct Uploads {
    /// None where they come from the disk.
    sent: Option<HashMap<PathBuf, Upload>>,
    /// The blob and the size of each path that was looked for.
    found: BTreeMap<PathBuf, Result<(BlobId, u64), UploadError>>,
    /// As a checkpoint stores them: with placeholders for their secrets.
    contents: BTreeMap<BlobId, Vec<u8>>,
    total: u64,
}

impl Uploads {
    pub fn on_disk() -> Self {
        Self { sent: None, found: BTreeMap::new(), contents: BTreeMap::new(), total: 0 }
    }

    /// Never reads the disk.
    pub fn among(sent: Vec<Upload>) -> Self {
        let by_name = sent.into_iter().map(|upload| (plain(Path::new(&upload.name)), upload));
        Self { sent: Some(by_name.collect()), ..Self::on_disk() }
    }

    /// Those that `batch` needs.
    pub fn into_blobs(mut self, batch: &BatchSpec) -> Vec<Blob> {
        let entries = blobs_of(batch).into_iter().filter_map(|id| self.contents.remove_entry(id));
        entries.map(|(id, bytes)| Blob { id, bytes }).collect()
    }

    /// The paths that were looked for, whether or not a file was there.
    pub fn sought(&self) -> impl Iterator<Item = &PathBuf> {
        self.found.keys()
    }

    /// Under the names that a server looks for.
    pub fn to_send(&self) -> Vec<Upload> {
        let upload = |(path, found): (&PathBuf, &Result<(BlobId, u64), UploadError>)| {
            let content = self.contents.get(&found.as_ref().ok()?.0)?;
            Some(Upload { name: label(path), base64: STANDARD.encode(content), placeholders: true })
        };
        self.found.iter().filter_map(upload).collect()
    }

    /// Gives `unit` the files that its steps and its `files` name.
    pub(super) fn attach(
        &mut self,
        unit: &mut Unit,
        given: &Given,
        book: &mut Phrasebook,
        suite: &Path,
        secrets: &Secrets,
    ) -> Vec<Problem> {
        let (mut problems, mut bytes) = (Vec::new(), 0);
        let named = named_files(book, &unit.test.file, &unit.test.steps, given, &unit.settings.vars);
        for NamedFile { written, path, line, by_a_step } in named {
            let path = match path {
                Ok(path) => inside(&path),
                Err(TemplateError::MissingSecret(_)) => Err(UploadError::SecretPath),
                // The step's own problem says so.
                Err(_) if by_a_step => continue,
                Err(error) => Err(UploadError::Unreadable(error.to_string())),
            };
            let attached = path.and_then(|path| match self.find(&suite.with_file_name(&path), secrets) {
                Err(UploadError::Missing(_) | UploadError::NotSent(_)) if by_a_step && path.starts_with(DOWNLOADS) => {
                    Ok(())
                }
                found => {
                    let (id, size) = found?;
                    bytes += unit.files.insert(path, id).map_or(size, |_| 0);
                    let fits = bytes <= MAX_TOTAL_BYTES && unit.files.len() <= MAX_FILES;
                    if fits { Ok(()) } else { Err(UploadError::TestTooLarge) }
                }
            });
            let problem = |error| Problem::new(&unit.test.file, line, format!("the file \"{written}\" {error}"));
            problems.extend(attached.err().map(problem));
        }
        problems
    }

    /// The names of the files in `folder`, in order. None where there is no such folder.
    pub(super) fn names_in(&self, folder: &Path) -> BTreeSet<String> {
        let folder = plain(folder);
        let paths: Vec<PathBuf> = match &self.sent {
            Some(sent) => sent.keys().filter(|path| path.parent() == Some(&folder)).cloned().collect(),
            None => folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()).collect(),
        };
        paths.iter().filter_map(|path| Some(path.file_name()?.to_str()?.to_owned())).collect()
    }

    /// Gives `unit` the PNG at `path`, under `name`.
    pub(super) fn attach_png(
        &mut self,
        unit: &mut Unit,
        name: String,
        path: &Path,
        secrets: &Secrets,
    ) -> Result<(), UploadError> {
        let (id, _) = self.find(path, secrets)?;
        let stored = |id: &BlobId| self.contents.get(id).map_or(&[][..], Vec::as_slice);
        if !stored(&id).starts_with(Look::PNG_SIGNATURE) && !is_stored_in_parts(stored(&id)) {
            return Err(UploadError::NotAPng);
        }
        let bytes: usize = unit.files.values().chain([&id]).map(|id| stored_file_size(stored(id))).sum();
        unit.files.insert(name, id.clone());
        let fits = bytes as u64 <= MAX_TOTAL_BYTES && unit.files.len() <= MAX_FILES;
        if fits { Ok(()) } else { Err(UploadError::TestTooLarge) }
    }

    fn find(&mut self, path: &Path, secrets: &Secrets) -> Result<(BlobId, u64), UploadError> {
        let path = plain(path);
        if let Some(found) = self.found.get(&path) {
            return found.clone();
        }
        let found = self.read(&path, secrets);
        self.found.insert(path, found.clone());
        found
    }

    fn read(&mut self, path: &Path, secrets: &Secrets) -> Result<(BlobId, u64), UploadError> {
        let (bytes, is_concealed) = match &self.sent {
            None => (from_disk(path)?, false),
            Some(sent) => {
                let upload = sent.get(path).ok_or_else(|| UploadError::NotSent(path.display().to_string()))?;
                let not_base64 = |error| UploadError::Unreadable(format!("it is not valid Base64: {error}"));
                (STANDARD.decode(&upload.base64).map_err(not_base64)?, upload.placeholders)
            }
        };
        let size = if is_concealed { stored_file_size(&bytes) } else { bytes.len() } as u64;
        if size > MAX_FILE_BYTES {
            return Err(UploadError::TooLarge);
        }
        let stored = if is_concealed { conceal_further(bytes, secrets)? } else { conceal(&bytes, secrets)? };
        let Blob { id, bytes } = Blob::new(stored);
        if !self.contents.contains_key(&id) {
            if self.total + size > MAX_BATCH_FILES_BYTES {
                return Err(UploadError::BatchTooLarge);
            }
            self.total += size;
            self.contents.insert(id.clone(), bytes);
        }
        Ok((id, size))
    }
}

/// The contents that `batch` needs, from the stored batch `original` that it was made of.
pub async fn stored_uploads(store: &dyn Store, original: &BatchId, batch: &BatchSpec) -> Result<Vec<Blob>, StoreError> {
    let (any_attempt, mut blobs) = (ThreadId::of_attempt(original, 0, 1), Vec::new());
    for id in blobs_of(batch) {
        let lost = || StoreError::Failed(format!("a file of batch {original} is no longer in the store"));
        blobs.push(Blob { id: id.clone(), bytes: store.blob(&any_attempt, id).await?.ok_or_else(lost)? });
    }
    Ok(blobs)
}

fn blobs_of(batch: &BatchSpec) -> BTreeSet<&BlobId> {
    batch.units.iter().flat_map(|unit| unit.files.values()).collect()
}

fn plain(path: &Path) -> PathBuf {
    path.components().filter(|part| *part != Component::CurDir).collect()
}

/// `path` as a workspace spells it.
fn inside(path: &str) -> Result<String, UploadError> {
    let names: Vec<&str> = path.split('/').filter(|name| !matches!(*name, "" | ".")).collect();
    match names.len() {
        _ if path.starts_with('/') || names.contains(&"..") => Err(UploadError::Outside),
        0 => Err(UploadError::NotAFile),
        1..=MAX_DEPTH => Ok(names.join("/")),
        _ => Err(UploadError::TooDeep),
    }
}

/// Up to one byte more than the limit.
fn from_disk(path: &Path) -> Result<Vec<u8>, UploadError> {
    let explain = |error: io::Error| match error.kind() {
        io::ErrorKind::NotFound => UploadError::Missing(path.display().to_string()),
        _ => UploadError::Unreadable(error.to_string()),
    };
    // Opening a named pipe would wait for ever.
    if !path.metadata().map_err(explain)?.is_file() {
        return Err(UploadError::NotAFile);
    }
    let mut bytes = Vec::new();
    File::open(path).and_then(|file| file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)).map_err(explain)?;
    Ok(bytes)
}

/// The worker undoes this as it does for any checkpointed file, and the page must get every byte as it was.
fn conceal(bytes: &[u8], secrets: &Secrets) -> Result<Vec<u8>, UploadError> {
    let concealed = secrets.conceal_file(bytes.to_vec());
    let comes_back = secrets.reveal_file(&concealed).is_ok_and(|revealed| revealed == bytes);
    if comes_back { Ok(concealed) } else { Err(UploadError::HoldsSecret) }
}

/// A client that submits needs no secrets, so what it has concealed may still hold one that is known here.
fn conceal_further(stored: Vec<u8>, secrets: &Secrets) -> Result<Vec<u8>, UploadError> {
    match Secrets::default().reveal_file(&stored) {
        // Text with "Admin" where a secret is "admin" could not be put back. The client accepted it, so it stays.
        Ok(bytes) => Ok(conceal(&bytes, secrets).unwrap_or(stored)),
        // The client has put placeholders in it, which are never filled in on the way to the store.
        Err(FileError::Secret(_)) => Ok(stored),
        Err(error) => Err(UploadError::Unreadable(format!("it {error}"))),
    }
}
