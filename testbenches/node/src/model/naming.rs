//! Which PE a number names, and which words there are.

use crate::scenarios::Stage;

/// A box of nodes: its origin and its size along X, Y and Z.
#[derive(Clone, Copy)]
pub struct NodeBox {
    origin: [u64; 3],
    size: [u64; 3],
}

#[derive(Clone)]
pub struct Naming {
    stage: Stage,
    /// By logical node.
    partitions: Vec<Option<NodeBox>>,
}

impl NodeBox {
    pub fn of(arguments: &[u64]) -> Self {
        Self {
            origin: [0, 1, 2].map(|axis| arguments[axis]),
            size: [3, 4, 5].map(|axis| 1 << arguments[axis]),
        }
    }

    /// The logical number of its node `number`, if both it and the machine have that node.
    pub fn node(self, number: u64, machine: [u64; 3]) -> Option<usize> {
        let (mut rest, mut logical, mut weight) = (number, 0, 1);
        for (axis, most) in machine.into_iter().enumerate() {
            let coordinate = self.origin[axis] + rest % self.size[axis];
            if coordinate >= most {
                return None;
            }
            (rest, logical, weight) = (
                rest / self.size[axis],
                logical + coordinate * weight,
                weight * most,
            );
        }
        (rest == 0).then_some(logical as usize)
    }
}

impl Naming {
    pub fn new(stage: Stage) -> Self {
        let partitions = vec![None; stage.pes / 2];
        Self { stage, partitions }
    }

    pub fn has_word(&self, address: u64) -> bool {
        address < self.stage.free_words
    }

    pub fn node(&self, agent: usize, number: u64) -> Option<usize> {
        let whole = NodeBox {
            origin: [0; 3],
            size: self.stage.size,
        };
        let partition = self.partitions.get(agent / 2).copied().flatten();
        partition.unwrap_or(whole).node(number, self.stage.size)
    }

    pub fn pe(&self, agent: usize, number: u64) -> Option<usize> {
        Some(2 * self.node(agent, number / 2)? + number as usize % 2)
    }

    /// The agent's register `Number`.
    pub fn numbers(&self, agent: usize) -> usize {
        let mut numbers = 0..self.stage.pes as u64;
        let other = self.partitions[agent / 2]
            .and_then(|_| numbers.find(|&number| self.pe(agent, number) == Some(agent)));
        other.map_or(0, |number| number as usize | 1 << 11) << 16 | 1 << 11 | agent
    }

    pub fn place(&self, agent: usize, pe: u64, address: u64) -> Option<(usize, u64)> {
        Some((
            self.pe(agent, pe).filter(|_| self.has_word(address))?,
            address,
        ))
    }

    /// Makes the partition if it is possible, and says whether it was.
    pub fn partition(&mut self, arguments: &[u64]) -> bool {
        let partition = NodeBox::of(arguments);
        let free = |number| {
            (partition.node(number, self.stage.size))
                .filter(|&node| self.partitions[node].is_none())
        };
        let nodes: Option<Vec<usize>> = (0..partition.size.iter().product()).map(free).collect();
        let Some(nodes) = nodes.filter(|nodes| nodes.len() > 1) else {
            return false;
        };
        nodes
            .into_iter()
            .for_each(|node| self.partitions[node] = Some(partition));
        true
    }
}
