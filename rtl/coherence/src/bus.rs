use uncore_cells::prelude::*;
use uncore_prim::{StreamIn, several};

use crate::burst::Burst;
use crate::snoop::{BEAT, Holding, Mesi, Snoop};
use crate::{ADDRESS, Action, Address, Intent, Miss, Order, QuadShape, StoreAccess, Word};

#[derive(Clone, Copy, Debug, PartialEq, Eq, LogicState)]
enum Phase {
    Idle,
    /// Waits until every cache has looked the line up.
    Gathering,
    Planning,
    /// Writes back the modified line that the new one displaces.
    Displacing,
    Moving,
    Committing,
}

/// The snooping bus: carries out one order at a time on all of a node's caches.
///
/// A modified copy goes to the store and, at the same time, to the cache that missed. Otherwise
/// the line comes from the store. The word that was missed comes first.
///
/// - Latency: `order.ready` marks the end, after 6 cycles and a burst for each line moved.
/// - Reset: idle.
/// - Assumes: the store has a place for every cached line, and answers each read once.
#[derive(LogicBlock, Contract, Default)]
pub struct Bus {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub order: StreamIn<Order>,
    pub snoop: Signal<Out, Snoop>,
    pub chosen: Vec<Signal<Out, Bit>>,
    pub supply: Vec<Signal<Out, Bit>>,
    pub holdings: Vec<Signal<In, Holding>>,
    pub store: Signal<Out, StoreAccess>,
    pub stored_valid: Signal<In, Bit>,
    /// Zero unless it is valid.
    pub stored: Signal<In, Word>,
    burst: Burst,
    phase: Reg<Phase>,
    seizing: Reg<Bit>,
    miss: Reg<Miss>,
    action: Reg<Action>,
    choice: Vec<Reg<Bit>>,
    owner: Vec<Reg<Bit>>,
    owned: Reg<Bit>,
    shared: Reg<Bit>,
    displaces: Reg<Bit>,
    victim: Reg<Address>,
    arrived: Reg<Bit>,
    data: Reg<Word>,
    holding: Signal<Local, Holding>,
    ordered: Signal<Local, Miss>,
    answers: Signal<Local, Bit>,
    fills: Signal<Local, Bit>,
    all_held: Signal<Local, Bit>,
    gathered: Signal<Local, Word>,
    line: Signal<Local, Address>,
    copies: Signal<Local, Bits<3>>,
    writable: Signal<Local, Bit>,
    a_writable_copy_is_the_only_one: Assert,
    a_modified_line_is_displaced: Cover,
    a_modified_line_is_taken_from_its_cache: Cover,
    _line_mask: u64,
}

impl Bus {
    pub fn new(shape: QuadShape) -> Self {
        Self {
            chosen: several(shape.cpus),
            supply: several(shape.cpus),
            holdings: several(shape.cpus),
            choice: several(shape.cpus),
            owner: several(shape.cpus),
            burst: Burst::new(shape.line_bits),
            _line_mask: shape.line_mask(),
            ..Self::default()
        }
    }
}

impl Logic for Bus {
    #[hdl_gen]
    fn update(&mut self) {
        child_setup!(self, burst);
        reg_setup!(self, phase, seizing, miss, action, owned, shared);
        reg_setup!(self, displaces, victim, arrived, data);
        self.ordered.next = self.order.data.val().miss;
        self.answers.next = self.order.data.val().action != Action::Share
            && self.order.data.val().action != Action::Invalidate;
        self.fills.next =
            self.action.q.val() == Action::Lend || self.action.q.val() == Action::Give;
        if self.phase.q.val() == Phase::Gathering {
            self.owned.d.next = false;
            self.shared.d.next = false;
            self.displaces.d.next = false;
        }

        self.all_held.next = true;
        self.copies.next = 0.into();
        self.writable.next = false;
        self.gathered.next = self.stored.val();
        self.arrived.d.next = self.stored_valid.val() && self.seizing.q.val();
        for i in 0..self.holdings.len() {
            reg_setup!(self, choice[i], owner[i]);
            self.holding.next = self.holdings[i].val();
            self.all_held.next = self.all_held.val() && self.holding.val().held;
            self.gathered.next = self.gathered.val() | self.holding.val().word;
            if self.holding.val().supplies {
                self.arrived.d.next = true;
            }
            if self.phase.q.val() == Phase::Idle && self.order.valid.val() {
                self.choice[i].d.next = self.answers.val() && self.ordered.val().cpu.index() == i;
            }
            if self.phase.q.val() == Phase::Gathering {
                self.owner[i].d.next = false;
                if self.holding.val().state == Mesi::Modified && self.holding.val().present {
                    self.owner[i].d.next = true;
                    self.owned.d.next = true;
                } else if self.holding.val().state == Mesi::Modified && self.choice[i].q.val() {
                    self.displaces.d.next = self.fills.val();
                    self.victim.d.next = self.holding.val().line;
                }
                if self.holding.val().present && !self.choice[i].q.val() {
                    self.shared.d.next = true;
                }
            }
            self.chosen[i].next = self.choice[i].q.val();
            self.supply[i].next = self.burst.reads.val() && self.owner[i].q.val();
            if self.phase.q.val() == Phase::Displacing {
                self.supply[i].next = self.burst.reads.val() && self.choice[i].q.val();
            }
            if self.holding.val().present {
                self.copies.next = self.copies.val() + 1;
                self.writable.next =
                    self.writable.val() || self.holding.val().state != Mesi::Shared;
            }
        }
        if self.seizing.q.val() {
            self.data.d.next = self.gathered.val();
        }

        self.burst.first.next = self.miss.q.val().address.get_bits::<BEAT>(0);
        self.burst.writes.next = self.arrived.q.val();
        self.burst.start.next =
            self.phase.q.val() == Phase::Planning && (self.fills.val() || self.owned.q.val());
        self.order.ready.next = self.phase.q.val() == Phase::Committing;
        match self.phase.q.val() {
            Phase::Idle => {
                if self.order.valid.val() {
                    self.phase.d.next = Phase::Gathering;
                    self.seizing.d.next = true;
                    self.miss.d.next = self.ordered.val();
                    self.action.d.next = self.order.data.val().action;
                }
            }
            Phase::Gathering => {
                if self.all_held.val() {
                    self.phase.d.next = Phase::Planning;
                }
            }
            Phase::Planning => {
                if self.displaces.q.val() {
                    self.phase.d.next = Phase::Displacing;
                } else if self.burst.start.val() {
                    self.phase.d.next = Phase::Moving;
                } else {
                    self.phase.d.next = Phase::Committing;
                }
            }
            Phase::Displacing => {
                if self.arrived.q.val() && self.burst.closes.val() {
                    self.phase.d.next = Phase::Planning;
                    self.displaces.d.next = false;
                }
            }
            Phase::Moving => {
                if self.arrived.q.val() && self.burst.closes.val() {
                    self.phase.d.next = Phase::Committing;
                }
            }
            Phase::Committing => {
                // The idle cycle that follows lets each cache start a hit, however busy the bus.
                self.phase.d.next = Phase::Idle;
                self.seizing.d.next = false;
            }
        }

        self.line.next = self.miss.q.val().address & self._line_mask;
        if self.displaces.q.val() {
            self.line.next = self.victim.q.val();
        }
        self.store.next.data = self.data.q.val();
        self.store.next.read =
            self.burst.reads.val() && !self.displaces.q.val() && !self.owned.q.val();
        self.store.next.write =
            self.arrived.q.val() && (self.displaces.q.val() || self.owned.q.val());
        self.store.next.address =
            self.line.val() | bit_cast::<ADDRESS, BEAT>(self.burst.read_beat.val());
        if self.displaces.q.val() || self.owned.q.val() {
            self.store.next.address =
                self.line.val() | bit_cast::<ADDRESS, BEAT>(self.burst.write_beat.val());
        }

        self.snoop.next.address = self.miss.q.val().address;
        self.snoop.next.posted = self.miss.q.val().posted;
        self.snoop.next.data = self.data.q.val();
        self.snoop.next.read_beat = self.burst.read_beat.val();
        self.snoop.next.fill_beat = self.burst.write_beat.val();
        self.snoop.next.seize = self.seizing.q.val();
        self.snoop.next.fill = self.arrived.q.val() && !self.displaces.q.val() && self.fills.val();
        self.snoop.next.commit = self.order.ready.val();
        self.snoop.next.answer = self.order.ready.val();
        self.snoop.next.granted = Mesi::Invalid;
        self.snoop.next.others = Mesi::Invalid;
        if self.fills.val() {
            self.snoop.next.answer =
                self.arrived.q.val() && !self.displaces.q.val() && self.burst.opens.val();
            if self.miss.q.val().intent == Intent::Write {
                self.snoop.next.granted = Mesi::Modified;
            } else if self.action.q.val() == Action::Give && !self.shared.q.val() {
                self.snoop.next.granted = Mesi::Exclusive;
            } else {
                self.snoop.next.granted = Mesi::Shared;
                self.snoop.next.others = Mesi::Shared;
            }
        } else if self.action.q.val() == Action::Share {
            self.snoop.next.others = Mesi::Shared;
        }

        self.a_writable_copy_is_the_only_one.holds.next =
            !self.all_held.val() || !self.writable.val() || self.copies.val() == 1;
        self.a_modified_line_is_displaced.holds.next = self.phase.q.val() == Phase::Displacing;
        self.a_modified_line_is_taken_from_its_cache.holds.next =
            self.order.ready.val() && self.owned.q.val();
    }
}
