//! A block's ports as plain numbers of up to 128 bits.

use uncore_cells::prelude::{Bit, Block, Clock, In, Out, Packed, Signal};
use uncore_toolchain::{Error, Input, Netlist, Options, Sim, Wiring, elaborate};

use crate::block_bench::Model;

const WIDEST: usize = 128;

/// One port, in a [`Pins`].
#[derive(Clone, Copy, Debug)]
pub struct Pin(pub(crate) usize);

/// The value of each port in one cycle: the inputs as driven, the outputs as a model has them.
#[derive(Clone)]
pub struct Pins {
    pub(crate) values: Vec<u128>,
    /// The outputs that the model has set in this cycle.
    pub(crate) known: Vec<bool>,
}

impl Pins {
    pub(crate) fn new(count: usize) -> Self {
        Self {
            values: vec![0; count],
            known: vec![false; count],
        }
    }

    #[inline]
    pub fn is(&self, pin: Pin) -> bool {
        self.wide(pin) != 0
    }

    #[inline]
    pub fn get(&self, pin: Pin) -> u64 {
        self.wide(pin) as u64
    }

    #[inline]
    pub fn wide(&self, pin: Pin) -> u128 {
        self.values[pin.0]
    }

    /// Predicts an output, or chooses an input.
    pub fn set(&mut self, pin: Pin, value: impl Into<u128>) {
        (self.values[pin.0], self.known[pin.0]) = (value.into(), true);
    }
}

pub(crate) struct Port {
    pub name: String,
    pub width: usize,
    pub is_input: bool,
}

/// Drives an input with the number given, or reads an output.
pub(crate) type Access = Box<dyn Fn(&mut Sim, u128) -> u128>;
type Connect<B> = Box<dyn FnOnce(&mut Wiring<B>) -> Access>;
type Select<B, T> = fn(&mut B) -> &mut Signal<In, T>;

/// Names the ports of a block, each as the export does.
pub struct Ports<B: Block> {
    block: B,
    clock_and_reset: Option<(Select<B, Clock>, Select<B, Bit>)>,
    ports: Vec<Port>,
    connections: Vec<Connect<B>>,
}

impl<B: Block + 'static> Ports<B> {
    pub fn new(block: B, clock: Select<B, Clock>, reset: Select<B, Bit>) -> Self {
        Self {
            clock_and_reset: Some((clock, reset)),
            ..Self::combinational(block)
        }
    }

    pub fn combinational(block: B) -> Self {
        Self {
            block,
            clock_and_reset: None,
            ports: Vec::new(),
            connections: Vec::new(),
        }
    }

    pub fn input<T: Packed>(
        &mut self,
        name: impl Into<String>,
        select: impl Fn(&mut B) -> &mut Signal<In, T> + 'static,
    ) -> Pin {
        self.connections.push(Box::new(|wiring| {
            let input = wiring.input(select);
            Box::new(move |sim, value| {
                sim.set(input, T::unpack(&[value as u64, (value >> 64) as u64], 0));
                value
            })
        }));
        self.declare(name.into(), T::BITS, true)
    }

    pub fn output<T: Packed>(
        &mut self,
        name: impl Into<String>,
        select: impl Fn(&B) -> &Signal<Out, T> + 'static,
    ) -> Pin {
        self.connections.push(Box::new(|wiring| {
            let output = wiring.output(select);
            Box::new(move |sim, _| {
                let mut words = [0; 2];
                sim.get(output).pack(&mut words, 0);
                u128::from(words[1]) << 64 | u128::from(words[0])
            })
        }));
        self.declare(name.into(), T::BITS, false)
    }

    fn declare(&mut self, name: String, width: usize, is_input: bool) -> Pin {
        assert!(width <= WIDEST, "port {name} has more than {WIDEST} bits");
        self.ports.push(Port {
            name,
            width,
            is_input,
        });
        Pin(self.ports.len() - 1)
    }

    /// Pairs the block with a model in its state after reset.
    pub fn against(mut self, model: impl Model + Clone) -> BlockRig {
        BlockRig {
            ports: std::mem::take(&mut self.ports),
            has_reset: self.clock_and_reset.is_some(),
            new_model: Box::new(move || Box::new(model.clone())),
            block: Box::new(self),
        }
    }
}

/// A block of any type, its ports and its model.
pub struct BlockRig {
    pub(crate) ports: Vec<Port>,
    pub(crate) has_reset: bool,
    pub(crate) new_model: Box<dyn Fn() -> Box<dyn Model>>,
    pub(crate) block: Box<dyn Unwired>,
}

pub(crate) struct Wired {
    pub sim: Sim,
    pub reset: Option<Input<Bit>>,
    pub accesses: Vec<Access>,
}

pub(crate) trait Unwired {
    fn netlist(&self, top_module: &str) -> Result<Netlist, Error>;
    fn start(self: Box<Self>, options: &Options) -> Result<Wired, Error>;
}

impl<B: Block + 'static> Unwired for Ports<B> {
    fn netlist(&self, top_module: &str) -> Result<Netlist, Error> {
        elaborate(&self.block, top_module)
    }

    fn start(self: Box<Self>, options: &Options) -> Result<Wired, Error> {
        let mut wiring = match self.clock_and_reset {
            Some((clock, _)) => Wiring::new(self.block, clock),
            None => Wiring::combinational(self.block),
        };
        let reset = self.clock_and_reset.map(|(_, reset)| wiring.input(reset));
        let connections = self.connections.into_iter();
        let accesses = connections.map(|connect| connect(&mut wiring)).collect();
        Ok(Wired {
            sim: wiring.start(options)?,
            reset,
            accesses,
        })
    }
}
