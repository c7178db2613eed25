use uncore_cells::prelude::*;

use crate::BEAT_ADDRESS_BITS;
use crate::store::{StorePort, StoredWord};

/// The levels of RAS#, CAS# and WE#, in that order from the highest bit down.
#[derive(Copy, Clone, Debug, PartialEq, LogicState, Packed)]
pub enum SdramCommand {
    LoadMode,
    Refresh,
    Precharge,
    Activate,
    Write,
    Read,
    Terminate,
    Nop,
}

/// The pins of five 8M × 16 SDR chips side by side, whose CS# and DQM are tied low and whose
/// CKE is tied high. They take the memory's own clock.
#[derive(LogicInterface, Default)]
pub struct SdramPins {
    pub command: Signal<Out, SdramCommand>,
    pub bank: Signal<Out, Bits<2>>,
    pub address: Signal<Out, Bits<12>>,
    /// Drive the data pins with `write_data`.
    pub drive: Signal<Out, Bit>,
    pub write_data: Signal<Out, StoredWord>,
    pub read_data: Signal<In, StoredWord>,
}

/// Every job takes one slot of this many cycles. Its steps are named for what they put on the
/// pins or take from them, and keep the chips' times at up to 150 MHz.
const SLOT: usize = 13;
const OPEN: usize = 0;
const EVEN: usize = 3;
const ODD: usize = EVEN + 1;
/// The CAS latency of 3, and a register each way.
const ODD_IS_IN: usize = ODD + 5;
const CLOSE: usize = 9;
/// Bursts of one word, and a CAS latency of 3.
const MODE: u64 = 0x030;
const ALL_BANKS: u64 = 0x400;
/// The clock counts 2^14 cycles before the first command, and 2^9 between refreshes.
const BOOT_BIT: usize = 14;
const REFRESH_BIT: usize = 9;
/// The slots after that wait: a precharge, two refreshes and the mode.
const BOOT_SLOTS: usize = 4;

/// Storage in SDRAM, a word a column. It opens a row for each access and closes it again.
///
/// From the lowest bit up, a beat's address is 8 bits of column, 2 of bank and 12 of row.
///
/// - Latency: 10 cycles from a read to its answer.
/// - Rate: an access in 14 cycles, and a refresh in place of one in each 512.
/// - Reset: waits 16,384 cycles, and then sets the chips up.
#[derive(LogicBlock, Contract, Default)]
pub struct SdramStore {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub port: StorePort,
    pub pins: SdramPins,
    time: Reg<Bits<15>>,
    /// A one for each slot of the start that is over.
    booted: Reg<Bits<BOOT_SLOTS>>,
    /// Follows a bit of `time`; a refresh is due while they differ.
    refreshed: Reg<Bit>,
    /// One-hot in a slot.
    step: Reg<Bits<SLOT>>,
    busy: Reg<Bit>,
    ready: Reg<Bit>,
    /// The slot's first command.
    job: DataReg<SdramCommand>,
    reads: DataReg<Bit>,
    writes: DataReg<Bits<2>>,
    beat: DataReg<Bits<BEAT_ADDRESS_BITS>>,
    new_even: DataReg<StoredWord>,
    new_odd: DataReg<StoredWord>,
    outgoing: Reg<StoredWord>,
    incoming: DataReg<StoredWord>,
    preceding: DataReg<StoredWord>,
    command: Reg<SdramCommand>,
    bank: Reg<Bits<2>>,
    address: Reg<Bits<12>>,
    drive: Reg<Bit>,
    asked: Signal<Local, Bit>,
    refresh_due: Signal<Local, Bit>,
    slots_never_overlap: Assert,
    _beats: u64,
}

impl SdramStore {
    pub fn new(beat_bits: usize) -> Self {
        Self {
            command: Reg::new(SdramCommand::Nop),
            _beats: (1 << beat_bits) - 1,
            ..Self::default()
        }
    }
}

impl Logic for SdramStore {
    #[hdl_gen]
    fn update(&mut self) {
        reg_setup!(
            self, time, booted, refreshed, step, busy, ready, command, bank, address, drive,
            outgoing
        );
        data_setup!(
            self, job, reads, writes, beat, new_even, new_odd, incoming, preceding
        );
        self.time.d.next = self.time.q.val() + 1;
        self.refresh_due.next = self.time.q.val().get_bit(REFRESH_BIT) != self.refreshed.q.val();
        self.asked.next = self.port.read.val() || self.port.write.val().any();
        self.port.ready.next = self.ready.q.val();
        self.step.d.next = self.step.q.val() << 1;
        if self.step.q.val().get_bit(SLOT - 1) {
            self.busy.d.next = false;
            self.booted.d.next = (self.booted.q.val() << 1) | 1;
        }

        if self.ready.q.val() {
            self.job.d.next = SdramCommand::Activate;
            self.reads.d.next = self.port.read.val();
            self.writes.d.next = self.port.write.val();
            self.beat.d.next = self.port.beat.val() & self._beats;
            self.new_even.d.next = self.port.new_even.val();
            self.new_odd.d.next = self.port.new_odd.val();
            self.ready.d.next = !self.asked.val() && !self.refresh_due.val();
            self.busy.d.next = self.asked.val();
            self.step.d.next = bits::<SLOT>(0).replace_bit(OPEN, self.asked.val());
        } else if self.busy.q.val() {
            self.ready.d.next = self.step.q.val().get_bit(SLOT - 1)
                && self.booted.q.val().get_bit(BOOT_SLOTS - 1)
                && !self.refresh_due.val();
        } else if self.booted.q.val().get_bit(0) || self.time.q.val().get_bit(BOOT_BIT) {
            self.job.d.next = SdramCommand::Refresh;
            if !self.booted.q.val().get_bit(0) {
                self.job.d.next = SdramCommand::Precharge;
            } else if self.booted.q.val() == 7 {
                self.job.d.next = SdramCommand::LoadMode;
            }
            self.refreshed.d.next = self.time.q.val().get_bit(REFRESH_BIT);
            self.reads.d.next = false;
            self.writes.d.next = 0.into();
            self.busy.d.next = true;
            self.step.d.next = 1.into();
        }

        self.command.d.next = SdramCommand::Nop;
        self.drive.d.next = (self.step.q.val().get_bit(EVEN) && self.writes.q.val().get_bit(0))
            || (self.step.q.val().get_bit(ODD) && self.writes.q.val().get_bit(1));
        self.address.d.next = ALL_BANKS.into();
        if self.step.q.val().get_bit(OPEN) {
            self.command.d.next = self.job.q.val();
            self.bank.d.next = 0.into();
            if self.job.q.val() == SdramCommand::Activate {
                self.bank.d.next = self.beat.q.val().get_bits::<2>(8);
                self.address.d.next = self.beat.q.val().get_bits::<12>(10);
            } else if self.job.q.val() == SdramCommand::LoadMode {
                self.address.d.next = MODE.into();
            }
        } else if self.step.q.val().get_bits::<2>(EVEN).any()
            && self.job.q.val() == SdramCommand::Activate
        {
            self.address.d.next = (bit_cast::<12, 8>(self.beat.q.val().get_bits::<8>(0)) << 1)
                .replace_bit(0, self.step.q.val().get_bit(ODD));
            if self.reads.q.val() {
                self.command.d.next = SdramCommand::Read;
            } else if self.drive.d.val() {
                self.command.d.next = SdramCommand::Write;
            }
        } else if self.step.q.val().get_bit(CLOSE) && self.job.q.val() == SdramCommand::Activate {
            self.command.d.next = SdramCommand::Precharge;
        }
        if self.drive.d.val() {
            self.outgoing.d.next = self.new_even.q.val();
            if self.step.q.val().get_bit(ODD) {
                self.outgoing.d.next = self.new_odd.q.val();
            }
        }
        self.pins.command.next = self.command.q.val();
        self.pins.bank.next = self.bank.q.val();
        self.pins.address.next = self.address.q.val();
        self.pins.drive.next = self.drive.q.val();
        self.pins.write_data.next = self.outgoing.q.val();

        self.incoming.d.next = self.pins.read_data.val();
        self.preceding.d.next = self.incoming.q.val();
        self.port.answers.next = self.step.q.val().get_bit(ODD_IS_IN) && self.reads.q.val();
        self.port.even.next = self.preceding.q.val();
        self.port.odd.next = self.incoming.q.val();

        self.slots_never_overlap.holds.next = self.step.q.val().any() == self.busy.q.val()
            && !(self.step.q.val() & (self.step.q.val() - 1)).any()
            && !(self.busy.q.val() && self.ready.q.val());
    }
}
