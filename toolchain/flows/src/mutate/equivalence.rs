//! Proves with ABC that a mutant has the original's outputs on every legal input sequence: one
//! that begins with a reset and keeps the original's properties. State starts as zeros, as it
//! does in simulation.

use std::collections::HashMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use uncore_toolchain::netlist::ModuleId;
use uncore_toolchain::{Netlist, Result, file};

use super::miter::{Miter, Question};
use super::{Fingerprint, Mutant};
use crate::abc::{self, ABC};
use crate::folder::{self, Folder};

/// Most harmless faults die out within this many registers.
const LOCAL_QUESTIONS: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Equivalence {
    Proved,
    /// Some legal input sequence shows the fault at an output.
    Refuted,
    Undecided,
}

/// Fails if a tool that the proofs need is missing.
pub fn require_tools() -> Result<()> {
    folder::require(&[ABC])
}

/// The proofs about one mutant. What one has shown, no later one tries again.
pub struct Prover<'a> {
    mutant: &'a Mutant,
    limit: Duration,
    /// By the module, with all below it, at whose ports the fault was looked for.
    results: HashMap<Fingerprint, Equivalence>,
    /// By the model. A larger module often gives the same local one.
    answers: HashMap<Vec<u8>, Equivalence>,
}

/// A module with all below it.
#[derive(Clone, Copy)]
struct Tree {
    fingerprint: Fingerprint,
    /// Bits of logic.
    size: usize,
}

fn trees(design: &Netlist) -> Vec<Tree> {
    let mut trees: Vec<Tree> = Vec::new();
    for module in &design.modules {
        let logic = module.exprs.ids().map(|id| module.exprs.width(id));
        let children = module.instances.iter().map(|child| trees[child.module]);
        let sizes = logic.chain(children.clone().map(|child| child.size));
        trees.push(Tree {
            fingerprint: Fingerprint::of(module).above(children.map(|child| child.fingerprint)),
            size: sizes.fold(0, usize::saturating_add),
        });
    }
    trees
}

impl Mutant {
    /// Each attempt of the prover gets at most `limit`.
    pub fn prover(&self, limit: Duration) -> Prover<'_> {
        Prover {
            mutant: self,
            limit,
            results: HashMap::new(),
            answers: HashMap::new(),
        }
    }
}

impl Prover<'_> {
    /// Whether the fault is invisible at the ports of its own module. This is quick, and often
    /// enough.
    pub fn in_module(&mut self, designs: &[Netlist]) -> Result<bool> {
        for design in designs {
            for (id, tree) in trees(design).into_iter().enumerate() {
                if self.mutant.is_in(&design.modules[id])
                    && self.attempt(design, id, tree)? != Equivalence::Proved
                {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }

    /// Whether the fault is invisible at the ports of all `designs`. The smallest goes first,
    /// since a larger one that holds it inherits its proof.
    pub fn in_designs(&mut self, designs: &[Netlist]) -> Result<Equivalence> {
        let mut designs: Vec<_> = designs
            .iter()
            .map(|design| (design, trees(design)))
            .collect();
        designs.sort_by_key(|(design, trees)| trees[design.top_id()].size);
        for (design, trees) in designs {
            let result = self.in_design(design, &trees)?;
            if result != Equivalence::Proved {
                return Ok(result);
            }
        }
        Ok(Equivalence::Proved)
    }

    /// Tries ever larger modules around the fault, until one hides it.
    fn in_design(&mut self, design: &Netlist, trees: &[Tree]) -> Result<Equivalence> {
        // For each module at whose ports it may show, the size of the last that was tried.
        let mut shows: Vec<Option<usize>> = Vec::new();
        let mut result = Equivalence::Proved;
        for (id, (module, &tree)) in design.modules.iter().zip(trees).enumerate() {
            let below = module
                .instances
                .iter()
                .filter_map(|child| shows[child.module]);
            let mut tried = below.chain(self.mutant.is_in(module).then_some(0)).min();
            let is_known = self.results.contains_key(&tree.fingerprint);
            if tried.is_some_and(|size| is_known || id == design.top_id() || tree.size / 3 >= size)
            {
                result = self.attempt(design, id, tree)?;
                tried = (result != Equivalence::Proved).then_some(tree.size);
            }
            shows.push(tried);
        }
        Ok(shows[design.top_id()].map_or(Equivalence::Proved, |_| result))
    }

    fn attempt(&mut self, design: &Netlist, id: ModuleId, tree: Tree) -> Result<Equivalence> {
        if !self.results.contains_key(&tree.fingerprint) {
            let result = self.compare(design.below(id))?;
            self.results.insert(tree.fingerprint, result);
        }
        Ok(self.results[&tree.fingerprint])
    }

    fn compare(&mut self, healthy: Netlist) -> Result<Equivalence> {
        let mut faulty = healthy.clone();
        self.mutant.apply(&mut faulty);
        let miter = Miter::new(healthy, faulty);
        let (mut local, is_exact) = (miter.clone(), miter.is_exact);
        for _ in 0..LOCAL_QUESTIONS {
            match self.answer(local.local_question(), abc::AS_IT_IS)? {
                Equivalence::Proved => return Ok(Equivalence::Proved),
                Equivalence::Refuted => {}
                Equivalence::Undecided => break,
            }
        }
        Ok(match self.answer(miter.whole_question(), abc::SIMPLIFY)? {
            Equivalence::Refuted if !is_exact => Equivalence::Undecided,
            answer => answer,
        })
    }

    fn answer(&mut self, question: Question, first_step: &str) -> Result<Equivalence> {
        let model = match question {
            Question::Settled => return Ok(Equivalence::Proved),
            Question::Open(model) => model,
            Question::TooLarge => return Ok(Equivalence::Undecided),
        };
        if let Some(&answer) = self.answers.get(&model) {
            return Ok(answer);
        }
        let folder = Folder::empty()?;
        file::replace(&folder.path("miter.aig"), &model)?;
        let engine = format!("{first_step} pdr -a");
        let answers = abc::run(&folder, "miter.aig", &[], &engine, self.limit)?;
        let answer = match (answers.proves(0), answers.raised.is_empty()) {
            (true, _) => Equivalence::Proved,
            (false, false) => Equivalence::Refuted,
            (false, true) => Equivalence::Undecided,
        };
        self.answers.insert(model, answer);
        Ok(answer)
    }
}
