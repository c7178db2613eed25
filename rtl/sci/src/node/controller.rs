use uncore_cells::prelude::*;
use uncore_coherence::{ADDRESS, Action, Miss, OFFSET, Order, StoreAccess, Word};
use uncore_prim::StreamOut;

use super::agenda::Agenda;
use super::header::{Header, Region, View};
use crate::protocol::{
    ARGUMENT, Decision, Event, Grant, HEAD, PREDECESSOR, Recall, SUCCESSOR, TARGET,
};
use crate::{BLOCK_BITS, DirectoryShape, LINE, LINE_BITS, NODE, NarrowDirectory};

/// The size field of a packet that carries a line.
const LINE_SIZE: u64 = 2;
/// The bits of an address that stay the same within a packet.
const FIXED: u64 = (1 << ADDRESS) - (1 << BLOCK_BITS);

/// Does one job: asks the directory, and then stores, recalls or grants, and sends as it says.
///
/// Nothing else touches the node's entries or its bus meanwhile, so a job is one step of the
/// protocol, as in the model checker. Block transfers take the same path, with no entry.
///
/// - Latency: 10 cycles from `start` to `finish`, and the time of each action.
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
    agenda: Agenda,
    sends: DataReg<Bit>,
    grants: DataReg<Bit>,
    recalls: DataReg<Bit>,
    action: DataReg<Action>,
    block_request: DataReg<Bit>,
    block_response: DataReg<Bit>,
    /// The block's data goes out with this job's packet.
    ships: DataReg<Bit>,
    looks: DataReg<Bit>,
    keeps: DataReg<Bit>,
    place: DataReg<Region>,
    first_word: DataReg<Bits<LINE_BITS>>,
    peer: DataReg<Bits<NODE>>,
    argument: DataReg<Bits<NODE>>,
    size: DataReg<Bits<2>>,
    command: DataReg<Event>,
    cursor: DataReg<Bits<BLOCK_BITS>>,
    decision: Signal<Local, Decision>,
    event: Signal<Local, Event>,
    subject: Signal<Local, Bits<ADDRESS>>,
    word_in_line: Signal<Local, Bits<LINE_BITS>>,
    is_block: Signal<Local, Bit>,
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
        child_setup!(self, directory, agenda);
        data_setup!(self, sends, grants, recalls, action);
        data_setup!(
            self,
            block_request,
            block_response,
            ships,
            looks,
            keeps,
            place
        );
        data_setup!(self, first_word, peer, argument, size, command, cursor);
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

        // The decision comes a cycle before `done`, so these are ready in time.
        self.sends.d.next = self.decision.val().send != Event::Nothing;
        self.grants.d.next = self.decision.val().grant != Grant::Nothing;
        self.recalls.d.next = self.decision.val().recall != Recall::Nothing;
        match self.decision.val().grant {
            Grant::Lend => self.action.d.next = Action::Lend,
            Grant::Give => self.action.d.next = Action::Give,
            Grant::Dismiss => self.action.d.next = Action::Dismiss,
            Grant::Nothing => {
                self.action.d.next = Action::Invalidate;
                if self.decision.val().recall == Recall::Share {
                    self.action.d.next = Action::Share;
                }
            }
        }
        self.block_request.d.next =
            self.event.val() == Event::BlockRead || self.event.val() == Event::BlockWrite;
        self.block_response.d.next = self.event.val() == Event::BlockDone;
        self.ships.d.next = self.transfers_block.val() == (self.event.val() == Event::BlockWrite);
        self.looks.d.next = self.event.val() == Event::Nothing;
        self.is_block.next = self.block_request.q.val() || self.block_response.q.val();

        self.agenda.load.next = self.directory.done.val();
        self.agenda.orders.next = self.grants.q.val() || self.recalls.q.val();
        self.agenda.sends.next = self.sends.q.val() || self.block_request.q.val();
        self.agenda.remains.next = self.remains.val();
        self.agenda.obeyed.next = self.order.ready.val();
        self.agenda.packed.next = self.packed.val();
        self.drain.next = self.agenda.drain.val();
        self.pack.next = self.agenda.pack.val();
        self.finish.next = self.agenda.finish.val();
        self.sent.next = self.sends.q.val();
        self.granted.next = self.grants.q.val();
        self.order.valid.next = self.agenda.order.val();
        self.order.data.next.action = self.action.q.val();
        self.order.data.next.miss = self.miss.val();
        self.order.data.next.miss.address = self.subject.val()
            | bit_cast::<ADDRESS, LINE_BITS>(self.miss.val().address.get_bits::<LINE_BITS>(0));

        self.packet.next.address =
            self.subject.val() | bit_cast::<ADDRESS, LINE_BITS>(self.first_word.q.val());
        self.packet.next.peer = self.peer.q.val();
        self.packet.next.argument = self.argument.q.val();
        self.packet.next.size = self.size.q.val();
        self.packet.next.event = self.command.q.val();
        self.store.next.data = self.word.val();
        self.store.next.address =
            (self.subject.val() & FIXED) | bit_cast::<ADDRESS, BLOCK_BITS>(self.cursor.q.val());
        self.store.next.read = self.fetch.val();
        self.store.next.write = self.word_valid.val() && self.keeps.q.val();
        self.region.next = self.place.q.val();
        if self.fetch.val() || self.word_valid.val() {
            self.cursor.d.next = self.cursor.q.val() + 1;
        }

        self.word_in_line.next = 0.into();
        if self.is_block.val() {
            self.word_in_line.next = self.job.val().address.get_bits::<LINE_BITS>(0);
        }
        if self.directory.done.val() {
            self.keeps.d.next = self.is_block.val() || self.decision.val().stores;
            self.first_word.d.next = self.word_in_line.val();
            self.cursor.d.next = self.subject.val().get_bits::<BLOCK_BITS>(0)
                | bit_cast::<BLOCK_BITS, LINE_BITS>(self.word_in_line.val());
            self.place.d.next = Region::Lines;
            self.peer.d.next = self.directory.named[TARGET].val();
            self.argument.d.next = self.directory.named[ARGUMENT].val();
            self.command.d.next = self.decision.val().send;
            self.size.d.next = 0.into();
            if self.transfers_block.val() {
                self.argument.d.next = self.job.val().argument;
                self.command.d.next = self.event.val();
            } else if self.block_request.q.val() {
                self.place.d.next = Region::Blocks;
                self.command.d.next = Event::BlockDone;
            }
            if self.transfers_block.val() || self.block_response.q.val() {
                self.place.d.next = Region::Port;
            }
            if self.block_request.q.val() && self.ships.q.val() {
                self.size.d.next = self.job.val().argument.get_bits::<2>(0);
            } else if self.decision.val().carries {
                self.size.d.next = LINE_SIZE.into();
            }
        }

        self.view.next.predecessor = self.directory.named[PREDECESSOR].val();
        self.view.next.successor = self.directory.named[SUCCESSOR].val();
        self.view.next.head = self.directory.named[HEAD].val();
        self.view.next.memory = self.decision.val().memory;
        self.view.next.cache = self.decision.val().cache;
        self.view.next.valid = self.directory.done.val() && self.looks.q.val();

        self.every_event_is_legal.holds.next =
            !self.directory.done.val() || self.decision.val().legal;
        self.a_line_is_replaced_while_a_processor_holds_it_modified
            .holds
            .next = self.directory.replaces.val() && self.written_back.val();
    }
}
