use uncore_cells::prelude::*;
use uncore_prim::{StreamOut, several};

use crate::Geometry;
use crate::flit::TAIL_AT;
use crate::geometry::RIVALS;
use crate::lane_owner::LaneOwner;
use crate::queue_rules::{FOLLOWED, PLACES, QueueRules};

/// What a source of packets shows a [`Funnel`].
#[derive(LogicInterface, Default)]
#[join = "OfferIn"]
pub struct OfferOut<const W: usize> {
    /// The packet in hand is for the funnel, until its tail has gone.
    pub asks: Signal<Out, Bit>,
    pub valid: Signal<Out, Bit>,
    pub word: Signal<Out, Bits<W>>,
    pub ready: Signal<In, Bit>,
}

/// The funnel's end of an [`OfferOut`].
#[derive(LogicInterface, Default)]
#[join = "OfferOut"]
pub struct OfferIn<const W: usize> {
    pub asks: Signal<In, Bit>,
    pub valid: Signal<In, Bit>,
    pub word: Signal<In, Bits<W>>,
    pub ready: Signal<Out, Bit>,
}

/// Joins the packets of up to four sources into one stream, and keeps each whole.
///
/// It holds two words, as a `Fifo` of depth 2 would. But both of its registers load from one
/// multiplexer, which then fits in two LUT levels with the choice of the source.
///
/// - Latency: 1 cycle from `asks` to `ready`, and 1 from there to `joined`.
/// - Reset: empty.
#[derive(LogicBlock, Contract)]
pub struct Funnel<const W: usize> {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub offers: Vec<OfferIn<W>>,
    pub joined: StreamOut<Bits<W>>,
    owner: LaneOwner,
    full: Reg<Bit>,
    front: DataReg<Bits<W>>,
    /// A second word waits behind `front`.
    blocked: Reg<Bit>,
    /// Its opposite, for the sources, which are far from the multiplexers that `blocked` sets.
    room: Reg<Bit>,
    behind: DataReg<Bits<W>>,
    pushes: Signal<Local, Bit>,
    asking: Signal<Local, Bits<RIVALS>>,
    valid: Signal<Local, Bits<RIVALS>>,
    ends: Signal<Local, Bits<RIVALS>>,
    word: Signal<Local, Bits<W>>,
    chosen: Signal<Local, Bits<W>>,
    rules: Vec<QueueRules>,
}

impl<const W: usize> Funnel<W> {
    pub fn new(geometry: Geometry, sources: usize) -> Self {
        Self {
            clock: Signal::default(),
            reset: Signal::default(),
            offers: several(sources),
            joined: StreamOut::default(),
            owner: LaneOwner::new(geometry, sources),
            full: Reg::default(),
            front: DataReg::default(),
            blocked: Reg::default(),
            room: Reg::new(true),
            behind: DataReg::default(),
            pushes: Signal::default(),
            rules: geometry.if_ruled(QueueRules::default),
            asking: Signal::default(),
            valid: Signal::default(),
            ends: Signal::default(),
            word: Signal::default(),
            chosen: Signal::default(),
        }
    }
}

impl<const W: usize> Logic for Funnel<W> {
    #[hdl_gen]
    fn update(&mut self) {
        child_setup!(self, owner);
        reg_setup!(self, full, blocked, room);
        data_setup!(self, front, behind);
        self.asking.next = 0.into();
        self.valid.next = 0.into();
        self.ends.next = 0.into();
        self.word.next = 0.into();
        for i in 0..self.offers.len() {
            self.asking.next = self.asking.val().replace_bit(i, self.offers[i].asks.val());
            self.valid.next = self.valid.val().replace_bit(i, self.offers[i].valid.val());
            self.ends.next = self
                .ends
                .val()
                .replace_bit(i, self.offers[i].word.val().get_bit(TAIL_AT));
            self.chosen.next = 0.into();
            if self.owner.owner.val().get_bit(i) {
                self.chosen.next = self.offers[i].word.val();
            }
            self.word.next = self.word.val() | self.chosen.val();
            self.offers[i].ready.next = self.owner.owner.val().get_bit(i) && self.room.q.val();
        }
        self.owner.requests.next = self.asking.val();
        self.owner.ends.next = 0.into();
        if self.room.q.val() {
            self.owner.ends.next = self.ends.val() & self.valid.val();
        }

        self.pushes.next = (self.valid.val() & self.owner.owner.val()).any();
        if self.blocked.q.val() {
            self.word.next = self.behind.q.val();
        }
        self.behind.d.next = self.word.val();
        self.blocked.d.next = (self.blocked.q.val() || self.pushes.val())
            && self.full.q.val()
            && !self.joined.ready.val();
        self.room.d.next = (self.room.q.val() && !self.pushes.val())
            || !self.full.q.val()
            || self.joined.ready.val();
        self.full.d.next = self.blocked.q.val()
            || self.pushes.val()
            || (self.full.q.val() && !self.joined.ready.val());
        if self.joined.ready.val() || !self.full.q.val() {
            self.front.d.next = self.word.val();
        }
        self.joined.valid.next = self.full.q.val();
        self.joined.data.next = self.front.q.val();

        for i in 0..self.rules.len() {
            child_setup!(self, rules[i]);
            self.rules[i].pushes.next = self.pushes.val() && self.room.q.val();
            self.rules[i].pushed.next = self.word.val().get_bit(FOLLOWED);
            self.rules[i].offers.next = self.full.q.val();
            self.rules[i].offered.next = self.front.q.val().get_bit(FOLLOWED);
            self.rules[i].take.next = self.joined.ready.val();
            self.rules[i].count.next = bits::<PLACES>(0)
                .replace_bit(0, self.full.q.val())
                .replace_bit(1, self.blocked.q.val());
        }
    }
}
