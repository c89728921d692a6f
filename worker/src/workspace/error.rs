//! A workspace's limits, and why it refuses an operation.

use std::io;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

const MIB: u64 = 1024 * 1024;

pub const MAX_FILE_BYTES: u64 = 16 * MIB;
pub const MAX_TOTAL_BYTES: u64 = 64 * MIB;
pub const MAX_FILES: usize = 2000;
/// The most names in one path.
pub const MAX_DEPTH: usize = 32;

#[derive(Debug, thiserror::Error, Serialize, Deserialize)]
pub enum WorkspaceError {
    #[error("{0:?} is not a path inside the workspace: use a relative path with no \"..\"")]
    Outside(String),
    #[error("{0:?} leads through a symbolic link, which the workspace does not follow")]
    Link(String),
    #[error("{0:?} is not in the workspace")]
    NotFound(String),
    #[error("{0:?} is not a regular file")]
    NotAFile(String),
    #[error("the name of {0:?} is not valid Unicode")]
    NotUnicode(String),
    #[error("{0:?} is nested more than {MAX_DEPTH} deep")]
    TooDeep(String),
    #[error("{0:?} is over the limit of {limit} MiB for a file", limit = MAX_FILE_BYTES / MIB)]
    FileTooLarge(String),
    #[error("the files are over the limit of {limit} MiB for a workspace", limit = MAX_TOTAL_BYTES / MIB)]
    TooLarge,
    #[error("the files are over the limit of {MAX_FILES} for a workspace")]
    TooManyFiles,
    #[error("cannot use {path:?}: {cause}")]
    Io {
        path: String,
        #[serde(serialize_with = "to_text", deserialize_with = "from_text")]
        cause: io::Error,
    },
}

impl WorkspaceError {
    pub(super) fn io(path: impl ToString, cause: impl Into<io::Error>) -> Self {
        Self::Io { path: path.to_string(), cause: cause.into() }
    }
}

fn to_text<S: Serializer>(cause: &io::Error, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(cause)
}

fn from_text<'de, D: Deserializer<'de>>(deserializer: D) -> Result<io::Error, D::Error> {
    String::deserialize(deserializer).map(io::Error::other)
}
