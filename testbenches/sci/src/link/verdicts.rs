//! Which echo each packet for the node must get.

use std::collections::{HashMap, HashSet, VecDeque};

use uncore_harness::{Check, Mismatch};
use uncore_sci::link::{BUSY, ECHO, SEQUENCE, SLOT};

use super::packet::TICKET;
use super::ring::ID;

/// A sender and its slot.
type Slot = (u16, u16);

/// The queue of requests, or of responses.
#[derive(Default)]
struct Class {
    accepted: usize,
    delivered: usize,
    /// The refused packets whose turn it is, and those that come after them.
    batch: HashSet<Slot>,
    next_batch: HashSet<Slot>,
}

#[derive(Default)]
pub struct Verdicts {
    depth: usize,
    classes: [Class; 2],
    /// The sound packets with no echo yet: source, ticket, and deliveries before they began.
    unanswered: VecDeque<(u16, u16, usize)>,
    sequences: HashMap<Slot, u16>,
}

impl Verdicts {
    pub fn new(depth: usize) -> Self {
        Self {
            depth,
            ..Self::default()
        }
    }

    pub fn is_quiet(&self) -> bool {
        self.unanswered.is_empty()
    }

    /// A sound packet begins to arrive.
    pub fn expect(&mut self, packet: &[u16]) {
        let delivered = self.classes[usize::from(packet[1] >> SLOT & 1)].delivered;
        (self.unanswered).push_back((packet[2], packet[1] & TICKET, delivered));
    }

    pub fn deliver(&mut self, class: usize) {
        self.classes[class].delivered += 1;
    }

    pub fn judge(&mut self, echo: &[u16]) -> Check {
        let refuse = |expected| Mismatch::new("an echo", expected, format!("{echo:X?}"));
        let (source, ticket, delivered) =
            (self.unanswered.pop_front()).ok_or_else(|| refuse("none".to_owned()))?;
        let (slot, sequence) = ((source, ticket >> SLOT), ticket >> SEQUENCE & 1);
        let class = &mut self.classes[usize::from(slot.1 & 1)];
        let latest = self.sequences.entry(slot).or_default();
        let has_turn = class.batch.is_empty() || class.batch.contains(&slot);
        // A queue that was full may have made room just in time.
        let full = class.accepted - delivered >= self.depth && echo[1] >> BUSY & 1 == 1;
        let busy = *latest != sequence && (full || !has_turn);
        if busy && !class.batch.contains(&slot) {
            class.next_batch.insert(slot);
        } else if !busy && *latest != sequence {
            (*latest, class.accepted) = (sequence, class.accepted + 1);
            class.batch.remove(&slot);
        }
        if class.batch.is_empty() {
            class.batch = std::mem::take(&mut class.next_batch);
        }
        let expected = [source, 1 << ECHO | u16::from(busy) << BUSY | ticket, ID];
        match echo == expected {
            true => Ok(()),
            false => Err(refuse(format!("{expected:X?}"))),
        }
    }
}
