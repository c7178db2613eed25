//! What a design with agents supplies.

use std::fmt::Debug;

use uncore_cells::prelude::Bit;
use uncore_toolchain::{Error, Input, Netlist, Options, Sim};

use crate::language::Language;
use crate::parameter::Params;
use crate::scenario::{Operation, Stalls};
use crate::traffic::Traffic;
use crate::value::Value;

/// How to build and exercise a design at any legal parameters.
pub trait Testbench: Send + Sync + 'static {
    fn netlist(&self, params: &Params, top_module: &str) -> Result<Netlist, Error>;

    fn language(&self, params: &Params) -> Language;

    /// The text of the built-in scenario: a short tour, with its results expected.
    fn scenario(&self, params: &Params) -> String;

    /// Further scenarios, which the regression runs at every corner.
    fn directed(&self, _params: &Params) -> Vec<Directed> {
        Vec::new()
    }

    /// Wires the design and starts its simulation with `options`.
    fn start(&self, params: &Params, options: &Options) -> Result<Rig, Error>;

    fn traffic(&self, params: &Params) -> Box<dyn Traffic>;

    /// The signals for a viewer's layout, as dotted paths below the top module with the
    /// exported names. With none, the layout shows the top module's ports.
    fn chief_signals(&self, _params: &Params) -> Vec<String> {
        Vec::new()
    }
}

/// A named scenario that comes with a design.
pub struct Directed {
    pub name: &'static str,
    pub text: String,
}

impl Directed {
    pub const BUILT_IN: &'static str = "built-in";

    pub fn new(name: &'static str, text: impl Into<String>) -> Self {
        let text = text.into();
        Self { name, text }
    }
}

/// A simulation that has not yet been reset, and the bench that drives it.
pub struct Rig {
    pub sim: Sim,
    pub reset: Option<Input<Bit>>,
    pub bench: Box<dyn Bench>,
}

/// Drivers, monitors and an always-on reference model.
///
/// After four cycles of reset, each cycle is: [`begin`](Self::begin) for every operation that
/// starts, [`drive`](Self::drive), [`observe`](Self::observe), and the clock edge. An agent has
/// one operation at a time. To stay fast with thousands of agents, visit only the busy ones.
pub trait Bench {
    /// Whether the design, after reset, may be offered operations.
    fn is_ready(&mut self, _sim: &mut Sim) -> bool {
        true
    }

    /// Starts an operation. One that is [finished](Cycle::finish) here takes no time, and its
    /// agent's next line starts in the same cycle.
    fn begin(&mut self, operation: &Operation, cycle: &mut Cycle) -> Check;

    /// Sets inputs. Keeping writes here and reads in `observe` lets logic settle only once.
    fn drive(&mut self, _cycle: &mut Cycle) {}

    /// Reads what the coming edge will see, checks it, and finishes operations. Their agents
    /// start again in the next cycle.
    fn observe(&mut self, cycle: &mut Cycle) -> Check;

    /// Whether all posted work has landed, so that a `sync` or the run may end.
    fn is_quiet(&mut self, _sim: &mut Sim) -> bool {
        true
    }

    /// Checks what must hold at the end of each `sync`, and of the run.
    fn at_rest(&mut self, _cycle: &mut Cycle) -> Check {
        Ok(())
    }

    /// What a busy agent is waiting for, such as `a grant`, for the report of a stalled run.
    fn waits_for(&self, _agent: usize) -> Option<String> {
        None
    }
}

/// A difference between the design and a model or a monitor.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mismatch {
    /// The instance or agent, and the thing that is wrong: `cpu1's read of 0x0600`.
    pub what: String,
    pub expected: String,
    pub actual: String,
}

impl Mismatch {
    pub fn new(what: impl ToString, expected: impl ToString, actual: impl ToString) -> Self {
        Self {
            what: what.to_string(),
            expected: expected.to_string(),
            actual: actual.to_string(),
        }
    }
}

pub type Check = Result<(), Mismatch>;

/// A bench's view of the cycle in hand.
pub struct Cycle<'a> {
    pub sim: &'a mut Sim,
    pub(crate) events: &'a mut Events,
}

/// What a bench has told the sequencer.
#[derive(Default)]
pub(crate) struct Events {
    pub finished: Vec<(usize, Value)>,
    pub after_edge: Vec<usize>,
    /// Absent when nobody will read them.
    pub notes: Option<Vec<(usize, String)>>,
    pub checks: u64,
    pub last_progress: u64,
    pub stalls: Stalls,
    pub stalls_began: u64,
}

impl Cycle<'_> {
    /// Ends the agent's operation with what the design gave.
    pub fn finish(&mut self, agent: usize, result: impl Into<Value>) {
        self.events.finished.push((agent, result.into()));
    }

    /// Ends an operation whose work is the coming edge, as `idle` ends: in the next cycle,
    /// in which its agent starts again.
    pub(crate) fn finish_after_edge(&mut self, agent: usize) {
        self.events.after_edge.push(agent);
    }

    /// Adds a remark, such as `refused once, repeated`, to the agent's latest operation.
    pub fn note(&mut self, agent: usize, note: impl FnOnce() -> String) {
        if let Some(notes) = &mut self.events.notes {
            notes.push((agent, note()));
        }
    }

    /// Compares an operation's effect with the reference model, and counts it as checked.
    pub fn compare<T: PartialEq + Debug>(
        &mut self,
        what: impl FnOnce() -> String,
        expected: T,
        actual: T,
    ) -> Check {
        self.checked();
        if expected == actual {
            return Ok(());
        }
        let show = |value: T| {
            format!("{value:#X?}")
                .split_whitespace()
                .collect::<String>()
        };
        let tidy = |value: T| show(value).replace(",)", ")").replace(",]", "]");
        Err(Mismatch::new(what(), tidy(expected), tidy(actual)))
    }

    /// Counts an operation that the bench has checked by other means than [`Self::compare`].
    pub fn checked(&mut self) {
        self.events.checks += 1;
    }

    /// Tells the stall detector that a long operation is getting on.
    pub fn progress(&mut self) {
        self.events.last_progress = self.sim.cycle();
    }

    /// Whether to hold back at `site`, any number that tells one `ready` or `valid` from the
    /// others, in this cycle. It follows the scenario's `stalls` line, so it can be replayed.
    pub fn stalls(&self, site: usize) -> bool {
        let Stalls { percent, seed } = self.events.stalls;
        let stir = |word: u64| (word ^ (word >> 32)).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        let age = self.sim.cycle() - self.events.stalls_began;
        let moment = stir(stir(seed).wrapping_add(age));
        percent > 0 && (stir(stir(moment.wrapping_add(site as u64))) >> 32) % 100 < percent
    }
}
