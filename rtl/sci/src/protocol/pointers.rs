use smart_default::SmartDefault;
use uncore_cells::prelude::*;
use uncore_prim::several;

use super::{ARGUMENT, Clues, Decision, HEAD, NAMED, PREDECESSOR, SUCCESSOR, TARGET, Who};

/// The protocol's node numbers, of `N` bits: compares them for it, and looks up those it names.
///
/// - Latency: none. `clues` does not depend on `decision`.
#[derive(LogicBlock, Contract, SmartDefault)]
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
    #[default(several(NAMED))]
    pub named: Vec<Signal<Out, Bits<N>>>,
    #[default(several(NAMED))]
    who: Vec<Signal<Local, Who>>,
}

impl<const N: usize> Logic for Pointers<N> {
    #[hdl_gen]
    fn update(&mut self) {
        self.clues.next.has_argument = self.argument.val().any();
        self.clues.next.has_next = self.successor.val().any();
        self.clues.next.from_previous = self.sender.val() == self.predecessor.val();
        self.clues.next.from_next = self.sender.val() == self.successor.val();
        self.clues.next.from_head = self.sender.val() == self.head.val();

        self.who[PREDECESSOR].next = self.decision.val().predecessor;
        self.who[SUCCESSOR].next = self.decision.val().successor;
        self.who[HEAD].next = self.decision.val().head;
        self.who[TARGET].next = self.decision.val().target;
        self.who[ARGUMENT].next = self.decision.val().argument;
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
