//! Troupe beside its peers, and at ten times the usual size: `cargo bench --bench speed -- [--alone] [--rounds N] [PART...]`.
//!
//! `PLAYWRIGHT_WORKERS=N` takes the place of the trial of Playwright's settings.

mod apps;
mod conversations;
mod fleet;
mod gitea;
mod journeys;
mod large;
mod model;
mod peers;
mod playwright;
mod processes;
mod queue;
mod rounds;
#[path = "../support/mod.rs"]
mod support;
#[path = "../../tests/product/pages/widgets/site.rs"]
mod widget_site;

use std::process::ExitCode;

use playwright::Isolation::{NewContexts, ReusedContext};
use rounds::Rounds;

/// As in the `troupe` command.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

type Part = (&'static str, fn(Rounds));

const PARTS: [Part; 21] = [
    ("journeys", |rounds| journeys::time(rounds, 40, &[NewContexts, ReusedContext])),
    ("screenshots", |rounds| journeys::screenshots(rounds, 40)),
    ("trace", |rounds| journeys::trace(rounds, 40)),
    ("trace-off", |rounds| journeys::trace_off(rounds, 40)),
    ("memory", |rounds| journeys::memory(rounds, 40)),
    ("one", journeys::one),
    ("todo", apps::todo),
    ("gitea", gitea::journeys),
    ("widgets", apps::widgets),
    ("steps", conversations::steps),
    ("restore", conversations::restore),
    ("claims", queue::empty_tests),
    ("journeys-400", |rounds| journeys::time(rounds, 400, &[NewContexts])),
    ("journeys-400-reuse", |rounds| journeys::time(rounds, 400, &[ReusedContext])),
    ("screenshots-400", |rounds| journeys::screenshots(rounds, 400)),
    ("queue", |_| queue::depth()),
    ("length", |_| conversations::length()),
    ("large", large::growth),
    ("capacity", |_| fleet::capacity()),
    ("idle", |_| fleet::idle()),
    ("endurance", |_| fleet::endurance()),
];

fn main() -> ExitCode {
    let Some(mut words) = support::arguments::words() else { return ExitCode::SUCCESS };
    words.retain(|word| word != rounds::ALONE);
    let rounds = match words.first().map(String::as_str) {
        Some("--rounds") => words.drain(..words.len().min(2)).nth(1).and_then(|count| count.parse().ok()),
        _ => Some(3),
    };
    let is_known = |word: &String| PARTS.iter().any(|(name, _)| name == word);
    let Some(rounds) = rounds.filter(|rounds| *rounds > 0 && words.iter().all(is_known)) else {
        eprintln!("usage: [--alone] [--rounds N] [PART...], where a part is one of {:?}", PARTS.map(|(name, _)| name));
        return ExitCode::from(2);
    };
    for (name, run) in PARTS.iter().filter(|(name, _)| words.is_empty() || words.iter().any(|word| word == name)) {
        println!("\n## {name}");
        run(Rounds(rounds));
    }
    ExitCode::SUCCESS
}

fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// On a runtime like the `troupe` command's.
fn block_on<T>(work: impl Future<Output = T>) -> T {
    actix::System::with_tokio_rt(|| tokio::runtime::Runtime::new().expect("threads")).block_on(work)
}
