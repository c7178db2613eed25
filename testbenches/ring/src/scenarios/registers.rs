use uncore_ring::Shape;

use super::{lines, nodes};

/// The first address of each writable group, and its size.
fn groups(shape: Shape) -> [(usize, usize); 7] {
    [
        (0x0000, shape.nodes()),
        (0x0100, shape.nodes()),
        (0x0200, shape.cpus()),
        (0x0300, shape.cpus()),
        (0x0400, shape.clusters()),
        (0x0500, shape.clusters()),
        (0x0600, 4),
    ]
}

fn writable(shape: Shape) -> impl Iterator<Item = usize> {
    (groups(shape).into_iter()).flat_map(|(first, size)| first..first + size)
}

/// A value that differs for each address, in every byte.
fn pattern(address: usize) -> u32 {
    (address as u32 + 1).wrapping_mul(0x9E37_79B9)
}

fn write_patterns(shape: Shape) -> String {
    lines(writable(shape), |at| {
        format!("cpu0 write {at} {}", pattern(at))
    })
}

pub fn reset_values(shape: Shape) -> String {
    let addresses = writable(shape).chain(0x0700..=0x070F);
    lines(addresses, |address| format!("cpu0 read {address} -> 0"))
}

/// Each bit of each register takes both values, written by one node and read by the next.
pub fn every_register(shape: Shape) -> String {
    let nodes = nodes(shape, 0);
    lines([0, u32::MAX], |flip| {
        let [writes, reads] = [(0, "write", ""), (1, "read", "->")].map(|(offset, verb, arrow)| {
            lines(writable(shape).enumerate(), |(place, address)| {
                let node = &nodes[(place + offset) % nodes.len()];
                format!(
                    "{node} {verb} {address} {arrow} {}",
                    pattern(address) ^ flip
                )
            })
        });
        format!("{writes}sync\n{reads}sync")
    })
}

/// A node has its own registers and the cluster bounds, and nothing else.
pub fn copies(shape: Shape) -> String {
    let looks = lines(nodes(shape, 0).iter().enumerate(), |(node, name)| {
        let near = (0..16).flat_map(|bit| [node ^ 1 << bit, 0x0400 ^ 1 << bit]);
        lines(writable(shape).chain(near), |address| {
            let is_own = address < 0x0400 && address % 0x100 == node;
            let is_shared = (0x0400..0x0600).contains(&address);
            match (is_own || is_shared) && writable(shape).any(|at| at == address) {
                true => format!("{name} copy {address} -> {}", pattern(address)),
                false => format!("{name} copy {address} -> none"),
            }
        })
    });
    format!("{}sync\n{looks}", write_patterns(shape))
}

/// Just past each group, and mapped addresses with one more bit set.
pub fn unmapped(shape: Shape) -> String {
    let ends = groups(shape).map(|(first, size)| first + size);
    let aliases = [5, 6, 7, 11, 12, 13, 14, 15].map(|bit| 1 << bit);
    let status = aliases.map(|alias| alias + 0x0700);
    let addresses = [&ends[..], &aliases, &status, &[0x0710, 0xFFFF]].concat();
    let tries = lines(&addresses, |address| {
        format!("cpu0 write {address} 0xBAD -> ok\ncpu0 read {address} -> error")
    });
    let intact = lines(writable(shape), |at| {
        format!("cpu0 read {at} -> {}", pattern(at))
    });
    let (writes, count) = (write_patterns(shape), addresses.len());
    format!(
        "{writes}{tries}{intact}
        cpu0 read 0x0800 -> error
        cpu0 read 0x0700 -> {count}
        cpu0 read 0x0701 -> {}",
        count + 1
    )
}

pub fn read_only() -> String {
    lines((0x0700..=0x070F).rev(), |address| {
        format!("switch0 write {address} 0xFFFF_FFFF -> ok\nswitch0 read {address} -> 0")
    })
}

/// Each cluster has its own registers, copies and counts.
pub fn clusters_apart(shape: Shape) -> String {
    let writes = lines(0..shape.clusters(), |c| {
        format!("c{c}.cpu0 write 0x0501 {}", 0xC0 + c)
    });
    let reads = lines(0..shape.clusters(), |c| {
        format!(
            "c{c}.switch0 read 0x0501 -> {value}
            c{c}.switch0 copy 0x0501 -> {value}
            c{c}.switch0 read 0x0700 -> {}",
            u8::from(c == 1),
            value = 0xC0 + c
        )
    });
    format!("{writes}c1.cpu0 write 0x0900 1\nsync\n{reads}")
}
