use std::collections::VecDeque;

use uncore_harness::{
    BlockBench, BlockRig, Design, Directed, Model, Params, Pin, Pins, Ports, Random,
};
use uncore_t3d::{Axis, Grid, PE_BITS, Partition, PartitionSetting, Place, Shape, Translator};
use uncore_toolchain::prelude::{Packed, ToBits};

use crate::{grid, with_grid};

const LATENCY: usize = 4;

pub fn translator() -> Design {
    let summary = "Turns a virtual PE number into a logical one, or refuses it";
    with_grid(Design::block(
        "pe-translator",
        "t3d",
        summary,
        TranslatorBench,
    ))
    .corners(&["x=1 y=1 z=1", "x=8 y=4 z=2", "x=7 y=13 z=5", "x=8 y=16 z=8"])
    .quick_proofs(&["", "x=3 y=5 z=2"])
    .long_proofs(&["x=8 y=4 z=2", "x=7 y=13 z=5", "x=8 y=16 z=8"])
}

struct TranslatorBench;

impl BlockBench for TranslatorBench {
    fn rig(&self, params: &Params) -> BlockRig {
        let grid = grid(params);
        let mut ports = Ports::new(Translator::new(grid), |b| &mut b.clock, |b| &mut b.reset);
        let model = TranslatorModel {
            partition: ports.input("partition", |b| &mut b.partition),
            valid: ports.input("valid", |b| &mut b.valid),
            virtual_pe: ports.input("virtual_pe", |b| &mut b.virtual_pe),
            translated: ports.output("translated", |b| &b.translated),
            outside: ports.output("outside", |b| &b.outside),
            logical_pe: ports.output("logical_pe", |b| &b.logical_pe),
            grid,
            answers: [None; LATENCY].into(),
            numbers_left: 0,
        };
        ports.against(model)
    }

    /// The smallest partition, in the machine's far corner.
    fn scenario(&self, params: &Params) -> String {
        let (grid, pes) = (grid(params), 2 * grid(params).nodes());
        let corner = grid
            .place(grid.nodes() - 1)
            .expect("a grid has a last node");
        let partition = word(setting(corner, [0; 3]));
        format!(
            "bench set partition {partition}\n{}",
            translations(&[Some(pes - 2), Some(pes - 1), None])
        )
    }

    /// Every number of the largest partition, at the highest origin, and the first beyond it.
    fn directed(&self, params: &Params) -> Vec<Directed> {
        let grid = grid(params);
        let [x, y, z] = Axis::ALL.map(|axis| grid.size(axis).ilog2() as usize);
        let largest = Shape::new(x, y, z).and_then(|shape| {
            let origin = Place::from_fn(|axis| grid.size(axis) - shape.grid().size(axis));
            Partition::new(grid, origin, shape)
        });
        let scenario = |partition: Partition| {
            let answers: Vec<_> = partition
                .pes()
                .map(Some)
                .chain([None])
                .take(1 << PE_BITS)
                .collect();
            let text = format!(
                "bench set partition {}\n{}",
                word(partition.setting()),
                translations(&answers)
            );
            Directed::new("largest-partition", text)
        };
        largest.into_iter().map(scenario).collect()
    }
}

/// Offers the virtual numbers from 0, one a cycle, and expects `answers`.
fn translations(answers: &[Option<usize>]) -> String {
    let cycle = |cycle: usize| {
        let offer = match cycle < answers.len() {
            true => format!("bench set valid 1\nbench set virtual_pe {cycle}\n"),
            false => "bench set valid 0\n".to_owned(),
        };
        let answer = match cycle.checked_sub(LATENCY).map(|number| answers[number]) {
            Some(Some(pe)) => format!("bench get translated -> 1\nbench get logical_pe -> {pe}\n"),
            Some(None) => "bench get outside -> 1\n".to_owned(),
            None => String::new(),
        };
        format!("{offer}{answer}bench tick\n")
    };
    (0..answers.len() + LATENCY).map(cycle).collect()
}

fn setting(origin: Place, [x_bits, y_bits, z_bits]: [usize; 3]) -> PartitionSetting {
    PartitionSetting {
        x: origin.x.to_bits(),
        y: origin.y.to_bits(),
        z: origin.z.to_bits(),
        x_bits: x_bits.to_bits(),
        y_bits: y_bits.to_bits(),
        z_bits: z_bits.to_bits(),
    }
}

fn word(setting: PartitionSetting) -> u64 {
    let mut word = [0];
    setting.pack(&mut word, 0);
    word[0]
}

#[derive(Clone)]
struct TranslatorModel {
    partition: Pin,
    valid: Pin,
    virtual_pe: Pin,
    translated: Pin,
    outside: Pin,
    logical_pe: Pin,
    grid: Grid,
    /// For each cycle to come: whether it has an answer, and the logical PE if there is one.
    answers: VecDeque<Option<Option<usize>>>,
    /// How many more numbers random traffic gives this partition.
    numbers_left: u64,
}

impl TranslatorModel {
    fn translate(&self, partition: PartitionSetting, number: usize) -> Option<usize> {
        let [x, y, z] = Axis::ALL.map(|axis| self.grid.size(axis));
        let (wide, deep) = (1 << partition.x_bits.index(), 1 << partition.y_bits.index());
        let node = number / 2;
        let at_x = partition.x.index() + node % wide;
        let at_y = partition.y.index() + node / wide % deep;
        let at_z = partition.z.index() + node / wide / deep;
        let in_partition = node < (wide * deep) << partition.z_bits.index();
        (in_partition && at_x < x && at_y < y && at_z < z)
            .then_some(2 * (at_x + x * (at_y + y * at_z)) + number % 2)
    }
}

impl Model for TranslatorModel {
    fn cycle(&mut self, pins: &mut Pins) {
        let partition = PartitionSetting::unpack(&[pins.get(self.partition)], 0);
        let offered = pins
            .is(self.valid)
            .then_some(pins.get(self.virtual_pe) as usize);
        self.answers
            .push_back(offered.map(|number| self.translate(partition, number)));
        let answer = self.answers.pop_front().flatten();
        pins.set(self.outside, answer == Some(None));
        pins.set(self.translated, answer.flatten().is_some());
        if let Some(pe) = answer.flatten() {
            pins.set(self.logical_pe, pe as u64);
        }
    }

    fn stimulate(&mut self, random: &mut Random, pins: &mut Pins) {
        let is_read = self.answers.iter().rev().take(2).any(Option::is_some);
        if self.numbers_left == 0 && !is_read {
            // Half the partitions fit. The rest may hang over the machine's edges.
            let fits = random.chance(50);
            let size = |axis: Axis| {
                if fits {
                    self.grid.size(axis)
                } else {
                    axis.most_nodes()
                }
            };
            let bits = Axis::ALL.map(|axis| random.index(size(axis).ilog2() as usize + 1));
            let room = |axis: Axis| {
                size(axis)
                    - if fits {
                        (1 << bits[axis as usize]) - 1
                    } else {
                        0
                    }
            };
            let origin = Place::from_fn(|axis| {
                let anywhere = random.chance(if fits { 100 } else { 20 });
                random.index(if anywhere { room(axis) } else { 1 })
            });
            pins.set(self.partition, word(setting(origin, bits)));
            self.numbers_left = 1 + random.below(8);
        }
        let partition = PartitionSetting::unpack(&[pins.get(self.partition)], 0);
        let bits =
            1 + partition.x_bits.index() + partition.y_bits.index() + partition.z_bits.index();
        let stray_bit = u64::from(random.chance(25)) << random.index(PE_BITS);
        let valid = self.numbers_left > 0 && random.chance(85);
        self.numbers_left -= u64::from(valid);
        pins.set(self.valid, valid);
        // With few bits set, a single coordinate decides whether a number is outside.
        let choices = [random.bits(bits), 1 << random.index(bits)];
        pins.set(self.virtual_pe, random.pick(&choices) | stray_bit);
    }
}
