use uncore_cells::prelude::*;
use uncore_prim::several;

use crate::Geometry;
use crate::flit::{TAIL_AT, WORD};
use crate::geometry::WAYS;
use crate::head::FeedIn;
use crate::lane_owner::LaneOwner;

/// The crossbar of one class, with only the turns that the order of the axes allows.
///
/// A packet that wants a way in one cycle can own it in the next. In each cycle in which the
/// way has its `turn`, the owner is called, and a cycle later its flit crosses.
///
/// - Reset: every way is free.
/// - Assumes: the ways of one port never have their turns together.
#[derive(LogicBlock, Contract, Default)]
pub struct Switch {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    /// One for each way in.
    pub feeds: Vec<FeedIn>,
    /// The ways out that some packet wants.
    pub wanted: Signal<Out, Bits<WAYS>>,
    pub turn: Signal<In, Bits<WAYS>>,
    /// The ways out by which a flit crosses now.
    pub crosses: Signal<Out, Bits<WAYS>>,
    /// What crosses to each port, the node's last. It is zero unless the port had a turn.
    pub words: Vec<Signal<Out, Bits<WORD>>>,
    owners: Vec<LaneOwner>,
    /// The way in to which each port is connected.
    settings: Vec<Reg<Bits<WAYS>>>,
    moves: Signal<Local, Bits<WAYS>>,
    ends: Signal<Local, Bits<WAYS>>,
    requests: Signal<Local, Bits<WAYS>>,
    setting: Signal<Local, Bits<WAYS>>,
    called: Signal<Local, Bits<WAYS>>,
    chosen: Signal<Local, Bits<WORD>>,
    _channels: usize,
    _ways: usize,
    /// For each port in turn, the set of ways that lead to it.
    _crosspoints: u128,
}

impl Switch {
    pub fn new(geometry: Geometry) -> Self {
        let (ways, ports) = (geometry.node() + 1, geometry.ports() + 1);
        let crosspoints = (0..ways).fold(0, |all, way| {
            all | u128::from(geometry.entries(way)) << (way / geometry.channels * WAYS)
        });
        Self {
            feeds: several(ways),
            words: several(ports),
            owners: (0..ways).map(|way| LaneOwner::new(geometry, way)).collect(),
            settings: several(ports),
            _channels: geometry.channels,
            _ways: ways,
            _crosspoints: crosspoints,
            ..Self::default()
        }
    }
}

impl Logic for Switch {
    #[hdl_gen]
    fn update(&mut self) {
        self.moves.next = 0.into();
        self.ends.next = 0.into();
        for from in 0..self._ways {
            self.moves.next = self
                .moves
                .val()
                .replace_bit(from, self.feeds[from].moves.val());
            self.ends.next = self
                .ends
                .val()
                .replace_bit(from, self.feeds[from].word.val().get_bit(TAIL_AT));
        }
        self.ends.next = self.ends.val() & self.moves.val();

        self.wanted.next = 0.into();
        self.crosses.next = 0.into();
        for to in 0..self._ways {
            child_setup!(self, owners[to]);
            self.requests.next = 0.into();
            for from in 0..self._ways {
                self.requests.next = self
                    .requests
                    .val()
                    .replace_bit(from, self.feeds[from].want.val().get_bit(to));
            }
            self.owners[to].requests.next = self.requests.val();
            self.owners[to].ends.next = self.ends.val();
            self.wanted.next = self.wanted.val().replace_bit(to, self.requests.val().any());
            self.crosses.next = self
                .crosses
                .val()
                .replace_bit(to, (self.owners[to].owner.val() & self.moves.val()).any());
        }

        self.called.next = 0.into();
        for port in 0..self.settings.len() {
            reg_setup!(self, settings[port]);
            self.setting.next = 0.into();
            for channel in 0..self._channels {
                if port * self._channels + channel < self._ways
                    && self.turn.val().get_bit(port * self._channels + channel)
                {
                    self.setting.next = self.setting.val()
                        | self.owners[port * self._channels + channel].owner.val();
                }
            }
            self.settings[port].d.next = self.setting.val();
            self.called.next = self.called.val() | self.setting.val();
            self.chosen.next = 0.into();
            self.words[port].next = 0.into();
            for from in 0..self._ways {
                if (self._crosspoints >> (port * WAYS + from)) & 1 == 1 {
                    self.chosen.next = 0.into();
                    if self.settings[port].q.val().get_bit(from) {
                        self.chosen.next = self.feeds[from].word.val();
                    }
                    self.words[port].next = self.words[port].val() | self.chosen.val();
                }
            }
        }
        for from in 0..self._ways {
            self.feeds[from].called.next = self.called.val().get_bit(from);
        }
    }
}
