//! The protocol's blocks as tables, made by running their netlists on every input.

use std::sync::OnceLock;

use uncore_cells::Packed;
use uncore_cells::prelude::Synth;
use uncore_coherence::variants;
use uncore_sci::NODE;
use uncore_sci::protocol::{Clues, Decision, Pointers, Protocol, Situation, Who};
use uncore_toolchain::{Options, Result, Wiring};

fn code(value: impl Packed) -> usize {
    let mut words = [0];
    value.pack(&mut words, 0);
    words[0] as usize
}

/// Every input of [`Protocol`].
fn cases() -> impl Iterator<Item = (Situation, Clues)> {
    let situations = (0..1 << Situation::BITS).filter_map(|bits| {
        let situation = Situation::unpack(&[bits], 0);
        (code(situation) as u64 == bits).then_some(situation)
    });
    let clues = || (0..1 << Clues::BITS).map(|bits| Clues::unpack(&[bits], 0));
    situations.flat_map(move |situation| clues().map(move |clues| (situation, clues)))
}

/// A number below [`CASES`] for each input.
fn case_number(situation: Situation, clues: Clues) -> usize {
    code(situation) << Clues::BITS | code(clues)
}

const CASES: usize = 1 << (Situation::BITS + Clues::BITS);

/// What [`Protocol`] decides.
pub fn decide(situation: Situation, clues: Clues) -> Decision {
    static TABLE: OnceLock<Vec<Decision>> = OnceLock::new();
    let table = TABLE.get_or_init(|| tabulate().expect("the protocol block elaborates"));
    table[case_number(situation, clues)]
}

fn tabulate() -> Result<Vec<Decision>> {
    let mut wiring = Wiring::new(Protocol::new(), |block| &mut block.clock);
    let situation_in = wiring.input(|block| &mut block.situation);
    let ask = wiring.input(|block| &mut block.ask);
    let clues_in = wiring.input(|block| &mut block.clues);
    let decision = wiring.output(|block| &block.decision);
    let mut sim = wiring.start(&Options::default())?;
    let mut table = vec![Decision::default(); CASES];
    sim.set(ask, true);
    for (situation, clues) in cases() {
        sim.set(situation_in, situation);
        sim.set(clues_in, clues);
        sim.run(2)?;
        table[case_number(situation, clues)] = sim.get(decision);
    }
    Ok(table)
}

/// The sender, argument, predecessor, successor and head of an event.
pub type Numbers = [u8; 5];

/// What [`Pointers`] gives for the nodes of a small machine, whose home is node 1.
pub struct PointerTable {
    base: usize,
    /// The clues, and for each [`Who`] what each output would be.
    rows: Vec<(Clues, Vec<Numbers>)>,
}

impl PointerTable {
    pub fn new(nodes: usize) -> Result<Self> {
        let mut wiring = Wiring::combinational(Pointers::<NODE>::default());
        let inputs = [
            wiring.input(|block| &mut block.sender),
            wiring.input(|block| &mut block.argument),
            wiring.input(|block| &mut block.predecessor),
            wiring.input(|block| &mut block.successor),
            wiring.input(|block| &mut block.head),
        ];
        let home = wiring.input(|block| &mut block.home);
        let decision = wiring.input(|block| &mut block.decision);
        let clues = wiring.output(|block| &block.clues);
        let named = [0, 1, 2, 3, 4].map(|place| wiring.output(|block| &block.named[place]));
        let mut sim = wiring.start(&Options::default())?;
        sim.set_u64(home, 1);
        let base = nodes + 1;
        let rows = (0..base.pow(5)).map(|row| {
            for (place, input) in (0..).zip(inputs) {
                sim.set_u64(input, (row / base.pow(place) % base) as u64);
            }
            let picks = variants::<Who>().into_iter().map(|who| {
                let naming = Decision {
                    predecessor: who,
                    successor: who,
                    head: who,
                    target: who,
                    argument: who,
                    ..Decision::default()
                };
                sim.set(decision, naming);
                named.map(|output| sim.get_u64(output) as u8)
            });
            let picks = picks.collect();
            (sim.get(clues), picks)
        });
        let rows = rows.collect();
        Ok(Self { base, rows })
    }

    fn row(&self, numbers: Numbers) -> &(Clues, Vec<Numbers>) {
        let digits = numbers.iter().rev();
        &self.rows[digits.fold(0, |row, &digit| row * self.base + usize::from(digit))]
    }

    pub fn clues(&self, numbers: Numbers) -> Clues {
        self.row(numbers).0
    }

    /// The nodes that a decision names, in the order of [`roles`].
    pub fn named(&self, numbers: Numbers, decision: &Decision) -> Numbers {
        let (picks, roles) = (&self.row(numbers).1, roles(decision));
        std::array::from_fn(|place| picks[roles[place] as usize][place])
    }
}

fn roles(decision: &Decision) -> [Who; 5] {
    [
        decision.predecessor,
        decision.successor,
        decision.head,
        decision.target,
        decision.argument,
    ]
}
