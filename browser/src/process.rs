//! The Chromium process: its flags, its pipes and its end.

use std::fs::{File, Permissions};
use std::io::{PipeReader, Read};
use std::num::NonZeroUsize;
use std::os::fd::OwnedFd;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;

use command_fds::{CommandFdExt, FdMapping};
use rustix::fs::{FlockOperation, flock};
use rustix::process::{Pid, Signal};
use tempfile::TempDir;
use tokio::net::unix::pipe;
use tokio::process::{Child, Command};

use crate::{BrowserError, snap};

const NO_SANDBOX: &str = "its sandbox needs user namespaces, which this machine or container denies. Allow them, or \
                          name with --browser a script that starts it with --no-sandbox";
const PROFILE_PREFIX: &str = "troupe-chromium-";
/// An empty file, made once the profile is locked.
const LOCKED_MARK: &str = "locked";

/// Of a headless browser's windows.
pub(crate) const WINDOW_SIZE: (u32, u32) = (1280, 720);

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
    // A mouse, which a machine without a screen lacks. Touch emulation overrides it for phones and tablets.
    "--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4",
    // Pages of different tests run side by side, and none is in the background.
    "--disable-background-timer-throttling",
    "--disable-backgrounding-occluded-windows",
    "--disable-renderer-backgrounding",
    "--disable-ipc-flooding-protection",
    "--allow-pre-commit-input",
    // It would bring back pages unseen.
    "--disable-back-forward-cache",
    // The first four features cost a fifth of a run's time. Streaming parses scripts that a kept tab has compiled.
    "--disable-features=BackForwardCache,RenderDocument,ProactivelySwapBrowsingInstance,PaintHolding,ScriptStreaming,\
     Translate,MediaRouter,OptimizationHints,AutofillServerCommunication,HttpsUpgrades,Prerender2",
    // Garbage is collected sooner, or a kept tab's process would hold on to many past pages. A heap may grow as usual.
    "--js-flags=--initial-old-space-size=16,--max-semi-space-size=4",
    // Each session has a tunnel of its own. Nothing else has a way out.
    "--proxy-server=socks5://127.0.0.1:0",
    // The headless shell knows the first name, and full Chromium the second.
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    // Errors only. Every line of every page's console is logged at a lower level.
    "--log-level=2",
];

/// Makes full Chromium do as the headless shell does: download a PDF, and let a frame of another site have cookies.
const PREFERENCES: &str =
    r#"{"plugins": {"always_open_pdf_externally": true}, "profile": {"cookie_controls_mode": 0}}"#;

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
    /// The browser also takes DevTools clients at this loopback port, from any user of the machine. 0 is any free one.
    pub devtools_port: Option<u16>,
    /// How many browsers the sessions are spread over. If none is given, up to one for each four cores, as they fill.
    pub browsers: Option<NonZeroUsize>,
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
    /// Its standard error, which may have what pages logged, and so goes to no file. Reading it never blocks.
    output: PipeReader,
    is_confined: bool,
}

impl Process {
    /// Chromium exits by itself when the pipes close, which covers our own death.
    pub(crate) fn spawn(
        executable: &Path,
        options: &LaunchOptions,
    ) -> std::io::Result<(Self, pipe::Sender, pipe::Receiver)> {
        let snaps_folder = snap::folder_of(executable).transpose()?;
        let (is_confined, parent) = (snaps_folder.is_some(), snaps_folder.unwrap_or_else(std::env::temp_dir));
        remove_abandoned_profiles(&parent);
        let profile = private_folder(PROFILE_PREFIX, &parent)?;
        let in_use = File::open(profile.path())?;
        flock(&in_use, FlockOperation::LockExclusive)?;
        File::create(profile.path().join(LOCKED_MARK))?;
        std::fs::create_dir(profile.path().join("Default"))?;
        std::fs::write(profile.path().join("Default/Preferences"), PREFERENCES)?;
        let (their_input, commands) = std::io::pipe()?;
        let (answers, their_output) = std::io::pipe()?;
        let mut command = Command::new(executable);
        command.args(FLAGS).arg(format!("--user-data-dir={}", profile.path().display()));
        command.args(options.devtools_port.map(|port| format!("--remote-debugging-port={port}")));
        if options.headed {
            // Room for the toolbars, around a page of the usual size.
            command.arg("--window-size=1300,880");
        } else {
            command.args(["--headless", "--disable-gpu", "--hide-scrollbars"]);
            command.arg(format!("--window-size={},{}", WINDOW_SIZE.0, WINDOW_SIZE.1));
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
        let (output, their_errors) = std::io::pipe()?;
        rustix::io::ioctl_fionbio(&output, true)?;
        let child = command.stderr(their_errors).spawn()?;
        let process = Self { child, profile, _in_use: in_use, output, is_confined };
        Ok((process, pipe::Sender::from_owned_fd(commands.into())?, pipe::Receiver::from_owned_fd(answers.into())?))
    }

    pub(crate) fn folder(&self) -> &Path {
        self.profile.path()
    }

    /// Whether it can read no file outside its folder.
    pub(crate) fn is_confined(&self) -> bool {
        self.is_confined
    }

    /// For a browser that has started, and would stop once its pipe was full.
    pub(crate) fn discard_output(&self) -> std::io::Result<()> {
        let mut output = pipe::Receiver::from_owned_fd(self.output.try_clone()?.into())?;
        tokio::spawn(async move { tokio::io::copy(&mut output, &mut tokio::io::sink()).await });
        Ok(())
    }

    /// Each of its processes inherits the pipe, which so ends with the last of them.
    fn have_all_ended(&self) -> bool {
        std::io::copy(&mut &self.output, &mut std::io::sink()).is_ok()
    }

    /// Why it exited before it had answered, as far as it said.
    pub(crate) fn why_it_exited(&self, path: PathBuf) -> BrowserError {
        let mut said = Vec::new();
        // It fails once it has read all that there is so far.
        let _ = (&self.output).read_to_end(&mut said);
        let log = String::from_utf8_lossy(&said);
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
            if !matches!(self.child.try_wait(), Ok(None)) && self.have_all_ended() {
                break;
            }
            std::thread::sleep(Duration::from_millis(2));
        }
    }
}

/// A new folder that no other user can read.
pub(crate) fn private_folder(prefix: &str, parent: &Path) -> std::io::Result<TempDir> {
    tempfile::Builder::new().prefix(prefix).permissions(Permissions::from_mode(0o700)).tempdir_in(parent)
}

fn is_unlocked(path: &Path) -> bool {
    File::open(path).is_ok_and(|file| flock(&file, FlockOperation::NonBlockingLockExclusive).is_ok())
}

/// Those of killed workers. A profile is locked before anything is put in it, and for as long as its owner lives.
fn remove_abandoned_profiles(parent: &Path) {
    for entry in std::fs::read_dir(parent).into_iter().flatten().flatten() {
        let path = entry.path();
        if entry.file_name().to_string_lossy().starts_with(PROFILE_PREFIX)
            && std::fs::read_dir(&path).is_ok_and(|mut inside| inside.next().is_some())
            && is_unlocked(&path)
        {
            let _ = std::fs::remove_dir_all(path);
        }
    }
}
