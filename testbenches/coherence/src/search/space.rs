//! The model that `stateright` checks. It keeps the graph, which the library does not.

use std::sync::{Arc, Mutex, MutexGuard};

use petgraph::graph::{DiGraph, EdgeIndex, NodeIndex};
use rustc_hash::FxHashMap;
use stateright::{Model, Property};

use super::{Machine, Move, Renaming, SAME_NAMES};

pub const SOUND: &str = "keeps its promises, and can move while an operation waits";

pub struct Place<State> {
    pub state: State,
    /// The edge by which it was found.
    arrival: Option<EdgeIndex>,
    /// A bit for each actor that can move, once the state has been expanded.
    pub enabled: Option<u16>,
}

pub struct Arrow<Step> {
    step: Step,
    pub actor: Option<u8>,
    /// From the names in the source to those in the target.
    pub renaming: Renaming,
}

pub struct Seen<M: Machine> {
    pub graph: DiGraph<Place<M::State>, Arrow<M::Step>>,
    renames: bool,
    numbers: FxHashMap<M::State, NodeIndex>,
}

impl<M: Machine> Seen<M> {
    fn number(&mut self, state: M::State) -> NodeIndex {
        *self.numbers.entry(state).or_insert_with_key(|state| {
            self.graph.add_node(Place {
                state: state.clone(),
                arrival: None,
                enabled: None,
            })
        })
    }

    /// Adds the state's edges, once, and returns the actors that can move.
    fn expand(&mut self, machine: &M, from: NodeIndex) -> u16 {
        if let Some(enabled) = self.graph[from].enabled {
            return enabled;
        }
        let (mut moves, mut enabled) = (Vec::new(), 0);
        machine.moves(&self.graph[from].state, &mut moves);
        for Move { step, next, actor } in moves {
            let known = self.graph.node_count();
            let (next, renaming) = match self.renames {
                true => machine.representative(next),
                false => (next, SAME_NAMES),
            };
            let to = self.number(next);
            let edge = self.graph.add_edge(
                from,
                to,
                Arrow {
                    step,
                    actor,
                    renaming,
                },
            );
            if to.index() == known {
                self.graph[to].arrival = Some(edge);
            }
            enabled |= actor.map_or(0, |actor| 1 << actor);
        }
        *self.graph[from].enabled.insert(enabled)
    }

    pub fn source(&self, edge: EdgeIndex) -> NodeIndex {
        let ends = self.graph.edge_endpoints(edge);
        ends.expect("no edge is ever removed").0
    }

    pub fn path_to(&self, state: NodeIndex) -> Vec<EdgeIndex> {
        let back = |&edge: &EdgeIndex| self.graph[self.source(edge)].arrival;
        let mut path: Vec<_> = std::iter::successors(self.graph[state].arrival, back).collect();
        path.reverse();
        path
    }

    pub fn tell(&self, machine: &M, path: &[EdgeIndex]) -> Vec<String> {
        let tell = |&edge: &EdgeIndex| {
            machine.describe(&self.graph[self.source(edge)].state, self.graph[edge].step)
        };
        path.iter().map(tell).collect()
    }
}

pub struct Space<M: Machine> {
    machine: Arc<M>,
    seen: Mutex<Seen<M>>,
    limit: usize,
}

impl<M: Machine> Space<M> {
    pub fn new(machine: Arc<M>, renames: bool, limit: usize) -> Self {
        let seen = Mutex::new(Seen {
            graph: DiGraph::new(),
            renames,
            numbers: FxHashMap::default(),
        });
        Self {
            machine,
            seen,
            limit,
        }
    }

    pub fn seen(&self) -> MutexGuard<'_, Seen<M>> {
        self.seen.lock().expect("the search has not panicked")
    }

    fn is_sound(&self, state: &NodeIndex) -> bool {
        let mut seen = self.seen();
        let here = &seen.graph[*state].state;
        let waits = self.machine.waiting(here) != 0;
        self.machine.fault(here).is_none() && (seen.expand(&self.machine, *state) != 0 || !waits)
    }
}

impl<M: Machine> Model for Space<M> {
    type State = NodeIndex;
    type Action = NodeIndex;

    fn init_states(&self) -> Vec<NodeIndex> {
        vec![self.seen().number(self.machine.initial())]
    }

    fn actions(&self, state: &NodeIndex, actions: &mut Vec<NodeIndex>) {
        let mut seen = self.seen();
        seen.expand(&self.machine, *state);
        actions.extend(seen.graph.neighbors(*state));
    }

    fn next_state(&self, _state: &NodeIndex, action: NodeIndex) -> Option<NodeIndex> {
        Some(action)
    }

    fn properties(&self) -> Vec<Property<Self>> {
        vec![Property::always(SOUND, Self::is_sound)]
    }

    fn within_boundary(&self, state: &NodeIndex) -> bool {
        state.index() < self.limit
    }
}
