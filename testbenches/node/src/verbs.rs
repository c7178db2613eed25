//! The verbs of a PE's processor and of the host, but for those of the barrier network.

use uncore_barrier::CIRCUITS;
use uncore_harness::{Field, Operation, Verb};
use uncore_memory::STORED_WORD_BITS;
use uncore_node::Register;
use uncore_t3d::{Axis, NODE_BITS, PE_BITS};

pub const STATUS_REGISTERS: [(&str, Register); 12] = [
    ("writes", Register::Writes),
    ("prefetches", Register::Prefetches),
    ("messages", Register::Messages),
    ("corrected", Register::Corrected),
    ("uncorrectable", Register::Uncorrectable),
    ("returned", Register::Returned),
    ("dropped", Register::Dropped),
    ("error", Register::Error),
    ("barrier", Register::Barrier),
    ("barrier-settings", Register::BarrierSettings),
    ("barrier-progress", Register::BarrierProgress),
    ("number", Register::Number),
];

/// The barrier commands whose codes are 1 and up.
const COMMANDS: [&str; 10] = [
    "arrive",
    "arm",
    "fire",
    "take",
    "leave",
    "join",
    "use-barrier",
    "use-eureka",
    "enable",
    "disable",
];

fn circuits() -> Field {
    Field::bits("CIRCUITS", CIRCUITS)
}

fn pe() -> Field {
    Field::number("PE", 0..=(1 << PE_BITS) - 1)
}

fn node(name: &'static str) -> Field {
    Field::number(name, 0..=(1 << NODE_BITS) - 1)
}

fn address(name: &'static str) -> Field {
    Field::number(name, 0..=u32::MAX.into())
}

fn word(name: &'static str) -> Field {
    Field::bits(name, 64)
}

fn access(name: &'static str, help: &'static str) -> Verb {
    Verb::new(name, help).takes(pe()).takes(address("ADDRESS"))
}

fn read(name: &'static str, help: &'static str) -> Verb {
    access(name, help).returns(word("VALUE"))
}

fn write(help: &'static str) -> Verb {
    access("write", help)
        .takes(word("VALUE").repeated(1..=4))
        .check(within_a_line)
}

fn within_a_line(operation: &Operation) -> Result<(), String> {
    let (first, words) = (operation.index(1), operation.arguments.len() - 2);
    if first % 4 + words <= 4 {
        return Ok(());
    }
    let next = (first / 4 + 1) * 4;
    Err(format!(
        "{words} words from address {first} cross a line; start another write at {next}"
    ))
}

fn transfer(name: &'static str, help: &'static str, remote: [&'static str; 2]) -> Verb {
    let addresses = remote.into_iter().chain(["LOCAL", "STRIDE"]).map(address);
    addresses
        .fold(Verb::new(name, help).takes(pe()), Verb::takes)
        .takes(Field::number("PACKETS", 1..=65_536))
        .takes(Field::one_of("WORDS", &[1, 4]))
}

pub fn of_a_processor() -> impl Iterator<Item = Verb> {
    let swap = |name, help| access(name, help).takes(word("VALUE")).returns(word("OLD"));
    let counter = |name, help| {
        Verb::new(name, help)
            .takes(node("NODE"))
            .takes(Field::bits("REGISTER", 1))
    };
    let (strided, indexed) = (["REMOTE", "STRIDE"], ["BASE", "INDEXES"]);
    let names = STATUS_REGISTERS.map(|(name, _)| name);
    let verbs = [
        read("read", "reads a word past the cache"),
        read("read-cached", "reads a word through the cache"),
        read(
            "read-ahead",
            "reads through the cache, then fetches the next local block",
        ),
        swap("swap", "exchanges a word in one step"),
        swap("swap-cached", "exchanges a word, and caches its line"),
        write("posts a write of up to four words in one line"),
        Verb::new("fence", "waits until every posted write has landed"),
        Verb::new("flush", "empties the data cache"),
        access("prefetch", "starts to fetch a word into the prefetch queue"),
        Verb::new("pop", "takes the oldest prefetched word").returns(word("VALUE")),
        Verb::new("send", "sends a message, and waits for its acknowledgement")
            .takes(pe())
            .takes(word("WORD").repeated(4..=4)),
        Verb::new(
            "receive",
            "waits for a message; an error message gives `error`",
        )
        .returns(word("WORD").repeated(4..=4)),
        Verb::new(
            "peek",
            "reads a word of the oldest message or error message",
        )
        .takes(Field::number("INDEX", 0..=3))
        .returns(word("WORD")),
        Verb::new("discard", "empties the message queue"),
        counter("fetch-inc", "reads a node's counter, and adds 1").returns(Field::bits("OLD", 32)),
        counter("set-counter", "writes a node's counter").takes(Field::bits("VALUE", 32)),
        transfer(
            "blt-read",
            "copies from a PE with a constant stride",
            strided,
        ),
        transfer(
            "blt-write",
            "copies to a PE with a constant stride",
            strided,
        ),
        transfer(
            "blt-gather",
            "copies from the places in an index vector",
            indexed,
        ),
        transfer(
            "blt-scatter",
            "copies to the places in an index vector",
            indexed,
        ),
        Verb::new("status", "reads a status register")
            .takes(Field::word("NAME", names))
            .returns(Field::number("VALUE", 0..=u32::MAX.into())),
        Verb::new(
            "interrupts",
            "reads the lines: 1 message, 2 BLT, 4 error, 8 barrier",
        )
        .returns(Field::bits("LINES", 4)),
        Verb::new(
            "command",
            "gives a barrier command through the register map",
        )
        .takes(Field::word("COMMAND", COMMANDS))
        .takes(circuits()),
        Verb::new(
            "bypass",
            "sets the bypass point of a level that begins with this PE",
        )
        .takes(Field::number("LEVEL", 1..=15))
        .takes(circuits()),
    ];
    verbs.into_iter().map(|verb| verb.by(&["pe"]))
}

pub fn of_the_host(gateway: bool) -> impl Iterator<Item = Verb> {
    let with_box = |verb: Verb| {
        let origin = ["X", "Y", "Z"].map(|name| Field::number(name, 0..=255));
        let widths = ["XBITS", "YBITS", "ZBITS"].into_iter().zip(Axis::ALL);
        let widths = widths.map(|(name, axis)| Field::number(name, 0..=axis.most_bits() as u64));
        origin.into_iter().chain(widths).fold(verb, Verb::takes)
    };
    let through_the_gateway = |verb: Verb| match gateway {
        true => verb,
        false => verb.check(|_| {
            Err("the host reaches memory through the I/O gateway; add `-p gateway=1`".into())
        }),
    };
    let circuit = Field::number("CIRCUIT", 0..=CIRCUITS as u64 - 1);
    let verbs = [
        through_the_gateway(read("read", "reads a word through the gateway")),
        through_the_gateway(write(
            "writes up to four words through the gateway, and waits for them",
        )),
        with_box(Verb::new(
            "partition",
            "makes the PEs in a box use virtual numbers",
        )),
        with_box(Verb::new("group-box", "makes a box of nodes a barrier group").takes(circuit)),
        Verb::new("replace", "gives a logical node's number to a spare").takes(node("NODE")),
        access("flip", "inverts a stored bit; 64 and up are check bits")
            .takes(Field::number("BIT", 0..=STORED_WORD_BITS as u64 - 1)),
        Verb::new("corrupt", "spoils the parity of a node's next packet").takes(node("NODE")),
        Verb::new("misroute", "makes one node's table entry for another wrong")
            .takes(node("FROM"))
            .takes(node("TO")),
        Verb::new("bypass", "sets a bypass point through its port")
            .takes(Field::bits("POINT", 13))
            .takes(circuits()),
        Verb::new("reroute", "puts every routing table right again"),
    ];
    verbs.into_iter().map(|verb| verb.by(&["host"]))
}
