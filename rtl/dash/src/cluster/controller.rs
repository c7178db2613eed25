use smart_default::SmartDefault;
use uncore_cells::prelude::*;
use uncore_coherence::{Address, Miss, Order, StoreAccess, Word};
use uncore_network::{Flit, TaggedFlit};
use uncore_prim::{StreamIn, StreamOut};

use super::View;
use super::dispatcher::Dispatcher;
use super::performer::Performer;
use crate::header::{Header, Number};
use crate::mail::{Receiver, Replies, Requests};
use crate::protocol::Event;
use crate::{Directory, Shape};

/// Serves a cluster's misses and packets, one job at a time. Nothing else touches its tables or
/// its bus meanwhile, so a job is one step of the protocol, as in the model checker.
///
/// - Latency: 5 cycles from a fresh miss to its order, and at least 8 from one job to the next.
/// - Reset: idle, and `ready` rises when the tables are clear. Offer nothing before.
#[derive(LogicBlock, Contract, SmartDefault)]
pub struct Controller {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub ready: Signal<Out, Bit>,
    pub id: Signal<In, Number>,
    pub fresh: StreamIn<Miss>,
    pub parked: StreamIn<Miss>,
    /// There is no job, and no request out.
    pub resume: Signal<Out, Bit>,
    pub none_parked: Signal<In, Bit>,
    pub order: StreamOut<Order>,
    pub from_bus: Signal<In, StoreAccess>,
    pub store: Signal<Out, StoreAccess>,
    pub at_home: Signal<Out, Bit>,
    pub passing: Signal<Out, Bit>,
    pub stored: Signal<In, Word>,
    pub inspections: StreamIn<Address>,
    /// Valid for one cycle, after an inspection.
    pub view: Signal<Out, View>,
    pub requests_in: StreamIn<Flit>,
    pub replies_in: StreamIn<Flit>,
    pub requests_out: StreamOut<TaggedFlit>,
    pub replies_out: StreamOut<TaggedFlit>,
    request_receiver: Receiver,
    reply_receiver: Receiver,
    dispatcher: Dispatcher,
    directory: Directory,
    performer: Performer,
    requests: Requests,
    replies: Replies,
    #[default(Constant::new(Header::default()))]
    nowhere: Constant<Header>,
}

impl Controller {
    pub fn new(shape: Shape) -> Self {
        Self {
            directory: Directory::new(shape.directory),
            requests: Requests::new(shape),
            replies: Replies::new(shape),
            ..Self::default()
        }
    }
}

impl Logic for Controller {
    #[hdl_gen]
    fn update(&mut self) {
        child_setup!(self, request_receiver, reply_receiver, dispatcher);
        child_setup!(self, directory, performer, requests, replies);
        self.ready.next = self.directory.ready.val();
        StreamIn::<Flit>::link(&mut self.requests_in, &mut self.request_receiver.flits);
        StreamIn::<Flit>::link(&mut self.replies_in, &mut self.reply_receiver.flits);
        self.request_receiver.wanted.next = self.nowhere.val();
        self.request_receiver.words.ready.next = false;
        self.reply_receiver.wanted.next = self.directory.wanted.val();

        self.dispatcher.id.next = self.id.val();
        self.dispatcher.request_bids.next = self.request_receiver.bids.val();
        self.dispatcher.reply_bids.next = self.reply_receiver.bids.val();
        StreamOut::<Header>::join(
            &mut self.request_receiver.header,
            &mut self.dispatcher.requests,
        );
        StreamOut::<Header>::join(
            &mut self.reply_receiver.header,
            &mut self.dispatcher.replies,
        );
        StreamIn::<Address>::link(&mut self.inspections, &mut self.dispatcher.inspections);
        StreamIn::<Miss>::link(&mut self.fresh, &mut self.dispatcher.fresh);
        StreamIn::<Miss>::link(&mut self.parked, &mut self.dispatcher.parked);
        self.resume.next = self.dispatcher.resume.val();
        self.dispatcher.none_parked.next = self.none_parked.val();
        self.dispatcher.wanted.next = self.directory.wanted.val();
        self.dispatcher.retries.next = self.directory.retries.val();
        self.dispatcher.free.next = self.directory.free.val();
        self.dispatcher.room.next = self.replies.room.val();
        self.dispatcher.finish.next = self.performer.finish.val();

        self.directory.id.next = self.id.val();
        self.directory.start.next = self.dispatcher.start.val();
        self.directory.job.next = self.dispatcher.job.val();
        self.directory.may_ask.next = self.dispatcher.may_ask.val();
        self.directory.favour.next = self.replies.favour.val();
        self.directory.can_forward.next = self.requests.can_forward.val();
        self.directory.can_invalidate.next = self.requests.can_invalidate.val();
        self.at_home.next = self.directory.at_home.val();
        self.view.next.presence = self.directory.others.val();
        self.view.next.state = self.directory.decision.val().state;
        self.view.next.copy = self.directory.decision.val().copy;
        self.view.next.valid =
            self.directory.done.val() && self.dispatcher.job.val().event == Event::Nothing;

        self.performer.done.next = self.directory.done.val();
        self.performer.decision.next = self.directory.decision.val();
        self.performer.home.next = self.directory.subject_home.val();
        self.performer.line.next = self.directory.subject_line.val();
        self.performer.word.next = self.dispatcher.job.val().word;
        self.performer.miss.next = self.dispatcher.miss.val();
        self.performer.from_bus.next = self.from_bus.val();
        self.performer.last.next = self.reply_receiver.last.val();
        StreamOut::<Word>::join(&mut self.reply_receiver.words, &mut self.performer.arriving);
        StreamOut::<Order>::link(&mut self.order, &mut self.performer.order);
        self.store.next = self.performer.store.val();
        self.passing.next = self.performer.passing.val();

        self.requests.id.next = self.id.val();
        self.requests.job.next = self.dispatcher.job.val();
        self.requests.done.next = self.directory.done.val();
        self.requests.decision.next = self.directory.decision.val();
        self.requests.owner.next = self.directory.owner.val();
        self.requests.others.next = self.directory.others.val();
        StreamOut::<TaggedFlit>::link(&mut self.requests_out, &mut self.requests.flits);

        self.replies.id.next = self.id.val();
        self.replies.job.next = self.dispatcher.job.val();
        self.replies.done.next = self.directory.done.val();
        self.replies.finish.next = self.performer.finish.val();
        self.replies.decision.next = self.directory.decision.val();
        self.replies.subject_home.next = self.directory.subject_home.val();
        self.replies.subject_line.next = self.directory.subject_line.val();
        self.replies.count.next = self.directory.count.val();
        self.replies.creditor.next = self.directory.creditor.val();
        self.replies.packs.next = self.performer.packs.val();
        self.replies.packed.next = self.stored.val();
        self.replies.filled.next = self.performer.filled.val();
        StreamOut::<TaggedFlit>::link(&mut self.replies_out, &mut self.replies.flits);
    }
}
