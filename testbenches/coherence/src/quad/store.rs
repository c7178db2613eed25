//! The node's store: a memory whose latency is 2 cycles, and more when it stalls.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;
use uncore_coherence::StoreAccess;

const LATENCY: u64 = 2;

#[derive(Default)]
pub struct Store {
    pub words: FxHashMap<u64, u64>,
    /// The words that have been read, each with its earliest cycle.
    owed: VecDeque<(u64, u64)>,
}

impl Store {
    pub fn word(&self, address: u64) -> u64 {
        self.words.get(&address).copied().unwrap_or(0)
    }

    pub fn access(&mut self, access: StoreAccess, now: u64) {
        let address = access.address.to_u64();
        if access.read {
            self.owed.push_back((now + LATENCY, self.word(address)));
        }
        if access.write {
            self.words.insert(address, access.data.to_u64());
        }
    }

    pub fn answer(&mut self, now: u64) -> Option<u64> {
        let due = self.owed.pop_front_if(|(earliest, _)| *earliest <= now);
        due.map(|(_, word)| word)
    }
}
