//! `troupe completions` and `troupe schema`: what shells and editors need to help.

use clap::CommandFactory;
use clap_complete::Shell;
use troupe::report::Exit;

use super::Outcome;
use super::output::print_line;
use crate::cli::Cli;

pub fn completions(shell: Shell) -> Outcome {
    // Not straight to standard output: the library panics if that is closed.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "troupe", &mut script);
    print_line(String::from_utf8_lossy(&script)).map(|()| Exit::Passed)
}

pub fn schema() -> Outcome {
    print_line(troupe::suite::JSON_SCHEMA.trim_end()).map(|()| Exit::Passed)
}
