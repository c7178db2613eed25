use uncore_cells::prelude::*;
use uncore_prim::several;

use crate::crossing_rules::CrossingRules;
use crate::feed::{AheadIn, Feed};
use crate::flit::{TAIL_AT, WORD};
use crate::geometry::RIVALS;
use crate::lane_owner::LaneOwner;
use crate::{CHANNELS, Geometry};

/// One port's part of the crossbar, for one class.
///
/// Each of its lanes serves the incoming lane of the same way, and the feeds: the injector, and
/// the turnouts of earlier axes. A packet that wants a lane in one cycle can own it in the
/// next. When the lane has its `turn` the owner is called, and a cycle later its flit crosses.
///
/// - Reset: every lane is free.
/// - Assumes: two lanes never have their turns together.
#[derive(LogicBlock, Contract, Default)]
pub struct Switch {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub feeds: Vec<Signal<In, Feed>>,
    /// The feeds for which the switch will be set in the next cycle.
    pub called: Signal<Out, Bits<RIVALS>>,
    /// These four are by channel.
    pub lanes: Vec<AheadIn>,
    pub wanted: Signal<Out, Bits<CHANNELS>>,
    pub turn: Signal<In, Bits<CHANNELS>>,
    pub crosses: Signal<Out, Bits<CHANNELS>>,
    /// It is zero unless a lane had its turn.
    pub word: Signal<Out, Bits<WORD>>,
    /// Their rivals are the feeds, and then the incoming lane.
    owners: Vec<LaneOwner>,
    set_for_feed: DataReg<Bits<RIVALS>>,
    set_for_lane: DataReg<Bits<CHANNELS>>,
    called_lanes: Signal<Local, Bits<CHANNELS>>,
    feed: Signal<Local, Feed>,
    requests: Signal<Local, Bits<RIVALS>>,
    moves: Signal<Local, Bits<RIVALS>>,
    tails: Signal<Local, Bits<RIVALS>>,
    chosen: Signal<Local, Bits<WORD>>,
    rules: Vec<CrossingRules>,
    _ruled: bool,
    _feeds: usize,
    _first_way: usize,
}

impl Switch {
    pub fn new(geometry: Geometry, port: usize) -> Self {
        let feeds = 1 + port / 2;
        let owner = |_| LaneOwner::new(geometry, feeds + 1);
        Self {
            feeds: several(feeds),
            lanes: several(geometry.channels),
            owners: (0..geometry.channels).map(owner).collect(),
            rules: several(geometry.channels * usize::from(geometry.has_rules)),
            _ruled: geometry.has_rules,
            _feeds: feeds,
            _first_way: port * geometry.channels,
            ..Self::default()
        }
    }
}

impl Logic for Switch {
    #[hdl_gen]
    fn update(&mut self) {
        data_setup!(self, set_for_feed, set_for_lane);
        self.word.next = 0.into();
        self.moves.next = 0.into();
        self.tails.next = 0.into();
        for i in 0..self._feeds {
            self.feed.next = self.feeds[i].val();
            self.moves.next = self.moves.val().replace_bit(i, self.feed.val().moves);
            self.tails.next = self
                .tails
                .val()
                .replace_bit(i, self.feed.val().word.get_bit(TAIL_AT));
            self.chosen.next = 0.into();
            if self.set_for_feed.q.val().get_bit(i) {
                self.chosen.next = self.feed.val().word;
            }
            self.word.next = self.word.val() | self.chosen.val();
        }

        self.wanted.next = 0.into();
        self.crosses.next = 0.into();
        self.called.next = 0.into();
        self.called_lanes.next = 0.into();
        for c in 0..self.lanes.len() {
            child_setup!(self, owners[c]);
            self.requests.next = 0.into();
            for i in 0..self._feeds {
                self.feed.next = self.feeds[i].val();
                self.requests.next = self
                    .requests
                    .val()
                    .replace_bit(i, self.feed.val().want.get_bit(self._first_way + c));
            }
            self.wanted.next = self
                .wanted
                .val()
                .replace_bit(c, self.requests.val().any() || self.lanes[c].eager.val());
            self.requests.next = self
                .requests
                .val()
                .replace_bit(self._feeds, self.lanes[c].asks.val());
            self.moves.next = self
                .moves
                .val()
                .replace_bit(self._feeds, self.lanes[c].moves.val());
            self.tails.next = self
                .tails
                .val()
                .replace_bit(self._feeds, self.lanes[c].word.val().get_bit(TAIL_AT));
            self.owners[c].requests.next = self.requests.val();
            self.owners[c].ends.next = self.moves.val() & self.tails.val();
            self.crosses.next = self
                .crosses
                .val()
                .replace_bit(c, (self.owners[c].owner.val() & self.moves.val()).any());

            self.lanes[c].called.next =
                self.turn.val().get_bit(c) && self.owners[c].owner.val().get_bit(self._feeds);
            self.called_lanes.next = self
                .called_lanes
                .val()
                .replace_bit(c, self.lanes[c].called.val());
            if self.turn.val().get_bit(c) {
                self.called.next =
                    self.called.val() | self.owners[c].owner.val().replace_bit(self._feeds, false);
            }
            self.chosen.next = 0.into();
            if self.set_for_lane.q.val().get_bit(c) {
                self.chosen.next = self.lanes[c].word.val();
            }
            self.word.next = self.word.val() | self.chosen.val();

            if self._ruled {
                child_setup!(self, rules[c]);
                self.rules[c].owner.next = self.owners[c].owner.val();
                self.rules[c].setting.next = self
                    .set_for_feed
                    .q
                    .val()
                    .replace_bit(self._feeds, self.set_for_lane.q.val().get_bit(c));
                self.rules[c].moves.next = self.moves.val();
            }
        }
        self.set_for_lane.d.next = self.called_lanes.val();
        self.set_for_feed.d.next = self.called.val();
        for c in 0..self.rules.len() {
            self.rules[c].crosses.next = self.crosses.val();
        }
    }
}
