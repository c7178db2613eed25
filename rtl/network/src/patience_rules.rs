use uncore_cells::prelude::*;

use crate::geometry::RIVALS;

/// Asserts that nobody starves: no one waits through more than `limit` chances in a row.
///
/// It watches one requester at a time, and moves on only when that one does not wait. So it
/// would come to rest on any that waited for ever.
#[derive(LogicBlock, Contract, Default)]
pub struct PatienceRules {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub waiting: Signal<In, Bits<RIVALS>>,
    /// Somebody could be served in this cycle.
    pub chance: Signal<In, Bit>,
    watched: Reg<Bits<RIVALS>>,
    missed: Reg<Bits<5>>,
    nobody_starves: Assert,
    _limit: u64,
}

impl PatienceRules {
    pub fn new(limit: usize) -> Self {
        Self {
            watched: Reg::new(1.into()),
            _limit: limit as u64,
            ..Self::default()
        }
    }
}

impl Logic for PatienceRules {
    #[hdl_gen]
    fn update(&mut self) {
        reg_setup!(self, watched, missed);
        if (self.waiting.val() & self.watched.q.val()).any() {
            self.missed.d.next = self.missed.q.val() + self.chance.val();
        } else {
            self.missed.d.next = 0.into();
            if self.waiting.val().any() {
                self.watched.d.next = (self.watched.q.val() << 1)
                    .replace_bit(0, self.watched.q.val().get_bit(RIVALS - 1));
            }
        }
        self.nobody_starves.holds.next = self.missed.q.val() <= self._limit;
    }
}
