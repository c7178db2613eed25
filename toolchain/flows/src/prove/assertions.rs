//! The attempts on the assertions: PDR on all at once, induction, bounded search, and PDR on
//! each alone.

use uncore_toolchain::{Result, file};

use super::model::{Goal, Model};
use super::{Proof, Settings, Status};
use crate::abc::{self, Answers, SIMPLIFY};

/// Merges the flip-flops that are equal as long as the constraints hold. Since those include
/// the assertions' own past, this removes the unused range of counters, on which PDR founders.
/// It starts again from the file, because SymbiYosys has already folded the constraints away.
const UNDER_CONSTRAINTS: &str = "read_aiger model/design_aiger.aig; scorr -c; fold; strash;";

/// SymbiYosys turns on `-l`, under which PDR ignores its time limit; this turns it off.
const PDR: &str = "pdr -l";
/// Each step is slower, but its lemmas are stronger. Invariants over a memory's contents need them.
const THOROUGH_PDR: &str = "pdr -l -n -c -t";

/// The numbers of cycles over which induction is tried, in turn.
const SPANS: [u32; 13] = [1, 2, 4, 8, 16, 24, 32, 40, 48, 56, 64, 96, 128];

impl Proof {
    /// Whether no assertion has failed, and yet not all are proved.
    pub(super) fn is_open(&self) -> bool {
        self.trace.is_none() && self.assertions.iter().any(|it| it.status != Status::Proved)
    }

    pub(super) fn prove_together(&mut self, model: &Model, settings: &Settings) -> Result<()> {
        for pdr in [PDR, THOROUGH_PDR] {
            let engine = format!("{UNDER_CONSTRAINTS} {SIMPLIFY} {pdr}");
            let answers = model.check("mode prove", &engine, settings.share(4))?;
            self.record(model, &answers, settings)?;
            if !self.is_open() {
                break;
            }
        }
        Ok(())
    }

    /// If the assertions, having held for some span of cycles from any state, hold in the next
    /// cycle too, then they need only hold for that span after reset.
    pub(super) fn prove_by_induction(
        &mut self,
        step: &Model,
        base: &Model,
        settings: &Settings,
    ) -> Result<()> {
        let graph = step.build()?;
        for span in SPANS {
            let engine = format!("{SIMPLIFY} bmc3 -g -v -S {span} -F {}", span + 1);
            let answers = abc::run(step.folder, &graph, &[], &engine, settings.limit)?;
            if !answers.raised.is_empty() {
                continue;
            }
            if answers.finished_frame == Some(span) {
                self.check_to_a_depth(base, span, settings)?;
                if self.trace.is_none() && self.bound() >= Some(span) {
                    self.assertions
                        .iter_mut()
                        .for_each(|it| it.status = Status::Proved);
                }
            }
            break;
        }
        Ok(())
    }

    pub(super) fn check_to_a_depth(
        &mut self,
        model: &Model,
        depth: u32,
        settings: &Settings,
    ) -> Result<()> {
        let options = format!("mode bmc\ndepth {}", depth + 1);
        let engine = format!("{SIMPLIFY} bmc3 -g");
        let answers = model.check(&options, &engine, settings.limit)?;
        for assertion in &mut self.assertions {
            if let (Status::Undecided | Status::Bounded { .. }, Some(depth)) =
                (assertion.status, answers.clean_frames.checked_sub(1))
            {
                assertion.status = Status::Bounded { depth };
            }
        }
        self.record(model, &answers, settings)
    }

    /// Gives each assertion a share of the time, so that a hard one does not hold up the rest.
    pub(super) fn prove_apart(&mut self, model: &Model, settings: &Settings) -> Result<()> {
        let share = (settings.limit.as_millis() / (4 * self.assertions.len()) as u128).max(1);
        let engine = format!("{SIMPLIFY} {PDR} --keep-going -H {share}");
        let answers = model.check("mode prove", &engine, settings.limit)?;
        self.record(model, &answers, settings)
    }

    /// Takes in an engine's answers, and keeps the wave of the first counter-example.
    fn record(&mut self, model: &Model, answers: &Answers, settings: &Settings) -> Result<()> {
        let outputs = model.outputs(&self.assertions)?;
        let is_proved = |output| match model.goal {
            Goal::Together => answers.proves_all(outputs.len()),
            _ => answers.proves(output),
        };
        for (place, assertion) in self.assertions.iter_mut().enumerate() {
            match outputs.iter().position(|&known| known == place) {
                Some(output) if answers.raised.contains_key(&output) => {
                    let (cycle, wave) = model.trace(output)?;
                    assertion.status = Status::Failed { cycle };
                    if self.trace.is_none() {
                        file::replace(&settings.trace, wave.as_bytes())?;
                        self.trace = Some(settings.trace.clone());
                    }
                }
                Some(output) if !is_proved(output) => {}
                _ => assertion.status = Status::Proved,
            }
        }
        Ok(())
    }
}
