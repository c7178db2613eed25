//! Physical, logical and virtual numbers.

use uncore_t3d::{Axis, Grid, Machine, MachineError, Partition, PartitionError, Place, Shape};

/// The 128-PE machine.
fn grid() -> Grid {
    Grid::new(8, 4, 2).unwrap()
}

fn place(z: usize, y: usize, x: usize) -> Place {
    Place { x, y, z }
}

#[test]
fn a_logical_number_counts_x_then_y_then_z() {
    let grid = Grid::new(3, 5, 2).unwrap();
    assert_eq!(grid.number(place(1, 4, 2)), Some(2 + 3 * (4 + 5)));
    assert_eq!(grid.number(place(0, 0, 3)), None);
    assert_eq!(grid.place(30), None);
    assert!((0..30).all(|node| grid.number(grid.place(node).unwrap()) == Some(node)));
}

#[test]
fn spares_have_a_physical_number_and_no_logical_one() {
    let machine = Machine::new(grid(), 4, false).unwrap();
    assert_eq!((2 * grid().nodes(), machine.torus().nodes()), (128, 68));
    assert!((64..68).all(|spare| machine.logical(spare).is_none()));
    let larger = Machine::new(Grid::new(8, 4, 8).unwrap(), 4, false).unwrap();
    assert_eq!(
        (2 * larger.grid().nodes(), 2 * larger.torus().nodes()),
        (512, 520)
    );
}

#[test]
fn a_partition_of_eight_nodes_has_ten_shapes() {
    let shapes: Vec<_> = Shape::all(3)
        .map(|shape| shape.grid().to_string())
        .collect();
    let expected = [
        "1 x 1 x 8",
        "1 x 2 x 4",
        "1 x 4 x 2",
        "1 x 8 x 1",
        "2 x 1 x 4",
        "2 x 2 x 2",
        "2 x 4 x 1",
        "4 x 1 x 2",
        "4 x 2 x 1",
        "8 x 1 x 1",
    ];
    assert_eq!(shapes, expected);
}

#[test]
fn a_virtual_node_number_has_one_to_ten_bits() {
    let counts = [0, 1, 10, 11].map(|bits| Shape::all(bits).count());
    assert_eq!(counts, [0, 3, 1, 0]);
}

#[test]
fn virtual_y1_x2_depends_on_the_placement_which_need_not_be_aligned() {
    let shape = Shape::new(2, 1, 0).unwrap();
    let node = shape.grid().number(place(0, 1, 2)).unwrap();
    for (origin, logical) in [
        (place(1, 1, 0), place(1, 2, 2)),
        (place(1, 2, 4), place(1, 3, 6)),
    ] {
        let partition = Partition::new(grid(), origin, shape).unwrap();
        let first = 2 * grid().number(logical).unwrap();
        assert_eq!(partition.logical_pe(2 * node), Some(first));
        assert_eq!(partition.logical_pe(2 * node + 1), Some(first + 1));
        assert_eq!(
            (partition.pes().count(), partition.logical_pe(16)),
            (16, None)
        );
    }
}

#[test]
fn an_impossible_shape_or_placement_names_the_conflict() {
    let message = |error: PartitionError| error.to_string();
    assert_eq!(Shape::new(0, 0, 0), Err(PartitionError::NoBits));
    assert_eq!(
        message(Shape::new(1, 5, 0).unwrap_err()),
        "a virtual number has 0 to 4 bits for Y, not 5"
    );
    let overhanging = Partition::new(grid(), place(0, 0, 5), Shape::new(2, 0, 0).unwrap());
    assert_eq!(
        message(overhanging.unwrap_err()),
        "4 nodes from X=5 do not fit: the machine has 8 along X"
    );
    assert_eq!(
        Grid::new(8, 16, 9),
        Err(MachineError::Size {
            axis: Axis::Z,
            size: 9
        })
    );
    assert_eq!(
        Machine::new(grid(), 17, false).unwrap_err(),
        MachineError::Spares(17)
    );
}

#[test]
fn a_spare_takes_over_a_logical_number_until_none_is_left() {
    let mut machine = Machine::new(grid(), 2, true).unwrap();
    assert_eq!(
        machine.replace(64),
        Err(MachineError::Absent { node: 64, last: 63 })
    );
    assert_eq!(
        machine.replace(19).map(|it| (it.failed, it.spare)),
        Ok((19, 64))
    );
    assert_eq!(
        machine.replace(19).map(|it| (it.failed, it.spare)),
        Ok((64, 65))
    );
    assert_eq!(
        machine.replace(3).unwrap_err().to_string(),
        "more failed nodes than spares: none of 2 is left for node 3 (Z=0 Y=0 X=3)"
    );
    assert_eq!(
        [19, 64, 65, 66].map(|node| machine.logical(node)),
        [None, None, Some(19), Some(64)]
    );
    assert_eq!(
        [7, 39, 128].map(|pe| machine.physical_pe(pe)),
        [Some(7), Some(131), None]
    );
}
