use uncore_cells::prelude::*;
use uncore_t3d::{ENTRY_BITS, PE_BITS};

use super::intake::Asked;
use crate::blank::Blank;
use crate::{Address, AnnexEntry, Function, Head, Kind};

/// What an access through the annex comes to.
#[derive(Copy, Clone, Debug, Default, PartialEq, LogicStruct)]
pub struct Meaning {
    /// The entry's function, the address and the length are right, and there is room.
    pub legal: Bit,
    /// It is for the PE's own memory.
    pub local: Bit,
    /// It reads a whole line, for the cache.
    pub fills: Bit,
    pub swaps: Bit,
    pub reads_ahead: Bit,
    /// It is a write to a memory, not to a message queue or a counter.
    pub stores: Bit,
}

/// Address interpretation: makes a request's head of an access and its annex entry. The unit
/// and the ticket are left to fill in.
///
/// - Latency: `probes` and `hurries` go with `decodes`. The rest come 1 cycle later, and hold.
/// - Reset: `meaning` is zero.
#[derive(LogicBlock, Contract, Default)]
pub struct Interpreter {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub decodes: Signal<In, Bit>,
    pub asked: Signal<In, Asked>,
    pub address: Signal<In, Address>,
    pub entry: Signal<In, AnnexEntry>,
    /// The entry names this PE.
    pub own: Signal<In, Bit>,
    /// The words in the write buffer.
    pub buffered: Signal<In, Bits<3>>,
    pub prefetches_full: Signal<In, Bit>,
    pub any_message: Signal<In, Bit>,
    pub oldest_message: Signal<In, Address>,
    /// It is a legal read through the cache, or past it.
    pub probes: Signal<Out, Bit>,
    pub hurries: Signal<Out, Bit>,
    pub meaning: Signal<Out, Meaning>,
    pub head: Signal<Out, Head>,
    kept_meaning: Reg<Meaning>,
    kept_head: DataReg<Head>,
    blank: Blank<Head>,
    function: Signal<Local, Function>,
    sense: Signal<Local, Meaning>,
    request: Signal<Local, Head>,
    extra: Signal<Local, Bits<2>>,
    writes_in_one_line: Signal<Local, Bit>,
    seventeenth_prefetch_is_refused: Cover,
}

impl Logic for Interpreter {
    #[hdl_gen]
    fn update(&mut self) {
        reg_setup!(self, kept_meaning);
        data_setup!(self, kept_head);
        self.function.next = self.entry.val().function;
        self.extra.next = self.buffered.val().get_bits::<2>(0);
        self.writes_in_one_line.next = self.asked.val().writes
            && !self.buffered.val().get_bit(2)
            && self.extra.val() <= !self.address.val().get_bits::<2>(0);

        self.sense.next.swaps = self.asked.val().reads
            && (self.function.val() == Function::Swap
                || self.function.val() == Function::SwapCached);
        self.sense.next.reads_ahead =
            self.asked.val().reads && self.function.val() == Function::ReadAhead;
        self.sense.next.fills = self.asked.val().reads
            && (self.function.val() == Function::Cached
                || self.function.val() == Function::ReadAhead
                || self.function.val() == Function::SwapCached);
        self.sense.next.stores = self.asked.val().writes;
        self.sense.next.local = self.own.val();
        self.sense.next.legal = self.function.val() != Function::Unset
            && self.asked.val().in_memory
            && (self.asked.val().reads
                || self.writes_in_one_line.val()
                || (self.asked.val().prefetches && !self.prefetches_full.val()));

        self.request.next = self.blank.value.val();
        self.request.next.node = bit_cast::<ENTRY_BITS, PE_BITS>(self.entry.val().pe >> 1);
        self.request.next.pe = self.entry.val().pe.get_bit(0);
        self.request.next.is_virtual = self.entry.val().is_virtual;
        self.request.next.address = self.address.val();
        if self.asked.val().writes {
            self.request.next.kind = Kind::Write;
            self.request.next.extra = self.extra.val();
            self.request.next.words = self.buffered.val() + 1;
        } else if self.asked.val().prefetches {
            self.request.next.kind = Kind::Prefetch;
        } else if self.sense.val().swaps {
            self.request.next.kind = Kind::Swap;
            self.request.next.words = 1.into();
        }
        if self.sense.val().fills {
            self.request.next.extra = 3.into();
            self.request.next.wraps = true;
        }

        if self.asked.val().peeks {
            self.request.next.address = self.oldest_message.val() | (self.address.val() & 3);
            self.sense.next.local = true;
            self.sense.next.legal = self.any_message.val();
        } else if self.function.val() == Function::Message {
            self.request.next.kind = Kind::Message;
            self.sense.next.stores = false;
            self.sense.next.local = false;
            self.sense.next.legal = self.writes_in_one_line.val() && self.extra.val().all();
        } else if self.function.val() == Function::Counter {
            self.request.next.kind = Kind::Increment;
            if self.asked.val().writes {
                self.request.next.kind = Kind::SetCounter;
            }
            self.sense.next.stores = false;
            self.sense.next.local = false;
            self.sense.next.legal = self.asked.val().in_counters
                && (self.asked.val().reads
                    || (self.asked.val().writes && !self.buffered.val().any()));
        }

        if self.decodes.val() {
            self.kept_meaning.d.next = self.sense.val();
            self.kept_head.d.next = self.request.val();
        }
        self.meaning.next = self.kept_meaning.q.val();
        self.head.next = self.kept_head.q.val();
        self.probes.next = self.sense.val().fills && self.asked.val().in_memory;
        self.hurries.next = self.asked.val().reads
            && self.asked.val().in_memory
            && self.function.val() == Function::Uncached;

        self.seventeenth_prefetch_is_refused.holds.next =
            self.decodes.val() && self.asked.val().prefetches && self.prefetches_full.val();
    }
}
