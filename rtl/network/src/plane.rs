use uncore_cells::prelude::*;
use uncore_prim::{StreamIn, StreamOut, several};

use crate::ejector::Ejector;
use crate::flit::WORD;
use crate::geometry::WAYS;
use crate::head::FeedOut;
use crate::injector::Injector;
use crate::input_lane::InputLane;
use crate::switch::Switch;
use crate::{Flit, Geometry, TaggedFlit};

/// All of a router that belongs to one class of packets. Classes share nothing but the links.
///
/// Its sets of ways leave out the node's, which has the two streams instead.
#[derive(LogicBlock, Contract, Default)]
pub struct Plane {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub inject: StreamIn<TaggedFlit>,
    pub eject: StreamOut<Flit>,
    /// The ways in that carry a flit, and each port's flit.
    pub arrives: Signal<In, Bits<WAYS>>,
    pub flits: Vec<Signal<In, Flit>>,
    pub stop: Signal<Out, Bits<WAYS>>,
    /// These four are the switch's.
    pub wanted: Signal<Out, Bits<WAYS>>,
    pub turn: Signal<In, Bits<WAYS>>,
    pub crosses: Signal<Out, Bits<WAYS>>,
    pub words: Vec<Signal<Out, Bits<WORD>>>,
    injector: Injector,
    lanes: Vec<InputLane>,
    switch: Switch,
    ejector: Ejector,
    _ports: usize,
    _channels: usize,
    _node: usize,
}

impl Plane {
    pub fn new(geometry: Geometry) -> Self {
        let lane = |way| InputLane::new(geometry, way);
        Self {
            flits: several(geometry.ports()),
            words: several(geometry.ports()),
            injector: Injector::new(geometry),
            lanes: (0..geometry.node()).map(lane).collect(),
            switch: Switch::new(geometry),
            _ports: geometry.ports(),
            _channels: geometry.channels,
            _node: geometry.node(),
            ..Self::default()
        }
    }
}

impl Logic for Plane {
    #[hdl_gen]
    fn update(&mut self) {
        child_setup!(self, injector, switch, ejector);
        StreamIn::<TaggedFlit>::link(&mut self.inject, &mut self.injector.inject);
        FeedOut::join(&mut self.injector.feed, &mut self.switch.feeds[self._node]);

        self.stop.next = 0.into();
        for way in 0..self._node {
            child_setup!(self, lanes[way]);
            self.lanes[way].push.next = self.arrives.val().get_bit(way);
            self.lanes[way].flit.next = self.flits[way / self._channels].val();
            self.stop.next = self.stop.val().replace_bit(way, self.lanes[way].stop.val());
            FeedOut::join(&mut self.lanes[way].feed, &mut self.switch.feeds[way]);
        }

        self.wanted.next = self.switch.wanted.val();
        self.switch.turn.next = self
            .turn
            .val()
            .replace_bit(self._node, self.ejector.turn.val());
        self.crosses.next = self.switch.crosses.val();
        for port in 0..self._ports {
            self.words[port].next = self.switch.words[port].val();
        }
        self.ejector.crosses.next = self.switch.crosses.val().get_bit(self._node);
        self.ejector.word.next = self.switch.words[self._ports].val();
        StreamOut::<Flit>::link(&mut self.eject, &mut self.ejector.eject);
    }
}
