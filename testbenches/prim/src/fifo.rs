use std::collections::VecDeque;

use uncore_cells::prelude::{Bit, Bits};
use uncore_harness::{
    BlockBench, BlockRig, Design, Directed, Model, Parameter, Params, Pin, Pins, Ports, Random,
};
use uncore_prim::Fifo;

/// Widths are types, so each that the command line offers is built here.
macro_rules! widths {
    ($($width:literal)*) => {
        const WIDTHS: &[u64] = &[$($width),*];
        const RIGS: &[fn(usize) -> BlockRig] = &[$(rig::<$width>),*];
    };
}
widths!(1 2 4 8 9 16 18 32 36 64 72 128);

pub fn fifo() -> Design {
    let depths = 1..=Fifo::<Bit>::MAX_DEPTH as u64;
    let summary = "A valid/ready queue, in registers or block RAM";
    Design::block("fifo", "prim", summary, FifoBench)
        .parameter(Parameter::number("depth", 4, depths, "words that it holds"))
        .parameter(Parameter::one_of("width", 32, WIDTHS, "bits in a word"))
        .corners(&["depth=1 width=1", "depth=2 width=128", "depth=3 width=8"])
        .corners(&["depth=8 width=64", "depth=9 width=16", "depth=19 width=9"])
        .corners(&["depth=512 width=36", "depth=65536 width=4"])
        .quick_proofs(&["depth=1 width=8", "depth=3 width=2"])
        .long_proofs(&["", "depth=8 width=1", "depth=9 width=1"])
}

struct FifoBench;

impl BlockBench for FifoBench {
    fn rig(&self, params: &Params) -> BlockRig {
        let narrower = WIDTHS.partition_point(|&width| width < params.number("width"));
        RIGS[narrower](params.count("depth"))
    }

    fn scenario(&self, params: &Params) -> String {
        fill_and_drain(params, params.count("depth").min(4))
    }

    fn directed(&self, params: &Params) -> Vec<Directed> {
        let text = fill_and_drain(params, params.count("depth"));
        vec![Directed::new("fill-and-drain", text)]
    }
}

fn fill_and_drain(params: &Params, words: usize) -> String {
    let word = |place: usize| (0xA1 + place as u128) & (u128::MAX >> (128 - params.count("width")));
    let room = u8::from(words < params.count("depth"));
    let push = |place| format!("bench set push_data {}\nbench tick\n", word(place));
    let pop = |place| format!("bench get pop_data -> {}\nbench tick\n", word(place));
    let pushes: String = (0..words).map(push).collect();
    let pops: String = (0..words).map(pop).collect();
    format!(
        "bench set push_valid 1
        {pushes}
        bench set push_valid 0
        bench get push_ready -> {room}
        bench set pop_ready 1
        {pops}
        bench get pop_valid -> 0
        bench tick"
    )
}

fn rig<const W: usize>(depth: usize) -> BlockRig {
    let fifo = Fifo::<Bits<W>>::new(depth).with_order_rules();
    let mut ports = Ports::new(fifo, |fifo| &mut fifo.clock, |fifo| &mut fifo.reset);
    let model = FifoModel {
        push_valid: ports.input("push_valid", |fifo| &mut fifo.push.valid),
        push_data: ports.input("push_data", |fifo| &mut fifo.push.data),
        push_ready: ports.output("push_ready", |fifo| &fifo.push.ready),
        pop_valid: ports.output("pop_valid", |fifo| &fifo.pop.valid),
        pop_data: ports.output("pop_data", |fifo| &fifo.pop.data),
        pop_ready: ports.input("pop_ready", |fifo| &mut fifo.pop.ready),
        depth,
        width: W,
        words: VecDeque::new(),
        now: 0,
        just_popped: false,
        rates: [50; 2],
    };
    ports.against(model)
}

#[derive(Clone)]
struct FifoModel {
    push_valid: Pin,
    push_data: Pin,
    push_ready: Pin,
    pop_valid: Pin,
    pop_data: Pin,
    pop_ready: Pin,
    depth: usize,
    width: usize,
    /// Each word, and the first cycle in which it may show.
    words: VecDeque<(u128, u64)>,
    now: u64,
    just_popped: bool,
    /// The percent chances of offering a word and of taking one.
    rates: [u64; 2],
}

impl Model for FifoModel {
    fn cycle(&mut self, pins: &mut Pins) {
        let deep = self.depth > 8;
        let taken = self.words.len() + usize::from(deep && self.just_popped);
        pins.set(self.push_ready, taken < self.depth);
        let head = self.words.front().filter(|(_, shows)| *shows <= self.now);
        pins.set(self.pop_valid, head.is_some());
        if let Some(&(word, _)) = head {
            pins.set(self.pop_data, word);
        }

        self.just_popped = pins.is(self.pop_valid) && pins.is(self.pop_ready);
        if self.just_popped {
            self.words.pop_front();
        }
        if pins.is(self.push_valid) && pins.is(self.push_ready) {
            let shows = self.now + if deep { 3 } else { 1 };
            self.words.push_back((pins.wide(self.push_data), shows));
        }
        self.now += 1;
    }

    fn stimulate(&mut self, random: &mut Random, pins: &mut Pins) {
        if !pins.is(self.push_valid) || pins.is(self.push_ready) {
            pins.set(self.push_valid, random.chance(self.rates[0]));
            pins.set(self.push_data, random.wide_bits(self.width));
        }
        pins.set(self.pop_ready, random.chance(self.rates[1]));
    }

    fn new_batch(&mut self, random: &mut Random) {
        self.rates = [(); 2].map(|()| random.pick(&[10, 50, 90, 100]));
    }
}
