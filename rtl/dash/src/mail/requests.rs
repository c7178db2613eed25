use smart_default::SmartDefault;
use uncore_cells::prelude::*;
use uncore_network::TaggedFlit;
use uncore_prim::{Fifo, StreamOut};

use super::Letter;
use super::roster::Roster;
use super::sender::Sender;
use crate::Shape;
use crate::header::{Header, Number, Set};
use crate::protocol::{Decision, Event};

/// All that a cluster sends on the request mesh: its own request, forwarded ones, and the
/// invalidations of one pending entry. Each has a place of its own, so none takes another's.
///
/// - Latency: the first flit is offered 2 cycles after `done`, if the sender is idle.
/// - Reset: empty.
/// - Assumes: a decision sends only what there is room for.
#[derive(LogicBlock, Contract, SmartDefault)]
pub struct Requests {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub id: Signal<In, Number>,
    pub job: Signal<In, Header>,
    pub done: Signal<In, Bit>,
    pub decision: Signal<In, Decision>,
    pub owner: Signal<In, Number>,
    pub others: Signal<In, Set>,
    pub can_forward: Signal<Out, Bit>,
    pub can_invalidate: Signal<Out, Bit>,
    pub flits: StreamOut<TaggedFlit>,
    #[default(Fifo::new(1))]
    own: Fifo<Letter>,
    #[default(Fifo::new(1))]
    forwarded: Fifo<Letter>,
    sharers: Roster,
    invalidation: DataReg<Header>,
    invalidating: Reg<Bit>,
    sender: Sender,
    header: Signal<Local, Header>,
    letter: Signal<Local, Letter>,
    the_pending_entry_is_free_when_taken: Assert,
}

impl Requests {
    pub fn new(shape: Shape) -> Self {
        Self {
            forwarded: Fifo::new(shape.depth),
            sender: Sender::new(shape.nodes),
            ..Self::default()
        }
    }
}

impl Logic for Requests {
    #[hdl_gen]
    fn update(&mut self) {
        child_setup!(self, own, forwarded, sharers, sender);
        reg_setup!(self, invalidating);
        data_setup!(self, invalidation);
        self.letter.next.addressed = true;
        self.letter.next.carries = false;

        self.header.next = self.job.val();
        self.header.next.event = self.decision.val().request;
        self.letter.next.header = self.header.val();
        self.letter.next.target = self.job.val().home;
        self.own.push.valid.next = self.done.val() && self.header.val().event != Event::Nothing;
        self.own.push.data.next = self.letter.val();
        StreamOut::<Letter>::join(&mut self.own.pop, &mut self.sender.letters[0]);

        self.header.next.event = self.decision.val().forward;
        self.letter.next.header = self.header.val();
        self.letter.next.target = self.owner.val();
        self.forwarded.push.valid.next =
            self.done.val() && self.header.val().event != Event::Nothing;
        self.forwarded.push.data.next = self.letter.val();
        self.can_forward.next = self.forwarded.push.ready.val();
        StreamOut::<Letter>::join(&mut self.forwarded.pop, &mut self.sender.letters[1]);

        self.invalidating.d.next = self.done.val() && self.decision.val().invalidates;
        self.sharers.joining.next = 0.into();
        if self.invalidating.q.val() {
            self.sharers.joining.next = self.others.val();
            self.invalidation.d.next = self.job.val();
        }
        self.can_invalidate.next = self.sharers.empty.val();
        self.header.next = self.invalidation.q.val();
        self.header.next.event = Event::Invalidate;
        self.letter.next.header = self.header.val();
        self.letter.next.target = self.sharers.member.data.val();
        self.sender.letters[2].valid.next = self.sharers.member.valid.val();
        self.sender.letters[2].data.next = self.letter.val();
        self.sharers.member.ready.next = self.sender.letters[2].ready.val();

        self.sender.id.next = self.id.val();
        self.sender.stocked.next = false;
        self.sender.word.next = 0.into();
        StreamOut::<TaggedFlit>::link(&mut self.flits, &mut self.sender.flits);

        self.the_pending_entry_is_free_when_taken.holds.next =
            !self.invalidating.q.val() || self.sharers.empty.val();
    }
}
