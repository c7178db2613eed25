//! Holds Cranelift, and the code that it has made.

use cranelift_codegen::ir::{AbiParam, Signature, types};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{FuncId, Module, default_libcall_names};

use super::emit;
use super::program::Program;
use crate::{Error, Result};

/// Takes a frame and a buffer: a watch's words, or the one that reports a failed property.
/// A unit returns whether it changed.
pub type Function = unsafe extern "C" fn(*mut u8, *mut u64) -> u8;

pub struct Compiler {
    /// Taken when the code is freed.
    module: Option<JITModule>,
    signature: Signature,
    scratch: FunctionBuilderContext,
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
        let flags = [
            ("opt_level", "speed"),
            ("enable_verifier", verify),
            ("unwind_info", "false"),
        ];
        let builder = JITBuilder::with_flags(&flags, default_libcall_names()).map_err(failure)?;
        let module = JITModule::new(builder);
        let mut signature = module.make_signature();
        signature.params = vec![AbiParam::new(types::I64); 2];
        signature.returns = vec![AbiParam::new(types::I8)];
        Ok(Self {
            module: Some(module),
            signature,
            scratch: FunctionBuilderContext::new(),
        })
    }

    /// Compiles a program. `units` has the function of each module that it calls.
    pub fn define(&mut self, program: &Program, units: &[Option<FuncId>]) -> Result<FuncId> {
        let module = self.module.as_mut().expect("the code is not yet freed");
        let id = module
            .declare_anonymous_function(&self.signature)
            .map_err(failure)?;
        let mut context = module.make_context();
        context.func.signature = self.signature.clone();
        let mut callees = vec![None; units.len()];
        for call in &program.calls {
            let unit = units[call.module].expect("children are compiled first");
            callees[call.module]
                .get_or_insert_with(|| module.declare_func_in_func(unit, &mut context.func));
        }
        let mut builder = FunctionBuilder::new(&mut context.func, &mut self.scratch);
        emit::function(&mut builder, program, &callees);
        builder.seal_all_blocks();
        builder.finalize(module.target_config());
        module.define_function(id, &mut context).map_err(failure)?;
        Ok(id)
    }

    /// Makes all code so far executable, and returns one function.
    pub fn finish(&mut self, id: FuncId) -> Result<Function> {
        let module = self.module.as_mut().expect("the code is not yet freed");
        module.finalize_definitions().map_err(failure)?;
        // SAFETY: every function is compiled with `self.signature`, in the host's convention.
        Ok(
            unsafe {
                std::mem::transmute::<*const u8, Function>(module.get_finalized_function(id))
            },
        )
    }
}

impl Drop for Compiler {
    fn drop(&mut self) {
        if let Some(module) = self.module.take() {
            // SAFETY: only the engine that owns this compiler holds its functions.
            unsafe { module.free_memory() }
        }
    }
}
