//! One loop in place of the code of many alike groups or calls. It takes the numbers in which they
//! differ from a table, so a large design's code still fits the processor's caches.

use std::ops::Range;

use cranelift_codegen::cursor::{Cursor, FuncCursor};
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{Inst, InstBuilder, InstructionData, MemFlagsData, Value, types};
use rustc_hash::FxHashMap;

use super::alike::Kind;
use super::compiler::Compiler;
use super::emit::Emitter;
use super::layout::Cell;
use super::operator::Operators;
use crate::Result;
use crate::netlist::Exprs;

/// Unless all of a kind is busy, its table starts with an entry for each word of the frame that has
/// any of its bits. An entry holds that word's offset, the bits, those of them that need no test,
/// and the distance to the row of the first.
const WORD: usize = 0;
const MEMBERS: usize = 1;
const ALWAYS: usize = 2;
const ROWS: usize = 3;
const ENTRY: usize = 4;

/// An address that is used this often is worked out once, before the branches.
const WORTH_KEEPING: usize = 3;

/// Defines a function that runs `body` for those of a kind's bits that are `busy`, or set in the
/// words from offset `now` on. No body may set the bit of another.
pub fn define(
    compiler: &mut Compiler,
    exprs: &Exprs,
    kind: &Kind,
    (now, busy): (usize, &[bool]),
    body: &impl Fn(&mut Emitter, usize),
) -> Result<usize> {
    let rows = Rows::new(kind);
    let is_busy = kind.bits.iter().all(|&bit| busy[bit]);
    let words = kind.bits.chunk_by(|a, b| a / 64 == b / 64);
    let words = Vec::from_iter(words.filter(|_| !is_busy));
    let (mut table, mut row) = (Vec::new(), 8 * ENTRY * words.len());
    for bits in &words {
        let mask = |bit: &usize| 1_u64 << (bit % 64);
        let mut entry = [0; ENTRY];
        entry[WORD] = (now + bits[0] / 64 * 8) as u64;
        entry[MEMBERS] = bits.iter().map(mask).sum();
        entry[ALWAYS] = bits.iter().filter(|&&bit| busy[bit]).map(mask).sum();
        entry[ROWS] = (row - table.len()) as u64;
        table.extend(entry.into_iter().flat_map(u64::to_le_bytes));
        row += rows.size * bits.len();
    }
    let entries = table.len();
    for member in 0..kind.bits.len() {
        for (values, size) in &rows.columns {
            table.extend(&values[member].to_le_bytes()[..*size]);
        }
    }
    let (length, start) = (table.len(), compiler.keep(table));
    compiler.define(exprs, |emitter| {
        let of_row = |emitter: &mut Emitter, row| {
            let first = emitter.builder.func.dfg.num_insts();
            body(emitter, kind.bits[0]);
            rows.redirect(emitter, first, row);
        };
        if is_busy {
            each(emitter, start..start + length, rows.size, of_row);
        } else {
            each(
                emitter,
                start..start + entries,
                8 * ENTRY,
                |emitter, entry| {
                    each_due(emitter, entry, rows.size, of_row);
                },
            );
        }
        emitter.builder.number(0, 1)
    })
}

/// Emits a loop over some addresses, `step` apart. It runs at least once.
fn each(
    emitter: &mut Emitter,
    addresses: Range<usize>,
    step: usize,
    body: impl FnOnce(&mut Emitter, Value),
) {
    let builder = &mut emitter.builder;
    let [round, done] = [(); 2].map(|()| builder.create_block());
    let address = builder.append_block_param(round, types::I64);
    let start = builder.number(addresses.start as u64, 64);
    builder.ins().jump(round, &[start.into()]);
    builder.switch_to_block(round);
    body(emitter, address);
    let builder = &mut emitter.builder;
    let next = builder.ins().iadd_imm_u(address, step as i64);
    let goes_on = builder
        .ins()
        .icmp_imm_u(IntCC::NotEqual, next, addresses.end as i64);
    builder
        .ins()
        .brif(goes_on, round, &[next.into()], done, &[]);
    builder.switch_to_block(done);
}

/// Emits a loop over the rows of those of an entry's bits that have to run.
fn each_due(
    emitter: &mut Emitter,
    entry: Value,
    row_size: usize,
    body: impl FnOnce(&mut Emitter, Value),
) {
    let builder = &mut emitter.builder;
    let [round, done] = [(); 2].map(|()| builder.create_block());
    let left = builder.append_block_param(round, types::I64);
    let field = |index: usize| Cell::new(8 * index, 64);
    let [word, members, always] =
        [WORD, MEMBERS, ALWAYS].map(|at| builder.load_cell(entry, field(at)));
    let word = builder.ins().iadd(emitter.frame, word);
    let set = builder.load_cell(word, field(0));
    let set = builder.ins().band(set, members);
    let due = builder.ins().bor(set, always);
    builder.ins().brif(due, round, &[due.into()], done, &[]);

    builder.switch_to_block(round);
    let [members, rows] = [MEMBERS, ROWS].map(|at| builder.load_cell(entry, field(at)));
    let borrowed = builder.ins().iadd_imm_s(left, -1);
    let below = builder.ins().band_not(borrowed, left);
    let earlier = builder.ins().band(below, members);
    let rank = builder.ins().popcnt(earlier);
    let row = builder.ins().imul_imm_u(rank, row_size as i64);
    let row = builder.ins().iadd(row, rows);
    let row = builder.ins().iadd(row, entry);
    let left = builder.ins().band(left, borrowed);
    body(emitter, row);
    let builder = &mut emitter.builder;
    builder.ins().brif(left, round, &[left.into()], done, &[]);
    builder.switch_to_block(done);
}

/// The numbers in which a kind's bits differ: a row for each bit.
#[derive(Default)]
struct Rows {
    /// Each one's values, and the bytes that they take.
    columns: Vec<(Vec<i64>, usize)>,
    size: usize,
    /// An instruction, the place in the row from which it gets its number, and what to add to that.
    uses: Vec<(usize, usize, i64)>,
}

impl Rows {
    fn new(kind: &Kind) -> Self {
        let (mut rows, mut places) = (Self::default(), FxHashMap::default());
        for number in &kind.numbers {
            let least = number.values.iter().copied().min().unwrap_or(0);
            if number.values.iter().all(|&value| value == least) {
                continue;
            }
            // Offsets that move together share a column.
            let (added, size) = if number.is_offset { (least, 4) } else { (0, 8) };
            let column = (
                Vec::from_iter(number.values.iter().map(|it| it - added)),
                size,
            );
            let place = *places.entry(column).or_insert_with_key(|column| {
                rows.columns.push(column.clone());
                rows.size += size;
                rows.size - size
            });
            rows.uses.push((number.instruction, place, added));
        }
        rows
    }

    /// Makes the first bit's code, from instruction `first` on, serve the bit of any `row`.
    fn redirect(&self, emitter: &mut Emitter, first: usize, row: Value) {
        let (frame, flags) = (emitter.frame, MemFlagsData::new().with_notrap());
        let mut cursor = FuncCursor::new(emitter.builder.func);
        let inst = |index: usize| Inst::from_u32((first + index) as u32);
        let mut counts = FxHashMap::<usize, usize>::default();
        (self.uses.iter()).for_each(|(_, place, _)| *counts.entry(*place).or_default() += 1);
        let mut kept = FxHashMap::default();
        for &(index, place, added) in &self.uses {
            let mut data = cursor.func.dfg.insts[inst(index)];
            let (InstructionData::Load {
                arg: base, offset, ..
            }
            | InstructionData::Store {
                args: [_, base],
                offset,
                ..
            }) = &mut data
            else {
                let ty = cursor.func.dfg.ctrl_typevar(inst(index));
                (cursor.func.replace(inst(index))).load(ty, flags, row, place as i32);
                continue;
            };
            let before = if counts[&place] < WORTH_KEEPING {
                index
            } else {
                0
            };
            *base = *kept.entry((place, before)).or_insert_with(|| {
                cursor.goto_inst(inst(before));
                let moved = cursor.ins().uload32(flags, row, place as i32);
                cursor.ins().iadd(frame, moved)
            });
            *offset = (added as i32).into();
            cursor.func.dfg.insts[inst(index)] = data;
        }
    }
}
