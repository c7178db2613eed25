use uncore_cells::prelude::*;

use super::crc::Crc;
use super::symbol::{BUSY, ECHO, Receipt, SEQUENCE, SIZE, SLOT, Stage};
use crate::NODE;

/// Reads the header of each packet that the node takes, and checks its CRC and its length.
///
/// The length counts too, since a damaged flag can add an idle symbol that the CRC would miss.
///
/// - Latency: `body`, which is the packet without its CRC, 2 cycles. `sound` comes 2 cycles after
///   the CRC, and `command` and `source` hold until the cycle after that.
/// - Reset: between packets.
#[derive(LogicBlock, Contract, Default)]
pub struct Checker {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub taken: Signal<In, Stage>,
    pub body: Signal<Out, Stage>,
    /// `command` and `source` are new.
    pub parsed: Signal<Out, Bit>,
    pub command: Signal<Out, Bits<16>>,
    pub source: Signal<Out, Bits<NODE>>,
    /// An undamaged packet, and no echo, has ended.
    pub sound: Signal<Out, Bit>,
    pub receipt: Signal<Out, Receipt>,
    crc: Crc,
    held: Reg<Stage>,
    trimmed: Reg<Stage>,
    third: Reg<Bit>,
    fourth: Reg<Bit>,
    kept_command: DataReg<Bits<16>>,
    kept_source: DataReg<Bits<NODE>>,
    length: Reg<Bits<8>>,
    expected: DataReg<Bits<8>>,
    ended: Reg<Bit>,
    whole: Reg<Bit>,
    intact: DataReg<Bit>,
    good: Signal<Local, Bit>,
    a_damaged_packet_is_dropped: Cover,
}

impl Logic for Checker {
    #[hdl_gen]
    fn update(&mut self) {
        child_setup!(self, crc);
        reg_setup!(self, held, trimmed, third, fourth);
        data_setup!(self, kept_command, kept_source);
        reg_setup!(self, length, ended, whole);
        data_setup!(self, expected, intact);
        self.held.d.next = self.taken.val();
        if !self.taken.val().valid {
            self.held.d.next.data = self.held.q.val().data;
            self.held.d.next.flag = false;
        }
        self.trimmed.d.next = self.held.q.val();
        self.trimmed.d.next.flag = self.taken.val().valid && self.taken.val().flag;
        self.trimmed.d.next.valid = self.held.q.val().flag;
        self.body.next = self.trimmed.q.val();

        self.third.d.next = self.held.q.val().first;
        self.fourth.d.next = self.third.q.val();
        if self.held.q.val().first {
            self.kept_command.d.next = self.taken.val().data;
        }
        if self.third.q.val() {
            self.kept_source.d.next = self.taken.val().data.get_bits::<NODE>(0);
        }
        self.parsed.next = self.fourth.q.val();
        self.command.next = self.kept_command.q.val();
        self.source.next = self.kept_source.q.val();

        if self.kept_command.q.val().get_bit(ECHO) {
            self.expected.d.next = 4.into();
        } else {
            match self.kept_command.q.val().get_bits::<2>(SIZE).index() {
                0 => self.expected.d.next = 8.into(),
                1 => self.expected.d.next = 16.into(),
                2 => self.expected.d.next = 40.into(),
                _ => self.expected.d.next = 136.into(),
            }
        }
        if self.ended.q.val() {
            self.length.d.next = 0.into();
        } else if self.taken.val().valid {
            self.length.d.next = self.length.q.val() + 1;
        }
        self.crc.valid.next = self.taken.val().valid;
        self.crc.data.next = self.taken.val().data;
        self.crc.clear.next = self.ended.q.val();
        self.ended.d.next = self.taken.val().valid && !self.taken.val().flag;
        self.whole.d.next = self.ended.q.val() && self.length.q.val() == self.expected.q.val();
        self.intact.d.next = !self.crc.value.val().any();

        self.good.next = self.whole.q.val() && self.intact.q.val();
        self.sound.next = self.good.val() && !self.kept_command.q.val().get_bit(ECHO);
        self.receipt.next.valid = self.good.val() && self.kept_command.q.val().get_bit(ECHO);
        self.receipt.next.source = self.kept_source.q.val();
        self.receipt.next.slot = self.kept_command.q.val().get_bits::<3>(SLOT);
        self.receipt.next.sequence = self.kept_command.q.val().get_bit(SEQUENCE);
        self.receipt.next.busy = self.kept_command.q.val().get_bit(BUSY);

        self.a_damaged_packet_is_dropped.holds.next = self.whole.q.val() && !self.intact.q.val();
    }
}
