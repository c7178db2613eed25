use uncore_cells::prelude::*;
use uncore_prim::{StreamIn, StreamOut, several};

use crate::feed::AheadOut;
use crate::flit::{MARKED_WORD, PARITY_AT, TAIL_AT, WORD};
use crate::funnel::{Funnel, OfferOut};
use crate::geometry::RIVALS;
use crate::injector::Injector;
use crate::input_lane::InputLane;
use crate::switch::Switch;
use crate::turnout::Turnout;
use crate::{CHANNELS, FLIT_BITS, Flit, Geometry, TaggedFlit};

/// A plane's share of a port's two links. The sets are of its channels.
#[derive(LogicInterface, Default)]
pub struct Share {
    pub arrives: Signal<In, Bits<CHANNELS>>,
    pub flit: Signal<In, Flit>,
    pub terminus: Signal<In, Bits<CHANNELS>>,
    pub stop: Signal<Out, Bits<CHANNELS>>,
    /// These four are the switch's.
    pub wanted: Signal<Out, Bits<CHANNELS>>,
    pub turn: Signal<In, Bits<CHANNELS>>,
    pub crosses: Signal<Out, Bits<CHANNELS>>,
    pub word: Signal<Out, Bits<WORD>>,
}

/// All of a router that belongs to one class of packets. Classes share nothing but the links.
///
/// The packets that leave an axis pass one funnel and one turnout. So no lane has more than four
/// rivals, where a full crossbar would have thirteen.
#[derive(LogicBlock, Contract)]
pub struct Plane {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub inject: StreamIn<TaggedFlit>,
    pub eject: StreamOut<Flit>,
    pub ports: Vec<Share>,
    injector: Injector,
    lanes: Vec<InputLane>,
    /// One of each for every axis.
    funnels: Vec<Funnel<MARKED_WORD>>,
    turnouts: Vec<Turnout>,
    switches: Vec<Switch>,
    ejector: Funnel<WORD>,
    /// The injector, and then the turnouts.
    called: Signal<Local, Bits<RIVALS>>,
    _axes: usize,
    _channels: usize,
}

impl Plane {
    pub fn new(geometry: Geometry) -> Self {
        let (axes, ports, of_an_axis) =
            (0..geometry.axes, 0..geometry.ports(), 2 * geometry.channels);
        let lane = |way| InputLane::new(geometry, way / of_an_axis);
        Self {
            clock: Signal::default(),
            reset: Signal::default(),
            inject: StreamIn::default(),
            eject: StreamOut::default(),
            ports: several(ports.len()),
            injector: Injector::new(geometry),
            lanes: (0..geometry.node()).map(lane).collect(),
            funnels: (axes.clone().map(|_| Funnel::new(geometry, of_an_axis))).collect(),
            turnouts: axes.map(|axis| Turnout::new(geometry, axis)).collect(),
            switches: ports.map(|port| Switch::new(geometry, port)).collect(),
            ejector: Funnel::new(geometry, geometry.axes + 1),
            called: Signal::default(),
            _axes: geometry.axes,
            _channels: geometry.channels,
        }
    }
}

impl Logic for Plane {
    #[hdl_gen]
    fn update(&mut self) {
        child_setup!(self, injector, ejector);
        self.called.next = 0.into();
        for port in 0..self.ports.len() {
            child_setup!(self, switches[port]);
            self.switches[port].feeds[0].next = self.injector.feed.val();
            self.switches[port].turn.next = self.ports[port].turn.val();
            self.ports[port].wanted.next = self.switches[port].wanted.val();
            self.ports[port].crosses.next = self.switches[port].crosses.val();
            self.ports[port].word.next = self.switches[port].word.val();
            self.ports[port].stop.next = 0.into();
            self.called.next = self.called.val() | self.switches[port].called.val();
            for c in 0..self._channels {
                child_setup!(self, lanes[port * self._channels + c]);
                self.lanes[port * self._channels + c].push.next =
                    self.ports[port].arrives.val().get_bit(c);
                self.lanes[port * self._channels + c].flit.next = self.ports[port].flit.val();
                self.lanes[port * self._channels + c].terminus.next =
                    self.ports[port].terminus.val().get_bit(c);
                self.ports[port].stop.next = self.ports[port]
                    .stop
                    .val()
                    .replace_bit(c, self.lanes[port * self._channels + c].stop.val());
                AheadOut::join(
                    &mut self.lanes[port * self._channels + c].ahead,
                    &mut self.switches[port].lanes[c],
                );
                OfferOut::<MARKED_WORD>::join(
                    &mut self.lanes[port * self._channels + c].aside,
                    &mut self.funnels[port / 2].offers[port % 2 * self._channels + c],
                );
            }
        }

        for axis in 0..self.turnouts.len() {
            child_setup!(self, funnels[axis], turnouts[axis]);
            StreamOut::<Bits<MARKED_WORD>>::join(
                &mut self.funnels[axis].joined,
                &mut self.turnouts[axis].words,
            );
            OfferOut::<WORD>::join(
                &mut self.turnouts[axis].home,
                &mut self.ejector.offers[axis + 1],
            );
            if axis + 1 < self._axes {
                self.turnouts[axis].called[0].next = self.called.val().get_bit(axis + 1);
            }
            for port in 0..self.ports.len() {
                if port >= 2 * (axis + 1) {
                    self.switches[port].feeds[axis + 1].next = self.turnouts[axis].feed[0].val();
                }
            }
        }

        StreamIn::<TaggedFlit>::link(&mut self.inject, &mut self.injector.inject);
        self.injector.called.next = self.called.val().get_bit(0);
        OfferOut::<WORD>::join(&mut self.injector.home, &mut self.ejector.offers[0]);
        self.ejector.joined.ready.next = self.eject.ready.val();
        self.eject.valid.next = self.ejector.joined.valid.val();
        self.eject.data.next.data = self.ejector.joined.data.val().get_bits::<FLIT_BITS>(0);
        self.eject.data.next.parity = self.ejector.joined.data.val().get_bit(PARITY_AT);
        self.eject.data.next.tail = self.ejector.joined.data.val().get_bit(TAIL_AT);
    }
}
