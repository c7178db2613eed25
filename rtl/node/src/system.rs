use uncore_barrier::{BarrierNetwork, BypassPort, PePort};
use uncore_cells::prelude::*;
use uncore_memory::SdramPins;
use uncore_network::{Fabric, Flit, TaggedFlit};
use uncore_prim::{StreamIn, StreamOut, several};

use crate::barrier_taps::{BarrierTap, BypassTap};
use crate::census::Census;
use crate::recovery::Recovery;
use crate::{BarrierOrder, BarrierView, Blueprint, Control, Gateway, Node, ProcessorPort};

/// A Cray T3D without its processors: nodes, spares and the gateway on a torus, and the
/// barrier network over all their PEs.
///
/// The ports are in physical order. Software gives each node its identity and its routing table
/// through `controls`, and masks the spares' barriers. Processors start after that and `ready`.
///
/// - Latency: `quiet` follows the nodes by at most [`T3d::QUIET_LATENCY`] cycles.
/// - Reset: `ready` rises when every memory and table has been cleared.
#[derive(LogicBlock, Contract)]
pub struct T3d {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub ready: Signal<Out, Bit>,
    /// No packet is under way, and no posted write or prefetch is outstanding.
    pub quiet: Signal<Out, Bit>,
    pub controls: Vec<StreamIn<Control>>,
    /// Two for each node, and then the host's if there is a gateway.
    pub processors: Vec<ProcessorPort>,
    /// These two reach the registers that the processors do, but all in one cycle.
    pub barriers: Vec<PePort>,
    pub bypasses: Vec<BypassPort>,
    /// A set of pins for each PE if their memories are SDRAM, and otherwise none.
    pub sdram: Vec<SdramPins>,
    nodes: Copies<Node>,
    gateways: Vec<Gateway>,
    fabric: Fabric,
    barrier_network: BarrierNetwork,
    barrier_taps: Vec<BarrierTap>,
    bypass_taps: Vec<BypassTap>,
    census: Census,
    recovery: Recovery,
    view: Signal<Local, BarrierView>,
    _nodes: usize,
    /// Each bypass point's level, and the node that controls it.
    _levels: Vec<usize>,
    _owners: Vec<usize>,
}

impl T3d {
    /// A PE's register and a node's, and the three levels that join the largest machine's nodes.
    pub const QUIET_LATENCY: u64 = 5;

    pub fn new(blueprint: &Blueprint) -> Self {
        let (nodes, torus, tree) = (
            blueprint.nodes(),
            blueprint.machine.torus(),
            blueprint.tree(),
        );
        let of_a_node = blueprint.clone();
        Self {
            clock: Signal::default(),
            reset: Signal::default(),
            ready: Signal::default(),
            quiet: Signal::default(),
            controls: several(torus.nodes()),
            processors: several(nodes + torus.nodes()),
            barriers: several(tree.pes()),
            bypasses: several(tree.points().count()),
            sdram: several(blueprint.sdram_ports(nodes)),
            nodes: Copies::new(nodes, move || Node::new(&of_a_node)),
            gateways: (nodes..torus.nodes())
                .map(|_| Gateway::new(blueprint))
                .collect(),
            fabric: Fabric::new(torus),
            barrier_network: BarrierNetwork::without_group_rules(tree),
            barrier_taps: several(tree.pes()),
            bypass_taps: several(tree.points().count()),
            _levels: tree.points().map(|point| point.level).collect(),
            view: Signal::default(),
            _owners: tree
                .points()
                .map(|point| tree.pes_under(point).start / 2)
                .collect(),
            census: Census::new(torus.nodes()),
            recovery: Recovery::default(),
            _nodes: nodes,
        }
    }
}

impl Logic for T3d {
    #[hdl_gen]
    fn update(&mut self) {
        child_setup!(self, fabric, barrier_network, census, recovery);
        self.recovery.activity.next = self.census.any.val();
        self.ready.next = !self.census.any.val().waking;
        self.quiet.next = !self.census.any.val().moving
            && !self.census.any.val().waiting
            && !self.recovery.recall.val().hold;

        for n in 0..self._nodes {
            child_setup!(self, nodes[n]);
            StreamIn::<Control>::link(&mut self.controls[n], &mut self.nodes[n].control);
            self.nodes[n].recall.next = self.recovery.recall.val();
            self.census.nodes[n].next = self.nodes[n].activity.val();
            for i in 0..2 {
                ProcessorPort::link(
                    &mut self.processors[2 * n + i],
                    &mut self.nodes[n].processors[i],
                );
                StreamOut::<BarrierOrder>::join(
                    &mut self.nodes[n].barrier_orders[i],
                    &mut self.barrier_taps[2 * n + i].orders,
                );
                StreamOut::<TaggedFlit>::join(
                    &mut self.nodes[n].inject[i],
                    &mut self.fabric.inject[2 * n + i],
                );
                StreamOut::<Flit>::join(
                    &mut self.fabric.eject[2 * n + i],
                    &mut self.nodes[n].eject[i],
                );
            }
        }
        for g in 0..self.gateways.len() {
            child_setup!(self, gateways[g]);
            StreamIn::<Control>::link(
                &mut self.controls[self._nodes],
                &mut self.gateways[g].control,
            );
            ProcessorPort::link(
                &mut self.processors[2 * self._nodes],
                &mut self.gateways[g].host,
            );
            self.gateways[g].recall.next = self.recovery.recall.val();
            self.census.nodes[self._nodes].next = self.gateways[g].activity.val();
            for i in 0..2 {
                StreamOut::<TaggedFlit>::join(
                    &mut self.gateways[g].inject[i],
                    &mut self.fabric.inject[2 * self._nodes + i],
                );
                StreamOut::<Flit>::join(
                    &mut self.fabric.eject[2 * self._nodes + i],
                    &mut self.gateways[g].eject[i],
                );
            }
        }
        for i in 0..self.sdram.len() {
            SdramPins::link(&mut self.sdram[i], &mut self.nodes[i / 2].sdram[i % 2]);
        }
        for p in 0..self.bypasses.len() {
            BypassPort::link(&mut self.bypasses[p], &mut self.bypass_taps[p].port);
            self.bypass_taps[p].level.next = self._levels[p].to_bits();
            self.bypass_taps[p].order.next = self.nodes[self._owners[p]].bypass.val();
            self.barrier_network.points[p].write.next = self.bypass_taps[p].write.val();
            self.barrier_network.points[p].circuits.next = self.bypass_taps[p].circuits.val();
        }
        for k in 0..self.barriers.len() {
            PePort::link(&mut self.barriers[k], &mut self.barrier_network.pes[k]);
            self.barrier_taps[k].command.next = self.barriers[k].command.val();
            self.barrier_taps[k].circuits.next = self.barriers[k].circuits.val();
            self.barrier_network.pes[k].command.next = self.barrier_taps[k].given_command.val();
            self.barrier_network.pes[k].circuits.next = self.barrier_taps[k].given_circuits.val();
            self.view.next.barrier = self.barrier_network.pes[k].barrier.val();
            self.view.next.pending = self.barrier_network.pes[k].pending.val();
            self.view.next.mask = self.barrier_network.pes[k].mask.val();
            self.view.next.mode = self.barrier_network.pes[k].mode.val();
            self.view.next.firing = self.barrier_network.pes[k].firing.val();
            self.view.next.settling = self.barrier_network.pes[k].settling.val();
            self.view.next.refused = self.barrier_network.pes[k].refused.val();
            self.view.next.interrupt = self.barrier_network.pes[k].interrupt.val();
            self.nodes[k / 2].barriers[k % 2].next = self.view.val();
        }
    }
}
