//! The blobs of a trace on their way to the store.

use std::collections::HashSet;

use troupe_protocol::BlobId;
use troupe_store::Blob;

#[derive(Default)]
pub(crate) struct Parts {
    /// Those that no event names yet, each with whether it is an asset, which other threads may have too.
    unlinked: Vec<(Blob, bool)>,
    known: HashSet<BlobId>,
}

impl Parts {
    pub(super) fn add_asset(&mut self, packed: Vec<u8>) -> BlobId {
        self.add(packed, true)
    }

    pub(super) fn add_snapshot(&mut self, packed: Vec<u8>) -> BlobId {
        self.add(packed, false)
    }

    fn add(&mut self, packed: Vec<u8>, is_asset: bool) -> BlobId {
        let blob = Blob::new(packed);
        let id = blob.id.clone();
        if self.known.insert(id.clone()) {
            self.unlinked.push((blob, is_asset));
        }
        id
    }

    pub(crate) fn unlinked_assets(&self) -> Vec<Blob> {
        self.unlinked.iter().filter(|(_, is_asset)| *is_asset).map(|(blob, _)| blob.clone()).collect()
    }

    /// Each with whether it is an asset.
    pub(crate) fn take_unlinked(&mut self) -> Vec<(Blob, bool)> {
        std::mem::take(&mut self.unlinked)
    }
}
