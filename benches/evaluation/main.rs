//! How well a model takes open-ended steps, on a working site and on a broken one, and whether its recordings replay.
//!
//! `cargo bench --bench evaluation -- [--only TEXT] [--jobs N] --model PROVIDER/NAME [other flags of troupe run]`

#[path = "../support/mod.rs"]
mod support;
mod tasks;

use std::fs;
use std::process::{Command, ExitCode};
use std::sync::Mutex;

use serde_json::json;
use tasks::{Goal, goals};
use tempfile::TempDir;
use troupe_fixture::{PASSWORD, Quirks, Site};
use troupe_protocol::{BatchResults, TestResult, Usage, Verdict};

#[derive(Default)]
struct Score {
    tasks: usize,
    right: usize,
    false_passes: usize,
    false_failures: usize,
    errors: usize,
    usage: Usage,
    recordings: usize,
    free_replays: usize,
}

/// One goal on one site, in a folder of its own.
struct Task<'a> {
    goal: &'a Goal,
    site: Site,
    folder: TempDir,
}

impl Task<'_> {
    /// With no `flags` it only replays, and has no model.
    fn run(&self, then: &str, flags: Option<&[String]>) -> Result<TestResult, String> {
        let step = self.goal.step;
        let own = if step.starts_with("Confirm") { json!({"expect": step}) } else { json!(step) };
        let (lead, then) = (self.goal.lead.iter().map(|step| json!(step)), then.lines().map(|step| json!(step)));
        let steps: Vec<_> = lead.chain([own]).chain(then).collect();
        let suite = json!({"base_url": self.site.url(), "tests": [{"id": "task", "steps": steps}]});
        fs::write(self.folder.path().join("suite.json"), suite.to_string()).map_err(|error| error.to_string())?;
        let binary = std::env::var_os("TROUPE_BIN").unwrap_or_else(|| env!("CARGO_BIN_EXE_troupe").into());
        let mut troupe = Command::new(std::path::absolute(&binary).map_err(|error| error.to_string())?);
        troupe.args(["run", "suite.json", "--json", "-"]).current_dir(&self.folder);
        troupe.env("TROUPE_SECRET_PASSWORD", PASSWORD).env_remove("TROUPE_BASE_URL");
        match flags {
            Some(flags) => troupe.args(flags),
            None => troupe.args(["--recordings", "frozen"]).env_remove("TROUPE_MODEL"),
        };
        let output = troupe.output().map_err(|error| format!("cannot run {}: {error}", binary.display()))?;
        let results = serde_json::from_slice::<BatchResults>(&output.stdout).ok();
        results.and_then(|mut all| all.tests.pop()).ok_or_else(|| String::from_utf8_lossy(&output.stderr).into_owned())
    }
}

fn evaluate(goal: &Goal, broken: bool, flags: &[String], score: &Mutex<Score>) -> Result<(), String> {
    let task = Task { goal, site: Site::start(), folder: TempDir::new().map_err(|error| error.to_string())? };
    task.site.set(if broken { goal.fault } else { Quirks::default() });
    let passed = |test: &TestResult| test.verdict == Some(Verdict::Passed);
    let test = task.run("", Some(flags))?;
    let recorded = task.folder.path().join("suite.recordings.json").exists();
    let free = recorded && task.run("", None).map(|replay| passed(&replay) && replay.usage.calls == 0)?;
    // A pass on the working site is false too, if what the model did is not what the step says.
    let disproved = free && !broken && !passed(&task.run(goal.proof, None)?);
    // Held until the task's lines are printed.
    let score = &mut *score.lock().map_err(|error| error.to_string())?;
    let (label, count) = match test.verdict {
        Some(Verdict::Passed) if broken || disproved => ("FALSE PASS", &mut score.false_passes),
        Some(Verdict::Failed) if !broken => ("false failure", &mut score.false_failures),
        Some(Verdict::Passed | Verdict::Failed) => ("right", &mut score.right),
        _ => ("error", &mut score.errors),
    };
    *count += 1;
    score.tasks += 1;
    score.usage += test.usage;
    score.recordings += usize::from(recorded);
    score.free_replays += usize::from(free);
    let replay = if free {
        "passed"
    } else if recorded {
        "FAILED"
    } else {
        "-"
    };
    let site = if broken { "broken" } else { "working" };
    println!("{site:<8} {label:<14} {:>5} {:>7} {replay:<7} {}", test.usage.calls, test.usage.tokens(), goal.step);
    for attempt in &test.attempts {
        let checks = attempt.recording.iter().flat_map(|step| &step.checks).map(|check| format!("checked: {check}"));
        for note in attempt.failure.iter().map(|failure| failure.message.clone()).chain(checks) {
            println!("         {}", note.replace(char::is_control, " ").chars().take(200).collect::<String>());
        }
    }
    Ok(())
}

fn main() -> ExitCode {
    let Some(mut flags) = support::arguments::words() else { return ExitCode::SUCCESS };
    let mut own_flag = |name: &str| {
        let at = flags.iter().position(|flag| flag == name).filter(|at| at + 1 < flags.len())?;
        flags.drain(at..at + 2).next_back()
    };
    let (only, jobs) =
        (own_flag("--only").unwrap_or_default(), own_flag("--jobs").and_then(|jobs| jobs.parse().ok()).unwrap_or(1));
    let (score, goals) = (Mutex::<Score>::default(), goals());
    println!("{:<8} {:<14} {:>5} {:>7} {:<7} step", "site", "verdict", "calls", "tokens", "replay");
    let chosen = goals.iter().filter(|goal| goal.step.contains(&only));
    let left = Mutex::new(chosen.flat_map(|goal| [(goal, false), (goal, true)]));
    let work = || {
        std::iter::from_fn(|| left.lock().ok()?.next())
            .try_for_each(|(goal, broken)| evaluate(goal, broken, &flags, &score))
    };
    let worked = std::thread::scope(|scope| {
        let threads: Vec<_> = (0..jobs).map(|_| scope.spawn(work)).collect();
        threads.into_iter().try_for_each(|thread| thread.join().expect("a task panicked"))
    });
    if let Err(cause) = worked {
        eprintln!("{cause}");
        return ExitCode::from(2);
    }
    let Score { tasks, right, false_passes, false_failures, errors, usage, recordings, free_replays } =
        score.into_inner().expect("no task panicked");
    if tasks == 0 {
        eprintln!("no step contains {only:?}");
        return ExitCode::from(2);
    }
    println!("\n{tasks} model-labelled tasks, half of them on a broken site");
    println!("{right} right verdicts, {false_passes} false passes, {false_failures} false failures, {errors} errors");
    println!("{} calls, {} tokens in, {} tokens out", usage.calls, usage.input_tokens, usage.output_tokens);
    println!("{free_replays} of {recordings} recordings pass with no model set and 0 calls");
    ExitCode::SUCCESS
}
