use uncore_cells::prelude::*;

use crate::{Access, MemoryMap, Op, Register};

/// An access, decoded.
#[derive(Copy, Clone, Debug, Default, PartialEq, LogicStruct)]
pub struct Asked {
    pub reads: Bit,
    pub writes: Bit,
    pub prefetches: Bit,
    /// It gets a word of the oldest message.
    pub peeks: Bit,
    pub pops: Bit,
    pub fences: Bit,
    pub flushes: Bit,
    /// It gets or sets any other register.
    pub gets: Bit,
    pub sets: Bit,
    /// Its address is that of a free word, or of a fetch-and-increment register.
    pub in_memory: Bit,
    pub in_counters: Bit,
}

/// The register behind the processor's port. It copies the port whenever that is `ready`, which
/// keeps `valid` off the enables.
///
/// - Latency: 1 cycle. `kept` and `asked` then hold until the port is ready again.
/// - Reset: `kept` is zero, and nothing is asked of the write buffer.
#[derive(LogicBlock, Contract, Default)]
pub struct Intake {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub valid: Signal<In, Bit>,
    pub ready: Signal<In, Bit>,
    pub access: Signal<In, Access>,
    /// In the same cycle: an access that has an answer is taken.
    pub begins: Signal<Out, Bit>,
    pub kept: Signal<Out, Access>,
    pub asked: Signal<Out, Asked>,
    /// For a cycle: the word is for the write buffer, or for the swap register.
    pub buffers: Signal<Out, Bit>,
    pub sets_swap: Signal<Out, Bit>,
    current: Reg<Access>,
    decoded: DataReg<Asked>,
    has_word: Reg<Bit>,
    has_swap: Reg<Bit>,
    takes: Signal<Local, Bit>,
    op: Signal<Local, Op>,
    _free_words: usize,
}

impl Intake {
    pub fn new(map: MemoryMap) -> Self {
        Self {
            _free_words: map.free_words(),
            ..Self::default()
        }
    }
}

impl Logic for Intake {
    #[hdl_gen]
    fn update(&mut self) {
        data_setup!(self, decoded);
        reg_setup!(self, current, has_word, has_swap);
        self.takes.next = self.valid.val() && self.ready.val();
        self.op.next = self.access.val().op;
        self.begins.next = self.takes.val()
            && self.op.val() != Op::SetAnnex
            && self.op.val() != Op::SetSwap
            && self.op.val() != Op::Buffer;
        self.has_word.d.next =
            self.takes.val() && (self.op.val() == Op::Buffer || self.op.val() == Op::Write);
        self.has_swap.d.next = self.takes.val() && self.op.val() == Op::SetSwap;
        if self.ready.val() {
            self.current.d.next = self.access.val();
            self.decoded.d.next.reads = self.op.val() == Op::Read;
            self.decoded.d.next.writes = self.op.val() == Op::Write;
            self.decoded.d.next.prefetches = self.op.val() == Op::Prefetch;
            self.decoded.d.next.peeks =
                self.op.val() == Op::Get && self.access.val().register == Register::Message;
            self.decoded.d.next.pops =
                self.op.val() == Op::Get && self.access.val().register == Register::Prefetched;
            self.decoded.d.next.fences = self.op.val() == Op::Fence;
            self.decoded.d.next.flushes = self.op.val() == Op::Flush;
            self.decoded.d.next.gets = self.op.val() == Op::Get
                && self.access.val().register != Register::Message
                && self.access.val().register != Register::Prefetched;
            self.decoded.d.next.sets = self.op.val() == Op::Set;
            self.decoded.d.next.in_memory = self.access.val().address.index() < self._free_words;
            self.decoded.d.next.in_counters = !(self.access.val().address >> 1).any();
        }
        self.kept.next = self.current.q.val();
        self.asked.next = self.decoded.q.val();
        self.buffers.next = self.has_word.q.val();
        self.sets_swap.next = self.has_swap.q.val();
    }
}
