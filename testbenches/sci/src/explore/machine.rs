//! One line, its home (node 1) and some caching nodes, on a network that reorders at will.
//!
//! A step is one job of a node's controller.

use std::hash::BuildHasher;
use std::sync::Arc;

use rustc_hash::FxBuildHasher;
use uncore_coherence_bench::search::{Machine, Move, Renaming};
use uncore_coherence_bench::{Reached, renamings};
use uncore_sci::protocol::{CacheState, Decision, Event, Grant, MemoryState, Recall, Situation};
use uncore_toolchain::Result;

use super::Guard;
use super::rows::{COLUMNS, case};
use super::state::{Fault, HOME, Node, Packet, Quad, State, move_data};
use crate::rules::{PointerTable, decide};
use crate::sharing_list::{Entry, SharingList};

/// A node, and a new miss of one of its processors; with none, its own request goes a step on.
pub type Step = (u8, Option<Event>);

pub struct Line {
    nodes: u8,
    without: Option<&'static Guard>,
    pointers: PointerTable,
    renamings: Vec<Renaming>,
    rows: Arc<Reached<COLUMNS>>,
}

impl Line {
    pub fn new(
        nodes: usize,
        without: Option<&'static Guard>,
        rows: Arc<Reached<COLUMNS>>,
    ) -> Result<Self> {
        Ok(Self {
            nodes: nodes as u8,
            without,
            pointers: PointerTable::new(nodes)?,
            renamings: renamings(2..=nodes),
            rows,
        })
    }

    /// Takes a step, and returns where it happened, on what event, and what was decided.
    fn take(&self, state: &mut State, (origin, miss): Step) -> (u8, Situation, Decision) {
        let Node { want, packet, .. } = *state.node(origin);
        let free = want.is_none() && packet.is_none();
        let arriving = match (miss, packet) {
            (None, Some(packet)) => packet,
            _ => Packet {
                event: miss.or(want).unwrap_or_default(),
                ..Packet::default()
            },
        };
        let is_request = arriving.target != 0;
        let at = if is_request { arriving.target } else { origin };
        let entry = state.node(at).entry;
        let situation = Situation {
            event: arriving.event,
            cache: entry.state,
            memory: if at == HOME {
                state.memory
            } else {
                MemoryState::Home
            },
            at_home: at == HOME,
            may_ask: miss.is_none() || free,
        };
        let head = if at == HOME { state.head } else { 0 };
        let numbers = [
            origin,
            arriving.argument,
            entry.predecessor,
            entry.successor,
            head,
        ];
        let clues = self.pointers.clues(numbers);
        let has_row = self.rows.reach(case(situation, clues));
        let unguarded = self
            .without
            .and_then(|guard| (guard.removed)(situation, clues));
        let decision = unguarded.unwrap_or_else(|| decide(situation, clues));
        let [predecessor, successor, head, target, argument] =
            self.pointers.named(numbers, &decision);

        state.node(at).entry = Entry {
            state: decision.cache,
            predecessor,
            successor,
        };
        if at == HOME {
            (state.memory, state.head) = (decision.memory, head);
        }
        move_data(state, at, &decision, arriving.latest);
        let sends = decision.send != Event::Nothing;
        let packet = sends.then_some(Packet {
            event: decision.send,
            target: if is_request { 0 } else { target },
            argument,
            latest: decision.carries.then_some(state.node(at).store_is_latest),
        });
        if miss.is_none() || sends {
            let answered = !is_request && decision.grant != Grant::Nothing;
            // What follows a miss's first roll-out is a new miss in `Invalid`, which is searched
            // anyway. A miss that must roll out again is followed, since it may be starving.
            let rolls_out = decision.recall == Recall::Invalidate
                && !is_request
                && (miss.is_some() || entry.state == CacheState::Upgrading);
            let node = state.node(origin);
            (node.packet, node.want) = (packet, miss.or(want).filter(|_| !answered && !rolls_out));
        }
        if at != HOME && matches!(decision.cache, CacheState::Invalid | CacheState::Dropped) {
            state.node(at).store_is_latest = false;
        }
        // While memory is valid, assume the worst: that a processor of the home has read it.
        if state.memory != MemoryState::Gone && state.node(HOME).quad == Quad::Empty {
            state.node(HOME).quad = Quad::Shared;
        }
        if !unguarded.map_or(has_row, |decision| decision.legal) {
            state.fault = Some(Fault::Illegal);
        } else if (sends && target == 0) || (is_request && !(sends && target == origin)) {
            state.fault = Some(Fault::Astray);
        }
        (at, situation, decision)
    }
}

impl Machine for Line {
    type State = State;
    type Step = Step;

    fn initial(&self) -> State {
        let mut state = State::default();
        state.node(HOME).store_is_latest = true;
        state
    }

    fn moves(&self, state: &State, moves: &mut Vec<Move<State, Step>>) {
        let waiting = self.waiting(state);
        for node in 1..=self.nodes {
            let own = (waiting >> node & 1 == 1).then_some(None);
            for miss in own
                .into_iter()
                .chain([Event::Read, Event::Write, Event::Evict].map(Some))
            {
                let (mut next, step) = (state.clone(), (node, miss));
                let (_, situation, decision) = self.take(&mut next, step);
                // Nothing can change a refused joiner's entry, so it may as well ask again at once.
                if (situation.event, decision.send) == (Event::Attach, Event::Retry) {
                    self.take(&mut next, step);
                }
                if next != *state {
                    let actor = miss.is_none().then_some(node);
                    moves.push(Move { step, next, actor });
                }
            }
        }
    }

    fn fault(&self, state: &State) -> Option<String> {
        let nodes = &state.nodes[..usize::from(self.nodes)];
        let copies = nodes.iter().filter(|node| node.quad != Quad::Empty).count();
        let fault = match state.fault {
            Some(Fault::Illegal) => "an event came in a state that has no row for it",
            Some(Fault::Stale) => "a processor was given stale data",
            Some(Fault::Astray) => "a packet was sent to nobody, or a request had no response",
            None if copies > 1 && nodes.iter().any(|node| node.quad == Quad::Modified) => {
                "a processor writes the line while another node has a copy"
            }
            None if self.waiting(state) != 0 => return None,
            None if (nodes[1..].iter()).any(|node| {
                node.quad != Quad::Empty && node.entry.state == CacheState::Invalid
            }) =>
            {
                "at rest, a processor has a copy that no directory records"
            }
            None => {
                let list = SharingList {
                    memory: state.memory,
                    head: state.head,
                    entries: nodes.iter().map(|node| node.entry).collect(),
                };
                let [what, expected, actual] = list.flaw(HOME)?;
                return Some(format!("at rest, {what} is {actual}, not {expected}"));
            }
        };
        Some(fault.to_owned())
    }

    fn waiting(&self, state: &State) -> u32 {
        let busy = (1..).zip(&state.nodes);
        let busy = busy.filter(|(_, node)| node.want.is_some() || node.packet.is_some());
        busy.map(|(number, _)| 1 << number).sum()
    }

    fn representative(&self, state: State) -> (State, Renaming) {
        let all = self
            .renamings
            .iter()
            .map(|names| (state.renamed(names), *names));
        let least = all.min_by_key(|(state, _)| FxBuildHasher.hash_one(state));
        least.expect("there is always one numbering")
    }

    fn describe(&self, state: &State, step: Step) -> String {
        let mut next = state.clone();
        let (at, situation, decision) = self.take(&mut next, step);
        let mut text = format!("node {at}: {:?}", situation.event);
        if at != step.0 {
            text += &format!(" from node {}", step.0);
        }
        text += &format!(" in {:?}", situation.cache);
        if decision.cache != situation.cache {
            text += &format!(" -> {:?}", decision.cache);
        }
        if (next.memory, next.head) != (state.memory, state.head) {
            text += &format!(", memory {:?} with head {}", next.memory, next.head);
        }
        if decision.grant != Grant::Nothing {
            text += &format!(", grants {:?}", decision.grant);
        }
        match next
            .node(step.0)
            .packet
            .filter(|_| decision.send != Event::Nothing)
        {
            Some(Packet {
                event, target: 0, ..
            }) => format!("{text}, answers {event:?}"),
            Some(Packet { event, target, .. }) => {
                format!("{text}, sends {event:?} to node {target}")
            }
            None => text,
        }
    }
}
