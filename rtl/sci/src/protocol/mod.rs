//! The sharing-list protocol. The hardware and the model checker both evaluate these blocks.

mod asking;
mod member;
mod memory;
mod pointers;
mod requester;
mod terms;

use uncore_cells::prelude::*;

use self::asking::Asking;
use self::member::MemberRules;
use self::memory::MemoryRules;
pub use self::pointers::Pointers;
use self::requester::RequesterRules;
pub use self::terms::{
    CacheState, Clues, Decision, Event, Grant, MemoryState, Recall, Situation, Who,
};

/// Every decision of the protocol: from a line's states and an event, to its next states and
/// the actions. It begins with a decision to do nothing, which the event's own rules amend.
///
/// - Latency: none.
#[derive(LogicBlock, Contract, Default)]
pub struct Protocol {
    pub situation: Signal<In, Situation>,
    pub clues: Signal<In, Clues>,
    pub decision: Signal<Out, Decision>,
    requester: RequesterRules,
    asking: Asking,
    memory: MemoryRules,
    member: MemberRules,
    unchanged: Signal<Local, Decision>,
    state: Signal<Local, CacheState>,
}

impl Logic for Protocol {
    #[hdl_gen]
    fn update(&mut self) {
        self.state.next = self.situation.val().cache;
        self.unchanged.next.cache = self.state.val();
        self.unchanged.next.memory = self.situation.val().memory;
        self.unchanged.next.predecessor = Who::Previous;
        self.unchanged.next.successor = Who::Next;
        self.unchanged.next.head = Who::Head;
        self.unchanged.next.recall = Recall::Nothing;
        self.unchanged.next.stores = false;
        self.unchanged.next.grant = Grant::Nothing;
        self.unchanged.next.send = Event::Nothing;
        self.unchanged.next.target = Who::Sender;
        self.unchanged.next.argument = Who::Nobody;
        self.unchanged.next.carries = false;
        // A home is in its own list only to take the line back, and never rests there.
        self.unchanged.next.legal = !self.situation.val().at_home
            || self.state.val() == CacheState::Invalid
            || self.state.val() == CacheState::JoiningToWrite
            || self.state.val() == CacheState::AttachingToWrite
            || self.state.val() == CacheState::Purging
            || self.state.val() == CacheState::Flushing
            || self.state.val() == CacheState::Dropped;

        self.requester.situation.next = self.situation.val();
        self.requester.clues.next = self.clues.val();
        self.requester.given.next = self.unchanged.val();
        self.asking.at_home.next = self.situation.val().at_home;
        self.asking.asks.next = self.requester.asks.val();
        self.asking.given.next = self.requester.row.val();
        self.memory.situation.next = self.situation.val();
        self.memory.clues.next = self.clues.val();
        self.memory.given.next = self.asking.row.val();
        self.member.situation.next = self.situation.val();
        self.member.clues.next = self.clues.val();
        self.member.given.next = self.memory.row.val();
        self.decision.next = self.member.row.val();
    }
}
