use uncore_cells::prelude::*;
use uncore_prim::several;

/// Numbers the interrupts on each of four lanes, so that a lost, repeated or overtaken one shows.
///
/// - Latency: `number` is that of `lane` 1 cycle later. `step` takes 1 cycle more.
/// - Reset: every lane is at zero.
#[derive(LogicBlock, Contract)]
pub struct Sequence {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub lane: Signal<In, Bits<2>>,
    pub step: Signal<In, Bit>,
    pub number: Signal<Out, Bits<6>>,
    numbers: Vec<Reg<Bits<6>>>,
    chosen: Reg<Bits<6>>,
}

impl Default for Sequence {
    fn default() -> Self {
        Self {
            clock: Signal::default(),
            reset: Signal::default(),
            lane: Signal::default(),
            step: Signal::default(),
            number: Signal::default(),
            numbers: several(4),
            chosen: Reg::default(),
        }
    }
}

impl Logic for Sequence {
    #[hdl_gen]
    fn update(&mut self) {
        reg_setup!(self, chosen);
        self.number.next = self.chosen.q.val();
        self.chosen.d.next = self.numbers[0].q.val();
        for i in 0..self.numbers.len() {
            reg_setup!(self, numbers[i]);
            if self.lane.val().index() == i {
                self.chosen.d.next = self.numbers[i].q.val();
                if self.step.val() {
                    self.numbers[i].d.next = self.chosen.q.val() + 1;
                }
            }
        }
    }
}
