//! Checks the sizes that an FST's blocks claim. `wellen` would allocate them unseen, and a failed
//! allocation ends the process.

use std::io::{self, Read, Seek, SeekFrom};

/// Nothing packs tighter than these. LZ4 used once packs less than deflate.
const DEFLATE_RATIO: u64 = 1032;
const DOUBLE_LZ4_RATIO: u64 = 1 << 16;

/// The place of the first block that is longer than the file, or claims more than it can hold.
pub fn first_damaged(input: &mut (impl Read + Seek), size: u64) -> io::Result<Option<u64>> {
    let mut word = |place: u64| {
        let mut bytes = [0; 8];
        input.seek(SeekFrom::Start(place))?;
        input.read_exact(&mut bytes)?;
        io::Result::Ok(u64::from_be_bytes(bytes))
    };
    // A block is a byte for its kind, and a length that counts itself.
    let mut start = 0;
    while start < size {
        let left = size - start - 1;
        let length = if left < 8 { 0 } else { word(start + 1)? };
        if !(8..=left).contains(&length) {
            return Ok(Some(start));
        }
        let (claims, ratio) = match word(start)? >> 56 {
            // Changes end with the sizes of their table of times.
            1 | 5 | 8 => (length.saturating_sub(24)..length, DEFLATE_RATIO),
            // Widths start with their size and their count.
            3 => (8..24, DEFLATE_RATIO),
            // The hierarchy, and a wrapper round the whole file, start with their size.
            4 | 6 | 254 => (8..16, DEFLATE_RATIO),
            7 => (8..16, DOUBLE_LZ4_RATIO),
            _ => (0..0, 0),
        };
        for place in claims.step_by(8) {
            if place + 8 > length || word(start + 1 + place)? / ratio > length {
                return Ok(Some(start));
            }
        }
        start += 1 + length;
    }
    Ok(None)
}
