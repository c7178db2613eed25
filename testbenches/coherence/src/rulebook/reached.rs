//! The rows that a search has used.

use std::sync::atomic::{AtomicBool, Ordering};

use super::Rulebook;
use crate::Exploration;
use crate::search::Findings;

pub struct Reached<const N: usize> {
    book: &'static Rulebook<N>,
    rows: Vec<AtomicBool>,
}

impl<const N: usize> Reached<N> {
    pub fn new(book: &'static Rulebook<N>) -> Self {
        let rows = book.rows.iter().map(|_| AtomicBool::new(false)).collect();
        Self { book, rows }
    }

    /// Marks the case's row, and tells whether it has one.
    pub fn reach(&self, case: [u8; N]) -> bool {
        let row = self.book.cases.get(&case);
        row.inspect(|&&row| self.rows[row].store(true, Ordering::Relaxed))
            .is_some()
    }

    pub fn report(&self, findings: Findings) -> Exploration {
        let unreached = (0..self.rows.len()).filter(|&row| !self.rows[row].load(Ordering::Relaxed));
        Exploration {
            findings,
            rows: self.rows.len(),
            unreached_rows: unreached
                .map(|row| self.book.cells(row).join(" | "))
                .collect(),
        }
    }
}
