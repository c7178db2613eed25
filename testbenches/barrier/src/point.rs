use uncore_barrier::{BypassPoint, CIRCUITS};
use uncore_harness::{BlockBench, BlockRig, Design, Model, Params, Pin, Pins, Ports, Random};

pub fn point() -> Design {
    let summary = "A bypass point: an AND gate and its fanout block, for 16 circuits";
    Design::block("barrier-point", "barrier", summary, PointBench)
        .parameter(crate::radix())
        .corners(&["radix=4", "radix=8"])
        .quick_proofs(&[""])
        .long_proofs(&["radix=8"])
        .target_mhz(313)
}

struct PointBench;

impl BlockBench for PointBench {
    fn rig(&self, params: &Params) -> BlockRig {
        let radix = params.count("radix");
        let mut ports = Ports::new(BypassPoint::new(radix), |b| &mut b.clock, |b| &mut b.reset);
        let below = |i| ports.input(format!("from_below_{i}"), move |b| &mut b.from_below[i]);
        let model = PointModel {
            from_below: (0..radix).map(below).collect(),
            from_above: ports.input("from_above", |b| &mut b.from_above),
            write: ports.input("control_write", |b| &mut b.control.write),
            circuits: ports.input("control_circuits", |b| &mut b.control.circuits),
            to_above: ports.output("to_above", |b| &b.to_above),
            to_below: ports.output("to_below", |b| &b.to_below),
            bypassed: 0,
            outputs: [0; 2],
        };
        ports.against(model)
    }

    fn scenario(&self, params: &Params) -> String {
        let arrive = |i| format!("bench set from_below_{i} 0b0101\n");
        let arrivals: String = (0..params.count("radix")).map(arrive).collect();
        format!(
            "# All below have arrived on circuits 0 and 2, and circuit 1 is released from above.
            {arrivals}
            bench set from_above 0b0010
            bench tick
            bench get to_above -> 0b0101
            bench get to_below -> 0b0010
            # Bypass circuits 1 and 2.
            bench set control_circuits 0b0110
            bench set control_write 1
            bench tick
            bench tick
            bench get to_above -> 0b0111
            bench get to_below -> 0b0100"
        )
    }
}

#[derive(Clone)]
struct PointModel {
    from_below: Vec<Pin>,
    from_above: Pin,
    write: Pin,
    circuits: Pin,
    to_above: Pin,
    to_below: Pin,
    bypassed: u64,
    outputs: [u64; 2],
}

impl Model for PointModel {
    fn cycle(&mut self, pins: &mut Pins) {
        let [up, down] = std::mem::take(&mut self.outputs);
        pins.set(self.to_above, up);
        pins.set(self.to_below, down);
        for c in 0..CIRCUITS {
            let high = |&pin: &Pin| pins.get(pin) >> c & 1 == 1;
            let all = self.from_below.iter().all(high);
            let next = match self.bypassed >> c & 1 {
                1 => [true, all],
                _ => [all, high(&self.from_above)],
            };
            for (word, bit) in self.outputs.iter_mut().zip(next) {
                *word |= u64::from(bit) << c;
            }
        }
        if pins.is(self.write) {
            self.bypassed = pins.get(self.circuits);
        }
    }

    fn stimulate(&mut self, random: &mut Random, pins: &mut Pins) {
        for &pin in &self.from_below {
            // Mostly ones, or a wide gate would hardly ever open.
            pins.set(pin, random.bits(CIRCUITS) | random.bits(CIRCUITS));
        }
        pins.set(self.from_above, random.bits(CIRCUITS));
        pins.set(self.write, random.chance(20));
        pins.set(self.circuits, random.bits(CIRCUITS));
    }
}
