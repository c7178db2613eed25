//! Turns groups of PEs into the bypass and mask settings of one circuit.

use crate::{Point, TreeShape};

/// The groups that share one circuit, numbered from 0 in the order of adding.
#[derive(Clone, Debug)]
pub struct Plan {
    shape: TreeShape,
    /// The point of each group.
    points: Vec<Point>,
    group_of_pe: Vec<Option<usize>>,
    group_at_port: Vec<Option<usize>>,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum PlanError {
    #[error("group {0} has no PE")]
    Empty(usize),
    #[error("group {group} names PE {pe}, but the PEs are 0 to {last}")]
    Absent {
        group: usize,
        pe: usize,
        last: usize,
    },
    #[error("groups {earlier} and {later} cannot share a circuit: {why}")]
    Conflict {
        earlier: usize,
        later: usize,
        why: Conflict,
    },
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Conflict {
    #[error("both have PE {0}")]
    Overlap(usize),
    #[error("both need {0}")]
    SamePoint(Point),
    #[error("PE {pe} of one is under {point}, which the other needs")]
    CutOff { pe: usize, point: Point },
}

impl Plan {
    /// Plans all of `groups`, or says which two cannot share a circuit.
    /// With no group, the plan is the state after reset: one barrier over all PEs.
    pub fn new<G: IntoIterator<Item = usize>>(
        shape: TreeShape,
        groups: impl IntoIterator<Item = G>,
    ) -> Result<Self, PlanError> {
        let mut plan = Self::whole(shape);
        for group in groups {
            plan.add(group)?;
        }
        Ok(plan)
    }

    /// The state after reset: one barrier over all PEs, until a group is added.
    pub fn whole(shape: TreeShape) -> Self {
        Self {
            shape,
            points: Vec::new(),
            group_of_pe: vec![None; shape.pes()],
            group_at_port: vec![None; shape.points().count()],
        }
    }

    /// Adds a group of any PEs, and returns the point to bypass for it: the lowest above them
    /// all. An error leaves the plan as it was.
    pub fn add(&mut self, pes: impl IntoIterator<Item = usize>) -> Result<Point, PlanError> {
        let (group, last) = (self.groups(), self.shape.pes() - 1);
        let present = |pe| {
            (pe <= last)
                .then_some(pe)
                .ok_or(PlanError::Absent { group, pe, last })
        };
        let pes: Vec<usize> = pes.into_iter().map(present).collect::<Result<_, _>>()?;
        let (Some(&lowest), Some(&highest)) = (pes.iter().min(), pes.iter().max()) else {
            return Err(PlanError::Empty(group));
        };
        let point = self.shape.lowest_point(lowest, highest);
        if let Some((earlier, why)) = self.conflict(&pes, point) {
            return Err(PlanError::Conflict {
                earlier,
                later: group,
                why,
            });
        }
        pes.iter()
            .for_each(|&pe| self.group_of_pe[pe] = Some(group));
        self.group_at_port[self.shape.port(point)] = Some(group);
        self.points.push(point);
        Ok(point)
    }

    pub fn groups(&self) -> usize {
        self.points.len()
    }

    /// Whether `pe` takes no part in the circuit.
    pub fn masks(&self, pe: usize) -> bool {
        self.groups() > 0 && self.group_of_pe[pe].is_none()
    }

    pub fn bypasses(&self, point: Point) -> bool {
        self.group_at(point).is_some()
    }

    fn group_at(&self, point: Point) -> Option<usize> {
        self.group_at_port[self.shape.port(point)]
    }

    /// An earlier group that cannot share the circuit with `pes` at `point`, and why.
    fn conflict(&self, pes: &[usize], point: Point) -> Option<(usize, Conflict)> {
        let overlap = |&pe: &usize| Some((self.group_of_pe[pe]?, Conflict::Overlap(pe)));
        let ours_cut_off = |&pe: &usize| {
            let mut lower = (1..point.level).map(|level| self.shape.point_above(pe, level));
            lower.find_map(|point| Some((self.group_at(point)?, Conflict::CutOff { pe, point })))
        };
        let theirs_cut_off = |pe: usize| {
            let higher = self.group_of_pe[pe].filter(|&g| self.points[g].level > point.level)?;
            Some((higher, Conflict::CutOff { pe, point }))
        };
        (pes.iter().find_map(overlap))
            .or_else(|| Some((self.group_at(point)?, Conflict::SamePoint(point))))
            .or_else(|| pes.iter().find_map(ours_cut_off))
            .or_else(|| self.shape.pes_under(point).find_map(theirs_cut_off))
    }
}
