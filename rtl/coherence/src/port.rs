use uncore_cells::prelude::*;
use uncore_prim::{StreamIn, StreamOut, several};

use crate::write_buffer::WriteBuffer;
use crate::{HOME, OFFSET, Operation, QuadShape, Request, Response, Word};

const POSTED_WRITES: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, LogicState)]
enum Phase {
    Idle,
    /// Waits for the posted writes that must come first, or for room among them.
    Ordering,
    Accessing,
    Answering,
}

/// A processor's port: takes one request at a time, and keeps the consistency model.
///
/// Lane 0 carries the access that the processor waits for. Under release consistency, lane 1
/// carries its posted writes in order. A read passes those to other words, and all else waits
/// for them. A lane's `ready` means that the access is done, with its word in `result`.
///
/// - Latency: a response comes 1 cycle after its access is done, as `landed` does for a write.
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
    pub lanes: Vec<StreamOut<Request>>,
    pub result: Signal<In, Word>,
    buffer: Vec<WriteBuffer>,
    phase: Reg<Phase>,
    current: DataReg<Request>,
    word: Reg<Word>,
    refused: Reg<Bit>,
    wrote: Reg<Bit>,
    home: Signal<Local, Bits<HOME>>,
    beyond: Signal<Local, Bit>,
    exists: Signal<Local, Bit>,
    operation: Signal<Local, Operation>,
    a_read_passes_a_posted_write: Vec<Cover>,
    only_a_read_passes_posted_writes: Assert,
    _posts: bool,
    _memory_bits: u64,
    _first_home: usize,
    _homes_end: usize,
}

impl Port {
    pub fn new(shape: QuadShape) -> Self {
        let consistency = shape.consistency;
        let buffers = consistency.lanes() - 1;
        Self {
            lanes: several(consistency.lanes()),
            buffer: (0..buffers)
                .map(|_| WriteBuffer::new(POSTED_WRITES))
                .collect(),
            a_read_passes_a_posted_write: several(buffers),
            _posts: buffers > 0,
            _memory_bits: shape.memory_bits as u64,
            _first_home: shape.first_home,
            _homes_end: shape.first_home + shape.homes,
            ..Self::default()
        }
    }
}

impl Logic for Port {
    #[hdl_gen]
    fn update(&mut self) {
        reg_setup!(self, phase, word, refused, wrote);
        data_setup!(self, current);
        self.operation.next = self.current.q.val().operation;
        self.request.ready.next = self.phase.q.val() == Phase::Idle;
        self.response.valid.next = self.phase.q.val() == Phase::Answering;
        self.response.data.next.data = self.word.q.val();
        self.response.data.next.error = self.refused.q.val();
        self.lanes[0].valid.next = self.phase.q.val() == Phase::Accessing;
        self.lanes[0].data.next = self.current.q.val();
        self.landed.next = self.wrote.q.val();
        self.wrote.d.next = self.lanes[0].ready.val() && self.operation.val() == Operation::Write;
        self.drained.next = true;

        self.home.next = self.request.data.val().address.get_bits::<HOME>(OFFSET);
        self.beyond.next =
            (self.request.data.val().address.get_bits::<OFFSET>(0) >> self._memory_bits).any();
        self.exists.next = false;
        for i in self._first_home..self._homes_end {
            if self.home.val().index() == i {
                self.exists.next = !self.beyond.val();
            }
        }
        if self.request.valid.val() && self.request.ready.val() {
            self.current.d.next = self.request.data.val();
            self.word.d.next = 0.into();
            self.refused.d.next = false;
            if !self.exists.val() && self.request.data.val().operation != Operation::Fence {
                self.refused.d.next = true;
                self.phase.d.next = Phase::Answering;
            } else if self._posts {
                self.phase.d.next = Phase::Ordering;
            } else if self.request.data.val().operation == Operation::Fence {
                self.phase.d.next = Phase::Answering;
            } else {
                self.phase.d.next = Phase::Accessing;
            }
        }
        if self.lanes[0].ready.val() {
            self.phase.d.next = Phase::Answering;
            if self.operation.val() == Operation::Read || self.operation.val() == Operation::Swap {
                self.word.d.next = self.result.val();
            }
        }
        if self.response.valid.val() && self.response.ready.val() {
            self.phase.d.next = Phase::Idle;
        }

        if self._posts {
            child_setup!(self, buffer[0]);
            StreamOut::<Request>::link(&mut self.lanes[1], &mut self.buffer[0].pop);
            self.drained.next = self.buffer[0].empty.val();
            self.buffer[0].push.data.next = self.current.q.val();
            self.buffer[0].push.valid.next =
                self.phase.q.val() == Phase::Ordering && self.operation.val() == Operation::Write;
            if self.lanes[1].ready.val() {
                self.wrote.d.next = true;
            }
            if self.phase.q.val() == Phase::Ordering {
                if self.operation.val() == Operation::Write {
                    if self.buffer[0].push.ready.val() {
                        self.phase.d.next = Phase::Answering;
                    }
                } else if self.operation.val() == Operation::Read {
                    if !self.buffer[0].clash.val() {
                        self.phase.d.next = Phase::Accessing;
                    }
                } else if self.drained.val() && self.operation.val() == Operation::Fence {
                    self.phase.d.next = Phase::Answering;
                } else if self.drained.val() {
                    self.phase.d.next = Phase::Accessing;
                }
            }
            self.a_read_passes_a_posted_write[0].holds.next =
                self.lanes[0].ready.val() && !self.drained.val();
        }

        self.only_a_read_passes_posted_writes.holds.next = !self.lanes[0].valid.val()
            || self.drained.val()
            || self.operation.val() == Operation::Read;
    }
}
