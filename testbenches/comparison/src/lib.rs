//! Measures the two coherence protocols side by side, for the manual.

mod measure;
mod page;

pub use measure::{Figures, measure};
pub use page::files;
