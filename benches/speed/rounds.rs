//! Measuring the sides in turn, and printing their ratios.

use std::fmt::Debug;
use std::time::Duration;

use crate::processes::peak_memory;

/// Rare enough not to slow the run.
const BETWEEN_SAMPLES: Duration = Duration::from_secs(1);

/// With `--alone` no peer is installed or run, which is for comparing two builds of Troupe.
pub const ALONE: &str = "--alone";

pub fn is_alone() -> bool {
    std::env::args().any(|word| word == ALONE)
}

#[derive(Clone, Copy)]
pub struct Rounds(pub usize);

/// A name, and a run that returns what it measured.
pub type Side<'a> = (&'a str, &'a dyn Fn() -> f64);

#[derive(Clone, Copy)]
pub enum Unit {
    /// Less is better.
    Cost(&'static str),
    Rate(&'static str),
}

impl Rounds {
    /// Troupe comes first. Taking turns spreads a change in the machine's load over all sides, and each ratio is
    /// between runs of one round.
    pub fn compare(self, unit: Unit, sides: &[Side<'_>]) {
        let (Unit::Cost(word) | Unit::Rate(word)) = unit;
        let sides = if is_alone() { &sides[..1] } else { sides };
        let run = |(name, measure): &Side<'_>| {
            let value = measure();
            eprintln!("  {name}: {value:.3} {word}");
            value
        };
        let rounds: Vec<Vec<f64>> = (0..self.0).map(|_| sides.iter().map(run).collect()).collect();
        print(unit, sides, &rounds);
    }

    /// As [`Rounds::compare`] for seconds, and then the most memory that each side's processes had in the same runs.
    pub fn compare_time_and_memory(self, sides: &[Side<'_>]) {
        let sides = if is_alone() { &sides[..1] } else { sides };
        let run = |(name, measure): &Side<'_>| {
            let mut seconds = 0.0;
            let memory = peak_memory(BETWEEN_SAMPLES, || seconds = measure());
            eprintln!("  {name}: {seconds:.3} s, {memory:.0} MiB");
            (seconds, memory)
        };
        let (seconds, memory): (Vec<Vec<f64>>, Vec<Vec<f64>>) =
            (0..self.0).map(|_| sides.iter().map(run).unzip::<f64, f64, Vec<f64>, Vec<f64>>()).unzip();
        print(Unit::Cost("s"), sides, &seconds);
        print(Unit::Cost("MiB"), sides, &memory);
    }
}

fn print(unit: Unit, sides: &[Side<'_>], rounds: &[Vec<f64>]) {
    let (Unit::Cost(word) | Unit::Rate(word)) = unit;
    for (place, (name, _)) in sides.iter().enumerate() {
        let values = spread(rounds.iter().map(|round| round[place]));
        let ratios = rounds.iter().map(|round| match unit {
            Unit::Cost(_) => round[place] / round[0],
            Unit::Rate(_) => round[0] / round[place],
        });
        let ratio = if place == 0 { String::new() } else { format!("; Troupe's lead: {} times", spread(ratios)) };
        println!("{name}: {values} {word}{ratio}");
    }
}

/// The setting with which one trial run costs least.
pub fn best_setting<S: Copy + Debug>(settings: &[S], cost: impl Fn(S) -> f64) -> S {
    if is_alone() {
        return settings[0];
    }
    let trials = settings.iter().map(|setting| (*setting, cost(*setting)));
    let trials = trials.inspect(|(setting, cost)| eprintln!("  trial with {setting:?}: {cost:.3}"));
    trials.min_by(|a, b| a.1.total_cmp(&b.1)).expect("a setting").0
}

/// The median, the least and the most.
pub fn spread(values: impl IntoIterator<Item = f64>) -> String {
    let mut values: Vec<f64> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    let last = values.len() - 1;
    let median = (values[last / 2] + values[last.div_ceil(2)]) / 2.0;
    format!("{median:.2} ({:.2} to {:.2})", values[0], values[last])
}
