//! What the interface must do with each packet, as queues of what its ports will show.

use std::collections::{BTreeMap, VecDeque};

use uncore_harness::Random;
use uncore_node::{
    Action, Cargo, Head, Identity, Kind, Letter, MemoryOp, Reader, Reply, Ticket, UNITS, Verdict,
};
use uncore_t3d::{Axis, Machine, RoutingTag, TableEntry};
use uncore_toolchain::prelude::Packed;

use super::packets::{Packet, addresses, yields};
use crate::model::NodeBox;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Step {
    Memory(MemoryOp),
    Letter(Letter),
}

/// A packet that is to leave.
#[derive(Clone, Debug, PartialEq)]
pub struct Outgoing {
    pub tag: RoutingTag,
    pub flits: Vec<u16>,
}

/// An error message: its head unless that was cut short, its PE, and whether it was spoiled.
pub type Loss = (Option<Head>, bool, bool);

#[derive(Clone, Default)]
pub struct InterfaceModel {
    size: [u64; 3],
    /// The nodes that requests may name, and those that responses may.
    reach: [u64; 2],
    pub identity: Identity,
    pub partition: Option<NodeBox>,
    table: BTreeMap<u64, TableEntry>,
    counters: [u32; 2],
    pub verdicts: VecDeque<(usize, Verdict)>,
    /// For each class, with the number of steps that must have been taken before it starts.
    pub outgoing: [VecDeque<(Outgoing, usize)>; 2],
    /// With the PE that each is for.
    pub steps: VecDeque<(usize, Step)>,
    all_steps: usize,
    pub replies: VecDeque<(usize, Reply)>,
    pub losses: [VecDeque<Loss>; 2],
    pub refused_responses: usize,
}

/// What the bench's memories hold: every word differs, and some cannot be corrected.
pub fn stored(pe: usize, address: u64) -> Cargo {
    let mut random = Random::new(2 * address + pe as u64);
    Cargo {
        word: random.bits(64).into(),
        poisoned: random.chance(5),
    }
}

/// What the bench's message queues answer.
pub fn answer(pe: usize, ticket: Ticket) -> Ticket {
    ticket + 5 * (pe as u64 + 1)
}

impl InterfaceModel {
    pub fn new(machine: &Machine) -> Self {
        let grid = machine.grid();
        Self {
            size: Axis::ALL.map(|axis| grid.size(axis) as u64),
            reach: [grid.nodes(), machine.destinations().len()].map(|nodes| nodes as u64),
            ..Self::default()
        }
    }

    pub fn load(&mut self, node: u64, entry: TableEntry) {
        self.table.insert(node, entry);
    }

    pub fn steps_taken(&self) -> usize {
        self.all_steps - self.steps.len()
    }

    /// Whether something that the interface has taken has yet to come out.
    pub fn is_busy(&self) -> bool {
        !(self.steps.is_empty()
            && self.replies.is_empty()
            && self.outgoing.iter().all(VecDeque::is_empty)
            && self.losses.iter().all(VecDeque::is_empty))
    }

    /// Returns whether the packet leaves.
    fn send(&mut self, class: usize, packet: &Packet, after: usize) -> bool {
        let node = packet.head.node.to_u64();
        let entry = self.table.get(&node).filter(|entry| {
            entry.valid && entry.is_sound() && self.identity.present && node < self.reach[class]
        });
        let outgoing = entry.map(|entry| Outgoing {
            tag: entry.tag,
            flits: packet.flits(class),
        });
        self.outgoing[class].extend(outgoing.map(|outgoing| (outgoing, after)));
        entry.is_some()
    }

    pub fn request(&mut self, unit: usize, mut packet: Packet) {
        let head = &mut packet.head;
        let mut node = Some(head.node.index());
        if std::mem::take(&mut head.is_virtual) {
            node = (self.partition).and_then(|it| it.node(head.node.to_u64(), self.size));
        }
        (head.node, head.source) = ((node.unwrap_or(0) as u64).into(), self.identity.node);
        let accepted = node.is_some() && self.send(0, &packet, 0);
        let verdict = Verdict {
            accepted,
            refused: !accepted,
            ticket: packet.head.ticket,
        };
        self.verdicts.push_back((unit, verdict));
    }

    /// A packet has come in `flits` flits. It is `spoiled` if they or their number are wrong.
    pub fn arrive(&mut self, class: usize, packet: &Packet, spoiled: bool, flits: usize) {
        let mut head = packet.head;
        if spoiled || !self.identity.present || head.node != self.identity.node {
            let mut bits = [0];
            head.pack(&mut bits, 0);
            let kept = Head::unpack(&[bits[0] & u64::MAX >> (32 * class)], 0);
            let is_whole = flits >= uncore_node::HEAD_FLITS[class];
            return self.losses[class].push_back((is_whole.then_some(kept), head.pe, spoiled));
        }
        head.failed |= packet.is_poisoned();
        if class == 0 {
            return self.serve(head, &packet.words);
        }
        // A response for a unit that does not exist is dropped.
        for k in (0..=head.extra.index()).filter(|_| head.unit.index() < UNITS) {
            let reply = Reply {
                kind: head.kind,
                ticket: head.ticket,
                failed: head.failed,
                last: k == head.extra.index(),
                word: packet.words.get(k).copied().unwrap_or_default().word,
            };
            self.replies.push_back((head.unit.index(), reply));
        }
    }

    fn serve(&mut self, head: Head, cargo: &[Cargo]) {
        let (pe, mut words) = (usize::from(head.pe), Vec::new());
        for (k, address) in addresses(head).enumerate() {
            let word = cargo.get(k).copied().unwrap_or_default().word;
            let counter = &mut self.counters[address as usize % 2];
            let access = |action| {
                Some(Step::Memory(MemoryOp {
                    action,
                    reader: Reader::Network,
                    address: address.into(),
                    word,
                }))
            };
            let step = match head.kind {
                Kind::Write => access(Action::Write).filter(|_| !head.failed),
                Kind::Message => Some(Step::Letter(Letter {
                    ticket: head.ticket,
                    index: (k as u64).into(),
                    word,
                })),
                Kind::SetCounter => {
                    *counter = word.to_u64() as u32;
                    None
                }
                Kind::Increment => {
                    let old = std::mem::replace(counter, counter.wrapping_add(1));
                    words.push(Cargo {
                        word: u64::from(old).into(),
                        poisoned: false,
                    });
                    None
                }
                kind => {
                    words.push(stored(pe, address));
                    access([Action::Read, Action::Swap][usize::from(kind == Kind::Swap && k == 0)])
                }
            };
            self.all_steps += usize::from(step.is_some());
            self.steps.extend(step.map(|step| (pe, step)));
        }
        let response = Head {
            node: head.source,
            pe: head.unit == 1,
            unit: head.unit,
            kind: head.kind,
            ticket: match head.kind {
                Kind::Message => answer(pe, head.ticket),
                _ => head.ticket,
            },
            extra: (words.len().saturating_sub(1) as u64).into(),
            words: (words.len() as u64).into(),
            failed: head.failed,
            ..Head::default()
        };
        let after = if yields(head.kind) { 0 } else { self.all_steps };
        let leaves = self.send(
            1,
            &Packet {
                head: response,
                words,
            },
            after,
        );
        self.refused_responses += usize::from(!leaves);
    }
}
