//! The skeleton of a unit's function: run the groups whose bits are set, commit their
//! registers, call the units below that have work, and move on to the next cycle's bits.

use std::collections::BTreeSet;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{FuncRef, InstBuilder, MemFlagsData, Value, types};

use super::emit::Emitter;
use super::layout::{CHUNK, Cell};
use super::operator::Operators;
use super::program::{Interface, Program, Wakes};
use super::wake::Raised;
use super::work::Call;

/// More bits than this are tested a word at a time first.
const LONG_RUN: usize = 256;

/// Returns whether the unit has anything to do in the next cycle.
pub fn unit(
    emitter: &mut Emitter,
    program: &Program,
    units: &[Interface],
    callees: &[Option<FuncRef>],
) -> Value {
    let (own, groups) = (&program.interface, program.groups.len());
    each_bit(emitter, own.now, 0..groups, |emitter, bit| {
        let mut again = Wakes::default();
        again.add(own.pending, bit);
        emitter.group(&program.groups[bit], &again);
    });
    // The groups have read all registers, the children's too; only now may those move on.
    each_byte(emitter, own.now, 0..groups, |emitter, bits| {
        let registers = program.groups[bits]
            .iter()
            .flat_map(|group| group.registers());
        for chunk in registers
            .map(|cell| cell.offset / CHUNK * CHUNK)
            .collect::<BTreeSet<_>>()
        {
            let (builder, flags) = (&mut emitter.builder, MemFlagsData::trusted());
            let next = builder.ins().load(
                types::I8X16,
                flags,
                emitter.frame,
                (chunk + emitter.next) as i32,
            );
            builder
                .ins()
                .store(flags, next, emitter.frame, chunk as i32);
        }
    });
    each_bit(
        emitter,
        own.now,
        groups..groups + program.calls.len(),
        |emitter, bit| {
            let below = &program.calls[bit - groups];
            let function = callees[below.module].expect("callees are declared");
            call(emitter, function, below, &units[below.module], own, bit);
        },
    );

    let (builder, frame) = (&mut emitter.builder, emitter.frame);
    let zero = builder.number(0, 64);
    let mut any = zero;
    for offset in (0..own.pending - own.now).step_by(8) {
        let pending = builder.load_cell(frame, Cell::new(own.pending + offset, 64));
        builder.store_cell(frame, Cell::new(own.now + offset, 64), pending);
        builder.store_cell(frame, Cell::new(own.pending + offset, 64), zero);
        any = if offset == 0 {
            pending
        } else {
            builder.ins().bor(any, pending)
        };
    }
    builder.ins().icmp_imm_u(IntCC::NotEqual, any, 0)
}

/// Calls a unit, and passes on what it reports: that it stays awake, and what changed.
fn call(
    emitter: &mut Emitter,
    function: FuncRef,
    call: &Call,
    inner: &Interface,
    own: &Interface,
    bit: usize,
) {
    let frame = emitter
        .builder
        .ins()
        .iadd_imm_u(emitter.frame, call.frame as i64);
    let result = emitter
        .builder
        .ins()
        .call(function, &[frame, emitter.buffer]);
    let awake = emitter.builder.inst_results(result)[0];
    let mut again = Wakes::default();
    again.add(own.pending, bit);
    let mut raised = Raised::default();
    emitter.raise(&mut raised, &again, awake);
    emitter.store_raised(raised);

    let changes = call.frame + inner.changes;
    each_byte(emitter, changes, 0..inner.visible.len(), |emitter, bits| {
        let word = Cell::new(changes + bits.start / 32 * 4, 32);
        let changed = emitter.builder.load_cell(emitter.frame, word);
        let mut masks = std::collections::BTreeMap::<&Wakes, u32>::new();
        for bit in bits {
            if let Some(wakes) = own.wakes.get(&(call.frame + inner.visible[bit])) {
                *masks.entry(wakes).or_default() |= 1 << (bit % 32);
            }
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
        emitter
            .builder
            .store_cell(emitter.frame, Cell::new(changes + 8 * word, 64), zero);
    }
}

/// Emits `body` for each of some bits of the words at `offset`, to run if that bit is set.
/// Each test loads afresh, since a cache sets the bits of the groups after it.
fn each_bit(
    emitter: &mut Emitter,
    offset: usize,
    bits: std::ops::Range<usize>,
    mut body: impl FnMut(&mut Emitter, usize),
) {
    each_byte(emitter, offset, bits, |emitter, bits| {
        for bit in bits {
            if_any(emitter, offset, bit..bit + 1, |emitter| body(emitter, bit));
        }
    });
}

/// The same for runs of eight bits, to run if any of them is set.
fn each_byte(
    emitter: &mut Emitter,
    offset: usize,
    bits: std::ops::Range<usize>,
    mut body: impl FnMut(&mut Emitter, std::ops::Range<usize>),
) {
    let runs = |bits: std::ops::Range<usize>, size: usize| {
        let starts = (bits.start / size * size..bits.end).step_by(size);
        starts
            .map(move |start| start.max(bits.start)..(start + size).min(bits.end))
            .filter(|run| !run.is_empty())
    };
    let is_long = bits.len() > LONG_RUN;
    for word in runs(bits, 32) {
        let mut bytes = |emitter: &mut Emitter| {
            for byte in runs(word.clone(), 8) {
                if_any(emitter, offset, byte.clone(), |emitter| body(emitter, byte));
            }
        };
        if is_long {
            if_any(emitter, offset, word.clone(), bytes)
        } else {
            bytes(emitter)
        }
    }
}

/// Emits `body` behind a test of some bits of one word.
fn if_any(
    emitter: &mut Emitter,
    offset: usize,
    bits: std::ops::Range<usize>,
    body: impl FnOnce(&mut Emitter),
) {
    let word = emitter
        .builder
        .load_cell(emitter.frame, Cell::new(offset + bits.start / 32 * 4, 32));
    let mask = (u32::MAX >> (32 - bits.len())) << (bits.start % 32);
    let set = emitter.builder.ins().band_imm_u(word, i64::from(mask));
    emitter.when(set, body);
}
