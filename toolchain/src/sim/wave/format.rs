//! What VCD and FST have in common: how a change of a signal becomes changes of variables.

use std::io;
use std::sync::Arc;

use uncore_cells::packed::take;

use super::Values;
use super::header::{Header, Word};
use crate::netlist::Enum;

/// The number of a value in the file, from 0 in the order of first declaration. Declarations
/// that show the same value share a code.
pub type Code = u32;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    Instance,
    /// Holds a struct's fields, or captions.
    Group,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Wire(usize),
    Register(usize),
    Text,
}

/// A signal, or a field of one.
pub struct Variable {
    pub code: Code,
    pub offset: usize,
    pub width: usize,
    pub is_whole: bool,
    pub states: Option<Arc<Enum>>,
}

/// A file being written. Declarations come first, then times in rising order with their changes.
pub trait Format {
    fn open_scope(&mut self, name: &str, scope: Scope);
    fn close_scope(&mut self);
    fn declare(&mut self, name: &str, kind: Kind, code: Code);
    fn end_declarations(&mut self) -> io::Result<()>;

    /// Starts a time step. Changes are only buffered, so this is where the file grows.
    fn time(&mut self, time: u64) -> io::Result<()>;
    /// The value of up to 64 bits.
    fn number(&mut self, code: Code, value: u64);
    /// The value of more, from the least significant word.
    fn wide(&mut self, code: Code, words: &[u64]);
    fn text(&mut self, code: Code, text: &str);
    fn finish(&mut self) -> io::Result<()>;

    /// Writes the variables that differ between the trace and what is `written`, and updates that.
    fn changes(&mut self, header: &Header, written: &mut [u64], (trace, part): Values) {
        trace.take_changes(part, |word, words| {
            // It may have changed back, or been written with an earlier word of its source.
            if words[word] == written[word] {
                return;
            }
            match header.words[word] {
                Word::Plain(code) => {
                    written[word] = words[word];
                    self.number(code, words[word]);
                }
                Word::Of(source) => {
                    let (first, variables) = &header.variables[source as usize];
                    let range = *first..first + variables[0].width.div_ceil(64);
                    let (old, new) = (&mut written[range.clone()], &words[range]);
                    variables.iter().for_each(|it| it.write(self, old, new));
                    match (old, new) {
                        ([old], [new]) => *old = *new,
                        (old, new) => old.copy_from_slice(new),
                    }
                }
            }
        });
    }
}

impl Variable {
    /// Writes it if it differs between its signal's `old` and `new` words.
    #[inline]
    fn write(&self, format: &mut (impl Format + ?Sized), old: &[u64], new: &[u64]) {
        let (code, offset, width) = (self.code, self.offset, self.width);
        if width <= 64 {
            let value = take(new, offset, width);
            match &self.states {
                _ if value == take(old, offset, width) => {}
                Some(states) => {
                    let name = states.variants.get(value as usize);
                    format.text(code, name.map_or("?", String::as_str));
                }
                None => format.number(code, value),
            }
        } else if self.is_whole {
            format.wide(code, new);
        } else if !field(new, self).eq(field(old, self)) {
            format.wide(code, &Vec::from_iter(field(new, self)));
        }
    }
}

fn field<'a>(words: &'a [u64], variable: &Variable) -> impl Iterator<Item = u64> + 'a {
    let end = variable.offset + variable.width;
    let lows = (variable.offset..end).step_by(64);
    lows.map(move |low| take(words, low, (end - low).min(64)))
}
