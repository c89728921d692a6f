//! Checking that the page, or a part of it, looks like its baseline.

use std::sync::Arc;
use std::time::{Duration, Instant};

use troupe_browser::{Miss, MissKind, Picture};
use troupe_protocol::{BlobId, BrowserAction, ChangedPicture, Look, Observation, Pictured};

use super::halt::Halt;
use super::holder::Holder;
use super::page::{LONGEST_SETTLING, Page};
use crate::pixels::{Comparison, is_flat};
use crate::workspace::MAX_FILE_BYTES;

/// Between two pictures, no request may begin for this long: a background image gives no other sign of being late.
const QUIET: Duration = Duration::from_millis(200);

/// A picture that does not pass.
struct Rejected {
    picture: Picture,
    /// None where it has no baseline.
    difference: Option<Difference>,
}

struct Difference {
    baseline: BlobId,
    comparison: Comparison,
    objection: String,
}

/// `verify` is the whole filled-in action that `look` is from.
pub(super) async fn check_look(
    holder: &Holder,
    page: &mut Page,
    verify: &BrowserAction,
    look: &Look,
) -> Result<Observation, Halt> {
    if let Some(problem) = Look::name_problem(&look.name).or_else(|| look.problem()) {
        return Err(Halt::error(problem));
    } else if holder.secrets().shows(&look.name) {
        return Err(Halt::error("the name of a picture cannot hold a secret"));
    }
    let (timeout, began) = (holder.timeout_of(verify), Instant::now());
    let is_secret = |text: &str| holder.secrets().shows(text);
    let mut last: Option<Rejected> = None;
    let (rejected, is_steady) = loop {
        let left = timeout.saturating_sub(began.elapsed());
        let taken =
            page.session().picture(look, if holder.secrets().is_empty() { None } else { Some(&is_secret) }, left);
        let picture = match taken.await? {
            Ok(picture) => picture,
            Err(miss) => return Ok(page.observe(verify, Err(Miss { kind: MissKind::Other, ..miss }))),
        };
        let is_first = last.is_none();
        let (rejected, is_steady) = match last.take().filter(|last| last.picture == picture) {
            Some(same) => (same, true),
            None => match judge(holder, look, picture).await? {
                Some(rejected) => (rejected, false),
                None => return Ok(page.observe(verify, Ok(()))),
            },
        };
        // With no baseline, waiting cannot make it pass.
        if (is_steady && rejected.difference.is_none()) || (!is_first && began.elapsed() >= timeout) {
            break (rejected, is_steady);
        }
        last = Some(rejected);
        page.session().quiet(QUIET, left.min(LONGEST_SETTLING)).await?;
    };
    let (mut found, changed) = report(holder, look, rejected).await?;
    if !is_steady {
        found += "; the picture keeps changing, so ignore what moves";
    }
    let mut observation = page.observe(verify, Err(Miss { kind: MissKind::Other, found, listed: Vec::new() }));
    if let Some(changed) = changed {
        // Only a blob that an event names is served and exported.
        observation.screenshots.extend(changed.blobs().map(|(_, blob)| blob.clone()));
        page.note_picture(changed);
    }
    Ok(observation)
}

/// None where the picture passes.
async fn judge(holder: &Holder, look: &Look, picture: Picture) -> Result<Option<Rejected>, Halt> {
    let file = look.file(&picture.variant);
    // As the test began with it: a tool may have changed the copy in the workspace.
    let baseline = holder.journal().state().inherited_blob(&format!("{}{file}", Look::AMONG_FILES)).cloned();
    let Some(baseline) = baseline else { return Ok(Some(Rejected { picture, difference: None })) };
    let unreadable = |cause: String| Halt::error(format!("the baseline {} {cause}", path_of(holder, &file)));
    let stored =
        holder.journal().blob(&baseline).await?.ok_or_else(|| unreadable("is missing from the store".into()))?;
    let old = holder.secrets().reveal_file(&stored).map_err(|error| unreadable(error.to_string()))?;
    if old == picture.png {
        return Ok(None);
    }
    let new = picture.png.clone();
    let compared = off_the_runtime(move || Comparison::of(&old, &new)).await?;
    let comparison = compared.map_err(|error| unreadable(format!("cannot be read: {error}")))?;
    let objection = comparison.objection(|pixels| look.allowance(pixels));
    Ok(objection
        .map(|objection| Rejected { picture, difference: Some(Difference { baseline, comparison, objection }) }))
}

/// What was found, and the stored pictures if the new one is fit to be a baseline.
async fn report(holder: &Holder, look: &Look, rejected: Rejected) -> Result<(String, Option<ChangedPicture>), Halt> {
    let Rejected { picture: Picture { png, variant, .. }, difference } = rejected;
    let (file, png) = (look.file(&variant), Arc::new(png));
    let path = path_of(holder, &file);
    if png.len() as u64 > MAX_FILE_BYTES {
        return Ok((format!("a picture over the limit of {} MiB; compare a part", MAX_FILE_BYTES >> 20), None));
    }
    let (found, old, marked) = match difference {
        Some(Difference { baseline, comparison, objection }) => {
            let marked = off_the_runtime(move || comparison.difference()).await?;
            (format!("a change from {path}: {objection}"), Some(baseline), marked)
        }
        None => {
            let (may_be_flat, png) = (matches!(look.of, Pictured::Part(_)) && look.ignored.is_empty(), png.clone());
            if !may_be_flat && off_the_runtime(move || is_flat(&png)).await? {
                return Ok(("a picture of one colour, which as a baseline would show nothing".to_owned(), None));
            }
            (format!("there is no baseline {path}"), None, None)
        }
    };
    let store = |png: Vec<u8>| holder.journal().attach(png);
    Ok((found, Some(ChangedPicture::new(file, store(Arc::unwrap_or_clone(png)), old, marked.map(store)))))
}

/// As its suite's author knows it.
fn path_of(holder: &Holder, file: &str) -> String {
    let state = holder.journal().state();
    state.test().map_or_else(|| file.to_owned(), |test| format!("{}/{file}", Look::folder_of(&test.file)))
}

/// A large picture would hold up the heartbeats of other workers.
async fn off_the_runtime<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<T, Halt> {
    tokio::task::spawn_blocking(work).await.map_err(Halt::error)
}
