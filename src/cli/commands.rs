//! The commands, and which flags each takes.

use std::net::SocketAddr;
use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};
use troupe::ThreadId;
use troupe::protocol::BatchId;

use super::try_flags::{DebugFlags, TryFlags};
use super::{
    AgentFlags, AppFlags, BatchFlags, BrowserFlags, HostFlags, IsolationFlag, RecordingsAction, ReportFlags, Selection,
    StepFlags,
};

/// Runs suites of browser tests written in plain language.
#[derive(Parser)]
#[command(name = "troupe", version, after_help = AFTER_HELP)]
pub struct Cli {
    /// sqlite:PATH, redis://, rediss://, redis+sentinel:// or postgres:// [default: sqlite:.troupe/troupe.db]
    #[arg(long, global = true, value_name = "URL")]
    pub store: Option<String>,
    /// Keep screenshots and files in s3://BUCKET/PREFIX or a folder [default: in the store]
    #[arg(long, global = true, value_name = "PLACE")]
    pub blobs: Option<String>,
    /// Go through this `troupe serve` in place of a store, with the token in TROUPE_TOKEN
    #[arg(long, global = true, value_name = "URL", value_parser = super::values::server_url)]
    pub server: Option<url::Url>,
    /// Use the settings and variables of [env.NAME] in troupe.toml
    #[arg(long, global = true, value_name = "NAME")]
    pub env: Option<String>,
    /// How the log on standard error is written [default: text]
    #[arg(long, global = true, value_name = "FORMAT")]
    pub log_format: Option<LogFormat>,
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum LogFormat {
    Text,
    Json,
}

const AFTER_HELP: &str =
    "A flag such as --base-url beats the variable TROUPE_BASE_URL, which beats base_url in troupe.toml.

Exit codes: 0 all passed; 1 a test failed; 2 bad input; 3 a test could not be judged; 130 interrupted.";

#[derive(Args, Clone, Copy)]
pub struct WorkerCount {
    /// Tests to run at once in this process [default: 3 for each core, at most 64, and fewer if memory is short]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=512))]
    workers: Option<u16>,
}

impl WorkerCount {
    pub fn get(self) -> usize {
        self.workers.map_or_else(crate::machine::usual_workers, usize::from)
    }
}

#[derive(Args, Clone)]
pub struct ServeFlags {
    /// Any address but a loopback one needs TROUPE_TOKEN
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:7700")]
    pub listen: SocketAddr,
    /// Tests to run at once in this process, which may be 0 [default: 3 for each core, at most 64, and fewer if memory is short]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(0..=512))]
    workers: Option<u16>,
    /// Each hour, remove finished batches and idle threads older than this, as in 30d [default: keep all]
    #[arg(long, value_name = "TIME", value_parser = super::values::age)]
    pub retention: Option<std::time::Duration>,
    #[command(flatten)]
    pub host: HostFlags,
    #[command(flatten)]
    pub agent: AgentFlags,
}

impl ServeFlags {
    pub fn workers(&self) -> usize {
        WorkerCount { workers: self.workers }.get()
    }
}

#[derive(Args, Clone)]
pub struct RunFlags {
    /// With no model, skip the tests that need one and run the others
    #[arg(long)]
    pub skip_missing: bool,
    #[command(flatten)]
    pub debugging: DebugFlags,
    #[command(flatten)]
    pub workers: WorkerCount,
    #[command(flatten)]
    pub app: AppFlags,
    #[command(flatten)]
    pub batch: BatchFlags,
    #[command(flatten)]
    pub steps: StepFlags,
    #[command(flatten)]
    pub reports: ReportFlags,
    #[command(flatten)]
    pub host: HostFlags,
    #[command(flatten)]
    pub agent: AgentFlags,
}

#[derive(Args, Clone)]
pub struct AuditFlags {
    /// Write the findings as JSON; - is standard output
    #[arg(long, value_name = "FILE")]
    pub json: Option<PathBuf>,
    /// Tests to run at once in this process, beside the store's other workers; may be 0 [default: as for run]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(0..=512))]
    workers: Option<u16>,
    /// How long a test may take, unless it says otherwise [default: 5m]
    #[arg(long, value_name = "TIME", value_parser = super::values::duration)]
    pub timeout: Option<std::time::Duration>,
    /// Batches of a higher priority go first, from -100 to 100 [default: 0]
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = clap::value_parser!(i8).range(-100..=100))]
    pub priority: Option<i8>,
    /// With no model, skip the tests that need one and run the others
    #[arg(long)]
    pub skip_missing: bool,
    #[command(flatten)]
    pub app: AppFlags,
    #[command(flatten)]
    pub steps: StepFlags,
    #[command(flatten)]
    pub host: HostFlags,
    #[command(flatten)]
    pub agent: AgentFlags,
}

impl AuditFlags {
    pub fn workers(&self) -> usize {
        WorkerCount { workers: self.workers }.get()
    }
}

#[derive(Args, Clone)]
pub struct ThreadFlags {
    /// A step to take, direct or open-ended; may be repeated
    #[arg(long, value_name = "TEXT")]
    pub message: Vec<String>,
    /// Let the thread use tools that it did not have
    #[arg(long)]
    pub allow_new_tools: bool,
    #[command(flatten)]
    pub steps: StepFlags,
    #[command(flatten)]
    pub host: HostFlags,
    #[command(flatten)]
    pub agent: AgentFlags,
}

#[derive(Subcommand)]
pub enum Command {
    /// Run suites in this process and report on them
    Run {
        /// Finish this interrupted batch, with the tests and settings that it was submitted with
        #[arg(long, value_name = "BATCH", conflicts_with = "paths")]
        resume: Option<BatchId>,
        /// Stay, and run each test again when it or its phrases change
        #[arg(long, conflicts_with_all = ["resume", "debug"])]
        watch: bool,
        #[command(flatten)]
        flags: RunFlags,
        #[command(flatten)]
        selection: Selection,
    },
    /// Try steps on a live page, from a prompt or standard input, and save those that work as a test
    Try(TryFlags),
    /// Use the app in a browser, and get the steps of a test
    Record(super::record_flags::RecordFlags),
    /// Show whether tests can fail: run each again with one step sabotaged at a time. This sends its other writes again
    Audit {
        #[command(flatten)]
        flags: AuditFlags,
        #[command(flatten)]
        selection: Selection,
    },
    /// Show what would run, and which steps need a model
    List {
        /// Write the list as JSON; - is standard output
        #[arg(long, value_name = "FILE")]
        json: Option<PathBuf>,
        /// Print the steps that need a model as a phrases.yaml to fill in, the most frequent first
        #[arg(long, conflicts_with = "json")]
        missing: bool,
        #[command(flatten)]
        selection: Selection,
        #[command(flatten)]
        steps: StepFlags,
    },
    /// Show or forget what a model recorded, or write it into the suite. A PATH may be FILE:LINE, for one test or step
    Recordings {
        action: RecordingsAction,
        #[command(flatten)]
        selection: Selection,
    },
    /// Accept the new or changed pictures that failed tests as their baselines
    Approve {
        /// Only the pictures of these names, suites, folders or files [default: all]
        #[arg(value_name = "NAME_OR_PATH")]
        pictures: Vec<String>,
    },
    /// Queue suites for workers, and print the batch's id
    Submit {
        /// Then wait for the batch and report on it
        #[arg(long)]
        wait: bool,
        #[command(flatten)]
        selection: Selection,
        #[command(flatten)]
        batch: BatchFlags,
        #[command(flatten)]
        isolation: IsolationFlag,
        #[command(flatten)]
        steps: StepFlags,
        #[command(flatten)]
        reports: ReportFlags,
    },
    /// Wait for a batch and report on it
    Wait {
        batch: BatchId,
        #[command(flatten)]
        reports: ReportFlags,
    },
    /// Say how far a batch has come
    Status {
        batch: BatchId,
        /// Write the counts as JSON; - is standard output
        #[arg(long, value_name = "FILE", num_args = 0..=1, default_missing_value = "-")]
        json: Option<PathBuf>,
    },
    /// Cancel a batch's tests that have no verdict
    Cancel { batch: BatchId },
    /// Report on a batch as it stands, without waiting
    Report {
        batch: BatchId,
        #[command(flatten)]
        reports: ReportFlags,
    },
    /// Serve the HTTP API, and run queued tests, until stopped
    Serve(ServeFlags),
    /// Run queued tests until stopped
    Worker {
        /// Serve Prometheus metrics at /metrics on this address
        #[arg(long, value_name = "ADDR")]
        metrics_listen: Option<SocketAddr>,
        #[command(flatten)]
        workers: WorkerCount,
        #[command(flatten)]
        host: HostFlags,
        #[command(flatten)]
        agent: AgentFlags,
    },
    /// Take steps in a new thread, and print its id
    #[command(mut_arg("message", |message| message.required(true)))]
    Start {
        /// A name for the thread
        #[arg(long, value_name = "ID")]
        thread: Option<ThreadId>,
        #[command(flatten)]
        flags: ThreadFlags,
    },
    /// Go on with a paused or interrupted thread, or send a finished one further steps
    Resume {
        thread: ThreadId,
        #[command(flatten)]
        flags: ThreadFlags,
    },
    /// Go on from one of a thread's events in a new thread, and print its id
    Fork {
        #[arg(value_name = "THREAD")]
        original: ThreadId,
        /// The last event to keep
        #[arg(long, value_name = "SEQ")]
        at: u64,
        /// A name for the new thread
        #[arg(long, value_name = "ID")]
        thread: Option<ThreadId>,
        #[command(flatten)]
        flags: ThreadFlags,
    },
    /// Pause a thread, wherever it runs. No worker takes it until `troupe resume`
    Pause { thread: ThreadId },
    /// Stop a thread for good, wherever it runs
    Stop { thread: ThreadId },
    /// Print a thread's events as JSON Lines
    Events { thread: ThreadId },
    /// Show a thread's state
    Show {
        thread: ThreadId,
        /// As it was after this event
        #[arg(long, value_name = "SEQ")]
        at: Option<u64>,
        /// Write the state as JSON; - is standard output
        #[arg(long, value_name = "FILE", num_args = 0..=1, default_missing_value = "-")]
        json: Option<PathBuf>,
    },
    /// Write a thread and its blobs as one JSON file
    Export {
        thread: ThreadId,
        /// - is standard output
        #[arg(default_value = "-")]
        file: PathBuf,
        /// Include saved cookies and storage, without which it cannot resume signed in
        #[arg(long)]
        with_credentials: bool,
    },
    /// Store an exported thread, and print its id
    Import {
        /// - is standard input
        file: PathBuf,
        /// Another name for it
        #[arg(long, value_name = "ID")]
        thread: Option<ThreadId>,
    },
    /// Remove finished batches and idle threads that are older than the retention
    Gc {
        /// As in 12h or 30d
        #[arg(long, value_name = "TIME", default_value = "30d", value_parser = super::values::age)]
        retention: std::time::Duration,
    },
    /// Run an example suite against a built-in shop
    Demo {
        /// Only serve the shop, on this address, until stopped
        #[arg(long, value_name = "ADDR", num_args = 0..=1, default_missing_value = "127.0.0.1:3000")]
        serve: Option<SocketAddr>,
        #[command(flatten)]
        flags: RunFlags,
    },
    /// Serve files, commands and a browser to workers that have the token in TROUPE_TOKEN, until stopped
    Workspace {
        #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:7800")]
        listen: SocketAddr,
        /// Run commands without bubblewrap, with all the rights of this process's user
        #[arg(long)]
        no_sandbox: bool,
        #[command(flatten)]
        browser: BrowserFlags,
    },
    /// Let a coding agent write and run tests, by the Model Context Protocol on standard input and output
    Mcp(super::McpFlags),
    /// Write a first suite and a troupe.toml
    Init {
        /// Also set these coding agents up for `troupe mcp`, with a guide to the language [default: claude]
        #[arg(long, value_name = "CLIENTS", num_args = 0..=1, value_delimiter = ',', default_missing_value = "claude")]
        mcp: Vec<super::McpClient>,
    },
    /// Print the completions for a shell
    Completions { shell: clap_complete::Shell },
    /// Print the JSON Schema of a suite file, for editors
    Schema,
    /// Check the browser, the store and the model's settings
    Doctor {
        /// Make one small call to the model, which its provider charges for
        #[arg(long)]
        call_model: bool,
        #[command(flatten)]
        host: HostFlags,
        #[command(flatten)]
        agent: AgentFlags,
    },
}
