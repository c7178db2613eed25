use uncore_cells::prelude::*;
use uncore_prim::several;

use crate::Intent;
use crate::snoop::Mesi;

/// Takes a cache's lanes in turn through a lookup: read the tag, compare it, and act.
///
/// A write that finds its line exclusive only marks it modified, and is looked up again. So a hit
/// never changes a tag, and can finish while the bus already snoops.
///
/// - Latency: `misses` comes 1 cycle after a lookup starts, and `hits` or `upgrades` after 2.
/// - Reset: idle, until `enable`.
/// - Assumes: lane 1 only writes, and an access holds until it hits or is answered.
#[derive(LogicBlock, Contract, Default)]
pub struct Lookups {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub enable: Signal<In, Bit>,
    pub held: Signal<In, Bit>,
    pub valid: Vec<Signal<In, Bit>>,
    pub intent: Signal<In, Intent>,
    pub answers: Vec<Signal<In, Bit>>,
    /// A lookup may start, of lane 1 if `turn` is high.
    pub free: Signal<Out, Bit>,
    pub turn: Signal<Out, Bit>,
    pub comparing: Vec<Signal<Out, Bit>>,
    pub state: Signal<In, Mesi>,
    pub low_matches: Signal<In, Bit>,
    pub high_matches: Signal<In, Bit>,
    pub misses: Vec<Signal<Out, Bit>>,
    pub hits: Vec<Signal<Out, Bit>>,
    /// The hit is a write.
    pub stores: Signal<Out, Bit>,
    pub upgrades: Signal<Out, Bit>,
    idle: Reg<Bit>,
    second: Reg<Bit>,
    /// The lane is being looked up, or has missed.
    taken: Vec<Reg<Bit>>,
    compared: Vec<Reg<Bit>>,
    hit: Vec<Reg<Bit>>,
    acted: Vec<Reg<Bit>>,
    /// What the access that is being compared does.
    reading: Reg<Bit>,
    writing: Reg<Bit>,
    storing: Reg<Bit>,
    upgrading: Reg<Bit>,
    waiting: Signal<Local, Bits<2>>,
    starts: Signal<Local, Bit>,
    occupied: Signal<Local, Bit>,
    /// What the line's state allows, if its tag matches.
    reads: Signal<Local, Bit>,
    writes: Signal<Local, Bit>,
    marks: Signal<Local, Bit>,
    an_access_holds_until_it_is_done: Vec<Assert>,
    only_a_lookup_reads_or_writes: Assert,
    _lanes: usize,
}

impl Lookups {
    pub fn new(lanes: usize) -> Self {
        Self {
            valid: several(lanes),
            answers: several(lanes),
            comparing: several(lanes),
            misses: several(lanes),
            hits: several(lanes),
            taken: several(lanes),
            compared: several(lanes),
            hit: several(lanes),
            acted: several(lanes),
            an_access_holds_until_it_is_done: several(lanes),
            _lanes: lanes,
            ..Self::default()
        }
    }
}

#[expect(
    clippy::nonminimal_bool,
    reason = "each term is one way for an access to end"
)]
impl Logic for Lookups {
    #[hdl_gen]
    fn update(&mut self) {
        reg_setup!(self, idle, second, reading, writing, storing, upgrading);
        self.free.next = self.idle.q.val() && !self.held.val();
        self.turn.next = self.second.q.val();
        self.stores.next = self.storing.q.val();
        self.upgrades.next = self.upgrading.q.val();
        self.reads.next = self.reading.q.val() && self.state.val() != Mesi::Invalid;
        self.writes.next = self.writing.q.val() && self.state.val() == Mesi::Modified;
        self.marks.next = self.writing.q.val() && self.state.val() == Mesi::Exclusive;
        self.storing.d.next =
            self.low_matches.val() && (self.high_matches.val() && self.writes.val());
        self.upgrading.d.next =
            self.low_matches.val() && (self.high_matches.val() && self.marks.val());
        self.occupied.next = false;
        self.waiting.next = 0.into();
        for i in 0..self._lanes {
            reg_setup!(self, taken[i], compared[i], hit[i], acted[i]);
            self.waiting.next =
                (self.waiting.val()).replace_bit(i, self.valid[i].val() && !self.taken[i].q.val());
            self.starts.next =
                self.free.val() && self.waiting.val().get_bit(i) && self.second.q.val() == (i == 1);
            self.occupied.next =
                self.occupied.val() || self.starts.val() || self.compared[i].q.val();
            if i == 0 {
                self.reading.d.next = self.starts.val() && self.intent.val() == Intent::Read;
                self.writing.d.next = self.starts.val() && self.intent.val() == Intent::Write;
            } else if self.second.q.val() {
                self.writing.d.next = self.starts.val();
            }
            self.compared[i].d.next = self.starts.val();
            self.comparing[i].next = self.compared[i].q.val();
            self.acted[i].d.next = self.compared[i].q.val();
            self.hit[i].d.next = self.low_matches.val()
                && (self.high_matches.val()
                    && self.compared[i].q.val()
                    && (self.reads.val() || self.writes.val()));
            self.hits[i].next = self.hit[i].q.val();
            self.misses[i].next = self.compared[i].q.val()
                && !(self.low_matches.val()
                    && (self.high_matches.val()
                        && (self.reads.val() || self.writes.val() || self.marks.val())));
            self.taken[i].d.next = self.starts.val()
                || (self.taken[i].q.val()
                    && !self.hit[i].q.val()
                    && !(self.acted[i].q.val() && self.upgrading.q.val())
                    && !self.answers[i].val());

            self.an_access_holds_until_it_is_done[i].holds.next = (self.taken[i].q.val()
                && self.valid[i].val())
                || !(self.taken[i].q.val()
                    || self.compared[i].q.val()
                    || self.acted[i].q.val()
                    || self.answers[i].val());
        }
        self.idle.d.next = self.enable.val() && !self.occupied.val();
        // The turn rests with lane 0, whose processor waits.
        self.second.d.next = self.waiting.val().get_bit(1)
            && (self.second.q.val() || !self.waiting.val().get_bit(0));

        self.only_a_lookup_reads_or_writes.holds.next = (self.enable.val() && !self.idle.q.val())
            || !(self.reading.q.val()
                || self.writing.q.val()
                || self.storing.q.val()
                || self.upgrading.q.val());
    }
}
