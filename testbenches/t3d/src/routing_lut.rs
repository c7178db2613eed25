use std::collections::{HashMap, VecDeque};

use uncore_harness::{
    BlockBench, BlockRig, Design, Directed, Model, Parameter, Params, Pin, Pins, Ports, Random,
};
use uncore_t3d::{ENTRY_BITS, Grid, Machine, RoutingLut, TableEntry, Tables};

use crate::{grid, with_grid};

const LATENCY: usize = 3;
const WORD_BITS: usize = 20;

pub fn routing_lut() -> Design {
    let summary = "A node's routing-tag look-up table, with parity and a load port";
    with_grid(Design::block("routing-lut", "t3d", summary, LutBench))
        .parameter(Parameter::number(
            "gateway",
            0,
            0..=1,
            "1 adds the I/O gateway",
        ))
        .corners(&["x=1 y=1 z=1", "gateway=1", "x=8 y=4 z=2"])
        .corners(&["x=8 y=16 z=8", "x=8 y=16 z=8 gateway=1"])
        .quick_proofs(&["x=2 y=1 z=1"])
        .long_proofs(&[""])
}

struct LutBench;

fn entries(params: &Params) -> usize {
    grid(params).nodes() + params.count("gateway")
}

fn capacity(params: &Params) -> usize {
    entries(params).next_power_of_two().max(2)
}

impl BlockBench for LutBench {
    fn rig(&self, params: &Params) -> BlockRig {
        let block = RoutingLut::new(entries(params));
        let mut ports = Ports::new(block, |b| &mut b.clock, |b| &mut b.reset);
        let model = LutModel {
            ready: ports.output("ready", |b| &b.ready),
            load: ports.input("load", |b| &mut b.load),
            load_node: ports.input("load_node", |b| &mut b.load_node),
            load_entry: ports.input("load_entry", |b| &mut b.load_entry),
            look_up: ports.input("look_up", |b| &mut b.look_up),
            node: ports.input("node", |b| &mut b.node),
            found: ports.output("found", |b| &b.found),
            absent: ports.output("absent", |b| &b.absent),
            corrupt: ports.output("corrupt", |b| &b.corrupt),
            tag: ports.output("tag", |b| &b.tag),
            capacity: capacity(params) as u64,
            age: 0,
            words: HashMap::new(),
            answers: [None; LATENCY].into(),
            within: [false; LATENCY].into(),
            shown: 0,
        };
        ports.against(model)
    }

    /// Loads node 0's table of the default machine, and rewrites it when node 0 fails.
    fn scenario(&self, params: &Params) -> String {
        let grid = Grid::new(2, 2, 2).expect("the default machine is legal");
        let mut machine = Machine::new(grid, 1, false).expect("the default machine is legal");
        let table = |machine: &Machine| {
            let tables = Tables::shortest(machine).expect("shortest paths pass the check");
            load_and_read(&tables.table(0).take(capacity(params)).collect::<Vec<_>>())
        };
        let before = table(&machine);
        machine.replace(0).expect("there is a spare");
        format!(
            "bench idle {}\nbench get ready -> 1\n{before}{}",
            capacity(params),
            table(&machine)
        )
    }

    /// Fills every entry with its own word, and finds all empty after a reset.
    fn directed(&self, params: &Params) -> Vec<Directed> {
        let capacity = capacity(params);
        let entry = |node| TableEntry::new(TableEntry::from_word(node as u64 * 127).tag);
        let filled = load_and_read(&(0..capacity).map(entry).collect::<Vec<_>>());
        let emptied = look_ups(capacity, |_| "bench get absent -> 1\n".to_owned());
        let sweep = format!("bench idle {capacity}\n");
        vec![Directed::new(
            "fill-and-reset",
            format!("{sweep}{filled}bench reset\n{sweep}{emptied}"),
        )]
    }
}

fn load_and_read(table: &[TableEntry]) -> String {
    let load = |(node, entry): (usize, &TableEntry)| {
        format!(
            "bench set load_node {node}\nbench set load_entry {:#X}\nbench tick\n",
            entry.word()
        )
    };
    let loads: String = table.iter().enumerate().map(load).collect();
    let reads = look_ups(table.len(), |node| {
        let tag = TableEntry {
            tag: table[node].tag,
            ..TableEntry::default()
        };
        format!("bench get found -> 1\nbench get tag -> {:#X}\n", tag.word())
    });
    format!("bench set load 1\n{loads}bench set load 0\n{reads}")
}

/// Looks up the first `count` entries, one a cycle.
fn look_ups(count: usize, expect: impl Fn(usize) -> String) -> String {
    let cycle = |cycle: usize| {
        let (asks, node) = (u8::from(cycle < count), cycle % count);
        let answer = cycle.checked_sub(LATENCY).map(&expect).unwrap_or_default();
        format!("bench set look_up {asks}\nbench set node {node}\n{answer}bench tick\n")
    };
    (0..count + LATENCY).map(cycle).collect()
}

#[derive(Clone)]
struct LutModel {
    ready: Pin,
    load: Pin,
    load_node: Pin,
    load_entry: Pin,
    look_up: Pin,
    node: Pin,
    found: Pin,
    absent: Pin,
    corrupt: Pin,
    tag: Pin,
    capacity: u64,
    age: u64,
    words: HashMap<u64, u64>,
    /// For each cycle to come, the word that it answers with.
    answers: VecDeque<Option<u64>>,
    /// Likewise, whether that word is from within the table, and so replaces `shown`.
    within: VecDeque<bool>,
    shown: u64,
}

impl LutModel {
    /// Mostly one of a few entries, so that look-ups meet loads, and now and then one beyond.
    fn pick_node(&self, random: &mut Random) -> u64 {
        let among = random.pick(&[4, self.capacity]).min(self.capacity);
        random.below(among) | u64::from(random.chance(25)) << random.index(ENTRY_BITS)
    }
}

impl Model for LutModel {
    fn cycle(&mut self, pins: &mut Pins) {
        pins.set(self.ready, self.age >= self.capacity);
        self.age += 1;
        let stored = self.words.get(&pins.get(self.node)).copied().unwrap_or(0);
        self.answers
            .push_back(pins.is(self.look_up).then_some(stored));
        self.within.push_back(pins.get(self.node) < self.capacity);
        if pins.is(self.load) && pins.get(self.load_node) < self.capacity {
            self.words
                .insert(pins.get(self.load_node), pins.get(self.load_entry));
        }

        let word = self.answers.pop_front().flatten();
        let sound = word.filter(|word| word.count_ones() % 2 == 0);
        let valid = sound.map(|word| word >> 18 & 1 == 1);
        pins.set(self.corrupt, word.is_some() && sound.is_none());
        pins.set(self.absent, valid == Some(false));
        pins.set(self.found, valid == Some(true));
        if let (Some(true), Some(word)) = (self.within.pop_front(), word) {
            self.shown = word % (1 << 18);
        }
        pins.set(self.tag, self.shown);
    }

    fn stimulate(&mut self, random: &mut Random, pins: &mut Pins) {
        let ready = self.age >= self.capacity;
        let word = random.bits(WORD_BITS);
        let sound = TableEntry::new(TableEntry::from_word(word).tag).word();
        pins.set(self.load, ready && random.chance(40));
        pins.set(self.load_node, self.pick_node(random));
        pins.set(self.load_entry, random.pick(&[word, sound]));
        pins.set(self.look_up, ready && random.chance(75));
        pins.set(self.node, self.pick_node(random));
    }
}
