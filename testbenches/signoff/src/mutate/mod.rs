//! The mutation score of a family: how many seeded faults its tests find.

mod suite;

use std::collections::HashMap;
use std::time::Duration;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use uncore_flows::mutate::{Equivalence, Kind, Mutant, Population, require_tools};
use uncore_harness::{Design, Result};
use uncore_toolchain::Netlist;

use crate::report::as_failure;
use crate::{Run, Subject};
use suite::{Round, Suite};

/// The least share of the mutants, equivalent ones aside, that the tests must kill.
pub const PASS_PERCENT: usize = 95;

pub struct Plan {
    pub count: usize,
    pub seed: u64,
    /// The regression that each mutant faces.
    pub tests: uncore_regression::Plan,
    /// The time for each attempt at a proof of equivalence.
    pub limit: Duration,
    /// Mutants of an earlier campaign. Those that did not survive keep their fates.
    pub earlier: Vec<Judged>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Campaign {
    /// The designs that the mutants were drawn from.
    pub designs: Vec<String>,
    pub seed: u64,
    pub sites: usize,
    pub tests: usize,
    /// Only an earlier campaign's survivors were tried, so the seed is not new to the tests.
    #[serde(default)]
    pub is_retry: bool,
    #[serde(flatten)]
    pub score: Score,
    pub mutants: Vec<Judged>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Judged {
    pub kind: Kind,
    pub block: String,
    pub signal: String,
    pub change: String,
    #[serde(flatten)]
    pub fate: Fate,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "fate", rename_all = "lowercase")]
pub enum Fate {
    Killed {
        by: String,
    },
    Equivalent,
    /// `observable` if ABC found inputs that show the fault; otherwise it ran out of time.
    Survived {
        observable: bool,
    },
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Score {
    pub killed: usize,
    pub equivalent: usize,
    pub survived: usize,
}

impl Score {
    pub fn of<'a>(mutants: impl IntoIterator<Item = &'a Judged>) -> Self {
        let mut score = Self::default();
        for mutant in mutants {
            *match mutant.fate {
                Fate::Killed { .. } => &mut score.killed,
                Fate::Equivalent => &mut score.equivalent,
                Fate::Survived { .. } => &mut score.survived,
            } += 1;
        }
        score
    }

    /// Such as `96.4%`, rounded down.
    pub fn percent(self) -> String {
        let tenths = (1000 * self.killed).checked_div(self.killed + self.survived);
        tenths.map_or("-".to_owned(), |tenths| {
            format!("{}.{}%", tenths / 10, tenths % 10)
        })
    }

    fn failure(self) -> Option<String> {
        let judged = self.killed + self.survived;
        (judged == 0 || 100 * self.killed < PASS_PERCENT * judged).then(|| {
            format!(
                "the tests killed {} of {judged} mutants, short of {PASS_PERCENT}%",
                self.killed
            )
        })
    }
}

/// The chosen designs that mutants are drawn from. A soak design's generators and checkers are
/// test equipment, so it is one only when nothing else of its family is chosen.
pub fn sources(chosen: &[Design]) -> impl Iterator<Item = &Design> {
    let is_soak = |design: &Design| design.kind == uncore_harness::Kind::Soak;
    chosen.iter().filter(move |design| {
        !is_soak(design)
            || chosen
                .iter()
                .all(|other| other.family != design.family || is_soak(other))
    })
}

/// Draws mutants from `subjects`, one or more designs of one family, and runs the tests of
/// the `catalogue` on them. Calls `progress` after each mutant.
pub fn run(
    subjects: &[Subject],
    catalogue: &[Design],
    plan: &Plan,
    progress: impl Fn() + Sync,
) -> Result<Run<Campaign>> {
    require_tools()?;
    let (failure, result) = match campaign(subjects, catalogue, plan, progress) {
        Ok(campaign) => (campaign.score.failure(), Some(campaign)),
        Err(error) => (Some(as_failure(error)?), None),
    };
    let names: Vec<&str> = subjects
        .iter()
        .map(|subject| subject.design.name.as_str())
        .collect();
    let options = format!(
        "--count {} --seed {} --seeds {}",
        plan.count, plan.seed, plan.tests.seeds
    );
    let first = &subjects[0];
    let mut run = first.conclude(("mutate", &names.join(" "), &options), failure, result);
    if subjects.len() > 1 {
        run.design = format!("{}-family", first.design.family);
    }
    Ok(run)
}

fn campaign(
    subjects: &[Subject],
    catalogue: &[Design],
    plan: &Plan,
    progress: impl Fn() + Sync,
) -> Result<Campaign> {
    let netlists: Vec<Netlist> = subjects
        .iter()
        .map(Subject::netlist)
        .collect::<Result<_>>()?;
    let suite = Suite::new(catalogue, subjects, &netlists, plan.tests)?;
    let population = Population::of(&netlists);
    let mut settled = HashMap::new();
    for Judged {
        block,
        signal,
        change,
        fate,
        ..
    } in &plan.earlier
    {
        // Two mutants may read alike, and then both are tried if either survived.
        let entry = settled.entry((block, signal, change)).or_insert(Some(fate));
        entry.take_if(|_| matches!(fate, Fate::Survived { .. }));
    }
    let judge = |mutant: Mutant| {
        let fate = match settled.get(&(&mutant.block, &mutant.signal, &mutant.change)) {
            Some(Some(fate)) => (*fate).clone(),
            _ => fate(&mutant, &suite, &netlists, plan.limit)?,
        };
        progress();
        let Mutant {
            kind,
            block,
            signal,
            change,
            ..
        } = mutant;
        Ok(Judged {
            kind,
            block,
            signal,
            change,
            fate,
        })
    };
    let drawn = population.draw(plan.count, plan.seed).into_par_iter();
    let mut mutants: Vec<Judged> = drawn.with_max_len(1).map(judge).collect::<Result<_>>()?;
    mutants.sort_by(|a, b| (&a.block, &a.signal, &a.change).cmp(&(&b.block, &b.signal, &b.change)));
    Ok(Campaign {
        designs: subjects
            .iter()
            .map(|subject| subject.design.name.clone())
            .collect(),
        seed: plan.seed,
        sites: population.sites(),
        tests: suite.len(),
        is_retry: !plan.earlier.is_empty(),
        score: Score::of(&mutants),
        mutants,
    })
}

/// Takes the tests and the proofs in order of their cost.
fn fate(mutant: &Mutant, suite: &Suite, netlists: &[Netlist], limit: Duration) -> Result<Fate> {
    if let Some(by) = suite.killer(mutant, Round::Quick)? {
        return Ok(Fate::Killed { by });
    }
    let mut prover = mutant.prover(limit);
    if prover.in_module(netlists)? {
        return Ok(Fate::Equivalent);
    }
    if let Some(by) = suite.killer(mutant, Round::Thorough)? {
        return Ok(Fate::Killed { by });
    }
    Ok(match prover.in_designs(netlists)? {
        Equivalence::Proved => Fate::Equivalent,
        other => Fate::Survived {
            observable: other == Equivalence::Refuted,
        },
    })
}
