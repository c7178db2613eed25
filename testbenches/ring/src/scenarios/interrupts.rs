use uncore_ring::Shape;

use super::{lines, nodes, settling};

/// Interrupts that wait between two clusters: 2 in each SAPIC, 1 in the link, 1 at the receiver.
const PATH_CAPACITY: usize = 6;

/// Every node interrupts every processor of its own cluster, and the last of each other one.
pub fn every_pair(shape: Shape) -> String {
    let last = shape.cpus() - 1;
    let far = |cluster| if cluster == 0 { 0..=last } else { last..=last };
    let places = (0..shape.clusters()).flat_map(|step| far(step).map(move |cpu| (step, cpu)));
    lines(0..shape.clusters(), |cluster| {
        lines(
            nodes(shape, cluster).iter().enumerate(),
            |(node, sender)| {
                lines(places.clone(), |(step, cpu)| {
                    let target = format!("c{}.cpu{cpu}", (cluster + step) % shape.clusters());
                    let payload = format!("{} {}", 8 * cpu + step, 0xFFFF_FF00 + node);
                    format!(
                        "{sender} interrupt {target} {payload}\n{target} take -> {payload}\nsync"
                    )
                })
            },
        )
    })
}

/// A processor interrupts itself, also when that keeps another sender waiting.
pub fn self_interrupt(shape: Shape) -> String {
    lines(0..shape.cpus(), |cpu| {
        format!(
            "cpu{cpu} interrupt cpu{cpu} 1 0xAA
            sync
            switch0 interrupt cpu{cpu} 2 0xBB
            cpu{cpu} idle 100
            cpu{cpu} take -> 1 0xAA
            cpu{cpu} take -> 2 0xBB
            sync"
        )
    })
}

/// All other nodes keep interrupting one processor, which takes at a steady pace.
pub fn no_starvation(shape: Shape) -> String {
    const ROUNDS: usize = 6;
    let sends = lines(
        nodes(shape, 0).iter().enumerate().skip(1),
        |(node, name)| {
            lines(0..ROUNDS, |round| {
                format!("{name} interrupt cpu0 {node} {round}")
            })
        },
    );
    let pace = 2 * (shape.elements() + 12);
    let takes = lines(0..ROUNDS * (shape.nodes() - 1), |_| {
        format!("cpu0 idle {pace}\ncpu0 take")
    });
    sends + &takes
}

/// Both directions of the open link, each blocked in turn while the other flows.
pub fn open_link(shape: Shape) -> String {
    let (wait, last) = (settling(shape), shape.cpus() - 1);
    let outward = |numbers| {
        lines(numbers, |number| {
            format!("cpu0 send 1 {last} {number} 0xA0")
        })
    };
    let inward = |numbers| {
        lines(numbers, |number| {
            format!("link.in interrupt cpu0 {number} 0xB0")
        })
    };
    let takes =
        |agent: &str, data| lines(1..=4, |number| format!("{agent} take -> {number} {data}"));
    let status = |bits| format!("sync\nswitch0 idle {wait}\nswitch0 read 0x0708 -> {bits}\nsync\n");
    [
        outward(1..=2),
        status(0b0001),
        outward(3..=3),
        inward(1..=2),
        status(0b0111),
        inward(3..=3),
        status(0b1111),
        inward(4..=4),
        takes("cpu0", 0xB0),
        status(0b0011),
        outward(4..=4),
        takes("link.out", 0xA0),
        status(0b0000),
        "link.in interrupt switch0 1 2\nsync\ncpu0 read 0x0703 -> 1".to_owned(),
    ]
    .concat()
}

/// More interrupts than the path holds arrive once each and in order, and then no more.
pub fn order_across_clusters(shape: Shape) -> String {
    let (wait, far) = (settling(shape), shape.clusters() - 1);
    let sends = |numbers| lines(numbers, |n| format!("cpu0 interrupt c{far}.cpu0 {n} {n}"));
    let takes = lines(0..=20, |n| format!("c{far}.cpu0 take -> {n} {n}"));
    format!(
        "{}
        sync
        switch0 idle {wait}
        sync
        switch0 read 0x0708 -> 0b0011
        c{far}.switch0 read 0x0708 -> 0b1100
        sync
        {}{takes}
        sync
        switch0 idle {wait}
        switch0 interrupt c{far}.cpu0 99 99
        c{far}.cpu0 take -> 99 99",
        sends(0..=PATH_CAPACITY - 1),
        sends(PATH_CAPACITY..=20),
    )
}

/// Every cluster floods every other, and nobody takes until all queues are full.
pub fn flood(shape: Shape) -> String {
    let (wait, others) = (settling(shape), shape.clusters() - 1);
    let each = others * (4 * PATH_CAPACITY).div_ceil(others * (shape.nodes() - 1));
    lines(0..shape.clusters(), |cluster| {
        let sends = lines(&nodes(shape, cluster)[1..], |name| {
            lines(0..each, |number| {
                let target = (cluster + 1 + number % others) % shape.clusters();
                format!("{name} interrupt c{target}.cpu0 {cluster} {number}")
            })
        });
        let takes = lines(0..each * (shape.nodes() - 1), |_| {
            format!("c{cluster}.cpu0 take")
        });
        format!("{sends}c{cluster}.cpu0 idle {wait}\n{takes}")
    })
}
