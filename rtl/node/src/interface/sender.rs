use uncore_cells::prelude::*;
use uncore_network::TaggedFlit;
use uncore_prim::{StreamIn, StreamOut};
use uncore_t3d::RoutingTag;

use crate::packet::HEAD_BITS;
use crate::{Cargo, HEAD_FLITS, Head, Word};

#[derive(Copy, Clone, Debug, PartialEq, LogicState)]
enum Sending {
    Idle,
    Flits,
    Starved,
}

/// Cuts a packet into flits: its head, then four for each word, lowest first.
///
/// The head leaves while memory is still being read, so a word that proves bad cannot change
/// it. Such a packet gets one more flit instead. A refused packet goes through the motions in
/// silence, so that its words are used up.
///
/// - Latency: 1 cycle. `words.ready` comes a cycle after the word was copied.
/// - Reset: idle.
#[derive(LogicBlock, Contract, Default)]
pub struct Sender {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub heads: StreamIn<Head>,
    /// These three go with the head. `spoil` inverts the parity of the first flit.
    pub tag: Signal<In, RoutingTag>,
    pub refused: Signal<In, Bit>,
    pub spoil: Signal<In, Bit>,
    pub words: StreamIn<Cargo>,
    pub flits: StreamOut<TaggedFlit>,
    state: Reg<Sending>,
    shifter: DataReg<Word>,
    route: DataReg<RoutingTag>,
    flits_left: DataReg<Bits<2>>,
    words_left: DataReg<Bits<3>>,
    silent: DataReg<Bit>,
    spoiled: DataReg<Bit>,
    poisoned: DataReg<Bit>,
    copied: Reg<Bit>,
    head_bits: Signal<Local, Bits<HEAD_BITS>>,
    needs_a_word: Signal<Local, Bit>,
    poisoned_packet_is_marked: Cover,
    _head_flits: usize,
}

impl Sender {
    pub fn new(class: usize) -> Self {
        Self {
            _head_flits: HEAD_FLITS[class],
            ..Self::default()
        }
    }
}

impl Logic for Sender {
    #[hdl_gen]
    fn update(&mut self) {
        reg_setup!(self, state, copied);
        data_setup!(self, shifter, route, flits_left, words_left);
        data_setup!(self, silent, spoiled, poisoned);
        self.heads.ready.next = self.state.q.val() == Sending::Idle;
        self.words.ready.next = self.copied.q.val();
        self.flits.valid.next = self.state.q.val() == Sending::Flits && !self.silent.q.val();
        self.flits.data.next.tag = self.route.q.val();
        self.flits.data.next.flit.data = self.shifter.q.val().get_bits::<16>(0);
        self.flits.data.next.flit.parity =
            self.shifter.q.val().get_bits::<16>(0).xor() ^ self.spoiled.q.val();
        self.flits.data.next.flit.tail = !self.flits_left.q.val().any()
            && !self.words_left.q.val().any()
            && !self.poisoned.q.val();

        self.head_bits.next = self.heads.data.val().into();
        self.needs_a_word.next = self.state.q.val() == Sending::Starved;
        if self.state.q.val() == Sending::Idle && self.heads.valid.val() {
            self.state.d.next = Sending::Flits;
            self.shifter.d.next = bit_cast::<64, HEAD_BITS>(self.head_bits.val());
            self.route.d.next = self.tag.val();
            self.flits_left.d.next = (self._head_flits - 1).to_bits();
            self.words_left.d.next = self.heads.data.val().words;
            self.silent.d.next = self.refused.val();
            self.spoiled.d.next = self.spoil.val();
            self.poisoned.d.next = false;
        }
        if self.state.q.val() == Sending::Flits && (self.flits.ready.val() || self.silent.q.val()) {
            self.shifter.d.next = self.shifter.q.val() >> 16;
            self.spoiled.d.next = false;
            if self.flits_left.q.val().any() {
                self.flits_left.d.next = self.flits_left.q.val() - 1;
            } else if self.words_left.q.val().any() {
                self.needs_a_word.next = true;
                self.state.d.next = Sending::Starved;
            } else if self.poisoned.q.val() {
                self.poisoned.d.next = false;
            } else {
                self.state.d.next = Sending::Idle;
            }
        }

        self.copied.d.next = self.needs_a_word.val() && self.words.valid.val();
        if self.needs_a_word.val() {
            self.shifter.d.next = self.words.data.val().word;
            if self.words.valid.val() {
                self.state.d.next = Sending::Flits;
                self.flits_left.d.next = 3.into();
                self.words_left.d.next = self.words_left.q.val() - 1;
                self.poisoned.d.next = self.poisoned.q.val() || self.words.data.val().poisoned;
            }
        }

        self.poisoned_packet_is_marked.holds.next = self.flits.valid.val() && self.poisoned.q.val();
    }
}
