//! Hsiao's code for 32 data bits and 7 check bits: it corrects one wrong bit and detects two.
//!
//! Each data bit enters three check bits, and no two enter the same three. Zero is a code word.

use uncore_cells::prelude::*;

use crate::secded_rules::SecdedRules;
use crate::several;

pub const DATA_BITS: usize = 32;
const CHECK_BITS: usize = 7;
const CHECKS_AT: u64 = DATA_BITS as u64;
pub const STORED_BITS: usize = DATA_BITS + CHECK_BITS;

/// The check bits that each data bit enters. Of the 35 sets of three, the ones left out are
/// 0x07, 0x38 and 0x49, so that no check bit has more than 14 inputs.
const COLUMNS: [usize; DATA_BITS] = [
    0x0B, 0x0D, 0x0E, 0x13, 0x15, 0x16, 0x19, 0x1A, 0x1C, 0x23, 0x25, 0x26, 0x29, 0x2A, 0x2C, 0x31,
    0x32, 0x34, 0x43, 0x45, 0x46, 0x4A, 0x4C, 0x51, 0x52, 0x54, 0x58, 0x61, 0x62, 0x64, 0x68, 0x70,
];

/// Adds 7 check bits to a 32-bit word on its way to storage. On the way back it puts one wrong
/// bit right, and reports two.
///
/// - Latency: none to `to_store`. 1 cycle from `stored`, with a register between finding the
///   error and correcting it; the outputs are those of the last cycle with `valid`.
/// - Reset: as after a sound zero.
#[derive(LogicBlock, Contract)]
pub struct Secded {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub new_data: Signal<In, Bits<DATA_BITS>>,
    /// `new_data`, with its check bits above it.
    pub to_store: Signal<Out, Bits<STORED_BITS>>,
    pub valid: Signal<In, Bit>,
    pub stored: Signal<In, Bits<STORED_BITS>>,
    pub data: Signal<Out, Bits<DATA_BITS>>,
    /// One bit was wrong, perhaps a check bit, and `data` is right.
    pub corrected: Signal<Out, Bit>,
    /// Two bits were wrong, and `data` is not to be used.
    pub failed: Signal<Out, Bit>,
    /// The data bits that enter each check bit.
    rows: Vec<Constant<Bits<DATA_BITS>>>,
    /// The same for each part in turn.
    pieces: Vec<Constant<Bits<DATA_BITS>>>,
    word: Reg<Bits<DATA_BITS>>,
    /// Their sum is the syndrome.
    parts: Vec<Reg<Bits<CHECK_BITS>>>,
    new_checks: Signal<Local, Bits<CHECK_BITS>>,
    checks: Signal<Local, Bits<CHECK_BITS>>,
    syndrome: Signal<Local, Bits<CHECK_BITS>>,
    wrong: Signal<Local, Bits<DATA_BITS>>,
    rules: SecdedRules,
    _parts: usize,
}

impl Default for Secded {
    fn default() -> Self {
        Self::in_parts(1)
    }
}

impl Secded {
    /// The same, with one LUT before its register, for a `stored` that comes late in the cycle,
    /// as block RAM's does.
    pub fn for_late_words() -> Self {
        Self::in_parts(4)
    }

    /// Each check's 16 inputs at most are summed in `parts` groups, and registered apart.
    fn in_parts(parts: usize) -> Self {
        let mask = |check: usize, skipped, count| {
            let enters = (0..DATA_BITS).filter(|&bit| COLUMNS[bit] >> check & 1 == 1);
            let bits = enters.skip(skipped).take(count).map(|bit| 1_usize << bit);
            Constant::new(bits.sum::<usize>().to_bits())
        };
        let size = 16 / parts;
        let piece = |n| mask(n % CHECK_BITS, n / CHECK_BITS * size, size);
        Self {
            clock: Signal::default(),
            reset: Signal::default(),
            new_data: Signal::default(),
            to_store: Signal::default(),
            valid: Signal::default(),
            stored: Signal::default(),
            data: Signal::default(),
            corrected: Signal::default(),
            failed: Signal::default(),
            rows: (0..CHECK_BITS)
                .map(|check| mask(check, 0, DATA_BITS))
                .collect(),
            pieces: (0..parts * CHECK_BITS).map(piece).collect(),
            word: Reg::default(),
            parts: several(parts),
            new_checks: Signal::default(),
            syndrome: Signal::default(),
            checks: Signal::default(),
            wrong: Signal::default(),
            rules: SecdedRules::default(),
            _parts: parts,
        }
    }
}

impl Logic for Secded {
    #[hdl_gen]
    fn update(&mut self) {
        reg_setup!(self, word);
        if self.valid.val() {
            self.word.d.next = self.stored.val().get_bits::<DATA_BITS>(0);
        }
        self.new_checks.next = 0.into();
        self.syndrome.next = 0.into();
        for part in 0..self._parts {
            reg_setup!(self, parts[part]);
            self.checks.next = 0.into();
            for i in 0..CHECK_BITS {
                self.checks.next = self.checks.val().replace_bit(
                    i,
                    (self.new_data.val() & self.pieces[part * CHECK_BITS + i].val()).xor(),
                );
            }
            self.new_checks.next = self.new_checks.val() ^ self.checks.val();
            for i in 0..CHECK_BITS {
                self.checks.next = self.checks.val().replace_bit(
                    i,
                    (self.stored.val().get_bits::<DATA_BITS>(0)
                        & self.pieces[part * CHECK_BITS + i].val())
                    .xor(),
                );
            }
            if part == self._parts - 1 {
                self.checks.next =
                    self.checks.val() ^ self.stored.val().get_bits::<CHECK_BITS>(DATA_BITS);
            }
            if self.valid.val() {
                self.parts[part].d.next = self.checks.val();
            }
            self.syndrome.next = self.syndrome.val() ^ self.parts[part].q.val();
        }
        self.to_store.next = bit_cast::<STORED_BITS, DATA_BITS>(self.new_data.val())
            | (bit_cast::<STORED_BITS, CHECK_BITS>(self.new_checks.val()) << CHECKS_AT);

        self.wrong.next = !bits::<DATA_BITS>(0);
        for i in 0..CHECK_BITS {
            // A bit is wrong if all three of its checks fail: one LUT, with the inversion.
            if !self.syndrome.val().get_bit(i) {
                self.wrong.next = self.wrong.val() & !self.rows[i].val();
            }
        }
        self.data.next = self.word.q.val() ^ self.wrong.val();
        self.corrected.next = self.syndrome.val().xor();
        self.failed.next = self.syndrome.val().any() && !self.corrected.val();

        child_setup!(self, rules);
        self.rules.valid.next = self.valid.val();
        self.rules.meant.next = self.new_data.val();
        self.rules.errors.next = self.stored.val() ^ self.to_store.val();
        self.rules.data.next = self.data.val();
        self.rules.corrected.next = self.corrected.val();
        self.rules.failed.next = self.failed.val();
    }
}
