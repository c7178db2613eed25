use uncore_harness::{
    BlockBench, BlockRig, Design, Model, Parameter, Params, Pin, Pins, Ports, Random,
};
use uncore_prim::LoadGate;

use crate::random_source::Xorshift;

pub fn load_gate() -> Design {
    let summary = "Starts an idle agent with a given chance in each cycle";
    let help = "the percent chance of a start";
    Design::block("load-gate", "prim", summary, GateBench)
        .parameter(Parameter::number("load", 50, 1..=100, help))
        .corners(&["load=1", "load=33", "load=100"])
        .quick_proofs(&[""])
}

struct GateBench;

impl BlockBench for GateBench {
    fn rig(&self, params: &Params) -> BlockRig {
        let load = params.number("load");
        let gate = LoadGate::new(load);
        let mut ports = Ports::new(gate, |gate| &mut gate.clock, |gate| &mut gate.reset);
        let model = GateModel {
            seed: ports.input("seed", |gate| &mut gate.seed),
            idle: ports.input("idle", |gate| &mut gate.idle),
            start: ports.output("start", |gate| &gate.start),
            losing_draws: (4096.0 * (1.0 - load as f64 / 100.0)).round() as u32,
            generator: Xorshift::default(),
            won: false,
        };
        ports.against(model)
    }

    fn scenario(&self, _params: &Params) -> String {
        "# The first draw is the seed, and 0xFFF wins at any load.
        bench set seed 0xFFF
        bench reset
        bench set idle 1
        bench get start -> 0
        bench tick
        bench get start -> 1
        bench set idle 0
        bench get start -> 0
        bench tick"
            .to_owned()
    }
}

#[derive(Clone)]
struct GateModel {
    seed: Pin,
    idle: Pin,
    start: Pin,
    /// Of the 4,096 possible draws, the lowest this many start nothing.
    losing_draws: u32,
    generator: Xorshift,
    won: bool,
}

impl Model for GateModel {
    fn reset(&mut self, pins: &Pins) {
        self.generator = Xorshift::seeded(pins.get(self.seed));
    }

    fn cycle(&mut self, pins: &mut Pins) {
        pins.set(self.start, pins.is(self.idle) && self.won);
        if pins.is(self.idle) {
            self.won = self.generator.0 % 4096 >= self.losing_draws;
            self.generator.step();
        }
    }

    fn stimulate(&mut self, random: &mut Random, pins: &mut Pins) {
        pins.set(self.seed, random.bits(32));
        pins.set(self.idle, random.chance(80));
    }
}
