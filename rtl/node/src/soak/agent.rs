use smart_default::SmartDefault;
use uncore_cells::prelude::*;
use uncore_prim::{LoadGate, RandomSource};
use uncore_t3d::PE_BITS;

use super::programs::{Instruction, Operand};
use super::store::ProgramStore;
use crate::blank::Blank;
use crate::{Access, Function, Op, ProcessorCore, Word};

/// The most lines that agents own in one memory.
const MOST_LINES: usize = 128;

#[derive(Copy, Clone, Debug, PartialEq, LogicState)]
enum Running {
    Idle,
    Aim,
    Fetch,
    Evaluate,
    Prepare,
    Offer,
    Await,
    Compare,
    Judge,
}

/// A processor that runs random operations on its PE, and checks what each reads.
///
/// It takes any waiting message first. It sends only to higher numbers, so that no two
/// senders can wait for each other's full queues.
///
/// - Latency: `finished` and `alarm` are high for a cycle, at the end of an access.
/// - Reset: takes its seeds, and waits for `go`.
#[derive(LogicBlock, Contract, SmartDefault)]
pub struct SoakAgent {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub go: Signal<In, Bit>,
    pub pe: Signal<In, Bits<PE_BITS>>,
    pub partner: Signal<In, Bits<PE_BITS>>,
    pub gate_seed: Signal<In, Bits<32>>,
    pub value_seed: Signal<In, Bits<32>>,
    pub core: ProcessorCore,
    pub finished: Signal<Out, Bit>,
    /// The low half of the last word that was read.
    pub result: Signal<Out, Bits<32>>,
    pub alarm: Signal<Out, Bit>,
    #[default(LoadGate::new(100))]
    gate: LoadGate,
    random: RandomSource,
    store: ProgramStore,
    blank: Blank<Access>,
    state: Reg<Running>,
    value: DataReg<Bits<32>>,
    distance: DataReg<Bits<7>>,
    target: DataReg<Bits<12>>,
    is_above: DataReg<Bit>,
    operand: Reg<Word>,
    address: Reg<Bits<10>>,
    instruction: Reg<Instruction>,
    differs: DataReg<Bits<2>>,
    failed: Reg<Bit>,
    fetched: Signal<Local, Instruction>,
    word: Signal<Local, Word>,
    line: Signal<Local, Bits<10>>,
    _pes: usize,
    _farthest: usize,
}

impl SoakAgent {
    pub fn new(pes: usize, load: u64) -> Self {
        Self {
            gate: LoadGate::new(load),
            _pes: pes,
            _farthest: MOST_LINES.min(1 << pes.ilog2()) - 1,
            ..Self::default()
        }
    }
}

impl Logic for SoakAgent {
    #[hdl_gen]
    fn update(&mut self) {
        child_setup!(self, gate, random);
        reg_setup!(self, state, operand, address, instruction, failed);
        data_setup!(self, value, distance, target, is_above, differs);
        self.gate.seed.next = self.gate_seed.val();
        self.gate.idle.next = self.go.val() && self.state.q.val() == Running::Idle;
        self.random.seed.next = self.value_seed.val();
        self.random.step.next = self.gate.start.val();
        self.store.clock.next = self.clock.val();
        self.store.start.next = self.state.q.val() == Running::Aim;
        self.store.receives.next = self.core.interrupts.val().message;
        self.store.choice.next = self.value.q.val().get_bits::<4>(28);
        self.store.step.next = self.state.q.val() == Running::Evaluate;
        self.fetched.next = self.store.instruction.val();
        self.word.next = (bit_cast::<64, 32>(!self.value.q.val()) << 32)
            | bit_cast::<64, 32>(self.value.q.val());
        self.line.next =
            (bit_cast::<10, 7>(self.distance.q.val()) << 2) | self.fetched.val().literal;

        self.core.valid.next = self.state.q.val() == Running::Offer;
        self.core.access.next = self.blank.value.val();
        self.core.access.next.op = self.instruction.q.val().op;
        self.core.access.next.register = self.instruction.q.val().register;
        self.core.access.next.entry.function = self.instruction.q.val().function;
        self.core.access.next.entry.pe = self.operand.q.val().get_bits::<PE_BITS>(0);
        self.core.access.next.address = bit_cast::<32, 10>(self.address.q.val());
        self.core.access.next.word = self.operand.q.val();
        self.result.next = self.core.answer.val().word.get_bits::<32>(0);
        self.finished.next = self.state.q.val() == Running::Judge && self.instruction.q.val().last;
        self.alarm.next = self.state.q.val() == Running::Judge
            && (self.failed.q.val()
                || (self.instruction.q.val().checks && self.differs.q.val().any()));

        match self.state.q.val() {
            Running::Idle => {
                if self.gate.start.val() {
                    self.value.d.next = self.random.value.val();
                    self.distance.d.next =
                        self.random.value.val().get_bits::<7>(20) & self._farthest.to_bits::<7>();
                    self.state.d.next = Running::Aim;
                }
            }
            Running::Aim => {
                self.target.d.next = bit_cast::<12, PE_BITS>(self.pe.val())
                    + bit_cast::<12, 7>(self.distance.q.val());
                self.state.d.next = Running::Fetch;
            }
            Running::Fetch => {
                self.is_above.d.next = self.distance.q.val().any();
                if self.target.q.val().index() >= self._pes {
                    self.target.d.next = self.target.q.val() - self._pes.to_bits::<12>();
                    self.is_above.d.next = false;
                }
                self.state.d.next = Running::Evaluate;
            }
            Running::Evaluate => {
                self.instruction.d.next = self.fetched.val();
                self.address.d.next = self.fetched.val().literal;
                if self.fetched.val().address == Operand::Line {
                    self.address.d.next = self.line.val();
                } else if self.fetched.val().address == Operand::PeBit {
                    self.address.d.next = bits::<10>(0).replace_bit(0, self.pe.val().get_bit(0));
                }
                match self.fetched.val().operand {
                    Operand::Value => self.operand.d.next = self.word.val(),
                    Operand::Inverse => self.operand.d.next = !self.word.val(),
                    Operand::Even => {
                        self.operand.d.next =
                            bit_cast::<64, 32>(self.value.q.val().replace_bit(0, false))
                    }
                    Operand::Odd => {
                        self.operand.d.next =
                            bit_cast::<64, 32>(self.value.q.val().replace_bit(0, true))
                    }
                    Operand::Target => {
                        self.operand.d.next = bit_cast::<64, 12>(self.target.q.val())
                    }
                    Operand::Own => self.operand.d.next = bit_cast::<64, PE_BITS>(self.pe.val()),
                    Operand::Partner => {
                        self.operand.d.next = bit_cast::<64, PE_BITS>(self.partner.val())
                    }
                    Operand::Line => self.operand.d.next = bit_cast::<64, 10>(self.line.val()),
                    _ => self.operand.d.next = bit_cast::<64, 10>(self.fetched.val().literal),
                }
                self.state.d.next = Running::Prepare;
            }
            Running::Prepare => {
                if self.instruction.q.val().function == Function::Message && !self.is_above.q.val()
                {
                    self.state.d.next = Running::Idle;
                } else if !self.instruction.q.val().awaits_blt || self.core.interrupts.val().blt {
                    self.state.d.next = Running::Offer;
                }
            }
            Running::Offer => {
                if self.core.ready.val() {
                    self.state.d.next = Running::Await;
                }
            }
            Running::Await => {
                self.failed.d.next = self.core.answer.val().failed;
                if self.core.answer.val().done {
                    self.state.d.next = Running::Compare;
                } else if self.instruction.q.val().op == Op::SetAnnex
                    || self.instruction.q.val().op == Op::SetSwap
                    || self.instruction.q.val().op == Op::Buffer
                {
                    self.state.d.next = Running::Evaluate;
                }
            }
            Running::Compare => {
                self.differs.d.next = bits::<2>(0)
                    .replace_bit(
                        0,
                        self.result.val() != self.operand.q.val().get_bits::<32>(0),
                    )
                    .replace_bit(
                        1,
                        self.core.answer.val().word.get_bits::<32>(32)
                            != self.operand.q.val().get_bits::<32>(32),
                    );
                if self.instruction.q.val().captures {
                    self.value.d.next = self.result.val();
                }
                self.state.d.next = Running::Judge;
            }
            Running::Judge => {
                self.state.d.next = Running::Evaluate;
                if self.instruction.q.val().last {
                    self.state.d.next = Running::Idle;
                }
            }
        }
    }
}
