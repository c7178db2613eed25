use uncore_ring::Shape;

use super::{lines, nodes};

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
