use uncore_cells::prelude::*;
use uncore_prim::{StreamIn, StreamInRules, StreamOut, StreamOutRules, several};

use crate::flit::WORD;
use crate::geometry::WAYS;
use crate::link::LinkInRules;
use crate::outlet::Outlet;
use crate::plane::Plane;
use crate::{Flit, Geometry, LANES, LinkIn, LinkOut, TaggedFlit};

/// A wormhole router that takes packets along the axes in their order, as their tags say.
///
/// Links are named by the direction of travel: `link_out[p]` joins the next router's
/// `link_in[p]`. A router knows nothing of its place, so all of a network's are alike.
/// Packets of one class with the same source and tag stay in order, and none starves.
///
/// - Latency: 4 cycles from link to link, from `inject` to a link, and from a link to `eject`.
/// - Rate: a flit a cycle on every link and stream, and 2 idle cycles between a lane's packets.
/// - Reset: empty.
/// - Assumes: the links and `inject` keep their rules.
#[derive(LogicBlock, Contract, Default)]
pub struct Router {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    /// One of each for every class.
    pub inject: Vec<StreamIn<TaggedFlit>>,
    pub eject: Vec<StreamOut<Flit>>,
    /// One of each for every port.
    pub link_in: Vec<LinkIn>,
    pub link_out: Vec<LinkOut>,
    planes: Vec<Plane>,
    outlets: Vec<Outlet>,
    inject_rules: Vec<StreamInRules<TaggedFlit>>,
    eject_rules: Vec<StreamOutRules<Flit>>,
    link_rules: Vec<LinkInRules>,
    arrives: Signal<Local, Bits<WAYS>>,
    turn: Signal<Local, Bits<WAYS>>,
    stop: Signal<Local, Bits<LANES>>,
    wanted: Signal<Local, Bits<LANES>>,
    crosses: Signal<Local, Bits<LANES>>,
    word: Signal<Local, Bits<WORD>>,
    _ports: usize,
    _channels: usize,
    _classes: usize,
}

impl Router {
    /// A router that also asserts that nobody starves. That holds of the router alone, so
    /// a network need not spend time on it.
    pub fn with_patience_rules(mut geometry: Geometry) -> Self {
        geometry.has_patience_rules = true;
        Self::new(geometry)
    }

    pub fn new(geometry: Geometry) -> Self {
        let (ports, classes) = (geometry.ports(), geometry.classes);
        Self {
            inject: several(classes),
            eject: several(classes),
            link_in: several(ports),
            link_out: several(ports),
            planes: (0..classes).map(|_| Plane::new(geometry)).collect(),
            outlets: (0..ports).map(|_| Outlet::new(geometry)).collect(),
            inject_rules: several(classes),
            eject_rules: several(classes),
            link_rules: several(ports),
            _ports: ports,
            _channels: geometry.channels,
            _classes: classes,
            ..Self::default()
        }
    }
}

impl Logic for Router {
    #[hdl_gen]
    fn update(&mut self) {
        for class in 0..self._classes {
            child_setup!(self, planes[class], inject_rules[class], eject_rules[class]);
            StreamIn::<TaggedFlit>::link(&mut self.inject[class], &mut self.planes[class].inject);
            StreamOut::<Flit>::link(&mut self.eject[class], &mut self.planes[class].eject);
            self.arrives.next = 0.into();
            self.turn.next = 0.into();
            for port in 0..self._ports {
                self.planes[class].flits[port].next = self.link_in[port].flit.val();
                for channel in 0..self._channels {
                    self.arrives.next = self.arrives.val().replace_bit(
                        port * self._channels + channel,
                        self.link_in[port]
                            .valid
                            .val()
                            .get_bit(class * self._channels + channel),
                    );
                    self.turn.next = self.turn.val().replace_bit(
                        port * self._channels + channel,
                        self.outlets[port]
                            .turn
                            .val()
                            .get_bit(class * self._channels + channel),
                    );
                }
            }
            self.planes[class].arrives.next = self.arrives.val();
            self.planes[class].turn.next = self.turn.val();

            self.inject_rules[class].valid.next = self.inject[class].valid.val();
            self.inject_rules[class].ready.next = self.inject[class].ready.val();
            self.inject_rules[class].data.next = self.inject[class].data.val();
            self.eject_rules[class].valid.next = self.eject[class].valid.val();
            self.eject_rules[class].ready.next = self.eject[class].ready.val();
            self.eject_rules[class].data.next = self.eject[class].data.val();
        }

        for port in 0..self._ports {
            child_setup!(self, outlets[port], link_rules[port]);
            LinkOut::link(&mut self.link_out[port], &mut self.outlets[port].link);
            self.stop.next = 0.into();
            self.wanted.next = 0.into();
            self.crosses.next = 0.into();
            self.word.next = 0.into();
            for class in 0..self._classes {
                self.word.next = self.word.val() | self.planes[class].words[port].val();
                for channel in 0..self._channels {
                    self.stop.next = self.stop.val().replace_bit(
                        class * self._channels + channel,
                        self.planes[class]
                            .stop
                            .val()
                            .get_bit(port * self._channels + channel),
                    );
                    self.wanted.next = self.wanted.val().replace_bit(
                        class * self._channels + channel,
                        self.planes[class]
                            .wanted
                            .val()
                            .get_bit(port * self._channels + channel),
                    );
                    self.crosses.next = self.crosses.val().replace_bit(
                        class * self._channels + channel,
                        self.planes[class]
                            .crosses
                            .val()
                            .get_bit(port * self._channels + channel),
                    );
                }
            }
            self.link_in[port].stop.next = self.stop.val();
            self.outlets[port].wanted.next = self.wanted.val();
            self.outlets[port].crosses.next = self.crosses.val();
            self.outlets[port].word.next = self.word.val();

            self.link_rules[port].valid.next = self.link_in[port].valid.val();
            self.link_rules[port].stop.next = self.stop.val();
        }
    }
}
