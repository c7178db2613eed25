use uncore_cells::prelude::*;
use uncore_coherence::Table;

use super::entry_rules::EntryRules;
use super::headcount::Headcount;
use crate::header::{Number, Set};
use crate::numberer::Numberer;
use crate::protocol::{LineState, Presence};
use crate::{DirectoryShape, LINE};

const INDEX: usize = LINE + 1;

/// The 18 bits that a home keeps for a line.
#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct)]
struct Entry {
    presence: Set,
    state: LineState,
}

/// The directory proper: an entry for each line of the cluster's memory.
///
/// Another home's line shows as uncached, and is not written.
///
/// - Latency: `state`, `listed` and `others` follow `start` by 2 cycles, `owner` by 3, and
///   `count` by 4. The entry is written 1 cycle after `done`.
/// - Reset: every line is uncached, once `ready` is high.
#[derive(LogicBlock, Contract, Default)]
pub struct Entries {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub ready: Signal<Out, Bit>,
    pub start: Signal<In, Bit>,
    pub line: Signal<In, Bits<LINE>>,
    pub requester: Signal<In, Number>,
    pub at_home: Signal<In, Bit>,
    pub for_home: Signal<In, Bit>,
    pub state: Signal<Out, LineState>,
    pub listed: Signal<Out, Bit>,
    pub others: Signal<Out, Set>,
    pub count: Signal<Out, Number>,
    pub owner: Signal<Out, Number>,
    pub done: Signal<In, Bit>,
    pub new_state: Signal<In, LineState>,
    pub change: Signal<In, Presence>,
    table: Table<Entry, INDEX>,
    headcount: Headcount,
    numberer: Numberer,
    fetched: Reg<Bit>,
    requester_bit: DataReg<Set>,
    old_state: DataReg<LineState>,
    /// The old presence bits, split into the requester's and the rest.
    own: DataReg<Set>,
    rest: DataReg<Set>,
    only_member: DataReg<Number>,
    writing: Reg<Bit>,
    written_line: DataReg<Bits<LINE>>,
    written: DataReg<Entry>,
    joiner: Signal<Local, Set>,
    before: EntryRules,
    after: EntryRules,
    a_sound_entry_stays_sound: Assert,
    the_home_is_never_listed: Assert,
}

impl Entries {
    pub fn new(shape: DirectoryShape) -> Self {
        Self {
            table: Table::new(shape.memory_bits, shape.swept_bits),
            ..Self::default()
        }
    }
}

#[expect(
    clippy::nonminimal_bool,
    reason = "an assertion reads as an implication"
)]
impl Logic for Entries {
    #[hdl_gen]
    fn update(&mut self) {
        child_setup!(self, table);
        reg_setup!(self, fetched, writing);
        data_setup!(self, requester_bit, old_state, own, rest, only_member);
        data_setup!(self, written_line, written);
        self.ready.next = self.table.ready.val();
        self.table.read.next = self.start.val();
        self.table.read_address.next = bit_cast::<INDEX, LINE>(self.line.val());
        self.fetched.d.next = self.start.val();
        self.requester_bit.d.next = bits::<16>(1) << self.requester.val();
        if self.fetched.q.val() {
            self.old_state.d.next = LineState::Uncached;
            self.own.d.next = 0.into();
            self.rest.d.next = 0.into();
            if self.at_home.val() {
                self.old_state.d.next = self.table.entry.val().state;
                self.own.d.next = self.table.entry.val().presence & self.requester_bit.q.val();
                self.rest.d.next = self.table.entry.val().presence & !self.requester_bit.q.val();
            }
        }
        self.state.next = self.old_state.q.val();
        self.listed.next = self.own.q.val().any();
        self.others.next = self.rest.q.val();
        self.headcount.clock.next = self.clock.val();
        self.headcount.set.next = self.rest.q.val();
        self.count.next = self.headcount.count.val();
        self.numberer.set.next = self.own.q.val() | self.rest.q.val();
        self.only_member.d.next = self.numberer.number.val();
        self.owner.next = self.only_member.q.val();

        self.joiner.next = self.requester_bit.q.val();
        if self.for_home.val() {
            self.joiner.next = 0.into();
        }
        self.writing.d.next = self.done.val() && self.change.val() != Presence::Keep;
        if self.done.val() {
            self.written_line.d.next = self.line.val();
            self.written.d.next.state = self.new_state.val();
            self.written.d.next.presence = 0.into();
            if self.change.val() == Presence::AddRequester {
                self.written.d.next.presence = self.rest.q.val() | self.joiner.val();
            } else if self.change.val() == Presence::OnlyRequester {
                self.written.d.next.presence = self.requester_bit.q.val();
            }
        }
        self.table.write.next = self.writing.q.val();
        self.table.write_address.next = bit_cast::<INDEX, LINE>(self.written_line.q.val());
        self.table.written.next = self.written.q.val();

        self.before.state.next = self.old_state.q.val();
        self.before.presence.next = self.own.q.val() | self.rest.q.val();
        self.after.state.next = self.written.q.val().state;
        self.after.presence.next = self.written.q.val().presence;
        self.a_sound_entry_stays_sound.holds.next = !self.writing.q.val()
            || self.after.sound.val()
            || !self.before.sound.val()
            || (self.for_home.val() && self.listed.val());
        self.the_home_is_never_listed.holds.next = !(self.writing.q.val() && self.for_home.val())
            || !(self.written.q.val().presence & self.requester_bit.q.val()).any();
    }
}
