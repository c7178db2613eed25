use uncore_cells::prelude::*;
use uncore_prim::several;

use crate::Activity;

/// The inputs of one OR gate.
const RADIX: usize = 16;

/// The OR of every node's activity, in a tree with a register at each level.
///
/// - Latency: 1 cycle a level, and a level for each power of 16.
/// - Reset: waking, and nothing else.
#[derive(LogicBlock, Contract, Default)]
pub struct Census {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub nodes: Vec<Signal<In, Activity>>,
    pub any: Signal<Out, Activity>,
    /// Empty at the lowest level. Otherwise each takes `share` of the nodes.
    parts: Vec<Census>,
    total: Reg<Activity>,
    one: Signal<Local, Activity>,
    flags: Signal<Local, Bits<4>>,
    sum: Signal<Local, Bits<4>>,
    _share: usize,
    _inputs: usize,
}

impl Census {
    pub fn new(nodes: usize) -> Self {
        let share = RADIX.pow((nodes - 1).max(1).ilog(RADIX));
        let sizes = (0..nodes)
            .step_by(share)
            .map(|first| share.min(nodes - first));
        Self {
            nodes: several(nodes),
            _share: share,
            _inputs: sizes.len(),
            parts: sizes.filter(|_| share > 1).map(Self::new).collect(),
            total: Reg::new(Activity::WAKING),
            ..Self::default()
        }
    }
}

impl Logic for Census {
    #[hdl_gen]
    fn update(&mut self) {
        reg_setup!(self, total);
        self.any.next = self.total.q.val();
        self.sum.next = 0.into();
        for i in 0..self._inputs {
            self.one.next = self.nodes[i].val();
            if self._share > 1 {
                child_setup!(self, parts[i]);
                self.one.next = self.parts[i].any.val();
            }
            self.flags.next = self.one.val().into();
            self.sum.next = self.sum.val() | self.flags.val();
        }
        self.total.d.next.waking = self.sum.val().get_bit(0);
        self.total.d.next.moving = self.sum.val().get_bit(1);
        self.total.d.next.waiting = self.sum.val().get_bit(2);
        self.total.d.next.destroyed = self.sum.val().get_bit(3);
        if self._share > 1 {
            for n in 0..self.nodes.len() {
                self.parts[n / self._share].nodes[n % self._share].next = self.nodes[n].val();
            }
        }
    }
}
