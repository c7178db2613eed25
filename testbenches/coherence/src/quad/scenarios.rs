//! The quad's scenarios. Its bench's model judges every step that they do not spell out.

use uncore_coherence::HOME;
use uncore_harness::Directed;

use crate::Layout;

pub fn tour(layout: Layout) -> String {
    let (first, last) = (layout.name(0), layout.name(layout.0.cpus - 1));
    let (home, rival) = (
        layout.0.first_home,
        layout.line_bytes() << layout.0.index_bits,
    );
    format!(
        "# A line comes from the store, is written in place, and passes to a neighbour.
host replace {home} 0 5
sync
{first} read {home} 4 -> 15
{first} write {home} 4 0xCAFE
sync
{last} swap {home} 4 0xF00D -> 0xCAFE
sync
# Another line takes its place, so it goes back to the store.
{last} read {home} {rival:#X} -> 0
sync
host share {home} 4 -> 0xF00D
sync
{first} write {home} 0 1
{first} fence
{first} evict {home} 0
"
    )
}

pub fn directed(layout: Layout) -> Vec<Directed> {
    vec![
        Directed::new("every-address-bit", every_address_bit(layout)),
        Directed::new("every-posted-write", every_posted_write(layout)),
        Directed::new("snoop-in-every-cycle", snoop_in_every_cycle(layout)),
        Directed::new("reset-empties-the-caches", reset_empties_the_caches(layout)),
    ]
}

/// Two addresses that differ in any one bit are two words, or the second does not exist.
fn every_address_bit(layout: Layout) -> String {
    let (mut text, first) = (String::new(), layout.0.first_home as u64);
    let homes = (0..1 << HOME).map(|home| (home, 0));
    let others = (2..32).map(|bit| (first, 1 << bit)).chain(homes);
    for (turn, (home, offset)) in others.filter(|&other| other != (first, 0)).enumerate() {
        let cpu = layout.name(turn % layout.0.cpus);
        text += &match layout.nodes().contains(&home) && offset < layout.memory_bytes() {
            true => format!(
                "{cpu} write {first} 0 {turn}\n{cpu} read {home} {offset} -> 0\n\
                 {cpu} write {home} {offset} 0xFFFFFFFF\n{cpu} read {first} 0 -> {turn}\nsync\n"
            ),
            false => format!("{cpu} read {home} {offset} -> error\n"),
        };
    }
    text
}

/// Fills a write buffer behind a miss. A read then waits for the write in any place if it is to
/// its word, and passes it if their addresses differ in any one bit.
fn every_posted_write(layout: Layout) -> String {
    const PLACES: u64 = 4;
    let (mut text, home) = (String::new(), layout.0.first_home);
    for (turn, difference) in layout.one_bit_offsets().chain([0]).enumerate() {
        let cpu = layout.name(turn % layout.0.cpus);
        for place in 0..PLACES {
            let offset = |other: u64| if other == place { 0 } else { 12 };
            let write = |other| format!("{cpu} write {home} {} {turn}\n", offset(other));
            text += &format!("{cpu} evict {home} 0\n{cpu} evict {home} 12\nsync\n");
            text += &format!("host share {home} 0\n");
            text.extend((0..PLACES).map(write));
            text += &format!("{cpu} read {home} {difference}\nsync\n");
        }
    }
    text
}

/// Slides an order past a write to an exclusive line, and past one to a modified line.
fn snoop_in_every_cycle(layout: Layout) -> String {
    let (mut text, home) = (String::new(), layout.0.first_home);
    for delay in 0..20 {
        let cpu = layout.name(delay % layout.0.cpus);
        for warm in ["read", "swap"] {
            let value = if warm == "swap" { "7" } else { "" };
            text += &format!(
                "{cpu} evict {home} 0\n{cpu} {warm} {home} 0 {value}\nsync\n\
                 host idle {delay}\nhost share {home} 0\n\
                 {cpu} idle 4\n{cpu} write {home} 4 {delay}\nsync\n"
            );
        }
    }
    text
}

fn reset_empties_the_caches(layout: Layout) -> String {
    let (cpu, home) = (layout.name(0), layout.0.first_home);
    let lines = 1 << layout.0.index_bits;
    let offsets = || {
        (0..lines)
            .step_by(lines as usize / 16 + 1)
            .map(|line| line * layout.line_bytes())
    };
    let writes = offsets().map(|offset| format!("{cpu} write {home} {offset} 1\n"));
    let reads = offsets().map(|offset| format!("{cpu} read {home} {offset} -> 0\n"));
    let reset = "sync\nhost reset\nsync\n".to_owned();
    writes.chain([reset]).chain(reads).collect()
}
