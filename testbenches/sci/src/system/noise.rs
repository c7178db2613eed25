//! `damage`: inverts bits of a coming symbol on one link.

use uncore_cells::Packed;
use uncore_coherence_bench::Layout;
use uncore_harness::{Check, Cycle, Field, Mismatch, Operation, Value, Verb};
use uncore_sci::Numaq;
use uncore_sci::link::Symbol;
use uncore_toolchain::{Input, Output, Sim, Wiring};

pub fn verb(layout: Layout) -> Verb {
    let help = "inverts bits of the symbol that follows the next COUNT flagged ones from NODE; \
        bit 16 is the flag";
    (Verb::new("damage", help).by(&["host"]))
        .takes(Field::number("NODE", layout.nodes()))
        .takes(Field::number("COUNT", 0..=10_000))
        .takes(Field::bits("MASK", 17))
}

struct Damage {
    link: usize,
    count: u64,
    mask: u64,
}

struct Wires {
    sent: Output<Symbol>,
    noise: Input<Symbol>,
    received: Output<Symbol>,
}

pub struct Noise {
    links: Vec<Wires>,
    armed: Vec<Damage>,
    /// The links that are being damaged in this cycle, and how.
    noisy: Vec<(usize, u64)>,
}

impl Noise {
    pub fn new(nodes: usize, wiring: &mut Wiring<Numaq>) -> Self {
        let links = (0..nodes).map(|i| Wires {
            sent: wiring.probe(|machine| &machine.nodes[i].link_out),
            noise: wiring.input(move |machine| &mut machine.noise[i]),
            received: wiring.probe(|machine| &machine.nodes[(i + 1) % nodes].link_in),
        });
        Self {
            links: links.collect(),
            armed: Vec::new(),
            noisy: Vec::new(),
        }
    }

    /// Ends at once. It replaces any damage that still waits on that link.
    pub fn begin(&mut self, operation: &Operation, cycle: &mut Cycle) {
        let link = operation.index(0) - 1;
        let (count, mask) = (operation.number(1), operation.number(2));
        self.armed.retain(|damage| damage.link != link);
        self.armed.push(Damage { link, count, mask });
        cycle.finish(operation.agent, Value::OK);
    }

    pub fn drive(&mut self, sim: &mut Sim) {
        for (link, _) in self.noisy.drain(..) {
            sim.set(self.links[link].noise, Symbol::default());
        }
        self.armed.retain_mut(|damage| {
            let Wires { sent, noise, .. } = self.links[damage.link];
            if damage.count > 0 {
                damage.count -= u64::from(sim.get(sent).flag);
                return true;
            }
            sim.set(noise, Symbol::unpack(&[damage.mask], 0));
            self.noisy.push((damage.link, damage.mask));
            false
        });
    }

    /// The damage must really reach the next node, or the runs would test less than they claim.
    pub fn observe(&self, sim: &mut Sim) -> Check {
        for &(link, mask) in &self.noisy {
            let Wires { sent, received, .. } = self.links[link];
            let inverted = sim.get_u64(sent) ^ sim.get_u64(received);
            if inverted != mask {
                let what = format!("the bits inverted after node {}", link + 1);
                return Err(Mismatch::new(what, mask, inverted));
            }
        }
        Ok(())
    }
}
