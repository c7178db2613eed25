//! The network interface, between three units, two PEs and a network that the bench plays.

mod bench;
mod model;
mod monitor;
mod packets;
mod traffic;

use uncore_harness::{Directed, Field, Language, Params, Rig, Testbench, Traffic, Verb};
use uncore_node::{ADDRESS_BITS, NetworkInterface};
use uncore_t3d::{ENTRY_BITS, Machine, PE_BITS};
use uncore_t3d_bench::grid;
use uncore_toolchain::{Error, Netlist, Options, elaborate};

pub use packets::addresses;
use packets::{FAULTS, KINDS};

/// The agents: the three units, then the two classes of arriving packets, then the host.
const FIRST_LINK: usize = 3;
const HOST: usize = 5;

pub struct InterfaceTestbench;

fn machine(params: &Params) -> Machine {
    Machine::new(grid(params), 0, params.number("gateway") == 1).expect("the parameters are legal")
}

fn verbs() -> impl Iterator<Item = Verb> {
    let packet = |name, help, whom: Field| {
        Verb::new(name, help)
            .takes(Field::word("KIND", KINDS))
            .takes(whom)
            .takes(Field::bits("ADDRESS", ADDRESS_BITS))
            .takes(Field::number("WORDS", 1..=4))
            .takes(Field::bits("SEED", 64))
    };
    let request = |name, help| packet(name, help, Field::bits("PE", PE_BITS)).by(&["unit"]);
    let node = || Field::bits("NODE", ENTRY_BITS);
    let host = |name, help| Verb::new(name, help).by(&["host"]);
    let places = [
        ("X", 7),
        ("Y", 15),
        ("Z", 7),
        ("XBITS", 3),
        ("YBITS", 4),
        ("ZBITS", 3),
    ];
    let places = places.map(|(name, most)| Field::number(name, 0..=most));
    let verbs = [
        request("request", "sends a request; `error` if it is refused"),
        request("request-virtual", "likewise, to a virtual PE number"),
        packet("arrive", "brings a packet from a node", node())
            .takes(Field::word("FAULT", FAULTS))
            .by(&["link"]),
        host("identify", "gives the node its number, and no partition").takes(node()),
        (places.into_iter()).fold(host("partition", "puts the node in a box"), Verb::takes),
        host("route", "stores a word of the routing table")
            .takes(node())
            .takes(Field::bits("ENTRY", 20)),
        host("corrupt", "spoils the parity of the next packet"),
        host("bypass", "writes the bypass register").takes(Field::bits("VALUE", 20)),
        super::resettable::verb(),
    ];
    verbs.into_iter()
}

impl Testbench for InterfaceTestbench {
    fn netlist(&self, params: &Params, top_module: &str) -> Result<Netlist, Error> {
        elaborate(&NetworkInterface::new(&machine(params)), top_module)
    }

    fn language(&self, _params: &Params) -> Language {
        let mut language = Language::default();
        for name in ["pe0", "pe1", "blt"] {
            language.agent("unit", name);
        }
        language.agent("link", "requests");
        language.agent("link", "responses");
        language.agent("host", "host");
        verbs().for_each(|verb| language.verb(verb));
        language
    }

    fn scenario(&self, _params: &Params) -> String {
        "pe0 request read 1 8 1 1 -> error
        sync
        host identify 5
        host route 0 0x40001
        sync
        pe0 request read 1 8 1 1
        blt request write 0 12 4 2
        pe1 request read 2047 8 1 3 -> error
        requests arrive swap 0 20 4 4 none
        requests arrive message 0 0 4 5 parity
        responses arrive read 0 8 1 6 none"
            .to_owned()
    }

    fn directed(&self, _params: &Params) -> Vec<Directed> {
        let setup = "host identify 0\nhost route 0 0x40001\nsync\n";
        // Seed 0 gives words of all ones.
        let wrap = "requests arrive set-counter 0 1 1 0 none\n".to_owned()
            + &"requests arrive increment 0 1 1 1 none\n".repeat(2);
        // At one of these moments a request and a response leave together.
        let race = |delay| {
            format!(
                "host corrupt\nsync\nrequests arrive read 0 0 1 1 none
                pe0 idle {delay}\npe0 request read 0 0 1 1\nsync\n"
            )
        };
        let races: String = (0..10).map(race).collect();
        vec![
            Directed::new("counter-wraps", format!("{setup}{wrap}")),
            Directed::new("one-packet-is-spoiled", format!("{setup}{races}")),
        ]
    }

    fn start(&self, params: &Params, options: &Options) -> Result<Rig, Error> {
        bench::start(&machine(params), options)
    }

    fn traffic(&self, params: &Params) -> Box<dyn Traffic> {
        Box::new(traffic::Packets::new(&machine(params)))
    }
}
