//! The tests that mutants face, in the order most likely to kill them soon.

use std::collections::HashSet;

use rayon::prelude::*;
use uncore_flows::mutate::{Fingerprint, Mutant};
use uncore_harness::{Design, Kind, Params, Result};
use uncore_regression::{Case, Plan, Test};
use uncore_toolchain::netlist::Hierarchy;
use uncore_toolchain::{Engine, Error, Netlist, Options};

use crate::Subject;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Round {
    /// At the parameters that the mutants are drawn at: each design's first seed, and all else
    /// that is cheap.
    Quick,
    /// The rest, and the other corners.
    Thorough,
}

struct Trial<'a> {
    case: Case<'a>,
    is_corner: bool,
    round: Round,
    modules: HashSet<Fingerprint>,
    /// Instances times cycles, which stands in for time and is the same on every machine.
    cost: u64,
    /// A fault can keep a design busy for ever, which no stall shows.
    most_cycles: u64,
}

pub(super) struct Suite<'a> {
    trials: Vec<Trial<'a>>,
}

/// Compiling an instance costs about as much as simulating it for this many cycles.
const BUILD_CYCLES: u64 = 10_000;
/// A test that takes this many times its usual cycles is taken never to end.
const OVERRUN: u64 = 10;
/// The cost of a test that takes about a twentieth of a second.
const CHEAP: u64 = 10_000_000;
/// The most that a corner's scenario may cost.
const BEARABLE: u64 = 10 * CHEAP;

impl<'a> Suite<'a> {
    /// Runs without a fault every test that can meet a module of `netlists`: those of the
    /// subjects' family, and of the blocks and systems that it is built from. Corners get one
    /// seed each, and their scenarios if those are short.
    pub fn new(
        catalogue: &'a [Design],
        subjects: &[Subject],
        netlists: &[Netlist],
        plan: Plan,
    ) -> Result<Self> {
        let modules: HashSet<Fingerprint> = netlists.iter().flat_map(fingerprints).collect();
        let all_modules = netlists.iter().flat_map(|netlist| &netlist.modules);
        let blocks: HashSet<String> = all_modules.map(|module| module.block.clone()).collect();
        let mut cases = Vec::new();
        for design in catalogue {
            let is_foreign = design.family != subjects[0].design.family;
            if is_foreign && design.kind != Kind::Block && !blocks.contains(&top_block(design)?) {
                continue;
            }
            let mut corners: Vec<Params> = design.all_corners()?;
            let subject = subjects
                .iter()
                .find(|subject| subject.design.name == design.name);
            let home = subject
                .map_or(&corners[0], |subject| &subject.params)
                .clone();
            corners.retain(|corner| *corner != home);
            for (place, params) in [home].iter().chain(&corners).enumerate() {
                let netlist = design.netlist(params, &design.top_module())?;
                let meets = match is_foreign && design.kind != Kind::Block {
                    true => modules.contains(&Fingerprint::of(netlist.top())),
                    false => !fingerprints(&netlist).is_disjoint(&modules),
                };
                if meets {
                    let seeds = if place == 0 { plan.seeds } else { 1 };
                    let tests = Plan { seeds, ..plan }.cases(design, params);
                    cases.extend(tests.into_iter().map(|case| (case, place > 0)));
                }
            }
        }
        let trials = cases
            .into_par_iter()
            .map(|(case, is_corner)| Trial::new(case, is_corner, plan));
        let mut trials: Vec<Trial> = trials.collect::<Result<_>>()?;
        trials.retain(|trial| {
            let is_seed = matches!(trial.case.test, Test::Seed { .. });
            !trial.is_corner || trial.cost <= BEARABLE || is_seed
        });
        // One random run finds most faults, and scenarios most of the rest.
        trials.sort_by_key(|trial| {
            let rank = match trial.case.test {
                _ if trial.case.design.kind == Kind::Soak => 3,
                Test::Seed { seed, .. } if seed == plan.first_seed => 0,
                Test::Scenario(_) => 1,
                Test::Seed { .. } | Test::Scrambled { .. } => 2,
            };
            let is_block = trial.case.design.kind == Kind::Block;
            (
                trial.is_corner,
                trial.cost > CHEAP,
                !is_block,
                rank,
                trial.cost,
            )
        });
        Ok(Self { trials })
    }

    pub fn len(&self) -> usize {
        self.trials.len()
    }

    /// The first test of a round that fails with the fault.
    pub fn killer(&self, mutant: &Mutant, round: Round) -> Result<Option<String>> {
        let applies =
            |trial: &&Trial| trial.round == round && trial.modules.contains(&mutant.module);
        for Trial {
            case, most_cycles, ..
        } in self.trials.iter().filter(applies)
        {
            let options = Options {
                edit: Some(mutant.edit()),
                most_cycles: Some(*most_cycles),
                ..Options::default()
            };
            let verdict = case.run(&options)?;
            match verdict.failure {
                None => {}
                // A bench may panic on a value that no healthy design gives.
                Some(failure) if verdict.outcome.is_some() || failure.starts_with(PANICKED) => {
                    return Ok(Some(format!("{} {}", case.design.name, case.name())));
                }
                Some(failure) => {
                    return Err(refusal(case, &format!("could not run a mutant: {failure}")));
                }
            }
        }
        Ok(None)
    }
}

const PANICKED: &str = "the bench panicked";

impl<'a> Trial<'a> {
    fn new(case: Case<'a>, is_corner: bool, plan: Plan) -> Result<Self> {
        let verdict = case.run(&Options::default())?;
        let (None, Some(outcome)) = (&verdict.failure, verdict.outcome) else {
            let failure = verdict.failure.unwrap_or_default();
            return Err(refusal(
                &case,
                &format!("fails without any mutant: {failure}"),
            ));
        };
        let design = Hierarchy::new(outcome.sim.netlist().clone());
        let cost = design.places.len() as u64 * (outcome.sim.cycle() + BUILD_CYCLES);
        let is_first = case.design.kind != Kind::Soak
            && matches!(case.test, Test::Seed { seed, .. } if seed == plan.first_seed);
        Ok(Self {
            case,
            is_corner,
            round: match !is_corner && (is_first || cost <= CHEAP) {
                true => Round::Quick,
                false => Round::Thorough,
            },
            modules: fingerprints(&design.netlist),
            cost,
            most_cycles: OVERRUN * outcome.sim.cycle().max(BUILD_CYCLES),
        })
    }
}

fn top_block(design: &Design) -> Result<String> {
    let netlist = design.netlist(&design.params_at("")?, &design.top_module())?;
    Ok(netlist.top().block.clone())
}

fn fingerprints(netlist: &Netlist) -> HashSet<Fingerprint> {
    netlist.modules.iter().map(Fingerprint::of).collect()
}

fn refusal(case: &Case, reason: &str) -> uncore_harness::Error {
    let (tool, reason) = (case.command(Engine::Jit), reason.to_owned());
    Error::Tool { tool, reason }.into()
}
