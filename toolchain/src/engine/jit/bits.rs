//! Tests the bits that say what has to run, many at a time.

use cranelift_codegen::ir::{InstBuilder, Value};

use super::emit::Emitter;
use super::layout::Cell;
use super::operator::Operators;

/// This many bits are tested a word at a time first.
const MANY: usize = 256;

/// Bits in the frame, and those of them that count as set without a test.
#[derive(Clone, Copy)]
pub struct Bits<'a> {
    pub offset: usize,
    pub always: &'a [bool],
}

impl Bits<'_> {
    /// Emits `body` for each of some ascending bits, to run if that bit is set. Each test loads
    /// afresh, since a cache sets the bits of the groups after it.
    pub fn each(
        self,
        emitter: &mut Emitter,
        bits: &[usize],
        mut body: impl FnMut(&mut Emitter, usize),
    ) {
        self.each_byte(emitter, bits, |emitter, bits| {
            for &bit in bits {
                self.if_any(emitter, &[bit], |emitter| body(emitter, bit));
            }
        });
    }

    /// The same for those in each byte, to run if any of them is set.
    pub fn each_byte(
        self,
        emitter: &mut Emitter,
        bits: &[usize],
        mut body: impl FnMut(&mut Emitter, &[usize]),
    ) {
        for word in bits.chunk_by(|a, b| a / 32 == b / 32) {
            let mut bytes = |emitter: &mut Emitter| {
                for byte in word.chunk_by(|a, b| a / 8 == b / 8) {
                    self.if_any(emitter, byte, |emitter| body(emitter, byte));
                }
            };
            if bits.len() >= MANY {
                self.if_any(emitter, word, bytes)
            } else {
                bytes(emitter)
            }
        }
    }

    /// Emits `body` behind a test of some bits of one word.
    fn if_any(self, emitter: &mut Emitter, bits: &[usize], body: impl FnOnce(&mut Emitter)) {
        if bits.iter().any(|&bit| self.always.get(bit) == Some(&true)) {
            return body(emitter);
        }
        let word = self.load(emitter, bits[0]);
        let mask = bits.iter().map(|bit| 1 << (bit % 32)).sum::<i64>();
        let set = emitter.builder.ins().band_imm_u(word, mask);
        emitter.when(set, body);
    }

    /// The 32 bits that `bit` is among.
    pub fn load(self, emitter: &mut Emitter, bit: usize) -> Value {
        let cell = Cell::new(self.offset + bit / 32 * 4, 32);
        emitter.builder.load_cell(emitter.frame, cell)
    }
}
