//! A shell command in a process group of its own, which does not outlive this process.

use std::collections::VecDeque;
use std::io::{self, PipeReader};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, kill_process_group, test_kill_process_group, waitid};

/// Between SIGTERM and SIGKILL.
const GRACE: Duration = Duration::from_secs(5);
/// A process that left the group may hold the pipe open for ever.
const WAIT_FOR_LAST_OUTPUT: Duration = Duration::from_millis(200);
const KEPT_BYTES: usize = 64 * 1024;
/// Troupe's own credentials. The tests' secrets are the app's too, which may need them to seed its users.
const WITHHELD: [&str; 5] = ["TROUPE_KEY", "TROUPE_MODEL_KEY", "TROUPE_STORE", "TROUPE_TOKEN", "TROUPE_WEBHOOK"];
/// Stops the group `$1` within `$2` seconds once its input closes, as it does when this process is killed.
const WATCHDOG: &str = r#"read -r _; kill -s TERM -- "-$1" || exit; left=$2
while [ "$left" -gt 0 ]; do sleep 1; kill -s 0 -- "-$1" || exit; left=$((left - 1)); done; kill -s KILL -- "-$1""#;

pub struct ProcessGroup {
    /// It is reaped only when the group is stopped, so until then its id cannot pass to another process.
    leader: Option<Child>,
    watchdog: Option<Child>,
    reader: JoinHandle<()>,
    output: Arc<Mutex<VecDeque<u8>>>,
}

impl ProcessGroup {
    pub fn start(script: &str) -> io::Result<Self> {
        let ((pipe, writer), output) = (io::pipe()?, Arc::<Mutex<VecDeque<u8>>>::default());
        let kept = Arc::clone(&output);
        let reader = std::thread::Builder::new().name("app".to_owned()).spawn(move || keep_last(pipe, &kept))?;
        let leader = shell(script).stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer).spawn()?;
        let arguments = ["troupe-watchdog".to_owned(), leader.id().to_string(), GRACE.as_secs().to_string()];
        let mut group = Self { leader: Some(leader), watchdog: None, reader, output };
        let mut watchdog = shell(WATCHDOG);
        watchdog.args(arguments).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        group.watchdog = Some(watchdog.spawn()?);
        Ok(group)
    }

    /// How the command ended by itself, as in `exited with 1`. None while it runs.
    pub fn ending(&self) -> Option<String> {
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        let status = waitid(WaitId::Pid(Pid::from_child(self.leader.as_ref()?)), options).ok()??;
        let exited = status.exit_status().map(|code| format!("exited with {code}"));
        exited.or_else(|| Some(format!("was ended by signal {}", status.terminating_signal()?)))
    }

    /// Returns the last of its output, from both streams.
    pub fn stop(&mut self) -> Vec<u8> {
        if let Some(mut leader) = self.leader.take() {
            // Signals fail only if nothing is left to stop.
            let group = Pid::from_child(&leader);
            let _ = kill_process_group(group, Signal::TERM);
            let is_gone = || !matches!(leader.try_wait(), Ok(None)) && test_kill_process_group(group).is_err();
            if !comes_about(GRACE, is_gone) {
                let _ = kill_process_group(group, Signal::KILL);
                let _ = leader.try_wait();
            }
            comes_about(WAIT_FOR_LAST_OUTPUT, || self.reader.is_finished());
        }
        if let Some(mut watchdog) = self.watchdog.take() {
            let _ = watchdog.kill().and_then(|()| watchdog.wait());
        }
        let mut output = Vec::from(self.output.lock().unwrap_or_else(PoisonError::into_inner).clone());
        // The first line may have lost its start, and with it the start of a secret.
        if output.len() == KEPT_BYTES {
            output.drain(..output.iter().position(|byte| *byte == b'\n').unwrap_or(KEPT_BYTES));
        }
        output
    }
}

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        self.stop();
    }
}

fn shell(script: &str) -> Command {
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", script]).process_group(0);
    for name in WITHHELD {
        shell.env_remove(name);
    }
    shell
}

/// Reads to the end, so that the command never blocks on a full pipe.
fn keep_last(pipe: PipeReader, kept: &Mutex<VecDeque<u8>>) {
    let mut chunk = [0; 8192];
    while let Ok(count @ 1..) = rustix::io::retry_on_intr(|| rustix::io::read(&pipe, &mut chunk)) {
        let mut kept = kept.lock().unwrap_or_else(PoisonError::into_inner);
        kept.extend(&chunk[..count]);
        let excess = kept.len().saturating_sub(KEPT_BYTES);
        kept.drain(..excess);
    }
}

fn comes_about(within: Duration, mut holds: impl FnMut() -> bool) -> bool {
    let began = Instant::now();
    while !holds() {
        if began.elapsed() > within {
            return false;
        }
        std::thread::sleep(Duration::from_millis(10));
    }
    true
}
