//! The parameters that the machine shares with its blocks.

use uncore_harness::{Parameter, Params};
use uncore_sci::link::LinkShape;
use uncore_sci::{DirectoryShape, LINE};

/// A small memory has 2^10 lines, which is 64 KB.
pub const SMALL_MEMORY_BITS: usize = 10;
const FULL_REMOTE_BITS: usize = 19;
/// The spare bits of an entry, which let a full memory have a smaller remote cache.
const SPARE_BITS: usize = 4;

pub fn nodes() -> Parameter {
    Parameter::number("nodes", 4, 2..=63, "nodes on the ring, numbered from 1")
}

pub fn depth() -> Parameter {
    Parameter::number("depth", 4, 1..=4, "packets in each of a link's queues")
}

pub fn lines(name: &'static str, default: u64, most_bits: usize, help: &'static str) -> Parameter {
    let choices: Vec<u64> = (1..=most_bits).map(|bits| 1 << bits).collect();
    Parameter::one_of(name, default, &choices, help)
}

pub fn remote_lines() -> Parameter {
    let help = "lines in a node's remote cache";
    lines("remote_lines", 64, FULL_REMOTE_BITS, help).at_full_size(1 << FULL_REMOTE_BITS)
}

pub fn bits(params: &Params, lines: &str) -> usize {
    params.number(lines).ilog2() as usize
}

pub fn link_shape(params: &Params) -> LinkShape {
    LinkShape {
        nodes: params.count("nodes"),
        depth: params.count("depth"),
    }
}

/// The shape for hardware, which clears all its lines.
pub fn directory_shape(params: &Params) -> DirectoryShape {
    let memory_bits = match params.word("size") {
        "full" => LINE,
        _ => SMALL_MEMORY_BITS,
    };
    DirectoryShape {
        memory_bits,
        remote_bits: bits(params, "remote_lines"),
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
    let (least, most) = match params.word("size") {
        "full" => (FULL_REMOTE_BITS - SPARE_BITS, FULL_REMOTE_BITS),
        _ => (1, SMALL_MEMORY_BITS),
    };
    if (least..=most).contains(&bits(params, "remote_lines")) {
        return Ok(());
    }
    let (size, lines) = (params.word("size"), params.number("remote_lines"));
    let (least, most) = (1 << least, 1 << most);
    Err(format!(
        "size={size} takes {least} to {most} remote_lines, not {lines}"
    ))
}
