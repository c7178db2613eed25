//! Scenarios that break things.

use uncore_memory::STORED_WORD_BITS;
use uncore_node::OVERFLOW_SLOTS;

use super::{Named, Stage, each};

pub const ALL: [Named; 5] = [
    ("single-flips", single_flips),
    ("double-flips", double_flips),
    ("bad-parity", bad_parity),
    ("misrouting", misrouting),
    ("overflow-slots", overflow_slots),
];

const PATTERN: u64 = 0x0123_4567_89AB_CDEF;

fn single_flips(stage: Stage) -> String {
    let (far, _) = stage.last();
    let bits = 0..STORED_WORD_BITS;
    let fill = each(bits.clone(), |bit| {
        format!("pe0 write {far} {bit} {PATTERN}")
    });
    let flip = each(bits.clone(), |bit| format!("host flip {far} {bit} {bit}"));
    let read = each(bits, |bit| format!("pe0 read {far} {bit} -> {PATTERN}"));
    format!(
        "{fill}sync\n{flip}sync\n{read}sync
        pe{far} status corrected -> {STORED_WORD_BITS}
        pe{far} status uncorrectable -> 0
        pe{far} status error -> 0"
    )
}

fn double_flips(stage: Stage) -> String {
    let (far, _) = stage.last();
    format!(
        "pe0 write {far} 8 1 2 3 4
        sync
        host flip {far} 9 0
        host flip {far} 9 64
        # One wrong bit in each half is two single errors.
        host flip {far} 20 3
        host flip {far} 20 40
        sync
        pe0 read {far} 20 -> 0
        pe0 read {far} 8 -> 1
        pe0 read {far} 9 -> error
        pe0 read-cached {far} 9 -> error
        pe0 read-cached {far} 9 -> error
        pe0 prefetch {far} 9
        pe0 pop -> error
        pe0 blt-read {far} 8 4 100 4 1 4 -> error
        pe{far} read-ahead {far} 4 -> 0
        pe{far} read-cached {far} 9 -> error
        pe{far} blt-write 0 200 4 8 4 1 4 -> error
        pe{far} blt-gather 0 0 9 300 1 1 1 -> error
        pe{far} read 0 201 -> 0
        pe{far} status error -> 1
        sync
        pe0 write {far} 9 7
        pe0 read-cached {far} 9 -> 7"
    )
}

/// Each kind of request is destroyed in turn, and then a response.
fn bad_parity(stage: Stage) -> String {
    let (far, node) = stage.last();
    let victims = [
        format!("pe0 read-cached {far} 0 -> error"),
        format!("pe0 write {far} 0 5\npe0 fence -> error\npe0 fence\npe0 status error -> 1"),
        format!("pe0 swap {far} 0 5 -> error"),
        format!("pe0 prefetch {far} 0\npe0 prefetch {far} 1\npe0 pop -> error\npe0 pop -> 0"),
        format!("pe0 send {far} 1 2 3 4 -> error"),
        format!("pe0 blt-write {far} 100 4 0 4 8 4 -> error"),
    ];
    let requests = each(victims, |victim| {
        format!(
            "host corrupt 0\nsync\n{victim}\npe{far} receive -> error\npe0 read-cached {far} 0 -> 0\npe0 flush\nsync"
        )
    });
    let reporter = usize::from(node == 0);
    format!(
        "{requests}host corrupt {node}
        sync
        pe0 read {far} 0 -> error
        pe{reporter} receive -> error
        pe0 read {far} 0 -> 0"
    )
}

/// The wrong entry leads to node 0. It spoils requests one way, and responses the other.
fn misrouting(stage: Stage) -> String {
    let (far, node) = stage.last();
    let reports = if node > 0 {
        "pe1 receive -> error\n".repeat(3)
    } else {
        String::new()
    };
    let write = if node > 0 {
        "\npe0 fence -> error"
    } else {
        " -> error"
    };
    format!(
        "host misroute 0 {node}
        sync
        pe0 read {far} 0 -> error
        pe0 write {far} 0 5{write}
        pe{far} read 0 0 -> error
        {reports}sync
        host reroute
        sync
        pe0 read {far} 0 -> 0
        pe1 status messages -> 0"
    )
}

/// Error messages get into a full queue, until the overflow slots are full too.
fn overflow_slots(stage: Stage) -> String {
    let (depth, (far, _)) = (stage.messages, stage.last());
    let fill = each(0..depth, |k| format!("pe0 send {far} {k} 0 0 0"));
    let errors = format!("host corrupt 0\nsync\npe0 read {far} 0 -> error\nsync\n")
        .repeat(OVERFLOW_SLOTS + 2);
    let messages = each(0..depth, |k| format!("pe{far} receive -> {k} 0 0 0"));
    let notes = format!("pe{far} receive -> error\n").repeat(OVERFLOW_SLOTS);
    format!(
        "{fill}sync
        {errors}pe{far} status messages -> {}
        pe{far} status dropped -> 2
        {messages}{notes}pe{far} status messages -> 0",
        depth + OVERFLOW_SLOTS
    )
}
