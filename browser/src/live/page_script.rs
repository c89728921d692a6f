//! The scripts that run in every document, from the files in `../page`.

use std::sync::LazyLock;

use serde_json::json;
use troupe_protocol::spoiled_occurrence_pattern;

const FILES: &[&str] = &[
    include_str!("../page/tree.js"),
    include_str!("../page/caches.js"),
    include_str!("../page/sight.js"),
    include_str!("../page/words.js"),
    include_str!("../page/snippets.js"),
    include_str!("../page/names.js"),
    include_str!("../page/roles.js"),
    include_str!("../page/layers.js"),
    include_str!("../page/legibility.js"),
    include_str!("../page/widgets.js"),
    include_str!("../page/hints.js"),
    include_str!("../page/match.js"),
    include_str!("../page/twins.js"),
    include_str!("../page/tables.js"),
    include_str!("../page/rows.js"),
    include_str!("../page/rowkeys.js"),
    include_str!("../page/regions.js"),
    include_str!("../page/places.js"),
    include_str!("../page/scopes.js"),
    include_str!("../page/targets.js"),
    include_str!("../page/find.js"),
    include_str!("../page/aim.js"),
    include_str!("../page/press.js"),
    include_str!("../page/fields.js"),
    include_str!("../page/choices.js"),
    include_str!("../page/readback.js"),
    include_str!("../page/frames.js"),
    include_str!("../page/scroll.js"),
    include_str!("../page/news.js"),
    include_str!("../page/settle.js"),
    include_str!("../page/notices.js"),
    include_str!("../page/clock.js"),
    include_str!("../page/check.js"),
    include_str!("../page/count.js"),
    include_str!("../page/descriptions.js"),
    include_str!("../page/claims.js"),
    include_str!("../page/columns.js"),
    include_str!("../page/lists.js"),
    include_str!("../page/references.js"),
    include_str!("../page/outline.js"),
    include_str!("../page/naming.js"),
    include_str!("../page/controls.js"),
    include_str!("../page/copy.js"),
    include_str!("../page/mask.js"),
    include_str!("../page/storage.js"),
    include_str!("../page/looks.js"),
    include_str!("../page/ignoring.js"),
    include_str!("../page/state.js"),
];

/// It runs in a world of its own, out of the page's reach.
pub(super) static PAGE_SCRIPT: LazyLock<String> = LazyLock::new(|| {
    format!("const SPOILED_OCCURRENCE = new RegExp({}, 'v');\n{}", json!(spoiled_occurrence_pattern()), FILES.concat())
});

/// It runs in the page's own world, and tells the other script of timers and listeners.
pub(super) const ACTIVITY_SCRIPT: &str = include_str!("../page/main/activity.js");
