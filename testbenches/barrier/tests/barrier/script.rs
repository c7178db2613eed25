//! Runs a scenario in which `pe2..5 VERB` stands for a line for each of PEs 2, 3 and 4.

use uncore_harness::{Outcome, Scenario, Stimulus};
use uncore_toolchain::Options;

pub struct Run {
    scenario: Scenario,
    pub outcome: Outcome,
}

/// `text` has lines apart by `;`. A line for one PE may say `pe3` as usual.
pub fn attempt(settings: &str, text: &str) -> Run {
    let expand = |line: &str| {
        let (agent, rest) = line.trim().split_once(' ').unwrap_or((line, ""));
        match agent
            .strip_prefix("pe")
            .and_then(|range| range.split_once(".."))
        {
            Some((first, end)) => (first.parse::<usize>().unwrap()..end.parse().unwrap())
                .map(|pe| format!("pe{pe} {rest}\n"))
                .collect(),
            None => format!("{line}\n"),
        }
    };
    let text: String = text.split(';').map(expand).collect();
    let design = uncore_barrier_bench::barrier();
    let params = design.params_at(settings).unwrap();
    let scenario = Scenario::parse(design.language(&params).unwrap(), "test", &text).unwrap();
    let outcome = design.run(&params, Stimulus::Scenario(&scenario), &Options::default());
    Run {
        scenario,
        outcome: outcome.unwrap(),
    }
}

pub fn pass(settings: &str, text: &str) -> Run {
    let run = attempt(settings, text);
    assert_eq!(run.outcome.failure, None, "{settings}: {text}");
    run
}

impl Run {
    /// The start and end of each line with this action, such as `barrier 2`, in file order.
    pub fn spans(&self, action: &str) -> Vec<(u64, u64)> {
        let lines = self.scenario.operations().zip(&self.outcome.records);
        let records = lines
            .filter(|(line, _)| line.action() == action)
            .map(|(_, record)| record);
        records
            .map(|record| (record.start.unwrap(), record.end.unwrap()))
            .collect()
    }

    pub fn failure(&self) -> String {
        self.outcome
            .failure
            .as_ref()
            .expect("the run should fail")
            .to_string()
    }
}

/// The latest start among `spans`, and the one cycle in which they must all end.
pub fn round(spans: &[(u64, u64)]) -> (u64, u64) {
    let end = spans[0].1;
    assert!(
        spans.iter().all(|span| span.1 == end),
        "not released together: {spans:?}"
    );
    (spans.iter().map(|span| span.0).max().unwrap(), end)
}
