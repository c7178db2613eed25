//! A healthy design and its mutant side by side, with one output that rises if they differ.

use uncore_toolchain::Netlist;
use uncore_toolchain::netlist::{Hierarchy, Role, Type};

use crate::gates::{Bit, Graph, Logic, State};

/// In binary AIGER. Only legal runs count: those that start with a reset, and in which the
/// healthy design's properties hold.
pub fn miter(healthy: Netlist, faulty: Netlist) -> Vec<u8> {
    let designs = [healthy, faulty].map(Hierarchy::new);
    let (top, mut graph) = (designs[0].netlist.top(), Graph::default());
    let ports = |role| {
        top.ports()
            .filter(move |(_, port)| port.role == role && port.ty != Type::Clock)
    };
    let mut inputs: Vec<(usize, Vec<Bit>)> = ports(Role::Input)
        .map(|(id, port)| (id, (0..port.width()).map(|_| graph.input()).collect()))
        .collect();
    let (started, was_legal) = (graph.latch(top.reset.is_none()), graph.latch(true));
    let states = designs
        .each_ref()
        .map(|design| State::new(design, &mut graph));
    for (_, reset) in inputs.iter_mut().filter(|(id, _)| top.reset == Some(*id)) {
        reset[0] = graph.or(reset[0], !started);
    }
    let [mut right, mut wrong] =
        [0, 1].map(|side| Logic::new(&designs[side], &states[side], &inputs));

    let holds = right.holds(&mut graph);
    let legal = graph.and(was_legal, holds);
    graph.set_next(started, true.into());
    graph.set_next(was_legal, legal);
    // Outside legal runs the mutant follows the healthy design. Their registers are then equal
    // in all states or in none, which is what lets ABC merge them.
    let (next, own) = (right.next(&mut graph), wrong.next(&mut graph));
    let follows = graph.choose(legal, &own, &next);
    for (latch, next) in states
        .iter()
        .flat_map(State::latches)
        .zip([next, follows].concat())
    {
        graph.set_next(latch, next);
    }

    let [a, b] = [right, wrong].map(|mut logic| {
        Vec::from_iter(ports(Role::Output).flat_map(|(id, _)| logic.port(&mut graph, id)))
    });
    let (differs, counts) = (graph.differ(&a, &b), graph.and(started, legal));
    let shows = graph.and(differs, counts);
    graph.aiger(shows)
}
