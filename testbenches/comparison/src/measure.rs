//! Runs the same scenarios on both machines.

use anyhow::{Context, Result, bail};
use serde::Serialize;
use uncore_harness::{Design, Outcome, Scenario, Stimulus};
use uncore_toolchain::Options;

/// The machine for latencies: a home, a requester, and room for the most sharers.
pub const NODES: usize = 16;
/// The machine for packets, and the sharers that a shared line has there.
pub const FEW_NODES: usize = 5;
pub const FEW_SHARERS: usize = 3;

/// Nodes by their part, counted from a machine's first.
const HOME: usize = 0;
const REQUESTER: usize = 1;
const OTHER: usize = 2;

/// A node and its verb.
type Access = (usize, &'static str);
const SHARED: [Access; FEW_SHARERS] = [(OTHER, "read"), (OTHER + 1, "read"), (OTHER + 2, "read")];
const ALSO_OWN: [Access; FEW_SHARERS] = [SHARED[0], SHARED[1], (REQUESTER, "read")];

/// Each operation's name, what comes before it, and the requester's verb.
pub const OPERATIONS: [(&str, &[Access], &str); 9] = [
    ("read uncached", &[], "read"),
    ("read shared", &SHARED, "read"),
    ("read modified", &[(OTHER, "write")], "read"),
    ("write uncached", &[], "write"),
    ("write shared", &SHARED, "write"),
    ("write own copy", &ALSO_OWN, "write"),
    ("write modified", &[(OTHER, "write")], "write"),
    ("evict shared", &ALSO_OWN, "evict"),
    ("evict modified", &[(REQUESTER, "write")], "evict"),
];

#[derive(Serialize)]
pub struct Figures {
    pub machine: String,
    pub local_miss_cycles: u64,
    /// By the number of other sharers, from 0.
    pub read_cycles: Vec<u64>,
    pub write_cycles: Vec<u64>,
    /// By operation.
    pub packets: Vec<(&'static str, u64)>,
}

struct Machine {
    design: Design,
    first_node: usize,
    /// The cover point that is hit once for each packet.
    packet_cover: &'static str,
}

impl Machine {
    /// Runs each access alone, on the line that it is paired with.
    fn play(&self, nodes: usize, steps: &[(usize, Access)], coverage: bool) -> Result<Outcome> {
        let home = self.first_node + HOME;
        let lines = steps.iter().map(|(line, (node, verb))| {
            let (node, offset) = (self.first_node + node, 64 * line);
            let value = if *verb == "write" { "1" } else { "" };
            format!("n{node}.cpu0 {verb} {home} {offset} {value}\nsync\n")
        });
        let settings = format!("nodes={nodes} cpus=1 consistency=sequential");
        let params = self.design.params_at(&settings)?;
        let language = self.design.language(&params)?;
        let scenario = Scenario::parse(language, "the comparison", &String::from_iter(lines))?;
        let options = Options {
            coverage,
            ..Options::default()
        };
        let outcome = (self.design).run(&params, Stimulus::Scenario(&scenario), &options)?;
        if let Some(failure) = &outcome.failure {
            bail!("{} failed: {failure:?}", self.design.name);
        }
        Ok(outcome)
    }

    /// The cycles of each access, which comes after that many others have read its line.
    fn cycles(&self, accesses: &[(usize, Access)]) -> Result<Vec<u64>> {
        let (mut steps, mut timed) = (Vec::new(), Vec::new());
        for (line, &(sharers, access)) in accesses.iter().enumerate() {
            steps.extend((OTHER..OTHER + sharers).map(|node| (line, (node, "read"))));
            timed.push(steps.len());
            steps.extend([(line, access), (line, (access.0, "evict"))]);
        }
        let records = self.play(NODES, &steps, false)?.records;
        let cycles = timed
            .iter()
            .map(|&at| Some(records[at].end? - records[at].start?));
        Option::from_iter(cycles).context("an access did not end")
    }

    fn packets(&self, before: &[Access], verb: &'static str) -> Result<u64> {
        let count = |steps: &[(usize, Access)]| {
            let coverage = self.play(FEW_NODES, steps, true)?.sim.coverage();
            let hits = coverage.and_then(|it| it.covers.get(self.packet_cover).copied());
            hits.with_context(|| format!("there is no cover point {}", self.packet_cover))
        };
        // The home's own read comes first, so that no scenario is empty.
        let accesses = [(HOME, "read")].into_iter().chain(before.iter().copied());
        let steps = Vec::from_iter(accesses.chain([(REQUESTER, verb)]).map(|it| (0, it)));
        Ok(count(&steps)? - count(&steps[..steps.len() - 1])?)
    }

    fn figures(&self) -> Result<Figures> {
        let sweep = |verb| (0..=NODES - OTHER).map(move |sharers| (sharers, (REQUESTER, verb)));
        let accesses = sweep("read").chain(sweep("write"));
        let cycles = self.cycles(&Vec::from_iter(accesses.chain([(0, (HOME, "read"))])))?;
        let (reads, rest) = cycles.split_at(cycles.len() / 2);
        let (writes, local) = rest.split_at(reads.len());
        let packets =
            OPERATIONS.map(|(name, before, verb)| Ok((name, self.packets(before, verb)?)));
        Ok(Figures {
            machine: self.design.name.clone(),
            local_miss_cycles: local[0],
            read_cycles: reads.to_vec(),
            write_cycles: writes.to_vec(),
            packets: packets.into_iter().collect::<Result<_>>()?,
        })
    }
}

/// DASH's figures, and then NUMA-Q's.
pub fn measure() -> Result<[Figures; 2]> {
    let dash = Machine {
        design: uncore_dash_bench::dash(),
        first_node: 0,
        packet_cover: "Sender.a_packet_is_sent",
    };
    let numaq = Machine {
        design: uncore_sci_bench::numaq(),
        first_node: 1,
        packet_cover: "Packer.a_packet_is_sent",
    };
    Ok([dash.figures()?, numaq.figures()?])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_sharer_costs_a_writer_time_and_two_packets() {
        for figures in measure().unwrap() {
            assert!(figures.write_cycles.is_sorted_by(|a, b| a < b));
            let packets = |name| figures.packets.iter().find(|it| it.0 == name).unwrap().1;
            assert_eq!(
                (packets("read uncached"), packets("write uncached")),
                (2, 2)
            );
            assert!(packets("write shared") >= 2 + 2 * FEW_SHARERS as u64);
        }
    }
}
