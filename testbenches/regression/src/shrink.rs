//! Cuts a failing random run down to a short scenario that fails in the same way.

use std::collections::HashMap;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use rayon::prelude::*;
use uncore_harness::{Cause, Episodes, Kind, Result, Stimulus};
use uncore_toolchain::{Options, file};

use crate::case::{Case, Test, quote, sim_command};
use crate::runner::Results;

/// One fault usually fails many seeds, and a few examples of it are enough.
const SHRUNK_PER_DESIGN: usize = 3;
/// The most runs spent on one failure.
const TRIALS: usize = 400;

/// Shrinks the first few failing seeds of each design into `folder`, as `NAME.scenario` and
/// `NAME.vcd`, and notes in `results` how to run each.
pub fn shrink_failures(
    cases: &[Case],
    results: &mut Results,
    options: &Options,
    folder: &Path,
) -> Result<()> {
    let mut counts: HashMap<&str, usize> = HashMap::new();
    let mut chosen = Vec::new();
    for (case, result) in cases.iter().zip(&mut results.cases) {
        if result.failure.is_some() && result.seed.is_some() && case.design.kind != Kind::Soak {
            let count = counts.entry(&case.design.name).or_default();
            *count += 1;
            chosen.extend((*count <= SHRUNK_PER_DESIGN).then_some((case, result)));
        }
    }
    chosen.into_par_iter().try_for_each(|(case, result)| {
        result.shrunk = shrink(case, options, folder)?;
        Ok(())
    })
}

fn shrink(case: &Case, options: &Options, folder: &Path) -> Result<Option<String>> {
    let (Test::Seed { seed, .. }, Some(outcome)) = (case.test, case.run(options)?.outcome) else {
        return Ok(None);
    };
    let Some(failure) = outcome.failure.filter(|_| outcome.batches > 0) else {
        return Ok(None);
    };
    if matches!(failure.cause, Cause::NothingChecked | Cause::Interrupted) {
        return Ok(None);
    }
    let mut search = Search {
        case,
        options,
        episodes: case.design.episodes(&case.params, seed, outcome.batches)?,
        symptom: symptom(&failure.cause),
        trials: 0,
    };
    let mut spans = search.thin(search.episodes.spans.clone());
    // Half an episode may wait for ever, or be refused, even on a faultless design.
    if matches!(failure.cause, Cause::Property { .. } | Cause::Model(_)) {
        let lines = spans.into_iter().flatten();
        spans = search.thin(lines.map(|line| line..line + 1).collect());
    }

    let stem = format!("{} {}", case.design.name, case.name()).replace([' ', '='], "-");
    let path = folder.join(format!("{stem}.scenario"));
    let stimulus = format!("--scenario {}", quote(&path));
    let scenario = search.episodes.scenario(&spans);
    let origin = case.command(options.engine);
    let text = format!("{scenario}# Shrunk from: {origin}\n");
    file::replace(&path, text.as_bytes())?;
    let options = Options {
        wave: Some(folder.join(format!("{stem}.vcd"))),
        ..options.clone()
    };
    (case.design).run(&case.params, Stimulus::Scenario(&scenario), &options)?;
    let command = sim_command(case.design, &case.params, &stimulus, options.engine);
    Ok(Some(command))
}

struct Search<'a> {
    case: &'a Case<'a>,
    options: &'a Options,
    episodes: Episodes,
    symptom: String,
    trials: usize,
}

impl Search<'_> {
    /// Drops ever smaller runs of `spans`, for as long as the failure stays.
    fn thin(&mut self, mut spans: Vec<Range<usize>>) -> Vec<Range<usize>> {
        let mut size = spans.len().div_ceil(2);
        loop {
            let before = spans.len();
            // From the end, since nothing after the failure matters.
            let mut end = spans.len();
            while end > 0 && self.trials < TRIALS {
                let start = end.saturating_sub(size);
                let rest = [&spans[..start], &spans[end..]].concat();
                if self.still_fails(&rest) {
                    spans = rest;
                }
                end = start;
            }
            if size <= 1 && spans.len() == before {
                return spans;
            }
            size = size.div_ceil(2).min(spans.len().div_ceil(2));
        }
    }

    fn still_fails(&mut self, spans: &[Range<usize>]) -> bool {
        self.trials += 1;
        let Case { design, params, .. } = self.case;
        let scenario = self.episodes.scenario(spans);
        let run = || design.run(params, Stimulus::Scenario(&scenario), self.options);
        scenario.operations().next().is_some()
            && matches!(catch_unwind(AssertUnwindSafe(run)), Ok(Ok(outcome))
                if outcome.failure.as_ref().is_some_and(|new| symptom(&new.cause) == self.symptom))
    }
}

/// A failure without its numbers, which change as lines go.
fn symptom(cause: &Cause) -> String {
    let text = match cause {
        Cause::Property { property, .. } => return property.clone(),
        Cause::Model(mismatch) => mismatch.what.clone(),
        Cause::Expectation(mismatch) => mismatch.what.replace("line", "") + " " + &mismatch.actual,
        Cause::Stall { .. } => "stall".to_owned(),
        Cause::Overrun(_) | Cause::NothingChecked | Cause::Interrupted => cause.to_string(),
    };
    let words = text.split_whitespace();
    let words = words.filter(|word| !word.contains(|letter: char| letter.is_ascii_digit()));
    words.collect::<Vec<_>>().join(" ")
}
