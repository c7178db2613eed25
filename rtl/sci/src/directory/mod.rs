//! A node's two tables, and the protocol between them.

mod cache_directory;
mod decision_rules;
mod entry_rules;
mod races;

use uncore_cells::prelude::*;
use uncore_coherence::{Decoder, Table};
use uncore_prim::several;

use self::cache_directory::CacheDirectory;
use self::decision_rules::DecisionRules;
use self::entry_rules::EntryRules;
use self::races::Races;
use crate::LINE;
use crate::protocol::{
    Decision, Event, HEAD, MemoryState, NAMED, PREDECESSOR, Pointers, Protocol, SUCCESSOR,
    Situation,
};

/// A table's address has a bit to spare, for its sweep.
const PLACE: usize = LINE + 1;

// The stages, each a cycle long. The cache directory works through those before `ASK`.
const FETCH: usize = 0;
const SELECT: usize = 2;
const ASK: usize = 3;
const DECIDE: usize = 5;
const NAME: usize = 6;
const DONE: usize = 7;
const STAGES: usize = 8;

/// 6-bit node numbers: 6 + 6 + 7 bits, a 13-bit tag at full size, and 4 spare.
pub type NarrowDirectory = Directory<6, 8, 36>;
/// SCI's own 16-bit node numbers, with a tag that is 10 bits longer.
pub type WideDirectory = Directory<16, 18, 66>;

#[derive(Clone, Copy, Debug)]
pub struct DirectoryShape {
    /// A node's memory has 2^`memory_bits` lines.
    pub memory_bits: usize,
    /// Its remote cache has 2^`remote_bits` lines: no more than its memory, and at least 1 in
    /// 2^11 of that, so that a tag fits.
    pub remote_bits: usize,
    /// Reset clears at most 2^`swept_bits` lines of each. Hardware needs all that it uses.
    pub swept_bits: usize,
}

/// A node's local memory table and cache directory, with the protocol between them.
///
/// Node numbers have `N` bits, and a cache entry has `E`. A memory entry has `M`: the head, and
/// 2 bits of state above it. A read or write that finds another line in its place evicts that
/// line instead, and must be given again. An illegal event changes nothing.
///
/// - Latency: `done` comes 8 cycles after `start`. The outputs hold until the next `start`.
/// - Reset: no lists, once `ready` is high.
/// - Assumes: `start` is one cycle long, and the inputs hold from then until `done`.
#[derive(LogicBlock, Contract, Default)]
pub struct Directory<const N: usize, const M: usize, const E: usize> {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub ready: Signal<Out, Bit>,
    pub id: Signal<In, Bits<N>>,
    pub start: Signal<In, Bit>,
    pub event: Signal<In, Event>,
    pub home: Signal<In, Bits<N>>,
    pub line: Signal<In, Bits<LINE>>,
    pub sender: Signal<In, Bits<N>>,
    pub argument: Signal<In, Bits<N>>,
    pub may_ask: Signal<In, Bit>,
    pub done: Signal<Out, Bit>,
    pub decision: Signal<Out, Decision>,
    /// The line that the decision is about.
    pub subject_home: Signal<Out, Bits<N>>,
    pub subject_line: Signal<Out, Bits<LINE>>,
    pub replaces: Signal<Out, Bit>,
    /// The nodes that the decision names: predecessor, successor, head, target and argument.
    pub named: Vec<Signal<Out, Bits<N>>>,
    memory_table: Table<Bits<M>, PLACE>,
    cache: CacheDirectory<N, E>,
    memory_state: Decoder<MemoryState, 2>,
    protocol: Protocol,
    pointers: Pointers<N>,
    stage: Reg<Bits<STAGES>>,
    at_home: DataReg<Bit>,
    claims: DataReg<Bit>,
    fetched: DataReg<Bits<M>>,
    memory_entry: DataReg<Bits<M>>,
    decided: Reg<Decision>,
    nodes: Vec<Reg<Bits<N>>>,
    writes_memory: Reg<Bit>,
    situation: Signal<Local, Situation>,
    memory_code: Signal<Local, Bits<2>>,
    races: Races,
    as_read: EntryRules,
    as_written: EntryRules,
    rules: DecisionRules,
    given_line: DataReg<Bits<LINE>>,
    given_argument: DataReg<Bits<N>>,
    /// The hypothesis of an induction over events. The next is its step, and zero is its base.
    entries_are_read_well_formed: Assume,
    entries_are_written_well_formed: Assert,
    one_event_at_a_time: Assume,
    the_line_and_argument_hold_until_done: Assume,
    _node_bits: u64,
}

impl<const N: usize, const M: usize, const E: usize> Directory<N, M, E> {
    pub fn new(shape: DirectoryShape) -> Self {
        Self {
            memory_table: Table::new(shape.memory_bits, shape.swept_bits),
            cache: CacheDirectory::new(shape),
            protocol: Protocol::new(),
            named: several(NAMED),
            nodes: several(NAMED),
            _node_bits: N as u64,
            ..Self::default()
        }
    }
}

impl<const N: usize, const M: usize, const E: usize> Logic for Directory<N, M, E> {
    #[hdl_gen]
    fn update(&mut self) {
        child_setup!(self, memory_table, cache, races, rules);
        reg_setup!(self, stage, decided, writes_memory);
        data_setup!(self, at_home, claims, fetched, memory_entry);
        data_setup!(self, given_line, given_argument);
        self.ready.next = self.memory_table.ready.val() && self.cache.ready.val();
        self.stage.d.next = (self.stage.q.val() << 1).replace_bit(0, self.start.val());
        self.memory_table.read.next = self.start.val();
        self.memory_table.read_address.next = bit_cast::<PLACE, LINE>(self.line.val());
        self.cache.look.next = self.start.val();
        self.cache.home.next = self.home.val();
        self.cache.line.next = self.line.val();
        self.cache.at_home.next = self.at_home.q.val();
        self.cache.claims.next = self.claims.q.val();
        if self.stage.q.val().get_bit(FETCH) {
            self.at_home.d.next = self.home.val() == self.id.val();
            self.claims.d.next =
                self.event.val() == Event::Read || self.event.val() == Event::Write;
            self.fetched.d.next = self.memory_table.entry.val();
        }
        if self.stage.q.val().get_bit(SELECT) {
            self.memory_entry.d.next = 0.into();
            if self.at_home.q.val() {
                self.memory_entry.d.next = self.fetched.q.val();
            }
        }

        self.memory_state.code.next = self.memory_entry.q.val().get_bits::<2>(N);
        self.pointers.sender.next = self.sender.val();
        self.pointers.argument.next = self.argument.val();
        self.pointers.predecessor.next = self.cache.predecessor.val();
        self.pointers.successor.next = self.cache.successor.val();
        self.pointers.head.next = self.memory_entry.q.val().get_bits::<N>(0);
        self.pointers.home.next = self.cache.subject_home.val();
        self.situation.next.event = self.event.val();
        if self.cache.replaces.val() {
            self.situation.next.event = Event::Evict;
        }
        self.situation.next.cache = self.cache.state.val();
        self.situation.next.memory = self.memory_state.variant.val();
        self.situation.next.at_home = self.at_home.q.val();
        self.situation.next.may_ask = self.may_ask.val();
        self.protocol.clock.next = self.clock.val();
        self.protocol.ask.next = self.stage.q.val().get_bit(ASK);
        self.protocol.situation.next = self.situation.val();
        self.protocol.clues.next = self.pointers.clues.val();
        if self.stage.q.val().get_bit(DECIDE) {
            self.decided.d.next = self.protocol.decision.val();
        }

        self.pointers.decision.next = self.decided.q.val();
        for i in 0..NAMED {
            reg_setup!(self, nodes[i]);
            if self.stage.q.val().get_bit(NAME) {
                self.nodes[i].d.next = self.pointers.named[i].val();
            }
            self.named[i].next = self.nodes[i].q.val();
        }
        self.cache.write.next = self.stage.q.val().get_bit(NAME);
        self.cache.new_state.next = self.decided.q.val().cache;
        self.cache.new_predecessor.next = self.nodes[PREDECESSOR].q.val();
        self.cache.new_successor.next = self.nodes[SUCCESSOR].q.val();
        self.writes_memory.d.next = self.stage.q.val().get_bit(NAME) && self.at_home.q.val();
        self.memory_code.next = self.decided.q.val().memory.into();
        self.memory_table.write.next = self.writes_memory.q.val();
        self.memory_table.write_address.next = bit_cast::<PLACE, LINE>(self.line.val());
        self.memory_table.written.next = bit_cast::<M, N>(self.nodes[HEAD].q.val())
            | (bit_cast::<M, 2>(self.memory_code.val()) << self._node_bits);

        self.done.next = self.stage.q.val().get_bit(DONE);
        self.decision.next = self.decided.q.val();
        self.subject_home.next = self.cache.subject_home.val();
        self.subject_line.next = self.cache.subject_line.val();
        self.replaces.next = self.cache.replaces.val();

        self.races.valid.next = self.done.val();
        self.races.situation.next = self.situation.val();
        self.races.clues.next = self.pointers.clues.val();
        self.rules.valid.next = self.done.val();
        self.rules.situation.next = self.situation.val();
        self.rules.decision.next = self.decided.q.val();
        self.as_read.state.next = self.cache.state.val();
        self.as_read.memory.next = self.memory_state.variant.val();
        self.as_read.at_home.next = self.at_home.q.val();
        self.as_read.has_previous.next = self.cache.predecessor.val().any();
        self.as_read.has_next.next = self.cache.successor.val().any();
        self.as_read.has_head.next = self.pointers.head.val().any();
        self.as_written.state.next = self.decided.q.val().cache;
        self.as_written.memory.next = self.decided.q.val().memory;
        self.as_written.at_home.next = self.at_home.q.val();
        self.as_written.has_previous.next = self.nodes[PREDECESSOR].q.val().any();
        self.as_written.has_next.next = self.nodes[SUCCESSOR].q.val().any();
        self.as_written.has_head.next = self.nodes[HEAD].q.val().any();
        self.entries_are_read_well_formed.holds.next =
            !self.stage.q.val().get_bit(ASK) || self.as_read.hold.val();
        self.entries_are_written_well_formed.holds.next =
            !self.done.val() || self.as_written.hold.val();
        self.one_event_at_a_time.holds.next =
            !self.start.val() || (self.ready.val() && !self.stage.q.val().any());
        self.given_line.d.next = self.line.val();
        self.given_argument.d.next = self.argument.val();
        self.the_line_and_argument_hold_until_done.holds.next = !self.stage.q.val().any()
            || (self.line.val() == self.given_line.q.val()
                && self.argument.val() == self.given_argument.q.val());
    }
}
