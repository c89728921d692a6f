//! Keeping large blobs outside the store, in S3-compatible storage or a folder.

mod objects;
mod store;

pub(crate) use objects::Objects;
pub(crate) use store::WithBlobs;
