//! Identifiers, each its own type so that one cannot stand in for another.

use std::fmt::{self, Write};
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use uuid::Uuid;

const MAX_NAME_LENGTH: usize = 128;

/// A thread or batch name that cannot be used as a key or a file name.
#[derive(Debug, thiserror::Error, PartialEq, Eq)]
#[error(
    "{0:?} is not a valid id: use up to {MAX_NAME_LENGTH} letters, digits, '-', '_' and '.', not starting with '.'"
)]
pub struct InvalidId(String);

macro_rules! id {
    ($(#[$attribute:meta])* $name:ident) => {
        #[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
        $(#[$attribute])*
        pub struct $name(String);

        impl $name {
            pub fn as_str(&self) -> &str {
                &self.0
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(&self.0)
            }
        }
    };
}

/// An id that ends up in keys and file names, and so is checked wherever it comes in.
macro_rules! checked_id {
    ($(#[$attribute:meta])* $name:ident) => {
        id!($(#[$attribute])* #[serde(try_from = "String")] $name);

        impl TryFrom<String> for $name {
            type Error = InvalidId;

            fn try_from(text: String) -> Result<Self, InvalidId> {
                if is_safe_name(&text) { Ok(Self(text)) } else { Err(InvalidId(text)) }
            }
        }

        impl FromStr for $name {
            type Err = InvalidId;

            fn from_str(text: &str) -> Result<Self, InvalidId> {
                text.to_owned().try_into()
            }
        }
    };
}

fn is_safe_name(text: &str) -> bool {
    (1..=MAX_NAME_LENGTH).contains(&text.len())
        && !text.starts_with('.')
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte))
}

checked_id!(
    /// One submission of tests.
    BatchId
);
checked_id!(
    /// One log of events: an attempt at a test, or a conversation of its own.
    ThreadId
);
checked_id!(
    /// Bulk data, named by its SHA-256.
    BlobId
);
id!(
    /// A test within a batch, as its author wrote it or as derived from its name.
    TestId
);
id!(
    /// A process that holds leases.
    WorkerId
);
id!(
    /// Proof of holding a thread. Random, so that not even a store that lost its last writes reuses one.
    LeaseToken
);

impl BatchId {
    pub fn generate() -> Self {
        Self(Uuid::now_v7().to_string())
    }
}

impl ThreadId {
    pub fn generate() -> Self {
        Self(Uuid::now_v7().to_string())
    }

    /// Attempts count from 1. The id is known before the attempt is made, so a report can name one that is queued.
    pub fn of_attempt(batch: &BatchId, unit: u32, attempt: u32) -> Self {
        Self(format!("{batch}.{unit}.{attempt}"))
    }

    /// What [`ThreadId::of_attempt`] made it from, if it has that form.
    pub fn as_attempt(&self) -> Option<(BatchId, u32, u32)> {
        let (batch, numbers) = self.0.split_once('.')?;
        let (unit, attempt) = numbers.split_once('.')?;
        Some((batch.parse().ok()?, unit.parse().ok()?, attempt.parse().ok()?))
    }

    /// Its name up to the first dot. That is an attempt's batch; for another thread, there may be no such batch.
    pub fn batch(&self) -> Option<BatchId> {
        self.0.split_once('.')?.0.parse().ok()
    }
}

impl LeaseToken {
    pub fn generate() -> Self {
        Self(Uuid::new_v4().simple().to_string())
    }

    /// For one of several leases that are granted together.
    pub fn numbered(&self, nth: usize) -> Self {
        Self(format!("{self}.{nth}"))
    }
}

impl BlobId {
    pub fn of(bytes: &[u8]) -> Self {
        Self(Sha256::digest(bytes).iter().fold(String::with_capacity(64), |mut hex, byte| {
            let _ = write!(hex, "{byte:02x}");
            hex
        }))
    }
}

impl TestId {
    pub fn new(id: impl Into<String>) -> Self {
        Self(id.into())
    }
}

impl WorkerId {
    pub fn new(name: impl Into<String>) -> Self {
        Self(name.into())
    }

    /// A name that tells a person where the process runs, with a random end for when process ids repeat.
    pub fn generate(host: &str, pid: u32) -> Self {
        Self(format!("{host}-{pid}-{}", &Uuid::new_v4().simple().to_string()[..4]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_thread_name_cannot_escape_a_folder_or_a_key() {
        for name in ["", "..", "../x", "a/b", "a:b", "a b", "{a}", &"x".repeat(129)] {
            assert!(name.parse::<ThreadId>().is_err(), "{name:?}");
            assert!(serde_json::from_value::<ThreadId>(name.into()).is_err(), "{name:?}");
        }
        assert_eq!("nightly_1.a-b".parse::<ThreadId>().unwrap().as_str(), "nightly_1.a-b");
    }

    #[test]
    fn a_blob_is_named_by_its_sha256() {
        assert_eq!(BlobId::of(b"abc").as_str(), "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
    }
}
