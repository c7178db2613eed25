use uncore_harness::{
    BlockBench, BlockRig, Design, Model, Parameter, Params, Pin, Pins, Ports, Random,
};
use uncore_prim::EventCounter;

pub fn event_counter() -> Design {
    let summary = "A 32-bit count of events, any number a cycle";
    let help = "bits in the number of events in one cycle";
    Design::block("event-counter", "prim", summary, CounterBench)
        .parameter(Parameter::one_of("width", 32, &[1, 8, 32], help))
        .corners(&["width=1", "width=8"])
        .quick_proofs(&["", "width=1"])
}

struct CounterBench;

impl BlockBench for CounterBench {
    fn rig(&self, params: &Params) -> BlockRig {
        match params.number("width") {
            1 => rig::<1>(),
            8 => rig::<8>(),
            _ => rig::<32>(),
        }
    }

    fn scenario(&self, _params: &Params) -> String {
        "bench set events 1
        bench idle 3
        bench set events 0
        bench get count -> 2
        bench tick
        bench get count -> 3
        bench reset
        bench get count -> 0"
            .to_owned()
    }
}

fn rig<const W: usize>() -> BlockRig {
    let counter = EventCounter::<W>::default();
    let mut ports = Ports::new(counter, |block| &mut block.clock, |block| &mut block.reset);
    let model = CounterModel {
        events: ports.input("events", |block| &mut block.events),
        count: ports.output("count", |block| &block.count),
        width: W,
        sums: [0; 2],
    };
    ports.against(model)
}

#[derive(Clone)]
struct CounterModel {
    events: Pin,
    count: Pin,
    width: usize,
    /// The events up to two cycles ago, and up to the last.
    sums: [u32; 2],
}

impl Model for CounterModel {
    fn cycle(&mut self, pins: &mut Pins) {
        let [older, newer] = self.sums;
        pins.set(self.count, older);
        self.sums = [newer, newer.wrapping_add(pins.get(self.events) as u32)];
    }

    fn stimulate(&mut self, random: &mut Random, pins: &mut Pins) {
        pins.set(self.events, random.bits(self.width));
    }
}
