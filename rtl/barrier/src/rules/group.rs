use uncore_cells::prelude::*;
use uncore_prim::several;

use super::witness::Facts;
use crate::{ALL, Circuits, Point, TreeShape};

/// Bit 2 of register 0. The circuits are copies of one another, and a proof that watches them
/// all converges only for one PE. The others are still free to do anything.
const ONE_CIRCUIT: u64 = 1 << 2;

/// The promises to the group whose signals turn back at one bypass point.
///
/// They hold on every `watched` circuit on which the group has one mode and was last changed as the
/// network asks: with all its PEs restarted in the same cycle. Nothing is asked of other
/// groups or other circuits, which therefore cannot disturb this one.
#[derive(LogicBlock, Contract, Default)]
pub struct GroupRules {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub pes: Vec<Facts>,
    pub reaching: Vec<Signal<In, Circuits>>,
    pub bypass: Signal<In, Circuits>,
    bypass_before: Reg<Circuits>,
    inside_before: Vec<Reg<Circuits>>,
    member_before: Vec<Reg<Circuits>>,
    well_formed: Reg<Circuits>,
    all_waited: Reg<Circuits>,
    /// Entry k: the release has been due for more than k cycles.
    due_for: Vec<Reg<Circuits>>,
    inside: Signal<Local, Circuits>,
    member: Signal<Local, Circuits>,
    changed: Signal<Local, Circuits>,
    not_restarted: Signal<Local, Circuits>,
    barriers: Signal<Local, Circuits>,
    eurekas: Signal<Local, Circuits>,
    settling: Signal<Local, Circuits>,
    absent: Signal<Local, Circuits>,
    firing: Signal<Local, Circuits>,
    released: Signal<Local, Circuits>,
    left_behind: Signal<Local, Circuits>,
    promised: Signal<Local, Circuits>,
    due: Signal<Local, Circuits>,
    no_release_before_all_arrive: Assert,
    no_release_by_the_last_round: Assert,
    all_are_released_together: Assert,
    release_comes_within_the_bound: Assert,
    no_false_eureka: Assert,
    no_lost_eureka: Assert,
    barrier_releases: Cover,
    eureka_releases: Cover,
    _level: usize,
    _top: bool,
    _watched: u64,
}

impl GroupRules {
    pub fn new(shape: TreeShape, point: Point) -> Self {
        let pes = shape.pes_under(point).len();
        Self {
            pes: several(pes),
            reaching: several(pes),
            inside_before: several(pes),
            member_before: several(pes),
            due_for: several(4 * point.level + 4),
            _level: point.level,
            _top: point.level == shape.levels(),
            _watched: if shape.pes() == 1 { ALL } else { ONE_CIRCUIT },
            ..Self::default()
        }
    }
}

impl Logic for GroupRules {
    #[hdl_gen]
    fn update(&mut self) {
        reg_setup!(self, bypass_before, well_formed, all_waited);
        self.bypass_before.d.next = self.bypass.val();
        self.changed.next = self.bypass.val() ^ self.bypass_before.q.val();
        self.not_restarted.next = 0.into();
        self.barriers.next = 0.into();
        self.eurekas.next = 0.into();
        self.settling.next = 0.into();
        self.absent.next = 0.into();
        self.firing.next = 0.into();
        self.released.next = 0.into();
        self.left_behind.next = 0.into();
        for i in 0..self.pes.len() {
            reg_setup!(self, inside_before[i], member_before[i]);
            self.inside.next = self.reaching[i].val();
            if !self._top {
                self.inside.next = self.inside.val() & self.bypass.val();
            }
            self.member.next = self.inside.val() & !self.pes[i].mask.val();
            self.inside_before[i].d.next = self.inside.val();
            self.member_before[i].d.next = self.member.val();
            self.changed.next = self.changed.val()
                | (self.inside.val() & !self.inside_before[i].q.val())
                | (self.member.val() ^ self.member_before[i].q.val())
                | (self.member.val() & self.pes[i].restarted.val());
            self.not_restarted.next =
                self.not_restarted.val() | (self.member.val() & !self.pes[i].restarted.val());
            self.barriers.next =
                self.barriers.val() | (self.member.val() & !self.pes[i].mode.val());
            self.eurekas.next = self.eurekas.val() | (self.member.val() & self.pes[i].mode.val());
            self.settling.next =
                self.settling.val() | (self.member.val() & self.pes[i].settling.val());
            self.absent.next = self.absent.val() | (self.member.val() & !self.pes[i].waiting.val());
            self.firing.next = self.firing.val() | (self.member.val() & self.pes[i].firing.val());
            self.released.next =
                self.released.val() | (self.member.val() & self.pes[i].released.val());
            self.left_behind.next =
                self.left_behind.val() | (self.member.val() & !self.pes[i].released.val());
        }
        self.well_formed.d.next = (self.changed.val() & !self.not_restarted.val())
            | (!self.changed.val() & self.well_formed.q.val());
        self.promised.next = self.well_formed.q.val()
            & self._watched
            & !self.changed.val()
            & (self.barriers.val() ^ self.eurekas.val());
        self.released.next = self.released.val() & self.promised.val();
        self.all_waited.d.next = !self.absent.val();
        self.due.next = self.promised.val()
            & !(self.absent.val() | self.settling.val())
            & (self.barriers.val() | self.firing.val());
        for k in 0..self.due_for.len() {
            reg_setup!(self, due_for[k]);
            self.due_for[k].d.next = self.due.val();
        }
        for k in 1..self.due_for.len() {
            self.due_for[k].d.next = self.due.val() & self.due_for[k - 1].q.val();
        }

        self.no_release_before_all_arrive.holds.next =
            !(self.released.val() & !self.all_waited.q.val()).any();
        // This round's arrivals need 2L + 1 cycles, so anything sooner came from the last one.
        self.no_release_by_the_last_round.holds.next =
            !(self.released.val() & self.barriers.val() & !self.due_for[2 * self._level].q.val())
                .any();
        self.all_are_released_together.holds.next =
            !(self.released.val() & self.left_behind.val()).any();
        self.release_comes_within_the_bound.holds.next =
            !(self.due.val() & self.barriers.val() & self.due_for[2 * self._level + 1].q.val())
                .any();
        self.no_false_eureka.holds.next =
            !(self.released.val() & self.eurekas.val() & !self.due_for[0].q.val()).any();
        self.no_lost_eureka.holds.next =
            !(self.due.val() & self.due_for[4 * self._level + 3].q.val()).any();
        self.barrier_releases.holds.next = (self.released.val() & self.barriers.val()).any();
        self.eureka_releases.holds.next = (self.released.val() & self.eurekas.val()).any();
    }
}
