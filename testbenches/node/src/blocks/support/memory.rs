//! The PE's own memory, which is as slow as the scenario's stalls make it.

use std::collections::VecDeque;

use uncore_harness::{Check, Cycle};
use uncore_memory::{Access, MemoryReply, MemoryRequest};
use uncore_toolchain::prelude::Bit;
use uncore_toolchain::{Input, Sim};

use crate::blocks::far_side::Machine;
use crate::blocks::streams::Sink;

const MOST_READS: usize = 4;

#[derive(Clone)]
pub struct Memory {
    pub requests: Sink<MemoryRequest>,
    pub replies: Input<Bit>,
    pub reply: Input<MemoryReply>,
    pub reading: VecDeque<MemoryReply>,
    /// The cycles for which it gives no reply.
    pub lag: u64,
}

impl Memory {
    pub fn drive(&mut self, cycle: &mut Cycle) {
        let refuses = cycle.stalls(1) || self.reading.len() == MOST_READS;
        self.requests.drive_eagerly(cycle.sim, refuses);
        self.lag = self.lag.saturating_sub(1);
        let reply = (!cycle.stalls(2) && self.lag == 0)
            .then(|| self.reading.pop_front())
            .flatten();
        // Between replies the port shows what must be ignored.
        let noise = MemoryReply {
            corrected: 3.into(),
            failed: 3.into(),
            ..MemoryReply::default()
        };
        cycle.sim.set(self.replies, reply.is_some());
        cycle.sim.set(self.reply, reply.unwrap_or(noise));
    }

    pub fn is_idle(&self) -> bool {
        self.requests.seen.is_none() && self.reading.is_empty()
    }

    pub fn observe(&mut self, sim: &mut Sim, machine: &mut Machine) -> Check {
        let Some(request) = self.requests.observe(sim)? else {
            return Ok(());
        };
        let (pair, words) = (2 * request.beat.to_u64(), &mut machine.words);
        if request.access == Access::Read {
            let [even, odd] = [pair, pair + 1].map(|address| words.read(0, address));
            let flags =
                |set: fn(u32) -> bool| (u64::from(set(even.1)) | u64::from(set(odd.1)) << 1).into();
            self.reading.push_back(MemoryReply {
                even: even.0.into(),
                odd: odd.0.into(),
                corrected: flags(|damage| damage == 1),
                failed: flags(|damage| damage > 1),
            });
            machine.traffic += 1;
            return Ok(());
        }
        for k in (0..2).filter(|&k| request.words.get_bit(k)) {
            let address = pair + k as u64;
            match request.access {
                Access::Flip => words.flip(0, address, request.even.to_u64()),
                _ => words.write(0, address, [request.even, request.odd][k].to_u64()),
            }
        }
        Ok(())
    }
}
