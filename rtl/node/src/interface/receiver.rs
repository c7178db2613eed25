use uncore_cells::prelude::*;
use uncore_network::Flit;
use uncore_prim::{StreamIn, StreamOut, several};

use super::head_decoder::HeadDecoder;
use crate::stepper::Stepper;
use crate::{HEAD_FLITS, Head, Identity, Note, Word};

/// Puts a packet together, checks it, and hands it on a word at a time.
///
/// Nothing is handed on before the tail has been checked. A packet with bad parity, the wrong
/// length or another node's number comes out as a note instead. The next packet arrives into
/// a second bank meanwhile.
///
/// - Latency: 2 cycles from the tail.
/// - Reset: empty.
#[derive(LogicBlock, Contract, Default)]
pub struct Receiver {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub identity: Signal<In, Identity>,
    pub flits: StreamIn<Flit>,
    pub steps: StreamOut<Head>,
    /// These three go with the step.
    pub index: Signal<Out, Bits<2>>,
    pub last: Signal<Out, Bit>,
    pub word: Signal<Out, Word>,
    pub notes: StreamOut<Note>,
    pub busy: Signal<Out, Bit>,
    decoder: HeadDecoder,
    stepper: Stepper,
    banks: Memory<Word, 3>,
    /// The head's flits, with the latest first.
    parts: Vec<DataReg<Bits<16>>>,
    gathered: DataReg<Bits<48>>,
    in_body: Reg<Bit>,
    quarter: Reg<Bits<2>>,
    words: Reg<Bits<3>>,
    bad_parity: Reg<Bit>,
    for_this_node: DataReg<Bit>,
    complete: Reg<Bit>,
    filling: Reg<Bit>,
    emptying: Reg<Bit>,
    /// The complete packet was found bad in an earlier cycle.
    rejected: Reg<Bit>,
    part: Signal<Local, Bits<16>>,
    bits: Signal<Local, Word>,
    latest: Signal<Local, Word>,
    takes: Signal<Local, Bit>,
    spoiled: Signal<Local, Bit>,
    bad_parity_is_caught: Cover,
    misrouted_packet_is_caught: Cover,
    _head_flits: usize,
}

impl Receiver {
    pub fn new(class: usize) -> Self {
        Self {
            parts: several(HEAD_FLITS[class]),
            _head_flits: HEAD_FLITS[class],
            ..Self::default()
        }
    }
}

impl Logic for Receiver {
    #[hdl_gen]
    fn update(&mut self) {
        child_setup!(self, stepper);
        reg_setup!(self, in_body, quarter, words, bad_parity, complete);
        reg_setup!(self, filling, emptying, rejected);
        data_setup!(self, gathered, for_this_node);
        self.flits.ready.next = !self.complete.q.val();
        self.takes.next = self.flits.valid.val() && !self.complete.q.val();

        self.bits.next = 0.into();
        self.part.next = self.flits.data.val().data;
        for i in 0..self._head_flits {
            data_setup!(self, parts[i]);
            if self.takes.val() && !self.in_body.q.val() {
                self.parts[i].d.next = self.part.val();
            }
            self.part.next = self.parts[i].q.val();
            self.bits.next = (self.bits.val() << 16) | bit_cast::<64, 16>(self.part.val());
        }
        self.decoder.bits.next = self.bits.val();

        self.latest.next = (bit_cast::<64, 16>(self.flits.data.val().data) << 48)
            | bit_cast::<64, 48>(self.gathered.q.val());
        if self.takes.val() {
            self.gathered.d.next = self.latest.val().get_bits::<48>(16);
            self.quarter.d.next = self.quarter.q.val() + 1;
            self.complete.d.next = self.flits.data.val().tail;
            if self.flits.data.val().data.xor() != self.flits.data.val().parity {
                self.bad_parity.d.next = true;
            }
            if self.in_body.q.val() {
                if self.quarter.q.val().all() {
                    self.words.d.next = self.words.q.val() + 1;
                }
            } else if self.quarter.q.val().index() == self._head_flits - 1 {
                self.in_body.d.next = true;
                self.quarter.d.next = 0.into();
            } else if !self.quarter.q.val().any() {
                self.for_this_node.d.next = self.identity.val().present
                    && self.flits.data.val().data.get_bits::<11>(0) == self.identity.val().node;
            }
        }
        self.banks.clock.next = self.clock.val();
        self.banks.write_enable.next =
            self.takes.val() && self.in_body.q.val() && self.quarter.q.val().all();
        self.banks.write_address.next = self.words.q.val().replace_bit(2, self.filling.q.val());
        self.banks.write_data.next = self.latest.val();
        self.banks.read_enable.next = true;
        self.banks.read_address.next =
            bit_cast::<3, 2>(self.stepper.index.val()).replace_bit(2, self.emptying.q.val());

        self.spoiled.next = self.bad_parity.q.val()
            || !self.in_body.q.val()
            || self.words.q.val() != self.decoder.head.val().words;
        self.stepper.heads.valid.next =
            self.complete.q.val() && !self.spoiled.val() && self.for_this_node.q.val();
        self.stepper.heads.data.next = self.decoder.head.val();
        // A flit beyond the last word marks a word that memory could not correct.
        self.stepper.heads.data.next.failed =
            self.decoder.head.val().failed || self.quarter.q.val().any();
        self.rejected.d.next = self.complete.q.val() && !self.stepper.heads.valid.val();
        self.notes.valid.next = self.rejected.q.val();
        self.notes.data.next.head = self.decoder.head.val();
        self.notes.data.next.spoiled = self.spoiled.val();
        if (self.stepper.heads.valid.val() && self.stepper.heads.ready.val())
            || (self.rejected.q.val() && self.notes.ready.val())
        {
            self.filling.d.next = self.filling.q.val() == self.rejected.q.val();
            self.complete.d.next = false;
            self.rejected.d.next = false;
            self.in_body.d.next = false;
            self.bad_parity.d.next = false;
            self.quarter.d.next = 0.into();
            self.words.d.next = 0.into();
        }

        StreamOut::<Head>::link(&mut self.steps, &mut self.stepper.steps);
        self.index.next = self.stepper.index.val();
        self.last.next = self.stepper.last.val();
        self.word.next = self.banks.read_data.val();
        if self.stepper.steps.valid.val() && self.steps.ready.val() && self.stepper.last.val() {
            self.emptying.d.next = !self.emptying.q.val();
        }
        self.busy.next =
            self.flits.valid.val() || self.complete.q.val() || !self.stepper.heads.ready.val();

        self.bad_parity_is_caught.holds.next = self.rejected.q.val() && self.bad_parity.q.val();
        self.misrouted_packet_is_caught.holds.next = self.rejected.q.val() && !self.spoiled.val();
    }
}
