//! Takes handles on a block's signals, then starts its simulation.

use std::marker::PhantomData;
use std::sync::Arc;

use rust_hdl::prelude::{Atom, Block, Clock, Direction, In, Out, Probe, Signal};
use rustc_hash::{FxHashMap, FxHashSet};
use uncore_cells::Packed;

use super::{Input, Options, Output, Sim};
use crate::elaborate::{default_name, elaborate};
use crate::engine::{Backend, ClockPin, Direct, Drive, Jit, Pins, Verilated};
use crate::netlist::{Hierarchy, Role, SignalRef};
use crate::{Engine, Error, Result};

/// A block before its simulation starts.
pub struct Wiring<B> {
    /// Boxed, since signals are known by their addresses: clones share `rust_hdl`'s ids.
    block: Box<B>,
    clock: Option<ClockPin<B>>,
    inputs: Vec<(usize, Drive<B>)>,
    outputs: Vec<usize>,
}

impl<B: Block + 'static> Wiring<B> {
    pub fn new(block: B, clock: fn(&mut B) -> &mut Signal<In, Clock>) -> Self {
        Self {
            clock: Some(clock),
            ..Self::combinational(block)
        }
    }

    /// For a block without a clock.
    pub fn combinational(block: B) -> Self {
        Self {
            block: Box::new(block),
            clock: None,
            inputs: Vec::new(),
            outputs: Vec::new(),
        }
    }

    pub fn block(&self) -> &B {
        &self.block
    }

    pub fn input<T: Packed>(
        &mut self,
        port: impl Fn(&mut B) -> &mut Signal<In, T> + 'static,
    ) -> Input<T> {
        let address = std::ptr::from_mut(port(&mut self.block)).addr();
        let drive = move |block: &mut B, words: &[u64]| port(block).next = T::unpack(words, 0);
        self.inputs.push((address, Box::new(drive)));
        Input(self.inputs.len() - 1, PhantomData)
    }

    pub fn output<T: Packed>(&mut self, port: impl FnOnce(&B) -> &Signal<Out, T>) -> Output<T> {
        self.probe(port)
    }

    /// A port, local or register's `q` at any depth, for a monitor to read.
    pub fn probe<D: Direction, T: Packed>(
        &mut self,
        signal: impl FnOnce(&B) -> &Signal<D, T>,
    ) -> Output<T> {
        self.outputs
            .push(std::ptr::from_ref(signal(&self.block)).addr());
        Output(self.outputs.len() - 1, PhantomData)
    }

    /// Elaborates the block and builds it for the chosen engine.
    pub fn start(self, options: &Options) -> Result<Sim> {
        let name = options.name.clone().unwrap_or_else(default_name::<B>);
        let refuse = |reason: &str| Error::Refused {
            instance: name.clone(),
            reason: reason.to_owned(),
        };
        if options.verilog.is_some() && options.engine != Engine::Verilator {
            return Err(refuse("only `--engine verilator` can run a Verilog file"));
        }
        let mut netlist = elaborate(&*self.block, &name)?;
        if netlist.top().clock().is_some() && self.clock.is_none() {
            return Err(refuse("this block has a clock; name it with `Wiring::new`"));
        }
        if let Some(edit) = &options.edit {
            if options.engine == Engine::RustHdl {
                return Err(refuse("the rust-hdl engine cannot run an edited netlist"));
            }
            edit(&mut netlist);
            netlist.verify()?;
        }
        let design = Arc::new(Hierarchy::new(netlist));

        let addresses = self
            .inputs
            .iter()
            .map(|(address, _)| *address)
            .chain(self.outputs.iter().copied());
        let mut finder = Finder {
            atoms: addresses.map(|address| (address, None)).collect(),
            position: 0,
        };
        self.block.accept("", &mut finder);
        let wanted: FxHashSet<usize> = finder.atoms.values().flatten().copied().collect();
        let signals = (0..design.places.len()).flat_map(|place| design.own_signals(place));
        let by_atom: FxHashMap<usize, SignalRef> = (signals.map(|(at, _)| (design.atom(at), at)))
            .filter(|(atom, _)| wanted.contains(atom))
            .collect();
        let find = |address: &usize| by_atom.get(&finder.atoms[address]?).copied();
        let is_port = |at: &SignalRef| at.place == 0 && design.signal(*at).role == Role::Input;
        let inputs = (self
            .inputs
            .iter()
            .map(|(address, _)| find(address).filter(is_port).map(|at| at.signal)))
        .collect::<Option<Vec<_>>>()
        .ok_or_else(|| refuse("only the top block's inputs can be driven"))?;
        let outputs = (self.outputs.iter().map(find).collect::<Option<Vec<_>>>())
            .ok_or_else(|| refuse("the inputs of a register or memory cannot be probed"))?;

        let backend: Box<dyn Backend> = match options.engine {
            Engine::Jit => Box::new(Jit::new(design.clone(), options.tuning_period)?),
            Engine::Verilator => {
                Box::new(Verilated::new(design.clone(), options.verilog.as_deref())?)
            }
            Engine::RustHdl => {
                let drives = self.inputs.into_iter().map(|(_, drive)| drive);
                let pins = Pins {
                    clock: self.clock,
                    inputs: inputs.iter().copied().zip(drives).collect(),
                };
                Box::new(Direct::new(self.block, pins, design.clone()))
            }
        };
        Sim::new(design, backend, &inputs, &outputs, options)
    }
}

/// Finds the position in visiting order of the atoms at some addresses.
struct Finder {
    atoms: FxHashMap<usize, Option<usize>>,
    position: usize,
}

impl Probe for Finder {
    fn visit_atom(&mut self, _name: &str, atom: &dyn Atom) {
        if let Some(found) = self.atoms.get_mut(&std::ptr::from_ref(atom).addr()) {
            *found = Some(self.position);
        }
        self.position += 1;
    }
}
