//! Tests a small block at its ports, against a model of each cycle.

use uncore_cells::prelude::Bit;
use uncore_toolchain::{Error, Input, Netlist, Options};

use crate::bench::{Bench, Check, Cycle, Directed, Mismatch, Rig, Testbench};
use crate::field::Field;
use crate::language::Language;
use crate::parameter::Params;
use crate::ports::{Access, BlockRig, Pins, Port};
use crate::random::Random;
use crate::scenario::Operation;
use crate::traffic::{Script, Traffic};
use crate::value::{Expected, Value};
use crate::verb::Verb;

const AGENT: usize = 0;
/// Random traffic resets the block in one cycle of this many.
const CYCLES_PER_RESET: u64 = 400;

/// The whole testbench of a small block.
///
/// Its scenarios have one agent, `bench`, with the verbs `set PORT VALUE` and `get PORT`, which
/// take no time, and `tick` and `reset`, which take a cycle. Inputs start at 0 and hold.
pub trait BlockBench: Send + Sync + 'static {
    /// Builds the block, names its [`Ports`](crate::Ports) and pairs them with a model.
    fn rig(&self, params: &Params) -> BlockRig;

    /// The text of the built-in scenario.
    fn scenario(&self, params: &Params) -> String;

    /// Further scenarios, which the regression runs at every corner.
    fn directed(&self, _params: &Params) -> Vec<Directed> {
        Vec::new()
    }
}

/// What a block does, written independently of it. Reset brings back the first state.
pub trait Model: 'static {
    /// Sets the outputs that this cycle's inputs should give, and then takes the clock edge.
    /// An output that is not set, such as data that is not valid, is not checked.
    fn cycle(&mut self, pins: &mut Pins);

    /// Chooses legal inputs for the next cycle. `pins` holds the last cycle's inputs and
    /// outputs, which after a reset are all 0.
    fn stimulate(&mut self, random: &mut Random, pins: &mut Pins);

    /// Called about every hundred cycles of random traffic: the time to pick other rates.
    fn new_batch(&mut self, _random: &mut Random) {}

    /// Shows a model in its first state the inputs during reset.
    fn reset(&mut self, _pins: &Pins) {}
}

pub(crate) struct PortLevel<T>(pub T);

impl<T: BlockBench> Testbench for PortLevel<T> {
    fn netlist(&self, params: &Params, top_module: &str) -> Result<Netlist, Error> {
        self.0.rig(params).block.netlist(top_module)
    }

    fn language(&self, params: &Params) -> Language {
        let rig = self.0.rig(params);
        let mut language = Language::default();
        language.agent("bench", "bench");
        let set = Verb::new("set", "drives an input from now on");
        let set = with_port(set, &rig.ports, true).takes(Field::bits("VALUE", 128));
        language.verb(set);
        let get = Verb::new("get", "reads an output");
        let get = with_port(get, &rig.ports, false).returns(Field::bits("VALUE", 128));
        language.verb(get);
        language.verb(Verb::new("tick", "gives one clock edge"));
        if rig.has_reset {
            language.verb(Verb::new("reset", "gives one clock edge with reset high"));
        }
        language
    }

    fn scenario(&self, params: &Params) -> String {
        self.0.scenario(params)
    }

    fn directed(&self, params: &Params) -> Vec<Directed> {
        self.0.directed(params)
    }

    fn start(&self, params: &Params, options: &Options) -> Result<Rig, Error> {
        let rig = self.0.rig(params);
        let wired = rig.block.start(options)?;
        let bench = Box::new(PortBench {
            twin: Twin::new(&rig.ports, rig.new_model),
            ports: rig.ports,
            accesses: wired.accesses,
            reset: wired.reset,
            edge: None,
        });
        Ok(Rig {
            sim: wired.sim,
            reset: wired.reset,
            bench,
        })
    }

    fn traffic(&self, params: &Params) -> Box<dyn Traffic> {
        let rig = self.0.rig(params);
        Box::new(PortTraffic {
            twin: Twin::new(&rig.ports, rig.new_model),
            driven: vec![0; rig.ports.len()],
            has_reset: rig.has_reset,
        })
    }
}

/// Gives `verb` its first argument, an input or an output, and checks values against it.
fn with_port(verb: Verb, ports: &[Port], inputs: bool) -> Verb {
    let ports = ports.iter().filter(|port| port.is_input == inputs);
    let (names, widths): (Vec<_>, Vec<_>) =
        ports.map(|port| (port.name.clone(), port.width)).unzip();
    let field = Field::word(if inputs { "INPUT" } else { "OUTPUT" }, names.clone());
    verb.takes(field).check(move |operation| {
        let value = match (operation.arguments, operation.expected) {
            ([_, value], _) | (_, Expected::Exactly(Value::Number(value))) => *value,
            _ => 0,
        };
        let (name, width) = (&names[operation.index(0)], widths[operation.index(0)]);
        let most = u128::MAX >> (128 - width);
        if value > most {
            return Err(format!(
                "{value:#X} is too wide for {name}, which takes 0 to {most:#X}"
            ));
        }
        Ok(())
    })
}

/// A model and its pins.
struct Twin {
    new_model: Box<dyn Fn() -> Box<dyn Model>>,
    model: Box<dyn Model>,
    pins: Pins,
    /// The pins that `set` and `get` name, in the order of their words.
    inputs: Vec<usize>,
    outputs: Vec<usize>,
}

impl Twin {
    fn new(ports: &[Port], new_model: Box<dyn Fn() -> Box<dyn Model>>) -> Self {
        let (inputs, outputs) = (0..ports.len()).partition(|&pin| ports[pin].is_input);
        let (mut model, pins) = (new_model(), Pins::new(ports.len()));
        model.reset(&pins);
        Self {
            new_model,
            model,
            pins,
            inputs,
            outputs,
        }
    }

    fn reset(&mut self) {
        self.model = (self.new_model)();
        self.model.reset(&self.pins);
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Edge {
    Tick,
    Reset,
}

struct PortBench {
    twin: Twin,
    ports: Vec<Port>,
    accesses: Vec<Access>,
    reset: Option<Input<Bit>>,
    edge: Option<Edge>,
}

impl Bench for PortBench {
    fn begin(&mut self, operation: &Operation, cycle: &mut Cycle) -> Check {
        if let Some(reset) = self.reset {
            cycle.sim.set(reset, operation.verb == "reset");
        }
        match operation.verb {
            "set" => {
                let (pin, value) = (self.twin.inputs[operation.index(0)], operation.arguments[1]);
                self.twin.pins.values[pin] = self.accesses[pin](cycle.sim, value);
                cycle.finish(AGENT, Value::OK);
            }
            "get" => {
                let value = self.accesses[self.twin.outputs[operation.index(0)]](cycle.sim, 0);
                cycle.finish(AGENT, Value::Number(value));
            }
            "reset" => self.edge = Some(Edge::Reset),
            _ => self.edge = Some(Edge::Tick),
        }
        Ok(())
    }

    fn drive(&mut self, cycle: &mut Cycle) {
        if let (Some(reset), None) = (self.reset, self.edge) {
            cycle.sim.set(reset, false);
        }
    }

    fn observe(&mut self, cycle: &mut Cycle) -> Check {
        let edge = self.edge.take();
        if edge.is_some() {
            cycle.finish_after_edge(AGENT);
        }
        if edge == Some(Edge::Reset) {
            self.twin.reset();
            return Ok(());
        }
        let Twin {
            model,
            pins,
            outputs,
            ..
        } = &mut self.twin;
        pins.known.fill(false);
        model.cycle(pins);
        let mut compared = false;
        for &pin in outputs.iter().filter(|&&pin| pins.known[pin]) {
            let (expected, actual) = (pins.values[pin], self.accesses[pin](cycle.sim, 0));
            if expected != actual {
                let what = format!("output `{}`", self.ports[pin].name);
                let show = |value: u128| format!("{value:#X}");
                return Err(Mismatch::new(what, show(expected), show(actual)));
            }
            compared = true;
        }
        if compared {
            cycle.checked();
        }
        Ok(())
    }
}

/// Runs a second model ahead of the simulation, to learn which inputs will be legal.
struct PortTraffic {
    twin: Twin,
    driven: Vec<u128>,
    has_reset: bool,
}

impl Traffic for PortTraffic {
    fn new_batch(&mut self, random: &mut Random) {
        self.twin.model.new_batch(random);
    }

    fn episode(&mut self, random: &mut Random, script: &mut Script) {
        let twin = &mut self.twin;
        twin.model.stimulate(random, &mut twin.pins);
        for (word, &pin) in twin.inputs.iter().enumerate() {
            let value = twin.pins.values[pin];
            if std::mem::replace(&mut self.driven[pin], value) != value {
                script.push(AGENT, "set", [word as u128, value], Expected::Success);
            }
        }
        if self.has_reset && random.below(CYCLES_PER_RESET) == 0 {
            script.line(AGENT, "reset", &[]);
            twin.reset();
            twin.pins.values.fill(0);
            twin.model.new_batch(random);
        } else {
            script.line(AGENT, "tick", &[]);
            twin.model.cycle(&mut twin.pins);
        }
    }
}
