use uncore_cells::prelude::*;
use uncore_prim::{StreamIn, several};

use crate::compass::Compass;
use crate::feed::Feed;
use crate::flit::{ARRIVED_AT, LEFT_OUT, MARKED_WORD, PARITY_AT, TAG_BITS, TAIL_AT, WORD};
use crate::funnel::OfferOut;
use crate::launcher::Launcher;
use crate::{FLIT_BITS, Geometry};

const BACK_IN_PLACE: u64 = LEFT_OUT as u64;
const CHECKED: usize = PARITY_AT + 1;

/// Sends the packets that leave one axis on to a later axis, or to the node.
///
/// The node does not get the header. If that had bad parity, the first flit's is inverted, so
/// the damage stays seen.
///
/// - Latency: 1 cycle from a header to `feed.want`, and none to `home.asks`.
/// - Reset: between packets.
#[derive(LogicBlock, Contract, Default)]
pub struct Turnout {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub words: StreamIn<Bits<MARKED_WORD>>,
    /// The last axis has neither of these, nor a launcher.
    pub feed: Vec<Signal<Out, Feed>>,
    pub called: Vec<Signal<In, Bit>>,
    pub home: OfferOut<WORD>,
    compass: Vec<Compass>,
    launcher: Vec<Launcher>,
    /// The packet in hand goes to the node.
    homeward: Reg<Bit>,
    damaged: DataReg<Bit>,
    word: Signal<Local, Bits<WORD>>,
    arrived: Signal<Local, Bit>,
    only_the_last_header_is_dropped: Vec<Assert>,
    a_damaged_header_is_dropped: Vec<Cover>,
    _node: usize,
}

impl Turnout {
    pub fn new(geometry: Geometry, axis: usize) -> Self {
        let onward = usize::from(axis + 1 < geometry.axes);
        Self {
            feed: several(onward),
            called: several(onward),
            compass: (0..onward)
                .map(|_| Compass::new(geometry, axis + 1))
                .collect(),
            launcher: (0..onward).map(|_| Launcher::new(geometry)).collect(),
            _node: geometry.node(),
            a_damaged_header_is_dropped: geometry.if_ruled(Cover::default),
            only_the_last_header_is_dropped: geometry.if_ruled(Assert::default),
            ..Self::default()
        }
    }
}

impl Logic for Turnout {
    #[hdl_gen]
    fn update(&mut self) {
        reg_setup!(self, homeward);
        data_setup!(self, damaged);
        self.word.next = self.words.data.val().get_bits::<WORD>(0);
        self.arrived.next = self.words.data.val().get_bit(ARRIVED_AT);
        self.home.asks.next =
            self.homeward.q.val() || (self.words.valid.val() && self.arrived.val());
        self.home.valid.next = self.words.valid.val();
        self.home.word.next = self.word.val().replace_bit(
            PARITY_AT,
            self.word.val().get_bit(PARITY_AT) != self.damaged.q.val(),
        );
        self.homeward.d.next = self.home.asks.val()
            && !(self.words.valid.val()
                && self.word.val().get_bit(TAIL_AT)
                && self.home.ready.val());
        self.words.ready.next = self.home.ready.val() || self.arrived.val();
        if self.words.valid.val() && (self.home.ready.val() || self.arrived.val()) {
            self.damaged.d.next =
                self.arrived.val() && self.word.val().get_bits::<CHECKED>(0).xor();
        }

        for i in 0..self.launcher.len() {
            child_setup!(self, launcher[i]);
            self.compass[i].tag.next =
                bit_cast::<TAG_BITS, FLIT_BITS>(self.word.val().get_bits::<FLIT_BITS>(0))
                    << BACK_IN_PLACE;
            self.launcher[i].valid.next = self.words.valid.val() && !self.home.asks.val();
            self.launcher[i].word.next = self.word.val();
            self.launcher[i].way.next = self.compass[i].way.val();
            self.launcher[i].drops.next = false;
            self.launcher[i].taken.next = false;
            self.launcher[i].called.next = self.called[i].val();
            self.feed[i].next = self.launcher[i].feed.val();
            if self.launcher[i].ready.val() && !self.homeward.q.val() {
                self.words.ready.next = true;
            }
        }

        for i in 0..self.only_the_last_header_is_dropped.len() {
            self.only_the_last_header_is_dropped[i].holds.next =
                !self.words.valid.val() || self.arrived.val() != self.homeward.q.val();
            for j in 0..self.launcher.len() {
                if self.launcher[j].inside.val() || !self.compass[j].way.val().get_bit(self._node) {
                    self.only_the_last_header_is_dropped[i].holds.next =
                        !self.words.valid.val() || !self.arrived.val();
                }
            }
        }
        for i in 0..self.a_damaged_header_is_dropped.len() {
            self.a_damaged_header_is_dropped[i].holds.next =
                self.home.ready.val() && self.damaged.q.val();
        }
    }
}
