use uncore_cells::prelude::*;
use uncore_coherence::{Decoder, Table};

use crate::LINE;
use crate::protocol::{
    CacheState, Clues, Decision, Event, MemoryState, Pointers, Protocol, Situation,
};
use crate::races::Races;

/// Bits of a cache entry's state field.
const STATE: usize = 7;
const CODE: usize = CacheState::BITS;
/// Room for a home above a line.
const KEY: usize = 48;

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
/// Node numbers have `N` bits. A memory entry has `M`: the head, and 2 bits of state above it.
/// A cache entry has `E`: from the lowest, the previous node, the
/// next node, 7 bits of state, and the tag. A read or write that finds another line in its place
/// evicts that line instead, and must be given again. An illegal event changes nothing.
///
/// - Latency: `done` comes 5 cycles after `start`. The outputs hold until the next `start`.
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
    memory_table: Table<Bits<M>, KEY>,
    cache_table: Table<Bits<E>, KEY>,
    /// The home's own entry while it takes a line back, which needs no place in the cache.
    own_entry: Reg<Bits<E>>,
    own_key: Reg<Bits<KEY>>,
    memory_state: Decoder<MemoryState, 2>,
    cache_state: Decoder<CacheState, STATE>,
    protocol: Protocol,
    pointers: Pointers<N>,
    races: Races,
    /// One-hot: fetch, compare, decide, write, done.
    stage: Reg<Bits<5>>,
    at_home: Reg<Bit>,
    memory_entry: Reg<Bits<M>>,
    cache_entry: Reg<Bits<E>>,
    found: Reg<Bits<KEY>>,
    subject: Reg<Bits<KEY>>,
    replacing: Reg<Bit>,
    situation: Reg<Situation>,
    clues: Reg<Clues>,
    decided: Reg<Decision>,
    nodes: Vec<Reg<Bits<N>>>,
    key: Signal<Local, Bits<KEY>>,
    entry: Signal<Local, Bits<E>>,
    memory_code: Signal<Local, Bits<2>>,
    cache_code: Signal<Local, Bits<CODE>>,
    writes: Signal<Local, Bit>,
    caches: Signal<Local, Bit>,
    one_event_at_a_time: Assume,
    only_a_home_changes_memory: Assert,
    _memory_bits: u64,
    _remote_bits: u64,
    _node_bits: u64,
    _state_shift: u64,
    _tag_shift: u64,
    _line_mask: u64,
    _index_mask: u64,
    _key_mask: u64,
}

impl<const N: usize, const M: usize, const E: usize> Directory<N, M, E> {
    pub fn new(shape: DirectoryShape) -> Self {
        Self {
            memory_table: Table::new(shape.memory_bits, shape.swept_bits),
            cache_table: Table::new(shape.remote_bits, shape.swept_bits),
            named: uncore_prim::several(5),
            nodes: uncore_prim::several(5),
            _memory_bits: shape.memory_bits as u64,
            _remote_bits: shape.remote_bits as u64,
            _node_bits: N as u64,
            _state_shift: 2 * N as u64,
            _tag_shift: (2 * N + STATE) as u64,
            _line_mask: (1 << shape.memory_bits) - 1,
            _index_mask: (1 << shape.remote_bits) - 1,
            _key_mask: (1 << (N + shape.memory_bits)) - 1,
            ..Self::default()
        }
    }
}

impl<const N: usize, const M: usize, const E: usize> Logic for Directory<N, M, E> {
    #[hdl_gen]
    fn update(&mut self) {
        child_setup!(self, memory_table, cache_table, races);
        reg_setup!(
            self,
            own_entry,
            own_key,
            stage,
            at_home,
            memory_entry,
            cache_entry
        );
        reg_setup!(self, found, subject, replacing, situation, clues, decided);
        self.ready.next = self.memory_table.ready.val() && self.cache_table.ready.val();
        self.stage.d.next = (self.stage.q.val() << 1).replace_bit(0, self.start.val());
        self.key.next = (bit_cast::<KEY, N>(self.home.val()) << self._memory_bits)
            | (bit_cast::<KEY, LINE>(self.line.val()) & self._line_mask);
        self.memory_table.read.next = self.start.val();
        self.memory_table.read_address.next = self.key.val();
        self.cache_table.read.next = self.start.val();
        self.cache_table.read_address.next = self.key.val();
        if self.start.val() {
            self.at_home.d.next = self.home.val() == self.id.val();
        }

        if self.stage.q.val().get_bit(0) {
            self.memory_entry.d.next = 0.into();
            self.cache_entry.d.next = self.cache_table.entry.val();
            self.found.d.next = (self.key.val() & self._index_mask)
                | ((bit_cast::<KEY, E>(self.cache_table.entry.val() >> self._tag_shift)
                    << self._remote_bits)
                    & self._key_mask);
            if self.at_home.q.val() {
                self.memory_entry.d.next = self.memory_table.entry.val();
                self.cache_entry.d.next = self.own_entry.q.val();
                self.found.d.next = self.own_key.q.val();
            }
        }

        self.memory_state.code.next = self.memory_entry.q.val().get_bits::<2>(N);
        self.cache_state.code.next =
            bit_cast::<STATE, E>(self.cache_entry.q.val() >> self._state_shift);
        self.pointers.sender.next = self.sender.val();
        self.pointers.argument.next = self.argument.val();
        self.pointers.predecessor.next = self.cache_entry.q.val().get_bits::<N>(0);
        self.pointers.successor.next = self.cache_entry.q.val().get_bits::<N>(N);
        self.pointers.head.next = self.memory_entry.q.val().get_bits::<N>(0);
        self.pointers.home.next = self.subject_home.val();
        if self.stage.q.val().get_bit(1) {
            self.clues.d.next = self.pointers.clues.val();
            self.situation.d.next.event = self.event.val();
            self.situation.d.next.cache = self.cache_state.variant.val();
            self.situation.d.next.memory = self.memory_state.variant.val();
            self.situation.d.next.at_home = self.at_home.q.val();
            self.situation.d.next.may_ask = self.may_ask.val();
            self.replacing.d.next = false;
            if self.found.q.val() != self.key.val() {
                if self.cache_state.code.val().any()
                    && !self.at_home.q.val()
                    && (self.event.val() == Event::Read || self.event.val() == Event::Write)
                {
                    self.situation.d.next.event = Event::Evict;
                    self.replacing.d.next = true;
                } else {
                    self.situation.d.next.cache = CacheState::Invalid;
                }
            }
        }

        self.protocol.situation.next = self.situation.q.val();
        self.protocol.clues.next = self.clues.q.val();
        if self.stage.q.val().get_bit(2) {
            self.decided.d.next = self.protocol.decision.val();
            self.subject.d.next = self.key.val();
            if self.replacing.q.val() {
                self.subject.d.next = self.found.q.val();
            } else if self.situation.q.val().cache == CacheState::Invalid {
                // The pointers belong to another line.
                self.cache_entry.d.next = 0.into();
            }
        }

        self.pointers.decision.next = self.decided.q.val();
        self.memory_code.next = self.decided.q.val().memory.into();
        self.cache_code.next = self.decided.q.val().cache.into();
        self.writes.next = self.stage.q.val().get_bit(3) && self.decided.q.val().legal;
        self.caches.next = self.writes.val()
            && (self.situation.q.val().cache != CacheState::Invalid
                || self.decided.q.val().cache != CacheState::Invalid);
        self.entry.next = bit_cast::<E, N>(self.pointers.named[0].val())
            | (bit_cast::<E, N>(self.pointers.named[1].val()) << self._node_bits)
            | (bit_cast::<E, CODE>(self.cache_code.val()) << self._state_shift);
        self.memory_table.write.next = self.writes.val() && self.at_home.q.val();
        self.memory_table.write_address.next = self.key.val();
        self.memory_table.written.next = bit_cast::<M, N>(self.pointers.named[2].val())
            | (bit_cast::<M, 2>(self.memory_code.val()) << self._node_bits);
        self.cache_table.write.next = self.caches.val() && !self.at_home.q.val();
        self.cache_table.write_address.next = self.key.val();
        self.cache_table.written.next = self.entry.val()
            | (bit_cast::<E, KEY>(self.subject.q.val() >> self._remote_bits) << self._tag_shift);
        if self.caches.val() && self.at_home.q.val() {
            self.own_entry.d.next = self.entry.val();
            self.own_key.d.next = self.key.val();
        }
        for i in 0..self.nodes.len() {
            reg_setup!(self, nodes[i]);
            if self.stage.q.val().get_bit(3) {
                self.nodes[i].d.next = self.pointers.named[i].val();
            }
            self.named[i].next = self.nodes[i].q.val();
        }

        self.done.next = self.stage.q.val().get_bit(4);
        self.decision.next = self.decided.q.val();
        self.subject_home.next = bit_cast::<N, KEY>(self.subject.q.val() >> self._memory_bits);
        self.subject_line.next = bit_cast::<LINE, KEY>(self.subject.q.val() & self._line_mask);
        self.replaces.next = self.replacing.q.val();

        self.races.valid.next = self.stage.q.val().get_bit(2);
        self.races.situation.next = self.situation.q.val();
        self.races.clues.next = self.clues.q.val();
        self.one_event_at_a_time.holds.next =
            !self.start.val() || (self.ready.val() && !self.stage.q.val().any());
        self.only_a_home_changes_memory.holds.next = !self.writes.val()
            || self.situation.q.val().at_home
            || self.decided.q.val().memory == self.situation.q.val().memory;
    }
}
