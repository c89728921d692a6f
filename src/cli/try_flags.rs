//! The flags of `troupe try` and `troupe run --debug`.

use std::path::PathBuf;

use clap::Args;
use troupe::suite::Columns;

use super::flags::{AgentFlags, AppFlags, HostFlags, StepFlags};

#[derive(Args, Clone)]
pub struct TryFlags {
    /// Run the test that has this line, after its suite's setup, and stop before that line
    #[arg(value_name = "FILE:LINE")]
    pub place: Option<String>,
    /// At the end, add the steps that worked to this .yaml or .feature file as a test
    #[arg(long, value_name = "FILE")]
    pub save: Option<PathBuf>,
    /// The saved test's name [default: the file's]
    #[arg(long, value_name = "NAME")]
    pub name: Option<String>,
    /// Do not show the browser, even where there is a display
    #[arg(long)]
    pub headless: bool,
    /// Columns of CSV, TSV and xlsx files that have other names than the usual, as in "title=Case,steps=Procedure"
    #[arg(long, value_name = "ROLE=NAME,...")]
    pub columns: Option<Columns>,
    /// Files of phrases, pages and regions, besides each phrases.yaml above the test's file
    #[arg(long, value_name = "PATH", value_delimiter = ',')]
    pub phrases: Vec<PathBuf>,
    #[command(flatten)]
    pub app: AppFlags,
    #[command(flatten)]
    pub steps: StepFlags,
    #[command(flatten)]
    pub host: HostFlags,
    #[command(flatten)]
    pub agent: AgentFlags,
}

#[derive(Args, Clone, Copy)]
pub struct DebugFlags {
    /// Run one test at a time, and hand the page of the first failure to the prompt of `troupe try`
    #[arg(long)]
    pub debug: bool,
    /// With --debug, do not show the browser, even where there is a display
    #[arg(long)]
    pub headless: bool,
}
