use uncore_harness::{
    Design, Directed, Field, Language, Parameter, Params, Random, Rig, Script, Testbench, Traffic,
    Verb,
};
use uncore_memory::{LocalMemory, STORED_WORD_BITS, Storage};
use uncore_toolchain::prelude::*;
use uncore_toolchain::{Netlist, Result};

use crate::bench::MemoryBench;

/// Enough to keep block RAM busy with reads.
const AGENTS: usize = 4;
const ADDRESS_BITS: usize = LocalMemory::MOST_ADDRESS_BITS;
const BITS: u64 = STORED_WORD_BITS as u64;

pub fn local_memory() -> Design {
    let summary = "A PE's memory with SECDED, in block RAM or SDRAM";
    let (sizes, kinds) = (2..=ADDRESS_BITS as u64, ["bram", "cleared", "sdram"]);
    let kind = "block RAM, the same without a sweep, or SDRAM";
    Design::block_with_agents("local-memory", "t3d", summary, MemoryTests)
        .parameter(Parameter::number(
            "address-bits",
            11,
            sizes,
            "bits of a word's address",
        ))
        .parameter(Parameter::word("memory", "bram", &kinds, kind))
        .corners(&["address-bits=2", "memory=sdram address-bits=12"])
        .long_proofs(&["address-bits=2"])
        .patience(|params| 20_000 + (8 << params.number("address-bits")))
}

fn storage(params: &Params) -> Storage {
    match params.word("memory") {
        "bram" => Storage::BlockRam,
        "cleared" => Storage::ClearedBlockRam,
        _ => Storage::Sdram,
    }
}

fn memory(params: &Params) -> LocalMemory {
    LocalMemory::new(params.count("address-bits"), storage(params))
}

fn words(params: &Params) -> u64 {
    1 << params.number("address-bits")
}

struct MemoryTests;

impl Testbench for MemoryTests {
    fn netlist(&self, params: &Params, top_module: &str) -> Result<Netlist> {
        elaborate(&memory(params), top_module)
    }

    fn language(&self, _params: &Params) -> Language {
        let mut language = Language::default();
        for user in 0..AGENTS {
            language.agent("user", format!("user{user}"));
        }
        let at = |name, help| Verb::new(name, help).takes(Field::bits("ADDRESS", ADDRESS_BITS));
        let value = || Field::bits("VALUE", 64);
        let read = at("read", "reads a word").returns(value());
        language.verb(read.returns(Field::bits("CORRECTED", 1)).or("failed"));
        let write = at("write", "writes a word, or both of a beat").takes(value().repeated(1..=2));
        language.verb(write.check(|line| match line.arguments {
            [address, _, _] if address % 2 == 1 => Err("two words need an even address".to_owned()),
            _ => Ok(()),
        }));
        language.verb(at("flip", "inverts a stored bit").takes(Field::number("BIT", 0..=BITS - 1)));
        language.verb(Verb::new("reset", "gives one clock edge with reset high"));
        language
    }

    fn scenario(&self, _params: &Params) -> String {
        "user0 read 3 -> 0 0
        user0 write 2 0xCAFE 0xF00D
        user0 write 3 0x1234
        user0 read 2 -> 0xCAFE 0
        # One wrong bit is put right, and a second in the same half is reported.
        user0 flip 3 5
        user0 read 3 -> 0x1234 1
        user0 flip 3 64
        user0 read 3 -> failed"
            .to_owned()
    }

    fn directed(&self, params: &Params) -> Vec<Directed> {
        if storage(params) == Storage::Sdram {
            return Vec::new();
        }
        let value = 0x0123_4567_89AB_CDEF_u64;
        let single =
            |bit| format!("user0 write 1 {value}\nuser0 flip 1 {bit}\nuser0 read 1 -> {value} 1\n");
        // The model knows which pairs share a half.
        let pair = |bit| format!("user0 flip 1 {bit}\nuser0 read 1\nuser0 flip 1 {bit}\n");
        let pairs = |first| single(first) + &(0..first).map(pair).collect::<String>();
        let mut all = vec![Directed::new(
            "every-one-or-two-wrong-bits",
            (0..BITS).map(pairs).collect::<String>(),
        )];
        if storage(params) == Storage::BlockRam {
            let some =
                (0..words(params).min(1024)).map(|place| place * words(params).div_ceil(1024));
            let writes = some
                .clone()
                .map(|address| format!("user0 write {address} {}\n", !address));
            let reads = some.map(|address| format!("user0 read {address} -> 0 0\n"));
            let text: String = writes
                .chain(["user0 reset\n".to_owned()])
                .chain(reads)
                .collect();
            all.push(Directed::new("reset-clears", text));
        }
        all
    }

    fn start(&self, params: &Params, options: &Options) -> Result<Rig> {
        let mut wiring = Wiring::new(memory(params), |memory| &mut memory.clock);
        let sweeps = storage(params) != Storage::ClearedBlockRam;
        let bench = Box::new(MemoryBench::new(&mut wiring, words(params), sweeps));
        let (sim, reset) = (wiring.start(options)?, Some(bench.reset));
        Ok(Rig { sim, reset, bench })
    }

    fn traffic(&self, _params: &Params) -> Box<dyn Traffic> {
        Box::new(Accesses(Vec::new()))
    }
}

/// A few addresses, each one bit from the one before, so that any aliasing shows.
struct Accesses(Vec<u64>);

impl Traffic for Accesses {
    fn new_batch(&mut self, random: &mut Random) {
        let mut address = random.bits(ADDRESS_BITS);
        let neighbour = |_| {
            address ^= 1 << random.index(ADDRESS_BITS);
            address
        };
        self.0 = (0..12).map(neighbour).collect();
    }

    fn episode(&mut self, random: &mut Random, script: &mut Script) {
        let (user, address) = (random.index(AGENTS), random.pick(&self.0) ^ random.below(2));
        match random.below(10) {
            0 | 1 => script.line(user, "write", &[address, random.bits(64)]),
            2 => script.line(
                user,
                "write",
                &[address & !1, random.bits(64), random.bits(64)],
            ),
            3 | 4 => script.line(user, "flip", &[address, random.below(BITS)]),
            _ => script.line(user, "read", &[address]),
        }
    }
}
