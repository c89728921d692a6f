//! The page in which a snapshot is drawn. It holds none: the thread's page sends it one.
//!
//! A snapshot is a stranger's page, and three things keep it harmless: the script draws only listed
//! elements and attributes; the policy lets no other script run and nothing load; and the sandbox gives the frame an
//! origin of its own, with no forms, popups or way to navigate the page around it.

use std::sync::LazyLock;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use sha2::{Digest, Sha256};

pub(super) const NAME: &str = "snapshot.html";

const FILES: &str = concat!(
    "\"use strict\";\n",
    include_str!("assets/snapshot/types.js"),
    include_str!("assets/snapshot/addresses.js"),
    include_str!("assets/snapshot/allowed.js"),
    include_str!("assets/snapshot/build.js"),
    include_str!("assets/snapshot/marks.js"),
    include_str!("assets/snapshot/main.js"),
);

/// A browser hashes a script after it has made its line ends alike.
static SCRIPT: LazyLock<String> = LazyLock::new(|| FILES.replace("\r\n", "\n"));

static POLICY: LazyLock<String> = LazyLock::new(|| {
    format!(
        "default-src 'none'; script-src 'sha256-{}'; style-src 'unsafe-inline'; img-src data: blob:; \
         font-src data: blob:; base-uri 'none'; form-action 'none'",
        STANDARD.encode(Sha256::digest(SCRIPT.as_bytes()))
    )
});

/// The policy is in the page too, since a saved report has no headers.
pub(super) fn page() -> String {
    let (policy, script) = (POLICY.as_str(), SCRIPT.as_str());
    format!(
        "<!doctype html>\n<meta charset=\"utf-8\">\n<meta http-equiv=\"Content-Security-Policy\" content=\"{policy}\">\n\
         <title>Snapshot</title>\n<script>{script}</script>\n"
    )
}

/// With the sandbox, so that it holds also where the page is opened by its address.
pub(super) fn policy_header() -> String {
    format!("{}; sandbox allow-scripts; frame-ancestors 'self'", POLICY.as_str())
}
