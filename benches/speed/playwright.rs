//! Playwright Test as a side: its command, its best setting, and its place beside Troupe.

use std::fmt;
use std::process::Command;
use std::sync::OnceLock;

use serde_json::Value;
use troupe_fixture::{PASSWORD, Site, customers};

use crate::peers::headless_shell;
use crate::rounds::{Rounds, Side, best_setting, is_alone};
use crate::support::install::node;
use crate::support::orders::time_orders;

/// The journeys in a trial of one setting.
const TRIAL: usize = 20;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Isolation {
    NewContexts,
    /// Its experimental `reuseContext`.
    ReusedContext,
}

#[derive(Clone, Copy, Debug)]
pub struct Setting {
    workers: usize,
    /// It gets the switches that make Chromium faster for Troupe.
    tuned: bool,
    isolation: Isolation,
}

impl Setting {
    pub fn new(workers: usize, tuned: bool) -> Self {
        Self { workers, tuned, isolation: Isolation::NewContexts }
    }

    /// From one trial that all parts share, since each keeps every core busy with the browser.
    pub fn best() -> Self {
        static BEST: OnceLock<Setting> = OnceLock::new();
        *BEST.get_or_init(|| {
            if !is_alone() {
                // This fills its cache of compiled tests.
                let listed = Self::new(1, false).command("spec", "").arg("--list").output().expect("it starts");
                assert!(listed.status.success(), "{listed:?}");
            }
            if let Ok(workers) = std::env::var("PLAYWRIGHT_WORKERS") {
                return Self::new(workers.parse().expect("PLAYWRIGHT_WORKERS is a number"), true);
            }
            let cores = crate::cores();
            let settings = [(cores, false), (cores, true), (cores + cores / 2, true), (2 * cores, true)];
            let settings = settings.map(|(workers, tuned)| Self::new(workers, tuned));
            best_setting(&settings, |setting| setting.time_journeys(TRIAL, false))
        })
    }

    pub fn command(self, spec: &str, base_url: &str) -> Command {
        let project = node("playwright");
        // Not through npx, whose own start would count against Playwright.
        let mut command = Command::new(project.join("node_modules/.bin/playwright"));
        command.args(["test", spec, "--workers", &self.workers.to_string()]).current_dir(project);
        command.env("BASE_URL", base_url).env("BROWSER_PATH", headless_shell());
        command.env("TUNED", self.tuned.to_string());
        command.env("REUSE", (self.isolation == Isolation::ReusedContext).to_string());
        command
    }

    pub fn time_journeys(self, count: usize, tracing: bool) -> f64 {
        self.time_journeys_with(count, &["--trace", if tracing { "on" } else { "off" }])
    }

    pub fn time_journeys_with(self, count: usize, flags: &[&str]) -> f64 {
        let site = Site::start();
        let mut command = self.command("journeys.spec.js", &site.url());
        command.env("CUSTOMERS", Value::from(customers(count)).to_string()).env("PASSWORD", PASSWORD);
        time_orders(command.args(flags), &site, count)
    }
}

impl fmt::Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let switches = if self.tuned { ", Troupe's switches" } else { "" };
        let reuse = if self.isolation == Isolation::ReusedContext { ", reuseContext" } else { "" };
        write!(f, "Playwright Test, {} workers{switches}{reuse}", self.workers)
    }
}

/// Compares the seconds and the memory of Troupe, and of Playwright at its best setting with each of `isolations`.
pub fn compare(rounds: Rounds, isolations: &[Isolation], ours: &dyn Fn() -> f64, peer: &dyn Fn(Setting) -> f64) {
    let settings = isolations.iter().map(|&isolation| Setting { isolation, ..Setting::best() });
    let peers: Vec<_> = settings.map(|setting| (setting.to_string(), move || peer(setting))).collect();
    let mut sides: Vec<Side<'_>> = vec![("Troupe", ours)];
    for (name, run) in &peers {
        sides.push((name.as_str(), run));
    }
    rounds.compare_time_and_memory(&sides);
}
