//! Waves, their pages and their comparison, as users see them.

#[cfg(unix)]
mod browser;
mod diff;
mod other_tools;
#[cfg(unix)]
mod page;
#[cfg(unix)]
mod pictures;
#[allow(dead_code, reason = "the other commands' tests use the rest")]
#[path = "../command/shell.rs"]
mod shell;
mod view;
mod writing;

/// A small VCD in the manner of other simulators: 1 ps units, an unknown bus, a real, an array.
const SAMPLE: &str = include_str!("samples/counter.vcd");

/// Breaks the rule that an offer holds, in cycle 6 of `fifo -p depth=1`.
const WITHDRAWN_OFFER: &str =
    "bench set push_valid 1\nbench tick\nbench tick\nbench set push_valid 0\nbench tick";

const WRONG_READ: &str = "cpu0 write 0x0600 0xCAFE\nsync\ncpu1 read 0x0600 -> 0xBEEF\ncpu2 idle 99";
