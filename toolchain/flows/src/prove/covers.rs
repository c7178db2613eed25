//! Finds a way to each cover. ABC searches for them all at once, where SymbiYosys's own cover
//! mode would give them to an SMT solver.

use uncore_toolchain::Result;

use super::model::Model;
use super::{Finding, Settings, Status, reached_somewhere};
use crate::abc;

const DEEP: &str = "pdr -a -X witness";

/// The lines of an AIGER witness that are not cycles.
const WITNESS_FRAMING: usize = 4;

/// Bounded search finds shortest ways, and shallow ones quickly. PDR then takes the covers that
/// no instance has reached: it goes deeper, and can show that there is no way.
pub(super) fn reach(model: &Model, covers: &mut [Finding], settings: &Settings) -> Result<()> {
    if covers.iter().all(|cover| reached_somewhere(covers, cover)) {
        return Ok(());
    }
    let graph = model.build()?;
    let outputs = model.outputs(covers)?;
    for (place, cover) in covers.iter_mut().enumerate() {
        if !outputs.contains(&place) && cover.status == Status::Undecided {
            cover.status = Status::Unreachable;
        }
    }
    // It gives way after 256 cycles, or a quarter of the time without a new cover. Without
    // `-x`, which stores the ways found, ABC can crash.
    let bounded = format!("bmc3 -g -a -x -F 256 -G {}", settings.share(4).as_secs());
    for engine in [&bounded, DEEP] {
        let (settled, open): (Vec<usize>, Vec<usize>) = (0..outputs.len())
            .partition(|&output| reached_somewhere(covers, &covers[outputs[output]]));
        if open.is_empty() {
            break;
        }
        let script = format!("{} {engine}", abc::SIMPLIFY);
        let answers = abc::run(model.folder, &graph, &settled, &script, settings.limit)?;
        for output in open {
            covers[outputs[output]].status = match answers.raised.get(&output) {
                Some(&cycle) if engine != DEEP => Status::Reached { cycle },
                // The frame that PDR names is where it stood, not the length of what it found.
                Some(_) => {
                    let witness = model
                        .folder
                        .read(abc::ABC, &format!("witness{output}.aiw"))?;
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
