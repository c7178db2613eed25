use std::fmt;

use crate::bench::Mismatch;

/// How and when a run went wrong.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Failure {
    pub cycle: u64,
    pub cause: Cause,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Cause {
    /// `property` is its kind and its name.
    Property {
        instance: String,
        property: String,
    },
    /// A scenario line did not get the result that it expects.
    Expectation(Mismatch),
    /// A model or a monitor disagrees with the design.
    Model(Mismatch),
    Stall {
        cycles: u64,
        waiting: String,
    },
    /// The run outlasted `Options::most_cycles`.
    Overrun(u64),
    NothingChecked,
    Interrupted,
}

impl From<Mismatch> for Cause {
    fn from(mismatch: Mismatch) -> Self {
        Self::Model(mismatch)
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "cycle {}: {}", self.cycle, self.cause)
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Cause::Property { instance, property } => {
                write!(formatter, "{instance}: {property} does not hold")
            }
            Cause::Expectation(mismatch) | Cause::Model(mismatch) => write!(
                formatter,
                "{}: expected {}, got {}",
                mismatch.what, mismatch.expected, mismatch.actual
            ),
            Cause::Stall { cycles, waiting } => {
                write!(formatter, "no progress for {cycles} cycles: {waiting}")
            }
            Cause::Overrun(cycles) => {
                write!(formatter, "the run does not end within {cycles} cycles")
            }
            Cause::NothingChecked => {
                write!(formatter, "no operation was checked; run more cycles")
            }
            Cause::Interrupted => write!(formatter, "interrupted"),
        }
    }
}
