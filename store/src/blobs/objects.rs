//! The bucket or folder that holds blobs, each under its owner.

use std::os::unix::fs::DirBuilderExt;
use std::time::Duration;

use futures::{StreamExt, TryStreamExt};
use object_store::aws::AmazonS3Builder;
use object_store::local::LocalFileSystem;
use object_store::path::Path;
use object_store::prefix::PrefixStore;
use object_store::{ObjectStore, ObjectStoreExt, RetryConfig};

use crate::{StoreError, printable_url};

pub(crate) struct Objects {
    store: Box<dyn ObjectStore>,
    /// Fit to print.
    pub(super) place: String,
}

impl Objects {
    /// S3's address and credentials come from the usual `AWS_*` variables.
    pub(crate) async fn open(place: &str) -> Result<Self, StoreError> {
        let printable = printable_url(place);
        let refused = |cause: &dyn std::fmt::Display| {
            StoreError::BadOption(format!("blobs cannot be kept in {printable}: {cause}"))
        };
        let store: Box<dyn ObjectStore> = match place.split_once("://") {
            Some(("s3", rest)) if !rest.contains('@') => {
                let (bucket, prefix) = rest.split_once('/').unwrap_or((rest, ""));
                // Our callers wait out an outage themselves.
                let retry =
                    RetryConfig { max_retries: 2, retry_timeout: Duration::from_secs(5), ..RetryConfig::default() };
                let s3 = AmazonS3Builder::from_env().with_bucket_name(bucket).with_retry(retry).build();
                Box::new(PrefixStore::new(s3.map_err(|error| refused(&error))?, prefix))
            }
            Some(_) => return Err(refused(&"use s3://BUCKET/PREFIX or a folder")),
            None => {
                std::fs::DirBuilder::new()
                    .recursive(true)
                    .mode(0o700)
                    .create(place)
                    .map_err(|error| refused(&error))?;
                Box::new(
                    LocalFileSystem::new_with_prefix(place)
                        .map_err(|error| refused(&error))?
                        .with_automatic_cleanup(true),
                )
            }
        };
        let objects = Self { store, place: printable };
        // A wrong key or bucket is better found now than by the first failing test.
        let probe = objects.put("probe", Vec::new()).await;
        probe.map(|()| objects).map_err(|error| match error {
            StoreError::Unavailable(cause) => StoreError::Failed(cause),
            other => other,
        })
    }

    pub(super) async fn put(&self, name: &str, bytes: Vec<u8>) -> Result<(), StoreError> {
        self.store.put(&Path::from(name), bytes.into()).await.map(drop).map_err(|error| self.explain(error))
    }

    pub(super) async fn get(&self, name: &str) -> Result<Option<Vec<u8>>, StoreError> {
        match async { self.store.get(&Path::from(name)).await?.bytes().await }.await {
            Ok(bytes) => Ok(Some(bytes.into())),
            Err(object_store::Error::NotFound { .. }) => Ok(None),
            Err(error) => Err(self.explain(error)),
        }
    }

    pub(super) async fn remove_all(&self, owner: &str) -> Result<(), StoreError> {
        let found = self.store.list(Some(&Path::from(owner))).map_ok(|object| object.location).boxed();
        self.store.delete_stream(found).try_for_each(|_| async { Ok(()) }).await.map_err(|error| self.explain(error))
    }

    fn explain(&self, error: object_store::Error) -> StoreError {
        let cause = format!("its blobs in {}: {error}", self.place);
        match error {
            object_store::Error::Generic { store: "S3", .. } => StoreError::Unavailable(cause),
            _ => StoreError::Failed(cause),
        }
    }
}
