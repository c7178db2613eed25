//! Values as bits in 64-bit words, lowest word first.

use rust_hdl::prelude::{Bits, Signed, Synth, signed_cast};

/// A signal's type that a testbench can drive and read. Derive it for enums and structs.
pub trait Packed: Synth + 'static {
    /// Writes the value at bit `offset` of `words`, which must be zero there.
    fn pack(self, words: &mut [u64], offset: usize);
    /// Reads a value from bit `offset` of `words`.
    fn unpack(words: &[u64], offset: usize) -> Self;
}

/// Sets `width` zero bits, at most 64, from bit `offset` to `value`.
#[inline]
pub fn put(words: &mut [u64], offset: usize, width: usize, value: u64) {
    let (word, shift) = (offset / 64, offset % 64);
    words[word] |= value << shift;
    if shift + width > 64 {
        words[word + 1] |= value >> (64 - shift);
    }
}

/// Reads `width` bits, 1 to 64, from bit `offset`.
#[inline]
pub fn take(words: &[u64], offset: usize, width: usize) -> u64 {
    let (word, shift) = (offset / 64, offset % 64);
    let mut value = words[word] >> shift;
    if shift + width > 64 {
        value |= words[word + 1] << (64 - shift);
    }
    value & (u64::MAX >> (64 - width))
}

impl Packed for bool {
    fn pack(self, words: &mut [u64], offset: usize) {
        put(words, offset, 1, self.into());
    }

    fn unpack(words: &[u64], offset: usize) -> Self {
        take(words, offset, 1) == 1
    }
}

impl<const N: usize> Packed for Bits<N> {
    fn pack(self, words: &mut [u64], offset: usize) {
        if N <= 64 {
            put(words, offset, N, self.to_u64());
        } else {
            (0..N).for_each(|bit| self.get_bit(bit).pack(words, offset + bit));
        }
    }

    fn unpack(words: &[u64], offset: usize) -> Self {
        if N <= 64 {
            take(words, offset, N).into()
        } else {
            let bits: [bool; N] = std::array::from_fn(|bit| bool::unpack(words, offset + bit));
            Bits::Long(bits.into())
        }
    }
}

impl<const N: usize> Packed for Signed<N> {
    fn pack(self, words: &mut [u64], offset: usize) {
        self.inner().pack(words, offset);
    }

    fn unpack(words: &[u64], offset: usize) -> Self {
        signed_cast(Bits::unpack(words, offset))
    }
}
