//! The peers and the host at PE 0's memory and message queue. Each port has its own line.

use std::collections::{BTreeMap, VecDeque};

use uncore_harness::{Check, Mismatch, Value};
use uncore_node::{Action, Fetched, Letter, MemoryOp, Reader, Ticket};
use uncore_toolchain::{Output, Sim};

use crate::blocks::streams::{Source, expect};
use crate::job::Job;

/// The cycles from a write's grant until the PE's copies are gone. The nearest real writer takes
/// longer to be heard from.
const SETTLING: usize = 3;

pub type Finished = Option<(usize, Job, Value)>;

/// A port to memory. Its first job has had `progress` words taken, and then cycles to settle.
#[derive(Clone)]
pub struct Client {
    pub port: Source<MemoryOp>,
    pub fetched: Output<Fetched>,
    pub reader: Reader,
    pub line: VecDeque<(usize, Job)>,
    pub progress: usize,
}

impl Client {
    pub fn observe(&mut self, sim: &mut Sim) -> Finished {
        let (_, job) = self.line.front()?;
        let (action, words) = match (job.verb, &job.arguments[2..]) {
            ("read", _) => (Action::Read, &[0][..]),
            ("flip", bit) => (Action::Flip, bit),
            (_, words) => (Action::Write, words),
        };
        if self.port.observe(sim).is_some() || self.progress >= words.len() {
            self.progress += 1;
        }
        self.port.offer = words.get(self.progress).map(|&word| MemoryOp {
            action,
            reader: self.reader,
            address: (job.arguments[1] + self.progress as u64).into(),
            word: word.into(),
        });
        let fetched = sim.get(self.fetched);
        let arrives = match self.reader {
            Reader::Network => fetched.network,
            Reader::BltData => fetched.blt_data,
            _ => fetched.blt_index,
        };
        let result = match action {
            Action::Read if arrives && fetched.failed => Value::ERROR,
            Action::Read if arrives => fetched.word.to_u64().into(),
            Action::Write | Action::Flip if self.progress == words.len() + SETTLING => Value::OK,
            _ => return None,
        };
        self.progress = 0;
        let (agent, job) = self.line.pop_front()?;
        Some((agent, job, result))
    }
}

#[derive(Clone)]
pub struct Senders {
    pub port: Source<Letter>,
    pub ticket: Output<Ticket>,
    pub line: VecDeque<(usize, Job)>,
    pub taken: usize,
    pub tickets: BTreeMap<usize, Ticket>,
    /// The senders that were sent back, in the batches in which they must get in. Absent while
    /// the queue may have forgotten some, as it does after a loss.
    pub batches: Option<VecDeque<Vec<usize>>>,
    pub returned: u128,
}

impl Senders {
    /// A message that is sent back goes to the end of the line, with its ticket.
    pub fn observe(&mut self, sim: &mut Sim, after_a_loss: bool) -> Result<Finished, Mismatch> {
        let Some(&(agent, ref job)) = self.line.front() else {
            self.batches.get_or_insert_default();
            return Ok(None);
        };
        self.batches.take_if(|_| after_a_loss);
        self.taken += usize::from(self.port.observe(sim).is_some());
        let ticket = self.tickets.entry(agent).or_default();
        self.port.offer = job.arguments.get(1 + self.taken).map(|&word| Letter {
            ticket: *ticket,
            index: (self.taken as u64).into(),
            word: word.into(),
        });
        if self.port.offer.is_some() {
            return Ok(None);
        }
        (*ticket, self.taken) = (sim.get(self.ticket), 0);
        let is_in = *ticket == 0;
        self.keep_order(agent, is_in)?;
        if !is_in {
            self.returned += 1;
            self.line.rotate_left(1);
            return Ok(None);
        }
        Ok((self.line.pop_front()).map(|(agent, job)| (agent, job, Value::OK)))
    }

    fn keep_order(&mut self, sender: usize, is_in: bool) -> Check {
        let Some(batches) = &mut self.batches else {
            return Ok(());
        };
        if is_in && let Some(first) = batches.front_mut() {
            expect(
                "whether it was the sender's turn",
                true,
                first.contains(&sender),
            )?;
            first.retain(|&other| other != sender);
            batches.retain(|batch| !batch.is_empty());
        } else if !is_in && !batches.iter().flatten().any(|&other| other == sender) {
            match batches.get_mut(1) {
                Some(second) => second.push(sender),
                None => batches.push_back(vec![sender]),
            }
        }
        Ok(())
    }

    /// The register may differ by the message in hand.
    pub fn check_returned(&self, result: &Value) -> Check {
        let slack = u128::from(!self.line.is_empty());
        match result {
            Value::Number(count) if count.abs_diff(self.returned) <= slack => Ok(()),
            _ => expect(
                "the messages sent back",
                &Value::Number(self.returned),
                result,
            ),
        }
    }
}
