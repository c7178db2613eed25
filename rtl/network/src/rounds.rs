use uncore_cells::prelude::*;

use crate::Geometry;
use crate::geometry::RIVALS;
use crate::patience_rules::PatienceRules;

/// Picks among rivals in rounds: the lowest that has not had its turn is next, and a round ends
/// when none such is left.
///
/// The order is kept a cycle late, off the path from request to grant. The round-robin `Arbiter`
/// cannot do that, and its carry chains leave no time for the logic around it.
///
/// - Latency: none to `first`. A rival stands back from the cycle after it was first `holder`.
/// - Reset: a new round.
#[derive(LogicBlock, Contract, Default)]
pub struct Rounds {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub requests: Signal<In, Bits<RIVALS>>,
    /// Both are one-hot, or zero.
    pub first: Signal<Out, Bits<RIVALS>>,
    pub holder: Signal<In, Bits<RIVALS>>,
    /// `first` becomes the holder. Only the rules read it.
    pub chance: Signal<In, Bit>,
    were_due: Reg<Bits<RIVALS>>,
    served: Reg<Bits<RIVALS>>,
    due: Signal<Local, Bits<RIVALS>>,
    patience: Vec<PatienceRules>,
    a_served_rival_stands_back: Cover,
}

impl Rounds {
    /// No rival waits through more than `patience` chances.
    pub fn new(geometry: Geometry, patience: usize) -> Self {
        Self {
            patience: geometry.if_ruled(|| PatienceRules::new(patience)),
            ..Self::default()
        }
    }
}

impl Logic for Rounds {
    #[hdl_gen]
    fn update(&mut self) {
        reg_setup!(self, were_due, served);
        self.due.next = self.requests.val() & !self.served.q.val();
        self.first.next = self.due.val()
            & !((self.due.val() << 1) | (self.due.val() << 2) | (self.due.val() << 3));
        self.were_due.d.next = self.due.val();
        self.served.d.next = 0.into();
        if (self.were_due.q.val() & !self.holder.val()).any() {
            self.served.d.next = self.served.q.val() | self.holder.val();
        }

        for i in 0..self.patience.len() {
            child_setup!(self, patience[i]);
            self.patience[i].waiting.next = self.requests.val() & !self.holder.val();
            self.patience[i].chance.next = self.chance.val();
        }
        self.a_served_rival_stands_back.holds.next = self.requests.val() != self.due.val();
    }
}
