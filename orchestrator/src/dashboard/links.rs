//! Where pages and pictures are, which is all that differs between a served page and a saved one.

use std::collections::HashSet;

use troupe_protocol::{BatchId, BlobId, ThreadId};

/// Beside a saved report's `index.html`, and holds all the rest of it.
pub(super) const FOLDER: &str = "troupe-report";

/// What a saved report holds, and so may link to.
#[derive(Default)]
pub(super) struct Contents {
    pub threads: HashSet<ThreadId>,
    pub screenshots: HashSet<BlobId>,
    /// Those among them that are no JPEGs.
    pub pngs: HashSet<BlobId>,
    pub trace_blobs: HashSet<BlobId>,
}

impl Contents {
    pub fn file_of(&self, blob: &BlobId) -> String {
        format!("{blob}.{}", if self.pngs.contains(blob) { "png" } else { "jpg" })
    }
}

#[derive(Clone, Copy)]
pub(super) enum Links<'a> {
    Served,
    FromIndex(&'a Contents),
    FromAttempt(&'a Contents),
}

impl Links<'_> {
    pub fn served(&self) -> bool {
        matches!(self, Self::Served)
    }

    pub fn home(&self) -> &'static str {
        match self {
            Self::Served => "/",
            Self::FromIndex(_) => "index.html",
            Self::FromAttempt(_) => "../index.html",
        }
    }

    pub fn asset(&self, name: &str) -> String {
        match self {
            Self::Served => format!("/ui/assets/{name}"),
            Self::FromIndex(_) => format!("{FOLDER}/{name}"),
            Self::FromAttempt(_) => name.to_owned(),
        }
    }

    pub fn batch(&self, id: &BatchId) -> String {
        if self.served() { format!("/ui/batches/{id}") } else { self.home().to_owned() }
    }

    pub fn history(&self, key: &str) -> Option<String> {
        self.served().then(|| format!("/ui/tests/{key}"))
    }

    pub fn thread(&self, id: &ThreadId) -> Option<String> {
        match self {
            Self::Served => Some(format!("/ui/threads/{id}")),
            Self::FromIndex(saved) | Self::FromAttempt(saved) => {
                saved.threads.contains(id).then(|| self.asset(&format!("{id}.html")))
            }
        }
    }

    pub fn has_trace_blob(&self, blob: &BlobId) -> bool {
        match self {
            Self::Served => true,
            Self::FromIndex(saved) | Self::FromAttempt(saved) => saved.trace_blobs.contains(blob),
        }
    }

    pub fn screenshot(&self, thread: &ThreadId, blob: &BlobId) -> Option<String> {
        match self {
            Self::Served => Some(format!("/v1/threads/{thread}/blobs/{blob}")),
            Self::FromIndex(saved) | Self::FromAttempt(saved) => {
                saved.screenshots.contains(blob).then(|| self.asset(&saved.file_of(blob)))
            }
        }
    }
}

/// As one segment of a path, or one value of a query.
pub(super) fn encoded(text: &str) -> String {
    url::form_urlencoded::byte_serialize(text.as_bytes()).collect::<String>().replace('+', "%20")
}
