use uncore_cells::prelude::*;

use crate::{Register, Setting};

/// The engine as one PE sees it. `Ready`, `Done` and `Failed` interrupt that PE.
#[derive(Copy, Clone, Debug, PartialEq, LogicState, Packed)]
pub enum BltState {
    Idle,
    Queued,
    /// The PE has the engine, and may write its settings.
    Ready,
    Running,
    Done,
    Failed,
}

/// Gives the engine to the two PEs in turn, and passes on the settings of the one that has it.
///
/// - Latency: 1 cycle to `states` and to `setting`.
/// - Reset: both are idle.
#[derive(LogicBlock, Contract, Default)]
pub struct BltControl {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub settings: [Signal<In, Setting>; 2],
    pub states: [Signal<Out, BltState>; 2],
    pub owner: Signal<Out, Bit>,
    pub setting: Signal<Out, Setting>,
    pub finished: Signal<In, Bit>,
    pub failed: Signal<In, Bit>,
    progress: [Reg<BltState>; 2],
    holder: Reg<Bit>,
    taken: Reg<Bit>,
    passed: Reg<Setting>,
    asked: Signal<Local, Setting>,
    one_pe_has_the_engine: Assert,
    one_pe_waits_for_the_other: Cover,
}

impl Logic for BltControl {
    #[hdl_gen]
    fn update(&mut self) {
        reg_setup!(self, holder, taken, passed);
        self.owner.next = self.holder.q.val();
        self.setting.next = self.passed.q.val();
        self.passed.d.next.valid = false;
        for i in 0..2 {
            reg_setup!(self, progress[i]);
            self.states[i].next = self.progress[i].q.val();
            self.asked.next = self.settings[i].val();
            match self.progress[i].q.val() {
                BltState::Idle => {
                    if self.asked.val().valid && self.asked.val().register == Register::BltRequest {
                        self.progress[i].d.next = BltState::Queued;
                    }
                }
                BltState::Queued => {
                    if !self.taken.q.val()
                        && (self.holder.q.val() != (i == 1)
                            || self.progress[1 - i].q.val() != BltState::Queued)
                    {
                        self.progress[i].d.next = BltState::Ready;
                        self.holder.d.next = i == 1;
                        self.taken.d.next = true;
                    }
                }
                BltState::Ready => {
                    self.passed.d.next = self.asked.val();
                    if self.asked.val().valid && self.asked.val().register == Register::BltStart {
                        self.progress[i].d.next = BltState::Running;
                    }
                }
                BltState::Running => {
                    if self.finished.val() {
                        self.taken.d.next = false;
                        self.progress[i].d.next = BltState::Done;
                        if self.failed.val() {
                            self.progress[i].d.next = BltState::Failed;
                        }
                    }
                }
                _ => {
                    if self.asked.val().valid && self.asked.val().register == Register::BltResult {
                        self.progress[i].d.next = BltState::Idle;
                    }
                }
            }
        }

        self.one_pe_has_the_engine.holds.next = (self.progress[0].q.val() == BltState::Ready
            || self.progress[0].q.val() == BltState::Running)
            == (self.taken.q.val() && !self.holder.q.val())
            && (self.progress[1].q.val() == BltState::Ready
                || self.progress[1].q.val() == BltState::Running)
                == (self.taken.q.val() && self.holder.q.val());
        self.one_pe_waits_for_the_other.holds.next = self.taken.q.val()
            && (self.progress[0].q.val() == BltState::Queued
                || self.progress[1].q.val() == BltState::Queued);
    }
}
