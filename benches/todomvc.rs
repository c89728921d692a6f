//! `examples/todomvc.yaml`, unchanged, on implementations from npm's `todomvc` package, 20 times each with no retry.
//!
//! `cargo bench --bench todomvc -- [TIMES] [IMPLEMENTATION...]`

mod support;

use std::process::ExitCode;

use support::outside::{first_failure, run_suite};
use support::{arguments, install};
use troupe_fixture::Site;
use troupe_protocol::Verdict;

const USUAL: [&str; 6] = ["react", "vue", "angularjs", "backbone", "knockoutjs", "vanillajs"];

fn main() -> ExitCode {
    let Some(words) = arguments::words() else { return ExitCode::SUCCESS };
    let (numbers, mut names): (Vec<&str>, Vec<&str>) =
        words.iter().map(String::as_str).partition(|word| word.parse::<u32>().is_ok());
    if names.is_empty() {
        names.extend(USUAL);
    }
    let site = Site::start();
    site.mount(&install::todomvc_pages());
    let mut all_passed = true;
    for name in names {
        let base_url = format!("{}/{name}/", site.url());
        let flags = ["--base-url", &base_url, "--repeat-each", numbers.first().unwrap_or(&"20")];
        let tests = run_suite("todomvc.yaml", include_str!("../examples/todomvc.yaml"), &flags);
        let passed = tests.iter().filter(|test| test.verdict == Some(Verdict::Passed)).count();
        println!(
            "{name:<20} {passed} of {} passed  {}",
            tests.len(),
            tests.iter().find_map(first_failure).unwrap_or_default()
        );
        all_passed &= passed == tests.len();
    }
    if all_passed { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
