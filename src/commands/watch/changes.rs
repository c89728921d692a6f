//! Waiting until a file that tests are read from may have changed.

use std::collections::BTreeSet;
use std::convert::Infallible;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use notify_debouncer_mini::notify::{RecommendedWatcher, RecursiveMode};
use notify_debouncer_mini::{DebounceEventResult, DebouncedEventBatch, Debouncer, new_debouncer};
use tokio::sync::Notify;

use crate::cli::Fault;
use crate::commands::suite_folders::{is_hidden, walk};

/// An editor saves in several operations, which must be over before the file is read.
const QUIET: Duration = Duration::from_millis(100);

/// Watches folders and never files, since many editors save by putting a new file in the old one's place.
pub struct Changes {
    _watcher: Debouncer<RecommendedWatcher>,
    changed: Arc<Notify>,
}

/// By real paths, as the system reports them.
#[derive(Default)]
struct Interest {
    /// Any entry of these counts, unless it is hidden.
    folders: BTreeSet<PathBuf>,
    entries: BTreeSet<PathBuf>,
}

impl Changes {
    /// Each of `paths` is a file, a folder with all below it, or not there yet. Folders that appear later are not
    /// watched, but their appearing is a change.
    pub fn watch(paths: &[PathBuf]) -> Result<Self, Fault> {
        let mut interest = Interest::default();
        paths.iter().for_each(|path| interest.add(path));
        let parents = interest.entries.iter().filter_map(|entry| Some(entry.parent()?.to_owned()));
        let folders: BTreeSet<PathBuf> = parents.chain(interest.folders.iter().cloned()).collect();
        let changed = Arc::new(Notify::new());
        let sender = changed.clone();
        let on_events = move |events: DebounceEventResult| match events {
            Ok(DebouncedEventBatch::Events(events)) if !events.iter().any(|event| interest.covers(&event.path)) => {}
            // Also where events were lost.
            _ => sender.notify_one(),
        };
        let cannot_watch = |error| Fault::broken(format!("cannot watch the tests' files: {error}"));
        let mut watcher = new_debouncer(QUIET, on_events).map_err(cannot_watch)?;
        for folder in folders {
            match watcher.watcher().watch(&folder, RecursiveMode::NonRecursive) {
                // One that has gone or may not be read is for the reader of suites to report.
                Err(error) if folder.read_dir().is_ok() => return Err(cannot_watch(error)),
                _ => {}
            }
        }
        Ok(Self { _watcher: watcher, changed })
    }

    /// Returns at once for a change that came before the call.
    pub async fn next(&self) {
        self.changed.notified().await;
    }
}

impl Interest {
    fn add(&mut self, path: &Path) {
        let Ok(path) = std::path::absolute(path) else { return };
        // Of a path that is not there, its first missing part.
        let in_real_folder = |part: &Path| Some(part.parent()?.canonicalize().ok()?.join(part.file_name()?));
        self.entries.extend(path.ancestors().find_map(in_real_folder));
        self.add_target(&path);
        let Ok(()) = walk::<Infallible>(&path, |below| {
            if below.is_dir() || below.is_symlink() {
                self.add_target(below);
            }
            Ok(())
        });
    }

    fn add_target(&mut self, path: &Path) {
        if path.is_dir() { &mut self.folders } else { &mut self.entries }.extend(path.canonicalize());
    }

    fn covers(&self, path: &Path) -> bool {
        let is_in_folder = path.parent().is_some_and(|folder| self.folders.contains(folder));
        self.entries.contains(path) || is_in_folder && !path.file_name().is_some_and(is_hidden)
    }
}
