//! The torus, its tables and the check of their channel dependencies.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use uncore_t3d::{Axis, Grid, Leg, Machine, Place, RouteError, RoutingTag, TableEntry, Tables};

fn machine([x, y, z]: [usize; 3], spares: usize) -> Machine {
    Machine::new(Grid::new(x, y, z).unwrap(), spares, false).unwrap()
}

fn entry(tables: &Tables, from: usize, logical: usize) -> TableEntry {
    tables.table(from).nth(logical).unwrap()
}

/// Each hop of a route: its axis, and the node that it reaches.
fn hops(machine: &Machine, tables: &Tables, from: usize, logical: usize) -> Vec<(Axis, usize)> {
    let (tag, mut node, mut hops) = (entry(tables, from, logical).tag, from, Vec::new());
    for axis in Axis::ALL {
        for _ in 0..tag.along(axis).hops.index() {
            node = machine
                .torus()
                .neighbour(node, axis, tag.along(axis).negative)
                .unwrap();
            hops.push((axis, node));
        }
    }
    hops
}

fn along_x(hops: u64, negative: bool, channel: bool) -> TableEntry {
    let x = Leg {
        hops: hops.into(),
        negative,
        channel,
    };
    TableEntry::new(RoutingTag {
        x,
        ..RoutingTag::default()
    })
}

#[test]
fn each_spare_sits_in_one_x_ring_and_one_z_ring_of_its_own() {
    let machine = machine([8, 4, 2], 4);
    for (n, spare) in (64..68).enumerate() {
        let ring = |axis| {
            machine
                .torus()
                .ring(spare, axis)
                .map(|(ring, _)| ring.to_vec())
        };
        assert_eq!(
            ring(Axis::X),
            Some((8 * n..8 * n + 8).chain([spare]).collect())
        );
        assert_eq!(ring(Axis::Y), None);
        assert_eq!(ring(Axis::Z), Some(vec![8 * n, 8 * n + 32, spare]));
    }
}

#[test]
fn replacing_z0_y2_x3_in_the_128_pe_machine_rewrites_one_entry_of_every_table() {
    let mut machine = machine([8, 4, 2], 4);
    let before = Tables::shortest(&machine).unwrap();
    let failed = machine.grid().number(Place { x: 3, y: 2, z: 0 }).unwrap();
    assert_eq!((failed, machine.replace(failed).unwrap().spare), (19, 64));
    let after = Tables::shortest(&machine).unwrap();
    for from in 0..68 {
        let changed: Vec<_> = (0..64)
            .filter(|&to| entry(&before, from, to) != entry(&after, from, to))
            .collect();
        assert_eq!(changed, [19], "the table of node {from}");
        let last = hops(&machine, &after, from, 19).pop();
        assert_eq!(
            last,
            (from != 64).then_some((Axis::Z, 64)),
            "a spare is reached by Z"
        );
    }
    for to in (0..64).filter(|&to| to != 19) {
        assert_eq!(
            hops(&machine, &after, 64, to)[0].0,
            Axis::X,
            "a spare is left by X"
        );
    }
    let through_the_failed_node = [(Axis::X, 19), (Axis::X, 20)];
    assert_eq!(hops(&machine, &after, 18, 20), through_the_failed_node);
}

#[test]
fn a_leg_takes_channel_1_exactly_if_it_crosses_the_dateline() {
    let tables = Tables::shortest(&machine([8, 1, 1], 0)).unwrap();
    assert_eq!(entry(&tables, 4, 7), along_x(3, false, false));
    assert_eq!(entry(&tables, 6, 1), along_x(3, false, true));
    assert_eq!(entry(&tables, 2, 0), along_x(2, true, false));
    assert_eq!(entry(&tables, 0, 7), along_x(1, true, true));
}

#[test]
fn tables_without_a_dateline_are_refused_with_their_cycle() {
    let machine = machine([5, 1, 1], 0);
    let mut tables = Tables::shortest(&machine).unwrap();
    tables.set(3, 0, along_x(2, false, false));
    assert_eq!(
        tables.check(&machine),
        Ok(()),
        "the cycle is one dependency short"
    );
    tables.set(4, 1, along_x(2, false, false));
    assert_eq!(
        tables.check(&machine).unwrap_err().to_string(),
        "these channels can deadlock, each waiting for the next: node 1 +X channel 0, node 2 +X channel 0, node 3 +X channel 0, node 4 +X channel 0, node 0 +X channel 0"
    );
}

#[test]
fn a_leg_that_passes_the_terminus_of_its_channel_is_refused() {
    let machine = machine([5, 1, 1], 0);
    let mut tables = Tables::shortest(&machine).unwrap();
    tables.set(1, 3, along_x(2, false, true));
    assert_eq!(
        tables.check(&machine).unwrap_err().to_string(),
        "entry 3 of physical node 1 goes on by node 2 +X channel 1, but that node is the channel's terminus"
    );
}

#[test]
fn an_entry_that_is_empty_spoilt_or_wrong_is_refused() {
    let (machine, from, entry) = (machine([1, 4, 1], 0), 2, 3);
    let good = Tables::shortest(&machine).unwrap();
    let check = |word| {
        let mut tables = good.clone();
        tables.set(from, entry, word);
        tables.check(&machine).unwrap_err()
    };
    let spoilt = TableEntry::from_word(good.table(from).nth(entry).unwrap().word() ^ 1 << 19);
    assert_eq!(check(spoilt), RouteError::Unusable { from, entry });
    assert_eq!(
        check(TableEntry::default()),
        RouteError::Unusable { from, entry }
    );
    assert_eq!(
        check(along_x(0, false, false)),
        RouteError::Misrouted {
            from,
            entry,
            reached: 2,
            wanted: 3
        }
    );
    assert_eq!(
        check(along_x(1, false, false)),
        RouteError::NoLink {
            from,
            entry,
            at: 2,
            axis: Axis::X
        }
    );
}

#[test]
fn the_largest_machine_and_the_longest_ring_have_sound_tables() {
    for size in [[8, 16, 8], [8, 1, 1], [1, 1, 8]] {
        let grid = machine(size, 0).grid();
        let mut machine = Machine::new(grid, Machine::MOST_SPARES, true).unwrap();
        for failure in 0..Machine::MOST_SPARES {
            machine.replace(failure * 61 % grid.nodes()).unwrap();
        }
        let tables = Tables::shortest(&machine).unwrap();
        assert_eq!(tables.table(0).count(), grid.nodes() + 1);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn every_route_arrives_and_goes_at_most_half_way_round_each_ring(
        size in [1_usize..=8, 1_usize..=7, 1_usize..=4],
        failures in prop::collection::vec(0_usize..1000, 0..6),
    ) {
        let mut machine = machine(size, 5);
        for failure in failures {
            machine.replace(failure % machine.grid().nodes()).unwrap();
        }
        let tables = Tables::shortest(&machine).unwrap();
        for from in (0..machine.torus().nodes()).rev().take(12) {
            for (logical, &physical) in machine.destinations().iter().enumerate() {
                let route = hops(&machine, &tables, from, logical);
                prop_assert_eq!(route.last().map_or(from, |hop| hop.1), physical);
                for leg in route.chunk_by(|a, b| a.0 == b.0) {
                    let (ring, _) = machine.torus().ring(leg[0].1, leg[0].0).unwrap();
                    prop_assert!(2 * leg.len() <= ring.len());
                }
            }
        }
    }
}
