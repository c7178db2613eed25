//! What each session must carry, and what comes of it.

use uncore_harness::{Check, Mismatch};

use super::job::{DATA, ERROR, RETRY};
use super::port::Fate;
use super::registers::Count;
use super::{Cluster, Inlet, Job, Packet, Session, Source};

const QUEUE_DEPTH: usize = 2;
/// The targets of N + 14 and N + 11 cycles, less the 2 that a grant takes on an idle ring.
const READ_CYCLES: u64 = 12;
const WRITE_CYCLES: u64 = 9;

enum Verdict {
    Accept,
    Refuse(u8),
    Reject,
    Absent,
}

impl From<Result<(), u8>> for Verdict {
    fn from(admitted: Result<(), u8>) -> Self {
        admitted.map_or_else(Self::Refuse, |()| Self::Accept)
    }
}

impl Cluster {
    pub fn opened(&mut self, owner: usize, now: u64) -> Check {
        let sources = match owner.checked_sub(self.shape.cpus()) {
            None => vec![Source::Port(owner)],
            Some(_) if owner == self.shape.nodes() => vec![Source::Outbound, Source::Inbound],
            Some(switch) => vec![Source::Port(owner), Source::Link(switch)],
        };
        let has_work = |source: &Source| self.work(*source).is_some();
        self.session = Session {
            owner,
            opened: now,
            candidates: sources.into_iter().filter(has_work).collect(),
            ..Session::default()
        };
        if self.session.candidates.is_empty() {
            let what = format!("element {owner}, with nothing to send");
            return Err(Mismatch::new(what, "no session", "one"));
        }
        Ok(())
    }

    pub fn sent(&mut self, bytes: &[u8]) -> Check {
        if self.session.source.is_some() {
            let expected = self.session.answer.take().unwrap_or_default();
            return same_message("the answer", &expected, bytes);
        }
        let source = self.identify(bytes)?;
        if let Some((Job::Write(address, value), _)) = self.work(source) {
            self.registers.write(address, value);
        }
        Ok(())
    }

    pub fn arrived(&mut self, now: u64) {
        let first = !std::mem::replace(&mut self.session.arrived, true);
        let Some(source) = self.session.source.filter(|_| first) else {
            return;
        };
        let lap = self.session.opened + self.shape.elements() as u64;
        match self.work(source) {
            Some((Job::Read(address), _)) => {
                let value = self.registers.read(address, self.sapic_status());
                let data = value.map(|value| [&[DATA][..], &value.to_be_bytes()].concat());
                self.session.answer = Some(data.unwrap_or(vec![ERROR]));
                self.settle(source, value.map(Some).ok_or(()), lap + READ_CYCLES);
            }
            Some((Job::Interrupt(packet), to)) => self.knock(source, packet, to, now),
            _ => self.settle(source, Ok(None), lap + WRITE_CYCLES),
        }
    }

    /// Ends a session, and says whether a register was written in it.
    pub fn closed(&mut self, expired: bool, now: u64) -> Result<bool, Mismatch> {
        let silent = self.session.source.is_none();
        if silent != expired {
            return Err(Mismatch::new(
                "whether the session expired",
                silent,
                expired,
            ));
        }
        if silent {
            let source = self.identify(&[])?;
            self.registers.count(Count::ExpiredSessions);
            self.settle(source, Err(()), now + 1);
        }
        same_message(
            "the answer",
            &self.session.answer.take().unwrap_or_default(),
            &[],
        )?;
        Ok(self.registers.settle())
    }

    /// Finds the source of the session's first message. Two that both wait must alternate.
    fn identify(&mut self, bytes: &[u8]) -> Result<Source, Mismatch> {
        let (owner, candidates) = (self.session.owner, &self.session.candidates);
        let message = |source: Source| {
            let (job, to) = self.work(source).expect("a candidate has work");
            job.message(to, self.batches.get(&source).copied())
        };
        let matching = candidates.iter().find(|&&source| message(source) == bytes);
        let source = (self.owed[owner].or(matching.copied())).unwrap_or(candidates[0]);
        same_message(
            &format!("the message of element {owner}"),
            &message(source),
            bytes,
        )?;
        self.owed[owner] = candidates.iter().copied().find(|&other| other != source);
        self.session.source = Some(source);
        Ok(source)
    }

    /// What a source has to send, and to which element.
    fn work(&self, source: Source) -> Option<(Job, usize)> {
        let register_block = self.shape.nodes();
        let (packet, to) = match source {
            Source::Port(node) => match self.ports[node].waiting()? {
                Job::Interrupt(packet) if packet.cluster == self.number => (packet, packet.node),
                job => return Some((job, register_block)),
            },
            Source::Link(switch) => match self.inlets[switch] {
                Inlet::Offered(packet) => (packet, register_block),
                Inlet::Empty | Inlet::Settled => return None,
            },
            Source::Outbound => {
                let packet = *self.outbound.packets.front()?;
                (packet, self.shape.cpus() + self.switch_to(packet.cluster)?)
            }
            Source::Inbound => {
                (self.inbound.packets.front()).map(|packet| (*packet, packet.node))?
            }
        };
        Some((Job::Interrupt(packet), to))
    }

    /// The switch whose link leads to `cluster`.
    pub fn switch_to(&self, cluster: usize) -> Option<usize> {
        let others = (0..).filter(|&other| other != self.number);
        others
            .take(self.shape.switches())
            .position(|other| other == cluster)
    }

    fn knock(&mut self, source: Source, packet: Packet, to: usize, now: u64) {
        let verdict = if to < self.shape.nodes() {
            self.offer_to_node(source, packet, to, now)
        } else if to == self.shape.nodes() {
            self.offer_to_sapic(source, packet)
        } else {
            Verdict::Absent
        };
        let deadline = now + self.shape.elements() as u64 + 6;
        match verdict {
            Verdict::Accept => self.settle(source, Ok(None), deadline),
            Verdict::Absent => self.settle(source, Err(()), deadline),
            Verdict::Reject => {
                self.session.answer = Some(vec![ERROR]);
                self.settle(source, Err(()), deadline);
            }
            Verdict::Refuse(batch) => {
                self.session.answer = Some(vec![RETRY + batch]);
                self.batches.entry(source).or_insert(batch);
                if let Source::Port(node) = source
                    && let Some(task) = &mut self.ports[node].task
                {
                    task.refusals += 1;
                }
            }
        }
    }

    fn offer_to_node(&mut self, source: Source, packet: Packet, node: usize, now: u64) -> Verdict {
        let room = self.ports[node].held.is_none();
        let verdict = match self.lines.get_mut(node) {
            Some(line) => line.knock(source, room).into(),
            None if source != Source::Outbound => Verdict::Reject,
            None if room => Verdict::Accept,
            None => Verdict::Refuse(0),
        };
        if matches!(verdict, Verdict::Accept) {
            self.ports[node].held = Some((packet, now));
        }
        verdict
    }

    fn offer_to_sapic(&mut self, source: Source, packet: Packet) -> Verdict {
        let is_here = packet.cluster == self.number;
        if packet.node >= self.shape.cpus()
            || !(is_here || self.switch_to(packet.cluster).is_some())
        {
            self.registers.count(Count::RejectedInterrupts);
            return Verdict::Reject;
        }
        let queue = if is_here {
            &mut self.inbound
        } else {
            &mut self.outbound
        };
        let admitted = queue.line.knock(source, queue.packets.len() < QUEUE_DEPTH);
        if admitted.is_ok() {
            queue.packets.push_back(packet);
        }
        admitted.into()
    }

    fn settle(&mut self, source: Source, fate: Fate, deadline: u64) {
        self.batches.remove(&source);
        match source {
            Source::Port(node) => {
                let task = self.ports[node].task.as_mut().expect("it had work");
                (task.fates, task.deadline) = (vec![fate], deadline);
            }
            Source::Link(switch) => self.inlets[switch] = Inlet::Settled,
            Source::Outbound => drop(self.outbound.packets.pop_front()),
            Source::Inbound => drop(self.inbound.packets.pop_front()),
        }
    }

    fn sapic_status(&self) -> u32 {
        let [outbound, inbound] = [&self.outbound, &self.inbound].map(|queue| {
            let held = queue.packets.len();
            u32::from(held > 0) + 2 * u32::from(held == QUEUE_DEPTH)
        });
        outbound + 4 * inbound
    }
}

fn same_message(what: &str, expected: &[u8], actual: &[u8]) -> Check {
    if expected == actual {
        return Ok(());
    }
    let show = |bytes| format!("the bytes {bytes:02X?}");
    Err(Mismatch::new(what, show(expected), show(actual)))
}
