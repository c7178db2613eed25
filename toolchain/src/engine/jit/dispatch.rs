//! The skeleton of a unit's function: run the groups whose bits are set, commit their
//! registers, call the units below that have work, and move on to the next cycle's bits.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{InstBuilder, Value};

use super::bits::Bits;
use super::compiler::{Code, Compiler};
use super::emit::Emitter;
use super::layout::{CHUNK, Cell};
use super::operator::Operators;
use super::program::{Interface, Program, WakeTable, Wakes};
use super::unit::Units;
use super::wake::Raised;
use super::work::Call;
use super::{alike, commit, rolled};
use crate::Result;

/// The most bits in one function of a large unit. Compiling a function takes memory, and time that
/// grows faster than its size.
const LONG_RUN: usize = 256;
/// Fewer alike groups or calls than this get no loop.
const FEWEST_ROLLED: usize = 8;
/// Copying all registers costs this many times less for each than committing a group's.
const COPYING_SPEEDUP: usize = 8;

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

/// The phases of a cycle, in their order. The groups have read all registers, the children's too,
/// before any moves on.
#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Cache,
    Run,
    Commit,
    Call,
}

/// Defines a unit's function, which returns whether it has anything to do in the next cycle.
pub fn unit(program: &Program, gating: &Gating, units: &Units) -> Result<Code> {
    let (mut compiler, exprs, groups) = (Compiler::new()?, &program.exprs, program.groups.len());
    let cycle = Cycle {
        program,
        gating,
        units,
    };
    let phases = [
        (Phase::Cache, 0..program.caches),
        (Phase::Run, program.caches..groups),
        (Phase::Commit, 0..groups),
        (Phase::Call, groups..program.bits()),
    ];
    let phases = phases.map(|(phase, bits)| (phase, Vec::from_iter(bits)));
    let (whole, split) = phases.split_at(if program.is_large { 0 } else { phases.len() });
    for (phase, bits) in split {
        cycle.define(&mut compiler, *phase, bits)?;
    }
    compiler.define_after_the_others(exprs, |emitter| {
        (whole.iter()).for_each(|(phase, bits)| cycle.emit(emitter, *phase, bits));
        advance(emitter, &program.interface, &gating.busy)
    })?;
    compiler.finish()
}

struct Cycle<'a> {
    program: &'a Program,
    gating: &'a Gating,
    units: &'a Units,
}

impl Cycle<'_> {
    /// Defines functions that together do a phase of a large unit.
    fn define(&self, compiler: &mut Compiler, phase: Phase, bits: &[usize]) -> Result<()> {
        let (program, busy) = (self.program, &self.gating.busy);
        let body = |emitter: &mut Emitter, bit| self.emit_one(emitter, phase, bit);
        let mut rest = bits.to_vec();
        if phase == Phase::Commit {
            let certain = Vec::from_iter(bits.iter().copied().filter(|&bit| busy[bit]));
            if self.chunks(&certain).len() * CHUNK * COPYING_SPEEDUP > program.next {
                return compiler
                    .define(&program.exprs, |it| commit::all(it, program.next))
                    .map(drop);
            }
            rest.retain(|&bit| program.groups[bit].registers().next().is_some());
        }
        // Caches must run in their order.
        if phase != Phase::Cache {
            for kind in alike::kinds(&program.exprs, &std::mem::take(&mut rest), &body) {
                if kind.bits.len() < FEWEST_ROLLED {
                    rest.extend(kind.bits);
                } else {
                    let gates = (program.interface.now, &busy[..]);
                    rolled::define(compiler, &program.exprs, &kind, gates, &body)?;
                }
            }
            rest.sort_unstable();
        }
        for part in rest.chunks(LONG_RUN) {
            compiler.define(&program.exprs, |emitter| {
                self.emit(emitter, phase, part);
                emitter.builder.number(0, 1)
            })?;
        }
        Ok(())
    }

    /// Emits a phase for some bits, with the tests of those bits.
    fn emit(&self, emitter: &mut Emitter, phase: Phase, bits: &[usize]) {
        let (next, busy) = (self.program.next, &self.gating.busy);
        let now = Bits {
            offset: self.program.interface.now,
            always: busy,
        };
        if phase != Phase::Commit {
            return now.each(emitter, bits, |emitter, bit| {
                self.emit_one(emitter, phase, bit)
            });
        }
        let mut committed = BTreeSet::new();
        now.each_byte(emitter, bits, |emitter, bits| {
            let chunks = &self.chunks(bits) - &committed;
            chunks
                .iter()
                .for_each(|&chunk| commit::chunk(emitter, chunk, next));
            if bits.iter().any(|&bit| busy[bit]) {
                committed.extend(chunks);
            }
        });
    }

    /// Emits a phase for one bit, which is taken to be set.
    fn emit_one(&self, emitter: &mut Emitter, phase: Phase, bit: usize) {
        let Self {
            program, gating, ..
        } = self;
        (emitter.next, emitter.reset) = (program.next, program.reset);
        emitter.wakes = gating.wakes.clone();
        let again = gating.again(&program.interface, bit);
        match phase {
            Phase::Cache | Phase::Run => {
                emitter.group(&program.groups[bit], &again, gating.busy[bit])
            }
            Phase::Commit => {
                (self.chunks(&[bit]).iter())
                    .for_each(|&chunk| commit::chunk(emitter, chunk, program.next));
            }
            Phase::Call => {
                let below = &program.calls[bit - program.groups.len()];
                let inner = &self.units[below.module].program.interface;
                call(emitter, below, inner, &again);
                pass_on_changes(emitter, below, inner, gating);
            }
        }
    }

    /// The offsets of the chunks that hold some groups' registers.
    fn chunks(&self, groups: &[usize]) -> BTreeSet<usize> {
        let registers = groups
            .iter()
            .flat_map(|&bit| self.program.groups[bit].registers());
        registers.map(|cell| cell.offset / CHUNK * CHUNK).collect()
    }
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
    let awaited = Vec::from_iter((0..inner.visible.len()).filter(|&bit| woken(bit).is_some()));
    if awaited.is_empty() {
        return;
    }
    let changes = Bits {
        offset: call.frame + inner.changes,
        always: &[],
    };
    changes.each_byte(emitter, &awaited, |emitter, bits| {
        let changed = changes.load(emitter, bits[0]);
        let mut masks = BTreeMap::<&Wakes, u32>::new();
        for (bit, wakes) in bits.iter().filter_map(|&bit| Some((bit, woken(bit)?))) {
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
