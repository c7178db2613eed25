//! An and-inverter graph, in which equal gates are one.

use std::collections::HashMap;

/// Twice a node's number, plus one if it is inverted, as in the AIGER format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Bit(u32);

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

/// AIGER numbers the inputs first, then the latches, then the gates. They must be made in
/// that order.
#[derive(Default)]
pub struct Graph {
    inputs: usize,
    /// Each latch's next value. All start at 0.
    latches: Vec<Bit>,
    /// The larger operand first.
    gates: Vec<[Bit; 2]>,
    known: HashMap<[Bit; 2], Bit>,
}

impl Graph {
    fn newest(&self) -> Bit {
        Bit(2 * (self.inputs + self.latches.len() + self.gates.len()) as u32)
    }

    pub fn input(&mut self) -> Bit {
        assert!(self.latches.is_empty() && self.gates.is_empty());
        self.inputs += 1;
        self.newest()
    }

    pub fn latch(&mut self, initial: bool) -> Bit {
        assert!(self.gates.is_empty());
        self.latches.push(false.into());
        Bit(self.newest().0 | u32::from(initial))
    }

    pub fn set_next(&mut self, latch: Bit, next: Bit) {
        self.latches[latch.0 as usize / 2 - self.inputs - 1] = Bit(next.0 ^ (latch.0 & 1));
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
        self.gates.push([high, low]);
        self.known.insert([high, low], self.newest());
        self.newest()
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

    /// The graph in binary AIGER, with one output.
    pub fn aiger(&self, output: Bit) -> Vec<u8> {
        let (inputs, latches, gates) = (self.inputs, self.latches.len(), self.gates.len());
        let mut text = format!("aig {} {inputs} {latches} 1 {gates}\n", self.newest().0 / 2);
        text.extend(
            self.latches
                .iter()
                .chain([&output])
                .map(|bit| format!("{}\n", bit.0)),
        );
        let mut bytes = text.into_bytes();
        for (gate, [high, low]) in (1 + (inputs + latches) as u32..).zip(&self.gates) {
            for mut gap in [2 * gate - high.0, high.0 - low.0] {
                while gap >= 0x80 {
                    bytes.push(gap as u8 | 0x80);
                    gap >>= 7;
                }
                bytes.push(gap as u8);
            }
        }
        bytes
    }
}
