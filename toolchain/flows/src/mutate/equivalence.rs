//! Proves with ABC that a mutant has the original's outputs on every input sequence, starting,
//! as simulation does, from zeros.

use std::collections::HashMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use uncore_toolchain::netlist::ModuleId;
use uncore_toolchain::{Netlist, Result, verilog};

use super::{Fingerprint, Mutant};
use crate::abc::{self, ABC};
use crate::folder::{self, DESIGN, Folder};
use crate::wrapping::{self, DUT, Reset, WRAPPER};

/// Yosys takes longer to read more bits of logic and memory than this than a proof may take.
const LARGEST: usize = 120_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Equivalence {
    Proved,
    /// Some legal input sequence shows the fault at an output.
    Refuted,
    Undecided,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Inputs {
    Any,
    /// Those that begin with a reset and keep the design's assumptions.
    Legal,
}

/// Fails if a tool that the proofs need is missing.
pub fn require_tools() -> Result<()> {
    folder::require(&["yosys", ABC])
}

/// The proofs about one mutant. What one has shown, no later one tries again.
pub struct Prover<'a> {
    mutant: &'a Mutant,
    limit: Duration,
    /// By the module, with all below it, at whose ports the fault was looked for.
    results: HashMap<(Fingerprint, Inputs), Equivalence>,
}

/// A module with all below it.
#[derive(Clone, Copy)]
struct Tree {
    fingerprint: Fingerprint,
    /// Bits of logic and of memory.
    size: usize,
}

fn trees(design: &Netlist) -> Vec<Tree> {
    let mut trees: Vec<Tree> = Vec::new();
    for module in &design.modules {
        let logic = module.exprs.ids().map(|id| module.exprs.width(id));
        let memories = (module.memories.iter())
            .map(|memory| (4 * module.signals[memory.read_data].width()) << memory.address_bits);
        let children = module.instances.iter().map(|child| trees[child.module]);
        let sizes = logic
            .chain(memories)
            .chain(children.clone().map(|child| child.size));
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
        }
    }
}

impl Prover<'_> {
    /// Whether the fault is invisible at the ports of its own module, whatever the inputs. This
    /// is quick, and often enough.
    pub fn in_module(&mut self, designs: &[Netlist]) -> Result<bool> {
        for design in designs {
            for (id, tree) in trees(design).into_iter().enumerate() {
                if self.mutant.is_in(&design.modules[id])
                    && self.attempt(design, id, tree, Inputs::Any)? != Equivalence::Proved
                {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }

    /// Whether the fault is invisible at the ports of all `designs`. The smallest goes first,
    /// since a larger one that holds it asserts its assumptions, and so inherits its proof.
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

    /// A design that is too large is tried in the largest parts that are not.
    fn in_design(&mut self, design: &Netlist, trees: &[Tree]) -> Result<Equivalence> {
        let mut shows: Vec<bool> = Vec::new();
        for (module, tree) in design.modules.iter().zip(trees) {
            let mut faulty =
                (module.instances.iter().map(|child| child.module)).filter(|&child| shows[child]);
            let mut may_show = self.mutant.is_in(module) || faulty.clone().next().is_some();
            let proved = |inputs| {
                self.results.get(&(tree.fingerprint, inputs)) == Some(&Equivalence::Proved)
            };
            if proved(Inputs::Any) || proved(Inputs::Legal) {
                may_show = false;
            } else if may_show && tree.size > LARGEST {
                let hidden = faulty.try_fold(true, |hidden, child| -> Result<bool> {
                    Ok(hidden
                        && self.attempt(design, child, trees[child], Inputs::Any)?
                            == Equivalence::Proved)
                })?;
                may_show = !hidden || self.mutant.is_in(module);
            }
            shows.push(may_show);
        }
        let top = design.top_id();
        match shows[top] {
            true => self.attempt(design, top, trees[top], Inputs::Legal),
            false => Ok(Equivalence::Proved),
        }
    }

    fn attempt(
        &mut self,
        design: &Netlist,
        id: ModuleId,
        tree: Tree,
        inputs: Inputs,
    ) -> Result<Equivalence> {
        let key = (tree.fingerprint, inputs);
        if tree.size <= LARGEST && !self.results.contains_key(&key) {
            let result = self.mutant.compare(&design.below(id), inputs, self.limit)?;
            self.results.insert(key, result);
        }
        Ok(self
            .results
            .get(&key)
            .copied()
            .unwrap_or(Equivalence::Undecided))
    }
}

impl Mutant {
    fn compare(&self, original: &Netlist, inputs: Inputs, limit: Duration) -> Result<Equivalence> {
        let mut faulty = original.clone();
        self.apply(&mut faulty);
        for module in &mut faulty.modules {
            module.name += "___mutant";
        }
        let top = original.top();
        let [right, wrong] =
            ["out_", "mutant_"].map(|prefix| wrapping::list(prefix, wrapping::outputs(top)));
        let legal = inputs == Inputs::Legal;
        let excused = if legal && top.reset.is_some() {
            "!started"
        } else {
            "0"
        };
        let body = wrapping::instance(top, DUT, "out_")
            + &wrapping::instance(faulty.top(), "mutant", "mutant_")
            + &format!("  always @* assert ({excused} || {{{right}}} == {{{wrong}}});\n");

        let folder = Folder::with_export(original)?;
        folder.write("mutant.v", &verilog::write(&faulty))?;
        folder.write(
            "wrapper.v",
            &wrapping::formal(top, if legal { Reset::AtFirst } else { Reset::Free }, &body),
        )?;
        let assumptions = if legal { "-formal" } else { "" };
        folder.yosys(&format!(
            "read_verilog mutant.v; read_verilog {assumptions} {DESIGN}; chformal -assert -cover -remove; \
             read_verilog -formal wrapper.v; hierarchy -check -top {WRAPPER}; proc -norom -noopt; flatten -noscopeinfo; async2sync; \
             chformal -lower; opt_clean; chformal -early; memory_collect; memory_map; \
             setundef -zero -init -undriven; aigmap; techmap; aigmap; \
             select -assert-count 1 t:$assert; write_aiger -zinit miter.aig"
        ))?;
        let answers = abc::run(&folder, "miter.aig", &[], "pdr -a", limit)?;
        Ok(match (answers.proves(0), answers.raised.is_empty()) {
            (true, _) => Equivalence::Proved,
            (false, false) => Equivalence::Refuted,
            (false, true) => Equivalence::Undecided,
        })
    }
}
