//! Timing against each design's target.

use std::num::NonZeroU32;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use uncore_flows::timing::{Part, Settings, Timing, measure};
use uncore_harness::Result;
use uncore_toolchain::Netlist;

use crate::{Run, Subject};

pub struct Plan {
    pub parts: Vec<Part>,
    pub seeds: NonZeroU32,
    pub paths: usize,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Timings {
    /// The least rate on the ECP5-5G.
    pub target_mhz: u32,
    pub parts: Vec<Timing>,
}

impl Timings {
    pub fn on(&self, part: Part) -> Option<&Timing> {
        self.parts.iter().find(|timing| timing.part == part)
    }

    fn failure(&self) -> Option<String> {
        let (mhz, target) = (self.on(Part::Ecp5)?.median_mhz, self.target_mhz);
        (mhz < f64::from(target))
            .then(|| format!("{mhz:.1} MHz on the ECP5-5G is below the target of {target} MHz"))
    }
}

pub fn run(subject: &Subject, plan: &Plan) -> Result<Run<Timings>> {
    let target_mhz = subject.design.target_mhz;
    let settings = Settings {
        target_mhz,
        seeds: plan.seeds,
        paths: plan.paths,
    };
    let flow = |netlist: &Netlist| {
        let parts = plan
            .parts
            .par_iter()
            .map(|&part| measure(netlist, part, &settings));
        let parts = parts.collect::<uncore_toolchain::Result<_>>()?;
        Ok(Timings { target_mhz, parts })
    };
    subject.run(
        ("timing", &format!("--seeds {}", plan.seeds)),
        flow,
        Timings::failure,
    )
}
