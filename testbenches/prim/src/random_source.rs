use uncore_harness::{BlockBench, BlockRig, Design, Model, Params, Pin, Pins, Ports, Random};
use uncore_prim::RandomSource;

pub fn random_source() -> Design {
    let summary = "Seeded pseudo-random words, stepped on demand";
    Design::block("random-source", "prim", summary, SourceBench).quick_proofs(&[""])
}

/// Marsaglia's 32-bit xorshift generator.
#[derive(Clone, Default)]
pub struct Xorshift(pub u32);

impl Xorshift {
    pub fn seeded(seed: u64) -> Self {
        Self(seed as u32 | 1)
    }

    pub fn step(&mut self) {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 17;
        self.0 ^= self.0 << 5;
    }
}

struct SourceBench;

impl BlockBench for SourceBench {
    fn rig(&self, _params: &Params) -> BlockRig {
        let source = RandomSource::default();
        let mut ports = Ports::new(source, |block| &mut block.clock, |block| &mut block.reset);
        let model = SourceModel {
            seed: ports.input("seed", |block| &mut block.seed),
            step: ports.input("step", |block| &mut block.step),
            value: ports.output("value", |block| &block.value),
            generator: Xorshift::default(),
        };
        ports.against(model)
    }

    fn scenario(&self, _params: &Params) -> String {
        "bench get value -> 1
        bench set step 1
        bench tick
        bench get value -> 270369
        bench set step 0
        bench idle 5
        bench get value -> 270369
        bench set seed 0xCAFE
        bench reset
        bench get value -> 0xCAFF"
            .to_owned()
    }
}

#[derive(Clone)]
struct SourceModel {
    seed: Pin,
    step: Pin,
    value: Pin,
    generator: Xorshift,
}

impl Model for SourceModel {
    fn reset(&mut self, pins: &Pins) {
        self.generator = Xorshift::seeded(pins.get(self.seed));
    }

    fn cycle(&mut self, pins: &mut Pins) {
        pins.set(self.value, self.generator.0);
        if pins.is(self.step) {
            self.generator.step();
        }
    }

    fn stimulate(&mut self, random: &mut Random, pins: &mut Pins) {
        pins.set(self.seed, random.bits(32));
        pins.set(self.step, random.chance(70));
    }
}
