//! The parameters that the machine shares with its directory.

use uncore_coherence_bench::{lines_parameter, log2};
use uncore_dash::{DirectoryShape, LINE};
use uncore_harness::{Parameter, Params};

/// A small memory has 2^12 lines, which is 64 KB.
pub const SMALL_MEMORY_BITS: usize = 12;

pub fn remote_lines() -> Parameter {
    let help = "lines in a cluster's remote access cache";
    lines_parameter("remote_lines", 64, 13, help).at_full_size(8192)
}

/// Only the directory has it. A machine's memory follows from `size`.
pub fn memory_lines() -> Parameter {
    let help = "lines in a cluster's memory";
    lines_parameter("memory_lines", 1 << SMALL_MEMORY_BITS, LINE, help).at_full_size(1 << LINE)
}

/// The shape for hardware, which clears all its lines.
pub fn directory_shape(params: &Params) -> DirectoryShape {
    let memory_bits = match (params.get("memory_lines"), params.word("size")) {
        (Some(_), _) => log2(params, "memory_lines"),
        (_, "full") => LINE,
        _ => SMALL_MEMORY_BITS,
    };
    DirectoryShape {
        memory_bits,
        remote_bits: log2(params, "remote_lines"),
        swept_bits: memory_bits,
    }
}

/// A simulation's memories start as zeros, so it need not wait for a full-size sweep.
pub fn briefly_swept(shape: DirectoryShape) -> DirectoryShape {
    DirectoryShape {
        swept_bits: SMALL_MEMORY_BITS,
        ..shape
    }
}

pub fn remote_cache_fits(params: &Params) -> Result<(), String> {
    let most = 1 << directory_shape(params).memory_bits;
    match params.number("remote_lines") {
        lines if lines > most => Err(format!(
            "a memory of {most} lines takes at most as many remote_lines, not {lines}"
        )),
        _ => Ok(()),
    }
}
