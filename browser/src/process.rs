//! The Chromium process: its flags, its pipes and its end.

use std::fs::File;
use std::num::NonZeroUsize;
use std::os::fd::OwnedFd;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;

use command_fds::{CommandFdExt, FdMapping};
use rustix::fs::{FlockOperation, flock};
use rustix::process::{Pid, Signal};
use tempfile::TempDir;
use tokio::net::unix::pipe;
use tokio::process::{Child, Command};

use crate::BrowserError;

const NO_SANDBOX: &str = "its sandbox needs user namespaces, which this machine or container denies. Allow them, or \
                          name with --browser a script that starts it with --no-sandbox";
const PROFILE_PREFIX: &str = "troupe-chromium-";
const LOG: &str = "chromium.log";

const FLAGS: &[&str] = &[
    "--remote-debugging-pipe",
    "--no-startup-window",
    "--no-first-run",
    "--no-default-browser-check",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-default-apps",
    "--disable-extensions",
    "--disable-sync",
    "--disable-breakpad",
    "--disable-quic",
    "--disable-dev-shm-usage",
    "--disable-popup-blocking",
    "--disable-hang-monitor",
    "--disable-search-engine-choice-screen",
    "--password-store=basic",
    "--use-mock-keychain",
    "--mute-audio",
    "--force-color-profile=srgb",
    "--window-size=1280,720",
    // Pages of different tests run side by side, and none is in the background.
    "--disable-background-timer-throttling",
    "--disable-backgrounding-occluded-windows",
    "--disable-renderer-backgrounding",
    "--disable-ipc-flooding-protection",
    "--allow-pre-commit-input",
    // It would bring back pages unseen.
    "--disable-back-forward-cache",
    // The first four features cost a fifth of a run's time.
    "--disable-features=BackForwardCache,RenderDocument,ProactivelySwapBrowsingInstance,PaintHolding,Translate,\
     MediaRouter,OptimizationHints,AutofillServerCommunication,HttpsUpgrades,Prerender2",
    // Each session has a tunnel of its own. Nothing else has a way out.
    "--proxy-server=socks5://127.0.0.1:0",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
];

#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct LaunchOptions {
    /// Found on this machine if none is named.
    pub executable: Option<PathBuf>,
    pub headed: bool,
    /// The DevTools WebSocket of a running browser, to use in place of starting one.
    pub url: Option<String>,
    /// Unless it is empty, pages can reach no other host, by a redirect or in any other way.
    pub allowed_hosts: Vec<crate::HostPattern>,
    /// The sessions after which a new browser takes over, since an old one keeps growing. 500 if none is given.
    pub renew_after: Option<NonZeroUsize>,
}

impl LaunchOptions {
    pub fn new(executable: Option<PathBuf>, headed: bool) -> Self {
        Self { executable, headed, ..Self::default() }
    }
}

/// Dropping it kills the browser with all its helpers, and removes its profile.
pub(crate) struct Process {
    /// Never waited for while it is held, so that its id cannot pass to another process.
    child: Child,
    profile: TempDir,
    _in_use: File,
}

impl Process {
    /// Chromium exits by itself when the pipes close, which covers our own death.
    pub(crate) fn spawn(executable: &Path, headed: bool) -> std::io::Result<(Self, pipe::Sender, pipe::Receiver)> {
        remove_abandoned_profiles();
        let profile = tempfile::Builder::new().prefix(PROFILE_PREFIX).tempdir()?;
        let in_use = File::open(profile.path())?;
        flock(&in_use, FlockOperation::LockExclusive)?;
        let (their_input, commands) = std::io::pipe()?;
        let (answers, their_output) = std::io::pipe()?;
        let mut command = Command::new(executable);
        command.args(FLAGS).arg(format!("--user-data-dir={}", profile.path().display()));
        if !headed {
            command.args(["--headless", "--disable-gpu", "--hide-scrollbars"]);
        }
        if rustix::process::geteuid().is_root() {
            command.arg("--no-sandbox");
        }
        // It runs what sites send it, and so is given none of our secrets and keys.
        for (name, _) in std::env::vars_os() {
            let is_ours = |name: &str| ["TROUPE_", "AWS_"].iter().any(|start| name.starts_with(start));
            if name.to_str().is_some_and(|name| is_ours(name) || name.ends_with("_API_KEY")) {
                command.env_remove(name);
            }
        }
        let descriptors = [(3, OwnedFd::from(their_input)), (4, their_output.into())];
        let descriptors = descriptors.map(|(child_fd, parent_fd)| FdMapping { parent_fd, child_fd });
        command.fd_mappings(descriptors.into()).map_err(std::io::Error::other)?;
        // A group of its own keeps Ctrl-C from it, which would look like a crash.
        command.process_group(0).stdin(Stdio::null()).stdout(Stdio::null());
        // Each of its processes inherits this lock, which so tells when the last has ended.
        let log = File::create(profile.path().join(LOG))?;
        flock(&log, FlockOperation::LockExclusive)?;
        let child = command.stderr(log).spawn()?;
        let process = Self { child, profile, _in_use: in_use };
        Ok((process, pipe::Sender::from_owned_fd(commands.into())?, pipe::Receiver::from_owned_fd(answers.into())?))
    }

    pub(crate) fn folder(&self) -> &Path {
        self.profile.path()
    }

    /// Why it exited before it had answered, as far as it said.
    pub(crate) fn why_it_exited(&self, path: PathBuf) -> BrowserError {
        let log = std::fs::read_to_string(self.profile.path().join(LOG)).unwrap_or_default();
        if log.contains("No usable sandbox") {
            return BrowserError::Unreachable {
                what: format!("the browser {}", path.display()),
                cause: NO_SANDBOX.into(),
            };
        }
        let lines: Vec<&str> = log.lines().collect();
        let last_words = lines[lines.len().saturating_sub(3)..].join("; ");
        BrowserError::Launch { path, cause: format!("it exited, saying {last_words:?}") }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let Some(group) = self.child.id().and_then(|id| Pid::from_raw(id as i32)) else { return };
        let _ = rustix::process::kill_process_group(group, Signal::KILL);
        // A dying process can still write to the profile, and must not be seen after we have exited.
        // Its group is no guide, for that lasts until init has reaped them.
        for _ in 0..500 {
            if !matches!(self.child.try_wait(), Ok(None)) && is_unlocked(&self.profile.path().join(LOG)) {
                break;
            }
            std::thread::sleep(Duration::from_millis(2));
        }
    }
}

fn is_unlocked(path: &Path) -> bool {
    File::open(path).is_ok_and(|file| flock(&file, FlockOperation::NonBlockingLockExclusive).is_ok())
}

/// Those of killed workers. A profile is locked before its log is made, and for as long as its owner lives.
fn remove_abandoned_profiles() {
    for entry in std::fs::read_dir(std::env::temp_dir()).into_iter().flatten().flatten() {
        let path = entry.path();
        if entry.file_name().to_string_lossy().starts_with(PROFILE_PREFIX)
            && path.join(LOG).exists()
            && is_unlocked(&path)
        {
            let _ = std::fs::remove_dir_all(path);
        }
    }
}
