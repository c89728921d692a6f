//! Writing a batch's reports, screenshots and recordings where the flags say.

use std::io::Write;
use std::path::Path;
use std::time::Duration;

use troupe::batch::{Follower, Source, save_learned};
use troupe::dashboard::ReportFolder;
use troupe::protocol::{BatchResults, Look};
use troupe::report::{
    exit_code, printable, write_annotations, write_json, write_junit, write_strict_junit, write_summary,
};

use super::Outcome;
use super::candidates::save_candidates;
use super::output::{check_writable, stdout, wants_colour, write_to, write_with_mode};
use super::store_url::StoreUrl;
use super::webhook::Webhook;
use crate::cli::{Fault, ReportFlags};

pub struct Reports<'a> {
    flags: &'a ReportFlags,
    html: Option<ReportFolder>,
    pub store_flag: String,
    pub webhook: Option<Webhook>,
    summary_on_stderr: bool,
    so_far: bool,
}

impl<'a> Reports<'a> {
    pub fn checked(flags: &'a ReportFlags, url: &StoreUrl) -> Result<Self, Fault> {
        if flags.json.is_some() && flags.json == flags.junit {
            return Err(Fault::bad_input("--json and --junit cannot go to the same place"));
        }
        flags.json.iter().chain(&flags.junit).try_for_each(|path| check_writable(path))?;
        if flags.html.as_deref() == Some(stdout()) {
            return Err(Fault::bad_input("--html needs a folder, and cannot go to standard output"));
        }
        let html = flags.html.as_deref().map(ReportFolder::checked).transpose();
        let html = html.map_err(|error| Fault::bad_input(error.to_string()))?;
        Ok(Self {
            flags,
            html,
            webhook: Webhook::checked(flags)?,
            store_flag: url.as_flag(),
            summary_on_stderr: false,
            so_far: false,
        })
    }

    pub fn takes_stdout(&self) -> bool {
        self.flags.json.iter().chain(&self.flags.junit).any(|path| path == stdout())
    }

    pub fn with_summary_on_stderr(self) -> Self {
        Self { summary_on_stderr: true, ..self }
    }

    /// Of a batch that goes on, so that a test without a verdict is not taken for cancelled.
    pub fn so_far(self) -> Self {
        Self { so_far: true, ..self }
    }

    /// `in_a_hurry` after an interruption, when a store that is away must not hold the reports up.
    pub async fn write(&self, follower: &Follower, elapsed: Option<Duration>, in_a_hurry: bool) -> Outcome {
        let mut results = follower.results();
        if !self.so_far {
            results.cancel_unfinished();
        }
        let patience = if in_a_hurry { Duration::from_millis(250) } else { Duration::from_secs(120) };
        if let Ok(Err(fault)) =
            tokio::time::timeout(patience, self.save_screenshots(follower.source(), &mut results)).await
        {
            eprintln!("warning: not all screenshots were saved: {}", printable(&fault.to_string()));
        }
        if let Ok(Err(fault)) = tokio::time::timeout(patience, save_candidates(follower.source(), &mut results)).await {
            eprintln!("warning: not all new pictures were saved: {}", printable(&fault.to_string()));
        }
        for saved in save_learned(follower.batch(), &results) {
            let told = saved.map_or_else(
                |error| format!("warning: a recording was not saved: {error}"),
                |path| format!("recorded in {}", path.display()),
            );
            eprintln!("{}", printable(&told));
        }
        // One that cannot be written does not keep the others from it.
        let json = self.flags.json.iter().try_for_each(|path| write_to(path, |out| write_json(&results, out)));
        let write_xml = if self.flags.junit_strict { write_strict_junit } else { write_junit };
        let junit = self.flags.junit.iter().try_for_each(|path| write_to(path, |out| write_xml(&results, out)));
        let html = self.write_html(follower, &results, in_a_hurry).await;
        if std::env::var_os("GITHUB_ACTIONS").is_some_and(|value| value == "true") {
            // The runner reads both streams, and standard output may hold a report.
            let _ = write_annotations(&results, in_repository, &mut std::io::stderr().lock());
        }
        if self.summary_on_stderr || self.takes_stdout() {
            let _ = write_summary(
                &results,
                elapsed,
                &self.store_flag,
                wants_colour(&std::io::stderr()),
                &mut std::io::stderr().lock(),
            );
        } else {
            write_to(stdout(), |out| {
                write_summary(&results, elapsed, &self.store_flag, wants_colour(&std::io::stdout()), out)
            })?;
        }
        json.and(junit).and(html).map(|()| exit_code(&results, self.flags.fail_on_flaky))
    }

    async fn write_html(&self, follower: &Follower, results: &BatchResults, in_a_hurry: bool) -> Result<(), Fault> {
        let Some(folder) = &self.html else { return Ok(()) };
        let patience = if in_a_hurry { Duration::from_millis(400) } else { Duration::from_secs(900) };
        let gap = folder.write(follower.source(), follower.batch(), results, patience).await.map_err(Fault::broken)?;
        if let Some(gap) = gap {
            eprintln!("warning: some attempts have no page in the HTML report: {}", printable(&gap));
        }
        Ok(())
    }

    async fn save_screenshots(&self, store: &dyn Source, results: &mut BatchResults) -> Result<(), Fault> {
        let folder = self.flags.screenshot_dir.as_deref().unwrap_or(Path::new(".troupe/screenshots"));
        for attempt in results.tests.iter_mut().chain(&mut results.hooks).flat_map(|test| &mut test.attempts) {
            if let Some(failure) = &mut attempt.failure
                && let Some(id) = &failure.screenshot_blob
                && let Some(jpeg) = store.blob(&attempt.thread_id, id).await?
            {
                // With `--screenshots off`, the last picture of a failed comparison stands in.
                let ending = if jpeg.starts_with(Look::PNG_SIGNATURE) { "png" } else { "jpg" };
                let path = folder.join(format!("{}.{ending}", attempt.thread_id));
                write_with_mode(&path, if self.flags.screenshot_dir.is_some() { 0o666 } else { 0o600 }, |out| {
                    out.write_all(&jpeg)
                })?;
                failure.screenshot = Some(path.display().to_string());
            }
        }
        Ok(())
    }
}

/// GitHub wants a path from the repository's root, and a job may run in any folder of it.
fn in_repository(file: &Path) -> String {
    let within = || {
        let root = Path::new(&std::env::var_os("GITHUB_WORKSPACE")?).canonicalize().ok()?;
        Some(file.canonicalize().ok()?.strip_prefix(root).ok()?.to_owned())
    };
    within().as_deref().unwrap_or(file).display().to_string()
}
