//! Runs a simulator as a process of its own, so that its start and its memory are its own.

use std::io::{Read, Seek};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use wait_timeout::ChildExt;

const POLL: Duration = Duration::from_millis(10);

pub struct Finished {
    pub output: String,
    pub time: Duration,
    /// Known only on Linux, and for a process that lasts a moment.
    pub peak_bytes: Option<u64>,
}

/// Does some work, and runs the processes that it starts, on so many cores at most.
#[cfg(target_os = "linux")]
pub fn on_cores<T>(cores: usize, work: impl FnOnce() -> Result<T>) -> Result<T> {
    use rustix::thread::{CpuSet, sched_getaffinity, sched_setaffinity};

    let (all, mut few) = (sched_getaffinity(None)?, CpuSet::new());
    let allowed = (0..CpuSet::MAX_CPU).filter(|&core| all.is_set(core));
    allowed.take(cores).for_each(|core| few.set(core));
    sched_setaffinity(None, &few)?;
    let result = work();
    sched_setaffinity(None, &all)?;
    result
}

#[cfg(not(target_os = "linux"))]
pub fn on_cores<T>(_cores: usize, work: impl FnOnce() -> Result<T>) -> Result<T> {
    work()
}

pub fn run(command: &mut Command) -> Result<Finished> {
    let mut file = tempfile::tempfile()?;
    let start = Instant::now();
    let mut child = command
        .stdin(Stdio::null())
        .stdout(file.try_clone()?)
        .spawn()?;
    let mut peak_bytes = None;
    let status = loop {
        match child.wait_timeout(POLL)? {
            Some(status) => break status,
            None => peak_bytes = peak_so_far(child.id()).or(peak_bytes),
        }
    };
    let (time, mut output) = (start.elapsed(), String::new());
    file.rewind()?;
    file.read_to_string(&mut output)?;
    ensure!(status.success(), "{command:?} failed ({status}):\n{output}");
    Ok(Finished {
        output,
        time,
        peak_bytes,
    })
}

/// The figure that `wait4` gives would count this process's memory too, from before the `exec`.
fn peak_so_far(process: u32) -> Option<u64> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let line = status
        .lines()
        .find_map(|line| line.strip_prefix("VmHWM:"))?;
    Some(1024 * line.split_whitespace().next()?.parse::<u64>().ok()?)
}
