//! Each flow on a small design, healthy and then broken on purpose.

mod counter;
mod equivalence;
mod lint;
mod mutate;
mod prove;
mod timing;
