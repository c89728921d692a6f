//! What processes use, as Linux tells it.

use std::fs;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

/// At any depth. Chromium has a process group of its own, so they are found by their parents.
pub fn descendants(pid: u32) -> Vec<u32> {
    descendants_but(pid, &[])
}

/// Without those that are `left_out`, and theirs.
fn descendants_but(pid: u32, left_out: &[u32]) -> Vec<u32> {
    let parent_of = |child: u32| {
        let stat = fs::read_to_string(format!("/proc/{child}/stat")).ok()?;
        Some((child, stat.rsplit_once(')')?.1.split_whitespace().nth(1)?.parse::<u32>().ok()?))
    };
    let entries = fs::read_dir("/proc").expect("Linux").flatten();
    let all: Vec<(u32, u32)> =
        entries.filter_map(|entry| parent_of(entry.file_name().to_str()?.parse().ok()?)).collect();
    let (mut found, mut visited) = (vec![pid], 0);
    while let Some(parent) = found.get(visited).copied() {
        found.extend(
            all.iter().filter(|(child, own)| *own == parent && !left_out.contains(child)).map(|(child, _)| child),
        );
        visited += 1;
    }
    found.split_off(1)
}

/// Proportional set size in MiB, which counts a shared page once over all who share it.
pub fn memory(pids: &[u32]) -> f64 {
    let kibibytes = |pid: &u32| {
        let rollup = fs::read_to_string(format!("/proc/{pid}/smaps_rollup")).ok()?;
        rollup.lines().find_map(|line| line.strip_prefix("Pss:")?.split_whitespace().next()?.parse::<f64>().ok())
    };
    pids.iter().filter_map(kibibytes).sum::<f64>() / 1024.0
}

/// The most that the processes which `work` starts use together. A server that was there before does not count.
pub fn peak_memory(between_samples: Duration, work: impl FnOnce()) -> f64 {
    let (working, ended) = mpsc::channel::<()>();
    let earlier = descendants(std::process::id());
    let sampler = std::thread::spawn(move || {
        let mut peak = 0f64;
        while ended.recv_timeout(between_samples) == Err(RecvTimeoutError::Timeout) {
            peak = peak.max(memory(&descendants_but(std::process::id(), &earlier)));
        }
        peak
    });
    work();
    drop(working);
    sampler.join().expect("the samples")
}

/// The seconds that their present threads have run for.
pub fn cpu_seconds(pids: &[u32]) -> f64 {
    let threads = pids.iter().filter_map(|pid| fs::read_dir(format!("/proc/{pid}/task")).ok()).flatten().flatten();
    let nanos = |thread: fs::DirEntry| {
        fs::read_to_string(thread.path().join("schedstat")).ok()?.split(' ').next()?.parse::<f64>().ok()
    };
    threads.filter_map(nanos).sum::<f64>() / 1e9
}

pub fn descriptors(pids: &[u32]) -> usize {
    pids.iter().filter_map(|pid| fs::read_dir(format!("/proc/{pid}/fd")).ok()).map(Iterator::count).sum()
}
