use uncore_cells::prelude::*;

use crate::level::Level;

/// Counts the posted writes that have not been acknowledged, up to 32, and remembers until the
/// next fence whether one failed or was given up.
///
/// - Latency: 1 cycle.
/// - Reset: none is outstanding.
#[derive(LogicBlock, Contract, Default)]
pub struct WriteCounter {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub posted: Signal<In, Bit>,
    pub acknowledged: Signal<In, Bit>,
    /// Goes with `acknowledged`.
    pub failed: Signal<In, Bit>,
    pub give_up: Signal<In, Bit>,
    pub fenced: Signal<In, Bit>,
    pub count: Signal<Out, Bits<6>>,
    pub outstanding: Signal<Out, Bit>,
    pub full: Signal<Out, Bit>,
    /// A write is lost in this cycle.
    pub loses: Signal<Out, Bit>,
    pub lost: Signal<Out, Bit>,
    level: Level<6>,
    has_lost: Reg<Bit>,
    at_most_32_are_outstanding: Assert,
    fence_reports_a_lost_write: Cover,
}

impl Logic for WriteCounter {
    #[hdl_gen]
    fn update(&mut self) {
        child_setup!(self, level);
        reg_setup!(self, has_lost);
        self.level.up.next = self.posted.val();
        self.level.down.next = self.acknowledged.val();
        self.level.clear.next = self.give_up.val();
        self.count.next = self.level.count.val();
        self.outstanding.next = self.level.any.val();
        self.full.next = self.level.count.val().get_bit(5);
        self.loses.next = (self.acknowledged.val() && self.failed.val())
            || (self.give_up.val() && self.level.any.val());
        self.has_lost.d.next = self.loses.val() || (self.has_lost.q.val() && !self.fenced.val());
        self.lost.next = self.has_lost.q.val();

        self.at_most_32_are_outstanding.holds.next = self.level.count.val() <= 32;
        self.fence_reports_a_lost_write.holds.next = self.fenced.val() && self.has_lost.q.val();
    }
}
