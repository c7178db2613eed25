//! Takes handles on a block's signals, then starts its simulation.

use std::marker::PhantomData;
use std::sync::Arc;

use rust_hdl::prelude::{Block, Clock, Direction, In, Out, Signal};
use uncore_cells::Packed;

use super::observers::Observers;
use super::scramble::scramble;
use super::{Input, Options, Output, Sim};
use crate::elaborate::{Sought, default_name, elaborate_and_find};
use crate::engine::{Backend, ClockPin, Direct, Drive, Jit, Pins, Verilated};
use crate::netlist::{Hierarchy, Netlist, Role, SignalId, SignalRef};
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
        let (addresses, drives): (Vec<usize>, Vec<Drive<B>>) = self.inputs.into_iter().unzip();
        let handles = addresses.iter().chain(&self.outputs);
        let mut atoms: Sought = handles.map(|&address| (address, None)).collect();
        let netlist = elaborate_and_find(&*self.block, &name, &mut atoms)?;
        let design = prepare(netlist, self.clock.is_some(), options)?;
        let (inputs, outputs) = bind(&atoms, &design, &addresses, &self.outputs)?;
        let direct: Option<Box<dyn Backend>> = match options.engine {
            Engine::RustHdl => {
                let pins = Pins {
                    clock: self.clock,
                    inputs: inputs.iter().copied().zip(drives).collect(),
                };
                Some(Box::new(Direct::new(self.block, pins, design.clone())))
            }
            _ => None,
        };
        let engine = build(&design, direct, options)?;
        Sim::new(design, engine, &inputs, &outputs, options)
    }
}

fn refusal(netlist: &Netlist, reason: &str) -> Error {
    Error::Refused {
        instance: netlist.name().to_owned(),
        reason: reason.to_owned(),
    }
}

/// Checks that the options suit the netlist, and applies their edit.
fn prepare(mut netlist: Netlist, has_clock: bool, options: &Options) -> Result<Arc<Hierarchy>> {
    let objection = if options.verilog.is_some() && options.engine != Engine::Verilator {
        Some("only `--engine verilator` can run a Verilog file")
    } else if netlist.top().clock().is_some() && !has_clock {
        Some("this block has a clock; name it with `Wiring::new`")
    } else if options.edit.is_some() && options.engine == Engine::RustHdl {
        Some("the rust-hdl engine cannot run an edited netlist")
    } else if options.scramble.is_some()
        && (options.engine == Engine::RustHdl || options.verilog.is_some())
    {
        Some("only the netlist can be scrambled; use `jit`, or `verilator` without a file")
    } else {
        None
    };
    if let Some(reason) = objection {
        return Err(refusal(&netlist, reason));
    }
    if let Some(edit) = &options.edit {
        edit(&mut netlist);
        netlist.verify()?;
    }
    if let Some(seed) = options.scramble {
        scramble(&mut netlist, seed);
    }
    Ok(Arc::new(Hierarchy::new(netlist)))
}

/// The engine, unless it is `direct`, and what observes it.
fn build(
    design: &Arc<Hierarchy>,
    direct: Option<Box<dyn Backend>>,
    options: &Options,
) -> Result<(Box<dyn Backend>, Observers)> {
    let sampling: Option<Box<dyn Backend>> = match options.engine {
        Engine::Verilator => Some(Box::new(Verilated::new(
            design.clone(),
            options.verilog.as_deref(),
        )?)),
        _ => direct,
    };
    let observers = Observers::new(design, options)?;
    let traced = &observers.trace.watch;
    let backend = match sampling {
        Some(mut backend) => backend.watch(traced).map(|_| backend)?,
        None => Box::new(Jit::new(design.clone(), traced, options.tuning_period)?),
    };
    Ok((backend, observers))
}

/// The signals of `design` that the block has at the addresses of its inputs and outputs.
fn bind(
    atoms: &Sought,
    design: &Hierarchy,
    inputs: &[usize],
    outputs: &[usize],
) -> Result<(Vec<SignalId>, Vec<SignalRef>)> {
    let at_atom = design.signals_by_atom();
    let find = |address: &usize| at_atom(atoms[address]?);
    let is_port = |at: &SignalRef| at.place == 0 && design.signal(*at).role == Role::Input;
    let port = |address| find(address).filter(is_port).map(|at| at.signal);
    let refuse = |reason| refusal(&design.netlist, reason);
    Ok((
        Option::from_iter(inputs.iter().map(port))
            .ok_or_else(|| refuse("only the top block's inputs can be driven"))?,
        Option::from_iter(outputs.iter().map(find))
            .ok_or_else(|| refuse("the inputs of a register or memory cannot be probed"))?,
    ))
}
