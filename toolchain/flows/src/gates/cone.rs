//! The part of a graph that some bits depend on, and its file for ABC.

use std::collections::VecDeque;

use super::graph::Part;
use super::{Bit, Graph};

/// Latches that are read but not followed stand for inputs, so a cone can do all that its graph can.
#[derive(Default)]
pub struct Cone {
    has: Vec<bool>,
    /// The latches that are followed, and those that could be, the nearest first.
    latches: Vec<usize>,
    edge: VecDeque<usize>,
}

impl Cone {
    /// Follows the `most` latches that are nearest to `roots`.
    pub fn new(graph: &Graph, roots: &[Bit], most: usize) -> Self {
        let mut cone = Self::default();
        roots.iter().for_each(|&root| cone.add(graph, root));
        while cone.latches.len() < most
            && let Some(latch) = cone.edge.pop_front()
        {
            cone.follow(graph, Bit::of(latch));
        }
        cone
    }

    pub fn has(&self, bit: Bit) -> bool {
        self.has.get(bit.node()) == Some(&true)
    }

    /// How many latches it reads.
    pub fn leaves(&self) -> usize {
        self.latches.len() + self.edge.len()
    }

    /// Takes in the logic of `root`, up to latches and inputs.
    pub fn add(&mut self, graph: &Graph, root: Bit) {
        self.has.resize(graph.nodes.len(), false);
        let mut pending = vec![root];
        while let Some(node) = pending.pop().map(Bit::node) {
            match graph.nodes[node] {
                _ if std::mem::replace(&mut self.has[node], true) => {}
                Part::Gate(operands) => pending.extend(operands),
                Part::Latch(_) => self.edge.push_back(node),
                Part::Zero | Part::Input => {}
            }
        }
    }

    /// `latch` must not be followed already.
    pub fn follow(&mut self, graph: &Graph, latch: Bit) {
        self.add(graph, latch);
        self.add(graph, graph.next(latch));
        self.latches.push(latch.node());
    }

    /// Those of `bits` that depend on any latch which is followed.
    pub fn touching(&self, graph: &Graph, bits: &[Bit]) -> Vec<Bit> {
        let mut touches = vec![false; graph.nodes.len()];
        self.latches.iter().for_each(|&latch| touches[latch] = true);
        for (node, part) in graph.nodes.iter().enumerate() {
            if let Part::Gate([a, b]) = part {
                touches[node] = touches[a.node()] || touches[b.node()];
            }
        }
        Vec::from_iter(bits.iter().copied().filter(|bit| touches[bit.node()]))
    }

    /// In binary AIGER, which numbers the inputs first, then the latches, then the gates.
    /// It must have `output`.
    pub fn aiger(mut self, graph: &Graph, output: Bit) -> Vec<u8> {
        self.latches.sort_unstable();
        let members = (1..graph.nodes.len()).filter(|&node| self.has[node]);
        let (gates, leaves): (Vec<usize>, Vec<usize>) =
            members.partition(|&node| matches!(graph.nodes[node], Part::Gate(_)));
        let (latches, inputs): (Vec<usize>, Vec<usize>) =
            (leaves.into_iter()).partition(|node| self.latches.binary_search(node).is_ok());
        let mut images = vec![Bit::from(false); graph.nodes.len()];
        for (&node, number) in inputs.iter().chain(&latches).chain(&gates).zip(1..) {
            images[node] = Bit::of(number);
        }

        let [i, l, a] = [&inputs, &latches, &gates].map(Vec::len);
        let mut text = format!("aig {} {i} {l} 1 {a}\n", i + l + a);
        let next = latches.iter().map(|&latch| graph.next(Bit::of(latch)));
        text.extend((next.chain([output])).map(|bit| format!("{}\n", bit.under(&images).0)));
        let mut bytes = text.into_bytes();
        for gate in gates {
            let [a, b] = [0, 1].map(|at| graph.nodes[gate].sources()[at].under(&images).0);
            for gap in [images[gate].0 - a.max(b), a.abs_diff(b)] {
                leb128::write::unsigned(&mut bytes, gap.into()).expect("a `Vec` takes any bytes");
            }
        }
        bytes
    }
}
