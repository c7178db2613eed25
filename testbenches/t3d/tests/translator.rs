//! The translator's hardware on the placements of the 128-PE machine.

use uncore_t3d::{Grid, Partition, Place, Shape, Translator};
use uncore_toolchain::{Options, Wiring};

/// What the hardware makes of each virtual PE number from 0 to 31.
fn translate(machine: Grid, partition: Partition) -> Vec<Option<usize>> {
    let mut wiring = Wiring::new(Translator::new(machine), |b| &mut b.clock);
    let (setting, valid) = (
        wiring.input(|b| &mut b.partition),
        wiring.input(|b| &mut b.valid),
    );
    let (number, answer) = (
        wiring.input(|b| &mut b.virtual_pe),
        wiring.output(|b| &b.logical_pe),
    );
    let (translated, outside) = (
        wiring.output(|b| &b.translated),
        wiring.output(|b| &b.outside),
    );
    let mut sim = wiring.start(&Options::default()).unwrap();
    sim.set(setting, partition.setting());
    sim.set(valid, true);
    let ask = |virtual_pe| {
        sim.set_u64(number, virtual_pe);
        sim.run(4).unwrap();
        assert_ne!(sim.get(translated), sim.get(outside));
        sim.get(translated).then(|| sim.get(answer).index())
    };
    (0..32).map(ask).collect()
}

#[test]
fn virtual_y1_x2_goes_to_both_of_its_placements() {
    let (machine, shape) = (Grid::new(8, 4, 2).unwrap(), Shape::new(2, 1, 0).unwrap());
    for (x, y, logical) in [(0, 1, 2 + 8 * (2 + 4)), (4, 2, 6 + 8 * (3 + 4))] {
        let partition = Partition::new(machine, Place { x, y, z: 1 }, shape).unwrap();
        assert_eq!(
            translate(machine, partition)[12..14],
            [Some(2 * logical), Some(2 * logical + 1)]
        );
    }
}

#[test]
fn each_of_the_ten_shapes_gives_its_sixteen_pes_and_refuses_the_rest() {
    let machine = Grid::new(8, 11, 8).unwrap();
    for shape in Shape::all(3) {
        let partition = Partition::new(machine, Place { x: 0, y: 3, z: 0 }, shape).unwrap();
        let expected: Vec<_> = partition.pes().map(Some).chain([None; 16]).collect();
        assert_eq!(translate(machine, partition), expected, "{}", shape.grid());
    }
}
