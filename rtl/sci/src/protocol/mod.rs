//! The sharing-list protocol. The hardware and the model checker both evaluate these blocks.

mod choice;
mod notation;
mod pointers;
mod rows;
mod table;
mod terms;

use uncore_cells::prelude::*;
use uncore_prim::several;

use self::choice::Choice;
use self::notation::{
    ACTIONS, CACHE, EXTRAS, Extra, FACTS, GRANT, INPUTS, MEMORY, NEW_CACHE, NEW_MEMORY, RECALL,
    SEND, WHO,
};
pub use self::pointers::Pointers;
use self::table::ProtocolTable;
pub use self::terms::{
    ARGUMENT, CacheState, Clues, Decision, Event, Grant, HEAD, MemoryState, NAMED, PREDECESSOR,
    Recall, SUCCESSOR, Situation, TARGET, Who,
};
use self::terms::{EVENTS, ROLES, STATES};

const CACHE_SHIFT: u64 = CACHE as u64;
const MEMORY_SHIFT: u64 = MEMORY as u64;
const FACTS_SHIFT: u64 = FACTS as u64;
const STORES: usize = EXTRAS + Extra::Stores as usize;
const CARRIES: usize = EXTRAS + Extra::Carries as usize;
const MAY_IDLE: usize = EXTRAS + Extra::MayIdle as usize;

/// The protocol's table, between two registers. What a row does not name stays as it is,
/// and a packet goes to the sender unless the row says where.
///
/// - Latency: 2 cycles after `ask`.
/// - Assumes: the two states of `situation` hold until `decision` is read.
#[derive(LogicBlock, Contract, Default)]
pub struct Protocol {
    pub clock: Signal<In, Clock>,
    pub ask: Signal<In, Bit>,
    pub situation: Signal<In, Situation>,
    pub clues: Signal<In, Clues>,
    pub decision: Signal<Out, Decision>,
    inputs: DataReg<Bits<INPUTS>>,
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
    event_code: Signal<Local, Bits<5>>,
    cache_code: Signal<Local, Bits<5>>,
    memory_code: Signal<Local, Bits<2>>,
    facts: Signal<Local, Bits<7>>,
    actions: Signal<Local, Bits<ACTIONS>>,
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
        data_setup!(self, inputs, stores, carries, may_idle);
        self.event_code.next = self.situation.val().event.into();
        self.cache_code.next = self.situation.val().cache.into();
        self.memory_code.next = self.situation.val().memory.into();
        // In the order of `Fact`.
        self.facts.next = bits::<7>(0)
            .replace_bit(0, self.situation.val().at_home)
            .replace_bit(1, self.situation.val().may_ask)
            .replace_bit(2, self.clues.val().has_argument)
            .replace_bit(3, self.clues.val().has_next)
            .replace_bit(4, self.clues.val().from_previous)
            .replace_bit(5, self.clues.val().from_next)
            .replace_bit(6, self.clues.val().from_head);
        if self.ask.val() {
            self.inputs.d.next =
                bit_cast::<INPUTS, EVENTS>(bits::<EVENTS>(1) << self.event_code.val())
                    | (bit_cast::<INPUTS, STATES>(bits::<STATES>(1) << self.cache_code.val())
                        << CACHE_SHIFT)
                    | (bit_cast::<INPUTS, 3>(bits::<3>(1) << self.memory_code.val())
                        << MEMORY_SHIFT)
                    | (bit_cast::<INPUTS, 7>(self.facts.val()) << FACTS_SHIFT);
        }
        self.rules.inputs.next = self.inputs.q.val();
        self.actions.next = self.rules.actions.val();

        self.cache.one_hot.next = self.actions.val().get_bits::<STATES>(NEW_CACHE);
        self.memory.one_hot.next = self.actions.val().get_bits::<3>(NEW_MEMORY);
        for i in 0..NAMED {
            self.named[i].clock.next = self.clock.val();
            self.named[i].one_hot.next = self.actions.val().get_bits::<ROLES>(WHO + i * ROLES);
        }
        self.recall.one_hot.next = self.actions.val().get_bits::<3>(RECALL);
        self.grant.one_hot.next = self.actions.val().get_bits::<4>(GRANT);
        self.send.one_hot.next = self.actions.val().get_bits::<EVENTS>(SEND);
        self.stores.d.next = self.actions.val().get_bit(STORES);
        self.carries.d.next = self.actions.val().get_bit(CARRIES);
        self.may_idle.d.next = self.actions.val().get_bit(MAY_IDLE);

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
