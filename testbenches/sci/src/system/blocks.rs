//! `block-write` and `block-read`. A node's processors take turns at its one block port.

use std::collections::{HashMap, VecDeque};

use uncore_cells::prelude::{Bit, ToBits};
use uncore_coherence::Word;
use uncore_coherence_bench::Layout;
use uncore_harness::{Check, Cycle, Field, Mismatch, Operation, Value, Verb};
use uncore_sci::link::DATA_BYTES;
use uncore_sci::{BLOCK_BITS, Numaq, Transfer};
use uncore_toolchain::{Input, Output, Sim, Wiring};

pub const BLOCK_SPACE: u64 = 4 << BLOCK_BITS;

pub fn verbs(layout: Layout) -> [Verb; 2] {
    let on_block = |name, help| {
        (Verb::new(name, help).by(&["cpu"]))
            .takes(Field::number("NODE", layout.nodes()))
            .takes(Field::bits("OFFSET", BLOCK_BITS + 2))
            .check(fits)
    };
    let words = || Field::bits("WORD", 32).repeated(4..=64);
    [
        on_block(
            "block-write",
            "writes 4, 16 or 64 words outside the coherent space",
        )
        .takes(words()),
        (on_block("block-read", "reads them").takes(Field::one_of("BYTES", &[16, 64, 256])))
            .returns(words()),
    ]
}

fn bytes(operation: &Operation) -> usize {
    match operation.verb {
        "block-read" => operation.index(2),
        _ => 4 * (operation.arguments.len() - 2),
    }
}

fn fits(operation: &Operation) -> Result<(), String> {
    let (offset, bytes) = (operation.number(1), bytes(operation));
    if !DATA_BYTES.contains(&bytes) {
        Err(format!("a block has 4, 16 or 64 words, not {}", bytes / 4))
    } else if offset % 4 != 0 {
        Err(format!(
            "OFFSET {offset:#X} is inside a word; use a multiple of 4"
        ))
    } else if offset + bytes as u64 > BLOCK_SPACE {
        let last = BLOCK_SPACE - bytes as u64;
        Err(format!(
            "{bytes} bytes from {offset:#X} pass the end; the last OFFSET is {last:#X}"
        ))
    } else {
        Ok(())
    }
}

struct Job {
    agent: usize,
    transfer: Transfer,
    length: usize,
    /// The words to write, or those read so far.
    words: Vec<u64>,
    fetched: usize,
    began: Option<u64>,
}

struct Port {
    offer: Input<Bit>,
    taken: Output<Bit>,
    transfer: Input<Transfer>,
    fetch: Output<Bit>,
    outgoing: Input<Word>,
    deliver: Output<Bit>,
    incoming: Output<Word>,
    done: Output<Bit>,
    jobs: VecDeque<Job>,
}

/// A write of one word, which took effect at some time in its span of cycles.
struct Version {
    value: u64,
    began: u64,
    ended: u64,
}

/// The latest start of a write that had ended before `cycle`.
fn last_settled(versions: &[Version], cycle: u64) -> Option<u64> {
    let settled = versions.iter().filter(|version| version.ended < cycle);
    settled.map(|version| version.began).max()
}

pub struct Blocks {
    layout: Layout,
    quiet: Output<Bit>,
    ports: Vec<Port>,
    active: Vec<usize>,
    versions: HashMap<(u64, u64), Vec<Version>>,
}

impl Job {
    fn places(&self) -> impl Iterator<Item = (u64, u64)> + use<> {
        let (node, first) = (self.transfer.node.to_u64(), self.transfer.offset.to_u64());
        (first..first + self.length as u64).map(move |word| (node, word))
    }
}

impl Blocks {
    pub fn new(layout: Layout, wiring: &mut Wiring<Numaq>) -> Self {
        let ports = (0..layout.0.homes).map(|i| Port {
            offer: wiring.input(move |machine| &mut machine.block[i].valid),
            taken: wiring.output(|machine| &machine.block[i].ready),
            transfer: wiring.input(move |machine| &mut machine.block[i].transfer),
            fetch: wiring.output(|machine| &machine.block[i].fetch),
            outgoing: wiring.input(move |machine| &mut machine.block[i].outgoing),
            deliver: wiring.output(|machine| &machine.block[i].deliver),
            incoming: wiring.output(|machine| &machine.block[i].incoming),
            done: wiring.output(|machine| &machine.block[i].done),
            jobs: VecDeque::new(),
        });
        Self {
            layout,
            ports: ports.collect(),
            quiet: wiring.output(|machine| &machine.quiet),
            active: Vec::new(),
            versions: HashMap::new(),
        }
    }

    pub fn begin(&mut self, operation: &Operation) {
        let (port, bytes) = (operation.agent / self.layout.0.cpus, bytes(operation));
        let size = DATA_BYTES.iter().position(|&size| size == bytes);
        let write = operation.verb == "block-write";
        let words = operation.arguments[2..].iter().map(|&word| word as u64);
        self.ports[port].jobs.push_back(Job {
            agent: operation.agent,
            transfer: Transfer {
                offset: (operation.number(1) / 4).to_bits(),
                node: operation.number(0).to_bits(),
                size: size.expect("the verb has checked the size").to_bits(),
                write,
            },
            length: bytes / 4,
            words: words.filter(|_| write).collect(),
            fetched: 0,
            began: None,
        });
        if !self.active.contains(&port) {
            self.active.push(port);
        }
    }

    pub fn drive(&mut self, sim: &mut Sim) {
        for port in self.active.iter().map(|&port| &self.ports[port]) {
            let job = &port.jobs[0];
            sim.set(port.offer, job.began.is_none());
            sim.set(port.transfer, job.transfer);
            let next = job.words.get(job.fetched).filter(|_| job.transfer.write);
            sim.set_u64(port.outgoing, next.copied().unwrap_or(0));
        }
    }

    pub fn observe(&mut self, cycle: &mut Cycle) -> Check {
        let now = cycle.sim.cycle();
        for place in 0..self.active.len() {
            let port = &mut self.ports[self.active[place]];
            let job = &mut port.jobs[0];
            job.fetched += usize::from(cycle.sim.get(port.fetch));
            if cycle.sim.get(port.deliver) {
                job.words.push(cycle.sim.get_u64(port.incoming));
            }
            if job.began.is_none() && cycle.sim.get(port.taken) {
                job.began = Some(now);
                for (place, &value) in job.places().zip(&job.words) {
                    let (began, ended) = (now, u64::MAX);
                    let versions = self.versions.entry(place).or_default();
                    versions.push(Version {
                        value,
                        began,
                        ended,
                    });
                }
            } else if cycle.sim.get(port.done) {
                let job = port.jobs.pop_front().expect("an active port has a job");
                self.finish(job, cycle)?;
            }
        }
        self.active
            .retain(|&port| !self.ports[port].jobs.is_empty());
        Ok(())
    }

    /// A read may give any write that no other had surely replaced when the read began.
    fn finish(&mut self, job: Job, cycle: &mut Cycle) -> Check {
        let what = || format!("{}'s block", self.layout.name(job.agent));
        let fetched = job.length * usize::from(job.transfer.write);
        let counts = (job.words.len(), job.fetched);
        cycle.compare(|| what() + ": words moved", (job.length, fetched), counts)?;
        if cycle.sim.get(self.quiet) {
            return Err(Mismatch::new(what() + ": `quiet` before its end", 0, 1));
        }
        let began = job.began.unwrap_or(0);
        let running = self
            .ports
            .iter()
            .filter_map(|port| port.jobs.front()?.began);
        let oldest = running.fold(began, u64::min);
        for (place, &word) in job.places().zip(&job.words) {
            let versions = self.versions.entry(place).or_default();
            let replaced = last_settled(versions, oldest);
            versions.retain(|version| Some(version.ended) >= replaced);
            if job.transfer.write {
                let own =
                    |it: &&mut Version| (it.began, it.ended, it.value) == (began, u64::MAX, word);
                if let Some(version) = versions.iter_mut().find(own) {
                    version.ended = cycle.sim.cycle();
                }
                continue;
            }
            let latest = last_settled(versions, began);
            let live = versions
                .iter()
                .filter(|version| Some(version.ended) >= latest);
            let mut possible: Vec<u64> = live.map(|version| version.value).collect();
            possible.extend(latest.is_none().then_some(0));
            if !possible.contains(&word) {
                let what = format!("{}: the word at {:#X}", what(), 4 * place.1);
                return Err(Mismatch::new(
                    what,
                    format!("{possible:X?}"),
                    format!("{word:X}"),
                ));
            }
        }
        let result = if job.transfer.write {
            Value::OK
        } else {
            job.words.into()
        };
        cycle.finish(job.agent, result);
        Ok(())
    }
}
