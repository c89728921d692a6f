//! Suiting the process to the machine: its limits, how it is scheduled, and how many tests it runs at once.

use rustix::process::{Resource, Rlimit, getpriority_process, getrlimit, setpriority_process, setrlimit};
use thread_priority::{NormalThreadSchedulePolicy, ThreadPriority, ThreadSchedulePolicy};

/// A test works for about a third of its time, and waits for a frame or for the site for the rest.
const TESTS_A_CORE: usize = 3;
/// More at once is a load test of the site, which nobody should get without asking.
const MOST_TESTS: usize = 64;
/// For the first browser. A further one starts only for eight more tests, whose allowance covers it.
const BROWSER_BYTES: u64 = 256 << 20;
/// For the page of a large application.
const TEST_BYTES: u64 = 256 << 20;
/// Tried in turn; macOS may refuse more than the second. Not the hard limit itself, which in a container can be a
/// billion: some programs that we start close every descriptor up to the limit.
const DESCRIPTORS: [u64; 2] = [65_536, 10_240];

/// Each connection of a page takes two descriptors here, and a shell's usual soft limit is 256 or 1,024.
pub fn raise_descriptor_limit() {
    let Rlimit { current: Some(soft), maximum } = getrlimit(Resource::Nofile) else { return };
    for wanted in DESCRIPTORS.map(|wanted| wanted.min(maximum.unwrap_or(u64::MAX))) {
        if wanted <= soft || setrlimit(Resource::Nofile, Rlimit { current: Some(wanted), maximum }).is_ok() {
            return;
        }
    }
}

/// Chromium's threads wake each other thousands of times in a test. Under Linux's batch policy, which the threads and
/// processes started from here inherit, one that is woken does not push aside one that is running.
pub fn schedule_for_throughput() {
    let Ok(niceness) = getpriority_process(None) else { return };
    // The library sets a priority with the policy. The highest is either refused, or can be taken back.
    let batch = ThreadSchedulePolicy::Normal(NormalThreadSchedulePolicy::Batch);
    let _ = thread_priority::set_thread_priority_and_policy(
        thread_priority::thread_native_id(),
        ThreadPriority::Max,
        batch,
    );
    let _ = setpriority_process(None, niceness);
}

pub fn usual_workers() -> usize {
    workers_for(std::thread::available_parallelism().map_or(1, usize::from), memory())
}

fn workers_for(cores: usize, memory: Option<u64>) -> usize {
    let fit = memory.map_or(usize::MAX, |bytes| (bytes.saturating_sub(BROWSER_BYTES) / TEST_BYTES) as usize);
    (TESTS_A_CORE * cores).min(fit).clamp(1, MOST_TESTS)
}

/// What is free on the machine, or a container's limit if that is less.
fn memory() -> Option<u64> {
    let read = |path: &str| std::fs::read_to_string(path).unwrap_or_default();
    let free = read("/proc/meminfo").lines().find_map(|line| {
        line.strip_prefix("MemAvailable:")?.trim().strip_suffix(" kB")?.parse::<u64>().ok().map(|kib| kib << 10)
    });
    let limits = ["/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"];
    limits.iter().filter_map(|path| read(path).trim().parse().ok()).chain(free).min()
}
