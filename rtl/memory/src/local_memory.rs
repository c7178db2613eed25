use uncore_cells::prelude::*;
use uncore_prim::{StreamIn, several};

use crate::block_store::BlockStore;
use crate::checker::Checker;
use crate::sdram::{SdramPins, SdramStore};
use crate::store::StoreUser;
use crate::{BEAT_ADDRESS_BITS, MemoryReply, MemoryRequest};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    BlockRam,
    /// Block RAM that is taken to start as zeros, as it does in simulation, so that a large one
    /// needs no sweep. Reset does not clear it.
    ClearedBlockRam,
    Sdram,
}

/// A PE's local memory: beats of two 64-bit words, with 7 check bits for every 32.
///
/// Accesses take effect in the order in which they are accepted. A read corrects one wrong bit
/// in each half of a word and reports two, and leaves what is stored as it is.
///
/// - Latency: 3 cycles from a read to its reply in block RAM, and 12 in SDRAM.
/// - Rate: an access a cycle in block RAM, where a flip takes 3, and a read or a flip waits one
///   after a write.
/// - Reset: a sweep writes zeros, after which `cleared` and `request.ready` rise.
#[derive(LogicBlock, Contract, Default)]
pub struct LocalMemory {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub request: StreamIn<MemoryRequest>,
    /// High for one cycle for each read. It cannot be stalled.
    pub reply_valid: Signal<Out, Bit>,
    pub reply: Signal<Out, MemoryReply>,
    pub cleared: Signal<Out, Bit>,
    /// One set of pins with [`Storage::Sdram`], else none.
    pub sdram: Vec<SdramPins>,
    checker: Checker,
    block_store: Vec<BlockStore>,
    sdram_store: Vec<SdramStore>,
}

impl LocalMemory {
    pub const MOST_ADDRESS_BITS: usize = BEAT_ADDRESS_BITS + 1;

    /// A memory of 2^`address_bits` words.
    ///
    /// # Panics
    /// If `address_bits` is not from 2 to [`Self::MOST_ADDRESS_BITS`].
    pub fn new(address_bits: usize, storage: Storage) -> Self {
        let most = Self::MOST_ADDRESS_BITS;
        assert!(
            (2..=most).contains(&address_bits),
            "a local memory has 2 to {most} address bits, not {address_bits}"
        );
        let beat_bits = address_bits - 1;
        let mut memory = Self {
            checker: Checker::new(beat_bits, storage != Storage::ClearedBlockRam),
            ..Self::default()
        };
        if storage == Storage::Sdram {
            memory.sdram = several(1);
            memory.sdram_store.push(SdramStore::new(beat_bits));
        } else {
            memory.block_store.push(BlockStore::new(beat_bits));
        }
        memory
    }
}

impl Logic for LocalMemory {
    #[hdl_gen]
    fn update(&mut self) {
        child_setup!(self, checker);
        StreamIn::<MemoryRequest>::link(&mut self.request, &mut self.checker.request);
        self.reply_valid.next = self.checker.reply_valid.val();
        self.reply.next = self.checker.reply.val();
        self.cleared.next = self.checker.cleared.val();
        for i in 0..self.block_store.len() {
            child_setup!(self, block_store[i]);
            StoreUser::join(&mut self.checker.store, &mut self.block_store[i].port);
        }
        for i in 0..self.sdram_store.len() {
            child_setup!(self, sdram_store[i]);
            StoreUser::join(&mut self.checker.store, &mut self.sdram_store[i].port);
            SdramPins::link(&mut self.sdram[i], &mut self.sdram_store[i].pins);
        }
    }
}
