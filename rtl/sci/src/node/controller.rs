use uncore_cells::prelude::*;
use uncore_coherence::{ADDRESS, Action, Miss, OFFSET, Order, StoreAccess, Word};
use uncore_prim::StreamOut;

use super::header::{Header, Region, View};
use crate::protocol::{Decision, Event, Grant, Recall};
use crate::{BLOCK_BITS, DirectoryShape, LINE, LINE_BITS, NODE, NarrowDirectory};

/// The size field of a packet that carries a line.
const LINE_SIZE: u64 = 2;
/// The bits of an address that stay the same within a packet.
const FIXED: u64 = (1 << ADDRESS) - (1 << BLOCK_BITS);

/// Does one job: asks the directory, and then recalls, stores, grants and sends as it says.
///
/// Nothing else touches the node's entries or its bus meanwhile, so a job is one step of the
/// protocol, as in the model checker. Block transfers take the same path, with no entry.
///
/// - Latency: 7 cycles from `start` to `finish`, and the time of each action.
/// - Reset: idle.
/// - Assumes: the job holds until `finish`, and there is room for its packet.
#[derive(LogicBlock, Contract, Default)]
pub struct Controller {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub ready: Signal<Out, Bit>,
    pub id: Signal<In, Bits<NODE>>,
    pub start: Signal<In, Bit>,
    pub job: Signal<In, Header>,
    pub miss: Signal<In, Miss>,
    pub may_ask: Signal<In, Bit>,
    pub transfers_block: Signal<In, Bit>,
    pub finish: Signal<Out, Bit>,
    pub sent: Signal<Out, Bit>,
    pub granted: Signal<Out, Bit>,
    /// Valid for one cycle, after a job that only looks.
    pub view: Signal<Out, View>,
    pub order: StreamOut<Order>,
    /// The bus is putting a modified line back.
    pub written_back: Signal<In, Bit>,
    pub drain: Signal<Out, Bit>,
    pub remains: Signal<In, Bit>,
    pub word_valid: Signal<In, Bit>,
    pub word: Signal<In, Word>,
    pub pack: Signal<Out, Bit>,
    pub packet: Signal<Out, Header>,
    pub fetch: Signal<In, Bit>,
    pub packed: Signal<In, Bit>,
    pub store: Signal<Out, StoreAccess>,
    pub region: Signal<Out, Region>,
    directory: NarrowDirectory,
    working: Reg<Bit>,
    recalling: Reg<Bit>,
    draining: Reg<Bit>,
    granting: Reg<Bit>,
    to_send: Reg<Bit>,
    packing: Reg<Bit>,
    keeps: Reg<Bit>,
    place: Reg<Region>,
    outgoing: Reg<Header>,
    cursor: Reg<Bits<BLOCK_BITS>>,
    decision: Signal<Local, Decision>,
    event: Signal<Local, Event>,
    subject: Signal<Local, Bits<ADDRESS>>,
    stored: Signal<Local, Bit>,
    every_event_is_legal: Assert,
    a_line_is_replaced_while_a_processor_holds_it_modified: Cover,
}

impl Controller {
    pub fn new(shape: DirectoryShape) -> Self {
        Self {
            directory: NarrowDirectory::new(shape),
            ..Self::default()
        }
    }
}

impl Logic for Controller {
    #[hdl_gen]
    fn update(&mut self) {
        child_setup!(self, directory);
        reg_setup!(
            self, working, recalling, draining, granting, to_send, packing
        );
        reg_setup!(self, keeps, place, outgoing, cursor);
        self.ready.next = self.directory.ready.val();
        self.event.next = self.job.val().event;
        self.directory.id.next = self.id.val();
        self.directory.start.next = self.start.val();
        self.directory.event.next = self.event.val();
        self.directory.home.next = self.job.val().address.get_bits::<NODE>(OFFSET);
        self.directory.line.next = self.job.val().address.get_bits::<LINE>(LINE_BITS);
        self.directory.sender.next = self.job.val().peer;
        self.directory.argument.next = self.job.val().argument;
        self.directory.may_ask.next = self.may_ask.val();
        self.decision.next = self.directory.decision.val();
        self.subject.next = (bit_cast::<ADDRESS, NODE>(self.directory.subject_home.val()) << 30)
            | (bit_cast::<ADDRESS, LINE>(self.directory.subject_line.val()) << 4);

        if self.order.ready.val() {
            self.recalling.d.next = false;
            self.granting.d.next = self.granting.q.val() && self.recalling.q.val();
        }
        self.drain.next = self.draining.q.val() && !self.recalling.q.val();
        self.draining.d.next = self.draining.q.val() && self.remains.val();
        self.stored.next = !self.recalling.q.val() && !self.draining.q.val();
        self.order.valid.next =
            self.recalling.q.val() || (self.granting.q.val() && !self.draining.q.val());
        self.order.data.next.miss = self.miss.val();
        if self.recalling.q.val() {
            self.order.data.next.miss.address = self.subject.val();
            self.order.data.next.action = Action::Invalidate;
            if self.decision.val().recall == Recall::Share {
                self.order.data.next.action = Action::Share;
            }
        } else {
            match self.decision.val().grant {
                Grant::Lend => self.order.data.next.action = Action::Lend,
                Grant::Give => self.order.data.next.action = Action::Give,
                _ => self.order.data.next.action = Action::Dismiss,
            }
        }
        self.pack.next = self.to_send.q.val() && self.stored.val() && !self.granting.q.val();
        self.packet.next = self.outgoing.q.val();
        if self.pack.val() {
            self.to_send.d.next = false;
            self.packing.d.next = true;
        } else if self.packed.val() {
            self.packing.d.next = false;
        }
        self.finish.next = self.working.q.val()
            && self.stored.val()
            && !(self.granting.q.val() || self.to_send.q.val() || self.packing.q.val());
        if self.finish.val() {
            self.working.d.next = false;
        }
        self.sent.next = self.decision.val().send != Event::Nothing;
        self.granted.next = self.decision.val().grant != Grant::Nothing;

        self.store.next.data = self.word.val();
        self.store.next.address = (self.outgoing.q.val().address & FIXED)
            | bit_cast::<ADDRESS, BLOCK_BITS>(self.cursor.q.val());
        self.store.next.read = self.fetch.val();
        self.store.next.write = self.word_valid.val() && self.keeps.q.val();
        self.region.next = self.place.q.val();
        if self.fetch.val() || self.word_valid.val() {
            self.cursor.d.next = self.cursor.q.val() + 1;
        }

        if self.directory.done.val() {
            self.working.d.next = true;
            self.recalling.d.next = self.decision.val().recall != Recall::Nothing;
            self.draining.d.next = self.remains.val();
            self.granting.d.next = self.granted.val();
            if self.event.val() == Event::BlockRead
                || self.event.val() == Event::BlockWrite
                || self.event.val() == Event::BlockDone
            {
                self.keeps.d.next = true;
                self.to_send.d.next = self.event.val() != Event::BlockDone;
                self.cursor.d.next = self.job.val().address.get_bits::<BLOCK_BITS>(0);
                self.outgoing.d.next = self.job.val();
                self.place.d.next = Region::Port;
                if !self.transfers_block.val() && self.event.val() != Event::BlockDone {
                    self.place.d.next = Region::Blocks;
                    self.outgoing.d.next.event = Event::BlockDone;
                }
                // The data goes with a write's request, and with a read's response.
                self.outgoing.d.next.size = 0.into();
                if self.transfers_block.val() == (self.event.val() == Event::BlockWrite) {
                    self.outgoing.d.next.size = self.job.val().argument.get_bits::<2>(0);
                }
            } else {
                self.keeps.d.next = self.decision.val().stores;
                self.to_send.d.next = self.sent.val();
                self.cursor.d.next = self.subject.val().get_bits::<BLOCK_BITS>(0);
                self.place.d.next = Region::Lines;
                self.outgoing.d.next.address = self.subject.val();
                self.outgoing.d.next.peer = self.directory.named[3].val();
                self.outgoing.d.next.argument = self.directory.named[4].val();
                self.outgoing.d.next.event = self.decision.val().send;
                self.outgoing.d.next.size = 0.into();
                if self.decision.val().carries {
                    self.outgoing.d.next.size = LINE_SIZE.into();
                }
            }
        }

        self.view.next.predecessor = self.directory.named[0].val();
        self.view.next.successor = self.directory.named[1].val();
        self.view.next.head = self.directory.named[2].val();
        self.view.next.memory = self.decision.val().memory;
        self.view.next.cache = self.decision.val().cache;
        self.view.next.valid = self.directory.done.val() && self.event.val() == Event::Nothing;

        self.every_event_is_legal.holds.next =
            !self.directory.done.val() || self.decision.val().legal;
        self.a_line_is_replaced_while_a_processor_holds_it_modified
            .holds
            .next =
            self.recalling.q.val() && self.directory.replaces.val() && self.written_back.val();
    }
}
