//! What surrounds a run: the app that it starts, its environment, tests that do not count, and the webhook.

mod app;
mod environments;
mod marks;
mod watch;
mod webhook;

/// With [`NO_BROWSER`] it makes a batch that ends at once, with exit code 3.
const SKIPPED: &str = "- {name: Pay <!channel>, skip: No till yet, steps: [Reload]}";
const NO_BROWSER: &str = "--tools=files";
