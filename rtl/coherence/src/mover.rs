use uncore_cells::prelude::*;
use uncore_prim::several;

use crate::beat::Beat;
use crate::burst::Burst;
use crate::snoop::{BEAT, Delivery};
use crate::{ADDRESS, Address, QuadShape, StoreAccess, Word};

/// The bus's data path: moves a line out of the store, or out of a cache and into the store.
///
/// `open` begins an order at the word `ordered`, and with `guess` also its first burst, from the
/// store. `launch` begins each later one: out of the cache that `sources` names, or else the
/// store, at `line`. Every burst starts at the order's word, and wraps.
///
/// - Latency: `delivery` follows `arrives` by 1 cycle, and a cache's word its `supply` by 3.
/// - Reset: idle.
#[derive(LogicBlock, Contract, Default)]
pub struct Mover {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub open: Signal<In, Bit>,
    pub guess: Signal<In, Bit>,
    pub ordered: Signal<In, Address>,
    pub abandon: Signal<In, Bit>,
    pub launch: Signal<In, Bit>,
    pub from_cache: Signal<In, Bit>,
    pub sources: Vec<Signal<In, Bit>>,
    pub line: Signal<In, Address>,
    pub busy: Signal<Out, Bit>,
    pub supply: Vec<Signal<Out, Bit>>,
    pub supply_beat: Signal<Out, Bits<BEAT>>,
    pub coming_beat: Signal<Out, Bits<BEAT>>,
    pub words: Vec<Signal<In, Word>>,
    pub store: Signal<Out, StoreAccess>,
    pub stored_valid: Signal<In, Bit>,
    pub stored: Signal<In, Word>,
    pub arrives: Signal<Out, Bit>,
    /// A cache will keep the word that arrives, or its own write in its place.
    pub keeps: Signal<In, Bit>,
    pub delivery: Signal<Out, Delivery>,
    burst: Burst,
    at_supply: Beat,
    at_store: Beat,
    at_fill: Beat,
    store_line: Reg<Address>,
    reading_store: Reg<Bit>,
    awaiting_store: Reg<Bit>,
    /// A bit for each cycle from a cache's read to the store's write.
    write_back: Reg<Bits<4>>,
    /// Those first three cycles again, for each cache.
    supplying: Vec<Reg<Bits<3>>>,
    data: DataReg<Word>,
    kept: Reg<Bit>,
    opened: Reg<Bit>,
    gathered: Signal<Local, Word>,
    stages: Signal<Local, Bits<3>>,
    the_store_is_read_or_written_but_not_both: Assert,
    _line_mask: u64,
}

impl Mover {
    pub fn new(shape: QuadShape) -> Self {
        Self {
            sources: several(shape.cpus),
            supply: several(shape.cpus),
            words: several(shape.cpus),
            supplying: several(shape.cpus),
            burst: Burst::new(shape),
            at_supply: Beat::new(shape),
            at_store: Beat::new(shape),
            at_fill: Beat::new(shape),
            _line_mask: shape.line_mask(),
            ..Self::default()
        }
    }
}

impl Logic for Mover {
    #[hdl_gen]
    fn update(&mut self) {
        child_setup!(self, burst, at_supply, at_store, at_fill);
        reg_setup!(self, store_line, reading_store, awaiting_store, write_back);
        reg_setup!(self, kept, opened);
        data_setup!(self, data);
        self.burst.start.next = self.guess.val() || self.launch.val();
        self.burst.abandon.next = self.abandon.val();
        self.busy.next = self.burst.busy.val();
        self.reading_store.d.next = self.reading_store.q.val() && self.burst.more.val();
        self.awaiting_store.d.next = self.awaiting_store.q.val() && self.burst.busy.val();
        if self.guess.val() || (self.launch.val() && !self.from_cache.val()) {
            self.reading_store.d.next = true;
            self.awaiting_store.d.next = true;
        }
        self.write_back.d.next = (self.write_back.q.val() << 1).replace_bit(
            0,
            (self.launch.val() && self.from_cache.val())
                || (self.write_back.q.val().get_bit(0) && self.burst.more.val()),
        );
        self.arrives.next = self.write_back.q.val().get_bit(2)
            || (self.awaiting_store.q.val() && self.stored_valid.val());
        self.burst.arrives.next = self.arrives.val();

        self.gathered.next = 0.into();
        if self.awaiting_store.q.val() {
            self.gathered.next = self.stored.val();
        }
        for i in 0..self.words.len() {
            reg_setup!(self, supplying[i]);
            self.stages.next = self.supplying[i].q.val();
            self.supply[i].next = self.stages.val().get_bit(0);
            self.supplying[i].d.next = (self.stages.val() << 1).replace_bit(
                0,
                (self.launch.val() && self.sources[i].val())
                    || (self.stages.val().get_bit(0) && self.burst.more.val()),
            );
            if self.stages.val().get_bit(2) {
                self.gathered.next = self.gathered.val() | self.words[i].val();
            }
        }
        self.data.d.next = self.gathered.val();
        self.kept.d.next = self.keeps.val();
        self.delivery.next.data = self.data.q.val();
        self.delivery.next.beat = self.at_fill.value.val();

        // Only a guess is cut short, so between bursts `at_supply` is at the order's word.
        self.at_supply.load.next = self.open.val();
        self.at_supply.first.next = self.ordered.val().get_bits::<BEAT>(0);
        self.at_supply.step.next = self.write_back.q.val().get_bit(0);
        self.supply_beat.next = self.at_supply.value.val();
        self.coming_beat.next = self.at_supply.coming.val();
        self.opened.d.next = self.open.val();
        self.at_fill.load.next = self.opened.q.val();
        self.at_fill.first.next = self.at_supply.value.val();
        self.at_fill.step.next = self.kept.q.val();
        self.at_store.load.next = self.open.val() || self.launch.val();
        self.at_store.first.next = self.ordered.val().get_bits::<BEAT>(0);
        self.at_store.step.next = self.reading_store.q.val() || self.write_back.q.val().get_bit(3);
        if self.launch.val() {
            self.at_store.first.next = self.at_supply.value.val();
            self.store_line.d.next = self.line.val() & self._line_mask;
        } else if self.open.val() {
            self.store_line.d.next = self.ordered.val() & self._line_mask;
        }
        self.store.next.address =
            self.store_line.q.val() | bit_cast::<ADDRESS, BEAT>(self.at_store.value.val());
        self.store.next.data = self.data.q.val();
        self.store.next.read = self.reading_store.q.val();
        self.store.next.write = self.write_back.q.val().get_bit(3);

        self.the_store_is_read_or_written_but_not_both.holds.next =
            !(self.store.val().read && self.store.val().write);
    }
}
