//! What the network promises to whole groups. These blocks watch its ports and drive only
//! properties, so synthesis never sees them.

mod group;
mod level;
mod witness;

use uncore_cells::prelude::*;
use uncore_prim::several;

use crate::{ALL, BypassPort, TreeShape};
use level::LevelRules;
use witness::{Facts, PeView, Witness};

/// Checks the group at every bypass point, whatever the PEs and the other groups do.
#[derive(LogicBlock, Contract)]
pub struct NetworkRules {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub pes: Vec<PeView>,
    pub points: Vec<BypassPort>,
    witnesses: Vec<Witness>,
    levels: Vec<LevelRules>,
}

impl NetworkRules {
    pub fn new(shape: TreeShape) -> Self {
        Self {
            clock: Signal::default(),
            reset: Signal::default(),
            pes: several(shape.pes()),
            points: several(shape.points().count()),
            witnesses: several(shape.pes()),
            levels: (1..=shape.levels())
                .map(|level| LevelRules::new(shape, level))
                .collect(),
        }
    }
}

impl Logic for NetworkRules {
    #[hdl_gen]
    fn update(&mut self) {
        for i in 0..self.pes.len() {
            child_setup!(self, witnesses[i]);
            PeView::link(&mut self.pes[i], &mut self.witnesses[i].pe);
            self.levels[0].reaching[i].next = ALL.into();
        }
        for l in 0..self.levels.len() {
            child_setup!(self, levels[l]);
            for i in 0..self.pes.len() {
                Facts::join(&mut self.levels[l].pes[i], &mut self.witnesses[i].facts);
            }
            for p in 0..self.points.len() {
                BypassPort::link(&mut self.points[p], &mut self.levels[l].points[p]);
            }
        }
        for l in 1..self.levels.len() {
            for i in 0..self.pes.len() {
                self.levels[l].reaching[i].next = self.levels[l - 1].passing[i].val();
            }
        }
    }
}
