use uncore_cells::prelude::*;
use uncore_coherence::{Decoder, Table};

use super::{DirectoryShape, PLACE};
use crate::LINE;
use crate::protocol::CacheState;

/// Bits of an entry's state field, of which the states use the lowest 5.
const STATE: usize = 7;
const CODE: usize = CacheState::BITS;

/// The entries of a direct-mapped remote cache, and the home's own while it takes a line back,
/// which needs no place in the cache.
///
/// An entry has `E` bits. From the lowest: `N` of previous node, `N` of next, 7 of state, and the
/// tag, which is the home below the line's upper bits.
///
/// - Latency: the entry comes 4 cycles after `look`, and holds. A write takes effect after 2.
/// - Reset: no entries, once `ready` is high.
/// - Assumes: `home`, `line`, `at_home` and `claims` hold from the cycle after `look` until the
///   entry comes. The new neighbours are read in the cycle after `write`, and `new_state` in both.
#[derive(LogicBlock, Contract, Default)]
pub struct CacheDirectory<const N: usize, const E: usize> {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub ready: Signal<Out, Bit>,
    pub look: Signal<In, Bit>,
    pub home: Signal<In, Bits<N>>,
    pub line: Signal<In, Bits<LINE>>,
    pub at_home: Signal<In, Bit>,
    /// The line needs its place, so any other line that is there becomes the subject.
    pub claims: Signal<In, Bit>,
    pub replaces: Signal<Out, Bit>,
    pub subject_home: Signal<Out, Bits<N>>,
    pub subject_line: Signal<Out, Bits<LINE>>,
    pub state: Signal<Out, CacheState>,
    pub predecessor: Signal<Out, Bits<N>>,
    pub successor: Signal<Out, Bits<N>>,
    pub write: Signal<In, Bit>,
    pub new_state: Signal<In, CacheState>,
    pub new_predecessor: Signal<In, Bits<N>>,
    pub new_successor: Signal<In, Bits<N>>,
    entries: Table<Bits<E>, PLACE>,
    decoder: Decoder<CacheState, CODE>,
    /// One-hot: fetch, compare, select.
    stage: Reg<Bits<3>>,
    fetched: DataReg<Bits<E>>,
    same_line: DataReg<Bit>,
    occupied: DataReg<Bit>,
    own_state: Reg<CacheState>,
    own_successor: Reg<Bits<N>>,
    own_line: Reg<Bits<LINE>>,
    is_own: DataReg<Bit>,
    replacing: Reg<Bit>,
    found_home: Reg<Bits<N>>,
    found_line: Reg<Bits<LINE>>,
    found_state: DataReg<CacheState>,
    found_predecessor: DataReg<Bits<N>>,
    found_successor: DataReg<Bits<N>>,
    writes_entry: Reg<Bit>,
    writes_own: Reg<Bit>,
    tag: Signal<Local, Bits<E>>,
    code: Signal<Local, Bits<CODE>>,
    evicts: Signal<Local, Bit>,
    changes: Signal<Local, Bit>,
    _remote_bits: u64,
    _node_bits: u64,
    _state_shift: u64,
    _tag_shift: u64,
    _index_mask: u64,
}

impl<const N: usize, const E: usize> CacheDirectory<N, E> {
    pub fn new(shape: DirectoryShape) -> Self {
        Self {
            entries: Table::new(shape.remote_bits, shape.swept_bits),
            _remote_bits: shape.remote_bits as u64,
            _node_bits: N as u64,
            _state_shift: 2 * N as u64,
            _tag_shift: (2 * N + STATE) as u64,
            _index_mask: (1 << shape.remote_bits) - 1,
            ..Self::default()
        }
    }
}

impl<const N: usize, const E: usize> Logic for CacheDirectory<N, E> {
    #[hdl_gen]
    fn update(&mut self) {
        child_setup!(self, entries);
        reg_setup!(self, stage, own_state, own_successor, own_line);
        reg_setup!(self, replacing, found_home, found_line);
        reg_setup!(self, writes_entry, writes_own);
        data_setup!(self, fetched, same_line, occupied, is_own);
        data_setup!(self, found_state, found_predecessor, found_successor);
        self.ready.next = self.entries.ready.val();
        self.stage.d.next = (self.stage.q.val() << 1).replace_bit(0, self.look.val());
        self.entries.read.next = self.look.val();
        self.entries.read_address.next = bit_cast::<PLACE, LINE>(self.line.val());
        if self.stage.q.val().get_bit(0) {
            self.fetched.d.next = self.entries.entry.val();
        }

        self.tag.next = self.fetched.q.val() >> self._tag_shift;
        self.decoder.code.next = bit_cast::<CODE, E>(self.fetched.q.val() >> self._state_shift);
        if self.stage.q.val().get_bit(1) {
            self.same_line.d.next = self.tag.val().get_bits::<N>(0) == self.home.val()
                && bit_cast::<LINE, E>(self.tag.val() >> self._node_bits)
                    == self.line.val() >> self._remote_bits;
            self.occupied.d.next = !self.at_home.val() && self.decoder.code.val().any();
            self.is_own.d.next = self.own_line.q.val() == self.line.val();
        }

        self.evicts.next = self.occupied.q.val() && self.claims.val();
        if self.stage.q.val().get_bit(2) {
            self.replacing.d.next = self.evicts.val() && !self.same_line.q.val();
            self.found_home.d.next = self.home.val();
            self.found_line.d.next = self.line.val();
            if self.evicts.val() {
                self.found_home.d.next = self.tag.val().get_bits::<N>(0);
                self.found_line.d.next = (self.line.val() & self._index_mask)
                    | (bit_cast::<LINE, E>(self.tag.val() >> self._node_bits) << self._remote_bits);
            }
            self.found_state.d.next = CacheState::Invalid;
            self.found_predecessor.d.next = 0.into();
            self.found_successor.d.next = 0.into();
            if self.occupied.q.val() && (self.same_line.q.val() || self.claims.val()) {
                self.found_state.d.next = self.decoder.variant.val();
                self.found_predecessor.d.next = self.fetched.q.val().get_bits::<N>(0);
                self.found_successor.d.next = self.fetched.q.val().get_bits::<N>(N);
            } else if self.at_home.val() && self.is_own.q.val() {
                self.found_state.d.next = self.own_state.q.val();
                self.found_successor.d.next = self.own_successor.q.val();
            }
        }
        self.replaces.next = self.replacing.q.val();
        self.subject_home.next = self.found_home.q.val();
        self.subject_line.next = self.found_line.q.val();
        self.state.next = self.found_state.q.val();
        self.predecessor.next = self.found_predecessor.q.val();
        self.successor.next = self.found_successor.q.val();

        // A line that is absent and stays so must leave its place to the line that is there.
        self.changes.next = self.write.val()
            && (self.state.val() != CacheState::Invalid
                || self.new_state.val() != CacheState::Invalid);
        self.writes_entry.d.next = self.changes.val() && !self.at_home.val();
        self.writes_own.d.next = self.changes.val() && self.at_home.val();
        self.code.next = self.new_state.val().into();
        self.tag.next = bit_cast::<E, N>(self.subject_home.val())
            | (bit_cast::<E, LINE>(self.subject_line.val() >> self._remote_bits)
                << self._node_bits);
        self.entries.write.next = self.writes_entry.q.val();
        self.entries.write_address.next = bit_cast::<PLACE, LINE>(self.subject_line.val());
        self.entries.written.next = bit_cast::<E, N>(self.new_predecessor.val())
            | (bit_cast::<E, N>(self.new_successor.val()) << self._node_bits)
            | (bit_cast::<E, CODE>(self.code.val()) << self._state_shift)
            | (self.tag.val() << self._tag_shift);
        if self.writes_own.q.val() {
            self.own_state.d.next = self.new_state.val();
            self.own_successor.d.next = self.new_successor.val();
            self.own_line.d.next = self.subject_line.val();
        }
    }
}
