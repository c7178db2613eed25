use uncore_cells::prelude::*;

use crate::seat::{OfferIn, OfferOut, Outcome};

/// Lets two sources share a station, a session each in turn.
///
/// The turn passes after a refusal too, so a source whose receiver is full never holds up the
/// other. That is what keeps traffic into a cluster apart from traffic out of it.
///
/// - Latency: none for `valid`; `message` is the chosen source's from the next cycle.
/// - Reset: the first source has the turn.
#[derive(LogicBlock, Contract, Default)]
pub struct Alternator {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub first: OfferIn,
    pub second: OfferIn,
    pub offer: OfferOut,
    second_has_turn: Reg<Bit>,
    over: Signal<Local, Bit>,
    nothing: Signal<Local, Outcome>,
}

impl Logic for Alternator {
    #[hdl_gen]
    fn update(&mut self) {
        reg_setup!(self, second_has_turn);
        self.nothing.next.settled = false;
        self.nothing.next.failed = false;
        self.nothing.next.refused = false;
        self.over.next = self.offer.outcome.val().settled || self.offer.outcome.val().refused;
        self.offer.valid.next = self.first.valid.val() || self.second.valid.val();
        self.first.batch.next = self.offer.batch.val();
        self.second.batch.next = self.offer.batch.val();
        if self.second_has_turn.q.val() {
            self.offer.message.next = self.second.message.val();
            self.first.outcome.next = self.nothing.val();
            self.second.outcome.next = self.offer.outcome.val();
            self.second_has_turn.d.next =
                !self.first.valid.val() || (self.second.valid.val() && !self.over.val());
        } else {
            self.offer.message.next = self.first.message.val();
            self.first.outcome.next = self.offer.outcome.val();
            self.second.outcome.next = self.nothing.val();
            self.second_has_turn.d.next =
                self.second.valid.val() && (!self.first.valid.val() || self.over.val());
        }
    }
}
