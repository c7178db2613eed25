use uncore_cells::prelude::*;
use uncore_coherence::{Address, Request, Response};
use uncore_prim::{StreamIn, StreamOut, several};

use crate::link::Symbol;
use crate::{BlockPort, NODE, Node, Shape, View};

/// Quads on an SCI ring, as in the Sequent NUMA-Q. Entry i of a node's port is node i + 1's, and
/// processors are listed node by node.
///
/// `noise` inverts bits on the link that leaves each node, to test the ring; tie it to zero.
/// A pulse on `inspect` makes every node show its entries for the line `inspected`.
///
/// - Latency: a hit takes 4 cycles, and 5 under release consistency.
/// - Reset: `ready` rises when the tables and memories are clear. Offer nothing before.
/// - Assumes: a block transfer names a node of the ring, and a size other than zero.
#[derive(LogicBlock, Contract, Default)]
pub struct Numaq {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub ready: Signal<Out, Bit>,
    pub quiet: Signal<Out, Bit>,
    pub request: Vec<StreamIn<Request>>,
    pub response: Vec<StreamOut<Response>>,
    pub landed: Vec<Signal<Out, Bit>>,
    pub block: Vec<BlockPort>,
    pub inspect: Signal<In, Bit>,
    pub inspected: Signal<In, Address>,
    pub view: Vec<Signal<Out, View>>,
    pub noise: Vec<Signal<In, Symbol>>,
    pub nodes: Copies<Node>,
    ids: Vec<Constant<Bits<NODE>>>,
    all_quiet: Signal<Local, Bit>,
    sent: Signal<Local, Symbol>,
    flips: Signal<Local, Symbol>,
    carried: Signal<Local, Symbol>,
    _nodes: usize,
    _cpus: usize,
}

impl Numaq {
    pub fn new(shape: Shape) -> Self {
        let (nodes, cpus) = (shape.nodes(), shape.nodes() * shape.cpus);
        Self {
            request: several(cpus),
            response: several(cpus),
            landed: several(cpus),
            block: several(nodes),
            view: several(nodes),
            noise: several(nodes),
            nodes: Copies::new(nodes, move || Node::new(shape)),
            ids: (1..=nodes).map(|id| Constant::new(id.to_bits())).collect(),
            _nodes: nodes,
            _cpus: shape.cpus,
            ..Self::default()
        }
    }
}

impl Logic for Numaq {
    #[hdl_gen]
    fn update(&mut self) {
        self.all_quiet.next = true;
        for n in 0..self.nodes.len() {
            child_setup!(self, nodes[n]);
            self.nodes[n].id.next = self.ids[n].val();
            for i in 0..self._cpus {
                StreamIn::<Request>::link(
                    &mut self.request[n * self._cpus + i],
                    &mut self.nodes[n].request[i],
                );
                StreamOut::<Response>::link(
                    &mut self.response[n * self._cpus + i],
                    &mut self.nodes[n].response[i],
                );
                self.landed[n * self._cpus + i].next = self.nodes[n].landed[i].val();
            }
            BlockPort::link(&mut self.block[n], &mut self.nodes[n].block);
            self.nodes[n].inspect.next = self.inspect.val();
            self.nodes[n].inspected.next = self.inspected.val();
            self.view[n].next = self.nodes[n].view.val();
            self.all_quiet.next = self.all_quiet.val() && self.nodes[n].quiet.val();

            self.sent.next = self.nodes[n].link_out.val();
            self.flips.next = self.noise[n].val();
            self.carried.next.data = self.sent.val().data ^ self.flips.val().data;
            self.carried.next.flag = self.sent.val().flag ^ self.flips.val().flag;
            self.nodes[(n + 1) % self._nodes].link_in.next = self.carried.val();
        }
        self.quiet.next = self.all_quiet.val();
        // The nodes are alike, and leave reset together.
        self.ready.next = self.nodes[0].ready.val();
    }
}
