//! The flags of `troupe record`.

use std::path::PathBuf;

use clap::Args;

use super::flags::BrowserFlags;

#[derive(Args, Clone)]
pub struct RecordFlags {
    /// The page to begin at: a whole URL, or a path under --base-url
    #[arg(value_name = "URL")]
    pub address: String,
    /// Add the steps to this .yaml or .feature file as a test, as they are written
    #[arg(long, value_name = "FILE")]
    pub save: Option<PathBuf>,
    /// The saved test's name [default: the file's]
    #[arg(long, value_name = "NAME")]
    pub name: Option<String>,
    /// Addresses under it are written as paths [default: the file's own, or the site of URL]
    #[arg(long, value_name = "URL", value_parser = super::values::base_url)]
    pub base_url: Option<String>,
    /// Propose no checks
    #[arg(long)]
    pub no_checks: bool,
    /// Files of phrases, pages and regions, besides each phrases.yaml above the test's file
    #[arg(long, value_name = "PATH", value_delimiter = ',')]
    pub phrases: Vec<PathBuf>,
    /// Do not show the browser, even where there is a display
    #[arg(long)]
    pub headless: bool,
    /// Let other DevTools clients on this machine drive the browser, at this port; 0 is any free one
    #[arg(long, value_name = "PORT")]
    pub devtools_port: Option<u16>,
    #[command(flatten)]
    pub browser: BrowserFlags,
}
