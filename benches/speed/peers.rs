//! Running the peers' scripts, and finding the browser that all sides are given.

use std::env;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use serde::Deserialize;

use crate::support::install::{installed, must};

/// A script's last line. It has read `count` back from what it stored.
#[derive(Deserialize)]
pub struct Report {
    pub seconds: f64,
    pub count: usize,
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
