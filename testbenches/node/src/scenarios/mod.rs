//! The scenarios that come with the machine. Each adapts to its size.

mod coverage;
mod examples;
mod faults;
mod hazards;
mod one_pe;

use uncore_harness::{Directed, Params};

/// What a scenario's author knows of a machine.
#[derive(Clone, Copy, Debug)]
pub struct Stage {
    /// Logical nodes along X, Y and Z.
    pub size: [u64; 3],
    pub pes: usize,
    pub spares: usize,
    pub gateway: bool,
    pub radix: usize,
    pub messages: usize,
    pub free_words: u64,
}

impl Stage {
    pub fn new(params: &Params) -> Self {
        let size = ["x", "y", "z"].map(|axis| params.number(axis));
        Self {
            size,
            pes: 2 * size.iter().product::<u64>() as usize,
            spares: params.count("spares"),
            gateway: params.number("gateway") == 1,
            radix: params.count("radix"),
            messages: params.count("messages"),
            free_words: crate::memory_map(params).free_words() as u64,
        }
    }

    /// The host's agent, which comes after the PEs'.
    pub fn host(self) -> usize {
        self.pes
    }

    /// The PE that is farthest from PE 0 in the numbering, and its node.
    fn last(self) -> (usize, usize) {
        (self.pes - 1, self.pes / 2 - 1)
    }
}

/// The lines for each of `items`, one after another.
fn each<T>(items: impl IntoIterator<Item = T>, lines: impl FnMut(T) -> String) -> String {
    items
        .into_iter()
        .map(lines)
        .map(|lines| lines + "\n")
        .collect()
}

pub fn tour(stage: Stage) -> String {
    let (far, node) = stage.last();
    let barrier = each(0..stage.pes, |pe| format!("pe{pe} barrier 0"));
    format!(
        "# PE 0 uses another PE's memory, without that PE's processor.
        pe0 write {far} 8 0xA 0xB 0xC 0xD
        pe0 fence
        pe0 read {far} 8 -> 0xA
        pe0 swap {far} 9 0xBB -> 0xB
        pe0 prefetch {far} 10
        pe0 pop -> 0xC
        pe0 fetch-inc {node} 0 -> 0
        pe0 blt-read {far} 8 4 100 4 1 4
        pe0 read-cached 0 101 -> 0xBB
        pe0 send {far} 1 2 3 4
        pe{far} receive -> 1 2 3 4
        {barrier}"
    )
}

pub fn directed(stage: Stage) -> Vec<Directed> {
    let all = examples::ALL
        .iter()
        .chain(&hazards::ALL)
        .chain(&faults::ALL)
        .chain(&coverage::ALL);
    all.map(|(name, text)| Directed::new(name, text(stage)))
        .collect()
}

/// Those in which only PE 0 does more than read and write, and its own.
pub fn for_one_pe(stage: Stage) -> Vec<Directed> {
    let suitable = [
        "prefetch-order",
        "annex-synonyms",
        "counters",
        "message-flood",
    ];
    let mut all = directed(stage);
    all.retain(|scenario| suitable.contains(&scenario.name));
    all.extend(one_pe::ALL.map(|(name, text)| Directed::new(name, text(stage))));
    all
}

type Named = (&'static str, fn(Stage) -> String);
