//! What VCD and FST have in common: how a change of a signal becomes changes of variables.

use std::io;
use std::sync::Arc;

use uncore_cells::packed::take;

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
    fn bit(&mut self, code: Code, value: bool);
    /// The value of two or more bits, from the least significant word.
    fn vector(&mut self, code: Code, words: &[u64]);
    fn text(&mut self, code: Code, text: &str);
    fn finish(&mut self) -> io::Result<()>;

    /// Writes those variables of a signal that differ between its `old` and `new` words.
    fn change(&mut self, variables: &[Variable], old: &[u64], new: &[u64]) {
        for variable in variables {
            let (code, offset, width) = (variable.code, variable.offset, variable.width);
            if width <= 64 {
                let value = take(new, offset, width);
                if value == take(old, offset, width) {
                    continue;
                }
                match &variable.states {
                    Some(states) => {
                        let name = states.variants.get(value as usize);
                        self.text(code, name.map_or("?", String::as_str));
                    }
                    None if width == 1 => self.bit(code, value == 1),
                    None => self.vector(code, &[value]),
                }
            } else if offset == 0 && width == variables[0].width {
                self.vector(code, new);
            } else if !field(new, variable).eq(field(old, variable)) {
                self.vector(code, &Vec::from_iter(field(new, variable)));
            }
        }
    }
}

fn field<'a>(words: &'a [u64], variable: &Variable) -> impl Iterator<Item = u64> + 'a {
    let end = variable.offset + variable.width;
    let lows = (variable.offset..end).step_by(64);
    lows.map(move |low| take(words, low, (end - low).min(64)))
}
