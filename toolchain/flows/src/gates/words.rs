//! The netlist's operators on words of gates, the lowest bit first.

use uncore_toolchain::netlist::{BinaryOp, Node};

use super::{Bit, Graph};

impl Graph {
    /// `operands` are in the order of [`Node::operands`].
    pub(super) fn operator(&mut self, node: &Node, width: usize, operands: &[&[Bit]]) -> Vec<Bit> {
        match *node {
            Node::Signal(_) => unreachable!("a signal is no operator"),
            Node::Const(ref value, _) => {
                (0..width as u64).map(|bit| value.bit(bit).into()).collect()
            }
            Node::Not(_) => inverse(operands[0]),
            Node::Parity(_) => vec![self.reduce(operands[0], Self::xor)],
            Node::Mux(..) => self.choose(operands[0][0], operands[1], operands[2]),
            Node::Slice(_, offset) => operands[0][offset..][..width].to_vec(),
            Node::Concat(_) => operands.concat(),
            Node::Binary(op, ..) => self.binary(op, operands[0], operands[1]),
        }
    }

    pub fn choose(&mut self, test: Bit, a: &[Bit], b: &[Bit]) -> Vec<Bit> {
        self.pairwise(a, b, |graph, a, b| graph.mux(test, a, b))
    }

    pub fn differ(&mut self, a: &[Bit], b: &[Bit]) -> Bit {
        let bits = self.pairwise(a, b, Self::xor);
        self.any(&bits)
    }

    pub fn any(&mut self, bits: &[Bit]) -> Bit {
        self.reduce(bits, Self::or)
    }

    fn reduce(&mut self, bits: &[Bit], join: fn(&mut Self, Bit, Bit) -> Bit) -> Bit {
        bits.iter()
            .fold(false.into(), |all, &bit| join(self, all, bit))
    }

    fn pairwise(
        &mut self,
        a: &[Bit],
        b: &[Bit],
        mut join: impl FnMut(&mut Self, Bit, Bit) -> Bit,
    ) -> Vec<Bit> {
        a.iter().zip(b).map(|(&a, &b)| join(self, a, b)).collect()
    }

    fn binary(&mut self, op: BinaryOp, a: &[Bit], b: &[Bit]) -> Vec<Bit> {
        match op {
            BinaryOp::And => self.pairwise(a, b, Self::and),
            BinaryOp::Or => self.pairwise(a, b, Self::or),
            BinaryOp::Xor => self.pairwise(a, b, Self::xor),
            BinaryOp::Add => self.add(a, b, false).0,
            BinaryOp::Sub => self.add(a, &inverse(b), true).0,
            BinaryOp::Lt => vec![!self.add(a, &inverse(b), true).1],
            BinaryOp::Eq => vec![!self.differ(a, b)],
            BinaryOp::Mul => {
                let mut product = vec![false.into(); a.len()];
                for (place, &bit) in b.iter().enumerate() {
                    let more = self
                        .add(&product, &shifted(BinaryOp::Shl, a, place), false)
                        .0;
                    product = self.choose(bit, &more, &product);
                }
                product
            }
            BinaryOp::Shl | BinaryOp::Shr => {
                (0..).zip(b).fold(a.to_vec(), |word, (stage, &bit)| {
                    self.choose(
                        bit,
                        &shifted(op, &word, 2_usize.saturating_pow(stage)),
                        &word,
                    )
                })
            }
        }
    }

    /// The sum, and the carry out of it.
    fn add(&mut self, a: &[Bit], b: &[Bit], carry: bool) -> (Vec<Bit>, Bit) {
        let mut carry = Bit::from(carry);
        let sum = self.pairwise(a, b, |graph, a, b| {
            let half = graph.xor(a, b);
            let sum = graph.xor(half, carry);
            carry = graph.mux(half, carry, a);
            sum
        });
        (sum, carry)
    }
}

fn inverse(word: &[Bit]) -> Vec<Bit> {
    word.iter().map(|&bit| !bit).collect()
}

fn shifted(op: BinaryOp, word: &[Bit], by: usize) -> Vec<Bit> {
    let source = |bit: usize| {
        if op == BinaryOp::Shl {
            bit.checked_sub(by)
        } else {
            bit.checked_add(by)
        }
    };
    let moved = |bit| source(bit).and_then(|from| word.get(from).copied());
    (0..word.len())
        .map(|bit| moved(bit).unwrap_or(false.into()))
        .collect()
}

#[cfg(test)]
mod tests {
    use uncore_toolchain::netlist::BinaryOp::{Add, And, Eq, Lt, Mul, Or, Shl, Shr, Sub, Xor};
    use uncore_toolchain::netlist::Exprs;

    use super::*;

    #[test]
    fn every_operator_gives_what_the_netlist_folds_it_to() {
        let (mut exprs, mut graph) = (Exprs::default(), Graph::default());
        for (a, b) in (0..32_u8).flat_map(|a| (0..32_u8).map(move |b| (a, b))) {
            let (a, b) = (exprs.constant(a, 5), exprs.constant(b, 5));
            let test = exprs.slice(a, 0, 1);
            let binary =
                [And, Or, Xor, Add, Sub, Mul, Shl, Shr, Eq, Lt].map(|op| Node::Binary(op, a, b));
            let others = [
                Node::Not(a),
                Node::Parity(a),
                Node::Mux(test, a, b),
                Node::Slice(a, 1),
                Node::Concat(vec![a, b]),
            ];
            for node in binary.into_iter().chain(others) {
                let folded = exprs.add(node.clone(), 3);
                let mut bits = |id| graph.operator(exprs.node(id), exprs.width(id), &[]);
                let (expected, operands) =
                    (bits(folded), Vec::from_iter(node.operands().map(bits)));
                let operands = Vec::from_iter(operands.iter().map(Vec::as_slice));
                assert_eq!(
                    graph.operator(&node, expected.len(), &operands),
                    expected,
                    "{node:?}"
                );
            }
        }
    }
}
