use uncore_cells::prelude::*;

use crate::CHANNELS;
use crate::geometry::RIVALS;

/// Asserts of one lane of a switch that no flit is lost, doubled or mixed with another.
#[derive(LogicBlock, Contract, Default)]
pub struct CrossingRules {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    /// Of the lane's rivals: its owner, those that the switch is set for, and those whose flits
    /// move.
    pub owner: Signal<In, Bits<RIVALS>>,
    pub setting: Signal<In, Bits<RIVALS>>,
    pub moves: Signal<In, Bits<RIVALS>>,
    /// All the lanes of the switch by which a flit crosses.
    pub crosses: Signal<In, Bits<CHANNELS>>,
    a_lane_carries_only_its_owners_flits: Assert,
    every_flit_gets_one_lane: Assert,
}

impl Logic for CrossingRules {
    #[hdl_gen]
    fn update(&mut self) {
        self.a_lane_carries_only_its_owners_flits.holds.next =
            !(self.owner.val() & self.moves.val()).any() || self.setting.val() == self.owner.val();
        self.every_flit_gets_one_lane.holds.next =
            !(self.setting.val() & self.moves.val()).any() || self.crosses.val().xor();
    }
}
