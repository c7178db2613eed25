use smart_default::SmartDefault;
use uncore_cells::prelude::*;
use uncore_memory::{LocalMemory, MemoryRequest, SdramPins};
use uncore_network::{Flit, TaggedFlit};
use uncore_prim::{StreamIn, StreamOut, several};

use crate::{
    Action, Activity, BarrierOrder, BarrierView, Blt, Blueprint, BypassOrder, Cargo, Control, Head,
    Letter, MemoryOp, NetworkInterface, Note, Order, ProcessorPort, Reader, Recall, Reply, Support,
};

/// A node: two PEs without their processors, a block transfer engine and a network interface.
///
/// Every node of a machine is the same module. It learns its numbers through `control`.
///
/// - Latency: `activity` and `recall` each pass a register.
/// - Reset: `activity.waking` falls when its memories and tables have been cleared.
#[derive(LogicBlock, Contract, SmartDefault)]
pub struct Node {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub control: StreamIn<Control>,
    pub processors: [ProcessorPort; 2],
    pub barrier_orders: [StreamOut<BarrierOrder>; 2],
    pub barriers: [Signal<In, BarrierView>; 2],
    pub bypass: Signal<Out, BypassOrder>,
    pub inject: [StreamOut<TaggedFlit>; 2],
    pub eject: [StreamIn<Flit>; 2],
    pub activity: Signal<Out, Activity>,
    pub recall: Signal<In, Recall>,
    /// A set of pins for each PE if their memories are SDRAM, and otherwise none.
    pub sdram: Vec<SdramPins>,
    supports: [Support; 2],
    memories: Vec<LocalMemory>,
    blt: Blt,
    interface: NetworkInterface,
    #[default(Reg::new(Activity::WAKING))]
    report: Reg<Activity>,
    recalled: Reg<Recall>,
    renamed: Reg<Bit>,
    flip: Signal<Local, MemoryOp>,
    flips: Signal<Local, Bit>,
}

impl Node {
    pub fn new(blueprint: &Blueprint) -> Self {
        let map = blueprint.map;
        let memory = || LocalMemory::new(map.address_bits(), blueprint.storage);
        Self {
            sdram: several(blueprint.sdram_ports(1)),
            supports: [map; 2].map(Support::new),
            memories: vec![memory(), memory()],
            blt: Blt::new(map),
            interface: NetworkInterface::new(&blueprint.machine),
            ..Self::default()
        }
    }
}

impl Logic for Node {
    #[hdl_gen]
    fn update(&mut self) {
        child_setup!(self, blt, interface);
        reg_setup!(self, report, recalled, renamed);
        self.recalled.d.next = self.recall.val();
        self.activity.next = self.report.q.val();
        self.report.d.next.waking = !self.interface.control.ready.val()
            || !self.memories[0].cleared.val()
            || !self.memories[1].cleared.val();
        self.report.d.next.moving = self.interface.moving.val()
            || self.supports[0].moving.val()
            || self.supports[1].moving.val();
        self.report.d.next.waiting =
            self.supports[0].waiting.val() || self.supports[1].waiting.val();
        self.report.d.next.destroyed = self.interface.destroyed.val();

        self.interface.control.valid.next = self.control.valid.val();
        self.interface.control.data.next = self.control.data.val();
        self.renamed.d.next =
            self.control.valid.val() && self.control.data.val().order == Order::Identify;
        self.flips.next = self.control.valid.val() && self.control.data.val().order == Order::Flip;
        self.flip.next.action = Action::Flip;
        self.flip.next.reader = Reader::Nobody;
        self.flip.next.address = self.control.data.val().address;
        self.flip.next.word = bit_cast::<64, 7>(self.control.data.val().position);
        self.control.ready.next = self.interface.control.ready.val();
        if self.flips.val() {
            self.control.ready.next =
                self.supports[0].clients[2].ready.val() || self.supports[1].clients[2].ready.val();
        }

        self.interface.setting.next = self.supports[0].setting.val();
        self.bypass.next = self.interface.bypass.val();
        self.blt.recall.next = self.recalled.q.val();
        StreamOut::<Head>::join(&mut self.blt.requests, &mut self.interface.requests[2]);
        StreamOut::<Cargo>::join(&mut self.blt.words, &mut self.interface.words[2]);
        StreamOut::<Reply>::join(&mut self.interface.replies[2], &mut self.blt.replies);
        self.blt.verdict.next = self.interface.verdicts[2].val();
        for i in 0..2 {
            child_setup!(self, supports[i], memories[i]);
            StreamOut::<TaggedFlit>::link(&mut self.inject[i], &mut self.interface.inject[i]);
            StreamIn::<Flit>::link(&mut self.eject[i], &mut self.interface.eject[i]);
            ProcessorPort::link(&mut self.processors[i], &mut self.supports[i].processor);
            StreamOut::<BarrierOrder>::link(
                &mut self.barrier_orders[i],
                &mut self.supports[i].barrier_orders,
            );
            self.supports[i].barrier.next = self.barriers[i].val();
            self.supports[i].pe.next = i == 1;
            self.supports[i].identity.next = self.interface.identity.val();
            self.supports[i].renamed.next = self.renamed.q.val();
            self.supports[i].recall.next = self.recalled.q.val();

            StreamOut::<Head>::join(
                &mut self.supports[i].requests,
                &mut self.interface.requests[i],
            );
            StreamOut::<Cargo>::join(&mut self.supports[i].words, &mut self.interface.words[i]);
            self.supports[i].verdict.next = self.interface.verdicts[i].val();
            StreamOut::<Reply>::join(
                &mut self.interface.replies[i],
                &mut self.supports[i].replies,
            );
            StreamOut::<Letter>::join(
                &mut self.interface.letters[i],
                &mut self.supports[i].letters,
            );
            self.interface.tickets[i].next = self.supports[i].ticket.val();
            StreamOut::<Note>::join(&mut self.interface.notes[i], &mut self.supports[i].notes);

            StreamOut::<MemoryOp>::join(
                &mut self.interface.memories[i],
                &mut self.supports[i].clients[0],
            );
            StreamOut::<MemoryOp>::join(
                &mut self.blt.memories[i],
                &mut self.supports[i].clients[1],
            );
            self.supports[i].clients[2].valid.next =
                self.flips.val() && self.control.data.val().pe == (i == 1);
            self.supports[i].clients[2].data.next = self.flip.val();
            self.interface.fetched[i].next = self.supports[i].fetched.val();
            self.blt.fetched[i].next = self.supports[i].fetched.val();
            self.blt.settings[i].next = self.supports[i].setting.val();
            self.supports[i].blt_state.next = self.blt.states[i].val();

            StreamOut::<MemoryRequest>::join(
                &mut self.supports[i].memory,
                &mut self.memories[i].request,
            );
            self.supports[i].memory_replies.next = self.memories[i].reply_valid.val();
            self.supports[i].memory_reply.next = self.memories[i].reply.val();
        }
        for i in 0..self.sdram.len() {
            SdramPins::link(&mut self.sdram[i], &mut self.memories[i].sdram[0]);
        }
    }
}
