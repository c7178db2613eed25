//! Hsiao's code for 32 data bits and 7 check bits: it corrects one wrong bit and detects two.
//!
//! Each data bit enters three check bits, and no two enter the same three. Zero is a code word.

use uncore_cells::prelude::*;

use crate::secded_rules::SecdedRules;

pub const DATA_BITS: usize = 32;
const CHECK_BITS: usize = 7;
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
    word: Reg<Bits<DATA_BITS>>,
    syndrome: Reg<Bits<CHECK_BITS>>,
    checks: Signal<Local, Bits<CHECK_BITS>>,
    wrong: Signal<Local, Bits<DATA_BITS>>,
    rules: SecdedRules,
}

impl Default for Secded {
    fn default() -> Self {
        let row = |check| {
            let enters = |(bit, column): (usize, &usize)| (column >> check & 1) << bit;
            Constant::new(
                COLUMNS
                    .iter()
                    .enumerate()
                    .map(enters)
                    .sum::<usize>()
                    .to_bits(),
            )
        };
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
            rows: (0..CHECK_BITS).map(row).collect(),
            word: Reg::default(),
            syndrome: Reg::default(),
            checks: Signal::default(),
            wrong: Signal::default(),
            rules: SecdedRules::default(),
        }
    }
}

impl Logic for Secded {
    #[hdl_gen]
    fn update(&mut self) {
        reg_setup!(self, word, syndrome);
        self.to_store.next = bit_cast::<STORED_BITS, DATA_BITS>(self.new_data.val());
        self.checks.next = 0.into();
        self.wrong.next = !bits::<DATA_BITS>(0);
        for i in 0..CHECK_BITS {
            self.to_store.next = self.to_store.val().replace_bit(
                DATA_BITS + i,
                (self.new_data.val() & self.rows[i].val()).xor(),
            );
            self.checks.next = self.checks.val().replace_bit(
                i,
                (self.stored.val().get_bits::<DATA_BITS>(0) & self.rows[i].val()).xor(),
            );
            // A bit is wrong if all three of its checks fail: one LUT, with the inversion.
            if !self.syndrome.q.val().get_bit(i) {
                self.wrong.next = self.wrong.val() & !self.rows[i].val();
            }
        }
        if self.valid.val() {
            self.word.d.next = self.stored.val().get_bits::<DATA_BITS>(0);
            self.syndrome.d.next =
                self.checks.val() ^ self.stored.val().get_bits::<CHECK_BITS>(DATA_BITS);
        }
        self.data.next = self.word.q.val() ^ self.wrong.val();
        self.corrected.next = self.syndrome.q.val().xor();
        self.failed.next = self.syndrome.q.val().any() && !self.corrected.val();

        child_setup!(self, rules);
        self.rules.valid.next = self.valid.val();
        self.rules.meant.next = self.new_data.val();
        self.rules.errors.next = self.stored.val() ^ self.to_store.val();
        self.rules.data.next = self.data.val();
        self.rules.corrected.next = self.corrected.val();
        self.rules.failed.next = self.failed.val();
    }
}
