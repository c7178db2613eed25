//! Seeds faults into netlists, and proves of some that no test could find them.
//!
//! [`Population::draw`] gives [`Mutant`]s, whose [`edit`](Mutant::edit) goes into a simulation's
//! options. The tests themselves are the caller's.

mod equivalence;
mod fault;
mod miter;
mod sites;
mod sketch;

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use uncore_toolchain::netlist::Module;
use uncore_toolchain::{Edit, Netlist};

pub use equivalence::{Equivalence, Prover, require_tools};
pub use fault::Kind;
use fault::Site;

/// Tells a module's own logic from any other's, whichever design it is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Fingerprint(u64);

impl Fingerprint {
    pub fn of(module: &Module) -> Self {
        let mut hasher = DefaultHasher::new();
        module.block.hash(&mut hasher);
        for id in module.exprs.ids() {
            (module.exprs.node(id), module.exprs.width(id)).hash(&mut hasher);
        }
        for signal in &module.signals {
            (&signal.source, &signal.ty).hash(&mut hasher);
        }
        sites::roots(module).hash(&mut hasher);
        Self(hasher.finish())
    }

    /// The fingerprint of a module together with its children's.
    fn above(self, children: impl Iterator<Item = Self>) -> Self {
        let mut hasher = DefaultHasher::new();
        (self, Vec::from_iter(children)).hash(&mut hasher);
        Self(hasher.finish())
    }
}

/// One fault, in every instance of one module.
#[derive(Clone, Debug)]
pub struct Mutant {
    pub module: Fingerprint,
    pub kind: Kind,
    pub block: String,
    /// A signal that the faulty logic drives.
    pub signal: String,
    pub change: String,
    site: Site,
    variant: usize,
}

impl Mutant {
    pub fn apply(&self, netlist: &mut Netlist) {
        for module in netlist
            .modules
            .iter_mut()
            .filter(|module| self.is_in(module))
        {
            self.site.apply(module, self.variant);
        }
    }

    pub fn edit(&self) -> Edit {
        let mutant = self.clone();
        Arc::new(move |netlist| mutant.apply(netlist))
    }

    fn is_in(&self, module: &Module) -> bool {
        module.block == self.block && Fingerprint::of(module) == self.module
    }
}

struct Member<'a> {
    module: &'a Module,
    fingerprint: Fingerprint,
    site: Site,
    signal: String,
}

/// The sites of faults in the hardware of some netlists. A module counts once, however many
/// instances it has, and logic that feeds only properties does not count.
pub struct Population<'a> {
    members: Vec<Member<'a>>,
}

impl<'a> Population<'a> {
    pub fn of(netlists: &'a [Netlist]) -> Self {
        let (mut members, mut seen) = (Vec::new(), HashSet::new());
        for netlist in netlists {
            let marks = netlist.synthesized();
            for (id, module) in netlist.modules.iter().enumerate() {
                let fingerprint = Fingerprint::of(module);
                let sites = sites::of(netlist, id, &marks).into_iter();
                let new = sites.filter(|(site, _)| seen.insert((fingerprint, *site)));
                members.extend(new.map(|(site, signal)| Member {
                    module,
                    fingerprint,
                    site,
                    signal,
                }));
            }
        }
        Self { members }
    }

    pub fn sites(&self) -> usize {
        self.members.len()
    }

    /// `count` different mutants, or all if there are fewer. Each draw takes a site uniformly and
    /// then one of its faults, so that wide data paths, whose faults any test finds, weigh no
    /// more than control logic.
    pub fn draw(&self, count: usize, seed: u64) -> Vec<Mutant> {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let unused = |member: &Member| Vec::from_iter(0..member.site.variants(member.module));
        let mut left: Vec<_> = self
            .members
            .iter()
            .map(|member| (member, unused(member)))
            .collect();
        let mut mutants = Vec::new();
        while mutants.len() < count && !left.is_empty() {
            let place = random.random_range(0..left.len());
            let (member, variants) = &mut left[place];
            let variant = variants.swap_remove(random.random_range(0..variants.len()));
            mutants.push(Mutant {
                module: member.fingerprint,
                kind: member.site.kind(),
                block: member.module.block.clone(),
                signal: member.signal.clone(),
                change: member.site.describe(member.module, variant),
                site: member.site,
                variant,
            });
            if variants.is_empty() {
                left.swap_remove(place);
            }
        }
        mutants
    }
}
