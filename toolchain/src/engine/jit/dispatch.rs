//! The skeleton of a unit's function: run the groups whose bits are set, commit their
//! registers, call the units below that have work, and move on to the next cycle's bits.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{InstBuilder, MemFlagsData, Value, types};

use super::compiler::{Code, Compiler};
use super::emit::Emitter;
use super::layout::{CHUNK, Cell};
use super::operator::Operators;
use super::program::{Interface, Program, WakeTable, Wakes};
use super::unit::Units;
use super::wake::Raised;
use super::work::{Call, Group};
use crate::Result;

/// This many bits are tested a word at a time first.
const LONG_RUN: usize = 256;
/// With more bits, each long run gets a function. Compiling one takes memory, and time that grows
/// faster than its size.
const MOST_IN_ONE_FUNCTION: usize = 2048;

/// Which groups and calls wait for their bits, and what sets those.
pub struct Gating {
    /// The others, which run in every cycle.
    busy: Vec<bool>,
    pub wakes: WakeTable,
}

impl Gating {
    pub fn of_all(program: &Program) -> Self {
        Self {
            busy: vec![false; program.bits()],
            wakes: program.interface.wakes.clone(),
        }
    }

    /// `needless` has the bits of the frame that nothing will test.
    pub fn without(program: &Program, needless: &Wakes, busy: &[bool]) -> Self {
        let all = program.interface.wakes.iter();
        let left = all.map(|(&offset, wakes)| (offset, wakes.without(needless)));
        Self {
            busy: busy.to_vec(),
            wakes: Arc::new(left.filter(|(_, wakes)| !wakes.0.is_empty()).collect()),
        }
    }

    /// What makes a group or a call run in the next cycle too.
    fn again(&self, own: &Interface, bit: usize) -> Wakes {
        let mut again = Wakes::default();
        if !self.busy[bit] {
            again.add(own.pending, bit);
        }
        again
    }
}

/// Bits in the frame, and those of them that count as set without a test.
#[derive(Clone, Copy)]
struct Bits<'a> {
    offset: usize,
    always: &'a [bool],
}

/// The phases of a cycle, in their order. The groups have read all registers, the children's too,
/// before any moves on.
#[derive(Clone, Copy)]
enum Phase {
    Run,
    Commit,
    Call,
}

/// Defines a unit's function, which returns whether it has anything to do in the next cycle.
pub fn unit(program: &Program, gating: &Gating, units: &Units) -> Result<Code> {
    let (mut compiler, groups) = (Compiler::new()?, program.groups.len());
    let phases = [
        (Phase::Run, 0..groups),
        (Phase::Commit, 0..groups),
        (Phase::Call, groups..program.bits()),
    ];
    let is_split = program.bits() > MOST_IN_ONE_FUNCTION;
    for (phase, bits) in phases.iter().filter(|_| is_split) {
        for part in runs(bits.clone(), LONG_RUN) {
            compiler.define(&program.exprs, |emitter| {
                phase.emit(emitter, part, program, gating, units);
                emitter.builder.number(0, 1)
            })?;
        }
    }
    compiler.define_after_the_others(&program.exprs, |emitter| {
        for (phase, bits) in phases.into_iter().filter(|_| !is_split) {
            phase.emit(emitter, bits, program, gating, units);
        }
        advance(emitter, &program.interface, &gating.busy)
    })?;
    compiler.finish()
}

impl Phase {
    fn emit(
        self,
        emitter: &mut Emitter,
        bits: Range<usize>,
        program: &Program,
        gating: &Gating,
        units: &Units,
    ) {
        (emitter.next, emitter.reset) = (program.next, program.reset);
        emitter.wakes = gating.wakes.clone();
        let own = &program.interface;
        let now = Bits {
            offset: own.now,
            always: &gating.busy,
        };
        let mut committed = BTreeSet::new();
        match self {
            Self::Run => now.each(emitter, bits, |emitter, bit| {
                let again = gating.again(own, bit);
                emitter.group(&program.groups[bit], &again, gating.busy[bit]);
            }),
            Self::Commit => now.each_byte(emitter, bits, |emitter, bits| {
                let is_certain = gating.busy[bits.clone()].contains(&true);
                let registers = program.groups[bits].iter().flat_map(Group::registers);
                let chunks = registers.map(|cell| cell.offset / CHUNK * CHUNK);
                let chunks = BTreeSet::from_iter(chunks.filter(|it| !committed.contains(it)));
                chunks.iter().for_each(|&chunk| commit(emitter, chunk));
                committed.extend(chunks.into_iter().filter(|_| is_certain));
            }),
            Self::Call => now.each(emitter, bits, |emitter, bit| {
                let below = &program.calls[bit - program.groups.len()];
                let inner = &units[below.module].program.interface;
                call(emitter, below, inner, &gating.again(own, bit));
                pass_on_changes(emitter, below, inner, gating);
            }),
        }
    }
}

/// `bits`, cut at the multiples of `size`.
fn runs(bits: Range<usize>, size: usize) -> impl Iterator<Item = Range<usize>> {
    let starts = (bits.start / size * size..bits.end).step_by(size);
    (starts.map(move |start| start.max(bits.start)..(start + size).min(bits.end)))
        .filter(|run| !run.is_empty())
}

fn commit(emitter: &mut Emitter, chunk: usize) {
    let (flags, frame, from) = (MemFlagsData::trusted(), emitter.frame, chunk + emitter.next);
    let next = emitter
        .builder
        .ins()
        .load(types::I8X16, flags, frame, from as i32);
    emitter
        .builder
        .ins()
        .store(flags, next, frame, chunk as i32);
}

/// Moves the bits on by a cycle, and returns whether any is set.
fn advance(emitter: &mut Emitter, own: &Interface, busy: &[bool]) -> Value {
    let (builder, frame) = (&mut emitter.builder, emitter.frame);
    let zero = builder.number(0, 64);
    let mut any = None;
    for (index, busy) in busy.chunks(64).enumerate() {
        let word = |start: usize| Cell::new(start + 8 * index, 64);
        let always = busy
            .iter()
            .rev()
            .fold(0, |bits, &busy| bits << 1 | u64::from(busy));
        if !busy.contains(&false) {
            let ran = builder.number(always, 64);
            builder.store_cell(frame, word(own.ran), ran);
            continue;
        }
        let mut ran = builder.load_cell(frame, word(own.now));
        if always != 0 {
            ran = builder.ins().bor_imm_u(ran, always as i64);
        }
        builder.store_cell(frame, word(own.ran), ran);
        let pending = builder.load_cell(frame, word(own.pending));
        builder.store_cell(frame, word(own.now), pending);
        builder.store_cell(frame, word(own.pending), zero);
        any = Some(any.map_or(pending, |any| builder.ins().bor(any, pending)));
    }
    match any {
        Some(any) if !busy.contains(&true) => builder.ins().icmp_imm_u(IntCC::NotEqual, any, 0),
        _ => builder.number(busy.contains(&true).into(), 1),
    }
}

/// Calls a unit, and raises `again` if it stays awake.
fn call(emitter: &mut Emitter, call: &Call, inner: &Interface, again: &Wakes) {
    let builder = &mut emitter.builder;
    let signature = builder.import_signature(builder.func.signature.clone());
    let function = builder.load_cell(emitter.frame, Cell::new(call.frame + inner.function, 64));
    let frame = builder.ins().iadd_imm_u(emitter.frame, call.frame as i64);
    let result = builder
        .ins()
        .call_indirect(signature, function, &[frame, emitter.buffer]);
    let awake = builder.inst_results(result)[0];
    let mut raised = Raised::default();
    emitter.raise(&mut raised, again, awake);
    emitter.store_raised(raised);
}

/// Wakes what reads the registers that a unit has reported as changed.
fn pass_on_changes(emitter: &mut Emitter, call: &Call, inner: &Interface, gating: &Gating) {
    let woken = |bit: usize| gating.wakes.get(&(call.frame + inner.visible[bit]));
    if (0..inner.visible.len()).all(|bit| woken(bit).is_none()) {
        return;
    }
    let changes = Bits {
        offset: call.frame + inner.changes,
        always: &[],
    };
    changes.each_byte(emitter, 0..inner.visible.len(), |emitter, bits| {
        let changed = changes.load(emitter, bits.start);
        let mut masks = BTreeMap::<&Wakes, u32>::new();
        for (bit, wakes) in bits.filter_map(|bit| Some((bit, woken(bit)?))) {
            *masks.entry(wakes).or_default() |= 1 << (bit % 32);
        }
        let mut raised = Raised::default();
        for (wakes, mask) in masks {
            let change = emitter.builder.ins().band_imm_u(changed, i64::from(mask));
            emitter.raise(&mut raised, wakes, change);
        }
        emitter.store_raised(raised);
    });
    let zero = emitter.builder.number(0, 64);
    for word in 0..inner.visible.len().div_ceil(64) {
        let cell = Cell::new(changes.offset + 8 * word, 64);
        emitter.builder.store_cell(emitter.frame, cell, zero);
    }
}

impl Bits<'_> {
    /// Emits `body` for each of some bits, to run if that bit is set. Each test loads afresh,
    /// since a cache sets the bits of the groups after it.
    fn each(
        self,
        emitter: &mut Emitter,
        bits: Range<usize>,
        mut body: impl FnMut(&mut Emitter, usize),
    ) {
        self.each_byte(emitter, bits, |emitter, bits| {
            for bit in bits {
                self.if_any(emitter, bit..bit + 1, |emitter| body(emitter, bit));
            }
        });
    }

    /// The same for runs of eight bits, to run if any of them is set.
    fn each_byte(
        self,
        emitter: &mut Emitter,
        bits: Range<usize>,
        mut body: impl FnMut(&mut Emitter, Range<usize>),
    ) {
        let is_long = bits.len() >= LONG_RUN;
        for word in runs(bits, 32) {
            let mut bytes = |emitter: &mut Emitter| {
                for byte in runs(word.clone(), 8) {
                    self.if_any(emitter, byte.clone(), |emitter| body(emitter, byte));
                }
            };
            if is_long {
                self.if_any(emitter, word.clone(), bytes)
            } else {
                bytes(emitter)
            }
        }
    }

    /// Emits `body` behind a test of some bits of one word.
    fn if_any(self, emitter: &mut Emitter, bits: Range<usize>, body: impl FnOnce(&mut Emitter)) {
        if self
            .always
            .get(bits.clone())
            .is_some_and(|always| always.contains(&true))
        {
            return body(emitter);
        }
        let word = self.load(emitter, bits.start);
        let mask = (u32::MAX >> (32 - bits.len())) << (bits.start % 32);
        let set = emitter.builder.ins().band_imm_u(word, i64::from(mask));
        emitter.when(set, body);
    }

    /// The 32 bits that `bit` is among.
    fn load(self, emitter: &mut Emitter, bit: usize) -> Value {
        let cell = Cell::new(self.offset + bit / 32 * 4, 32);
        emitter.builder.load_cell(emitter.frame, cell)
    }
}
