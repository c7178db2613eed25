//! What VCD and FST have in common.

use std::io;

use super::header::{Header, Source, Word};
use crate::engine::Changes;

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

    /// Writes what has changed, or else `all`.
    fn changes(&mut self, header: &Header, written: &mut [u64], changes: Changes, all: bool) {
        let words = changes.words;
        let write = |word: usize| match header.words[word] {
            Word::Plain(code) => self.number(code, words[word]),
            // It has been written with an earlier word of its source.
            Word::Of(_) if words[word] == written[word] => {}
            Word::Of(source) => {
                let Source { word, code, parts } = header.composites[source as usize];
                let (parts, first) = (&header.parts[parts as usize], word as usize);
                let new = &words[first..][..parts.words()];
                parts.write(self, code, &mut written[first..][..new.len()], new);
            }
        };
        match all {
            true => (0..words.len()).for_each(write),
            false => changes.places().for_each(write),
        }
    }
}
