use uncore_cells::prelude::*;
use uncore_prim::StreamOut;

use crate::header::{Number, Set};
use crate::numberer::Numberer;

#[derive(Clone, Copy, Debug, PartialEq, Eq, LogicState)]
enum Phase {
    Gathering,
    Picking,
    Naming,
    Offering,
}

/// A set of clusters that are owed something, offered one at a time. It is never full.
///
/// Those that join during a round wait for the next, so none is passed over twice.
///
/// - Latency: 4 cycles from `joining` to the offer, and 2 from one offer to the next.
/// - Reset: empty.
/// - Assumes: a cluster does not join while it is in the set.
#[derive(LogicBlock, Contract, Default)]
pub struct Roster {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub joining: Signal<In, Set>,
    pub member: StreamOut<Number>,
    /// As of one cycle ago.
    pub empty: Signal<Out, Bit>,
    numberer: Numberer,
    phase: Reg<Phase>,
    waiting: Reg<Set>,
    round: Reg<Set>,
    picked: DataReg<Set>,
    named: Reg<Number>,
    idle: Reg<Bit>,
    nobody_joins_twice: Assume,
}

impl Logic for Roster {
    #[hdl_gen]
    fn update(&mut self) {
        reg_setup!(self, phase, waiting, round, named, idle);
        data_setup!(self, picked);
        self.member.valid.next = self.phase.q.val() == Phase::Offering;
        self.member.data.next = self.named.q.val();
        self.empty.next = self.idle.q.val();
        self.idle.d.next = self.phase.q.val() == Phase::Gathering && !self.waiting.q.val().any();
        self.waiting.d.next = self.waiting.q.val() | self.joining.val();
        self.picked.d.next = self.round.q.val() & !(self.round.q.val() - 1);
        self.numberer.set.next = self.picked.q.val();
        match self.phase.q.val() {
            Phase::Gathering => {
                self.round.d.next = self.waiting.q.val();
                self.waiting.d.next = self.joining.val();
                if self.waiting.q.val().any() {
                    self.phase.d.next = Phase::Picking;
                }
            }
            Phase::Picking => self.phase.d.next = Phase::Naming,
            Phase::Naming => {
                self.named.d.next = self.numberer.number.val();
                self.round.d.next = self.round.q.val() & !self.picked.q.val();
                self.phase.d.next = Phase::Gathering;
                if self.picked.q.val().any() {
                    self.phase.d.next = Phase::Offering;
                }
            }
            Phase::Offering => {
                if self.member.ready.val() {
                    self.phase.d.next = Phase::Naming;
                }
            }
        }

        self.nobody_joins_twice.holds.next =
            !(self.joining.val() & (self.waiting.q.val() | self.round.q.val())).any();
    }
}
