//! The files that the pages load, which are part of the binary.

const SCRIPT: &str = "text/javascript; charset=utf-8";
const STYLE: &str = "text/css; charset=utf-8";

const TRACE_SCRIPT: &str = concat!(
    include_str!("assets/trace/blobs.js"),
    include_str!("assets/trace/traffic.js"),
    include_str!("assets/trace/stage.js"),
    include_str!("assets/trace/viewer.js"),
);

/// Only a server that has a token serves its text.
pub(super) const SIGN_OUT: &str = "sign-out.js";

/// Each one's name, media type and text.
pub(super) const ASSETS: [(&str, &str, &str); 11] = [
    ("dashboard.css", STYLE, include_str!("assets/dashboard.css")),
    ("icon.svg", "image/svg+xml", include_str!("assets/icon.svg")),
    ("buttons.js", SCRIPT, include_str!("assets/buttons.js")),
    ("filter.js", SCRIPT, include_str!("assets/filter.js")),
    ("live.js", SCRIPT, include_str!("assets/live.js")),
    ("sign-in.js", SCRIPT, include_str!("assets/sign-in.js")),
    (SIGN_OUT, SCRIPT, include_str!("assets/sign-out.js")),
    ("timeline.js", SCRIPT, include_str!("assets/timeline.js")),
    ("times.js", SCRIPT, include_str!("assets/times.js")),
    ("trace.css", STYLE, include_str!("assets/trace.css")),
    ("trace.js", SCRIPT, TRACE_SCRIPT),
];
