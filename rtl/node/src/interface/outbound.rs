use smart_default::SmartDefault;
use uncore_cells::prelude::*;
use uncore_network::{REQUEST, RESPONSE, TaggedFlit};
use uncore_prim::{StreamIn, StreamOut};
use uncore_t3d::{ENTRY_BITS, Grid, Machine, NODE_BITS, PE_BITS, RoutingLut, Translator};

use super::resolver::Resolver;
use super::sender::Sender;
use crate::{Cargo, Control, Head, Identity, NodeNumber, Order};

/// The sending half of a network interface: virtual number to logical, logical to tag, and
/// packet to flits. Index 0 is for requests and 1 for responses.
///
/// The two share only the routing table, where a response goes first. So no response ever
/// waits for a request.
///
/// - Latency: 4 cycles from a head to its first flit, and 5 more for a virtual number.
/// - Reset: `ready` rises when the table has been emptied.
#[derive(LogicBlock, Contract, SmartDefault)]
pub struct Outbound {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub ready: Signal<Out, Bit>,
    pub identity: Signal<In, Identity>,
    pub obeys: Signal<In, Bit>,
    pub control: Signal<In, Control>,
    pub heads: [StreamIn<Head>; 2],
    /// Goes with `heads.ready`: no packet leaves, though its words are taken.
    pub refused: [Signal<Out, Bit>; 2],
    /// The response may leave. Its route is found before that.
    pub released: Signal<In, Bit>,
    pub words: [StreamIn<Cargo>; 2],
    pub flits: [StreamOut<TaggedFlit>; 2],
    pub busy: Signal<Out, Bit>,
    translator: Translator,
    #[default(RoutingLut::new(2))]
    routes: RoutingLut,
    resolvers: [Resolver; 2],
    senders: [Sender; 2],
    spoil_next: Reg<Bit>,
    spoils: Signal<Local, Bit>,
    node: Signal<Local, NodeNumber>,
    number_outside_the_partition_is_refused: Cover,
    both_ask_the_table_at_once: Cover,
    _highest_entry: u64,
}

impl Outbound {
    pub fn new(machine: &Machine) -> Self {
        let (grid, entries): (Grid, _) = (machine.grid(), machine.destinations().len());
        Self {
            translator: Translator::new(grid),
            routes: RoutingLut::new(entries),
            // The gateway has an entry, but only responses may use it.
            resolvers: [grid.nodes(), entries].map(Resolver::new),
            senders: [REQUEST, RESPONSE].map(Sender::new),
            _highest_entry: entries.next_power_of_two() as u64 - 1,
            ..Self::default()
        }
    }
}

impl Logic for Outbound {
    #[hdl_gen]
    fn update(&mut self) {
        child_setup!(self, translator, routes);
        reg_setup!(self, spoil_next);
        self.ready.next = self.routes.ready.val();
        self.routes.load.next = self.obeys.val() && self.control.val().order == Order::LoadRoute;
        self.routes.load_node.next = self.control.val().node;
        self.routes.load_entry.next = self.control.val().route;

        self.translator.partition.next = self.identity.val().partition;
        self.translator.valid.next = self.resolvers[0].translate.val();
        self.translator.virtual_pe.next = self.heads[0].data.val().node << 1;
        self.resolvers[0].translated.next =
            self.translator.translated.val() && self.identity.val().partitioned;
        self.resolvers[0].outside.next = self.translator.outside.val()
            || (self.translator.translated.val() && !self.identity.val().partitioned);
        self.resolvers[1].translated.next = false;
        self.resolvers[1].outside.next = false;

        // A look-up before the table is ready finds nothing.
        self.resolvers[0].granted.next = !self.resolvers[1].look_up.val();
        self.resolvers[1].granted.next = true;
        self.routes.look_up.next = self.routes.ready.val()
            && (self.resolvers[0].look_up.val() || self.resolvers[1].look_up.val());
        self.node.next = self.resolvers[0].node.val();
        if self.resolvers[1].look_up.val() {
            self.node.next = self.heads[1].data.val().node;
        }
        // The resolvers check the range a cycle later, off this path.
        self.routes.node.next = self.node.val() & self._highest_entry;

        self.busy.next = false;
        self.spoils.next = self.spoil_next.q.val();
        for i in 0..2 {
            child_setup!(self, resolvers[i], senders[i]);
            StreamIn::<Head>::link(&mut self.heads[i], &mut self.resolvers[i].heads);
            self.resolvers[i].logical_node.next =
                bit_cast::<ENTRY_BITS, NODE_BITS>(bit_cast::<NODE_BITS, PE_BITS>(
                    self.translator.logical_pe.val() >> 1,
                ));
            self.resolvers[i].found.next = self.routes.found.val() && self.identity.val().present;
            self.resolvers[i].found_tag.next = self.routes.tag.val();
            StreamOut::<Head>::join(&mut self.resolvers[i].resolved, &mut self.senders[i].heads);
            self.senders[i].tag.next = self.resolvers[i].tag.val();
            self.senders[i].refused.next = self.resolvers[i].refused.val();
            self.senders[i].spoil.next = self.spoils.val();
            self.refused[i].next = self.resolvers[i].was_refused.val();
            StreamIn::<Cargo>::link(&mut self.words[i], &mut self.senders[i].words);
            StreamOut::<TaggedFlit>::link(&mut self.flits[i], &mut self.senders[i].flits);
            if self.resolvers[i].heads.ready.val() && !self.resolvers[i].was_refused.val() {
                self.spoils.next = false;
            }
            if self.heads[i].valid.val() || self.senders[i].busy.val() {
                self.busy.next = true;
            }
        }
        self.senders[1].heads.valid.next =
            self.resolvers[1].resolved.valid.val() && self.released.val();
        self.spoil_next.d.next =
            self.spoils.val() || (self.obeys.val() && self.control.val().order == Order::Corrupt);

        self.number_outside_the_partition_is_refused.holds.next = self.translator.outside.val();
        self.both_ask_the_table_at_once.holds.next =
            self.resolvers[0].look_up.val() && self.resolvers[1].look_up.val();
    }
}
