//! One node: a quad and its IQ-Link.

mod agenda;
mod controller;
mod dispatcher;
mod header;
mod packer;
mod store;
mod unpacker;

use uncore_cells::prelude::*;
use uncore_coherence::{Address, Miss, Order, Quad, QuadShape, Request, Response};
use uncore_prim::{StreamIn, StreamOut, several};

use self::controller::Controller;
use self::dispatcher::Dispatcher;
use self::header::Header;
pub use self::header::{BlockPort, Transfer, View};
use self::packer::Packer;
use self::store::Store;
use self::unpacker::Unpacker;
use crate::link::{Link, Symbol};
use crate::{NODE, Shape};

/// A quad with its memory, its remote cache, their directories, and its place on the ring.
///
/// A pulse on `inspect` clears `view`, which then shows the node's entries for `inspected`.
///
/// - Latency: that of the quad for a hit; a miss takes as long as the protocol does.
/// - Reset: `ready` rises when the tables and memories are clear. Offer nothing before.
/// - Assumes: `id` is constant, and `inspected` holds until `view` is valid.
#[derive(LogicBlock, Contract, Default)]
pub struct Node {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub id: Signal<In, Bits<NODE>>,
    pub ready: Signal<Out, Bit>,
    /// No posted write, no job, and no request out, one cycle ago.
    pub quiet: Signal<Out, Bit>,
    pub request: Vec<StreamIn<Request>>,
    pub response: Vec<StreamOut<Response>>,
    pub landed: Vec<Signal<Out, Bit>>,
    pub block: BlockPort,
    pub inspect: Signal<In, Bit>,
    pub inspected: Signal<In, Address>,
    pub view: Signal<Out, View>,
    pub link_in: Signal<In, Symbol>,
    pub link_out: Signal<Out, Symbol>,
    quad: Quad,
    store: Store,
    dispatcher: Dispatcher,
    controller: Controller,
    requests: Unpacker,
    responses: Unpacker,
    packer: Packer,
    link: Link,
    cleared: Reg<Bit>,
    settled: Reg<Bit>,
    inspecting: Reg<Bit>,
    seen: Reg<View>,
}

impl Node {
    pub fn new(shape: Shape) -> Self {
        Self {
            request: several(shape.cpus),
            response: several(shape.cpus),
            landed: several(shape.cpus),
            quad: Quad::new(QuadShape {
                homes: shape.link.nodes,
                ..shape.quad()
            }),
            store: Store::new(shape.directory),
            dispatcher: Dispatcher::new(),
            controller: Controller::new(shape.directory),
            link: Link::new(shape.link),
            ..Self::default()
        }
    }
}

impl Logic for Node {
    #[hdl_gen]
    fn update(&mut self) {
        child_setup!(self, quad, store, dispatcher, controller);
        child_setup!(self, requests, responses, packer, link);
        reg_setup!(self, cleared, settled, inspecting, seen);
        self.cleared.d.next = self.quad.ready.val()
            && self.store.ready.val()
            && self.controller.ready.val()
            && self.link.ready.val();
        self.ready.next = self.cleared.q.val();
        self.settled.d.next = self.quad.drained.val() && self.dispatcher.quiet.val();
        self.quiet.next = self.settled.q.val();
        for i in 0..self.request.len() {
            StreamIn::<Request>::link(&mut self.request[i], &mut self.quad.request[i]);
            StreamOut::<Response>::link(&mut self.response[i], &mut self.quad.response[i]);
            self.landed[i].next = self.quad.landed[i].val();
        }

        self.link.id.next = self.id.val();
        self.link.link_in.next = self.link_in.val();
        self.link_out.next = self.link.link_out.val();
        StreamOut::<Symbol>::join(&mut self.link.requests, &mut self.requests.symbols);
        StreamOut::<Symbol>::join(&mut self.link.responses, &mut self.responses.symbols);
        self.link.send_valid.next = self.packer.valid.val();
        self.link.send_response.next = self.dispatcher.serves.val();
        self.link.send.next = self.packer.symbol.val();

        StreamOut::<Header>::join(&mut self.requests.header, &mut self.dispatcher.requests);
        StreamOut::<Header>::join(&mut self.responses.header, &mut self.dispatcher.responses);
        StreamOut::<Miss>::join(&mut self.quad.fresh, &mut self.dispatcher.fresh);
        StreamOut::<Miss>::join(&mut self.quad.parked, &mut self.dispatcher.parked);
        self.quad.resume.next = self.dispatcher.resume.val();
        self.dispatcher.none_parked.next = self.quad.none_parked.val();
        self.dispatcher.request_room.next = self.link.request_room.val();
        self.dispatcher.response_room.next = self.link.response_room.val();
        self.dispatcher.finish.next = self.controller.finish.val();
        self.dispatcher.sent.next = self.controller.sent.val();
        self.dispatcher.granted.next = self.controller.granted.val();

        self.controller.id.next = self.id.val();
        self.controller.start.next = self.dispatcher.start.val();
        self.controller.job.next = self.dispatcher.job.val();
        self.controller.miss.next = self.dispatcher.miss.val();
        self.controller.may_ask.next = self.dispatcher.may_ask.val();
        self.controller.transfers_block.next = self.dispatcher.transfers_block.val();
        StreamOut::<Order>::join(&mut self.controller.order, &mut self.quad.order);
        self.controller.written_back.next = self.quad.store.val().write;
        self.requests.drain.next = self.controller.drain.val();
        self.responses.drain.next = self.controller.drain.val();
        self.controller.remains.next = self.requests.remains.val() || self.responses.remains.val();
        self.controller.word_valid.next =
            self.requests.word_valid.val() || self.responses.word_valid.val();
        self.controller.word.next = self.responses.word.val();
        if self.dispatcher.serves.val() {
            self.controller.word.next = self.requests.word.val();
        }
        self.packer.id.next = self.id.val();
        self.packer.start.next = self.controller.pack.val();
        self.packer.header.next = self.controller.packet.val();
        self.packer.word_valid.next = self.store.word_valid.val();
        self.packer.word.next = self.store.word.val();
        self.controller.fetch.next = self.packer.fetch.val();
        self.controller.packed.next = self.packer.done.val();

        self.store.id.next = self.id.val();
        self.store.from_bus.next = self.quad.store.val();
        self.store.from_controller.next = self.controller.store.val();
        self.store.region.next = self.controller.region.val();
        self.quad.stored_valid.next = self.store.word_valid.val();
        self.quad.stored.next = self.store.word.val();

        self.dispatcher.transfers.valid.next = self.block.valid.val();
        self.dispatcher.transfers.data.next = self.block.transfer.val();
        self.block.ready.next = self.dispatcher.transfers.ready.val();
        self.block.fetch.next = self.store.fetch.val();
        self.store.outgoing.next = self.block.outgoing.val();
        self.block.deliver.next = self.store.deliver.val();
        self.block.incoming.next = self.store.incoming.val();
        self.block.done.next = self.dispatcher.transferred.val();

        self.dispatcher.inspections.valid.next = self.inspecting.q.val();
        self.dispatcher.inspections.data.next = self.inspected.val();
        self.inspecting.d.next = self.inspect.val()
            || (self.inspecting.q.val() && !self.dispatcher.inspections.ready.val());
        if self.controller.view.val().valid {
            self.seen.d.next = self.controller.view.val();
        }
        if self.inspect.val() {
            self.seen.d.next.valid = false;
        }
        self.view.next = self.seen.q.val();
    }
}
