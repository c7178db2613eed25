//! Scenarios for the support circuitry alone, which its bench's own verbs make possible.

use uncore_node::OVERFLOW_SLOTS;

use super::{Named, Stage, each};
use crate::blocks::NOTES;

pub const ALL: [Named; 8] = [
    ("faults", faults),
    ("hits", hits),
    ("every-line", every_line),
    ("races", races),
    ("write-limit", write_limit),
    ("returns", returns),
    ("forgetting", forgetting),
    ("crossing-replies", crossing_replies),
];

/// The bench gives PE 0 a note for each lost request.
fn faults(stage: Stage) -> String {
    let fill = "pe1 send 0 1 2 3 4\n".repeat(stage.messages);
    let victims = [
        "read-cached 2 0",
        "write 2 0 5\npe0 fence",
        "prefetch 2 0\npe0 pop",
        "send 2 1 2 3 4",
    ];
    let losses = each(victims.iter().cycle().take(OVERFLOW_SLOTS + 2), |victim| {
        format!(
            "host corrupt 0\nsync\npe0 {victim} -> error\nsync
            pe0 interrupts -> 5\npe0 status error -> 1\npe0 interrupts -> 1\nsync"
        )
    });
    let messages = "pe0 receive -> 1 2 3 4\n".repeat(stage.messages);
    let mixed = "host corrupt 0\nsync\npe0 read 2 0 -> error\nsync\npe1 send 0 5 6 7 8\nsync
        pe0 receive -> error\npe0 receive -> 5 6 7 8\nsync\n"
        .repeat(3);
    let notes = each(NOTES, |note| {
        format!("pe0 peek 0 -> {note}\npe0 receive -> error")
    });
    format!(
        "host flip 0 4 1
        host flip 0 9 2
        host flip 0 9 3
        sync
        pe0 read-ahead 0 4 -> 0
        pe0 read 0 9 -> error
        pe0 status corrected -> 1
        pe0 status uncorrectable -> 2
        pe0 status error -> 1
        pe0 status error -> 0
        {fill}sync
        {losses}pe0 status dropped -> 2
        pe0 status messages -> {}
        {messages}{notes}pe0 discard
        pe0 peek 0 -> error
        pe0 get 10 -> error
        pe0 status messages -> 0
        sync
        {mixed}host reset
        sync
        pe0 status corrected -> 0
        pe0 status uncorrectable -> 0
        pe0 status dropped -> 0",
        stage.messages + OVERFLOW_SLOTS
    )
}

/// Each access causes as many requests and reads of memory as it should, and no more.
fn hits(stage: Stage) -> String {
    let (top, far) = (stage.free_words - 12, (stage.free_words - 12) % 1024);
    let costs = [
        (format!("read-ahead 0 {top}"), 8),
        (format!("read-cached 0 {}", top + 3), 0),
        (format!("read-ahead 0 {}", top + 1), 0),
        (format!("write 0 {} 1", top + 8), 0),
        (format!("read 0 {}", top + 6), 0),
        (format!("read-cached 0 {}", top + 5), 0),
        (format!("read-cached 0 {top}"), 0),
        (format!("swap 0 {} 1", top + 4), 1),
        (format!("read-ahead 0 {top}"), 4),
        ("fence".to_owned(), 0),
        (format!("read 0 {}", top + 4), 1),
        (format!("read-ahead 0 {top}"), 4),
        ("read 0 0".to_owned(), 1),
        (format!("read 0 {}", top + 4), 1),
        (format!("read-ahead 3 {top}"), 1),
        (format!("write 2 {top} 1"), 1),
        (format!("write 3 {far} 1"), 1),
        (format!("read 3 {top}"), 1),
        (format!("read-cached 3 {}", top + 2), 0),
        (format!("swap-cached 3 {top} 5"), 1),
        (format!("read-cached 3 {top} -> 5"), 0),
        (format!("read-cached 2 {top}"), 1),
        ("flush".to_owned(), 0),
        (format!("read-cached 2 {top}"), 1),
    ];
    let round = each(costs, |(access, cost)| {
        format!("pe0 {access}\npe0 idle 30\nsync\nhost traffic -> {cost}\nsync")
    });
    let numberings = [
        (0, 0, "logical"),
        (2047, 0, "logical"),
        (5, 2047, "virtual"),
    ];
    each(numberings, |(logical, other, naming)| {
        format!(
            "host renumber {logical} {other}\nhost naming {naming}\nsync\npe0 fence\nsync\n{round}"
        )
    })
}

/// A peer's write drops each line of a full cache in turn, and no line one bit away from it.
fn every_line(_stage: Stage) -> String {
    const LINES: usize = 256;
    let read = |line: usize| format!("pe0 read-cached 0 {}", 4 * line);
    let drops = each(0..LINES, |line| {
        let near = each(0..LINES.ilog2(), |bit| read(line ^ 1 << bit));
        format!(
            "pe1 write 0 {} 1\nsync\nhost traffic\nsync\n{near}sync\nhost traffic -> 0\nsync
            {} -> 1\nsync",
            4 * line,
            read(line)
        )
    });
    each(0..LINES, read) + "sync\n" + &drops
}

/// A peer's write comes at each moment of a fill, and of the read-ahead after it.
fn races(_stage: Stage) -> String {
    each(0..100, |k| {
        let (at, delay) = (8 * k + k % 2 * 4, k / 2);
        format!(
            "pe0 idle 5\npe0 read-ahead 0 {}
            pe1 idle {delay}\npe1 write 0 {at} 1\nsync
            pe0 read-cached 0 {at} -> 1\nsync",
            8 * k
        )
    })
}

/// Replies from the network come at each moment of those from the PE's own memory.
fn crossing_replies(_stage: Stage) -> String {
    each(0..24, |k| {
        format!(
            "host delay {}\npe0 write 1 0 {k}\npe0 prefetch 1 0\npe0 read-cached 0 {} -> 0
            pe0 pop -> {k}\nsync",
            24 + k,
            4 * k
        )
    })
}

/// Reset unsets every annex entry and empties the cache. The driver takes entries in turn.
fn forgetting(_stage: Stage) -> String {
    let load = |pe: usize| format!("pe0 read-cached {pe} 0 -> error");
    let lines = |value| {
        each([0, 4, 508, 1016, 1020], |at| {
            format!("pe0 read-cached 1 {at} -> {value}")
        })
    };
    let fill = each([0, 4, 508, 1016, 1020], |at| format!("pe1 write 1 {at} 7"));
    // An entry that is still set sends a request, though that fails too.
    let entries = each(4..36, |pe| {
        format!(
            "pe0 misuse read unset 0 1 -> error\n{}\nsync\nhost traffic -> 1\nsync",
            load(pe)
        )
    });
    let own = each(4..36, load);
    format!(
        "{fill}sync\n{}{own}sync\nhost reset\nsync\n{entries}{}",
        lines(7),
        lines(0)
    )
}

fn write_limit(_stage: Stage) -> String {
    let writes = |count| each(0..count, |k| format!("pe0 write 1 {k} 1"));
    format!(
        "host delay 1000\nsync\n{}pe0 status writes -> 32\n{}pe0 fence\npe0 status writes -> 0",
        writes(32),
        writes(8)
    )
}

/// Two senders find the queue full in turn. The first is let in first, though the other has
/// tried as often, and its next message only after that one's.
fn returns(stage: Stage) -> String {
    let fill = "pe1 send 0 0 0 0 0\n".repeat(stage.messages);
    let drain = "pe0 receive -> 0 0 0 0\npe0 idle 200\n".repeat(stage.messages.min(4));
    let rest = "pe0 receive -> 0 0 0 0\n".repeat(stage.messages.saturating_sub(4));
    format!(
        "{fill}sync
        pe0 status returned -> 0
        pe1 idle 20\npe1 send 0 1 1 1 1\npe1 send 0 3 3 3 3
        pe2 idle 100\npe2 send 0 2 2 2 2
        pe0 idle 300
        {drain}{rest}pe0 receive -> 1 1 1 1\npe0 receive -> 2 2 2 2\npe0 receive -> 3 3 3 3
        sync
        pe0 status returned
        sync
        host reset
        sync
        pe0 status returned -> 0"
    )
}
