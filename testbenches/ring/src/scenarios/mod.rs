//! The built-in scenario, and a directed one for each promise. All fit any shape.

mod faults;
mod interrupts;
mod registers;

use uncore_harness::Directed;
use uncore_ring::Shape;

use crate::agents::Agents;

/// A short tour: a write and its copy, a read, and two interrupts, one of which is refused.
pub fn tour(shape: Shape) -> String {
    let name = |node: usize| Agents(shape).name(0, node.min(shape.nodes() - 1));
    let (first, second) = (name(1), name(2));
    // The second interrupt is refused once: it comes before this pause ends, its repeat after.
    let pause = 18 + shape.elements();
    let mut text = format!(
        "# A write reaches the register and every copy of it.
        cpu0 write 0x0400 0x8000_0000
        sync
        {first} read 0x0400 -> 0x8000_0000
        switch0 copy 0x0400 -> 0x8000_0000
        sync
        # A processor holds one interrupt, so the second is refused and repeated.
        {first} interrupt cpu0 7 0x1234
        sync
        {second} interrupt cpu0 9 0xCAFE
        cpu0 idle {pause}
        cpu0 take -> 7 0x1234
        cpu0 take -> 9 0xCAFE
        "
    );
    if shape.clusters() > 1 {
        text += "sync
        # Between clusters an interrupt passes through both SAPICs.
        cpu0 interrupt c1.cpu0 3 0xBEEF
        c1.cpu0 take -> 3 0xBEEF
        ";
    }
    text
}

pub fn directed(shape: Shape) -> Vec<Directed> {
    let mut all = vec![
        ("reset-values", registers::reset_values(shape)),
        ("every-register", registers::every_register(shape)),
        ("copies", registers::copies(shape)),
        ("unmapped", registers::unmapped(shape)),
        ("read-only", registers::read_only()),
        ("absent-targets", faults::absent_targets(shape)),
        ("watchdog", faults::watchdog(shape)),
        ("counts-saturate", faults::counts_saturate()),
        ("reset", faults::reset(shape)),
        ("every-pair", interrupts::every_pair(shape)),
        ("self-interrupt", interrupts::self_interrupt(shape)),
        ("no-starvation", interrupts::no_starvation(shape)),
    ];
    if shape.open_links() > 0 {
        all.push(("open-link", interrupts::open_link(shape)));
    } else {
        all.push(("clusters-apart", registers::clusters_apart(shape)));
        all.push((
            "order-across-clusters",
            interrupts::order_across_clusters(shape),
        ));
        all.push(("flood", interrupts::flood(shape)));
    }
    (all.into_iter()
        .map(|(name, text)| Directed::new(name, text)))
    .collect()
}

/// Long enough for every queue between two clusters to fill or drain.
fn settling(shape: Shape) -> usize {
    40 * (shape.elements() + 15)
}

/// One line, or several, for each item.
fn lines<T>(items: impl IntoIterator<Item = T>, line: impl FnMut(T) -> String) -> String {
    items
        .into_iter()
        .map(line)
        .map(|line| line + "\n")
        .collect()
}

/// The names of a cluster's nodes, processors first.
fn nodes(shape: Shape, cluster: usize) -> Vec<String> {
    let name = |node| Agents(shape).name(cluster, node);
    (0..shape.nodes()).map(name).collect()
}
