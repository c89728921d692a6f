//! What a worker asks of a remote workspace besides its browser, and the answers.

use std::collections::BTreeMap;
use std::path::PathBuf;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use troupe_protocol::BlobId;

use super::WorkspaceError;

/// The path of the WebSocket. Its number is the version of all that passes through it.
pub(super) const PATH: &str = "/v1/workspace";
pub(super) const METHOD: &str = "Troupe.workspace";

#[derive(Serialize, Deserialize)]
#[serde(tag = "do", rename_all = "snake_case")]
pub(super) enum Request {
    Place,
    Read { path: String },
    Write { path: String, bytes: Bytes },
    Remove { path: String },
    List,
    Digests,
    Run { command: String, timeout_ms: u64 },
    Exchange { exchange: crate::http::Exchange },
}

pub(super) type Answer<T> = Result<T, WorkspaceError>;
pub(super) type Place = PathBuf;
pub(super) type Digests = BTreeMap<String, BlobId>;

/// As Base64.
pub(super) struct Bytes(pub(super) Vec<u8>);

impl Serialize for Bytes {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&BASE64_STANDARD.encode(&self.0))
    }
}

impl<'de> Deserialize<'de> for Bytes {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        BASE64_STANDARD.decode(String::deserialize(deserializer)?).map(Self).map_err(serde::de::Error::custom)
    }
}
