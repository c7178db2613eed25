use uncore_cells::prelude::*;

use crate::link::Symbol;

/// The cycles from one hit to the next: a prime, so that no traffic keeps step.
const PERIOD: u64 = 1021;
const DUE: u64 = PERIOD - 2;

/// Inverts one bit on a link now and then: each of the data's in turn, and the flag as often.
/// The hits are further apart than a packet is long, so the CRC is sure to catch them.
///
/// - Latency: a hit every 1,021 cycles while `enable` is high.
/// - Reset: silent.
#[derive(LogicBlock, Contract, Default)]
pub struct Jammer {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub enable: Signal<In, Bit>,
    pub noise: Signal<Out, Symbol>,
    age: Reg<Bits<10>>,
    due: Reg<Bit>,
    turn: Reg<Bits<5>>,
    flips: Reg<Symbol>,
}

impl Logic for Jammer {
    #[hdl_gen]
    fn update(&mut self) {
        reg_setup!(self, age, due, turn, flips);
        self.due.d.next = self.age.q.val() == DUE;
        self.flips.d.next.data = 0.into();
        self.flips.d.next.flag = false;
        if self.due.q.val() {
            self.age.d.next = 0.into();
            self.turn.d.next = self.turn.q.val() + 1;
            if self.turn.q.val().get_bit(0) {
                self.flips.d.next.flag = true;
            } else {
                self.flips.d.next.data = bits::<16>(1) << self.turn.q.val().get_bits::<4>(1);
            }
        } else if self.enable.val() {
            self.age.d.next = self.age.q.val() + 1;
        }
        self.noise.next = self.flips.q.val();
    }
}
