use uncore_cells::prelude::*;
use uncore_coherence::Word;
use uncore_network::TaggedFlit;
use uncore_prim::StreamOut;

use super::Letter;
use super::outbox::{Outbox, Parcel};
use super::roster::Roster;
use super::sender::Sender;
use super::turns::Turns;
use crate::header::{Header, Number};
use crate::protocol::{Decision, Event, Favour};
use crate::{LINE, Shape};

/// All that a cluster sends on the reply mesh: a job's parcel, acknowledgements, and calls.
///
/// The last two wait in sets that are never full, so a job that takes a reply needs no room.
/// A parcel with data sets out at `done`, ahead of its words. All else waits for `finish`, since
/// it tells that the cluster's copies are gone.
///
/// - Latency: the first flit is offered 2 cycles after its parcel, if the sender is idle.
/// - Reset: empty.
/// - Assumes: a job that may send a parcel starts only while `room` is high.
#[derive(LogicBlock, Contract, Default)]
pub struct Replies {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub id: Signal<In, Number>,
    pub room: Signal<Out, Bit>,
    pub job: Signal<In, Header>,
    pub favour: Signal<Out, Favour>,
    pub done: Signal<In, Bit>,
    pub finish: Signal<In, Bit>,
    pub decision: Signal<In, Decision>,
    pub subject_home: Signal<In, Number>,
    pub subject_line: Signal<In, Bits<LINE>>,
    pub count: Signal<In, Number>,
    pub creditor: Signal<In, Number>,
    pub packs: Signal<In, Bit>,
    pub packed: Signal<In, Word>,
    pub filled: Signal<In, Bit>,
    pub flits: StreamOut<TaggedFlit>,
    outbox: Outbox,
    creditors: Roster,
    turns: Turns,
    sender: Sender,
    sends_late: DataReg<Bit>,
    header: Signal<Local, Header>,
    parcel: Signal<Local, Parcel>,
    letter: Signal<Local, Letter>,
}

impl Replies {
    pub fn new(shape: Shape) -> Self {
        Self {
            outbox: Outbox::new(shape.depth),
            sender: Sender::new(shape.nodes),
            ..Self::default()
        }
    }
}

impl Logic for Replies {
    #[hdl_gen]
    fn update(&mut self) {
        child_setup!(self, outbox, creditors, turns, sender);
        data_setup!(self, sends_late);
        self.header.next = self.job.val();
        self.header.next.event = self.decision.val().notice;
        self.header.next.home = self.subject_home.val();
        self.header.next.line = self.subject_line.val();
        self.header.next.repeated = false;
        self.parcel.next.notice = self.header.val();
        self.parcel.next.reply = self.decision.val().reply;
        self.parcel.next.replies = self.decision.val().reply != Event::Nothing;
        self.parcel.next.notifies = self.decision.val().notice != Event::Nothing;
        self.parcel.next.reply_carries = self.decision.val().carries;
        self.parcel.next.notice_carries =
            self.decision.val().carries && self.decision.val().notice != Event::Transfer;
        // The home acknowledges a notice, and the sharers their invalidations.
        self.parcel.next.count =
            bits::<4>(0).replace_bit(0, self.decision.val().notice != Event::Nothing);
        if self.decision.val().invalidates {
            self.parcel.next.count = self.count.val();
        }
        self.sends_late.d.next = self.parcel.val().replies && !self.decision.val().carries;
        self.outbox.parcels.valid.next = (self.done.val() && self.decision.val().carries)
            || (self.finish.val() && self.sends_late.q.val());
        self.outbox.parcels.data.next = self.parcel.val();
        self.room.next = self.outbox.parcels.ready.val();
        self.outbox.packs.next = self.packs.val();
        self.outbox.packed.next = self.packed.val();
        self.outbox.filled.next = self.filled.val();
        self.outbox.beat.next = self.sender.beat.val();
        StreamOut::<Letter>::join(&mut self.outbox.letters, &mut self.sender.letters[0]);

        self.creditors.joining.next = 0.into();
        if self.finish.val() && self.decision.val().acknowledges {
            self.creditors.joining.next = bits::<16>(1) << self.creditor.val();
        }
        self.header.next.word = 0.into();
        self.header.next.line = 0.into();
        self.header.next.home = 0.into();
        self.header.next.argument = 0.into();
        self.letter.next.addressed = false;
        self.letter.next.carries = false;
        self.header.next.event = Event::Ack;
        self.letter.next.header = self.header.val();
        self.letter.next.target = self.creditors.member.data.val();
        self.sender.letters[1].valid.next = self.creditors.member.valid.val();
        self.sender.letters[1].data.next = self.letter.val();
        self.creditors.member.ready.next = self.sender.letters[1].ready.val();

        self.turns.requester.next = self.job.val().argument;
        self.turns.done.next = self.done.val();
        self.turns.turn.next = self.decision.val().turn;
        self.favour.next = self.turns.favour.val();
        self.header.next.event = Event::Call;
        self.letter.next.header = self.header.val();
        self.letter.next.target = self.turns.calls.data.val();
        self.sender.letters[2].valid.next = self.turns.calls.valid.val();
        self.sender.letters[2].data.next = self.letter.val();
        self.turns.calls.ready.next = self.sender.letters[2].ready.val();

        self.sender.id.next = self.id.val();
        self.sender.stocked.next = self.outbox.stocked.val();
        self.sender.word.next = self.outbox.word.val();
        StreamOut::<TaggedFlit>::link(&mut self.flits, &mut self.sender.flits);
    }
}
