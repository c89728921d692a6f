//! Runs the binary in a folder of its own, and reads what it printed, wrote and left running.

use std::fmt;
use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;
use tempfile::TempDir;
use tokio::net::TcpSocket;
use troupe::CreateOptions;
use troupe_fixture::PASSWORD;
use troupe_protocol::{BatchResults, Failure, TestResult, ThreadId};

/// Only a hang takes this long.
const PATIENCE: Duration = Duration::from_secs(300);

/// The step time-out of a [`Project`], for runs in which no step waits in vain. A busy machine does not reach it.
pub const TIME_TO_PASS: &str = "30s";
/// The step time-out of a run in which some step waits it out, while the others must still pass on a busy machine.
pub const TIME_TO_FAIL: &str = "8s";

#[track_caller]
pub fn wait_until(what: &str, mut holds: impl FnMut() -> bool) {
    assert!(eventually(&mut holds), "gave up waiting until {what}");
}

fn eventually(mut holds: impl FnMut() -> bool) -> bool {
    let start = Instant::now();
    while !holds() {
        if start.elapsed() > PATIENCE {
            return false;
        }
        std::thread::sleep(Duration::from_millis(20));
    }
    true
}

/// The words that `text` lacks, in any letter case.
pub fn lacking<'a>(text: &str, words: &[&'a str]) -> Vec<&'a str> {
    let text = text.to_lowercase();
    words.iter().copied().filter(|word| !text.contains(&word.to_lowercase())).collect()
}

#[track_caller]
pub fn assert_mentions(text: &str, words: &[&str]) {
    let lacking = lacking(text, words);
    assert!(lacking.is_empty(), "{lacking:?} not in:\n{text}");
}

/// Why the test's first attempt did not pass.
#[track_caller]
pub fn failure(test: &TestResult) -> &Failure {
    test.attempts.first().and_then(|first| first.failure.as_ref()).unwrap_or_else(|| panic!("no failure in {test:#?}"))
}

/// The paths of the headless shell and of full Chromium. Where there is no shell, both are the second.
pub fn both_binaries() -> [String; 2] {
    [false, true].map(|headed| troupe_browser::find_executable(None, headed).unwrap().display().to_string())
}

/// A loopback port that refuses connections, and that nothing else can take meanwhile.
pub struct ClosedPort(TcpSocket);

impl ClosedPort {
    pub fn reserve() -> Self {
        let socket = TcpSocket::new_v4().unwrap();
        socket.bind(([127, 0, 0, 1], 0).into()).unwrap();
        Self(socket)
    }

    pub fn address(&self) -> String {
        self.0.local_addr().unwrap().to_string()
    }
}

/// Serves HTTP on loopback until the process ends, and returns its address. `answer` is given each request's head, and
/// makes the whole response.
pub fn serve_raw(answer: impl Fn(&str) -> String + Clone + Send + 'static) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap().to_string();
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let answer = answer.clone();
            // A browser opens connections on which it sends nothing.
            std::thread::spawn(move || {
                let lines = BufReader::new(&stream).lines().map_while(Result::ok);
                let head = lines.take_while(|line| !line.is_empty()).collect::<Vec<_>>().join("\n");
                let _ = stream.write_all(answer(&head).as_bytes());
            });
        }
    });
    address
}

/// For a conversation whose steps have [`TIME_TO_PASS`].
pub fn patient_options(base_url: String) -> CreateOptions {
    let mut options = CreateOptions::default().base_url(base_url);
    options.settings.step_timeout_ms = humantime::parse_duration(TIME_TO_PASS).unwrap().as_millis() as u64;
    options
}

/// A user's folder. Commands in it inherit no `TROUPE_*` variable, and have the site's password as a secret. Their
/// steps have [`TIME_TO_PASS`], unless a flag says otherwise.
pub struct Project {
    folder: TempDir,
    /// Their TMPDIR, which holds Chromium's profile and so marks the browsers that they started.
    temporary: TempDir,
    store: Option<String>,
}

impl Project {
    pub fn new() -> Self {
        Self { folder: TempDir::new().unwrap(), temporary: TempDir::new().unwrap(), store: None }
    }

    pub fn with_store(url: String) -> Self {
        let mut project = Self::new();
        project.store = Some(url);
        project
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    pub fn temporary(&self) -> &Path {
        self.temporary.path()
    }

    pub fn temporary_files(&self) -> Vec<String> {
        fs::read_dir(self.temporary()).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder().join(name)
    }

    pub fn write(&self, name: &str, text: impl ToString) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text.to_string()).unwrap();
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    /// Writes a shell script that can be run, and returns its path.
    pub fn script(&self, name: &str, commands: &str) -> String {
        self.write(name, format!("#!/bin/sh\n{commands}\n"));
        fs::set_permissions(self.path(name), fs::Permissions::from_mode(0o755)).unwrap();
        self.path(name).display().to_string()
    }

    /// The path of a script that starts Chromium with one more flag. It comes last, so it replaces one of Troupe's.
    pub fn browser_with(&self, flag: &str) -> String {
        let real = troupe_browser::find_executable(None, false).unwrap();
        self.script("browser", &format!("exec '{}' \"$@\" {flag}", real.display()))
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_troupe"));
        for (name, _) in std::env::vars_os() {
            if name.as_encoded_bytes().starts_with(b"TROUPE_") || name == "GITHUB_ACTIONS" {
                command.env_remove(name);
            }
        }
        command.args(arguments).current_dir(self.folder()).env("TMPDIR", self.temporary.path());
        command.env("TROUPE_SECRET_PASSWORD", PASSWORD).env("TROUPE_STEP_TIMEOUT", TIME_TO_PASS);
        command.envs(self.store.iter().map(|url| ("TROUPE_STORE", url)));
        command
    }

    pub fn spawn(&self, arguments: &[&str]) -> Running {
        Running::start(&mut self.command(arguments))
    }

    #[track_caller]
    pub fn troupe(&self, arguments: &[&str]) -> Finished {
        self.spawn(arguments).finish()
    }

    /// Runs `suite`, with its results on standard output.
    #[track_caller]
    pub fn run(&self, suite: &Value, flags: &[&str]) -> Finished {
        self.write("suite.json", format!("{suite:#}"));
        self.troupe(&[&["run", "suite.json", "--json", "-"], flags].concat())
    }

    /// The results that a command wrote to `name`.
    #[track_caller]
    pub fn results(&self, name: &str) -> BatchResults {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    #[track_caller]
    pub fn events(&self, thread: &ThreadId) -> Vec<Value> {
        let printed = self.troupe(&["events", thread.as_str()]).exits(0);
        printed.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// The processes of the browsers that this project's commands started.
    pub fn browsers(&self) -> Vec<Pid> {
        let mark = self.temporary.path().to_str().unwrap();
        let marked = command_lines().into_iter().filter(|(_, line)| line.contains(mark));
        marked.filter_map(|(pid, _)| Pid::from_raw(pid.parse().ok()?)).collect()
    }

    pub fn kill_browsers(&self) {
        for pid in self.browsers() {
            // It may have ended along with its parent.
            let _ = kill_process(pid, Signal::KILL);
        }
    }

    #[track_caller]
    pub fn assert_no_browser_is_left(&self) {
        wait_until("no browser is left", || self.browsers().is_empty());
    }
}

impl Drop for Project {
    fn drop(&mut self) {
        self.kill_browsers();
    }
}

/// Each process's id and command line.
#[cfg(target_os = "linux")]
fn command_lines() -> Vec<(String, String)> {
    let read = |entry: fs::DirEntry| {
        let line = fs::read(entry.path().join("cmdline")).ok()?;
        Some((entry.file_name().into_string().ok()?, String::from_utf8_lossy(&line).into_owned()))
    };
    fs::read_dir("/proc").unwrap().flatten().filter_map(read).collect()
}

/// Each process's id and command line.
#[cfg(not(target_os = "linux"))]
fn command_lines() -> Vec<(String, String)> {
    let listing = Command::new("ps").args(["-axww", "-o", "pid=,command="]).output().unwrap().stdout;
    let split = |line: &str| line.trim_start().split_once(' ').map(|(pid, rest)| (pid.to_owned(), rest.to_owned()));
    String::from_utf8_lossy(&listing).lines().filter_map(split).collect()
}

/// A process that is killed when dropped. Its output goes to files, which unlike pipes never fill up.
pub struct Running {
    child: Child,
    output: TempDir,
}

impl Running {
    pub fn start(command: &mut Command) -> Self {
        let output = TempDir::new().unwrap();
        let file = |name| File::create(output.path().join(name)).unwrap();
        let child = command.stdin(Stdio::null()).stdout(file("stdout")).stderr(file("stderr")).spawn().unwrap();
        Self { child, output }
    }

    pub fn pid(&self) -> Pid {
        Pid::from_child(&self.child)
    }

    /// Waits for `holds`, and shows what the process printed if it ends or hangs first.
    #[track_caller]
    pub fn reaches(&mut self, what: &str, mut holds: impl FnMut() -> bool) {
        let mut held = false;
        eventually(|| {
            held = holds();
            held || self.child.try_wait().unwrap().is_some()
        });
        // What has held may be over by now, and what has not may have come about just before the process ended.
        assert!(held || holds(), "it never came about that {what}\n{}", self.so_far());
    }

    #[track_caller]
    pub fn finish(mut self) -> Finished {
        let ended = eventually(|| self.child.try_wait().unwrap().is_some());
        assert!(ended, "troupe hangs\n{}", self.so_far());
        self.so_far()
    }

    pub fn so_far(&mut self) -> Finished {
        let code = self.child.try_wait().unwrap().and_then(|status| status.code());
        let read = |name| String::from_utf8_lossy(&fs::read(self.output.path().join(name)).unwrap()).into_owned();
        Finished { code, stdout: read("stdout"), stderr: read("stderr") }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

pub struct Finished {
    /// None where a signal ended it.
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Finished {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{self}");
        self
    }

    /// Both streams.
    pub fn output(&self) -> String {
        format!("{}\n{}", self.stdout, self.stderr)
    }

    #[track_caller]
    pub fn mentions(self, words: &[&str]) -> Self {
        assert_mentions(&self.output(), words);
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}\n{self}"))
    }

    #[track_caller]
    pub fn results(&self) -> BatchResults {
        serde_json::from_value(self.json()).unwrap_or_else(|error| panic!("{error}\n{self}"))
    }
}

impl fmt::Display for Finished {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "exit code {:?}\n--- stdout\n{}\n--- stderr\n{}", self.code, self.stdout, self.stderr)
    }
}

impl Project {
    /// Has `sh` run `script`, in which `"$@"` is the command with these arguments.
    pub fn in_shell(&self, script: &str, arguments: &[&str]) -> Command {
        let (troupe, mut shell) = (self.command(arguments), Command::new("sh"));
        for (name, value) in troupe.get_envs() {
            match value {
                Some(value) => shell.env(name, value),
                None => shell.env_remove(name),
            };
        }
        shell.args(["-c", script, "sh"]).arg(troupe.get_program()).args(arguments).current_dir(self.folder());
        shell
    }
}
