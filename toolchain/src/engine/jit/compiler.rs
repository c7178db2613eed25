//! Holds Cranelift, and the code that it has made.

use std::sync::Mutex;

use cranelift_codegen::ir::{AbiParam, InstBuilder, Signature, Value, types};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{FuncId, Module, default_libcall_names};

use super::emit::Emitter;
use crate::netlist::Exprs;
use crate::{Error, Result};

/// Takes a frame and a buffer: a watch's words, or the word that reports a failed property. A unit returns
/// whether it has work in the next cycle.
pub type Function = unsafe extern "C" fn(*mut u8, *mut u64) -> u8;

/// Gives a signature the types of a [`Function`].
pub fn describe(signature: &mut Signature) {
    signature.params = vec![AbiParam::new(types::I64); 2];
    signature.returns = vec![AbiParam::new(types::I8)];
}

/// Functions, which may be called for as long as this lives.
pub struct Code {
    pub functions: Vec<Function>,
    _pages: Mutex<Compiler>,
}

impl Code {
    pub fn last(&self) -> Function {
        *self.functions.last().expect("there is a function")
    }
}

pub struct Compiler {
    /// Taken when the code is freed.
    module: Option<JITModule>,
    defined: Vec<FuncId>,
    tables: Vec<Vec<u8>>,
}

fn failure(cause: impl std::fmt::Debug) -> Error {
    Error::Compile(format!("{cause:?}"))
}

impl Compiler {
    pub fn new() -> Result<Self> {
        let verify = if cfg!(debug_assertions) {
            "true"
        } else {
            "false"
        };
        // The netlist is simplified already; Cranelift's optimizer only adds register pressure.
        let flags = [
            ("opt_level", "none"),
            ("enable_verifier", verify),
            ("unwind_info", "false"),
        ];
        let builder = JITBuilder::with_flags(&flags, default_libcall_names()).map_err(failure)?;
        Ok(Self {
            module: Some(JITModule::new(builder)),
            defined: Vec::new(),
            tables: Vec::new(),
        })
    }

    /// Gives the address of a table that lasts as long as the code.
    pub fn keep(&mut self, table: Vec<u8>) -> usize {
        let address = table.as_ptr().expose_provenance();
        self.tables.push(table);
        address
    }

    /// Compiles a function over `exprs`, whose result `body` returns, and gives its index.
    pub fn define(
        &mut self,
        exprs: &Exprs,
        body: impl FnOnce(&mut Emitter) -> Value,
    ) -> Result<usize> {
        self.define_after(0, exprs, body)
    }

    /// The same for a function that first calls all the earlier ones, in order.
    pub fn define_after_the_others(
        &mut self,
        exprs: &Exprs,
        body: impl FnOnce(&mut Emitter) -> Value,
    ) -> Result<usize> {
        self.define_after(self.defined.len(), exprs, body)
    }

    fn define_after(
        &mut self,
        others: usize,
        exprs: &Exprs,
        body: impl FnOnce(&mut Emitter) -> Value,
    ) -> Result<usize> {
        let module = self.module.as_mut().expect("the code is not yet freed");
        let (mut context, mut scratch) = (module.make_context(), FunctionBuilderContext::new());
        describe(&mut context.func.signature);
        let mut emitter =
            Emitter::new(FunctionBuilder::new(&mut context.func, &mut scratch), exprs);
        for &other in &self.defined[..others] {
            let callee = module.declare_func_in_func(other, emitter.builder.func);
            let arguments = [emitter.frame, emitter.buffer];
            emitter.builder.ins().call(callee, &arguments);
        }
        let result = body(&mut emitter);
        let mut builder = emitter.builder;
        builder.ins().return_(&[result]);
        builder.seal_all_blocks();
        builder.finalize(module.target_config());
        let id = (module.declare_anonymous_function(&context.func.signature)).map_err(failure)?;
        module.define_function(id, &mut context).map_err(failure)?;
        self.defined.push(id);
        Ok(self.defined.len() - 1)
    }

    /// Makes the functions executable. They come in the order in which they were defined.
    pub fn finish(mut self) -> Result<Code> {
        let module = self.module.as_mut().expect("the code is not yet freed");
        module.finalize_definitions().map_err(failure)?;
        // SAFETY: every function is compiled with this signature, in the host's convention.
        let function = |&id: &FuncId| unsafe {
            std::mem::transmute::<*const u8, Function>(module.get_finalized_function(id))
        };
        Ok(Code {
            functions: self.defined.iter().map(function).collect(),
            _pages: Mutex::new(self),
        })
    }
}

impl Drop for Compiler {
    fn drop(&mut self) {
        if let Some(module) = self.module.take() {
            // SAFETY: whoever calls the functions holds the `Code` that this is part of.
            unsafe { module.free_memory() }
        }
    }
}
