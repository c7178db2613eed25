//! The host's software: turns a change of mode or groups into one cycle's writes.

use std::ops::Range;

use uncore_barrier::{Command, Plan, PlanError, Point, TreeShape};
use uncore_harness::Operation;

#[derive(Clone)]
pub enum Change {
    Mode { eureka: bool },
    Group(Range<usize>),
    Ungroup,
}

impl Change {
    pub fn of(operation: &Operation) -> Self {
        match operation.verb {
            "mode" => Self::Mode {
                eureka: operation.index(1) == 1,
            },
            "group" => Self::Group(operation.index(1)..operation.index(1) + operation.index(2)),
            _ => Self::Ungroup,
        }
    }
}

/// What to write in the cycle of a change.
pub struct Writes {
    /// PEs, and the command that each gives the circuit.
    pub commands: Vec<(usize, Command)>,
    /// Ports of bypass points, and their new words.
    pub bypasses: Vec<(usize, u16)>,
    /// A PE that shows when the change has settled.
    pub witness: usize,
}

pub struct Host {
    shape: TreeShape,
    plans: Vec<Plan>,
}

impl Host {
    pub fn new(shape: TreeShape) -> Self {
        let plans = vec![Plan::whole(shape); uncore_barrier::CIRCUITS];
        Self { shape, plans }
    }

    pub fn prepare(&mut self, c: usize, change: &Change) -> Result<Writes, PlanError> {
        let (shape, all) = (self.shape, 0..self.shape.pes());
        let mut leaving = Vec::new();
        let (pes, command, points) = match change {
            Change::Mode { eureka: true } => (all, Command::UseEureka, Vec::new()),
            Change::Mode { eureka: false } => (all, Command::UseBarrier, Vec::new()),
            Change::Group(pes) => {
                let plan = &mut self.plans[c];
                let first = plan.groups() == 0;
                let point = plan.add(pes.clone())?;
                if first {
                    leaving.extend(
                        all.filter(|&pe| plan.masks(pe))
                            .map(|pe| (pe, Command::Leave)),
                    );
                }
                (pes.clone(), Command::Join, vec![point])
            }
            Change::Ungroup => {
                let old = std::mem::replace(&mut self.plans[c], Plan::whole(shape));
                (
                    all,
                    Command::Join,
                    shape
                        .points()
                        .filter(|&point| old.bypasses(point))
                        .collect(),
                )
            }
        };
        Ok(Writes {
            witness: pes.start,
            commands: pes.map(|pe| (pe, command)).chain(leaving).collect(),
            bypasses: points
                .into_iter()
                .map(|point| (shape.port(point), self.word(point)))
                .collect(),
        })
    }

    fn word(&self, point: Point) -> u16 {
        let bits = self
            .plans
            .iter()
            .map(|plan| u16::from(plan.bypasses(point)));
        bits.rev().fold(0, |word, bit| word << 1 | bit)
    }
}
