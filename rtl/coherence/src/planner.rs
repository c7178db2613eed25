use uncore_cells::prelude::*;
use uncore_prim::several;

use crate::snoop::{Mesi, Reply};
use crate::{Action, Address, Intent, Miss, Order, QuadShape};

/// Works out, from an order and the caches' replies, who gets which state and what must move.
///
/// - Latency: what follows from the order comes 1 cycle after `starts`, and the rest 1 after
///   `hears`. `brings` and `objects` come at once.
/// - Reset: none; no output counts before its order.
#[derive(LogicBlock, Contract, Default)]
pub struct Planner {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub starts: Signal<In, Bit>,
    pub order: Signal<In, Order>,
    /// The order on offer brings a line to a cache, and so does the one in hand.
    pub brings: Signal<Out, Bit>,
    pub fills: Signal<Out, Bit>,
    pub miss: Signal<Out, Miss>,
    pub chosen: Vec<Signal<Out, Bit>>,
    /// For each lane of each cache: the order answers its miss.
    pub asks: Vec<Signal<Out, Bit>>,
    pub hears: Signal<In, Bit>,
    pub replies: Vec<Signal<In, Reply>>,
    pub tags: Vec<Signal<In, Address>>,
    pub objects: Signal<Out, Bit>,
    pub granted: Signal<Out, Mesi>,
    pub others: Signal<Out, Mesi>,
    pub owns: Vec<Signal<Out, Bit>>,
    /// A burst is still to come, and `launches` takes it. It `displaces` or moves the order's line.
    pub moves: Signal<Out, Bit>,
    pub launches: Signal<In, Bit>,
    pub displaces: Signal<Out, Bit>,
    pub from_cache: Signal<Out, Bit>,
    pub burst_line: Signal<Out, Address>,
    current: DataReg<Miss>,
    filling: DataReg<Bit>,
    giving: DataReg<Bit>,
    choice: Vec<DataReg<Bit>>,
    asker: Vec<DataReg<Bit>>,
    for_chosen: DataReg<Mesi>,
    leaves_shared: DataReg<Bit>,
    owner: Vec<DataReg<Bit>>,
    owned: DataReg<Bit>,
    victim: DataReg<Address>,
    to_displace: DataReg<Bit>,
    to_move: DataReg<Bit>,
    offered: Signal<Local, Miss>,
    action: Signal<Local, Action>,
    reply: Signal<Local, Reply>,
    any: Signal<Local, Reply>,
    any_displaces: Signal<Local, Bit>,
    tag: Signal<Local, Address>,
    a_modified_line_is_displaced: Cover,
    a_modified_line_is_taken_from_its_cache: Cover,
    /// It takes two caches.
    one_order_writes_two_lines_back: Vec<Cover>,
    _lanes: usize,
    _line_mask: u64,
    _index_mask: u64,
}

impl Planner {
    pub fn new(shape: QuadShape) -> Self {
        let (cpus, lanes) = (shape.cpus, shape.consistency.lanes());
        Self {
            chosen: several(cpus),
            asks: several(cpus * lanes),
            replies: several(cpus),
            tags: several(cpus),
            owns: several(cpus),
            choice: several(cpus),
            asker: several(cpus * lanes),
            owner: several(cpus),
            one_order_writes_two_lines_back: several(usize::from(cpus > 1)),
            _lanes: lanes,
            _line_mask: shape.line_mask(),
            _index_mask: shape.index_mask(),
            ..Self::default()
        }
    }
}

impl Logic for Planner {
    #[hdl_gen]
    fn update(&mut self) {
        data_setup!(self, current, filling, giving, for_chosen, leaves_shared);
        data_setup!(self, owned, victim, to_displace, to_move);
        self.offered.next = self.order.val().miss;
        self.action.next = self.order.val().action;
        self.brings.next = self.action.val() == Action::Lend || self.action.val() == Action::Give;
        if self.starts.val() {
            self.current.d.next = self.offered.val();
            self.current.d.next.address = self.offered.val().address & self._line_mask;
            self.filling.d.next = self.brings.val();
            self.giving.d.next = self.action.val() == Action::Give;
            self.leaves_shared.d.next = self.action.val() == Action::Share
                || (self.brings.val() && self.offered.val().intent == Intent::Read);
        }
        for i in 0..self.asks.len() {
            data_setup!(self, asker[i]);
            self.asks[i].next = self.asker[i].q.val();
        }

        self.any.next.shares = false;
        self.any.next.owns = false;
        self.any.next.objects = false;
        self.any_displaces.next = false;
        self.tag.next = 0.into();
        for c in 0..self.replies.len() {
            data_setup!(self, choice[c], owner[c]);
            self.chosen[c].next = self.choice[c].q.val();
            self.owns[c].next = self.owner[c].q.val();
            self.reply.next = self.replies[c].val();
            self.any.next.shares = self.any.val().shares || self.reply.val().shares;
            self.any.next.owns = self.any.val().owns || self.reply.val().owns;
            self.any.next.objects = self.any.val().objects || self.reply.val().objects;
            self.any_displaces.next =
                self.any_displaces.val() || (self.reply.val().objects && !self.reply.val().owns);
            if self.choice[c].q.val() {
                self.tag.next = self.tag.val() | self.tags[c].val();
            }
            if self.hears.val() {
                self.owner[c].d.next = self.reply.val().owns;
            }
            if self.starts.val() {
                self.choice[c].d.next = self.brings.val() && self.offered.val().cpu.index() == c;
                for i in 0..self._lanes {
                    self.asker[c * self._lanes + i].d.next = (self.brings.val()
                        || self.action.val() == Action::Dismiss)
                        && self.offered.val().cpu.index() == c
                        && self.offered.val().posted == (i == 1);
                }
            }
        }
        if self.hears.val() {
            self.victim.d.next = self.tag.val();
            self.to_displace.d.next = self.any_displaces.val();
            self.to_move.d.next = self.any.val().objects;
            self.owned.d.next = self.any.val().owns;
            if self.current.q.val().intent == Intent::Write {
                self.for_chosen.d.next = Mesi::Modified;
            } else if self.giving.q.val() && !self.any.val().shares {
                self.for_chosen.d.next = Mesi::Exclusive;
            } else {
                self.for_chosen.d.next = Mesi::Shared;
            }
        } else if self.launches.val() {
            self.to_displace.d.next = false;
            self.to_move.d.next = self.to_displace.q.val();
        }

        self.fills.next = self.filling.q.val();
        self.miss.next = self.current.q.val();
        self.objects.next = self.any.val().objects;
        self.granted.next = self.for_chosen.q.val();
        self.others.next = Mesi::Invalid;
        if self.leaves_shared.q.val() {
            self.others.next = Mesi::Shared;
        }
        self.moves.next = self.to_move.q.val();
        self.displaces.next = self.to_displace.q.val();
        self.from_cache.next = self.to_displace.q.val() || self.owned.q.val();
        self.burst_line.next = self.current.q.val().address;
        if self.to_displace.q.val() {
            self.burst_line.next =
                self.victim.q.val() | (self.current.q.val().address & self._index_mask);
        }

        self.a_modified_line_is_displaced.holds.next = self.any_displaces.val();
        self.a_modified_line_is_taken_from_its_cache.holds.next = self.any.val().owns;
        for i in 0..self.one_order_writes_two_lines_back.len() {
            self.one_order_writes_two_lines_back[i].holds.next =
                self.any_displaces.val() && self.any.val().owns;
        }
    }
}
