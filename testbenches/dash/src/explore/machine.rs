//! One line, its home (cluster 0) and some remote clusters, on meshes that reorder at will.

use std::hash::BuildHasher;
use std::sync::Arc;

use rustc_hash::FxBuildHasher;
use uncore_coherence_bench::search::{Machine, Move, Renaming};
use uncore_coherence_bench::{Reached, renamings};
use uncore_dash::protocol::{CopyState, Decision, Event, Situation};

use super::guards::Guard;
use super::state::{Fault, HOME, Node, Packet, Quad, State, members};
use super::step::{Cause, Job};
use super::table::{COLUMNS, case, decide, spell};
use crate::record::Record;

#[derive(Clone, Copy)]
pub enum Step {
    /// The requester, what happens, and whether other lines have left the home room to send.
    Job(u8, Cause, bool),
    /// The home calls the cluster that has waited longest.
    Call(u8),
}

pub struct Line {
    nodes: usize,
    without: Option<&'static Guard>,
    renamings: Vec<Renaming>,
    reached: Arc<Reached<COLUMNS>>,
}

impl Line {
    pub fn new(
        nodes: usize,
        without: Option<&'static Guard>,
        reached: Arc<Reached<COLUMNS>>,
    ) -> Self {
        Self {
            nodes,
            without,
            renamings: renamings(1..=nodes - 1),
            reached,
        }
    }

    /// Takes a step, and for a job tells where it happened and what was decided.
    fn take(&self, state: &mut State, step: Step) -> Option<(u8, Situation, Decision)> {
        match step {
            Step::Call(target) => {
                for node in &mut state.nodes {
                    node.place = node.place.saturating_sub(1);
                }
                state.favoured = Some(target);
                state.node(target).packet = Packet {
                    event: Event::Call,
                    target,
                    ..Packet::default()
                };
                None
            }
            Step::Job(requester, cause, room) => {
                let job = Job::begin(state, requester, cause);
                let now = job.situation(state, room);
                let unguarded = self.without.and_then(|guard| (guard.removed)(now));
                let decision = unguarded.unwrap_or_else(|| decide(now));
                job.finish(state, now, decision);
                if !self.reached.reach(case(now)) {
                    state.fault = Some(Fault::Illegal);
                }
                Some((job.packet.target, now, decision))
            }
        }
    }
}

/// A remote cluster with no copy may as well try again at once, since whatever reaches it in the
/// meantime has the same effect just before its refusal.
fn retry_after(step: Step, state: &State) -> Option<Step> {
    let (Step::Call(requester) | Step::Job(requester, ..)) = step;
    let node = &state.nodes[usize::from(requester)];
    (requester != HOME && node.retries() && node.copy == CopyState::Invalid).then_some(Step::Job(
        requester,
        Cause::Retry,
        true,
    ))
}

/// All that can happen next to a cluster's request.
fn causes(node: &Node) -> Vec<Cause> {
    let misses = [Event::Read, Event::Write, Event::Evict].map(Cause::Miss);
    let has_copy = node.copy != CopyState::Invalid;
    let possible = [
        (has_copy, Cause::Rival(Event::Read)),
        (has_copy, Cause::Rival(Event::Write)),
        (node.retries(), Cause::Retry),
        (node.packet.event != Event::Nothing, Cause::Packet),
        (node.notice.event != Event::Nothing, Cause::Notice),
        (node.acks > 0, Cause::Ack),
    ];
    let possible = possible
        .into_iter()
        .filter_map(|(can, cause)| can.then_some(cause));
    let invalidations = members(node.invalidations).map(Cause::Invalidation);
    misses
        .into_iter()
        .chain(possible)
        .chain(invalidations)
        .collect()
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
        let mut add = |step, actor| {
            let mut next = state.clone();
            let job = self.take(&mut next, step);
            if let Some(retry) = retry_after(step, &next) {
                self.take(&mut next, retry);
            }
            if next != *state {
                moves.push(Move { step, next, actor });
            }
            job.map(|(.., decision)| decision)
        };
        for (number, node) in (0..).zip(&state.nodes[..self.nodes]) {
            if node.place == 1 && state.favoured.is_none() {
                add(Step::Call(number), Some(number));
            }
            for cause in causes(node) {
                let actor = (!matches!(cause, Cause::Miss(_) | Cause::Rival(_))).then_some(number);
                let decision = add(Step::Job(number, cause, true), actor);
                let needs_room =
                    decision.is_some_and(|it| it.invalidates || it.forward != Event::Nothing);
                // During a turn nobody else can take the room, so a repeated request finds it.
                if needs_room && !node.repeated {
                    add(Step::Job(number, cause, false), actor);
                }
            }
        }
    }

    fn fault(&self, state: &State) -> Option<String> {
        let nodes = &state.nodes[..self.nodes];
        let copies = nodes.iter().filter(|node| node.quad != Quad::Empty).count();
        let is_unrecorded =
            |node: &Node| node.quad != Quad::Empty && node.copy == CopyState::Invalid;
        let has_packets = |node: &Node| {
            (node.acks > 0 || node.invalidations != 0)
                || (node.packet.event, node.notice.event) != Default::default()
        };
        let fault = match state.fault {
            Some(Fault::Illegal) => "an event came in a state that has no row for it",
            Some(Fault::Stale) => "a processor was given stale data",
            None if copies > 1 && nodes.iter().any(|node| node.quad == Quad::Modified) => {
                "a processor writes the line while another cluster has a copy"
            }
            None if self.waiting(state) != 0 => return None,
            None if nodes.iter().any(has_packets) => "a packet outlives the request that caused it",
            None if nodes[1..].iter().any(is_unrecorded) => {
                "at rest, a processor has a copy that no directory records"
            }
            None => {
                let record = Record {
                    state: state.line,
                    presence: state.presence.into(),
                    copies: nodes.iter().map(|node| node.copy).collect(),
                };
                let [what, expected, actual] = record.flaw(HOME.into())?;
                return Some(format!("at rest, {what} is {actual}, not {expected}"));
            }
        };
        Some(fault.to_owned())
    }

    fn waiting(&self, state: &State) -> u32 {
        let busy = (0..).zip(&state.nodes).filter(|(_, node)| node.is_busy());
        busy.map(|(number, _)| 1 << number).sum()
    }

    fn representative(&self, state: State) -> (State, Renaming) {
        let all = (self.renamings.iter()).map(|names| (state.renamed(names), *names));
        let least = all.min_by_key(|(state, _)| FxBuildHasher.hash_one(state));
        least.expect("there is always one numbering")
    }

    fn describe(&self, state: &State, step: Step) -> String {
        let mut next = state.clone();
        let first = self.tell(&mut next, step);
        match retry_after(step, &next) {
            Some(retry) => format!("{first}\n      {}", self.tell(&mut next, retry)),
            None => first,
        }
    }
}

impl Line {
    fn tell(&self, state: &mut State, step: Step) -> String {
        let (Step::Call(requester) | Step::Job(requester, ..)) = step;
        let Some((here, now, decision)) = self.take(state, step) else {
            return format!("node {HOME}: calls node {requester}");
        };
        let mut text = format!("node {here}: {:?}", now.event);
        if here != requester {
            text += &format!(" for node {requester}");
        }
        if now.victim {
            text += " of another line";
        }
        if !now.can_forward {
            text += " with no room";
        }
        let states = |state, copy, pending| match now.at_home {
            true => format!("{state:?}, {pending:?}"),
            false => format!("{copy:?}, {pending:?}"),
        };
        let before = states(now.state, now.copy, now.pending);
        let after = states(decision.state, decision.copy, decision.pending);
        text += &format!(" in {before}");
        if after != before {
            text += &format!(" -> {after}");
        }
        [text]
            .into_iter()
            .chain(spell(decision))
            .collect::<Vec<_>>()
            .join("; ")
    }
}
