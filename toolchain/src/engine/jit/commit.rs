//! Copies registers' next values, which lie `next` bytes after them, into the registers.

use cranelift_codegen::ir::{InstBuilder, MemFlagsData, Value, types};

use super::emit::Emitter;
use super::operator::Operators;

pub fn all(emitter: &mut Emitter, next: usize) -> Value {
    let (builder, frame) = (&mut emitter.builder, emitter.frame);
    extern "C" fn copy(frame: *mut u8, size: usize) -> u8 {
        // SAFETY: a frame starts with `size` bytes of registers, and their next values follow.
        unsafe { frame.copy_from_nonoverlapping(frame.add(size), size) };
        0
    }
    let signature = builder.import_signature(builder.func.signature.clone());
    let [function, size] =
        [copy as *const () as usize, next].map(|it| builder.number(it as u64, 64));
    let call = builder
        .ins()
        .call_indirect(signature, function, &[frame, size]);
    builder.inst_results(call)[0]
}

pub fn chunk(emitter: &mut Emitter, chunk: usize, next: usize) {
    let (flags, frame, from) = (MemFlagsData::trusted(), emitter.frame, chunk + next);
    let next = emitter
        .builder
        .ins()
        .load(types::I8X16, flags, frame, from as i32);
    emitter
        .builder
        .ins()
        .store(flags, next, frame, chunk as i32);
}
