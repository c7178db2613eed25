//! What people did with the machine.

use super::{Named, Stage, each};

pub const ALL: [Named; 6] = [
    ("shared-loop", shared_loop),
    ("halo-exchange", halo_exchange),
    ("transpose", transpose),
    ("search", search),
    ("message-flood", message_flood),
    ("replace-node", replace_node),
];

/// The model checks that no iteration is handed out twice, and the last line that none is left.
fn shared_loop(stage: Stage) -> String {
    let (workers, turns) = (stage.pes.min(64), 4);
    let work = each(0..workers * turns, |turn| {
        let (pe, cycles) = (turn % workers, 10 + 37 * turn % 90);
        format!("pe{pe} fetch-inc 0 0\npe{pe} idle {cycles}")
    });
    let end = 100 + workers * turns;
    format!("pe0 set-counter 0 0 100\nsync\n{work}sync\npe0 fetch-inc 0 0 -> {end}")
}

/// Each PE gives a face of four words to its six neighbours, and reads theirs after a barrier.
fn halo_exchange(stage: Stage) -> String {
    let neighbour = |pe: usize, side: usize| {
        let size = stage.size.map(|size| size as usize);
        let (length, stride) = (
            size[side / 2],
            2 * size[..side / 2].iter().product::<usize>(),
        );
        let here = pe / stride % length;
        let there = (here
            + if side.is_multiple_of(2) {
                1
            } else {
                length - 1
            })
            % length;
        pe + there * stride - here * stride
    };
    let cell = |pe: usize, side: usize, word: usize| 0x1_0000 * (pe + 1) + 0x10 * side + word;
    each(0..stage.pes, |pe| {
        let give = each(0..6, |side| {
            let [a, b, c, d] = [0, 1, 2, 3].map(|word| cell(pe, side, word));
            format!(
                "pe{pe} write {} {} {a} {b} {c} {d}",
                neighbour(pe, side),
                4 * side
            )
        });
        let take = each(0..6, |side| {
            let (from, word) = (neighbour(pe, side ^ 1), side % 4);
            format!(
                "pe{pe} read {pe} {} -> {}",
                4 * side + word,
                cell(from, side, word)
            )
        });
        format!("{give}pe{pe} fence\npe{pe} barrier 0\n{take}")
    })
}

/// Each PE has four rows of the matrix, and pulls in four columns with strided reads.
fn transpose(stage: Stage) -> String {
    const RESULT: usize = 256;
    let pes = stage.pes.min(4);
    let n = 4 * pes;
    let element = |row: usize, column: usize| 100 * row + column + 1;
    let fill = each(0..n * pes, |line| {
        let (row, column) = (line / pes, line % pes * 4);
        let [a, b, c, d] = [0, 1, 2, 3].map(|k| element(row, column + k));
        format!(
            "pe{0} write {0} {1} {a} {b} {c} {d}",
            row / 4,
            row % 4 * n + column
        )
    });
    let pull = each(0..n * pes, |part| {
        let (row, from) = (part / pes, part % pes);
        let to = RESULT + row % 4 * n + 4 * from;
        format!("pe{} blt-read {from} {row} {n} {to} 1 4 1", row / 4)
    });
    let check = each(0..n * n, |place| {
        let (row, column) = (place / n, place % n);
        let at = RESULT + row % 4 * n + column;
        format!(
            "pe{0} read-ahead {0} {at} -> {1}",
            row / 4,
            element(column, row)
        )
    });
    format!("{fill}sync\n{pull}{check}")
}

/// Every PE looks through its own words. The one that has the key says where, and stops all.
fn search(stage: Stage) -> String {
    let finder = stage.pes * 2 / 3;
    let hunt = each(0..stage.pes, |pe| {
        let looks = each(0..3, |at| format!("pe{pe} read-ahead {pe} {at} -> 0"));
        let found = format!(
            "pe{pe} read-ahead {pe} 3 -> 0x4B45
            pe{pe} write 0 100 {pe} 3
            pe{pe} fence
            pe{pe} eureka 1\n"
        );
        let found = if pe == finder { &found } else { "" };
        format!("pe{pe} arm 1\npe{pe} barrier 0\n{looks}{found}pe{pe} wait 1\npe{pe} poll 1 -> 0")
    });
    format!(
        "host mode 1 eureka
        pe0 write {finder} 3 0x4B45
        sync
        {hunt}pe0 read 0 100 -> {finder}
        pe0 read 0 101 -> 3"
    )
}

/// The queue is full before the flood begins. The model checks each sender's order.
fn message_flood(stage: Stage) -> String {
    let (depth, senders) = (stage.messages, stage.pes.min(16) - 1);
    let fill = each(0..depth, |k| format!("pe1 send 0 {k} 0 0 0"));
    let flood = each(0..3 * senders, |k| {
        format!("pe{0} send 0 {0} {k} 1 1", 1 + k % senders)
    });
    let first = each(0..depth, |k| format!("pe0 receive -> {k} 0 0 0"));
    let rest = "pe0 receive\n".repeat(3 * senders);
    format!(
        "{fill}sync
        {flood}pe0 idle 400
        pe0 status messages -> {depth}
        {first}{rest}sync
        pe0 status messages -> 0"
    )
}

fn replace_node(stage: Stage) -> String {
    let (program, (far, node)) = (halo_exchange(stage), stage.last());
    let replacement = match stage.spares {
        0 => format!("host replace {node} -> error"),
        _ => format!("host replace {node}\nsync\npe0 read {far} 0 -> 0"),
    };
    format!("{program}sync\n{replacement}\nsync\n{program}")
}
