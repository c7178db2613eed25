//! The geometry of the trees.

use std::fmt;
use std::ops::Range;

/// How many PEs a tree joins, and how many inputs its gates have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TreeShape {
    pes: usize,
    radix: usize,
}

/// A bypass point: number `index` of its `level`. The PEs are at level 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Point {
    pub level: usize,
    pub index: usize,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum ShapeError {
    #[error("a barrier tree has 1 to {most} leaves, not {0}", most = TreeShape::MOST_PES)]
    Pes(usize),
    #[error("`radix` must be 2, 4 or 8, not {0}")]
    Radix(usize),
}

impl TreeShape {
    /// Room for the largest machine's 2,048 PEs and for its spares.
    pub const MOST_PES: usize = 4096;

    pub fn new(pes: usize, radix: usize) -> Result<Self, ShapeError> {
        if !(1..=Self::MOST_PES).contains(&pes) {
            return Err(ShapeError::Pes(pes));
        }
        if ![2, 4, 8].contains(&radix) {
            return Err(ShapeError::Radix(radix));
        }
        Ok(Self { pes, radix })
    }

    pub fn pes(self) -> usize {
        self.pes
    }

    pub fn radix(self) -> usize {
        self.radix
    }

    /// The level of the top point, at least 1.
    pub fn levels(self) -> usize {
        self.lowest_point(0, self.pes - 1).level
    }

    /// How long a circuit settles: until a PE's new signal has been to the top and back.
    pub fn settle_cycles(self) -> usize {
        2 * self.levels() + 2
    }

    /// The tree whose leaves are this one's lowest points, unless there is only one of those.
    pub(crate) fn above(self) -> Option<Self> {
        let pes = self.width(1);
        (pes > 1).then_some(Self { pes, ..self })
    }

    /// Every point, in the order of the ports: level by level, from the leaves up.
    pub fn points(self) -> impl Iterator<Item = Point> {
        (1..=self.levels())
            .flat_map(move |level| (0..self.width(level)).map(move |index| Point { level, index }))
    }

    /// The place of `point` in [`Self::points`].
    pub fn port(self, point: Point) -> usize {
        (1..point.level)
            .map(|level| self.width(level))
            .sum::<usize>()
            + point.index
    }

    /// The point at `level` on the way up from `pe`.
    pub fn point_above(self, pe: usize, level: usize) -> Point {
        let index = pe / self.span(level);
        Point { level, index }
    }

    /// The lowest point above both PEs, and so above all between them.
    pub fn lowest_point(self, one: usize, other: usize) -> Point {
        let mut level = 1;
        while self.point_above(one, level) != self.point_above(other, level) {
            level += 1;
        }
        self.point_above(one, level)
    }

    pub fn pes_under(self, point: Point) -> Range<usize> {
        let span = self.span(point.level);
        point.index * span..self.pes.min((point.index + 1) * span)
    }

    /// The PEs under a point of `level` in a full tree.
    pub(crate) fn span(self, level: usize) -> usize {
        self.radix.pow(level as u32)
    }

    fn width(self, level: usize) -> usize {
        self.pes.div_ceil(self.span(level))
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "bypass point {} of level {}", self.index, self.level)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_height_is_that_of_a_full_tree_and_at_least_one() {
        let cases = [
            (1, 2, 1),
            (2, 2, 1),
            (7, 2, 3),
            (8, 8, 1),
            (9, 8, 2),
            (100, 2, 7),
        ];
        for (pes, radix, levels) in cases.into_iter().chain([(2048, 2, 11), (2048, 4, 6)]) {
            assert_eq!(
                TreeShape::new(pes, radix).unwrap().levels(),
                levels,
                "{pes} PEs"
            );
        }
    }

    #[test]
    fn ports_list_the_points_level_by_level() {
        let shape = TreeShape::new(5, 2).unwrap();
        let under: Vec<_> = shape.points().map(|point| shape.pes_under(point)).collect();
        assert_eq!(under, [0..2, 2..4, 4..5, 0..4, 4..5, 0..5]);
        assert!(shape.points().map(|point| shape.port(point)).eq(0..6));
    }

    #[test]
    fn an_impossible_shape_is_refused_with_its_value() {
        assert_eq!(TreeShape::new(0, 2), Err(ShapeError::Pes(0)));
        assert_eq!(TreeShape::new(4097, 2), Err(ShapeError::Pes(4097)));
        assert_eq!(TreeShape::new(8, 3), Err(ShapeError::Radix(3)));
    }
}
