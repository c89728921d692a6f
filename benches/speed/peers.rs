//! Installing the peers from their registries, under `target`, and running their scripts.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use serde::Deserialize;

/// A script's last line. It has read `count` back from what it stored.
#[derive(Deserialize)]
pub struct Report {
    pub seconds: f64,
    pub count: usize,
}

/// A copy of a folder of `benches/peers`, in which `install` has been run since `manifest` last changed.
fn installed(name: &str, manifest: &str, install: impl FnOnce(&Path)) -> PathBuf {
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

fn must(command: &mut Command) {
    let status = command.stdout(std::io::stderr()).status();
    assert!(status.as_ref().is_ok_and(|status| status.success()), "{command:?} failed: {status:?}");
}

pub fn node(name: &str) -> PathBuf {
    let flags = ["install", "--no-audit", "--no-fund", "--ignore-scripts"];
    installed(name, "package.json", |folder| must(Command::new("npm").args(flags).current_dir(folder)))
}

/// The command that runs one of the Python peers' scripts.
pub fn python(script: &str) -> Command {
    let folder = installed("python", "requirements.txt", |folder| {
        let environment = folder.join("env");
        let fits = |python: &&str| {
            let check =
                Command::new(python).args(["-c", "import sys, venv; assert sys.version_info >= (3, 12)"]).output();
            check.is_ok_and(|check| check.status.success())
        };
        let named = env::var("PYTHON").unwrap_or_default();
        match [named.as_str(), "python3", "python3.13", "python3.12"].into_iter().find(fits) {
            Some(python) => must(Command::new(python).args(["-m", "venv"]).arg(&environment)),
            None => panic!("the OpenHands SDK needs Python 3.12 or later: set PYTHON to its path"),
        }
        let pip = ["-m", "pip", "install", "--quiet", "--requirement", "requirements.txt"];
        must(Command::new(environment.join("bin/python")).args(pip).current_dir(folder));
    });
    let mut command = Command::new(folder.join("env/bin/python"));
    command.arg(folder.join(script));
    command
}

/// Panics unless the script has done all `count` pieces of work.
pub fn report(command: &mut Command, count: usize) -> Report {
    let output = command.stderr(Stdio::inherit()).output().expect("the peer starts");
    assert!(output.status.success(), "{command:?} ended with {}", output.status);
    let printed = String::from_utf8_lossy(&output.stdout);
    let report: Report = serde_json::from_str(printed.lines().last().unwrap_or_default()).expect("a report in JSON");
    assert_eq!(report.count, count);
    report
}

/// The browser that both Troupe and Playwright are given.
pub fn headless_shell() -> PathBuf {
    let named = env::var_os("TROUPE_BROWSER").map(PathBuf::from);
    let found = troupe_browser::find_executable(named.as_deref(), false);
    found.expect("install chromium-headless-shell, or set TROUPE_BROWSER to its path")
}
