use uncore_cells::prelude::*;
use uncore_prim::{StreamIn, several};

use crate::snoop::{BEAT, Holding, Mesi, Snoop};
use crate::{ADDRESS, Address, Intent, Miss, Operation, QuadShape, Request, Table, Word};

#[derive(Clone, Copy, Debug, PartialEq, Eq, LogicState)]
enum Phase {
    Idle,
    Comparing,
    Acting,
    Snooping,
    Held,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct)]
struct Tag {
    line: Address,
    state: Mesi,
}

/// A processor's direct-mapped, write-back MESI cache.
///
/// A lane that misses waits for the bus while the other goes on. The access is done as the
/// line's first word arrives, so nobody can take the line away before it has been used.
///
/// - Latency: a hit takes 3 cycles. A seized cache is held within 4, and then gives a word 2
///   cycles after `supply`.
/// - Reset: empty, once `ready` is high.
/// - Assumes: a lane holds its access until it is done.
#[derive(LogicBlock, Contract, Default)]
pub struct Cache {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub ready: Signal<Out, Bit>,
    pub cpu: Signal<In, Bits<2>>,
    pub lanes: Vec<StreamIn<Request>>,
    pub result: Signal<Out, Word>,
    pub missing: Vec<Signal<Out, Bit>>,
    pub misses: Vec<Signal<Out, Miss>>,
    pub snoop: Signal<In, Snoop>,
    /// The bus is answering this cache's miss.
    pub chosen: Signal<In, Bit>,
    pub supply: Signal<In, Bit>,
    pub holding: Signal<Out, Holding>,
    tags: Table<Tag, ADDRESS>,
    words: Memory<Word, ADDRESS>,
    phase: Reg<Phase>,
    /// The lane in hand, and afterwards the one that goes second.
    posted: Reg<Bit>,
    missed: Vec<Reg<Bit>>,
    sought: DataReg<Address>,
    found: Reg<Tag>,
    present: Reg<Bit>,
    word: Reg<Word>,
    fetching: Reg<Bit>,
    supplying: Reg<Bit>,
    request: Signal<Local, Request>,
    miss: Signal<Local, Miss>,
    waiting: Signal<Local, Bits<2>>,
    picks_posted: Signal<Local, Bit>,
    address: Signal<Local, Address>,
    looks: Signal<Local, Bit>,
    writes: Signal<Local, Bit>,
    hits: Signal<Local, Bit>,
    answered: Signal<Local, Bit>,
    a_write_finds_its_line_exclusive: Cover,
    _lanes: usize,
    _line_bits: u64,
    _line_mask: u64,
}

impl Cache {
    pub fn new(shape: QuadShape) -> Self {
        let lanes = shape.consistency.lanes();
        Self {
            lanes: several(lanes),
            missing: several(lanes),
            misses: several(lanes),
            missed: several(lanes),
            tags: Table::new(shape.index_bits, shape.index_bits),
            words: Memory::new(shape.index_bits + shape.line_bits),
            _line_mask: shape.line_mask(),
            _lanes: lanes,
            _line_bits: shape.line_bits as u64,
            ..Self::default()
        }
    }
}

impl Logic for Cache {
    #[hdl_gen]
    fn update(&mut self) {
        child_setup!(self, tags);
        reg_setup!(
            self, phase, posted, found, present, word, fetching, supplying
        );
        data_setup!(self, sought);
        self.ready.next = self.tags.ready.val();

        // What each lane would ask of the bus, and which is looked up next.
        self.waiting.next = 0.into();
        for i in 0..self._lanes {
            reg_setup!(self, missed[i]);
            self.request.next = self.lanes[i].data.val();
            self.miss.next.address = self.request.val().address;
            self.miss.next.cpu = self.cpu.val();
            self.miss.next.posted = i == 1;
            match self.request.val().operation {
                Operation::Read => self.miss.next.intent = Intent::Read,
                Operation::Evict => self.miss.next.intent = Intent::Evict,
                _ => self.miss.next.intent = Intent::Write,
            }
            self.misses[i].next = self.miss.val();
            self.missing[i].next = self.missed[i].q.val();
            self.waiting.next = (self.waiting.val())
                .replace_bit(i, self.lanes[i].valid.val() && !self.missed[i].q.val());
        }
        self.picks_posted.next = self.waiting.val().get_bit(1)
            && !(self.waiting.val().get_bit(0) && self.posted.q.val());
        self.address.next = self.lanes[0].data.val().address;
        if self.snoop.val().seize {
            self.address.next = self.snoop.val().address;
        } else if self.picks_posted.val() {
            // The loop left the last lane here.
            self.address.next = self.request.val().address;
        }
        if !self.posted.q.val() {
            self.request.next = self.lanes[0].data.val();
        }
        self.writes.next = self.request.val().operation == Operation::Write
            || self.request.val().operation == Operation::Swap;
        self.looks.next = self.phase.q.val() == Phase::Idle
            && (self.snoop.val().seize || self.waiting.val().any());
        self.hits.next = self.phase.q.val() == Phase::Acting
            && self.present.q.val()
            && (self.request.val().operation == Operation::Read
                || (self.writes.val() && self.found.q.val().state != Mesi::Shared));
        self.answered.next = self.chosen.val() && self.snoop.val().answer;

        match self.phase.q.val() {
            Phase::Idle => {
                if self.snoop.val().seize {
                    self.phase.d.next = Phase::Snooping;
                    self.posted.d.next = self._lanes > 1 && self.snoop.val().posted;
                } else if self.waiting.val().any() {
                    self.phase.d.next = Phase::Comparing;
                    self.posted.d.next = self.picks_posted.val();
                }
            }
            Phase::Comparing => self.phase.d.next = Phase::Acting,
            Phase::Acting => self.phase.d.next = Phase::Idle,
            Phase::Snooping => self.phase.d.next = Phase::Held,
            Phase::Held => {
                if self.snoop.val().commit {
                    self.phase.d.next = Phase::Idle;
                }
            }
        }
        if self.looks.val() {
            self.sought.d.next = self.address.val() & self._line_mask;
        }
        if self.phase.q.val() == Phase::Comparing || self.phase.q.val() == Phase::Snooping {
            self.found.d.next = self.tags.entry.val();
            self.present.d.next = self.tags.entry.val().state != Mesi::Invalid
                && self.tags.entry.val().line == self.sought.q.val();
        }
        for i in 0..self._lanes {
            self.lanes[i].ready.next =
                self.posted.q.val() == (i == 1) && (self.hits.val() || self.answered.val());
            if self.posted.q.val() == (i == 1)
                && (self.phase.q.val() == Phase::Acting || self.answered.val())
            {
                self.missed[i].d.next = !self.hits.val() && !self.answered.val();
            }
        }
        self.result.next = self.word.q.val();
        if self.chosen.val() && self.phase.q.val() == Phase::Held {
            self.result.next = self.snoop.val().data;
        }

        self.tags.read.next = self.looks.val();
        self.tags.read_address.next = self.address.val() >> self._line_bits;
        self.tags.write_address.next = self.sought.q.val() >> self._line_bits;
        self.tags.written.next.line = self.sought.q.val();
        self.tags.written.next.state = Mesi::Modified;
        self.tags.write.next = self.hits.val() && self.writes.val();
        if self.snoop.val().commit {
            self.tags.write.next = self.present.q.val();
            self.tags.written.next.state = self.snoop.val().others;
            if self.chosen.val() && self.snoop.val().granted != Mesi::Invalid {
                self.tags.write.next = true;
                self.tags.written.next.state = self.snoop.val().granted;
            }
        }

        self.words.clock.next = self.clock.val();
        self.words.read_enable.next = self.looks.val() || self.supply.val();
        self.words.read_address.next = self.address.val();
        self.words.write_enable.next = self.hits.val() && self.writes.val();
        self.words.write_address.next = self.request.val().address;
        self.words.write_data.next = self.request.val().data;
        if self.phase.q.val() == Phase::Held {
            self.words.read_address.next =
                self.sought.q.val() | bit_cast::<ADDRESS, BEAT>(self.snoop.val().read_beat);
            self.words.write_enable.next = self.chosen.val() && self.snoop.val().fill;
            self.words.write_address.next =
                self.sought.q.val() | bit_cast::<ADDRESS, BEAT>(self.snoop.val().fill_beat);
            if !(self.answered.val() && self.writes.val()) {
                self.words.write_data.next = self.snoop.val().data;
            }
        }
        self.fetching.d.next = self.supply.val();
        self.supplying.d.next = self.fetching.q.val();
        self.word.d.next = 0.into();
        if self.fetching.q.val() || self.phase.q.val() == Phase::Comparing {
            self.word.d.next = self.words.read_data.val();
        }

        self.holding.next.line = self.found.q.val().line;
        self.holding.next.word = self.word.q.val();
        self.holding.next.state = self.found.q.val().state;
        self.holding.next.present = self.present.q.val();
        self.holding.next.held = self.phase.q.val() == Phase::Held;
        self.holding.next.supplies = self.supplying.q.val();

        self.a_write_finds_its_line_exclusive.holds.next =
            self.hits.val() && self.writes.val() && self.found.q.val().state == Mesi::Exclusive;
    }
}
