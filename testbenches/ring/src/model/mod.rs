//! The reference model of one cluster. It shares no logic and no constants with the design.
//!
//! The monitor tells it of sessions and messages. It knows what each source has to send, and
//! so what every message, answer, response and delivered interrupt must be.

mod job;
mod line;
mod port;
mod registers;
mod sessions;

use std::collections::{BTreeMap, VecDeque};

use uncore_harness::{Check, Mismatch, Value};
use uncore_ring::Shape;

pub use self::job::{Job, Packet};
pub use self::line::Line;
pub use self::port::Shown;
use self::port::{Port, Task};
use self::registers::Registers;

const COPY_CYCLES: u64 = 4;

/// Something with messages to send. A switch has two, and so has the SAPIC.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Source {
    Port(usize),
    Link(usize),
    Outbound,
    Inbound,
}

#[derive(Clone, Copy, PartialEq)]
enum Inlet {
    Empty,
    Offered(Packet),
    /// The ring is done with it, but the link has not yet been told.
    Settled,
}

#[derive(Default)]
struct Session {
    owner: usize,
    opened: u64,
    /// The owner's sources that had work when it opened.
    candidates: Vec<Source>,
    source: Option<Source>,
    arrived: bool,
    /// The answer that has yet to be sent.
    answer: Option<Vec<u8>>,
}

#[derive(Default)]
struct Queue {
    packets: VecDeque<Packet>,
    line: Line<Source>,
}

pub struct Cluster {
    shape: Shape,
    number: usize,
    registers: Registers,
    ports: Vec<Port>,
    /// By switch.
    inlets: Vec<Inlet>,
    /// By processor.
    lines: Vec<Line<Source>>,
    outbound: Queue,
    inbound: Queue,
    /// The batch of each source that has been refused.
    batches: BTreeMap<Source, u8>,
    /// By element: the source whose turn it is, having been passed over once.
    owed: Vec<Option<Source>>,
    session: Session,
}

impl Cluster {
    pub fn new(shape: Shape, number: usize) -> Self {
        Self {
            shape,
            number,
            registers: Registers::new(shape),
            ports: (0..shape.nodes()).map(|_| Port::default()).collect(),
            inlets: vec![Inlet::Empty; shape.switches()],
            lines: vec![Line::default(); shape.cpus()],
            outbound: Queue::default(),
            inbound: Queue::default(),
            batches: BTreeMap::new(),
            owed: vec![None; shape.elements()],
            session: Session::default(),
        }
    }

    pub fn begin(&mut self, node: usize, job: Job, now: u64) {
        let mut task = Task {
            job,
            fates: Vec::new(),
            deadline: u64::MAX,
            refusals: 0,
            answered: false,
        };
        if let Job::Copy(address) = job {
            let oldest = self.registers.oldest_copy(node, address);
            (task.fates, task.deadline) = (vec![oldest.map(Some).ok_or(())], now + COPY_CYCLES);
        }
        self.ports[node].task = Some(task);
    }

    /// Checks a node's port: whether its request was `taken`, and its response's error and data.
    pub fn respond(
        &mut self,
        node: usize,
        taken: bool,
        response: Shown<(bool, u32)>,
        now: u64,
    ) -> Result<Option<Value>, Mismatch> {
        // A copy that overlaps a write to its register may show either value.
        if let Some(task) = &mut self.ports[node].task
            && let (Job::Copy(address), true) = (task.job, taken)
        {
            let newest = self.registers.copy(node, address);
            task.fates.push(newest.map(Some).ok_or(()));
        }
        self.ports[node].respond(taken, response, now)
    }

    /// Ends a node's operation.
    pub fn end(&mut self, node: usize) {
        self.ports[node].task = None;
    }

    /// How often a node's operation has been refused so far.
    pub fn refusals(&self, node: usize) -> u32 {
        (self.ports[node].task.as_ref()).map_or(0, |task| task.refusals)
    }

    pub fn copy(&self, node: usize, address: u16) -> Option<u32> {
        self.registers.copy(node, address)
    }

    /// Checks the interrupt that a node shows to its processor or its link.
    pub fn outlet(&mut self, node: usize, shown: Shown<Packet>, ready: bool, now: u64) -> Check {
        self.ports[node].show(shown, ready, now)
    }

    /// Follows what a link offers to a switch.
    pub fn inlet(&mut self, switch: usize, offered: Option<Packet>, ready: bool) -> Check {
        let (inlet, cluster) = (&mut self.inlets[switch], self.number);
        match (*inlet, offered, ready) {
            (Inlet::Settled, _, true) => *inlet = Inlet::Empty,
            (_, _, true) => return Err(Mismatch::new("its link's `ready`", false, true)),
            (Inlet::Empty, Some(packet), _) => {
                *inlet = Inlet::Offered(Packet { cluster, ..packet })
            }
            _ => {}
        }
        Ok(())
    }
}
