//! An and-inverter graph, in which equal gates are one.

use rustc_hash::FxHashMap;

/// Twice a node's number, plus one if it is inverted, as in the AIGER format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Bit(pub(super) u32);

impl Bit {
    pub fn node(self) -> usize {
        self.0 as usize / 2
    }

    pub(super) fn of(node: usize) -> Self {
        Self(2 * node as u32)
    }

    /// This bit, where each node has become its entry of `images`.
    pub fn under(self, images: &[Self]) -> Self {
        Self(images[self.node()].0 ^ (self.0 & 1))
    }
}

impl From<bool> for Bit {
    fn from(value: bool) -> Self {
        Self(value.into())
    }
}

impl std::ops::Not for Bit {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0 ^ 1)
    }
}

#[derive(Clone, Copy)]
pub(super) enum Part {
    Zero,
    Input,
    /// It starts at 0, and this is its next value.
    Latch(Bit),
    /// Both are earlier nodes.
    Gate([Bit; 2]),
}

#[derive(Clone)]
pub struct Graph {
    pub(super) nodes: Vec<Part>,
    known: FxHashMap<[Bit; 2], Bit>,
}

impl Default for Graph {
    fn default() -> Self {
        Self {
            nodes: vec![Part::Zero],
            known: FxHashMap::default(),
        }
    }
}

impl Graph {
    fn push(&mut self, part: Part) -> Bit {
        self.nodes.push(part);
        Bit::of(self.nodes.len() - 1)
    }

    pub fn input(&mut self) -> Bit {
        self.push(Part::Input)
    }

    pub fn inputs(&mut self, count: usize) -> Vec<Bit> {
        (0..count).map(|_| self.input()).collect()
    }

    pub fn latch(&mut self, initial: bool) -> Bit {
        Bit(self.push(Part::Latch(false.into())).0 | u32::from(initial))
    }

    /// A constant is its own next value.
    pub fn next(&self, latch: Bit) -> Bit {
        match self.nodes[latch.node()] {
            Part::Latch(next) => Bit(next.0 ^ (latch.0 & 1)),
            _ => latch,
        }
    }

    pub fn set_next(&mut self, latch: Bit, next: Bit) {
        self.nodes[latch.node()] = Part::Latch(Bit(next.0 ^ (latch.0 & 1)));
    }

    pub fn and(&mut self, a: Bit, b: Bit) -> Bit {
        let (high, low) = (a.max(b), a.min(b));
        if low == false.into() || high == !low {
            return false.into();
        }
        if low == true.into() || high == low {
            return high;
        }
        if let Some(&gate) = self.known.get(&[high, low]) {
            return gate;
        }
        let gate = self.push(Part::Gate([high, low]));
        self.known.insert([high, low], gate);
        gate
    }

    pub fn or(&mut self, a: Bit, b: Bit) -> Bit {
        !self.and(!a, !b)
    }

    pub fn xor(&mut self, a: Bit, b: Bit) -> Bit {
        self.mux(a.max(b), !a.min(b), a.min(b))
    }

    pub fn mux(&mut self, test: Bit, a: Bit, b: Bit) -> Bit {
        if a == b {
            return a;
        }
        let (a, b) = (self.and(test, a), self.and(!test, b));
        self.or(a, b)
    }

    /// A new graph in which the first of each pair, a latch, has become the second, an earlier
    /// node. Also gives what each node has become.
    pub fn replacing(&self, pairs: impl Iterator<Item = [Bit; 2]>) -> (Self, Vec<Bit>) {
        let mut instead = vec![None; self.nodes.len()];
        pairs.for_each(|[latch, by]| instead[latch.node()] = Some(Bit(by.0 ^ (latch.0 & 1))));
        let (mut graph, mut images) = (Self::default(), Vec::<Bit>::new());
        for (&part, &instead) in self.nodes.iter().zip(&instead) {
            images.push(match (part, instead) {
                (Part::Zero, _) => false.into(),
                (Part::Gate([a, b]), _) => graph.and(a.under(&images), b.under(&images)),
                (_, Some(by)) => by.under(&images),
                _ => graph.push(part),
            });
        }
        for part in &mut graph.nodes {
            if let Part::Latch(next) = part {
                *next = next.under(&images);
            }
        }
        (graph, images)
    }

    /// The latches that no input can ever raise, by a simulation with unknown values.
    pub fn stuck_latches(&self) -> Vec<Bit> {
        let mut readers: Vec<Vec<u32>> = vec![Vec::new(); self.nodes.len()];
        for (node, part) in (0..).zip(&self.nodes) {
            part.sources()
                .iter()
                .for_each(|it| readers[it.node()].push(node));
        }
        // Whether each `Bit` can be 1.
        let mut can = vec![false; 2 * self.nodes.len()];
        let mut pending = Vec::from_iter((0..self.nodes.len() as u32).rev());
        while let Some(node) = pending.pop() {
            let is_possible = |bit: Bit| can[bit.0 as usize];
            let values = match self.nodes[node as usize] {
                Part::Zero => [false, true],
                Part::Input => [true, true],
                Part::Latch(next) => [is_possible(next), true],
                Part::Gate([a, b]) => [
                    is_possible(a) && is_possible(b),
                    is_possible(!a) || is_possible(!b),
                ],
            };
            let known = &mut can[2 * node as usize..][..2];
            if *known != values {
                known.copy_from_slice(&values);
                pending.extend(&readers[node as usize]);
            }
        }
        let is_stuck = |&node: &usize| matches!(self.nodes[node], Part::Latch(_)) && !can[2 * node];
        (0..self.nodes.len())
            .filter(is_stuck)
            .map(Bit::of)
            .collect()
    }
}

impl Part {
    pub(super) fn sources(&self) -> &[Bit] {
        match self {
            Self::Zero | Self::Input => &[],
            Self::Latch(next) => std::slice::from_ref(next),
            Self::Gate(operands) => operands,
        }
    }
}
