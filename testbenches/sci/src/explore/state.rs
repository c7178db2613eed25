//! The state of one line. Data is reduced to whether a copy is the latest, and a quad to the
//! strongest copy that any of its processors may hold.

use uncore_coherence_bench::search::Renaming;
use uncore_sci::protocol::{Decision, Event, Grant, MemoryState, Recall};

use crate::sharing_list::Entry;

pub const MOST_NODES: usize = 5;
pub const HOME: u8 = 1;

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Quad {
    #[default]
    Empty,
    Shared,
    Modified,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Packet {
    pub event: Event,
    /// The target of a request; 0 in a response.
    pub target: u8,
    pub argument: u8,
    /// Whether the line that it carries, if any, is the latest.
    pub latest: Option<bool>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Node {
    pub entry: Entry,
    pub quad: Quad,
    pub store_is_latest: bool,
    pub want: Option<Event>,
    /// The node's one request, or the response to it.
    pub packet: Option<Packet>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fault {
    Illegal,
    Stale,
    Astray,
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct State {
    pub memory: MemoryState,
    pub head: u8,
    pub nodes: [Node; MOST_NODES],
    pub fault: Option<Fault>,
}

impl State {
    pub fn renamed(&self, names: &Renaming) -> Self {
        let name = |node: u8| names[usize::from(node)];
        let mut state = self.clone();
        state.head = name(self.head);
        for (number, mut node) in (1..).zip(self.nodes) {
            node.entry.predecessor = name(node.entry.predecessor);
            node.entry.successor = name(node.entry.successor);
            if let Some(packet) = &mut node.packet {
                (packet.target, packet.argument) = (name(packet.target), name(packet.argument));
            }
            *state.node(name(number)) = node;
        }
        state
    }

    pub fn node(&mut self, number: u8) -> &mut Node {
        &mut self.nodes[usize::from(number) - 1]
    }
}

/// Recalls, stores and grants. A processor that may write the line does so at once.
pub fn move_data(state: &mut State, at: u8, decision: &Decision, arriving: Option<bool>) {
    let node = state.node(at);
    let touched = decision.recall != Recall::Nothing || decision.grant != Grant::Nothing;
    if touched && node.quad == Quad::Modified {
        (node.quad, node.store_is_latest) = (Quad::Shared, true);
    }
    if decision.recall == Recall::Invalidate || decision.grant == Grant::Dismiss {
        node.quad = Quad::Empty;
    }
    if let Some(latest) = arriving.filter(|_| decision.stores) {
        node.store_is_latest = latest;
    }
    let stale = !node.store_is_latest;
    match decision.grant {
        Grant::Nothing | Grant::Dismiss => return,
        Grant::Lend => node.quad = Quad::Shared,
        Grant::Give => {
            node.quad = Quad::Modified;
            for other in &mut state.nodes {
                other.store_is_latest = false;
                if let Some(Packet {
                    latest: Some(latest),
                    ..
                }) = &mut other.packet
                {
                    *latest = false;
                }
            }
        }
    }
    if stale {
        state.fault = Some(Fault::Stale);
    }
}
