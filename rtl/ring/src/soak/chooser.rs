use uncore_cells::prelude::*;

use super::judge::TWIST;
use crate::map::{CLUSTER_BASE, NODE_STATE, SCRATCH};
use crate::message::NODE_BITS;
use crate::{Operation, Shape};

const UNMAPPED: u64 = 0x0800;

/// Turns a random word into an operation, and says what should come of it.
///
/// | top 3 bits | operation |
/// |---|---|
/// | 0, 1, 2 | write, read or copy the node's own state, which nobody else writes |
/// | 3, 4 | write or read a register that all nodes share |
/// | 5, 6 | interrupt `partner` in any cluster, present or not |
/// | 7 | read or write an unmapped address, ask for a copy that is not kept, or hang |
///
/// - Latency: 1 cycle.
#[derive(LogicBlock, Contract, Default)]
pub struct Chooser {
    pub clock: Signal<In, Clock>,
    pub node: Signal<In, Bits<NODE_BITS>>,
    pub partner: Signal<In, Bits<NODE_BITS>>,
    pub random: Signal<In, Bits<32>>,
    pub operation: Signal<Out, Operation>,
    /// The address, unless it is an interrupt.
    pub address: Signal<Out, Bits<16>>,
    pub cluster: Signal<Out, Bits<2>>,
    pub data: Signal<Out, Bits<32>>,
    pub is_own: Signal<Out, Bit>,
    pub must_fail: Signal<Out, Bit>,
    chosen: DataReg<Operation>,
    place: DataReg<Bits<16>>,
    own: DataReg<Bit>,
    fails: DataReg<Bit>,
    kind: Signal<Local, Bits<3>>,
    variant: Signal<Local, Bits<2>>,
    low: Signal<Local, Bits<16>>,
    _cpus: usize,
    _switches: usize,
}

impl Chooser {
    pub fn new(shape: Shape) -> Self {
        Self {
            _cpus: shape.cpus(),
            _switches: shape.switches(),
            ..Self::default()
        }
    }
}

impl Logic for Chooser {
    #[hdl_gen]
    fn update(&mut self) {
        data_setup!(self, chosen, place, own, fails);
        self.operation.next = self.chosen.q.val();
        self.address.next = self.place.q.val();
        self.is_own.next = self.own.q.val();
        self.must_fail.next = self.fails.q.val();
        self.kind.next = self.random.val().get_bits::<3>(29);
        self.variant.next = self.random.val().get_bits::<2>(27);
        self.cluster.next = self.variant.val();
        self.low.next = self.random.val().get_bits::<16>(0);
        self.data.next = bit_cast::<32, 16>(self.low.val())
            | (bit_cast::<32, 16>((self.low.val() << TWIST) | (self.low.val() >> (16 - TWIST)))
                << 16);

        self.own.d.next = false;
        self.fails.d.next = false;
        self.place.d.next = bit_cast::<16, 2>(self.variant.val()) | SCRATCH;
        if self.random.val().get_bit(26) {
            self.place.d.next = CLUSTER_BASE.into();
        }
        match self.kind.val().index() {
            0 => self.chosen.d.next = Operation::Write,
            1 => self.chosen.d.next = Operation::Read,
            2 => self.chosen.d.next = Operation::Copy,
            3 => self.chosen.d.next = Operation::Write,
            4 => self.chosen.d.next = Operation::Read,
            7 => {
                self.place.d.next = UNMAPPED.into();
                self.fails.d.next = self.variant.val() != 0;
                match self.variant.val().index() {
                    0 => self.chosen.d.next = Operation::Write,
                    1 => self.chosen.d.next = Operation::Read,
                    2 => self.chosen.d.next = Operation::Copy,
                    _ => self.chosen.d.next = Operation::Hang,
                }
            }
            _ => {
                self.chosen.d.next = Operation::Interrupt;
                self.fails.d.next = self.partner.val().index() >= self._cpus
                    || self.variant.val().index() > self._switches;
            }
        }
        if !self.kind.val().get_bit(2) && self.kind.val() != 3 {
            self.own.d.next = true;
            self.place.d.next = bit_cast::<16, NODE_BITS>(self.node.val()) | NODE_STATE;
        }
    }
}
