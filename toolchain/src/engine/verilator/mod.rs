//! The engine that runs the exported Verilog, as a shared library built by Verilator.

#![allow(unsafe_code)]

mod source;

use std::ffi::{CStr, CString, c_char, c_void};
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use libloading::Library;
use rustc_hash::FxHashMap;

use super::{Backend, Checks, Stop, WORDS_PER_BLOCK, Watch};
use crate::Result;
use crate::netlist::{Hierarchy, Role, SignalId, SignalRef};
use source::Source;

/// What a property reads as when edited Verilog lacks it.
static HOLDS: u8 = 1;

type Model = *mut c_void;

pub struct Verilated {
    model: Model,
    eval: unsafe extern "C" fn(Model) -> *const c_char,
    find: unsafe extern "C" fn(Model, *const c_char, *const c_char, *mut usize) -> *mut u8,
    delete: unsafe extern "C" fn(Model),
    design: Arc<Hierarchy>,
    inputs: FxHashMap<SignalId, Storage>,
    checks: Checks,
    /// The checks' watch comes first.
    watches: Vec<Vec<Storage>>,
    settled: bool,
    /// Why the Verilog has ended its own run.
    stopped: Option<String>,
    source: Source,
    unchecked: Vec<String>,
    _library: Library,
}

/// A signal inside the model: little-endian, and padded with zeros.
#[derive(Clone, Copy)]
struct Storage {
    address: *mut u8,
    width: usize,
}

impl Storage {
    fn bytes(self) -> usize {
        self.width.div_ceil(8)
    }
}

impl Verilated {
    /// Runs the file `edited`, or without one the export.
    pub fn new(design: Arc<Hierarchy>, edited: Option<&Path>) -> Result<Self> {
        let source = match edited {
            Some(path) => Source::read(path, &design.netlist)?,
            None => Source::export(&design.netlist),
        };
        let path = source.library()?;
        let failure = |cause| source.refusal(format!("its model cannot be loaded: {cause}"));
        // SAFETY: the library was built from `glue.cpp`, which defines these four functions with
        // these signatures, and it outlives them as a field of the engine.
        let mut engine = unsafe {
            let library = Library::new(&path).map_err(failure)?;
            let new: unsafe extern "C" fn() -> Model =
                *library.get(b"uncore_new").map_err(failure)?;
            Self {
                eval: *library.get(b"uncore_eval").map_err(failure)?,
                find: *library.get(b"uncore_find").map_err(failure)?,
                delete: *library.get(b"uncore_delete").map_err(failure)?,
                model: new(),
                checks: Checks::new(&design),
                design,
                inputs: FxHashMap::default(),
                watches: Vec::new(),
                settled: false,
                stopped: None,
                source,
                unchecked: Vec::new(),
                _library: library,
            }
        };
        let design = engine.design.clone();
        for (signal, port) in design.netlist.top().ports() {
            let storage = engine.storage(SignalRef { place: 0, signal })?;
            if port.role == Role::Input {
                engine.inputs.insert(signal, storage);
            }
        }
        let checks = engine.checks.watch.signals.clone();
        let checks = checks.into_iter().map(|at| engine.check(at));
        engine.watches = vec![checks.collect::<Result<_>>()?];
        Ok(engine)
    }

    /// The wire of a property, or its block's reset. An edit may have taken the block out.
    fn check(&mut self, at: SignalRef) -> Result<Storage> {
        let found = self.storage(at);
        if found.is_ok() || !self.source.is_edited {
            return found;
        }
        let module = self.design.module(at.place);
        let lost = (module.properties.iter())
            .filter(|property| property.holds == at.signal || module.reset == Some(at.signal));
        for property in lost {
            let name = format!("{}.{}", self.design.path(at.place), property.name);
            if !self.unchecked.contains(&name) {
                self.unchecked.push(name);
            }
        }
        // Only inputs are ever written through a `Storage`.
        let address = (&raw const HOLDS).cast_mut();
        Ok(Storage { address, width: 1 })
    }

    fn storage(&self, at: SignalRef) -> Result<Storage> {
        let (signal, path) = (self.design.signal(at), self.design.path(at.place));
        let below = &path[self.design.netlist.name().len()..];
        let path = format!("{}{below}", self.source.top);
        // The model's own ports are in a scope above the top module, which holds copies.
        let is_port = at.place == 0 && signal.role != Role::Internal;
        let scope = format!("TOP.{}", if is_port { "TOP" } else { &path });
        let [c_scope, c_name] =
            [&scope, &signal.name].map(|text| CString::new(text.as_str()).unwrap_or_default());
        let mut width = 0;
        // SAFETY: the model is alive, and both strings end in a zero.
        let address = unsafe {
            (self.find)(
                self.model,
                c_scope.as_ptr(),
                c_name.as_ptr(),
                &raw mut width,
            )
        };
        let (name, wanted) = (&signal.name, signal.width());
        if address.is_null() || width != wanted {
            return Err(self.source.refusal(format!(
                "the run needs `{path}.{name}`, of width {wanted}; keep that signal, and give \
                 the parameters of the export"
            )));
        }
        Ok(Storage { address, width })
    }

    fn settle(&mut self) {
        if !std::mem::replace(&mut self.settled, true) {
            // SAFETY: the model is alive, and returns null or a string that it keeps.
            let reason = unsafe {
                (self.eval)(self.model)
                    .as_ref()
                    .map(|it| CStr::from_ptr(it))
            };
            self.stopped = reason.map(|it| it.to_string_lossy().into_owned());
        }
    }

    fn read(&mut self, watch: usize, mut words: &mut [u64]) {
        self.settle();
        for storage in &self.watches[watch] {
            let own = words
                .split_off_mut(..storage.width.div_ceil(64))
                .expect("the buffer fits");
            own.fill(0);
            // SAFETY: both sides have room for the signal's bits.
            unsafe {
                storage
                    .address
                    .copy_to(own.as_mut_ptr().cast(), storage.bytes())
            }
        }
    }
}

impl Backend for Verilated {
    fn set(&mut self, port: SignalId, words: &[u64]) {
        let storage = self.inputs[&port];
        assert!(storage.bytes() <= size_of_val(words));
        // SAFETY: both sides have room for the signal's bits.
        unsafe {
            storage
                .address
                .copy_from(words.as_ptr().cast(), storage.bytes())
        }
        self.settled = false;
    }

    fn watch(&mut self, watch: &Watch) -> Result<usize> {
        let storage = watch
            .signals
            .iter()
            .map(|&at| self.storage(at))
            .collect::<Result<_>>()?;
        self.watches.push(storage);
        Ok(self.watches.len().saturating_sub(2))
    }

    fn sample(&mut self, watch: usize, _block: usize, words: &mut [u64]) -> Range<usize> {
        self.read(watch + 1, words);
        0..words.len().div_ceil(WORDS_PER_BLOCK)
    }

    fn tick(&mut self) -> Result<(), Stop> {
        let mut words = self.checks.watch.buffer();
        self.read(0, &mut words);
        if let Some(clock) = self.design.netlist.top().clock() {
            self.set(clock, &[1]);
            self.settle();
            self.set(clock, &[0]);
        }
        match &self.stopped {
            Some(reason) => Err(Stop::Evaluation(format!("{}: {reason}", self.source.title))),
            None => self.checks.verdict(&words),
        }
    }

    fn unchecked(&self) -> &[String] {
        &self.unchecked
    }
}

impl Drop for Verilated {
    fn drop(&mut self) {
        // SAFETY: the model is alive, and is not used again.
        unsafe { (self.delete)(self.model) }
    }
}
