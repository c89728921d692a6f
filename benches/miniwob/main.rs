//! Direct steps, made from each task's own instruction, on MiniWoB++ (PyPI `miniwob`), judged by the page's reward.
//!
//! `cargo bench --bench miniwob -- [SEEDS] [TASK...]`

#[path = "../support/mod.rs"]
mod support;
mod tasks;

use std::path::PathBuf;
use std::process::{Command, ExitCode};

use serde_json::{Value, json};
use support::arguments;
use support::install::{installed, must};
use support::outside::{first_failure, run_suite};
use troupe_fixture::Site;

/// How many kinds of task must be solved on every seed for the run to succeed.
const ENOUGH: usize = 30;

/// Only the package's pages are used, so its dependencies are left out.
fn pages() -> PathBuf {
    let pip = "-m pip install --quiet --no-deps --upgrade --target packages --requirement requirements.txt";
    let folder = installed("miniwob", "requirements.txt", |folder| {
        must(Command::new("python3").args(pip.split(' ')).current_dir(folder));
    });
    folder.join("packages/miniwob/html")
}

/// What a page has reported, by a request for `/WHAT/TASK-SEED/TEXT`.
fn reported(site: &Site, what: &str, episode: &str) -> Option<String> {
    let start = format!("GET /{what}/{episode}/");
    let encoded = site.requests().into_iter().find_map(|request| Some(request.strip_prefix(&start)?.to_owned()))?;
    Some(percent_encoding::percent_decode_str(&encoded).decode_utf8_lossy().into_owned())
}

fn main() -> ExitCode {
    let Some(words) = arguments::words() else { return ExitCode::SUCCESS };
    let seeds: u32 = words.iter().find_map(|word| word.parse().ok()).unwrap_or(10);
    let named: Vec<&String> = words.iter().filter(|word| word.parse::<u32>().is_err()).collect();
    let (site, folder) = (Site::start(), pages());
    site.mount(&folder);
    site.page("/episode.js", include_str!("episode.js"));
    let run = |tests: Vec<Value>| {
        let suite = json!({"base_url": site.url(), "tests": tests}).to_string();
        run_suite("suite.json", &suite, &["--screenshots", "off", "--step-timeout", "3s"])
    };

    let chosen: Vec<_> = tasks::all()
        .into_iter()
        .filter(|task| named.is_empty() || named.iter().any(|name| *name == task.name))
        .collect();
    let mut solved = 0;
    for task in &chosen {
        let page =
            std::fs::read_to_string(folder.join(format!("miniwob/{}.html", task.name))).expect("the task's page");
        let episodes: Vec<String> = (1..=seeds).map(|seed| format!("{}-{seed}", task.name)).collect();
        for episode in &episodes {
            site.page(&format!("/miniwob/{episode}"), &format!("{page}<script src=/episode.js></script>"));
        }
        let visit = |episode: &String| format!("Go to /miniwob/{episode}");
        run(vec![json!({"steps": episodes.iter().map(visit).collect::<Vec<_>>()})]);
        let instruction = |episode: &String| reported(&site, "instruction", episode).unwrap_or_default();
        let test = |episode| json!({"steps": ([vec![visit(episode)], task.steps(&instruction(episode))].concat())});
        let results = run(episodes.iter().map(test).collect());

        let reward = |episode: &String| reported(&site, "reward", episode);
        let missed: Vec<_> =
            episodes.iter().zip(&results).filter(|(one, _)| reward(one).as_deref() != Some("1")).collect();
        println!("{:<28} {} of {seeds}", task.name, episodes.len() - missed.len());
        for (episode, result) in missed.iter().take(2) {
            let why = first_failure(result).unwrap_or_else(|| format!("the reward is {:?}", reward(episode)));
            println!("    {episode}: {} => {why}", instruction(episode));
        }
        solved += usize::from(missed.is_empty());
    }
    println!("\n{solved} of {} kinds of task solved on every seed", chosen.len());
    if solved >= ENOUGH.min(chosen.len()) { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
