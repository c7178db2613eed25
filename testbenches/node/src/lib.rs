//! The T3D and the blocks of its node, and their testbenches.

mod blocks;
mod job;
mod model;
mod processor;
mod program;
mod proofs;
mod scenarios;
mod system;
mod traffic;
mod verbs;

use uncore_harness::{Design, Parameter, Params};
use uncore_memory::Storage;
use uncore_node::{Blueprint, MemoryMap, T3dSoak};
use uncore_t3d::Machine;
use uncore_t3d_bench::{grid, with_grid};

/// The original machine's clock, below which no block may fall.
const HISTORICAL_MHZ: u32 = 150;

pub fn t3d() -> Design {
    let summary = "The Cray T3D: two PEs a node, on a three-dimensional torus";
    let spares = 0..=Machine::MOST_SPARES as u64;
    with_memory(with_grid(Design::system(
        "t3d",
        summary,
        system::SystemTestbench,
    )))
    .parameter(Parameter::number("spares", 1, spares, "spare nodes"))
    .parameter(gateway())
    .parameter(Parameter::word(
        "memory",
        "bram",
        &["bram", "sdram"],
        "block RAM, or pins for SDRAM",
    ))
    .parameter(Parameter::one_of(
        "radix",
        2,
        &[2, 4, 8],
        "inputs of each barrier gate",
    ))
    .synthesized_at("x=1 y=1 z=1 spares=0")
    .corners(&["x=2 y=1 z=1 spares=2 gateway=1 messages=1 radix=4"])
    .target_mhz(HISTORICAL_MHZ)
    .patience(patience)
}

fn gateway() -> Parameter {
    Parameter::number("gateway", 0, 0..=1, "1 adds an I/O gateway")
}

/// Time for every node to be served by one, and for SDRAM to start and be cleared.
fn patience(params: &Params) -> u64 {
    let sdram =
        usize::from(has_sdram(params)) * (20_000 + (8 << memory_map(params).address_bits()));
    time_to_discard(params) + (256 * grid(params).nodes() + sdram) as u64
}

/// The usual patience, and time to empty a full message queue in one verb.
fn time_to_discard(params: &Params) -> u64 {
    10_000 + 16 * params.number("messages")
}

pub fn t3d_soak() -> Design {
    let build = |params: &Params| {
        T3dSoak::new(
            &simulated(params),
            params.number("seed"),
            params.number("load"),
        )
    };
    Design::soak(&t3d(), build, |b| &mut b.clock, |b| &mut b.reset).corners(&[
        "x=2 y=1 z=1 spares=0 gateway=1 messages=1",
        "x=1 y=1 z=1 spares=0 memory=sdram",
    ])
}

pub fn support() -> Design {
    let summary = "A PE's support circuitry: annex, cache, posted writes, prefetches and messages";
    with_memory(Design::block_with_agents(
        "t3d-support",
        "t3d",
        summary,
        blocks::SupportTestbench,
    ))
    .corners(&["messages=1", "size=full"])
    .patience(time_to_discard)
    .quick_proofs(&["messages=2"])
    .proved_in_parts(proofs::support)
}

pub fn blt() -> Design {
    let summary = "The block transfer engine: strided reads and writes, gathers and scatters";
    with_memory(Design::block_with_agents(
        "blt",
        "t3d",
        summary,
        blocks::BltTestbench,
    ))
    .corners(&["size=full"])
    .quick_proofs(&[""])
}

pub fn interface() -> Design {
    let summary = "A node's network interface: routes, packets, checks and counters";
    with_grid(Design::block_with_agents(
        "t3d-interface",
        "t3d",
        summary,
        blocks::InterfaceTestbench,
    ))
    .parameter(gateway())
    .corners(&["x=1 y=1 z=1", "x=3 y=2 z=1 gateway=1", "x=8 y=16 z=8"])
    .quick_proofs(&[""])
    .proved_in_parts(proofs::interface)
}

/// Gives `design` the parameters that size a PE's memory.
fn with_memory(design: Design) -> Design {
    let most = MemoryMap::MOST_MESSAGES as u64;
    let messages = Parameter::number("messages", 16, 1..=most, "depth of each message queue");
    design
        .parameter(Parameter::size())
        .parameter(messages.at_full_size(most))
}

fn memory_map(params: &Params) -> MemoryMap {
    match params.word("size") {
        "full" => MemoryMap::full(params.count("messages")),
        _ => MemoryMap::small(params.count("messages")),
    }
}

fn has_sdram(params: &Params) -> bool {
    params.word("memory") == "sdram"
}

/// The machine as it is exported.
fn blueprint(params: &Params) -> Blueprint {
    let machine = Machine::new(
        grid(params),
        params.count("spares"),
        params.number("gateway") == 1,
    );
    Blueprint {
        machine: machine.expect("the parameters are legal"),
        map: memory_map(params),
        storage: if has_sdram(params) {
            Storage::Sdram
        } else {
            Storage::BlockRam
        },
        radix: params.count("radix"),
    }
}

/// The machine as it is simulated: a large memory starts cleared, in place of its long sweep.
fn simulated(params: &Params) -> Blueprint {
    let mut blueprint = blueprint(params);
    if params.word("size") == "full" && !has_sdram(params) {
        blueprint.storage = Storage::ClearedBlockRam;
    }
    blueprint
}
