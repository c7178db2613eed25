//! Handles on the ring's ports, and on the signals that the monitor watches.

use uncore_cells::prelude::{Bit, Bits};
use uncore_ring::message::Symbol;
use uncore_ring::{Interrupt, Request, Response, Ring, Shape};
use uncore_toolchain::{Error, Input, Options, Output, Sim, Wiring};

pub struct Wires {
    pub reset: Input<Bit>,
    pub ready: Output<Bit>,
    pub busy: Output<Bit>,
    pub clusters: Vec<ClusterWires>,
    pub link_in: Option<Feed<Interrupt>>,
}

pub struct ClusterWires {
    pub nodes: Vec<NodeWires>,
    pub elements: Vec<ElementWires>,
    pub expired: Output<Bit>,
}

pub struct NodeWires {
    pub request: Feed<Request>,
    pub response_valid: Output<Bit>,
    pub response: Output<Response>,
    pub response_ready: Input<Bit>,
    pub outlet: Outlet,
    /// Each copy, with its register's address.
    pub copies: Vec<(u16, Output<Bits<32>>)>,
}

/// A stream that the bench drives.
pub struct Feed<T> {
    pub valid: Input<Bit>,
    pub data: Input<T>,
    pub ready: Output<Bit>,
}

/// Where interrupts leave a node: to its processor, or into its link.
pub struct Outlet {
    pub valid: Output<Bit>,
    pub data: Output<Interrupt>,
    pub taker: Taker,
}

pub enum Taker {
    Bench(Input<Bit>),
    Peer(Output<Bit>),
}

pub struct ElementWires {
    pub symbol: Output<Symbol>,
    pub request: Output<Bit>,
    pub grant: Output<Bit>,
}

pub fn start(shape: Shape, options: &Options) -> Result<(Sim, Wires), Error> {
    let mut wiring = Wiring::new(Ring::new(shape), |ring| &mut ring.clock);
    let clusters = (0..shape.clusters()).map(|c| ClusterWires {
        nodes: (0..shape.nodes())
            .map(|node| node_wires(&mut wiring, shape, c, node))
            .collect(),
        elements: (0..shape.elements())
            .map(|i| ElementWires {
                symbol: wiring.probe(move |ring| &ring.cluster[c].stations[i].symbol),
                request: wiring.probe(move |ring| &ring.cluster[c].stations[i].request),
                grant: wiring.probe(move |ring| &ring.cluster[c].arbiter.grant[i]),
            })
            .collect(),
        expired: wiring.probe(move |ring| &ring.cluster[c].arbiter.expired),
    });
    let wires = Wires {
        clusters: clusters.collect(),
        reset: wiring.input(|ring| &mut ring.reset),
        ready: wiring.output(|ring| &ring.ready),
        busy: wiring.output(|ring| &ring.busy),
        link_in: (shape.open_links() > 0).then(|| Feed {
            valid: wiring.input(|ring| &mut ring.link_in[0].valid),
            data: wiring.input(|ring| &mut ring.link_in[0].data),
            ready: wiring.output(|ring| &ring.link_in[0].ready),
        }),
    };
    Ok((wiring.start(options)?, wires))
}

fn node_wires(wiring: &mut Wiring<Ring>, shape: Shape, cluster: usize, node: usize) -> NodeWires {
    let i = cluster * shape.nodes() + node;
    NodeWires {
        request: Feed {
            valid: wiring.input(move |ring| &mut ring.request[i].valid),
            data: wiring.input(move |ring| &mut ring.request[i].data),
            ready: wiring.output(move |ring| &ring.request[i].ready),
        },
        response_valid: wiring.output(move |ring| &ring.response[i].valid),
        response: wiring.output(move |ring| &ring.response[i].data),
        response_ready: wiring.input(move |ring| &mut ring.response[i].ready),
        outlet: outlet(wiring, shape, cluster, node),
        copies: copies(wiring, shape, cluster, node),
    }
}

fn outlet(wiring: &mut Wiring<Ring>, shape: Shape, c: usize, node: usize) -> Outlet {
    let cpu = c * shape.cpus() + node;
    match node.checked_sub(shape.cpus()) {
        None => Outlet {
            valid: wiring.output(move |ring| &ring.interrupt[cpu].valid),
            data: wiring.output(move |ring| &ring.interrupt[cpu].data),
            taker: Taker::Bench(wiring.input(move |ring| &mut ring.interrupt[cpu].ready)),
        },
        Some(_) if shape.open_links() > 0 => Outlet {
            valid: wiring.output(|ring| &ring.link_out[0].valid),
            data: wiring.output(|ring| &ring.link_out[0].data),
            taker: Taker::Bench(wiring.input(|ring| &mut ring.link_out[0].ready)),
        },
        Some(s) => Outlet {
            valid: wiring.probe(move |ring| &ring.cluster[c].link_out[s].valid),
            data: wiring.probe(move |ring| &ring.cluster[c].link_out[s].data),
            taker: Taker::Peer(wiring.probe(move |ring| &ring.cluster[c].link_out[s].ready)),
        },
    }
}

fn copies(
    wiring: &mut Wiring<Ring>,
    shape: Shape,
    cluster: usize,
    node: usize,
) -> Vec<(u16, Output<Bits<32>>)> {
    let (i, cpu) = (
        cluster * shape.nodes() + node,
        cluster * shape.cpus() + node,
    );
    let mut copies = vec![
        (node, wiring.output(move |ring| &ring.node_state[i])),
        (0x0100 + node, wiring.output(move |ring| &ring.node_link[i])),
    ];
    if node < shape.cpus() {
        copies.push((
            0x0200 + node,
            wiring.output(move |ring| &ring.memory_base[cpu]),
        ));
        copies.push((
            0x0300 + node,
            wiring.output(move |ring| &ring.memory_limit[cpu]),
        ));
    }
    let bounds = [0x0400, 0x0500].map(|group| group..group + shape.clusters());
    for (address, place) in bounds.into_iter().flatten().zip(i * 2 * shape.clusters()..) {
        copies.push((
            address,
            wiring.output(move |ring| &ring.cluster_bounds[place]),
        ));
    }
    let narrow = |(address, copy)| (address as u16, copy);
    copies.into_iter().map(narrow).collect()
}
