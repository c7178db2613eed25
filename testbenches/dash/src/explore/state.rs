//! The state of one line. Data is reduced to whether a copy is the latest, and a quad to the
//! strongest copy that any of its processors may hold.

use uncore_coherence_bench::search::Renaming;
use uncore_dash::protocol::{CopyState, Event, LineState, Pending};

pub const MOST_NODES: usize = 5;
pub const HOME: u8 = 0;

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Quad {
    #[default]
    Empty,
    Shared,
    Modified,
}

/// `Nothing` is no packet.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Packet {
    pub event: Event,
    pub target: u8,
    pub count: u8,
    /// It carries the line's latest value.
    pub latest: bool,
}

/// A cluster, with every packet that its request has caused.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Node {
    pub copy: CopyState,
    pub quad: Quad,
    pub store_is_latest: bool,
    pub pending: Pending,
    pub want: Event,
    pub repeated: bool,
    pub called: bool,
    pub received: u8,
    pub expected: u8,
    /// The writer whose acknowledgement it is postponing.
    pub creditor: u8,
    /// The request, its forwarded form or its answer.
    pub packet: Packet,
    /// What the owner sends to the home.
    pub notice: Packet,
    /// A bit for each sharer that an invalidation is on its way to.
    pub invalidations: u8,
    pub acks: u8,
    /// Its place among those that wait for a turn, from 1.
    pub place: u8,
}

impl Node {
    pub fn retries(&self) -> bool {
        self.want != Event::Nothing && self.pending == Pending::Idle
    }

    pub fn is_busy(&self) -> bool {
        self.want != Event::Nothing || self.pending != Pending::Idle
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Fault {
    Illegal,
    Stale,
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct State {
    pub line: LineState,
    pub presence: u8,
    pub favoured: Option<u8>,
    pub nodes: [Node; MOST_NODES],
    pub fault: Option<Fault>,
}

/// The nodes whose bits are set.
pub fn members(set: u8) -> impl Iterator<Item = u8> {
    (0..MOST_NODES as u8).filter(move |node| set >> node & 1 == 1)
}

impl State {
    pub fn node(&mut self, number: u8) -> &mut Node {
        &mut self.nodes[usize::from(number)]
    }

    /// Clears what can make no more difference, so that fewer states differ.
    pub fn forget(&mut self) {
        for node in &mut self.nodes[1..] {
            let is_refused =
                node.place > 0 || matches!(node.packet.event, Event::Nak | Event::Call);
            if is_refused && node.pending == Pending::Reading && !node.called {
                node.pending = Pending::Overtaken;
            }
            node.called &= node.want == Event::Read;
            node.store_is_latest &=
                node.copy != CopyState::Invalid || node.pending == Pending::Collecting;
        }
        // While memory is valid, assume the worst: that a processor of the home has the line.
        let (line, home) = (self.line, self.node(HOME));
        home.called = false;
        match line {
            LineState::Shared if home.quad == Quad::Empty => home.quad = Quad::Shared,
            LineState::Uncached if home.quad == Quad::Empty && home.store_is_latest => {
                (home.quad, home.store_is_latest) = (Quad::Modified, false);
            }
            _ => {}
        }
    }

    pub fn renamed(&self, names: &Renaming) -> Self {
        let name = |node: u8| names[usize::from(node)];
        let rename = |set: u8| members(set).map(|node| 1 << name(node)).sum();
        let mut state = self.clone();
        (state.presence, state.favoured) = (rename(self.presence), self.favoured.map(name));
        for (number, mut node) in (0..).zip(self.nodes) {
            (node.creditor, node.packet.target) = (name(node.creditor), name(node.packet.target));
            node.invalidations = rename(node.invalidations);
            *state.node(name(number)) = node;
        }
        state
    }
}
