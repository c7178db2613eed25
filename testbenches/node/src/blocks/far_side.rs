//! Plays the network interface and the rest of a machine, for one unit that sends requests.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;
use uncore_harness::Cycle;
use uncore_node::{Cargo, Head, Kind, Recall, Reply, Verdict};
use uncore_toolchain::{Input, Sim};

use super::STAGE;
use super::streams::{Sink, Source};

/// The cycles that a response takes from each node, so that near ones overtake far ones.
const DISTANCES: [u64; 2] = [3, 170];
/// How long requests are held after the last response, before they are given up.
const HOLD: u64 = 100;

/// Every PE's words, and the bits that are flipped in them.
#[derive(Default)]
pub struct Words {
    words: FxHashMap<(u64, u64), (u64, u128)>,
}

impl Words {
    pub fn write(&mut self, pe: u64, address: u64, value: u64) {
        self.words.insert((pe, address), (value, 0));
    }

    pub fn flip(&mut self, pe: u64, address: u64, bit: u64) {
        self.words.entry((pe, address)).or_default().1 ^= 1 << bit;
    }

    /// The word, and the most wrong bits in either of its halves.
    pub fn read(&self, pe: u64, address: u64) -> (u64, u32) {
        let (value, flips) = self.words.get(&(pe, address)).copied().unwrap_or_default();
        (value, crate::model::Content { value, flips }.damage())
    }
}

pub struct FarSide {
    requests: Sink<Head>,
    cargo: Sink<Cargo>,
    verdict: Input<Verdict>,
    replies: Source<Reply>,
    recall: Input<Recall>,
    pub words: Words,
    counters: FxHashMap<(u64, u64), u32>,
    /// The request in hand, and its words so far.
    arriving: Option<(Head, Vec<Cargo>)>,
    judged: Verdict,
    /// Each node's responses, and the cycles from which they may come.
    responses: [VecDeque<(u64, Vec<Reply>)>; 2],
    replying: VecDeque<Reply>,
    /// The next request is to be destroyed.
    pub spoils: bool,
    holds_until: Option<u64>,
}

impl FarSide {
    pub fn new(
        requests: Sink<Head>,
        cargo: Sink<Cargo>,
        verdict: Input<Verdict>,
        replies: Source<Reply>,
        recall: Input<Recall>,
    ) -> Self {
        Self {
            requests,
            cargo,
            verdict,
            replies,
            recall,
            words: Words::default(),
            counters: FxHashMap::default(),
            arriving: None,
            judged: Verdict::default(),
            responses: Default::default(),
            replying: VecDeque::new(),
            spoils: false,
            holds_until: None,
        }
    }

    fn is_empty(&self) -> bool {
        self.arriving.is_none()
            && !self.requests.seen
            && self.replies.offer.is_none()
            && self.replying.is_empty()
            && self.responses.iter().all(VecDeque::is_empty)
    }

    pub fn is_quiet(&self) -> bool {
        self.is_empty() && self.holds_until.is_none()
    }

    /// Uses the stall sites 100 and 101.
    pub fn drive(&mut self, cycle: &mut Cycle) {
        let (now, stalls) = (cycle.sim.cycle(), [100, 101].map(|site| cycle.stalls(site)));
        self.requests
            .drive(cycle.sim, stalls[0] || self.arriving.is_some());
        self.cargo
            .drive(cycle.sim, stalls[1] || self.arriving.is_none());
        cycle
            .sim
            .set(self.verdict, std::mem::take(&mut self.judged));
        self.replies.drive(cycle.sim);
        if !self.is_empty() {
            self.holds_until = self.holds_until.map(|_| now + HOLD);
        }
        let hold = self.holds_until.is_some();
        let give_up = self.holds_until.take_if(|until| *until <= now).is_some();
        cycle.sim.set(self.recall, Recall { hold, give_up });
    }

    pub fn observe(&mut self, sim: &mut Sim) {
        if self.replies.observe(sim).is_none() && self.replies.offer.is_none() {
            for responses in &mut self.responses {
                if self.replying.is_empty()
                    && responses
                        .front()
                        .is_some_and(|(due, _)| *due <= sim.cycle())
                {
                    self.replying.extend(
                        responses
                            .pop_front()
                            .into_iter()
                            .flat_map(|(_, replies)| replies),
                    );
                }
            }
            self.replies.offer = self.replying.pop_front();
        }
        if let (Some(cargo), Some((_, words))) = (self.cargo.observe(sim), &mut self.arriving) {
            words.push(cargo);
        }
        if let Some(head) = self.requests.observe(sim) {
            let accepted = 2 * head.node.index() < STAGE.pes;
            self.judged = Verdict {
                accepted,
                refused: !accepted,
                ticket: head.ticket,
            };
            self.arriving = Some((head, Vec::new()));
        }
        let whole = self
            .arriving
            .take_if(|(head, words)| words.len() == head.words.index());
        if let Some((head, words)) = whole.filter(|(head, _)| 2 * head.node.index() < STAGE.pes) {
            if std::mem::take(&mut self.spoils) {
                self.holds_until = Some(sim.cycle() + HOLD);
            } else {
                let (replies, node) = (self.serve(head, &words), head.node.index());
                self.responses[node].push_back((sim.cycle() + DISTANCES[node], replies));
            }
        }
    }

    fn serve(&mut self, head: Head, cargo: &[Cargo]) -> Vec<Reply> {
        let (node, first) = (head.node.to_u64(), head.address.to_u64());
        let pe = 2 * node + u64::from(head.pe);
        let address = |k: u64| {
            if head.wraps {
                first / 4 * 4 + (first + k) % 4
            } else {
                first + k
            }
        };
        let mut failed = cargo.iter().any(|cargo| cargo.poisoned);
        let counter = self.counters.entry((node, first % 2)).or_default();
        let words: Vec<u64> = match head.kind {
            Kind::Increment => vec![std::mem::replace(counter, counter.wrapping_add(1)).into()],
            Kind::SetCounter => {
                *counter = cargo[0].word.to_u64() as u32;
                vec![0]
            }
            Kind::Write | Kind::Message => vec![0],
            Kind::Read | Kind::Prefetch | Kind::Swap => {
                let read = (0..=head.extra.to_u64()).map(|k| self.words.read(pe, address(k)));
                read.inspect(|(_, damage)| failed |= *damage > 1)
                    .map(|(word, _)| word)
                    .collect()
            }
        };
        if head.kind == Kind::Swap || (head.kind == Kind::Write && !failed) {
            (0..)
                .zip(cargo)
                .for_each(|(k, cargo)| self.words.write(pe, address(k), cargo.word.to_u64()));
        }
        // A message comes back once, and is taken when it shows its ticket.
        let returned = head.kind == Kind::Message && head.ticket == 0;
        let ticket = match head.kind {
            Kind::Message => (2 * u64::from(returned)).into(),
            _ => head.ticket,
        };
        let reply = |(k, &word): (usize, &u64)| Reply {
            kind: head.kind,
            ticket,
            failed,
            last: k + 1 == words.len(),
            word: word.into(),
        };
        words.iter().enumerate().map(reply).collect()
    }
}
