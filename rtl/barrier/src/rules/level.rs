use uncore_cells::prelude::*;
use uncore_prim::several;

use super::group::GroupRules;
use super::witness::Facts;
use crate::{BypassPort, Circuits, TreeShape};

/// Hands each group of one level its PEs, and follows their signals past the level.
#[derive(LogicBlock, Contract)]
pub struct LevelRules {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub pes: Vec<Facts>,
    pub points: Vec<BypassPort>,
    /// The circuits on which no lower bypass turns each PE's signal back.
    pub reaching: Vec<Signal<In, Circuits>>,
    pub passing: Vec<Signal<Out, Circuits>>,
    groups: Vec<GroupRules>,
    written: Vec<Reg<Circuits>>,
    /// A cycle later, to line up with the commands given at the time of the write.
    bypass: Vec<Reg<Circuits>>,
    _first_port: usize,
    _span: usize,
}

impl LevelRules {
    pub fn new(shape: TreeShape, level: usize) -> Self {
        let points = shape.points().filter(|point| point.level == level);
        let groups: Vec<_> = points.map(|point| GroupRules::new(shape, point)).collect();
        Self {
            clock: Signal::default(),
            reset: Signal::default(),
            pes: several(shape.pes()),
            points: several(shape.points().count()),
            reaching: several(shape.pes()),
            passing: several(shape.pes()),
            written: several(groups.len()),
            bypass: several(groups.len()),
            groups,
            _first_port: shape.port(shape.point_above(0, level)),
            _span: shape.span(level),
        }
    }
}

impl Logic for LevelRules {
    #[hdl_gen]
    fn update(&mut self) {
        for g in 0..self.groups.len() {
            child_setup!(self, groups[g]);
            reg_setup!(self, written[g], bypass[g]);
            if self.points[self._first_port + g].write.val() {
                self.written[g].d.next = self.points[self._first_port + g].circuits.val();
            }
            self.bypass[g].d.next = self.written[g].q.val();
            self.groups[g].bypass.next = self.bypass[g].q.val();
        }
        for i in 0..self.pes.len() {
            Facts::link(
                &mut self.pes[i],
                &mut self.groups[i / self._span].pes[i % self._span],
            );
            self.groups[i / self._span].reaching[i % self._span].next = self.reaching[i].val();
            self.passing[i].next = self.reaching[i].val() & !self.bypass[i / self._span].q.val();
        }
    }
}
