//! Makes waves readable. [`Trace::read`] takes a VCD or an FST from any simulator, and a
//! [`Layout`] picks its signals for a [`page`], a [`diagram`], GTKWave or Surfer. [`compare`]
//! finds where two differ.
//!
//! The page's own code is in `page/`.

mod changes;
mod clock;
mod compare;
mod diagram;
mod error;
mod layout;
mod markup;
mod page;
mod read;
mod trace;
mod transactions;

pub use compare::{Comparison, Difference, Rules, Values, compare};
pub use diagram::diagram;
pub use error::{Error, Result};
pub use layout::Layout;
pub use page::page;
pub use read::{Selection, Window};
pub use trace::Trace;
