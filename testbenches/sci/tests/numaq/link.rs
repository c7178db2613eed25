use uncore_sci::link::{DATA_BYTES, Link, LinkShape, SIZE};
use uncore_sci_bench::sci_link;
use uncore_toolchain::{Options, Wiring};

use crate::play;

const PACKET: u64 = 136;

#[test]
fn a_passing_symbol_takes_four_cycles() {
    play(&sci_link(), "", "n2 pass 3 256 1 -> 4");
}

/// Joins real links in a ring, of which `senders` send 256-byte packets to the last node as fast
/// as they can. Returns how many of each sender's packets arrive in `cycles`, after a warm-up.
fn flood(nodes: usize, senders: usize, cycles: u64) -> Vec<u64> {
    let (depth, largest) = (4, DATA_BYTES[3]);
    let shape = LinkShape {
        nodes,
        built: nodes,
        depth,
        largest,
    };
    let links = (1..=nodes as u64).map(|id| {
        let mut wiring = Wiring::new(Link::new(shape), |it| &mut it.clock);
        let (reset, number) = (
            wiring.input(|it| &mut it.reset),
            wiring.input(|it| &mut it.id),
        );
        let drain = wiring.input(|it| &mut it.requests.ready);
        let wires = (
            wiring.input(|it| &mut it.link_in),
            wiring.output(|it| &it.link_out),
        );
        let send = (
            wiring.input(|it| &mut it.send_valid),
            wiring.input(|it| &mut it.send),
        );
        let room = wiring.output(|it| &it.request_room);
        let received = (
            wiring.output(|it| &it.requests.valid),
            wiring.output(|it| &it.requests.data),
        );
        let mut sim = wiring.start(&Options::default()).unwrap();
        sim.set_u64(number, id);
        sim.set(drain, true);
        sim.set(reset, true);
        sim.tick().unwrap();
        sim.set(reset, false);
        (sim, wires, send, room, received, Vec::new())
    });
    let mut links: Vec<_> = links.collect();
    let mut arrived = vec![0; senders];
    for cycle in 0..cycles + 2000 {
        let sent: Vec<u64> = links
            .iter_mut()
            .map(|link| link.0.get_u64(link.1.1))
            .collect();
        for (place, (sim, wires, send, room, received, symbols)) in links.iter_mut().enumerate() {
            sim.set_u64(wires.0, sent[(place + nodes - 1) % nodes]);
            if place < senders && symbols.is_empty() && sim.get(*room) {
                // Last symbol first, and each but the header's first three names the sender.
                *symbols = vec![place as u64 + 1; 5 + DATA_BYTES[3] / 2];
                symbols.extend([3 << SIZE, nodes as u64]);
            }
            let symbol = symbols.pop();
            sim.set(send.0, symbol.is_some());
            sim.set_u64(
                send.1,
                symbol.unwrap_or(0) | u64::from(!symbols.is_empty()) << 16,
            );
            let last = sim.get(received.1);
            if cycle >= 2000 && sim.get(received.0) && !last.flag {
                arrived[last.data.index() - 1] += 1;
            }
            sim.tick().unwrap();
        }
    }
    arrived
}

#[test]
fn a_lone_sender_fills_nine_tenths_of_its_link() {
    let share = (flood(4, 1, 30_000)[0] * PACKET) as f64 / 30_000.0;
    println!("a lone sender fills {share:.3}");
    assert!(share >= 0.9, "{share}");
}

#[test]
fn senders_behind_one_another_share_the_ring() {
    let arrived = flood(5, 4, 30_000);
    println!("packets of each sender: {arrived:?}");
    let all: u64 = arrived.iter().sum();
    assert!(
        arrived.iter().all(|&own| own * 8 >= all && own > 0),
        "{arrived:?}"
    );
}
