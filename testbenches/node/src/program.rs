//! The software on a PE: turns a verb into accesses at the processor's port.

use std::collections::VecDeque;

use uncore_node::{ANNEX_BITS, Access, AnnexEntry, Function, Op, Register};
use uncore_toolchain::prelude::Packed;

use crate::job::{Job, Transfer};
use crate::verbs::STATUS_REGISTERS;

#[derive(Clone, Copy, Debug)]
pub enum Step {
    Access(Access),
    AwaitMessage,
    AwaitBlt,
    /// Frees message slots for as long as the interrupt shows.
    Discard,
    ReadInterrupts,
}

/// How a PE names others.
#[derive(Clone, Copy, Default)]
pub struct Numbering {
    pub is_virtual: bool,
    /// The bits that a block's bench inverts in logical numbers, and in virtual ones.
    pub keys: [u64; 2],
}

impl Numbering {
    fn number(self, pe: u64) -> u64 {
        pe ^ self.keys[usize::from(self.is_virtual)]
    }
}

/// Keeps track of what the annex holds, and reuses its entries in turn.
#[derive(Clone, Default)]
pub struct Compiler {
    pub numbering: Numbering,
    annex: [AnnexEntry; 1 << ANNEX_BITS],
    victim: usize,
}

fn access(op: Op) -> Access {
    Access {
        op,
        ..Access::default()
    }
}

fn carrying(op: Op, word: u64) -> Access {
    Access {
        word: word.into(),
        ..access(op)
    }
}

pub fn get(register: Register) -> Access {
    Access {
        register,
        ..access(Op::Get)
    }
}

fn peek(index: u64) -> Access {
    Access {
        address: index.into(),
        ..get(Register::Message)
    }
}

fn set(register: Register, value: u64) -> Step {
    Step::Access(Access {
        register,
        ..carrying(Op::Set, value)
    })
}

/// The register of a job that is one access to it, and the value if it sets one.
pub fn register_access(job: &Job) -> Option<(Register, Option<u64>)> {
    Some(match job.parts() {
        ("status", &[name]) => (STATUS_REGISTERS[name as usize].1, None),
        ("get", code) => (Register::unpack(code, 0), None),
        ("set", &[code, value]) => (Register::unpack(&[code], 0), Some(value)),
        ("command", &[name, circuits]) => (Register::Barrier, Some((name + 1) << 16 | circuits)),
        ("bypass", &[level, circuits]) => (Register::Bypass, Some(level << 16 | circuits)),
        _ => return None,
    })
}

impl Compiler {
    pub fn steps(&mut self, job: &Job) -> VecDeque<Step> {
        if let Some(transfer) = job.transfer() {
            return self.transfer(transfer);
        }
        if let Some((register, value)) = register_access(job) {
            let step = value.map_or(Step::Access(get(register)), |value| set(register, value));
            return [step].into();
        }
        let read = access(Op::Read);
        let accesses = match job.parts() {
            ("read", &[pe, at]) => self.through(pe, Function::Uncached, at, read),
            ("read-cached", &[pe, at]) => self.through(pe, Function::Cached, at, read),
            ("read-ahead", &[pe, at]) => self.through(pe, Function::ReadAhead, at, read),
            ("swap", &[pe, at, value]) => self.swap(pe, Function::Swap, at, value),
            ("swap-cached", &[pe, at, value]) => self.swap(pe, Function::SwapCached, at, value),
            ("write", &[pe, at, ref words @ ..]) => self.write(pe, Function::Uncached, at, words),
            ("prefetch", &[pe, at]) => self.through(pe, Function::Cached, at, access(Op::Prefetch)),
            ("send", &[pe, ref words @ ..]) => self.write(pe, Function::Message, 0, words),
            ("fetch-inc", &[node, at]) => self.through(2 * node, Function::Counter, at, read),
            ("set-counter", &[node, at, value]) => {
                self.write(2 * node, Function::Counter, at, &[value])
            }
            ("fence", _) => vec![access(Op::Fence)],
            ("flush", _) => vec![access(Op::Flush)],
            ("pop", _) => vec![get(Register::Prefetched)],
            ("peek", &[index]) => vec![peek(index)],
            ("misuse", &[op, function, at, words]) => {
                let function = Function::unpack(&[function], 0);
                match op {
                    0 => self.through(0, function, at, read),
                    1 => self.through(0, function, at, access(Op::Prefetch)),
                    _ => self.write(0, function, at, &vec![1; words as usize]),
                }
            }
            ("interrupts", _) => return [Step::ReadInterrupts].into(),
            ("discard", _) => return [Step::Discard].into(),
            ("receive", _) => {
                let accesses = (0..4).map(peek).chain([get(Register::Release)]);
                return [Step::AwaitMessage]
                    .into_iter()
                    .chain(accesses.map(Step::Access))
                    .collect();
            }
            _ => unreachable!("a processor has no verb `{job}`"),
        };
        accesses.into_iter().map(Step::Access).collect()
    }

    /// `last` through an annex entry, which is loaded first unless it is there already.
    fn through(&mut self, pe: u64, function: Function, address: u64, last: Access) -> Vec<Access> {
        let entry = AnnexEntry {
            pe: self.numbering.number(pe).into(),
            is_virtual: self.numbering.is_virtual,
            function,
        };
        let held = self.annex.iter().position(|held| *held == entry);
        let annex = (held.unwrap_or(self.victim) as u64).into();
        let mut accesses = Vec::new();
        if held.is_none() {
            self.annex[self.victim] = entry;
            self.victim = (self.victim + 1) % self.annex.len();
            accesses.push(Access {
                annex,
                entry,
                ..access(Op::SetAnnex)
            });
        }
        accesses.push(Access {
            annex,
            address: address.into(),
            ..last
        });
        accesses
    }

    fn swap(&mut self, pe: u64, function: Function, address: u64, value: u64) -> Vec<Access> {
        let mut accesses = vec![carrying(Op::SetSwap, value)];
        accesses.extend(self.through(pe, function, address, access(Op::Read)));
        accesses
    }

    fn write(&mut self, pe: u64, function: Function, address: u64, words: &[u64]) -> Vec<Access> {
        let (&last, others) = words.split_last().expect("a write has a word");
        let buffered = others.iter().map(|&word| carrying(Op::Buffer, word));
        buffered
            .chain(self.through(pe, function, address, carrying(Op::Write, last)))
            .collect()
    }

    fn transfer(&self, transfer: Transfer) -> VecDeque<Step> {
        let flags = [transfer.words == 4, transfer.indexed, transfer.writes];
        let mode = flags
            .into_iter()
            .fold(0, |mode, flag| mode << 1 | u64::from(flag));
        [
            set(Register::BltRequest, 0),
            Step::AwaitBlt,
            set(
                Register::BltPe,
                self.numbering.number(transfer.pe) | u64::from(self.numbering.is_virtual) << 11,
            ),
            set(Register::BltRemote, transfer.remote),
            set(Register::BltStep, transfer.step),
            set(Register::BltLocal, transfer.local),
            set(Register::BltLocalStride, transfer.stride),
            set(Register::BltPackets, transfer.packets),
            set(Register::BltStart, mode),
            Step::AwaitBlt,
            Step::Access(get(Register::BltResult)),
        ]
        .into()
    }
}

/// The host's accesses at the gateway, which has no annex and takes a word at a time.
pub fn host_steps(job: &Job) -> VecDeque<Step> {
    let entry = AnnexEntry {
        pe: job.arguments[0].into(),
        ..AnnexEntry::default()
    };
    let at = |address: u64, access: Access| {
        Step::Access(Access {
            entry,
            address: address.into(),
            ..access
        })
    };
    match job.parts() {
        ("write", &[_, first, ref words @ ..]) => {
            let places = (first..).zip(words);
            places
                .map(|(address, &word)| at(address, carrying(Op::Write, word)))
                .collect()
        }
        _ => [at(job.arguments[1], access(Op::Read))].into(),
    }
}
