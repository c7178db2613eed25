//! Follows every access from its port to its end, and checks that it hits or misses as it
//! should. One that nothing disturbs must also take exactly the time that the manual gives.

use std::collections::VecDeque;

use uncore_cells::prelude::bits;
use uncore_coherence::{Consistency, Intent, Miss, Operation, Request};
use uncore_harness::{Check, Mismatch};

use super::caches::{Caches, State};
use crate::Layout;

/// The cycles from a request to its hit's response, or to its miss.
const LOOKUP: u64 = 4;
/// What is added by a write to an exclusive line, by passing posted writes, and by being one.
const UPGRADE: u64 = 3;
const PASSING: u64 = 3;
const POSTING: u64 = 6;
const POSTED_WRITES: usize = 4;

pub struct Pending {
    pub access: Miss,
    /// The cycle of its response or its miss, while that can be told.
    pub due: Option<u64>,
    /// At some time since its request, the cache could not have done it.
    pub may_miss: bool,
    pub missed: bool,
}

#[derive(Default)]
pub struct Port {
    /// The access that the processor waits for, and its posted writes.
    pub lanes: [VecDeque<Pending>; 2],
    /// The bus keeps the cache from its lookups.
    pub held: bool,
    /// The cycle of a response that needs no cache, while that can be told.
    response_due: Option<u64>,
    last_landed: u64,
}

impl Port {
    pub fn accept(
        &mut self,
        request: Request,
        cpu: usize,
        now: u64,
        layout: Layout,
        caches: &Caches,
    ) {
        let posts = layout.0.consistency == Consistency::Release;
        let settled = now > self.last_landed;
        let (posted, operation) = (&self.lanes[1], request.operation);
        let drained = posted.is_empty() && settled;
        let access = Miss {
            address: request.address,
            cpu: bits(cpu as u64),
            posted: posts && operation == Operation::Write,
            intent: match operation {
                Operation::Read => Intent::Read,
                Operation::Evict => Intent::Evict,
                _ => Intent::Write,
            },
        };
        let has_room = posted.len() < POSTED_WRITES && now > self.last_landed + 3;
        self.response_due = match operation {
            _ if !layout.accepts(request) => Some(now + 2),
            Operation::Fence if !posts => Some(now + 2),
            Operation::Fence if drained => Some(now + 4),
            _ if access.posted && has_room => Some(now + 3),
            _ => None,
        };
        if operation == Operation::Fence || !layout.accepts(request) {
            return;
        }
        let passes = operation == Operation::Read
            && posted.front().is_some_and(|oldest| oldest.missed)
            && (posted.iter()).all(|write| write.access.address != request.address);
        let state = caches.state(cpu, request.address.to_u64());
        let upgrades = u64::from(access.intent == Intent::Write && state == Some(State::Exclusive));
        let delay = match (drained, access.posted) {
            (true, true) => Some(POSTING + upgrades * (UPGRADE + 1)),
            (true, false) => Some(upgrades * UPGRADE),
            (false, _) => passes.then_some(PASSING),
        };
        if !access.posted {
            self.disturb();
        }
        self.lanes[usize::from(access.posted)].push_back(Pending {
            access,
            due: (delay.filter(|_| !self.held)).map(|delay| now + LOOKUP + delay),
            may_miss: !caches.would_hit(access),
            missed: false,
        });
    }

    pub fn disturb(&mut self) {
        for pending in self.lanes.iter_mut().flatten() {
            pending.due = None;
        }
    }

    pub fn respond(&mut self, now: u64) -> Check {
        on_time("a response", self.response_due.take(), now)
    }

    /// Ends a lane's oldest access, if it has one, and gives it back if it had missed.
    pub fn end(
        &mut self,
        posted: bool,
        now: u64,
        caches: &mut Caches,
    ) -> Result<Option<Miss>, Mismatch> {
        let Some(pending) = self.lanes[usize::from(posted)].pop_front() else {
            return Ok(None);
        };
        if posted {
            self.last_landed = now;
        }
        if pending.missed {
            return Ok(Some(pending.access));
        }
        if !caches.would_hit(pending.access) {
            return Err(Mismatch::new(spell(pending.access), "a miss", "a hit"));
        }
        caches.hit(pending.access);
        on_time("a hit", pending.due, now).map(|()| None)
    }

    /// The words that writes are in the cache for.
    pub fn writing(&self) -> impl Iterator<Item = u64> {
        let oldest = self.lanes.iter().filter_map(VecDeque::front);
        (oldest.filter(|it| it.access.intent == Intent::Write)).map(|it| it.access.address.to_u64())
    }
}

fn on_time(what: &str, due: Option<u64>, now: u64) -> Check {
    match due {
        Some(due) if due != now => Err(Mismatch::new(format!("the cycle of {what}"), due, now)),
        _ => Ok(()),
    }
}

pub fn spell(miss: Miss) -> String {
    let posted = if miss.posted { "posted " } else { "" };
    let (cpu, address) = (miss.cpu.index(), miss.address.to_u64());
    format!("cpu{cpu}'s {posted}{:?} of word {address:#X}", miss.intent)
}
