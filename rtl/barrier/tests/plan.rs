//! The function that plans groups.

use std::ops::Range;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use uncore_barrier::{Conflict, Plan, PlanError, Point, TreeShape};

fn of_eight(groups: &[Range<usize>]) -> Result<Plan, PlanError> {
    Plan::new(TreeShape::new(8, 2).unwrap(), groups.iter().cloned())
}

fn conflict(groups: &[Range<usize>]) -> Conflict {
    match of_eight(groups) {
        Err(PlanError::Conflict { why, .. }) => why,
        other => panic!("{groups:?} should conflict, but gave {other:?}"),
    }
}

fn point(level: usize, index: usize) -> Point {
    Point { level, index }
}

#[test]
fn with_no_group_nothing_is_masked_or_bypassed() {
    let plan = of_eight(&[]).unwrap();
    assert!(!(0..8).any(|pe| plan.masks(pe)));
    assert!(
        !TreeShape::new(8, 2)
            .unwrap()
            .points()
            .any(|it| plan.bypasses(it))
    );
}

#[test]
fn groups_0_to_1_and_2_to_7_fit_and_each_uses_the_lowest_point_above_it() {
    let plan = of_eight(&[0..2, 2..8]).unwrap();
    let points = TreeShape::new(8, 2).unwrap().points();
    let bypassed: Vec<_> = points.filter(|&it| plan.bypasses(it)).collect();
    assert_eq!(bypassed, [point(1, 0), point(3, 0)]);
}

#[test]
fn groups_0_to_2_and_3_to_7_do_not_fit_in_either_order() {
    let why = || Conflict::CutOff {
        pe: 3,
        point: point(2, 0),
    };
    assert_eq!(conflict(&[0..3, 3..8]), why());
    assert_eq!(conflict(&[3..8, 0..3]), why());
}

#[test]
fn groups_that_overlap_or_need_one_point_conflict() {
    assert_eq!(conflict(&[0..4, 3..5]), Conflict::Overlap(3));
    assert_eq!(conflict(&[4..5, 5..6]), Conflict::SamePoint(point(1, 2)));
}

#[test]
fn the_error_names_the_two_groups_and_the_cause() {
    assert_eq!(
        of_eight(&[6..8, 0..3, 3..5]).unwrap_err().to_string(),
        "groups 1 and 2 cannot share a circuit: PE 3 of one is under bypass point 0 of level 2, which the other needs"
    );
}

#[test]
fn pes_in_no_group_are_masked_and_a_group_need_not_be_a_range() {
    let plan = Plan::new(TreeShape::new(8, 2).unwrap(), [vec![7, 0], vec![3]]).unwrap();
    let masked: Vec<_> = (0..8).filter(|&pe| plan.masks(pe)).collect();
    assert_eq!(masked, [1, 2, 4, 5, 6]);
}

#[test]
fn a_refused_group_changes_nothing() {
    let mut plan = of_eight(&[]).unwrap();
    assert_eq!(plan.add(2..2), Err(PlanError::Empty(0)));
    assert_eq!(
        plan.add(6..usize::MAX),
        Err(PlanError::Absent {
            group: 0,
            pe: 8,
            last: 7
        })
    );
    assert_eq!(plan.add(0..3), Ok(point(2, 0)));
    assert!(plan.add(3..8).is_err());
    assert_eq!(plan.add(4..8), Ok(point(2, 1)));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    /// Follows each PE's signal up to the first bypass, as the hardware does.
    #[test]
    fn in_any_plan_pes_meet_at_one_point_exactly_if_they_share_a_group(
        pes in 1_usize..70,
        radix in prop::sample::select(&[2_usize, 4, 8][..]),
        wishes in prop::collection::vec((0_usize..70, prop::collection::vec(0_usize..9, 1..4)), 1..20),
    ) {
        let shape = TreeShape::new(pes, radix).unwrap();
        let mut plan = Plan::whole(shape);
        let wishes = wishes.iter().map(|(first, steps)| steps.iter().map(|step| (first + step) % pes).collect::<Vec<_>>());
        let groups: Vec<_> = wishes.filter(|group| plan.add(group.clone()).is_ok()).collect();
        let turn = |pe| (1..=shape.levels()).map(|level| shape.point_above(pe, level)).find(|&it| plan.bypasses(it));
        for group in groups {
            for pe in 0..pes {
                prop_assert_eq!(!plan.masks(pe) && turn(pe) == turn(group[0]), group.contains(&pe));
            }
        }
    }
}
