use uncore_cells::prelude::*;
use uncore_t3d::{ENTRY_BITS, PE_BITS};

use crate::blank::Blank;
use crate::{ADDRESS_BITS, Access, Address, AnnexEntry, Function, Head, Kind, MemoryMap, Op};

/// What an access through the annex comes to.
#[derive(Copy, Clone, Debug, Default, PartialEq, LogicStruct)]
pub struct Meaning {
    /// The entry is unset or of the wrong function, or the address or the length is wrong.
    pub illegal: Bit,
    /// It reads a whole line, for the cache.
    pub fills: Bit,
    pub swaps: Bit,
    pub reads_ahead: Bit,
    /// It is for a memory, not for a message queue or a counter.
    pub for_memory: Bit,
}

/// Address interpretation: keeps the access in hand, and makes a request's head of it and its
/// annex entry. The unit and the ticket are left to fill in.
///
/// - Latency: 1 cycle, as for the annex.
/// - Reset: `kept` is zero.
#[derive(LogicBlock, Contract, Default)]
pub struct Interpreter {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub takes: Signal<In, Bit>,
    pub access: Signal<In, Access>,
    pub kept: Signal<Out, Access>,
    pub entry: Signal<In, AnnexEntry>,
    /// The words in the write buffer.
    pub buffered: Signal<In, Bits<3>>,
    pub oldest_message: Signal<In, Address>,
    pub meaning: Signal<Out, Meaning>,
    pub head: Signal<Out, Head>,
    current: Reg<Access>,
    in_memory: DataReg<Bit>,
    in_counters: DataReg<Bit>,
    in_one_line: DataReg<Bit>,
    extra: DataReg<Bits<2>>,
    blank: Blank<Head>,
    function: Signal<Local, Function>,
    reads: Signal<Local, Bit>,
    writes: Signal<Local, Bit>,
    _free_words: usize,
}

impl Interpreter {
    pub fn new(map: MemoryMap) -> Self {
        Self {
            _free_words: map.free_words(),
            ..Self::default()
        }
    }
}

impl Logic for Interpreter {
    #[hdl_gen]
    fn update(&mut self) {
        reg_setup!(self, current);
        data_setup!(self, in_memory, in_counters, in_one_line, extra);
        if self.takes.val() {
            self.current.d.next = self.access.val();
            self.in_memory.d.next = self.access.val().address.index() < self._free_words;
            self.in_counters.d.next = !(self.access.val().address >> 1).any();
            self.extra.d.next = self.buffered.val().get_bits::<2>(0);
            self.in_one_line.d.next = !self.buffered.val().get_bit(2)
                && self.buffered.val().get_bits::<2>(0)
                    <= !self.access.val().address.get_bits::<2>(0);
        }
        self.kept.next = self.current.q.val();
        self.function.next = self.entry.val().function;
        self.reads.next = self.current.q.val().op == Op::Read;
        self.writes.next = self.current.q.val().op == Op::Write;

        self.meaning.next.swaps = self.reads.val()
            && (self.function.val() == Function::Swap
                || self.function.val() == Function::SwapCached);
        self.meaning.next.reads_ahead =
            self.reads.val() && self.function.val() == Function::ReadAhead;
        self.meaning.next.fills = self.reads.val()
            && (self.function.val() == Function::Cached
                || self.function.val() == Function::ReadAhead
                || self.function.val() == Function::SwapCached);
        self.meaning.next.for_memory =
            self.function.val() != Function::Message && self.function.val() != Function::Counter;

        self.head.next = self.blank.value.val();
        self.head.next.node = bit_cast::<ENTRY_BITS, PE_BITS>(self.entry.val().pe >> 1);
        self.head.next.pe = self.entry.val().pe.get_bit(0);
        self.head.next.is_virtual = self.entry.val().is_virtual;
        self.head.next.address = self.current.q.val().address.get_bits::<ADDRESS_BITS>(0);
        if self.writes.val() {
            self.head.next.kind = Kind::Write;
            self.head.next.extra = self.extra.q.val();
            self.head.next.words = bit_cast::<3, 2>(self.extra.q.val()) + 1;
        } else if self.current.q.val().op == Op::Prefetch {
            self.head.next.kind = Kind::Prefetch;
        } else if self.meaning.val().swaps {
            self.head.next.kind = Kind::Swap;
            self.head.next.words = 1.into();
        }
        if self.meaning.val().fills {
            self.head.next.extra = 3.into();
            self.head.next.wraps = true;
        }

        self.meaning.next.illegal = self.function.val() == Function::Unset
            || !self.in_memory.q.val()
            || (self.writes.val() && !self.in_one_line.q.val());
        if self.function.val() == Function::Message {
            self.head.next.kind = Kind::Message;
            self.meaning.next.illegal =
                !self.writes.val() || !self.in_one_line.q.val() || !self.extra.q.val().all();
        } else if self.function.val() == Function::Counter {
            self.head.next.kind = Kind::Increment;
            if self.writes.val() {
                self.head.next.kind = Kind::SetCounter;
            }
            self.meaning.next.illegal = !self.in_counters.q.val()
                || !(self.reads.val()
                    || (self.writes.val()
                        && self.in_one_line.q.val()
                        && !self.extra.q.val().any()));
        }

        if self.current.q.val().op == Op::Get {
            self.head.next.kind = Kind::Read;
            self.head.next.address = self.oldest_message.val() | (self.head.val().address & 3);
        }
    }
}
