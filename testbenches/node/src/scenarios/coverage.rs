//! Scenarios that use every wire of every node, and then a spare's.

use uncore_barrier::{CIRCUITS, TreeShape};

use super::{Named, Stage, each};

pub const ALL: [Named; 3] = [
    ("barrier-registers", barrier_registers),
    ("every-node", every_node),
    ("all-to-all", all_to_all),
];

/// On a large machine, only this many PEs get a turn of their own.
const MOST_TURNS: usize = 16;
/// Longer than any barrier takes.
const SETTLE: &str = "idle 32";

/// Runs `program` for all PEs, and again for the last node's once a spare has taken over. It is
/// given each PE's leaf of the barrier tree, and the PEs whose turn it is.
fn with_a_spare(stage: Stage, program: impl Fn(&[usize], &[usize]) -> String) -> String {
    let mut leaves = Vec::from_iter(0..stage.pes);
    let before = program(&leaves, &leaves[..stage.pes.min(MOST_TURNS)]);
    if stage.spares == 0 {
        return before;
    }
    leaves[stage.pes - 2..].copy_from_slice(&[stage.pes, stage.pes + 1]);
    let after = program(&leaves, &[stage.pes - 2, stage.pes - 1]);
    format!(
        "{before}sync\nhost replace {}\nsync\n{after}",
        stage.last().1
    )
}

/// Each of `pes` runs `lines`, and then all wait for each other.
fn all_do(pes: impl IntoIterator<Item = usize>, lines: &[&str]) -> String {
    each(pes, |pe| each(lines, |line| format!("pe{pe} {line}"))) + "sync\n"
}

/// The processors run barriers and eurekas on all 16 circuits through the register map, and
/// then barriers through the barrier ports.
fn barrier_registers(stage: Stage) -> String {
    with_a_spare(stage, |leaves, turns| {
        let rounds = each(turns, |&last| round(stage, last));
        let by_port = each(0..CIRCUITS, |c| {
            each(0..stage.pes, |pe| format!("pe{pe} barrier {c}"))
        });
        let rest = all_do(0..stage.pes, &AT_REST);
        [
            bypasses(stage, leaves, turns),
            rounds,
            eurekas(stage),
            modes_by_port(stage),
            by_port,
        ]
        .join(&rest)
            + &rest
    })
}

/// Commands that name no circuit change none.
const AT_REST: [&str; 7] = [
    "command arrive 0",
    "command leave 0",
    "idle 32",
    "status barrier -> 0",
    "status barrier-settings -> 0",
    "status barrier-progress -> 0",
    "interrupts -> 0",
];
const RELEASED: [&str; 3] = [
    SETTLE,
    "status barrier -> 0xFFFF0000",
    "command take 0xFFFF",
];

/// Each point above those PEs is bypassed from its port, and from its first PE.
fn bypasses(stage: Stage, leaves: &[usize], turns: &[usize]) -> String {
    let shape = TreeShape::new(stage.pes + 2 * stage.spares, stage.radix).expect("a legal tree");
    let mut text = String::new();
    for (port, point) in shape.points().enumerate() {
        let under = shape.pes_under(point);
        if !turns.iter().any(|&pe| under.contains(&leaves[pe])) {
            continue;
        }
        let members = Vec::from_iter((0..stage.pes).filter(|&pe| under.contains(&leaves[pe])));
        let mut setters = vec![format!("host bypass {port}")];
        if leaves[members[0]] == under.start {
            setters.insert(0, format!("pe{} bypass {}", members[0], point.level));
        }
        for setter in setters.iter().filter(|_| members.len() < stage.pes) {
            // Half of the circuits release the members, and then the other half.
            for half in [0x5555_u32, 0xAAAA] {
                let shown = format!("status barrier -> {}", half << 16 | (half ^ 0xFFFF));
                let arrives = ["command arrive 0xFFFF", SETTLE, &shown];
                text += &format!("{setter} {half}\nsync\n");
                text += &all_do(members.iter().copied(), &arrives);
                text += &format!("{setter} 0xFFFF\nsync\n");
                text += &all_do(members.iter().copied(), &RELEASED);
            }
            text += &format!("{setter} 0\npe0 {SETTLE}\nsync\n");
        }
    }
    if leaves[0] == 0 && stage.pes > stage.radix {
        // A point's port and its PE write alike, in one cycle too.
        text += &each(0..8, |delay| {
            let arrives = [
                "command arrive 0xFFFF",
                RELEASED[0],
                RELEASED[1],
                RELEASED[2],
            ];
            format!("host idle {delay}\nhost bypass 0 0xFFFF\npe0 bypass 1 0xFFFF\nsync\n")
                + &all_do(0..stage.radix, &arrives)
                + &format!("host bypass 0 0\npe0 {SETTLE}\nsync")
        });
    }
    text + "pe1 bypass 1 1 -> error\n"
}

/// The host's commands reach every PE's registers.
fn modes_by_port(stage: Stage) -> String {
    let modes = |mode| each(0..CIRCUITS, |c| format!("host mode {c} {mode}")) + "sync\n";
    let eurekas = all_do(0..stage.pes, &["status barrier-settings -> 0xFFFF0000"]);
    modes("eureka") + &eurekas + &modes("barrier")
}

/// Nobody is released until `last` has arrived.
fn round(stage: Stage, last: usize) -> String {
    let waits = ["command arrive 0xFFFF", SETTLE, "status barrier -> 0xFFFF"];
    let interrupt = [
        "command arrive 0xFFFF",
        SETTLE,
        "interrupts -> 0",
        "command enable 0xFFFF",
        "interrupts -> 8",
        "command disable 0xFFFF",
    ];
    all_do((0..stage.pes).filter(|&pe| pe != last), &waits)
        + &all_do([last], &interrupt)
        + &all_do(0..stage.pes, &RELEASED[1..])
}

fn eurekas(stage: Stage) -> String {
    let all = || 0..stage.pes;
    let refusals = Vec::from_iter((0..CIRCUITS).map(|c| format!("arrive {c} -> error")));
    let fires = [
        "command arm 0xFFFF",
        "command fire 0xFFFF",
        "command fire 1 -> error",
        "status barrier-progress -> 0xFFFF",
    ];
    let held = each([0, stage.pes - 1], |last| {
        all_do(all().filter(|&pe| pe != last), &fires)
            + &all_do([last], &["command arm 0xFFFF", SETTLE])
            + &all_do(all(), &RELEASED)
    });
    // A low tree has settled before the processor can look.
    let settling = match stage.pes > stage.radix.pow(3) {
        true => "status barrier-progress -> 0xFFFF0000",
        false => "status barrier-progress",
    };
    let switch = ["command use-eureka 0xFFFF", settling, SETTLE];
    let masks = [
        "command leave 0xFFFF",
        "status barrier-settings -> 0xFFFFFFFF",
    ];
    let back = [
        "command use-barrier 0xFFFF",
        "command disable 0xFFFF",
        SETTLE,
    ];
    all_do(all(), &switch)
        + &all_do(all(), &Vec::from_iter(refusals.iter().map(String::as_str)))
        + &held
        + &all_do(all(), &masks)
        + &each(0..CIRCUITS, |c| format!("host ungroup {c}"))
        + "sync\n"
        + &all_do(all(), &back)
}

/// Each node has bits flipped and a packet spoiled, and then its PEs get virtual numbers.
fn every_node(stage: Stage) -> String {
    let (end, highest) = (stage.free_words - 1, stage.free_words / 1024 * 1024 - 1);
    let faults = with_a_spare(stage, |_, turns| {
        each(turns, |&pe| {
            let (node, other) = (pe / 2, pe ^ 1);
            let head = node << 29 | (other % 2) << 12 | (pe % 2) << 11 | node;
            let note = 1 << 61 | end << 40 | head as u64;
            let [(one, first), (two, second)] = [(end, 63), (highest, 77)];
            format!(
                "host flip {pe} {one} {first}\nhost flip {pe} {two} {second}
                host flip {pe} {two} 32\nhost corrupt {node}\nsync
                pe{other} read {pe} {end} -> error\nsync
                pe{pe} interrupts -> 5\npe{pe} peek 0 -> {note}\npe{pe} receive -> error
                pe{pe} read {pe} {one} -> 0\npe{pe} read {pe} {two} -> error
                pe{pe} status corrected -> 1\npe{pe} status error -> 1\npe{pe} status number
                pe{pe} write {pe} {two} 0xFFFFFFFFFFFFFFFF
                pe{pe} read {pe} 0x80000000 -> error
                pe{pe} blt-write {other} 8 1 {two} 1 1 1
                pe{pe} read {other} 8 -> 0xFFFFFFFFFFFFFFFF\nsync"
            )
        })
    });
    let [x, y, z] = stage.size.map(u64::ilog2);
    if x + y + z == 0 {
        return faults;
    }
    let numbers = each(0..stage.pes, |pe| format!("pe{pe} status number"));
    let reads = each(0..2 << (x + y + z).min(3), |pe| format!("pe0 read {pe} 8"));
    let whole = if stage.size.iter().all(|size| size.is_power_of_two()) {
        each(0..stage.pes, |pe| {
            format!("pe{pe} read {} 8", stage.pes - 1 - pe)
        })
    } else {
        String::new()
    };
    format!("{faults}host partition 0 0 0 {x} {y} {z}\nsync\n{numbers}{reads}{whole}")
}

/// Every node fills its links: its engine scatters to all PEs and gathers from them, while its
/// other PE writes to them all.
fn all_to_all(stage: Stage) -> String {
    let packets = 2 * stage.pes.min(MOST_TURNS);
    each(0..stage.pes, |pe| {
        let target = |k: usize| (pe + 1 + k * stage.pes.div_ceil(MOST_TURNS)) % stage.pes;
        let line = 4 * (pe % 64);
        if pe % 2 == 1 {
            return each(0..2 * packets, |k| {
                format!("pe{pe} write {} {line} {k} 1 2 3", target(k))
            });
        }
        let indexes = each(0..packets, |k| {
            format!("pe{pe} write {pe} {} {}", 512 + k, target(k) << 32)
        });
        format!(
            "{indexes}pe{pe} write {pe} 600 {pe} 1 2 3
            pe{pe} blt-scatter 0 {line} 512 600 0 {packets} 4
            pe{pe} blt-gather 0 {line} 512 700 4 {packets} 4
            pe{pe} read {pe} 703 -> 3"
        )
    })
}
