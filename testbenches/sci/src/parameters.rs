//! The parameters that the machine shares with its blocks.

use uncore_coherence_bench::{lines_parameter, log2};
use uncore_harness::{Parameter, Params, Setting};
use uncore_sci::link::{DATA_BYTES, LinkShape};
use uncore_sci::{DirectoryShape, LINE};

/// A small memory has 2^10 lines, which is 64 KB.
pub const SMALL_MEMORY_BITS: usize = 10;
const FULL_REMOTE_BITS: usize = 19;
/// The bits of a line's number that an entry's tag has room for, its spare ones included.
const TAG_BITS: usize = 11;

pub fn nodes() -> Parameter {
    Parameter::number("nodes", 4, 2..=63, "nodes on the ring, numbered from 1")
}

pub fn depth() -> Parameter {
    Parameter::number("depth", 4, 1..=4, "packets in each of a link's queues")
}

/// Only the directory has it. A machine's memory follows from `size`.
pub fn memory_lines() -> Parameter {
    let help = "lines in a node's memory";
    lines_parameter("memory_lines", 1 << SMALL_MEMORY_BITS, LINE, help).at_full_size(1 << LINE)
}

pub fn remote_lines() -> Parameter {
    let help = "lines in a node's remote cache";
    lines_parameter("remote_lines", 64, FULL_REMOTE_BITS, help).at_full_size(1 << FULL_REMOTE_BITS)
}

pub fn link_shape(params: &Params) -> LinkShape {
    LinkShape {
        nodes: params.count("nodes"),
        built: params.count("nodes"),
        depth: params.count("depth"),
        largest: DATA_BYTES[3],
    }
}

/// The shape for hardware, which clears all its lines.
pub fn directory_shape(params: &Params) -> DirectoryShape {
    let memory_bits = match (params.get("memory_lines"), params.word("size")) {
        (Some(Setting::Number(lines)), _) => lines.ilog2() as usize,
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
    let memory_bits = directory_shape(params).memory_bits;
    let least = 1 << memory_bits.saturating_sub(TAG_BITS).max(1);
    let most = 1 << memory_bits.min(FULL_REMOTE_BITS);
    let lines = params.number("remote_lines");
    if (least..=most).contains(&lines) {
        return Ok(());
    }
    let (size, memory) = (params.word("size"), 1 << memory_bits);
    Err(format!(
        "size={size}, with {memory} lines of memory, takes {least} to {most} remote_lines, not {lines}"
    ))
}
