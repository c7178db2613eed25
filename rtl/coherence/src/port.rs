use uncore_cells::prelude::*;
use uncore_prim::{StreamIn, StreamOut, several};

use crate::snoop::Access;
use crate::write_buffer::WriteBuffer;
use crate::{HOME, Intent, OFFSET, Operation, QuadShape, Request, Response, Word};

/// A processor's port: takes one request at a time, and keeps the consistency model.
///
/// Lane 0 carries the access that the processor waits for. Under release consistency, lane 1
/// carries its posted writes in order. A read passes those to other words, and all else waits
/// for them. A lane's `ready` means that the access is done, with its word in `result`.
///
/// - Latency: an access is on lane 0 in the next cycle, unless writes are posted. A response
///   comes 1 cycle after its access is done, as `landed` does for a write.
/// - Reset: idle, with no posted writes.
#[derive(LogicBlock, Contract, Default)]
pub struct Port {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub request: StreamIn<Request>,
    pub response: StreamOut<Response>,
    /// The oldest unfinished write has become visible to every processor.
    pub landed: Signal<Out, Bit>,
    pub drained: Signal<Out, Bit>,
    pub lanes: Vec<StreamOut<Access>>,
    pub result: Signal<In, Word>,
    buffer: Vec<WriteBuffer>,
    idle: Reg<Bit>,
    /// The cycle after a request. One that is not yet on its lane is sorted here.
    taken: Reg<Bit>,
    posting: Reg<Bit>,
    /// Waits for the posted writes that must come first, and then has `passed` them.
    ordering: Reg<Bit>,
    passed: Reg<Bit>,
    accessing: Reg<Bit>,
    answering: Reg<Bit>,
    current: DataReg<Access>,
    reads: DataReg<Bit>,
    writes: DataReg<Bit>,
    fences: DataReg<Bit>,
    returns: DataReg<Bit>,
    refused: Reg<Bit>,
    word: DataReg<Word>,
    wrote: Reg<Bit>,
    operation: Signal<Local, Operation>,
    home: Signal<Local, Bits<HOME>>,
    exists: Signal<Local, Bit>,
    direct: Signal<Local, Bit>,
    sorts: Signal<Local, Bit>,
    may_pass: Signal<Local, Bit>,
    a_read_passes_a_posted_write: Vec<Cover>,
    a_read_waits_for_a_write_to_its_word: Vec<Cover>,
    no_read_passes_a_write_to_its_word: Vec<Assert>,
    only_a_read_passes_posted_writes: Assert,
    a_fence_ends_after_all_earlier_writes: Assert,
    one_request_at_a_time: Assert,
    _posts: bool,
    _memory_bits: u64,
    _address_mask: u64,
    _first_home: usize,
    _homes_end: usize,
}

impl Port {
    pub fn new(shape: QuadShape) -> Self {
        let lanes = shape.consistency.lanes();
        Self {
            lanes: several(lanes),
            buffer: (1..lanes).map(|_| WriteBuffer::new(shape)).collect(),
            idle: Reg::new(true),
            a_read_passes_a_posted_write: several(lanes - 1),
            a_read_waits_for_a_write_to_its_word: several(lanes - 1),
            no_read_passes_a_write_to_its_word: several(lanes - 1),
            _posts: lanes > 1,
            _memory_bits: shape.memory_bits as u64,
            _address_mask: shape.address_mask(),
            _first_home: shape.first_home,
            _homes_end: shape.first_home + shape.homes,
            ..Self::default()
        }
    }
}

impl Logic for Port {
    #[hdl_gen]
    fn update(&mut self) {
        reg_setup!(self, idle, taken, posting, ordering, passed, accessing);
        reg_setup!(self, answering, refused, wrote);
        data_setup!(self, current, reads, writes, fences, returns, word);
        self.request.ready.next = self.idle.q.val();
        self.response.valid.next = self.answering.q.val();
        self.response.data.next.data = self.word.q.val();
        self.response.data.next.error = self.refused.q.val();
        self.lanes[0].valid.next = self.accessing.q.val();
        self.lanes[0].data.next = self.current.q.val();
        self.landed.next = self.wrote.q.val();

        self.operation.next = self.request.data.val().operation;
        self.home.next = self.request.data.val().address.get_bits::<HOME>(OFFSET);
        self.exists.next = false;
        for i in self._first_home..self._homes_end {
            self.exists.next = self.exists.val() || self.home.val().index() == i;
        }
        self.exists.next = self.exists.val()
            && !(self.request.data.val().address.get_bits::<OFFSET>(0) >> self._memory_bits).any();
        if self.idle.q.val() {
            self.current.d.next.data = self.request.data.val().data;
            self.current.d.next.address = self.request.data.val().address & self._address_mask;
            match self.operation.val() {
                Operation::Read => self.current.d.next.intent = Intent::Read,
                Operation::Evict => self.current.d.next.intent = Intent::Evict,
                _ => self.current.d.next.intent = Intent::Write,
            }
            self.reads.d.next = self.operation.val() == Operation::Read;
            self.writes.d.next = self.operation.val() == Operation::Write;
            self.returns.d.next =
                self.operation.val() == Operation::Read || self.operation.val() == Operation::Swap;
            self.fences.d.next = self.operation.val() == Operation::Fence;
            self.refused.d.next = !self.exists.val() && self.operation.val() != Operation::Fence;
            self.word.d.next = 0.into();
        } else if self.lanes[0].ready.val() && self.returns.q.val() {
            self.word.d.next = self.result.val();
        }

        self.idle.d.next = (self.idle.q.val() && !self.request.valid.val())
            || (self.answering.q.val() && self.response.ready.val());
        self.taken.d.next = self.idle.q.val() && self.request.valid.val();
        self.direct.next = self.operation.val() != Operation::Fence;
        self.sorts.next = self.taken.q.val() && !self.accessing.q.val();
        self.answering.d.next =
            self.lanes[0].ready.val() || (self.answering.q.val() && !self.response.ready.val());
        self.accessing.d.next = self.accessing.q.val() && !self.lanes[0].ready.val();
        if self._posts {
            child_setup!(self, buffer[0]);
            StreamOut::<Access>::link(&mut self.lanes[1], &mut self.buffer[0].pop);
            self.drained.next = self.buffer[0].empty.val();
            self.wrote.d.next = self.lanes[1].ready.val();
            self.direct.next =
                self.direct.val() && self.drained.val() && self.operation.val() != Operation::Write;
            self.buffer[0].push.data.next = self.current.q.val();
            self.buffer[0].push.valid.next = self.posting.q.val();
            self.may_pass.next =
                self.drained.val() || (self.reads.q.val() && !self.buffer[0].clash.val());
            self.posting.d.next = (self.posting.q.val() && !self.buffer[0].push.ready.val())
                || (self.sorts.val() && !self.refused.q.val() && self.writes.q.val());
            self.ordering.d.next = (self.ordering.q.val() && !self.may_pass.val())
                || (self.sorts.val() && !self.refused.q.val() && !self.writes.q.val());
            self.passed.d.next = self.ordering.q.val() && self.may_pass.val();
            if self.passed.q.val() && !self.fences.q.val() {
                self.accessing.d.next = true;
            }
            if (self.sorts.val() && self.refused.q.val())
                || (self.posting.q.val() && self.buffer[0].push.ready.val())
                || (self.passed.q.val() && self.fences.q.val())
            {
                self.answering.d.next = true;
            }

            self.a_read_passes_a_posted_write[0].holds.next =
                self.lanes[0].ready.val() && self.lanes[1].valid.val();
            self.a_read_waits_for_a_write_to_its_word[0].holds.next =
                self.ordering.q.val() && self.reads.q.val() && !self.may_pass.val();
            self.no_read_passes_a_write_to_its_word[0].holds.next =
                !(self.accessing.q.val() && self.buffer[0].clashes_now.val());
        } else {
            self.drained.next = true;
            self.may_pass.next = true;
            self.wrote.d.next = self.lanes[0].ready.val() && self.writes.q.val();
            if self.sorts.val() {
                self.answering.d.next = true;
            }
        }
        if self.idle.q.val() && self.request.valid.val() && self.direct.val() && self.exists.val() {
            self.accessing.d.next = true;
        }

        self.only_a_read_passes_posted_writes.holds.next =
            !self.accessing.q.val() || self.drained.val() || self.reads.q.val();
        self.a_fence_ends_after_all_earlier_writes.holds.next =
            !(self.answering.q.val() && self.fences.q.val()) || self.drained.val();
        self.one_request_at_a_time.holds.next = !(self.idle.q.val()
            && (self.accessing.q.val() || self.answering.q.val()))
            && !(self.accessing.q.val() && self.answering.q.val());
    }
}
