use uncore_cells::prelude::*;
use uncore_prim::several;

use crate::{BypassPoint, BypassPort, Circuits, TreeShape};

/// The AND and fanout trees: one level of bypass points, and the tree above that level.
///
/// Every leaf is equally far from each point above it, since a point with one input still
/// takes its cycle. So a group's leaves all see the same delayed AND of one past cycle.
/// `controls` lists the points level by level, from the leaves up.
///
/// - Latency: 2L - 1 cycles through a bypass at level L, and 2L over the top of L levels.
/// - Reset: each circuit is one AND of all the leaves.
#[derive(LogicBlock, Contract)]
pub struct BarrierTree {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub controls: Vec<BypassPort>,
    pub up: Vec<Signal<In, Circuits>>,
    pub down: Vec<Signal<Out, Circuits>>,
    points: Vec<BypassPoint>,
    /// Empty at the top level, and otherwise one tree.
    above: Vec<BarrierTree>,
    _leaves: usize,
    _radix: usize,
}

impl BarrierTree {
    pub fn new(shape: TreeShape) -> Self {
        let (leaves, radix) = (shape.pes(), shape.radix());
        let inputs = (0..leaves)
            .step_by(radix)
            .map(|first| radix.min(leaves - first));
        Self {
            clock: Signal::default(),
            reset: Signal::default(),
            controls: several(shape.points().count()),
            up: several(leaves),
            down: several(leaves),
            points: inputs.map(BypassPoint::new).collect(),
            above: shape.above().map(Self::new).into_iter().collect(),
            _leaves: leaves,
            _radix: radix,
        }
    }
}

impl Logic for BarrierTree {
    #[hdl_gen]
    fn update(&mut self) {
        for i in 0..self._leaves {
            self.points[i / self._radix].from_below[i % self._radix].next = self.up[i].val();
            self.down[i].next = self.points[i / self._radix].to_below.val();
        }
        for p in 0..self.points.len() {
            child_setup!(self, points[p]);
            BypassPort::link(&mut self.controls[p], &mut self.points[p].control);
            self.points[p].from_above.next = self.points[p].to_above.val();
        }
        for t in 0..self.above.len() {
            child_setup!(self, above[t]);
            for p in 0..self.points.len() {
                self.above[t].up[p].next = self.points[p].to_above.val();
                self.points[p].from_above.next = self.above[t].down[p].val();
            }
            for p in (self.points.len())..self.controls.len() {
                BypassPort::link(
                    &mut self.controls[p],
                    &mut self.above[t].controls[p - self.points.len()],
                );
            }
        }
    }
}
