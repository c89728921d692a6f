//! The dashboard and the report in a browser that is not Troupe's own. The scripts in `tests/viewing` play the reader.

use troupe_fixture::TestStore;

use crate::recorder::installed_packages;
use crate::support::{Project, Running};

const SOURCES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/viewing");

#[track_caller]
fn assert_passes(project: &Project, script: &str, tests: usize) {
    let mut node = project.in_shell(&format!("TROUPE=\"$1\" exec node \"$SOURCES\"/{script}"), &[]);
    node.env("SOURCES", SOURCES).env("PACKAGES", installed_packages());
    node.env("CHROMIUM", troupe_browser::find_executable(None, false).unwrap());
    Running::start(&mut node).finish().exits(0).mentions(&[&format!("pass {tests}")]);
}

#[test]
fn the_dashboard_keeps_its_readers_place_on_redis_behind_a_token() {
    let store = TestStore::redis();
    assert_passes(&Project::with_store(store.url()), "dashboard.test.mjs", 9);
}

#[test]
fn a_trace_is_shown_as_the_page_was_and_a_hostile_one_gets_nowhere() {
    assert_passes(&Project::new(), "trace.test.mjs", 7);
}
