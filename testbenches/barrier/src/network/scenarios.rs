//! The built-in and the directed scenarios, for any tree.

use std::ops::Range;

use uncore_barrier::{CIRCUITS, TreeShape};
use uncore_harness::Directed;

/// The most PEs for which a scenario tries every PE or point on every circuit.
const SMALL: usize = 8;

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
        Directed::new("every-pe-late", every_pe_late(shape)),
        Directed::new("reset-in-a-round", reset_in_a_round(shape)),
        Directed::new("early-eureka", early_eureka(shape)),
        Directed::new("late-finder", late_finder(shape)),
        Directed::new("regroup-in-a-round", regroup_in_a_round(shape)),
    ]
}

/// Refusals, and then eurekas that are open on all 16 circuits at once.
fn every_circuit(shape: TreeShape) -> String {
    let all_say = |lines| on_all_circuits(&each(0..shape.pes(), lines));
    [
        &all_say("arm C -> error"),
        "sync\n",
        &on_all_circuits("host mode C eureka\n"),
        "sync\n",
        &all_say("arm C; eureka C"),
        &all_say("wait C"),
    ]
    .concat()
}

/// `text` for each circuit, with its number in place of `C`.
fn on_all_circuits(text: &str) -> String {
    (0..CIRCUITS)
        .map(|c| text.replace('C', &c.to_string()))
        .collect()
}

/// The subtree of each point as a group with all other PEs masked, and then the whole again.
/// A large tree has too many points to try each on more than one circuit.
fn every_point(shape: TreeShape) -> String {
    let visit = |(n, point): (usize, _)| {
        let pes = shape.pes_under(point);
        let steps = [
            format!("host group C {} {}\n", pes.start, pes.len()),
            each(pes, "barrier C"),
            "host ungroup C\n".to_owned(),
            each(0..shape.pes(), "barrier C"),
        ];
        let spread = |step: String| match shape.pes() <= SMALL {
            true => on_all_circuits(&step),
            false => step.replace('C', &(n % CIRCUITS).to_string()),
        };
        steps.map(|step| spread(step) + "sync\n").concat()
    };
    let stride = shape.pes().div_ceil(SMALL);
    shape
        .points()
        .enumerate()
        .step_by(stride)
        .map(visit)
        .collect()
}

/// Each PE, or in a large tree some, is the last to arrive on every circuit.
fn every_pe_late(shape: TreeShape) -> String {
    let all = 0..shape.pes();
    let round = |late| {
        let arrivals = on_all_circuits(&each(all.clone(), "arrive C"));
        format!(
            "pe{late} idle 70\n{arrivals}{}sync\n",
            on_all_circuits(&each(all.clone(), "wait C"))
        )
    };
    all.clone()
        .step_by(shape.pes().div_ceil(SMALL))
        .map(round)
        .collect()
}

/// A reset while a bypass is set, bits are set and releases are under way.
fn reset_in_a_round(shape: TreeShape) -> String {
    let (all, [low, high]) = (0..shape.pes(), halves(shape));
    [
        &group(1, &low),
        &group(1, &high),
        "host mode 0 eureka\nsync\n",
        &each(all.clone(), "arm 0; arrive 1; arrive 2"),
        "sync\nhost reset\nsync\n",
        &each(all.clone(), "poll 0 -> 0; barrier 0; barrier 1; barrier 2"),
        "sync\nhost idle 2\nhost reset\n",
        &each(all, "barrier 3 -> error; barrier 3"),
    ]
    .concat()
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
