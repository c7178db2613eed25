use uncore_cells::prelude::*;

use crate::flit::{PARITY_AT, TAIL_AT, WORD};
use crate::geometry::WAYS;
use crate::link::{LANES, LinkOut, LinkOutRules};
use crate::patience_rules::PatienceRules;
use crate::{FLIT_BITS, Flit, Geometry};

/// Cycles in which every lane has had its turn twice.
const TWO_ROUNDS: u64 = 4 * LANES as u64;

/// The sending end of a link: shares it among its lanes, and registers what crosses to it.
///
/// Lanes that are wanted and not stopped take turns of two cycles, with none lost between. A
/// lane has its turn even if its packet has no flit at hand.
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
    /// The lanes that were due in the last cycle.
    were_due: Reg<Bits<LANES>>,
    /// The lanes that have had a turn in this round.
    served: Reg<Bits<LANES>>,
    valid: Reg<Bits<LANES>>,
    flit: DataReg<Flit>,
    due: Signal<Local, Bits<LANES>>,
    patience: Vec<PatienceRules>,
    rules: LinkOutRules,
    a_wanted_lane_is_stopped: Cover,
}

impl Outlet {
    pub fn new(geometry: Geometry) -> Self {
        Self {
            patience: PatienceRules::if_wanted(geometry.has_patience_rules, TWO_ROUNDS),
            ..Self::default()
        }
    }
}

impl Logic for Outlet {
    #[hdl_gen]
    fn update(&mut self) {
        child_setup!(self, rules);
        reg_setup!(self, chosen, were_due, served, valid);
        data_setup!(self, flit);
        self.due.next = self.wanted.val() & !self.link.stop.val() & !self.served.q.val();
        self.chosen.d.next = self.due.val()
            & !((self.due.val() << 1) | (self.due.val() << 2) | (self.due.val() << 3));
        self.turn.next = self.chosen.q.val();
        self.were_due.d.next = self.due.val();
        self.served.d.next = 0.into();
        if (self.were_due.q.val() & !self.chosen.q.val()).any() {
            self.served.d.next = self.served.q.val() | self.chosen.q.val();
        }

        self.valid.d.next = self.crosses.val();
        self.flit.d.next.data = self.word.val().get_bits::<FLIT_BITS>(0);
        self.flit.d.next.parity = self.word.val().get_bit(PARITY_AT);
        self.flit.d.next.tail = self.word.val().get_bit(TAIL_AT);
        self.link.valid.next = self.valid.q.val();
        self.link.flit.next = self.flit.q.val();

        for i in 0..self.patience.len() {
            child_setup!(self, patience[i]);
            self.patience[i].waiting.next = bit_cast::<WAYS, LANES>(
                self.wanted.val() & !self.link.stop.val() & !self.chosen.q.val(),
            );
            self.patience[i].chance.next = true;
        }
        self.rules.valid.next = self.link.valid.val();
        self.rules.stop.next = self.link.stop.val();
        self.a_wanted_lane_is_stopped.holds.next = (self.wanted.val() & self.link.stop.val()).any();
    }
}
