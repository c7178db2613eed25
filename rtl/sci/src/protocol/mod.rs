//! The sharing-list protocol. The hardware and the model checker both evaluate these blocks.

mod choice;
mod notation;
mod pointers;
mod table;
mod terms;

use uncore_cells::prelude::*;
use uncore_prim::several;

use self::choice::Choice;
pub use self::pointers::Pointers;
use self::table::ProtocolTable;
pub use self::terms::{
    ARGUMENT, CacheState, Clues, Decision, Event, Grant, HEAD, MemoryState, NAMED, PREDECESSOR,
    Recall, SUCCESSOR, Situation, TARGET, Who,
};
use self::terms::{EVENTS, ROLES, STATES};

/// The protocol's table, with a register behind it. What a row does not name stays as it is,
/// and a packet goes to the sender unless the row says where.
///
/// - Latency: 1 cycle.
/// - Assumes: `situation` holds for that cycle.
#[derive(LogicBlock, Contract, Default)]
pub struct Protocol {
    pub clock: Signal<In, Clock>,
    pub situation: Signal<In, Situation>,
    pub clues: Signal<In, Clues>,
    pub decision: Signal<Out, Decision>,
    rules: ProtocolTable,
    cache: Choice<CacheState, STATES>,
    memory: Choice<MemoryState, 3>,
    named: Vec<Choice<Who, ROLES>>,
    recall: Choice<Recall, 3>,
    grant: Choice<Grant, 4>,
    send: Choice<Event, EVENTS>,
    stores: DataReg<Bit>,
    carries: DataReg<Bit>,
    may_idle: DataReg<Bit>,
}

impl Protocol {
    pub fn new() -> Self {
        Self {
            rules: ProtocolTable::new(),
            named: several(NAMED),
            ..Self::default()
        }
    }
}

impl Logic for Protocol {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, cache, memory, recall, grant, send);
        data_setup!(self, stores, carries, may_idle);
        self.rules.event.next = self.situation.val().event;
        self.rules.cache.next = self.situation.val().cache;
        self.rules.memory.next = self.situation.val().memory;
        self.rules.at_home.next = self.situation.val().at_home;
        self.rules.may_ask.next = self.situation.val().may_ask;
        self.rules.has_argument.next = self.clues.val().has_argument;
        self.rules.has_next.next = self.clues.val().has_next;
        self.rules.from_previous.next = self.clues.val().from_previous;
        self.rules.from_next.next = self.clues.val().from_next;
        self.rules.from_head.next = self.clues.val().from_head;

        self.cache.one_hot.next = self.rules.new_cache.val();
        self.memory.one_hot.next = self.rules.new_memory.val();
        for i in 0..NAMED {
            self.named[i].clock.next = self.clock.val();
            self.named[i].one_hot.next = self.rules.named[i].val();
        }
        self.recall.one_hot.next = self.rules.recall.val();
        self.grant.one_hot.next = self.rules.grant.val();
        self.send.one_hot.next = self.rules.send.val();
        self.stores.d.next = self.rules.stores.val();
        self.carries.d.next = self.rules.carries.val();
        self.may_idle.d.next = self.rules.may_idle.val();

        self.cache.otherwise.next = self.situation.val().cache;
        self.memory.otherwise.next = self.situation.val().memory;
        self.named[PREDECESSOR].otherwise.next = Who::Previous;
        self.named[SUCCESSOR].otherwise.next = Who::Next;
        self.named[HEAD].otherwise.next = Who::Head;
        self.named[TARGET].otherwise.next = Who::Sender;
        self.named[ARGUMENT].otherwise.next = Who::Nobody;
        self.recall.otherwise.next = Recall::Nothing;
        self.grant.otherwise.next = Grant::Nothing;
        self.send.otherwise.next = Event::Nothing;

        self.decision.next.cache = self.cache.variant.val();
        self.decision.next.memory = self.memory.variant.val();
        self.decision.next.predecessor = self.named[PREDECESSOR].variant.val();
        self.decision.next.successor = self.named[SUCCESSOR].variant.val();
        self.decision.next.head = self.named[HEAD].variant.val();
        self.decision.next.recall = self.recall.variant.val();
        self.decision.next.stores = self.stores.q.val();
        self.decision.next.grant = self.grant.variant.val();
        self.decision.next.send = self.send.variant.val();
        self.decision.next.target = self.named[TARGET].variant.val();
        self.decision.next.argument = self.named[ARGUMENT].variant.val();
        self.decision.next.carries = self.carries.q.val();
        self.decision.next.legal =
            self.cache.made.val() || self.send.made.val() || self.may_idle.q.val();
    }
}
