//! Finds a way to each cover. ABC searches for them all at once, where SymbiYosys's own cover
//! mode would give them to an SMT solver.

use std::time::Duration;

use uncore_toolchain::Result;

use super::model::Model;
use super::{Finding, Status, reached_somewhere};
use crate::abc;
use crate::folder::Folder;

/// Bounded search, which gives way to PDR after 256 cycles, or 3 seconds without a new cover.
const SHORTEST: &str = "bmc3 -a -F 256 -G 3";
const DEEP: &str = "pdr -a -X witness";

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
    for engine in [SHORTEST, DEEP] {
        let (settled, open): (Vec<usize>, Vec<usize>) = (0..outputs.len())
            .partition(|&output| reached_somewhere(covers, &covers[outputs[output]]));
        if open.is_empty() {
            break;
        }
        let answers = abc::run(folder, &graph, &settled, engine, limit)?;
        for output in open {
            covers[outputs[output]].status = match answers.raised.get(&output) {
                Some(&cycle) if engine == SHORTEST => Status::Reached { cycle },
                // The frame that PDR names is where it stood, not the length of what it found.
                Some(_) => {
                    let witness = folder.read(abc::ABC, &format!("witness{output}.aiw"))?;
                    let cycle = witness.lines().count().saturating_sub(WITNESS_FRAMING + 1) as u32;
                    Status::Reached { cycle }
                }
                None if answers.proves(output) => Status::Unreachable,
                None => Status::Undecided,
            };
        }
    }
    Ok(())
}
