use uncore_cells::prelude::*;

use crate::tag::WORD;
use crate::{ENTRY_BITS, RoutingTag, TableEntry};

/// The entry of which the rules keep a copy. Every table has it.
const WATCHED: u64 = 1;

/// Checks that every look-up gets one answer, and that one entry reads back as it was loaded,
/// whatever happens to the others.
#[derive(LogicBlock, Contract, Default)]
pub struct TableRules {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub ready: Signal<In, Bit>,
    pub load: Signal<In, Bit>,
    pub load_node: Signal<In, Bits<ENTRY_BITS>>,
    pub load_entry: Signal<In, TableEntry>,
    pub look_up: Signal<In, Bit>,
    pub node: Signal<In, Bits<ENTRY_BITS>>,
    pub found: Signal<In, Bit>,
    pub absent: Signal<In, Bit>,
    pub corrupt: Signal<In, Bit>,
    pub tag: Signal<In, RoutingTag>,
    /// The watched entry now, and one to three cycles ago.
    copies: [Reg<TableEntry>; 4],
    asked: Reg<Bits<3>>,
    watched: Reg<Bits<3>>,
    word: Signal<Local, Bits<WORD>>,
    nothing_is_offered_before_ready: Assume,
    look_up_gets_exactly_one_answer: Assert,
    entry_reads_back_as_loaded: Assert,
    bad_parity_is_reported: Assert,
    finds_a_tag: Cover,
    finds_no_entry: Cover,
    finds_bad_parity: Cover,
}

impl Logic for TableRules {
    #[hdl_gen]
    fn update(&mut self) {
        reg_setup!(self, copies[0], asked, watched);
        if self.load.val() && self.load_node.val() == WATCHED {
            self.copies[0].d.next = self.load_entry.val();
        }
        for age in 1..4 {
            reg_setup!(self, copies[age]);
            self.copies[age].d.next = self.copies[age - 1].q.val();
        }
        self.asked.d.next = (self.asked.q.val() << 1).replace_bit(0, self.look_up.val());
        self.watched.d.next = (self.watched.q.val() << 1)
            .replace_bit(0, self.look_up.val() && self.node.val() == WATCHED);
        self.word.next = self.copies[3].q.val().into();

        self.nothing_is_offered_before_ready.holds.next =
            self.ready.val() || !(self.load.val() || self.look_up.val());
        self.look_up_gets_exactly_one_answer.holds.next = self.asked.q.val().get_bit(2)
            == (self.found.val() ^ self.absent.val() ^ self.corrupt.val())
            && !(self.found.val() && self.corrupt.val())
            && !(self.absent.val() && (self.found.val() || self.corrupt.val()));
        self.entry_reads_back_as_loaded.holds.next = !self.watched.q.val().get_bit(2)
            || self.corrupt.val()
            || (self.found.val() == self.copies[3].q.val().valid
                && self.tag.val() == self.copies[3].q.val().tag);
        self.bad_parity_is_reported.holds.next =
            !self.watched.q.val().get_bit(2) || self.corrupt.val() == self.word.val().xor();
        self.finds_a_tag.holds.next = self.found.val();
        self.finds_no_entry.holds.next = self.absent.val();
        self.finds_bad_parity.holds.next = self.corrupt.val();
    }
}
