//! The engine that compiles the netlist to machine code.
//!
//! A module with many instances is a *unit*, compiled once into a function that advances one
//! instance by a cycle; an instance is only a frame of bytes. Other modules are inlined. A
//! parent computes its children's outputs itself, straight from their registers, so no order
//! of evaluation has to be found between units.
//!
//! A unit's work is split into *groups*, about one for each instance in it. A group runs only
//! if its bit is set, and whatever changes a value sets the bits of the groups that read it.
//! So a cycle costs in proportion to what happens in it, not to the size of the design.
//! In a large unit, groups that are alike share one loop.

#![allow(unsafe_code)]

mod alike;
mod bits;
mod commit;
mod compiler;
mod dispatch;
mod emit;
mod flatten;
mod frame;
mod layout;
mod logic;
mod memories;
mod narrow;
mod operator;
mod program;
mod rolled;
mod sampler;
mod schedule;
mod share;
mod tabulate;
mod taps;
mod tuning;
mod unit;
mod wake;
mod work;

use std::ops::Range;
use std::sync::Arc;

use compiler::Function;
use flatten::Site;
use frame::Frame;
use layout::{Cell, Layout};
use memories::Memories;
use sampler::Sampler;
use taps::Taps;
use tuning::Tuner;
use unit::Units;

use super::{Backend, Stop, Trace, Watch};
use crate::Result;
use crate::cache::Key;
use crate::netlist::{Driver, Hierarchy, ModuleId, Signal, SignalId};

/// The cycles between surveys of what is busy. They take about as long as compiling does.
const TUNING_PERIOD: u64 = 1 << 15;
/// A large design has much less code than logic, so its first survey comes this many times sooner.
const SOONER_IF_LARGE: u64 = 8;

pub struct Jit {
    design: Arc<Hierarchy>,
    layout: Layout,
    units: Units,
    key: Key,
    frame: Frame,
    memories: Memories,
    /// Each instance of a unit, and the start of its frame.
    instances: Vec<(ModuleId, usize)>,
    /// For each signal of the top that is an input, its cell and the bits that it wakes.
    inputs: Vec<(Cell, Vec<(usize, u64)>)>,
    tick: Function,
    /// Whether the next cycle can change anything.
    awake: bool,
    /// Compiled code sets this when it flags a property.
    failed: u64,
    watches: Vec<Arc<Sampler>>,
    taps: Taps,
    /// Whether the trace has the values of the last cycle.
    is_traced: bool,
    tuner: Tuner,
    cycles_until_tuning: u64,
}

impl Jit {
    pub fn new(design: Arc<Hierarchy>, traced: &Watch, tuning_period: Option<u64>) -> Result<Self> {
        let (units, layout, key) = Units::of(&design.netlist, &taps::tapped(&design, traced))?;
        let top = &units[units.top_id()];
        let period = tuning_period.unwrap_or(TUNING_PERIOD).max(1);
        let sooner = if top.program.is_large {
            SOONER_IF_LARGE
        } else {
            1
        };
        let sites = Site::of_all(&design, &layout);
        let mut frame = Frame::new(top.program.interface.frame_size);
        let frames = sites.iter().filter_map(|it| Some((it.module, it.frame?)));
        let mut jit = Self {
            tick: top.code.last(),
            memories: Memories::new(&design, &layout, &sites, &mut frame)?,
            instances: frames.collect(),
            inputs: Vec::new(),
            awake: true,
            failed: 0,
            watches: Vec::new(),
            taps: Taps::new(&design, traced, &units, &sites),
            is_traced: false,
            tuner: Tuner::new(period),
            cycles_until_tuning: period.div_ceil(sooner),
            frame,
            units,
            key,
            layout,
            design,
        };
        jit.connect_inputs();
        jit.power_up(&sites);
        jit.install_code();
        Ok(jit)
    }

    fn connect_inputs(&mut self) {
        let top = self.units.top_id();
        let wakes = &self.units[top].program.interface.wakes;
        for (port, signal) in self.design.netlist.top().ports() {
            let cell = self.layout.modules[top].input(port, signal.width());
            let woken = cell.words().filter_map(|word| wakes.get(&word.offset));
            let woken = woken.flat_map(|wakes| wakes.0.clone()).collect();
            self.inputs.resize(port + 1, (cell, Vec::new()));
            self.inputs[port] = (cell, woken);
        }
    }

    /// Gives the registers that have power-up values theirs.
    fn power_up(&mut self, sites: &[Site]) {
        let initial = |(id, signal): (SignalId, &'_ Signal)| match &signal.driver {
            Driver::Register(register) => Some((id, signal.width(), register.initial.clone()?)),
            _ => None,
        };
        let modules = self.design.netlist.modules.iter();
        let values: Vec<Vec<_>> = modules
            .map(|module| {
                module
                    .signals
                    .iter()
                    .enumerate()
                    .filter_map(initial)
                    .collect()
            })
            .collect();
        for site in sites {
            for (id, width, value) in &values[site.module] {
                let cell = site.register(&self.layout, *id, *width);
                for cell in [cell, cell.moved(site.next)] {
                    self.frame.store(cell, value.iter_u64_digits());
                }
            }
        }
    }

    /// Points each instance at the function that the tuner has chosen for it.
    fn install_code(&mut self) {
        for &(module, start) in &self.instances {
            let cell = Cell::new(start + self.units[module].program.interface.function, 64);
            let function = self.tuner.function(&self.units, module);
            self.frame.store(cell, [function as usize as u64]);
        }
        self.tick = self.tuner.function(&self.units, self.units.top_id());
        // The code before may not have kept up the bits that this code tests.
        self.wake_all();
    }

    /// Makes everything run in the next cycle.
    fn wake_all(&mut self) {
        self.awake = true;
        for &(module, start) in &self.instances {
            let unit = &self.units[module].program.interface;
            self.frame.bytes()[start + unit.now..start + unit.pending].fill(0xFF);
        }
    }

    #[cold]
    fn tune(&mut self, ran: bool) -> Result<(), Stop> {
        let was_in_use = self.tuner.is_in_use();
        let stepped = self.tuner.step(&self.units, &mut self.frame, ran);
        if self.tuner.is_in_use() != was_in_use {
            self.install_code();
        }
        self.cycles_until_tuning = *stepped.as_ref().unwrap_or(&u64::MAX);
        stepped
            .map(drop)
            .map_err(|cause| Stop::Evaluation(cause.to_string()))
    }

    #[cold]
    fn take_failure(&mut self) -> Result<(), Stop> {
        self.failed = 0;
        // The property must fail again in the next cycle if nothing changes.
        self.wake_all();
        let mut first = Ok(());
        for (place, site) in Site::of_all(&self.design, &self.layout).iter().enumerate() {
            for index in 0..self.design.module(place).properties.len() {
                let flag = site.property_flag(&self.layout, index);
                if std::mem::take(&mut self.frame.bytes()[flag]) != 0 {
                    first = first.and(Err(Stop::Property(place, index)));
                }
            }
        }
        first
    }
}

impl Backend for Jit {
    fn set(&mut self, port: SignalId, words: &[u64]) {
        let (cell, woken) = &self.inputs[port];
        self.frame.store(*cell, words.iter().copied());
        for &(offset, bits) in woken {
            let raised = self.frame.word(offset) | bits;
            self.frame.store(Cell::new(offset, 64), [raised]);
            self.awake = true;
        }
    }

    fn watch(&mut self, watch: &Watch) -> Result<usize> {
        let sampler = Sampler::of(watch, &self.design, &self.layout, self.key)?;
        self.watches.push(sampler);
        Ok(self.watches.len() - 1)
    }

    fn sample(&mut self, watch: usize, block: usize, words: &mut [u64]) -> Range<usize> {
        // SAFETY: the sampler was made for this design.
        unsafe { self.watches[watch].sample(block, &mut self.frame, words) };
        block..block + 1
    }

    /// Taps are filled by a tick, so this ticks a copy that has spare memories.
    fn peek(&mut self, trace: &mut Trace) -> Result<()> {
        let mut copy = self.frame.clone();
        let _spare = self.memories.spare(&mut copy)?;
        // SAFETY: as in `tick`.
        unsafe { (self.tick)(copy.start(), &mut 0) };
        self.taps.read_all(&self.units, &mut copy, trace);
        self.is_traced = false;
        Ok(())
    }

    fn traced_tick(&mut self, trace: &mut Trace) -> Result<(), Stop> {
        let (was_traced, runs) = (self.is_traced, self.awake);
        let verdict = self.tick();
        if !was_traced {
            self.taps.read_all(&self.units, &mut self.frame, trace);
        } else if runs {
            self.taps.read_latest(&self.units, &mut self.frame, trace);
        }
        self.is_traced = true;
        verdict
    }

    #[inline]
    fn tick(&mut self) -> Result<(), Stop> {
        let runs = self.awake;
        if runs {
            self.is_traced = false;
            // SAFETY: the functions in the frame were compiled for its layout, and `units` and
            // `tuner` hold their code.
            self.awake = unsafe { (self.tick)(self.frame.start(), &mut self.failed) } != 0;
            if self.failed != 0 {
                return self.take_failure();
            }
        }
        self.cycles_until_tuning -= 1;
        if self.cycles_until_tuning == 0 {
            return self.tune(runs);
        }
        Ok(())
    }
}
