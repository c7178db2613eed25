//! Makes packets of scenario lines, and flits of packets.

use uncore_harness::Random;
use uncore_network::Flit;
use uncore_node::{ADDRESS_BITS, Cargo, HEAD_FLITS, Head, Kind};
use uncore_toolchain::prelude::Packed;

pub const KINDS: [&str; 7] = [
    "read",
    "prefetch",
    "swap",
    "increment",
    "write",
    "message",
    "set-counter",
];
pub const FAULTS: [&str; 6] = ["none", "poisoned", "parity", "short", "long", "stray"];

#[derive(Clone, Default)]
pub struct Packet {
    pub head: Head,
    pub words: Vec<Cargo>,
}

/// Whether the response to such a request has words.
pub fn yields(kind: Kind) -> bool {
    matches!(
        kind,
        Kind::Read | Kind::Prefetch | Kind::Swap | Kind::Increment
    )
}

/// The address of each word that a request accesses.
pub fn addresses(head: Head) -> impl Iterator<Item = u64> {
    let first = head.address.to_u64();
    (first..=first + head.extra.to_u64()).map(move |address| match head.wraps {
        true => first / 4 * 4 + address % 4,
        false => address % (1 << ADDRESS_BITS),
    })
}

impl Packet {
    /// From the arguments KIND, any, ADDRESS, WORDS and SEED. The seed gives all else.
    pub fn new(class: usize, arguments: &[u64]) -> Self {
        let (kind, seed) = (Kind::unpack(arguments, 0), arguments[4]);
        let mut random = Random::new(seed);
        let (accessed, carried) = match (class, kind) {
            (0, Kind::Write | Kind::Message) => (arguments[3], arguments[3]),
            (0, Kind::SetCounter) => (1, 1),
            (0, _) => (arguments[3], u64::from(kind == Kind::Swap)),
            _ if yields(kind) => (arguments[3], arguments[3]),
            _ => (1, 0),
        };
        let head = Head {
            pe: random.chance(50),
            unit: random.below(3 + class as u64).into(),
            kind,
            ticket: random.bits(4).into(),
            extra: (accessed - 1).into(),
            words: carried.into(),
            failed: class == 1 && random.chance(20),
            wraps: random.chance(30),
            address: arguments[2].into(),
            ..Head::default()
        };
        let word = |_| Cargo {
            word: if seed == 0 { u64::MAX } else { random.bits(64) }.into(),
            poisoned: false,
        };
        let words = (0..carried).map(word).collect();
        Self { head, words }
    }

    pub fn is_poisoned(&self) -> bool {
        self.words.iter().any(|cargo| cargo.poisoned)
    }

    pub fn flits(&self, class: usize) -> Vec<u16> {
        let mut head = [0];
        self.head.pack(&mut head, 0);
        let quarters = |word: u64| [0, 16, 32, 48].map(|place| (word >> place) as u16);
        let words = (self.words.iter()).flat_map(|cargo| quarters(cargo.word.to_u64()));
        let head = quarters(head[0]).into_iter().take(HEAD_FLITS[class]);
        let mark = self.is_poisoned().then_some(0);
        head.chain(words).chain(mark).collect()
    }

    /// The flits as they arrive, with one of [`FAULTS`] if it is of the parity or the length.
    pub fn damaged(&self, class: usize, fault: &str, random: &mut Random) -> Vec<Flit> {
        let mut data = self.flits(class);
        match fault {
            "short" => data.truncate(1 + random.index(data.len() - 1)),
            "long" => data.resize(data.len() + random.pick(&[2, 3, 4, 5, 16, 32, 33]), 0x1234),
            _ => {}
        }
        let flit = |(k, &word): (usize, &u16)| Flit::new(word, k + 1 == data.len());
        let mut flits: Vec<Flit> = data.iter().enumerate().map(flit).collect();
        flits[random.index(data.len())].parity ^= fault == "parity";
        flits
    }
}
