use uncore_cells::prelude::*;

/// What the admission assumes of the checker's timing.
#[derive(LogicBlock, Contract, Default)]
pub struct HeaderRules {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub ready: Signal<In, Bit>,
    pub parsed: Signal<In, Bit>,
    pub sound: Signal<In, Bit>,
    /// The sender's slot and its sequence bit.
    pub header: Signal<In, Bits<10>>,
    earlier: DataReg<Bits<10>>,
    /// A one for each cycle that the header has held since `parsed`.
    settled: Reg<Bits<6>>,
    judged: Reg<Bit>,
    holds: Signal<Local, Bit>,
    nothing_arrives_before_ready: Assume,
    a_packet_ends_once_and_well_after_its_header: Assume,
    the_header_holds_until_the_verdict: Assume,
}

impl Logic for HeaderRules {
    #[hdl_gen]
    fn update(&mut self) {
        data_setup!(self, earlier);
        reg_setup!(self, settled, judged);
        self.earlier.d.next = self.header.val();
        self.judged.d.next = self.sound.val();
        self.holds.next = self.header.val() == self.earlier.q.val() && !self.parsed.val();
        self.settled.d.next = bits::<6>(0).replace_bit(0, self.parsed.val());
        if self.holds.val() && !self.sound.val() {
            self.settled.d.next = self.settled.q.val() | (self.settled.q.val() << 1);
        }
        self.nothing_arrives_before_ready.holds.next = self.ready.val() || !self.parsed.val();
        self.a_packet_ends_once_and_well_after_its_header.holds.next =
            self.settled.q.val().all() || !self.sound.val();
        self.the_header_holds_until_the_verdict.holds.next =
            self.holds.val() || !(self.sound.val() || self.judged.q.val());
    }
}
