//! Installing other people's packages from their registries, under `target`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

/// A copy of a folder of `benches/peers`, in which `install` has been run since `manifest` last changed.
pub fn installed(name: &str, manifest: &str, install: impl FnOnce(&Path)) -> PathBuf {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/peers").join(name);
    let copy = Path::new(env!("CARGO_TARGET_TMPDIR")).join("peers").join(name);
    fs::create_dir_all(&copy).expect("a folder under target");
    for file in fs::read_dir(&source).expect("the peer's scripts").flatten().filter(|entry| entry.path().is_file()) {
        fs::copy(file.path(), copy.join(file.file_name())).expect("a copy under target");
    }
    let (wanted, mark) = (fs::read(source.join(manifest)).expect("the peer's manifest"), copy.join("installed"));
    if !fs::read(&mark).is_ok_and(|present| present == wanted) {
        install(&copy);
        fs::write(mark, wanted).expect("a mark");
    }
    copy
}

pub fn must(command: &mut Command) {
    let status = command.stdout(std::io::stderr()).status();
    assert!(status.as_ref().is_ok_and(|status| status.success()), "{command:?} failed: {status:?}");
}

pub fn node(name: &str) -> PathBuf {
    let flags = ["install", "--no-audit", "--no-fund", "--ignore-scripts"];
    installed(name, "package.json", |folder| must(Command::new("npm").args(flags).current_dir(folder)))
}

/// The folder that holds a folder for each implementation of TodoMVC.
pub fn todomvc_pages() -> PathBuf {
    node("todomvc").join("node_modules/todomvc/examples")
}
