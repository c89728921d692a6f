//! Building the pages of `tests/widgets`, for the tests and for the benchmark.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

pub const SOURCES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/widgets");

/// Installs the libraries and builds the pages, each only if what it is made from has changed.
pub fn built_pages() -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("widgets");
    fs::create_dir_all(&folder).unwrap();
    // Both tests come here, perhaps from processes of their own.
    let lock = File::create(folder.join("lock")).unwrap();
    rustix::fs::flock(&lock, rustix::fs::FlockOperation::LockExclusive).unwrap();

    let pages = fs::read_dir(Path::new(SOURCES).join("pages")).unwrap();
    let pages = pages.map(|page| format!("pages/{}", page.unwrap().file_name().to_string_lossy()));
    let names = pages.chain(["package.json", "build.mjs", "app.jsx"].map(String::from));
    let sources: BTreeMap<String, String> =
        names.map(|name| (name.clone(), fs::read_to_string(Path::new(SOURCES).join(name)).unwrap())).collect();

    unless_done(&folder.join("installed"), &sources["package.json"], || {
        fs::write(folder.join("package.json"), &sources["package.json"]).unwrap();
        let flags = ["--prefer-offline", "--no-audit", "--no-fund", "--ignore-scripts", "--no-package-lock"];
        succeed(Command::new("npm").arg("install").args(flags).current_dir(&folder));
    });
    unless_done(&folder.join("built"), &format!("{sources:?}"), || {
        for stale in ["pages", "site"] {
            // Neither is there the first time.
            let _ = fs::remove_dir_all(folder.join(stale));
        }
        fs::create_dir(folder.join("pages")).unwrap();
        for (name, text) in &sources {
            fs::write(folder.join(name), text).unwrap();
        }
        succeed(Command::new("node").args(["build.mjs", "site"]).current_dir(&folder));
    });
    folder.join("site")
}

/// Does `work`, unless the file `stamp` shows that it was last finished with these `inputs`.
pub fn unless_done(stamp: &Path, inputs: &str, work: impl FnOnce()) {
    if fs::read_to_string(stamp).is_ok_and(|last| last == inputs) {
        return;
    }
    fs::write(stamp, "").unwrap();
    work();
    fs::write(stamp, inputs).unwrap();
}

#[track_caller]
pub fn succeed(command: &mut Command) {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
}
