use uncore_cells::prelude::*;
use uncore_coherence::Table;

use crate::header::Number;
use crate::protocol::CopyState;
use crate::{DirectoryShape, LINE};

#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct)]
struct Place {
    home: Number,
    copy: CopyState,
}

/// The tags and states of the direct-mapped remote access cache.
///
/// Another line in the job's place is a victim if the job `accesses` a remote line, and is
/// otherwise hidden.
///
/// - Latency: `copy` and `victim` follow `start` by 2 cycles, and the subject by 3. The place is
///   written 1 cycle after `done`.
/// - Reset: empty, once `ready` is high.
#[derive(LogicBlock, Contract, Default)]
pub struct Places {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub ready: Signal<Out, Bit>,
    pub start: Signal<In, Bit>,
    pub home: Signal<In, Number>,
    pub line: Signal<In, Bits<LINE>>,
    pub at_home: Signal<In, Bit>,
    pub accesses: Signal<In, Bit>,
    pub copy: Signal<Out, CopyState>,
    pub victim: Signal<Out, Bit>,
    pub subject_home: Signal<Out, Number>,
    pub subject_line: Signal<Out, Bits<LINE>>,
    pub done: Signal<In, Bit>,
    pub new_copy: Signal<In, CopyState>,
    /// Two narrow tables, since synthesis keeps those in LUTs while they are short. Block RAM is
    /// too slow for the comparison after it.
    table: Table<Place, LINE>,
    tags: Table<Bits<LINE>, LINE>,
    fetched: Reg<Bit>,
    old_copy: DataReg<CopyState>,
    displaces: DataReg<Bit>,
    chosen_home: DataReg<Number>,
    chosen_line: DataReg<Bits<LINE>>,
    writing: Reg<Bit>,
    written_line: DataReg<Bits<LINE>>,
    written_home: DataReg<Number>,
    written_copy: DataReg<CopyState>,
    hits: Signal<Local, Bit>,
    _index_mask: u64,
    _tag_mask: u64,
}

impl Places {
    pub fn new(shape: DirectoryShape) -> Self {
        Self {
            table: Table::new(shape.remote_bits, shape.swept_bits),
            tags: Table::new(shape.remote_bits, shape.swept_bits),
            _index_mask: (1 << shape.remote_bits) - 1,
            _tag_mask: (1 << shape.memory_bits) - (1 << shape.remote_bits),
            ..Self::default()
        }
    }
}

impl Logic for Places {
    #[hdl_gen]
    fn update(&mut self) {
        child_setup!(self, table, tags);
        reg_setup!(self, fetched, writing);
        data_setup!(self, old_copy, displaces, chosen_home, chosen_line);
        data_setup!(self, written_line, written_home, written_copy);
        self.ready.next = self.table.ready.val() && self.tags.ready.val();
        self.table.read.next = self.start.val();
        self.table.read_address.next = self.line.val();
        self.tags.read.next = self.start.val();
        self.tags.read_address.next = self.line.val();
        self.fetched.d.next = self.start.val();
        self.hits.next = self.table.entry.val().home == self.home.val()
            && !((self.tags.entry.val() ^ self.line.val()) & self._tag_mask).any();
        if self.fetched.q.val() {
            self.old_copy.d.next = CopyState::Invalid;
            if !self.at_home.val() && (self.hits.val() || self.accesses.val()) {
                self.old_copy.d.next = self.table.entry.val().copy;
            }
            self.displaces.d.next = !self.at_home.val()
                && self.accesses.val()
                && !self.hits.val()
                && self.table.entry.val().copy != CopyState::Invalid;
        }
        self.copy.next = self.old_copy.q.val();
        self.victim.next = self.displaces.q.val();

        self.chosen_home.d.next = self.home.val();
        self.chosen_line.d.next = self.line.val();
        if self.displaces.q.val() {
            self.chosen_home.d.next = self.table.entry.val().home;
            self.chosen_line.d.next =
                (self.tags.entry.val() & self._tag_mask) | (self.line.val() & self._index_mask);
        }
        self.subject_home.next = self.chosen_home.q.val();
        self.subject_line.next = self.chosen_line.q.val();

        self.writing.d.next = self.done.val() && self.new_copy.val() != self.old_copy.q.val();
        if self.done.val() {
            self.written_line.d.next = self.line.val();
            self.written_home.d.next = self.home.val();
            self.written_copy.d.next = self.new_copy.val();
        }
        self.table.write.next = self.writing.q.val();
        self.table.write_address.next = self.written_line.q.val();
        self.table.written.next.home = self.written_home.q.val();
        self.table.written.next.copy = self.written_copy.q.val();
        self.tags.write.next = self.writing.q.val();
        self.tags.write_address.next = self.written_line.q.val();
        self.tags.written.next = self.written_line.q.val() & self._tag_mask;
    }
}
