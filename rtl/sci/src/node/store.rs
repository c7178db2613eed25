use uncore_cells::prelude::*;
use uncore_coherence::{ADDRESS, BankedRam, OFFSET, StoreAccess, Word};

use super::header::Region;
use crate::{BLOCK_BITS, DirectoryShape, LINE_BITS, NODE};

/// All of a node's data: its memory, its remote cache, its plain blocks, and the block port.
///
/// A line is in memory if this node is its home, and otherwise in its place in the remote cache.
///
/// - Latency: `word` comes 6 cycles after a read of memory or blocks, and 4 after any other.
/// - Reset: memory and blocks are zero, once `ready` is high.
/// - Assumes: the bus and the controller never access it in the same cycle, and a run of reads
///   from one place ends before the next begins.
#[derive(LogicBlock, Contract, Default)]
pub struct Store {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub ready: Signal<Out, Bit>,
    pub id: Signal<In, Bits<NODE>>,
    pub from_bus: Signal<In, StoreAccess>,
    pub from_controller: Signal<In, StoreAccess>,
    /// That of the job in hand; the bus works only for jobs on lines.
    pub region: Signal<In, Region>,
    pub word_valid: Signal<Out, Bit>,
    pub word: Signal<Out, Word>,
    pub fetch: Signal<Out, Bit>,
    pub outgoing: Signal<In, Word>,
    pub deliver: Signal<Out, Bit>,
    pub incoming: Signal<Out, Word>,
    memory: BankedRam,
    blocks: BankedRam,
    remote: LeanMemory<Word, ADDRESS>,
    access: Reg<StoreAccess>,
    in_memory: DataReg<Bit>,
    in_remote: DataReg<Bit>,
    in_blocks: DataReg<Bit>,
    in_port: DataReg<Bit>,
    remote_was_read: Reg<Bit>,
    port_word: DataReg<Word>,
    other_word: DataReg<Word>,
    gathered: Reg<Word>,
    /// One bit for each word on its way, which is valid when it reaches the lowest.
    reads: Reg<Bits<5>>,
    chosen: Signal<Local, StoreAccess>,
    is_local: Signal<Local, Bit>,
    lines: Signal<Local, Bit>,
    controller_acts: Signal<Local, Bit>,
    one_user_at_a_time: Assume,
}

impl Store {
    pub fn new(shape: DirectoryShape) -> Self {
        Self {
            memory: BankedRam::new(shape.memory_bits + LINE_BITS, shape.swept_bits).spread(),
            blocks: BankedRam::new(BLOCK_BITS, shape.swept_bits).spread(),
            remote: LeanMemory::new(shape.remote_bits + LINE_BITS),
            ..Self::default()
        }
    }
}

impl Logic for Store {
    #[hdl_gen]
    fn update(&mut self) {
        child_setup!(self, memory, blocks, remote);
        reg_setup!(self, access);
        data_setup!(self, in_memory, in_remote, in_blocks, in_port);
        reg_setup!(self, remote_was_read, gathered, reads);
        data_setup!(self, port_word, other_word);
        self.ready.next = self.memory.ready.val() && self.blocks.ready.val();
        self.controller_acts.next =
            self.from_controller.val().read || self.from_controller.val().write;
        self.chosen.next = self.from_bus.val();
        self.is_local.next = self.from_bus.val().address.get_bits::<NODE>(OFFSET) == self.id.val();
        if self.controller_acts.val() {
            self.chosen.next = self.from_controller.val();
            self.is_local.next =
                self.from_controller.val().address.get_bits::<NODE>(OFFSET) == self.id.val();
        }
        self.lines.next = self.region.val() == Region::Lines;
        self.access.d.next = self.chosen.val();
        self.in_memory.d.next = self.lines.val() && self.is_local.val();
        self.in_remote.d.next = self.lines.val() && !self.is_local.val();
        self.in_blocks.d.next = self.region.val() == Region::Blocks;
        self.in_port.d.next = self.region.val() == Region::Port;

        self.memory.read.next = self.access.q.val().read && self.in_memory.q.val();
        self.memory.write.next = self.access.q.val().write && self.in_memory.q.val();
        self.memory.address.next = self.access.q.val().address;
        self.memory.written.next = self.access.q.val().data;
        self.blocks.read.next = self.access.q.val().read && self.in_blocks.q.val();
        self.blocks.write.next = self.access.q.val().write && self.in_blocks.q.val();
        self.blocks.address.next = self.access.q.val().address;
        self.blocks.written.next = self.access.q.val().data;
        self.remote.read_enable.next = self.access.q.val().read && self.in_remote.q.val();
        self.remote.read_address.next = self.access.q.val().address;
        self.remote.write_enable.next = self.access.q.val().write && self.in_remote.q.val();
        self.remote.write_address.next = self.access.q.val().address;
        self.remote.write_data.next = self.access.q.val().data;
        self.fetch.next = self.access.q.val().read && self.in_port.q.val();
        self.deliver.next = self.access.q.val().write && self.in_port.q.val();
        self.incoming.next = self.access.q.val().data;

        self.remote_was_read.d.next = self.access.q.val().read && self.in_remote.q.val();
        self.port_word.d.next = 0.into();
        if self.fetch.val() {
            self.port_word.d.next = self.outgoing.val();
        }
        self.other_word.d.next = self.port_word.q.val();
        if self.remote_was_read.q.val() {
            self.other_word.d.next = self.remote.read_data.val();
        }
        self.reads.d.next = self.reads.q.val() >> 1;
        if self.access.q.val().read && (self.in_memory.q.val() || self.in_blocks.q.val()) {
            self.reads.d.next = (self.reads.q.val() >> 1) | 0b10000;
        } else if self.access.q.val().read {
            self.reads.d.next = (self.reads.q.val() >> 1) | 0b100;
        }
        self.word_valid.next = self.reads.q.val().get_bit(0);
        self.word.next = self.gathered.q.val();
        self.gathered.d.next =
            self.memory.word.val() | self.blocks.word.val() | self.other_word.q.val();

        self.one_user_at_a_time.holds.next = !(self.from_bus.val().read
            || self.from_bus.val().write)
            || (self.lines.val() && !self.controller_acts.val());
    }
}
