//! A running design, and what a testbench does with it.

mod coverage;
mod observers;
mod recording;
mod scramble;
mod view;
mod wave;
mod wiring;

use std::marker::PhantomData;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

pub use coverage::Coverage;
use observers::Observers;
pub use recording::Recording;
use uncore_cells::Packed;
use view::View;
pub use wave::{CAPTION_SCOPE, Caption, PERIOD_NS, WAVE_VERSION, WaveLimits};
pub use wiring::Wiring;

use crate::engine::{Backend, Stop};
use crate::netlist::{Hierarchy, Role, SignalId, SignalRef, Type};
use crate::{Engine, Error, Netlist, Result};

/// A change to the netlist before it runs. It must not add combinational paths.
pub type Edit = Arc<dyn Fn(&mut Netlist) + Send + Sync>;

#[derive(Clone, Default)]
pub struct Options {
    pub engine: Engine,
    /// The top module's name; by default the block's, in snake case.
    pub name: Option<String>,
    /// Where to stream a wave: an FST if the name ends in `.fst`, or else a VCD.
    pub wave: Option<PathBuf>,
    pub wave_limits: WaveLimits,
    /// Text signals for the wave, which [`Sim::caption`] changes.
    pub captions: Vec<Caption>,
    /// Whether to collect [`Sim::coverage`].
    pub coverage: bool,
    /// Whether to collect [`Sim::recording`].
    pub record: bool,
    /// The `rust-hdl` engine refuses this, since it does not run the netlist.
    pub edit: Option<Edit>,
    /// Starts registers and memories with noise from this seed, in place of zeros. It is an edit.
    pub scramble: Option<u64>,
    /// A file for the `verilator` engine to run in place of the export.
    pub verilog: Option<PathBuf>,
    /// The cycles between `jit`'s looks at which logic is busy. It changes only the speed.
    pub tuning_period: Option<u64>,
    /// Going on past this many cycles is an error.
    pub most_cycles: Option<u64>,
}

macro_rules! handle {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Debug)]
        pub struct $name<T>(usize, PhantomData<fn() -> T>);

        impl<T> Clone for $name<T> {
            fn clone(&self) -> Self {
                *self
            }
        }

        impl<T> Copy for $name<T> {}
    };
}

handle! {
    /// An input of the top block, for [`Sim::set`].
    Input
}

handle! {
    /// A signal to read with [`Sim::get`].
    Output
}

/// The views of a simulation, by their index.
const STEADY: usize = 0;
const FOLLOWING: usize = 1;
const PORTS: usize = 2;

/// A simulation. Inputs start at zero and keep their values; reads see settled logic.
pub struct Sim {
    design: Arc<Hierarchy>,
    backend: Box<dyn Backend>,
    cycle: u64,
    most_cycles: u64,
    is_scrambled: bool,
    /// The cycle that [`Self::look_ahead`] has reached.
    ahead: Option<u64>,
    /// Each input handle's port, width, and words in `driven`.
    inputs: Vec<(SignalId, usize, Range<usize>)>,
    driven: Vec<u64>,
    scratch: Vec<u64>,
    /// Each output handle's view, and words there.
    outputs: Vec<(usize, Range<usize>)>,
    /// The outputs that only an edge can change, those that follow inputs, and all ports.
    views: [View; 3],
    observers: Observers,
    recording: Option<Recording>,
}

impl Sim {
    fn new(
        design: Arc<Hierarchy>,
        (mut backend, mut observers): (Box<dyn Backend>, Observers),
        inputs: &[SignalId],
        outputs: &[SignalRef],
        options: &Options,
    ) -> Result<Self> {
        let top = design.netlist.top();
        let mut driven = Vec::new();
        // Two handles for one port share its words.
        let mut words_of = rustc_hash::FxHashMap::default();
        let mut place = |&port: &SignalId| {
            let width = top.signals[port].width();
            let words: &Range<usize> = words_of.entry(port).or_insert_with(|| {
                let start = driven.len();
                driven.resize(start + width.div_ceil(64), 0);
                start..driven.len()
            });
            (port, width, words.clone())
        };
        let inputs = inputs.iter().map(&mut place).collect();

        let ports = top.ports().filter(|(_, port)| port.ty != Type::Clock);
        let mut lists = [
            Vec::new(),
            Vec::new(),
            ports
                .map(|(signal, _)| SignalRef { place: 0, signal })
                .collect(),
        ];
        let mut enlist = |&at: &SignalRef| {
            let view = if design.signal(at).follows.is_empty() {
                STEADY
            } else {
                FOLLOWING
            };
            lists[view].push(at);
            (view, lists[view].len() - 1)
        };
        let positions: Vec<(usize, usize)> = outputs.iter().map(&mut enlist).collect();
        let view = |signals| View::new(signals, &design, &mut *backend);
        let [steady, following, ports] = lists.map(view);
        let views = [steady?, following?, ports?];

        observers.power_up(&mut *backend)?;
        Ok(Self {
            cycle: 0,
            most_cycles: options.most_cycles.unwrap_or(u64::MAX),
            ahead: None,
            is_scrambled: options.scramble.is_some(),
            inputs,
            driven,
            scratch: Vec::new(),
            outputs: (positions.into_iter())
                .map(|(view, index)| (view, views[view].watch.words(index)))
                .collect(),
            recording: options.record.then(|| Recording::new(&views[PORTS].watch)),
            views,
            observers,
            design,
            backend,
        })
    }

    /// How many rising edges there have been.
    #[inline]
    pub fn cycle(&self) -> u64 {
        self.cycle
    }

    pub fn is_scrambled(&self) -> bool {
        self.is_scrambled
    }

    pub fn netlist(&self) -> &Netlist {
        &self.design.netlist
    }

    pub fn set<T: Packed>(&mut self, input: Input<T>, value: T) {
        self.drive(input.0, |words| value.pack(words, 0));
    }

    /// Drives an input with a number.
    ///
    /// # Panics
    /// If the number does not fit the input.
    pub fn set_u64<T>(&mut self, input: Input<T>, value: u64) {
        let (port, width, _) = self.inputs[input.0];
        assert!(
            value.unbounded_shr(width as u32) == 0,
            "{value:#x} does not fit the {width} bits of `{}`",
            self.netlist().top().signals[port].source
        );
        self.drive(input.0, |words| words[0] = value);
    }

    #[inline]
    fn drive(&mut self, input: usize, fill: impl FnOnce(&mut [u64])) {
        let (port, _, range) = self.inputs[input].clone();
        let mut one = [0];
        let words: &mut [u64] = if range.len() == 1 {
            &mut one
        } else {
            self.scratch.clear();
            self.scratch.resize(range.len(), 0);
            &mut self.scratch
        };
        fill(words);
        let driven = &mut self.driven[range];
        if driven.iter().zip(&*words).any(|(old, new)| old != new) {
            driven.copy_from_slice(words);
            self.backend.set(port, words);
            self.views[FOLLOWING].outdate();
            self.views[PORTS].outdate();
        }
    }

    pub fn get<T: Packed>(&mut self, output: Output<T>) -> T {
        T::unpack(self.words(output.0), 0)
    }

    /// Reads a signal of up to 64 bits as a number.
    pub fn get_u64<T: Packed>(&mut self, output: Output<T>) -> u64 {
        const {
            assert!(
                T::BITS <= 64,
                "this signal is wider than 64 bits; use `get`"
            )
        };
        self.words(output.0)[0]
    }

    #[inline]
    fn words(&mut self, output: usize) -> &[u64] {
        let (view, range) = self.outputs[output].clone();
        self.views[view].read(range, &mut *self.backend)
    }

    /// The exported name and the value of each output of up to 64 bits.
    pub fn outputs(&mut self) -> Vec<(String, u64)> {
        let words = self.views[PORTS].read_all(&mut *self.backend).to_vec();
        self.outputs_in(&words)
    }

    fn outputs_in(&self, words: &[u64]) -> Vec<(String, u64)> {
        let watch = &self.views[PORTS].watch;
        let ports = watch.signals.iter().map(|&at| self.design.signal(at));
        (ports.zip(&watch.starts))
            .filter(|(port, _)| port.role == Role::Output && port.width() <= 64)
            .map(|(port, &start)| (port.name.clone(), words[start]))
            .collect()
    }

    /// What [`Self::outputs`] would be after `cycles` more edges than the last call gave. Nothing
    /// else sees those edges, so the run is over: it can be read, but not driven or ticked.
    pub fn look_ahead(&mut self, cycles: u64) -> Result<Vec<(String, u64)>> {
        let backend = &mut *self.backend;
        if self.ahead.is_none() {
            self.observers.close(self.cycle, backend)?;
            for view in &mut self.views {
                view.read_all(backend);
            }
            self.most_cycles = self.cycle;
        }
        let ahead = self.ahead.get_or_insert(self.cycle);
        let (verdict, reached) = (backend.run(ahead, cycles), *ahead);
        verdict.map_err(|stop| self.explain(stop, reached - 1))?;
        let words = self.views[PORTS].afresh(&mut *self.backend);
        Ok(self.outputs_in(&words))
    }

    /// Ends the cycle with a rising edge. Fails if a property does not hold at it.
    pub fn tick(&mut self) -> Result<()> {
        self.run(1)
    }

    /// Gives `cycles` rising edges with the inputs unchanged.
    pub fn run(&mut self, cycles: u64) -> Result<()> {
        let end = self.cycle.saturating_add(cycles);
        if end > self.most_cycles {
            return Err(Error::Overrun(self.most_cycles));
        }
        while self.cycle < end {
            let (cycle, backend) = (self.cycle, &mut *self.backend);
            let mut count = end - cycle;
            if let Some(recording) = &mut self.recording {
                recording.push(self.views[PORTS].read_all(backend));
                count = 1;
            }
            self.views.iter_mut().for_each(View::outdate);
            let verdict = match self.observers.unobserved(cycle) {
                0 => {
                    self.cycle += 1;
                    let verdict = backend.traced_tick(&mut self.observers.trace);
                    self.observers.observe(cycle)?;
                    verdict
                }
                unobserved => backend.run(&mut self.cycle, count.min(unobserved)),
            };
            verdict.map_err(|stop| self.explain(stop, self.cycle - 1))?;
        }
        Ok(())
    }

    /// Changes the text of one of [`Options::captions`] from this cycle on.
    pub fn caption(&mut self, index: usize, text: &str) {
        if let Some((wave, _)) = &mut self.observers.wave {
            wave.caption(self.cycle, index, text);
        }
    }

    #[cold]
    fn explain(&self, stop: Stop, cycle: u64) -> Error {
        match stop {
            Stop::Evaluation(reason) => Error::Evaluation { cycle, reason },
            Stop::Property(place, index) => {
                let property = &self.design.module(place).properties[index];
                Error::Property {
                    cycle,
                    instance: self.design.path(place),
                    property: property.name.clone(),
                    kind: property.kind,
                }
            }
        }
    }

    /// What has been hit so far, with [`Options::coverage`].
    pub fn coverage(&self) -> Option<Coverage> {
        self.observers
            .coverage
            .as_ref()
            .map(|(collector, _)| collector.report(&self.design))
    }

    /// The assertions and assumptions that [`Options::verilog`] lacks, with their instances.
    pub fn unchecked_properties(&self) -> &[String] {
        self.backend.unchecked()
    }

    /// The ports' values so far, with [`Options::record`].
    pub fn recording(&self) -> Option<&Recording> {
        self.recording.as_ref()
    }

    /// Completes the wave. Dropping the simulation does too, but cannot report an error.
    pub fn finish(&mut self) -> Result<()> {
        self.finish_with(None)
    }

    /// Completes the wave with a last caption, which its limits on cycles do not keep out.
    pub fn finish_with(&mut self, caption: Option<(usize, &str)>) -> Result<()> {
        self.observers
            .finish(self.cycle, caption, &mut *self.backend)
    }
}

impl Drop for Sim {
    fn drop(&mut self) {
        let _ = self.finish();
    }
}
