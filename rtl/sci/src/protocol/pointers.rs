use uncore_cells::prelude::*;
use uncore_prim::several;

use super::{Clues, Decision, Who};

/// The numbers that a decision names.
const NAMED: usize = 5;

/// The protocol's node numbers, of `N` bits: compares them for it, and looks up those it names.
///
/// - Latency: none. `clues` does not depend on `decision`.
#[derive(LogicBlock, Contract)]
pub struct Pointers<const N: usize> {
    pub sender: Signal<In, Bits<N>>,
    pub argument: Signal<In, Bits<N>>,
    pub predecessor: Signal<In, Bits<N>>,
    pub successor: Signal<In, Bits<N>>,
    pub head: Signal<In, Bits<N>>,
    pub home: Signal<In, Bits<N>>,
    pub clues: Signal<Out, Clues>,
    pub decision: Signal<In, Decision>,
    /// The decision's predecessor, successor, head, target and argument, in that order.
    pub named: Vec<Signal<Out, Bits<N>>>,
    who: Vec<Signal<Local, Who>>,
}

impl<const N: usize> Default for Pointers<N> {
    fn default() -> Self {
        Self {
            sender: Signal::default(),
            argument: Signal::default(),
            predecessor: Signal::default(),
            successor: Signal::default(),
            head: Signal::default(),
            home: Signal::default(),
            clues: Signal::default(),
            decision: Signal::default(),
            named: several(NAMED),
            who: several(NAMED),
        }
    }
}

impl<const N: usize> Logic for Pointers<N> {
    #[hdl_gen]
    fn update(&mut self) {
        self.clues.next.has_argument = self.argument.val().any();
        self.clues.next.has_next = self.successor.val().any();
        self.clues.next.from_previous = self.sender.val() == self.predecessor.val();
        self.clues.next.from_next = self.sender.val() == self.successor.val();
        self.clues.next.from_head = self.sender.val() == self.head.val();

        self.who[0].next = self.decision.val().predecessor;
        self.who[1].next = self.decision.val().successor;
        self.who[2].next = self.decision.val().head;
        self.who[3].next = self.decision.val().target;
        self.who[4].next = self.decision.val().argument;
        for i in 0..NAMED {
            match self.who[i].val() {
                Who::Nobody => self.named[i].next = 0.into(),
                Who::Sender => self.named[i].next = self.sender.val(),
                Who::Argument => self.named[i].next = self.argument.val(),
                Who::Previous => self.named[i].next = self.predecessor.val(),
                Who::Next => self.named[i].next = self.successor.val(),
                Who::Head => self.named[i].next = self.head.val(),
                Who::Home => self.named[i].next = self.home.val(),
            }
        }
    }
}
