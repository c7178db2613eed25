use uncore_cells::prelude::*;
use uncore_prim::several;

use crate::rules::NetworkRules;
use crate::{BarrierRegisters, BarrierTree, BypassPort, PePort, TreeShape};

/// The largest network that carries the rules for whole groups, whose size grows faster than
/// the number of PEs.
const MOST_PES_WITH_RULES: usize = 8;

/// The barrier and eureka network: each PE's registers, on the AND and fanout trees.
///
/// `points` lists the bypass points level by level, from the leaves up. To change a group,
/// give `Join` to its PEs and `Leave` to those that go, and write its point, in one cycle.
///
/// - Latency: 2L + 3 cycles from the last `Arrive` to the release of a group whose bypass
///   point is at level L, and one more if no point is bypassed.
/// - Reset: each circuit is one barrier over all PEs.
#[derive(LogicBlock, Contract)]
pub struct BarrierNetwork {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub pes: Vec<PePort>,
    pub points: Vec<BypassPort>,
    registers: Vec<BarrierRegisters>,
    tree: BarrierTree,
    rules: Vec<NetworkRules>,
    _pes: usize,
    _radix: usize,
}

impl BarrierNetwork {
    pub fn new(shape: TreeShape) -> Self {
        let mut network = Self::without_group_rules(shape);
        if shape.pes() <= MOST_PES_WITH_RULES {
            network.rules.push(NetworkRules::new(shape));
        }
        network
    }

    /// The same hardware, for a design that brings its own checkers.
    pub fn without_group_rules(shape: TreeShape) -> Self {
        Self {
            clock: Signal::default(),
            reset: Signal::default(),
            pes: several(shape.pes()),
            points: several(shape.points().count()),
            registers: (0..shape.pes())
                .map(|_| BarrierRegisters::new(shape))
                .collect(),
            tree: BarrierTree::new(shape),
            rules: Vec::new(),
            _pes: shape.pes(),
            _radix: shape.radix(),
        }
    }
}

impl Logic for BarrierNetwork {
    #[hdl_gen]
    fn update(&mut self) {
        child_setup!(self, tree);
        for i in 0..self._pes {
            child_setup!(self, registers[i]);
            PePort::link(&mut self.pes[i], &mut self.registers[i].port);
            self.tree.up[i].next = self.registers[i].up.val();
            self.registers[i].down.next = self.tree.down[i].val();
        }
        for p in 0..self.points.len() {
            BypassPort::link(&mut self.points[p], &mut self.tree.controls[p]);
        }

        for r in 0..self.rules.len() {
            child_setup!(self, rules[r]);
            for i in 0..self._pes {
                self.rules[r].pes[i].command.next = self.pes[i].command.val();
                self.rules[r].pes[i].circuits.next = self.pes[i].circuits.val();
                self.rules[r].pes[i].barrier.next = self.registers[i].port.barrier.val();
                self.rules[r].pes[i].firing.next = self.registers[i].port.firing.val();
                self.rules[r].pes[i].pending.next = self.registers[i].port.pending.val();
                self.rules[r].pes[i].mask.next = self.registers[i].port.mask.val();
                self.rules[r].pes[i].mode.next = self.registers[i].port.mode.val();
                self.rules[r].pes[i].settling.next = self.registers[i].port.settling.val();
            }
            for p in 0..self.points.len() {
                BypassPort::link(&mut self.points[p], &mut self.rules[r].points[p]);
            }
        }
    }
}
