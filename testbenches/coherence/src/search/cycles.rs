//! Finds a fair cycle on which an operation never ends.
//!
//! A cycle is fair if every actor moves on it, or at some point cannot. One exists exactly when
//! a strongly connected set of states in which the operation waits is fair as a whole. Steps may
//! rename the nodes, so the waiting node and each actor are followed through the renamings.

use petgraph::algo::{astar, kosaraju_scc};
use petgraph::graph::{DiGraph, EdgeIndex, EdgeReference, NodeIndex};
use petgraph::unionfind::UnionFind;
use petgraph::visit::{EdgeRef, NodeFiltered};

use super::space::Seen;
use super::{ACTORS, CounterExample, Machine};

/// A state and a node that waits in it, joined by the steps after which that node still waits.
type Waits = DiGraph<(NodeIndex, usize), EdgeIndex>;

pub fn livelock<M: Machine>(machine: &M, seen: &Seen<M>) -> Option<CounterExample> {
    let waits = waits(machine, seen);
    let components = kosaraju_scc(&waits).into_iter().map(|mut members| {
        members.sort_unstable();
        Component {
            seen,
            waits: &waits,
            members,
        }
    });
    let fair = components
        .filter(Component::is_fair)
        .min_by_key(|it| it.members[0])?;
    let (start, node) = waits[fair.members[0]];
    Some(CounterExample {
        fault: format!("livelock: an operation of node {node} never ends"),
        steps: seen.tell(machine, &seen.path_to(start)),
        cycle: seen.tell(machine, &fair.tour()),
    })
}

fn waits<M: Machine>(machine: &M, seen: &Seen<M>) -> Waits {
    let mut waits = Waits::new();
    let nodes = |mask: u32| (0..ACTORS).filter(move |node| mask >> node & 1 == 1);
    let states = seen.graph.node_indices().map(|state| {
        let (place, first) = (&seen.graph[state], waits.node_count());
        let mask = place.enabled.map_or(0, |_| machine.waiting(&place.state));
        for node in nodes(mask) {
            waits.add_node((state, node));
        }
        (first, mask)
    });
    let states: Vec<(usize, u32)> = states.collect();
    let find = |state: NodeIndex, node: usize| {
        let (first, mask) = states[state.index()];
        let below = (mask % (1 << node)).count_ones() as usize;
        (mask >> node & 1 == 1).then(|| NodeIndex::new(first + below))
    };
    for edge in seen.graph.edge_references() {
        for node in nodes(states[edge.source().index()].1) {
            let renamed = edge.weight().renaming[node].into();
            if let (Some(from), Some(to)) =
                (find(edge.source(), node), find(edge.target(), renamed))
            {
                waits.add_edge(from, to, edge.id());
            }
        }
    }
    waits
}

struct Component<'a, M: Machine> {
    seen: &'a Seen<M>,
    waits: &'a Waits,
    /// In order.
    members: Vec<NodeIndex>,
}

impl<'a, M: Machine> Component<'a, M> {
    fn place(&self, member: NodeIndex) -> Option<usize> {
        self.members.binary_search(&member).ok()
    }

    fn inside(&self) -> impl Iterator<Item = EdgeReference<'a, EdgeIndex>> {
        let edges = self
            .members
            .iter()
            .flat_map(|&member| self.waits.edges(member));
        edges.filter(|edge| self.place(edge.target()).is_some())
    }

    /// A bit for each actor that takes the step, or could take none instead.
    fn excused(&self, edge: EdgeReference<EdgeIndex>) -> u16 {
        let enabled = self.seen.graph[self.waits[edge.source()].0].enabled;
        let actor = self.seen.graph[*edge.weight()].actor;
        !enabled.unwrap_or(0) | actor.map_or(0, |actor| 1 << actor)
    }

    fn is_fair(&self) -> bool {
        if self.inside().next().is_none() {
            return false;
        }
        let key = |member, actor| self.place(member).unwrap_or(0) * ACTORS + actor;
        let mut same_actor = UnionFind::new(self.members.len() * ACTORS);
        let mut excused = Vec::new();
        for edge in self.inside() {
            let (from, to) = (key(edge.source(), 0), key(edge.target(), 0));
            for (actor, &renamed) in self.seen.graph[*edge.weight()].renaming.iter().enumerate() {
                same_actor.union(from + actor, to + usize::from(renamed));
            }
            let mask = self.excused(edge);
            excused.extend(
                (0..ACTORS)
                    .filter(|actor| mask >> actor & 1 == 1)
                    .map(|actor| from + actor),
            );
        }
        let mut fair = vec![false; self.members.len() * ACTORS];
        excused
            .into_iter()
            .for_each(|actor| fair[same_actor.find_mut(actor)] = true);
        (0..ACTORS).all(|actor| fair[same_actor.find_mut(actor)])
    }

    /// A cycle from the first member that is fair if nothing is renamed on it.
    fn tour(&self) -> Vec<EdgeIndex> {
        let within = NodeFiltered::from_fn(self.waits, |member| self.place(member).is_some());
        let between = |from, to| {
            let found = astar(&within, from, |member| member == to, |_| 1, |_| 0);
            let (_, members) = found.expect("the component is strongly connected");
            let hops = members.windows(2);
            let hops = hops.flat_map(|hop| self.waits.edges_connecting(hop[0], hop[1]).next());
            hops.collect::<Vec<_>>()
        };
        let (mut tour, mut here) = (Vec::new(), self.members[0]);
        for actor in 0..ACTORS {
            let excuses = |edge: &EdgeReference<EdgeIndex>| self.excused(*edge) >> actor & 1 == 1;
            if let Some(sight) = self
                .inside()
                .find(excuses)
                .filter(|_| !tour.iter().any(excuses))
            {
                tour.extend(between(here, sight.source()));
                tour.push(sight);
                here = sight.target();
            }
        }
        tour.extend(between(here, self.members[0]));
        tour.into_iter().map(|edge| *edge.weight()).collect()
    }
}
