//! The built-in and the directed scenarios, for any tree.

use std::ops::Range;

use uncore_barrier::{CIRCUITS, TreeShape};
use uncore_harness::Directed;

/// `lines`, apart by `;`, for each of `pes`.
fn each(pes: Range<usize>, lines: &str) -> String {
    let of_pe = |pe| {
        lines
            .split(';')
            .map(move |line| format!("pe{pe} {}\n", line.trim()))
    };
    pes.flat_map(of_pe).collect()
}

/// Two groups that can share a circuit: the top point's first subtree, and the rest.
/// A tree of one level has room only for one, and then the second is empty.
fn halves(shape: TreeShape) -> [Range<usize>; 2] {
    let cut = shape
        .pes_under(shape.point_above(0, (shape.levels() - 1).max(1)))
        .end;
    [0..cut, cut..shape.pes()]
}

fn group(c: usize, pes: &Range<usize>) -> String {
    match pes.len() {
        0 => String::new(),
        count => format!("host group {c} {} {count}\n", pes.start),
    }
}

pub fn textbook(shape: TreeShape) -> String {
    let (all, last, [low, high]) = (0..shape.pes(), shape.pes() - 1, halves(shape));
    [
        "# One barrier over all PEs, on bit 2 of register 0. The last PE is late.\n",
        &format!("pe{last} idle 6\n"),
        &each(all.clone(), "barrier 2"),
        "sync\n# A bypass cuts the circuit in two, and one half goes round twice.\n",
        &group(2, &low),
        &group(2, &high),
        "sync\n",
        &each(low, "barrier 2; barrier 2"),
        &each(high, "arrive 2; wait 2"),
        "sync\n# A eureka on bit 3: all arm, and the last PE finds the answer.\n",
        "host mode 3 eureka\nsync\n",
        &each(all.clone(), "arm 3"),
        &format!("pe{last} idle 12\npe{last} eureka 3\n"),
        &each(all, "wait 3"),
    ]
    .concat()
}

pub fn directed(shape: TreeShape) -> Vec<Directed> {
    vec![
        Directed::new("every-circuit", every_circuit(shape)),
        Directed::new("every-point", every_point(shape)),
        Directed::new(
            "re-entry",
            each(
                0..shape.pes(),
                "barrier 9; barrier 9; arrive 9; wait 9; barrier 9",
            ),
        ),
        Directed::new("early-eureka", early_eureka(shape)),
        Directed::new("late-finder", late_finder(shape)),
        Directed::new("regroup-in-a-round", regroup_in_a_round(shape)),
    ]
}

/// Barriers and then eurekas, open on all 16 circuits at once.
fn every_circuit(shape: TreeShape) -> String {
    let sweep = |verb| (0..CIRCUITS).map(move |c| each(0..shape.pes(), &format!("{verb} {c}")));
    let modes = (0..CIRCUITS).map(|c| format!("host mode {c} eureka\n"));
    let fires = (0..CIRCUITS).map(|c| format!("pe{} eureka {c}\n", c % shape.pes()));
    let sync = || ["sync\n".to_owned()];
    let barriers = sweep("arrive").chain(sweep("wait")).chain(sync());
    let eurekas = modes
        .chain(sync())
        .chain(sweep("arm"))
        .chain(fires)
        .chain(sweep("wait"));
    barriers.chain(eurekas).collect()
}

/// The subtree of each point as a group, with all other PEs masked.
fn every_point(shape: TreeShape) -> String {
    let round = |(n, point)| {
        let (c, pes) = (n % CIRCUITS, shape.pes_under(point));
        let (setup, round) = (group(c, &pes), each(pes, &format!("barrier {c}")));
        format!("{setup}sync\n{round}sync\nhost ungroup {c}\n")
    };
    shape.points().enumerate().map(round).collect()
}

/// PE 0 fires long before the others arm, and at once tries to arm for the next round.
fn early_eureka(shape: TreeShape) -> String {
    let others = each(
        1..shape.pes(),
        "idle 60; poll 5 -> 0; arm 5; wait 5; arm 5; wait 5",
    );
    let finder = each(
        0..1,
        "arm 5; eureka 5; poll 5 -> 0; arm 5; idle 80; poll 5 -> 1; eureka 5; wait 5",
    );
    format!("host mode 5 eureka\nsync\n{finder}{others}")
}

/// Every PE fires, most of them after the first eureka has come.
fn late_finder(shape: TreeShape) -> String {
    let first = each(0..1, "arm 6; eureka 6");
    let late = each(1..shape.pes(), "arm 6; idle 70; poll 6 -> 0; eureka 6");
    let end = each(
        0..shape.pes(),
        "eureka 6 -> error; wait 6; eureka 6 -> error",
    );
    format!("host mode 6 eureka\nsync\n{first}{late}{end}")
}

/// Arrivals outlast the forming of their group, and a round outlasts that of another group.
fn regroup_in_a_round(shape: TreeShape) -> String {
    let [low, high] = halves(shape);
    [
        &each(1..low.end, "arrive 12"),
        "sync\n",
        &group(12, &low),
        "sync\n",
        &each(high.clone(), "barrier 12 -> error"),
        "sync\n",
        &group(12, &high),
        "sync\n",
        &each(high, "barrier 12"),
        &each(1..low.end, "poll 12 -> 1"),
        "sync\npe0 arrive 12\n",
        &each(low, "wait 12"),
    ]
    .concat()
}
