use uncore_cells::prelude::*;
use uncore_prim::{StreamIn, several};

use crate::mover::Mover;
use crate::planner::Planner;
use crate::snoop::{BEAT, Delivery, Duty, Reply, Snoop};
use crate::{ADDRESS, Address, Intent, Miss, Order, QuadShape, StoreAccess, Word};

/// The bits of `stage`: the cycles in which the caches look up, reply, and change their tags.
const SEIZING: usize = 0;
const HEARING: usize = 2;
const COMMITTING: usize = 3;

/// The snooping bus: carries out one order at a time on all of a node's caches.
///
/// A fill guesses that the store's words are good, and reads them while the caches are snooped.
/// If a cache objects, they are dropped. A displaced line then goes to the store, and the new one
/// comes from the store again, or from its owner to both. The word that was missed comes first.
///
/// - Latency: with no line to move, `order.ready` follows `valid` by 5 cycles.
/// - Reset: idle.
/// - Assumes: the store answers each read once, in order, 2 or more cycles later.
#[derive(LogicBlock, Contract, Default)]
pub struct Bus {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub order: StreamIn<Order>,
    pub snoop: Signal<Out, Snoop>,
    pub delivery: Signal<Out, Delivery>,
    pub duties: Vec<Signal<Out, Duty>>,
    /// For each lane of each cache: its miss is over.
    pub answers: Vec<Signal<Out, Bit>>,
    /// The same, while that is yet to come; for a property.
    pub owes: Vec<Signal<Out, Bit>>,
    pub replies: Vec<Signal<In, Reply>>,
    pub tags: Vec<Signal<In, Address>>,
    pub words: Vec<Signal<In, Word>>,
    pub store: Signal<Out, StoreAccess>,
    pub stored_valid: Signal<In, Bit>,
    pub stored: Signal<In, Word>,
    planner: Planner,
    mover: Mover,
    idle: Reg<Bit>,
    stage: Reg<Bits<4>>,
    /// Waits for the end of a burst, if there is one.
    working: Reg<Bit>,
    launching: Reg<Bit>,
    ending: Reg<Bit>,
    /// Gives each cache time for a whole lookup, however busy the bus.
    resting: Reg<Bit>,
    /// The burst in hand goes to the chosen cache, and its first word is yet to come.
    filling: Reg<Bit>,
    opening: Reg<Bit>,
    held: Vec<Reg<Bit>>,
    filled: Vec<Reg<Bit>>,
    copied: Vec<Reg<Bit>>,
    answered: Vec<Reg<Bit>>,
    offered: Signal<Local, Miss>,
    starts: Signal<Local, Bit>,
    finishes: Signal<Local, Bit>,
    aims: Signal<Local, Bit>,
    merges: Signal<Local, Bit>,
    good_word: Signal<Local, Bit>,
    duty: Signal<Local, Duty>,
    phases: Signal<Local, Bits<8>>,
    unanswered: Signal<Local, Bit>,
    the_bus_is_in_one_phase: Assert,
    words_move_only_while_it_works: Assert,
    a_fill_ends_with_its_order: Assert,
    only_a_held_cache_gives_or_takes_words: Vec<Assert>,
    _abandons: bool,
}

impl Bus {
    pub fn new(shape: QuadShape) -> Self {
        let (cpus, lanes) = (shape.cpus, shape.cpus * shape.consistency.lanes());
        Self {
            duties: several(cpus),
            answers: several(lanes),
            owes: several(lanes),
            replies: several(cpus),
            tags: several(cpus),
            words: several(cpus),
            planner: Planner::new(shape),
            mover: Mover::new(shape),
            idle: Reg::new(true),
            held: several(cpus),
            filled: several(cpus),
            copied: several(cpus),
            answered: several(lanes),
            only_a_held_cache_gives_or_takes_words: several(cpus),
            // A line of four words is always read whole, so that a packet can stand in for the store.
            _abandons: shape.line_bits > 2,
            ..Self::default()
        }
    }
}

impl Logic for Bus {
    #[hdl_gen]
    fn update(&mut self) {
        child_setup!(self, planner, mover);
        reg_setup!(self, idle, stage, working, launching, ending, resting);
        reg_setup!(self, filling, opening);
        self.starts.next = self.idle.q.val() && self.order.valid.val();
        self.finishes.next =
            self.working.q.val() && !self.mover.busy.val() && !self.planner.moves.val();
        self.idle.d.next = self.resting.q.val() || (self.idle.q.val() && !self.order.valid.val());
        self.stage.d.next = (self.stage.q.val() << 1).replace_bit(SEIZING, self.starts.val());
        self.working.d.next = self.stage.q.val().get_bit(HEARING)
            || self.launching.q.val()
            || (self.working.q.val() && self.mover.busy.val());
        self.launching.d.next =
            self.working.q.val() && !self.mover.busy.val() && self.planner.moves.val();
        self.ending.d.next = self.finishes.val();
        self.resting.d.next = self.ending.q.val();
        self.order.ready.next = self.ending.q.val();

        self.planner.starts.next = self.starts.val();
        self.planner.order.next = self.order.data.val();
        self.planner.hears.next = self.stage.q.val().get_bit(HEARING);
        self.planner.launches.next = self.launching.q.val();
        self.snoop.next.address = self.planner.miss.val().address
            | bit_cast::<ADDRESS, BEAT>(self.mover.supply_beat.val());
        self.snoop.next.granted = self.planner.granted.val();
        self.snoop.next.others = self.planner.others.val();
        self.snoop.next.posted = self.planner.miss.val().posted;
        self.snoop.next.launch = self.launching.q.val();
        self.snoop.next.coming_beat = self.mover.coming_beat.val();
        self.snoop.next.seize = self.stage.q.val().get_bit(SEIZING);

        self.aims.next = self.planner.fills.val()
            && (self.stage.q.val().get_bit(SEIZING)
                || (self.launching.q.val() && !self.planner.displaces.val()));
        self.filling.d.next = self.aims.val()
            || (self.filling.q.val() && !self.planner.objects.val() && !self.ending.q.val());
        self.opening.d.next = self.aims.val()
            || (self.opening.q.val() && !self.planner.objects.val() && !self.mover.arrives.val());
        self.good_word.next = self.mover.arrives.val() && !self.planner.objects.val();
        self.offered.next = self.order.data.val().miss;
        self.mover.open.next = self.starts.val();
        self.mover.guess.next = self.starts.val() && self.planner.brings.val();
        self.mover.ordered.next = self.offered.val().address;
        self.mover.abandon.next = self._abandons && self.planner.objects.val();
        self.mover.launch.next = self.launching.q.val();
        self.mover.from_cache.next = self.planner.from_cache.val();
        self.mover.line.next = self.planner.burst_line.val();
        self.mover.keeps.next = self.good_word.val() && self.filling.q.val();
        self.merges.next = self.opening.q.val() && self.planner.miss.val().intent == Intent::Write;
        self.mover.stored_valid.next = self.stored_valid.val();
        self.mover.stored.next = self.stored.val();
        self.store.next = self.mover.store.val();
        self.delivery.next = self.mover.delivery.val();

        for i in 0..self.duties.len() {
            reg_setup!(self, held[i], filled[i], copied[i]);
            self.planner.replies[i].next = self.replies[i].val();
            self.planner.tags[i].next = self.tags[i].val();
            self.mover.words[i].next = self.words[i].val();
            self.mover.sources[i].next = self.planner.owns[i].val();
            if self.planner.displaces.val() {
                self.mover.sources[i].next = self.planner.chosen[i].val();
            }
            // A cache that neither gives nor takes words is let go once its tag has changed.
            self.held[i].d.next = self.starts.val()
                || (self.held[i].q.val()
                    && !self.finishes.val()
                    && (!self.stage.q.val().get_bit(COMMITTING)
                        || self.planner.chosen[i].val()
                        || self.planner.owns[i].val()));
            self.filled[i].d.next = self.mover.keeps.val() && self.planner.chosen[i].val();
            self.copied[i].d.next =
                self.mover.keeps.val() && self.planner.chosen[i].val() && !self.merges.val();
            self.duty.next.held = self.held[i].q.val();
            self.duty.next.chosen = self.planner.chosen[i].val();
            self.duty.next.supply = self.mover.supply[i].val();
            self.duty.next.fill = self.filled[i].q.val();
            self.duty.next.copy = self.copied[i].q.val();
            self.duties[i].next = self.duty.val();

            self.only_a_held_cache_gives_or_takes_words[i].holds.next =
                self.duty.val().held || !(self.duty.val().supply || self.duty.val().fill);
        }
        for i in 0..self.answers.len() {
            reg_setup!(self, answered[i]);
            self.answered[i].d.next = self.planner.asks[i].val()
                && ((self.good_word.val() && self.opening.q.val())
                    || (self.finishes.val() && !self.planner.fills.val()));
            self.answers[i].next = self.answered[i].q.val();
        }

        self.phases.next = bit_cast::<8, 3>(self.stage.q.val().get_bits::<3>(0))
            .replace_bit(3, self.working.q.val())
            .replace_bit(4, self.launching.q.val())
            .replace_bit(5, self.ending.q.val())
            .replace_bit(6, self.resting.q.val())
            .replace_bit(7, self.idle.q.val());
        self.the_bus_is_in_one_phase.holds.next =
            self.phases.val().any() && !(self.phases.val() & (self.phases.val() - 1)).any();
        self.words_move_only_while_it_works.holds.next = self.phases.val().get_bits::<4>(0).any()
            || !(self.mover.busy.val() || self.opening.q.val() || self.mover.arrives.val());
        self.a_fill_ends_with_its_order.holds.next = !(self.idle.q.val() && self.filling.q.val());
        self.unanswered.next = self.phases.val().get_bits::<3>(0).any()
            || self.launching.q.val()
            || self.opening.q.val()
            || (self.working.q.val() && (self.planner.moves.val() || !self.planner.fills.val()));
        for i in 0..self.owes.len() {
            self.owes[i].next = self.unanswered.val() && self.planner.asks[i].val();
        }
    }
}
