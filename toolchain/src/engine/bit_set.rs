//! Walks sets of bits that lie in 64-bit words.

use std::ops::Range;

/// Each word that has any of `bits`, and their mask in it.
#[inline]
pub fn masks(bits: Range<usize>) -> impl Iterator<Item = (usize, u64)> {
    (bits.start / 64..bits.end.div_ceil(64)).map(move |index| {
        let below = bits.start.saturating_sub(64 * index);
        let above = (64 * index + 64).saturating_sub(bits.end);
        (index, (u64::MAX << below) & (u64::MAX >> above))
    })
}

/// The bits that are set, the lowest first.
#[inline]
pub fn ones(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        lowest
    })
}
