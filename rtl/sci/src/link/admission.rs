use uncore_cells::prelude::*;
use uncore_coherence::Table;
use uncore_prim::several;

use super::LinkShape;
use super::batches::Batches;
use super::header_rules::HeaderRules;
use super::place::Place;
use super::symbol::{SEQUENCE, SLOT};
use super::watcher::Watcher;
use crate::NODE;

/// What the receiver knows of one slot of one sender.
#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct)]
struct Record {
    /// That of the latest packet accepted.
    sequence: Bit,
    waiting: Bit,
    letter: Bit,
}

/// Decides whether a sound packet is accepted, refused as busy, or a repeat of one accepted.
///
/// - Latency: the verdict comes 1 cycle after `sound`.
/// - Reset: knows no sender, once `ready` is high.
/// - Assumes: `sound` comes 6 or more cycles after `parsed`, once, and the header holds from
///   `parsed` to the verdict.
#[derive(LogicBlock, Contract, Default)]
pub struct Admission {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub ready: Signal<Out, Bit>,
    pub parsed: Signal<In, Bit>,
    pub command: Signal<In, Bits<16>>,
    pub source: Signal<In, Bits<NODE>>,
    pub sound: Signal<In, Bit>,
    /// For requests, and for responses: the packet in hand has been stored.
    pub stored: Vec<Signal<In, Bit>>,
    pub accept: Vec<Signal<Out, Bit>>,
    pub answer: Signal<Out, Bit>,
    pub busy: Signal<Out, Bit>,
    records: Table<Record, 10>,
    place: Place,
    batches: Vec<Batches>,
    fetched: Reg<Bit>,
    record: DataReg<Record>,
    is_new: DataReg<Bit>,
    accepts: Vec<Reg<Bit>>,
    served: Vec<Reg<Bit>>,
    enlisted: Vec<Reg<Bit>>,
    answers: Reg<Bit>,
    refuses: DataReg<Bit>,
    revised: DataReg<Record>,
    judges: Signal<Local, Bit>,
    watcher: Watcher,
    rules: HeaderRules,
    queued: Signal<Local, Bit>,
    a_new_packet_is_acknowledged_only_if_queued: Assert,
    a_queued_packet_is_acknowledged: Assert,
    a_repeated_packet_takes_no_effect: Cover,
}

impl Admission {
    pub fn new(shape: LinkShape) -> Self {
        Self {
            stored: several(2),
            accept: several(2),
            records: Table::new(shape.table_bits(), shape.table_bits()),
            place: Place::new(shape),
            batches: several(2),
            accepts: several(2),
            served: several(2),
            enlisted: several(2),
            ..Self::default()
        }
    }
}

impl Logic for Admission {
    #[hdl_gen]
    fn update(&mut self) {
        child_setup!(self, records, watcher, rules);
        reg_setup!(self, fetched, answers);
        data_setup!(self, record, is_new, refuses, revised);
        self.ready.next = self.records.ready.val();
        self.place.node.next = self.source.val();
        self.place.slot.next = self.command.val().get_bits::<3>(SLOT);
        self.records.read.next = self.parsed.val();
        self.records.read_address.next = self.place.address.val();
        self.fetched.d.next = self.parsed.val();
        if self.fetched.q.val() {
            self.record.d.next = self.records.entry.val();
        }
        self.is_new.d.next = self.record.q.val().sequence != self.command.val().get_bit(SEQUENCE);

        self.answers.d.next = self.sound.val();
        self.refuses.d.next = false;
        self.revised.d.next = self.record.q.val();
        for class in 0..2 {
            child_setup!(self, batches[class]);
            reg_setup!(self, accepts[class], served[class], enlisted[class]);
            self.batches[class].room.next = self.stored[class].val();
            self.batches[class].waiting.next = self.record.q.val().waiting;
            self.batches[class].letter.next = self.record.q.val().letter;
            self.batches[class].served.next = self.served[class].q.val();
            self.batches[class].enlisted.next = self.enlisted[class].q.val();
            self.accept[class].next = self.accepts[class].q.val();
            self.judges.next =
                self.is_new.q.val() && self.command.val().get_bit(SLOT) == (class == 1);
            self.accepts[class].d.next = false;
            self.served[class].d.next = false;
            self.enlisted[class].d.next = false;
            if self.judges.val() && self.batches[class].admits.val() {
                self.accepts[class].d.next = self.sound.val();
                self.served[class].d.next = self.sound.val() && self.record.q.val().waiting;
                self.revised.d.next.sequence = !self.record.q.val().sequence;
                self.revised.d.next.waiting = false;
            } else if self.judges.val() {
                self.refuses.d.next = true;
                if !self.record.q.val().waiting {
                    self.enlisted[class].d.next = self.sound.val();
                    self.revised.d.next.waiting = true;
                    self.revised.d.next.letter = self.batches[class].next_letter.val();
                }
            }
        }
        self.records.write.next = self.answers.q.val();
        self.records.write_address.next = self.place.address.val();
        self.records.written.next = self.revised.q.val();
        self.answer.next = self.answers.q.val();
        self.busy.next = self.refuses.q.val();

        self.rules.ready.next = self.ready.val();
        self.rules.parsed.next = self.parsed.val();
        self.rules.sound.next = self.sound.val();
        self.rules.header.next =
            (self.place.address.val() << 1).replace_bit(0, self.command.val().get_bit(SEQUENCE));
        self.watcher.place.next = self.place.address.val();
        self.watcher.sequence.next = self.command.val().get_bit(SEQUENCE);
        self.watcher.follow.next = self.command.val().get_bit(0);
        self.queued.next = self.accept[0].val() || self.accept[1].val();
        self.watcher.queued.next = self.queued.val();
        self.a_new_packet_is_acknowledged_only_if_queued.holds.next = self.queued.val()
            || !(self.answer.val() && !self.busy.val() && self.watcher.is_new.val());
        self.a_queued_packet_is_acknowledged.holds.next =
            !self.queued.val() || (self.answer.val() && !self.busy.val());
        self.a_repeated_packet_takes_no_effect.holds.next =
            self.sound.val() && !self.is_new.q.val();
    }
}
