use uncore_ring::Shape;

use super::{lines, nodes, settling};

/// Every target that is no processor gives an error: absent elements, switches, the register
/// block and absent clusters. The SAPIC counts those that reach it.
pub fn absent_targets(shape: Shape) -> String {
    let is_absent = |cluster, node| node >= shape.cpus() || cluster > shape.switches();
    let targets = (0..4).flat_map(|cluster| (0..32).map(move |node| (cluster, node)));
    let absent: Vec<_> = targets
        .filter(|&(cluster, node)| is_absent(cluster, node))
        .collect();
    let sends = lines(&absent, |(cluster, node)| {
        format!("cpu0 send {cluster} {node} 1 2 -> error")
    });
    let at_sapic = |&&(cluster, node): &&(usize, usize)| cluster > 0 || node == shape.nodes();
    format!(
        "{sends}
        cpu0 interrupt switch0 1 2 -> error
        switch0 interrupt switch0 1 2 -> error
        cpu0 read 0x0703 -> {}
        cpu0 read 0x0708 -> 0",
        absent.iter().filter(at_sapic).count()
    )
}

/// Every node hangs, and then carries on as if nothing had happened.
pub fn watchdog(shape: Shape) -> String {
    let hangs = lines(nodes(shape, 0).iter().enumerate(), |(node, name)| {
        format!("{name} hang -> error\n{name} write {node} 7\n{name} read {node} -> 7")
    });
    format!("{hangs}sync\ncpu0 read 0x0702 -> {}", shape.nodes())
}

/// Each count passes through all its bits, and stops at 255.
pub fn counts_saturate() -> String {
    let causes = [
        (0x0700, "write 0x0800 0"),
        (0x0701, "read 0x0800 -> error"),
        (0x0702, "hang -> error"),
        (0x0703, "send 1 31 0 0 -> error"),
    ];
    lines(causes, |(address, cause)| {
        lines(1..=257_u32, |count| {
            match count.is_power_of_two() || count > 253 {
                true => format!("cpu0 {cause}\ncpu0 read {address} -> {}", count.min(255)),
                false => format!("cpu0 {cause}"),
            }
        })
    })
}

/// A reset empties mailboxes, queues and lines of refused senders, and clears the counts.
pub fn reset(shape: Shape) -> String {
    let (wait, names) = (settling(shape), nodes(shape, 0));
    let reset = format!("board idle {wait}\nboard reset\nsync");
    let refused = lines(names.iter().enumerate(), |(node, sender)| {
        let cpu = (node + 1) % shape.cpus();
        format!(
            "{sender} interrupt cpu{cpu} 1 1
            {sender} interrupt cpu{cpu} 2 2
            board idle {}
            board reset
            sync
            cpu{cpu} take -> 2 2
            sync",
            4 * (shape.elements() + 15)
        )
    });
    // The last of each is still being refused at the reset, so it alone arrives.
    let (count, far_sender, far_taker) = match shape.open_links() {
        0 => (7, "c1.cpu0", "c1.cpu0"),
        _ => (4, "link.in", "link.out"),
    };
    format!(
        "{refused}
        cpu0 write 0x0800 0
        cpu0 read 0x0800 -> error
        cpu0 hang -> error
        cpu0 send 1 31 0 0 -> error
        sync
        {}{}{reset}
        {far_taker} take -> {count} 0
        cpu0 take -> {count} 0
        sync
        {}",
        lines(1..=count, |number| format!("cpu0 send 1 0 {number} 0")),
        lines(1..=count, |number| format!(
            "{far_sender} interrupt cpu0 {number} 0"
        )),
        lines(0x0700..=0x0708, |address| format!(
            "cpu0 read {address} -> 0"
        )),
    )
}
