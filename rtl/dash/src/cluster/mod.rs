//! One cluster: a quad, its memory, and its directory controller.

mod controller;
mod dispatcher;
mod performer;
mod store;

use uncore_cells::prelude::*;
use uncore_coherence::{Address, Miss, Order, Quad, Request, Response};
use uncore_network::{Flit, TaggedFlit};
use uncore_prim::{StreamIn, StreamOut, several};

use self::controller::Controller;
use self::store::Store;
use crate::Shape;
use crate::header::{Number, Set};
use crate::protocol::{CopyState, LineState};

/// What a cluster's tables say of a line. Only its home has a state and presence bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct, Packed)]
pub struct View {
    pub presence: Set,
    pub state: LineState,
    pub copy: CopyState,
    pub valid: Bit,
}

/// A quad with its memory, its remote access cache and their controller.
///
/// A pulse on `inspect` clears `view`, which then shows the cluster's entries for `inspected`.
///
/// - Latency: that of the quad for a hit, and 14 cycles for a miss that stays in the cluster.
/// - Reset: `ready` rises when the tables and the memory are clear. Offer nothing before.
/// - Assumes: `id` is constant, and `inspected` holds until `view` is valid.
#[derive(LogicBlock, Contract, Default)]
pub struct Cluster {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub id: Signal<In, Number>,
    pub ready: Signal<Out, Bit>,
    /// No posted write, no job, and no request out, one cycle ago.
    pub quiet: Signal<Out, Bit>,
    pub request: Vec<StreamIn<Request>>,
    pub response: Vec<StreamOut<Response>>,
    pub landed: Vec<Signal<Out, Bit>>,
    pub inspect: Signal<In, Bit>,
    pub inspected: Signal<In, Address>,
    pub view: Signal<Out, View>,
    pub requests_in: StreamIn<Flit>,
    pub replies_in: StreamIn<Flit>,
    pub requests_out: StreamOut<TaggedFlit>,
    pub replies_out: StreamOut<TaggedFlit>,
    quad: Quad,
    store: Store,
    controller: Controller,
    cleared: Reg<Bit>,
    settled: Reg<Bit>,
    inspecting: Reg<Bit>,
    seen: Reg<View>,
}

impl Cluster {
    pub fn new(shape: Shape) -> Self {
        Self {
            request: several(shape.cpus),
            response: several(shape.cpus),
            landed: several(shape.cpus),
            quad: Quad::new(shape.quad()),
            store: Store::new(shape.directory),
            controller: Controller::new(shape),
            ..Self::default()
        }
    }
}

impl Logic for Cluster {
    #[hdl_gen]
    fn update(&mut self) {
        child_setup!(self, quad, store, controller);
        reg_setup!(self, cleared, settled, inspecting, seen);
        self.cleared.d.next =
            self.quad.ready.val() && self.store.ready.val() && self.controller.ready.val();
        self.ready.next = self.cleared.q.val();
        self.settled.d.next = self.quad.drained.val() && self.controller.resume.val();
        self.quiet.next = self.settled.q.val();
        for i in 0..self.request.len() {
            StreamIn::<Request>::link(&mut self.request[i], &mut self.quad.request[i]);
            StreamOut::<Response>::link(&mut self.response[i], &mut self.quad.response[i]);
            self.landed[i].next = self.quad.landed[i].val();
        }

        self.controller.id.next = self.id.val();
        StreamOut::<Miss>::join(&mut self.quad.fresh, &mut self.controller.fresh);
        StreamOut::<Miss>::join(&mut self.quad.parked, &mut self.controller.parked);
        self.quad.resume.next = self.controller.resume.val();
        self.controller.none_parked.next = self.quad.none_parked.val();
        StreamOut::<Order>::join(&mut self.controller.order, &mut self.quad.order);
        StreamIn::<Flit>::link(&mut self.requests_in, &mut self.controller.requests_in);
        StreamIn::<Flit>::link(&mut self.replies_in, &mut self.controller.replies_in);
        StreamOut::<TaggedFlit>::link(&mut self.requests_out, &mut self.controller.requests_out);
        StreamOut::<TaggedFlit>::link(&mut self.replies_out, &mut self.controller.replies_out);

        self.store.id.next = self.id.val();
        self.store.at_home.next = self.controller.at_home.val();
        self.store.passing.next = self.controller.passing.val();
        self.store.from_bus.next = self.quad.store.val();
        self.store.from_controller.next = self.controller.store.val();
        self.controller.from_bus.next = self.quad.store.val();
        self.controller.stored.next = self.store.word.val();
        self.quad.stored_valid.next = self.store.word_valid.val();
        self.quad.stored.next = self.store.word.val();

        self.controller.inspections.valid.next = self.inspecting.q.val();
        self.controller.inspections.data.next = self.inspected.val();
        self.inspecting.d.next = self.inspect.val()
            || (self.inspecting.q.val() && !self.controller.inspections.ready.val());
        if self.controller.view.val().valid {
            self.seen.d.next = self.controller.view.val();
        }
        if self.inspect.val() {
            self.seen.d.next.valid = false;
        }
        self.view.next = self.seen.q.val();
    }
}
