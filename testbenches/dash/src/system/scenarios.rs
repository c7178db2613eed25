//! The built-in scenario and the directed ones, for any legal machine.

use uncore_coherence_bench::Layout;
use uncore_dash::Shape;
use uncore_harness::Directed;

/// Two clusters down the first column of the largest mesh.
const HOT_SPOT: usize = 8;
const READER: usize = 12;
/// The reader's neighbour in the last row.
const SHARER: usize = 13;

/// A line that runs alone, and then what cluster 0 must record of its line 0x40.
fn step(node: usize, action: &str, state: &str, sharers: &[usize]) -> String {
    let names: Vec<String> = sharers.iter().map(usize::to_string).collect();
    let (state, list) = match sharers {
        [] => ("uncached", "none".to_owned()),
        _ => (state, names.join(" ")),
    };
    format!(
        "n{node}.cpu0 {action}\nsync\nhost sharers 0 0x40 -> {list}\n\
        host state 0 0x40 -> {state}\nsync\n"
    )
}

/// Up to three clusters share a line, the last writes it, and it moves on and comes home.
pub fn tour(shape: Shape) -> String {
    let remote: Vec<usize> = (1..shape.nodes.min(4)).collect();
    let mut text = step(0, "read 0 0x40 -> 0", "uncached", &[]);
    for count in 1..=remote.len() {
        text += &step(count, "read 0 0x40 -> 0", "shared", &remote[..count]);
    }
    let last = remote.len();
    let owner = &remote[last.saturating_sub(1)..];
    text += &step(last, "write 0 0x40 0xCAFE", "modified", owner);
    if last > 1 {
        text += &step(1, "swap 0 0x40 0xCAFE -> 0xCAFE", "modified", &[1]);
        text += &step(2, "read 0 0x40 -> 0xCAFE", "shared", &[1, 2]);
        text += &step(2, "evict 0 0x40", "shared", &[1, 2]);
    }
    text + &step(0, "swap 0 0x40 1 -> 0xCAFE", "uncached", &[])
}

pub fn directed(shape: Shape) -> Vec<Directed> {
    let mut all = vec![
        Directed::new("everyone-shares", everyone_shares(shape)),
        Directed::new("everyone-swaps", everyone_swaps(shape)),
        Directed::new("busy-home", busy_home(shape)),
        Directed::new("every-address-bit", every_address_bit(shape)),
    ];
    if shape.nodes > READER {
        all.push(Directed::new("starving-reader", starving_reader(shape)));
    }
    if shape.nodes > SHARER {
        all.push(Directed::new("early-ack", early_ack(shape)));
    }
    all
}

/// All read a line at once, after each of two writers: the last cluster, and the home.
fn everyone_shares(shape: Shape) -> String {
    let (layout, last) = (Layout(shape.quad()), shape.nodes - 1);
    let remote: Vec<usize> = (1..shape.nodes).collect();
    let mut text = String::new();
    for (value, writer) in (1..).zip([last, 0, last]) {
        let owner = &remote[writer.saturating_sub(1)..writer];
        text += &step(writer, &format!("write 0 0x40 {value}"), "modified", owner);
        text += &layout.everyone(&format!("read 0 0x40 -> {value}"));
        text += &step(0, "fence", "shared", &remote);
    }
    text
}

fn everyone_swaps(shape: Shape) -> String {
    let layout = Layout(shape.quad());
    let swaps = (0..4 * layout.processors()).map(|turn| {
        let name = layout.name(turn % layout.processors());
        format!("{name} swap 0 0x44 {}\n", turn + 1)
    });
    swaps.collect::<String>() + "sync\nhost sharers 0 0x44\n"
}

/// Each cluster has a line of one home, and all ask at once: first for lines that need
/// invalidations, and then for lines that must be forwarded to one busy owner.
fn busy_home(shape: Shape) -> String {
    let (layout, last) = (Layout(shape.quad()), shape.nodes - 1);
    let line = |node: usize| 0x100 + 0x10 * node;
    let each = |action: &dyn Fn(usize) -> String| {
        (0..shape.nodes).map(action).collect::<String>() + "sync\n"
    };
    let mut text = each(&|node| layout.everyone(&format!("read 0 {}", line(node))));
    text += &each(&|node| format!("n{node}.cpu0 write 0 {} 1\n", line(node)));
    text += &each(&|node| format!("n{last}.cpu0 swap 0 {} 2 -> 1\n", line(node)));
    text + &each(&|node| format!("n{node}.cpu0 read 0 {} -> 2\n", line(node)))
}

/// Starts a flood of write-backs to the hot spot, which holds up cluster 0's replies to the reader.
fn jam(shape: Shape, spared: &[usize]) -> String {
    let others = (1..shape.nodes).filter(|node| *node != HOT_SPOT && !spared.contains(node));
    let lines = others.flat_map(|node| (0..12).map(move |line| (node, 0x400 * node + 0x10 * line)));
    let each = |verb: &str, value: &str| -> String {
        let spell = |(node, offset)| format!("n{node}.cpu0 {verb} {HOT_SPOT} {offset} {value}\n");
        lines.clone().map(spell).collect()
    };
    each("write", "1") + "sync\n" + &each("evict", "")
}

/// The home keeps writing a line that another cluster reads, and the invalidations overtake the
/// replies.
fn starving_reader(shape: Shape) -> String {
    let mut text = jam(shape, &[READER]);
    for round in 0..24 {
        text += &format!("n{READER}.cpu0 read 0 0x40\nn{READER}.cpu0 evict 0 0x40\n");
        text += &format!("n0.cpu0 swap 0 0x40 {round}\n").repeat(20);
    }
    text
}

/// A sharer's acknowledgement reaches the writer before the home's reply, which has the count.
fn early_ack(shape: Shape) -> String {
    let each = |node: usize, verb: &str, value: &str| -> String {
        let spell = |line| format!("n{node}.cpu0 {verb} 0 {} {value} -> 0\n", 0x10 * line);
        (4..12).map(spell).collect()
    };
    each(SHARER, "read", "") + &jam(shape, &[READER, SHARER]) + &each(READER, "swap", "1")
}

/// Words whose offsets differ in one bit stay apart, on every kind of packet that names a line.
fn every_address_bit(shape: Shape) -> String {
    let (layout, home) = (Layout(shape.quad()), shape.nodes - 1);
    let (first, second) = (0, 1 % shape.nodes);
    let offsets: Vec<u64> = [0].into_iter().chain(layout.one_bit_offsets()).collect();
    let mut text = String::new();
    for offset in &offsets {
        text += &format!(
            "n{first}.cpu0 swap {home} {offset} 1 -> 0\nsync\n\
            n{second}.cpu0 read {home} {offset} -> 1\nsync\n\
            n{first}.cpu0 swap {home} {offset} {offset} -> 1\nsync\nhost sharers {home} {offset}\nsync\n"
        );
    }
    for offset in &offsets {
        text += &format!("n{second}.cpu0 read {home} {offset} -> {offset}\n");
    }
    text
}
