//! Blocking file operations that stay inside one folder.
//!
//! A path is opened one name at a time, each relative to its parent's descriptor and never through a link, so
//! there is no gap between check and use in which a folder could be swapped.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{Read, Write};
use std::os::fd::OwnedFd;
use std::path::Path;

use rustix::fs::{AtFlags, Dir, FileType, Mode, OFlags, mkdirat, openat, statat, unlinkat};
use rustix::io::Errno;

use super::error::{MAX_DEPTH, MAX_FILE_BYTES, MAX_FILES, MAX_TOTAL_BYTES, WorkspaceError};

/// Without `NONBLOCK`, opening a FIFO waits for its other end.
const ALWAYS: OFlags = OFlags::NOFOLLOW.union(OFlags::NONBLOCK).union(OFlags::NOCTTY).union(OFlags::CLOEXEC);
const FOLDER: OFlags = ALWAYS.union(OFlags::DIRECTORY);

type Sizes = BTreeMap<String, u64>;

#[derive(Debug)]
pub(super) struct Folder(OwnedFd);

impl Folder {
    pub fn open(root: &Path) -> Result<Self, WorkspaceError> {
        rustix::fs::open(root, FOLDER, Mode::empty())
            .map(Self)
            .map_err(|cause| WorkspaceError::io(root.display(), cause))
    }

    pub fn read(&self, path: &str) -> Result<Vec<u8>, WorkspaceError> {
        let mut bytes = Vec::new();
        let mut limited = self.open_file(path, OFlags::RDONLY)?.take(MAX_FILE_BYTES + 1);
        limited.read_to_end(&mut bytes).map_err(|cause| WorkspaceError::io(path, cause))?;
        if bytes.len() as u64 > MAX_FILE_BYTES {
            return Err(WorkspaceError::FileTooLarge(path.to_owned()));
        }
        Ok(bytes)
    }

    pub fn write(&self, path: &str, bytes: &[u8]) -> Result<(), WorkspaceError> {
        let plain_path = names(path)?.join("/");
        let mut sizes = self.sizes()?;
        sizes.insert(plain_path, bytes.len() as u64);
        if sizes.len() > MAX_FILES {
            return Err(WorkspaceError::TooManyFiles);
        }
        if sizes.into_values().fold(0, u64::saturating_add) > MAX_TOTAL_BYTES {
            return Err(WorkspaceError::TooLarge);
        }
        let mut file = self.open_file(path, OFlags::WRONLY | OFlags::CREATE)?;
        file.set_len(0).and_then(|()| file.write_all(bytes)).map_err(|cause| WorkspaceError::io(path, cause))
    }

    pub fn remove(&self, path: &str) -> Result<(), WorkspaceError> {
        let (parent, name) = self.parent_of(path, false)?;
        unlinkat(&parent.0, name, AtFlags::empty()).map_err(|cause| parent.explain(name, path, cause))
    }

    /// The size of every regular file, by path.
    pub fn sizes(&self) -> Result<Sizes, WorkspaceError> {
        let mut sizes = Sizes::new();
        self.walk("", &mut sizes)?;
        Ok(sizes)
    }

    /// Counts bytes as they are read, since a running command may still be adding to the files.
    pub fn read_all(&self) -> Result<Vec<(String, Vec<u8>)>, WorkspaceError> {
        let mut files = Vec::new();
        let mut total = 0;
        for path in self.sizes()?.into_keys() {
            let bytes = match self.read(&path) {
                Err(WorkspaceError::NotFound(_) | WorkspaceError::NotAFile(_) | WorkspaceError::Link(_)) => continue,
                outcome => outcome?,
            };
            total += bytes.len() as u64;
            if total > MAX_TOTAL_BYTES {
                return Err(WorkspaceError::TooLarge);
            }
            files.push((path, bytes));
        }
        Ok(files)
    }

    fn walk(&self, prefix: &str, sizes: &mut Sizes) -> Result<(), WorkspaceError> {
        let unreadable = |cause| WorkspaceError::io(format!("./{prefix}"), cause);
        for entry in Dir::read_from(&self.0).map_err(unreadable)? {
            let entry = entry.map_err(unreadable)?;
            let name = entry.file_name();
            if name == c"." || name == c".." {
                continue;
            }
            let path = format!("{prefix}{}", name.to_string_lossy());
            let status = match statat(&self.0, name, AtFlags::SYMLINK_NOFOLLOW) {
                Err(Errno::NOENT) => continue,
                outcome => outcome.map_err(|cause| WorkspaceError::io(&path, cause))?,
            };
            let kind = FileType::from_raw_mode(status.st_mode);
            if kind != FileType::RegularFile && kind != FileType::Directory {
                continue;
            }
            if name.to_str().is_err() {
                return Err(WorkspaceError::NotUnicode(path));
            }
            if prefix.matches('/').count() >= MAX_DEPTH {
                return Err(WorkspaceError::TooDeep(path));
            }
            if kind == FileType::Directory {
                match openat(&self.0, name, FOLDER, Mode::empty()) {
                    Ok(child) => Self(child).walk(&format!("{path}/"), sizes)?,
                    Err(Errno::NOENT | Errno::NOTDIR | Errno::LOOP) => {}
                    Err(cause) => return Err(WorkspaceError::io(path, cause)),
                }
            } else if sizes.len() == MAX_FILES {
                return Err(WorkspaceError::TooManyFiles);
            } else {
                sizes.insert(path, status.st_size.unsigned_abs());
            }
        }
        Ok(())
    }

    fn open_file(&self, path: &str, access: OFlags) -> Result<File, WorkspaceError> {
        let (parent, name) = self.parent_of(path, access.contains(OFlags::CREATE))?;
        let opened = openat(&parent.0, name, access | ALWAYS, Mode::from_raw_mode(0o666));
        let file = File::from(opened.map_err(|cause| parent.explain(name, path, cause))?);
        let metadata = file.metadata().map_err(|cause| WorkspaceError::io(path, cause))?;
        if metadata.is_file() { Ok(file) } else { Err(WorkspaceError::NotAFile(path.to_owned())) }
    }

    /// The folder that holds `path`, and the last name in it.
    fn parent_of<'a>(&self, path: &'a str, create: bool) -> Result<(Self, &'a str), WorkspaceError> {
        let mut names = names(path)?;
        let last = names.pop().ok_or_else(|| WorkspaceError::NotAFile(path.to_owned()))?;
        let mut parent = Self(self.0.try_clone().map_err(|cause| WorkspaceError::io(path, cause))?);
        for name in names {
            if create {
                match mkdirat(&parent.0, name, Mode::from_raw_mode(0o777)) {
                    Ok(()) | Err(Errno::EXIST) => {}
                    Err(cause) => return Err(WorkspaceError::io(path, cause)),
                }
            }
            let child = openat(&parent.0, name, FOLDER, Mode::empty());
            parent = Self(child.map_err(|cause| parent.explain(name, path, cause))?);
        }
        Ok((parent, last))
    }

    /// Systems differ in the error that they give for a link or a FIFO, so this looks at what is there.
    fn explain(&self, name: &str, path: &str, cause: Errno) -> WorkspaceError {
        let status = statat(&self.0, name, AtFlags::SYMLINK_NOFOLLOW);
        match status.map(|status| FileType::from_raw_mode(status.st_mode)) {
            _ if cause == Errno::NOENT => WorkspaceError::NotFound(path.to_owned()),
            Ok(FileType::Symlink) => WorkspaceError::Link(path.to_owned()),
            _ if cause == Errno::ACCESS => WorkspaceError::io(path, cause),
            Ok(FileType::RegularFile) | Err(_) => WorkspaceError::io(path, cause),
            Ok(_) => WorkspaceError::NotAFile(path.to_owned()),
        }
    }
}

fn names(path: &str) -> Result<Vec<&str>, WorkspaceError> {
    let names: Vec<&str> = path.split('/').filter(|name| !matches!(*name, "" | ".")).collect();
    if path.starts_with('/') || names.contains(&"..") {
        return Err(WorkspaceError::Outside(path.to_owned()));
    }
    if names.len() > MAX_DEPTH {
        return Err(WorkspaceError::TooDeep(path.to_owned()));
    }
    Ok(names)
}
