//! The bytes of a running design: the top unit's frame, which holds all others.

use std::ops::Range;

use super::layout::{CHUNK, Cell};
use super::unit::Units;
use crate::engine::bit_set::{masks, ones};
use crate::netlist::ModuleId;

/// The unit of allocation, so that vector loads are aligned.
#[derive(Clone, Copy)]
#[repr(C, align(16))]
struct Chunk([u8; CHUNK]);

#[derive(Clone)]
pub struct Frame(Vec<Chunk>);

impl Frame {
    pub fn new(size: usize) -> Self {
        // One more chunk, so that a whole word can be read at any offset.
        Self(vec![Chunk([0; CHUNK]); size / CHUNK + 1])
    }

    pub fn start(&mut self) -> *mut u8 {
        self.0.as_mut_ptr().cast()
    }

    #[inline]
    pub fn bytes(&mut self) -> &mut [u8] {
        let length = size_of_val(&self.0[..]);
        // SAFETY: chunks are plain bytes without padding.
        unsafe { std::slice::from_raw_parts_mut(self.start(), length) }
    }

    #[inline]
    pub fn word(&mut self, offset: usize) -> u64 {
        let bytes = self.bytes()[offset..].first_chunk();
        u64::from_le_bytes(*bytes.expect("the frame has a spare chunk"))
    }

    #[inline]
    pub fn store(&mut self, cell: Cell, words: impl IntoIterator<Item = u64>) {
        for (word, value) in cell.words().zip(words) {
            let (to, value) = (&mut self.bytes()[word.offset..], value.to_le_bytes());
            // Fixed lengths, so that no copy is a call.
            match word.size() {
                1 => to[..1].copy_from_slice(&value[..1]),
                2 => to[..2].copy_from_slice(&value[..2]),
                4 => to[..4].copy_from_slice(&value[..4]),
                _ => to[..8].copy_from_slice(&value),
            }
        }
    }

    /// Visits the instance of `module` at `start`, and all below it that ran in its last cycle.
    pub fn each_awake(
        &mut self,
        units: &Units,
        (module, start): (ModuleId, usize),
        visit: &mut impl FnMut(&mut Self, ModuleId, usize),
    ) {
        visit(self, module, start);
        let program = &units[module].program;
        let (ran, first) = (start + program.interface.ran, program.groups.len());
        self.each_bit(ran, first..program.bits(), |frame, bit| {
            let call = &program.calls[bit - first];
            frame.each_awake(units, (call.module, start + call.frame), visit);
        });
    }

    /// Visits those that are set among some `bits` of the words from `offset` on.
    #[inline]
    pub fn each_bit(
        &mut self,
        offset: usize,
        bits: Range<usize>,
        mut visit: impl FnMut(&mut Self, usize),
    ) {
        for (index, mask) in masks(bits) {
            for bit in ones(self.word(offset + 8 * index) & mask) {
                visit(self, 64 * index + bit);
            }
        }
    }
}
