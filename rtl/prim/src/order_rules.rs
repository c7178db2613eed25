use uncore_cells::prelude::*;

use crate::ram_queue::INDEX;

const COUNT: usize = INDEX + 1;

/// What a queue of `depth` words promises, judged from its ports.
///
/// It follows one word at a time from its push to its pop.
#[derive(LogicBlock, Contract, Default)]
pub struct OrderRules<T: Synth> {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub pushes: Signal<In, Bit>,
    pub pushed: Signal<In, T>,
    pub pops: Signal<In, Bit>,
    pub popped: Signal<In, T>,
    held: Reg<Bits<COUNT>>,
    followed: DataReg<T>,
    /// The followed word's place: 1 at the head, and 0 while none is followed.
    place: Reg<Bits<COUNT>>,
    staying: Signal<Local, Bits<COUNT>>,
    never_holds_more_than_its_depth: Assert,
    pops_only_what_was_pushed: Assert,
    words_leave_in_order: Assert,
    fills_up: Cover,
    followed_word_leaves: Cover,
    _depth: u64,
}

impl<T: Synth> OrderRules<T> {
    pub fn new(depth: usize) -> Self {
        Self {
            _depth: depth as u64,
            ..Self::default()
        }
    }
}

impl<T: Synth> Logic for OrderRules<T> {
    #[hdl_gen]
    fn update(&mut self) {
        reg_setup!(self, held, place);
        data_setup!(self, followed);
        self.staying.next = self.held.q.val();
        if self.pops.val() {
            self.staying.next = self.staying.val() - 1;
        }
        if self.pushes.val() {
            self.staying.next = self.staying.val() + 1;
        }
        self.held.d.next = self.staying.val();
        if self.place.q.val().any() {
            if self.pops.val() {
                self.place.d.next = self.place.q.val() - 1;
            }
        } else if self.pushes.val() {
            self.followed.d.next = self.pushed.val();
            self.place.d.next = self.staying.val();
        }

        self.never_holds_more_than_its_depth.holds.next = self.held.q.val() <= self._depth;
        self.pops_only_what_was_pushed.holds.next = !self.pops.val() || self.held.q.val().any();
        self.words_leave_in_order.holds.next = !self.pops.val()
            || self.place.q.val() != 1
            || self.popped.val() == self.followed.q.val();
        self.fills_up.holds.next = self.held.q.val() == self._depth;
        self.followed_word_leaves.holds.next = self.pops.val() && self.place.q.val() == 1;
    }
}
