//! What ABC's engines say about the outputs of a model. Each output is a bad state.

use std::collections::BTreeMap;

use uncore_toolchain::Result;

use crate::folder::unexpected;

pub const ABC: &str = "yosys-abc";

/// The result of one `pdr` or `bmc3`.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Answers {
    /// The outputs that can rise, with the frame that the engine names.
    pub raised: BTreeMap<usize, u32>,
    /// The outputs that never rise.
    pub proved: Vec<usize>,
    pub all_proved: bool,
    /// How many frames are free of any bad state.
    pub clean_frames: u32,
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

    /// Whether this is an engine's last line.
    fn add(&mut self, words: &[&str]) -> Option<bool> {
        let frame = |word: &str| word.trim_end_matches('.').parse().ok();
        match *words {
            ["Output", output, "was", "asserted", "in", "frame", at, ..] => {
                self.raised.insert(output.parse().ok()?, frame(at)?);
                return Some(false);
            }
            ["Proved", "output", output, ..] => {
                self.proved.push(output.parse().ok()?);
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
                self.all_proved = true
            }
            ["No", "output", "asserted", "in", frames, "frames.", ..] => {
                // Running out of time in the first frame gives -1.
                self.clean_frames = frames.parse::<i32>().ok()?.max(0).unsigned_abs();
            }
            ["Property", "UNDECIDED.", ..] | ["Properties:", ..] => {}
            ["Some", "outputs", "are", "SAT", ..] | ["All", _, "outputs", "are", "found", ..] => {}
            _ => return Some(false),
        }
        Some(true)
    }
}

/// The commands that put these outputs out of play, and then merge equivalent flip-flops.
pub fn prepare(settled: impl Iterator<Item = usize>) -> String {
    let dropped: String = settled
        .map(|output| format!("zeropo -N {output}; "))
        .collect();
    dropped + "scleanup; scorr; dc2;"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_search_that_ran_out_of_time_claims_only_the_frames_that_it_finished() {
        let log = "No output asserted in 114 frames. Resource limit reached (timeout 1 sec).";
        let answers = Answers::parse(log).unwrap();
        assert_eq!((answers.clean_frames, answers.all_proved), (114, false));
    }

    #[test]
    fn a_counter_example_gives_its_output_and_frame() {
        let log = "Proved output 1 in frame 0 (trivial).\n\
                   Output 2 of miter \"model/design_aiger\" was asserted in frame 11.  Time = 0.01 sec";
        let answers = Answers::parse(log).unwrap();
        assert_eq!(
            (answers.raised, answers.proved),
            ([(2, 11)].into(), vec![1])
        );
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
