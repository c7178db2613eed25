//! A scenario for each race and each limit that the machine promises to handle.

use super::{Named, Stage, each};

pub const ALL: [Named; 12] = [
    ("stale-remote-line", stale_remote_line),
    ("own-copies", own_copies),
    ("prefetch-order", prefetch_order),
    ("annex-synonyms", annex_synonyms),
    ("fence", fence),
    ("counters", counters),
    ("gather-scatter", gather_scatter),
    ("engine-turns", engine_turns),
    ("absent", absent),
    ("partition", partition),
    ("groups", groups),
    ("barrier-races", barrier_races),
];

fn stale_remote_line(stage: Stage) -> String {
    let (far, _) = stage.last();
    format!(
        "pe0 read-cached {far} 5 -> 0
        sync
        pe{far} write {far} 4 6 7
        pe0 write 0 5 99
        sync
        pe0 read-cached {far} 5 -> 0
        pe0 read-cached {far} 4 -> 0
        pe0 read {far} 5 -> 7
        pe0 flush
        pe0 read-cached {far} 5 -> 7
        # A PE always sees its own writes.
        pe0 write {far} 5 8
        pe0 read-cached {far} 5 -> 8
        pe0 swap-cached {far} 5 9 -> 8
        pe0 read-cached {far} 5 -> 9
        pe0 read-cached {far} 4 -> 6
        pe0 swap {far} 5 10 -> 9
        pe0 read-cached {far} 5 -> 10
        # Its engine's writes go past the cache.
        pe0 blt-write {far} 5 1 5 1 1 1
        pe0 read-cached {far} 5 -> 10
        pe0 read {far} 5 -> 99"
    )
}

/// Word 0 is in PE 0's cache and word 4 in its stage when each source of writes changes them.
fn own_copies(stage: Stage) -> String {
    let (far, _) = stage.last();
    let mut sources = vec![
        "pe0 write 0 AT VALUE".to_owned(),
        "pe0 swap 0 AT VALUE".to_owned(),
        format!("pe{far} write 0 AT VALUE"),
        format!("pe{far} swap-cached 0 AT VALUE"),
        format!("pe{far} write {far} 50 VALUE\npe{far} blt-write 0 AT 1 50 1 1 1"),
        format!("pe0 write {far} 50 VALUE\npe0 blt-read {far} 50 1 AT 1 1 1"),
    ];
    sources.extend(stage.gateway.then(|| "host write 0 AT VALUE".to_owned()));
    let changes = each(0..2 * sources.len(), |k| {
        let (at, value) = ((k % 2 * 4).to_string(), (k + 1).to_string());
        let change = sources[k / 2].replace("AT", &at).replace("VALUE", &value);
        format!(
            "pe0 read-ahead 0 0\npe0 idle 30\nsync\n{change}\nsync\npe0 read-cached 0 {at} -> {value}"
        )
    });
    // A write comes at each moment of a fill.
    let races = each(0..70, |delay| {
        let at = 100 + 8 * delay;
        format!(
            "pe{far} write 0 {at} 1
            pe0 idle {delay}
            pe0 read-ahead 0 {at}
            sync
            pe0 read-cached 0 {at} -> 1
            sync"
        )
    });
    changes + &races + "pe0 read-ahead 0 0\npe0 read 0 4\npe0 read-ahead 0 4"
}

/// Every other word is near, so its reply overtakes the one before.
fn prefetch_order(stage: Stage) -> String {
    let owner = |k: usize| {
        if k.is_multiple_of(2) {
            stage.last().0
        } else {
            0
        }
    };
    let fill = each(0..16, |k| format!("pe0 write {} {k} {}", owner(k), 100 + k));
    let fetch = each(0..16, |k| format!("pe0 prefetch {} {k}", owner(k)));
    let pops = each(0..16, |k| {
        format!(
            "pe0 status prefetches -> {}\npe0 pop -> {}",
            16 - k,
            100 + k
        )
    });
    format!(
        "pe0 pop -> error
        {fill}{fetch}pe0 prefetch 0 0 -> error
        {pops}pe0 pop -> error"
    )
}

/// Each function has an annex entry of its own, and there is no fence between them.
fn annex_synonyms(stage: Stage) -> String {
    each([0, 1, stage.last().0], |pe| {
        format!(
            "pe0 write {pe} 7 1
            pe0 read-cached {pe} 7 -> 1
            pe0 write {pe} 7 2
            pe0 prefetch {pe} 7
            pe0 write {pe} 7 3
            pe0 swap {pe} 7 4 -> 3
            pe0 read-ahead {pe} 7 -> 4
            pe0 pop -> 2"
        )
    })
}

/// The message leaves after the fence, so its receiver must find all the words.
fn fence(stage: Stage) -> String {
    let (far, _) = stage.last();
    let writes = each(0..40, |k| {
        format!("pe0 write {} {} {k} 1 2 3", [far, 0][k % 2], 4 * k)
    });
    format!(
        "{writes}pe0 write {far} 200 77
        pe0 fence
        pe0 status writes -> 0
        pe0 send 1 0 0 0 0
        pe1 receive
        pe1 read {far} 200 -> 77
        pe1 read 0 156 -> 39"
    )
}

fn counters(stage: Stage) -> String {
    let (_, node) = stage.last();
    format!(
        "pe0 set-counter {node} 1 0xFFFFFFFF
        pe0 fetch-inc {node} 0 -> 0
        pe0 fetch-inc {node} 1 -> 0xFFFFFFFF
        pe0 fetch-inc {node} 1 -> 0
        pe0 fetch-inc {node} 0 -> 1"
    )
}

/// One scatter gives a packet to each of several PEs, and one gather takes them back.
fn gather_scatter(stage: Stage) -> String {
    let pes = stage.pes.min(40);
    let fill = each(0..pes, |pe| {
        let index = (pe << 32) + 3 * pe;
        format!(
            "pe0 write 0 {} {index}\npe0 write 0 {} {pe} 1 2 {pe}",
            500 + pe,
            600 + 4 * pe
        )
    });
    let there = each(0..pes, |pe| {
        format!("pe{pe} read {pe} {} -> {pe}", 13 + 3 * pe)
    });
    let back = each(0..pes, |pe| format!("pe0 read 0 {} -> {pe}", 800 + 2 * pe));
    format!(
        "{fill}pe0 blt-scatter 0 10 500 600 4 {pes} 4
        sync
        {there}pe0 blt-gather 0 13 500 800 2 {pes} 1
        {back}"
    )
}

/// Both PEs of a node want the engine at once, again and again.
fn engine_turns(stage: Stage) -> String {
    let (far, _) = stage.last();
    each(0..6, |k| {
        let (pe, at) = (k % 2, 100 * (k + 1));
        format!(
            "pe{pe} write {pe} 60 {k} 1 2 3
            pe{pe} blt-write {far} {at} 4 60 0 20 4
            pe{pe} read {far} {} -> {k}",
            at + 76
        )
    })
}

fn absent(stage: Stage) -> String {
    let (end, (far, _)) = (stage.free_words, stage.last());
    let (last, pe, node) = (end - 1, stage.pes, stage.pes / 2);
    let mut text = format!(
        "pe0 write {far} {last} 5
        pe0 read-ahead {far} {last} -> 5
        pe0 read {far} {end} -> error
        pe0 write 0 {end} 1 -> error
        pe0 prefetch 0 0x80000000 -> error
        pe0 blt-read {far} {last} 1 0 1 1 1
        pe0 blt-read {far} {last} 1 0 1 2 1 -> error
        pe0 blt-write {far} 0 4 {} 4 1 4 -> error
        pe0 blt-gather {far} 0 {end} 0 1 1 1 -> error
        pe0 write 0 9 0x80000000000
        pe0 blt-scatter 0 0 9 0 1 1 1 -> error
        host flip 0 {end} 0 -> error\n",
        end - 3
    );
    if pe < 2048 {
        text += &format!(
            "pe0 read-cached {pe} 0 -> error
            pe0 read-cached {pe} 0 -> error
            pe0 write {pe} 0 1 2 -> error
            pe0 send {pe} 1 2 3 4 -> error
            pe0 fetch-inc {node} 0 -> error
            pe0 blt-write {pe} 0 4 0 4 30 4 -> error
            host replace {node} -> error
            host corrupt {node} -> error\n"
        );
    }
    text + "pe0 fence"
}

/// The partition is the last two nodes along the first axis that has two.
fn partition(stage: Stage) -> String {
    let Some(axis) = stage.size.iter().position(|&size| size > 1) else {
        return "host partition 0 0 0 1 0 0 -> error".to_owned();
    };
    let [x, y, z] = [0, 1, 2].map(|a| stage.size[a] - 1 - u64::from(a == axis));
    let [x_bits, y_bits, z_bits] = [0, 1, 2].map(|a| u8::from(a == axis));
    let (first, far) = (stage.pes - 4, stage.pes - 1);
    format!(
        "pe{first} write {far} 3 33
        pe{first} read-cached 3 3
        sync
        host partition {x} {y} {z} {x_bits} {y_bits} {z_bits}
        host partition {x} {y} {z} {x_bits} {y_bits} {z_bits} -> error
        sync
        pe{first} read-cached 3 3 -> 33
        pe{first} read 4 3 -> error
        pe{first} write 4 3 1 -> error
        pe{first} fetch-inc 1 0 -> 0
        pe{first} fetch-inc 2 0 -> error
        pe{first} blt-read 3 3 1 9 1 1 1
        pe{first} read-ahead 0 9 -> 33
        pe{first} send 3 1 2 3 4
        pe{far} receive -> 1 2 3 4
        pe{far} read 3 3 -> 33"
    )
}

/// A PE arrives again at once, fires a eureka that has come already, has its round dropped, and
/// gives a command at each moment of one by the host.
fn barrier_races(stage: Stage) -> String {
    let rounds = each(0..stage.pes, |pe| {
        let finds = ["pe0 eureka 1", "pe1 idle 80\npe1 eureka 1"]
            .get(pe)
            .unwrap_or(&"");
        format!(
            "pe{pe} barrier 0\npe{pe} barrier 0\npe{pe} barrier 0\npe{pe} arm 1\n{finds}\npe{pe} wait 1"
        )
    });
    let commands = each(0..8, |k| {
        let leaves = each(0..stage.pes, |pe| {
            format!("pe{pe} command leave {}", 1 << k)
        });
        format!("host idle {k}\nhost mode 9 barrier\n{leaves}sync")
    });
    let masks = each(0..stage.pes, |pe| {
        format!("pe{pe} status barrier-settings -> 0x600FF")
    });
    format!(
        "host mode 1 eureka
        sync
        {rounds}pe0 arrive 2
        sync
        host mode 2 eureka
        sync
        pe0 poll 2 -> 0
        sync
        {commands}{masks}"
    )
}

/// The first node is a group, and keeps it when a spare takes over.
fn groups(stage: Stage) -> String {
    let outsider = if stage.pes > 2 {
        "pe2 barrier 3 -> error"
    } else {
        ""
    };
    let round = format!(
        "sync\npe0 arrive 3\npe0 poll 3 -> 1\nsync\npe1 barrier 3\npe0 wait 3\n{outsider}\nsync"
    );
    let replace = if stage.spares > 0 {
        "host replace 0"
    } else {
        ""
    };
    let all = each(0..stage.pes, |pe| format!("pe{pe} barrier 3"));
    format!(
        "host group-box 3 0 0 0 0 0 0
        host group 3 1 1 -> error
        host group-box 3 9 0 0 0 0 0 -> error
        {round}
        {replace}
        {round}
        host ungroup 3
        sync
        {all}"
    )
}
