//! The tags that hardware makes lead between any two nodes of a mesh, by the shortest way.

use uncore_network::{CLASSES, Fabric, Flit, MeshShape, MeshTag, TaggedFlit};
use uncore_t3d::RoutingTag;
use uncore_toolchain::prelude::*;

fn tag(nodes: usize, from: usize, to: usize) -> RoutingTag {
    let mut block = MeshTag::new(nodes);
    (block.from.next, block.to.next) = (from.to_bits(), to.to_bits());
    assert!(simulate(&mut block, 10));
    block.tag.val()
}

fn every_pair(nodes: usize) {
    let mut wiring = Wiring::new(Fabric::mesh(nodes), |fabric| &mut fabric.clock);
    let streams = (0..nodes * CLASSES).map(|i| {
        let ready = wiring.input(move |fabric| &mut fabric.eject[i].ready);
        let offer = wiring.input(move |fabric| &mut fabric.inject[i].valid);
        let offered = wiring.input(move |fabric| &mut fabric.inject[i].data);
        let taken = wiring.output(move |fabric| &fabric.inject[i].ready);
        let arrives = wiring.output(move |fabric| &fabric.eject[i].valid);
        (ready, offer, offered, taken, arrives)
    });
    let streams: Vec<_> = streams.collect();
    let reset = wiring.input(|fabric| &mut fabric.reset);
    let mut sim = wiring.start(&Options::default()).unwrap();
    streams.iter().for_each(|stream| sim.set(stream.0, true));
    sim.set(reset, true);
    sim.tick().unwrap();
    sim.set(reset, false);

    for (source, &(_, offer, offered, taken, _)) in streams.iter().enumerate() {
        for to in 0..nodes {
            let (from, class) = (source / CLASSES, source % CLASSES);
            let (flit, tag) = (Flit::new(0, true), tag(nodes, from, to));
            sim.set(offered, TaggedFlit { flit, tag });
            let (mut offering, mut arrivals) = (true, Vec::new());
            for cycle in 0..40 {
                sim.set(offer, offering);
                offering &= !sim.get(taken);
                let exits = (0..streams.len()).filter(|&exit| sim.get(streams[exit].4));
                arrivals.extend(exits.map(|exit| (exit, cycle)));
                sim.tick().unwrap();
            }
            let corner = usize::from(tag.x.hops.any() && tag.y.hops.any());
            let cycles = match MeshShape::new(nodes).hops(from, to) {
                0 => 3,
                hops => 5 + 4 * hops + 3 * corner,
            };
            let wanted = [(to * CLASSES + class, cycles)];
            assert_eq!(arrivals, wanted, "from {from} to {to} of {nodes}");
        }
    }
}

#[test]
fn a_flit_reaches_its_node_and_no_other() {
    [1, 2, 3, 5, 9, 16].into_iter().for_each(every_pair);
}
