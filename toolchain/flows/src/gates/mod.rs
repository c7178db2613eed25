//! A netlist as AND gates and inverters, for ABC. Going through Verilog and Yosys takes many
//! times as long as most proofs about a mutant do.

mod cone;
mod graph;
mod logic;
mod words;

pub use cone::Cone;
pub use graph::{Bit, Graph};
pub use logic::{Logic, Next, Ports, State};
