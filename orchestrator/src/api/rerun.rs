//! Which batch a rerun makes, so that asking twice for one makes no second.

use troupe_protocol::{BatchId, BlobId};
use troupe_store::Store;

use super::refusal::Refusal;

/// The id of the rerun of `original` that is under way, or else of its next.
///
/// The ids follow from the original's, so requests that race on any servers name one batch, which the store takes once.
pub(super) async fn current_rerun(store: &dyn Store, original: &BatchId) -> Result<BatchId, Refusal> {
    let mut nth = 1;
    loop {
        // No header can hold a NUL, so no `Idempotency-Key` gives this id.
        let digest = BlobId::of(format!("rerun\0{original}\0{nth}").as_bytes());
        let id: BatchId = digest.as_str()[..32].parse().map_err(Refusal::internal)?;
        if store.status(&id).await?.is_none_or(|status| !status.done && !status.cancelled) {
            return Ok(id);
        }
        nth += 1;
    }
}
