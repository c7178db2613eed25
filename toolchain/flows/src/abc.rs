//! Runs ABC's engines, and reads what they say about the outputs of a model. Each output is a bad state.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use uncore_toolchain::Result;

use crate::folder::{Folder, PATIENCE, unexpected};

pub const ABC: &str = "yosys-abc";

/// Merges equivalent flip-flops and gates, before an engine runs. The engines refuse
/// a model with no flip-flop left, so it adds an idle one.
pub const SIMPLIFY: &str = "&get; &scl; &scorr; &put; addflop;";
/// Merging has no limit of time, and takes minutes on some models with thousands of free inputs.
pub const AS_IT_IS: &str = "addflop;";

/// The result of one `pdr` or `bmc3`.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Answers {
    /// The outputs that can rise, with the frame that the engine names.
    pub raised: BTreeMap<usize, u32>,
    /// The outputs that never rise.
    proved: BTreeSet<usize>,
    converged: bool,
    /// How many frames are free of any bad state.
    pub clean_frames: u32,
    /// The last frame that a verbose `bmc3` went through, which is all that it tells with `-S`.
    pub finished_frame: Option<u32>,
    none_left: bool,
}

impl Answers {
    /// Refuses a log that lacks the line with which an engine ends.
    pub fn parse(log: &str) -> Result<Self> {
        let mut answers = Self::default();
        let mut ended = false;
        for line in log.lines() {
            let words: Vec<&str> = line.split_whitespace().collect();
            ended |= answers.add(&words).ok_or_else(|| unexpected(ABC, line))?;
        }
        ended.then_some(answers).ok_or_else(|| unexpected(ABC, log))
    }

    pub fn proves(&self, output: usize) -> bool {
        !self.raised.contains_key(&output) && (self.converged || self.proved.contains(&output))
    }

    pub fn proves_all(&self, outputs: usize) -> bool {
        (0..outputs).all(|output| self.proves(output))
    }

    /// Whether this is an engine's last line.
    fn add(&mut self, words: &[&str]) -> Option<bool> {
        let frame = |word: &str| word.trim_end_matches('.').parse().ok();
        match *words {
            ["Output", output, "was", "asserted", "in", "frame", at, ..] => {
                self.raised.insert(output.parse().ok()?, frame(at)?);
                return Some(false);
            }
            ["Proved", "output", output, ..] => {
                self.proved.insert(output.parse().ok()?);
                return Some(false);
            }
            [
                "Output",
                output,
                "of",
                "miter",
                _,
                "was",
                "asserted",
                "in",
                "frame",
                at,
                ..,
            ] => {
                self.raised.insert(output.parse().ok()?, frame(at)?);
            }
            ["Property", "proved.", ..] | ["Explored", "all", "reachable", "states", ..] => {
                self.converged = true
            }
            ["No", "output", "asserted", "in", frames, "frames.", ..] => {
                // Running out of time in the first frame gives -1.
                self.clean_frames = frames.parse::<i32>().ok()?.max(0).unsigned_abs();
            }
            [at, "+", ":", "Var", ..] => {
                self.finished_frame = Some(frame(at)?);
                return Some(false);
            }
            ["All", "outputs", "solved", "or", "timed", "out", ..] => {
                self.none_left = true;
                return Some(false);
            }
            // Only `pdr -a`, which ends with "Properties:", gives up on single outputs. Plain
            // `pdr` has none left, and yet says this, when all are constant zeros.
            ["Property", "UNDECIDED.", ..] => self.converged = self.none_left,
            ["Properties:", ..] => {}
            // `scorr -c` stops the script where no run keeps the constraints. Nothing is decided.
            ["Ssw_SignalCorrespondence():", "The", "init", "state", ..] => {}
            ["Some", "outputs", "are", "SAT", ..] | ["All", _, "outputs", "are", "found", ..] => {}
            _ => return Some(false),
        }
        Some(true)
    }
}

/// Runs `engine` on an AIGER file, for at most `limit`, without the outputs `ignored`.
pub fn run(
    folder: &Folder,
    graph: &str,
    ignored: &[usize],
    engine: &str,
    limit: Duration,
) -> Result<Answers> {
    let dropped: String = ignored
        .iter()
        .map(|output| format!("zeropo -N {output}; "))
        .collect();
    let seconds = limit.as_secs();
    // A file, since a command line has a limit of length.
    let script = format!("read_aiger {graph}; fold; strash; {dropped}{engine} -T {seconds}");
    folder.write("script.abc", &script.replace("; ", "\n"))?;
    Answers::parse(
        &folder
            .run(ABC, &["-f", "script.abc"], PATIENCE + limit)?
            .success()?,
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_search_that_ran_out_of_time_claims_only_the_frames_that_it_finished() {
        let log = "No output asserted in 114 frames. Resource limit reached (timeout 1 sec).";
        let answers = Answers::parse(log).unwrap();
        assert_eq!((answers.clean_frames, answers.proves_all(1)), (114, false));
    }

    #[test]
    fn a_counter_example_gives_its_output_and_frame() {
        let log = "Proved output 1 in frame 0 (trivial).\n\
                   Output 2 of miter \"model/design_aiger\" was asserted in frame 11.  Time = 0.01 sec";
        let answers = Answers::parse(log).unwrap();
        assert_eq!(
            (answers.raised, answers.proved),
            ([(2, 11)].into(), [1].into())
        );
    }

    #[test]
    fn outputs_that_timed_out_are_not_taken_for_constant_ones() {
        let proves = |end| {
            let log = format!("All outputs solved or timed out in frame 1.\n{end}");
            Answers::parse(&log).unwrap().proves(0)
        };
        assert!(proves("Property UNDECIDED.  Time = 0.01 sec"));
        assert!(!proves(
            "Properties:  All = 1. Proved = 0. Disproved = 0. Undecided = 1."
        ));
    }

    #[test]
    fn a_log_that_is_cut_short_is_an_error() {
        for log in [
            "",
            "Proved output 1 in frame 0 (trivial).",
            "** cmd error: unknown command",
        ] {
            assert!(Answers::parse(log).is_err(), "{log:?}");
        }
    }
}
