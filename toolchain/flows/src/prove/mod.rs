//! Proves a design's assertions and reaches its covers, with SymbiYosys and ABC.
//!
//! Reset is high in cycle 0 and free afterwards. Registers without a reset, and memories,
//! start with any value.

mod assertions;
mod covers;
mod model;

use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use uncore_toolchain::netlist::{Hierarchy, PropertyKind};
use uncore_toolchain::{Coverage, Netlist, Result};

use crate::folder::{self, Folder};
use model::{Goal, LEAVES_RESET, Model};

#[derive(Clone, Debug)]
pub struct Settings {
    /// The time for each run of an engine.
    pub limit: Duration,
    /// The least depth of a bounded proof. Twice the deepest cover counts if that is more.
    pub depth: u32,
    /// Where the wave of a counter-example goes.
    pub trace: PathBuf,
    /// What legal simulations of this netlist have hit. These covers need no search, unless the
    /// proof is bounded and so must know their depth.
    pub simulated: Coverage,
}

impl Settings {
    /// A part of the limit, in the whole seconds that ABC takes.
    fn share(&self, parts: u64) -> Duration {
        Duration::from_secs(self.limit.as_secs().div_ceil(parts))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "status", rename_all = "lowercase")]
pub enum Status {
    Proved,
    /// The assertion holds up to and including this cycle.
    Bounded {
        depth: u32,
    },
    Failed {
        cycle: u32,
    },
    Reached {
        cycle: u32,
    },
    /// A simulation has reached the cover, in some instance of its block.
    Simulated,
    Unreachable,
    /// Time ran out, or another result made this one needless.
    Undecided,
}

impl Status {
    pub fn is_reached(self) -> bool {
        matches!(self, Self::Reached { .. } | Self::Simulated)
    }
}

/// One property of one instance.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Finding {
    pub instance: String,
    pub block: String,
    pub name: String,
    #[serde(flatten)]
    pub status: Status,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Proof {
    pub assertions: Vec<Finding>,
    pub covers: Vec<Finding>,
    /// What the proof takes for granted, as `INSTANCE.NAME`.
    pub assumptions: Vec<String>,
    /// The least depth at which a bounded proof passes.
    pub needed_depth: u32,
    /// The wave of the counter-example.
    pub trace: Option<PathBuf>,
}

impl Proof {
    /// Why this is no pass. A cover must be reached in at least one instance of its block.
    pub fn failure(&self) -> Option<String> {
        let with =
            |wanted: fn(Status) -> bool| self.assertions.iter().filter(move |it| wanted(it.status));
        let failed = with(|status| matches!(status, Status::Failed { .. })).next();
        if let Some((failed, trace)) = failed.zip(self.trace.as_ref()) {
            return Some(format!("{failed}; see {}", trace.display()));
        }
        if self.assertions.is_empty() {
            return Some("the design has no assertion, so there is nothing to prove".to_owned());
        }
        let missed = self
            .covers
            .iter()
            .filter(|cover| !reached_somewhere(&self.covers, cover));
        let open = missed.chain(with(|status| status == Status::Undecided));
        let mut open: Vec<String> = open.map(Finding::to_string).collect();
        let needed = self.needed_depth;
        if let Some(depth) = self.bound().filter(|&depth| depth < needed) {
            open.push(format!(
                "time ran out at cycle {depth} of the {needed} that a bounded proof needs"
            ));
        }
        (!open.is_empty()).then(|| open.join("\n"))
    }

    /// Joins the proof of another part of the same design.
    pub fn add(&mut self, part: Self) {
        // The depth that counts is that of a part which fell short, or else of the shallowest.
        let rank = |proof: &Self| {
            let depth = proof.bound().unwrap_or(u32::MAX);
            (depth >= proof.needed_depth, depth)
        };
        if rank(&part) < rank(self) {
            self.needed_depth = part.needed_depth;
        }
        self.assertions.extend(part.assertions);
        self.covers.extend(part.covers);
        self.assumptions.extend(part.assumptions);
        self.trace = self.trace.take().or(part.trace);
    }

    fn accept(&mut self, simulated: &Coverage) {
        for cover in &mut self.covers {
            let hits = simulated
                .covers
                .get(&format!("{}.{}", cover.block, cover.name));
            if hits.is_some_and(|&hits| hits > 0) {
                cover.status = Status::Simulated;
            }
        }
    }

    /// The depth of the proof, unless every assertion that holds does so for ever.
    pub fn bound(&self) -> Option<u32> {
        let depths = self.assertions.iter().filter_map(|it| match it.status {
            Status::Bounded { depth } => Some(depth),
            _ => None,
        });
        depths.min()
    }

    /// The cycle in which the deepest cover is reached.
    fn deepest_cover(&self) -> u32 {
        let cycles = self.covers.iter().map(|cover| match cover.status {
            Status::Reached { cycle } => cycle,
            _ => 0,
        });
        cycles.max().unwrap_or(0)
    }
}

/// Proves what converges within the limit, and the rest to a depth.
pub fn prove(netlist: &Netlist, settings: &Settings) -> Result<Proof> {
    folder::require(&model::TOOLS)?;
    let design = Hierarchy::new(netlist.clone());
    let assumptions = properties(&design, PropertyKind::Assume).into_iter();
    let mut proof = Proof {
        assertions: properties(&design, PropertyKind::Assert),
        covers: properties(&design, PropertyKind::Cover),
        assumptions: assumptions
            .map(|it| format!("{}.{}", it.instance, it.name))
            .collect(),
        needed_depth: settings.depth,
        trace: None,
    };
    proof
        .covers
        .push(Finding::undecided(&design, 0, LEAVES_RESET));
    if proof.assertions.is_empty() {
        return Ok(proof);
    }

    let folder = Folder::with_export(netlist)?;
    let model = |goal, count| Model::new(&folder, netlist, goal, count);
    let together = model(Goal::Together, proof.assertions.len())?;
    proof.prove_together(&together, settings)?;
    if proof.is_open() {
        proof.prove_by_induction(
            &model(Goal::Step, proof.assertions.len())?,
            &together,
            settings,
        )?;
    }
    if proof.trace.is_none() {
        if !proof.is_open() {
            proof.accept(&settings.simulated);
        }
        let covers = model(Goal::Covers, proof.covers.len())?;
        covers::reach(&covers, &mut proof.covers, settings)?;
        proof.needed_depth = settings.depth.max(2 * proof.deepest_cover());
    }
    if proof.is_open() {
        proof.check_to_a_depth(&together, proof.needed_depth, settings)?;
    }
    if proof.is_open() {
        proof.prove_apart(&model(Goal::Apart, proof.assertions.len())?, settings)?;
    }
    Ok(proof)
}

fn properties(design: &Hierarchy, kind: PropertyKind) -> Vec<Finding> {
    let of_place = |place| {
        let all = design.module(place).properties.iter();
        all.filter(move |property| property.kind == kind)
            .map(move |property| Finding::undecided(design, place, &property.name))
    };
    (0..design.places.len()).flat_map(of_place).collect()
}

fn reached_somewhere(covers: &[Finding], cover: &Finding) -> bool {
    let mut twins = covers
        .iter()
        .filter(|it| it.block == cover.block && it.name == cover.name);
    twins.any(|twin| twin.status.is_reached())
}

impl Finding {
    fn undecided(design: &Hierarchy, place: usize, name: &str) -> Self {
        Self {
            instance: design.path(place),
            block: design.module(place).block.clone(),
            name: name.to_owned(),
            status: Status::Undecided,
        }
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}: `{}` ", self.instance, self.name)?;
        match self.status {
            Status::Proved => write!(out, "is proved"),
            Status::Bounded { depth } => write!(out, "holds to cycle {depth}"),
            Status::Failed { cycle } => write!(out, "fails in cycle {cycle}"),
            Status::Reached { cycle } => write!(out, "is reached in cycle {cycle}"),
            Status::Simulated => write!(out, "is reached in simulation"),
            Status::Unreachable => write!(out, "cannot be reached"),
            Status::Undecided => write!(out, "is undecided"),
        }
    }
}
