use uncore_cells::prelude::*;

use crate::flit::{PARITY_AT, TAIL_AT, WORD};
use crate::link::{LANES, LinkOut, LinkOutRules};
use crate::rounds::Rounds;
use crate::{FLIT_BITS, Flit, Geometry};

/// Cycles in which every lane has had its turn twice.
const TWO_ROUNDS: usize = 4 * LANES;

/// The sending end of a link: shares it among its lanes, and registers what crosses to it.
///
/// Lanes that are wanted and not stopped take turns of two cycles, with none lost between. A
/// lane has its turn even if its packet has no flit at hand, and a link's only lane has it
/// whenever it is not stopped.
///
/// - Latency: 1 cycle from `wanted` to `turn`, and from `crosses` to the link.
/// - Reset: idle.
#[derive(LogicBlock, Contract, Default)]
pub struct Outlet {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub wanted: Signal<In, Bits<LANES>>,
    /// The lane whose flit may cross in the next cycle.
    pub turn: Signal<Out, Bits<LANES>>,
    pub crosses: Signal<In, Bits<LANES>>,
    pub word: Signal<In, Bits<WORD>>,
    pub link: LinkOut,
    chosen: Reg<Bits<LANES>>,
    /// Empty on a link of one lane.
    rounds: Vec<Rounds>,
    valid: Reg<Bits<LANES>>,
    flit: DataReg<Flit>,
    rules: Vec<LinkOutRules>,
    a_wanted_lane_is_stopped: Cover,
}

impl Outlet {
    pub fn new(geometry: Geometry) -> Self {
        let is_shared = geometry.classes * geometry.channels > 1;
        Self {
            rounds: Vec::from_iter(is_shared.then(|| Rounds::new(geometry, TWO_ROUNDS))),
            rules: geometry.if_ruled(LinkOutRules::default),
            ..Self::default()
        }
    }
}

impl Logic for Outlet {
    #[hdl_gen]
    fn update(&mut self) {
        reg_setup!(self, chosen, valid);
        data_setup!(self, flit);
        self.chosen.d.next = !self.link.stop.val() & 1;
        for i in 0..self.rounds.len() {
            child_setup!(self, rounds[i]);
            self.rounds[i].requests.next = self.wanted.val() & !self.link.stop.val();
            self.rounds[i].holder.next = self.chosen.q.val();
            self.rounds[i].chance.next = true;
            self.chosen.d.next = self.rounds[i].first.val();
        }
        self.turn.next = self.chosen.q.val();

        self.valid.d.next = self.crosses.val();
        self.flit.d.next.data = self.word.val().get_bits::<FLIT_BITS>(0);
        self.flit.d.next.parity = self.word.val().get_bit(PARITY_AT);
        self.flit.d.next.tail = self.word.val().get_bit(TAIL_AT);
        self.link.valid.next = self.valid.q.val();
        self.link.flit.next = self.flit.q.val();

        for i in 0..self.rules.len() {
            child_setup!(self, rules[i]);
            self.rules[i].valid.next = self.link.valid.val();
            self.rules[i].stop.next = self.link.stop.val();
        }
        self.a_wanted_lane_is_stopped.holds.next = (self.wanted.val() & self.link.stop.val()).any();
    }
}
