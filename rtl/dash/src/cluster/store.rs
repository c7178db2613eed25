use uncore_cells::prelude::*;
use uncore_coherence::{ADDRESS, Address, OFFSET, StoreAccess, Table, Word};

use crate::header::Number;
use crate::{CLUSTER, DirectoryShape, LINE, LINE_BITS};

const WORDS: usize = 1 << LINE_BITS;
/// A line's number, and the bit with which a table's sweep ends.
const ROW: usize = LINE + 1;
/// The remote access cache's place in a one-hot choice, after the banks of memory.
const REMOTE: usize = WORDS;
const RAMS: usize = WORDS + 1;

/// A cluster's memory, and the data of its remote access cache.
///
/// Memory has a bank for each word of a line, so it is cleared as fast as the directory.
///
/// - Latency: `word` follows a read by 2 cycles. While `passing` is high the bus's reads are
///   ignored, and it follows the controller's write by 1. A write lands after 1.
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
    banks: Vec<Table<Word, ROW>>,
    remote: LeanMemory<Word, ADDRESS>,
    /// The RAM that is written, and the one that was read.
    writing: Reg<Bits<RAMS>>,
    fetched: Reg<Bits<RAMS>>,
    place: DataReg<Address>,
    data: DataReg<Word>,
    passed: Reg<Bit>,
    valid: Reg<Bit>,
    found: DataReg<Word>,
    is_local: Signal<Local, Bit>,
    reads: Signal<Local, Bit>,
    address: Signal<Local, Address>,
    row: Signal<Local, Bits<ROW>>,
    written_row: Signal<Local, Bits<ROW>>,
    gathered: Signal<Local, Word>,
    one_access_at_a_time: Assume,
}

impl Store {
    pub fn new(shape: DirectoryShape) -> Self {
        let bank = |_| Table::new(shape.memory_bits, shape.swept_bits);
        Self {
            banks: (0..WORDS).map(bank).collect(),
            remote: LeanMemory::new(shape.remote_bits + LINE_BITS),
            ..Self::default()
        }
    }
}

impl Logic for Store {
    #[hdl_gen]
    fn update(&mut self) {
        child_setup!(self, remote);
        reg_setup!(self, writing, fetched, passed, valid);
        data_setup!(self, place, data, found);
        self.ready.next = self.banks[0].ready.val();

        self.is_local.next = self.at_home.val();
        self.address.next = self.from_controller.val().address;
        self.data.d.next = self.from_controller.val().data;
        if self.from_bus.val().write {
            self.is_local.next =
                self.from_bus.val().address.get_bits::<CLUSTER>(OFFSET) == self.id.val();
            self.address.next = self.from_bus.val().address;
            self.data.d.next = self.from_bus.val().data;
        }
        self.place.d.next = self.address.val();
        self.writing.d.next = 0.into();
        if self.from_bus.val().write || self.from_controller.val().write {
            self.writing.d.next = bits::<RAMS>(0).replace_bit(REMOTE, true);
            if self.is_local.val() {
                self.writing.d.next =
                    bits::<RAMS>(1) << self.address.val().get_bits::<LINE_BITS>(0);
            }
        }

        self.reads.next = self.from_bus.val().read && !self.passing.val();
        self.one_access_at_a_time.holds.next = !((self.reads.val() || self.from_bus.val().write)
            && (self.from_controller.val().read || self.from_controller.val().write));
        self.address.next = self.from_bus.val().address;
        if self.from_controller.val().read {
            self.reads.next = true;
            self.address.next = self.from_controller.val().address;
        }
        self.fetched.d.next = 0.into();
        if self.reads.val() {
            self.fetched.d.next = bits::<RAMS>(0).replace_bit(REMOTE, true);
            if self.at_home.val() {
                self.fetched.d.next =
                    bits::<RAMS>(1) << self.address.val().get_bits::<LINE_BITS>(0);
            }
        }

        self.row.next = self.address.val().get_bits::<ROW>(LINE_BITS);
        self.written_row.next = self.place.q.val().get_bits::<ROW>(LINE_BITS);
        self.gathered.next = 0.into();
        for i in 0..WORDS {
            child_setup!(self, banks[i]);
            self.banks[i].read.next = self.reads.val();
            self.banks[i].read_address.next = self.row.val();
            self.banks[i].write.next = self.writing.q.val().get_bit(i);
            self.banks[i].write_address.next = self.written_row.val();
            self.banks[i].written.next = self.data.q.val();
            if self.fetched.q.val().get_bit(i) {
                self.gathered.next = self.gathered.val() | self.banks[i].entry.val();
            }
        }
        self.remote.read_enable.next = self.reads.val();
        self.remote.read_address.next = self.address.val();
        self.remote.write_enable.next = self.writing.q.val().get_bit(REMOTE);
        self.remote.write_address.next = self.place.q.val();
        self.remote.write_data.next = self.data.q.val();
        if self.fetched.q.val().get_bit(REMOTE) {
            self.gathered.next = self.gathered.val() | self.remote.read_data.val();
        }

        self.found.d.next = self.gathered.val();
        self.passed.d.next = self.from_controller.val().write;
        self.valid.d.next = self.fetched.q.val().any() || self.from_controller.val().write;
        self.word_valid.next = self.valid.q.val();
        self.word.next = self.found.q.val();
        if self.passed.q.val() {
            self.word.next = self.data.q.val();
        }
    }
}
