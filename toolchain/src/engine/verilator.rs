//! The engine that runs the exported Verilog, as a shared library built by Verilator.

#![allow(unsafe_code)]

use std::ffi::{CString, c_char, c_void};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use libloading::Library;
use rustc_hash::FxHashMap;
use sha2::{Digest, Sha256};

use super::{Backend, Checks, Stop, Watch};
use crate::netlist::{Hierarchy, Role, SignalId, SignalRef};
use crate::{Error, Result, file, tool, verilog};

const GLUE: &str = include_str!("verilator.cpp");
/// `FORMAL` brings in the properties' wires, which [`Checks`] reads as on any engine.
const ARGUMENTS: &str = "--cc --exe --build -j 0 --prefix Vdesign -o model.so -DFORMAL --no-assert \
    --public-flat-rw --x-assign 0 --x-initial 0 -Wno-fatal --output-split 0 -CFLAGS -fPIC \
    -LDFLAGS -s -LDFLAGS -shared -LDFLAGS -static-libstdc++ -MAKEFLAGS OPT_FAST=-O1 -MAKEFLAGS OPT_GLOBAL=-O0 \
    design.v glue.cpp";
const BUILD_LIMIT: Duration = Duration::from_secs(3600);

type Model = *mut c_void;

pub struct Verilated {
    model: Model,
    eval: unsafe extern "C" fn(Model),
    find: unsafe extern "C" fn(Model, *const c_char, *const c_char) -> *mut u8,
    delete: unsafe extern "C" fn(Model),
    design: Arc<Hierarchy>,
    inputs: FxHashMap<SignalId, Storage>,
    checks: Checks,
    /// The checks' watch comes first.
    watches: Vec<Vec<Storage>>,
    settled: bool,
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

fn failure(reason: impl std::fmt::Display) -> Error {
    Error::Tool {
        tool: "verilator".to_owned(),
        reason: format!("built a model that cannot be used: {reason}"),
    }
}

impl Verilated {
    pub fn new(design: Arc<Hierarchy>) -> Result<Self> {
        let path = build(&verilog::write(&design.netlist), design.netlist.name())?;
        // SAFETY: the library was built from `GLUE`, which defines these four functions with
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
                _library: library,
            }
        };
        let design = engine.design.clone();
        for (signal, _) in design
            .netlist
            .top()
            .ports()
            .filter(|(_, port)| port.role == Role::Input)
        {
            let storage = engine.storage(SignalRef { place: 0, signal })?;
            engine.inputs.insert(signal, storage);
        }
        engine.watch(&engine.checks.watch.clone())?;
        Ok(engine)
    }

    fn storage(&self, at: SignalRef) -> Result<Storage> {
        let signal = self.design.signal(at);
        // The model's own ports are in a scope above the top module, which holds copies.
        let is_port = at.place == 0 && signal.role != Role::Internal;
        let scope = format!(
            "TOP.{}",
            if is_port {
                "TOP".to_owned()
            } else {
                self.design.path(at.place)
            }
        );
        let [c_scope, c_name] =
            [&scope, &signal.name].map(|text| CString::new(text.as_str()).unwrap_or_default());
        // SAFETY: the model is alive, and both strings end in a zero.
        let address = unsafe { (self.find)(self.model, c_scope.as_ptr(), c_name.as_ptr()) };
        if address.is_null() {
            return Err(failure(format!("it has no signal {scope}.{}", signal.name)));
        }
        let width = signal.width();
        Ok(Storage { address, width })
    }

    fn settle(&mut self) {
        if !std::mem::replace(&mut self.settled, true) {
            // SAFETY: the model is alive.
            unsafe { (self.eval)(self.model) }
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

    fn sample(&mut self, watch: usize, words: &mut [u64]) {
        self.read(watch + 1, words);
    }

    fn tick(&mut self) -> Result<(), Stop> {
        let mut words = self.checks.watch.buffer();
        self.read(0, &mut words);
        if let Some(clock) = self.design.netlist.top().clock() {
            self.set(clock, &[1]);
            self.settle();
            self.set(clock, &[0]);
        }
        self.checks.verdict(&words)
    }
}

impl Drop for Verilated {
    fn drop(&mut self) {
        // SAFETY: the model is alive, and is not used again.
        unsafe { (self.delete)(self.model) }
    }
}

/// The library for this Verilog, from the user's cache folder or built into it.
fn build(text: &str, top: &str) -> Result<PathBuf> {
    let version =
        tool::run(tool::command("verilator")?.arg("--version"), BUILD_LIMIT)?.success()?;
    let digest = Sha256::digest([&version, ARGUMENTS, GLUE, text].join("\0"));
    let cache = dirs::cache_dir().ok_or_else(|| failure("there is no cache folder; set HOME"))?;
    let library = cache.join(format!("uncore/verilator/{top}-{digest:.32x}.so"));
    if !library.exists() {
        let scratch = tempfile::tempdir().map_err(Error::at(&std::env::temp_dir()))?;
        let folder: &Path = scratch.path();
        file::replace(&folder.join("design.v"), text.as_bytes())?;
        file::replace(&folder.join("glue.cpp"), GLUE.as_bytes())?;
        let mut verilator = tool::command("verilator")?;
        verilator
            .current_dir(folder)
            .args(["--top-module", top])
            .args(ARGUMENTS.split_whitespace());
        tool::run(&mut verilator, BUILD_LIMIT)?.success()?;
        let built = folder.join("obj_dir/model.so");
        file::replace(&library, &std::fs::read(&built).map_err(Error::at(&built))?)?;
    }
    Ok(library)
}
