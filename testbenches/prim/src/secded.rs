use uncore_harness::{
    BlockBench, BlockRig, Design, Directed, Model, Params, Pin, Pins, Ports, Random,
};
use uncore_prim::Secded;

const STORED_BITS: usize = 39;

pub fn secded() -> Design {
    let summary = "Check bits for 32-bit words: corrects one wrong bit and detects two";
    Design::block("secded", "prim", summary, SecdedBench).long_proofs(&[""])
}

/// The code from its definition: the sets of three of seven in rising order, but for three.
fn check_bits(data: u64) -> u64 {
    let sets =
        (0..128_u64).filter(|set| set.count_ones() == 3 && ![0x07, 0x38, 0x49].contains(set));
    let entered = sets.enumerate().filter(|(bit, _)| data >> bit & 1 == 1);
    entered.fold(0, |check, (_, set)| check ^ set)
}

/// Data, with its check bits above it.
fn code_word(data: u64) -> u64 {
    data | check_bits(data) << 32
}

struct SecdedBench;

impl BlockBench for SecdedBench {
    fn rig(&self, _params: &Params) -> BlockRig {
        let mut ports = Ports::new(Secded::default(), |it| &mut it.clock, |it| &mut it.reset);
        let model = SecdedModel {
            new_data: ports.input("new_data", |it| &mut it.new_data),
            to_store: ports.output("to_store", |it| &it.to_store),
            valid: ports.input("valid", |it| &mut it.valid),
            stored: ports.input("stored", |it| &mut it.stored),
            data: ports.output("data", |it| &it.data),
            corrected: ports.output("corrected", |it| &it.corrected),
            failed: ports.output("failed", |it| &it.failed),
            held: 0,
        };
        ports.against(model)
    }

    fn scenario(&self, _params: &Params) -> String {
        "bench set new_data 3
        bench get to_store -> 0x06_0000_0003
        bench set valid 1
        bench set stored 0x06_0000_0103
        bench tick
        bench get data -> 3
        bench get corrected -> 1
        bench set stored 0x06_0000_0303
        bench tick
        bench get failed -> 1"
            .to_owned()
    }

    fn directed(&self, _params: &Params) -> Vec<Directed> {
        let mut text = "bench set valid 1\n".to_owned();
        for (first, second) in (0..STORED_BITS).flat_map(|a| (0..=a).map(move |b| (a, b))) {
            let stored = code_word(0xC0DE_F00D) ^ (1 << first | 1 << second);
            let failed = u8::from(first != second);
            text +=
                &format!("bench set stored {stored}\nbench tick\nbench get failed -> {failed}\n");
        }
        vec![Directed::new(
            "every-one-or-two-wrong-bits",
            text + "bench tick",
        )]
    }
}

#[derive(Clone)]
struct SecdedModel {
    new_data: Pin,
    to_store: Pin,
    valid: Pin,
    stored: Pin,
    data: Pin,
    corrected: Pin,
    failed: Pin,
    held: u64,
}

impl Model for SecdedModel {
    fn cycle(&mut self, pins: &mut Pins) {
        pins.set(self.to_store, code_word(pins.get(self.new_data)));
        let held = self.held;
        let mut near = (0..STORED_BITS).map(|bit| held ^ 1 << bit).chain([held]);
        let meant = near.find(|&word| word == code_word(word & 0xFFFF_FFFF));
        // An odd number of wrong bits that is near no code word is three or more.
        if meant.is_some() || held.count_ones().is_multiple_of(2) {
            pins.set(self.failed, meant.is_none());
            pins.set(self.corrected, meant.is_some_and(|word| word != held));
        }
        if let Some(word) = meant {
            pins.set(self.data, word as u32);
        }
        if pins.is(self.valid) {
            self.held = pins.get(self.stored);
        }
    }

    fn stimulate(&mut self, random: &mut Random, pins: &mut Pins) {
        pins.set(self.new_data, random.bits(32));
        pins.set(self.valid, random.chance(80));
        let other = random.bits(32);
        let mut stored = code_word(random.pick(&[pins.get(self.new_data), other]));
        for _ in 0..random.below(3) {
            stored ^= 1 << random.index(STORED_BITS);
        }
        pins.set(self.stored, stored);
    }
}
