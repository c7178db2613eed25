//! Plays the agents of a local memory, who take turns at its one port.

use std::collections::VecDeque;

use uncore_harness::{Bench, Check, Cycle, Mismatch, Operation, Value};
use uncore_memory::{Access, LocalMemory, MemoryReply, MemoryRequest};
use uncore_toolchain::prelude::*;

use crate::SdramChips;
use crate::model::{Contents, Reading};

struct Job {
    agent: usize,
    /// None for a reset.
    request: Option<MemoryRequest>,
    /// The word that a read wants.
    odd: bool,
}

struct Read {
    agent: usize,
    odd: bool,
    due: u64,
    expected: [Option<Reading>; 2],
}

pub struct MemoryBench {
    pub reset: Input<Bit>,
    offer: Input<Bit>,
    request: Input<MemoryRequest>,
    ready: Output<Bit>,
    replies: Output<Bit>,
    reply: Output<MemoryReply>,
    cleared: Output<Bit>,
    chips: Option<SdramChips>,
    words: u64,
    sweeps: bool,
    contents: Contents,
    jobs: VecDeque<Job>,
    reads: VecDeque<Read>,
    offering: bool,
    resetting: bool,
    /// When block RAM ends its sweep, and its latest flip.
    cleared_from: Option<u64>,
    ready_from: u64,
    /// The cycle in which the latest write reaches block RAM, and keeps reads out.
    lands: u64,
}

impl MemoryBench {
    pub fn new(wiring: &mut Wiring<LocalMemory>, words: u64, sweeps: bool) -> Self {
        let has_chips = !wiring.block().sdram.is_empty();
        Self {
            reset: wiring.input(|memory| &mut memory.reset),
            offer: wiring.input(|memory| &mut memory.request.valid),
            request: wiring.input(|memory| &mut memory.request.data),
            ready: wiring.output(|memory| &memory.request.ready),
            replies: wiring.output(|memory| &memory.reply_valid),
            reply: wiring.output(|memory| &memory.reply),
            cleared: wiring.output(|memory| &memory.cleared),
            chips: has_chips
                .then(|| SdramChips::new(wiring, |it| &it.sdram[0], |it| &mut it.sdram[0])),
            words,
            sweeps,
            contents: Contents::default(),
            jobs: VecDeque::new(),
            reads: VecDeque::new(),
            offering: false,
            resetting: false,
            cleared_from: None,
            ready_from: 0,
            lands: u64::MAX,
        }
    }

    fn accept(&mut self, job: Job, request: MemoryRequest, cycle: &mut Cycle) {
        let addresses = [0, 1].map(|word| (2 * request.beat.to_u64() + word) % self.words);
        if request.access == Access::Read {
            return self.reads.push_back(Read {
                agent: job.agent,
                odd: job.odd,
                due: cycle.sim.cycle() + if self.chips.is_some() { 12 } else { 3 },
                expected: addresses.map(|address| self.contents.read(address)),
            });
        }
        self.lands = cycle.sim.cycle() + 1;
        if request.access == Access::Flip {
            self.ready_from = cycle.sim.cycle() + 3;
            self.lands = self.ready_from;
        }
        for word in (0..2).filter(|&word| request.words.get_bit(word)) {
            let value = [request.even, request.odd][word].to_u64();
            match request.access {
                Access::Write => self.contents.write(addresses[word], value),
                _ => self.contents.flip(addresses[word], request.even.to_u64()),
            }
        }
        cycle.finish(job.agent, Value::OK);
    }

    /// Gives `ready`. Only block RAM's is known to the cycle.
    fn check_ready(&mut self, cycle: &mut Cycle) -> Result<bool, Mismatch> {
        let now = cycle.sim.cycle();
        let sweep = if self.sweeps { self.words / 2 + 1 } else { 0 };
        let cleared_from = *self.cleared_from.get_or_insert(now + sweep);
        let swept = now >= cleared_from;
        let offered = self.jobs.front().and_then(|job| job.request);
        let reads = self.offering && offered.is_some_and(|it| it.access != Access::Write);
        let waits = reads && (now == self.lands || (self.sweeps && now == cleared_from));
        let (cleared, ready) = (cycle.sim.get(self.cleared), cycle.sim.get(self.ready));
        let expected = match self.chips {
            Some(_) => (cleared && swept || ready, ready),
            None => (swept, swept && now >= self.ready_from && !waits),
        };
        if expected != (cleared, ready) {
            let [expected, actual] = [expected, (cleared, ready)].map(|pair| format!("{pair:?}"));
            return Err(Mismatch::new("`cleared` and `ready`", expected, actual));
        }
        Ok(ready)
    }

    fn check_reply(&mut self, cycle: &mut Cycle) -> Check {
        let read = self
            .reads
            .pop_front_if(|read| read.due == cycle.sim.cycle());
        if cycle.sim.get(self.replies) != read.is_some() {
            return Err(Mismatch::new(
                "`reply_valid`",
                read.is_some(),
                read.is_none(),
            ));
        }
        let Some(read) = read else {
            return Ok(());
        };
        let reply = cycle.sim.get(self.reply);
        let actual = [0, 1].map(|word| Reading {
            value: (!reply.failed.get_bit(word)).then(|| [reply.even, reply.odd][word].to_u64()),
            corrected: reply.corrected.get_bit(word),
        });
        let result = match actual[usize::from(read.odd)] {
            Reading { value: None, .. } => "failed".into(),
            Reading {
                value: Some(value),
                corrected,
            } => Value::from(vec![value, corrected.into()]),
        };
        cycle.finish(read.agent, result);
        let expected = [0, 1].map(|word| read.expected[word].unwrap_or(actual[word]));
        cycle.compare(|| "the beat read".to_owned(), expected, actual)
    }
}

impl Bench for MemoryBench {
    fn begin(&mut self, operation: &Operation, _cycle: &mut Cycle) -> Check {
        let number = |place: usize| operation.arguments.get(place).map(|&it| it as u64);
        let (address, first) = (number(0).unwrap_or(0), number(1).unwrap_or(u64::MAX));
        let access = match operation.verb {
            "read" => Some(Access::Read),
            "write" => Some(Access::Write),
            "flip" => Some(Access::Flip),
            _ => None,
        };
        let odd = address % 2 == 1;
        // A word that is not chosen gets other data, which must not be stored.
        let (words, values) = match (number(2), access) {
            (Some(second), _) => (3, [first, second]),
            (None, Some(Access::Write)) if odd => (2, [!first, first]),
            _ => (1 << u8::from(odd), [first, !first]),
        };
        let request = access.map(|access| MemoryRequest {
            access,
            beat: (address / 2).into(),
            words: Bits::from(words),
            even: values[0].into(),
            odd: values[1].into(),
        });
        let agent = operation.agent;
        self.jobs.push_back(Job {
            agent,
            request,
            odd,
        });
        Ok(())
    }

    fn drive(&mut self, cycle: &mut Cycle) {
        let request = self.jobs.front().map(|job| job.request);
        self.resetting = request == Some(None) && self.reads.is_empty();
        self.offering = request.flatten().is_some() && !cycle.stalls(0);
        cycle.sim.set(self.reset, self.resetting);
        cycle.sim.set(self.offer, self.offering);
        if let Some(request) = request.flatten() {
            cycle.sim.set(self.request, request);
        }
        if let Some(chips) = &self.chips {
            chips.drive(cycle.sim);
        }
    }

    fn observe(&mut self, cycle: &mut Cycle) -> Check {
        if let Some(chips) = &mut self.chips {
            chips.observe(cycle.sim)?;
        }
        self.check_reply(cycle)?;
        let ready = self.check_ready(cycle)?;
        let Some(job) = self
            .jobs
            .pop_front_if(|_| self.resetting || self.offering && ready)
        else {
            return Ok(());
        };
        if let Some(request) = job.request {
            self.accept(job, request, cycle);
            return Ok(());
        }
        (self.cleared_from, self.ready_from) = (None, 0);
        if self.sweeps {
            self.contents = Contents::default();
        }
        self.chips.iter_mut().for_each(SdramChips::power_up);
        cycle.finish(job.agent, Value::OK);
        Ok(())
    }

    fn waits_for(&self, _agent: usize) -> Option<String> {
        Some("the memory to be ready".to_owned())
    }
}
