use smart_default::SmartDefault;
use uncore_cells::prelude::*;
use uncore_coherence::{Decoder, variants};
use uncore_node::{ANNEX_BITS, Access, Function, Op, Register, Word};
use uncore_t3d::PE_BITS;

use crate::axi::ADDRESS;
use crate::map::t3d::*;

/// Bits of a word's address in the memory window.
const WORDS: usize = AXI_MEMORY_ANNEX_SHIFT - 3;
/// Bits of a byte address in that window, in one page beyond it, and in all eight pages.
const WINDOW: u64 = (AXI_MEMORY_ANNEX_SHIFT + ANNEX_BITS) as u64;
const PAGE: usize = AXI_INDEX_SHIFT + ANNEX_BITS;
const PAGES: u64 = PAGE as u64 + 3;

/// Makes a T3D processor's access of a transfer's address and data.
///
/// - Latency: 1 cycle. The access's `word` and `entry` are `data` itself.
/// - Reset: the access is zero, and the transfer is none.
#[derive(LogicBlock, Contract, SmartDefault)]
pub struct T3dDecoder {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub write: Signal<In, Bit>,
    pub address: Signal<In, Bits<ADDRESS>>,
    pub data: Signal<In, Word>,
    pub access: Signal<Out, Access>,
    /// The transfer is an access, and `silent` if that has no answer.
    pub asks: Signal<Out, Bit>,
    pub silent: Signal<Out, Bit>,
    /// It reads the interrupts.
    pub polls: Signal<Out, Bit>,
    registers: Decoder<Register, 5>,
    functions: Decoder<Function, 3>,
    in_memory: Reg<Bit>,
    in_pages: Reg<Bit>,
    allowed: Reg<Bit>,
    unanswered: Reg<Bit>,
    polling: Reg<Bit>,
    op: Reg<Op>,
    annex: Reg<Bits<ANNEX_BITS>>,
    register: Reg<Register>,
    word_address: Reg<Bits<WORDS>>,
    /// The address of the page, as if the transfer were in one.
    page: Signal<Local, Bits<ADDRESS>>,
    index: Signal<Local, Bits<ANNEX_BITS>>,
    /// A bit for each code that names a register.
    #[default(Constant::new(((1 << variants::<Register>().len()) - 1).into()))]
    known: Constant<Bits<32>>,
}

impl Logic for T3dDecoder {
    #[hdl_gen]
    fn update(&mut self) {
        reg_setup!(self, in_memory, in_pages, allowed, unanswered, polling);
        reg_setup!(self, op, annex, register, word_address);
        self.index.next = self.address.val().get_bits::<ANNEX_BITS>(AXI_INDEX_SHIFT);
        self.page.next = (self.address.val() & (AXI_INTERRUPTS - AXI_REGISTERS)) | AXI_REGISTERS;
        self.registers.code.next = self.index.val();
        self.register.d.next = self.registers.variant.val();
        self.in_pages.d.next = self.address.val() >> PAGES == AXI_REGISTERS >> PAGES;
        self.in_memory.d.next = self.address.val() >> WINDOW == AXI_MEMORY >> WINDOW;
        self.polling.d.next = self.page.val() == AXI_INTERRUPTS && !self.write.val();

        self.allowed.d.next = self.write.val() && self.page.val() != AXI_INTERRUPTS;
        if self.page.val() == AXI_REGISTERS {
            self.allowed.d.next = self.known.val().get_bit(self.index.val().index());
        }

        self.unanswered.d.next = false;
        self.annex.d.next = self.index.val();
        self.word_address.d.next = bit_cast::<WORDS, 2>(self.address.val().get_bits::<2>(3));
        if self.address.val() >> WINDOW == AXI_MEMORY >> WINDOW {
            self.annex.d.next = self
                .address
                .val()
                .get_bits::<ANNEX_BITS>(AXI_MEMORY_ANNEX_SHIFT);
            self.word_address.d.next = self.address.val().get_bits::<WORDS>(3);
            self.op.d.next = Op::Read;
            if self.write.val() {
                self.op.d.next = Op::Write;
            }
        } else if self.page.val() == AXI_PREFETCH {
            self.annex.d.next = self
                .data
                .val()
                .get_bits::<ANNEX_BITS>(AXI_MEMORY_ANNEX_SHIFT);
            self.word_address.d.next = self.data.val().get_bits::<WORDS>(3);
            self.op.d.next = Op::Prefetch;
        } else if self.page.val() == AXI_ANNEX {
            self.op.d.next = Op::SetAnnex;
            self.unanswered.d.next = true;
        } else if self.page.val() == AXI_SWAP {
            self.op.d.next = Op::SetSwap;
            self.unanswered.d.next = true;
        } else if self.page.val() == AXI_BUFFER {
            self.op.d.next = Op::Buffer;
            self.unanswered.d.next = true;
        } else if self.page.val() == AXI_FENCE {
            self.op.d.next = Op::Fence;
        } else if self.page.val() == AXI_FLUSH {
            self.op.d.next = Op::Flush;
        } else if self.write.val() {
            self.op.d.next = Op::Set;
        } else {
            self.op.d.next = Op::Get;
        }

        self.asks.next = self.in_memory.q.val() || (self.in_pages.q.val() && self.allowed.q.val());
        self.polls.next = self.in_pages.q.val() && self.polling.q.val();
        self.silent.next = self.unanswered.q.val();
        self.functions.code.next = self.data.val().get_bits::<3>(AXI_ANNEX_FUNCTION_SHIFT);
        self.access.next.op = self.op.q.val();
        self.access.next.annex = self.annex.q.val();
        self.access.next.entry.pe = self.data.val().get_bits::<PE_BITS>(0);
        self.access.next.entry.is_virtual = self.data.val().get_bit(AXI_ANNEX_VIRTUAL_BIT);
        self.access.next.entry.function = self.functions.variant.val();
        self.access.next.register = self.register.q.val();
        self.access.next.address = bit_cast::<32, WORDS>(self.word_address.q.val());
        self.access.next.word = self.data.val();
    }
}
