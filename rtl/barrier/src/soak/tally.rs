use uncore_cells::prelude::*;

/// Bits of a count of operations: one from each PE of the largest tree.
pub const TALLY_BITS: usize = 13;

/// One link of the chain that gathers the PEs' results, so that no sum is wider than two.
///
/// - Latency: 1 cycle.
/// - Reset: zeros.
#[derive(LogicBlock, Contract, Default)]
pub struct SoakTally {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub finished: Signal<In, Bit>,
    pub result: Signal<In, Bits<32>>,
    pub alarm: Signal<In, Bit>,
    pub count_in: Signal<In, Bits<TALLY_BITS>>,
    pub hash_in: Signal<In, Bits<32>>,
    pub alarm_in: Signal<In, Bit>,
    pub count_out: Signal<Out, Bits<TALLY_BITS>>,
    pub hash_out: Signal<Out, Bits<32>>,
    pub alarm_out: Signal<Out, Bit>,
    count: Reg<Bits<TALLY_BITS>>,
    hash: Reg<Bits<32>>,
    alarmed: Reg<Bit>,
    counted: Signal<Local, Bits<32>>,
    two_operations_share_a_count: Cover,
}

impl Logic for SoakTally {
    #[hdl_gen]
    fn update(&mut self) {
        reg_setup!(self, count, hash, alarmed);
        self.counted.next = 0.into();
        if self.finished.val() {
            self.counted.next = self.result.val();
        }
        // The rotation keeps equal results of two PEs from cancelling.
        self.hash.d.next =
            ((self.hash_in.val() << 1) | (self.hash_in.val() >> 31)) ^ self.counted.val();
        self.count.d.next = self.count_in.val() + self.finished.val();
        self.alarmed.d.next = self.alarm_in.val() || self.alarm.val();
        self.count_out.next = self.count.q.val();
        self.hash_out.next = self.hash.q.val();
        self.alarm_out.next = self.alarmed.q.val();

        self.two_operations_share_a_count.holds.next =
            self.finished.val() && self.count_in.val().any();
    }
}
