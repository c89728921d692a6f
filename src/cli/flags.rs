//! Groups of flags. Each means the same on every command that has it.

use std::num::{NonZeroU32, NonZeroUsize};
use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, ValueEnum};
use regex::Regex;
use troupe::HostPattern;
use troupe::model::Price;
use troupe::protocol::{BatchExtras, BatchOptions, Isolation, RecordingMode, RunSettings, Screenshots, TraceMode};
use troupe::suite::{Columns, TagExpression};

use super::settings_file::AppSettings;
use super::values::{base_url, dollars, duration, named, secret_host, variable};

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Choosing tests")]
pub struct Selection {
    /// Suite files, folders of them, or FILE:LINE for the test that has that line [default: tests]
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// Only tests whose tags fit, as in "smoke and not slow"
    #[arg(long, value_name = "EXPR")]
    pub tags: Option<TagExpression>,
    /// Only tests whose id or name matches
    #[arg(long, value_name = "RE")]
    pub grep: Option<Regex>,
    /// Columns of CSV, TSV and xlsx files that have other names than the usual, as in "title=Case,steps=Procedure"
    #[arg(long, value_name = "ROLE=NAME,...")]
    pub columns: Option<Columns>,
    /// Files of phrases, pages and regions for all suites, besides each phrases.yaml above a suite
    #[arg(long, value_name = "PATH", value_delimiter = ',')]
    pub phrases: Vec<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum RecordingsAction {
    /// Print each open step with the direct steps that it was recorded as
    Show,
    /// Remove recordings, so that the next run with a model records them anew
    Forget,
    /// Replace each recorded step in its suite file by its direct steps
    Write,
}

#[derive(Args, Clone)]
#[command(next_help_heading = "Steps")]
pub struct StepFlags {
    /// The site under test, in place of the suites' base_url
    #[arg(long, value_name = "URL", value_parser = base_url)]
    pub base_url: Option<String>,
    /// Whether troupe.toml gives that same address.
    #[arg(skip)]
    pub is_base_url_a_setting: bool,
    /// A variable for all suites, in place of their own and of troupe.toml's; may be repeated
    #[arg(long = "var", value_name = "NAME=VALUE", value_parser = variable)]
    pub vars: Vec<(String, String)>,
    /// How long a step waits for its target or its check [default: 5s]
    #[arg(long, value_name = "TIME", value_parser = duration)]
    pub step_timeout: Option<Duration>,
    /// How long a page may take to arrive [default: 30s, or the step time-out if that is longer]
    #[arg(long, value_name = "TIME", value_parser = duration)]
    pub navigation_timeout: Option<Duration>,
    /// Fail a step that finds its target only by a loose match, and give the exact wording
    #[arg(long)]
    pub strict: bool,
    /// failure, all or off [default: failure]
    #[arg(long, value_name = "WHEN", value_parser = named::<Screenshots>)]
    pub screenshots: Option<Screenshots>,
    /// Keep the page itself: on at every step, retry at a failure and at every step of a retry, or off [default: retry]
    #[arg(long, value_name = "WHEN", value_parser = named::<TraceMode>)]
    pub trace: Option<TraceMode>,
    /// auto replays, repairs and records; frozen only replays; off does neither [default: auto]
    #[arg(long, value_name = "MODE", value_parser = named::<RecordingMode>)]
    pub recordings: Option<RecordingMode>,
    /// The most actions to take: a test that needs more is an error, and a thread can be resumed
    #[arg(long, value_name = "N")]
    pub max_steps: Option<usize>,
    /// The most turns that the model gets for one step [default: 30]
    #[arg(long, value_name = "N")]
    pub max_turns: Option<u32>,
    /// The most calls to the model for the whole batch or thread
    #[arg(long, value_name = "N")]
    pub max_calls: Option<u64>,
    /// The most tokens for the whole batch or thread
    #[arg(long, value_name = "N")]
    pub max_tokens: Option<u64>,
    /// The most US dollars for the whole batch or thread
    #[arg(long, value_name = "USD", value_parser = dollars)]
    pub max_cost: Option<u64>,
}

#[derive(Args, Clone)]
#[command(next_help_heading = "Batch")]
pub struct BatchFlags {
    /// Further attempts at a test that does not pass [default: 0]
    #[arg(long, value_name = "N")]
    pub retries: Option<u32>,
    /// How long a test may take, unless it says otherwise [default: 5m]
    #[arg(long, value_name = "TIME", value_parser = duration)]
    pub timeout: Option<Duration>,
    /// Cancel what is not done this long after the batch was submitted
    #[arg(long, value_name = "TIME", value_parser = duration)]
    pub time_limit: Option<Duration>,
    /// Cancel the rest once this many tests have failed or could not be judged
    #[arg(long, value_name = "N")]
    pub max_failures: Option<NonZeroUsize>,
    /// Batches of a higher priority go first, from -100 to 100 [default: 0]
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = clap::value_parser!(i8).range(-100..=100))]
    pub priority: Option<i8>,
    /// Run each test this many times
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1000))]
    pub repeat_each: Option<u16>,
    /// Only tests whose latest verdict in this store is failed or error
    #[arg(long)]
    pub last_failed: bool,
}

#[derive(Args, Clone)]
#[command(next_help_heading = "Reports")]
pub struct ReportFlags {
    /// Write the results as JSON; - is standard output
    #[arg(long, value_name = "FILE")]
    pub json: Option<PathBuf>,
    /// Write the results as JUnit XML; - is standard output
    #[arg(long, value_name = "FILE")]
    pub junit: Option<PathBuf>,
    /// Keep --junit to what junit-10.xsd allows, as Jenkins' xUnit plugin demands
    #[arg(long)]
    pub junit_strict: bool,
    /// Write a report that opens in a browser, as DIR/index.html
    #[arg(long, value_name = "DIR")]
    pub html: Option<PathBuf>,
    /// Where the screenshots of failures go [default: .troupe/screenshots]
    #[arg(long, value_name = "DIR")]
    pub screenshot_dir: Option<PathBuf>,
    /// Exit 1 if a test passed only on a retry
    #[arg(long)]
    pub fail_on_flaky: bool,
    /// When the batch ends, post its outcome to this Slack webhook. It is a secret: prefer TROUPE_WEBHOOK
    #[arg(long, value_name = "URL")]
    pub webhook: Option<String>,
    /// What `--env` names, for the webhook's message.
    #[arg(skip)]
    pub environment: Option<String>,
}

#[derive(Args, Clone)]
#[command(next_help_heading = "App")]
pub struct AppFlags {
    /// Do not start the app that troupe.toml names
    #[arg(long)]
    pub no_app: bool,
    #[arg(skip)]
    pub settings: Option<AppSettings>,
}

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Worker")]
pub struct BrowserFlags {
    /// The Chromium or Chrome to use [default: the first found]
    #[arg(long, value_name = "PATH")]
    pub browser: Option<PathBuf>,
    /// Show the browser
    #[arg(long)]
    pub headed: bool,
    /// Browsers to spread the tests over [default: up to one for each 4 cores]
    #[arg(long, value_name = "N")]
    pub browsers: Option<NonZeroUsize>,
    /// Use the running browser at this DevTools WebSocket
    #[arg(long, value_name = "URL")]
    pub browser_url: Option<String>,
    /// Pages can reach these hosts and no others, as in shop.test,*.cdn.test
    #[arg(long, value_name = "HOSTS", value_delimiter = ',')]
    pub allowed_hosts: Vec<HostPattern>,
}

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Worker")]
pub struct HostFlags {
    #[command(flatten)]
    pub browser: BrowserFlags,
    #[command(flatten)]
    pub isolation: IsolationFlag,
    /// Have files, commands and the browser at this `troupe workspace`, with the token in TROUPE_TOKEN
    #[arg(long, value_name = "URL")]
    pub workspace: Option<String>,
    /// The Mailpit that the site sends its email to, as in http://127.0.0.1:8025
    #[arg(long, value_name = "URL")]
    pub mail: Option<String>,
    /// How long after this process dies its threads can be taken over [default: 10s]
    #[arg(long, value_name = "TIME", value_parser = duration)]
    pub lease: Option<Duration>,
    /// A secret may be typed only at the hosts that it is listed with, as in PASSWORD=shop.test,PASSWORD=id.test
    #[arg(long, value_name = "NAME=HOST", value_delimiter = ',', value_parser = secret_host)]
    pub secret_hosts: Vec<(String, HostPattern)>,
}

#[derive(Args, Clone, Copy, Default)]
pub struct IsolationFlag {
    /// Between a batch's tests: tab wipes the tab and keeps it where that is safe; context opens a new one [default: tab]
    #[arg(long, value_name = "MODE", value_parser = named::<Isolation>)]
    isolation: Option<Isolation>,
}

impl IsolationFlag {
    pub fn get(self) -> Option<Isolation> {
        self.isolation
    }
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum ToolName {
    Browser,
    Files,
    Terminal,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Calls {
    Native,
    Json,
}

#[derive(Args, Clone)]
#[command(next_help_heading = "Agent")]
pub struct AgentFlags {
    /// For open-ended steps: anthropic/NAME, openai/NAME, gemini/NAME or openai-compatible/NAME
    #[arg(long, value_name = "PROVIDER/NAME")]
    pub model: Option<String>,
    /// In place of the provider's own URL
    #[arg(long, value_name = "URL")]
    pub model_url: Option<String>,
    /// json constrains the answer with a schema, for models without tool calls [default: native]
    #[arg(long, value_name = "STYLE")]
    pub model_calls: Option<Calls>,
    /// Whether the model is sent screenshots [default: yes, unless there is a --model-url]
    #[arg(long, value_name = "BOOL")]
    pub model_vision: Option<bool>,
    /// US dollars for a million input and output tokens, as in 3,15
    #[arg(long, value_name = "IN,OUT")]
    pub model_price: Option<Price>,
    /// The room for one answer, thinking included [default: 16384 for a model that is known to think, else 4096]
    #[arg(long, value_name = "N")]
    pub model_output_tokens: Option<NonZeroU32>,
    /// How long one call may take [default: 2m]
    #[arg(long, value_name = "TIME", value_parser = duration)]
    pub model_timeout: Option<Duration>,
    /// How many tries may follow a call that met an outage or a rate limit [default: 4]
    #[arg(long, value_name = "N")]
    pub model_retries: Option<u32>,
    /// The most calls in flight from this process [default: 8]
    #[arg(long, value_name = "N")]
    pub model_concurrency: Option<NonZeroUsize>,
    /// The model's sampling temperature, if it takes one
    #[arg(long, value_name = "T")]
    pub temperature: Option<f64>,
    /// What the agent may use [default: browser, or a thread's own]
    #[arg(long, value_delimiter = ',')]
    pub tools: Option<Vec<ToolName>>,
    /// Run terminal commands without bubblewrap
    #[arg(long)]
    pub no_sandbox: bool,
    /// Markdown files with advice for the model, or folders of them
    #[arg(long, value_name = "PATH", value_delimiter = ',')]
    pub skills: Vec<PathBuf>,
    /// The most turns of history that the model sees [default: 120]
    #[arg(long, value_name = "N")]
    pub condenser_max_size: Option<usize>,
}

fn millis(given: Option<Duration>, otherwise: u64) -> u64 {
    given.map_or(otherwise, |given| given.as_millis() as u64)
}

impl StepFlags {
    /// `settings`, changed as far as flags were given.
    pub fn over(&self, mut settings: RunSettings) -> RunSettings {
        settings.base_url = self.base_url.clone().or(settings.base_url);
        settings.vars.extend(self.vars.iter().cloned());
        settings.step_timeout_ms = millis(self.step_timeout, settings.step_timeout_ms);
        settings.screenshots = self.screenshots.unwrap_or(settings.screenshots);
        settings.recordings = self.recordings.unwrap_or(settings.recordings);
        settings.max_turns = self.max_turns.unwrap_or(settings.max_turns);
        settings.budget.calls = self.max_calls.or(settings.budget.calls);
        settings.budget.tokens = self.max_tokens.or(settings.budget.tokens);
        settings.budget.micro_usd = self.max_cost.or(settings.budget.micro_usd);
        settings
    }

    pub fn extras(&self) -> BatchExtras {
        BatchExtras::default()
            .with_strict(self.strict)
            .with_navigation_timeout(self.navigation_timeout)
            .with_trace(self.trace)
    }
}

impl BatchFlags {
    pub fn options(&self, steps: &StepFlags) -> BatchOptions {
        let usual = BatchOptions::default();
        BatchOptions {
            retries: self.retries.unwrap_or(usual.retries),
            timeout_ms: millis(self.timeout, usual.timeout_ms),
            time_limit_ms: self.time_limit.map(|limit| limit.as_millis() as u64),
            max_failures: self.max_failures.map(usize::from),
            priority: self.priority.unwrap_or(usual.priority),
            max_steps: steps.max_steps,
        }
    }
}
