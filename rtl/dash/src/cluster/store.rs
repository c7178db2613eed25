use uncore_cells::prelude::*;
use uncore_coherence::{ADDRESS, Address, BankedRam, OFFSET, StoreAccess, Word};

use crate::header::Number;
use crate::{CLUSTER, DirectoryShape, LINE_BITS};

/// A cluster's memory, and the data of its remote access cache.
///
/// The bus's reads go straight to the RAMs, and all other accesses pass a register first.
///
/// - Latency: `word` follows the bus's read by 2 cycles and the controller's by 3. While `passing`
///   is high, it follows the controller's write by 1.
/// - Reset: memory is zero, once `ready` is high.
/// - Assumes: one access at a time. Only the bus's writes may be to another line than the job's.
#[derive(LogicBlock, Contract, Default)]
pub struct Store {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub ready: Signal<Out, Bit>,
    pub id: Signal<In, Number>,
    /// The job's line is in this cluster's memory.
    pub at_home: Signal<In, Bit>,
    pub passing: Signal<In, Bit>,
    pub from_bus: Signal<In, StoreAccess>,
    pub from_controller: Signal<In, StoreAccess>,
    pub word_valid: Signal<Out, Bit>,
    pub word: Signal<Out, Word>,
    memory: BankedRam,
    remote: LeanMemory<Word, ADDRESS>,
    delayed: Reg<Bit>,
    delayed_read: Reg<Bit>,
    writes_memory: Reg<Bit>,
    writes_remote: Reg<Bit>,
    passed: Reg<Bit>,
    place: DataReg<Address>,
    data: DataReg<Word>,
    was_read: Reg<Bit>,
    remote_was_read: Reg<Bit>,
    valid: Reg<Bit>,
    remote_word: Reg<Word>,
    is_local: Signal<Local, Bit>,
    writes: Signal<Local, Bit>,
    bus_reads: Signal<Local, Bit>,
    reads: Signal<Local, Bit>,
    address: Signal<Local, Address>,
    one_access_at_a_time: Assume,
}

impl Store {
    pub fn new(shape: DirectoryShape) -> Self {
        Self {
            // A row of the banks holds four lines.
            memory: BankedRam::new(shape.memory_bits + LINE_BITS, shape.swept_bits - 2),
            remote: LeanMemory::new(shape.remote_bits + LINE_BITS),
            ..Self::default()
        }
    }
}

impl Logic for Store {
    #[hdl_gen]
    fn update(&mut self) {
        child_setup!(self, memory, remote);
        reg_setup!(
            self,
            delayed,
            delayed_read,
            writes_memory,
            writes_remote,
            passed
        );
        reg_setup!(self, was_read, remote_was_read, valid, remote_word);
        data_setup!(self, place, data);
        self.ready.next = self.memory.ready.val();
        self.writes.next = self.from_bus.val().write || self.from_controller.val().write;
        self.is_local.next = self.at_home.val();
        self.place.d.next = self.from_controller.val().address;
        self.data.d.next = self.from_controller.val().data;
        if self.from_bus.val().write {
            self.is_local.next =
                self.from_bus.val().address.get_bits::<CLUSTER>(OFFSET) == self.id.val();
            self.place.d.next = self.from_bus.val().address;
            self.data.d.next = self.from_bus.val().data;
        }
        self.delayed.d.next = self.writes.val() || self.from_controller.val().read;
        self.delayed_read.d.next = self.from_controller.val().read;
        self.writes_memory.d.next = self.writes.val() && self.is_local.val();
        self.writes_remote.d.next = self.writes.val() && !self.is_local.val();
        self.passed.d.next = self.from_controller.val().write;

        self.bus_reads.next = self.from_bus.val().read && !self.passing.val();
        self.reads.next = self.bus_reads.val() || self.delayed_read.q.val();
        self.address.next = self.from_bus.val().address;
        if self.delayed.q.val() {
            self.address.next = self.place.q.val();
        }
        self.memory.read.next = self.reads.val() && self.at_home.val();
        self.memory.write.next = self.writes_memory.q.val();
        self.memory.address.next = self.address.val();
        self.memory.written.next = self.data.q.val();
        self.remote.read_enable.next = self.reads.val() && !self.at_home.val();
        self.remote.read_address.next = self.address.val();
        self.remote.write_enable.next = self.writes_remote.q.val();
        self.remote.write_address.next = self.place.q.val();
        self.remote.write_data.next = self.data.q.val();

        self.was_read.d.next = self.reads.val();
        self.remote_was_read.d.next = self.remote.read_enable.val();
        self.valid.d.next = self.was_read.q.val() || self.from_controller.val().write;
        self.remote_word.d.next = 0.into();
        if self.remote_was_read.q.val() {
            self.remote_word.d.next = self.remote.read_data.val();
        }
        self.word_valid.next = self.valid.q.val();
        self.word.next = self.memory.word.val() | self.remote_word.q.val();
        if self.passed.q.val() {
            self.word.next = self.data.q.val();
        }

        self.one_access_at_a_time.holds.next = !(self.bus_reads.val() && self.delayed.q.val())
            && !(self.from_bus.val().write
                && (self.from_controller.val().read || self.from_controller.val().write));
    }
}
