use uncore_cells::prelude::*;
use uncore_ring::{Operation, Request};

use crate::apb::Transfer;
use crate::map::ring::*;

/// Bits of a byte address in the windows of registers and copies, and in that of interrupts.
const WINDOW: u64 = 18;
const SEND_WINDOW: u64 = 17;

/// What a transfer comes to. One of these pulses for each.
#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct)]
pub struct Meaning {
    pub request: Bit,
    pub mailbox: Bit,
    pub take: Bit,
    pub illegal: Bit,
}

/// Tells what an APB transfer asks of a ring node.
///
/// - Latency: `meaning` pulses 2 cycles after `setup`. `request` is right from 1 cycle after.
/// - Reset: no pulse.
#[derive(LogicBlock, Contract, Default)]
pub struct ApbDecoder {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub setup: Signal<In, Bit>,
    pub transfer: Signal<In, Transfer>,
    pub meaning: Signal<Out, Meaning>,
    pub request: Signal<Out, Request>,
    pub sends: Signal<Out, Bit>,
    pub decoding: Signal<Out, Bit>,
    began: Reg<Bit>,
    registers: DataReg<Bit>,
    copies: DataReg<Bit>,
    send: DataReg<Bit>,
    mailbox: DataReg<Bit>,
    take: DataReg<Bit>,
    pulses: Reg<Meaning>,
    word: Signal<Local, Bits<18>>,
    reads: Signal<Local, Bit>,
    writes: Signal<Local, Bit>,
    asks: Signal<Local, Bit>,
}

impl Logic for ApbDecoder {
    #[hdl_gen]
    fn update(&mut self) {
        reg_setup!(self, began, pulses);
        data_setup!(self, registers, copies, send, mailbox, take);
        self.word.next = self.transfer.val().address.get_bits::<18>(2);
        self.reads.next = !self.transfer.val().write;
        self.writes.next = self.transfer.val().write && self.transfer.val().strobes.all();
        self.began.d.next = self.setup.val();
        self.registers.d.next = self.transfer.val().address >> WINDOW == APB_REGISTERS >> WINDOW;
        self.copies.d.next = self.transfer.val().address >> WINDOW == APB_COPIES >> WINDOW;
        self.send.d.next = self.transfer.val().address >> SEND_WINDOW == APB_SEND >> SEND_WINDOW;
        self.mailbox.d.next = self.word.val() == APB_MAILBOX >> 2;
        self.take.d.next = self.word.val() == APB_TAKE >> 2;

        self.asks.next = (self.reads.val() && (self.registers.q.val() || self.copies.q.val()))
            || (self.writes.val() && (self.registers.q.val() || self.send.q.val()));
        self.pulses.d.next.request = self.began.q.val() && self.asks.val();
        self.pulses.d.next.mailbox = self.began.q.val() && self.reads.val() && self.mailbox.q.val();
        self.pulses.d.next.take = self.began.q.val() && self.reads.val() && self.take.q.val();
        self.pulses.d.next.illegal = self.began.q.val()
            && !self.asks.val()
            && !(self.reads.val() && (self.mailbox.q.val() || self.take.q.val()));
        self.meaning.next = self.pulses.q.val();
        self.sends.next = self.send.q.val();
        self.decoding.next = self.began.q.val();

        self.request.next.address = self.word.val().get_bits::<16>(0);
        self.request.next.target =
            (self.transfer.val().address).get_bits::<7>(APB_SEND_TARGET_SHIFT);
        self.request.next.data = 0.into();
        self.request.next.operation = Operation::Read;
        if self.transfer.val().write {
            self.request.next.data = self.transfer.val().data;
            self.request.next.operation = Operation::Write;
        }
        if self.send.q.val() {
            self.request.next.operation = Operation::Interrupt;
        } else if self.copies.q.val() {
            self.request.next.operation = Operation::Copy;
        }
    }
}
