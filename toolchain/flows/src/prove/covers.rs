//! Finds a way to each cover. ABC searches for them all at once, where SymbiYosys's own cover
//! mode would give them to an SMT solver.

use std::time::Duration;

use uncore_toolchain::Result;

use super::model::Model;
use super::{Finding, Status, reached_somewhere};
use crate::abc::{self, ABC, Answers};
use crate::folder::{Folder, PATIENCE};

/// The seconds without a new cover after which bounded search gives way to PDR.
const GAP: u64 = 3;

/// The lines of an AIGER witness that are not cycles.
const WITNESS_FRAMING: usize = 4;

/// Bounded search finds shortest ways, and shallow ones quickly. PDR then takes the covers that
/// no instance has reached: it goes deeper, and can show that there is no way.
pub(super) fn reach(
    folder: &Folder,
    model: &Model,
    covers: &mut [Finding],
    limit: Duration,
) -> Result<()> {
    let graph = model.build()?;
    let outputs = model.outputs(covers)?;
    for (place, cover) in covers.iter_mut().enumerate() {
        if !outputs.contains(&place) {
            cover.status = Status::Unreachable;
        }
    }
    let search = |engine: &str, covers: &[Finding]| -> Result<Answers> {
        let is_settled = |&output: &usize| reached_somewhere(covers, &covers[outputs[output]]);
        let settled: Vec<usize> = (0..outputs.len()).filter(is_settled).collect();
        if settled.len() == outputs.len() {
            return Ok(Answers::default());
        }
        let script = format!(
            "read_aiger {graph}; fold; strash; {} {engine} -a -T {}",
            abc::prepare(settled.iter().copied()),
            limit.as_secs()
        );
        let log = folder
            .run(ABC, &["-c", &script], PATIENCE + limit)?
            .success()?;
        let mut answers = Answers::parse(&log)?;
        if answers.all_proved {
            answers.proved = (0..outputs.len()).collect();
        }
        answers.proved.retain(|output| !settled.contains(output));
        Ok(answers)
    };

    for (output, cycle) in search(&format!("bmc3 -F 256 -G {GAP}"), covers)?.raised {
        covers[outputs[output]].status = Status::Reached { cycle };
    }
    let answers = search("pdr -X witness", covers)?;
    for output in answers.proved {
        covers[outputs[output]].status = Status::Unreachable;
    }
    // The frame that PDR names is where it stood, and not the length of what it found.
    for output in answers.raised.into_keys() {
        let lines = folder
            .read(ABC, &format!("witness{output}.aiw"))?
            .lines()
            .count();
        let cycle = lines.saturating_sub(WITNESS_FRAMING + 1) as u32;
        covers[outputs[output]].status = Status::Reached { cycle };
    }
    Ok(())
}
