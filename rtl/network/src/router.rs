use uncore_cells::prelude::*;
use uncore_prim::{StreamIn, StreamInRules, StreamOut, StreamOutRules, several};

use crate::flit::WORD;
use crate::link::LinkInRules;
use crate::outlet::Outlet;
use crate::plane::Plane;
use crate::{CHANNELS, Flit, Geometry, LANES, LinkIn, LinkOut, TaggedFlit};

/// A wormhole router that takes packets along the axes in their order, as their tags say.
///
/// Links are named by the direction of travel: `link_out[p]` joins the next router's
/// `link_in[p]`. A router has no address, so all of a network's are alike. Packets of one class
/// with the same source and tag stay in order, and none starves.
///
/// - Latency: a header takes 4 cycles to a link from `inject` or straight on, and 7 round a
///   corner. The flit after it takes 4 from a link to `eject`.
/// - Rate: a flit a cycle on every link and stream. Between a lane's packets are 2 idle cycles,
///   or 3 after a corner.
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
    /// The channels of `link_in` on which no packet may go straight on.
    pub terminus: Vec<Signal<In, Bits<CHANNELS>>>,
    planes: Copies<Plane>,
    outlets: Vec<Outlet>,
    inject_rules: Vec<StreamInRules<TaggedFlit>>,
    eject_rules: Vec<StreamOutRules<Flit>>,
    link_rules: Vec<LinkInRules>,
    part: Signal<Local, Bits<CHANNELS>>,
    stop: Signal<Local, Bits<LANES>>,
    wanted: Signal<Local, Bits<LANES>>,
    crosses: Signal<Local, Bits<LANES>>,
    word: Signal<Local, Bits<WORD>>,
    _channels: usize,
    _classes: usize,
    _lanes_of_a_class: u64,
}

impl Router {
    /// A router that also states the rules of its ports, and asserts that its buffers keep their
    /// order and that nobody starves. That holds of the router alone, so a network need not spend
    /// time on it.
    pub fn with_rules(mut geometry: Geometry) -> Self {
        geometry.has_rules = true;
        Self {
            inject_rules: several(geometry.classes),
            eject_rules: several(geometry.classes),
            link_rules: several(geometry.ports()),
            ..Self::new(geometry)
        }
    }

    pub fn new(geometry: Geometry) -> Self {
        let (ports, classes) = (geometry.ports(), geometry.classes);
        Self {
            inject: several(classes),
            eject: several(classes),
            link_in: several(ports),
            link_out: several(ports),
            terminus: several(ports),
            planes: Copies::new(classes, move || Plane::new(geometry)),
            outlets: (0..ports).map(|_| Outlet::new(geometry)).collect(),
            _channels: geometry.channels,
            _classes: classes,
            _lanes_of_a_class: geometry.channels as u64,
            ..Self::default()
        }
    }
}

impl Logic for Router {
    #[hdl_gen]
    fn update(&mut self) {
        for class in 0..self._classes {
            child_setup!(self, planes[class]);
            StreamIn::<TaggedFlit>::link(&mut self.inject[class], &mut self.planes[class].inject);
            StreamOut::<Flit>::link(&mut self.eject[class], &mut self.planes[class].eject);
        }

        for port in 0..self.outlets.len() {
            child_setup!(self, outlets[port]);
            LinkOut::link(&mut self.link_out[port], &mut self.outlets[port].link);
            self.stop.next = 0.into();
            self.wanted.next = 0.into();
            self.crosses.next = 0.into();
            self.word.next = 0.into();
            for class in 0..self._classes {
                self.planes[class].ports[port].flit.next = self.link_in[port].flit.val();
                self.planes[class].ports[port].terminus.next = self.terminus[port].val();
                self.planes[class].ports[port].arrives.next =
                    self.link_in[port]
                        .valid
                        .val()
                        .get_bits::<CHANNELS>(class * self._channels);
                self.planes[class].ports[port].turn.next = self.outlets[port]
                    .turn
                    .val()
                    .get_bits::<CHANNELS>(class * self._channels);
                self.word.next = self.word.val() | self.planes[class].ports[port].word.val();

                // The last class comes first, and ends up highest.
                self.part.next = self.planes[self._classes - 1 - class].ports[port]
                    .stop
                    .val();
                self.stop.next = (self.stop.val() << self._lanes_of_a_class)
                    | bit_cast::<LANES, CHANNELS>(self.part.val());
                self.part.next = self.planes[self._classes - 1 - class].ports[port]
                    .wanted
                    .val();
                self.wanted.next = (self.wanted.val() << self._lanes_of_a_class)
                    | bit_cast::<LANES, CHANNELS>(self.part.val());
                self.part.next = self.planes[self._classes - 1 - class].ports[port]
                    .crosses
                    .val();
                self.crosses.next = (self.crosses.val() << self._lanes_of_a_class)
                    | bit_cast::<LANES, CHANNELS>(self.part.val());
            }
            self.link_in[port].stop.next = self.stop.val();
            self.outlets[port].wanted.next = self.wanted.val();
            self.outlets[port].crosses.next = self.crosses.val();
            self.outlets[port].word.next = self.word.val();
        }

        for class in 0..self.inject_rules.len() {
            child_setup!(self, inject_rules[class], eject_rules[class]);
            self.inject_rules[class].valid.next = self.inject[class].valid.val();
            self.inject_rules[class].ready.next = self.inject[class].ready.val();
            self.inject_rules[class].data.next = self.inject[class].data.val();
            self.eject_rules[class].valid.next = self.eject[class].valid.val();
            self.eject_rules[class].ready.next = self.eject[class].ready.val();
            self.eject_rules[class].data.next = self.eject[class].data.val();
        }
        for port in 0..self.link_rules.len() {
            child_setup!(self, link_rules[port]);
            self.link_rules[port].valid.next = self.link_in[port].valid.val();
            self.link_rules[port].stop.next = self.link_in[port].stop.val();
        }
    }
}
