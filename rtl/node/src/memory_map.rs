//! How a PE's memory is shared between its program and its message queue.

use uncore_cells::prelude::clog2;

use crate::ADDRESS_BITS;

/// Slots that only error messages may fill.
pub const OVERFLOW_SLOTS: usize = 16;
/// A slot has eight words.
const SLOT_BITS: usize = 3;
const LEAST_FREE_BITS: usize = 10;

/// The program's words come first. The message queue has a power of two of words at the top.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MemoryMap {
    messages: usize,
    address_bits: usize,
}

impl MemoryMap {
    pub const MOST_MESSAGES: usize = 4080;

    /// The smallest memory that has 1,024 free words beside the queue.
    ///
    /// # Panics
    /// If `messages` is not from 1 to [`Self::MOST_MESSAGES`].
    pub fn small(messages: usize) -> Self {
        let map = Self::full(messages);
        Self {
            address_bits: map.queue_bits().max(LEAST_FREE_BITS) + 1,
            ..map
        }
    }

    /// The historical 2 Mwords.
    ///
    /// # Panics
    /// If `messages` is not from 1 to [`Self::MOST_MESSAGES`].
    pub fn full(messages: usize) -> Self {
        let most = Self::MOST_MESSAGES;
        assert!(
            (1..=most).contains(&messages),
            "a message queue holds 1 to {most} messages, not {messages}"
        );
        Self {
            messages,
            address_bits: ADDRESS_BITS,
        }
    }

    pub fn messages(self) -> usize {
        self.messages
    }

    pub fn slots(self) -> usize {
        self.messages + OVERFLOW_SLOTS
    }

    pub fn address_bits(self) -> usize {
        self.address_bits
    }

    /// The number of words that a program may use, which is also the queue's address.
    pub fn free_words(self) -> usize {
        (1 << self.address_bits) - (1 << self.queue_bits())
    }

    fn queue_bits(self) -> usize {
        clog2(self.slots()) + SLOT_BITS
    }
}

impl Default for MemoryMap {
    fn default() -> Self {
        Self::small(16)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_1024_words_are_free_at_every_depth() {
        for messages in 1..=MemoryMap::MOST_MESSAGES {
            let map = MemoryMap::small(messages);
            assert!(map.free_words() >= 1024, "{messages} messages");
            assert!(map.free_words() + 8 * map.slots() <= 1 << map.address_bits());
        }
    }

    #[test]
    fn the_historical_queue_takes_256_kilobytes_of_2_megawords() {
        let map = MemoryMap::full(4080);
        assert_eq!(8 * ((2 << 20) - map.free_words()), 256 << 10);
    }
}
