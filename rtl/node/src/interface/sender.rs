use smart_default::SmartDefault;
use uncore_cells::prelude::*;
use uncore_network::TaggedFlit;
use uncore_prim::{StreamIn, StreamOut};
use uncore_t3d::RoutingTag;

use crate::packet::HEAD_BITS;
use crate::{Cargo, HEAD_FLITS, Head, Word};

/// Cuts a packet into flits: its head, then four for each word, lowest first.
///
/// The head leaves while memory is still being read, so a word that proves bad cannot change
/// it. Such a packet gets one more flit instead. A refused packet goes through the motions in
/// silence, so that its words are used up.
///
/// - Latency: 1 cycle, and none between packets. `heads.ready` and `words.ready` come a cycle
///   after the head or the word was copied.
/// - Reset: idle.
#[derive(LogicBlock, Contract, SmartDefault)]
pub struct Sender {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub heads: StreamIn<Head>,
    /// These two go with the head.
    pub tag: Signal<In, RoutingTag>,
    pub refused: Signal<In, Bit>,
    /// Goes with `heads.ready`, and inverts the parity of the tail.
    pub spoil: Signal<In, Bit>,
    pub words: StreamIn<Cargo>,
    pub flits: StreamOut<TaggedFlit>,
    pub busy: Signal<Out, Bit>,
    offers: Reg<Bit>,
    /// What follows the flit on offer, or is missing. Before a head, that flit is a tail.
    #[default(Reg::new(true))]
    wants_head: Reg<Bit>,
    wants_word: Reg<Bit>,
    shifter: DataReg<Word>,
    route: DataReg<RoutingTag>,
    flits_left: DataReg<Bits<2>>,
    words_left: DataReg<Bits<3>>,
    silent: DataReg<Bit>,
    poisoned: DataReg<Bit>,
    spoiled: DataReg<Bit>,
    copied_head: Reg<Bit>,
    copied_word: Reg<Bit>,
    head_bits: Signal<Local, Bits<HEAD_BITS>>,
    advances: Signal<Local, Bit>,
    /// The flits of the packet that are still to go, but for a mark.
    due: Reg<Bits<6>>,
    packet_is_as_long_as_its_head_says: Assert,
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
        data_setup!(self, spoiled);
        reg_setup!(self, offers, wants_head, wants_word);
        reg_setup!(self, copied_head, copied_word, due);
        data_setup!(
            self, shifter, route, flits_left, words_left, silent, poisoned
        );
        self.heads.ready.next = self.copied_head.q.val();
        self.words.ready.next = self.copied_word.q.val();
        self.busy.next = self.offers.q.val() || !self.wants_head.q.val();
        self.flits.valid.next = self.offers.q.val();
        self.flits.data.next.tag = self.route.q.val();
        self.flits.data.next.flit.data = self.shifter.q.val().get_bits::<16>(0);
        self.flits.data.next.flit.parity = self.shifter.q.val().get_bits::<16>(0).xor()
            ^ (self.spoiled.q.val() && self.wants_head.q.val());
        self.flits.data.next.flit.tail = self.wants_head.q.val();

        self.advances.next = self.flits.ready.val() || !self.offers.q.val();
        self.copied_head.d.next =
            self.advances.val() && self.wants_head.q.val() && self.heads.valid.val();
        self.copied_word.d.next =
            self.advances.val() && self.wants_word.q.val() && self.words.valid.val();
        if self.copied_head.q.val() {
            self.spoiled.d.next = self.spoil.val();
        }
        self.head_bits.next = self.heads.data.val().into();
        if self.advances.val() {
            if self.wants_head.q.val() {
                self.offers.d.next = self.heads.valid.val() && !self.refused.val();
                self.wants_head.d.next = !self.heads.valid.val();
                self.shifter.d.next = bit_cast::<64, HEAD_BITS>(self.head_bits.val());
                self.route.d.next = self.tag.val();
                self.flits_left.d.next = (self._head_flits - 2).to_bits();
                self.words_left.d.next = self.heads.data.val().words;
                self.silent.d.next = self.refused.val();
                self.poisoned.d.next = false;
            } else if self.wants_word.q.val() {
                self.offers.d.next = self.words.valid.val() && !self.silent.q.val();
                self.wants_word.d.next = !self.words.valid.val();
                self.shifter.d.next = self.words.data.val().word;
                self.flits_left.d.next = 2.into();
                if self.words.valid.val() && self.words.data.val().poisoned {
                    self.poisoned.d.next = true;
                }
            } else {
                self.shifter.d.next = self.shifter.q.val() >> 16;
                if self.flits_left.q.val().any() {
                    self.flits_left.d.next = self.flits_left.q.val() - 1;
                } else if self.words_left.q.val().any() {
                    self.words_left.d.next = self.words_left.q.val() - 1;
                    self.wants_word.d.next = true;
                } else {
                    self.poisoned.d.next = false;
                    self.wants_head.d.next = !self.poisoned.q.val();
                }
            }
        }

        if self.copied_head.d.val() {
            self.due.d.next = (bit_cast::<6, 3>(self.heads.data.val().words) << 2)
                + self._head_flits.to_bits::<6>();
        } else if self.offers.q.val() && self.flits.ready.val() {
            self.due.d.next = self.due.q.val() - 1;
        }
        self.packet_is_as_long_as_its_head_says.holds.next = !self.offers.q.val()
            || self.due.q.val() == 1
            || self.wants_head.q.val() != self.due.q.val().any();
        self.poisoned_packet_is_marked.holds.next = self.offers.q.val() && !self.due.q.val().any();
    }
}
