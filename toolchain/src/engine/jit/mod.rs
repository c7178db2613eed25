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

#![allow(unsafe_code)]

mod compiler;
mod dispatch;
mod emit;
mod flatten;
mod layout;
mod narrow;
mod operator;
mod program;
mod schedule;
mod share;
mod wake;
mod work;

use std::sync::Arc;

use compiler::{Compiler, Function};
use flatten::{Flat, Site};
use layout::{Cell, Layout};
use program::Interface;
use work::{Group, Target, Update};

use super::{Backend, Stop, Watch};
use crate::netlist::{Driver, Hierarchy, Node, PropertyKind, SignalId};
use crate::{Error, Result};

/// How many words one function of a watch computes. Huge functions compile slowly.
const WORDS_PER_FUNCTION: usize = 512;

/// The unit of allocation, so that vector loads are aligned.
#[derive(Clone, Copy)]
#[repr(C, align(16))]
struct Chunk([u8; layout::CHUNK]);

pub struct Jit {
    design: Arc<Hierarchy>,
    layout: Layout,
    /// The top unit's frame, which holds all others.
    frame: Vec<Chunk>,
    memories: Vec<memmap2::MmapMut>,
    tick: Function,
    /// Whether the next cycle can change anything.
    awake: bool,
    /// Compiled code sets this when it flags a property.
    failed: Box<u64>,
    /// Each checked property's flag in the frame, place and index.
    flags: Vec<(usize, usize, usize)>,
    /// One for each module.
    units: Vec<Interface>,
    /// The bytes of every instance of a unit that say what runs next.
    schedules: Vec<std::ops::Range<usize>>,
    watches: Vec<Sampler>,
    compiler: Compiler,
}

#[derive(Default)]
struct Sampler {
    /// Words that are in the frame already: from where, under which mask, and to where.
    copies: Vec<(usize, u64, usize)>,
    functions: Vec<Function>,
    words: usize,
}

impl Jit {
    pub fn new(design: Arc<Hierarchy>) -> Result<Self> {
        let netlist = &design.netlist;
        let mut layout = Layout::new(netlist);
        let mut compiler = Compiler::new()?;
        let (mut units, mut functions) = (Vec::new(), Vec::new());
        for (id, module) in netlist.modules.iter().enumerate() {
            let (mut unit, mut function) = (Interface::default(), None);
            if layout.add(module) {
                let (work, own) = (work::gather(netlist, &layout, id), &layout.modules[id]);
                let program = program::plan(work, own.input_bytes(), own.extra_bytes().end, &units);
                let next = own.state_size();
                layout.close(program.interface.frame_size)?;
                function = Some(compiler.unit(&program, next, &units, &functions)?);
                unit = program.interface;
            }
            units.push(unit);
            functions.push(function);
        }
        let top = functions[netlist.top_id()].expect("the top is a unit");
        // One more chunk, since samplers read whole words.
        let chunks = units[netlist.top_id()].frame_size / layout::CHUNK + 1;
        let mut jit = Self {
            tick: compiler.finish(top)?,
            frame: vec![Chunk([0; layout::CHUNK]); chunks],
            memories: Vec::new(),
            awake: true,
            failed: Box::new(0),
            flags: Vec::new(),
            units,
            schedules: Vec::new(),
            watches: Vec::new(),
            compiler,
            layout,
            design,
        };
        jit.power_up()?;
        jit.wake_all();
        Ok(jit)
    }

    fn bytes(&mut self) -> &mut [u8] {
        let length = size_of_val(&self.frame[..]);
        // SAFETY: chunks are plain bytes without padding.
        unsafe { std::slice::from_raw_parts_mut(self.frame.as_mut_ptr().cast(), length) }
    }

    fn store(&mut self, cell: Cell, words: impl IntoIterator<Item = u64>) {
        for (word, value) in cell.words().zip(words) {
            let size = word.size();
            self.bytes()[word.offset..][..size].copy_from_slice(&value.to_le_bytes()[..size]);
        }
    }

    /// Fills in the frame: power-up values and memories.
    fn power_up(&mut self) -> Result<()> {
        let design = self.design.clone();
        let mut sites: Vec<Site> = Vec::with_capacity(design.places.len());
        for (place, details) in design.places.iter().enumerate() {
            let site = match details.parent {
                Some((above, index)) => sites[above].child(&design.netlist, &self.layout, index),
                None => Site::root(&self.layout, details.module),
            };
            sites.push(site);
            if let Some(frame) = site.frame {
                let unit = &self.units[site.module];
                self.schedules.push(frame + unit.now..frame + unit.pending);
            }
            let module = design.module(place);
            for (id, signal) in module.signals.iter().enumerate() {
                if let Driver::Register(register) = &signal.driver
                    && let Some(value) = &register.initial
                {
                    let cell = site.register(&self.layout, id, signal.width());
                    self.store(cell, value.iter_u64_digits());
                    self.store(cell.moved(site.next), value.iter_u64_digits());
                }
            }
            for (index, memory) in module.memories.iter().enumerate() {
                let entry = Cell::new(0, module.signals[memory.read_data].width()).size();
                // Anonymous pages are zero, and cost nothing until they are written.
                let mut pages = (memmap2::MmapOptions::new().no_reserve_swap())
                    .len(entry << memory.address_bits)
                    .map_anon()
                    .map_err(|cause| {
                        Error::Compile(format!("memory `{}`: {cause}", memory.name))
                    })?;
                for (address, value) in memory.initial.iter().flatten() {
                    let bytes = value.to_bytes_le();
                    pages[address * entry..][..bytes.len()].copy_from_slice(&bytes);
                }
                self.store(
                    site.memory(&self.layout, index),
                    [pages.as_mut_ptr() as u64],
                );
                self.memories.push(pages);
            }
            for (index, property) in module.properties.iter().enumerate() {
                if property.kind != PropertyKind::Cover {
                    self.flags
                        .push((site.property_flag(&self.layout, index), place, index));
                }
            }
        }
        Ok(())
    }

    /// Makes everything run in the next cycle.
    fn wake_all(&mut self) {
        self.awake = true;
        for bytes in self.schedules.clone() {
            self.bytes()[bytes].fill(0xFF);
        }
    }

    #[cold]
    fn take_failure(&mut self) -> Result<(), Stop> {
        *self.failed = 0;
        // The property must fail again in the next cycle if nothing changes.
        self.wake_all();
        let mut first = Ok(());
        for (flag, place, index) in self.flags.clone().into_iter().rev() {
            if std::mem::take(&mut self.bytes()[flag]) != 0 {
                first = Err(Stop::Property(place, index));
            }
        }
        first
    }
}

impl Backend for Jit {
    fn set(&mut self, port: SignalId, words: &[u64]) {
        let netlist = &self.design.netlist;
        let width = netlist.top().signals[port].width();
        let cell = self.layout.modules[netlist.top_id()].input(port, width);
        self.store(cell, words.iter().copied());
        let wakes = &self.units[self.units.len() - 1].wakes;
        for (&offset, bits) in cell
            .words()
            .filter_map(|word| wakes.get(&word.offset))
            .flat_map(|wakes| &wakes.0)
        {
            let word = &mut self.frame[offset / layout::CHUNK].0[offset % layout::CHUNK..];
            word.iter_mut()
                .zip(bits.to_le_bytes())
                .for_each(|(byte, bits)| *byte |= bits);
            self.awake = true;
        }
    }

    fn watch(&mut self, watch: &Watch) -> Result<usize> {
        let netlist = &self.design.netlist;
        let mut flat = Flat::new(netlist, &self.layout, netlist.top_id());
        let mut sampler = Sampler::default();
        let mut computed = Vec::new();
        for &at in &watch.signals {
            let scope = flat.scope_of(&self.design, at.place);
            let value = flat.signal(scope, at.signal);
            for word in narrow::words(&mut flat.exprs, value) {
                let (whole, offset) = match *flat.exprs.node(word) {
                    Node::Slice(whole, offset) if offset % 8 == 0 => (whole, offset / 8),
                    _ => (word, 0),
                };
                match *flat.exprs.node(whole) {
                    Node::Signal(from) => {
                        let mask = u64::MAX >> (64 - flat.exprs.width(word));
                        sampler.copies.push((from + offset, mask, sampler.words));
                    }
                    _ => computed.push(Update {
                        target: Target::Report(sampler.words),
                        value: word,
                        idle: None,
                    }),
                }
                sampler.words += 1;
            }
        }
        for part in computed.chunks(WORDS_PER_FUNCTION) {
            let id = self
                .compiler
                .sampler(&flat.exprs, &Group::of(part.to_vec()))?;
            sampler.functions.push(self.compiler.finish(id)?);
        }
        self.watches.push(sampler);
        Ok(self.watches.len() - 1)
    }

    fn sample(&mut self, watch: usize, words: &mut [u64]) {
        let sampler = &self.watches[watch];
        assert_eq!(words.len(), sampler.words);
        let frame: *mut u8 = self.frame.as_mut_ptr().cast();
        // SAFETY: offsets come from the layout that sized the frame, which has a spare chunk
        // at its end, and the buffer has the size that the functions were compiled for.
        unsafe {
            for &(from, mask, to) in &sampler.copies {
                words[to] = u64::from_le(frame.add(from).cast::<u64>().read_unaligned()) & mask;
            }
            for function in &sampler.functions {
                function(frame, words.as_mut_ptr());
            }
        }
    }

    #[inline]
    fn tick(&mut self) -> Result<(), Stop> {
        if self.awake {
            // SAFETY: the function was compiled for this frame's layout.
            self.awake =
                unsafe { (self.tick)(self.frame.as_mut_ptr().cast(), &mut *self.failed) } != 0;
            if *self.failed != 0 {
                return self.take_failure();
            }
        }
        Ok(())
    }
}
