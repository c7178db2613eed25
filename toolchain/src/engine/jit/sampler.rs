//! Reads signals between edges: from the frame if they are there, and otherwise by code that
//! computes them from it.

use std::sync::Arc;

use super::compiler::{Code, Compiler};
use super::flatten::Flat;
use super::frame::Frame;
use super::layout::Layout;
use super::narrow;
use super::operator::Operators;
use super::program::Wakes;
use super::work::{Group, Target, Update};
use crate::Result;
use crate::cache::{Cache, Key};
use crate::engine::{WORDS_PER_BLOCK, Watch};
use crate::netlist::{Hierarchy, Node};

static SAMPLERS: Cache<Sampler, 256> = Cache::new();

pub struct Sampler {
    blocks: Vec<Block>,
    code: Code,
    words: usize,
}

#[derive(Default)]
struct Block {
    /// Words that are in the frame already: from where, under which mask, and to where.
    copies: Vec<(usize, u64, usize)>,
    /// The function that computes the others.
    function: Option<usize>,
}

impl Sampler {
    /// `key` stands for `design`.
    pub fn of(watch: &Watch, design: &Hierarchy, layout: &Layout, key: Key) -> Result<Arc<Self>> {
        let key = Key::of((key, &watch.signals));
        SAMPLERS.get(key, || Self::compile(watch, design, layout))
    }

    fn compile(watch: &Watch, design: &Hierarchy, layout: &Layout) -> Result<Self> {
        let mut flat = Flat::new(&design.netlist, layout, design.netlist.top_id());
        let (mut parts, mut words): (Vec<(Block, Vec<Update>)>, usize) = (Vec::new(), 0);
        for &at in &watch.signals {
            let scope = flat.scope_of(design, at.place);
            let value = flat.signal(scope, at.signal);
            for word in narrow::words(&mut flat.exprs, value) {
                parts.resize_with(words / WORDS_PER_BLOCK + 1, Default::default);
                let (Block { copies, .. }, computed) = &mut parts[words / WORDS_PER_BLOCK];
                let (whole, offset) = match *flat.exprs.node(word) {
                    Node::Slice(whole, offset) if offset % 8 == 0 => (whole, offset / 8),
                    _ => (word, 0),
                };
                match *flat.exprs.node(whole) {
                    Node::Signal(from) => {
                        let mask = u64::MAX >> (64 - flat.exprs.width(word));
                        copies.push((from + offset, mask, words));
                    }
                    _ => computed.push(Update {
                        target: Target::Report(words),
                        value: word,
                        idle: None,
                    }),
                }
                words += 1;
            }
        }
        let mut compiler = Compiler::new()?;
        let mut blocks = Vec::new();
        for (mut block, computed) in parts {
            if !computed.is_empty() {
                block.function = Some(compiler.define(&flat.exprs, |emitter| {
                    emitter.group(&Group::of(computed), &Wakes::default(), false);
                    emitter.builder.number(0, 1)
                })?);
            }
            blocks.push(block);
        }
        Ok(Self {
            blocks,
            code: compiler.finish()?,
            words,
        })
    }

    /// # Safety
    /// The frame must be that of the design for which this was made.
    pub unsafe fn sample(&self, block: usize, frame: &mut Frame, words: &mut [u64]) {
        assert_eq!(words.len(), self.words);
        let block = &self.blocks[block];
        for &(from, mask, to) in &block.copies {
            words[to] = frame.word(from) & mask;
        }
        if let Some(index) = block.function {
            // SAFETY: the buffer has the size that the function was compiled for.
            unsafe { self.code.functions[index](frame.start(), words.as_mut_ptr()) };
        }
    }
}
