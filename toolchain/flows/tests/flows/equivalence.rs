//! The prover against simulation, on a block whose memory it leaves open.

use std::time::Duration;

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use uncore_flows::mutate::{Equivalence, Population};
use uncore_toolchain::prelude::*;

/// Writes and reads in alternate cycles, and shows only the low bits of a word.
#[derive(LogicBlock, Contract, Default)]
struct Locker {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub address: Signal<In, Bits<8>>,
    pub data: Signal<In, Bits<3>>,
    pub found: Signal<Out, Bits<2>>,
    pub busy: Signal<Out, Bit>,
    words: Memory<Bits<3>, 8>,
    writing: Reg<Bit>,
    reading: Reg<Bit>,
}

impl Logic for Locker {
    #[hdl_gen]
    fn update(&mut self) {
        reg_setup!(self, writing, reading);
        self.writing.d.next = !self.writing.q.val();
        self.reading.d.next = self.writing.q.val();
        self.busy.next = self.writing.q.val() | self.reading.q.val();
        self.words.clock.next = self.clock.val();
        self.words.write_enable.next = self.writing.q.val();
        self.words.write_address.next = self.address.val();
        self.words.write_data.next = self.data.val();
        self.words.read_enable.next = self.reading.q.val();
        self.words.read_address.next = self.address.val();
        self.found.next = self.words.read_data.val().get_bits::<2>(0);
    }
}

fn outputs(options: &Options) -> Vec<(u64, bool)> {
    let mut wiring = Wiring::new(Locker::default(), |b| &mut b.clock);
    let reset = wiring.input(|b| &mut b.reset);
    let (address, data) = (
        wiring.input(|b| &mut b.address),
        wiring.input(|b| &mut b.data),
    );
    let (found, busy) = (wiring.output(|b| &b.found), wiring.output(|b| &b.busy));
    let mut sim = wiring.start(options).unwrap();
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let cycle = |cycle| {
        sim.set(reset, cycle % 100 == 0);
        sim.set_u64(address, random.random_range(0..256));
        sim.set_u64(data, random.random_range(0..8));
        sim.tick().unwrap();
        (sim.get_u64(found), sim.get(busy))
    };
    (0..3000).map(cycle).collect()
}

#[test]
#[ignore = "needs Yosys"]
fn exactly_the_mutants_that_no_run_shows_are_proved_equivalent() {
    let designs = [elaborate(&Locker::default(), "locker").unwrap()];
    let (healthy, mut proved) = (outputs(&Options::default()), Vec::new());
    for mutant in Population::of(&designs).draw(usize::MAX, 1) {
        let title = format!("{}: {}", mutant.signal, mutant.change);
        let options = Options {
            edit: Some(mutant.edit()),
            ..Options::default()
        };
        let verdict = mutant.prover(Duration::from_secs(5)).in_designs(&designs);
        let is_proved = verdict.unwrap() == Equivalence::Proved;
        assert_eq!(is_proved, outputs(&options) == healthy, "{title}");
        proved.extend(is_proved.then_some(title));
    }
    proved.sort();
    let expected = [
        "busy: ^ as the main operator of `writing | reading`",
        "words.write_data: bit 2 stuck at 0",
        "words.write_data: bit 2 stuck at 1",
    ];
    assert_eq!(proved, expected);
}
