//! Holds Cranelift, and the code that it has made.

use cranelift_codegen::Context;
use cranelift_codegen::ir::{AbiParam, InstBuilder, Value, types};
use cranelift_codegen::isa::TargetFrontendConfig;
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{FuncId, Module, default_libcall_names};

use super::dispatch;
use super::emit::Emitter;
use super::program::{Interface, Program, Wakes};
use super::work::Group;
use crate::netlist::Exprs;
use crate::{Error, Result};

/// Takes a frame and a buffer: a watch's words, or the one that reports a failed property.
/// A unit returns whether it has work in the next cycle.
pub type Function = unsafe extern "C" fn(*mut u8, *mut u64) -> u8;

pub struct Compiler {
    /// Taken when the code is freed.
    module: Option<JITModule>,
    target: TargetFrontendConfig,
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
        // The netlist is simplified already; Cranelift's optimizer only adds register pressure.
        let flags = [
            ("opt_level", "none"),
            ("enable_verifier", verify),
            ("unwind_info", "false"),
        ];
        let builder = JITBuilder::with_flags(&flags, default_libcall_names()).map_err(failure)?;
        let module = JITModule::new(builder);
        Ok(Self {
            target: module.target_config(),
            module: Some(module),
            scratch: FunctionBuilderContext::new(),
        })
    }

    /// Compiles a unit. `functions` has the function of each module that it calls.
    pub fn unit(
        &mut self,
        program: &Program,
        next: usize,
        units: &[Interface],
        functions: &[Option<FuncId>],
    ) -> Result<FuncId> {
        let mut context = self.context();
        let mut callees = vec![None; functions.len()];
        for call in &program.calls {
            let function = functions[call.module].expect("children are compiled first");
            callees[call.module].get_or_insert_with(|| {
                self.module()
                    .declare_func_in_func(function, &mut context.func)
            });
        }
        let builder = FunctionBuilder::new(&mut context.func, &mut self.scratch);
        let mut emitter = Emitter::new(builder, &program.exprs);
        (emitter.next, emitter.reset) = (next, program.reset);
        emitter.wakes = Some(&program.interface.wakes);
        let awake = dispatch::unit(&mut emitter, program, units, &callees);
        close(emitter.builder, awake, self.target);
        self.define(context)
    }

    /// Compiles a group that fills a watch's buffer.
    pub fn sampler(&mut self, exprs: &Exprs, group: &Group) -> Result<FuncId> {
        let mut context = self.context();
        let mut emitter = Emitter::new(
            FunctionBuilder::new(&mut context.func, &mut self.scratch),
            exprs,
        );
        emitter.group(group, &Wakes::default());
        let nothing = emitter.builder.ins().iconst(types::I8, 0);
        close(emitter.builder, nothing, self.target);
        self.define(context)
    }

    fn module(&mut self) -> &mut JITModule {
        self.module.as_mut().expect("the code is not yet freed")
    }

    fn context(&mut self) -> Context {
        let mut context = self.module().make_context();
        context.func.signature.params = vec![AbiParam::new(types::I64); 2];
        context.func.signature.returns = vec![AbiParam::new(types::I8)];
        context
    }

    fn define(&mut self, mut context: Context) -> Result<FuncId> {
        let id = self
            .module()
            .declare_anonymous_function(&context.func.signature)
            .map_err(failure)?;
        self.module()
            .define_function(id, &mut context)
            .map_err(failure)?;
        Ok(id)
    }

    /// Makes all code so far executable, and returns one function.
    pub fn finish(&mut self, id: FuncId) -> Result<Function> {
        let module = self.module();
        module.finalize_definitions().map_err(failure)?;
        // SAFETY: every function is compiled with this signature, in the host's convention.
        Ok(
            unsafe {
                std::mem::transmute::<*const u8, Function>(module.get_finalized_function(id))
            },
        )
    }
}

fn close(mut builder: FunctionBuilder, result: Value, target: TargetFrontendConfig) {
    builder.ins().return_(&[result]);
    builder.seal_all_blocks();
    builder.finalize(target);
}

impl Drop for Compiler {
    fn drop(&mut self) {
        if let Some(module) = self.module.take() {
            // SAFETY: only the engine that owns this compiler holds its functions.
            unsafe { module.free_memory() }
        }
    }
}
